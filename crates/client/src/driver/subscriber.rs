//! The queue of updates that one reader has not read yet.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll, Waker};

use countersign_protocol::Limit;
use futures::{StreamExt, stream};

use crate::deltas::join;
use crate::portable::lock;
use crate::size::json_size;
use crate::{BoxStream, Change, Numbered, Snapshot, Update};

/// The snapshot that all changes so far lead to. Lock it before any queue.
pub(super) type SharedView = Arc<Mutex<Snapshot>>;

/// The driver's end. Dropping it ends the stream, once that has been read.
pub(crate) struct Subscriber(Arc<Mutex<Queue>>);

#[derive(Default)]
struct Queue {
    updates: VecDeque<(Update, usize)>,
    bytes: usize,
    is_skipping: bool,
    /// Its changes were dropped, so it is owed a snapshot.
    is_behind: bool,
    has_ended: bool,
    reader: Option<Waker>,
}

impl Subscriber {
    pub(crate) fn new() -> (Self, BoxStream<Update>) {
        let queue = Arc::<Mutex<Queue>>::default();
        (Self(queue.clone()), Box::pin(stream::poll_fn(move |cx| lock(&queue).poll(cx))))
    }

    pub(super) fn of_view(view: SharedView) -> (Self, BoxStream<Numbered>) {
        let queue = Arc::<Mutex<Queue>>::default();
        let subscriber = Self(queue.clone());
        let updates = stream::poll_fn(move |cx| {
            let (view, mut queue) = (lock(&view), lock(&queue));
            if !std::mem::take(&mut queue.is_behind) {
                return queue.poll(cx);
            }
            Poll::Ready(Some(Update::Change(Change::Snapshot { snapshot: view.clone().into() })))
        });
        let numbered = updates.zip(stream::iter(1..));
        (subscriber, Box::pin(numbered.map(|(update, number)| Numbered { number, update })))
    }

    pub(super) fn is_closed(&self) -> bool {
        Arc::strong_count(&self.0) == 1
    }

    pub(super) fn send(&self, update: Update, limit: usize) {
        self.change(|queue| match update {
            Update::Change(change) => queue.push_change(change, limit),
            update => queue.push(update, limit),
        });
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
    fn poll(&mut self, cx: &Context<'_>) -> Poll<Option<Update>> {
        match self.updates.pop_front() {
            Some((update, bytes)) => {
                self.bytes -= bytes;
                Poll::Ready(Some(update))
            }
            None if self.has_ended => Poll::Ready(None),
            None => {
                self.reader = Some(cx.waker().clone());
                Poll::Pending
            }
        }
    }

    fn push_change(&mut self, change: Change, limit: usize) {
        if self.is_behind {
            return;
        }
        if self.bytes > limit {
            self.updates.retain(|(update, _)| !matches!(update, Update::Change(_)));
            self.bytes = self.updates.iter().map(|(_, bytes)| bytes).sum();
            self.is_behind = true;
        } else if let Some((Update::Change(last), held)) = self.updates.back_mut()
            && let Some(added) = last.join(&change)
        {
            *held += added;
            self.bytes += added;
        } else {
            let bytes = size_of::<Update>() + json_size(&change);
            self.bytes += bytes;
            self.updates.push_back((Update::Change(change), bytes));
        }
    }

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
                 {limit} bytes, but the thread itself is whole; {}",
                Limit::Updates.advice()
            );
            self.updates.push_back((Update::Notice(notice), 0));
        }
    }
}
