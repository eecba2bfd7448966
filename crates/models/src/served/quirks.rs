//! What a server's refusals have shown about the requests that it takes. Its address would not
//! tell, since the same model is reached through many gateways.

use std::mem;

use countersign::protocol::Object;
use serde_json::{Value, json};

use super::Options;
use super::refusal::Refusal;

/// Fields without which a reply is still a reply.
const DISPENSABLE: [&str; 4] = ["stream_options", "top_p", "temperature", "seed"];
/// How a server says that it takes no such field, as opposed to no such value.
const NOT_TAKEN: &[&str] = &[
    "unsupported",
    "not support",
    "unknown",
    "unrecognized",
    "not permitted",
    "deprecated",
    "cannot both be specified",
];
const BEFORE_MOST_TOOLS: &[&str] = &["array with maximum length ", "maximum number of items is "];
/// What Google gives for a call that Gemini did not make.
const NO_SIGNATURE: &str = "skip_thought_signature_validator";

#[derive(Debug, Clone, Default)]
pub(super) struct Quirks {
    pub(super) needs_alternation: bool,
    pub(super) most_tools: Option<usize>,
    /// Every assistant message needs `reasoning_content`, even another model's.
    needs_reasoning: bool,
    /// The same for a signature on its first call.
    needs_signatures: bool,
    needs_max_completion_tokens: bool,
    cannot_reason_with_tools: bool,
    refused_fields: Vec<&'static str>,
}

impl Quirks {
    /// Takes in the refusal of a request that had these fields and so many tools. Returns whether
    /// it showed anything new.
    pub(super) fn learn(&mut self, refusal: &Refusal, fields: &[String], tools: usize) -> bool {
        let says = |words| refusal.says(&[words]);
        let was_sent = |name: &str| fields.iter().any(|it| it == name);
        let is_refused = |name| was_sent(name) && says(name) && refusal.says(NOT_TAKEN);
        let is_lacking = |name| says(name) && refusal.says(&["missing", "passed back"]);

        let most_tools = refusal.number_after(BEFORE_MOST_TOOLS);
        let quirk = if says("'tools'") && most_tools.is_some_and(|most| most < tools) {
            self.most_tools = most_tools;
            return true;
        } else if let Some(field) = DISPENSABLE.into_iter().find(|&it| is_refused(it)) {
            self.refused_fields.push(field);
            return true;
        } else if is_refused("max_tokens") {
            &mut self.needs_max_completion_tokens
        } else if says("reasoning_effort to 'none'") && !was_sent("reasoning_effort") {
            &mut self.cannot_reason_with_tools
        } else if is_lacking("reasoning_content") {
            &mut self.needs_reasoning
        } else if is_lacking("thought_signature") {
            &mut self.needs_signatures
        } else {
            return false;
        };
        !mem::replace(quirk, true)
    }

    pub(super) fn adapt(&self, body: &mut Object) {
        body.retain(|name, _| !self.refused_fields.contains(&name.as_str()));
        if self.needs_max_completion_tokens
            && let Some(limit) = body.remove("max_tokens")
        {
            body.entry("max_completion_tokens").or_insert(limit);
        }
        if self.cannot_reason_with_tools && body.contains_key("tools") {
            body.entry("reasoning_effort").or_insert("none".into());
        }
        let messages = body.get_mut("messages").and_then(Value::as_array_mut).into_iter().flatten();
        for reply in messages.filter(|it| it["role"] == "assistant") {
            if self.needs_reasoning && reply["reasoning_content"].as_str().is_none_or(str::is_empty)
            {
                reply["reasoning_content"] = " ".into();
            }
            if self.needs_signatures
                && let Some(Value::Object(call)) = reply.pointer_mut("/tool_calls/0")
            {
                call.entry("extra_content")
                    .or_insert(json!({ "google": { "thought_signature": NO_SIGNATURE } }));
            }
        }
    }

    /// What the person asked for, or would expect, and does not get.
    pub(super) fn notices(&self, options: &Options, has_tools: bool) -> Vec<String> {
        let is_set = |name: &str| options.sampling.get(name).is_some_and(|it| !it.is_null());
        let set = self.refused_fields.iter().filter(|name| is_set(name));
        let mut notices =
            Vec::from_iter(set.map(|name| {
                format!("The server refuses {name} for this model, so it was left out.")
            }));
        if self.cannot_reason_with_tools && has_tools {
            notices
                .push("The server lets this model use tools only with its reasoning off.".into());
        }
        notices
    }
}
