//! Arguments that are JSON already.

use serde_json::{Value, json};

use super::{ArgumentReader, Symbol};

/// Spacing is fixed, so a model cannot stall on blanks, and a call in the history is spelled as it
/// was written, which keeps the KV cache valid.
pub(in crate::local) fn rule(mut schema: Value) -> String {
    schema["x-guidance"] = json!({
        "item_separator": ", ",
        "key_separator": ": ",
        "whitespace_flexible": false,
        "coerce_one_of": true,
        "lenient": true,
    });
    format!("%json {schema}")
}

/// `text` as it stands between the quotes of a JSON string.
pub(super) fn escape(text: &str) -> String {
    let quoted = json!(text).to_string();
    quoted[1..quoted.len() - 1].to_owned()
}

/// Skips what comes before the object, such as a call's id.
#[derive(Default)]
pub(super) struct Reader {
    depth: usize,
    place: Place,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Place {
    #[default]
    Structure,
    String,
    Escape,
}

impl ArgumentReader for Reader {
    fn push(&mut self, symbol: Symbol, json: &mut String) -> bool {
        let Symbol::Text(character) = symbol else { return false };
        if self.depth == 0 && character != '{' {
            return false;
        }
        json.push(character);
        match (self.place, character) {
            (Place::Structure, '{') => self.depth += 1,
            (Place::Structure, '}') => self.depth -= 1,
            (Place::Structure, '"') | (Place::Escape, _) => self.place = Place::String,
            (Place::String, '"') => self.place = Place::Structure,
            (Place::String, '\\') => self.place = Place::Escape,
            _ => {}
        }
        self.depth == 0
    }

    fn is_in_string(&self) -> bool {
        self.place == Place::String
    }
}
