//! Answers that must fit a schema.

use std::sync::{Arc, Mutex};

use countersign::*;
use serde_json::{Value, json};

use crate::harness::*;

#[derive(Debug, PartialEq, serde::Deserialize, schemars::JsonSchema)]
struct City {
    name: String,
    people: u32,
}

const LISBON: &str = r#"{"name": "Lisbon", "people": 545000}"#;

fn says(h: &Harness, text: &str) {
    h.plays(run([chunk("m-$run", text)], Value::Null));
}

fn number() -> Value {
    json!({"type": "integer"})
}

#[tokio::test(start_paused = true)]
async fn a_type_goes_in_and_a_value_comes_out_for_that_turn_alone() {
    let h = Harness::default();
    let chat = h.chat();
    for text in [LISBON, &format!("```json\n{LISBON}\n```\n")] {
        says(&h, text);
        assert_eq!(chat.ask("Which?").await, Ok(City { name: "Lisbon".into(), people: 545_000 }));
    }
    let input = json!(h.input());
    let schema = &input["forwardedProps"]["countersign.outputSchema"];
    assert_eq!(schema["required"], json!(["name", "people"]));
    assert_eq!(input["context"][0]["value"], schema.to_string());

    let turn = chat.send("Thanks").await.unwrap();
    assert_eq!(turn.output_as::<City>().unwrap_err().code(), "no-output");
    assert_eq!((h.input().context, h.input().forwarded_props), (Some(vec![]), Some(json!({}))));
}

#[tokio::test(start_paused = true)]
async fn an_answer_that_does_not_fit_is_an_error_and_the_thread_is_as_it_was() {
    let h = Harness::default();
    let chat = h.chat();
    chat.send("Hello").await.unwrap();
    let before = chat.snapshot().await.unwrap();
    for (text, problem) in [
        (r#"{"name": "Lisbon"}"#, r#""people" is a required"#),
        ("Lisbon!", r#"it began "Lisbon!""#),
        ("", "it is empty"),
    ] {
        let state = json!({"type": "STATE_SNAPSHOT", "snapshot": {"n": 1}});
        h.plays(run([state, chunk("m-$run", text)], Value::Null));
        let error = chat.ask::<City>("Which?").await.unwrap_err();
        assert_eq!(error.code(), "invalid-output");
        assert_holds(&error.to_string(), problem);
        assert_eq!(chat.snapshot().await.unwrap(), before);
    }
    assert_eq!(h.stored().await.snapshot(), before);
    chat.regenerate().await.unwrap();
    assert_eq!(h.sent(), ["user: Hello"]);
}

#[tokio::test(start_paused = true)]
async fn a_turn_that_made_a_call_is_kept_when_its_answer_does_not_fit_and_can_be_regenerated() {
    let h = Harness::default();
    let chat = h.chat();
    h.proposes(&[("look", "{}")]);
    let turn = chat.send_with_schema("How many?", number()).await.unwrap();
    assert_eq!(
        (failure(&turn).0, outcomes(&turn)),
        (FailureKind::InvalidOutput, vec![Outcome::Done])
    );
    assert_eq!(turn.output_as::<u8>().unwrap_err().code(), "invalid-output");
    says(&h, "3");
    assert_eq!(chat.regenerate().await.unwrap().output_as(), Ok(3));
}

#[tokio::test(start_paused = true)]
async fn the_schema_holds_across_a_question_and_a_restart() {
    let h = Harness::default();
    h.proposes(&[("pay", "{}")]);
    let error = h.chat().ask::<Option<u8>>("Pay, and say how much").await.unwrap_err();
    assert_holds(&error.to_string(), "a question is open");

    let chat = h.chat();
    says(&h, "null");
    let turn = decide(&chat, &chat.settled().await.unwrap(), 0, Decision::approve()).await;
    assert_eq!(turn.output(), Some(&Value::Null));
    assert_eq!(serde_json::from_value::<Turn>(json!(turn)).unwrap(), turn);
    assert_eq!(h.stored().await.turn(), turn);
}

#[tokio::test(start_paused = true)]
async fn an_agent_may_give_the_value_as_its_runs_result() {
    let h = Harness::default();
    let mut events = run([chunk("m", "Here you are.")], Value::Null);
    events[2]["result"] = json!(7);
    h.plays(events);
    assert_eq!(h.chat().ask("How many?").await, Ok(7));
}

#[tokio::test(start_paused = true)]
async fn a_schema_that_cannot_be_used_is_refused_before_anything_is_declined() {
    let h = Harness::default();
    let chat = h.chat();
    h.proposes(&[("pay", "{}")]);
    let turn = chat.send("Pay").await.unwrap();
    for schema in
        [json!({"type": "nothing"}), json!("text"), json!({"$ref": "file:///x"}), nested(200)]
    {
        assert_eq!(chat.send_with_schema("x", schema).await.unwrap_err().code(), "invalid-schema");
    }
    assert_eq!(chat.settled().await.unwrap(), turn);
}

#[tokio::test(start_paused = true)]
async fn a_model_gets_the_schema_and_reads_of_it_after_the_message() {
    struct Spy(Arc<Mutex<Vec<ModelRequest>>>);
    impl Model for Spy {
        fn generate(
            &self,
            request: ModelRequest,
            _: Cancellation,
        ) -> BoxStream<Result<Piece, BoxError>> {
            self.0.lock().unwrap().push(request);
            Box::pin(futures::stream::iter([Ok(Piece::Text("4".into()))]))
        }
    }
    let requests = Arc::default();
    let chat = ChatClient::builder(Bridge::new(Spy(Arc::clone(&requests)))).build().unwrap();
    chat.send_with_schema("2 + 2?", number()).await.unwrap();
    assert_eq!(outline(&chat.snapshot().await.unwrap().messages), ["user: 2 + 2?", "assistant: 4"]);

    let request = requests.lock().unwrap().remove(0);
    assert_eq!(request.output_schema, Some(number()));
    let prompt = "user: 2 + 2?\n\nGive your final answer as JSON alone, which must fit this JSON Schema: {\"type\":\"integer\"}";
    assert_eq!(outline(&request.messages), [prompt]);
}

#[tokio::test(start_paused = true)]
async fn a_stored_thread_has_the_schema_of_its_latest_turn() {
    let h = Harness::default();
    let chat = h.chat();
    says(&h, "7");
    chat.send_with_schema("How many?", number()).await.unwrap();
    assert_eq!(h.stored().await.schema(), Some(&number()));
    chat.send("Thanks").await.unwrap();
    assert_eq!(h.stored().await.schema(), None);
}
