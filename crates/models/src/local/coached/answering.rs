//! The prompt under which the model answers in words. Calls appear only as notes in prose, since
//! a model that sees call markup writes more of it.

use serde_json::Value;

use super::brief;
use crate::local::template::{message, spaced_json};
use crate::local::transcript::{Call, Outcome, Transcript};

const DEFAULT_SYSTEM: &str = "You are a helpful assistant. Answer briefly.";

/// How every note begins.
pub(super) const NOTE_START: &str = "[You ";

/// The first words of the answer. Left to itself, a small model may report success, or make up
/// an excuse.
pub(super) fn opening(transcript: &Transcript) -> &'static str {
    let turn = transcript.current();
    let was_edited = turn.latest_calls().iter().any(|call| call.edit.is_some());
    let opening = turn.admission().or(was_edited.then_some("Done, with your changes:"));
    opening.filter(|_| transcript.output_schema.is_none()).unwrap_or_default()
}

/// The system text says nothing of tools: told of them, the model claims to have used some.
pub(super) fn messages(transcript: &Transcript) -> Vec<Value> {
    let system = if transcript.system.is_empty() { DEFAULT_SYSTEM } else { &transcript.system };
    let mut messages = vec![message("system", system)];
    // Some templates insist that roles alternate, so all that lies between two answers is one message.
    let mut told = Vec::new();
    for (at, turn) in transcript.turns.iter().enumerate() {
        told.extend(turn.request.clone());
        // Joined to the next request, one that was stopped is often the one that gets answered.
        if turn.steps.is_empty() && at + 1 < transcript.turns.len() {
            end_user_message(&mut told, &mut messages);
            messages.push(message("assistant", "I have not answered that."));
        }
        for step in &turn.steps {
            told.extend(step.calls.iter().map(note));
            if step.calls.is_empty() {
                end_user_message(&mut told, &mut messages);
                messages.push(message("assistant", &step.text));
            }
        }
    }
    end_user_message(&mut told, &mut messages);
    messages
}

fn end_user_message(told: &mut Vec<String>, messages: &mut Vec<Value>) {
    if !told.is_empty() {
        messages.push(message("user", &told.join("\n\n")));
        told.clear();
    }
}

fn note(call: &Call) -> String {
    // Shown both its own arguments and the person's, the model reports its own.
    let (arguments, result) =
        call.edit.clone().unwrap_or_else(|| (call.arguments.clone(), call.result.clone()));
    let tool = format!("{} with {}", call.name, spaced_json(&brief::json(&arguments)));
    match call.outcome {
        Outcome::Done => {
            format!(
                "[You used {tool}. Result:\n{result}]\nNow give me the answer, or confirm what was done."
            )
        }
        Outcome::Failed => format!("[You used {tool}. It failed. {result}]"),
        Outcome::Denied => {
            let reason =
                call.denial_reason.as_ref().map_or(".".to_owned(), |reason| format!(": {reason}"));
            format!("[You asked for permission to use {tool}. I said no{reason}]")
        }
        Outcome::Forbidden | Outcome::Expired | Outcome::NotRun | Outcome::Unknown => {
            format!("[You tried to use {tool}. {result}]")
        }
    }
}
