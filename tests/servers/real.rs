//! SmolLM2-135M: served by llama-server and Ollama themselves, and in process.

use countersign::protocol::message::{AssistantMessage, FunctionCall, ToolMessage};
use countersign::protocol::{Event, Message, ToolCall};
use countersign::{Bridge, ChatClient, Decision, Model, Outcome, Piece, Status, Tool, Update};
use countersign_models::{LocalModel, ServedModel, Server};
use futures::StreamExt;
use serde_json::{Value, json};

use crate::harness::*;
use crate::process::{CONTEXT_SIZE, Process, weights_unless_skipped};

#[tokio::test(flavor = "multi_thread")]
async fn llama_server_streams_is_stopped_and_carries_a_call() {
    let Some(process) = Process::llama_server() else { return };
    let model = Server::openai(&format!("{}/v1", process.url)).unwrap().only_model();
    assert!(model.is_local().await);
    let model = model.temperature(0.0).local_only();

    is_stopped_mid_reply(&model).await;
    process.await_log("cancel task");
    does_what_every_server_must(&model).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn ollama_streams_is_stopped_and_carries_a_call() {
    let Some(process) = Process::ollama() else { return };
    let server = Server::ollama(&process.url).unwrap();
    let model = server.only_model().temperature(0.0).context_size(CONTEXT_SIZE).local_only();
    assert!(model.is_local().await && server.model("small").is_local().await);
    assert!(!server.model("missing").is_local().await);

    is_stopped_mid_reply(&model).await;
    process.await_log("\"/api/chat\"");
    does_what_every_server_must(&model).await;

    let said = failure(&Chat::new(server.model("missing")).send("Hello").await);
    assert_says(&said, r#"has no model "missing". It has small:latest."#);

    let imitation = Server::openai(&format!("{}/v1", process.url)).unwrap();
    let model = imitation.model("small").temperature(0.0);
    assert!(!model.is_local().await);
    carries_a_call_through_approval(&model).await;
    goes_on_after_a_pdf(&model).await;
    calls_and_then_answers_by_a_schema(&model).await;
    let mut chat = Chat::with_tools(model.reply_limit(1), []);
    chat.send("the ".repeat(3000)).await;
    assert_says(&chat.notices(), "seems to have cut the prompt");
}

#[tokio::test]
async fn in_process_an_answer_fits_its_schema_and_a_regenerated_one_differs() {
    let Some(weights) = weights_unless_skipped() else { return };
    let model =
        LocalModel::load(weights.to_str().unwrap(), |_| {}).unwrap().reply_limit(32).seed(1);
    answers_by_awkward_schemas(&model).await;

    let city = json!({ "type": "object", "properties": { "city": { "type": "string" } }, "required": ["city"] });
    let request =
        asking("Which city is the capital of France? Answer in JSON.").output_schema(city);
    assert_eq!(text(&pieces(&model, request).await), r#"{"city": "Paris"}"#);

    let story =
        async |attempt| text(&pieces(&model, asking("Tell a story.").attempt(attempt)).await);
    let [first, second, third] = [story(0).await, story(1).await, story(2).await];
    assert!(first != second && second != third && first == story(0).await, "{first}\n{second}");
}

fn is_text(update: &Update) -> bool {
    matches!(update, Update::Event(Event::TextMessageContent(_)))
}

async fn does_what_every_server_must(model: &ServedModel) {
    streams_a_reply(model).await;
    carries_a_call_through_approval(model).await;
    takes_a_schema_that_no_grammar_can_hold(model).await;
    runs_no_call_that_was_cut_off(model).await;
    says_that_it_cannot_see(model).await;
    goes_on_after_a_pdf(model).await;
    calls_and_then_answers_by_a_schema(model).await;
    answers_by_awkward_schemas(&model.clone().reply_limit(64)).await;
    goes_on_after_what_cannot_fit(model).await;
}

async fn streams_a_reply(model: &ServedModel) {
    let mut chat = Chat::with_tools(model.clone().reply_limit(16), []);
    let turn = chat.send("What is the capital of France?").await;
    assert_eq!(*turn.status(), Status::Idle);
    assert_says(turn.text(), "Paris");
    let usage = chat.client.snapshot().await.unwrap().usage.remove(0);
    assert!(usage.input_tokens > Some(7) && usage.output_tokens > Some(1), "{usage:?}");
    assert!(chat.queued().filter(is_text).count() > 1);
}

async fn is_stopped_mid_reply(model: &ServedModel) {
    let mut chat = Chat::with_tools(model.clone(), []);
    let client = chat.client.clone();
    let sending =
        tokio::spawn(async move { client.send("Write a very long story about a fox.").await });
    loop {
        match chat.updates.next().await.unwrap() {
            Update::Status(Status::Failed(failure)) => panic!("{failure}"),
            update if is_text(&update) => break,
            _ => {}
        }
    }
    let turn = chat.client.stop().await.unwrap();
    assert_eq!((turn.status(), turn.text().is_empty()), (&Status::Cancelled, false));
    assert_eq!(sending.await.unwrap().unwrap(), turn);
}

async fn carries_a_call_through_approval(model: &ServedModel) {
    let chat = Chat::new(model.clone().reply_limit(48));
    let turn = chat.send("Pay 25").await;
    assert_eq!((turn.interrupts().len(), chat.paid()), (1, json!([])), "{turn:?}");

    let turn = chat.client.resolve(turn.interrupts()[0].id(), Decision::approve()).await.unwrap();
    assert_eq!(*turn.status(), Status::Idle, "{turn:?}");
    assert_eq!((turn.calls()[0].outcome, chat.paid()), (Some(Outcome::Done), json!([{ "n": 25 }])));
    // Only the tool's result has this number.
    assert_says(turn.text(), "981");
}

async fn takes_a_schema_that_no_grammar_can_hold(model: &ServedModel) {
    let to = json!({ "type": "string", "pattern": "[a-z]+" });
    let pair = json!({ "type": "array", "prefixItems": [{ "const": 1 }, { "type": "array" }] });
    let properties =
        json!({ "n": { "type": ["integer", "null"] }, "to": to, "note": true, "pair": pair });
    let forms = json!([{ "required": ["n"] }, { "required": ["to"] }]);
    let schema = json!({ "type": "object", "properties": properties, "anyOf": forms });
    let turn = Chat::with_schema(model.clone().reply_limit(48), schema).send("Pay 25").await;
    assert_eq!(*turn.status(), Status::Waiting, "{turn:?}");
}

async fn runs_no_call_that_was_cut_off(model: &ServedModel) {
    // The limit falls after the digits 2 and 5.
    let chat = ChatClient::builder(Bridge::new(model.clone().reply_limit(21))).run_limit(1);
    let schema = json!({ "type": "object", "properties": { "n": { "type": "integer" } } });
    let chat = chat.tool(Tool::manual("pay", "Pays", schema)).build().unwrap();
    let turn = chat.send("Pay 2512").await.unwrap();
    // llama-server sends what there is of the call, and Ollama none of it.
    match turn.calls() {
        [call] => assert_says(call.result.as_ref().unwrap(), "not valid JSON"),
        _ => assert_says(&failure(&turn), "ran out of tokens"),
    }
}

async fn says_that_it_cannot_see(model: &ServedModel) {
    let mut chat = Chat::with_tools(model.clone().reply_limit(1), []);
    assert_eq!(*chat.send(picture()).await.status(), Status::Idle);
    assert_says(&chat.notices(), "did not see it");
}

async fn goes_on_after_a_pdf(model: &ServedModel) {
    let chat = Chat::with_tools(model.clone().reply_limit(1), []);
    assert_says(&failure(&chat.send(pdf()).await), "the attachment (File: a.pdf");
    assert_eq!(*chat.send("Hello").await.status(), Status::Idle);
}

/// Given both the tools and the schema at once, neither server lets the model call.
async fn calls_and_then_answers_by_a_schema(model: &ServedModel) {
    let (model, mut request) = (model.clone().reply_limit(48), paying("Pay 25"));
    assert!(pieces(&model, request.clone()).await.contains(&Piece::Call("pay".into())));

    let call = ToolCall::new("c", FunctionCall::new("pay", r#"{"n": 25}"#));
    request.messages.push(Message::Assistant(AssistantMessage::new("a").tool_calls(vec![call])));
    request.messages.push(Message::Tool(ToolMessage::new("t", "c", "receipt 981")));
    let answer = text(&pieces(&model, request).await);
    assert_eq!(serde_json::from_str(&answer).ok(), Some(json!({ "receipt": 981 })), "{answer}");
}

/// As it stands, this pattern crashes Ollama, and makes llama-server drop its grammar.
async fn answers_by_awkward_schemas(model: &impl Model) {
    let word = json!({ "type": "string", "enum": ["a1", "b"], "pattern": r"^(?=a)\w+$" });
    let exactly =
        |n: u8, items| json!({ "type": "array", "items": items, "minItems": n, "maxItems": n });
    let mut schema = exactly(2, exactly(1, json!({ "$ref": "#/$defs/word" })));
    schema["$defs"] = json!({ "word": word });
    let answer = text(&pieces(model, asking("Hello").output_schema(schema)).await);
    let words: [[Value; 1]; 2] = serde_json::from_str(&answer).expect(&answer);
    assert!(words.iter().all(|[word]| word == "a1" || word == "b"), "{answer}");
}

/// This text takes twice the tokens that its length suggests, so only the server can tell.
async fn goes_on_after_what_cannot_fit(model: &ServedModel) {
    let mut chat = Chat::with_tools(model.clone().reply_limit(1), []);
    let turn = chat.send("q z ".repeat(600)).await;
    assert_says(
        &failure(&turn),
        "does not fit in the model's context, even with all else left out",
    );
    assert_eq!(*chat.send("Hello").await.status(), Status::Idle);
    assert_says(&chat.notices(), "no longer sees the first turn");
}
