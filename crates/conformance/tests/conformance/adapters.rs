//! The adapter kit, on sound adapters and on ones with a single fault.

use std::sync::Arc;

use countersign::protocol::event::RunFinished;
use countersign::protocol::{Event, Message, RunAgentInput, RunOutcome, RunWriter};
use countersign::{BoxError, BoxStream, Cancellation, ChatClient, Connection, Model, ModelRequest};
use countersign::{Piece, Recorder, Status};
use countersign_conformance::{ScriptedAgent, Verdict, check_connection, check_model};
use futures::{StreamExt, stream};
use serde_json::json;

use crate::rules;

/// Does what the kit asks for.
pub(crate) fn obliging(input: &RunAgentInput) -> Vec<Event> {
    let mut run = RunWriter::new(input);
    match (input.messages.last(), input.tools.as_deref()) {
        (Some(Message::Tool(result)), _) => run.text(result.content.text()),
        (_, Some([tool, ..])) => run.call("c", &tool.name, &json!({ "topic": "sky" })).unwrap(),
        _ => ["One, ", "two, ", "three"].into_iter().for_each(|word| run.text(word)),
    }
    run.finish()
}

fn sound() -> impl Connection {
    |input: RunAgentInput, _| stream::iter(obliging(&input))
}

/// A model that writes these pieces when it is offered a tool.
struct Calling(Vec<Piece>);

impl Model for Calling {
    fn generate(
        &self,
        request: ModelRequest,
        _: Cancellation,
    ) -> BoxStream<Result<Piece, BoxError>> {
        let pieces = match request.messages.last() {
            Some(Message::Tool(result)) => vec![Piece::Text(result.content.text().into())],
            _ if !request.tools.is_empty() => self.0.clone(),
            _ => vec![Piece::Reasoning("Easy".into()), Piece::Text("One, two".into())],
        };
        Box::pin(stream::iter(pieces).map(Ok))
    }
}

fn call(arguments: &[&str]) -> Calling {
    let arguments = arguments.iter().map(|text| Piece::Arguments((*text).into()));
    Calling([Piece::Call("look_up_code".into())].into_iter().chain(arguments).collect())
}

#[tokio::test(start_paused = true)]
async fn the_bridge_and_the_recorder_pass() {
    let report = check_model(call(&[r#"{"topic":"#, r#""sky"}"#])).await;
    report.assert_passed();
    assert_eq!(report.checks.len(), 6);
    check_connection(Recorder::new(sound(), std::io::sink())).await.assert_passed();
}

#[tokio::test(start_paused = true)]
async fn a_model_that_calls_no_tool_has_not_passed_the_round_trip() {
    let report = check_model(Calling(vec![Piece::Text("No".into())])).await;
    report.assert_clean();
    let skipped = report.checks.iter().filter(|check| check.verdict == Verdict::NotExercised);
    assert_eq!(skipped.count(), 3);
    assert!(std::panic::catch_unwind(|| report.assert_passed()).is_err());
}

#[tokio::test(start_paused = true)]
async fn pieces_that_are_repeated_or_out_of_order_are_found() {
    let twice = call(&[r#"{"topic":"sky"}"#; 2]);
    assert_eq!(rules(&check_model(twice).await), ["arguments-not-json"]);
    let nameless = Calling(vec![Piece::Arguments("{}".into())]);
    assert_eq!(rules(&check_model(nameless).await), ["adapter-failed"]);
}

#[tokio::test(start_paused = true)]
async fn a_connection_that_stalls_or_stays_open_is_found() {
    let stalls = |_, _| stream::pending::<Event>();
    assert_eq!(rules(&check_connection(stalls).await), ["adapter-failed"]);
    let lingers = |input: RunAgentInput, _| stream::iter(obliging(&input)).chain(stream::pending());
    assert_eq!(rules(&check_connection(lingers).await), ["stream-not-closed"]);
}

#[tokio::test(start_paused = true)]
async fn a_connection_that_makes_up_its_run_id_is_found() {
    let own_id = |mut input: RunAgentInput, _| {
        input.run_id = format!("own-{}", input.run_id).into();
        stream::iter(obliging(&input))
    };
    assert_eq!(rules(&check_connection(own_id).await), ["run-not-echoed"]);
}

#[tokio::test(start_paused = true)]
async fn a_cancelled_run_must_close_its_message() {
    let abrupt = |input: RunAgentInput, cancellation: Cancellation| {
        async_stream::stream! {
            for event in obliging(&input) {
                if cancellation.is_cancelled() {
                    let finished = RunFinished::new(&input.thread_id, &input.run_id);
                    yield finished.outcome(RunOutcome::Cancelled).into();
                    break;
                }
                yield event;
            }
        }
    };
    assert_eq!(rules(&check_connection(abrupt).await), ["left-open"]);
}

#[tokio::test(start_paused = true)]
async fn a_lock_that_a_dropped_run_keeps_is_found() {
    let turns = Arc::new(tokio::sync::Semaphore::new(1));
    let leaky = move |input: RunAgentInput, _| {
        let turns = turns.clone();
        async_stream::stream! {
            turns.acquire().await.unwrap().forget();
            for event in obliging(&input) {
                yield event;
            }
            turns.add_permits(1);
        }
    };
    assert_eq!(rules(&check_connection(leaky).await), ["broken-by-cancellation"]);
}

#[tokio::test]
async fn a_scripted_agent_fails_stalls_and_runs_out() {
    let agent = ScriptedAgent::new().fails("Overloaded").stalls("So far");
    let chat = ChatClient::builder(agent.clone()).build().unwrap();
    let failure = |status: &Status| format!("{status:?}");
    assert!(failure(chat.send("Hi").await.unwrap().status()).contains("Overloaded"));

    let mut updates = chat.updates();
    let stop = async {
        let has_text =
            |update| matches!(update, countersign::Update::Event(Event::TextMessageContent(_)));
        while !has_text(updates.next().await.unwrap()) {}
        chat.stop().await.unwrap()
    };
    let (_, stopped) = tokio::join!(chat.retry(), stop);
    assert_eq!((stopped.status(), stopped.text()), (&Status::Cancelled, "So far"));

    assert!(failure(chat.send("More").await.unwrap().status()).contains("no run left"));
    assert_eq!(agent.requests().len(), 3);
}
