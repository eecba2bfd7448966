//! Several questions decided in one command: all of them, or none.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use countersign::Outcome::{Denied, Done};
use countersign::*;
use serde_json::json;

use crate::harness::*;

const CALLS: [(&str, &str); 3] =
    [("pay", r#"{"n":1}"#), ("pay", r#"{"n":2}"#), ("pay", r#"{"n":3}"#)];

fn batch(turn: &Turn, decisions: impl IntoIterator<Item = Decision>) -> Vec<Submission> {
    turn.interrupts().iter().map(Interrupt::id).zip(decisions).map(Submission::from).collect()
}

fn always() -> Decision {
    Decision::approve().always(Scope::thread())
}

#[tokio::test(start_paused = true)]
async fn a_batch_is_saved_in_one_append_here_or_from_another_client() {
    for is_relayed in [false, true] {
        let (h, appends) = (Harness::default(), Arc::new(AtomicUsize::new(0)));
        let (chat, counted) = (h.proposes(&CALLS).chat(), appends.clone());
        let turn = chat.send("go").await.unwrap();
        h.journal.during(r#""decided""#, move || _ = counted.fetch_add(1, Ordering::SeqCst));
        let decisions =
            [Decision::approve(), Decision::deny("no"), Decision::edit(json!({"n": 7}))];
        let decider = if is_relayed { h.chat() } else { chat.clone() };
        decider.submit_all(batch(&turn, decisions)).await.unwrap();
        assert_eq!(outcomes(&chat.settled().await.unwrap()), [Done, Denied, Done]);
        assert_eq!(h.ran(), json!([{"pay": {"n": 1}}, {"pay": {"n": 7}}]));
        assert_eq!(appends.load(Ordering::SeqCst), 1);
    }
}

#[tokio::test(start_paused = true)]
async fn one_refused_decision_leaves_the_whole_thread_as_it_was() {
    let h = Harness::default();
    let chat = h.proposes(&CALLS).chat();
    let turn = chat.send("go").await.unwrap();
    let (before, ids) =
        (h.records().await, Vec::from_iter(turn.interrupts().iter().map(Interrupt::id)));
    for decider in [chat.clone(), h.chat()] {
        for (last, why) in [
            (
                (ids[2].as_str(), Decision::edit(json!({"n": "x"}))),
                format!("because of question {}", ids[2]),
            ),
            (("nobody", Decision::approve()), "no question has the id \"nobody\"".into()),
            ((ids[0].as_str(), Decision::deny("")), "it has two decisions".into()),
        ] {
            let decisions =
                [batch(&turn, [always(), Decision::deny("")]), vec![last.into()]].concat();
            assert_holds(&decider.submit_all(decisions).await.unwrap_err().to_string(), &why);
        }
        assert_eq!(decider.submit_all(batch(&turn, [])).await.unwrap(), turn);
    }
    assert_eq!((h.records().await, h.ran()), (before, json!([])));
    assert_eq!(Grant::list(&h.journal).await.unwrap(), []);
}

#[tokio::test(start_paused = true)]
async fn an_always_in_a_batch_overrides_no_other_decision_and_is_given_once() {
    for (second, outcome) in
        [(Decision::approve(), Done), (always(), Done), (Decision::deny(""), Denied)]
    {
        let h = Harness::default();
        let chat = h.proposes(&CALLS).chat();
        let turn = chat.send("go").await.unwrap();
        let turn = chat.resolve_all(batch(&turn, [always(), second])).await.unwrap();
        assert_eq!(outcomes(&turn), [Done, outcome, Done]);
        assert_eq!(Grant::list(&h.journal).await.unwrap().len(), 1);
    }
}

#[tokio::test(start_paused = true)]
async fn a_batch_can_answer_the_agent_and_approve_a_call() {
    let h = Harness::default();
    let chat = h
        .plays(asks(call("c1", "pay", "{}"), json!([{"id": "i", "reason": "input_required"}])))
        .chat();
    let turn = chat.send("go").await.unwrap();
    let unfit = batch(&turn, [Decision::approve(), Decision::approve()]);
    assert_eq!(chat.resolve_all(unfit).await.unwrap_err().code(), "invalid-decision");
    let turn = chat.resolve_all(batch(&turn, [Decision::approve(), Decision::answer("red")])).await;
    assert_eq!((outcomes(&turn.unwrap()), &h.resume()[0]["payload"]), (vec![Done], &json!("red")));
}

#[tokio::test(start_paused = true)]
async fn the_refusal_of_a_single_decision_does_not_speak_of_a_batch() {
    let chat = Harness::default().proposes(&CALLS).chat();
    let turn = chat.send("go").await.unwrap();
    let refusal = chat.submit_all(batch(&turn, [Decision::edit(json!({"n": "x"}))])).await;
    let Err(Error::InvalidDecision(problem)) = refusal else { panic!("{refusal:?}") };
    assert!(!problem.contains("no decision was taken"), "{problem}");
}

#[tokio::test(start_paused = true)]
async fn a_decision_carries_on_a_turn_that_a_grant_has_freed_and_an_empty_batch_does_not() {
    for decides in [true, false] {
        let h = Harness::default();
        let chat = h.proposes(&[CALLS[0], ("wipe", "{}")]).chat();
        let turn = chat.send("go").await.unwrap();
        chat.release().await.unwrap();
        let other = h.proposes(&CALLS[1..2]).chat_set(|chat| chat.thread("u", h.journal.clone()));
        let everywhere = Decision::approve().always(Scope::everywhere());
        decide(&other, &other.send("go").await.unwrap(), 0, everywhere).await;

        let wipe = decides.then(|| (turn.interrupts()[1].id(), Decision::approve()).into());
        let turn = chat.resolve_all(Vec::<Submission>::from_iter(wipe)).await.unwrap();
        assert_eq!(outcomes(&turn), if decides { vec![Done, Done] } else { vec![] });
    }
}

#[test]
fn a_batch_and_a_condition_are_read_as_the_schema_says() {
    let command = |decisions| json!({"type": "submit-all", "decisions": decisions});
    let when = |it| {
        command(json!([{"id": "q", "decision": {"type": "approve", "always": {"condition": it}}}]))
    };
    let schema = crate::schemas::validator("Command");
    let written = when(json!({"path": {"under": "a"}, "b": "any"}));
    let condition = Condition::new().when("path", Matcher::under("a")).any("b");
    let decisions = vec![("q", Decision::approve().always(Scope::thread().only(condition))).into()];
    assert_eq!(Command::from_json(&written.to_string()), Ok(Command::SubmitAll { decisions }));
    assert!(schema.is_valid(&written));
    for written in [
        command(json!([["q", {"type": "approve"}]])),
        command(json!([{"id": "q", "decision": {"type": "approve"}, "always": {}}])),
        when(json!(null)),
        when(json!([])),
        when(json!({"path": "notes"})),
        when(json!({"path": null})),
    ] {
        assert!(
            !schema.is_valid(&written) && Command::from_json(&written.to_string()).is_err(),
            "{written}"
        );
    }
}
