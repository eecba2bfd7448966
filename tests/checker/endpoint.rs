//! `countersign check URL`, against endpoints on loopback.

use std::io::Write;

use axum::Router;
use axum::http::{HeaderMap, StatusCode};
use axum::routing::post;
use countersign::protocol::{Approval, Format, Message, RunAgentInput, RunWriter};
use countersign_http::{Endpoint, Guard, Listener};
use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::json;
use tokio::runtime::Runtime;

use crate::program::{Folder, Ran};

fn check(routes: impl Into<Router>, options: &[&str]) -> Ran {
    check_in(&Folder::with(&[]), routes, options)
}

fn check_in(folder: &Folder, routes: impl Into<Router>, options: &[&str]) -> Ran {
    let runtime = Runtime::new().unwrap();
    let listener =
        runtime.block_on(Listener::bind("127.0.0.1:0".parse().unwrap(), Guard::new())).unwrap();
    let url = format!("http://{}", listener.address());
    runtime.spawn(listener.serve(routes.into()));
    folder.run(&[&["check", &url], options].concat())
}

fn our_endpoint() -> Endpoint {
    Endpoint::new(|input: RunAgentInput, _| {
        let mut run = RunWriter::new(&input);
        let is_deploy = input.messages[0].text() == "Deploy";
        match (input.messages.last(), input.tools.as_deref()) {
            _ if is_deploy && input.approval("c") == Approval::Unanswered => {
                if input.messages.len() == 1 {
                    run.call("c", "deploy", &json!({})).unwrap();
                }
                return futures::stream::iter(run.request_approval("c", "Deploy?"));
            }
            _ if is_deploy => run.result("c", "Over"),
            (Some(Message::User(prompt)), Some([tool])) if prompt.content.text() == "Both" => {
                run.call("own", "weather", &json!({})).unwrap();
                run.result("own", "Sunny");
                run.call("c", &tool.name, &json!({ "topic": "sky" })).unwrap();
            }
            (Some(Message::Tool(result)), _) => run.text(result.content.text()),
            (_, Some([tool, ..])) => run.call("c", &tool.name, &json!({ "topic": "sky" })).unwrap(),
            _ => run.text("Hello"),
        }
        futures::stream::iter(run.finish())
    })
}

#[test]
fn our_own_endpoint_passes() {
    // Whether it streams is told by time, which a busy machine can distort.
    let options =
        ["--json", "--allow", "not-streamed", "--interrupt-prompt", "Deploy", "--approve"];
    let ran = check(our_endpoint(), &[&options[..], &["--mixed-prompt", "Both"]].concat());
    assert_eq!((ran.code, ran.rules()), (0, vec![]), "{}", ran.out);
    for check in ran.json()["checks"].as_array().unwrap() {
        assert!(check["verdict"] == "passed" || check["name"] == "events are streamed", "{check}");
    }
}

#[test]
fn what_was_not_exercised_fails_only_when_all_is_required() {
    let ran = check(our_endpoint(), &[]);
    assert!(
        ran.code == 0 && ran.out.contains("not exercised  an interrupt can be cancelled"),
        "{ran:?}"
    );
    assert_eq!(check(our_endpoint(), &["--require-all"]).code, 1);
}

#[test]
fn a_credential_that_the_endpoint_repeats_is_hidden() {
    let secret = format!("X-Key: {}", "s3cr3t/~".repeat(40));
    for (status, code) in [(StatusCode::OK, 1), (StatusCode::UNAUTHORIZED, 2)] {
        let echo = move |headers: HeaderMap| async move {
            let key = headers["x-key"].to_str().unwrap();
            let event = json!({ "type": "TEXT_MESSAGE_END", "messageId": key, key: key });
            let body =
                if status.is_success() { format!("data: {event}\n\n") } else { key.to_owned() };
            (status, [("content-type", "text/event-stream")], body)
        };
        let folder = Folder::with(&[]);
        let options = ["--header", &secret, "--save", "saved", "--format", "html"];
        let ran = check_in(&folder, Router::new().route("/", post(echo)), &options);
        let saved = folder.read("saved/01-a-plain-run-keeps-the-rules.http");
        let shown = format!("{}{}{saved}", ran.out, ran.err);
        assert!(ran.code == code && shown.contains("****") && !shown.contains("s3cr3t"), "{shown}");
    }
}

