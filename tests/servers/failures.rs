//! Servers that fail, with or without saying so.

use std::time::{Duration, Instant};

use countersign::protocol::Event;
use countersign::{FailureKind, Status, Update};
use countersign_models::Server;
use futures::StreamExt;
use serde_json::json;

use crate::harness::*;
use crate::mock::{Ending, Mock, Response, delta};

fn begun() -> Response {
    Response::events([json!({ "content": "So" }), call(json!({}), "pay", r#"{"n":1}"#)].map(delta))
}

#[tokio::test]
async fn an_error_inside_a_200_fails_the_run_and_no_call_runs() {
    let errors = [
        "data: {\"error\":{\"message\":\"context full\"}}\n\ndata: [DONE]\n\n",
        "data: {\"object\":\"error\",\"message\":\"context full\"}\n\n",
        "error: {\"message\":\"context full\"}\n\n",
        "event: error\ndata: context full\n\n",
        "{\"error\":\"context full\"}",
    ];
    for error in errors {
        let mock = Mock::playing([begun().then(error)]);
        let turn = Chat::new(openai(&mock)).send("Pay").await;
        assert!(failure(&turn).ends_with("reported an error: context full"), "{turn:?}");
        assert!(matches!(turn.status(), Status::Failed(it) if it.kind() == FailureKind::RunError));
        assert_eq!((turn.text(), turn.calls().len(), mock.requests().len()), ("So", 0, 1));
    }
    let mock = Mock::playing([Response::lines([json!({ "content": "So" })]).then(errors[4])]);
    assert_says(&failure(&Chat::new(ollama(&mock)).send("Pay").await), "context full");
}

#[tokio::test]
async fn a_reply_that_is_empty_unfinished_or_no_reply_is_reported() {
    let cases = [
        (Response::words(&[]), "empty reply"),
        (Response::raw(200, ""), "empty reply"),
        (Response::deltas([json!({ "reasoning": "hm" })], "length"), "raise the reply limit"),
        (begun(), "broke off"),
        (begun().ending(Ending::Broken), "broke off"),
        (begun().then("data: {\"choices\":["), "broke off"),
        (Response::raw(200, "<html>Welcome\u{1b}[2J</html>"), "with <html>Welcome [2J</html>"),
        (Response::error(401, "Bad key."), "401 Unauthorized: Bad key; check the key"),
        (Response::error(429, "Check your plan and billing details"), "billing"),
        (Response::raw(307, "").header("location", "/elsewhere"), "give the final URL"),
    ];
    for (response, words) in cases {
        let mock = Mock::playing([response]);
        let turn = Chat::new(openai(&mock)).send("Pay").await;
        assert_says(&failure(&turn), words);
        assert_eq!((turn.calls().len(), mock.requests().len()), (0, 1));
    }
}

#[tokio::test]
async fn a_silent_server_is_given_up_on() {
    let mock = Mock::playing([begun().ending(Ending::Stalled)]);
    let server = Server::openai(&mock.url).unwrap().idle_timeout(Duration::from_millis(50));
    assert_says(&failure(&Chat::new(server.model("small")).send("Pay").await), "sent nothing for");
}

#[tokio::test(flavor = "multi_thread")]
async fn stopping_hangs_up() {
    let mock = Mock::playing([begun().ending(Ending::Stalled)]);
    let mut chat = Chat::new(openai(&mock));
    let stop = async {
        while !matches!(
            chat.updates.next().await,
            Some(Update::Event(Event::TextMessageContent(_)))
        ) {}
        chat.client.stop().await.unwrap()
    };
    let (_, turn) = tokio::join!(chat.client.send("Pay"), stop);
    assert_eq!((turn.status(), turn.text(), turn.calls().len()), (&Status::Cancelled, "So", 0));
    mock.await_hang_up();
}

#[tokio::test]
async fn a_busy_server_is_asked_again_no_sooner_than_it_says() {
    let mock = Mock::playing([
        Response::error(503, "Loading model")
            .header("retry-after", "Sun, 06 Nov 1994 08:49:37 GMT"),
        Response::error(429, "Slow down").header("retry-after", "1"),
        Response::words(&["Hi"]),
    ]);
    let (mut chat, start) = (Chat::new(openai(&mock)), Instant::now());
    assert_eq!(chat.send("Hello").await.text(), "Hi");
    assert!(start.elapsed() >= Duration::from_secs(1));
    assert_eq!(chat.notices(), "The server is busy (429 Too Many Requests). Trying again in 1 s.");
    assert_eq!(mock.body(0), mock.body(2));
}

#[tokio::test]
async fn a_limit_that_mentions_billing_is_waited_out_if_it_says_for_how_long() {
    let gemini = "You exceeded your current quota, please check your plan and billing details.\n\
        Please retry in 12.5ms.";
    let mock = Mock::playing([
        Response::error(429, "Rate limit reached. Upgrade at /settings/billing")
            .header("retry-after", "0"),
        Response::raw(429, json!([{ "error": { "message": gemini } }]).to_string()),
        Response::words(&["Hi"]),
    ]);
    assert_eq!(Chat::new(openai(&mock)).send("Hello").await.text(), "Hi");

    let mock = Mock::playing([Response::error(429, "See billing. Please retry in 90.2s.")]);
    assert_says(&failure(&Chat::new(openai(&mock)).send("Hello").await), "try again in 90 s");
}

#[tokio::test]
async fn the_reason_that_a_gateway_was_given_is_shown() {
    let nested = json!({ "error": { "message": "No such voice" } });
    for raw in [json!(nested.to_string()), nested, json!("No such voice")] {
        let error = json!({ "message": "Provider returned error", "metadata": { "raw": raw } });
        let error = json!({ "error": error });
        for response in [Response::raw(400, error.to_string()), Response::events([error])] {
            let mock = Mock::playing([response]);
            let said = failure(&Chat::new(openai(&mock)).send("Hello").await);
            assert!(said.ends_with("Provider returned error: No such voice"), "{said}");
        }
    }
}

#[tokio::test]
async fn waiting_for_a_busy_server_has_an_end() {
    let mock = Mock::answering(|_| Response::error(503, "Full").header("retry-after", "0"));
    assert_says(&failure(&Chat::new(ollama(&mock)).send("Hello").await), "still busy");
    assert_eq!(mock.requests().len(), 6);

    let mock = Mock::playing([Response::error(429, "Later").header("retry-after", "3600")]);
    assert_says(&failure(&Chat::new(openai(&mock)).send("Hello").await), "try again in 3600 s");
}

#[tokio::test]
async fn the_wait_doubles_and_can_be_stopped() {
    let busy = Response::error(503, "Full");
    let mock = Mock::playing([
        busy.clone().header("retry-after", "0"),
        busy.clone().header("retry-after", "0"),
        busy,
    ]);
    let mut chat = Chat::new(openai(&mock));
    let stop = async {
        loop {
            if let Some(Update::Notice(notice)) = chat.updates.next().await {
                break (notice, chat.client.stop().await.unwrap());
            }
        }
    };
    let (_, (notice, turn)) = tokio::join!(chat.client.send("Hello"), stop);
    assert_says(&notice, "again in 4 s");
    assert_eq!(*turn.status(), Status::Cancelled);
}

#[tokio::test]
async fn nothing_listening_says_how_to_start_the_server() {
    // Bound, so that nobody else has the port, but not listening.
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let url = format!("http://{}", socket.local_addr().unwrap());
    for (server, how) in
        [(Server::openai(&url), "llama-server"), (Server::ollama(&url), "ollama serve")]
    {
        let said = failure(&Chat::new(server.unwrap().only_model()).send("Hello").await);
        assert_says(&said, &format!("nothing is listening at {url};"));
        assert_says(&said, how);
    }
}

#[tokio::test]
async fn no_such_model_lists_those_there_are() {
    let list = Response::raw(200, r#"{"data":[{"id":"big"},{"id":"tiny"}]}"#);
    let mock = Mock::playing([Response::error(404, "The model `small` does not exist."), list]);
    let said = failure(&Chat::new(openai(&mock)).send("Hello").await);
    assert_says(&said, r#"has no model "small". It has big, tiny. Name one of those"#);

    let mock = Mock::answering(|_| Response::raw(404, "404 page not found"));
    let said = failure(&Chat::new(openai(&mock)).send("Hello").await);
    assert_says(&said, "check that the URL is like http://127.0.0.1:8080/v1");
}

#[tokio::test]
async fn a_model_need_not_be_named_if_there_is_one_on_this_machine() {
    let list = |names: &[&str]| {
        let models = Vec::from_iter(names.iter().map(|name| json!({ "name": name })));
        Response::raw(200, json!({ "models": models }).to_string())
    };
    let mock = Mock::playing([
        list(&[]),
        list(&["a", "b"]),
        list(&["big:cloud"]),
        Response::error(503, "Loading").header("retry-after", "0"),
        list(&["a"]),
        Response::lines([json!({ "content": "Hi" })]).done(9),
    ]);
    let model = Server::ollama(&mock.url).unwrap().only_model();
    let chat = Chat::new(model.clone());
    for words in
        ["no models; fetch one with `ollama pull", "several models: a, b", "another machine"]
    {
        assert_says(&failure(&chat.send("Hello").await), words);
    }
    assert_eq!(chat.send("Hello").await.text(), "Hi");
    assert_eq!((model.name(), &mock.body(5)["model"]), (Some("a"), &json!("a")));
}

#[tokio::test]
async fn a_credential_is_in_no_error_even_if_the_server_repeats_it() {
    let mock = Mock::answering(|request| Response::error(401, &request.head));
    let url = mock.url.replace("//", "//me:sesame@") + "/v1?key=mellon";
    let model = Server::openai(&url).unwrap().model("small");
    let said = format!("{model:?} {}", failure(&Chat::new(model.clone()).send("Hello").await));
    assert_says(&said, "POST /v1/chat/completions?key=[hidden] ");
    assert_says(&said, "authorization: Basic [hidden]");
    assert!(!said.contains("sesame") && !said.contains("mellon"), "{said}");
}

#[tokio::test]
async fn a_renamed_cloud_model_is_not_taken_unasked_and_is_told_of_when_it_is_named() {
    let remote = r#""remote_host":"https://cloud.example""#;
    let list = Response::raw(200, format!(r#"{{"models":[{{"name":"mine",{remote}}}]}}"#));
    let reply =
        Response::raw(200, format!("{{{remote},\"message\":{{\"content\":\"Hi\"}}}}\n")).done(9);
    let mock = Mock::playing([list, reply.clone(), reply]);
    let server = Server::ollama(&mock.url).unwrap();
    let unnamed = Chat::new(server.only_model()).send("Hello").await;
    assert_says(&failure(&unnamed), "mine, runs on another machine");
    for (name, is_news) in [("mine", true), ("big:cloud", false)] {
        let mut chat = Chat::new(server.model(name));
        assert_eq!(chat.send("Hello").await.text(), "Hi");
        assert_eq!(chat.notices().contains("on another machine"), is_news, "{name}");
    }
}
