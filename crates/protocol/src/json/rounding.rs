//! Warnings about numbers that change on their way.

use serde_json::Value;

use crate::exact::rounded_numbers;
use crate::violation::quoted;
use crate::warning::{Notice, Warnings};
use crate::{Event, Warning, compact};

/// A double holds any number with fewer digits, unless its exponent is tiny.
const FEWEST_ROUNDED_DIGITS: usize = 16;

/// Warns of each number that parsing this JSON has rounded.
pub(crate) fn in_text(subject: &str, text: &[u8], warnings: &mut Warnings) {
    if !may_have_rounded(text) {
        return;
    }
    // Only this slower pass can tell a number from digits in a string.
    for number in rounded_numbers(&String::from_utf8_lossy(text)).take(Warnings::PER_CODE) {
        let read = compact::parse(number).unwrap_or_default();
        let message = format!(
            "{subject} has the number {}, which was rounded to {read}; send it as a string",
            quoted(number)
        );
        warnings.push(Warning::new(Notice::RoundedNumber, message));
    }
}

/// Warns of each integer that would read as another once it is a double.
pub(crate) fn as_doubles(subject: &str, value: &Value, warnings: &mut Warnings) {
    match value {
        Value::Array(items) => items.iter().for_each(|it| as_doubles(subject, it, warnings)),
        Value::Object(members) => members.values().for_each(|it| as_doubles(subject, it, warnings)),
        Value::Number(number) if !number.is_f64() => {
            let double = number.as_f64().unwrap_or_default();
            if double.abs() >= 1e15 && double.to_string() != number.to_string() {
                let message = format!(
                    "{subject} has the number {number}, which protobuf rounds to {double}; use \
                     SSE, or send it as a string"
                );
                warnings.push(Warning::new(Notice::RoundedNumber, message));
            }
        }
        _ => {}
    }
}

/// Nearly all events are deltas that hold only text, and need no search.
pub(crate) fn can_affect(event: &Event) -> bool {
    let is_delta = matches!(
        event,
        Event::TextMessageContent(_)
            | Event::TextMessageChunk(_)
            | Event::ToolCallArgs(_)
            | Event::ToolCallChunk(_)
            | Event::ReasoningMessageContent(_)
            | Event::ReasoningMessageChunk(_)
    );
    !is_delta || event.metadata().is_some() || event.raw_event().is_some()
}

/// Looks at few of the bytes, and may be misled by digits in a string.
fn may_have_rounded(text: &[u8]) -> bool {
    let samples = (0..text.len()).step_by(FEWEST_ROUNDED_DIGITS);
    let tiny_exponents = memchr::memchr_iter(b'-', text).filter(|&at| {
        matches!(text[..at], [.., b'0'..=b'9', b'e' | b'E'])
            && text.get(at + 1..at + 4).is_some_and(|it| it.iter().all(u8::is_ascii_digit))
    });
    is_rounded_at(text, samples, FEWEST_ROUNDED_DIGITS) || is_rounded_at(text, tiny_exponents, 0)
}

/// Whether one of these rising offsets lies in a rounded number of at least `shortest` bytes.
fn is_rounded_at(text: &[u8], mut offsets: impl Iterator<Item = usize>, shortest: usize) -> bool {
    let is_in_number = |byte: &&u8| matches!(byte, b'0'..=b'9' | b'+' | b'-' | b'.' | b'e' | b'E');
    let mut end = 0;
    offsets.any(|at| {
        if at < end || !is_in_number(&&text[at]) {
            return false;
        }
        let start = at - text[..at].iter().rev().take_while(is_in_number).count();
        end = at + text[at..].iter().take_while(is_in_number).count();
        end - start >= shortest
            && str::from_utf8(&text[start..end])
                .is_ok_and(|it| rounded_numbers(it).next().is_some())
    })
}
