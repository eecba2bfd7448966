//! Messages that wait for the thread to be free.

use countersign::protocol::Event;
use countersign::*;
use futures::StreamExt;
use futures::channel::mpsc;
use serde_json::json;

use crate::harness::*;

async fn waiting(chat: &ChatClient) -> Vec<String> {
    let queue = chat.snapshot().await.unwrap().queue;
    queue.iter().map(|queued| queued.content.text().into_owned()).collect()
}

/// The next run says "slow", and ends when the sender is dropped.
fn slow_run(h: &Harness) -> mpsc::UnboundedSender<Event> {
    let (sender, pause) = mpsc::unbounded();
    h.streams(|input| {
        let mut events = typed(input, &run([chunk("m", "slow")], json!(null)));
        let end = futures::stream::iter(events.pop());
        futures::stream::iter(events).chain(pause).chain(end).boxed()
    });
    sender
}

#[tokio::test(start_paused = true)]
async fn queued_messages_are_sent_in_order_and_a_command_gets_its_own_turn() {
    let h = Harness::default();
    let (chat, release) = (h.chat(), slow_run(&h));
    let queue_more = async {
        let ids =
            [chat.enqueue("two").await, chat.enqueue("oops").await, chat.enqueue("three").await];
        chat.withdraw(ids[1].clone().unwrap()).await.unwrap();
        let gone = ids[1].clone().unwrap();
        assert_eq!(chat.withdraw(&gone).await, Err(Error::NotQueued(gone)));
        assert_eq!((waiting(&chat).await, h.requests()), (vec!["two".into(), "three".into()], 1));
        drop(release);
        (ids[0].clone().unwrap(), chat.settled().await.unwrap())
    };
    let (first, (id, last)) = futures::join!(chat.send("one"), queue_more);

    assert_eq!((first.unwrap().text(), last.text()), ("slow", "ok"));
    assert_eq!(
        h.sent(),
        ["user: one", "assistant: slow", "user: two", "assistant: ok", "user: three"]
    );
    assert_eq!(h.input().messages[2].id(), &id);
    assert_eq!(chat.withdraw(&id).await, Err(Error::NotQueued(id)));
}

#[tokio::test(start_paused = true)]
async fn a_free_thread_sends_it_at_once() {
    let h = Harness::default();
    let chat = h.chat();
    chat.enqueue("one").await.unwrap();
    assert_eq!(chat.settled().await.unwrap().text(), "ok");
    assert_eq!((h.sent(), waiting(&chat).await), (vec!["user: one".into()], vec![]));
}

#[tokio::test(start_paused = true)]
async fn a_queued_message_waits_behind_every_card_and_across_a_restart() {
    let h = Harness::default();
    let chat = h.chat();
    h.proposes(&[("pay", "{}")]).proposes(&[("wipe", "{}")]);
    let (turn, _) = futures::join!(chat.send("one"), chat.enqueue("two"));
    chat.enqueue("three").await.unwrap();
    drop(chat);

    let chat = h.chat();
    assert_eq!(chat.settled().await, turn);
    let turn = decide(&chat, &turn.unwrap(), 0, Decision::approve()).await;
    assert_eq!((asked(&turn).tool(), waiting(&chat).await.len()), (Some("wipe"), 2));
    let turn = decide(&chat, &turn, 0, Decision::approve()).await;
    assert_eq!(outcomes(&turn), [Outcome::Done, Outcome::Done]);
    chat.settled().await.unwrap();
    assert_eq!(h.sent().last().unwrap(), "user: three");
}

#[tokio::test(start_paused = true)]
async fn a_stop_a_failure_or_a_crash_keeps_the_queue_until_a_turn_is_complete() {
    for ending in ["stop", "failure", "crash"] {
        let h = Harness::default();
        let mut chat = h.chat();
        let release = slow_run(&h);
        start(chat.send("one")).await;
        chat.enqueue("two").await.unwrap();
        match ending {
            "stop" => drop(chat.stop().await),
            "failure" => {
                release.unbounded_send(serde_json::from_value(run_error("boom")).unwrap()).unwrap()
            }
            _ => chat = h.chat(),
        }
        if ending == "failure" {
            drop(release);
        }
        assert_ne!(chat.settled().await.unwrap().status(), &Status::Idle, "{ending}");
        assert_eq!((waiting(&chat).await, h.requests()), (vec!["two".into()], 1), "{ending}");

        chat.retry().await.unwrap();
        chat.settled().await.unwrap();
        assert_eq!(h.sent().last().unwrap(), "user: two", "{ending}");
    }
}

#[tokio::test(start_paused = true)]
async fn switching_branches_sends_nothing_until_the_thread_is_resumed() {
    let h = Harness::default();
    let chat = h.chat();
    chat.send("one").await.unwrap();
    h.proposes(&[("pay", "{}")]);
    chat.regenerate().await.unwrap();
    chat.enqueue("two").await.unwrap();
    chat.switch_branch(1).await.unwrap();
    assert_eq!((waiting(&chat).await.len(), h.requests()), (1, 2));
    chat.resume().await.unwrap();
    assert_eq!(h.sent(), ["user: one", "assistant: ok", "user: two"]);
}
