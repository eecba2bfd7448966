//! Going back repeats no effect unasked, and leaves no question behind.

use countersign::*;
use serde_json::{Value, json};

use crate::harness::*;

const FIVE: &str = r#"{"n": 5}"#;

/// A thread whose one turn paid 5, with "always" given.
async fn having_paid(h: &Harness) -> ChatClient {
    let chat = h.chat();
    h.proposes(&[("pay", FIVE)]);
    let turn = chat.send("Pay").await.unwrap();
    decide(&chat, &turn, 0, Decision::approve().always(Scope::thread())).await;
    chat
}

fn executions(h: &Harness) -> usize {
    h.ran().as_array().unwrap().len()
}

#[tokio::test(start_paused = true)]
async fn regenerating_a_turn_that_paid_asks_under_a_grant_and_the_audit_has_both_branches() {
    let h = Harness::default();
    let chat = having_paid(&h).await;
    h.proposes(&[("pay", FIVE)]);
    let turn = chat.regenerate().await.unwrap();
    assert_eq!((h.sent(), executions(&h), turn.calls().len()), (vec!["user: Pay".into()], 1, 1));
    assert_holds(asked(&turn).card().question.as_str(), "This call has run before");
    assert!(!asked(&turn).is_grantable());
    let last = h.stored().await.audit().remove(1).decisions.pop().unwrap().judgement;
    assert_eq!((last.permission, last.by), (Permission::Ask, Authority::Doubt));

    decide(&chat, &turn, 0, Decision::approve()).await;
    assert_eq!(h.sent(), ["user: Pay", r#"assistant: [c1 pay {"n": 5}]"#, "c1 = pay 5"]);
    let audit = h.stored().await.audit();
    let audit = Value::from_iter(audit.iter().map(|entry| json!([entry.branch, entry.ran])));
    assert_eq!(audit, json!([[1, {"n": 5}], [2, {"n": 5}]]));

    h.proposes(&[("pay", FIVE)]);
    chat.send("Again").await.unwrap();
    assert_eq!(executions(&h), 3, "the grant holds again once this branch has made the call");
}

#[tokio::test(start_paused = true)]
async fn a_replacing_turn_asks_whatever_the_arguments_and_a_later_one_only_for_the_same_call() {
    let h = Harness::default();
    let chat = having_paid(&h).await;
    h.proposes(&[("pay", r#"{"n": 5, "memo": "rent"}"#)]);
    let turn = chat.regenerate().await.unwrap();
    assert_holds(asked(&turn).message(), "This tool has run before");
    decide(&chat, &turn, 0, Decision::deny("")).await;

    h.proposes(&[("pay", r#"{"n": 6}"#), ("pay", r#"{"n": 5.0}"#)]);
    let turn = chat.send("Pay both").await.unwrap();
    assert_eq!(h.ran(), json!([{"pay": {"n": 5}}, {"pay": {"n": 6}}]));
    assert_holds(asked(&turn).message(), "This call has run before");
}

#[tokio::test(start_paused = true)]
async fn each_repeat_in_a_turn_asks_even_after_a_restart_and_a_second_regeneration() {
    let h = Harness::default();
    having_paid(&h).await.regenerate().await.unwrap();
    let chat = h.chat();
    h.proposes(&[("pay", r#"{"n": 6}"#)]).proposes(&[("pay", FIVE)]);
    let turn = chat.regenerate().await.unwrap();
    let turn = decide(&chat, &turn, 0, Decision::approve()).await;
    assert_eq!((asked(&turn).arguments(), executions(&h)), (Some(&json!({"n": 5})), 2));
}

#[tokio::test(start_paused = true)]
async fn an_allow_rule_repeats_nothing_either_but_a_tool_that_never_asks_just_runs() {
    let h = Harness::default();
    let chat = h.chat_set(|builder| builder.policy(Policy::new([Rule::allow("pay")]).unwrap()));
    h.proposes(&[("look", "{}"), ("pay", FIVE)]);
    chat.send("Pay").await.unwrap();
    h.proposes(&[("look", "{}"), ("pay", FIVE)]);
    let turn = chat.regenerate().await.unwrap();
    assert_eq!(h.ran(), json!([{"look": {}}, {"pay": {"n": 5}}, {"look": {}}]));
    assert_eq!(asked(&turn).tool(), Some("pay"));
}

#[tokio::test(start_paused = true)]
async fn a_tool_that_asks_only_for_some_calls_repeats_none_unasked() {
    let h = Harness::default();
    let pay = h.tool("pay").needs_approval_if(|bill: Value| bill["n"] != 5);
    let chat = h.proposes(&[("pay", FIVE)]).chat_with([pay]);
    chat.send("Pay").await.unwrap();
    h.proposes(&[("pay", FIVE)]);
    assert_holds(asked(&chat.regenerate().await.unwrap()).message(), "has run before");
    assert_eq!(executions(&h), 1);
}

#[tokio::test(start_paused = true)]
async fn a_tool_with_only_sensitive_calls_to_ask_about_repeats_the_others() {
    let h = Harness::default();
    let look = h.tool("look").sensitive_if(|at: Value| at["n"] == 5);
    let allowed = Policy::new([Rule::allow("look")]).unwrap();
    let calls = [("look", "{}"), ("look", FIVE)];
    let chat = h.proposes(&calls).builder().tool(look).policy(allowed).build().unwrap();
    chat.send("Look").await.unwrap();
    h.proposes(&calls);
    assert_holds(asked(&chat.regenerate().await.unwrap()).message(), "has run before");
    assert_eq!(h.ran(), json!([{"look": {}}, {"look": {"n": 5}}, {"look": {}}]));
}

#[tokio::test(start_paused = true)]
async fn a_call_that_did_not_run_is_no_precedent() {
    let h = Harness::default();
    let chat = having_paid(&h).await;
    h.plays([vec![started()], call("c1", "pay", r#"{"n": 6}"#), vec![run_error("boom")]].concat());
    chat.send("Pay 6").await.unwrap();
    h.proposes(&[("pay", r#"{"n": 6}"#)]);
    assert_eq!(chat.regenerate().await.unwrap().status(), &Status::Idle);
    assert_eq!(executions(&h), 2);
}

#[tokio::test(start_paused = true)]
async fn retrying_a_turn_whose_other_version_paid_asks() {
    let h = Harness::default();
    let chat = having_paid(&h).await;
    h.plays(vec![]).proposes(&[("pay", r#"{"n": 6}"#)]);
    chat.send("Pay 6").await.unwrap();
    chat.regenerate().await.unwrap();
    chat.switch_branch(1).await.unwrap();
    h.proposes(&[("pay", r#"{"n": 6, "memo": ""}"#)]);
    assert_holds(asked(&chat.retry().await.unwrap()).message(), "has run before");
}

#[tokio::test(start_paused = true)]
async fn an_unknown_outcome_still_makes_a_free_tool_ask_in_the_turn_that_replaces_its_own() {
    let h = Harness::default();
    let chat = h.chat();
    h.proposes(&[("look", r#"{"hang": true}"#)]).proposes(&[("look", "{}")]);
    start(chat.send("Look")).await;
    chat.stop().await.unwrap();
    assert_holds(asked(&chat.regenerate().await.unwrap()).message(), "may have had its effect");
}

#[tokio::test(start_paused = true)]
async fn leaving_a_branch_closes_its_questions_and_withdraws_its_approvals_for_good() {
    let h = Harness::default();
    let chat = h.chat();
    h.proposes(&[("wipe", "{}"), ("pay", FIVE)]);
    let turn = chat.send("Both").await.unwrap();
    decide(&chat, &turn, 1, Decision::approve().always(Scope::thread())).await;

    let mut updates = chat.updates();
    assert_eq!(chat.regenerate().await.unwrap().calls(), []);
    let id = turn.interrupts()[0].id();
    assert!(queued(&mut updates).contains(&Update::Closed(id.clone())));
    assert_eq!(chat.resolve(id, Decision::approve()).await, Err(Error::AlreadyDecided(id.clone())));
    assert_eq!(Grant::list(&h.journal).await.unwrap(), []);

    let left = chat.switch_branch(1).await.unwrap();
    assert_eq!(
        (left.status(), outcomes(&left)),
        (&Status::Cancelled, vec![Outcome::Denied, Outcome::NotRun])
    );
    chat.retry().await.unwrap();
    assert_holds(&h.sent()[2], "They went to another branch");
    assert_holds(&h.sent()[3], "did not run, because the user went to another branch");
    assert_eq!(h.ran(), json!([]));
}

#[tokio::test(start_paused = true)]
async fn no_answer_to_an_agent_goes_out_on_another_branch() {
    let h = Harness::default();
    let chat = h.chat();
    let question = |id| json!({"id": id, "reason": "tool_call", "toolCallId": id});
    let calls = [call("a", "deploy", "{}"), call("b", "deploy", "{}")].concat();
    h.plays(asks(calls, json!([question("a"), question("b")])));
    let turn = chat.send("Deploy").await.unwrap();
    decide(&chat, &turn, 0, Decision::approve()).await;

    h.plays(vec![run_error("answer my questions first")]);
    chat.regenerate().await.unwrap();
    assert_eq!((h.sent(), h.resume()), (vec!["user: Deploy".into()], Value::Null));
    chat.retry().await.unwrap();
    let cancelled = |id| json!({"interruptId": id, "status": "cancelled"});
    assert_eq!(h.resume(), json!([cancelled("a"), cancelled("b")]));
}

#[tokio::test(start_paused = true)]
async fn going_back_in_two_turns_in_a_row_repeats_the_call_of_neither() {
    let h = Harness::default();
    let chat = having_paid(&h).await;
    chat.regenerate().await.unwrap();
    h.proposes(&[("pay", r#"{"n": 6}"#)]);
    chat.send("Pay 6").await.unwrap();

    h.proposes(&[("pay", r#"{"n": 6}"#), ("pay", FIVE)]);
    let turn = chat.regenerate().await.unwrap();
    assert_eq!((turn.interrupts().len(), executions(&h)), (2, 2));
    turn.interrupts().iter().for_each(|it| assert_holds(it.message(), "This call has run before"));
}

#[tokio::test(start_paused = true)]
async fn a_repeat_is_known_by_its_server_and_not_by_the_name_that_the_model_sees() {
    for (server, is_repeat) in [("bank", true), ("shop", false)] {
        let h = Harness::default();
        let pay = |name, server| h.tool(name).from_server(server, "pay").needs_approval();
        let chat = h.proposes(&[("pay", FIVE)]).chat_with([pay("pay", "bank")]);
        decide(&chat, &chat.send("Pay").await.unwrap(), 0, Decision::approve()).await;

        chat.reconfigure(h.builder().tool(pay("send", server))).await.unwrap();
        h.proposes(&[("send", FIVE)]);
        let turn = chat.regenerate().await.unwrap();
        assert_eq!(asked(&turn).message().contains("has run before"), is_repeat, "{server}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_later_turn_repeats_a_call_only_if_its_arguments_mean_the_same_at_every_depth() {
    for (arguments, is_repeat) in [
        (r#"{"to": ["al", 1]}"#, true),
        (r#"{"to": ["al", 1.0]}"#, true),
        (r#"{"to": ["bo", 1]}"#, false),
        (r#"{"to": ["al"]}"#, false),
        (r#"{"to": ["al", 1], "n": 5}"#, false),
    ] {
        let h = Harness::default();
        let chat = h.chat_set(|builder| builder.policy(Policy::new([Rule::allow("pay")]).unwrap()));
        h.proposes(&[("pay", r#"{"to": ["al", 1]}"#)]);
        chat.send("Pay").await.unwrap();
        chat.regenerate().await.unwrap();

        h.proposes(&[("pay", arguments)]);
        let turn = chat.send("Pay again").await.unwrap();
        let expected = if is_repeat { (1, 1) } else { (0, 2) };
        assert_eq!((turn.interrupts().len(), executions(&h)), expected, "{arguments}");
    }
}

#[tokio::test(start_paused = true)]
async fn approving_one_repeat_does_not_spare_the_next_in_the_same_turn() {
    let h = Harness::default();
    let chat = having_paid(&h).await;
    chat.regenerate().await.unwrap();
    h.proposes(&[("pay", FIVE)]).proposes(&[("pay", FIVE)]);
    let turn = chat.send("Pay twice").await.unwrap();
    let turn = decide(&chat, &turn, 0, Decision::approve()).await;
    assert_holds(asked(&turn).message(), "This call has run before");
    assert_eq!(executions(&h), 2);
}

#[tokio::test(start_paused = true)]
async fn a_call_that_ran_with_an_edit_is_said_to_have_had_other_arguments() {
    let h = Harness::default();
    let chat = h.proposes(&[("pay", FIVE)]).chat();
    decide(&chat, &chat.send("Pay").await.unwrap(), 0, Decision::edit(json!({"n": 4}))).await;
    h.proposes(&[("pay", FIVE)]);
    let turn = chat.regenerate().await.unwrap();
    assert_holds(asked(&turn).message(), "on another branch and with other arguments");
}
