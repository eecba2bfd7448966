//! The beginnings of recent events that a later one may conflict with.

use std::borrow::Cow;
use std::collections::VecDeque;

use countersign::protocol::{Event, Frame, Inspector, Position};

use crate::{Place, excerpt};

/// An older event is still named by its line and number, but not shown.
const MOST_KEPT: usize = 4096;
/// Protobuf cannot be read once it is cut, so a longer frame is not kept.
const LONGEST_BINARY: usize = 400;

#[derive(Debug, Default)]
pub(super) struct RecentEvents(VecDeque<(u64, Option<&'static str>, Option<Frame>)>);

impl RecentEvents {
    pub(super) fn remember(&mut self, at: Position, name: Option<&'static str>, frame: &Frame) {
        if self.0.len() == MOST_KEPT {
            self.0.pop_front();
        }
        let start = match frame {
            Frame::Protobuf(bytes) => (bytes.len() <= LONGEST_BINARY).then(|| frame.clone()),
            _ => {
                let text = text(frame);
                Some(Frame::Json(text[..text.len().min(2 * excerpt::WIDTH)].to_vec()))
            }
        };
        self.0.push_back((at.event, name, start));
    }

    pub(super) fn place(&self, at: Position, pointer: Option<&str>) -> Place {
        let place = Place::new(at.line, at.event);
        let Ok(index) = self.0.binary_search_by_key(&at.event, |(event, ..)| *event) else {
            return place;
        };
        let (_, event_type, frame) = &self.0[index];
        let text = frame.as_ref().map(text).unwrap_or_default();
        Place { event_type: *event_type, ..place }.showing(&text, pointer)
    }
}

/// Whether the event opens, closes or replaces something.
pub(super) fn is_worth_keeping(event: &Event) -> bool {
    !matches!(
        event,
        Event::TextMessageContent(_)
            | Event::ReasoningMessageContent(_)
            | Event::ToolCallArgs(_)
            | Event::StateDelta(_)
            | Event::ActivityDelta(_)
            | Event::Raw(_)
            | Event::Custom(_)
    )
}

/// The frame as JSON text.
pub(super) fn text(frame: &Frame) -> Cow<'_, [u8]> {
    match frame {
        Frame::Json(text) => text.into(),
        _ => Inspector::json(frame)
            .map(|json| json.to_string().into_bytes())
            .unwrap_or_default()
            .into(),
    }
}
