//! `send --queue` and `queue`.

use serde_json::json;

use crate::harness::*;
use crate::reports::*;

#[test]
fn a_queued_message_waits_behind_the_question_and_is_sent_once_the_turn_is_complete() {
    let place = Place::new();
    let runs = [one_write("a"), vec![run(&[text("later", "Noted.")])]].concat();
    let asked = place.ask("t", &runs, &[]);
    assert_holds(&place.pipe(&["send", "dropped", "-c", "--queue"], "").out, "Queued as ");
    let (status, turn) = place.json(&["send", "kept", "--thread", "t", "--queue"]);
    assert_eq!((status, ids(&turn["interrupts"])), (3, asked.clone()));
    assert_eq!(column(&turn["queue"], "content"), json!(["dropped", "kept"]));
    let queued = ids(&turn["queue"]);
    assert_holds(&place.pipe(&["show"], "").out, &format!("Queued as {}: kept\n", queued[1]));

    assert_eq!(refusal(&place, &["queue", "withdraw", &queued[1], "nope"]).0, "not-queued");
    let (status, left) = place.json(&["queue", "withdraw", &queued[0]]);
    assert_eq!((status, ids(&left["queue"])), (0, queued[1..].into()));
    assert_holds(&place.pipe(&["queue", "--thread", "t"], "").out, "kept");

    let approved = place.pipe(&["approve", &asked[0]], "");
    assert!(approved.status == 0 && approved.out.ends_with("Done.\nNoted.\n"), "{approved:?}");
    assert_eq!(shown(&place)["messages"][4]["content"], "kept");
    assert_eq!(place.pipe(&["queue"], "").out, "Nothing is queued.\n");
}

#[test]
fn a_thread_that_is_free_takes_a_queued_message_at_once() {
    let place = Place::new();
    let script = place.script(&[run(&[text("m", "Hello")])]);
    let (status, turn) = place.json(&["send", "hi", "--queue", "--replay", &script]);
    assert_eq!((status, &turn["text"], &turn["queue"]), (0, &json!("Hello"), &json!([])));
}

#[test]
fn the_whole_queue_can_be_withdrawn_and_the_question_stays() {
    let place = Place::new();
    let asked = place.ask("t", &one_write("a"), &[]);
    for message in ["one", "two"] {
        place.json(&["send", message, "-c", "--queue"]);
    }
    let left = place.json(&["queue", "withdraw", "--all"]).1;
    assert_eq!((&left["queue"], ids(&left["interrupts"])), (&json!([]), asked));
}
