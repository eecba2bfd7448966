//! A thread takes room, and reading to open, in proportion to what it holds.

use std::time::Duration;

use countersign::protocol::{Message, RunAgentInput};
use countersign::*;
use futures::stream;
use serde_json::{Value, json};

use crate::counting::CountingJournal;
use crate::harness::*;

/// Restates the whole conversation in each run, in the messages and in the state, as LangGraph does.
fn restating_agent(
    input: RunAgentInput,
    _: Cancellation,
) -> impl futures::Stream<Item = protocol::Event> {
    let (id, text) = (format!("a{}", input.messages.len()), "word ".repeat(200));
    let mut messages = input.messages.clone();
    messages.push(Message::assistant(id.as_str(), text.as_str()));
    let state = |messages: &[Message]| json!({"type": "STATE_SNAPSHOT", "snapshot": {"messages": messages}});
    let mut body = vec![state(&messages[messages.len() - 1..]), chunk(&id, &text)];
    body.extend([state(&messages), snapshot(json!(messages))]);
    if matches!(input.messages.last(), Some(Message::User(_)))
        && input.messages.len().is_multiple_of(5)
    {
        body.extend(call("c1", "look", "{}"));
    }
    stream::iter(typed(&input, &run(body, Value::Null)))
}

async fn converse(h: &Harness, journal: &CountingJournal, turns: usize) -> Snapshot {
    let builder = ChatClient::builder(restating_agent).tool(h.tool("look"));
    let chat = h.spawn(builder.thread("t", journal.clone()));
    for turn in 0..turns {
        assert_eq!(chat.send(format!("Turn {turn}")).await.unwrap().status(), &Status::Idle);
    }
    let snapshot = chat.snapshot().await.unwrap();
    chat.release().await.unwrap();
    snapshot
}

async fn read(journal: &dyn Journal) -> StoredThread {
    StoredThread::read(journal, &"t".into(), Duration::ZERO).await.unwrap()
}

async fn records(journal: &CountingJournal) -> Vec<Record> {
    journal.inner.read(&"t".into(), 0).await.unwrap()
}

#[tokio::test(start_paused = true)]
async fn snapshots_are_stored_as_what_they_changed_and_opening_reads_only_the_latest_records() {
    let journal = CountingJournal::default();
    let live = converse(&Harness::default(), &journal, 80).await;
    let all = records(&journal).await;
    let (stored, said) = (json!(all).to_string().len(), json!(live.messages).to_string().len());
    assert!(stored < 4 * said, "{stored} bytes for a conversation of {said}");

    journal.take_counts();
    let from_checkpoint = read(&journal).await;
    let (_, count) = journal.take_counts();
    assert!(count < all.len() / 3, "{count} of {} records were read", all.len());

    let plain = Harness::default();
    plain.append(all).await;
    let from_records = read(&plain.journal).await;
    assert_eq!([from_checkpoint.snapshot(), from_records.snapshot()], [live.clone(), live]);
    assert!(!from_records.audit().is_empty() && from_checkpoint.audit() == from_records.audit());
    assert_eq!(from_checkpoint.runs(), from_records.runs());
}

#[tokio::test(start_paused = true)]
async fn a_checkpoint_that_is_damaged_or_of_other_records_is_passed_over() {
    let (h, journal, thread) = (Harness::default(), CountingJournal::default(), "t".into());
    let live = converse(&h, &journal, 30).await;
    let checkpoint = journal.checkpoint(&thread).await.unwrap().unwrap();
    let damaged = [
        checkpoint.replace("Turn 1", "Turn 9"),
        checkpoint[..checkpoint.len() / 2].to_owned(),
        checkpoint.replacen("checkpoint", "newer", 1),
        String::new(),
    ];
    for text in damaged {
        journal.save_checkpoint(&thread, text).await.unwrap();
        assert_eq!(read(&journal).await.snapshot(), live);
    }

    tokio::time::sleep(Duration::from_secs(1)).await;
    for turns in [2, 40] {
        let other = CountingJournal::default();
        let live = converse(&h, &other, turns).await;
        other.save_checkpoint(&thread, checkpoint.clone()).await.unwrap();
        assert_eq!(read(&other).await.snapshot(), live);
    }
}

