//! Standard output as JSON, lines or a table.

use std::io::{self, Write};
use std::time::{Duration, SystemTime};

use console::{Alignment, Term, measure_text_width, pad_str, truncate_str};
use countersign::{SafeText, safe_json, safe_prose};
use jiff::Timestamp;
use serde::Serialize;

pub(crate) fn width() -> usize {
    Term::stdout().size_checked().map_or(80, |(_, columns)| columns.into())
}

pub(crate) fn json(value: &impl Serialize) -> io::Result<()> {
    safe(&json_text(value))
}

/// JSON on one line, with its hidden characters as escapes.
pub(crate) fn json_text(value: &impl Serialize) -> String {
    safe_json(&serde_json::to_string(value).expect("our values have only string keys"))
}

pub(crate) fn line(text: &str) -> io::Result<()> {
    safe(SafeText::new(text).as_str())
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
    writeln!(io::stderr(), "warning: {}", safe_prose(text))
}

/// A line for a person, beside what a script reads.
pub(crate) fn note(text: &str) -> io::Result<()> {
    let text = console::style(SafeText::new(text)).dim().for_stderr();
    unless_closed(writeln!(io::stderr(), "{text}"))
}

/// Prints the rows in columns under their headings, or `empty` if there are none.
pub(crate) fn table<const N: usize>(
    headings: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
    empty: &str,
) -> io::Result<()> {
    let rows = rows.into_iter().map(|row| row.map(|cell| SafeText::new(&cell).to_string()));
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

/// Where a line of so many columns ends: after the last space that fits, or else within the word.
pub(crate) fn break_at(text: &str, room: usize) -> usize {
    let mut column = 0;
    for (at, c) in text.char_indices() {
        column += measure_text_width(c.encode_utf8(&mut [0; 4]));
        if column > room && at > 0 {
            return text[..at].rfind(' ').map_or(at, |space| space + 1);
        }
    }
    text.len()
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
