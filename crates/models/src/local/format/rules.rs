//! Lark rules for values in a notation other than a whole JSON document. They hold types, keys,
//! choices and the bounds of numbers. The client checks the rest.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::fields::{Field, choices, fields, types};
use super::json;
use crate::local::schema;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Notation {
    Json,
    /// Either kind of quote, and `True` as well as `true`.
    Python,
    /// Bare keys in alphabetical order, and raw strings between two `quote` tokens.
    Gemma,
}

const BOUNDS: [&str; 5] =
    ["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"];
const BARE_KEY: &str = r"/[^:=,{}() ][^:=,{}()]*/";
const PYTHON_STRING: &str = concat!(
    r#"/"([^"\\]|\\["'\\bfnrt]|\\u[0-9a-fA-F]{4})*"/ | "#,
    r#"/'([^'\\]|\\["'\\bfnrt]|\\u[0-9a-fA-F]{4})*'/"#,
);

/// The rules for a list of keys and values, and the bracket that closes it.
pub(super) fn keywords(name: &str, schema: &Value, notation: Notation) -> String {
    let mut rules = Rules::new(name, schema, notation);
    let (sign, close) = if notation == Notation::Python { ("=", ")") } else { (":", "}") };
    let pairs = rules.pairs(schema, Some(sign));
    rules.finish(&format!("{pairs} {}", text(close)))
}

/// A Lark string.
pub(super) fn text(text: &str) -> String {
    json!(text).to_string().replace('\x7F', "\\u007f")
}

pub(super) struct Rules<'a> {
    name: &'a str,
    root: &'a Value,
    notation: Notation,
    bodies: Vec<String>,
    /// The rule for each schema that was seen, since a schema may contain itself.
    known: HashMap<String, String>,
}

impl<'a> Rules<'a> {
    pub(super) fn new(name: &'a str, root: &'a Value, notation: Notation) -> Self {
        Self { name, root, notation, bodies: Vec::new(), known: HashMap::new() }
    }

    /// All the rules, with `body` as the first.
    pub(super) fn finish(self, body: &str) -> String {
        let name = self.name;
        let others = self.bodies.iter().enumerate().map(|(at, it)| format!("{name}_{at}: {it}\n"));
        format!("{name}: {body}\n{}", others.collect::<String>())
    }

    /// The name of a rule for the values that fit `schema`.
    pub(super) fn value(&mut self, schema: &Value) -> String {
        if let Some(name) = self.known.get(&schema.to_string()) {
            return name.clone();
        }
        let (at, name) = (self.bodies.len(), self.add(String::new()));
        self.known.insert(schema.to_string(), name.clone());
        self.bodies[at] = self.alternatives(schema).join(" | ");
        name
    }

    fn add(&mut self, body: String) -> String {
        self.bodies.push(body);
        format!("{}_{}", self.name, self.bodies.len() - 1)
    }

    fn alternatives(&mut self, schema: &Value) -> Vec<String> {
        if let Some(choices) = choices(schema) {
            return choices.into_iter().map(|it| self.constant(it)).collect();
        }
        if !schema["properties"].is_object() {
            let list = |keyword: &str| schema[keyword].as_array().filter(|it| !it.is_empty());
            if let Some(target) = schema.as_object().and_then(|it| schema::resolve(self.root, it)) {
                return vec![self.value(target)];
            }
            if let Some(parts) = list("anyOf").or(list("oneOf")).or(list("allOf")) {
                return parts.iter().map(|it| self.value(it)).collect();
            }
        }
        types(self.root, schema).into_iter().map(|name| self.of_type(name, schema)).collect()
    }

