//! Bytes as lines, for every format that is made of them.

use std::borrow::Cow;
use std::mem::{replace, take};

pub(super) const BOM: &[u8] = b"\xEF\xBB\xBF";

/// Cuts a stream into lines, as server-sent events define them: each ends in LF, CR or CRLF, and a
/// byte order mark before the first is dropped. The lines do not depend on where the reads split.
///
/// It is for streams that are not AG-UI, such as a model server's. For AG-UI, use a
/// [`Decoder`](crate::Decoder).
///
/// ```
/// use countersign_protocol::LineReader;
///
/// let (mut reader, mut lines) = (LineReader::default(), Vec::new());
/// for mut bytes in [&b"one\r"[..], b"\ntw", b"o\nthree"] {
///     while let Some(line) = reader.next_line(&mut bytes, 100)? {
///         lines.push(line);
///     }
/// }
/// assert_eq!(lines, [&b"one"[..], b"two"]);
/// assert_eq!(reader.take_rest(), b"three");
/// # Ok::<(), countersign_protocol::LineTooLong>(())
/// ```
#[derive(Debug, Default)]
pub struct LineReader {
    partial: Vec<u8>,
    after_cr: bool,
    past_first: bool,
}

/// A line is longer than a [`LineReader`] was allowed to hold.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("a line is over the limit on its size")]
pub struct LineTooLong;

impl LineReader {
    /// Takes the next line from the front of `bytes`, without its ending. If they hold no whole
    /// line, it keeps them for the next call, and returns `None`.
    ///
    /// # Errors
    /// The line has more than `most_bytes`, whether or not it has ended.
    #[inline]
    pub fn next_line<'a>(
        &mut self,
        bytes: &mut &'a [u8],
        most_bytes: usize,
    ) -> Result<Option<Cow<'a, [u8]>>, LineTooLong> {
        let Some(&first) = bytes.first() else { return Ok(None) };
        if take(&mut self.after_cr) && first == b'\n' {
            *bytes = &bytes[1..];
        }
        let end = memchr::memchr2(b'\n', b'\r', bytes);
        let piece = &bytes[..end.unwrap_or(bytes.len())];
        if self.partial.len() + piece.len() > most_bytes {
            return Err(LineTooLong);
        }
        let Some(end) = end else {
            self.partial.extend_from_slice(take(bytes));
            return Ok(None);
        };
        self.after_cr = bytes[end] == b'\r';
        *bytes = &bytes[end + 1..];
        if self.partial.is_empty() && self.past_first {
            return Ok(Some(Cow::Borrowed(piece)));
        }
        self.partial.extend_from_slice(piece);
        Ok(Some(Cow::Owned(self.take_rest())))
    }

    /// Whether the line that was just returned ended in CR or CRLF.
    pub(crate) fn ended_in_cr(&self) -> bool {
        self.after_cr
    }

    /// Takes what has come since the last line ended.
    pub fn take_rest(&mut self) -> Vec<u8> {
        let mut line = take(&mut self.partial);
        if !replace(&mut self.past_first, true) && line.starts_with(BOM) {
            line.drain(..BOM.len());
        }
        line
    }
}
