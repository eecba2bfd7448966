//! Reads arguments in Python's or Gemma's notation, which differ from JSON only in spelling.

use std::mem;

use serde_json::{Value, json};

use super::{ArgumentReader, Arguments, Symbol, json::escape};

pub(super) struct Reader {
    notation: Arguments,
    /// Every key in the schema. One may hold the sign that ends a key, as `dc:title` does.
    keys: Vec<String>,
    /// For each bracket that is open, whether bare keys follow it.
    open: Vec<bool>,
    place: Place,
    /// The key, number or word that is being written.
    word: String,
}

#[derive(Clone, Copy)]
enum Place {
    Key,
    Structure,
    String { quote: Symbol },
    Escape { quote: Symbol },
}

impl Reader {
    pub(super) fn new(notation: Arguments, schema: &Value) -> Self {
        let mut keys = Vec::new();
        collect_keys(schema, &mut keys);
        Self { notation, keys, open: Vec::new(), place: Place::Key, word: String::new() }
    }

    fn key(&mut self, character: char, json: &mut String) {
        let sign = if self.notation == Arguments::Python { '=' } else { ':' };
        let goes_on = || {
            let longer = format!("{}{sign}", self.word);
            !self.keys.contains(&self.word) && self.keys.iter().any(|it| it.starts_with(&longer))
        };
        if character == sign && !goes_on() {
            json.push_str(&format!("{}: ", json!(mem::take(&mut self.word))));
            self.place = Place::Structure;
        } else if character != ' ' || !self.word.is_empty() {
            self.word.push(character);
        }
    }

    fn structure(&mut self, symbol: Symbol, json: &mut String) {
        if let Symbol::Text(character @ ('0'..='9' | 'a'..='z' | 'A'..='Z' | '+' | '-' | '.')) =
            symbol
        {
            return self.word.push(character);
        }
        json.push_str(json_word(&mem::take(&mut self.word)));
        self.place = Place::Structure;
        match symbol {
            Symbol::Tag | Symbol::Text('"' | '\'') => {
                json.push('"');
                self.place = Place::String { quote: symbol };
            }
            Symbol::Text(bracket @ ('{' | '[')) => {
                json.push(bracket);
                self.open.push(bracket == '{' && self.notation == Arguments::Gemma);
            }
            Symbol::Text(bracket @ ('}' | ']' | ')')) => {
                json.push(if bracket == ']' { ']' } else { '}' });
                self.open.pop();
            }
            Symbol::Text(sign @ (',' | ':')) => json.extend([sign, ' ']),
            Symbol::Text(_) => {}
        }
        if matches!(symbol, Symbol::Text('{' | ',')) && self.open.last() == Some(&true) {
            self.place = Place::Key;
        }
    }
}

impl ArgumentReader for Reader {
    fn push(&mut self, symbol: Symbol, json: &mut String) -> bool {
        // The first bracket is part of the call's head.
        if self.open.is_empty() {
            self.open.push(true);
            json.push('{');
        }
        match (self.place, symbol) {
            (Place::Key, Symbol::Text('}' | ')')) if self.word.is_empty() => {
                self.structure(symbol, json);
            }
            (Place::Key, Symbol::Text(character)) => self.key(character, json),
            (Place::String { quote }, _) if symbol == quote => {
                json.push('"');
                self.place = Place::Structure;
            }
            (Place::String { quote: quote @ Symbol::Text(_) }, Symbol::Text('\\')) => {
                self.place = Place::Escape { quote };
            }
            (Place::String { .. }, Symbol::Text(character)) => {
                json.push_str(&escape(character.encode_utf8(&mut [0; 4])));
            }
            (Place::Escape { quote }, Symbol::Text(character)) => {
                json.extend((character != '\'').then_some('\\').into_iter().chain([character]));
                self.place = Place::String { quote };
            }
            _ => self.structure(symbol, json),
        }
        self.open.is_empty()
    }
}

/// JSON's word for one of Python's. Anything else, such as a number, stays as it is.
pub(super) fn json_word(word: &str) -> &str {
    match word {
        "True" => "true",
        "False" => "false",
        "None" => "null",
        other => other,
    }
}

fn collect_keys(schema: &Value, keys: &mut Vec<String>) {
    keys.extend(schema["properties"].as_object().into_iter().flat_map(|it| it.keys().cloned()));
    match schema {
        Value::Array(items) => items.iter().for_each(|it| collect_keys(it, keys)),
        Value::Object(fields) => fields.values().for_each(|it| collect_keys(it, keys)),
        _ => {}
    }
}
