//! The store as a journal.

use std::fmt;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use countersign::protocol::ThreadId;
use countersign::{BoxError, BoxFuture, BoxStream, Journal, JournalError, Lease, Record, Summary};

use crate::database::{Database, StoreError};
use crate::watch::Changes;
use crate::worker::Worker;
use crate::{OpenError, schema};

/// A store of threads and grants. A clone shares the connection.
///
/// Keep it on a local disk. While it is open, its latest steps are in a log, `NAME-wal`. Dropping
/// the last clone waits until they are in the file, which can then be copied alone. A copy that was
/// made sooner, without the log, is refused.
#[derive(Clone)]
pub struct SqliteJournal {
    pub(crate) worker: Worker,
    changes: Changes,
    path: Arc<Path>,
}

pub(crate) type Answer<'a, T> = BoxFuture<'a, Result<T, JournalError>>;

impl SqliteJournal {
    /// Opens the store, or makes it and its folder, for their owner alone. A store of an older
    /// format is brought up to date.
    ///
    /// # Errors
    /// The file cannot be used, is no store, or comes from a newer version.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, OpenError> {
        let open = || -> Result<Self, BoxError> {
            let database = schema::open(path.as_ref())?;
            let (path, worker) = (Arc::from(database.path.as_path()), Worker::spawn(database)?);
            Ok(Self { changes: Changes::new(&path, worker.queue()), worker, path })
        };
        open().map_err(|error| OpenError {
            path: path.as_ref().to_owned(),
            problem: match error.is::<rusqlite::Error>() {
                true => format!("{error}; see that the disk has room, or restore it from a copy"),
                false => error.to_string(),
            },
        })
    }

    /// Does a job for one thread, off the caller's.
    pub(crate) fn run<T: Send + 'static>(
        &self,
        thread: &ThreadId,
        job: impl FnOnce(&mut Database, &str) -> Result<T, StoreError> + Send + 'static,
    ) -> Answer<'_, T> {
        let id = thread.to_string();
        Box::pin(self.worker.run(move |store| job(store, &id)))
    }
}

impl Journal for SqliteJournal {
    fn read<'a>(&'a self, thread: &'a ThreadId, from: u64) -> Answer<'a, Vec<Record>> {
        self.run(thread, move |store, id| store.read(id, from))
    }

    fn append<'a>(
        &'a self,
        thread: &'a ThreadId,
        expected: u64,
        records: Vec<Record>,
    ) -> Answer<'a, ()> {
        self.run(thread, move |store, id| store.append(id, expected, &records))
    }

    fn lease<'a>(&'a self, thread: &'a ThreadId) -> Answer<'a, Option<Lease>> {
        self.run(thread, |store, id| Ok(store.leases.take(&store.path, id)?))
    }

    /// A stream for one thread starts the system's file watcher only once it has been waited on for
    /// a moment, and ends if the system then refuses.
    fn watch(&self, thread: Option<&ThreadId>) -> Option<BoxStream<ThreadId>> {
        self.changes.watch(thread)
    }

    fn list(&self) -> Answer<'_, Vec<(ThreadId, Option<Summary>)>> {
        Box::pin(self.summaries())
    }

    fn summary<'a>(&'a self, thread: &'a ThreadId) -> Answer<'a, Option<Summary>> {
        self.run(thread, |store, id| store.summary(id))
    }

    /// Works on a damaged thread too, takes its [note](SqliteJournal::note), and gives its room back
    /// to the disk. Once this succeeds, none of its text is in the store's files. It fails if the
    /// disk is full or another program keeps reading the store.
    ///
    /// If it is cut off, the thread is either whole or gone. What is left of its text is then erased
    /// by calling this again, or when the store is next closed.
    fn erase<'a>(&'a self, thread: &'a ThreadId, now: Duration) -> Answer<'a, bool> {
        self.run(thread, move |store, id| store.delete(id, now))
    }

    fn checkpoint<'a>(&'a self, thread: &'a ThreadId) -> Answer<'a, Option<String>> {
        self.run(thread, |store, id| store.checkpoint(id))
    }

    fn save_checkpoint<'a>(&'a self, thread: &'a ThreadId, checkpoint: String) -> Answer<'a, ()> {
        self.run(thread, move |store, id| store.save_checkpoint(id, &checkpoint))
    }
}

impl fmt::Debug for SqliteJournal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("SqliteJournal").field(&self.path).finish()
    }
}
