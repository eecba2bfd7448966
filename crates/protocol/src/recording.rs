//! Streams as people save them.

mod head;
mod lines;
mod values;

use serde::de::IgnoredAny;

use crate::{DecodeError, Decoder, Format, Frame, HiddenCharacter};
pub use head::Head;
use lines::Lines;
use values::Values;

const BOM: &[u8] = b"\xEF\xBB\xBF";
const GZIP: &[u8] = b"\x1F\x8B";
/// This many bytes tell UTF-16 from protobuf, whose fifth is never zero.
const TELLS_UTF16: usize = 6;
/// How much is read before a stream's format is given up on.
const MOST_UNRECOGNIZED: usize = 64 << 10;

/// Cuts a recording into frames as its bytes arrive, and goes on after a flaw in its framing.
///
/// It recognises SSE, NDJSON, a JSON array and protobuf by content, with or without the HTTP
/// headers that `curl -i` puts in front. Where the format is known, use a [`Decoder`].
///
/// ```
/// use countersign_protocol::recording::{Found, Reader};
///
/// let (mut reader, mut frames) = (Reader::new(1000), 0);
/// let mut count = |found: Found<'_>| frames += u8::from(matches!(found, Found::Frame(..)));
/// reader.push(br#"[{"type": "RUN_ERROR", "message": "no"}]"#, &mut count)?;
/// reader.finish(&mut count)?;
/// assert_eq!(frames, 1);
/// # Ok::<(), countersign_protocol::recording::Unreadable>(())
/// ```
#[derive(Debug)]
pub struct Reader {
    /// The response's head. Set it first for a live body, which has none in front.
    pub head: Option<Head>,
    /// The size in bytes that a frame may have.
    pub limit: usize,
    framing: Framing,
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

/// What a [`Reader`] finds. Each number is a line, counted from 1, or 0 in protobuf.
#[derive(Debug)]
#[non_exhaustive]
#[allow(clippy::large_enum_variant, reason = "a box would cost an allocation for each event")]
pub enum Found<'a> {
    /// The head, and how the body after it is laid out.
    Head(&'a Head, Layout),
    /// One event.
    Frame(Frame, u64),
    /// A comment of SSE, with its colon.
    Comment(&'a [u8], u64),
    /// A flaw in what surrounds the events.
    Flaw(Flaw<'a>, u64),
    /// The recording stops in the middle of this thing, after this text of it.
    Cut(&'static str, &'a [u8], u64),
}

/// A flaw in what surrounds the events.
#[derive(Debug)]
#[non_exhaustive]
pub struct Flaw<'a> {
    /// The id of the checker's rule.
    pub code: &'static str,
    /// What is wrong.
    pub message: String,
    /// The text that shows it, if any does.
    pub text: &'a [u8],
    /// Whether a consumer would refuse the stream for it, or lose an event.
    pub is_fatal: bool,
}

/// How a body is laid out.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Layout {
    /// As it would be on the wire.
    Framed(Format),
    /// A JSON array, or indented objects one after another.
    Values,
    /// Nothing that looks like an event.
    Blank,
}

/// Why a recording cannot be read any further.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Unreadable {
    /// It is in no format of AG-UI. This is how it begins.
    #[error("the recording is not SSE, NDJSON, a JSON array or protobuf, and begins {0:?}")]
    UnknownFormat(String),
    /// It would be in a format but for this character.
    #[error("line {}: {}", .0.line, .0)]
    Hidden(HiddenCharacter),
    /// It is in UTF-16.
    #[error("the recording is in UTF-16; save it as UTF-8")]
    Utf16,
    /// It is compressed with gzip.
    #[error(
        "the recording is compressed with gzip; unpack it, or record it with curl --compressed"
    )]
    Gzip,
    /// An event is larger than this many bytes.
    #[error("{}", DecodeError::TooLarge { limit: *.0 })]
    TooLarge(usize),
    /// The reply has this HTTP status, and this text in place of events.
    #[error("the request was refused with HTTP {0} ({1:?})")]
    Refused(u16, String),
}

type Tell<'a> = dyn FnMut(Found<'_>) + 'a;

impl Reader {
    /// A reader for frames of at most `limit` bytes.
    pub fn new(limit: usize) -> Self {
        Self { head: None, limit, framing: Framing::Unknown(Vec::new()), lines_before: 0 }
    }

    /// Takes the next bytes. What it finds does not depend on where the reads split.
    ///
    /// # Errors
    /// The recording cannot be read any further.
    pub fn push(&mut self, bytes: &[u8], tell: &mut Tell<'_>) -> Result<(), Unreadable> {
        match &mut self.framing {
            Framing::Unknown(start) => {
                start.extend_from_slice(bytes);
                self.recognize(false, tell)
            }
            Framing::Lines(lines) => lines.push(bytes, self.limit, tell),
            Framing::Values(values) => values.push(bytes, self.limit, tell),
            Framing::Protobuf(decoder) => decoder
                .push(bytes, |frame| tell(Found::Frame(frame, 0)))
                .map_err(|_| Unreadable::TooLarge(self.limit)),
        }
    }

