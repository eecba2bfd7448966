//! Regenerating, editing and switching branches.

mod effects;

use countersign::protocol::{Content, Message, MessageId, RunAgentInput, RunId};
use countersign::*;
use futures::StreamExt;
use serde_json::{Value, json};

use crate::harness::*;

fn says(h: &Harness, text: &str) {
    h.plays(run([chunk("m-$run", text)], Value::Null));
}

fn sets(state: Value) -> Value {
    json!({"type": "STATE_SNAPSHOT", "snapshot": state})
}

async fn shown(chat: &ChatClient) -> Vec<String> {
    outline(&chat.snapshot().await.unwrap().messages)
}

async fn id_of(chat: &ChatClient, at: usize) -> MessageId {
    chat.snapshot().await.unwrap().messages[at].id().clone()
}

/// For each fork: its branches, and the one that is shown.
async fn forks(chat: &ChatClient) -> Value {
    let forks = chat.snapshot().await.unwrap().forks;
    forks.iter().map(|fork| json!([fork.branches, fork.branches[fork.shown]])).collect()
}

#[tokio::test(start_paused = true)]
async fn regenerating_asks_again_without_the_old_answer_and_keeps_that_on_its_branch() {
    let h = Harness::default();
    let chat = h.chat();
    ["Red", "Seven", "Nine"].iter().for_each(|text| says(&h, text));
    chat.send("A colour").await.unwrap();
    chat.send("A number").await.unwrap();
    let first = h.input();

    assert_eq!(chat.regenerate().await.unwrap().text(), "Nine");
    assert_eq!(h.input().messages, first.messages);
    assert_eq!(shown(&chat).await[2..], ["user: A number", "assistant: Nine"]);
    let branches = chat.snapshot().await.unwrap().branches;
    let listed =
        branches.iter().map(|it| json!([it.number, it.current, it.parent, it.prompt, it.answer]));
    let expected = json!([[1, false, null, "A number", "Seven"], [2, true, 1, "A number", "Nine"]]);
    assert_eq!(Value::from_iter(listed), expected);

    let turn = chat.switch_branch(1).await.unwrap();
    assert_eq!((turn.status(), turn.text(), h.requests()), (&Status::Idle, "Seven", 3));
    chat.send("Double it").await.unwrap();
    assert_eq!(h.sent()[2..], ["user: A number", "assistant: Seven", "user: Double it"]);
}

#[tokio::test(start_paused = true)]
async fn an_edit_drops_all_that_followed_and_regenerating_then_keeps_the_edit() {
    let h = Harness::default();
    let chat = h.chat();
    for text in ["Lisbon", "Hotels", "Flights"] {
        chat.send(text).await.unwrap();
    }
    let id = id_of(&chat, 0).await;
    chat.edit(&id, "Porto").await.unwrap();
    assert_eq!((h.sent(), h.input().messages[0].id()), (vec!["user: Porto".into()], &id));
    assert_eq!(chat.snapshot().await.unwrap().title, "Porto");

    chat.regenerate().await.unwrap();
    assert_eq!(h.sent(), ["user: Porto"]);
    assert_eq!(forks(&chat).await, json!([[[1, 2, 3], 3]]));
    chat.switch_branch(1).await.unwrap();
    assert_eq!((shown(&chat).await.len(), forks(&chat).await), (6, json!([[[1, 2, 3], 1]])));
    assert_eq!(chat.snapshot().await.unwrap().title, "Lisbon");
}

#[tokio::test(start_paused = true)]
async fn forks_follow_the_current_branch_through_its_ancestors() {
    let h = Harness::default();
    let chat = h.chat();
    chat.send("one").await.unwrap();
    chat.regenerate().await.unwrap();
    chat.send("two").await.unwrap();
    chat.regenerate_from(id_of(&chat, 3).await).await.unwrap();
    assert_eq!(forks(&chat).await, json!([[[1, 2], 2], [[2, 3], 3]]));
    chat.regenerate_from(id_of(&chat, 1).await).await.unwrap();
    assert_eq!((h.sent().len(), forks(&chat).await), (1, json!([[[1, 2, 4], 4]])));
    chat.switch_branch(2).await.unwrap();
    assert_eq!(forks(&chat).await, json!([[[1, 2, 4], 2], [[2, 3], 2]]));
}

