//! The law of `subscribe`: applying the updates to its snapshot gives the thread's later snapshot,
//! whenever the reader joined and however slowly it reads.

use std::collections::{BTreeSet, VecDeque};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use countersign::protocol::{Event, Limit, Limits, RunAgentInput};
use countersign::*;
use fastrand::Rng;
use futures::channel::mpsc;
use futures::{FutureExt, StreamExt};
use serde_json::{Value, json};

use crate::harness::*;
use crate::schemas::validator;

/// The events of the open run that are still to come, and where they go.
type OpenRun = Arc<Mutex<Option<(VecDeque<Event>, mpsc::UnboundedSender<Event>)>>>;

/// A front end at the far end of a pipe.
struct Reader {
    snapshot: Snapshot,
    updates: BoxStream<Numbered>,
    read: u64,
    is_slow: bool,
}

impl Reader {
    async fn join(chat: &ChatClient, is_slow: bool) -> Self {
        let Subscription { snapshot, updates } = chat.subscribe().await.unwrap();
        Self {
            snapshot: serde_json::from_value(json!(snapshot)).unwrap(),
            updates,
            read: 0,
            is_slow,
        }
    }

    fn read(&mut self, most: usize, seen: &mut Vec<Value>) {
        for _ in 0..most {
            let Some(Some(numbered)) = self.updates.next().now_or_never() else { return };
            seen.push(json!(numbered));
            let Numbered { number, update } = serde_json::from_value(json!(numbered)).unwrap();
            self.read += 1;
            assert_eq!(number, self.read);
            self.snapshot.apply(&update).unwrap();
        }
    }
}

fn pieces(rng: &mut Rng, text: &str) -> Vec<String> {
    let mut rest = text.chars().peekable();
    std::iter::from_fn(|| {
        rest.peek()?;
        Some(rest.by_ref().take(rng.usize(1..3 + text.len() / 5)).collect())
    })
    .collect()
}

