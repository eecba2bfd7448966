//! Times, which count from the Unix epoch, as records and people write them.

mod calendar;

use std::time::Duration;

use crate::{BoxFuture, Host};
pub(crate) use calendar::{parse, text};

/// Timers stand still while a machine sleeps, so a long wait looks at the clock each minute.
const LONGEST_SLEEP_MS: u64 = 60_000;

/// Sleeps until the deadline or the next full minute, so that all who wait wake together.
pub(crate) fn sleep_towards(host: &dyn Host, deadline: Duration) -> BoxFuture<'static, ()> {
    let now = host.now();
    let to_minute = Duration::from_millis(LONGEST_SLEEP_MS - millis(now) % LONGEST_SLEEP_MS);
    host.sleep(deadline.saturating_sub(now).min(to_minute))
}

pub(crate) fn millis(time: Duration) -> u64 {
    u64::try_from(time.as_millis()).unwrap_or(u64::MAX)
}
