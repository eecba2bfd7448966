//! Images, recordings and files: what a server is sent, and what happens when it refuses them.

use countersign::protocol::{Content, ContentPart};
use countersign::{Status, Tool};
use countersign_models::ServedModel;
use serde_json::json;

use crate::harness::*;
use crate::mock::{Mock, Response};

fn hi() -> Response {
    Response::words(&["Hi"])
}

/// Its base64 is `Z29vZA==` for "good", and `YmFk` for "bad".
fn image(bytes: &str) -> ContentPart {
    ContentPart::file("image/png", bytes)
}

fn drawing(model: ServedModel, result: impl Into<Content>) -> Chat {
    let result = result.into();
    let draw = move |_, _| std::future::ready(Ok(result.clone()));
    Chat::with_tools(model, [Tool::from_schema("draw", "Draws", json!({}), draw)])
}

fn draws_twice() -> Response {
    let calls = [0, 1].map(|at| call(json!({ "index": at }), "draw", format!(r#"{{"n":{at}}}"#)));
    Response::deltas(calls, "tool_calls")
}

/// Refuses each request that holds `what`.
fn refusing(what: &'static str, said: &'static str) -> Mock {
    Mock::answering(move |request| match request.body.to_string().contains(what) {
        true => Response::error(400, said),
        false => hi(),
    })
}

fn last_sent(mock: &Mock) -> String {
    mock.chats().pop().unwrap().body.to_string()
}

#[tokio::test]
async fn images_from_tools_follow_all_the_results_in_an_order_that_strict_templates_take() {
    let mock = Mock::playing([draws_twice(), hi(), hi()]);
    let mut chat = drawing(openai(&mock), image("good").named("a.png"));
    chat.send("Draw").await;
    let sent = mock.body(1);
    assert_eq!(roles(&sent), "user assistant tool tool assistant user");
    let told = "[Image: a.png, image/png, 4 bytes. It follows below.]";
    assert_eq!(sent["messages"][2]["content"], told);
    let shown =
        json!({ "type": "image_url", "image_url": { "url": "data:image/png;base64,Z29vZA==" } });
    assert_eq!(sent["messages"][5]["content"].as_array().unwrap()[1..], [shown.clone(), shown]);
    assert_eq!(chat.notices(), "");

    chat.send("Thanks").await;
    assert_eq!(roles(&mock.body(2)), "user assistant tool tool assistant user assistant user");
}

#[tokio::test]
async fn ollama_gets_a_tools_image_only_if_its_model_can_see() {
    for can_see in [true, false] {
        let capabilities = if can_see { json!(["vision"]) } else { json!(["completion"]) };
        let replies = [call(json!({}), "draw", json!({})), json!({ "content": "Hi" })];
        let mock = Mock::with_facts(
            move |_| Some(json!({ "capabilities": capabilities })),
            replies.map(|it| Response::lines([it]).done(9)),
        );
        let mut chat = drawing(ollama(&mock), image("good"));
        assert_eq!(chat.send("Draw").await.text(), "Hi");
        let sent = mock.chats().pop().unwrap().body;
        if can_see {
            assert_eq!(sent["messages"][4]["images"], json!(["Z29vZA=="]));
        } else {
            assert_eq!(roles(&sent), "user assistant tool");
            assert_says(sent["messages"][2]["content"].as_str().unwrap(), "left out");
            assert!(!sent.to_string().contains("Z29vZA"));
            assert_says(&chat.notices(), "did not see it");
        }
    }
}

#[tokio::test]
async fn an_image_that_the_server_refuses_keeps_neither_the_thread_nor_a_later_image_from_working()
{
    let mock = refusing("YmFk", "Failed to decode it");
    let mut chat = Chat::new(openai(&mock));
    assert_eq!(chat.send(image("bad")).await.text(), "Hi");
    assert_says(&chat.notices(), "(Failed to decode it), so the model did not see them");

    for content in [image("good").into(), Content::from("And its colour?")] {
        assert_eq!(chat.send(content).await.text(), "Hi");
        assert_says(&last_sent(&mock), "Z29vZA==");
        assert_says(&chat.notices(), "did not see the earlier ones");
    }
}

#[tokio::test]
async fn a_refusal_that_outlasts_the_images_is_the_error() {
    let mock = refusing("small", "Unknown option");
    assert_says(&failure(&Chat::new(openai(&mock)).send(image("good")).await), "Unknown option");
    assert_eq!(mock.chats().len(), 2);
}

#[tokio::test]
async fn a_pdf_and_a_recording_go_as_openai_takes_them_and_a_text_file_as_text() {
    let mock = Mock::playing([hi()]);
    let (wav, csv) = (ContentPart::file("audio/wav", "good"), ContentPart::file("text/csv", "a,b"));
    Chat::new(openai(&mock)).send(vec![csv, pdf(), wav]).await;
    let file = json!({ "filename": "a.pdf", "file_data": "data:application/pdf;base64,JVBERi0=" });
    let expected = json!([
        { "type": "text", "text": "[File: text/csv, 3 bytes]\na,b" },
        { "type": "file", "file": file },
        { "type": "input_audio", "input_audio": { "data": "Z29vZA==", "format": "wav" } },
    ]);
    assert_eq!(mock.body(0)["messages"][0]["content"], expected);
}

#[tokio::test]
async fn a_pdf_that_the_server_refuses_fails_its_turn_and_not_the_next() {
    let mock = refusing("file_data", "unsupported content[].type");
    let chat = Chat::new(openai(&mock));
    let said = failure(&chat.send(pdf()).await);
    assert_says(&said, "(File: a.pdf, application/pdf, 5 bytes): unsupported content[].type");

    assert_eq!(*chat.send(image("good")).await.status(), Status::Idle);
    assert_says(&last_sent(&mock), "left out, because you cannot be shown it. File: a.pdf");
    assert_says(&last_sent(&mock), "Z29vZA==");
}

#[tokio::test]
async fn an_old_image_that_is_refused_is_not_held_against_a_new_pdf() {
    let mock = refusing("YmFk", "Bad request");
    let chat = Chat::new(openai(&mock));
    chat.send(image("bad")).await;
    assert_eq!(chat.send(pdf()).await.text(), "Hi");
    assert_says(&last_sent(&mock), "file_data");
}

#[tokio::test]
async fn a_pdf_from_a_tool_does_not_fail_the_turn() {
    let mock = Mock::playing([draws_twice(), Response::error(400, "No files"), hi()]);
    let mut chat = drawing(openai(&mock), pdf());
    assert_eq!(chat.send("Draw").await.text(), "Hi");
    assert_eq!(roles(&mock.body(2)), "user assistant tool tool");
    assert_says(&chat.notices(), "refused a request with PDFs (No files)");
}
