//! Bytes in, a report out.

mod head;

use countersign::protocol::recording::{Found, Head, Reader, Unreadable};
use countersign::protocol::{HiddenCharacter, Limit, Limits, RunAgentInput, Violation};

use crate::Report;
use crate::findings::Breach;
use crate::judge::Judge;

/// Judges one stream as its bytes arrive, and goes on after a fault.
///
/// It recognises SSE, NDJSON, a JSON array and protobuf by content, with or without the HTTP
/// headers that `curl -i` puts in front. It keeps ids, state and activities, but no text.
#[derive(Debug)]
pub struct Checker {
    pub(crate) judge: Judge,
    reader: Reader,
    admits_protobuf: bool,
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
    /// It would be in a format, but for a character that cannot be seen.
    #[error("line {}: {}", .0.line, .0)]
    Hidden(HiddenCharacter),
    /// The text is in UTF-16.
    #[error("it is in UTF-16; save it as UTF-8")]
    Utf16,
    /// The bytes are compressed with gzip.
    #[error("it is compressed with gzip; unpack it, or record it with curl --compressed")]
    Gzip,
    /// An event is larger than this many bytes.
    #[error("an event is over the frame limit of {0} bytes; {advice}", advice = Limit::Frame.advice())]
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
            reader: Reader::new(Limits::new().get(Limit::Frame)),
            admits_protobuf: true,
        }
    }

    /// Also judges the stream as the answer to this request.
    #[must_use]
    pub fn input(mut self, input: &RunAgentInput) -> Self {
        self.judge.expect(input);
        self
    }

    /// Like [`input`](Self::input), for a request as it was sent. A reply that echoes the request's
    /// unknown fields is not blamed for them.
    ///
    /// # Errors
    /// The request is malformed. The stream is then judged by itself.
    pub fn request(&mut self, body: &[u8]) -> Result<(), Violation> {
        self.judge.expect_json(body).map(drop)
    }

    /// Sets the limits, of which those on a frame and on findings apply.
    #[must_use]
    pub fn limits(mut self, limits: Limits) -> Self {
        self.reader.limit = limits.get(Limit::Frame);
        self.judge.findings.limits = limits;
        self
    }

    /// Takes the next bytes. The findings do not depend on where the reads split.
    ///
    /// # Errors
    /// The stream cannot be checked any further.
    pub fn push(&mut self, bytes: &[u8]) -> Result<(), CheckError> {
        Ok(self
            .reader
            .push(bytes, &mut |found| weigh(found, self.admits_protobuf, &mut self.judge))?)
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
        self.reader.finish(&mut |found| weigh(found, self.admits_protobuf, &mut self.judge))?;
        self.judge.finish();
        Ok(())
    }

    /// Says that the bytes are the body of a live response with this head.
    pub(crate) fn follow(&mut self, head: Head, admits_protobuf: bool) {
        (self.reader.head, self.admits_protobuf) = (Some(head), admits_protobuf);
    }
}

fn weigh(found: Found<'_>, admits_protobuf: bool, judge: &mut Judge) {
    match found {
        Found::Frame(frame, line) => judge.push(&frame, line),
        Found::Head(head, body) => head::judge(head, body, admits_protobuf, judge),
        Found::Flaw(flaw, line) => {
            judge.framing(&Breach::new(flaw.code, flaw.message), flaw.text, line)
        }
        Found::Cut(what, text, line) => judge.cut(what, text, line),
        _ => {}
    }
}

impl From<Unreadable> for CheckError {
    fn from(error: Unreadable) -> Self {
        let safe = |text: &str| countersign::safe_json(text);
        match error {
            Unreadable::UnknownFormat(start) => Self::UnknownFormat(safe(&start)),
            Unreadable::Hidden(hidden) => Self::Hidden(hidden),
            Unreadable::Utf16 => Self::Utf16,
            Unreadable::Gzip => Self::Gzip,
            Unreadable::TooLarge(limit) => Self::TooLarge(limit),
            Unreadable::Refused(status, body) => Self::Refused(status, safe(&body)),
        }
    }
}
