//! What the benchmark's own child processes do. Each fails if an event is lost.

use std::fs::{self, File};
use std::hint::black_box;
use std::io::{BufRead, BufReader};
use std::sync::Arc;

use countersign::protocol::event::{RunFinished, RunStarted};
use countersign::protocol::{Decoder, Event, Format, Frame, RunAgentInput, RunWriter};
use countersign::{BoxError, ChatClient, Status, Tool, Turn, Update};
use countersign_http::RemoteAgent;
use countersign_sqlite::SqliteJournal;
use futures::future::try_join_all;
use futures::{StreamExt, stream};
use serde_json::{Value, json};
use tokio::runtime::{Builder, Runtime};
use tokio::sync::Barrier;

use crate::workloads::{record, words};

/// In the reply that each of a crowd gets.
pub(crate) const DELTAS: usize = 200;

pub(crate) fn play(role: &[&str]) -> Result<(), BoxError> {
    match *role {
        ["record", name, scale, runs, path] => {
            Ok(fs::write(path, record(name, scale.parse()?).repeat(runs.parse()?))?)
        }
        ["parse", path] => parse(path),
        ["agree", report, peer] => agree(report, peer),
        ["client", path] => {
            Builder::new_current_thread().enable_all().build()?.block_on(client(path))
        }
        ["threads", count] => Runtime::new()?.block_on(threads(count.parse()?)),
        ["visitors", count, url] => Runtime::new()?.block_on(visitors(count.parse()?, url)),
        _ => Err(format!("there is no role {role:?}").into()),
    }
}

fn parse(path: &str) -> Result<(), BoxError> {
    let (mut file, mut line) =
        (BufReader::with_capacity(64 << 10, File::open(path)?), String::new());
    while file.read_line(&mut line)? > 0 {
        if let Some(event) = line.strip_prefix("data: ") {
            black_box(serde_json::from_str::<Value>(event)?);
        }
        line.clear();
    }
    Ok(())
}

/// Sets what `replay --json` printed against a peer's messages and state.
fn agree(report: &str, peer: &str) -> Result<(), BoxError> {
    let report: Value = serde_json::from_slice(&fs::read(report)?)?;
    let peer: Value = serde_json::from_slice(&fs::read(peer)?)?;
    if peer != json!([report["messages"], report["state"]]) {
        return Err("the peer ends with other messages or another state".into());
    }
    Ok(())
}

/// One turn of a stored thread. A call is validated and judged, and left waiting for approval.
async fn client(path: &str) -> Result<(), BoxError> {
    let open = |path: &str| BufReader::with_capacity(64 << 10, File::open(path).unwrap());
    let events = open(path).split(b'\n').count() / 2;
    let path = path.to_owned();
    let connection = move |input: RunAgentInput, _| {
        let (mut file, mut decoder) = (open(&path), Decoder::new(Format::Sse));
        let reads = std::iter::from_fn(move || {
            let (read, mut frames) = (file.fill_buf().unwrap(), vec![]);
            decoder.push(read, |frame| frames.push(frame)).unwrap();
            let length = read.len();
            file.consume(length);
            (length > 0).then_some(frames)
        });
        let frames = reads.flatten();
        let started = Frame::from(RunStarted::new(&input.thread_id, &input.run_id));
        let finished = Frame::from(RunFinished::new(&input.thread_id, &input.run_id));
        stream::iter([started].into_iter().chain(frames.skip(1).take(events - 2)).chain([finished]))
    };
    let folder = tempfile::tempdir()?;
    let store = SqliteJournal::open(folder.path().join("store.db"))?;
    let add = Tool::from_schema("add", "Add", json!({"type": "object"}), |_, _| async { Ok("") });
    let chat = ChatClient::builder(connection).thread("t", store).tool(add.needs_approval());
    let (turn, heard) = listen(chat.build()?).await?;
    assert!(matches!(turn.status(), Status::Idle | Status::Waiting), "{:?}", turn.status());
    assert_eq!(heard.0, events);
    Ok(())
}

/// No stream goes past its middle until all have reached it.
async fn threads(count: usize) -> Result<(), BoxError> {
    let folder = tempfile::tempdir()?;
    let store = SqliteJournal::open(folder.path().join("store.db"))?;
    let halfway = Arc::new(Barrier::new(count));
    let connection = move |input: RunAgentInput, _| {
        let (mut run, halfway) = (RunWriter::new(&input), halfway.clone());
        words().take(DELTAS).for_each(|word| run.text(word));
        async_stream::stream! {
            for (at, event) in run.finish().into_iter().enumerate() {
                if at == DELTAS / 2 {
                    halfway.wait().await;
                }
                yield event;
            }
        }
    };
    let chat = |n| ChatClient::builder(connection.clone()).thread(format!("{n}"), store.clone());
    crowd((0..count).map(|n| chat(n).build()).collect::<Result<_, _>>()?).await
}

async fn visitors(count: usize, url: &str) -> Result<(), BoxError> {
    let agent = Arc::new(RemoteAgent::new(url)?);
    let chats = (0..count).map(|_| ChatClient::builder(agent.clone()).build());
    crowd(chats.collect::<Result<_, _>>()?).await
}

async fn crowd(chats: Vec<ChatClient>) -> Result<(), BoxError> {
    let reply = String::from_iter(words().take(DELTAS));
    for (turn, heard) in try_join_all(chats.into_iter().map(listen)).await? {
        assert_eq!((turn.status(), turn.text()), (&Status::Idle, &*reply));
        assert_eq!(heard, (DELTAS + 4, reply.clone()));
    }
    Ok(())
}

/// Gives the turn, and the number of events and the text that a subscriber got.
async fn listen(chat: ChatClient) -> Result<(Turn, (usize, String)), BoxError> {
    let heard = chat.updates().fold((0, String::new()), |(events, mut text), update| async move {
        if let Update::Event(Event::TextMessageContent(content)) = &update {
            text += &content.delta;
        }
        (events + usize::from(matches!(update, Update::Event(_))), text)
    });
    let heard = tokio::spawn(heard);
    let turn = chat.send("Go").await?;
    drop(chat);
    Ok((turn, heard.await?))
}