#[tokio::test(start_paused = true)]
async fn an_edit_of_the_text_keeps_the_attachments_and_parts_replace_them() {
    let h = Harness::default();
    let chat = h.chat();
    let image = json!({"type": "image", "source": {"type": "data", "value": "AAAA", "mimeType": "image/png"}});
    let parts = |parts: Value| serde_json::from_value::<Content>(parts).unwrap();
    let text = |text| json!({"type": "text", "text": text});
    chat.send(parts(json!([text("Waht?"), image]))).await.unwrap();
    let id = id_of(&chat, 0).await;

    chat.edit(&id, "What?").await.unwrap();
    assert_eq!(json!(h.input().messages[0])["content"], json!([text("What?"), image]));
    chat.edit(&id, parts(json!([text("Hello")]))).await.unwrap();
    assert_eq!(json!(h.input().messages[0])["content"], json!([text("Hello")]));
}

#[tokio::test(start_paused = true)]
async fn an_attached_text_file_is_no_part_of_a_title_or_of_a_branchs_prompt() {
    let chat = Harness::default().chat();
    let file = protocol::ContentPart::text("rent,900").named("bills.csv");
    chat.send(vec![protocol::ContentPart::text("Sum these"), file]).await.unwrap();
    let snapshot = chat.snapshot().await.unwrap();
    assert_eq!([&snapshot.title, &snapshot.branches[0].prompt], ["Sum these"; 2]);
}

#[tokio::test(start_paused = true)]
async fn the_shared_state_goes_back_and_the_usage_does_not() {
    let h = Harness::default();
    let chat = h.chat();
    for n in 1..=3 {
        let mut events = run([sets(json!({"n": n}))], Value::Null);
        events[2]["usage"] = json!([{"model": "m", "outputTokens": n}]);
        h.plays(events);
    }
    chat.send("one").await.unwrap();
    chat.send("two").await.unwrap();
    let turn = chat.regenerate().await.unwrap();
    assert_eq!(h.input().state, Some(json!({"n": 1})));
    assert_eq!(turn.usage()[0].output_tokens, Some(3));

    let turn = chat.switch_branch(1).await.unwrap();
    let snapshot = chat.snapshot().await.unwrap();
    assert_eq!((&snapshot.state, turn.usage()[0].output_tokens), (&json!({"n": 2}), Some(2)));
    assert_eq!(snapshot.usage[0].output_tokens, Some(6));
}

#[tokio::test(start_paused = true)]
async fn the_first_run_after_going_back_names_the_run_that_it_follows() {
    let h = Harness::default();
    let chat = h.chat();
    let parent = || h.input().parent_run_id;
    chat.send("one").await.unwrap();
    let one: RunId = h.input().run_id;
    chat.send("two").await.unwrap();
    let two = h.input().run_id;
    assert_eq!(parent(), None);

    h.plays(vec![]);
    chat.regenerate().await.unwrap();
    assert_eq!(parent(), Some(one.clone()));
    chat.retry().await.unwrap();
    assert_eq!(parent(), Some(one), "the agent never started the first try");
    chat.send("three").await.unwrap();
    assert_eq!(parent(), None);

    chat.switch_branch(1).await.unwrap();
    chat.send("other").await.unwrap();
    assert_eq!(parent(), Some(two));
}

#[tokio::test(start_paused = true)]
async fn going_back_undoes_what_a_later_snapshot_did_to_earlier_messages() {
    let h = Harness::default();
    let chat = h.chat();
    chat.send("one").await.unwrap();
    h.plays(run(
        [snapshot(json!([{"id": "s", "role": "system", "content": "A summary"}]))],
        Value::Null,
    ));
    chat.send("two").await.unwrap();
    assert_eq!(shown(&chat).await, ["system: A summary"]);
    chat.regenerate().await.unwrap();
    assert_eq!(h.sent().last_chunk().unwrap(), &["user: one", "assistant: ok", "user: two"]);
}

