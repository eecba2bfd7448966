//! BFCL's questions, as requests to a model.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use countersign::protocol::{Message, ToolDefinition};
use countersign::{BoxError, ModelRequest};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::answer::{self, Answer};

pub(crate) const CATEGORIES: [&str; 6] =
    ["simple_python", "multiple", "parallel", "live_simple", "irrelevance", "live_irrelevance"];

#[derive(Deserialize)]
pub(crate) struct Line {
    pub(crate) id: String,
    /// Turns, of which these categories have one.
    question: Vec<Vec<Said>>,
    function: Vec<Function>,
    #[serde(skip)]
    answers: Vec<Answer>,
}

#[derive(Deserialize)]
struct Said {
    role: String,
    content: String,
}

#[derive(Deserialize)]
struct Function {
    name: String,
    description: String,
    parameters: Value,
}

pub(crate) fn wants_call(category: &str) -> bool {
    !category.ends_with("irrelevance")
}

pub(crate) fn read(folder: &Path, category: &str) -> Result<Vec<Line>, BoxError> {
    #[derive(Deserialize)]
    struct Truth {
        id: String,
        ground_truth: Vec<Answer>,
    }
    let file = format!("BFCL_v4_{category}.json");
    let mut lines: Vec<Line> = json_lines(&folder.join(&file))?;
    if wants_call(category) {
        let truths = json_lines::<Truth>(&folder.join("possible_answer").join(&file))?;
        let mut truths: HashMap<_, _> =
            truths.into_iter().map(|it| (it.id, it.ground_truth)).collect();
        for line in &mut lines {
            let missing = || format!("{} has no answer", line.id);
            line.answers = truths.remove(&line.id).ok_or_else(missing)?;
        }
    }
    Ok(lines)
}

impl Line {
    pub(crate) fn request(&self) -> ModelRequest {
        let messages = self.question.iter().flatten().enumerate().map(|(at, said)| {
            let (id, text) = (format!("m{at}"), said.content.as_str());
            match &*said.role {
                "system" => Message::system(id, text),
                "assistant" => Message::assistant(id, text),
                _ => Message::user(id, text),
            }
        });
        let tools = self.function.iter().map(|function| {
            let mut schema = function.parameters.clone();
            use_json_types(&mut schema);
            ToolDefinition::new(&function.name, &function.description).parameters(schema)
        });
        ModelRequest::new(messages.collect(), tools.collect())
    }

    pub(crate) fn is_answered_by(&self, calls: &[(String, String)]) -> bool {
        let has_required = |(name, arguments): &(&str, Value)| {
            let functions = self.function.iter().filter(|function| function.name == *name);
            let required = functions.filter_map(|it| it.parameters["required"].as_array());
            required.flatten().filter_map(Value::as_str).all(|key| arguments.get(key).is_some())
        };
        let calls = calls.iter().map(|(name, it)| Ok((name.as_str(), serde_json::from_str(it)?)));
        calls.collect::<serde_json::Result<Vec<_>>>().is_ok_and(|calls| {
            calls.iter().all(has_required) && answer::match_in_any_order(&self.answers, calls)
        })
    }
}

/// BFCL names some types as Python does.
fn use_json_types(schema: &mut Value) {
    let Some(keywords) = schema.as_object_mut() else { return };
    match keywords.get("type").and_then(Value::as_str) {
        Some("dict") => keywords["type"] = "object".into(),
        Some("float") => keywords["type"] = "number".into(),
        Some("tuple") => keywords["type"] = "array".into(),
        Some("any") => keywords["type"] = "string".into(),
        _ => {}
    }
    keywords.get_mut("items").into_iter().for_each(use_json_types);
    let properties = keywords.get_mut("properties").and_then(Value::as_object_mut);
    properties.into_iter().flat_map(|all| all.values_mut()).for_each(use_json_types);
}

fn json_lines<T: DeserializeOwned>(path: &Path) -> Result<Vec<T>, BoxError> {
    let at = |error: &dyn std::error::Error| format!("{}: {error}", path.display());
    let text = fs::read_to_string(path).map_err(|error| at(&error))?;
    let lines = serde_json::Deserializer::from_str(&text).into_iter().collect::<Result<_, _>>();
    Ok(lines.map_err(|error| at(&error))?)
}
