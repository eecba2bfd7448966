//! The requests, and their split into two halves. Requests and answers are model-labelled.

use std::str::FromStr;

use countersign::protocol::message::{AssistantMessage, FunctionCall, ToolMessage};
use countersign::protocol::{Message, Object, ToolCall, ToolDefinition};
use serde::Deserialize;
use serde_json::Value;

use crate::expected::ExpectedCall;

const FILES: [(&str, &str); 4] = [
    ("files", include_str!("cases/files.json")),
    ("home", include_str!("cases/home.json")),
    ("office", include_str!("cases/office.json")),
    ("deck", include_str!("cases/deck.json")),
];

/// Cases that share their tools, and so the start of their prompts.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ToolSet {
    #[serde(skip)]
    pub(crate) name: &'static str,
    system: Option<String>,
    pub(crate) tools: Vec<ToolDefinition>,
    cases: Vec<Case>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Case {
    history: Vec<Entry>,
    /// The right calls, in order. None means that the right reply is in words.
    #[serde(default)]
    pub(crate) calls: Vec<ExpectedCall>,
    /// Right words contain one of these, if there are any.
    #[serde(default)]
    pub(crate) says: Vec<String>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Entry {
    User { user: String },
    Assistant { assistant: String },
    Call { call: String, arguments: Value, result: String, facts: Option<Object> },
}

/// In each file, the odd cases are for tuning prompts, and the even ones only for reporting.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Half {
    Tuning,
    HeldOut,
}

impl ToolSet {
    pub(crate) fn all() -> serde_json::Result<Vec<Self>> {
        FILES
            .into_iter()
            .map(|(name, json)| Ok(Self { name, ..serde_json::from_str(json)? }))
            .collect()
    }

    /// The cases of `half`, with their numbers in the file.
    pub(crate) fn cases(&self, half: Half) -> impl Iterator<Item = (usize, &Case)> {
        (1..)
            .zip(&self.cases)
            .filter(move |(number, _)| (number % 2 == 1) == (half == Half::Tuning))
    }

    pub(crate) fn messages(&self, case: &Case) -> Vec<Message> {
        let mut messages: Vec<_> =
            self.system.iter().map(|text| Message::system("system", text)).collect();
        for entry in &case.history {
            let id = format!("m{}", messages.len());
            match entry {
                Entry::User { user } => messages.push(Message::user(id, user.as_str())),
                Entry::Assistant { assistant } => messages.push(Message::assistant(id, assistant)),
                Entry::Call { call, arguments, result, facts } => {
                    push_call(&mut messages, call, arguments, result, facts.as_ref());
                }
            }
        }
        messages
    }
}

impl Case {
    pub(crate) fn last_request(&self) -> &str {
        let request = self.history.iter().rev().find_map(|entry| match entry {
            Entry::User { user } => Some(user.as_str()),
            _ => None,
        });
        request.unwrap_or_default()
    }
}

impl FromStr for Half {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        match name {
            "tuning" => Ok(Self::Tuning),
            "held-out" => Ok(Self::HeldOut),
            _ => Err(format!("there is no half called `{name}`; give `held-out` or `tuning`")),
        }
    }
}

/// Appends a call and its result, as the client would.
pub(crate) fn push_call(
    messages: &mut Vec<Message>,
    name: &str,
    arguments: &Value,
    result: &str,
    facts: Option<&Object>,
) {
    let at = messages.len();
    let call = ToolCall::new(format!("call{at}"), FunctionCall::new(name, arguments.to_string()));
    let metadata: Object = facts
        .into_iter()
        .flatten()
        .map(|(key, fact)| (format!("countersign.{key}"), fact.clone()))
        .collect();
    let result =
        ToolMessage::new(format!("m{}", at + 1), call.id.clone(), result).metadata(metadata);
    messages
        .push(Message::Assistant(AssistantMessage::new(format!("m{at}")).tool_calls(vec![call])));
    messages.push(Message::Tool(result));
}
