//! The store as a journal.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use countersign::protocol::ThreadId;
use countersign::{BoxError, BoxFuture, Journal, JournalError, Lease, Record};

use crate::database::Database;
use crate::locks::Locks;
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
    path: Arc<Path>,
}

impl SqliteJournal {
    /// Opens the store, or makes it and its folder, for their owner alone. A store of an older
    /// format is brought up to date.
    ///
    /// # Errors
    /// The file cannot be used, is no store, or comes from a newer version.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, OpenError> {
        let open = || -> Result<Self, BoxError> {
            let database = schema::open(path.as_ref())?;
            Ok(Self { path: database.path.as_path().into(), worker: Worker::spawn(database)? })
        };
        open().map_err(|error| OpenError {
            path: path.as_ref().to_owned(),
            problem: match error.is::<rusqlite::Error>() {
                true => format!("{error}; see that the disk has room, or restore it from a copy"),
                false => error.to_string(),
            },
        })
    }
}

impl Journal for SqliteJournal {
    fn read<'a>(
        &'a self,
        thread: &'a ThreadId,
        from: u64,
    ) -> BoxFuture<'a, Result<Vec<Record>, JournalError>> {
        let id = thread.to_string();
        Box::pin(self.worker.run(move |store| store.read(&id, from)))
    }

    fn append<'a>(
        &'a self,
        thread: &'a ThreadId,
        expected: u64,
        records: Vec<Record>,
    ) -> BoxFuture<'a, Result<(), JournalError>> {
        let id = thread.to_string();
        Box::pin(self.worker.run(move |store| store.append(&id, expected, &records)))
    }

    fn lease<'a>(
        &'a self,
        thread: &'a ThreadId,
    ) -> BoxFuture<'a, Result<Option<Lease>, JournalError>> {
        let id = thread.to_string();
        let take = move |store: &mut Database| Ok(Locks::of(&store.path).thread(&id)?);
        Box::pin(async move { Ok(self.worker.run(take).await?.map(Lease::new)) })
    }
}

impl fmt::Debug for SqliteJournal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("SqliteJournal").field(&self.path).finish()
    }
}
