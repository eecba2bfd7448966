//! Waiting for previews: before a person is asked, and again before an approved call starts.

use std::sync::Arc;

use super::gate::Fingerprint;
use super::{Calls, Effect, Stage};
use crate::{Failure, Preview};

/// What a tool said of a call.
#[derive(Clone)]
pub(crate) struct Previewed {
    pub(crate) call: usize,
    /// Of the call as it was looked up. Its tool may have been replaced since.
    pub(crate) fingerprint: Fingerprint,
    pub(crate) preview: Option<Arc<Preview>>,
}

impl Calls {
    /// No call starts until they have all come, so that their questions are raised together.
    pub(super) fn start_previews(&mut self, calls: Vec<usize>) {
        let admitted = |call| Some((call, self.admit_or_fail(call)?));
        let calls = Vec::from_iter(calls.into_iter().filter_map(admitted));
        self.running.is_previewing = true;
        self.push(Effect::StartPreviews(calls));
    }

    pub(super) fn cancel_previews(&mut self) {
        if std::mem::take(&mut self.running.is_previewing) {
            self.push(Effect::CancelPreviews);
        }
    }

    /// # Errors
    /// As for [`advance`](Self::advance), which asked for them.
    pub(crate) fn handle_previews(&mut self, previews: Vec<Previewed>) -> Result<(), Failure> {
        if !std::mem::take(&mut self.running.is_previewing) {
            return Ok(());
        }
        for Previewed { call, fingerprint, preview } in previews {
            // One that is stale is looked up again by the next step.
            let current = self.readmit(call, None).filter(|it| *it.fingerprint() == fingerprint);
            let Some(previewed) = current.map(|proposal| (proposal, preview)) else { continue };
            match self.ledger[call].stage {
                Stage::Previewing(ref id, doubt) => {
                    self.ask_with(call, id.clone(), doubt, previewed)
                }
                Stage::Ready => self.pass(call, Some(previewed))?,
                // It was withdrawn meanwhile.
                _ => {}
            }
        }
        Ok(())
    }
}