#[tokio::test(start_paused = true)]
async fn a_state_that_shrank_is_kept_with_its_patches_when_its_run_ends_or_its_client_does() {
    for ends in [true, false] {
        let h = Harness::default();
        let state = |value| json!({"type": "STATE_SNAPSHOT", "snapshot": value});
        let patch =
            json!({"type": "STATE_DELTA", "delta": [{"op": "add", "path": "/b", "value": 2}]});
        let body = [state(json!({"log": "x".repeat(999)})), state(json!({"a": 1})), patch];
        let chat = match ends {
            true => h.plays(run(body, Value::Null)),
            false => h.plays_then_hangs([&[started()], &body[..]].concat()),
        }
        .chat();
        start(chat.send("go")).await;
        drop(chat);
        assert_eq!(h.chat().snapshot().await.unwrap().state, json!({"a": 1, "b": 2}));
    }
}

#[tokio::test(start_paused = true)]
async fn the_applications_state_is_stored_as_what_it_changed_however_deep_that_is() {
    let h = Harness::default();
    let (chat, text) = (h.chat(), "x".repeat(100_000));
    for levels in [0, 1, 98, 99] {
        let state = json!({"text": text, "deep": nested(levels)});
        chat.set_state(&state).await.unwrap();
        assert_eq!(h.stored().await.snapshot().state, state);
    }
    assert_eq!(json!(h.records().await).to_string().matches(&text).count(), 1);
}

#[tokio::test(start_paused = true)]
async fn a_patch_to_a_part_of_the_state_is_not_replayed_on_the_whole() {
    let h = Harness::default();
    let state = |value: &Value| json!({"type": "STATE_SNAPSHOT", "snapshot": value});
    let patch = json!({"type": "STATE_DELTA", "delta": [{"op": "add", "path": "/b", "value": 2}]});
    let whole = json!({"log": "x".repeat(999)});
    h.plays(run([state(&whole), state(&json!({"a": 1})), patch, state(&whole)], Value::Null));
    h.chat().send("go").await.unwrap();
    assert_eq!(h.stored().await.snapshot().state, whole);
}

#[tokio::test(start_paused = true)]
async fn a_thread_with_few_records_or_few_bytes_gets_no_checkpoint() {
    for (turns, bytes) in [(1, 100_000), (15, 1)] {
        let (h, journal) = (Harness::default(), MemoryJournal::new());
        let chat = h.spawn(h.builder().thread("t", journal.clone()));
        for _ in 0..turns {
            chat.send("x".repeat(bytes)).await.unwrap();
        }
        chat.release().await.unwrap();
        assert!(journal.checkpoint(&"t".into()).await.unwrap().is_none(), "{turns} turns");
    }
}

#[tokio::test(start_paused = true)]
async fn a_large_checkpoint_is_not_written_again_for_a_small_change_even_after_a_restart() {
    let (h, journal) = (Harness::default(), MemoryJournal::new());
    let open = || h.spawn(h.builder().thread("t", journal.clone()));
    let after_edits = async |chat: ChatClient| {
        for n in 0..70 {
            chat.rename(format!("{n:01000}")).await.unwrap();
        }
        chat.release().await.unwrap();
        journal.checkpoint(&"t".into()).await.unwrap().unwrap().len()
    };
    let chat = open();
    chat.set_state("x".repeat(500_000)).await.unwrap();
    let size = after_edits(chat).await;

    let chat = open();
    chat.send("more").await.unwrap();
    assert_eq!(after_edits(chat).await, size);
}

#[tokio::test(start_paused = true)]
async fn switching_back_to_a_long_branch_reads_only_its_latest_records() {
    let (h, journal) = (Harness::default(), CountingJournal::default());
    let long = converse(&h, &journal, 30).await;
    let chat = h.spawn(h.builder().thread("t", journal.clone()));
    chat.edit(long.messages[0].id(), "Start over").await.unwrap();

    journal.take_counts();
    chat.switch_branch(1).await.unwrap();
    let ((_, count), all) = (journal.take_counts(), records(&journal).await.len());
    assert!(count < all / 2, "{count} of {all} records were read");
    assert_eq!(chat.snapshot().await.unwrap().messages, long.messages);
}

#[tokio::test(start_paused = true)]
async fn a_large_checkpoint_is_not_written_again_for_a_small_change_by_the_client_that_wrote_it() {
    let (h, journal) = (Harness::default(), MemoryJournal::new());
    let chat = h.spawn(h.builder().thread("t", journal.clone()));
    chat.set_state("x".repeat(900_000)).await.unwrap();
    let after_edits = async || {
        for n in 0..70 {
            chat.rename(format!("{n:01000}")).await.unwrap();
        }
        chat.send("more").await.unwrap();
        journal.checkpoint(&"t".into()).await.unwrap().unwrap().len()
    };
    assert_eq!(after_edits().await, after_edits().await);
}
