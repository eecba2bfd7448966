//! A journal that lasts as long as the process.

use std::collections::HashMap;
use std::future::ready;
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use countersign_protocol::ThreadId;

use super::{Entry, Journal, JournalError, Lease, Record, Summary, Watchers};
use crate::calls::CallEntry;
use crate::portable::lock;
use crate::{BoxFuture, BoxStream, Grant};

/// A [`Journal`] in memory. Its clones share their threads.
#[derive(Debug, Clone, Default)]
pub struct MemoryJournal {
    store: Arc<Mutex<Store>>,
    watchers: Watchers,
}

#[derive(Debug, Default)]
struct Store {
    threads: HashMap<ThreadId, Stored>,
    holders: HashMap<ThreadId, Weak<()>>,
    appends: u64,
}

#[derive(Debug, Default)]
struct Stored {
    records: Vec<Record>,
    summary: Option<Summary>,
    checkpoint: Option<String>,
    /// The number of the last append that used it.
    used: u64,
}

impl MemoryJournal {
    /// A journal with no threads.
    pub fn new() -> Self {
        Self::default()
    }

    fn with<T: Send + 'static>(&self, work: impl FnOnce(&mut Store) -> T) -> Answer<'static, T> {
        Box::pin(ready(Ok(work(&mut lock(&self.store)))))
    }
}

type Answer<'a, T> = BoxFuture<'a, Result<T, JournalError>>;

impl Journal for MemoryJournal {
    fn read<'a>(&'a self, thread: &'a ThreadId, from: u64) -> Answer<'a, Vec<Record>> {
        let from = usize::try_from(from).unwrap_or(usize::MAX);
        self.with(|store| {
            let records = store.threads.get(thread).and_then(|stored| stored.records.get(from..));
            records.unwrap_or_default().to_vec()
        })
    }

    fn append<'a>(
        &'a self,
        thread: &'a ThreadId,
        expected: u64,
        mut records: Vec<Record>,
    ) -> Answer<'a, ()> {
        let mut guard = lock(&self.store);
        let Store { threads, appends, .. } = &mut *guard;
        if threads.get(thread).map_or(0, |stored| stored.records.len() as u64) != expected {
            return Box::pin(ready(Err(JournalError::Conflict)));
        }
        let stored = threads.entry(thread.clone()).or_default();
        *appends += 1;
        if records.iter().any(Record::is_activity) {
            stored.used = *appends;
        }
        stored.summary = records.last_mut().and_then(|last| last.summary.take()).map(|it| *it);
        stored.records.extend(records);
        drop(guard);
        self.watchers.notify(thread);
        Box::pin(ready(Ok(())))
    }

    fn lease<'a>(&'a self, thread: &'a ThreadId) -> Answer<'a, Option<Lease>> {
        let taken = self.with(|store| {
            let held = store.holders.entry(thread.clone()).or_default();
            let holder = (held.strong_count() == 0).then(|| Arc::new(()))?;
            *held = Arc::downgrade(&holder);
            Some(holder)
        });
        Box::pin(async { Ok(taken.await?.map(Lease::new)) })
    }

    fn watch(&self, thread: Option<&ThreadId>) -> Option<BoxStream<ThreadId>> {
        Some(self.watchers.watch(thread))
    }

    fn list(&self) -> Answer<'_, Vec<(ThreadId, Option<Summary>)>> {
        self.with(|store| {
            let mut threads = Vec::from_iter(&store.threads);
            threads.sort_by_key(|(_, stored)| std::cmp::Reverse(stored.used));
            threads.into_iter().map(|(id, stored)| (id.clone(), stored.summary.clone())).collect()
        })
    }

    fn summary<'a>(&'a self, thread: &'a ThreadId) -> Answer<'a, Option<Summary>> {
        self.with(|store| store.threads.get(thread)?.summary.clone())
    }

    fn erase<'a>(&'a self, thread: &'a ThreadId, now: Duration) -> Answer<'a, bool> {
        let existed = self.with(|store| {
            let Some(erased) = store.threads.remove(thread) else { return false };
            let was_given_there = |id: &str| {
                erased.records.iter().any(|record| match &record.entry {
                    Entry::Call(CallEntry::Decided { grant, .. }) => grant.as_deref() == Some(id),
                    _ => false,
                })
            };
            if let Some(Stored { records, .. }) = store.threads.get_mut(Grant::THREAD) {
                for at in 0..records.len() {
                    if let Some(ending) = records[at].revocation_with(thread, was_given_there, now)
                    {
                        records[at] = ending.clone();
                        records.push(ending);
                    }
                }
            }
            true
        });
        self.watchers.notify(thread);
        existed
    }

    fn checkpoint<'a>(&'a self, thread: &'a ThreadId) -> Answer<'a, Option<String>> {
        self.with(|store| store.threads.get(thread)?.checkpoint.clone())
    }

    fn save_checkpoint<'a>(&'a self, thread: &'a ThreadId, checkpoint: String) -> Answer<'a, ()> {
        self.with(|store| {
            store.threads.entry(thread.clone()).and_modify(|it| it.checkpoint = Some(checkpoint));
        })
    }
}
