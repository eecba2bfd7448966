//! Finding, listing and deleting the threads of a store.

use std::time::Duration;

use countersign::protocol::{InterruptId, ThreadId};
use countersign::{Error, Grant, Interrupt, Journal, JournalError, StoredThread};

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

impl SqliteJournal {
    /// Every thread, the last written first.
    pub async fn threads(&self) -> Result<Vec<ThreadEntry>, JournalError> {
        self.worker.run(|store| store.threads()).await
    }

    /// The threads with a question that is open at `now` since the Unix epoch, oldest first. Few of
    /// them need to be read for this, however long they are.
    pub async fn waiting(&self, now: Duration) -> Result<Vec<Waiting>, JournalError> {
        let mut waiting = Vec::new();
        for (thread, note, noted) in self.worker.run(|store| store.asking()).await? {
            let thread = ThreadId::from(thread);
            let questions = match noted.and_then(|noted| noted.still_open(now)) {
                Some(questions) => Ok(questions),
                None => (StoredThread::read(self, &thread, now).await)
                    .map(|stored| stored.turn().interrupts().to_vec()),
            };
            if !questions.as_ref().is_ok_and(Vec::is_empty) {
                waiting.push(Waiting { thread, note, questions });
            }
        }
        Ok(waiting)
    }

    /// The thread that asked this question, whether or not it is still open. Failing that, it is a
    /// damaged thread that may have.
    pub async fn thread_of(&self, id: &InterruptId) -> Result<Option<ThreadId>, JournalError> {
        let (wanted, mut damaged) = (id.to_string(), None);
        if let Some(thread) = self.worker.run(move |store| store.noted_as_asking(&wanted)).await? {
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
        let id = thread.to_string();
        self.worker.run(move |store| store.note(&id)).await
    }

    /// Replaces the [note](Self::note). It is on the disk before any later step takes effect.
    pub async fn set_note(&self, thread: &ThreadId, note: &str) -> Result<(), JournalError> {
        let (id, note) = (thread.to_string(), note.to_owned());
        self.worker.run(move |store| store.set_note(&id, &note)).await
    }

    /// Erases a thread, damaged or not, with its note and its audit, and revokes the grants that
    /// were for it alone. Returns whether there was one.
    ///
    /// # Errors
    /// [`Error::InUse`] while a client has its lease.
    pub async fn delete(&self, thread: &ThreadId, now: Duration) -> Result<bool, Error> {
        let _lease = self.lease(thread).await?.ok_or_else(|| Error::InUse(thread.clone()))?;
        // Grants that cannot be read allow nothing, so they need not keep a thread alive.
        for grant in Grant::list(self).await.unwrap_or_default() {
            if grant.thread() == Some(thread) {
                grant.revoke(self, now).await?;
            }
        }
        let id = thread.to_string();
        Ok(self.worker.run(move |store| store.delete(&id)).await?)
    }
}
