//! An answer that must fit a schema, and one that is regenerated.

use countersign::{Model, Piece};
use countersign_models::Server;
use serde_json::{Value, json};

use crate::harness::*;
use crate::mock::{Mock, Response};

const FITS: &str = r#"{"receipt": 981}"#;

fn says(text: &str) -> Response {
    Response::words(&[text])
}

async fn format_for(schema: Value) -> Value {
    let mock = Mock::playing([says(FITS)]);
    pieces(&openai(&mock), asking("Hi").output_schema(schema)).await;
    mock.body(0)["response_format"]["json_schema"].clone()
}

#[tokio::test]
async fn each_server_gets_the_schema_by_its_own_option() {
    let mut closed = receipt();
    closed["additionalProperties"] = false.into();
    let format = json!({ "name": "answer", "schema": closed, "strict": true });
    assert_eq!(format_for(receipt()).await, format);

    let mock = Mock::playing([Response::lines([json!({ "content": FITS })]).done(9)]);
    assert_eq!(text(&pieces(&ollama(&mock), asking("Hi").output_schema(receipt())).await), FITS);
    assert_eq!(mock.body(0)["format"], receipt());
}

#[tokio::test]
async fn a_schema_is_strict_only_where_that_changes_nothing() {
    let holding = |it| json!({ "type": "object", "properties": { "a": it }, "required": ["a"] });
    let cases = [
        (holding(json!({ "type": "array", "items": receipt() })), true),
        (holding(json!({ "anyOf": [receipt(), { "type": "null" }] })), true),
        (json!({ "type": "array", "items": receipt() }), false),
        (holding(json!({ "type": "object", "properties": { "b": { "type": "null" } } })), false),
        (holding(json!({ "type": "object", "additionalProperties": receipt() })), false),
        (holding(json!({})), false),
    ];
    for (schema, is_strict) in cases {
        let format = format_for(schema.clone()).await;
        assert_eq!(format["strict"] == true, is_strict, "{schema}");
        assert_eq!(format["schema"] == schema, !is_strict, "{schema}");
    }
}

#[tokio::test]
async fn with_tools_a_call_or_an_answer_that_fits_takes_one_request() {
    let calling = [json!({ "content": "Paying." }), call(json!({}), "pay", "{}")];
    let mock = Mock::playing([Response::deltas(calling, "tool_calls"), says(FITS)]);
    let called =
        [Piece::Text("Paying.".into()), Piece::Call("pay".into()), Piece::Arguments("{}".into())];
    assert_eq!(pieces(&openai(&mock), paying("Pay")).await, called);
    assert_eq!(text(&pieces(&openai(&mock), paying("Pay")).await), FITS);
    assert!(mock.chats().iter().all(|it| it.body.get("response_format").is_none()));
}

#[tokio::test]
async fn with_tools_an_answer_that_does_not_fit_is_replaced_by_one_under_the_schema() {
    for unfit in ["Done.", r#"{"receipt": "981"}"#] {
        let mock = Mock::playing([says(unfit), says(FITS)]);
        assert_eq!(text(&pieces(&openai(&mock), paying("Pay")).await), FITS);
        let (free, held) = (mock.body(0), mock.body(1));
        assert_eq!((&held["messages"], &held["tools"]), (&free["messages"], &free["tools"]));
        assert_eq!(
            [&held["tool_choice"], &held["response_format"]["type"]],
            ["none", "json_schema"]
        );
    }
}

#[tokio::test]
async fn a_server_that_refuses_the_option_is_asked_without_tools_and_then_without_it() {
    let no = || Response::error(400, "response_format is unavailable");
    let mock = Mock::playing([says("Done."), no(), no(), says(FITS)]);
    let reply = pieces(&openai(&mock), paying("Pay")).await;
    let has = |at, field| mock.body(at).get(field).is_some();
    let sent = [2, 3].map(|at| ["tools", "tool_choice", "response_format"].map(|it| has(at, it)));
    assert_eq!(sent, [[false, false, true], [false; 3]]);
    assert!(matches!(&reply[0], Piece::Notice(it) if it.contains("(response_format is unavail")));
    assert_eq!(text(&reply), FITS);
}

#[tokio::test]
async fn a_regenerated_answer_is_neither_greedy_nor_drawn_from_the_same_seed() {
    let mock = Mock::answering(|_| says("Hi"));
    let (greedy, warm) = (openai(&mock).temperature(0.0), openai(&mock).temperature(0.2));
    for (model, attempt) in [(greedy.clone().seed(7), 0), (greedy.seed(7), 2), (warm, 1)] {
        pieces(&model, asking("Hi").attempt(attempt)).await;
    }
    let sent = [0, 1, 2].map(|at| json!([mock.body(at)["temperature"], mock.body(at)["seed"]]));
    assert_eq!(json!(sent), json!([[0.0, 7], [0.7, 9], [0.2, null]]));
}

#[test]
fn a_models_name_has_no_folder() {
    let server = Server::ollama("http://localhost:1").unwrap();
    assert_eq!(Model::name(&server.model("/home/ada/small.gguf")).unwrap(), "small.gguf");
    assert_eq!(Model::name(&server.model("qwen3:8b")).unwrap(), "qwen3:8b");
}
