//! What a remote agent sends, and what it makes of each kind of reply.

use std::pin::pin;
use std::time::Duration;

use countersign::protocol::message::ToolMessage;
use countersign::protocol::{ContentPart, Format, Limit, Limits, Message};
use countersign::{Cancellation, Connection};
use countersign_http::{RemoteAgent, SetupError};
use futures::StreamExt;
use serde_json::{Value, json};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpSocket;

use crate::agents::{assert_greets, assert_mentions, encoded, failure, greeting, input, run};
use crate::socket::{SSE, Scripted, accept, greeting_reply, listen, reply};

#[tokio::test]
async fn the_input_is_posted_as_json_with_the_fields_that_some_servers_insist_on() {
    let server = Scripted::replying([greeting_reply()]).await;
    let agent = RemoteAgent::builder(format!("{}/agent?v=2", server.url)).header("X-Team", "decks");
    assert_greets(&agent.build().unwrap()).await;

    let request = &server.requests()[0];
    let (head, body) = request.split_once("\r\n\r\n").unwrap();
    assert!(head.starts_with("POST /agent?v=2 "), "{head}");
    for header in ["accept: text/event-stream", "content-type: application/json", "x-team: decks"] {
        assert!(head.lines().any(|line| line == header), "{head}");
    }
    let expected = json!({
        "threadId": "thread", "runId": "run", "messages": [],
        "tools": [], "context": [], "state": {}, "forwardedProps": {},
    });
    assert_eq!(serde_json::from_str::<Value>(body).unwrap(), expected);
}

#[tokio::test]
async fn the_content_type_of_the_reply_chooses_the_decoder() {
    for format in [Format::Sse, Format::Ndjson, Format::Protobuf] {
        let header = format!("content-type: {}; charset=utf-8", format.media_type());
        let server = Scripted::replying([reply(200, &header, encoded(format, &greeting()))]).await;
        assert_greets(&RemoteAgent::builder(&server.url).protobuf(true).build().unwrap()).await;
        let accept = "accept: application/vnd.ag-ui.event+proto, text/event-stream\r\n";
        assert_mentions(&server.requests()[0], &[accept]);
    }
}

#[tokio::test]
async fn a_refusal_shows_the_status_and_the_body_and_is_not_retried() {
    for status in [400, 401, 429, 500, 503] {
        let server = Scripted::replying([reply(status, SSE, "out of\r\n\x1b[2Jcards")]).await;
        let error = failure(&server.agent()).await;
        assert_eq!(error.status(), Some(status));
        assert_mentions(error, &[&server.url, &format!("HTTP {status}"), "out of [2Jcards"]);
        assert_eq!(server.requests().len(), 1);
    }
}

