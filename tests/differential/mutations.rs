//! Whatever `@ag-ui/client` accepts, a `ChatClient` accepts, but for what the manual lists.
//!
//! `COUNTERSIGN_MUTATIONS` sets the number of streams.

use std::collections::{BTreeMap, HashSet};

use countersign::protocol::{
    Conversation, Event, Frame, Message, Pipeline, Renamer, RunAgentInput,
};
use countersign::{ChatClient, FailureKind, Status, Tool};
use futures::stream;
use serde_json::{Value, json};

use crate::mutate::mutated_stream;
use crate::reference;

const BATCH: u64 = 1000;

/// The manual's name for each stream that we may refuse, and words of the failure.
const REFUSALS: [(&str, &str); 5] = [
    ("Cut short", "the stream ended before its run did"),
    ("Two questions, one id", "two interrupts have the id"),
    ("Two calls, one id", "shares its id with another call"),
    ("Another run's calls", "is not the requested run"),
    ("Broken arguments", "invalid unicode code point"),
];

/// The manual's name for each way in which an accepted stream may build something else.
const DIFFERENCES: [&str; 8] = [
    "Message id used again",
    "Empty id",
    "Call id used again",
    "Result's place",
    "Result sent again",
    "Text for parts",
    "Invalid patch",
    "Activity types",
];

#[test]
fn the_manual_lists_the_same_exceptions() {
    let manual = include_str!("../../spec/details/protocol.md");
    let listed =
        manual.lines().filter_map(|row| Some(row.strip_prefix("| **")?.split_once("**")?.0));
    let known = REFUSALS.iter().map(|(name, _)| *name).chain(DIFFERENCES);
    assert_eq!(Vec::from_iter(listed), Vec::from_iter(known));
}

#[tokio::test(start_paused = true)]
async fn mutated_streams_that_the_reference_client_accepts_are_accepted() {
    let count = std::env::var("COUNTERSIGN_MUTATIONS").map_or(BATCH, |n| n.parse().unwrap());
    let (mut tally, mut faults) = (BTreeMap::<_, u64>::new(), Vec::new());
    for first in (0..count).step_by(BATCH as usize) {
        let seeds = first..count.min(first + BATCH);
        let streams = Vec::from_iter(seeds.clone().map(|seed| Value::from(mutated_stream(seed))));
        let Some(theirs) = reference("observe", &streams) else { return };
        for ((seed, stream), theirs) in seeds.zip(&streams).zip(theirs) {
            let events = stream.as_array().unwrap();
            let verdict = match theirs.get("rejected") {
                Some(_) => Ok("rejected by the reference client"),
                None => judge(events, &theirs).await,
            };
            match verdict {
                Ok(name) => *tally.entry(name).or_default() += 1,
                Err(fault) => faults.push(format!("seed {seed}: {fault} from {stream}")),
            }
        }
    }
    println!("{tally:#?}");
    faults.sort_by_key(String::len);
    assert!(
        faults.is_empty(),
        "{} faults:\n{}",
        faults.len(),
        faults[..faults.len().min(12)].join("\n")
    );
    assert!(tally["the same"] > count / 4, "too few streams were compared");
}

async fn judge(events: &[Value], theirs: &Value) -> Result<&'static str, String> {
    if let Some(failure) = refusal(frames(events)).await {
        let known = REFUSALS.iter().find(|(_, words)| failure.contains(words));
        return known.map(|(name, _)| *name).ok_or(failure);
    }
    let (ours, mut differences) = build(events);
    let mut messages = [&ours, theirs].map(|built| built["messages"].clone());
    for message in messages.iter_mut().filter_map(Value::as_array_mut).flatten() {
        // A message has no text, whether its content is empty or absent.
        if message["role"] == "assistant" && message["content"].is_null() {
            message["content"] = "".into();
        }
    }
    if ours["state"] == theirs["state"] && messages[0] == messages[1] {
        return Ok("the same");
    }
    for message in messages[1].as_array_mut().unwrap().iter_mut().filter_map(Value::as_object_mut) {
        message.retain(|key, owner| key != "subagentRunId" || owner != "");
    }
    if ours["state"] == theirs["state"] && messages[0] == messages[1] {
        return Ok("Empty id");
    }
    if ours["failedPatches"].as_u64() > theirs["failedPatches"].as_u64() {
        differences.push("Invalid patch");
    }
    if ours["state"] != theirs["state"] {
        differences.retain(|name| *name == "Invalid patch");
    } else if events.iter().any(|event| event["type"] == "MESSAGES_SNAPSHOT") {
        // With the results in an order of their own, nothing else may differ.
        for messages in messages.iter_mut().filter_map(Value::as_array_mut) {
            messages.sort_by_key(|it| (it["role"] == "tool").then(|| it["id"].to_string()));
        }
        if messages[0] == messages[1] {
            return Ok("Result's place");
        }
    }
    differences.first().copied().ok_or_else(|| format!("we build {ours} and they {theirs}"))
}

fn frames(events: &[Value]) -> Vec<Vec<u8>> {
    events.iter().map(|event| event.to_string().into_bytes()).collect()
}

