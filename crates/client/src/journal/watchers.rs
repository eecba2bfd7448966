//! Telling those who wait on a journal that it has changed.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, Mutex};
use std::task::{Poll, Waker};

use countersign_protocol::ThreadId;

use crate::BoxStream;
use crate::portable::lock;

/// The streams that a journal has given out from [`watch`](crate::Journal::watch). Its clones share
/// them. A thread that changes again before it is read is told once.
#[derive(Debug, Clone, Default)]
pub struct Watchers(Arc<Mutex<HashMap<Option<ThreadId>, Vec<Watcher>>>>);

type Watcher = Arc<Mutex<Unread>>;

/// A stream's place among the watchers, which it gives up when it is dropped.
struct Registration {
    all: Watchers,
    key: Option<ThreadId>,
    watcher: Watcher,
}

#[derive(Debug, Default)]
struct Unread {
    threads: BTreeSet<ThreadId>,
    reader: Option<Waker>,
}

impl Watchers {
    /// A stream of the changes to one thread, or with `None` to any.
    pub fn watch(&self, thread: Option<&ThreadId>) -> BoxStream<ThreadId> {
        let own = Registration { all: self.clone(), key: thread.cloned(), watcher: <_>::default() };
        lock(&self.0).entry(own.key.clone()).or_default().push(own.watcher.clone());
        Box::pin(futures::stream::poll_fn(move |cx| {
            let mut unread = lock(&own.watcher);
            unread.reader = Some(cx.waker().clone());
            unread.threads.pop_first().map_or(Poll::Pending, |thread| Poll::Ready(Some(thread)))
        }))
    }

    /// Call this once an append to the thread, or its erasure, can be read.
    pub fn notify(&self, thread: &ThreadId) {
        let all = lock(&self.0);
        let keys = [Some(thread.clone()), None];
        let listening = Vec::from_iter(keys.iter().filter_map(|it| all.get(it)).flatten().cloned());
        drop(all);
        for unread in listening {
            let mut unread = lock(&unread);
            unread.threads.insert(thread.clone());
            let reader = unread.reader.take();
            drop(unread);
            reader.into_iter().for_each(Waker::wake);
        }
    }
}

impl Drop for Registration {
    fn drop(&mut self) {
        let mut all = lock(&self.all.0);
        let Some(watchers) = all.get_mut(&self.key) else { return };
        watchers.retain(|watcher| !Arc::ptr_eq(watcher, &self.watcher));
        if watchers.is_empty() {
            all.remove(&self.key);
        }
    }
}

#[cfg(test)]
mod tests {
    use futures::{FutureExt, StreamExt};

    use super::*;

    #[test]
    fn a_stream_is_told_until_it_is_dropped_and_then_leaves_nothing_behind() {
        let (watchers, thread) = (Watchers::default(), ThreadId::from("t"));
        let [first, mut second] = [(); 2].map(|()| watchers.watch(Some(&thread)));
        drop(first);
        watchers.notify(&thread);
        assert_eq!(second.next().now_or_never(), Some(Some(thread)));
        drop(second);
        assert!(lock(&watchers.0).is_empty());
    }
}
