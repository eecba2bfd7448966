//! Scripted connections, and ways to run them.

use countersign::protocol::{Event, Format, Pipeline, RunAgentInput, RunWriter};
use countersign::{Cancellation, Connection};
use countersign_http::{Endpoint, Guard, Listener, RequestError};
use futures::StreamExt;

pub(crate) fn input() -> RunAgentInput {
    RunAgentInput::new("thread", "run", Vec::new())
}

/// A whole run that answers [`input`].
pub(crate) fn greeting() -> Vec<Event> {
    let mut run = RunWriter::new(&input());
    run.text("Héllo");
    run.finish()
}

pub(crate) fn playing(events: Vec<Event>) -> impl Connection {
    move |_, _| futures::stream::iter(events.clone())
}

pub(crate) fn encoded(format: Format, events: &[Event]) -> Vec<u8> {
    let mut bytes = Vec::new();
    events.iter().for_each(|event| format.encode(event, &mut bytes));
    bytes
}

/// Returns the URL.
pub(crate) async fn serve(endpoint: Endpoint, guard: Guard) -> String {
    let listener = Listener::bind("127.0.0.1:0".parse().unwrap(), guard).await.unwrap();
    let url = format!("http://{}", listener.address());
    tokio::spawn(listener.serve(endpoint));
    url
}

/// The events of one run, and the error that ended it.
pub(crate) async fn run(agent: &impl Connection) -> (Vec<Event>, Option<RequestError>) {
    let (cancellation, _guard) = Cancellation::new();
    let mut frames = agent.connect(input(), cancellation);
    let mut pipeline = Pipeline::new();
    let mut events = Vec::new();
    while let Some(frame) = frames.next().await {
        match frame {
            Ok(frame) => pipeline.push(frame, |event| events.push(event)).unwrap(),
            Err(error) => return (events, Some(*error.downcast().unwrap())),
        }
    }
    (events, None)
}

pub(crate) async fn assert_greets(agent: &impl Connection) {
    let (events, error) = run(agent).await;
    assert!(error.is_none(), "{error:?}");
    assert_eq!(events, greeting());
}

pub(crate) async fn failure(agent: &impl Connection) -> RequestError {
    run(agent).await.1.expect("the run should fail")
}

#[track_caller]
pub(crate) fn assert_mentions(text: impl ToString, parts: &[&str]) {
    let text = text.to_string();
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in {text:?}");
    }
}
