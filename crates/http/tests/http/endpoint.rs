//! What an endpoint makes of each kind of request, and of each way a connection can behave.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use axum::Router;
use axum::body::{Body, to_bytes};
use axum::http::Request;
use axum::http::request::Builder;
use axum::response::Response;
use countersign::protocol::event::{Custom, RunError, StateSnapshot, TextMessageEnd};
use countersign::protocol::{Event, Format, Frame, Limit, Limits, RunAgentInput, RunWriter};
use countersign::{BoxError, Cancellation, Connection};
use countersign_http::{Endpoint, Guard, RemoteAgent};
use futures::{StreamExt, stream};
use tokio::sync::mpsc;
use tower::ServiceExt;

use crate::agents::{
    assert_greets, assert_mentions, encoded, greeting, input, playing, run, serve,
};

pub(crate) fn post() -> Builder {
    Request::post("/").header("content-type", "application/json")
}

pub(crate) fn valid_body() -> Body {
    serde_json::to_vec(&input()).unwrap().into()
}

pub(crate) async fn send(
    routes: impl Into<Router>,
    request: Builder,
    body: impl Into<Body>,
) -> Response {
    routes.into().oneshot(request.body(body.into()).unwrap()).await.unwrap()
}

async fn bytes(response: Response) -> Vec<u8> {
    to_bytes(response.into_body(), usize::MAX).await.unwrap().into()
}

fn greeter() -> Endpoint {
    Endpoint::new(playing(greeting()))
}

fn never_run() -> Endpoint {
    Endpoint::new(|_, _| -> stream::Empty<Event> { panic!("a refused request started a run") })
}

fn start_then_hang() -> impl futures::Stream<Item = Event> {
    stream::iter(greeting()).take(1).chain(stream::pending())
}

#[tokio::test]
async fn our_client_and_server_agree_in_both_formats() {
    let url = serve(greeter(), Guard::new()).await;
    for protobuf in [false, true] {
        assert_greets(&RemoteAgent::builder(&url).protobuf(protobuf).build().unwrap()).await;
    }
}

#[tokio::test]
async fn protobuf_is_sent_only_when_accept_names_it() {
    for (accept, format) in [
        ("text/event-stream", Format::Sse),
        ("*/*", Format::Sse),
        ("text/html", Format::Sse),
        ("application/vnd.ag-ui.event+proto; q=0, */*", Format::Sse),
        ("application/vnd.ag-ui.event+proto", Format::Protobuf),
        ("text/event-stream, Application/Vnd.AG-UI.Event+Proto;q=0.1", Format::Protobuf),
    ] {
        let response = send(greeter(), post().header("accept", accept), valid_body()).await;
        assert_eq!(response.headers()["content-type"], format.media_type(), "{accept}");
        assert_eq!(bytes(response).await, encoded(format, &greeting()));
    }
}

