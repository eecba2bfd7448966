//! Running tools: failures, timeouts, order, and tools that the application answers.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use countersign::Outcome::{Denied, Done, Failed, NotRun, Unknown};
use countersign::*;
use serde_json::{Value, json};

use crate::harness::*;

const HANG: &str = r#"{"hang":true}"#;

#[tokio::test(start_paused = true)]
async fn an_unknown_tool_gets_an_error_that_lists_the_real_ones() {
    let h = Harness::default();
    let turn = h.proposes(&[("wipee", "{}")]).chat().send("wipe").await.unwrap();
    assert_eq!(turn.status(), &Status::Idle);
    assert_eq!(
        h.sent()[2],
        r#"c1 = Error: there is no tool named "wipee"; the tools are: pay, wipe, look"#
    );
}

#[tokio::test(start_paused = true)]
async fn a_model_that_has_no_tools_is_told_so_when_it_calls_one() {
    let h = Harness::default();
    h.proposes(&[("wipe", "{}")]).chat_with([]).send("wipe").await.unwrap();
    assert_eq!(h.sent()[2], r#"c1 = Error: there is no tool named "wipe", nor any other"#);
}

#[tokio::test(start_paused = true)]
async fn an_error_or_a_panic_is_a_result_and_the_chat_goes_on() {
    let h = Harness::default();
    let tool = Tool::new("odd", "Goes wrong", |how: Value| {
        assert!(how["n"] != 1, "at once");
        async move {
            assert!(how["n"] != 2, "later");
            Err::<(), _>("no luck".into())
        }
    });
    h.proposes(&[("odd", r#"{"n":1}"#), ("odd", r#"{"n":2}"#), ("odd", "{}")]);
    let turn = h.chat_with([tool]).send("go").await.unwrap();
    assert_eq!((outcomes(&turn), turn.text()), (vec![Failed; 3], "ok"));
    let errors = [
        "c1 = Error: the tool panicked: at once",
        "c2 = Error: the tool panicked: later",
        "c3 = Error: no luck",
    ];
    assert_eq!(h.sent()[2..], errors);
    assert_eq!(json!(h.input().messages[4])["error"], "Error: no luck");
}

#[tokio::test(start_paused = true)]
async fn a_call_whose_result_is_not_json_is_still_done() {
    let h = Harness::default();
    let tool = Tool::new("grid", "Has pairs as keys", |_: Value| async {
        Ok(BTreeMap::from([((1, 2), 3)]))
    });
    let turn = h.proposes(&[("grid", "{}")]).chat_with([tool]).send("go").await.unwrap();
    assert_eq!(outcomes(&turn), [Done]);
    let told = "c1 = The tool ran, but its result cannot be shown: key must be a string";
    assert_eq!(h.sent()[2], told);
}

#[tokio::test(start_paused = true)]
async fn a_timeout_cancels_the_tool_and_leaves_its_outcome_unknown() {
    let h = Harness::default();
    let signal = Arc::new(OnceLock::new());
    let seen = signal.clone();
    let slow = Tool::with_context("slow", "Never returns", move |_: Value, context| {
        seen.set(context.cancellation).unwrap();
        std::future::pending::<Result<(), _>>()
    });
    let chat = h.proposes(&[("slow", "{}")]).chat_with([slow.timeout(Duration::from_secs(200))]);
    start(chat.send("go")).await;
    tokio::time::sleep(Duration::from_secs(190)).await;
    assert!(!signal.get().unwrap().is_cancelled());

    let turn = chat.settled().await.unwrap();
    assert_eq!((outcomes(&turn), turn.status()), (vec![Unknown], &Status::Idle));
    assert!(signal.get().unwrap().is_cancelled());
    assert!(h.sent()[2].contains("unknown, because it timed out"));
}

#[tokio::test(start_paused = true)]
async fn even_a_free_call_asks_if_the_same_one_may_have_run() {
    let in_one_run = Harness::default();
    in_one_run.proposes(&[("look", HANG), ("look", HANG)]);
    let in_two = Harness::default();
    in_two.proposes(&[("look", HANG)]).proposes(&[("look", r#"{"hang":true,"memo":null}"#)]);
    for h in [in_one_run, in_two] {
        let turn = h.chat().send("go").await.unwrap();
        assert!(turn.interrupts()[0].message().contains("may have had its effect"));
        assert_eq!(h.ran(), json!([{"look": {"hang": true}}]));
    }
}

#[tokio::test(start_paused = true)]
async fn calls_wait_for_those_before_them_unless_concurrency_is_on() {
    for (concurrent, ran) in [(false, json!([])), (true, json!([{"look": {}}]))] {
        let h = Harness::default();
        let tools = [h.tool("pay").needs_approval(), h.tool("look")];
        h.proposes(&[("pay", "{}"), ("look", "{}")]);
        let chat = h.builder().tools(tools).concurrent_tools(concurrent).build().unwrap();
        let turn = chat.send("go").await.unwrap();
        assert_eq!(h.ran(), ran);
        decide(&chat, &turn, 0, Decision::approve()).await;
        assert_eq!(h.sent()[2..], ["c1 = pay null", "c2 = look null"]);
    }
}

#[tokio::test(start_paused = true)]
async fn stopping_answers_every_call() {
    let h = Harness::default();
    let chat = h.proposes(&[("look", HANG), ("pay", "{}"), ("look", "{}")]).chat();
    start(chat.send("go")).await;
    assert_eq!(chat.send("more").await, Err(Error::Busy));
    let turn = chat.stop().await.unwrap();
    assert_eq!(
        (outcomes(&turn), turn.status()),
        (vec![Unknown, Denied, NotRun], &Status::Cancelled)
    );

    assert_eq!(chat.retry().await.unwrap().status(), &Status::Idle);
    assert_eq!((h.ran(), h.sent().len()), (json!([{"look": {"hang": true}}]), 5));
    assert_eq!(chat.retry().await, Err(Error::NothingToRetry));
    assert_eq!(chat.stop().await.unwrap().status(), &Status::Idle);
}

#[tokio::test(start_paused = true)]
async fn a_turn_has_a_limit_of_runs_and_a_retry_renews_it() {
    let h = Harness::default();
    for _ in 0..3 {
        h.proposes(&[("look", "{}")]);
    }
    let chat = h.builder().tool(h.tool("look")).run_limit(2).build().unwrap();
    let turn = chat.send("go").await.unwrap();
    assert_eq!(
        (failure(&turn).0, outcomes(&turn), h.requests()),
        (FailureKind::RunLimit, vec![Done; 2], 2)
    );
    assert_eq!(chat.retry().await.unwrap().status(), &Status::Idle);
}

#[tokio::test(start_paused = true)]
async fn the_application_supplies_a_manual_tools_result() {
    let h = Harness::default();
    let pick = Tool::manual("pick", "Asks for a colour", json!({"type": "object"}));
    let chat = h.proposes(&[("pick", "{}"); 4]).chat_with([pick]);
    let turn = chat.send("go").await.unwrap();
    assert!(turn.interrupts().iter().all(|asked| asked.kind() == InterruptKind::ToolResult));
    assert!(chat.resolve(turn.interrupts()[0].id(), Decision::approve()).await.is_err());

    decide(&chat, &turn, 3, Decision::cancel()).await;
    decide(&chat, &turn, 2, Decision::deny("")).await;
    decide(&chat, &turn, 1, Decision::fail("no palette")).await;
    let turn = decide(&chat, &turn, 0, Decision::answer(json!({"colour": "red"}))).await;
    assert_eq!(outcomes(&turn), [Done, Failed, Denied, Unknown]);
    assert_eq!(h.sent()[2..4], [r#"c1 = {"colour":"red"}"#, "c2 = Error: no palette"]);
}

#[tokio::test(start_paused = true)]
async fn a_manual_tool_that_needs_approval_asks_for_that_first() {
    let h = Harness::default();
    let pick = Tool::manual("pick", "Asks for a colour", json!({})).needs_approval();
    let chat = h.proposes(&[("pick", "{}")]).chat_with([pick]);
    let turn = chat.send("go").await.unwrap();
    assert!(chat.resolve(turn.interrupts()[0].id(), Decision::answer("red")).await.is_err());
    let turn = decide(&chat, &turn, 0, Decision::edit(json!({"from": "warm"}))).await;
    let asked = &turn.interrupts()[0];
    assert_eq!(
        (asked.kind(), asked.arguments()),
        (InterruptKind::ToolResult, Some(&json!({"from": "warm"})))
    );
}

#[tokio::test(start_paused = true)]
async fn a_tool_that_cannot_be_offered_is_refused_when_building() {
    let h = Harness::default();
    let manual = |schema| vec![Tool::manual("a", "", schema)];
    let sets = [
        vec![h.tool("a"), h.tool("a")],
        manual(json!({"type": 5})),
        manual(json!({"type": "string"})),
        manual(json!({"$ref": "file:///schema.json"})),
    ];
    for tools in sets {
        assert_eq!(h.builder().tools(tools).build().unwrap_err().code(), "invalid-tool");
    }
}

#[test]
fn building_outside_a_runtime_is_an_error() {
    assert_eq!(Harness::default().builder().build().unwrap_err(), Error::NoDriver);
}

#[tokio::test(start_paused = true)]
async fn the_result_of_a_manual_tool_is_taken_once() {
    let h = Harness::default();
    let chat = h.proposes(&[("pick", "{}")]).chat_with([Tool::manual("pick", "", json!({}))]);
    let turn = chat.send("go").await.unwrap();
    decide(&chat, &turn, 0, Decision::answer("red")).await;
    let again = chat.resolve(asked(&turn).id(), Decision::answer("blue")).await;
    assert_eq!(again.unwrap_err().code(), "already-decided");
}

#[tokio::test(start_paused = true)]
async fn an_agents_claim_is_corrected_only_if_it_was_offered_a_tool_that_changes_something() {
    for (is_read_only, kind) in [(false, Some(CorrectionKind::NothingChangedHere)), (true, None)] {
        let h = Harness::remote();
        let tool = if is_read_only { h.tool("look").read_only() } else { h.tool("pay") };
        let chat = h.plays(run([chunk("m", "I have paid it.")], Value::Null)).chat_with([tool]);
        assert_eq!(chat.send("go").await.unwrap().correction().map(|it| it.kind), kind);
    }
}
