//! One field of a form: how it is shown, and what a typed line means for it.

mod choices;

use countersign::protocol::exact;
use jsonschema::error::{ValidationError, ValidationErrorKind};
use serde_json::{Number, Value};

use super::Sheet;
use crate::output;
use choices::Choices;

const FORMATS: [(&str, &str); 4] = [
    ("email", "an email address"),
    ("uri", "a URL, as in https://example.com"),
    ("date", "a date, as in 2030-12-31"),
    ("date-time", "a time, as in 2030-12-31T23:59:00Z"),
];
/// Each keyword, and the words before and after its value.
const BOUNDS: [(&str, &str, &str); 8] = [
    ("minimum", "at least ", ""),
    ("exclusiveMinimum", "above ", ""),
    ("maximum", "at most ", ""),
    ("exclusiveMaximum", "below ", ""),
    ("minLength", "at least ", " characters"),
    ("maxLength", "at most ", " characters"),
    ("minItems", "pick at least ", ""),
    ("maxItems", "pick at most ", ""),
];

pub(super) struct Field {
    pub(super) name: String,
    pub(super) is_required: bool,
    /// The default, until the person gives another.
    pub(super) value: Option<Value>,
    title: String,
    description: String,
    limits: Vec<String>,
    kind: Kind,
}

enum Kind {
    Text,
    Integer,
    Number,
    Switch,
    OneOf(Choices),
    SomeOf(Choices),
    /// Anything that MCP's forms do not have.
    Json,
}

impl Field {
    pub(super) fn all_of(form: &Value) -> Vec<Self> {
        let required = form["required"].as_array().map_or(&[][..], Vec::as_slice);
        let fields = form["properties"].as_object().into_iter().flatten();
        let is_required = |name: &str| required.iter().any(|listed| listed == name);
        fields.map(|(name, schema)| Self::new(name, schema, form, is_required(name))).collect()
    }

    fn new(name: &str, written: &Value, form: &Value, is_required: bool) -> Self {
        let schema = unwrapped(written, form);
        let said = |key: &str| [&written[key], &schema[key]].into_iter().find(|it| !it.is_null());
        let words = |key| said(key).and_then(Value::as_str).filter(|it| !it.trim().is_empty());
        let format = FORMATS.iter().find(|(format, _)| schema["format"] == *format);
        let bounds = BOUNDS.iter().filter_map(|(keyword, before, after)| {
            let bound = schema[keyword].as_number()?.to_string();
            Some(format!("{before}{}{after}", bound.strip_suffix(".0").unwrap_or(&bound)))
        });
        Self {
            name: name.to_owned(),
            is_required,
            value: said("default").cloned(),
            title: words("title").unwrap_or(name).to_owned(),
            description: words("description").unwrap_or_default().to_owned(),
            limits: format
                .map(|(_, words)| (*words).to_owned())
                .into_iter()
                .chain(bounds)
                .collect(),
            kind: Kind::of(schema, form),
        }
    }

    pub(super) fn is_flat(&self) -> bool {
        !matches!(self.kind, Kind::Json)
    }

    pub(super) fn draw(&self, place: &str, sheet: &mut Sheet) {
        let need = if self.is_required { "required" } else { "optional" };
        sheet.heading(&format!("{place} {} ({need})", self.title));
        sheet.text(&self.description);
        if let Kind::OneOf(choices) | Kind::SomeOf(choices) = &self.kind {
            choices.draw(sheet);
        }
        let enter = match &self.value {
            Some(value) => Some(format!("Enter keeps {}", self.in_words(value))),
            None => (!self.is_required).then(|| "Enter leaves it out".to_owned()),
        };
        let hints = Vec::from_iter(self.limits.iter().cloned().chain(enter));
        if !hints.is_empty() {
            sheet.note(&format!("({})", hints.join("; ")));
        }
    }

