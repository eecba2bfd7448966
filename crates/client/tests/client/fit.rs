//! Histories that outgrow a model's context.

use std::sync::{Arc, Mutex};

use countersign::protocol::message::{
    AssistantMessage, FunctionCall, ReasoningMessage, ToolMessage,
};
use countersign::protocol::{Message, ToolCall};
use countersign::*;
use futures::{StreamExt, stream};
use serde_json::json;

use crate::harness::queued;

fn calling(ids: &[String]) -> Message {
    let calls = ids.iter().map(|id| ToolCall::new(id.as_str(), FunctionCall::new("look", "{}")));
    Message::Assistant(AssistantMessage::new(ids.concat()).tool_calls(Vec::from_iter(calls)))
}

fn result(call: &str, text: &str) -> Message {
    Message::Tool(ToolMessage::new(format!("{call}-result"), call, text))
}

fn random_history(random: &mut fastrand::Rng) -> Vec<Message> {
    let mut messages = vec![Message::system("system", "Be kind")];
    for turn in 0..random.usize(1..12) {
        messages.push(Message::user(format!("u{turn}"), "word ".repeat(random.usize(1..40))));
        for step in 0..random.usize(0..8) {
            let ids = Vec::from_iter((0..random.usize(1..3)).map(|n| format!("{turn}.{step}.{n}")));
            messages.push(Message::Reasoning(ReasoningMessage::new(format!("r{}", ids[0]), "Hm")));
            messages.push(calling(&ids));
            messages.extend(ids.iter().map(|id| result(id, &"é🦀 ".repeat(random.usize(0..200)))));
        }
    }
    messages
}

#[test]
fn what_must_stay_stays_and_no_call_is_parted_from_its_result() {
    let mut random = fastrand::Rng::with_seed(5);
    let mut trimmed = 0;
    for _ in 0..100 {
        let whole = ModelRequest::new(random_history(&mut random), Vec::new());
        let room = random.usize(250..4000);
        let Fitted { request, notices, .. } = whole.fit(room, &TokenEstimate).unwrap();
        assert!(TokenEstimate.request(&request).unwrap() <= room);

        let kept = &request.messages;
        let last_user = whole.messages.iter().rfind(|it| matches!(it, Message::User(_))).unwrap();
        assert!(kept[0] == whole.messages[0] && kept.contains(last_user));
        assert!(matches!(kept[1], Message::User(_)));
        assert_eq!(kept.last().unwrap().id(), whole.messages.last().unwrap().id());
        let calls = kept.iter().flat_map(Message::tool_calls).map(|call| &call.id);
        let results = kept.iter().filter_map(|message| match message {
            Message::Tool(result) => Some(&result.tool_call_id),
            _ => None,
        });
        assert!(calls.eq(results));

        let lost_messages = kept.len() < whole.messages.len();
        assert_eq!(notices.iter().any(|it| it.contains("no longer sees")), lost_messages);
        trimmed += usize::from(lost_messages);
    }
    assert!((20..100).contains(&trimmed), "{trimmed}");
}

#[test]
fn a_result_that_stands_in_a_later_turn_goes_with_its_call() {
    let messages = vec![
        Message::user("u1", "word ".repeat(500)),
        calling(&["c".into()]),
        Message::user("u2", "Well?"),
        result("c", "late"),
    ];
    let fitted = ModelRequest::new(messages.clone(), Vec::new()).fit(100, &TokenEstimate).unwrap();
    assert_eq!(fitted.request.messages, messages[2..3]);
}

#[test]
fn a_request_that_fits_is_unchanged_even_in_a_boundless_context() {
    let whole = ModelRequest::new(random_history(&mut fastrand::Rng::with_seed(1)), Vec::new());
    for room in [1_000_000, usize::MAX] {
        let fitted = whole.fit(room, &TokenEstimate).unwrap();
        assert_eq!((&fitted.request, fitted.notices.len()), (&whole, 0));
    }
}

/// Calls `look`, and answers once it has a result.
#[derive(Default)]
struct Small(Mutex<Vec<Message>>);

impl Model for Small {
    fn generate(
        &self,
        request: ModelRequest,
        _: Cancellation,
    ) -> BoxStream<Result<Piece, BoxError>> {
        let piece = match request.messages.last() {
            Some(Message::Tool(_)) => Piece::Text("Seen".into()),
            _ => Piece::Call("look".into()),
        };
        *self.0.lock().unwrap() = request.messages;
        stream::iter([Ok(piece)]).boxed()
    }

    fn prompt_limit(&self) -> Option<usize> {
        Some(500)
    }
}

fn chat_with(model: &Arc<Small>) -> ChatClient {
    let look = Tool::from_schema("look", "Looks", json!({ "type": "object" }), |_, _| async {
        Ok("word ".repeat(20_000))
    });
    ChatClient::builder(Bridge::new(model.clone())).tool(look).build().unwrap()
}

#[tokio::test]
async fn a_huge_result_is_shortened_for_any_model_and_kept_whole_in_the_thread() {
    let model = Arc::default();
    let chat = chat_with(&model);
    let mut updates = chat.updates();
    let turn = chat.send("Look").await.unwrap();
    assert_eq!(turn.text(), "Seen");
    assert_eq!(turn.calls()[0].result.as_ref().unwrap().len(), 100_000);

    let seen = model.0.lock().unwrap().last().unwrap().text().into_owned();
    let (kept, note) = seen.split_once('\n').unwrap();
    assert!((1000..2000).contains(&kept.len()));
    assert_eq!(note, format!("[Shortened: {} more bytes are not shown.]", 100_000 - kept.len()));
    let notice = format!(
        "The result of look is too long for the model's context, so it sees only the first {} of \
         100000 bytes.",
        kept.len()
    );
    assert!(queued(&mut updates).contains(&Update::Notice(notice)));
}

#[tokio::test]
async fn a_message_that_cannot_fit_fails_its_turn_and_no_other() {
    let model = Arc::default();
    let chat = chat_with(&model);
    let turn = chat.send("word ".repeat(1000)).await.unwrap();
    assert!(format!("{:?}", turn.status()).contains("Send a shorter message"));
    assert!(model.0.lock().unwrap().is_empty());
    assert_eq!(chat.send("Look").await.unwrap().text(), "Seen");
}
