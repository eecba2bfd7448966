//! The grants of a journal: a fold over records that anyone may append, with no lease.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use countersign_protocol::ThreadId;

use super::Grant;
use crate::journal::{APPEND_TRIES, Entry};
use crate::{Journal, JournalError, Record};

/// The grants as they were last read.
#[derive(Clone, Default)]
pub(crate) struct Grants {
    /// Those that have not been revoked, oldest first.
    pub(crate) held: Vec<Grant>,
    /// Each id that was ever granted or revoked. None is granted again.
    known: HashSet<String>,
    /// If they are not, none is held, and none is known to be missing.
    pub(crate) is_readable: bool,
}

impl Grants {
    pub(crate) fn lacks(&self, grant: &Grant) -> bool {
        self.is_readable && !self.known.contains(&grant.id)
    }

    pub(crate) fn add(&mut self, grant: Grant) {
        if self.known.insert(grant.id.clone()) {
            self.held.push(grant);
        }
    }

    pub(crate) fn revoke(&mut self, id: String) {
        self.held.retain(|grant| grant.id != id);
        self.known.insert(id);
    }

    pub(crate) fn empty() -> Self {
        Self { is_readable: true, ..Self::default() }
    }
}

pub(crate) struct GrantLog {
    read: u64,
    grants: Arc<Grants>,
}

impl Default for GrantLog {
    fn default() -> Self {
        Self { read: 0, grants: Grants::empty().into() }
    }
}

impl GrantLog {
    /// How many of its records have been read.
    pub(crate) fn length(&self) -> u64 {
        self.read
    }

    pub(crate) async fn refresh(
        &mut self,
        journal: &dyn Journal,
    ) -> Result<Arc<Grants>, JournalError> {
        for record in journal.read(&Grant::THREAD.into(), self.read).await? {
            let grants = Arc::make_mut(&mut self.grants);
            match record.entry {
                Entry::Granted(grant) => grants.add(*grant),
                Entry::Revoked { id } => grants.revoke(id),
                _ => {
                    let problem = format!("record {} of the grants is no grant", self.read);
                    return Err(JournalError::Damaged(problem));
                }
            }
            self.read += 1;
        }
        Ok(self.grants.clone())
    }

    /// Keeps this client from trying again and again to save a grant.
    pub(crate) fn give_up(&mut self, id: String) {
        Arc::make_mut(&mut self.grants).known.insert(id);
    }

    pub(crate) async fn append(
        &mut self,
        journal: &dyn Journal,
        now: Duration,
        entry: Entry,
    ) -> Result<(), JournalError> {
        let record = Record::new(crate::time::millis(now), entry);
        for _ in 0..APPEND_TRIES {
            let grants = self.refresh(journal).await?;
            // The process that decided and the one that drives may both come to save it.
            if matches!(&record.entry, Entry::Granted(grant) if !grants.lacks(grant)) {
                return Ok(());
            }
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
    /// A grant goes if it is for that thread alone, or holds arguments or a condition from it.
    /// `was_given_there` says whether the thread's records mention a grant's id.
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
