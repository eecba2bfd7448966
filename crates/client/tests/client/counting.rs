//! A journal with every optional method, which counts what is read from it.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use countersign::protocol::ThreadId;
use countersign::*;

type Reply<'a, T> = BoxFuture<'a, Result<T, JournalError>>;

#[derive(Clone, Default)]
pub(crate) struct CountingJournal {
    pub(crate) inner: MemoryJournal,
    reads: Arc<AtomicUsize>,
    records: Arc<AtomicUsize>,
}

impl CountingJournal {
    /// The reads since this was last called, and the records that they gave.
    pub(crate) fn take_counts(&self) -> (usize, usize) {
        (self.reads.swap(0, Ordering::Relaxed), self.records.swap(0, Ordering::Relaxed))
    }
}

impl Journal for CountingJournal {
    fn read<'a>(&'a self, thread: &'a ThreadId, from: u64) -> Reply<'a, Vec<Record>> {
        Box::pin(async move {
            let records = self.inner.read(thread, from).await?;
            self.reads.fetch_add(1, Ordering::Relaxed);
            self.records.fetch_add(records.len(), Ordering::Relaxed);
            Ok(serde_json::from_str(&serde_json::to_string(&records).unwrap()).unwrap())
        })
    }

    fn append<'a>(&'a self, thread: &'a ThreadId, at: u64, records: Vec<Record>) -> Reply<'a, ()> {
        self.inner.append(thread, at, records)
    }

    fn lease<'a>(&'a self, thread: &'a ThreadId) -> Reply<'a, Option<Lease>> {
        self.inner.lease(thread)
    }

    fn watch(&self, thread: Option<&ThreadId>) -> Option<BoxStream<ThreadId>> {
        self.inner.watch(thread)
    }

    fn list(&self) -> Reply<'_, Vec<(ThreadId, Option<Summary>)>> {
        self.inner.list()
    }

    fn summary<'a>(&'a self, thread: &'a ThreadId) -> Reply<'a, Option<Summary>> {
        self.inner.summary(thread)
    }

    fn erase<'a>(&'a self, thread: &'a ThreadId, now: Duration) -> Reply<'a, bool> {
        self.inner.erase(thread, now)
    }

    fn checkpoint<'a>(&'a self, thread: &'a ThreadId) -> Reply<'a, Option<String>> {
        self.inner.checkpoint(thread)
    }

    fn save_checkpoint<'a>(&'a self, thread: &'a ThreadId, text: String) -> Reply<'a, ()> {
        self.inner.save_checkpoint(thread, text)
    }
}
