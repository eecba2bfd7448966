//! Turns the text of calls into pieces as it arrives. The grammar guarantees its form.

use std::mem;

use countersign::Piece;

/// A call is this, its name as a JSON string, [`BEFORE_ARGUMENTS`], an object, and `}`.
pub(super) const BEFORE_NAME: &str = r#"{"name": "#;
pub(super) const BEFORE_ARGUMENTS: &str = r#", "arguments": "#;

pub(super) enum CallReader {
    /// The text since the last arguments ended.
    Between(String),
    Arguments {
        depth: usize,
        place: Place,
    },
}

#[derive(Clone, Copy)]
pub(super) enum Place {
    Structure,
    String,
    Escape,
}

impl CallReader {
    pub(super) fn new() -> Self {
        Self::Between(String::new())
    }

    pub(super) fn is_in_string(&self) -> bool {
        matches!(self, Self::Arguments { place: Place::String, .. })
    }

    pub(super) fn push(&mut self, text: &str, emit: &mut dyn FnMut(Piece)) {
        let mut arguments = String::new();
        for character in text.chars() {
            match self {
                Self::Between(head) => {
                    head.push(character);
                    if let Some(name) = name(head) {
                        emit(Piece::Call(name));
                        *self = Self::Arguments { depth: 0, place: Place::Structure };
                    }
                }
                Self::Arguments { depth, place } => {
                    arguments.push(character);
                    match (*place, character) {
                        (Place::Structure, '{') => *depth += 1,
                        (Place::Structure, '}') => *depth = depth.saturating_sub(1),
                        (Place::Structure, '"') | (Place::Escape, _) => *place = Place::String,
                        (Place::String, '"') => *place = Place::Structure,
                        (Place::String, '\\') => *place = Place::Escape,
                        _ => {}
                    }
                    if *depth == 0 {
                        emit(Piece::Arguments(mem::take(&mut arguments)));
                        *self = Self::new();
                    }
                }
            }
        }
        if !arguments.is_empty() {
            emit(Piece::Arguments(arguments));
        }
    }
}

fn name(head: &str) -> Option<String> {
    let (_, name) = head.strip_suffix(BEFORE_ARGUMENTS)?.split_once(BEFORE_NAME)?;
    serde_json::from_str(name).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn calls_are_the_same_at_any_split() {
        let text = r#"[{"name": "a\"b", "arguments": {"s": "}\"\\", "o": {"name": "x", "arguments": {}}}}, {"name": "c", "arguments": {}}]</tool_call>"#;
        for at in 0..text.len() {
            let mut seen = String::new();
            let mut reader = CallReader::new();
            for part in [&text[..at], &text[at..]] {
                reader.push(part, &mut |piece| match piece {
                    Piece::Call(name) => seen.push_str(&format!("|{name}|")),
                    Piece::Arguments(text) => seen.push_str(&text),
                    other => panic!("unexpected {other:?}"),
                });
            }
            assert_eq!(seen, r#"|a"b|{"s": "}\"\\", "o": {"name": "x", "arguments": {}}}|c|{}"#);
        }
    }
}
