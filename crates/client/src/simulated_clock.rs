//! A clock for tests that must not depend on timing.

use std::hash::{BuildHasher, RandomState};
use std::time::Duration;

use tokio::sync::watch;

use crate::host::wall_clock;
use crate::{BoxFuture, Host};

/// A [`Host`] whose time moves only when it is told to. Its clones share that time, which by
/// default starts at the present.
#[derive(Clone, Debug)]
pub struct SimulatedClock(watch::Sender<Duration>);

impl SimulatedClock {
    /// A clock that stands at this time since the Unix epoch.
    pub fn new(now: Duration) -> Self {
        Self(watch::Sender::new(now))
    }

    /// Moves the time on, and fires the timers that are then due.
    pub fn advance(&self, by: Duration) {
        self.0.send_modify(|now| *now = now.saturating_add(by));
    }
}

impl Default for SimulatedClock {
    fn default() -> Self {
        Self::new(wall_clock())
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
