//! Both models under the adapter test kit.

use countersign_conformance::check_model;
use serde_json::{Value, json};

use crate::harness::{call, ollama, openai};
use crate::mock::{Mock, Request, Response};

/// Repeats a result, or else calls the kit's tool, or else talks.
fn reply(request: &Request) -> Vec<Value> {
    let last = request.body["messages"].as_array().and_then(|all| all.last());
    match last {
        Some(result) if result["role"] == "tool" => vec![json!({ "content": result["content"] })],
        _ if request.body["tools"].is_array() => {
            vec![call(json!({}), "look_up_code", json!({ "topic": "sky" }))]
        }
        _ => ["One", " two", " three"].map(|text| json!({ "content": text })).into(),
    }
}

#[tokio::test]
async fn the_openai_model_passes() {
    let mock = Mock::answering(|request| Response::deltas(reply(request), "stop"));
    check_model(openai(&mock)).await.assert_passed();
}

#[tokio::test]
async fn the_ollama_model_passes() {
    let mock = Mock::answering(|request| Response::lines(reply(request)).done(9));
    check_model(ollama(&mock)).await.assert_passed();
}
