//! Reads past the malformed fields of an event, to find the rest of its faults and keep its place
//! in the order.

use serde_json::{Value, json};

use super::{Observation, Observe};
use crate::warning::Warnings;
use crate::{Event, enforce};

/// Each fault costs another reading of the whole event.
const MOST_FAULTS: usize = 8;
/// With a stand-in for one of these, the event would seem to be about something else.
const IDENTITIES: [&str; 6] =
    ["/messageId", "/toolCallId", "/stepName", "/subagentRunId", "/runId", "/threadId"];

/// The repaired event, or else the type of the one that was lost.
pub(super) fn read(
    mut event: Value,
    observe: &mut Observe<'_>,
) -> Result<Event, Option<&'static str>> {
    let name = event["type"].as_str().and_then(respelt);
    let mut is_itself = true;
    for _ in 0..MOST_FAULTS {
        let mut warnings = Warnings::default();
        let read = enforce::event(event.clone(), &mut warnings);
        warnings.take().into_iter().for_each(|warning| observe(Observation::Warning(warning)));
        match (read, name) {
            (Ok(Some(event)), _) if is_itself => return Ok(event),
            (Ok(None), Some(name)) if event["type"] != name => event["type"] = name.into(),
            (Ok(_), _) => break,
            (Err(violation), _) => {
                let pointer = violation.pointer().unwrap_or_default().to_owned();
                observe(Observation::Violation(violation, None));
                if name.is_none() {
                    break;
                }
                if respell(&mut event, &pointer).is_none() {
                    is_itself &= !IDENTITIES.contains(&pointer.as_str());
                    let field = pointer.split('/').nth(1).unwrap_or_default();
                    stand_in(&mut event, &pointer)
                        .or_else(|| stand_in(&mut event, &format!("/{field}")))
                        .ok_or(name)?;
                }
            }
        }
    }
    Err(name)
}

/// The first event type that text which is not JSON mentions near its start.
pub(super) fn type_named_in(text: &[u8]) -> Option<&'static str> {
    let start = String::from_utf8_lossy(&text[..text.len().min(400)]);
    start.split(|c: char| !c.is_ascii_uppercase() && c != '_').find_map(Event::known_name)
}

/// The event type that differs from this one at most in letter case and separators.
fn respelt(name: &str) -> Option<&'static str> {
    Event::known_name(name)
        .or_else(|| Event::NAMES.iter().copied().find(|known| alike(known, name)))
}

fn alike(one: &str, other: &str) -> bool {
    fn letters(name: &str) -> impl Iterator<Item = u8> {
        name.bytes().filter(|byte| !b"_-. ".contains(byte)).map(|byte| byte.to_ascii_lowercase())
    }
    letters(one).eq(letters(other))
}

/// Recovers what was plainly meant: a field under another spelling, or a number for an id.
fn respell(event: &mut Value, pointer: &str) -> Option<()> {
    let (parent, key) = pointer.rsplit_once('/')?;
    let parent = event.pointer_mut(parent)?.as_object_mut()?;
    let value = match parent.get(key) {
        Some(Value::Number(id)) if IDENTITIES.contains(&pointer) => id.to_string().into(),
        Some(_) => return None,
        None => {
            let misspelt = parent.keys().find(|other| alike(other, key))?.clone();
            parent.remove(&misspelt)?
        }
    };
    parent.insert(key.to_owned(), value);
    Some(())
}

/// Leaves the field out, or failing that gives it an empty value that it accepts.
fn stand_in(event: &mut Value, pointer: &str) -> Option<()> {
    let (parent, key) = pointer.rsplit_once('/')?;
    let values = match key {
        "role" if parent.is_empty() => vec![json!("reasoning")],
        "subtype" => vec![json!("message")],
        // An empty tag would be one more fault.
        "role" | "type" | "op" | "status" => return None,
        _ => vec![json!(""), json!([]), json!({})],
    };
    for value in [None].into_iter().chain(values.into_iter().map(Some)) {
        let object = event.pointer_mut(parent)?.as_object_mut()?;
        match value {
            Some(value) => object.insert(key.to_owned(), value),
            None => object.remove(key),
        };
        let fault = enforce::event(event.clone(), &mut Warnings::default()).err();
        if !fault.is_some_and(|fault| fault.pointer().is_some_and(|at| at.starts_with(pointer))) {
            return Some(());
        }
    }
    None
}
