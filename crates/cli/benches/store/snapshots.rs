//! A long thread with an agent that repeats the whole conversation in every run, as LangGraph does.

use std::path::Path;
use std::process::Command;

use countersign::protocol::{Event, Message, RunAgentInput};
use countersign::{BoxError, Cancellation, ChatClient, Status, Tool};
use countersign_http::{Endpoint, Guard, Listener};
use countersign_sqlite::SqliteJournal;
use futures::Stream;
use serde_json::{Value, json};

use crate::usage::Usage;
use crate::{program, report};

const SENDS: usize = 7;
const LOOK_UP: &str = "Look this up. ";

pub(crate) async fn measure(folder: &Path) -> Result<bool, BoxError> {
    let (short, long) = (folder.join("100 turns"), folder.join("1000 turns"));
    let (_, small) = grow(&short, 100).await?;
    let (conversation, large) = grow(&long, 1000).await?;
    let sizes = |what, base: u64, limit| {
        report(what, large as f64 / base as f64, limit, &format!("{large} over {base} bytes"))
    };
    let mut met = sizes("with snapshots, the store at 1,000 turns over 100", small, 14.0);
    met &= sizes("that store over its conversation", conversation, 10.0);

    let listener = Listener::bind("127.0.0.1:0".parse()?, Guard::new()).await?;
    let url = format!("http://{}/", listener.address());
    let server = tokio::spawn(listener.serve(Endpoint::new(agent)));
    let (mut seconds, mut megabytes) = ([Vec::new(), Vec::new()], 0.0_f64);
    for _ in 0..SENDS {
        for (home, seconds) in [&short, &long].into_iter().zip(&mut seconds) {
            let mut child = Command::new(std::env::current_exe()?);
            let output = child.arg("send").arg(home).arg(&url).output()?;
            let (cpu, memory): (f64, f64) = serde_json::from_slice(&output.stdout)
                .map_err(|_| String::from_utf8_lossy(&output.stderr).into_owned())?;
            seconds.push(cpu);
            megabytes = megabytes.max(memory);
        }
    }
    server.abort();
    let [short, long] = seconds.map(|mut seconds| {
        seconds.sort_by(f64::total_cmp);
        seconds[SENDS / 2]
    });
    let detail = format!("{long:.3} over {short:.3} s");
    met &= report("the CPU of `send` at 1,000 turns over 100", long / short, 14.0, &detail);
    Ok(met & report("the memory of `send` at 1,000 turns", megabytes, 150.0, "MB, the most"))
}

/// Prints what one `send` costs. It runs in a fresh process, since a child's peak memory starts
/// from its parent's.
pub(crate) fn send(home: &Path, url: &str) -> Result<(), BoxError> {
    let mut send = program(home);
    send.args(["send", &prose(0, 200), "--thread", "long", "--agent", url]).current_dir(home);
    let Usage { seconds, megabytes } = Usage::of(&mut send)?;
    println!("{}", json!([seconds, megabytes]));
    Ok(())
}

/// Gives the bytes of the conversation as JSON, and of the store. Every fourth turn has a call.
async fn grow(home: &Path, turns: usize) -> Result<(u64, u64), BoxError> {
    let path = home.join("store.db");
    let look_up = |_, _| async { Ok(prose(1, 200)) };
    let tool = Tool::from_schema("look_up", "Look up", json!({"type": "object"}), look_up);
    let chat = ChatClient::builder(agent)
        .tool(tool)
        .thread("long", SqliteJournal::open(&path)?)
        .build()?;
    for turn in 0..turns {
        let said = format!("{}{}", if turn % 4 == 0 { LOOK_UP } else { "" }, prose(turn, 200));
        assert_eq!(chat.send(said).await?.status(), &Status::Idle);
    }
    let messages = chat.snapshot().await?.messages;
    assert_eq!(messages.len(), 2 * turns + turns / 2);
    chat.release().await?;
    rusqlite::Connection::open(&path)?.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)")?;
    Ok((serde_json::to_vec(&messages)?.len() as u64, path.metadata()?.len()))
}

/// A step's part of the state comes in mid-run. The whole state and every message come at the end.
fn agent(input: RunAgentInput, _: Cancellation) -> impl Stream<Item = Event> {
    let (count, tools) = (input.messages.len(), json!(input.tools));
    let id = format!("lc_run--{count:08}-7a3c-4e1b-9d52-6f0b8c41e7a9");
    let state = |messages: &[Value]| {
        let messages = Vec::from_iter(messages.iter().map(in_state));
        let mut event = json!({"type": "STATE_SNAPSHOT", "snapshot": {"ag-ui": {"tools": tools}}});
        event["snapshot"]["messages"] = messages.into();
        event
    };
    let bracket = |kind| json!({"type": kind, "threadId": input.thread_id, "runId": input.run_id});
    let step = |kind| json!({"type": kind, "stepName": "model"});
    let mut messages = Vec::from_iter(input.messages.iter().map(|message| json!(message)));
    let mut events =
        vec![bracket("RUN_STARTED"), state(&messages[count - 1..]), step("STEP_STARTED")];

    let wants_call = matches!(input.messages.last(), Some(Message::User(said)) if said.content.text().starts_with(LOOK_UP));
    if wants_call {
        let (call, arguments) = (format!("call_{count}"), json!({"query": prose(count, 40)}));
        events.push(json!({
            "type": "TOOL_CALL_CHUNK", "toolCallId": call, "toolCallName": "look_up",
            "parentMessageId": id, "delta": arguments.to_string(),
        }));
        // LangGraph writes the arguments again, with its own spacing.
        let function = json!({"name": "look_up", "arguments": format!("{arguments:#}")});
        let calls = json!([{"id": call, "type": "function", "function": function}]);
        messages.push(json!({"id": id, "role": "assistant", "content": "", "toolCalls": calls}));
    } else {
        let text = prose(count, 700);
        let delta = |delta| json!({"type": "TEXT_MESSAGE_CHUNK", "messageId": id, "delta": delta});
        events.extend(text.split_inclusive(' ').map(delta));
        messages.push(json!({"id": id, "role": "assistant", "content": text}));
    }
    events.extend([step("STEP_FINISHED"), state(&messages), json!({"type": "MESSAGES_SNAPSHOT"})]);
    events.last_mut().unwrap()["messages"] = messages.into();
    events.push(bracket("RUN_FINISHED"));
    futures::stream::iter(events.into_iter().map(|event| serde_json::from_value(event).unwrap()))
}

/// A message as LangGraph's state holds it.
fn in_state(message: &Value) -> Value {
    let mut held = json!({
        "content": message["content"], "additional_kwargs": {}, "response_metadata": {},
        "type": message["role"], "name": null, "id": message["id"],
    });
    if message["role"] == "assistant" {
        held["response_metadata"] = json!({"finish_reason": "stop", "model_provider": "openai"});
        held["tool_calls"] = message.get("toolCalls").cloned().unwrap_or(json!([]));
        held["invalid_tool_calls"] = json!([]);
        held["usage_metadata"] = Value::Null;
    }
    held
}

fn prose(seed: usize, bytes: usize) -> String {
    let words = ["the ", "invoice ", "is ", "due ", "in ", "March, ", "and ", "was ", "paid. "];
    let (mut random, mut text) = (fastrand::Rng::with_seed(seed as u64), String::new());
    while text.len() < bytes {
        text += words[random.usize(..words.len())];
    }
    text
}
