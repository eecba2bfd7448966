//! Bytes in, a report out.

mod head;
mod lines;
mod values;

use countersign::protocol::{DecodeError, Decoder, Format, Limit, Limits, RunAgentInput};

use crate::Report;
use crate::judge::Judge;
pub(crate) use head::Head;
use lines::Lines;
use values::Values;

const BOM: &[u8] = b"\xEF\xBB\xBF";
/// How much is read before a stream's format is given up on.
const MOST_UNRECOGNIZED: usize = 64 << 10;

/// Judges one stream as its bytes arrive, and goes on after a fault.
///
/// It recognises SSE, NDJSON, a JSON array and protobuf by content, with or without the HTTP
/// headers that `curl -i` puts in front. It keeps ids, state and activities, but no text.
#[derive(Debug)]
pub struct Checker {
    pub(crate) judge: Judge,
    pub(crate) head: Option<Head>,
    framing: Framing,
    limit: usize,
    /// The lines that headers took.
    lines_before: u64,
}

#[derive(Debug)]
enum Framing {
    Unknown(Vec<u8>),
    Lines(Lines),
    Values(Values),
    Protobuf(Decoder),
}

/// Why something could not be checked at all.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CheckError {
    /// The bytes are in no format of AG-UI. This is how they begin.
    #[error(
        "it is not SSE, NDJSON, a JSON array or protobuf, and begins {0:?}; check that it is an AG-UI stream"
    )]
    UnknownFormat(String),
    /// The text is in UTF-16.
    #[error("it is in UTF-16; save it as UTF-8")]
    Utf16,
    /// An event is larger than this many bytes.
    #[error("an event is over the frame limit of {0} bytes; raise it with --limit frame=N")]
    TooLarge(usize),
    /// The reply has this HTTP status, and this text in place of events.
    #[error(
        "the request was refused with HTTP {0} ({1:?}); check the URL, the headers and the token"
    )]
    Refused(u16, String),
    /// The endpoint gave no reply to a plain request, for this reason.
    #[error("{0}")]
    NoReply(String),
}

impl Checker {
    /// A checker for the stream that findings will call `name`.
    pub fn new(name: &str) -> Self {
        Self {
            judge: Judge::new(name),
            head: None,
            framing: Framing::Unknown(Vec::new()),
            limit: Limits::new().get(Limit::Frame),
            lines_before: 0,
        }
    }

    /// Also judges the stream as the answer to this request.
    #[must_use]
    pub fn input(mut self, input: &RunAgentInput) -> Self {
        self.judge.expect(input);
        self
    }

    /// Sets the limits, of which those on a frame and on findings apply.
    #[must_use]
    pub fn limits(mut self, limits: Limits) -> Self {
        self.limit = limits.get(Limit::Frame);
        self.judge.findings.limits = limits;
        self
    }

    /// Takes the next bytes. The findings do not depend on where the reads split.
    ///
    /// # Errors
    /// The stream cannot be checked any further.
    pub fn push(&mut self, bytes: &[u8]) -> Result<(), CheckError> {
        match &mut self.framing {
            Framing::Unknown(start) => {
                start.extend_from_slice(bytes);
                self.recognize(false)
            }
            Framing::Lines(lines) => lines.push(bytes, self.limit, &mut self.judge),
            Framing::Values(values) => values.push(bytes, self.limit, &mut self.judge),
            Framing::Protobuf(decoder) => decoder
                .push(bytes, |frame| self.judge.push(&frame, 0))
                .map_err(|_| CheckError::TooLarge(self.limit)),
        }
    }

    /// Ends the stream.
    ///
    /// # Errors
    /// The stream could not be checked.
    pub fn finish(mut self) -> Result<Report, CheckError> {
        self.end()?;
        Ok(self.judge.into_report())
    }

    pub(crate) fn end(&mut self) -> Result<(), CheckError> {
        self.recognize(true)?;
        match &mut self.framing {
            Framing::Unknown(_) => {}
            Framing::Lines(lines) => lines.finish(&mut self.judge),
            Framing::Values(values) => values.finish(&mut self.judge),
            Framing::Protobuf(decoder) => match decoder.finish(drop) {
                Ok(()) => {}
                Err(DecodeError::Truncated) => self.judge.cut("an event", b"", 0),
                Err(_) => return Err(CheckError::TooLarge(self.limit)),
            },
        }
        self.judge.finish();
        Ok(())
    }

    /// Chooses the framing once there is enough to tell, and gives it what has been held back.
    fn recognize(&mut self, at_end: bool) -> Result<(), CheckError> {
        let Framing::Unknown(start) = &mut self.framing else { return Ok(()) };
        if start.starts_with(BOM) {
            start.drain(..BOM.len());
        }
        // Redirects and `100 Continue` leave several heads, and the last one counts.
        while let Some((head, length)) = Head::read(start, self.lines_before, at_end) {
            self.lines_before += start.drain(..length).filter(|byte| *byte == b'\n').count() as u64;
            self.head = Some(head);
        }
        let is_final = at_end || start.len() >= MOST_UNRECOGNIZED;
        let is_refusal = self.head.as_ref().is_some_and(Head::is_refusal);
        if !is_final && (is_refusal || start.starts_with(b"HTTP/")) {
            return Ok(());
        }
        let declared = self.head.as_ref().and_then(Head::format);
        let layout = match Layout::of(start) {
            Some(layout) => layout,
            None if !is_final => return Ok(()),
            None if start.trim_ascii().is_empty() || declared.is_some() => Layout::Blank,
            None if matches!(start[..], [0xff, 0xfe, ..] | [0xfe, 0xff, ..]) => {
                return Err(CheckError::Utf16);
            }
            None if is_refusal => Layout::Blank,
            None => return Err(CheckError::UnknownFormat(beginning(start))),
        };
        if let Some(head) = &self.head {
            if is_refusal && !matches!(layout, Layout::Framed(Format::Sse | Format::Protobuf)) {
                return Err(CheckError::Refused(head.status, beginning(start)));
            }
            head.judge(layout, &mut self.judge);
        }
        let start = std::mem::take(start);
        let first_line = self.lines_before + 1;
        self.framing = match layout {
            Layout::Framed(Format::Protobuf) => {
                Framing::Protobuf(Decoder::new(Format::Protobuf).limit(self.limit))
            }
            Layout::Framed(format) => Framing::Lines(Lines::new(format, first_line)),
            Layout::Blank => Framing::Lines(Lines::new(Format::Sse, first_line)),
            Layout::Values => Framing::Values(Values::new(first_line)),
        };
        self.push(&start)
    }
}

/// How a body is laid out.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Layout {
    Framed(Format),
    /// A JSON array, or indented objects one after another.
    Values,
    /// Nothing that looks like an event.
    Blank,
}

impl Layout {
    fn of(start: &[u8]) -> Option<Self> {
        let has_data_line = || memchr::memmem::find(start, b"\ndata: {").is_some();
        match start.trim_ascii_start() {
            [b'{'] => None,
            [b'{', b'\n' | b'\r', ..] => Some(Self::Values),
            [b'[', rest @ ..] if matches!(rest.trim_ascii_start(), [b'{' | b']', ..]) => {
                Some(Self::Values)
            }
            _ => Format::recognize(start)
                .or(has_data_line().then_some(Format::Sse))
                .map(Self::Framed),
        }
    }
}

fn beginning(body: &[u8]) -> String {
    let text = String::from_utf8_lossy(&body[..body.len().min(200)]);
    countersign::safe_json(&Vec::from_iter(text.split_whitespace()).join(" "))
}
