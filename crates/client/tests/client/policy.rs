//! Rules at the gate: which one decides, and what the person and the model are told.

mod conditions;
mod file;
mod globs;
mod matchers;

use countersign::Outcome::{Denied, Done, Failed};
use countersign::Permission::{Allow, Ask, Deny};
use countersign::*;
use serde_json::json;

use crate::harness::*;

const SMALL: (&str, &str) = ("pay", r#"{"n":5}"#);
const LARGE: (&str, &str) = ("pay", r#"{"n":900}"#);

fn limit() -> Rule {
    Rule::deny("pay").when("n", Matcher::min(900)).reason("Over the limit")
}

fn chat(h: &Harness, rules: impl IntoIterator<Item = Rule>) -> ChatClient {
    h.chat_set(|chat| chat.policy(Policy::new(rules).unwrap()))
}

fn judged(rules: impl IntoIterator<Item = Rule>, tool: &Tool) -> Permission {
    Policy::new(rules).unwrap().explain(tool, "{}", &[]).unwrap().judgement.permission
}

#[test]
fn deny_beats_ask_beats_allow_beats_the_default_in_any_order() {
    let [pay, _, look] = Harness::default().tools();
    let (allow, ask, deny) = (Rule::allow("*"), Rule::ask("*"), Rule::deny("*"));
    assert_eq!((judged([], &pay), judged([], &look)), (Ask, Allow));
    let cases = [
        (vec![allow.clone()], Allow),
        (vec![allow.clone(), ask.clone()], Ask),
        (vec![allow.clone(), deny.clone()], Deny),
        (vec![ask, deny, allow], Deny),
    ];
    for (mut rules, decision) in cases {
        for _ in 0..rules.len() {
            rules.rotate_left(1);
            assert_eq!([&pay, &look].map(|tool| judged(rules.clone(), tool)), [decision; 2]);
        }
    }
}

#[test]
fn a_servers_tool_is_allowed_only_by_its_full_name_and_denied_by_any() {
    let tool = Harness::default().tool("bank__pay").from_server("bank", "pay").needs_approval();
    for (name, allows, denies) in [
        ("bank/pay", true, true),
        ("bank/*", true, true),
        ("*/{pay,wipe}", true, true),
        ("pay", false, true),
        ("bank__pay", false, true),
        ("Bank/PAY", false, true),
        ("bank", false, true),
        ("shop/pay", false, false),
        ("bank/pa", false, false),
    ] {
        assert_eq!(judged([Rule::allow(name)], &tool) == Allow, allows, "{name}");
        assert_eq!(judged([Rule::deny(name)], &tool) == Deny, denies, "{name}");
    }
}

#[tokio::test(start_paused = true)]
async fn each_call_of_a_run_is_judged_alone_and_the_model_gets_the_rules_reason() {
    let h = Harness::default();
    h.proposes(&[SMALL, LARGE, ("look", "{}")]);
    let chat = chat(&h, [Rule::allow("pay"), limit(), Rule::ask("look").reason("It is private.")]);
    let turn = chat.send("go").await.unwrap();
    assert_eq!(outcomes(&turn), [Done, Denied]);
    assert_eq!(asked(&turn).message(), "A rule asks: It is private. Run look?");

    decide(&chat, &turn, 0, Decision::approve()).await;
    assert_eq!(h.ran(), json!([{"pay": {"n": 5}}, {"look": {}}]));
    let told = "c2 = A rule declined this call, so it did not run. Its reason: Over the limit";
    assert_eq!(h.sent()[3], told);
}

#[tokio::test(start_paused = true)]
async fn a_deny_rule_that_cannot_be_judged_asks_and_says_why() {
    let h = Harness::default();
    let chat = chat(h.proposes(&[("pay", "{}")]), [Rule::allow("pay"), limit()]);
    let turn = chat.send("go").await.unwrap();
    assert_holds(asked(&turn).message(), "rule 2 cannot be judged, as n is missing");
    assert_eq!(h.ran(), json!([]));
    assert_eq!(outcomes(&decide(&chat, &turn, 0, Decision::approve()).await), [Done]);
}

#[tokio::test(start_paused = true)]
async fn arguments_that_cannot_be_read_never_pass_a_rule_as_empty() {
    for arguments in [r#"{"n":99"#, "null", "[99]", r#"{"n":99,"n":1}"#, r#"{"n":"99"}"#] {
        let h = Harness::default();
        let rules = [Rule::allow("pay"), Rule::ask("pay").when("n", Matcher::min(11))];
        let turn = chat(h.proposes(&[("pay", arguments)]), rules).send("go").await.unwrap();
        assert_eq!((outcomes(&turn), h.ran()), (vec![Failed], json!([])), "{arguments}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_rule_sees_the_arguments_after_their_defaults() {
    #[derive(serde::Deserialize, serde::Serialize, schemars::JsonSchema)]
    struct Pay {
        #[serde(default = "much")]
        n: u32,
    }
    fn much() -> u32 {
        1000
    }
    let h = Harness::default();
    let pay = Tool::new("pay", "Pay", |pay: Pay| async move { Ok(pay.n) });
    let builder = h.proposes(&[("pay", "{}")]).builder().tool(pay);
    let chat = h.spawn(builder.policy(Policy::new([limit()]).unwrap()));
    assert_eq!(outcomes(&chat.send("go").await.unwrap()), [Denied]);
}

#[tokio::test(start_paused = true)]
async fn an_edit_is_judged_again_and_one_that_a_rule_denies_leaves_the_question_open() {
    let h = Harness::default();
    let chat = chat(h.proposes(&[SMALL]), [limit(), Rule::ask("pay").when("n", Matcher::min(100))]);
    let turn = chat.send("go").await.unwrap();
    let edits = [
        Decision::edit(json!({"n": 900})),
        Decision::answer(json!({"approved": true, "editedArgs": {"n": 901}})),
    ];
    for edit in edits {
        let refusal = chat.resolve(asked(&turn).id(), edit).await.unwrap_err();
        assert_holds(&refusal.to_string(), "rule 1 denies that edit: Over the limit");
    }
    decide(&chat, &turn, 0, Decision::edit(json!({"n": 899}))).await;
    assert_eq!(h.ran(), json!([{"pay": {"n": 899}}]));
}

#[tokio::test(start_paused = true)]
async fn a_consent_satisfies_a_new_ask_rule_and_never_a_new_deny_rule() {
    for (rule, outcome) in [(Rule::ask("pay"), Done), (limit(), Denied)] {
        let h = Harness::default();
        let first = chat(h.proposes(&[("wipe", "{}"), LARGE]), []);
        let turn = first.send("go").await.unwrap();
        decide(&first, &turn, 1, Decision::approve()).await;
        drop(first);
        let turn = decide(&chat(&h, [rule]), &turn, 0, Decision::cancel()).await;
        assert_eq!(outcomes(&turn), [Denied, outcome]);
        assert_eq!(h.ran() == json!([]), outcome == Denied);
    }
}

#[tokio::test(start_paused = true)]
async fn a_call_asks_if_the_rule_that_allowed_it_is_gone_when_its_turn_comes() {
    let h = Harness::default();
    let turn = chat(h.proposes(&[("wipe", "{}"), SMALL]), [Rule::allow("pay")]).send("go").await;
    let turn = decide(&chat(&h, []), &turn.unwrap(), 0, Decision::cancel()).await;
    assert_eq!((asked(&turn).message(), h.ran()), ("Run pay?", json!([])));
}

#[tokio::test(start_paused = true)]
async fn a_model_that_keeps_proposing_what_a_rule_denies_is_stopped() {
    let h = Harness::default();
    for _ in 0..20 {
        h.proposes(&[LARGE]);
    }
    let turn = chat(&h, [limit()]).send("go").await.unwrap();
    assert_eq!((failure(&turn).0, h.requests(), h.ran()), (FailureKind::DenialLoop, 4, json!([])));
}

#[test]
fn an_explanation_names_the_rule_that_decides_and_how_each_other_fares() {
    let [pay, ..] = Harness::default().tools();
    let memo = Rule::allow("pay").when("memo", Matcher::equals("rent"));
    let small = Rule::ask("p*").when("n", Matcher::max(10));
    let policy = Policy::new([Rule::deny("wipe"), memo, small, limit()]).unwrap();
    let explanation = policy.explain(&pay, LARGE.1, &[]).unwrap();
    assert_eq!(explanation.judgement.permission, Deny);
    assert_eq!(explanation.judgement.by.to_string(), "rule 4");
    assert_eq!(
        explanation.rules,
        [
            r#"rule 2, allow pay when memo is "rent": cannot be judged, as memo is missing"#,
            "rule 3, ask p* when n is at most 10: misses, as n is not at most 10",
            "rule 4, deny pay when n is at least 900: matches",
        ]
    );
    assert_holds(&policy.explain(&pay, r#"{"n":"x"}"#, &[]).unwrap_err(), "invalid arguments");
}

#[test]
fn a_path_from_elsewhere_plainly_misses_an_allow_rule_and_leaves_a_deny_rule_in_doubt() {
    let tool = Tool::manual("t", "A tool", json!({"type": "object"}));
    let rules = [Rule::allow("t"), Rule::deny("t")];
    let policy = Policy::new(rules.map(|it| it.when("path", Matcher::equals("/etc/a")))).unwrap();
    let fares = policy.explain(&tool, r#"{"path":"etc/a"}"#, &[]).unwrap().rules;
    assert_holds(&fares[0], ": misses");
    assert_holds(&fares[1], ": cannot be judged");
}

#[test]
fn an_outlook_gives_the_usual_decision_and_the_rules_that_may_change_it() {
    let [pay, wipe, _] = Harness::default().tools();
    let policy = Policy::new([Rule::allow("pay"), limit()]).unwrap();
    let (usual, exceptions) = policy.outlook(&pay, &[]);
    assert_eq!(usual.permission, Allow);
    assert_eq!(exceptions, ["rule 2, deny pay when n is at least 900"]);
    let (usual, exceptions) = policy.outlook(&wipe, &[]);
    assert_eq!((usual.permission, usual.by, exceptions.len()), (Ask, Authority::Default, 0));
}

#[test]
fn a_rule_about_a_tool_or_an_argument_that_does_not_exist_gets_a_warning() {
    let rules = [limit(), Rule::deny("wipee"), Rule::ask("pay").when("m", Matcher::min(1))];
    assert_eq!(
        Policy::new(rules).unwrap().warnings(&Harness::default().tools()),
        [
            r#"rule 2 names "wipee", which is none of the tools"#,
            r#"rule 3 has a condition on "m", which pay does not take"#,
        ]
    );
}

#[test]
fn a_deny_rule_asks_about_text_that_may_be_its_own_composed_otherwise() {
    let tool = Tool::manual("read", "", json!({"type": "object"}));
    let (whole, parts) = ("caf\u{e9}", "cafe\u{301}");
    for (ours, theirs, expected) in [
        (whole, parts, Ask),
        (parts, whole, Ask),
        (parts, parts, Deny),
        (whole, "th\u{e9}", Allow),
        ("tea", parts, Allow),
        (parts, "tea", Allow),
    ] {
        for matcher in [Matcher::under(ours), Matcher::glob(ours), Matcher::equals(ours)] {
            let policy = Policy::new([Rule::deny("read").when("path", matcher)]).unwrap();
            let explained = policy.explain(&tool, &json!({"path": theirs}).to_string(), &[]);
            assert_eq!(explained.unwrap().judgement.permission, expected, "{ours} {theirs}");
        }
    }
}

#[test]
fn an_allow_rule_that_lacks_its_server_is_told_the_whole_name() {
    let tool = Tool::manual("pay", "", json!({"type": "object"})).from_server("bank", "pay");
    let warnings = Policy::new([Rule::allow("pay")]).unwrap().warnings(&[tool]);
    assert_eq!(warnings, [r#"rule 1 allows nothing without a server's name; write "bank/pay""#]);
}

#[test]
fn an_explanation_says_what_is_wrong_with_each_argument() {
    let tool = Tool::manual("t", "", json!({"type": "object"}));
    let rule = |matcher| Rule::allow("t").when("x", matcher);
    let policy = Policy::new([Matcher::one_of(["caf\u{e9}", "tea"]), Matcher::min(1)].map(rule));
    let explanation = policy.unwrap().explain(&tool, r#"{"x": "cafe\u0301"}"#, &[]).unwrap();
    assert_holds(&explanation.rules[0], r#"misses, as x is not one of ["café","tea"]"#);
    assert_holds(&explanation.rules[1], "cannot be judged, as x is not a number");
}

#[test]
fn a_rule_sees_the_argument_that_an_equivalent_call_covers() {
    let copy = Tool::new("copy", "", |_: serde_json::Value| async { Ok("") })
        .also_judged_as("write", |it: serde_json::Value| vec![json!({"path": it["to"]})]);
    let judged = |tool: &str, arguments: serde_json::Value| {
        let rule = Rule::deny(tool).when("path", Matcher::under("secret"));
        let explained = Policy::new([rule]).unwrap().explain(&copy, &arguments.to_string(), &[]);
        explained.unwrap().judgement.permission
    };
    assert_eq!(judged("*", json!({"path": "secret/a", "to": "open/a"})), Deny);
    assert_eq!(judged("*", json!({"path": "open/a", "to": "secret/a"})), Deny);
    assert_eq!(judged("*", json!({"path": 7, "to": "open/a"})), Ask);
    assert_eq!(judged("*", json!({"path": "open/a", "to": "open/b"})), Allow);
    assert_eq!(judged("*", json!({"to": "open/b"})), Allow);
    assert_eq!(judged("write", json!({"path": "secret/a", "to": "open/a"})), Allow);
}

#[test]
fn an_equivalent_call_brings_only_the_deny_and_ask_rules_of_its_own_tool() {
    let copy = Harness::default()
        .tool("copy")
        .also_judged_as("write", |_: serde_json::Value| vec![json!({})]);
    let rules = [Rule::deny("write"), Rule::ask("write"), Rule::deny("delete")];
    assert_eq!(rules.map(|rule| judged([rule], &copy)), [Deny, Ask, Allow]);
    assert_eq!(judged([Rule::allow("write")], &copy.needs_approval()), Ask);
}

#[test]
fn rules_that_are_written_as_json_hold_and_a_faulty_one_is_named() {
    let [pay, _, look] = Harness::default().tools();
    let deny = json!({"tool": "look", "decision": "deny"});
    let policy = Policy::from_json(&[deny.clone(), json!({"tool": "pay", "decision": "allow"})]);
    let policy = policy.unwrap();
    let judged = |tool| policy.explain(tool, "{}", &[]).unwrap().judgement.permission;
    assert_eq!((judged(&look), judged(&pay)), (Deny, Allow));

    let error = Policy::from_json(&[deny, json!({"tool": "pay"})]).unwrap_err();
    assert_holds(&error.to_string(), "rule 2");
}

#[test]
fn only_a_deny_or_ask_rule_that_applies_is_a_restriction() {
    let policy = Policy::new([limit(), Rule::ask("wipe"), Rule::allow("look")]).unwrap();
    let restriction = |tool, n: u32| Some(policy.restriction(tool, &json!({"n": n}))?.permission);
    assert_eq!((restriction("pay", 900), restriction("pay", 5)), (Some(Deny), None));
    assert_eq!((restriction("wipe", 5), restriction("look", 5)), (Some(Ask), None));
}

#[tokio::test(start_paused = true)]
async fn a_condition_keeps_both_of_its_bounds_on_one_argument() {
    let h = Harness::default();
    let chat = h.proposes(&[SMALL]).chat();
    let between = Condition::new().when("n", Matcher::min(3)).when("n", Matcher::max(9));
    let always = Decision::approve().always(Scope::thread().only(between));
    decide(&chat, &chat.send("go").await.unwrap(), 0, always).await;
    h.proposes(&[("pay", r#"{"n":6}"#), ("pay", r#"{"n":1}"#), LARGE]);
    let turn = chat.send("go").await.unwrap();
    let open = Vec::from_iter(turn.interrupts().iter().map(|it| it.arguments().unwrap()));
    assert_eq!(open, [&json!({"n": 1}), &json!({"n": 900})]);
}