    pub(super) fn prompt(&self) -> &'static str {
        match self.kind {
            Kind::Text => "Text: ",
            Kind::Integer => "Whole number: ",
            Kind::Number => "Number: ",
            Kind::Switch => "[y] yes  [n] no: ",
            Kind::OneOf(_) => "Pick one: ",
            Kind::SomeOf(_) => "Pick any, with commas between: ",
            Kind::Json => "JSON: ",
        }
    }

    pub(super) fn summary(&self) -> String {
        let value = match &self.value {
            Some(value) => self.in_words(value),
            None if self.is_required => "(needs an answer)".to_owned(),
            None => "(left out)".to_owned(),
        };
        format!("{}: {value}", self.title)
    }

    /// Text in double quotes is read as JSON, for what a line cannot hold, such as nothing at all.
    pub(super) fn read(&self, typed: &str) -> Result<Value, String> {
        let integer = || {
            let signed = typed.parse::<i64>().map(Value::from);
            signed.or_else(|_| typed.parse::<u64>().map(Value::from)).ok()
        };
        match &self.kind {
            Kind::Text => Ok(serde_json::from_str(typed).unwrap_or(typed.to_owned()).into()),
            Kind::Integer => integer().ok_or("Type a whole number, such as 12.".into()),
            Kind::Number => integer().map_or_else(|| decimal(typed), Ok),
            Kind::Switch => match typed.to_lowercase().as_str() {
                "y" | "yes" | "true" => Ok(true.into()),
                "n" | "no" | "false" => Ok(false.into()),
                _ => Err("Type y or n.".into()),
            },
            Kind::OneOf(choices) => choices.pick(typed),
            Kind::SomeOf(choices) => choices.pick_several(typed),
            Kind::Json => exactly(typed),
        }
    }

    fn in_words(&self, value: &Value) -> String {
        match (&self.kind, value) {
            (Kind::Switch, Value::Bool(on)) => if *on { "yes" } else { "no" }.to_owned(),
            (Kind::OneOf(choices), _) => choices.in_words(value),
            (Kind::SomeOf(choices), Value::Array(picked)) if !picked.is_empty() => {
                Vec::from_iter(picked.iter().map(|value| choices.in_words(value))).join(", ")
            }
            _ => output::json_text(value),
        }
    }
}

impl Kind {
    fn of(schema: &Value, form: &Value) -> Self {
        if let Some(choices) = Choices::of(schema) {
            return Self::OneOf(choices);
        }
        let kind = match &schema["type"] {
            Value::Array(kinds) => only(kinds, |kind| kind == "null"),
            kind => Some(kind),
        };
        match kind.and_then(Value::as_str) {
            Some("string") => Self::Text,
            Some("integer") => Self::Integer,
            Some("number") => Self::Number,
            Some("boolean") => Self::Switch,
            Some("array") => {
                Choices::of(unwrapped(&schema["items"], form)).map_or(Self::Json, Self::SomeOf)
            }
            _ => Self::Json,
        }
    }
}

/// People leave out the zero of `0.5`, which JSON demands.
fn decimal(typed: &str) -> Result<Value, String> {
    let unsigned = typed.strip_prefix(['+', '-']).unwrap_or(typed);
    let sign = if typed.starts_with('-') { "-" } else { "" };
    let zero = if unsigned.starts_with('.') { "0" } else { "" };
    let json = format!("{sign}{zero}{unsigned}");
    json.parse::<Number>().map_err(|_| "Type a number, such as 2.5.")?;
    exactly(&json)
}

fn exactly(json: &str) -> Result<Value, String> {
    exact::parse(json).map_err(|why| format!("That cannot be used: {why}."))
}

/// Schemas that are made from types write an optional field as "this or null", and refer to an
/// enum by its name.
fn unwrapped<'a>(schema: &'a Value, form: &'a Value) -> &'a Value {
    let branches = schema["anyOf"].as_array().filter(|_| Choices::of(schema).is_none());
    let schema = branches.and_then(|all| only(all, |it| it["type"] == "null")).unwrap_or(schema);
    let referred = || form.pointer(schema["$ref"].as_str()?.strip_prefix('#')?);
    referred().unwrap_or(schema)
}

fn only(values: &[Value], is_null: impl Fn(&Value) -> bool) -> Option<&Value> {
    let mut others = values.iter().filter(|value| !is_null(value));
    others.next().filter(|_| others.next().is_none())
}

/// What is wrong with a value, as a sentence.
pub(super) fn complaint(fault: &ValidationError<'_>) -> String {
    let format = match fault.kind() {
        ValidationErrorKind::Format { format } => FORMATS.iter().find(|(name, _)| name == format),
        _ => None,
    };
    format.map_or_else(|| format!("{fault}."), |(_, words)| format!("Type {words}."))
}
