//! Lengths of time as people type them.

use std::time::Duration;

use jiff::{Span, SpanRelativeTo};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize, Clone, Copy)]
#[serde(untagged)]
pub(crate) enum Expiry {
    Milliseconds(u64),
    Never(Never),
}

#[derive(Serialize, Deserialize, Clone, Copy)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Never {
    Never,
}

impl Expiry {
    pub(crate) fn parse(text: &str) -> Result<Self, &'static str> {
        if text == "never" {
            return Ok(Self::Never(Never::Never));
        }
        let millis = parse(text).and_then(|length| length.as_millis().try_into().ok());
        millis
            .filter(|millis| *millis > 0)
            .map(Self::Milliseconds)
            .ok_or("give a length of time, such as 90s, 15m or 2d, or \"never\"")
    }

    pub(crate) fn after(self) -> Option<Duration> {
        let Self::Milliseconds(millis) = self else { return None };
        Some(Duration::from_millis(millis))
    }
}

/// A bare number counts seconds.
pub(crate) fn parse(text: &str) -> Option<Duration> {
    if let Ok(seconds) = text.parse() {
        return Some(Duration::from_secs(seconds));
    }
    let span: Span = text.parse().ok()?;
    span.to_duration(SpanRelativeTo::days_are_24_hours()).ok()?.try_into().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_expiry_is_a_positive_length_of_time_or_never() {
        let seconds = |text| Expiry::parse(text).map(|it| it.after().map(|after| after.as_secs()));
        assert_eq!(
            ["90", "90s", "1h 30m", "2d", "1 week", "never"].map(seconds),
            [Some(90), Some(90), Some(5400), Some(172_800), Some(604_800), None].map(Ok)
        );
        for bad in ["", "0", "0s", "-5m", "5m ago", "soon", "1 month", "99999999999999999999"] {
            assert!(seconds(bad).is_err(), "{bad}");
        }
    }
}