    /// Ends the recording.
    ///
    /// # Errors
    /// It could not be read.
    pub fn finish(&mut self, tell: &mut Tell<'_>) -> Result<(), Unreadable> {
        self.recognize(true, tell)?;
        match &mut self.framing {
            Framing::Unknown(_) => {}
            Framing::Lines(lines) => lines.finish(tell),
            Framing::Values(values) => values.finish(tell),
            Framing::Protobuf(decoder) => match decoder.finish(drop) {
                Ok(()) => {}
                Err(DecodeError::Truncated) => tell(Found::Cut("an event", b"", 0)),
                Err(_) => return Err(Unreadable::TooLarge(self.limit)),
            },
        }
        Ok(())
    }

    /// Chooses the framing once there is enough to tell, and gives it what has been held back.
    fn recognize(&mut self, at_end: bool, tell: &mut Tell<'_>) -> Result<(), Unreadable> {
        let Framing::Unknown(start) = &mut self.framing else { return Ok(()) };
        while start.starts_with(BOM) {
            start.drain(..BOM.len());
        }
        // Redirects and `100 Continue` leave several heads, and the last one counts.
        while let Some((head, length)) = Head::read(start, self.lines_before, at_end) {
            self.lines_before += start.drain(..length).filter(|byte| *byte == b'\n').count() as u64;
            self.head = Some(head);
        }
        let is_final = at_end || start.len() >= MOST_UNRECOGNIZED;
        let is_refusal = self.head.as_ref().is_some_and(|head| head.status >= 300);
        if !is_final && (is_refusal || start.starts_with(b"HTTP/")) {
            return Ok(());
        }
        if !is_refusal && start.starts_with(GZIP) {
            return Err(Unreadable::Gzip);
        }
        if self.head.is_none() && may_be_unmarked_utf16(start) {
            match start.len() {
                TELLS_UTF16.. => return Err(Unreadable::Utf16),
                _ if !is_final => return Ok(()),
                _ => {}
            }
        }
        let declared = self.head.as_ref().and_then(Head::format);
        let layout = match Layout::of(start) {
            Some(layout) => layout,
            None if !is_final => return Ok(()),
            None if start.trim_ascii().is_empty() || declared.is_some() => Layout::Blank,
            None if matches!(start[..], [0xff, 0xfe, ..] | [0xfe, 0xff, ..]) => {
                return Err(Unreadable::Utf16);
            }
            None if is_refusal => Layout::Blank,
            None => return Err(unknown_format(start, self.lines_before)),
        };
        if let Some(head) = &self.head {
            if is_refusal && !matches!(layout, Layout::Framed(Format::Sse | Format::Protobuf)) {
                return Err(Unreadable::Refused(head.status, beginning(start)));
            }
            tell(Found::Head(head, layout));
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
        self.push(&start, tell)
    }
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

impl<'a> Flaw<'a> {
    fn harmless(code: &'static str, message: &str, text: &'a [u8]) -> Self {
        Self { code, message: message.into(), text, is_fatal: false }
    }

    fn fatal(code: &'static str, message: &str, text: &'a [u8]) -> Self {
        Self { is_fatal: true, ..Self::harmless(code, message, text) }
    }
}

/// Whether every other byte is zero so far, as in ASCII that is saved as UTF-16.
fn may_be_unmarked_utf16(start: &[u8]) -> bool {
    let start = &start[..start.len().min(TELLS_UTF16)];
    start.windows(2).all(|pair| (pair[0] == 0) != (pair[1] == 0))
}

fn unknown_format(start: &[u8], lines_before: u64) -> Unreadable {
    match to_blame(start, |start| Layout::of(start).is_some()) {
        Some(hidden) => Unreadable::Hidden(HiddenCharacter {
            line: hidden.line + lines_before as usize,
            ..hidden
        }),
        None => Unreadable::UnknownFormat(beginning(start)),
    }
}

/// The character without which the text would be good.
fn to_blame(text: &[u8], is_good: impl Fn(&[u8]) -> bool) -> Option<HiddenCharacter> {
    let read = |text: &str| is_good(text.as_bytes()).then_some(()).ok_or("");
    HiddenCharacter::to_blame(text.utf8_chunks().next()?.valid(), read)
}

fn is_json(text: &[u8]) -> bool {
    serde_json::from_slice::<IgnoredAny>(text).is_ok()
}

fn beginning(body: &[u8]) -> String {
    let text = String::from_utf8_lossy(&body[..body.len().min(200)]);
    Vec::from_iter(text.split_ascii_whitespace()).join(" ")
}
