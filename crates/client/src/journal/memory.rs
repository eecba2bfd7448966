//! A journal that lasts as long as the process.

use std::collections::HashMap;
use std::future::ready;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use countersign_protocol::ThreadId;

use super::{Journal, JournalError, Lease, Record};
use crate::BoxFuture;

/// A [`Journal`] in memory. Its clones share their threads.
#[derive(Debug, Clone, Default)]
pub struct MemoryJournal(Arc<Mutex<HashMap<ThreadId, Stored>>>);

#[derive(Debug, Default)]
struct Stored {
    records: Vec<Record>,
    holder: Weak<()>,
}

impl MemoryJournal {
    /// A journal with no threads.
    pub fn new() -> Self {
        Self::default()
    }

    fn with<T: Send + 'static>(
        &self,
        thread: &ThreadId,
        work: impl FnOnce(&mut Stored) -> T,
    ) -> BoxFuture<'static, T> {
        let mut threads = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        Box::pin(ready(work(threads.entry(thread.clone()).or_default())))
    }
}

impl Journal for MemoryJournal {
    fn read<'a>(
        &'a self,
        thread: &'a ThreadId,
        from: u64,
    ) -> BoxFuture<'a, Result<Vec<Record>, JournalError>> {
        let from = usize::try_from(from).unwrap_or(usize::MAX);
        self.with(thread, |stored| Ok(stored.records.get(from..).unwrap_or_default().to_vec()))
    }

    fn append<'a>(
        &'a self,
        thread: &'a ThreadId,
        expected: u64,
        records: Vec<Record>,
    ) -> BoxFuture<'a, Result<(), JournalError>> {
        self.with(thread, |stored| {
            if stored.records.len() as u64 != expected {
                return Err(JournalError::Conflict);
            }
            stored.records.extend(records);
            Ok(())
        })
    }

    fn lease<'a>(
        &'a self,
        thread: &'a ThreadId,
    ) -> BoxFuture<'a, Result<Option<Lease>, JournalError>> {
        let taken = self.with(thread, |stored| {
            let holder = (stored.holder.strong_count() == 0).then(|| Arc::new(()))?;
            stored.holder = Arc::downgrade(&holder);
            Some(holder)
        });
        Box::pin(async { Ok(taken.await.map(Lease::new)) })
    }
}
