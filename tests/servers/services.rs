//! Mocks of hosted services. Each refuses what its service does, in that service's words.

use serde_json::{Value, json};

use crate::harness::call;
use crate::mock::{Mock, Response};

/// It has the call's id as its service made it.
pub(crate) fn pays() -> Value {
    call(json!({ "index": 0, "id": "call_x" }), "pay", r#"{"n":1}"#)
}

pub(crate) fn messages(body: &Value) -> &[Value] {
    body["messages"].as_array().unwrap()
}

/// Answers a message that starts with "Pay" with `calling`, and any other with "Done". Both come
/// after `thinking`.
pub(crate) fn service(
    thinking: Vec<Value>,
    calling: Vec<Value>,
    refusal: impl Fn(&Value) -> Option<Response> + Send + 'static,
) -> Mock {
    Mock::answering(move |request| {
        if !request.is_chat() {
            return Response::error(404, "no such path");
        }
        let last = messages(&request.body).last().unwrap()["content"].as_str();
        let reply = match last.is_some_and(|text| text.starts_with("Pay")) {
            true => calling.clone(),
            false => vec![json!({ "content": "Done" })],
        };
        refusal(&request.body).unwrap_or(Response::deltas([&thinking[..], &reply].concat(), "stop"))
    })
}

pub(crate) fn lenient() -> Mock {
    service(Vec::new(), vec![pays()], |_| None)
}

pub(crate) fn signature(text: &str) -> Value {
    json!({ "google": { "thought_signature": text } })
}

/// The first call of each step in the current turn needs its signature, or Google's stand-in.
pub(crate) fn gemini(calling: Vec<Value>) -> Mock {
    service(Vec::new(), calling, |body| {
        let turn = messages(body).iter().rev().take_while(|it| it["role"] != "user");
        let mut calls = turn.filter_map(|it| it["tool_calls"].get(0));
        let taken = ["sealed", "skip_thought_signature_validator"].map(signature);
        let said = "Function call is missing a thought_signature in functionCall parts.";
        let error = json!([{ "error": { "code": 400, "message": said } }]).to_string();
        calls.any(|call| !taken.contains(&call["extra_content"])).then(|| Response::raw(400, error))
    })
}

/// Every assistant message of a turn with calls needs its reasoning, for good.
pub(crate) fn deepseek(thoughts: &[&str]) -> Mock {
    let thinking = thoughts.iter().map(|it| json!({ "reasoning_content": it })).collect();
    service(thinking, vec![pays()], |body| {
        let turns = messages(body).split(|it| it["role"] == "user");
        let with_calls = turns.filter(|turn| turn.iter().any(|it| it["tool_calls"].is_array()));
        let mut replies = with_calls.flatten().filter(|it| it["role"] == "assistant");
        let said = "The `reasoning_content` in the thinking mode must be passed back to the API.";
        replies.any(|it| it["reasoning_content"].is_null()).then(|| Response::error(400, said))
    })
}

/// It knows no field of a message but OpenAI's and its own.
pub(crate) fn groq() -> Mock {
    service(vec![json!({ "reasoning": "hm" })], vec![pays()], |body| {
        let known = ["role", "content", "tool_calls", "tool_call_id", "reasoning"];
        let mut names = messages(body).iter().flat_map(|it| it.as_object().unwrap().keys());
        let name = names.find(|name| !known.contains(&name.as_str()))?;
        Some(Response::error(400, &format!("'messages.1' : property '{name}' is unsupported")))
    })
}

/// The rules of its chat templates, and those of its API.
pub(crate) fn mistral() -> Mock {
    service(Vec::new(), vec![pays()], |body| {
        let all = messages(body);
        let is_counted = |it: &&Value| {
            it["role"] == "user" || it["role"] == "assistant" && it["tool_calls"].is_null()
        };
        let mut counted = all.iter().filter(is_counted).enumerate();
        let calls = all.iter().filter_map(|it| it["tool_calls"].as_array()).flatten();
        let mut ids = calls.map(|call| call["id"].as_str().unwrap());
        let (status, said) =
            if all.windows(2).any(|it| it[0]["role"] == "tool" && it[1]["role"] == "user") {
                (400, "Unexpected role 'user' after role 'tool'")
            } else if counted.any(|(at, it)| (it["role"] == "user") != (at % 2 == 0)) {
                (500, "conversation roles must alternate user and assistant roles")
            } else if ids.any(|id| id.len() != 9 || !id.chars().all(|c| c.is_ascii_alphanumeric()))
            {
                (400, "Tool call IDs should be alphanumeric strings with length 9!")
            } else {
                return None;
            };
        Some(Response::error(status, said))
    })
}

/// With a reasoning model.
pub(crate) fn openai_itself() -> Mock {
    service(Vec::new(), vec![pays()], |body| {
        let tools = body["tools"].as_array().map_or(&[][..], Vec::as_slice);
        let schemas = || tools.iter().map(|tool| &tool["function"]["parameters"]);
        let is_choice = |schema: &Value| {
            ["oneOf", "anyOf", "allOf", "enum", "const", "not"]
                .iter()
                .any(|it| schema.get(it).is_some())
        };
        let said = if body.get("max_tokens").is_some() {
            "Unsupported parameter: 'max_tokens' is not supported with this model. Use \
             'max_completion_tokens' instead."
        } else if body.get("temperature").is_some_and(|it| *it != 1.0) {
            "Unsupported value: 'temperature' does not support 0.2 with this model. Only the \
             default (1) value is supported."
        } else if tools.len() > 128 {
            "Invalid 'tools': array too long. Expected an array with maximum length 128, but got \
             an array with length 130 instead."
        } else if schemas().any(is_choice) {
            "Invalid schema for function 'pay': schema must have type 'object' and not have \
             'oneOf'/'anyOf'/'allOf'/'enum'/'const'/'not' at the top level."
        } else if schemas().any(lacks_items) {
            "Invalid schema for function 'pay': array schema missing items."
        } else {
            return None;
        };
        Some(Response::error(400, said))
    })
}

fn lacks_items(value: &Value) -> bool {
    match value {
        Value::Array(all) => all.iter().any(lacks_items),
        Value::Object(all) => {
            value["type"].to_string().contains("array") && !value["items"].is_object()
                || all.values().any(lacks_items)
        }
        _ => false,
    }
}