    fn of_type(&mut self, name: &str, schema: &Value) -> String {
        match name {
            "string" => self.string(),
            "number" => {
                let is = |name| {
                    let listed = schema["type"].as_array().into_iter().flatten();
                    listed.chain([&schema["type"]]).any(|it| it == name)
                };
                let kind = if is("integer") && !is("number") { "integer" } else { "number" };
                let bounds =
                    BOUNDS.into_iter().filter_map(|it| Some((it, schema.get(it)?.clone())));
                json::rule(bounds.chain([("type", kind.into())]).collect())
            }
            "boolean" => [true, false].map(|it| self.constant(&it.into())).join(" | "),
            "null" => self.constant(&Value::Null),
            "array" => {
                let is_uniform = schema["items"].is_object() && schema["prefixItems"].is_null();
                let item = self.value(if is_uniform { &schema["items"] } else { &Value::Null });
                let may_be_empty = schema["minItems"].as_u64().unwrap_or(0) == 0;
                let optional = if may_be_empty { "?" } else { "" };
                format!(r#""[" ({item} ({} {item})*){optional} "]""#, self.comma())
            }
            _ => {
                let sign = (self.notation == Notation::Gemma).then_some(":");
                format!(r#""{{" {} "}}""#, self.pairs(schema, sign))
            }
        }
    }

    /// The keys and values of an object. Keys are bare where a `sign` follows them.
    fn pairs(&mut self, schema: &Value, sign: Option<&str>) -> String {
        let comma = self.comma();
        let Some(mut fields) = fields(self.root, schema) else {
            let key = match sign {
                Some(sign) => format!("{BARE_KEY} {}", text(sign)),
                None => format!(r#"{} ": ""#, self.string()),
            };
            let pair = format!("{key} {}", self.value(&schema["additionalProperties"]));
            return format!("({pair} ({comma} {pair})*)?");
        };
        if self.notation == Notation::Gemma {
            fields.sort_by_key(|it| it.key.to_lowercase());
        }
        // From each field on: what may follow if nothing was written yet, and if something was.
        let (mut first, mut later) = (text(""), text(""));
        for Field { key, schema, is_required } in fields.into_iter().rev() {
            let pair = format!("{} {}", self.key(&key, sign), self.value(&schema));
            let (skipped, optional) =
                if is_required { (String::new(), "") } else { (format!(" | {first}"), "?") };
            first = self.add(format!("{pair} {later}{skipped}"));
            later = self.add(format!("({comma} {pair}){optional} {later}"));
        }
        first
    }

    fn key(&self, key: &str, sign: Option<&str>) -> String {
        match sign {
            Some(sign) => text(&format!("{key}{sign}")),
            None => format!(r#"{} ": ""#, self.constant(&key.into())),
        }
    }

    fn string(&self) -> String {
        match self.notation {
            Notation::Json => json::rule(json!({ "type": "string" })),
            Notation::Python => format!("({PYTHON_STRING})"),
            Notation::Gemma => "quote /(?s:.+)/? quote".to_owned(),
        }
    }

    fn constant(&self, value: &Value) -> String {
        let either = |one: &str, other: &str| format!("({} | {})", text(one), text(other));
        let list = |items: Vec<String>| items.join(&format!(" {} ", self.comma()));
        match (value, self.notation) {
            (Value::Array(items), _) => {
                format!(r#""[" {} "]""#, list(items.iter().map(|it| self.constant(it)).collect()))
            }
            (Value::Object(fields), notation) => {
                let sign = (notation == Notation::Gemma).then_some(":");
                let pair = |(key, it): (&String, _)| self.key(key, sign) + " " + &self.constant(it);
                format!(r#""{{" {} "}}""#, list(fields.iter().map(pair).collect()))
            }
            (Value::String(string), Notation::Gemma) => format!("quote {} quote", text(string)),
            (Value::String(string), Notation::Python) => {
                let single = json::escape(string).replace('\'', "\\'");
                either(&value.to_string(), &format!("'{single}'"))
            }
            (Value::Bool(true), Notation::Python) => either("true", "True"),
            (Value::Bool(false), Notation::Python) => either("false", "False"),
            (Value::Null, Notation::Python | Notation::Gemma) => either("null", "None"),
            _ => text(&value.to_string()),
        }
    }

    fn comma(&self) -> &'static str {
        if self.notation == Notation::Gemma { r#"",""# } else { r#"", ""# }
    }
}
