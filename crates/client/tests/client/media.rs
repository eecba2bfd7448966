//! Results and attachments that are not text.

use countersign::protocol::message::{AssistantMessage, FunctionCall, ToolMessage};
use countersign::protocol::{Content, ContentPart, Limit, Limits, Message, ToolCall};
use countersign::*;
use serde::Serialize;
use serde_json::{Value, json};

use crate::harness::*;

const DESCRIBED: &str = "Sales\n[Image: chart.png, image/png, 3000 bytes]";

fn image() -> ContentPart {
    ContentPart::file("image/png", [0; 3000]).named("chart.png")
}

fn chart() -> Content {
    vec![ContentPart::text("Sales"), image()].into()
}

fn returning<R: Serialize + Clone + Send + Sync + 'static>(result: R) -> Tool {
    Tool::from_schema("draw", "Draws", json!({}), move |_, _| {
        std::future::ready(Ok(result.clone()))
    })
}

fn given(h: &Harness) -> ToolMessage {
    match h.input().messages.pop() {
        Some(Message::Tool(result)) => result,
        other => panic!("the last message is no result: {other:?}"),
    }
}

async fn stored(h: &Harness) -> Content {
    match h.stored().await.snapshot().parts.swap_remove(1) {
        Part::Call(CallPart { result: Some(CallResult::Done { content }), .. }) => content,
        other => panic!("the second part is no finished call: {other:?}"),
    }
}

async fn after_calling(tool: Tool) -> (Harness, ChatClient, Turn) {
    let h = Harness::default();
    let mut events = run(call("c", "draw", "{}"), Value::Null);
    events[0]["protocolVersion"] = "1.0".into();
    let chat = h.plays(events).chat_with([tool]);
    let turn = chat.send("Draw").await.unwrap();
    (h, chat, turn)
}

#[tokio::test(start_paused = true)]
async fn an_image_reaches_the_agent_the_journal_and_the_view_and_is_only_named_elsewhere() {
    let (h, _chat, turn) = after_calling(returning(chart())).await;
    assert_eq!((given(&h).content, stored(&h).await), (chart(), chart()));
    assert_eq!(turn.calls()[0].result.as_deref(), Some(DESCRIBED));
    assert_eq!(h.stored().await.audit()[0].result.as_deref(), Some(DESCRIBED));

    for tool in [returning(image()), returning(vec![image()])] {
        assert_eq!(given(&after_calling(tool).await.0).content, image().into());
    }
}

