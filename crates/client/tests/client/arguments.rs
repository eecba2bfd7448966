//! What is shown is what runs, and bad arguments run nothing.

use std::collections::HashSet;
use std::sync::atomic::{AtomicU32, Ordering};

use countersign::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Value, json};

use crate::harness::*;

#[derive(Deserialize)]
struct Amount {
    n: i64,
}

#[tokio::test(start_paused = true)]
async fn bad_arguments_get_an_error_and_never_reach_the_predicate_as_something_else() {
    let texts = [
        r#"{"n":99"#,
        "null",
        "[99]",
        "",
        r#"{"n":"99"}"#,
        r#"{"n":99,"n":1}"#,
        r#"{"n":1,"x":18446744073709551617}"#,
        r#"{"path":"ol"#,
    ];
    for text in texts {
        let h = Harness::default();
        let chat = h
            .proposes(&[("pay", text)])
            .chat_with([h.tool("pay").needs_approval_if(|a: Amount| a.n > 10)]);
        let turn = chat.send("pay").await.unwrap();
        assert_eq!(
            (outcomes(&turn), turn.status()),
            (vec![Outcome::Failed], &Status::Idle),
            "{text}"
        );
        assert_eq!(h.ran(), json!([]));
        assert!(h.sent()[2].starts_with("c1 = Error: "));
        let resent = h.input().messages[1].tool_calls()[0].function.arguments.clone();
        assert!(serde_json::from_str::<Value>(&resent).unwrap().is_object(), "{resent}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_predicate_asks_when_it_holds_and_when_it_cannot_judge() {
    for (text, asks) in
        [(r#"{"n":10}"#, false), (r#"{"n":11}"#, true), ("{}", true), (r#"{"n":0}"#, true)]
    {
        let h = Harness::default();
        let pay = h.tool("pay").needs_approval_if(|a: Amount| a.n > 10 || 1 / a.n > 1);
        let turn = h.proposes(&[("pay", text)]).chat_with([pay]).send("pay").await.unwrap();
        assert_eq!(
            (turn.status() == &Status::Waiting, h.ran() == json!([])),
            (asks, asks),
            "{text}"
        );
    }
}

#[tokio::test(start_paused = true)]
async fn nobody_is_asked_until_a_predicate_has_looked_its_answer_up() {
    for asks in [false, true] {
        let h = Harness::default();
        let answer = std::sync::Arc::new(std::sync::OnceLock::new());
        let known = answer.clone();
        let pay = h.tool("pay").needs_approval_if(move |_: Amount| *known.get().unwrap_or(&true));
        let pay = pay.undecided_while(move |_| {
            let answer = answer.get().is_none().then(|| answer.clone())?;
            Some(Box::pin(async move { _ = answer.set(asks) }))
        });
        let chat = h.proposes(&[("pay", r#"{"n":1}"#)]).chat_with([pay]);
        let turn = chat.send("pay").await.unwrap();
        assert_eq!((turn.status() == &Status::Waiting, h.ran() == json!([])), (asks, asks));
        let decisions = h.stored().await.audit().remove(0).decisions;
        let decided = Vec::from_iter(decisions.iter().map(|it| it.judgement.permission));
        assert_eq!(decided, [if asks { Permission::Ask } else { Permission::Allow }]);
    }
}

#[tokio::test(start_paused = true)]
async fn a_rule_decides_without_waiting_for_a_lookup_and_the_audit_names_it() {
    let h = Harness::default();
    let pay = h.tool("pay").needs_approval();
    let pay = pay.undecided_while(|_| Some(Box::pin(crate::clock::let_pass(10))));
    let policy = Policy::new([Rule::deny("pay")]).unwrap();
    let chat = h.spawn(h.proposes(&[("pay", "{}")]).builder().tool(pay).policy(policy));
    assert_eq!(outcomes(&chat.send("pay").await.unwrap()), [Outcome::Denied]);
    let decision = h.stored().await.audit().remove(0).decisions.remove(0);
    assert!(matches!(decision.judgement.by, Authority::Rule { .. }), "{decision:?}");
}

#[tokio::test(start_paused = true)]
async fn what_has_a_single_meaning_is_repaired_before_the_gate() {
    let h = Harness::default();
    let ping = Tool::manual("ping", "No parameters", json!({"type": "object"})).needs_approval();
    h.proposes(&[("pay", r#""{\"n\":1}""#), ("ping", " ")]);
    let turn = h.chat_with([h.tool("pay").needs_approval(), ping]).send("go").await.unwrap();
    let shown = Vec::from_iter(turn.interrupts().iter().filter_map(Interrupt::arguments));
    assert_eq!(shown, [&json!({"n": 1}), &json!({})]);
}

#[tokio::test(start_paused = true)]
async fn long_and_hidden_text_reaches_the_prompt_and_the_tool_unchanged() {
    let arguments = json!({"n": u64::MAX, "text": format!("{}\r\u{1b}[2K\u{202e}; wipe all", "x".repeat(5000))});
    let h = Harness::default();
    let chat = h.proposes(&[("pay", &arguments.to_string())]).chat();
    let turn = chat.send("pay").await.unwrap();
    assert_eq!(turn.interrupts()[0].arguments(), Some(&arguments));
    decide(&chat, &turn, 0, Decision::approve()).await;
    assert_eq!(h.ran(), json!([{"pay": arguments}]));
}

/// Approves a call to a typed tool. Gives what was shown, after checking that the tool got it.
async fn shown_for<A>(arguments: Value) -> Result<Value, String>
where
    A: DeserializeOwned + Serialize + JsonSchema + 'static,
{
    let h = Harness::default();
    let tool = Tool::new("typed", "Echoes", |got: A| {
        std::future::ready(Ok(serde_json::to_string(&got).unwrap()))
    });
    let chat = h.proposes(&[("typed", &arguments.to_string())]).chat_with([tool.needs_approval()]);
    let turn = chat.send("go").await.unwrap();
    let Some(asked) = turn.interrupts().first() else {
        return Err(turn.calls()[0].result.clone().unwrap());
    };
    let got = decide(&chat, &turn, 0, Decision::approve()).await.calls()[0].result.clone().unwrap();
    // The type writes an absent option as null.
    let mut got: protocol::Object = serde_json::from_str(&got).unwrap();
    got.retain(|name, value| !value.is_null() || asked.arguments().unwrap().get(name).is_some());
    assert_eq!(Some(&got.into()), asked.arguments());
    Ok(asked.arguments().unwrap().clone())
}

fn fifty() -> u32 {
    50
}

#[derive(Deserialize, Serialize, JsonSchema)]
struct Payment {
    #[serde(default = "fifty")]
    n: u32,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    then: Vec<Payment>,
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(tag = "kind")]
enum Method {
    Cash,
    Card {
        #[serde(default = "fifty")]
        fee: u32,
    },
}

#[derive(Deserialize, Serialize, JsonSchema)]
struct Order {
    payment: Option<Payment>,
    #[serde(flatten)]
    method: Method,
}

#[tokio::test(start_paused = true)]
async fn defaults_are_shown_at_every_depth() {
    assert_eq!(shown_for::<Payment>(json!({})).await, Ok(json!({"n": 50})));
    let nested = shown_for::<Payment>(json!({"n": 1, "then": [{"then": [{}]}]})).await;
    assert_eq!(nested, Ok(json!({"n": 1, "then": [{"n": 50, "then": [{"n": 50}]}]})));
    let card = shown_for::<Order>(json!({"kind": "Card", "payment": {}})).await;
    assert_eq!(card, Ok(json!({"kind": "Card", "fee": 50, "payment": {"n": 50}})));
    let cash = json!({"kind": "Cash", "payment": null});
    assert_eq!(shown_for::<Order>(cash).await, Ok(json!({"kind": "Cash"})));
}

#[tokio::test(start_paused = true)]
async fn an_argument_that_the_type_would_drop_is_refused() {
    let refusals = [
        shown_for::<Payment>(json!({"dry_run": true})).await,
        shown_for::<Payment>(json!({"then": [{"dry_run": true}]})).await,
        shown_for::<Order>(json!({"kind": "Cash", "dry_run": true})).await,
        shown_for::<Order>(json!({"kind": "Cash", "payment": {"dry_run": true}})).await,
        shown_for::<Order>(json!({"kind": "Cash", "fee": 0})).await,
    ];
    for refusal in refusals {
        assert!(refusal.unwrap_err().starts_with("Error: invalid arguments for typed"));
    }
    #[derive(Deserialize, Serialize, JsonSchema)]
    #[serde(untagged)]
    enum Purge {
        All { path: String },
        Older { path: String, days: u32 },
    }
    #[derive(Deserialize, Serialize, JsonSchema)]
    struct Limit {
        max: u32,
        currency: String,
    }
    #[derive(Deserialize, Serialize, JsonSchema)]
    struct Buy {
        #[serde(flatten)]
        limit: Option<Limit>,
    }
    assert!(
        shown_for::<Purge>(json!({"path": "logs", "days": 30}))
            .await
            .unwrap_err()
            .ends_with("ignore /days")
    );
    assert!(shown_for::<Buy>(json!({"max": 100})).await.unwrap_err().ends_with("ignore /max"));

    let anything = json!({"dry_run": {"deep": true}});
    assert_eq!(shown_for::<Value>(anything.clone()).await, Ok(anything));
}

#[tokio::test(start_paused = true)]
async fn a_number_that_the_type_would_round_is_refused() {
    #[derive(Deserialize, Serialize, JsonSchema)]
    struct Floats {
        #[serde(default = "tenth")]
        small: f32,
        large: f64,
    }
    fn tenth() -> f32 {
        0.1
    }
    assert_eq!(
        shown_for::<Floats>(json!({"large": 0.1})).await,
        Ok(json!({"small": 0.1, "large": 0.1}))
    );
    for rounded in
        [json!({"small": 16_777_217, "large": 1}), json!({"large": 9_007_199_254_740_993_u64})]
    {
        assert!(shown_for::<Floats>(rounded).await.unwrap_err().contains("would round"));
    }
    assert!(shown_for::<Payment>(json!({"n": 1_u64 << 32})).await.is_err());
}

#[tokio::test(start_paused = true)]
async fn a_tools_own_check_refuses_proposals_and_edits() {
    let h = Harness::default();
    let odd = |a: Amount| if a.n % 2 == 0 { Ok(()) } else { Err("n must be even".into()) };
    h.proposes(&[("pay", r#"{"n":1}"#), ("pay", r#"{"n":2}"#)]);
    let chat = h.chat_with([h
        .tool("pay")
        .needs_approval()
        .check(odd)
        .question(|a: Amount| format!("Pay {}?", a.n))]);
    let turn = chat.send("pay").await.unwrap();
    assert_eq!(
        turn.calls()[0].result.as_deref(),
        Some("Error: invalid arguments for pay: n must be even")
    );
    assert_eq!(turn.interrupts()[0].message(), "Pay 2?");
    assert!(
        chat.resolve(turn.interrupts()[0].id(), Decision::edit(json!({"n": 3}))).await.is_err()
    );
}

#[tokio::test(start_paused = true)]
async fn what_a_type_changes_is_shown_changed_and_an_edit_is_never_changed() {
    #[derive(Deserialize, Serialize, JsonSchema)]
    struct Capped {
        #[serde(deserialize_with = "at_most_fifty")]
        n: u32,
    }
    fn at_most_fifty<'de, D: serde::Deserializer<'de>>(given: D) -> Result<u32, D::Error> {
        u32::deserialize(given).map(|n| n.min(50))
    }
    assert_eq!(shown_for::<Capped>(json!({"n": 100})).await, Ok(json!({"n": 50})));

    let h = Harness::default();
    let pay = Tool::new("pay", "Pays", |capped: Capped| async move { Ok(capped.n) });
    let chat = h.proposes(&[("pay", r#"{"n":1}"#)]).chat_with([pay.needs_approval()]);
    let turn = chat.send("pay").await.unwrap();
    let refusal = chat.resolve(turn.interrupts()[0].id(), Decision::edit(json!({"n": 70}))).await;
    assert!(refusal.unwrap_err().to_string().contains(r#"would get {"n":50}"#));
}

#[tokio::test(start_paused = true)]
async fn a_fresh_default_is_made_once_for_each_call_and_a_set_needs_no_order() {
    static MADE: AtomicU32 = AtomicU32::new(0);
    fn fresh() -> u32 {
        MADE.fetch_add(1, Ordering::Relaxed)
    }
    #[derive(Deserialize, Serialize, JsonSchema)]
    struct Keyed {
        #[serde(default = "fresh")]
        key: u32,
        tags: HashSet<u32>,
    }
    let h = Harness::default();
    let keyed = Tool::new("keyed", "Echoes its key", |got: Keyed| async move { Ok(got.key) });
    let chat = h.proposes(&[("keyed", r#"{"tags":[1,2,3,4,5,6,7,8]}"#); 2]).chat_with([keyed]);
    let turn = chat.send("go").await.unwrap();
    assert_ne!(turn.calls()[0].result, turn.calls()[1].result);
    for call in turn.calls() {
        assert_eq!(call.result, call.arguments.as_ref().map(|shown| shown["key"].to_string()));
    }
}

#[tokio::test(start_paused = true)]
async fn defaults_are_shown_and_are_what_runs() {
    let h = Harness::default();
    let pay = h
        .tool("pay")
        .needs_approval()
        .defaults(|written| Ok(json!({ "n": written["n"], "tip": 0 })));
    let chat = h.proposes(&[("pay", r#"{"n":1}"#)]).chat_with([pay]);
    let turn = chat.send("pay").await.unwrap();
    let completed = json!({ "n": 1, "tip": 0 });
    assert_eq!(turn.interrupts()[0].arguments(), Some(&completed));
    let turn = decide(&chat, &turn, 0, Decision::approve()).await;
    assert_eq!(turn.calls()[0].arguments, Some(completed));
    assert_eq!(outcomes(&turn), [Outcome::Done]);
}

fn admitted(tool: &Tool, text: &str) -> Result<Value, String> {
    Policy::default().explain(tool, text, &[]).map(|explanation| explanation.arguments)
}

#[test]
fn a_schema_that_takes_anything_still_gets_an_exact_object() {
    let tool = Tool::manual("any", "", json!({}));
    assert_eq!(admitted(&tool, r#"{"n": 0.5e1}"#), Ok(json!({"n": 5.0})));
    for (text, problem) in [
        ("[1]", "must be a JSON object"),
        (r#"{"": 1, "": 2}"#, "twice"),
        (r#"{"a": "\\", "a": 1}"#, "twice"),
    ] {
        assert_holds(&admitted(&tool, text).unwrap_err(), problem);
    }
}

#[test]
fn defaults_that_break_the_schema_are_refused() {
    let tool = Harness::default().tool("pay").defaults(|_| Ok(json!({"n": "five"})));
    assert_holds(&admitted(&tool, "{}").unwrap_err(), "invalid arguments for pay");
}

#[tokio::test(start_paused = true)]
async fn an_edit_may_gain_defaults_at_any_depth_but_not_change_or_nest_too_deeply() {
    let h = Harness::default();
    let completed = json!({"items": [{"id": 1, "count": 1}]});
    let pay = h.tool("pay").needs_approval().defaults(move |_| Ok(completed.clone()));
    let chat = h.proposes(&[("pay", "{}")]).chat_with([pay]);
    let turn = chat.send("pay").await.unwrap();
    for (edit, problem) in [
        (json!({"items": [{"id": 2}]}), "the tool would get"),
        (json!({"note": nested(64)}), "limit of 64 levels"),
    ] {
        let refusal = chat.resolve(asked(&turn).id(), Decision::edit(edit)).await.unwrap_err();
        assert_holds(&refusal.to_string(), problem);
    }
    decide(&chat, &turn, 0, Decision::edit(json!({"items": [{"id": 1}]}))).await;
    assert_eq!(h.ran(), json!([{"pay": {"items": [{"id": 1, "count": 1}]}}]));
    assert_eq!(h.sent()[2], "c1 = pay null", "an edit that changes nothing is none");
}

#[tokio::test(start_paused = true)]
async fn a_new_default_is_shown_again_and_is_not_blamed_on_the_person() {
    let h = Harness::default();
    let turn = h.proposes(&[("pay", "{}")]).chat().send("pay").await.unwrap();
    let chat = h.chat_with([h.tool("pay").needs_approval().defaults(|_| Ok(json!({"n": 1})))]);
    let turn = decide(&chat, &turn, 0, Decision::approve()).await;
    assert_eq!(asked(&turn).arguments(), Some(&json!({"n": 1})));
    decide(&chat, &turn, 0, Decision::approve()).await;
    assert_eq!(h.sent()[2], "c1 = pay 1");
}

#[tokio::test(start_paused = true)]
async fn the_model_is_not_told_that_an_edited_call_ran_if_it_never_did() {
    let h = Harness::default();
    let chat = h.proposes(&[("wipe", "{}"), ("pay", "{}")]).chat();
    decide(&chat, &chat.send("go").await.unwrap(), 1, Decision::edit(json!({"n": 1}))).await;
    let result = chat.stop().await.unwrap().calls()[1].result.clone().unwrap();
    assert_eq!(result, "This call did not run, because the user stopped the turn.");
}

#[tokio::test(start_paused = true)]
async fn arguments_that_were_encoded_twice_go_back_as_the_object_that_ran() {
    let h = Harness::default();
    h.proposes(&[("look", r#""{\"n\": 5}""#)]).chat().send("go").await.unwrap();
    assert_eq!(h.sent()[1..], [r#"assistant: [c1 look {"n":5}]"#, "c1 = look 5"]);
}

#[tokio::test(start_paused = true)]
async fn defaults_that_drop_a_key_or_an_item_refuse_a_proposal_and_an_edit() {
    let h = Harness::default();
    let strip = |given: &serde_json::Value| {
        let to = given["to"].as_array().map(|all| all[..1].to_vec());
        Ok(json!({"to": to, "dryRun": given["dryRun"] == true}))
    };
    let wrong = [
        (r#"{"to":[1],"dryrun":true}"#, "would ignore /dryrun"),
        (r#"{"to":[1],"only":[]}"#, "would ignore /only"),
        (r#"{"to":[1,2]}"#, "would ignore /to/1"),
    ];
    h.proposes(
        &[wrong.map(|(text, _)| ("pay", text)).as_slice(), &[("pay", r#"{"to":[1]}"#)]].concat(),
    );
    let chat = h.chat_with([h.tool("pay").needs_approval().defaults(strip)]);
    let turn = chat.send("go").await.unwrap();
    for ((text, problem), call) in wrong.into_iter().zip(turn.calls()) {
        assert_holds(call.result.as_ref().unwrap(), problem);
        let refusal = chat.resolve(asked(&turn).id(), Decision::edit_json(text)).await.unwrap_err();
        assert_holds(&refusal.to_string(), problem);
    }
    assert_eq!(h.ran(), json!([]));
}

#[tokio::test(start_paused = true)]
async fn an_edit_with_a_misspelt_key_is_refused_even_if_its_value_is_empty() {
    #[derive(serde::Deserialize, serde::Serialize, schemars::JsonSchema)]
    struct Wipe {
        only: Option<Vec<u8>>,
    }
    let h = Harness::default();
    let wipe = Tool::new("wipe", "Wipe", |_: Wipe| async { Ok(()) }).needs_approval();
    let chat = h.proposes(&[("wipe", "{}")]).chat_with([wipe]);
    let turn = chat.send("go").await.unwrap();
    let refusal = chat.resolve(asked(&turn).id(), Decision::edit(json!({"onyl": []}))).await;
    assert_holds(&refusal.unwrap_err().to_string(), "the tool would get {} instead");
}

#[tokio::test(start_paused = true)]
async fn an_edit_whose_list_would_gain_an_item_is_refused() {
    let h = Harness::default();
    let pay = h.tool("pay").needs_approval().defaults(|_| Ok(json!({"to": ["ada", "eve"]})));
    let chat = h.proposes(&[("pay", "{}")]).chat_with([pay]);
    let turn = chat.send("go").await.unwrap();
    let refusal = chat.resolve(asked(&turn).id(), Decision::edit(json!({"to": ["ada"]}))).await;
    assert_holds(&refusal.unwrap_err().to_string(), "the tool would get");
}
