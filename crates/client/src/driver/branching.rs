//! Going back in a conversation, which takes another look at the journal.

use super::Driver;
use crate::Error;
use crate::thread::{Destination, Fold, Thread};

impl Driver {
    /// With no destination, the thread is already there.
    pub(super) async fn go_back(
        &mut self,
        plan: impl FnOnce(&Thread) -> Result<Option<Destination>, Error>,
    ) -> Result<(), Error> {
        let found = match plan(self.opened()) {
            Ok(Some(to)) => Fold::load(&*self.journal, &self.setup.config.id, Some(to.length))
                .await
                .map(|fold| Some((to, fold.line())))
                .map_err(Error::from),
            other => other.map(|_| None),
        };
        // Even a refusal takes a step, since the thread may just have been opened.
        self.step(move |thread, now| match found.clone()? {
            Some((to, line)) => thread.go_back(now, to, line),
            None => Ok(()),
        })
        .await
    }
}
