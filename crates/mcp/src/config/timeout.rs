//! A timeout, which some clients count in seconds and others in milliseconds.

use std::time::Duration;

/// The clients that count seconds allow an hour.
const MOST_SECONDS: f64 = 3600.0;
/// Nobody means more than a day.
const MOST_DOUBTFUL: f64 = 86_400.0;
/// Far enough for anyone, and near enough that adding it to a clock cannot overflow.
pub(super) const LONGEST: Duration = Duration::from_secs(365 * 24 * 3600);
const UNITS: [(&str, f64); 4] = [("ms", 0.001), ("s", 1.0), ("m", 60.0), ("h", 3600.0)];

/// The time, and whether its unit is a guess.
pub(super) fn read(text: &str, counts_milliseconds: bool) -> Option<(Duration, bool)> {
    let with_unit = UNITS.iter().find_map(|(unit, seconds)| {
        Some(text.strip_suffix(unit)?.trim().parse::<f64>().ok()? * seconds)
    });
    let (seconds, is_guess) = match (with_unit, text.parse::<f64>()) {
        (Some(seconds), _) => (seconds, false),
        (_, Ok(number)) if counts_milliseconds => (number / 1000.0, false),
        (_, Ok(number)) if number <= MOST_SECONDS => (number, false),
        (_, Ok(number)) if number % 1000.0 == 0.0 => (number / 1000.0, number <= MOST_DOUBTFUL),
        // Too long a wait can be stopped, but too short a one cuts off a call that is at work.
        (_, number) => (number.ok()?, true),
    };
    let time = Duration::try_from_secs_f64(seconds).ok().filter(|time| !time.is_zero())?;
    Some((time.min(LONGEST), is_guess))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_unit_is_guessed_only_where_both_are_likely() {
        for (text, counts_milliseconds, seconds, is_guess) in [
            ("3600", false, 3600, false),
            ("7200", false, 7200, true),
            ("30000", false, 30, true),
            ("600000", false, 600, false),
            ("3000", true, 3, false),
            ("2h", true, 7200, false),
            ("30000 ms", false, 30, false),
        ] {
            let expected = Some((Duration::from_secs(seconds), is_guess));
            assert_eq!(read(text, counts_milliseconds), expected, "{text}");
        }
    }
}
