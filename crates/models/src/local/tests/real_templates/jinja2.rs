//! Our rendering beside that of Python's Jinja2.

use std::process::{Command, Stdio};

use serde_json::{Value, json};

use super::{folder, templates};
use crate::local::template::{Jinja, message};

/// Put before each template, so that both sides render on the same day.
const CLOCK: &str = "{% macro strftime_now(format) %}2026-03-04{% endmacro %}";
const AWKWARD: &str = " It's \"é\" \\ 🦀 <b>&\u{a0}\u{1}\n\tnext\n";

#[test]
fn every_template_renders_as_in_python_or_is_refused_by_both() {
    let Some(templates) = templates() else { return };
    let sources: Vec<_> = templates.values().map(|source| format!("{CLOCK}{source}")).collect();
    let chats = chats();
    let (mut differences, mut rendered, mut known) = (Vec::new(), 0, 0);
    for ((name, source), theirs) in templates.keys().zip(&sources).zip(python(&sources, &chats)) {
        let jinja = Jinja::new(source, "<s>", "</s>").map_err(|error| error.to_string());
        for (at, (chat, theirs)) in chats.iter().zip(theirs).enumerate() {
            let ours = jinja.as_ref().map_err(String::clone);
            match (ours.and_then(|it| it.render(chat).map_err(|error| error.to_string())), theirs) {
                (Ok(ours), Ok(theirs)) if ours == theirs => rendered += 1,
                (Err(_), Err(_)) => {}
                (Ok(ours), theirs) if is_known_difference(name, &ours, &theirs) => known += 1,
                (ours, theirs) => differences.push(format!("{name}, {at}: {}", diff(ours, theirs))),
            }
        }
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
    assert_eq!((templates.len(), chats.len(), rendered, known), (82, 18, 1236, 62));
}

/// Where minijinja has no hook to make it act as Jinja2, and no meaning is lost.
fn is_known_difference(name: &str, ours: &str, theirs: &Result<String, String>) -> bool {
    let replace = |text: &str, pairs: &[(&str, &str)]| {
        pairs.iter().fold(text.to_owned(), |text, (from, to)| text.replace(from, to))
    };
    match theirs {
        // Python fails to loop over no tools, or to write a lazy list as JSON.
        Err(why) => {
            name.ends_with("tool_use") && why.contains("'NoneType' object is not iterable")
                || name == "llama-cpp-deepseek-r1" && why.contains("generator is not JSON")
        }
        // Python escapes for HTML whatever is added to a `safe` string.
        Ok(theirs) if name == "meetkai-functionary-medium-v3.1" => {
            let escapes =
                [("&#39;", "'"), ("&#34;", "\""), ("&lt;", "<"), ("&gt;", ">"), ("&amp;", "&")];
            ours == replace(theirs, &escapes)
        }
        // `~` writes a very small or large number in full.
        Ok(theirs) if name.starts_with("GigaChat3") || name.ends_with("medium-v3.2") => {
            let exponents = [("0.0000001", "1e-07"), ("1000000000000000000000.0", "1e+21")];
            replace(ours, &exponents) == *theirs
        }
        Ok(_) => false,
    }
}

fn python(sources: &[String], chats: &[Value]) -> Vec<Vec<Result<String, String>>> {
    let mut python = Command::new(folder().join("venv/bin/python"))
        .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/templates/render.py"))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let job = json!({ "templates": sources, "chats": chats }).to_string();
    std::io::Write::write_all(&mut python.stdin.take().unwrap(), job.as_bytes()).unwrap();
    serde_json::from_slice(&python.wait_with_output().unwrap().stdout).unwrap()
}

/// Both from just before where they part.
fn diff(ours: Result<String, String>, theirs: Result<String, String>) -> String {
    let [ours, theirs] = [ours, theirs].map(|it| it.unwrap_or_else(|why| format!("Error: {why}")));
    let same = ours.chars().zip(theirs.chars()).take_while(|(a, b)| a == b).count();
    let part =
        |text: &str| -> String { text.chars().skip(same.saturating_sub(20)).take(150).collect() };
    format!("ours {:?}, Python's {:?}", part(&ours), part(&theirs))
}

fn chats() -> Vec<Value> {
    let (system, user) = (message("system", AWKWARD), message("user", AWKWARD));
    let (answer, next) = (message("assistant", AWKWARD), message("user", "And then?"));
    let properties = json!({
        "text": { "type": "string", "description": AWKWARD, "enum": ["it's", "é"], "default": "é" },
        "ratio": { "type": "number", "description": "", "minimum": 1e-7, "maximum": 1e21 },
        "on": { "type": "boolean", "description": "Whether", "default": true },
        "list": { "type": "array", "description": "Many", "items": { "type": "number" } },
        "box": { "type": "object", "description": "One", "properties": { "k": { "type": "string" } } },
    });
    let loose = json!({
        "maybe": { "type": ["string", "null"], "default": null },
        "either": { "anyOf": [{ "type": "integer" }, { "type": "string" }] },
        "items": { "type": "array" },
    });
    let tool = |name: &str, properties: Value, required: &[&str]| {
        let schema = json!({ "type": "object", "properties": properties, "required": required });
        let function = json!({ "name": name, "description": AWKWARD, "parameters": schema });
        json!({ "type": "function", "function": function })
    };
    let tools = json!([tool("note", properties, &["text"]), tool("ping", json!({}), &[])]);
    let arguments = json!({
        "text": AWKWARD, "ratio": 1e-7, "on": false, "list": [1, 2.0, -0.5, 1e21],
        "box": { "k": AWKWARD, "none": null, "empty": [] },
    });
    let call = |id: &str, name: &str, arguments: Value| {
        let function = json!({ "name": name, "arguments": arguments });
        let result =
            json!({ "role": "tool", "name": name, "tool_call_id": id, "content": AWKWARD });
        (json!({ "id": id, "type": "function", "function": function }), result)
    };
    let (note, noted) = call("call00001", "note", arguments);
    let (ping, pinged) = call("call00002", "ping", json!({}));
    let one = json!({ "role": "assistant", "content": "", "tool_calls": [note] });
    let two = json!({
        "role": "assistant", "content": "Both.", "reasoning_content": "Hm.", "tool_calls": [note, ping],
    });

    let chats = [
        (json!([user]), Value::Null),
        (json!([user, answer, next]), Value::Null),
        (json!([system, user, answer, next]), Value::Null),
        (json!([system, user, answer, system, next]), Value::Null),
        (json!([user]), tools.clone()),
        (json!([system, user]), json!([tool("loose", loose, &[])])),
        (json!([system, user, one, noted]), tools.clone()),
        (json!([user, two, noted, pinged]), tools.clone()),
        (json!([system, user, one, noted, answer, next]), tools),
    ];
    let variables = |(messages, tools): &(Value, Value), thinking: bool| {
        json!({
            "messages": messages, "tools": tools, "add_generation_prompt": true,
            "enable_thinking": thinking, "thinking": thinking,
        })
    };
    chats.iter().flat_map(|chat| [false, true].map(|it| variables(chat, it))).collect()
}
