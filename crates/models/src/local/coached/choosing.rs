//! The prompt under which the model chooses between calls and words.

use countersign::protocol::ToolDefinition;
use serde_json::{Value, json};

use crate::local::markup::{CALL_END, CALL_START};
use crate::local::schema::{self, Detail};
use crate::local::template::{message, spaced_json};
use crate::local::transcript::Transcript;

pub(super) const OPENING: &str = "<tool_call";

/// The made-up tool that stands for an answer in words.
pub(super) fn words_tool(tools: &[ToolDefinition]) -> ToolDefinition {
    let mut name = "reply".to_owned();
    while tools.iter().any(|tool| tool.name == name) {
        name.push('_');
    }
    ToolDefinition::new(name, "Answer in words: for questions, conversation, and when the work is done.")
}

pub(super) fn messages(transcript: &Transcript, tools: &[ToolDefinition]) -> Vec<Value> {
    let words = words_tool(tools);
    let listed: Vec<_> = tools.iter().chain([&words]).map(|tool| {
        json!({ "name": tool.name, "description": tool.description, "parameters": schema::simplify(tool, Detail::Shape)["properties"] })
    }).collect();
    let system = format!("{}\nChoose the function that serves the user's last message.\n<tools>{}</tools>", transcript.system, spaced_json(&listed));
    let calls = |calls: Value| message("assistant", &format!("{CALL_START}{}{CALL_END}", spaced_json(&calls)));
    let say = |text: &str| calls(json!([{ "name": words.name, "arguments": { "text": text } }]));
    let mut messages = vec![message("system", system.trim())];
    messages.extend([
        message("user", "Who painted the Mona Lisa?"),
        say("Leonardo da Vinci."),
        message("user", "Water the ferns."),
        calls(json!([{ "name": "water_plant", "arguments": { "plant": "ferns" } }])),
        message("user", "Result: Watered."),
        say("I watered the ferns."),
    ]);
    for turn in &transcript.turns {
        messages.extend(turn.request.iter().map(|text| message("user", text)));
        for step in &turn.steps {
            if step.calls.is_empty() {
                messages.push(say(&step.text));
                continue;
            }
            messages.push(calls(step.calls.iter().map(|call| json!({ "name": call.name, "arguments": call.arguments })).collect()));
            let results: Vec<_> = step.calls.iter().map(|call| format!("Result: {}", call.result)).collect();
            messages.push(message("user", &results.join("\n")));
        }
    }
    messages
}
