//! `@modelcontextprotocol/server-everything`, over stdio and streamable HTTP.

use countersign::{BoxStream, Decision, Outcome, Update};
use futures::StreamExt;
use serde_json::{Value, json};

use crate::harness::*;
use crate::stage::{HttpServer, Stage, reference_server};

const LONG: &str = "trigger-long-running-operation";

fn over_http(stage: &Stage) -> HttpServer {
    stage.listen(&reference_server("everything", &["streamableHttp"]))
}

/// Runs the checks over each transport.
async fn over_both(checks: impl AsyncFn(&Chat)) {
    let Some(stage) = Stage::with_reference_servers() else { return };
    let server = over_http(&stage);
    for entry in [reference_server("everything", &["stdio"]), server.entry()] {
        let chat = Chat::start(&stage, json!({"everything": entry})).await;
        checks(&chat).await;
        chat.servers.shutdown().await;
        assert_eq!(chat.reports(), [""; 0]);
    }
}

/// Waits until the server has shown that it is at work.
async fn first_progress(mut updates: BoxStream<Update>) {
    while !matches!(updates.next().await.unwrap(), Update::Progress { .. }) {}
}

fn endless() -> Value {
    json!({"duration": 1000, "steps": 10_000})
}

#[tokio::test]
async fn its_results_and_progress_come_through() {
    over_both(async |chat| {
        let cases = [
            ("get-sum", json!({"a": 2, "b": 3}), "The sum of 2 and 3 is 5."),
            ("get-tiny-image", json!({}), "[Image: image/png, "),
            ("get-resource-links", json!({"count": 1}), "[Link: demo://resource/"),
            ("get-resource-reference", json!({}), "[Resource: demo://resource/"),
            ("get-structured-content", json!({"location": "Chicago"}), r#"{"temperature":"#),
        ];
        for (tool, arguments, told) in cases {
            let turn = chat.approved(tool, arguments).await;
            assert_eq!(result(&turn, Outcome::Done).matches(told).count(), 1, "{turn:#?}");
        }
        let mut updates = chat.client.updates();
        result(&chat.approved(LONG, json!({"duration": 0.1, "steps": 2})).await, Outcome::Done);
        assert_eq!(progress(&mut updates), ["1 of 2", "2 of 2"]);
    })
    .await;
}

#[tokio::test]
async fn its_image_its_binary_resource_and_its_structured_result_stay_what_they_are() {
    over_both(async |chat| {
        chat.approved("get-tiny-image", json!({})).await;
        let image = given(chat).media().next().unwrap().bytes().unwrap();
        assert!(image.starts_with(b"\x89PNG"));
        assert_eq!(shown(chat).await, given(chat));

        chat.approved("get-resource-reference", json!({"resourceType": "Blob"})).await;
        assert_holds(shown(chat).await.parts()[1].name().unwrap(), "demo://resource/");
        assert_holds(&given(chat).text(), "This is a base64 blob");

        chat.approved("get-structured-content", json!({"location": "Chicago"})).await;
        assert!(shown(chat).await.json().unwrap()["temperature"].is_number());
    })
    .await;
}

#[tokio::test]
async fn an_elicitation_is_accepted_declined_and_dismissed() {
    over_both(async |chat| {
        let cases = [
            (Decision::answer(json!({"name": "Ada", "integer": 7})), "Favorite Integer: 7"),
            (Decision::deny(""), "User declined"),
            (Decision::cancel(), "User cancelled"),
        ];
        for (decision, told) in cases {
            let turn = chat.approved("trigger-elicitation-request", json!({})).await;
            let fields = &question(&turn).response_schema().unwrap()["properties"];
            assert_eq!(fields["titledSingleSelectEnum"]["oneOf"][0]["title"], "Superman");
            assert_eq!(fields["legacyTitledEnum"]["enumNames"][0], "Cats");
            assert_holds(result(&chat.decide(&turn, decision).await, Outcome::Done), told);
        }
    })
    .await;
}

#[tokio::test]
async fn a_page_that_must_come_first_is_asked_about_and_then_the_call_goes_on() {
    over_both(async |chat| {
        let arguments = json!({"url": "https://example.com/pay", "errorPath": true});
        let turn = chat.approved("trigger-url-elicitation", arguments).await;
        assert_eq!(question(&turn).url(), Some("https://modelcontextprotocol.io"));
        let turn = chat.decide(&turn, Decision::approve()).await;
        assert_eq!(question(&turn).url(), Some("https://example.com/pay"));
        let turn = chat.decide(&turn, Decision::approve()).await;
        assert_holds(result(&turn, Outcome::Done), "User completed");
    })
    .await;
}

#[cfg(unix)]
#[tokio::test]
async fn killed_in_a_call_over_stdio_it_gives_an_unknown_outcome_and_no_resend() {
    let Some(stage) = Stage::with_reference_servers() else { return };
    let mut entry = reference_server("everything", &[]);
    let script = entry["args"][0].clone();
    entry["command"] = "bash".into();
    entry["args"] = json!(["-c", r#"echo $$ > pid; exec node "$0" < <(exec tee -a sent)"#, script]);
    let chat = Chat::start(&stage, json!({"everything": entry})).await;
    let read = |name| std::fs::read_to_string(stage.path(name)).unwrap();

    let at_work = first_progress(chat.client.updates());
    let (turn, ()) = tokio::join!(chat.approved(LONG, endless()), async {
        at_work.await;
        crate::stage::signal("KILL", read("pid").trim().parse().unwrap());
    });
    assert_holds(result(&turn, Outcome::Unknown), "the connection closed");
    result(&chat.approved("echo", json!({"message": "hi"})).await, Outcome::Done);
    assert_eq!(read("sent").matches(r#""initialize""#).count(), 2);
    assert_eq!(read("sent").matches(LONG).count(), 1);
}

#[tokio::test]
async fn killed_in_a_call_over_http_it_gives_an_unknown_outcome() {
    let Some(stage) = Stage::with_reference_servers() else { return };
    let server = over_http(&stage);
    let chat = Chat::start(&stage, json!({"everything": server.entry()})).await;
    let at_work = first_progress(chat.client.updates());
    let (turn, ()) = tokio::join!(chat.approved(LONG, endless()), async {
        at_work.await;
        drop(server);
    });
    assert_holds(result(&turn, Outcome::Unknown), "the connection closed");
}
