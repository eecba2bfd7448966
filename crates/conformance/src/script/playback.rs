//! A run as the bytes of a reply.

use std::time::Duration;

use countersign::protocol::{Event, Format, RunAgentInput};
use serde::Deserialize;
use serde_json::Value;

use super::{End, Framing, Run, Split};
use crate::HttpReply;

/// Long enough that two writes seldom reach a client as one read.
const SPLIT_PAUSE_MS: u64 = 2;
/// Lets the last write leave before the connection is broken.
const BEFORE_ABORT: Duration = Duration::from_millis(20);

impl Run {
    pub(crate) fn wire_format(&self) -> Format {
        match self.format {
            Framing::Sse | Framing::SseCrlf => Format::Sse,
            Framing::Ndjson => Format::Ndjson,
            Framing::Protobuf => Format::Protobuf,
        }
    }

    /// The body, cut into its writes.
    pub(crate) fn writes(&self, input: &RunAgentInput) -> Vec<Vec<u8>> {
        let frames = Vec::from_iter(self.events_for(input).iter().map(|event| self.frame(event)));
        match &self.split {
            None => frames,
            Some(Split::Every(size)) => frames.concat().chunks(size.get()).map(Vec::from).collect(),
            Some(Split::At(offsets)) => {
                let body = frames.concat();
                let mut cuts = Vec::from_iter(offsets.iter().map(|at| body.len().min(*at)));
                cuts.extend([0, body.len()]);
                cuts.sort_unstable();
                cuts.dedup();
                cuts.windows(2).map(|pair| body[pair[0]..pair[1]].to_vec()).collect()
            }
        }
    }

    /// Whether a client is meant to take the whole body as events.
    pub(super) fn is_delivered(&self) -> bool {
        let declared = self.content_type.as_deref().map(Format::from_content_type);
        self.status.is_none_or(|status| status == 200)
            && declared.is_none_or(|format| format == Some(self.wire_format()))
            && self.end == End::Close
    }

    pub(super) fn reply(&self, input: &RunAgentInput) -> HttpReply {
        let default_pause = if self.split.is_some() { SPLIT_PAUSE_MS } else { 0 };
        let pause = Duration::from_millis(self.pause_ms.unwrap_or(default_pause));
        let (writes, end) = (self.writes(input), self.end);
        let body = async_stream::stream! {
            for (index, write) in writes.into_iter().enumerate() {
                if index > 0 && !pause.is_zero() {
                    tokio::time::sleep(pause).await;
                }
                yield Ok(write);
            }
            match end {
                End::Close => {}
                End::Abort => {
                    tokio::time::sleep(BEFORE_ABORT).await;
                    yield Err("the script breaks the connection".into());
                }
                End::Hang => std::future::pending().await,
            }
        };
        let content_type = self.content_type.as_deref().unwrap_or(self.wire_format().media_type());
        HttpReply::new(self.status.unwrap_or(200), Some(content_type.to_owned()), Box::pin(body))
    }

    fn frame(&self, event: &Value) -> Vec<u8> {
        match (event, self.format) {
            (Value::String(raw), _) => raw.clone().into_bytes(),
            (_, Framing::Sse) => format!("data: {event}\n\n").into_bytes(),
            (_, Framing::SseCrlf) => format!("data: {event}\r\n\r\n").into_bytes(),
            (_, Framing::Ndjson) => format!("{event}\n").into_bytes(),
            (_, Framing::Protobuf) => {
                let mut frame = Vec::new();
                // `Script::from_json` has refused any event that this could skip.
                if let Ok(event) = Event::deserialize(event) {
                    Format::Protobuf.encode(&event, &mut frame);
                }
                frame
            }
        }
    }
}
