//! The queue of updates that one subscriber has not read yet.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::{Poll, Waker};

use futures::{Stream, stream};

use crate::Update;
use crate::deltas::join;

/// The driver's end. Dropping it ends the stream, once that has been read.
pub(crate) struct Subscriber(Arc<Mutex<Queue>>);

#[derive(Default)]
struct Queue {
    updates: VecDeque<(Update, usize)>,
    bytes: usize,
    is_skipping: bool,
    has_ended: bool,
    reader: Option<Waker>,
}

impl Subscriber {
    pub(crate) fn new() -> (Self, impl Stream<Item = Update>) {
        let queue = Arc::new(Mutex::new(Queue::default()));
        let subscriber = Self(queue.clone());
        let updates = stream::poll_fn(move |cx| {
            let mut queue = lock(&queue);
            match queue.updates.pop_front() {
                Some((update, bytes)) => {
                    queue.bytes -= bytes;
                    Poll::Ready(Some(update))
                }
                None if queue.has_ended => Poll::Ready(None),
                None => {
                    queue.reader = Some(cx.waker().clone());
                    Poll::Pending
                }
            }
        });
        (subscriber, updates)
    }

    pub(super) fn is_closed(&self) -> bool {
        Arc::strong_count(&self.0) == 1
    }

    pub(super) fn send(&self, update: Update, limit: usize) {
        self.change(|queue| queue.push(update, limit));
    }

    fn change(&self, change: impl FnOnce(&mut Queue)) {
        let mut queue = lock(&self.0);
        change(&mut queue);
        let reader = queue.reader.take();
        drop(queue);
        reader.into_iter().for_each(Waker::wake);
    }
}

impl Drop for Subscriber {
    fn drop(&mut self) {
        self.change(|queue| queue.has_ended = true);
    }
}

impl Queue {
    /// Only what a peer can send without end is ever skipped. Questions, calls and the status are
    /// as few as the journal's records.
    fn push(&mut self, update: Update, limit: usize) {
        let bytes = match &update {
            Update::Event(event) => event.footprint(),
            Update::Progress { text, .. } => size_of::<Update>() + text.len(),
            Update::Warning(warning) => size_of::<Update>() + warning.to_string().len(),
            // A peer can send these too, but a gap is no reason to miss a rare one.
            Update::Notice(text) => size_of::<Update>() + text.len(),
            _ => return self.updates.push_back((update, 0)),
        };
        self.is_skipping &= self.bytes > limit / 2;
        let is_spared = matches!(update, Update::Notice(_)) && self.bytes / 2 <= limit;
        if !is_spared && (self.is_skipping || self.bytes > limit) {
            return self.skip(limit);
        }
        if self.bytes > limit / 4
            && let (Some((Update::Event(last), held)), Update::Event(next)) =
                (self.updates.back_mut(), &update)
            && let Some(added) = join(last, next)
        {
            *held += added;
            self.bytes += added;
            return;
        }
        self.bytes += bytes;
        self.updates.push_back((update, bytes));
    }

    fn skip(&mut self, limit: usize) {
        if !std::mem::replace(&mut self.is_skipping, true) {
            let notice = format!(
                "events were skipped here, as those not yet read passed the updates limit of \
                 {limit} bytes; the thread itself is whole. Raise it with --limit updates=N, or \
                 with Limit::Updates in Rust"
            );
            self.updates.push_back((Update::Notice(notice), 0));
        }
    }
}

fn lock(queue: &Mutex<Queue>) -> MutexGuard<'_, Queue> {
    queue.lock().unwrap_or_else(PoisonError::into_inner)
}
