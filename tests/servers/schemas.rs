//! A tool's schema reaches the model whole, in keywords that every server takes.

use std::io::{Read, Write};
use std::net::TcpStream;

use schemars::JsonSchema;
use serde_json::{Value, json};

use crate::harness::*;
use crate::mock::{Mock, Response};
use crate::process::Process;
use crate::services::openai_itself;

/// The function as OpenAI accepted it.
async fn offered(schema: Value) -> Value {
    let mock = openai_itself();
    assert_eq!(Chat::with_schema(openai(&mock), schema).send("Hello").await.text(), "Done");
    mock.body(0)["tools"][0]["function"].take()
}

#[tokio::test]
async fn a_choice_at_the_top_becomes_one_object_and_its_forms_are_told() {
    let text = json!({ "type": "string" });
    let card = json!({ "kind": { "const": "card" }, "number": text, "note": text });
    let function = offered(json!({ "type": "object", "oneOf": [
        { "properties": card, "required": ["kind", "number"], "description": "By card" },
        { "properties": { "kind": { "const": "cash" } }, "required": ["kind"] },
    ] }))
    .await;
    let kind = json!({ "type": "string", "enum": ["card", "cash"] });
    let properties = json!({ "kind": kind, "number": text, "note": text });
    let one = json!({ "type": "object", "properties": properties, "required": ["kind"] });
    assert_eq!(function["parameters"], one);
    let told = "Pays\nGive the arguments in one of these forms:\n\
        - kind=\"card\", number, optional note: By card\n- kind=\"cash\"";
    assert_eq!(function["description"], told);
}

#[tokio::test]
async fn the_gate_still_holds_a_call_to_the_choice() {
    let properties = json!({ "n": { "type": "integer" }, "to": true, "iban": true });
    let forms = json!([{ "required": ["to"] }, { "required": ["iban"] }]);
    let schema =
        json!({ "type": "object", "allOf": [{ "properties": properties }], "anyOf": forms });
    let mock = openai_itself();
    let chat = Chat::with_schema(openai(&mock), schema);
    let turn = chat.send("Pay").await;
    assert_eq!((turn.text(), turn.calls().len(), chat.paid()), ("Done", 1, json!([])));
    let function = &mock.body(0)["tools"][0]["function"];
    assert_says(function["description"].as_str().unwrap(), "forms:\n- to\n- iban");
    assert_eq!(function["parameters"]["properties"]["n"], json!({ "type": "integer" }));
}

#[tokio::test]
async fn every_array_has_items() {
    let pair =
        json!({ "type": "array", "prefixItems": [{ "type": "string" }, { "type": "array" }] });
    let properties = json!({ "any": { "type": ["array", "null"] }, "pair": pair });
    let function = offered(json!({ "type": "object", "properties": properties })).await;
    let sent = &function["parameters"]["properties"];
    assert_eq!(sent["any"]["items"], json!({}));
    let either = json!([{ "type": "string" }, { "type": "array", "items": {} }]);
    assert_eq!(sent["pair"]["items"], json!({ "anyOf": either }));
    assert_says(sent["pair"]["description"].as_str().unwrap(), "in order");
}

#[derive(JsonSchema)]
#[allow(dead_code, reason = "only its schema is used")]
struct Order {
    speed: Speed,
    method: Method,
    #[schemars(range(min = 1, max = 9))]
    count: i32,
}

/// How soon
#[derive(JsonSchema)]
#[allow(dead_code, reason = "only its schema is used")]
enum Speed {
    /// Today
    Fast,
    /// Next week
    Slow,
}

#[derive(JsonSchema)]
#[allow(dead_code, reason = "only its schema is used")]
enum Method {
    /// On delivery
    Cash,
    /// In advance
    Card { number: String },
}

async fn order_for_ollama() -> Value {
    let mock = Mock::playing([Response::lines([json!({ "content": "Hi" })]).done(9)]);
    Chat::with_schema(ollama(&mock), json!(schemars::schema_for!(Order))).send("Hello").await;
    mock.body(0)
}

#[track_caller]
fn assert_whole(tool: &Value) {
    let Value::Object(seen) = &tool["function"]["parameters"]["properties"] else {
        panic!("{tool}")
    };
    let about = r#"How soon ("Fast": Today; "Slow": Next week)"#;
    assert_eq!(
        seen["speed"],
        json!({ "type": "string", "enum": ["Fast", "Slow"], "description": about })
    );
    let [cash, card] = [0, 1].map(|at| &seen["method"]["anyOf"][at]);
    assert_eq!(*cash, json!({ "type": "string", "enum": ["Cash"], "description": "On delivery" }));
    assert_eq!(card["properties"]["Card"]["properties"]["number"]["type"], "string");
    assert_eq!(card["required"], json!(["Card"]));
    assert_eq!(seen["count"]["description"], "(minimum: 1, maximum: 9)");
}

#[tokio::test]
async fn a_documented_enum_is_sent_in_keywords_that_ollama_keeps() {
    assert_whole(&order_for_ollama().await["tools"][0]);
}

#[tokio::test]
async fn ollama_itself_shows_its_model_the_whole_of_a_documented_enum() {
    let template = "{{ range .Tools }}{{ json . }}{{ end }}{{ range .Messages }}{{ end }}";
    let Some(process) = Process::ollama_with(template) else { return };
    let mut body = order_for_ollama().await;
    (body["stream"], body["_debug_render_only"]) = (false.into(), true.into());
    body["options"] = json!({ "num_ctx": 1024 });

    let (body, mut reply) = (body.to_string(), String::new());
    let mut socket = TcpStream::connect(&process.url["http://".len()..]).unwrap();
    let head = format!("Host: 127.0.0.1\r\nContent-Length: {}", body.len());
    write!(socket, "POST /api/chat HTTP/1.0\r\n{head}\r\n\r\n{body}").unwrap();
    socket.read_to_string(&mut reply).unwrap();
    let shown: Value = serde_json::from_str(reply.split_once("\r\n\r\n").unwrap().1).unwrap();
    let prompt = shown["_debug_info"]["rendered_template"].as_str().expect(&reply);
    assert_whole(&serde_json::from_str(prompt).expect(prompt));
}
