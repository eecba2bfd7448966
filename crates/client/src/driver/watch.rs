//! Noticing a decision or a grant that another client has left in the journal.

use std::task::{Context, Poll, ready};
use std::time::Duration;

use countersign_protocol::ThreadId;
use futures::stream::select;
use futures::{FutureExt, StreamExt};

use crate::{BoxFuture, BoxStream, Grant, Host, Journal};

/// For a journal that cannot tell of changes, or could not be read.
const LOOK_EVERY: Duration = Duration::from_millis(200);

#[derive(Default)]
pub(super) struct Watch {
    changes: Option<BoxStream<ThreadId>>,
    next_look: Option<BoxFuture<'static, ()>>,
}

impl Watch {
    pub(super) fn new(journal: &dyn Journal, thread: &ThreadId) -> Self {
        let changes = journal.watch(Some(thread)).map(|own| {
            match journal.watch(Some(&Grant::THREAD.into())) {
                Some(grants) => Box::pin(select(own, grants)),
                None => own,
            }
        });
        Self { changes, next_look: None }
    }

    pub(super) fn look_again_soon(&mut self, host: &dyn Host) {
        self.next_look.get_or_insert_with(|| host.sleep(LOOK_EVERY));
    }

    /// Ready when the journal should be read.
    pub(super) fn poll(&mut self, cx: &mut Context<'_>, host: &dyn Host) -> Poll<()> {
        match self.changes.as_mut().map(|changes| changes.poll_next_unpin(cx)) {
            Some(Poll::Ready(Some(_))) => return Poll::Ready(()),
            Some(Poll::Pending) => {}
            Some(Poll::Ready(None)) | None => {
                self.changes = None;
                self.look_again_soon(host);
            }
        }
        let Some(look) = &mut self.next_look else { return Poll::Pending };
        ready!(look.poll_unpin(cx));
        self.next_look = None;
        Poll::Ready(())
    }
}
