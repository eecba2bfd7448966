//! Estimates of the memory that data takes once parsed. Seven bytes of JSON can take 700.

use std::io;

use serde::Serialize;
use serde_json::Value;

use crate::{Content, Event, Message, Object};

/// A value's place in a list, which has room to spare.
const VALUE: usize = 48;
/// The smallest allocation.
const STRING: usize = 32;
const MEMBER: usize = 32;
const ARRAY: usize = 128;
/// A map allocates room for eleven members at a time.
const OBJECT: usize = 640;
/// A message, call or step, with its entries in the indexes.
pub(crate) const ITEM: usize = 512;
/// No byte of JSON or protobuf is counted as more.
pub(crate) const MOST_PER_BYTE: usize = 1 + OBJECT;

const BY_BYTE: [u16; 256] = {
    let mut table = [1; 256];
    table[b',' as usize] += VALUE as u16;
    table[b'"' as usize] += STRING as u16 / 2;
    table[b':' as usize] += MEMBER as u16;
    table[b'[' as usize] += ARRAY as u16;
    table[b'{' as usize] += OBJECT as u16;
    table
};

/// Takes what is inside strings for JSON too, so it works on any piece of a text.
pub(crate) fn of_fragment(text: &[u8]) -> usize {
    let sum: u64 = text.iter().map(|&byte| u64::from(BY_BYTE[usize::from(byte)])).sum();
    sum.try_into().unwrap_or(usize::MAX)
}

pub(crate) fn of_json(mut text: &[u8]) -> usize {
    let mut sum = text.len();
    while let Some((&byte, rest)) = text.split_first() {
        text = rest;
        sum = sum.saturating_add(usize::from(BY_BYTE[usize::from(byte)]) - 1);
        if byte == b'"' {
            sum = sum.saturating_add(STRING / 2);
            text = after_string(text);
        }
    }
    sum
}

fn after_string(mut text: &[u8]) -> &[u8] {
    while let Some(at) = memchr::memchr2(b'"', b'\\', text) {
        if text[at] == b'"' {
            return &text[at + 1..];
        }
        text = text.get(at + 2..).unwrap_or_default();
    }
    &[]
}

/// Walks the wire format with no schema. A string seldom reads as fields for long.
pub(crate) fn of_protobuf(bytes: &[u8]) -> usize {
    bytes.len().saturating_add(of_fields(bytes, 0))
}

fn of_fields(mut bytes: &[u8], depth: usize) -> usize {
    /// Where prost stops.
    const DEEPEST: usize = 101;
    /// The lists of messages, calls and parts lie no deeper.
    const RECORDS: usize = 2;
    /// The key of `google.protobuf.Value.struct_value`.
    const STRUCT: u64 = 5 << 3 | 2;
    let varint = |bytes: &mut &[u8]| prost::encoding::decode_varint(bytes).ok();
    let mut sum = 0usize;
    while let Some(key) = varint(&mut bytes).filter(|_| depth <= DEEPEST) {
        let length = match key & 7 {
            0 => varint(&mut bytes).map(|_| 0),
            1 => Some(8),
            2 => varint(&mut bytes).and_then(|length| length.try_into().ok()),
            3 | 4 => Some(0),
            5 => Some(4),
            _ => None,
        };
        let Some((field, rest)) = length.and_then(|length| bytes.split_at_checked(length)) else {
            break;
        };
        bytes = rest;
        if key & 7 == 2 {
            let own = if depth <= RECORDS || key == STRUCT { OBJECT } else { 2 * MEMBER };
            sum = sum.saturating_add(own).saturating_add(of_fields(field, depth + 1));
        }
    }
    sum
}

pub(crate) fn of_value(value: &Value) -> usize {
    VALUE
        + match value {
            Value::String(text) => STRING + text.len(),
            Value::Array(array) => ARRAY + array.iter().map(of_value).sum::<usize>(),
            Value::Object(object) => of_object(object),
            _ => 0,
        }
}

fn of_object(object: &Object) -> usize {
    OBJECT + object.iter().map(|(key, value)| of_key(key) + of_value(value)).sum::<usize>()
}

pub(crate) fn of_key(key: &str) -> usize {
    MEMBER + STRING + key.len()
}

pub(crate) fn of_metadata(metadata: Option<&Object>) -> usize {
    metadata.map_or(0, of_object)
}

pub(crate) fn of_message(message: &Message) -> usize {
    let length = |text: &Option<String>| text.as_ref().map_or(0, String::len);
    macro_rules! encrypted {
        ($it:ident) => {
            length(&$it.encrypted_value) + length(&$it.encrypted_value_type)
        };
    }
    let (rest, metadata) = match message {
        Message::Developer(m) | Message::System(m) => {
            (m.content.len() + length(&m.name) + encrypted!(m), &m.metadata)
        }
        Message::User(m) => (of_content(&m.content) + length(&m.name) + encrypted!(m), &m.metadata),
        Message::Assistant(m) => {
            (length(&m.content) + length(&m.name) + encrypted!(m), &m.metadata)
        }
        Message::Tool(m) => {
            let notes = m.tool_call_id.as_str().len() + length(&m.error);
            (of_content(&m.content) + notes + encrypted!(m), &m.metadata)
        }
        Message::Reasoning(m) => (m.content.len() + encrypted!(m), &m.metadata),
        Message::Activity(m) => (m.activity_type.len() + of_object(&m.content), &m.metadata),
    };
    let id = message.id().as_str().len();
    let owner = message.owner().as_ref().map_or(0, |owner| owner.as_str().len());
    let calls = message.tool_calls().iter().map(|call| {
        let function = call.function.name.len() + call.function.arguments.len();
        let notes = encrypted!(call) + of_metadata(call.metadata.as_ref());
        ITEM + id + call.id.as_str().len() + function + notes
    });
    ITEM + id + owner + rest + of_metadata(metadata.as_ref()) + calls.sum::<usize>()
}

fn of_content(content: &Content) -> usize {
    match content {
        Content::Text(text) => text.len(),
        parts => of_any(parts),
    }
}

/// The slow way, for what is rare.
pub(crate) fn of_any(data: &impl Serialize) -> usize {
    struct Scales(usize);
    impl io::Write for Scales {
        fn write(&mut self, piece: &[u8]) -> io::Result<usize> {
            // Punctuation is written apart from the text of strings.
            self.0 += if piece.len() == 1 { of_fragment(piece) } else { piece.len() };
            Ok(piece.len())
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
    let mut scales = Scales(0);
    crate::compact::to_writer(&mut scales, data).expect("the protocol's keys are all strings");
    scales.0
}

impl Event {
    /// An estimate of the bytes of memory that the event takes, as [`Limits`](crate::Limits)
    /// count them.
    pub fn footprint(&self) -> usize {
        let content = match self {
            Self::TextMessageContent(e) => e.message_id.as_str().len() + e.delta.len(),
            Self::ReasoningMessageContent(e) => e.message_id.as_str().len() + e.delta.len(),
            Self::ToolCallArgs(e) => e.tool_call_id.as_str().len() + e.delta.len(),
            Self::StateDelta(e) => e.delta.footprint(),
            Self::StateSnapshot(e) => of_value(&e.snapshot),
            Self::MessagesSnapshot(e) => e.messages.iter().map(of_message).sum(),
            _ => return size_of::<Self>() + of_any(self),
        };
        let tag = self.tag().map_or(0, |tag| tag.as_str().len());
        let notes = of_metadata(self.metadata()) + self.raw_event().map_or(0, of_value);
        size_of::<Self>() + content + tag + notes
    }
}