#[tokio::test(start_paused = true)]
async fn an_agent_with_its_own_history_is_told_to_go_back_and_the_person_if_it_did_not() {
    let h = Harness::default();
    let chat = h.chat();
    says(&h, "old");
    chat.send("one").await.unwrap();
    let restates = snapshot(json!(chat.snapshot().await.unwrap().messages));
    let mut updates = chat.updates();

    h.plays(run([restates, chunk("m-$run", "new")], Value::Null));
    chat.regenerate().await.unwrap();
    assert_eq!(h.sent(), ["user: one"]);
    assert_holds(&notices(&mut updates)[0], "answered from another branch");
    chat.regenerate().await.unwrap();
    assert_holds(&h.sent()[0], "system: The user has asked for a new answer");
    assert_eq!(notices(&mut updates), [""; 0]);
}

#[tokio::test(start_paused = true)]
async fn a_message_that_the_agent_renamed_can_be_edited() {
    let h = Harness::default();
    let chat = h.chat();
    chat.send("one").await.unwrap();
    h.streams(|input| {
        let rename = |message: &Message| {
            let mut message = json!(message);
            message["id"] = format!("new-{}", message["id"].as_str().unwrap()).into();
            message
        };
        let renamed = snapshot(input.messages.iter().map(rename).collect());
        futures::stream::iter(typed(input, &run([renamed, sets(json!({"n": 1}))], Value::Null)))
            .boxed()
    });
    chat.send("two").await.unwrap();
    chat.edit(id_of(&chat, 2).await, "2").await.unwrap();
    assert_eq!(h.sent(), ["user: one", "assistant: ok", "user: 2"]);
    assert_eq!(h.input().state, Some(json!({})));
}

#[tokio::test(start_paused = true)]
async fn an_imported_message_can_be_answered_again_or_edited() {
    let h = Harness::default();
    let earlier = [
        Message::user("u1", "one"),
        Message::assistant("a1", "1"),
        Message::user("u2", "two"),
        Message::assistant("a2", "2"),
    ];
    let chat = h.chat_set(|builder| builder.messages(earlier));
    chat.regenerate().await.unwrap();
    assert_eq!(h.sent(), ["user: one", "assistant: 1", "user: two"]);
    chat.edit("u1", "uno").await.unwrap();
    assert_eq!(h.sent(), ["user: uno"]);
    chat.switch_branch(1).await.unwrap();
    assert_eq!(shown(&chat).await.last().unwrap(), "assistant: 2");
}

