//! Approvals that an agent raises itself, as interrupts: how to know one, and how to answer it.

use countersign_protocol::Interrupt;
use serde_json::{Value, json};

use crate::calls::gate;

const REASONS: [&str; 2] = ["tool_call", "tool_approval"];

/// Whether a plain yes or no answers this interrupt.
pub(super) fn is_approval(interrupt: &Interrupt) -> bool {
    REASONS.contains(&interrupt.reason.as_str())
        && interrupt.tool_call_id.is_some()
        && [yes(None), no("")].iter().all(|answer| check(interrupt, answer).is_ok())
}

pub(super) fn yes(edited: Option<&Value>) -> Value {
    match edited {
        Some(arguments) => json!({ "approved": true, "editedArgs": arguments }),
        None => json!({ "approved": true }),
    }
}

pub(super) fn no(reason: &str) -> Value {
    if reason.trim().is_empty() {
        return json!({ "approved": false });
    }
    json!({ "approved": false, "reason": reason })
}

/// The reason, if the answer is a [`no`].
pub(super) fn denial(answer: &Value) -> Option<String> {
    (answer["approved"] == false).then(|| answer["reason"].as_str().unwrap_or_default().to_owned())
}

pub(super) fn check(interrupt: &Interrupt, answer: &Value) -> Result<(), String> {
    let schema = interrupt.response_schema.clone().unwrap_or_default().into();
    gate::validate(&gate::compile(&schema)?, answer)
        .map_err(|problem| format!("the answer does not fit the agent's schema: {problem}"))
}
