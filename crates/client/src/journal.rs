//! Where a thread is kept.

mod entry_json;
mod memory;
mod record;
mod suite;
mod summary;
mod watchers;

use std::fmt;
use std::future::ready;
use std::sync::Arc;
use std::time::Duration;

use countersign_protocol::ThreadId;

use crate::{BoxFuture, BoxStream, Shareable};
pub use memory::MemoryJournal;
pub use record::Record;
pub(crate) use record::{Channel, Entry, Return, Route, Subject};
pub use suite::check_journal;
pub use summary::Summary;
pub use watchers::Watchers;

/// An append loses a race only to a decision or a grant, so a few more tries always win.
pub(crate) const APPEND_TRIES: u32 = 64;

/// An append-only list of [`Record`]s for each thread. A thread's state is a fold over its list,
/// and each step is appended before it takes effect. Test your own with [`check_journal`].
///
/// Only `read`, `append` and `lease` are required. The rest make waiting and opening cheap, and let
/// [`Threads`](crate::Threads) list and delete.
pub trait Journal: Shareable {
    /// The thread's records from position `from` on, where the first has position 0. A thread that
    /// was never written has none.
    fn read<'a>(
        &'a self,
        thread: &'a ThreadId,
        from: u64,
    ) -> BoxFuture<'a, Result<Vec<Record>, JournalError>>;

    /// Appends all the records or none. If the thread does not hold exactly `expected` records, it
    /// fails with [`JournalError::Conflict`]. If any of them [must be synced](Record::must_sync),
    /// it succeeds only once all would survive a power cut.
    fn append<'a>(
        &'a self,
        thread: &'a ThreadId,
        expected: u64,
        records: Vec<Record>,
    ) -> BoxFuture<'a, Result<(), JournalError>>;

    /// Takes the sole right to drive the thread, or gives `None` if someone else has it. The lease
    /// ends when it is dropped or its process dies.
    fn lease<'a>(
        &'a self,
        thread: &'a ThreadId,
    ) -> BoxFuture<'a, Result<Option<Lease>, JournalError>>;

    /// A stream that names the thread, or with `None` any thread, after each append to it or erasure
    /// of it by anyone. It may name one in vain. [`Watchers`] makes such streams.
    ///
    /// Without it, a thread that waits on a question reads the journal five times a second.
    fn watch(&self, _thread: Option<&ThreadId>) -> Option<BoxStream<ThreadId>> {
        None
    }

    /// Every thread that has records, the last [used](Record::is_activity) first, each with its
    /// [`summary`](Self::summary).
    #[allow(clippy::type_complexity, reason = "a name would only hide two fields")]
    fn list(&self) -> BoxFuture<'_, Result<Vec<(ThreadId, Option<Summary>)>, JournalError>> {
        Box::pin(ready(Err(JournalError::Unsupported("list"))))
    }

    /// The [summary](Record::summary) that came with the thread's last append, if it was kept.
    fn summary<'a>(
        &'a self,
        _thread: &'a ThreadId,
    ) -> BoxFuture<'a, Result<Option<Summary>, JournalError>> {
        Box::pin(ready(Ok(None)))
    }

    /// Erases a thread with its summary, its checkpoint and [its grants](Record::revocation_with),
    /// and says whether it was there. The caller holds its lease. `now` counts from the Unix epoch.
    fn erase<'a>(
        &'a self,
        _thread: &'a ThreadId,
        _now: Duration,
    ) -> BoxFuture<'a, Result<bool, JournalError>> {
        Box::pin(ready(Err(JournalError::Unsupported("erase"))))
    }

    /// The text that [`save_checkpoint`](Self::save_checkpoint) was last given for the thread. With
    /// it, opening the thread reads only the later records.
    fn checkpoint<'a>(
        &'a self,
        _thread: &'a ThreadId,
    ) -> BoxFuture<'a, Result<Option<String>, JournalError>> {
        Box::pin(ready(Ok(None)))
    }

    /// Keeps this text in place of the thread's earlier checkpoint. The caller holds the lease. It
    /// has the thread's content in it, and is only a cache, so it need not be synced.
    fn save_checkpoint<'a>(
        &'a self,
        _thread: &'a ThreadId,
        _checkpoint: String,
    ) -> BoxFuture<'a, Result<(), JournalError>> {
        Box::pin(ready(Ok(())))
    }
}

/// The sole right to drive a thread, so that a live call is never taken for a crashed one.
pub struct Lease {
    _guard: Arc<dyn Shareable>,
}

impl Lease {
    /// A lease that lasts until `guard` is dropped.
    pub fn new(guard: impl Shareable) -> Self {
        Self { _guard: Arc::new(guard) }
    }
}

impl fmt::Debug for Lease {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Lease").finish_non_exhaustive()
    }
}

/// Why a [`Journal`] could not be read or written.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum JournalError {
    /// Someone else wrote to the thread first.
    #[error("someone else wrote to the thread first; look at it again, then repeat the command")]
    Conflict,
    /// The records make no sense, or come from a newer version.
    #[error("the thread's journal is damaged: {0}; restore it, or start a new thread")]
    Damaged(String),
    /// The storage failed, as a full disk does.
    #[error("the journal's storage failed: {0}; fix that, then retry")]
    Storage(String),
    /// The journal lacks this optional method.
    #[error("this journal has no `{0}`; implement that method, or use another journal")]
    Unsupported(&'static str),
}
