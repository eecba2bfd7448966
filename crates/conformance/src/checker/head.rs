//! The status line and headers of an HTTP response.

use countersign::protocol::Format;

use super::Layout;
use crate::findings::Breach;
use crate::judge::Judge;

#[derive(Debug)]
pub(crate) struct Head {
    pub(super) status: u16,
    content_type: Option<String>,
    admits_protobuf: bool,
    status_line: u64,
    type_line: u64,
}

impl Head {
    pub(crate) fn live(status: u16, content_type: Option<String>, admits_protobuf: bool) -> Self {
        Self { status, content_type, admits_protobuf, status_line: 0, type_line: 0 }
    }

    /// The head that `text` begins with, once it is whole, and its length.
    pub(super) fn read(text: &[u8], lines_before: u64, at_end: bool) -> Option<(Self, usize)> {
        let mut lines = text.strip_prefix(b"HTTP/")?.split_inclusive(|byte| *byte == b'\n');
        let first = lines.next()?;
        let status = String::from_utf8_lossy(first).split_whitespace().nth(1)?.parse().ok()?;
        let status_line = lines_before + 1;
        let mut head =
            Self { status_line, type_line: status_line, ..Self::live(status, None, true) };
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

    pub(super) fn is_refusal(&self) -> bool {
        self.status >= 300
    }

    pub(super) fn format(&self) -> Option<Format> {
        Format::from_content_type(self.content_type.as_deref()?)
    }

    pub(super) fn judge(&self, body: Layout, judge: &mut Judge) {
        if self.status != 200 {
            let message = format!("the events come with the HTTP status {}", self.status);
            judge.framing(&Breach::new("http-status", message), b"", self.status_line);
        }
        let problem = match (&self.content_type, self.format()) {
            (None, _) => "the reply has no Content-Type".to_owned(),
            (_, Some(Format::Protobuf)) if !self.admits_protobuf => {
                "the reply is protobuf, though the request accepts only SSE".to_owned()
            }
            (Some(declared), Some(format @ (Format::Sse | Format::Protobuf))) => {
                if body == Layout::Blank || body == Layout::Framed(format) {
                    return;
                }
                format!("the Content-Type is {declared:?}, but the body is framed otherwise")
            }
            (Some(declared), _) => format!("the Content-Type is {declared:?}"),
        };
        judge.framing(&Breach::new("content-type", problem), b"", self.type_line);
    }
}
