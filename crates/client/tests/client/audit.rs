//! For each call: what was proposed and shown, who decided and when, what ran, and what came of it.

use std::time::Duration;

use countersign::Outcome::{Denied, Done, Failed, NotRun, Unknown};
use countersign::*;
use serde_json::{Value, json};

use crate::clock::let_pass;
use crate::harness::*;

const PAY: (&str, &str) = ("pay", r#"{"n": 50}"#);

/// For each call, its decisions and its outcome.
async fn rulings(h: &Harness) -> Vec<(String, Option<Outcome>)> {
    let words = |ruling: &AuditDecision| {
        let Judgement { permission, by, .. } = &ruling.judgement;
        format!("{permission} by {by}")
    };
    let line = |entry: &AuditEntry| Vec::from_iter(entry.decisions.iter().map(words)).join(", ");
    h.stored().await.audit().iter().map(|entry| (line(entry), entry.outcome)).collect()
}

fn after_asking(last: &str, outcome: Outcome) -> (String, Option<Outcome>) {
    (format!("ask by the tool's default, {last}"), Some(outcome))
}

fn interrupted(calls: Vec<Value>, interrupt: Value) -> Vec<Value> {
    run(calls, json!({"type": "interrupt", "interrupts": [interrupt]}))
}

#[tokio::test(start_paused = true)]
async fn an_edited_call_shows_what_was_proposed_shown_and_run_and_by_whose_word() {
    let h = Harness::default();
    let pay = h.tool("pay").needs_approval().from_server("bank", "transfer").target("savings");
    let chat = h.spawn(h.proposes(&[PAY]).builder().tool(pay).person("ada"));
    let turn = chat.send("pay").await.unwrap();
    let_pass(90).await;
    decide(&chat, &turn, 0, Decision::edit(json!({"n": 5}))).await;

    let (first, later) = ("2030-01-01T00:00:00.000Z", "2030-01-01T00:01:30.000Z");
    let id = asked(&turn).id();
    let person = json!({"kind": "person", "name": "ada"});
    let expected = json!([{
        "thread": "t", "branch": 1, "toolCallId": "c1", "tool": "bank/transfer", "target": "savings",
        "remote": false, "proposedAt": first, "proposed": PAY.1,
        "shown": [{"id": id, "at": first, "message": "Run pay?", "arguments": {"n": 50}}],
        "decisions": [
            {"at": first, "decision": "ask", "by": {"kind": "default"}},
            {"at": later, "decision": "allow", "by": person, "edited": {"n": 5}},
        ],
        "startedAt": later, "ran": {"n": 5}, "endedAt": later, "outcome": "done",
        "result": r#"The user changed the arguments to {"n":5} before it ran. Result: pay 5"#,
    }]);
    assert_eq!(json!(h.stored().await.audit()), expected);
}

#[tokio::test(start_paused = true)]
async fn a_rule_is_cited_as_it_stood_and_a_call_that_did_not_start_ran_with_nothing() {
    let h = Harness::default();
    let rules = "[[rule]]\ntool = 'pay'\ndecision = 'allow'\n\n\
                 [[rule]]\ntool = 'wipe'\ndecision = 'deny'\nreason = 'Never'";
    h.proposes(&[PAY, ("wipe", "{}"), ("look", "{}"), ("pay", r#"{"n":"#), ("wipee", "{}")]);
    h.chat_set(|chat| chat.policy(Policy::from_toml(rules).unwrap())).send("go").await.unwrap();
    let expected = [
        ("allow by rule 1 (line 1)", Done),
        ("deny by rule 2 (line 5)", Denied),
        ("allow by the tool's default", Done),
        ("", Failed),
        ("", Failed),
    ];
    assert_eq!(rulings(&h).await, expected.map(|(by, outcome)| (by.to_owned(), Some(outcome))));
    let audit = h.stored().await.audit();
    let cited =
        json!({"kind": "rule", "number": 2, "line": 5, "text": "deny wipe", "reason": "Never"});
    assert_eq!(json!(audit[1].decisions[0].judgement.by), cited);
    assert_eq!(
        json!(Vec::from_iter(audit.iter().map(|it| &it.ran))),
        json!([{"n": 50}, null, {}, null, null])
    );
    assert_eq!(audit[3].proposed, r#"{"n":"#);
}

#[tokio::test(start_paused = true)]
async fn a_grant_is_cited_where_it_was_given_and_where_it_was_used() {
    let h = Harness::default();
    let chat = h.proposes(&[PAY]).proposes(&[PAY]).chat();
    let turn = chat.send("pay").await.unwrap();
    decide(&chat, &turn, 0, Decision::approve().always(Scope::thread())).await;
    let [grant] = Grant::list(&h.journal).await.unwrap().try_into().unwrap();
    grant.revoke(&h.journal, h.clock.now()).await.unwrap();
    assert_eq!(h.stored().await.audit()[0].decisions[1].grant.as_deref(), Some(grant.id()));
    assert_eq!(rulings(&h).await[1], (format!("allow by grant {}", grant.id()), Some(Done)));
}

#[tokio::test(start_paused = true)]
async fn each_way_of_saying_no_has_its_own_author() {
    let h = Harness::default();
    h.proposes(&[PAY]).proposes(&[PAY, ("wipe", "{}")]).proposes(&[("wipe", "{}"), ("look", "{}")]);
    let chat = h.chat_set(|chat| chat.person("ada").expiry(Duration::from_secs(60)));
    let turn = chat.send("pay").await.unwrap();
    decide(&chat, &turn, 0, Decision::deny("too much")).await;
    let_pass(61).await;
    chat.stop().await.unwrap();
    h.proposes(&[PAY]);
    chat.send("pay").await.unwrap();
    chat.send("never mind").await.unwrap();
    assert_eq!(
        rulings(&h).await,
        [
            after_asking("deny by ada", Denied),
            after_asking("deny by an earlier denial", Denied),
            after_asking("deny by expiry", Denied),
            after_asking("deny by ada", Denied),
            ("allow by the tool's default".into(), Some(NotRun)),
            after_asking("deny by ada", Denied),
        ]
    );
    assert_holds(h.stored().await.audit()[0].result.as_ref().unwrap(), "too much");
}

#[tokio::test(start_paused = true)]
async fn a_stop_names_the_person_and_is_no_denial_that_a_retry_would_repeat() {
    let h = Harness::default();
    let question = json!({"id": "i1", "reason": "tool_call", "toolCallId": "c2"});
    let calls = [call("c1", PAY.0, PAY.1), call("c2", "deploy", "{}")].concat();
    let chat = h.plays(interrupted(calls, question)).chat_set(|chat| chat.person("ada"));
    chat.send("pay").await.unwrap();
    chat.stop().await.unwrap();
    let remote = ("deny by ada".into(), Some(Denied));
    assert_eq!(rulings(&h).await, [after_asking("deny by ada", Denied), remote]);
    h.proposes(&[PAY]);
    assert_eq!(asked(&chat.retry().await.unwrap()).tool(), Some("pay"));
}

#[tokio::test(start_paused = true)]
async fn the_expiry_of_another_question_is_not_blamed_for_a_persons_no() {
    let h = Harness::default();
    let question = json!({"id": "i1", "reason": "input", "expiresAt": "2030-01-01T00:00:10Z"});
    let chat = h.plays(interrupted(call("c1", PAY.0, PAY.1), question)).chat_set(|chat| chat);
    assert_eq!(chat.send("pay").await.unwrap().interrupts().len(), 2);
    let_pass(11).await;
    chat.stop().await.unwrap();
    assert_eq!(rulings(&h).await, [after_asking("deny by a person", Denied)]);
}

#[tokio::test(start_paused = true)]
async fn a_call_that_ran_after_its_target_changed_names_the_new_one() {
    for asks in [true, false] {
        let h = Harness::default();
        let chat = |target: &str| {
            let pay = h.tool("pay").target(target).needs_approval_if(move |_: Value| asks);
            h.chat_with([h.tool("wipe").needs_approval(), pay])
        };
        h.proposes(&[("wipe", "{}"), PAY]);
        let mut turn = chat("savings").send("pay").await.unwrap();
        let chat = chat("pension");
        while !turn.interrupts().is_empty() {
            turn = decide(&chat, &turn, 0, Decision::approve()).await;
        }
        let entry = h.stored().await.audit().pop().unwrap();
        assert_eq!((entry.target.as_deref(), entry.outcome), (Some("pension"), Some(Done)));
    }
}

#[tokio::test(start_paused = true)]
async fn a_call_that_a_crash_cut_off_shows_its_start_and_an_unknown_outcome() {
    let h = Harness::default();
    let chat = h.proposes(&[("look", r#"{"hang":true}"#)]).chat_set(|chat| chat);
    start(chat.send("look")).await;
    assert_eq!(h.stored().await.audit()[0].outcome, None);
    drop(chat);
    let_pass(1).await;
    let [entry] = h.stored().await.audit().try_into().unwrap();
    assert_eq!(entry.started_at.as_deref(), Some("2030-01-01T00:00:00.000Z"));
    assert_eq!((entry.ran, entry.outcome), (Some(json!({"hang": true})), Some(Unknown)));
}

#[tokio::test(start_paused = true)]
async fn an_agents_own_call_is_marked_remote_and_claims_no_more_than_the_answer() {
    for (decision, ruling, outcome) in [
        (Decision::approve(), "allow by ada", Unknown),
        (Decision::deny(""), "deny by ada", Denied),
    ] {
        let h = Harness::default();
        let question = json!({"id": "i1", "reason": "tool_call", "toolCallId": "c1"});
        h.plays(interrupted(call("c1", "deploy", r#"{"to":"live"}"#), question));
        let chat = h.chat_set(|chat| chat.person("ada"));
        decide(&chat, &chat.send("deploy").await.unwrap(), 0, decision).await;
        let entry = h.stored().await.audit().remove(0);
        assert_eq!((&*entry.tool, entry.remote, entry.ran), ("deploy", true, None));
        assert_eq!(entry.shown[0].arguments, Some(json!({"to": "live"}).into()));
        chat.send("And now?").await.unwrap();
        assert_eq!(rulings(&h).await, [(ruling.to_owned(), Some(outcome))]);
    }
}

#[tokio::test(start_paused = true)]
async fn a_later_rule_is_cited_only_where_it_decides() {
    let approved = "ask by the tool's default, allow by a person";
    let cases = [
        (PAY, Rule::ask("pay"), approved.to_owned(), Done),
        (PAY, Rule::deny("pay"), format!("{approved}, deny by rule 1"), Denied),
        (
            ("look", "{}"),
            Rule::allow("*"),
            "allow by the tool's default, allow by rule 1".into(),
            Done,
        ),
    ];
    for (call, rule, decisions, outcome) in cases {
        let h = Harness::default();
        let turn = h.proposes(&[("wipe", "{}"), call]).chat().send("go").await.unwrap();
        if call == PAY {
            decide(&h.chat(), &turn, 1, Decision::approve()).await;
        }
        let chat = h.chat_set(|chat| chat.policy(Policy::new([rule]).unwrap()));
        decide(&chat, &turn, 0, Decision::cancel()).await;
        assert_eq!(rulings(&h).await[1], (decisions, Some(outcome)));
    }
}

/// A thread in which the agent ran `deploy` as `c1`, with the person's approval.
async fn having_deployed(h: &Harness) -> ChatClient {
    let question = json!({"id": "i1", "reason": "tool_call", "toolCallId": "c1"});
    let result = json!({"type": "TOOL_CALL_RESULT", "messageId": "r", "toolCallId": "c1", "content": "live"});
    h.plays(interrupted(call("c1", "deploy", "{}"), question)).plays(run([result], Value::Null));
    let chat = h.chat();
    decide(&chat, &chat.send("deploy").await.unwrap(), 0, Decision::approve()).await;
    chat
}

async fn tools_and_outcomes(h: &Harness) -> Value {
    h.stored().await.audit().iter().map(|entry| json!([entry.tool, entry.outcome])).collect()
}

#[tokio::test(start_paused = true)]
async fn a_call_of_ours_with_the_id_of_an_agents_earlier_call_has_an_entry_of_its_own() {
    for (arguments, outcome) in [("{}", Done), ("{", Failed)] {
        let h = Harness::default();
        let chat = having_deployed(&h).await;
        h.proposes(&[("look", arguments)]);
        chat.send("look").await.unwrap();
        assert_eq!(tools_and_outcomes(&h).await, json!([["deploy", null], ["look", outcome]]));
    }
}

#[tokio::test(start_paused = true)]
async fn an_agents_own_call_names_the_branch_that_it_was_asked_about_on() {
    let h = Harness::default();
    let chat = having_deployed(&h).await;
    let question = json!({"id": "i1", "reason": "tool_call", "toolCallId": "c1"});
    h.plays(interrupted(call("c1", "deploy", "{}"), question));
    chat.regenerate().await.unwrap();
    assert_eq!(Vec::from_iter(h.stored().await.audit().iter().map(|entry| entry.branch)), [1, 2]);
}

#[tokio::test(start_paused = true)]
async fn a_call_that_never_ran_does_not_lend_its_outcome_to_an_agents_earlier_call() {
    let h = Harness::default();
    let chat = having_deployed(&h).await;
    h.plays([vec![started()], call("c1", PAY.0, PAY.1), vec![run_error("boom")]].concat());
    chat.send("pay").await.unwrap();
    assert_eq!(tools_and_outcomes(&h).await, json!([["deploy", null], ["pay", NotRun]]));
}

#[tokio::test(start_paused = true)]
async fn a_later_call_with_the_same_id_and_tool_has_an_entry_of_its_own() {
    let h = Harness::default();
    let chat = having_deployed(&h).await;
    h.plays([vec![started()], call("c1", "deploy", "{}"), vec![run_error("boom")]].concat());
    chat.send("again").await.unwrap();
    assert_eq!(tools_and_outcomes(&h).await, json!([["deploy", null], ["deploy", "unknown"]]));
}

#[tokio::test(start_paused = true)]
async fn a_refused_call_has_an_entry_of_its_own_though_a_snapshot_took_its_namesakes_message() {
    let h = Harness::default();
    let chat = having_deployed(&h).await;
    let prompt = json!([{"id": "u", "role": "user", "content": "again"}]);
    h.plays(run([vec![snapshot(prompt)], call("c1", "deploy", "{}")].concat(), Value::Null));
    chat.send("again").await.unwrap();
    assert_eq!(tools_and_outcomes(&h).await, json!([["deploy", null], ["deploy", "failed"]]));
}
