//! The prompt under which the model answers in words.

use serde_json::Value;

use crate::local::template::{message, spaced_json};
use crate::local::transcript::{Call, Outcome, Transcript};

pub(super) fn messages(transcript: &Transcript) -> Vec<Value> {
    let system = if transcript.system.is_empty() { "You are a helpful assistant. Answer briefly." } else { &transcript.system };
    let mut messages = vec![message("system", system)];
    for turn in &transcript.turns {
        let mut told: Vec<String> = turn.request.iter().cloned().collect();
        for step in &turn.steps {
            if step.calls.is_empty() {
                messages.push(message("user", &told.join("\n\n")));
                messages.push(message("assistant", &step.text));
                told.clear();
            }
            told.extend(step.calls.iter().map(tell));
        }
        if !told.is_empty() {
            messages.push(message("user", &told.join("\n\n")));
        }
    }
    messages
}

fn tell(call: &Call) -> String {
    let (name, arguments, result) = (&call.name, spaced_json(&call.arguments), &call.result);
    match call.outcome {
        Outcome::Done => format!("(You ran {name} with {arguments}. The result:\n{result}\nNow tell me the outcome in words.)"),
        _ => format!("(You tried {name} with {arguments}, but it was not done. {result} Tell me that it was not done.)"),
    }
}
