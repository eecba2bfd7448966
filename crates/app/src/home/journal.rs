//! A home as a journal: its store, which erases a thread from the home's other files too.

use std::time::Duration;

use countersign::protocol::ThreadId;
use countersign::{BoxFuture, BoxStream, Journal, JournalError, Lease, Record, Summary};

use super::Home;
use crate::history::History;
use crate::problem::Problem;

type Outcome<'a, T> = BoxFuture<'a, Result<T, JournalError>>;

impl Journal for Home {
    fn erase<'a>(&'a self, thread: &'a ThreadId, now: Duration) -> Outcome<'a, bool> {
        let forget = move || async move {
            let storage = |problem: Problem| JournalError::Storage(problem.message);
            self.forget_kv_cache(thread).map_err(storage)?;
            History::of(self, thread).forget(&self.store).await.map_err(storage)
        };
        Box::pin(async move {
            // Before, so that a crash leaves nothing without its thread. After, since saving takes
            // no lease.
            forget().await?;
            let erased = self.store.erase(thread, now).await;
            forget().await?;
            erased
        })
    }

    fn read<'a>(&'a self, thread: &'a ThreadId, from: u64) -> Outcome<'a, Vec<Record>> {
        self.store.read(thread, from)
    }

    fn append<'a>(&'a self, thread: &'a ThreadId, at: u64, new: Vec<Record>) -> Outcome<'a, ()> {
        self.store.append(thread, at, new)
    }

    fn lease<'a>(&'a self, thread: &'a ThreadId) -> Outcome<'a, Option<Lease>> {
        self.store.lease(thread)
    }

    fn watch(&self, thread: Option<&ThreadId>) -> Option<BoxStream<ThreadId>> {
        self.store.watch(thread)
    }

    fn list(&self) -> Outcome<'_, Vec<(ThreadId, Option<Summary>)>> {
        self.store.list()
    }

    fn summary<'a>(&'a self, thread: &'a ThreadId) -> Outcome<'a, Option<Summary>> {
        self.store.summary(thread)
    }

    fn checkpoint<'a>(&'a self, thread: &'a ThreadId) -> Outcome<'a, Option<String>> {
        self.store.checkpoint(thread)
    }

    fn save_checkpoint<'a>(&'a self, thread: &'a ThreadId, text: String) -> Outcome<'a, ()> {
        self.store.save_checkpoint(thread, text)
    }
}
