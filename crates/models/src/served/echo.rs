//! What a server sent with a reply and wants back with it: reasoning and signatures.
//!
//! It is kept as the reply's `encryptedValue`, so it is stored with the thread, and the client
//! withholds it from any other server or agent.

use countersign::ModelRequest;
use countersign::protocol::{Message, Object};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::raw::{Members, Raw};

/// DeepSeek wants this one for every turn with calls, even where it was empty.
const LASTING_TEXT: &str = "reasoning_content";
/// These matter only to the turn that they are from.
const PASSING_TEXTS: [&str; 2] = ["reasoning", "thinking"];
/// OpenRouter's blocks of reasoning, which may be signed or encrypted.
const DETAILS: &str = "reasoning_details";
/// Gemini's signature, on a call or a message.
const EXTRA: &str = "extra_content";

/// This is stored, so fields can be added and never changed.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Echo {
    /// The fingerprint of the model that gave it. Another on the same server may refuse it.
    model: String,
    /// Fields of the message, under the server's names.
    fields: Object,
    /// Reasoning that came within the text.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub(super) think_block: String,
    calls: Vec<CallEcho>,
}

#[derive(Serialize, Deserialize)]
struct CallEcho {
    /// The server's own, by which a block of reasoning may refer to the call.
    id: Option<String>,
    extra_content: Option<Value>,
}

impl Echo {
    /// `None` unless `value` came from the model with this fingerprint.
    pub(super) fn from_value(value: &str, model: &str) -> Option<Self> {
        serde_json::from_str(value).ok().filter(|echo: &Self| echo.model == model)
    }

    /// What to store with the reply to `request`. No server wants anything of a turn with no calls.
    pub(super) fn into_value(mut self, model: String, request: &ModelRequest) -> Option<String> {
        self.model = model;
        if self.fields.contains_key(DETAILS) {
            self.fields.remove("reasoning");
        }
        let mut turn =
            request.messages.iter().rev().take_while(|it| !matches!(it, Message::User(_)));
        let has_calls = !self.calls.is_empty() || turn.any(|it| !it.tool_calls().is_empty());
        (has_calls && !self.is_empty()).then(|| serde_json::to_string(&self).ok())?
    }

    pub(super) fn is_empty(&self) -> bool {
        let has_none = |call: &CallEcho| call.extra_content.is_none();
        self.fields.is_empty() && self.think_block.is_empty() && self.calls.iter().all(has_none)
    }

    /// Takes from a message, or from a part of one.
    pub(super) fn read(&mut self, message: &Members<'_>) {
        for name in PASSING_TEXTS.into_iter().chain([LASTING_TEXT]) {
            if let Some(more) =
                message.string(name).filter(|it| !it.is_empty() || name == LASTING_TEXT)
            {
                append(&mut self.fields, name, &more);
            }
        }
        if let Some(extra) = message.get(EXTRA).and_then(Raw::parse) {
            self.fields.insert(EXTRA.into(), extra);
        }
        let details = message.get(DETAILS).map(Raw::items).unwrap_or_default();
        for more in details.into_iter().filter_map(Raw::parse) {
            if let Value::Array(blocks) =
                self.fields.entry(DETAILS).or_insert(Value::Array(Vec::new()))
            {
                add_detail(blocks, more);
            }
        }
    }

    pub(super) fn add_call(&mut self, id: Option<String>, extra_content: Option<Value>) {
        self.calls.push(CallEcho { id, extra_content });
    }

    pub(super) fn of_earlier_turn(mut self) -> Self {
        self.fields.retain(|name, _| !PASSING_TEXTS.contains(&name.as_str()));
        Self { think_block: String::new(), ..self }
    }

    /// Puts everything back into `message`, whose calls have new ids.
    pub(super) fn add_to(&self, message: &mut Value) {
        let mut fields = self.fields.clone();
        let calls = message.get_mut("tool_calls").and_then(Value::as_array_mut);
        let mut calls = Vec::from_iter(self.calls.iter().zip(calls.into_iter().flatten()));
        for block in fields.get_mut(DETAILS).and_then(Value::as_array_mut).into_iter().flatten() {
            let is_meant = |echo: &CallEcho| echo.id.as_ref().is_some_and(|id| block["id"] == *id);
            if let Some((_, call)) = calls.iter().find(|(echo, _)| is_meant(echo)) {
                block["id"] = call["id"].clone();
            }
        }
        for (echo, call) in &mut calls {
            if let Some(extra) = &echo.extra_content {
                call[EXTRA] = extra.clone();
            }
        }
        for (name, value) in fields {
            message[name] = value;
        }
    }
}

/// A block's text comes in parts, and then a signature that holds only for the whole.
fn add_detail(blocks: &mut Vec<Value>, more: Object) {
    let is_filled = |value: &Value| !value.is_null() && value != "";
    let has = |block: &Object, name: &str| block.get(name).is_some_and(is_filled);
    let is_continued = |last: &&mut Object| {
        ["type", "index"].into_iter().all(|name| last.get(name) == more.get(name))
            && !has(&more, "data")
            && !(has(last, "signature") && has(&more, "text"))
    };
    let Some(last) = blocks.last_mut().and_then(Value::as_object_mut).filter(is_continued) else {
        return blocks.push(more.into());
    };
    for (name, value) in more.into_iter().filter(|(_, value)| is_filled(value)) {
        match (name.as_str(), value.as_str()) {
            ("text" | "summary", Some(text)) => append(last, &name, text),
            _ => drop(last.insert(name, value)),
        }
    }
}

fn append(object: &mut Object, name: &str, more: &str) {
    match object.get_mut(name) {
        Some(Value::String(text)) => text.push_str(more),
        _ => drop(object.insert(name.into(), more.into())),
    }
}
