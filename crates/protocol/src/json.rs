//! JSON text as events: straight into their types where possible, and else as a `Value`.

mod delta;
mod mend;
pub(crate) mod rounding;

use std::{collections::HashMap, fmt};

use serde::de::{Deserializer, IgnoredAny, MapAccess, Visitor};
use serde_json::Value;

use crate::event::StateDelta;
use crate::record::FromEntries;
use crate::violation::{Fault, quoted};
use crate::warning::{Notice, Warnings};
use crate::{Event, HiddenCharacter, Violation, Warning, compact};
pub(crate) use delta::bare_delta;

/// The event, if the text holds nothing that is unknown, retired or malformed. It is a shortcut,
/// which a compact build takes only for deltas.
pub(crate) fn exact_event(text: &[u8]) -> Option<Event> {
    if let Some(event) = bare_delta(text) {
        return Some(event);
    }
    if compact::IS_ON {
        let is_a_patch = text.starts_with(br#"{"type":"STATE_DELTA""#);
        let mut deserializer = is_a_patch.then(|| serde_json::Deserializer::from_slice(text))?;
        let event = deserializer.deserialize_map(OfType("STATE_DELTA")).ok()?;
        return deserializer.end().ok().map(|()| event);
    }
    let text = str::from_utf8(text).ok()?;
    let mut deserializer = serde_json::Deserializer::from_str(text);
    let event = deserializer.deserialize_map(OfType(event_type(text)?)).ok()?;
    deserializer.end().ok().map(|()| event)
}

/// Most producers write `type` first. For the rest, one pass that builds nothing finds it.
fn event_type(text: &str) -> Option<&str> {
    #[derive(serde::Deserialize)]
    struct Typed<'a> {
        r#type: &'a str,
    }
    match text.strip_prefix(r#"{"type":""#) {
        Some(rest) => Some(&rest[..rest.bytes().position(|byte| byte == b'"')?]),
        None => Some(serde_json::from_str::<Typed<'_>>(text).ok()?.r#type),
    }
}

struct OfType<'a>(&'a str);

impl<'de> Visitor<'de> for OfType<'_> {
    type Value = Event;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an event")
    }

    fn visit_map<A: MapAccess<'de>>(self, entries: A) -> Result<Event, A::Error> {
        if compact::IS_ON {
            StateDelta::from_entries(self.0, entries).map(Event::from)
        } else {
            Event::from_entries(self.0, entries)
        }
    }
}

/// Whether the text is the end marker of another protocol, which earns a warning.
pub(crate) fn is_sentinel(text: &[u8], warnings: &mut Warnings) -> bool {
    let is_sentinel = text.trim_ascii() == b"[DONE]";
    if is_sentinel {
        let message = "ignored [DONE], which is no AG-UI event; end the stream with RUN_FINISHED or RUN_ERROR";
        warnings.push(Warning::new(Notice::Sentinel, message));
    }
    is_sentinel
}

/// One that is too deep to be read back is `null`, which is no event.
pub(crate) fn to_value(event: &Event) -> Value {
    compact::to_value(event).unwrap_or_default()
}

/// Parses any JSON, and says whether it had to replace half of a surrogate pair.
pub(crate) fn parse(
    subject: &str,
    text: &[u8],
    warnings: &mut Warnings,
) -> Result<(Value, bool), Violation> {
    let error = match serde_json::from_slice(text) {
        Ok(value) => return Ok((value, false)),
        Err(error) => error,
    };
    if error.to_string().starts_with("recursion limit") {
        let message = format!(
            "{subject} is past the nesting limit of 127 levels, which cannot be raised; send \
             flatter data"
        );
        return Err(Violation::new(Fault::NotJson, message));
    }
    let Ok(value) = serde_json::from_slice(&replace_lone_surrogates(text)) else {
        let read = |text: &str| serde_json::from_slice::<IgnoredAny>(text.as_bytes());
        let hidden = str::from_utf8(text).ok().and_then(|it| HiddenCharacter::to_blame(it, read));
        let start = quoted(&String::from_utf8_lossy(&text[..text.len().min(400)]));
        let message = match hidden {
            Some(hidden) => format!("{subject} is not JSON: in its line {}, {hidden}", hidden.line),
            None => {
                format!("{subject} is not JSON ({error}): {start}; send one JSON value in UTF-8")
            }
        };
        return Err(Violation::new(Fault::NotJson, message));
    };
    let message = format!(
        "{subject} holds half of a UTF-16 surrogate pair, which is lost unless the next delta \
         completes it; split text between characters"
    );
    warnings.push(Warning::new(Notice::SplitCharacter, message));
    Ok((value, true))
}

