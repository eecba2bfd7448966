//! Telling those who wait on a journal that it has changed.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, Mutex, Weak};
use std::task::{Poll, Waker};

use countersign_protocol::ThreadId;

use crate::BoxStream;
use crate::portable::lock;

/// The streams that a journal has given out from [`watch`](crate::Journal::watch). Its clones share
/// them. A thread that changes again before it is read is told once.
#[derive(Debug, Clone, Default)]
pub struct Watchers(Arc<Mutex<HashMap<Option<ThreadId>, Vec<Watcher>>>>);

type Watcher = Weak<Mutex<Unread>>;

#[derive(Debug, Default)]
struct Unread {
    threads: BTreeSet<ThreadId>,
    reader: Option<Waker>,
}

impl Watchers {
    /// A stream of the changes to one thread, or with `None` to any.
    pub fn watch(&self, thread: Option<&ThreadId>) -> BoxStream<ThreadId> {
        let unread = Arc::<Mutex<Unread>>::default();
        lock(&self.0).entry(thread.cloned()).or_default().push(Arc::downgrade(&unread));
        Box::pin(futures::stream::poll_fn(move |cx| {
            let mut unread = lock(&unread);
            unread.reader = Some(cx.waker().clone());
            unread.threads.pop_first().map_or(Poll::Pending, |thread| Poll::Ready(Some(thread)))
        }))
    }

    /// Call this once an append to the thread, or its erasure, can be read.
    pub fn notify(&self, thread: &ThreadId) {
        let mut listening = Vec::new();
        let mut all = lock(&self.0);
        for key in [Some(thread.clone()), None] {
            let Some(watchers) = all.get_mut(&key) else { continue };
            watchers.retain(|watcher| watcher.strong_count() > 0);
            listening.extend(watchers.iter().filter_map(Weak::upgrade));
            if watchers.is_empty() {
                all.remove(&key);
            }
        }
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
