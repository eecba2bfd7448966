//! Events as bytes, and bytes as frames.

mod line_reader;
mod lines;
mod prefixed;

use crate::json::{self, rounding};
use crate::warning::Warnings;
use crate::{Event, Frame, Warning, protobuf};
pub use line_reader::{LineReader, LineTooLong};
use lines::{Ndjson, Sse};
use prefixed::Prefixed;

/// A way to write a stream of events as bytes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// Server-sent events, which every AG-UI peer on HTTP speaks.
    Sse,
    /// One JSON event on each line.
    Ndjson,
    /// Protobuf messages, each after its length as four big-endian bytes.
    Protobuf,
}

impl Format {
    /// The media type, for `Content-Type` and `Accept`.
    pub fn media_type(self) -> &'static str {
        match self {
            Self::Sse => "text/event-stream",
            Self::Ndjson => "application/x-ndjson",
            Self::Protobuf => "application/vnd.ag-ui.event+proto",
        }
    }

    /// The format that a `Content-Type` names. Letter case and parameters do not matter.
    pub fn from_content_type(header: &str) -> Option<Self> {
        let name = header.split(';').next()?.trim().to_ascii_lowercase();
        if matches!(&*name, "application/ndjson" | "application/jsonl") {
            return Some(Self::Ndjson);
        }
        [Self::Sse, Self::Ndjson, Self::Protobuf]
            .into_iter()
            .find(|format| format.media_type() == name)
    }

    /// The format of a stream that begins with these bytes. It is `None` if they are of no format,
    /// or too few to tell; six after any leading blank lines are enough.
    pub fn recognize(start: &[u8]) -> Option<Self> {
        // No text begins with a control byte, and every length below 128 MiB does.
        if *start.first()? < 8 {
            return Some(Self::Protobuf);
        }
        let text = start.strip_prefix(line_reader::BOM).unwrap_or(start);
        let begins = |prefix: &str| text.trim_ascii_start().starts_with(prefix.as_bytes());
        if begins("{") {
            return Some(Self::Ndjson);
        }
        [":", "data:", "event:", "id:", "retry:"].into_iter().any(begins).then_some(Self::Sse)
    }

    /// A warning for each number that [`encode`](Self::encode) rounds. Only protobuf rounds any:
    /// it carries a free-form number as a double, which holds integers up to 2^53.
    pub fn roundings(self, event: &Event) -> Vec<Warning> {
        if self != Self::Protobuf || !rounding::can_affect(event) {
            return Vec::new();
        }
        let mut warnings = Warnings::default();
        rounding::as_doubles(event.name(), &json::to_value(event), &mut warnings);
        warnings.take()
    }

    /// Appends one framed event to `out`. For protobuf, look at its [`roundings`](Self::roundings).
    ///
    /// # Panics
    /// The format is protobuf and the event takes 4 GiB or more, which its framing cannot express.
    pub fn encode(self, event: &Event, out: &mut Vec<u8>) {
        let (before, after): (&[u8], &[u8]) = match self {
            Self::Sse => (b"data: ", b"\n\n"),
            Self::Ndjson => (b"", b"\n"),
            Self::Protobuf => return prefixed::write(&protobuf::encode(event), out),
        };
        out.extend_from_slice(before);
        serde_json::to_writer(&mut *out, event).expect("an event's keys are all strings");
        out.extend_from_slice(after);
    }
}

/// Cuts the bytes of one stream into frames for a [`Pipeline`](crate::Pipeline). The frames do not
/// depend on where the reads split.
///
/// ```
/// use countersign_protocol::{Decoder, Format, Frame};
///
/// let mut decoder = Decoder::new(Format::Sse);
/// let mut frames = Vec::new();
/// decoder.push(b": ping\n\ndata: {\"type\":\"RUN_ERROR\",", |frame| frames.push(frame))?;
/// decoder.push(b"\"message\":\"no\"}\n\n", |frame| frames.push(frame))?;
/// decoder.finish(|frame| frames.push(frame))?;
/// assert!(matches!(frames[..], [Frame::Json(_)]));
/// # Ok::<(), countersign_protocol::DecodeError>(())
/// ```
#[derive(Debug)]
pub struct Decoder {
    framing: Framing,
    limit: usize,
    failed: Option<DecodeError>,
}

#[derive(Debug)]
enum Framing {
    Sse(Sse),
    Ndjson(Ndjson),
    Protobuf(Prefixed),
}

type Deliver<'a> = dyn FnMut(Frame) + 'a;

impl Decoder {
    /// The size in bytes that a frame may have, unless [`limit`](Self::limit) sets another.
    pub(crate) const DEFAULT_LIMIT: usize = 32 << 20;

    /// A decoder for a new stream.
    pub fn new(format: Format) -> Self {
        Self {
            framing: match format {
                Format::Sse => Framing::Sse(Sse::default()),
                Format::Ndjson => Framing::Ndjson(Ndjson::default()),
                Format::Protobuf => Framing::Protobuf(Prefixed::default()),
            },
            limit: Self::DEFAULT_LIMIT,
            failed: None,
        }
    }

    /// Sets the size in bytes that a frame may have, which bounds what the decoder holds. The
    /// default is 32 MiB.
    #[must_use]
    pub fn limit(mut self, bytes: usize) -> Self {
        self.limit = bytes;
        self
    }

    /// Takes the next bytes, and gives `deliver` each frame that they complete.
    ///
    /// # Errors
    /// A frame is over the limit. Those before it were delivered, and every later call fails too.
    pub fn push(
        &mut self,
        bytes: &[u8],
        mut deliver: impl FnMut(Frame),
    ) -> Result<(), DecodeError> {
        if let Some(error) = &self.failed {
            return Err(error.clone());
        }
        match &mut self.framing {
            Framing::Sse(sse) => sse.push(bytes, self.limit, &mut deliver),
            Framing::Ndjson(ndjson) => ndjson.push(bytes, self.limit, &mut deliver),
            Framing::Protobuf(prefixed) => prefixed.push(bytes, self.limit, &mut deliver),
        }
        .inspect_err(|error| self.failed = Some(error.clone()))
    }

    /// Ends the stream, and gives `deliver` a last event that lacked only its line ending.
    ///
    /// # Errors
    /// The stream stopped inside a frame, or an earlier call failed.
    pub fn finish(&mut self, mut deliver: impl FnMut(Frame)) -> Result<(), DecodeError> {
        if let Some(error) = &self.failed {
            return Err(error.clone());
        }
        match &mut self.framing {
            Framing::Sse(sse) => sse.finish(&mut deliver),
            Framing::Ndjson(ndjson) => ndjson.finish(&mut deliver),
            Framing::Protobuf(prefixed) => prefixed.finish(),
        }
        .inspect_err(|error| self.failed = Some(error.clone()))
    }
}

/// Why bytes could not be cut into frames.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DecodeError {
    /// A frame is larger than the decoder's limit.
    #[error("an event is over the limit of {limit} bytes; send smaller events, or raise the limit")]
    TooLarge {
        /// The limit, in bytes.
        limit: usize,
    },
    /// The stream stopped inside a frame.
    #[error("the stream was truncated in the middle of an event; start a new run to try again")]
    Truncated,
}

impl DecodeError {
    /// A stable name for the kind of error: `frame-too-large` or `truncated`.
    pub fn code(&self) -> &'static str {
        match self {
            Self::TooLarge { .. } => "frame-too-large",
            Self::Truncated => "truncated",
        }
    }
}