/// The events of one message, call or change, in their order.
fn item(rng: &mut Rng, input: &RunAgentInput, at: usize) -> Vec<Value> {
    // Some agents use the same ids in every run.
    let id = if rng.bool() { format!("i{at}") } else { format!("$run-{at}") };
    let streamed = |rng: &mut Rng, start: Value, key: &str, kinds: [&str; 2], text: &str| {
        let deltas = pieces(rng, text).into_iter();
        let deltas = deltas.map(|delta| json!({"type": kinds[0], key: id, "delta": delta}));
        [start].into_iter().chain(deltas).chain([json!({"type": kinds[1], key: id})]).collect()
    };
    let patch = |rng: &mut Rng| match rng.u8(..5) {
        0 => json!([{"op": "remove", "path": "/none"}]),
        1 => json!([{"op": "replace", "path": "", "value": [1]}]),
        _ => json!([{"op": "add", "path": "/n", "value": rng.u8(..)}]),
    };
    match rng.u8(..12) {
        0..3 => {
            let role = rng.choice(["assistant", "assistant", "assistant", "user"]);
            let start = json!({"type": "TEXT_MESSAGE_START", "messageId": id, "role": role});
            let kinds = ["TEXT_MESSAGE_CONTENT", "TEXT_MESSAGE_END"];
            streamed(rng, start, "messageId", kinds, "Sure, café 😀 it is")
        }
        3 => {
            let start =
                json!({"type": "REASONING_MESSAGE_START", "messageId": id, "role": "reasoning"});
            let kinds = ["REASONING_MESSAGE_CONTENT", "REASONING_MESSAGE_END"];
            streamed(rng, start, "messageId", kinds, "Let me think")
        }
        4..7 => {
            let tool = rng.choice(["pay", "look", "theirs"]).unwrap();
            let start = json!({"type": "TOOL_CALL_START", "toolCallId": id, "toolCallName": tool, "parentMessageId": "i0"});
            let long = json!({"n": 2, "note": "é\n".repeat(500)}).to_string();
            let text = rng.choice([r#"{"n": 5, "to": ["a\u202e", {}]}"#, r#"{"n": 1]] x"#, &long]);
            let kinds = ["TOOL_CALL_ARGS", "TOOL_CALL_END"];
            let mut events: Vec<_> = streamed(rng, start, "toolCallId", kinds, text.unwrap());
            let result = json!({"type": "TOOL_CALL_RESULT", "messageId": "r", "toolCallId": id, "content": "mine"});
            events.extend((tool == "theirs" && rng.bool()).then_some(result));
            events
        }
        7 => vec![
            json!({"type": "STATE_SNAPSHOT", "snapshot": {"log": "x".repeat(rng.usize(..200))}}),
            json!({"type": "STATE_DELTA", "delta": patch(rng)}),
            json!({"type": "STATE_DELTA", "delta": patch(rng)}),
        ],
        8 => {
            let mut events = vec![
                json!({"type": "ACTIVITY_SNAPSHOT", "messageId": id, "activityType": "plan", "content": {}}),
            ];
            events.extend((0..3).map(|_| {
                let kind = rng.choice(["plan", "plan", "map"]);
                json!({"type": "ACTIVITY_DELTA", "messageId": id, "activityType": kind, "patch": patch(rng)})
            }));
            events
        }
        9 => {
            vec![snapshot(json!(Vec::from_iter(input.messages.iter().filter(|_| rng.u8(..5) > 0))))]
        }
        10 => vec![
            json!({"type": "SUBAGENT_STARTED", "subagentRunId": format!("$run-{at}"), "name": "helper"}),
            json!({"type": "SUBAGENT_FINISHED", "subagentRunId": format!("$run-{at}")}),
        ],
        _ => ["STEP_STARTED", "STEP_FINISHED"]
            .map(|kind| json!({"type": kind, "stepName": id}))
            .into(),
    }
}

fn random_run(rng: &mut Rng, input: &RunAgentInput) -> VecDeque<Event> {
    let mut items =
        Vec::from_iter((0..rng.usize(..4)).map(|at| VecDeque::from(item(rng, input, at))));
    let mut body = Vec::new();
    while !items.is_empty() {
        let at = if rng.u8(..4) == 0 { rng.usize(..items.len()) } else { 0 };
        body.extend(items[at].pop_front());
        items.retain(|events| !events.is_empty());
    }
    let mut events = match rng.u8(..8) {
        0 => asks(body, json!([{"id": "q", "reason": "tool_call", "toolCallId": "i0"}])),
        1 => [vec![started()], body, vec![run_error("boom")]].concat(),
        _ => run(body, Value::Null),
    };
    events.last_mut().unwrap()["usage"] = json!([{"model": "m", "inputTokens": 1}]);
    if rng.bool() && events.last().unwrap()["type"] == "RUN_FINISHED" {
        events.last_mut().unwrap()["result"] = json!(1);
    }
    typed(input, &events).into()
}

async fn give_a_command(rng: &mut Rng, chat: &ChatClient, h: &Harness) {
    let snapshot = chat.snapshot().await.ok();
    let question = snapshot.as_ref().and_then(|it| rng.choice(it.turn.interrupts()).cloned());
    let message = snapshot.as_ref().and_then(|it| Some(rng.choice(&it.messages)?.id().clone()));
    let queued = snapshot.as_ref().and_then(|it| Some(rng.choice(&it.queue)?.id.clone()));
    let decisions = [Decision::approve(), Decision::edit(json!({"n": 7})), Decision::deny("no")];
    let command = match (question, rng.u8(..20)) {
        (Some(asked), _) if rng.u8(..4) > 0 => {
            Command::Submit { id: asked.id().clone(), decision: rng.choice(decisions).unwrap() }
        }
        (_, 0) => Command::Stop {},
        (_, 1) => Command::Resume {},
        (_, 2) => Command::SetState { state: json!({"n": rng.u8(..)}) },
        (_, 3) => Command::Rename { title: rng.u8(..).to_string() },
        (_, 4 | 5) => Command::Regenerate { message },
        (_, 6) => Command::Edit { message: message.unwrap_or("none".into()), content: "no".into() },
        (_, 7 | 8) => Command::SwitchBranch { branch: rng.usize(..4) },
        (_, 9..12) => Command::Enqueue { content: "later".into() },
        (_, 12) => Command::Withdraw { message: queued.unwrap_or("none".into()) },
        (_, 13 | 14) => {
            Command::Send { content: "count".into(), schema: Some(json!({"type": "integer"})) }
        }
        _ => Command::Send { content: "go".into(), schema: None },
    };
    h.journal.fail_on((rng.u8(..20) == 0).then_some("run-ended"));
    let _ = chat.execute(command).now_or_never();
}

async fn play(seed: u64, seen: &mut Vec<Value>) {
    let (h, open, mut rng) = (Harness::default(), OpenRun::default(), Rng::with_seed(seed));
    let (agents_rng, agents_run) = (Mutex::new(rng.fork()), open.clone());
    let agent = move |input: RunAgentInput, _| {
        let (sender, events) = mpsc::unbounded();
        *agents_run.lock().unwrap() =
            Some((random_run(&mut agents_rng.lock().unwrap(), &input), sender));
        events
    };
    let limits =
        Limits::new().with(Limit::Updates, if seed.is_multiple_of(2) { 2000 } else { 1 << 30 });
    let builder = ChatClient::builder(agent).thread("t", h.journal.clone());
    let chat = h.spawn(builder.tools(h.tools()).limits(limits));

    let mut readers = vec![Reader::join(&chat, false).await];
    for step in (0..80).rev() {
        let run = open.lock().unwrap().take();
        match run.filter(|_| rng.u8(..40) > 0) {
            Some((mut events, sender)) => {
                let count = if rng.u8(..4) == 0 { rng.usize(..12) } else { 1 };
                events
                    .drain(..count.min(events.len()))
                    .for_each(|it| drop(sender.unbounded_send(it)));
                *open.lock().unwrap() = (!events.is_empty()).then_some((events, sender));
            }
            None => give_a_command(&mut rng, &chat, &h).await,
        }
        // It joins while the driver still has that to do.
        if rng.u8(..25) == 0 {
            h.journal.fail_on(None);
            readers.push(Reader::join(&chat, rng.bool()).await);
        }
        tokio::time::sleep(Duration::from_millis(1)).await;

        let Ok(truth) = chat.snapshot().await else { continue };
        for reader in &mut readers {
            if reader.is_slow && step > 0 && rng.u8(..20) > 0 {
                reader.read(rng.usize(..4) / 3, seen);
                continue;
            }
            reader.read(usize::MAX, seen);
            assert_eq!(reader.snapshot, truth, "seed {seed}, {step} steps from the end");
        }
    }
}

#[tokio::test(start_paused = true)]
async fn the_updates_always_lead_to_the_threads_later_snapshot() {
    let seeds =
        std::env::var("COUNTERSIGN_SUBSCRIPTIONS").map_or(60, |count| count.parse().unwrap());
    let (schema, mut kinds) = (validator("Numbered"), BTreeSet::new());
    for seed in 0..seeds {
        let mut seen = Vec::new();
        play(seed, &mut seen).await;
        for numbered in &seen {
            let kind = numbered["update"]["value"]["type"].as_str().map(str::to_owned);
            if kind.is_some_and(|kind| kinds.insert(kind)) || seed < 6 {
                schema.validate(numbered).unwrap();
            }
        }
    }
    let every_change = "activity arguments branches calls cards correction forks interrupts \
        messages output parts queue reasoning snapshot state state-patch status steps subagents \
        text title turn-text turn-usage usage";
    assert_eq!(Vec::from_iter(kinds).join(" "), every_change);
}

fn changes(subscription: &mut Subscription) -> Vec<Update> {
    std::iter::from_fn(|| Some(subscription.updates.next().now_or_never()??.update)).collect()
}

#[tokio::test(start_paused = true)]
async fn a_delta_travels_alone_and_unread_deltas_are_joined() {
    let (h, (sender, events)) = (Harness::default(), mpsc::unbounded::<Event>());
    h.streams(|input| {
        futures::stream::iter(typed(input, &[started(), chunk("m", "One")])).chain(events).boxed()
    });
    let chat = h.chat();
    start(chat.send("Count")).await;
    let mut subscription = chat.subscribe().await.unwrap();
    assert_eq!(subscription.snapshot.turn.text(), "One");

    for delta in [" two", " three"] {
        sender.unbounded_send(serde_json::from_value(chunk("m", delta)).unwrap()).unwrap();
        tokio::time::sleep(Duration::from_millis(1)).await;
    }
    let joined = Change::Text { message: 1, part: 1, delta: " two three".into() };
    assert_eq!(changes(&mut subscription), [Update::Change(joined)]);
}

#[tokio::test(start_paused = true)]
async fn a_reader_is_told_that_the_journal_failed_and_an_update_out_of_order_is_refused() {
    let h = Harness::default();
    let chat = h.chat();
    let mut subscription = chat.subscribe().await.unwrap();
    let mut empty = subscription.snapshot.clone();
    h.journal.fail_on(Some("run-ended"));
    assert_eq!(chat.send("go").await.unwrap_err().code(), "journal");
    changes(&mut subscription).iter().for_each(|it| subscription.snapshot.apply(it).unwrap());
    assert_eq!(failure(&subscription.snapshot.turn).0, FailureKind::Journal);

    let stray = Change::Text { message: 1, part: 1, delta: "x".into() };
    assert_eq!(empty.apply(&Update::Change(stray)), Err(Mismatch));
}
