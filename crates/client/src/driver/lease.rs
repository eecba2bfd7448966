//! Taking a thread's lease, and deciding without it.

use std::time::Duration;

use countersign_protocol::ThreadId;

use super::{Driver, Watch};
use crate::journal::APPEND_TRIES;
use crate::thread::{Fold, Peer, Thread};
use crate::{Command, Error, Host, Journal, JournalError, Lease, Submission, Turn};

/// A client that was just dropped needs a moment to give up its lease.
const LEASE_TRIES: u32 = 40;
const LEASE_PAUSE: Duration = Duration::from_millis(25);

impl Driver {
    /// Takes the lease, and the thread up where it was left. A step must follow to move it on, so
    /// that a command which withdraws an approval comes before its call.
    pub(super) async fn open(&mut self) -> Result<(), Error> {
        if self.thread.is_some() {
            return Ok(());
        }
        if self.lease.is_none() {
            self.lease =
                Some(take_lease(&*self.journal, &self.setup.config.id, &*self.host).await?);
        }
        self.watch = Watch::new(&*self.journal, &self.setup.config.id);
        for _ in 0..APPEND_TRIES {
            let mut thread = self.replay().await?;
            if !self.has_existed {
                thread.import();
            }
            thread.recover();
            thread.announce();
            self.thread = Some(thread);
            match self.act().await {
                Err(JournalError::Conflict) => self.thread = None,
                acted => {
                    self.has_existed |= acted.is_ok();
                    return acted.map_err(|error| self.abandon(error));
                }
            }
        }
        Err(JournalError::Conflict.into())
    }

    /// Leaves decisions for the lease's holder, and gives the turn as it then stands. With `None`,
    /// the holder has gone, and this driver has the thread.
    pub(super) async fn relay(&mut self, decisions: &[Submission]) -> Result<Option<Turn>, Error> {
        let thread = self.append_decisions(decisions).await?;
        if !thread.can_go_on() {
            return Ok(Some(thread.turn()));
        }
        // The holder may be about to leave, and someone must carry the turn on.
        for _ in 0..LEASE_TRIES {
            if self.try_lease().await? {
                return self.command(Command::Settled {}).await.map(|()| None);
            }
            let later = self.journal.read(&self.setup.config.id, thread.saved()).await?;
            if later.iter().any(|record| record.entry.is_driving()) {
                break;
            }
            self.host.sleep(LEASE_PAUSE).await;
        }
        Ok(Some(self.replay().await?.turn()))
    }

    pub(super) async fn try_lease(&mut self) -> Result<bool, JournalError> {
        if self.lease.is_none() {
            self.lease = self.journal.lease(&self.setup.config.id).await?;
        }
        Ok(self.lease.is_some())
    }

    async fn append_decisions(&mut self, decisions: &[Submission]) -> Result<Thread, Error> {
        for _ in 0..APPEND_TRIES {
            let mut thread = self.replay().await?;
            let relayed = thread.relay(decisions);
            self.thread = Some(thread);
            let acted = self.act().await;
            match (acted, self.thread.take()) {
                (Ok(()), Some(thread)) => return relayed.map(|()| thread),
                (Err(error), _) if error != JournalError::Conflict => return Err(error.into()),
                _ => {}
            }
        }
        Err(JournalError::Conflict.into())
    }

    async fn replay(&mut self) -> Result<Thread, JournalError> {
        let gate = self.gate().await;
        let fold = Fold::load(&*self.journal, &self.setup.config.id, None).await?;
        self.has_existed |= fold.length > 0;
        let mut thread =
            Thread::new(self.setup.config.clone(), fold, self.host.random(), self.host.now());
        thread.configure(&self.setup.config, gate, Peer::default());
        Ok(thread)
    }
}

pub(crate) async fn take_lease(
    journal: &dyn Journal,
    thread: &ThreadId,
    host: &dyn Host,
) -> Result<Lease, Error> {
    for _ in 0..LEASE_TRIES {
        if let Some(lease) = journal.lease(thread).await? {
            return Ok(lease);
        }
        host.sleep(LEASE_PAUSE).await;
    }
    Err(Error::InUse(thread.clone()))
}