/// Why a client refuses the stream, whose last run gets the requested id. No call may then be left.
async fn refusal(frames: Vec<Vec<u8>>) -> Option<String> {
    let read = |frame: &[u8]| serde_json::from_slice(frame).unwrap_or(Value::Null);
    let last_start = frames.iter().rposition(|frame| read(frame)["type"] == "RUN_STARTED");
    let connection = move |input: RunAgentInput, _| {
        let mut frames = frames.clone();
        let own = last_start.map(|at| read(&frames[at])["runId"].take());
        for frame in &mut frames[last_start.unwrap_or(0)..] {
            let mut event = read(frame);
            if own.is_some() && event.get("runId") == own.as_ref() && event["runId"] != "other" {
                event["runId"] = input.run_id.as_str().into();
                *frame = event.to_string().into_bytes();
            }
        }
        // Any later request only brings the results of calls that were not valid.
        if input.messages.len() > 1 || input.resume.is_some() {
            let ending = countersign::protocol::RunWriter::new(&input).finish();
            return stream::iter(Vec::from_iter(ending.into_iter().map(Frame::Event)));
        }
        stream::iter(Vec::from_iter(frames.into_iter().map(Frame::Json)))
    };
    let look = Tool::manual("look", "", json!({})).needs_approval();
    let turn =
        ChatClient::builder(connection).tools([look]).build().unwrap().send("go").await.unwrap();
    let Status::Failed(failure) = turn.status() else { return None };
    assert!(turn.interrupts().is_empty(), "a failed run has left a question");
    (failure.kind() != FailureKind::RunError).then(|| failure.to_string())
}

/// What the stream builds, and the listed differences that it runs into.
fn build(events: &[Value]) -> (Value, Vec<&'static str>) {
    let (mut pipeline, mut renamer) = (Pipeline::new(), Renamer::default());
    let (mut held, mut differences, mut failed_patches) = (Conversation::new(), Vec::new(), 0);
    for frame in frames(events) {
        let deliver = |mut event: Event| {
            let is_renamed = renamer.rename(&mut event, &held).is_some();
            differences.extend(is_renamed.then_some("Message id used again"));
            differences.extend(difference(&event, &held));
            failed_patches +=
                u64::from(held.apply(&event).is_some_and(|it| it.code() == "patch-failed"));
        };
        pipeline.push(Frame::Json(frame), deliver).unwrap();
    }
    let is_empty_id = |it: &countersign::protocol::Warning| {
        it.code() == "empty-id" && matches!(it.pointer(), Some("/messageId" | "/toolCallId"))
    };
    differences.extend(pipeline.take_warnings().iter().any(is_empty_id).then_some("Empty id"));
    let built = json!({"messages": held.messages(), "state": held.state(), "failedPatches": failed_patches});
    (built, differences)
}

fn difference(event: &Event, held: &Conversation) -> Option<&'static str> {
    let in_list = |messages: &[Message]| {
        let (mut ids, mut calls) = (HashSet::new(), HashSet::new());
        if !messages.iter().all(|message| ids.insert(message.id())) {
            return Some("Message id used again");
        }
        let others = held.messages().iter().filter(|message| !ids.contains(message.id()));
        let mut all = messages.iter().chain(others).flat_map(Message::tool_calls);
        (!all.all(|call| calls.insert(&call.id))).then_some("Call id used again")
    };
    match event {
        Event::MessagesSnapshot(e)
            if e.metadata.iter().any(|it| it.contains_key("@ag-ui/client")) =>
        {
            Some("Activity types")
        }
        Event::MessagesSnapshot(e) => in_list(&e.messages),
        Event::RunStarted(e) => in_list(&e.input.as_ref()?.messages),
        Event::ToolCallStart(e) if held.holder_of(&e.tool_call_id).is_some() => {
            Some("Call id used again")
        }
        Event::ToolCallStart(e) => match e.parent_message_id.as_ref().map(|id| held.message(id)) {
            Some(None | Some(Message::Assistant(_))) => None,
            _ => held.message(&e.tool_call_id.as_str().into()).map(|_| "Message id used again"),
        },
        Event::ToolCallResult(e) => match held.message(&e.message_id)? {
            Message::Tool(it) if it.tool_call_id == e.tool_call_id => Some("Result sent again"),
            _ => Some("Message id used again"),
        },
        Event::TextMessageContent(e) => {
            json!(held.message(&e.message_id)?)["content"].is_array().then_some("Text for parts")
        }
        _ => None,
    }
}

#[tokio::test(start_paused = true)]
async fn bytes_and_numbers_that_only_javascript_reads_are_mended_but_not_in_a_call() {
    let in_run = |event: &[u8]| {
        let edge = |name| json!({"type": name, "threadId": "t", "runId": "r"}).to_string().into();
        refusal(vec![edge("RUN_STARTED"), event.to_vec(), edge("RUN_FINISHED")])
    };
    assert_eq!(in_run(br#"{"type":"STATE_SNAPSHOT","snapshot":[1e999]}"#).await, None);
    let text = b"{\"type\":\"TEXT_MESSAGE_CHUNK\",\"messageId\":\"m\",\"delta\":\"caf\xe9\"}";
    assert_eq!(in_run(text).await, None);
    let call = b"{\"type\":\"TOOL_CALL_CHUNK\",\"toolCallId\":\"c\",\"toolCallName\":\"look\",\"delta\":\"\xe9\"}";
    assert!(in_run(call).await.unwrap().contains(REFUSALS[4].1));
}
