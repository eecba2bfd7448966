//! The status line and headers that `curl -i` puts before a body.

use crate::Format;

/// What matters of an HTTP response's status line and headers.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Head {
    /// The status.
    pub status: u16,
    /// The `Content-Type`.
    pub content_type: Option<String>,
    /// The line of the status, or 0 if the head was not read from text.
    pub status_line: u64,
    /// The line of the `Content-Type`, or else of the status.
    pub type_line: u64,
}

impl Head {
    /// The head of a live response.
    pub fn new(status: u16, content_type: Option<String>) -> Self {
        Self { status, content_type, status_line: 0, type_line: 0 }
    }

    /// The format that it declares.
    pub fn format(&self) -> Option<Format> {
        Format::from_content_type(self.content_type.as_deref()?)
    }

    /// The head that `text` begins with, once it is whole, and its length.
    pub(super) fn read(text: &[u8], lines_before: u64, at_end: bool) -> Option<(Self, usize)> {
        let mut lines = text.strip_prefix(b"HTTP/")?.split_inclusive(|byte| *byte == b'\n');
        let first = lines.next()?;
        let status = String::from_utf8_lossy(first).split_whitespace().nth(1)?.parse().ok()?;
        let status_line = lines_before + 1;
        let mut head = Self { status_line, type_line: status_line, ..Self::new(status, None) };
        let mut length = "HTTP/".len() + first.len();
        for (line, number) in lines.zip(status_line + 1..) {
            length += line.len();
            if matches!(line, b"\n" | b"\r\n") {
                return Some((head, length));
            }
            if let Some((name, value)) = String::from_utf8_lossy(line).split_once(':')
                && name.eq_ignore_ascii_case("content-type")
            {
                (head.content_type, head.type_line) = (Some(value.trim().to_owned()), number);
            }
        }
        at_end.then_some((head, length))
    }
}
