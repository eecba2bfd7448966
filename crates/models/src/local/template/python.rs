//! Values as Python writes them, which is how a model saw them in training.

use minijinja::value::ValueKind;
use minijinja::{Error, Value};

use super::{BREAK, refusal};

/// Python's `str`.
pub(super) fn str(value: &Value) -> String {
    match value.kind() {
        ValueKind::String | ValueKind::Undefined => value.to_string(),
        _ => repr(value),
    }
}

fn repr(value: &Value) -> String {
    let list = |items: Vec<String>| items.join(", ");
    match value.kind() {
        ValueKind::String => string_repr(value.as_str().unwrap_or_default()),
        ValueKind::Number => number(value),
        ValueKind::Seq | ValueKind::Iterable if !value.is_tuple() => {
            format!("[{}]", list(items(value).map(|it| repr(&it)).collect()))
        }
        ValueKind::Map => {
            let fields = fields(value).map(|(key, it)| format!("{}: {}", repr(&key), repr(&it)));
            format!("{{{}}}", list(fields.collect()))
        }
        _ => value.to_string(),
    }
}

fn string_repr(text: &str) -> String {
    let quote = if text.contains('\'') && !text.contains('"') { '"' } else { '\'' };
    let spell = |character: char| match character as u32 {
        _ if character == quote => format!("\\{quote}"),
        _ if matches!(character, '\\' | '\n' | '\r' | '\t') => character.escape_debug().to_string(),
        _ if is_printable(character) => character.to_string(),
        code @ ..=0xFF => format!("\\x{code:02x}"),
        code @ ..=0xFFFF => format!("\\u{code:04x}"),
        code => format!("\\U{code:08x}"),
    };
    format!("{quote}{}{quote}", text.chars().map(spell).collect::<String>())
}

/// Rust escapes what Python does, and quotes, and an accent that has no letter before it.
fn is_printable(character: char) -> bool {
    matches!(character, ' '..='~' | BREAK) || format!("a{character}").escape_debug().count() == 2
}

/// Rust turns to an exponent where Python does, but gives it no `+` and no second digit.
fn number(value: &Value) -> String {
    let Some(float) = f64::try_from(value.clone()).ok().filter(|_| !value.is_integer()) else {
        return value.to_string();
    };
    let text = format!("{float:?}");
    match text.split_once('e').and_then(|(digits, it)| Some((digits, it.parse::<i32>().ok()?))) {
        Some((digits, exponent)) => format!("{digits}e{exponent:+03}"),
        None => text,
    }
}

/// The options of Python's `json.dumps`.
pub(super) struct Json {
    pub(super) ensure_ascii: bool,
    pub(super) sort_keys: bool,
    pub(super) indent: Option<usize>,
    pub(super) after_item: String,
    pub(super) after_key: String,
}

impl Default for Json {
    fn default() -> Self {
        let (after_item, after_key) = (", ".to_owned(), ": ".to_owned());
        Self { ensure_ascii: false, sort_keys: false, indent: None, after_item, after_key }
    }
}

impl Json {
    pub(super) fn write(&self, value: &Value) -> Result<String, Error> {
        self.nested(value, 0)
    }

    fn nested(&self, value: &Value, depth: usize) -> Result<String, Error> {
        let (brackets, parts): (_, Result<Vec<_>, _>) = match value.kind() {
            ValueKind::None => return Ok("null".to_owned()),
            ValueKind::Bool => return Ok(value.is_true().to_string()),
            ValueKind::Number => return Ok(number(value)),
            ValueKind::String => return Ok(self.string(&value.to_string())),
            ValueKind::Seq | ValueKind::Iterable => {
                (['[', ']'], items(value).map(|it| self.nested(&it, depth + 1)).collect())
            }
            ValueKind::Map => {
                let mut fields: Vec<_> = fields(value).collect();
                if self.sort_keys {
                    fields.sort();
                }
                let field = |(key, value): (Value, Value)| {
                    let value = self.nested(&value, depth + 1)?;
                    Ok(self.string(&key.to_string()) + &self.after_key + &value)
                };
                (['{', '}'], fields.into_iter().map(field).collect())
            }
            kind => return Err(refusal(format!("a value that is {kind} has no JSON form"))),
        };
        let ([open, close], parts) = (brackets, parts?);
        let line = |depth| match self.indent {
            Some(width) if !parts.is_empty() => format!("\n{}", " ".repeat(width * depth)),
            _ => String::new(),
        };
        let body = parts.join(&(self.after_item.clone() + &line(depth + 1)));
        Ok(format!("{open}{}{body}{}{close}", line(depth + 1), line(depth)))
    }

    fn string(&self, text: &str) -> String {
        let json = serde_json::Value::from(text).to_string();
        if !self.ensure_ascii {
            return json;
        }
        let spell = |unit: u16| match char::from_u32(unit.into()) {
            Some(character @ (' '..='~' | BREAK)) => character.to_string(),
            _ => format!("\\u{unit:04x}"),
        };
        json.encode_utf16().map(spell).collect()
    }
}

fn items(value: &Value) -> impl Iterator<Item = Value> {
    value.try_iter().into_iter().flatten()
}

fn fields(map: &Value) -> impl Iterator<Item = (Value, Value)> {
    items(map).map(|key| (key.clone(), map.get_item(&key).unwrap_or_default()))
}