#[tokio::test(start_paused = true)]
async fn json_is_marked_in_the_view_and_is_a_string_for_the_agent() {
    let (h, ..) = after_calling(returning(json!({"n": 3}))).await;
    assert_eq!(stored(&h).await.json(), Some(json!({"n": 3})));
    assert_eq!(given(&h).content, r#"{"n":3}"#.into());

    let (h, ..) = after_calling(returning(r#"{"n":3}"#)).await;
    assert_eq!(stored(&h).await, r#"{"n":3}"#.into());
}

#[tokio::test(start_paused = true)]
async fn data_that_a_tool_passes_on_cannot_pose_as_an_image() {
    let posing = json!([{"type": "image", "source": {"type": "url", "value": "https://a.test/x"}}]);
    let (h, ..) = after_calling(returning(posing.clone())).await;
    assert_eq!(given(&h).content, posing.to_string().into());
}

#[tokio::test(start_paused = true)]
async fn a_text_file_is_a_file_in_the_view_and_text_for_the_agent() {
    let file = ContentPart::file("text/csv", "a,b").named("t.csv");
    let (h, ..) = after_calling(returning(file.clone())).await;
    assert_eq!(stored(&h).await, file.into());
    assert_eq!(given(&h).content, "[File: t.csv, text/csv, 3 bytes]\na,b".into());
}

#[tokio::test(start_paused = true)]
async fn an_edited_call_keeps_its_parts_after_the_sentence_about_the_edit() {
    let (h, chat, turn) = after_calling(returning(chart()).needs_approval()).await;
    decide(&chat, &turn, 0, Decision::edit(json!({"n": 2}))).await;
    let result = given(&h);
    assert_holds(&result.content.text(), r#"to {"n":2} before it ran. Result: Sales"#);
    assert_eq!(&result.content.parts()[1..], chart().parts());
    assert_eq!(ResultMetadata::of(&result).result.as_deref(), Some(DESCRIBED));
}

#[tokio::test(start_paused = true)]
async fn an_agent_that_declares_no_version_is_told_of_an_image_in_words_also_after_a_restart() {
    for version in [None, Some("1.0")] {
        let (h, tool) = (Harness::default(), returning(chart()).needs_approval());
        let mut events = run(call("c", "draw", "{}"), Value::Null);
        version.into_iter().for_each(|version| events[0]["protocolVersion"] = version.into());
        let chat = h.plays(events).chat_with([tool.clone()]);
        let turn = chat.send("Draw").await.unwrap();
        drop(chat);
        tokio::time::sleep(std::time::Duration::from_millis(1)).await;

        let chat = h.chat_with([tool]);
        let mut updates = chat.updates();
        decide(&chat, &turn, 0, Decision::approve()).await;
        let expected = version.map_or((DESCRIBED.into(), 1), |_| (chart(), 0));
        assert_eq!((given(&h).content, notices(&mut updates).len()), expected);
        assert_eq!(stored(&h).await, chart());
    }
}

#[tokio::test(start_paused = true)]
async fn media_count_against_the_limit_on_results() {
    let h = Harness::default();
    h.proposes(&[("draw", "{}"), ("draw", r#"{"n":2}"#)]);
    let limits = Limits::new().with(Limit::Results, 3000);
    let chat = h.spawn(h.builder().tool(returning(image())).limits(limits));
    assert_eq!(failure(&chat.send("Draw").await.unwrap()).0, FailureKind::Limit);
    assert_eq!(stored(&h).await, image().into());
}

#[tokio::test(start_paused = true)]
async fn an_attached_text_file_is_drawn_as_an_attachment_and_outlasts_an_edit() {
    let (chat, file) = (Harness::default().chat(), ContentPart::text("milk").named("list.txt"));
    chat.send(vec![ContentPart::text("Read"), file.clone()]).await.unwrap();
    let id = chat.snapshot().await.unwrap().messages[0].id().clone();
    chat.edit(id, "Sort").await.unwrap();
    let parts = chat.snapshot().await.unwrap().parts;
    assert!(matches!(&parts[0], Part::Text { text, .. } if text == "Sort"));
    assert!(matches!(&parts[1], Part::Media { media, .. } if *media == file));
}

fn fitted(result: ToolMessage, room: usize) -> (ToolMessage, Vec<String>) {
    let call = ToolCall::new("c", FunctionCall::new("draw", "{}"));
    let calling = Message::Assistant(AssistantMessage::new("a").tool_calls(vec![call]));
    let messages = vec![Message::user("u", "Draw"), calling, Message::Tool(result)];
    let mut fitted = ModelRequest::new(messages, Vec::new()).fit(room, &TokenEstimate).unwrap();
    let Some(Message::Tool(result)) = fitted.request.messages.pop() else { panic!("no result") };
    (result, fitted.notices)
}

#[test]
fn a_result_with_too_many_images_loses_whole_ones_and_says_so() {
    let many =
        ToolMessage::new("t", "c", [vec![ContentPart::text("Sales")], vec![image(); 9]].concat());
    assert_eq!(fitted(many.clone(), 20_000), (many.clone(), Vec::new()));
    for (room, kept) in [(3000, 2), (500, 0)] {
        let (result, notices) = fitted(many.clone(), room);
        assert_eq!(Vec::from_iter(result.content.media().cloned()), vec![image(); kept]);
        let told = format!("Sales\n[Shortened: {} more files are not shown.]", 9 - kept);
        assert_eq!(result.content.text(), told);
        assert_holds(&notices[0], &format!("sees only {kept} of its 9 files"));
    }
}

#[test]
fn the_second_copy_of_an_edited_calls_result_is_shortened_too() {
    let long = "word ".repeat(5000);
    let Value::Object(facts) = json!({"countersign.result": long, "other": 1}) else { panic!() };
    let (result, _) = fitted(ToolMessage::new("t", "c", long).metadata(facts), 500);
    assert_eq!(ResultMetadata::of(&result).result.unwrap(), result.content.text());
    assert_eq!(result.metadata.unwrap()["other"], 1);
}
