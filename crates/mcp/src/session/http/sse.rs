//! Server-sent events, read as leniently as the HTML standard says. rmcp's reader gives up at an
//! unknown or a repeated field, and the protocol crate's does not keep the ids that resuming needs.

use countersign::protocol::{LineReader, LineTooLong};
use sse_stream::Sse;

/// What a line may hold besides its message.
const OVERHEAD: usize = "\u{FEFF}data: ".len();

pub(super) struct Decoder {
    most_bytes: usize,
    lines: LineReader,
    event: Sse,
}

impl Decoder {
    pub(super) fn new(most_bytes: usize) -> Self {
        Self { most_bytes, lines: LineReader::default(), event: Sse::default() }
    }

    /// Takes the next bytes, and adds the events that they complete.
    pub(super) fn push(
        &mut self,
        mut bytes: &[u8],
        events: &mut Vec<Sse>,
    ) -> Result<(), LineTooLong> {
        while let Some(line) = self.lines.next_line(&mut bytes, self.longest_line()?)? {
            events.extend(self.take_line(&String::from_utf8_lossy(&line)));
        }
        Ok(())
    }

    /// The limit is on an event, so its earlier lines count.
    fn longest_line(&self) -> Result<usize, LineTooLong> {
        let held = self.event.data.as_ref().map_or(0, String::len);
        self.most_bytes.saturating_add(OVERHEAD).checked_sub(held).ok_or(LineTooLong)
    }

    fn take_line(&mut self, line: &str) -> Option<Sse> {
        if line.is_empty() {
            return Some(std::mem::take(&mut self.event)).filter(|event| *event != Sse::default());
        }
        let (field, value) = line.split_once(':').unwrap_or((line, ""));
        let value = value.strip_prefix(' ').unwrap_or(value);
        match (field, &mut self.event.data) {
            ("data", Some(data)) => data.extend(["\n", value]),
            ("data", data) => *data = Some(value.to_owned()),
            ("event", _) => self.event.event = Some(value.to_owned()),
            ("id", _) if !value.contains('\0') => self.event.id = Some(value.to_owned()),
            ("retry", _) => self.event.retry = value.parse().ok().or(self.event.retry),
            _ => {}
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn odd_but_legal_events_are_read_wherever_the_bytes_are_cut() {
        let stream = b"\xEF\xBB\xBFid: 1\r\nid: 2\rretry: soon\nother: x\nbare\n: note\n\
                       data\ndata: a\xFF\r\n\r\n\ndata:b\n\ndata: cut";
        for size in 1..stream.len() {
            let (mut decoder, mut events) = (Decoder::new(20), Vec::new());
            stream.chunks(size).for_each(|chunk| decoder.push(chunk, &mut events).unwrap());
            assert_eq!(
                events,
                [Sse::default().id("2").data("\na\u{FFFD}"), Sse::default().data("b")]
            );
        }
    }
}
