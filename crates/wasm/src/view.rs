//! A thread and its grants, in the shapes of `js/types.ts`.

use countersign::protocol::{Message, Step, Subagent, SubagentStatus};
use countersign::{Call, Grant, Interrupt, Snapshot, Status};
use serde::Serialize;
use serde_json::{Value, json};

use crate::json;

#[derive(Serialize)]
struct View<'a> {
    messages: &'a [Message],
    #[serde(skip_serializing_if = "Option::is_none")]
    state: Option<&'a Value>,
    rest: Value,
}

pub(crate) fn thread(snapshot: &Snapshot, with_state: bool) -> String {
    let turn = &snapshot.turn;
    let (status, error) = match turn.status() {
        Status::Running => ("running", None),
        Status::Waiting => ("waiting", None),
        Status::Cancelled => ("cancelled", None),
        Status::Failed(failure) => {
            ("failed", Some(json!({ "code": failure.kind(), "message": failure.to_string() })))
        }
        _ => ("idle", None),
    };
    let rest = present(json!({
        "status": status,
        "error": error,
        "interrupts": Value::from_iter(turn.interrupts().iter().map(interrupt)),
        "calls": Value::from_iter(turn.calls().iter().map(call)),
        "steps": Value::from_iter(snapshot.steps.iter().map(step)),
        "subagents": Value::from_iter(snapshot.subagents.iter().map(subagent)),
        "usage": snapshot.usage,
    }));
    let state = with_state.then_some(&snapshot.state);
    json::write(&View { messages: &snapshot.messages, state, rest })
}

pub(crate) fn grant(grant: &Grant) -> Value {
    present(json!({
        "id": grant.id(),
        "givenAt": grant.given_at(),
        "tool": grant.tool(),
        "target": grant.target(),
        "arguments": grant.arguments(),
        "threadId": grant.thread(),
    }))
}

fn interrupt(interrupt: &Interrupt) -> Value {
    let mut shown = json!(interrupt);
    // Only an agent's own call can have such a number. As text, it is shown unrounded.
    if let Some(arguments) = interrupt.arguments().filter(|all| json::check_numbers(all).is_err()) {
        shown["arguments"] = arguments.to_string().into();
    }
    shown
}

fn call(call: &Call) -> Value {
    present(json!({
        "number": call.number,
        "id": call.id,
        "tool": call.tool,
        "arguments": call.arguments,
        "outcome": call.outcome,
        "result": call.result,
    }))
}

fn step(step: &Step) -> Value {
    let Step { name, subagent_run_id, finished, .. } = step;
    present(json!({ "name": name, "subagentRunId": subagent_run_id, "finished": finished }))
}

fn subagent(subagent: &Subagent) -> Value {
    let status = match subagent.status {
        SubagentStatus::Running => "running",
        SubagentStatus::Finished(_) => "finished",
        SubagentStatus::Failed(_) => "failed",
        _ => "abandoned",
    };
    let started = &subagent.started;
    present(json!({
        "subagentRunId": started.subagent_run_id,
        "name": started.name,
        "description": started.description,
        "status": status,
    }))
}

/// Leaves out the members that are null.
fn present(mut object: Value) -> Value {
    if let Value::Object(members) = &mut object {
        members.retain(|_, value| !value.is_null());
    }
    object
}
