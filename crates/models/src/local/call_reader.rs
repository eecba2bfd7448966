//! Turns the text of calls into pieces as it arrives. The grammar guarantees its form.

use std::mem;

use countersign::Piece;
use countersign::protocol::ToolDefinition;

use super::format::{ArgumentReader, Symbol, Syntax};
use super::schema::{self, Detail};

pub(super) struct CallReader<'a> {
    syntax: &'a Syntax,
    /// Each tool, with the text that a call to it begins with.
    heads: Vec<(String, &'a ToolDefinition)>,
    place: Place,
}

enum Place {
    /// The text since the last arguments ended.
    Between(String),
    Arguments(Box<dyn ArgumentReader>),
}

impl<'a> CallReader<'a> {
    pub(super) fn new(syntax: &'a Syntax, tools: &'a [ToolDefinition]) -> Self {
        let heads = tools.iter().map(|tool| (syntax.head(&tool.name), tool)).collect();
        Self { syntax, heads, place: Place::Between(String::new()) }
    }

    pub(super) fn is_in_string(&self) -> bool {
        matches!(&self.place, Place::Arguments(reader) if reader.is_in_string())
    }

    /// Reads `text`, which `is_tag` if it is the spelling of a marker or a control token.
    pub(super) fn push(&mut self, text: &str, is_tag: bool, emit: &mut dyn FnMut(Piece)) {
        let mut json = String::new();
        match &mut self.place {
            Place::Arguments(reader) if is_tag => drop(reader.push(Symbol::Tag, &mut json)),
            _ => text.chars().for_each(|character| self.character(character, &mut json, emit)),
        }
        if !json.is_empty() {
            emit(Piece::Arguments(json));
        }
    }

    fn character(&mut self, character: char, json: &mut String, emit: &mut dyn FnMut(Piece)) {
        match &mut self.place {
            Place::Between(text) => {
                text.push(character);
                // Where nothing stands before a name, `forget(` also ends in `get(`.
                let heads = self.heads.iter().filter(|(head, _)| text.ends_with(head));
                if let Some((_, tool)) = heads.max_by_key(|(head, _)| head.len()) {
                    emit(Piece::Call(tool.name.clone()));
                    let schema = schema::simplify(tool, Detail::Shape);
                    self.place = Place::Arguments(self.syntax.arguments.reader(schema));
                }
            }
            Place::Arguments(reader) => {
                if reader.push(Symbol::Text(character), json) {
                    emit(Piece::Arguments(mem::take(json)));
                    self.place = Place::Between(String::new());
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::local::format::NAMED_JSON;

    #[test]
    fn calls_are_the_same_at_any_split() {
        let text = r#"[{"name": "a\"b", "arguments": {"s": "}\"\\", "o": {"name": "c", "arguments": {}}}}, {"name": "c", "arguments": {}}]</tool_call>"#;
        let tools = ["a\"b", "c"].map(|name| ToolDefinition::new(name, ""));
        for at in 0..text.len() {
            let mut seen = String::new();
            let mut reader = CallReader::new(&NAMED_JSON, &tools);
            for part in [&text[..at], &text[at..]] {
                reader.push(part, false, &mut |piece| match piece {
                    Piece::Call(name) => seen.push_str(&format!("|{name}|")),
                    Piece::Arguments(text) => seen.push_str(&text),
                    other => panic!("unexpected {other:?}"),
                });
            }
            assert_eq!(seen, r#"|a"b|{"s": "}\"\\", "o": {"name": "c", "arguments": {}}}|c|{}"#);
        }
    }
}
