//! One clock for all the clients of a test, so that time goes on across a restart.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use countersign::{BoxFuture, Host};
use tokio::time::Instant;

/// 2030-01-01T00:00:00Z.
const START: Duration = Duration::from_secs(1_893_456_000);

#[derive(Clone)]
pub(crate) struct Clock {
    began: Instant,
    start: Arc<Mutex<Duration>>,
    random: Arc<Mutex<fastrand::Rng>>,
}

impl Default for Clock {
    fn default() -> Self {
        let random = Arc::new(fastrand::Rng::with_seed(1).into());
        Self { began: Instant::now(), start: Arc::new(START.into()), random }
    }
}

impl Clock {
    /// Moves the time and fires no timer, as when a machine wakes or its clock is set.
    pub(crate) fn jump(&self, seconds: i64) {
        let mut start = self.start.lock().unwrap();
        *start = Duration::from_secs(start.as_secs().strict_add_signed(seconds));
    }
}

impl Host for Clock {
    fn now(&self) -> Duration {
        *self.start.lock().unwrap() + self.began.elapsed()
    }

    fn sleep(&self, duration: Duration) -> BoxFuture<'static, ()> {
        Box::pin(tokio::time::sleep(duration))
    }

    fn random(&self) -> u64 {
        self.random.lock().unwrap().u64(..)
    }
}

pub(crate) async fn let_pass(seconds: u64) {
    tokio::time::sleep(Duration::from_secs(seconds)).await;
}
