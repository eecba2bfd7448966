//! Judges responses, and counts.

use std::fmt;

use countersign::BoxError;
use countersign::protocol::ToolDefinition;
use serde_json::{Value, json};

use crate::Response;
use crate::case::Case;

#[derive(Default)]
pub(crate) struct Score {
    valid: Tally,
    right_call: Tally,
    no_call: Tally,
    right_words: Tally,
}

#[derive(Default)]
struct Tally {
    passed: usize,
    total: usize,
}

impl Score {
    /// Counts `response`, and returns the verdict on it.
    pub(crate) fn add(
        &mut self,
        tools: &[ToolDefinition],
        case: &Case,
        response: &Response,
    ) -> Result<&'static str, BoxError> {
        for (name, arguments) in &response.calls {
            self.valid.add(is_valid(tools, name, arguments)?);
        }
        if !case.calls.is_empty() {
            let mut pairs = case.calls.iter().zip(&response.calls);
            let right = case.calls.len() == response.calls.len()
                && pairs.all(|(expected, (name, arguments))| expected.matches(name, arguments));
            return Ok(match self.right_call.add(right) {
                true => "ok",
                false if response.calls.is_empty() => "NO CALL",
                false => "WRONG CALL",
            });
        }
        let text = response.text.to_lowercase();
        let says =
            case.says.is_empty() || case.says.iter().any(|it| text.contains(&it.to_lowercase()));
        Ok(
            match (
                self.no_call.add(response.calls.is_empty()),
                self.right_words.add(says && !text.is_empty()),
            ) {
                (true, true) => "ok",
                (true, false) => "WRONG WORDS",
                (false, _) => "CALLED",
            },
        )
    }
}

impl Tally {
    fn add(&mut self, passed: bool) -> bool {
        self.passed += usize::from(passed);
        self.total += 1;
        passed
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "| Measure | Result | Target |\n|---|---|---|")?;
        for (measure, Tally { passed, total }, target) in [
            ("Calls valid against their schema", &self.valid, "100%"),
            ("Right tool and arguments", &self.right_call, "90%"),
            ("Rightly no call", &self.no_call, "90%"),
            ("Words hold the expected fact", &self.right_words, "none"),
        ] {
            let percent = 100.0 * *passed as f64 / *total as f64;
            writeln!(f, "| {measure} | {passed} of {total} ({percent:.0}%) | {target} |")?;
        }
        Ok(())
    }
}

fn is_valid(tools: &[ToolDefinition], name: &str, arguments: &str) -> Result<bool, BoxError> {
    let Some(tool) = tools.iter().find(|tool| tool.name == name) else { return Ok(false) };
    let schema = tool.parameters.clone().unwrap_or(json!({ "type": "object", "maxProperties": 0 }));
    let validator = jsonschema::options().should_validate_formats(true).build(&schema);
    let validator = validator.map_err(|error| error.to_string())?;
    Ok(serde_json::from_str::<Value>(arguments)
        .is_ok_and(|arguments| validator.is_valid(&arguments)))
}