#[test]
fn gzip_is_read_if_it_was_asked_for_and_named_if_it_was_not() {
    let reply = |body: String| async move {
        let input: RunAgentInput = serde_json::from_str(&body).or(Err(StatusCode::BAD_REQUEST))?;
        let (mut plain, mut gzip) = (Vec::new(), GzEncoder::new(Vec::new(), Compression::fast()));
        for event in RunWriter::new(&input).finish() {
            Format::Sse.encode(&event, &mut plain);
        }
        gzip.write_all(&plain).unwrap();
        let headers = [("content-type", "text/event-stream"), ("content-encoding", "gzip")];
        Ok::<_, StatusCode>((headers, gzip.finish().unwrap()))
    };
    let routes = Router::new().route("/", post(reply));
    let unasked = check(routes.clone(), &[]);
    let words = r#"compressed as "gzip", which was not asked for"#;
    assert!(unasked.code == 2 && unasked.err.contains(words), "{unasked:?}");
    let asked = check(routes, &["--header", "Accept-Encoding: gzip", "--json"]);
    assert_eq!((asked.code, &asked.json()["checks"][0]["verdict"]), (0, &json!("passed")));
}

#[test]
fn an_error_that_is_known_in_one_request_is_new_in_another() {
    let faulty = |also_after_result: bool| {
        let reply = move |body: String| async move {
            let input: RunAgentInput =
                serde_json::from_str(&body).or(Err(StatusCode::BAD_REQUEST))?;
            let has_result = matches!(input.messages.last(), Some(Message::Tool(_)));
            let mut run = RunWriter::new(&input);
            match input.tools.as_deref() {
                Some([tool, ..]) if !has_result => {
                    run.call("c", &tool.name, &json!({ "topic": "sky" })).unwrap();
                }
                _ => run.text("Hello"),
            }
            let mut events = Vec::from_iter(run.finish().iter().map(|event| json!(event)));
            if input.messages[0].text() == "Plain" || has_result && also_after_result {
                events.insert(1, json!({ "type": "TEXT_MESSAGE_END", "messageId": "zz" }));
            }
            let body = String::from_iter(events.iter().map(|event| format!("data: {event}\n\n")));
            Ok::<_, StatusCode>(([("content-type", "text/event-stream")], body))
        };
        Router::new().route("/", post(reply))
    };
    let folder = Folder::with(&[]);
    let check = |routes: Router, more: &[&str]| {
        check_in(&folder, routes, &[&["--prompt", "Plain", "--baseline", "k"], more].concat())
    };
    assert_eq!(check(faulty(false), &["--update-baseline"]).code, 0);
    assert_eq!(check(faulty(false), &[]).code, 0);
    let ran = check(faulty(true), &[]);
    assert!(ran.code == 1 && ran.out.contains(r#"for "its result is accepted""#), "{ran:?}");
}

#[test]
fn an_endpoint_whose_every_run_fails_has_not_passed() {
    let down = |_: RunAgentInput, _| {
        futures::stream::iter([Err::<countersign::protocol::Event, _>("the model is down")])
    };
    let ran = check(Endpoint::new(down), &[]);
    assert!(ran.code == 2 && ran.out.contains("run-failed"), "{ran:?}");
}

#[test]
fn what_was_exchanged_is_saved_for_check_and_replay() {
    let folder = Folder::with(&[]);
    let live = check_in(&folder, our_endpoint(), &["--save", "saved", "--json"]);
    let again = folder.run(&["check", "saved", "--json", "--require-all"]);
    assert_eq!((again.code, &again.json()["events"]), (0, &live.json()["events"]), "{again:?}");
    assert_eq!(again.json()["cases"].as_array().unwrap().len(), 12);

    let name = "saved/11-its-result-is-accepted";
    let (reply, request) = (format!("{name}.http"), format!("{name}.request.json"));
    let replayed = folder.run(&["replay", &reply, "--input", &request]);
    assert!(replayed.out.contains("\nassistant: The code is ZEBRA-4821.\n"), "{replayed:?}");

    let clash = check_in(&folder, our_endpoint(), &["--save", "new", "--output", "new/01.http"]);
    assert!(clash.code == 2 && clash.err.contains("would overwrite"), "{clash:?}");
    let refused = check_in(&folder, our_endpoint(), &["--save", "saved"]);
    assert!(refused.code == 2 && refused.err.contains("not empty"), "{refused:?}");
}