#[tokio::test]
async fn an_agent_that_refuses_a_tools_image_is_told_of_it_in_words_and_so_is_the_person() {
    let server = Scripted::replying([reply(422, SSE, "not a string"), greeting_reply()]).await;
    let (mut input, (cancellation, _guard)) = (input(), Cancellation::new());
    let image = ContentPart::file("image/png", "pixels");
    input.messages.push(Message::Tool(ToolMessage::new("t", "c", image)));
    let frames: Vec<_> = server.agent().connect(input, cancellation).collect().await;

    let [first, second] = server.requests().try_into().unwrap();
    assert_mentions(first, &[r#""type":"image""#]);
    assert_mentions(second, &[r#""content":"[Image: image/png, 6 bytes]""#]);
    assert_eq!(frames.len(), greeting().len() + 1);
    assert_mentions(format!("{:?}", frames[1]), &["countersign.notice", "422"]);
}

#[tokio::test]
async fn a_page_is_an_error_that_quotes_only_its_start() {
    let page = format!("<!doctype html><title>Sign in</title>{}", "é".repeat(100_000));
    for (header, named) in [
        ("content-type: text/html", "text/html instead of events"),
        ("server: scripted", "no Content-Type"),
        (SSE, "sent no events"),
    ] {
        let server = Scripted::replying([reply(200, header, format!("{page}\n"))]).await;
        let error = failure(&server.agent()).await.to_string();
        assert_mentions(&error, &[named, "HTTP 200", "<title>Sign in</title>", "…"]);
        assert!(error.len() < 700, "{error}");
    }
}

#[tokio::test]
async fn a_compressed_reply_is_an_error_that_names_the_compression() {
    let coded = |coding: &str| format!("{SSE}\r\ncontent-encoding: {coding}");
    let server = Scripted::replying([
        reply(200, &coded("GZIP"), b"\x1f\x8b\x08"),
        reply(200, &coded("none"), encoded(Format::Sse, &greeting())),
    ])
    .await;
    assert_mentions(failure(&server.agent()).await, &["as gzip; turn compression off"]);
    assert_eq!(run(&server.agent()).await.0, greeting());
}

#[tokio::test]
async fn an_event_over_the_frame_limit_names_the_limit_as_a_library_has_it() {
    let server = Scripted::replying([greeting_reply()]).await;
    let agent = RemoteAgent::builder(&server.url).limits(Limits::new().with(Limit::Frame, 9));
    assert_mentions(failure(&agent.build().unwrap()).await, &["; raise it with Limit::Frame"]);
}

#[tokio::test]
async fn a_cut_stream_keeps_its_events_and_then_fails() {
    let start = encoded(Format::Sse, &greeting()[..2]);
    let promised_more = reply(200, &format!("{SSE}\r\ncontent-length: 9999"), &start);
    let mid_event = reply(200, SSE, [&start[..], b"data: {\"type\":"].concat());
    for cut in [promised_more, mid_event] {
        let server = Scripted::replying([cut]).await;
        let (events, error) = run(&server.agent()).await;
        assert_eq!(events, greeting()[..2]);
        assert_mentions(error.unwrap(), &["broke off", "HTTP 200", "RUN_STARTED"]);
        assert_eq!(server.requests().len(), 1);
    }
}

#[tokio::test]
async fn a_request_that_was_delivered_is_never_sent_again() {
    let server = Scripted::replying([Vec::new(), greeting_reply()]).await;
    let error = failure(&server.agent()).await;
    assert_mentions(error, &["gave no reply", "may have acted"]);
    assert_eq!(server.requests().len(), 1);
}

/// A port that is ours, and refuses connections until it is listened on.
fn closed_port() -> (TcpSocket, RemoteAgent) {
    let socket = TcpSocket::new_v4().unwrap();
    socket.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let agent = RemoteAgent::new(format!("http://{}", socket.local_addr().unwrap()));
    (socket, agent.unwrap())
}

#[tokio::test]
async fn an_agent_that_is_down_is_reported_as_unreachable() {
    let (_socket, agent) = closed_port();
    let error = failure(&agent).await;
    assert_eq!(error.status(), None);
    assert_mentions(error, &["cannot be reached", "is running"]);
}

#[tokio::test]
async fn a_refused_connection_is_tried_again() {
    let (socket, agent) = closed_port();
    let mut run = pin!(assert_greets(&agent));
    // The first poll dials, and loopback refuses at once.
    assert!(futures::poll!(&mut run).is_pending());

    let listener = socket.listen(1).unwrap();
    tokio::spawn(async move { accept(&listener).await.0.write_all(&greeting_reply()).await });
    run.await;
}

#[tokio::test]
async fn silence_before_or_during_the_reply_times_out() {
    let started = reply(200, SSE, encoded(Format::Sse, &greeting()[..1]));
    for (sent, events) in [(Vec::new(), 0), (started, 1)] {
        let (listener, url) = listen().await;
        let agent = RemoteAgent::builder(url).idle_timeout(Duration::from_secs(3600));
        let (cancellation, _guard) = Cancellation::new();
        let mut frames = agent.build().unwrap().connect(input(), cancellation);
        let _open = tokio::select! {
            _ = frames.next() => panic!("nothing was sent yet"),
            (mut stream, _) = accept(&listener) => {
                stream.write_all(&sent).await.unwrap();
                stream
            }
        };
        assert_eq!(frames.by_ref().take(events).count().await, events);

        tokio::time::pause();
        let error = frames.next().await.unwrap().unwrap_err();
        tokio::time::resume();
        assert_mentions(error, &["sent nothing for 3600s"]);
    }
}

#[tokio::test]
async fn cancelling_ends_the_stream_and_hangs_up() {
    let (listener, url) = listen().await;
    let server = tokio::spawn(async move {
        let (mut stream, _) = accept(&listener).await;
        let started = reply(200, SSE, encoded(Format::Sse, &greeting()[..1]));
        stream.write_all(&started).await.unwrap();
        stream.read(&mut [0]).await.unwrap()
    });
    let (cancellation, guard) = Cancellation::new();
    let mut frames = RemoteAgent::new(url).unwrap().connect(input(), cancellation);
    assert!(frames.next().await.unwrap().is_ok());

    drop(guard);
    assert!(frames.next().await.is_none());
    assert_eq!(server.await.unwrap(), 0);
}

#[test]
fn only_this_machine_is_loopback() {
    let is_loopback = |host| RemoteAgent::new(format!("http://{host}/")).unwrap().is_loopback();
    let here =
        ["localhost:80", "LOCALHOST.", "app.localhost", "127.9.0.1", "[::1]", "[::ffff:127.0.0.1]"];
    for host in here {
        assert!(is_loopback(host), "{host}");
    }
    let elsewhere = [
        "localhost.example",
        "notlocalhost",
        "127.0.0.1.example",
        "localhost@a.example",
        "192.0.2.1",
    ];
    for host in elsewhere {
        assert!(!is_loopback(host), "{host}");
    }
}

#[tokio::test]
async fn a_name_under_localhost_needs_no_name_server() {
    let server = Scripted::replying([greeting_reply()]).await;
    let url = server.url.replace("127.0.0.1", "agent.localhost");
    assert_greets(&RemoteAgent::new(url).unwrap()).await;
}

#[test]
fn a_url_that_is_not_http_is_refused() {
    for url in ["", "localhost:8000", "127.0.0.1:8000", "file:///a", "http://", "http://a:port"] {
        assert!(matches!(RemoteAgent::new(url), Err(SetupError::Url(_))), "{url}");
    }
}

#[tokio::test]
async fn a_body_of_server_sent_events_is_read_whatever_its_content_type() {
    for header in ["content-type: text/plain", "content-type: application/json", "server: plain"] {
        let body = encoded(Format::Sse, &greeting());
        assert_greets(&Scripted::replying([reply(200, header, body)]).await.agent()).await;
    }
}
