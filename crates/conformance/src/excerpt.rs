//! The part of an event that a finding shows.

use std::ops::Range;

use serde::de::{DeserializeOwned, IgnoredAny};

/// How many bytes are shown.
pub(crate) const WIDTH: usize = 140;

/// The text around the member that `pointer` names, and where in it that member is.
pub(crate) fn around(text: &[u8], pointer: &str) -> (String, Range<usize>) {
    let text = String::from_utf8_lossy(text);
    let text = countersign::safe_json(&Vec::from_iter(text.lines().map(str::trim)).join(" "));
    let span = locate(&text, pointer);
    let wanted = span.end.min(span.start + WIDTH * 2 / 3);
    let start = text.floor_char_boundary(if wanted <= WIDTH { 0 } else { wanted + 20 - WIDTH });
    let end = text.floor_char_boundary(start + WIDTH);
    let (before, after) =
        (if start > 0 { "…" } else { "" }, if end < text.len() { "…" } else { "" });
    let shift = |at: usize| at.clamp(start, end) - start + before.len();
    (format!("{before}{}{after}", &text[start..end]), shift(span.start)..shift(span.end))
}

/// The member that `pointer` names, or the nearest one around it that exists.
fn locate(text: &str, pointer: &str) -> Range<usize> {
    let (mut span, mut value_at) = (0..text.len(), 0);
    for token in pointer.split('/').skip(1) {
        let token = token.replace("~1", "/").replace("~0", "~");
        match member(text, value_at, &token) {
            Some(found) => (span, value_at) = found,
            None => break,
        }
    }
    span
}

/// A member of the object or array at `at`: its extent with its key, and where its value begins.
fn member(text: &str, mut at: usize, token: &str) -> Option<(Range<usize>, usize)> {
    let skip_space = |at: usize| text.len() - text[at..].trim_start().len();
    let after = |at: usize, marks: &[char]| {
        let at = skip_space(at);
        text[at..].starts_with(marks).then(|| skip_space(at + 1))
    };
    let is_object = text[at..].starts_with('{');
    at = after(at, &['{', '['])?;
    for index in 0_usize.. {
        let (key, value_at) = if is_object {
            let (key, end) = read::<String>(text, at)?;
            (key, after(end, &[':'])?)
        } else {
            (index.to_string(), at)
        };
        let (IgnoredAny, end) = read(text, value_at)?;
        if key == token {
            return Some((at..end, value_at));
        }
        at = after(end, &[','])?;
    }
    None
}

fn read<T: DeserializeOwned>(text: &str, at: usize) -> Option<(T, usize)> {
    let mut values = serde_json::Deserializer::from_str(&text[at..]).into_iter();
    Some((values.next()?.ok()?, at + values.byte_offset()))
}
