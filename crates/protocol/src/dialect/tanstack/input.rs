//! What `chat()` wants of an input.

use std::collections::HashSet;

use serde_json::json;

use crate::{Message, ResumeEntry, ResumeStatus, RunAgentInput, RunId};

const APPROVAL_PREFIX: &str = "approval_";

pub(in crate::dialect) fn prepare(input: &mut RunAgentInput, interrupted_run: Option<&RunId>) {
    let Some(resume) = &mut input.resume else {
        return;
    };
    if let Some(run) = interrupted_run {
        input.parent_run_id = Some(run.clone());
    }
    let answered = answered_calls(&input.messages);
    for entry in resume {
        if let Some(call) = entry.interrupt_id.as_str().strip_prefix(APPROVAL_PREFIX) {
            let has_result = answered.contains(call);
            translate_denial(entry, has_result);
        }
    }
}

/// The calls whose latest use of their id has a tool message.
fn answered_calls(messages: &[Message]) -> HashSet<&str> {
    let mut answered = HashSet::new();
    for message in messages {
        for call in message.tool_calls() {
            answered.remove(call.id.as_str());
        }
        if let Message::Tool(result) = message {
            answered.insert(result.tool_call_id.as_str());
        }
    }
    answered
}

fn translate_denial(entry: &mut ResumeEntry, has_result: bool) {
    // The agent's schema has no room for a reason, so it may come beside the payload.
    let beside = entry.metadata.as_mut().and_then(|it| it.remove("reason"));
    let answer = entry.payload.as_mut().and_then(|it| it.as_object_mut());
    let Some(answer) = answer.filter(|answer| answer.get("approved") == Some(&json!(false))) else {
        return;
    };
    if has_result {
        // A denial would overwrite the client's own result, reason and all. A cancellation does not.
        entry.status = ResumeStatus::Cancelled;
        entry.payload = None;
    } else if let Some(reason) = answer.remove("reason").or(beside) {
        // The model gets `payload` and nothing else, so that must also say that the call was denied.
        let result = json!({ "error": "The user declined this call.", "reason": reason });
        answer.entry("payload").or_insert(result);
    }
}
