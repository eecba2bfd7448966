//! The clock, timer and randomness that a driver is given.

use std::time::Duration;

use crate::{BoxFuture, Shareable};

/// What the client needs from the system. Implement it to run without tokio.
pub trait Host: Shareable {
    /// The time since the Unix epoch.
    fn now(&self) -> Duration;

    /// Waits for this long.
    fn sleep(&self, duration: Duration) -> BoxFuture<'static, ()>;

    /// A new random number, from which ids are made. It need not be secret.
    fn random(&self) -> u64;
}

#[cfg(not(target_family = "wasm"))]
pub(crate) use native::{TokioHost, wall_clock};

#[cfg(not(target_family = "wasm"))]
mod native {
    use std::hash::{BuildHasher, RandomState};
    use std::time::{Duration, SystemTime};

    use tokio::time::Instant;

    use super::Host;
    use crate::BoxFuture;

    pub(crate) struct TokioHost {
        began: (Duration, Instant),
    }

    impl TokioHost {
        pub(crate) fn new() -> Self {
            Self { began: (wall_clock(), Instant::now()) }
        }
    }

    impl Host for TokioHost {
        /// The wall clock can be set back, and tokio's stands still while the machine sleeps.
        fn now(&self) -> Duration {
            wall_clock().max(self.began.0 + self.began.1.elapsed())
        }

        fn sleep(&self, duration: Duration) -> BoxFuture<'static, ()> {
            Box::pin(tokio::time::sleep(duration))
        }

        fn random(&self) -> u64 {
            RandomState::new().hash_one(wall_clock())
        }
    }

    pub(crate) fn wall_clock() -> Duration {
        SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
    }
}
