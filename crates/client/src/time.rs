//! Times, which count from the Unix epoch, as records and people write them.

use std::time::Duration;

use jiff::Timestamp;

use crate::{BoxFuture, Host};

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

/// RFC 3339, in UTC.
pub(crate) fn text(millis: u64) -> String {
    let time = i64::try_from(millis).ok().and_then(|ms| Timestamp::from_millisecond(ms).ok());
    format!("{:.3}", time.unwrap_or(Timestamp::MAX))
}

/// A time with no offset is taken as UTC. One that cannot be read never comes.
pub(crate) fn parse(text: &str) -> Option<Duration> {
    let in_utc = || {
        let time: jiff::civil::DateTime = text.parse().ok()?;
        jiff::tz::Offset::UTC.to_timestamp(time).ok()
    };
    let time: Timestamp = text.parse().ok().or_else(in_utc)?;
    Some(time.as_duration().try_into().unwrap_or_default())
}
