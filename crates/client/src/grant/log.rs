//! The grants of a journal: a fold over records that anyone may append, with no lease.

use std::sync::Arc;
use std::time::Duration;

use countersign_protocol::ThreadId;

use super::Grant;
use crate::journal::{APPEND_TRIES, Entry};
use crate::{Journal, JournalError, Record};

#[derive(Default)]
pub(crate) struct GrantLog {
    read: u64,
    grants: Arc<Vec<Grant>>,
}

impl GrantLog {
    pub(crate) async fn refresh(
        &mut self,
        journal: &dyn Journal,
    ) -> Result<Arc<Vec<Grant>>, JournalError> {
        for record in journal.read(&Grant::THREAD.into(), self.read).await? {
            let grants = Arc::make_mut(&mut self.grants);
            match record.entry {
                Entry::Granted(grant) => grants.push(*grant),
                Entry::Revoked { id } => grants.retain(|grant| grant.id != id),
                _ => {
                    let problem = format!("record {} of the grants is no grant", self.read);
                    return Err(JournalError::Damaged(problem));
                }
            }
            self.read += 1;
        }
        Ok(self.grants.clone())
    }

    pub(crate) async fn append(
        &mut self,
        journal: &dyn Journal,
        now: Duration,
        entry: Entry,
    ) -> Result<(), JournalError> {
        let record = Record::new(crate::time::millis(now), entry);
        for _ in 0..APPEND_TRIES {
            self.refresh(journal).await?;
            match journal.append(&Grant::THREAD.into(), self.read, vec![record.clone()]).await {
                Err(JournalError::Conflict) => {}
                done => return done,
            }
        }
        Err(JournalError::Conflict)
    }
}

impl Record {
    /// For a journal that [erases](Journal::erase) `thread`. If this record gives a grant that must
    /// go with it, this is the revocation to write in its place, and again at the end of the grants
    /// for clients that have read it.
    ///
    /// A grant goes if it is for that thread alone, or holds arguments from it. `was_given_there`
    /// says whether the thread's records mention a grant's id.
    pub fn revocation_with(
        &self,
        thread: &ThreadId,
        was_given_there: impl FnOnce(&str) -> bool,
        now: Duration,
    ) -> Option<Self> {
        let Entry::Granted(grant) = &self.entry else { return None };
        let goes = match grant.thread() {
            Some(own) => own == thread,
            None => grant.arguments.is_some() && was_given_there(&grant.id),
        };
        goes.then(|| Self::new(crate::time::millis(now), Entry::Revoked { id: grant.id.clone() }))
    }
}
