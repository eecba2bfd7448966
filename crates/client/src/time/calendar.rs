//! Dates and times of ISO 8601, in UTC. A library for them would add 20 KB to every web page.

use std::time::Duration;

const DAY: i64 = 86_400;
/// 9999-12-30T22:00:00.999Z, which stays in that year in every time zone.
const LATEST_MS: u64 = 253_402_207_200_999;

/// RFC 3339, in UTC.
pub(crate) fn text(millis: u64) -> String {
    let millis = millis.min(LATEST_MS).cast_signed();
    let (days, second) = (millis / 1000 / DAY, millis / 1000 % DAY);
    let mut year = 1970 + days / 365;
    while days_before(year, 1) > days {
        year -= 1;
    }
    let month = (1..=12).rfind(|month| days_before(year, *month) <= days).unwrap_or(1);
    let day = days - days_before(year, month) + 1;
    let (hour, minute, second) = (second / 3600, second / 60 % 60, second % 60);
    format!("{year}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}.{:03}Z", millis % 1000)
}

/// A time with no offset is taken as UTC. One that cannot be read never comes.
pub(crate) fn parse(text: &str) -> Option<Duration> {
    // A zone's name in brackets, as Java writes it, only repeats the offset.
    let mut rest =
        Rest(text.split_once('[').filter(|_| text.ends_with(']')).map_or(text, |it| it.0));
    let year = rest.number(4, 9999)?;
    let has_dashes = rest.eat("-");
    let month = rest.number(2, 12).filter(|month| *month > 0)?;
    if has_dashes != rest.eat("-") {
        return None;
    }
    let first = days_before(year, month);
    let day = rest.number(2, days_before(year, month + 1) - first).filter(|day| *day > 0)?;
    let (mut seconds, mut nanos) = ((first + day - 1) * DAY, 0);

    if rest.eat("Tt ") {
        seconds += rest.clock(23)?;
        if rest.eat(".,") {
            let digits = rest.0.bytes().take_while(u8::is_ascii_digit).count();
            nanos =
                rest.number(digits, i64::MAX)? * 10_i64.pow(9_usize.checked_sub(digits)? as u32);
        }
        if rest.eat("+") {
            seconds -= rest.clock(25)?;
        } else if rest.eat("-") {
            seconds += rest.clock(25)?;
        } else {
            rest.eat("Zz");
        }
    }
    let time = u64::try_from(seconds).map(|seconds| Duration::new(seconds, nanos as u32));
    rest.0.is_empty().then(|| time.unwrap_or_default())
}

/// From 1970 to the first of a month. Month 13 is the next January.
fn days_before(year: i64, month: i64) -> i64 {
    // Counted from March, a year ends with its leap day.
    let (year, month) = if month < 3 { (year - 1, month + 9) } else { (year, month - 3) };
    let leap_days = year.div_euclid(4) - year.div_euclid(100) + year.div_euclid(400);
    year * 365 + leap_days + (153 * month + 2) / 5 - 719_468
}

struct Rest<'a>(&'a str);

impl Rest<'_> {
    /// Takes one of these characters, if it comes next.
    fn eat(&mut self, any_of: &str) -> bool {
        self.0.strip_prefix(|c| any_of.contains(c)).map(|rest| self.0 = rest).is_some()
    }

    fn number(&mut self, digits: usize, most: i64) -> Option<i64> {
        let (text, rest) = self.0.split_at_checked(digits)?;
        let is_plain = text.bytes().all(|byte| byte.is_ascii_digit());
        let number = text.parse().ok().filter(|number| is_plain && *number <= most)?;
        self.0 = rest;
        Some(number)
    }

    /// Hours, and perhaps minutes and seconds, as seconds. A leap second counts as the one before.
    fn clock(&mut self, most_hours: i64) -> Option<i64> {
        let mut seconds = self.number(2, most_hours)? * 3600;
        for (unit, most) in [(60, 59), (1, 60)] {
            if self.eat(":") || self.0.starts_with(|c: char| c.is_ascii_digit()) {
                seconds += self.number(2, most)?.min(59) * unit;
            }
        }
        Some(seconds)
    }
}

#[cfg(test)]
mod tests {
    use jiff::Timestamp;

    use super::*;

    #[test]
    fn times_are_written_as_jiff_writes_them_and_read_back() {
        let mut random = fastrand::Rng::with_seed(1);
        let midnights = (1..2000).flat_map(|day| [day * 86_400_000 - 1, day * 86_400_000]);
        for millis in (0..5000).map(|_| random.u64(..LATEST_MS - 999)).chain(midnights) {
            let time = Timestamp::from_millisecond(millis.cast_signed()).unwrap();
            assert_eq!(text(millis), format!("{time:.3}"));
            assert_eq!(parse(&text(millis)), Some(Duration::from_millis(millis)));
        }
        assert_eq!(text(u64::MAX), format!("{:.3}", Timestamp::MAX));
    }

    #[test]
    fn times_are_read_and_refused_as_jiff_does() {
        let by_jiff = |text: &str| {
            let in_utc = || jiff::tz::Offset::UTC.to_timestamp(text.parse().ok()?).ok();
            let time: Timestamp = text.parse().ok().or_else(in_utc)?;
            Some(time.as_duration().try_into().unwrap_or_default())
        };
        let dates = "2030-01-31 20300131 2028-02-29 2100-02-29 2030-04-31 2030-13-01 2030-00-01 \
            2030-01-00 2030-0131 1969-12-31 0001-01-01 2030-1-1 +030-01-01 soon é";
        let clocks = "|T10| 10:20|t10:20:30|T102030|T23:59:60|T10:20:30.5|T10:20:30,123456789|T24:00\
            |T10:60|T10:|T10:20:30.|T10:20:30.1234567891|T10:20:30.12345678912345678912|T";
        let offsets = "|Z|z|+02|-0230|+02:30|-02:30:15|+01:00[Europe/Paris]|+26:00|+2| |Zx";
        for date in dates.split(' ') {
            for clock in clocks.split('|') {
                for offset in offsets.split('|') {
                    let text = format!("{date}{clock}{offset}");
                    assert_eq!(parse(&text), by_jiff(&text), "{text}");
                }
            }
        }
    }
}
