//! The values that a field offers.

use serde_json::Value;

use super::Sheet;
use crate::output;

pub(super) struct Choices(Vec<Choice>);

struct Choice {
    value: Value,
    label: String,
}

impl Choices {
    /// Reads `enum`, perhaps with `enumNames`, or `oneOf` or `anyOf` with a `const` in each branch.
    pub(super) fn of(schema: &Value) -> Option<Self> {
        let choice = |value: &Value, title: &Value| {
            let label = title.as_str().map_or_else(|| plain(value), str::to_owned);
            Choice { value: value.clone(), label }
        };
        let choices: Vec<_> = match schema["enum"].as_array() {
            Some(values) => (values.iter().enumerate())
                .map(|(at, value)| choice(value, &schema["enumNames"][at]))
                .collect(),
            None => (schema["oneOf"].as_array().or(schema["anyOf"].as_array())?.iter())
                .map(|branch| Some(choice(branch.get("const")?, &branch["title"])))
                .collect::<Option<_>>()?,
        };
        (!choices.is_empty()).then_some(Self(choices))
    }

    pub(super) fn draw(&self, sheet: &mut Sheet) {
        let is_lettered = self.is_lettered();
        for (at, Choice { label, .. }) in self.0.iter().enumerate() {
            sheet.item(&format!("  [{}] {label}", key(at, is_lettered)));
        }
    }

    /// By its key, or else by its label or value, in any case.
    pub(super) fn pick(&self, typed: &str) -> Result<Value, String> {
        let (typed, is_lettered) = (typed.trim().to_lowercase(), self.is_lettered());
        let keyed = (0..self.0.len()).find(|at| key(*at, is_lettered) == typed);
        let mut named = self.0.iter().filter(|choice| choice.names().contains(&typed));
        match (keyed.map(|at| &self.0[at]), named.next(), named.next()) {
            (Some(choice), ..) | (None, Some(choice), None) => Ok(choice.value.clone()),
            _ => Err(format!("Type a choice from the list, such as {}.", key(0, is_lettered))),
        }
    }

    /// `[]` picks none.
    pub(super) fn pick_several(&self, typed: &str) -> Result<Value, String> {
        let mut picked = Vec::new();
        for one in typed.split(',').filter(|one| !matches!(one.trim(), "" | "[]")) {
            let value = self.pick(one)?;
            if !picked.contains(&value) {
                picked.push(value);
            }
        }
        Ok(picked.into())
    }

    /// The label, and what would be sent where that differs.
    pub(super) fn in_words(&self, value: &Value) -> String {
        let sent = output::json_text(value);
        match self.0.iter().find(|choice| choice.value == *value) {
            Some(Choice { label, .. }) if *label != plain(value) => format!("{label} ({sent})"),
            _ => sent,
        }
    }

    /// Among choices that are numbers, `2` must not mean the second one.
    fn is_lettered(&self) -> bool {
        self.0.iter().any(|choice| choice.label.trim().parse::<usize>().is_ok())
    }
}

impl Choice {
    fn names(&self) -> [String; 2] {
        [self.label.trim().to_lowercase(), plain(&self.value).to_lowercase()]
    }
}

/// `1`, `2`, … or `a`, …, `z`, `a1`, ….
fn key(at: usize, is_lettered: bool) -> String {
    let letter = char::from(b'a' + (at % 26) as u8);
    match (is_lettered, at / 26) {
        (false, _) => (at + 1).to_string(),
        (true, 0) => letter.to_string(),
        (true, round) => format!("{letter}{round}"),
    }
}

fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}
