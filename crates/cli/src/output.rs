//! Standard output as JSON, lines or a table.

use std::io::{self, Write};
use std::time::{Duration, SystemTime};

use console::{Alignment, Term, measure_text_width, pad_str, truncate_str};
use jiff::Timestamp;
use serde::Serialize;

use crate::visible;

pub(crate) fn width() -> usize {
    Term::stdout().size_checked().map_or(80, |(_, columns)| columns.into())
}

pub(crate) fn json(value: &impl Serialize) -> io::Result<()> {
    safe(&visible::json(value))
}

pub(crate) fn line(text: &str) -> io::Result<()> {
    safe(&visible::exact(text))
}

/// Prints text that is already safe.
pub(crate) fn safe(text: &str) -> io::Result<()> {
    writeln!(io::stdout(), "{text}")
}

/// A reader that has left, as `head` does, must not cut a turn short or change its exit status.
pub(crate) fn unless_closed(written: io::Result<()>) -> io::Result<()> {
    written.or_else(
        |error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) },
    )
}

pub(crate) fn warn(text: &str) -> io::Result<()> {
    writeln!(io::stderr(), "warning: {}", visible::prose(text))
}

/// Prints the rows in columns under their headings, or `empty` if there are none.
pub(crate) fn table<const N: usize>(
    headings: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
    empty: &str,
) -> io::Result<()> {
    let rows = rows.into_iter().map(|row| row.map(|cell| visible::exact(&cell)));
    let rows = Vec::from_iter([headings.map(String::from)].into_iter().chain(rows));
    if rows.len() == 1 {
        return safe(empty);
    }
    let widest = |column: usize| rows.iter().map(|row| measure_text_width(&row[column])).max();
    let widths: [usize; N] = std::array::from_fn(|column| widest(column).unwrap_or(0));
    let line = |row: &[String; N]| {
        let cells =
            row.iter().zip(widths).map(|(cell, to)| pad_str(cell, to, Alignment::Left, None));
        Vec::from_iter(cells).join("  ").trim_end().to_owned()
    };
    safe(&Vec::from_iter(rows.iter().map(line)).join("\n"))
}

/// The start of a text, for a table, with an ellipsis if there is more.
pub(crate) fn shortened(text: &str, columns: usize) -> String {
    let start = String::from_iter(text.chars().take(columns + 1));
    let plain = start.replace(char::is_control, " ");
    truncate_str(&plain, columns, "…").into_owned()
}

/// The time since the Unix epoch, as the store counts it.
pub(crate) fn now() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}

pub(crate) fn timestamp(since_epoch: Duration) -> Timestamp {
    Timestamp::UNIX_EPOCH.checked_add(since_epoch).unwrap_or(Timestamp::MAX)
}

/// An RFC 3339 time in UTC, cut to the second.
pub(crate) fn second(time: &str) -> String {
    time.parse().map_or_else(|_| time.to_owned(), |time: Timestamp| format!("{time:.0}"))
}