/// Parses one stream's frames.
///
/// A JavaScript producer that slices a string can end a delta with half a surrogate pair. That is
/// valid JSON but no Rust string, so the half waits here for the item's next delta.
#[derive(Debug, Default)]
pub(crate) struct Parser {
    /// By the event's type and the item's id.
    halves: HashMap<(String, Option<String>), u16>,
    /// Whose half came last. A chunk may leave out the id of the item that it continues.
    latest: Option<(String, Option<String>)>,
}

impl Parser {
    pub(crate) fn event(
        &mut self,
        text: &[u8],
        warnings: &mut Warnings,
    ) -> Result<Value, Violation> {
        let (mut event, had_halves) = parse("a frame", text, warnings)?;
        if had_halves {
            self.join_delta(text, &mut event);
        }
        Ok(event)
    }

    fn join_delta(&mut self, text: &[u8], event: &mut Value) {
        #[derive(serde::Deserialize)]
        struct Delta<'a> {
            #[serde(borrow)]
            delta: std::borrow::Cow<'a, [u8]>,
        }
        // Read as bytes, a string keeps each lone half as three bytes that begin with 0xED.
        let half = |bytes: &[u8; 3]| match *bytes {
            [0xED, high @ 0xA0..=0xBF, low] => {
                Some(0xD000 | u16::from(high & 0x3F) << 6 | u16::from(low & 0x3F))
            }
            _ => None,
        };
        let word = |key: &str| event[key].as_str().map(str::to_owned);
        let item = (word("type").unwrap_or_default(), word("messageId").or(word("toolCallId")));
        let (Ok(Delta { delta: bytes }), Some(Value::String(delta))) =
            (serde_json::from_slice(text), event.get_mut("delta"))
        else {
            return;
        };
        let continued = self
            .latest
            .take()
            .filter(|(kind, id)| *kind == item.0 && (id.is_none() || item.1.is_none()));
        if let Some(high) = self.halves.remove(&item).or_else(|| self.halves.remove(&continued?)) {
            match bytes.first_chunk().and_then(half).filter(|low| *low >= 0xDC00) {
                Some(low) => {
                    *delta = delta.replacen('\u{FFFD}', &String::from_utf16_lossy(&[high, low]), 1)
                }
                None => delta.insert(0, '\u{FFFD}'),
            }
        }
        if let Some(high) = bytes.last_chunk().and_then(half).filter(|high| *high < 0xDC00) {
            delta.pop();
            self.latest = Some(item.clone());
            self.halves.insert(item, high);
        }
    }
}

/// JSON text with `\uFFFD` for each escape that is half of a UTF-16 pair and stands alone. A
/// JavaScript peer writes those when it cuts a string, and `serde_json` refuses them.
///
/// ```
/// use countersign_protocol::replace_lone_surrogates;
///
/// assert_eq!(replace_lone_surrogates(br#""cut \ud83d""#), br#""cut \uFFFD""#);
/// ```
pub fn replace_lone_surrogates(text: &[u8]) -> Vec<u8> {
    let unit = |at: usize| {
        let digits = text.get(at..at + 6)?.strip_prefix(b"\\u")?;
        u16::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
    };
    let mut replaced = text.to_vec();
    let mut at = 0;
    while at < text.len() {
        at += match unit(at) {
            Some(0xD800..0xDC00) if matches!(unit(at + 6), Some(0xDC00..0xE000)) => 12,
            Some(0xD800..0xE000) => {
                replaced[at..at + 6].copy_from_slice(b"\\uFFFD");
                6
            }
            _ if text[at] == b'\\' => 2,
            _ => 1,
        };
    }
    replaced
}
