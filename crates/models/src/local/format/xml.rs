//! Arguments in Qwen's XML. A string stands bare, so only the schema tells `5` from `"5"`.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::fields::{Field, choices, fields, types};
use super::json::escape;
use super::literal::json_word;
use super::rules::{Notation, Rules, text};
use super::{ArgumentReader, Symbol};
use crate::json_type::type_of;
use crate::local::schema;
use crate::local::template::spaced_json;

const KEY_START: &str = "<parameter=";
const KEY_END: &str = ">\n";
const VALUE_END: &str = "\n</parameter>\n";
const END: &str = "</function>";
/// Any text up to the first [`VALUE_END`]. An empty value may do with one line break.
const RAW: &str = r"/((?s:.*)\n)?<\/parameter>\n/";

pub(super) fn rules(name: &str, root: &Value) -> String {
    let (mut rules, raw) = (Rules::new(name, root, Notation::Json), format!("{name}_raw"));
    let mut value = |schema: &Value| {
        let types = types(root, schema);
        let mut spellings: Vec<_> = match listed(root, schema) {
            Some(choices) => choices.into_iter().map(bare).collect(),
            None if types.contains("string") => return raw.clone(),
            None => vec![rules.value(schema)],
        };
        let words = [("boolean", "True"), ("boolean", "False"), ("null", "None")];
        spellings.extend(words.iter().filter(|it| types.contains(it.0)).map(|it| text(it.1)));
        format!("({}) {}", spellings.join(" | "), text(VALUE_END))
    };
    let parameters: String = match fields(root, root) {
        Some(fields) => {
            let parameter = |Field { key, schema, is_required }| {
                let key = text(&format!("{KEY_START}{key}{KEY_END}"));
                format!("({key} {}){} ", value(&schema), if is_required { "" } else { "?" })
            };
            fields.into_iter().map(parameter).collect()
        }
        None => {
            let value = value(&root["additionalProperties"]);
            format!(r"({} /[^>\n]+/ {} {value})* ", text(KEY_START), text(KEY_END))
        }
    };
    rules.finish(&(parameters + &text(END))) + &format!("{raw}[lazy]: {RAW}\n")
}

fn listed<'a>(root: &'a Value, schema: &'a Value) -> Option<Vec<&'a Value>> {
    choices(schema.as_object().and_then(|it| schema::resolve(root, it)).unwrap_or(schema))
}

fn bare(value: &Value) -> String {
    value.as_str().map_or_else(|| text(&spaced_json(value)), text)
}

pub(super) struct Reader {
    root: Value,
    has_begun: bool,
    /// The tag that is being written, or the value with the line break before it.
    text: String,
    value: Option<OpenValue>,
}

struct OpenValue {
    types: BTreeSet<&'static str>,
    /// The strings among its choices, which stay strings whatever they look like.
    strings: Vec<String>,
    /// Where the text begins that has not been passed on.
    unsent: usize,
}

impl Reader {
    pub(super) fn new(root: Value) -> Self {
        Self { root, has_begun: false, text: String::new(), value: None }
    }

    fn begin(&mut self, key: &str, json: &mut String) {
        let declared =
            fields(&self.root, &self.root).into_iter().flatten().find(|it| it.key == key);
        let schema = declared.as_ref().map_or(&self.root["additionalProperties"], |it| &it.schema);
        let listed = listed(&self.root, schema).into_iter().flatten();
        let strings = listed.filter_map(Value::as_str).map(str::to_owned).collect();
        let value = OpenValue { types: types(&self.root, schema), strings, unsent: 1 };
        let (before, quote) = (if self.has_begun { ", " } else { "{" }, value.is_string());
        json.push_str(&format!("{before}{}: {}", json!(key), if quote { "\"" } else { "" }));
        (self.has_begun, self.text, self.value) = (true, "\n".to_owned(), Some(value));
    }
}

impl ArgumentReader for Reader {
    fn push(&mut self, symbol: Symbol, json: &mut String) -> bool {
        let Symbol::Text(character) = symbol else { return false };
        self.text.push(character);
        if let Some(value) = &mut self.value {
            if value.pass_on(&self.text, json) {
                (self.text, self.value) = (String::new(), None);
            }
        } else if let Some(key) = self.text.strip_prefix(KEY_START) {
            if let Some(key) = key.strip_suffix(KEY_END).map(str::to_owned) {
                self.begin(&key, json);
            }
        } else if self.text == END {
            json.push_str(if self.has_begun { "}" } else { "{}" });
            return true;
        }
        false
    }
}

impl OpenValue {
    fn is_string(&self) -> bool {
        self.types.iter().eq(&["string"])
    }

    /// Passes on what is sure of `text`, and returns whether the value has ended.
    fn pass_on(&mut self, text: &str, json: &mut String) -> bool {
        let held = (1..=VALUE_END.len()).rfind(|&len| text.ends_with(&VALUE_END[..len]));
        let has_ended = held == Some(VALUE_END.len());
        let end = (text.len() - held.unwrap_or(0)).max(self.unsent);
        let sure = &text[self.unsent..end];
        if self.is_string() {
            json.push_str(&escape(sure));
            json.extend(has_ended.then_some('"'));
            self.unsent = end;
        } else if has_ended {
            let written = json_word(sure);
            let fits = |value: Value| !value.is_string() && self.types.contains(type_of(&value));
            let is_string = self.strings.iter().any(|it| it == sure)
                || self.types.contains("string") && !serde_json::from_str(written).is_ok_and(fits);
            match is_string {
                true => json.push_str(&json!(sure).to_string()),
                false => json.push_str(written),
            }
        }
        has_ended
    }
}