#[tokio::test]
async fn bad_input_gets_a_status_and_no_stream() {
    let form = Request::post("/").header("content-type", "text/plain");
    let in_pieces = Body::from_stream(stream::repeat(Ok::<_, std::convert::Infallible>("    ")));
    for (request, body, status, named) in [
        (post(), Body::from("{"), 400, "RunAgentInput"),
        (post(), Body::from(r#"{"threadId":"t","messages":[]}"#), 400, "runId"),
        (form, valid_body(), 415, "application/json"),
        (
            post(),
            Body::from(" ".repeat(101)),
            413,
            "body limit of 100 bytes; raise it with Limit::Body",
        ),
        (post(), in_pieces, 413, "body limit of 100 bytes; raise it with Limit::Body"),
        (Request::get("/"), Body::empty(), 405, ""),
    ] {
        let response =
            send(never_run().limits(Limits::new().with(Limit::Body, 100)), request, body).await;
        assert_eq!(response.status(), status);
        assert_mentions(String::from_utf8(bytes(response).await).unwrap(), &[named]);
    }
}

#[tokio::test]
async fn a_body_counts_as_what_it_expands_to() {
    let state = vec![r#"{"":0}"#; 100].join(",");
    let body = format!(r#"{{"threadId":"thread","runId":"run","messages":[],"state":[{state}]}}"#);
    let within = |bytes| Limits::new().with(Limit::Expansion, bytes);
    let refusal = send(never_run().limits(within(10_000)), post(), body.clone()).await;
    assert_eq!(refusal.status(), 413);
    assert_mentions(String::from_utf8(bytes(refusal).await).unwrap(), &["Limit::Expansion"]);
    assert_eq!(send(greeter().limits(within(200_000)), post(), body).await.status(), 200);
}

#[tokio::test]
async fn the_connections_events_meet_the_endpoints_limits() {
    let mut calls = RunWriter::new(&input());
    for id in ["a", "b"] {
        calls.call(id, "pay", &serde_json::json!({})).unwrap();
    }
    let calls = Vec::from_iter(calls.finish());
    for (most, code) in [(1, Some("limit")), (2, None)] {
        let limits = Limits::new().with(Limit::OpenCalls, most);
        let url = serve(Endpoint::new(playing(calls.clone())).limits(limits), Guard::new()).await;
        match run(&RemoteAgent::new(url).unwrap()).await.0.pop().unwrap() {
            Event::RunError(error) => assert_eq!(error.code.as_deref(), code, "{error:?}"),
            last => assert!(code.is_none() && matches!(last, Event::RunFinished(_)), "{last:?}"),
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_body_that_stalls_is_given_up_on() {
    let stalled = Body::from_stream(stream::pending::<Result<Vec<u8>, BoxError>>());
    assert_eq!(send(never_run(), post(), stalled).await.status(), 408);
}

#[tokio::test]
async fn unknown_material_in_the_input_does_not_stop_the_run() {
    let body =
        r#"{"threadId":"thread","runId":"run","novel":1,"messages":[{"id":"m","role":"novel"}]}"#;
    let response = send(greeter(), post(), body).await;
    assert_eq!(bytes(response).await, encoded(Format::Sse, &greeting()));
}

/// The events before the closing `RUN_ERROR`, and that error in full. The stream must be valid.
async fn failed_run(connection: impl Connection) -> (Vec<Event>, RunError) {
    failure_of(Endpoint::new(connection).reveal_errors(|_| true)).await
}

async fn failure_of(endpoint: Endpoint) -> (Vec<Event>, RunError) {
    let url = serve(endpoint, Guard::new()).await;
    let (mut events, error) = run(&RemoteAgent::new(url).unwrap()).await;
    assert!(error.is_none(), "{error:?}");
    match events.pop() {
        Some(Event::RunError(error)) => (events, error),
        last => panic!("the stream ends with {last:?}"),
    }
}

#[tokio::test]
async fn a_connections_error_becomes_a_run_error() {
    let failing = |_, _| stream::iter([Ok(greeting().remove(0)), Err("out of memory")]);
    let (events, error) = failed_run(failing).await;
    assert_eq!(events, greeting()[..1]);
    assert_eq!(error, RunError::new("out of memory").code("connection"));
}

#[tokio::test]
async fn a_client_gets_a_failures_code_and_the_operator_its_text() {
    const DETAIL: &str = "http://upstream.internal said /home/ada";
    let own = || RunError::new(DETAIL).raw_event(DETAIL);
    for (frame, code) in [
        (Err(DETAIL), "connection"),
        (Ok(Frame::Json(DETAIL.into())), "violation"),
        (Ok(own().into()), "failed"),
        (Ok(own().code(DETAIL).into()), "failed"),
        (Ok(own().code("OVER_QUOTA").into()), "OVER_QUOTA"),
    ] {
        let logged = Arc::<Mutex<Vec<String>>>::default();
        let log = logged.clone();
        let endpoint = Endpoint::new(move |_, _| stream::iter([frame.clone()]))
            .on_failure(move |run, it| log.lock().unwrap().push(format!("{run} {}", it.message)));
        let (_, seen) = failure_of(endpoint).await;
        assert_eq!(seen, RunError::new(&seen.message).code(code));
        assert!(seen.message.ends_with("see the server's log"), "{seen:?}");
        assert!(!seen.message.contains("upstream"), "{seen:?}");
        assert_mentions(logged.lock().unwrap().concat(), &["run ", DETAIL]);
    }
}

#[tokio::test]
async fn only_the_chosen_failures_are_revealed() {
    for (code, is_revealed) in [("quota", true), ("other", false)] {
        let own = RunError::new("private").code(code);
        let endpoint = Endpoint::new(playing(vec![own.clone().into()]))
            .reveal_errors(|failure| failure.code.as_deref() == Some("quota"));
        assert_eq!(failure_of(endpoint).await.1 == own, is_revealed);
    }
}

/// The notices among a run's events, which must be a valid stream.
async fn notices(agent: &RemoteAgent) -> Vec<String> {
    let notices = run(agent).await.0.into_iter().filter_map(|event| match event {
        Event::Custom(it) if it.name == "countersign.notice" => it.value.as_str().map(String::from),
        _ => None,
    });
    notices.collect()
}

#[tokio::test]
async fn a_client_is_told_of_a_number_that_the_server_rounds() {
    let wide = br#"{"type":"RUN_FINISHED","threadId":"thread","runId":"run","result":1e-999}"#;
    let frames: [Frame; 3] = [
        greeting().remove(0).into(),
        StateSnapshot::new(9_007_199_254_740_993_u64).into(),
        Frame::Json(wide.into()),
    ];
    let url = serve(Endpoint::new(move |_, _| stream::iter(frames.clone())), Guard::new()).await;
    let in_parsing = "On the server, an event has the number \"1e-999\", which was rounded to 0.0; \
                      send it as a string.";
    assert_eq!(notices(&RemoteAgent::new(&url).unwrap()).await, [in_parsing]);
    let told = notices(&RemoteAgent::builder(url).protobuf(true).build().unwrap()).await;
    assert_mentions(&told[0], &["9007199254740993, which protobuf rounds to 9007199254740992"]);
    assert_eq!(told[1..], [in_parsing]);
}

#[tokio::test]
async fn a_rounded_number_in_a_request_is_reported_and_in_an_answer_refused() {
    let body = |state: &str, amount: &str| {
        let answer = format!(r#"{{"interruptId":"i","status":"resolved","payload":[{amount}]}}"#);
        let ids = r#""threadId":"thread","runId":"run","messages":[]"#;
        format!(r#"{{{ids},"state":{state},"resume":[{answer}]}}"#)
    };
    let wide = "18446744073709551617";
    let served = String::from_utf8(bytes(send(greeter(), post(), body(wide, "1.5")).await).await);
    let second_event = served.unwrap().split("\n\n").nth(1).unwrap().to_owned();
    assert_mentions(second_event, &["countersign.notice", "the run input has the number", wide]);

    let refusal = send(never_run(), post(), body("1", wide)).await;
    assert_eq!(refusal.status(), 400);
    assert_mentions(String::from_utf8(bytes(refusal).await).unwrap(), &[wide, "would be rounded"]);
}

#[tokio::test]
async fn a_panic_becomes_a_run_error_that_does_not_quote_it() {
    let at_once = |_, _| -> stream::Empty<Event> { panic!("private") };
    let later = |_, _| {
        stream::iter(greeting()).inspect(|event| assert_eq!(event.name(), "RUN_STARTED", "private"))
    };
    for ((events, error), kept) in [(failed_run(at_once).await, 0), (failed_run(later).await, 1)] {
        assert_eq!(events, greeting()[..kept]);
        assert_eq!(error.code.unwrap(), "panic");
        assert!(!error.message.contains("private"));
    }
}

#[tokio::test]
async fn a_stream_that_ends_early_becomes_a_run_error() {
    for kept in [0, 3] {
        let (events, error) = failed_run(playing(greeting()[..kept].into())).await;
        assert_eq!(events, greeting()[..kept]);
        assert_eq!(error.code.unwrap(), "truncated");
    }
}

#[tokio::test]
async fn an_invalid_event_is_replaced_by_a_run_error() {
    let mut script = greeting();
    script.insert(1, TextMessageEnd::new("never-started").into());
    let (events, error) = failed_run(playing(script)).await;
    assert_eq!(events, greeting()[..1]);
    assert_eq!(error.code.unwrap(), "violation");
    assert_mentions(error.message, &["never-started"]);
}

#[tokio::test]
async fn answering_another_run_becomes_a_run_error() {
    let other = RunWriter::new(&RunAgentInput::new("thread", "other", Vec::new()));
    let (_, error) = failed_run(playing(other.finish())).await;
    assert_mentions(error.message, &["must echo"]);
}

#[tokio::test]
async fn a_run_that_already_failed_gets_no_second_error() {
    let script = vec![RunError::new("first").into(), RunError::new("second").into()];
    assert_eq!(failed_run(playing(script)).await, (Vec::new(), RunError::new("first")));
}

#[tokio::test(start_paused = true)]
async fn a_silent_run_gets_keep_alives_in_sse_and_nothing_in_protobuf() {
    let endpoint = Endpoint::new(|_, _| start_then_hang());
    let mut sse =
        send(endpoint.clone(), post(), valid_body()).await.into_body().into_data_stream().skip(1);
    for _ in 0..2 {
        assert_eq!(sse.next().await.unwrap().unwrap(), ": keep-alive\n\n");
    }

    let request = post().header("accept", Format::Protobuf.media_type());
    let mut protobuf =
        send(endpoint, request, valid_body()).await.into_body().into_data_stream().skip(1);
    let hour = std::time::Duration::from_secs(3600);
    assert!(tokio::time::timeout(hour, protobuf.next()).await.is_err());
}

#[tokio::test]
async fn the_connection_is_polled_only_as_fast_as_the_client_reads() {
    let made = Arc::new(AtomicUsize::new(0));
    let counter = made.clone();
    let endless = move |_, _| {
        let counter = counter.clone();
        let ticks = stream::repeat(Event::from(Custom::new("tick", 1)));
        let events = stream::iter(greeting()).take(1).chain(ticks);
        events.inspect(move |_| _ = counter.fetch_add(1, Ordering::Relaxed))
    };
    let response = send(Endpoint::new(endless), post(), valid_body()).await;
    let mut body = response.into_body().into_data_stream();
    assert_eq!(body.by_ref().take(5).count().await, 5);
    tokio::task::yield_now().await;
    assert_eq!(made.load(Ordering::Relaxed), 5);
}

#[tokio::test]
async fn the_run_is_cancelled_when_the_client_leaves() {
    let (sender, mut signals) = mpsc::unbounded_channel();
    let hanging = move |_, cancellation: Cancellation| {
        sender.send(cancellation).unwrap();
        start_then_hang()
    };
    let url = serve(Endpoint::new(hanging), Guard::new()).await;
    // With protobuf there is no keep-alive whose failure could give the client's leaving away.
    let agent = RemoteAgent::builder(url).protobuf(true).build().unwrap();
    let (cancellation, _guard) = Cancellation::new();
    let mut frames = agent.connect(input(), cancellation);
    frames.next().await.unwrap().unwrap();
    let on_server = signals.recv().await.unwrap();
    assert!(!on_server.is_cancelled());

    drop(frames);
    on_server.cancelled().await;
    assert!(on_server.is_cancelled());
}
