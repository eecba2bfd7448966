//! Calls and tools in a family's own spelling, for templates that leave them out.
//!
//! A call is given as `{"name": .., "arguments": ..}`, and is spelled as its grammar spells it, so
//! that what the model wrote need not be read again.

use serde_json::Value;

use crate::local::template::spaced_json;
use crate::markup::{CALL_END, CALL_START};

pub(super) fn hermes_calls(calls: &[Value]) -> String {
    let spell = |call| format!("{CALL_START}\n{}\n{CALL_END}", spaced_json(call));
    calls.iter().map(spell).collect::<Vec<_>>().join("\n")
}

/// In the words that these models were trained on.
pub(super) fn hermes_tools(tools: &[Value]) -> String {
    let lines: String = tools.iter().map(|tool| spaced_json(tool) + "\n").collect();
    format!(
        "### Tools\n\nYou may call one or more functions to assist with the user query.\n\
         You are provided with function signatures within <tools></tools> XML tags:\n\n\
         <tools>\n{lines}</tools>\n\n\
         For each function call, return a json object with function name and arguments within \
         {CALL_START}{CALL_END} XML tags:\n{CALL_START}\n\
         {{\"name\": <function-name>, \"arguments\": <args-json-object>}}\n{CALL_END}"
    )
}

pub(super) fn lfm2_calls(calls: &[Value]) -> String {
    let spell = |call: &Value| {
        let arguments = call["arguments"].as_object().into_iter().flatten();
        let arguments = list(arguments.map(|(key, value)| format!("{key}={}", python(value))));
        format!("{}({arguments})", call["name"].as_str().unwrap_or_default())
    };
    format!("<|tool_call_start|>[{}]<|tool_call_end|>", list(calls.iter().map(spell)))
}

fn python(value: &Value) -> String {
    match value {
        Value::Null => "None".to_owned(),
        Value::Bool(true) => "True".to_owned(),
        Value::Bool(false) => "False".to_owned(),
        Value::Array(items) => format!("[{}]", list(items.iter().map(python))),
        Value::Object(fields) => {
            let pair = |(key, it): (&String, _)| format!("{}: {}", Value::from(&**key), python(it));
            format!("{{{}}}", list(fields.iter().map(pair)))
        }
        other => spaced_json(other),
    }
}

fn list(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}