#[tokio::test(start_paused = true)]
async fn a_command_that_cannot_go_back_says_why_and_writes_nothing() {
    let h = Harness::default();
    let chat = h.chat();
    assert_eq!(chat.regenerate().await, Err(Error::NothingToRegenerate));
    h.proposes(&[("pay", r#"{"hang": true}"#)]);
    let turn = chat.send("Pay").await.unwrap();
    let (before, answer) = (h.records().await, id_of(&chat, 1).await);

    assert_eq!(chat.edit("nope", "x").await, Err(Error::UnknownMessage("nope".into())));
    assert_eq!(chat.regenerate_from("nope").await, Err(Error::UnknownMessage("nope".into())));
    assert_eq!(chat.edit(&answer, "x").await, Err(Error::NotEditable(answer)));
    for number in [0, 2] {
        assert_eq!(chat.switch_branch(number).await, Err(Error::UnknownBranch(number)));
    }
    assert_eq!(chat.switch_branch(1).await.unwrap(), turn);
    assert_eq!(h.records().await, before);

    start(chat.resolve(asked(&turn).id(), Decision::approve())).await;
    let before = h.records().await;
    assert_eq!(chat.regenerate().await, Err(Error::Busy));
    assert_eq!(chat.edit(id_of(&chat, 0).await, "x").await, Err(Error::Busy));
    assert_eq!(h.records().await, before);
}

#[tokio::test(start_paused = true)]
async fn branches_survive_a_restart_and_switching_stores_no_copy_of_them() {
    let h = Harness::default();
    let journal = MemoryJournal::new();
    let open = || h.builder().thread("t", journal.clone()).build().unwrap();
    let (chat, id) = (open(), "t".into());
    let long = "word ".repeat(400);
    for _ in 0..40 {
        says(&h, &long);
        chat.send("more").await.unwrap();
    }
    assert!(journal.checkpoint(&id).await.unwrap().is_some());
    chat.edit(id_of(&chat, 2).await, "less").await.unwrap();
    let before = journal.read(&id, 0).await.unwrap().len() as u64;
    for number in [1, 2, 1] {
        chat.switch_branch(number).await.unwrap();
    }
    assert!(json!(journal.read(&id, before).await.unwrap()).to_string().len() < 300);

    let snapshot = chat.snapshot().await.unwrap();
    assert_eq!(snapshot.messages.len(), 80);
    drop(chat);
    let chat = open();
    assert_eq!(chat.snapshot().await.unwrap(), snapshot);
    chat.switch_branch(2).await.unwrap();
    assert_eq!(shown(&chat).await[2..], ["user: less", "assistant: ok"]);
}

struct Named(&'static str);

impl Model for Named {
    fn generate(
        &self,
        request: ModelRequest,
        _: Cancellation,
    ) -> BoxStream<Result<Piece, BoxError>> {
        Box::pin(futures::stream::iter([Ok(Piece::Text(format!("attempt {}", request.attempt)))]))
    }

    fn name(&self) -> Option<String> {
        Some(self.0.into())
    }
}

fn answers(snapshot: &Snapshot) -> Value {
    let answer = |part: &Part| match part {
        Part::Text { role: Role::Assistant, text, model, .. } => Some(json!([text, model])),
        _ => None,
    };
    snapshot.parts.iter().filter_map(answer).collect()
}

#[tokio::test(start_paused = true)]
async fn each_answer_records_its_model_which_is_told_how_often_it_has_tried() {
    let on = |name| ChatClient::builder(Bridge::new(Named(name)));
    let chat = on("small").build().unwrap();
    chat.send("one").await.unwrap();
    chat.send("two").await.unwrap();
    chat.regenerate().await.unwrap();
    chat.reconfigure(on("big")).await.unwrap();
    chat.regenerate().await.unwrap();

    let snapshot = chat.snapshot().await.unwrap();
    assert_eq!(answers(&snapshot), json!([["attempt 0", "small"], ["attempt 2", "big"]]));
    let models = Value::from_iter(snapshot.branches.iter().map(|it| it.model.clone()));
    assert_eq!(models, json!(["small", "small", "big"]));
}

#[tokio::test(start_paused = true)]
async fn an_agents_model_is_the_one_that_its_run_reports() {
    let h = Harness::default();
    let chat = h.chat();
    for usage in [json!([{"model": "m1"}]), json!([{"model": "m1"}, {"model": "m2"}])] {
        let mut events = run([chunk("m-$run", "hi")], Value::Null);
        events[2]["usage"] = usage;
        h.plays(events);
        chat.send("go").await.unwrap();
    }
    assert_eq!(answers(&chat.snapshot().await.unwrap()), json!([["hi", "m1"], ["hi", null]]));
}

#[tokio::test(start_paused = true)]
async fn an_encrypted_value_on_another_branch_goes_to_no_other_agent() {
    struct Agent(&'static str, std::sync::Arc<std::sync::Mutex<String>>);
    impl Connection for Agent {
        fn connect(
            &self,
            input: RunAgentInput,
            _: Cancellation,
        ) -> BoxStream<Result<protocol::Frame, BoxError>> {
            *self.1.lock().unwrap() = json!(input).to_string();
            let sealed = json!({"type": "REASONING_ENCRYPTED_VALUE", "subtype": "message", "entityId": "m-$run", "encryptedValue": format!("sealed by {}", self.0)});
            let events = typed(&input, &run([chunk("m-$run", "hi"), sealed], Value::Null));
            futures::stream::iter(events).map(|event| Ok(event.into())).boxed()
        }

        fn identity(&self) -> Option<String> {
            Some(self.0.into())
        }
    }
    let request = std::sync::Arc::default();
    let on = |name| ChatClient::builder(Agent(name, std::sync::Arc::clone(&request)));
    let chat = on("a").build().unwrap();
    chat.send("one").await.unwrap();
    chat.reconfigure(on("b")).await.unwrap();
    chat.regenerate().await.unwrap();
    chat.switch_branch(1).await.unwrap();
    chat.send("two").await.unwrap();
    assert!(!request.lock().unwrap().contains("sealed by a"));

    chat.reconfigure(on("a")).await.unwrap();
    chat.send("three").await.unwrap();
    let request = request.lock().unwrap();
    assert!(request.contains("sealed by a") && !request.contains("sealed by b"));
}
