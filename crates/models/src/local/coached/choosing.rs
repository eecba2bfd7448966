//! The prompt under which the model chooses between calls and words.

use countersign::protocol::ToolDefinition;
use serde_json::{Value, json};

use super::signature::signature;
use super::stand_ins::StandIns;
use super::{SYNTAX, brief, examples};
use crate::local::template::{message, spaced_json};
use crate::local::transcript::{Call, Outcome, Transcript, Turn};
use crate::markup::{CALL_END, CALL_START};

/// A list of calls, up to where a tool's name starts.
pub(super) const OPENING: &str = r#"<tool_call>[{"name": ""#;

/// The start of the model's message, which ends like [`OPENING`].
///
/// The model was trained to list all the calls that a request needs, so with an empty list it
/// starts over. With the finished calls already listed, it names what is left, or words.
pub(super) fn opening(turn: &Turn) -> String {
    let done = turn.calls().filter(|call| call.outcome == Outcome::Done);
    let listed =
        done.map(|call| json!({ "name": call.name, "arguments": brief::json(&call.arguments) }));
    let listed: String = listed.map(|call| spaced_json(&call) + ", ").collect();
    format!("{CALL_START}[{listed}{}", SYNTAX.through_name(""))
}

pub(super) fn messages(transcript: &Transcript, tools: &[ToolDefinition]) -> Vec<Value> {
    let stand_ins = StandIns::beside(tools);
    let mut messages = vec![message("system", examples::TOOLS)];
    for (turn, stand_in) in examples::turns(&stand_ins) {
        show(&turn, stand_in, &mut messages);
    }

    // A second system message parts the examples from the real conversation.
    let signatures: Vec<_> = tools.iter().map(signature).chain(stand_ins.signatures()).collect();
    let system = format!(
        "{}\nChoose the function that serves the user's last message.\nFunctions:\n{}",
        transcript.system,
        signatures.join("\n")
    );
    messages.push(message("system", system.trim_start()));
    for turn in &transcript.turns {
        let stand_in =
            if turn.calls().next().is_some() { stand_ins.report } else { stand_ins.answer };
        show(turn, stand_in, &mut messages);
    }
    messages
}

/// Appends `turn`, with its words as calls to `stand_in`.
fn show(turn: &Turn, stand_in: &str, messages: &mut Vec<Value>) {
    let calling = |calls: Value| {
        message("assistant", &format!("{CALL_START}{}{CALL_END}", spaced_json(&calls)))
    };
    messages.extend(turn.request.iter().map(|text| message("user", text)));
    for step in &turn.steps {
        if step.calls.is_empty() {
            messages
                .push(calling(json!([{ "name": stand_in, "arguments": { "text": step.text } }])));
            continue;
        }
        let calls =
            step.calls.iter().map(|call| json!({ "name": call.name, "arguments": call.arguments }));
        messages.push(calling(calls.collect()));
        let mut lines: Vec<_> = step.calls.iter().map(result).collect();
        if step.calls.iter().all(|call| call.outcome == Outcome::Done) {
            let request = brief::text(turn.request.as_deref().unwrap_or_default());
            lines.push(format!("Do what is left of my request, if anything: {request}"));
        }
        messages.push(message("user", &lines.join("\n")));
    }
}

fn result(call: &Call) -> String {
    match (call.outcome, call.denial_reason.as_deref()) {
        // In the person's own voice, a reason works as the request that it often is.
        (_, Some(reason)) => format!("No, {reason}"),
        (Outcome::Failed, _) => format!("{}\nCorrect the call if you can.", call.result),
        _ => format!("Result of {}: {}", call.name, call.result),
    }
}
