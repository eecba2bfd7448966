//! Messages that wait for the thread to be free.

use std::time::Duration;

use countersign_protocol::{Content, MessageId};

use super::{Effect, Thread};
use crate::depth::check_depth;
use crate::journal::Entry;
use crate::{Error, Queued, Status};

impl Thread {
    /// If the thread is free, the message that has waited longest is sent at once.
    pub(crate) fn enqueue(&mut self, now: Duration, content: Content) -> Result<MessageId, Error> {
        check_depth(&content).map_err(Error::InvalidInput)?;
        self.now = now;
        let id: MessageId = self.ids.next();
        self.commit(Entry::Queued(Queued { id: id.clone(), content }));
        self.send_queued();
        Ok(id)
    }

    pub(crate) fn withdraw(&mut self, now: Duration, id: &MessageId) -> Result<(), Error> {
        if self.state.queue.iter().all(|queued| queued.id != *id) {
            return Err(Error::NotQueued(id.clone()));
        }
        self.now = now;
        self.commit(Entry::Withdrawn { id: id.clone() });
        Ok(())
    }

    /// Retries a turn that failed or was stopped. With none, it sends what is queued.
    pub(crate) fn resume(&mut self, now: Duration) -> Result<(), Error> {
        self.is_only_opened = false;
        if let Status::Failed(_) | Status::Cancelled = self.status() {
            return self.retry(now);
        }
        self.now = now;
        self.send_queued();
        Ok(())
    }

    /// Call this as a turn is complete. The next begins in the same append, so no crash can come
    /// between them.
    pub(super) fn go_on_with_queue(&mut self) {
        if !self.state.queue.is_empty() {
            self.announce();
            self.outbox.push(Effect::TurnOver(Ok(self.turn())));
            self.send_queued();
        }
    }

    /// An open question keeps the thread waiting, so a queued message declines none.
    fn send_queued(&mut self) {
        if !self.state.queue.is_empty()
            && !matches!(self.status(), Status::Running | Status::Waiting)
        {
            self.move_on();
            self.commit(Entry::Dequeued);
        }
    }
}
