//! Finding threads, questions and calls across a store.

use std::collections::HashMap;
use std::time::Duration;

use countersign::protocol::{InterruptId, ThreadId, ToolCallId};
use countersign::{Error, FailureKind, Interrupt, JournalError, Status, StoredThread, ThreadInfo};

use crate::SqliteJournal;

/// A thread in a store. [`StoredThread`] reads it.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct ThreadEntry {
    /// Its id.
    pub id: ThreadId,
    /// When it was last written, since the Unix epoch.
    pub updated: Duration,
}

/// A thread that waits.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Waiting {
    /// Its id.
    pub thread: ThreadId,
    /// Its [note](SqliteJournal::note).
    pub note: Option<String>,
    /// Its open questions, or why they cannot be read.
    pub questions: Result<Vec<Interrupt>, JournalError>,
}

/// The record of a call being proposed.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Proposal {
    /// The id that the agent gave the call.
    pub call: ToolCallId,
    /// What the clock said, since the Unix epoch.
    pub at: Duration,
    /// Higher for each later one, in any thread of the store, whatever the clock said.
    pub order: i64,
}

impl SqliteJournal {
    /// Every thread, the last written first. The order does not depend on the clock.
    pub async fn threads(&self) -> Result<Vec<ThreadEntry>, JournalError> {
        self.worker.run(|store| store.threads()).await
    }

    /// The thread's calls as they were proposed, for merging the audits of several threads.
    pub async fn proposals(&self, thread: &ThreadId) -> Result<Vec<Proposal>, JournalError> {
        self.run(thread, |store, id| store.proposals(id)).await
    }

    /// The threads with a question that is open at `now` since the Unix epoch, oldest first. Few of
    /// them need to be read for this, however long they are.
    pub async fn waiting(&self, now: Duration) -> Result<Vec<Waiting>, JournalError> {
        let mut asking = HashMap::new();
        for ThreadInfo { id, status, interrupts, .. } in ThreadInfo::list(self, now).await? {
            let questions = match status {
                Status::Failed(failure) if failure.kind() == FailureKind::Journal => {
                    let stored = StoredThread::read(self, &id, now).await;
                    stored.map(|stored| stored.turn().interrupts().to_vec())
                }
                _ => Ok(interrupts),
            };
            if !questions.as_ref().is_ok_and(Vec::is_empty) {
                asking.insert(id, questions);
            }
        }
        let notes = self.worker.run(|store| store.notes()).await?;
        let waiting = notes.into_iter().filter_map(|(thread, note)| {
            Some(Waiting { questions: asking.remove(&thread)?, thread, note })
        });
        Ok(waiting.collect())
    }

    /// The thread that asked this question, whether or not it is still open. Failing that, it is a
    /// damaged thread that may have.
    pub async fn thread_of(&self, id: &InterruptId) -> Result<Option<ThreadId>, JournalError> {
        let (wanted, mut damaged) = (id.to_string(), None);
        if let Some(thread) = self.worker.run(move |store| store.asker_of(&wanted)).await? {
            return Ok(Some(thread.into()));
        }
        let text = format!(r#""id":{}"#, serde_json::Value::from(id.as_str()));
        for thread in self.worker.run(move |store| store.mentioning(&text)).await? {
            // A model can put any id into its arguments, so a mention proves nothing.
            let thread = ThreadId::from(thread);
            let stored = StoredThread::read(self, &thread, Duration::ZERO).await;
            match stored.map(|stored| stored.interrupt(id)) {
                Ok(Err(Error::UnknownInterrupt(_))) => {}
                Ok(_) => return Ok(Some(thread)),
                Err(JournalError::Damaged(_)) => damaged = Some(thread),
                Err(error) => return Err(error),
            }
        }
        Ok(damaged)
    }

    /// The application's own text about a thread, such as its settings.
    pub async fn note(&self, thread: &ThreadId) -> Result<Option<String>, JournalError> {
        self.run(thread, |store, id| store.note(id)).await
    }

    /// Replaces the [note](Self::note). It is on the disk before any later step takes effect.
    pub async fn set_note(&self, thread: &ThreadId, note: &str) -> Result<(), JournalError> {
        let note = note.to_owned();
        self.run(thread, move |store, id| store.set_note(id, &note)).await
    }
}
