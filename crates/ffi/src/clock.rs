//! A clock that moves only when it is told to, so that a binding's tests do not depend on timing.

use std::hash::{BuildHasher, RandomState};
use std::time::Duration;

use countersign::{BoxFuture, Host};
use tokio::sync::watch;

#[derive(Clone)]
pub(crate) struct SimulatedClock(watch::Sender<Duration>);

impl SimulatedClock {
    pub(crate) fn new(now: Duration) -> Self {
        Self(watch::Sender::new(now))
    }

    pub(crate) fn advance(&self, by: Duration) {
        self.0.send_modify(|now| *now = now.saturating_add(by));
    }
}

impl Host for SimulatedClock {
    fn now(&self) -> Duration {
        *self.0.borrow()
    }

    fn sleep(&self, duration: Duration) -> BoxFuture<'static, ()> {
        let (until, clock) = (self.now().saturating_add(duration), self.0.clone());
        Box::pin(async move { drop(clock.subscribe().wait_for(|now| *now >= until).await) })
    }

    fn random(&self) -> u64 {
        RandomState::new().hash_one(self.now())
    }
}
