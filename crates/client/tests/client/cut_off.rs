//! What a crash leaves of a reply.

use std::time::Duration;

use countersign::*;
use futures::{StreamExt, stream};
use tokio::time::sleep;

use crate::harness::*;

/// The thread as a process would find it that started after this one was killed.
async fn after_a_crash(h: &Harness) -> Turn {
    let copy = Harness::default();
    copy.append(h.records().await).await;
    copy.stored().await.turn()
}

#[tokio::test(start_paused = true)]
async fn a_reply_that_stalls_is_saved_whole() {
    let h = Harness::default();
    h.plays_then_hangs([vec![started()], vec![chunk("m", "word "); 16]].concat());
    let chat = h.chat_set(|builder| builder);
    start(chat.send("Go")).await;
    sleep(Duration::from_millis(100)).await;
    let turn = after_a_crash(&h).await;
    assert_eq!((turn.text(), failure(&turn).0), (&*"word ".repeat(16), FailureKind::Interrupted));
}

#[tokio::test(start_paused = true)]
async fn most_of_a_reply_is_saved_at_any_moment_in_few_records() {
    let h = Harness::default();
    h.streams(|input| {
        let mut events = typed(input, &[started(), chunk("m", "w ")]);
        let words = stream::repeat(events.pop().unwrap()).then(|word| async {
            sleep(Duration::from_millis(50)).await;
            word
        });
        stream::iter(events).chain(words).boxed()
    });
    let chat = h.chat_set(|builder| builder);
    start(chat.send("Go")).await;
    for _ in 0..40 {
        sleep(Duration::from_millis(777)).await;
        let (shown, saved) = (chat.snapshot().await.unwrap().turn, after_a_crash(&h).await);
        let lost = shown.text().strip_prefix(saved.text()).unwrap().len();
        assert!(lost * 4 <= shown.text().len() && lost <= 80, "{lost} of {}", shown.text().len());
    }
    assert!(h.records().await.len() < 40, "of 600 words");
}
