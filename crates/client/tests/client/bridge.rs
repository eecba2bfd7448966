//! A model as a connection.

mod briefing;

use std::sync::{Arc, Mutex};

use countersign::protocol::{Context, Frame, Message, RunAgentInput, TokenUsage};
use countersign::*;
use futures::{StreamExt, stream};
use serde_json::{Value, json};

use crate::harness::*;

#[derive(Default)]
struct Scripted {
    pieces: Vec<Result<Piece, &'static str>>,
    hangs: bool,
    seen: Mutex<Option<(ModelRequest, Cancellation)>>,
}

impl Model for Scripted {
    fn generate(
        &self,
        request: ModelRequest,
        cancellation: Cancellation,
    ) -> BoxStream<Result<Piece, BoxError>> {
        *self.seen.lock().unwrap() = Some((request, cancellation));
        let pieces = stream::iter(self.pieces.clone()).map(|piece| Ok(piece?));
        if self.hangs { pieces.chain(stream::pending()).boxed() } else { pieces.boxed() }
    }
}

fn json_of(frame: Result<Frame, BoxError>) -> Value {
    let Ok(Frame::Event(event)) = frame else { panic!("a bridge gives typed events") };
    json!(event)
}

async fn events_of(pieces: Vec<Result<Piece, &'static str>>) -> Vec<Value> {
    let (cancellation, _guard) = Cancellation::new();
    let bridge = Bridge::new(Scripted { pieces, ..Scripted::default() });
    bridge.connect(RunAgentInput::new("t", "r", []), cancellation).map(json_of).collect().await
}

#[tokio::test]
async fn the_bridge_owns_ids_order_handover_and_usage() {
    let pieces = [
        Piece::Reasoning("hm".into()),
        Piece::Text(String::new()),
        Piece::Text("Paying".into()),
        Piece::Call("pay".into()),
        Piece::Arguments("{}".into()),
        Piece::Call("pay".into()),
        Piece::Usage(TokenUsage::new().input_tokens(3_u64)),
    ];
    let events = events_of(pieces.map(Ok).into()).await;
    let types = Vec::from_iter(events.iter().map(|event| event["type"].as_str().unwrap()));
    let expected = "RUN_STARTED REASONING_START REASONING_MESSAGE_START REASONING_MESSAGE_CONTENT \
        REASONING_MESSAGE_END REASONING_END TEXT_MESSAGE_START TEXT_MESSAGE_CONTENT TEXT_MESSAGE_END \
        TOOL_CALL_START TOOL_CALL_ARGS TOOL_CALL_END TOOL_CALL_START TOOL_CALL_END RUN_FINISHED";
    assert_eq!(types.join(" "), expected);
    let ids = [&events[9]["toolCallId"], &events[12]["toolCallId"]];
    assert_ne!(ids[0], ids[1]);
    assert_eq!(events[14]["outcome"]["pendingToolCallIds"], json!(ids));
    assert_eq!(events[14]["usage"], json!([{"inputTokens": 3}]));
}

#[tokio::test]
async fn an_error_an_empty_reply_and_stray_arguments_fail_the_run() {
    let cases = [
        (vec![Ok(Piece::Call("pay".into())), Err("context full")], "context full"),
        (vec![Ok(Piece::Reasoning("hm".into()))], "empty reply"),
        (vec![Ok(Piece::Arguments("{}".into()))], "no call open"),
    ];
    for (pieces, problem) in cases {
        let last = events_of(pieces).await.pop().unwrap();
        assert_eq!(last["type"], "RUN_ERROR");
        assert!(last["message"].as_str().unwrap().contains(problem), "{last}");
    }
}

#[tokio::test]
async fn cancelling_closes_the_message_and_ends_with_the_cancelled_outcome() {
    let model = Arc::new(Scripted {
        pieces: vec![Ok(Piece::Text("Hel".into()))],
        hangs: true,
        ..Scripted::default()
    });
    let input = RunAgentInput::new("t", "r", [Message::user("u", "hi")])
        .context([Context::new("city", "Oslo")]);
    let (cancellation, guard) = Cancellation::new();
    let mut events = Bridge::new(model.clone()).connect(input, cancellation).map(json_of);
    assert_eq!(events.by_ref().take(3).count().await, 3);
    drop(guard);
    let rest: Vec<_> = events.collect().await;
    assert_eq!(
        (&rest[0]["type"], &rest[1]["outcome"]),
        (&json!("TEXT_MESSAGE_END"), &json!({"type": "cancelled"}))
    );
    let (request, _) = model.seen.lock().unwrap().take().unwrap();
    assert_eq!(outline(&request.messages), ["system: city: Oslo", "user: hi"]);
}

#[tokio::test(start_paused = true)]
async fn a_notice_reaches_the_application_and_a_stop_reaches_the_model() {
    let model = Arc::new(Scripted {
        pieces: vec![Ok(Piece::Notice("trimmed".into()))],
        hangs: true,
        ..Scripted::default()
    });
    let chat = ChatClient::builder(Bridge::new(model.clone())).build().unwrap();
    let mut updates = chat.updates();
    start(chat.send("hi")).await;
    assert!(queued(&mut updates).contains(&Update::Notice("trimmed".into())));
    let (_, cancellation) = model.seen.lock().unwrap().take().unwrap();
    assert!(!cancellation.is_cancelled());
    chat.stop().await.unwrap();
    assert!(cancellation.is_cancelled());
}
