//! A clock that moves only when it is told to, so that a slow machine expires nothing.

use std::hash::{BuildHasher, RandomState};
use std::time::{Duration, SystemTime};

use countersign::{BoxFuture, Host};
use tokio::sync::watch;

#[derive(Clone)]
pub(super) struct Clock(watch::Sender<Duration>);

impl Default for Clock {
    fn default() -> Self {
        Self(watch::Sender::new(SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()))
    }
}

impl Clock {
    pub(super) fn advance(&self, by: Duration) {
        self.0.send_modify(|now| *now = now.saturating_add(by));
    }
}

impl Host for Clock {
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
