//! "Always allow" covers what its label said, for the tool as it was then.

mod conditions;
mod settling;

use countersign::Outcome::{Denied, Done, Unknown};
use countersign::*;
use serde_json::json;

use crate::harness::*;

const PAY: (&str, &str) = ("pay", r#"{"n":5,"to":"al"}"#);
const PAY_MORE: (&str, &str) = ("pay", r#"{"n":900,"to":"al"}"#);

async fn propose(h: &Harness, chat: &ChatClient, call: (&str, &str)) -> Turn {
    h.proposes(&[call]);
    chat.send("go").await.unwrap()
}

async fn runs_unasked(h: &Harness, chat: &ChatClient, call: (&str, &str)) -> bool {
    let before = h.ran();
    let turn = propose(h, chat, call).await;
    chat.stop().await.unwrap();
    assert_eq!(turn.interrupts().is_empty(), h.ran() != before, "{turn:#?}");
    turn.interrupts().is_empty()
}

async fn grant(h: &Harness, chat: &ChatClient, scope: Scope) -> Grant {
    let turn = propose(h, chat, PAY).await;
    assert!(asked(&turn).is_grantable());
    assert_eq!(outcomes(&decide(chat, &turn, 0, Decision::approve().always(scope)).await), [Done]);
    grants(h).await.pop().unwrap()
}

async fn grants(h: &Harness) -> Vec<Grant> {
    Grant::list(&h.journal).await.unwrap()
}

fn ruled(h: &Harness, rule: Rule) -> ChatClient {
    h.chat_set(|chat| chat.policy(Policy::new([rule]).unwrap()))
}

#[tokio::test(start_paused = true)]
async fn a_grant_covers_one_tool_and_only_the_threads_and_arguments_of_its_scope() {
    let cases = [
        (Scope::thread(), false, true),
        (Scope::thread().exact_arguments(), false, false),
        (Scope::everywhere(), true, true),
        (Scope::everywhere().exact_arguments(), true, false),
    ];
    for (scope, any_thread, any_arguments) in cases {
        let h = Harness::default();
        let given = grant(&h, &h.chat_set(|chat| chat), scope).await;
        assert_eq!((given.tool(), &*given.given_at()), ("pay", "2030-01-01T00:00:00.000Z"));
        assert_eq!(given.thread().is_none(), any_thread);
        assert_eq!(given.arguments(), (!any_arguments).then_some(&json!({"n": 5, "to": "al"})));

        let (chat, other) = (h.chat(), h.chat_set(|chat| chat.thread("u", h.journal.clone())));
        assert!(runs_unasked(&h, &chat, ("pay", r#"{ "to": "al", "n": 5 }"#)).await);
        for more in [PAY_MORE.1, r#"{"n":5}"#, r#"{"n":5,"to":"al && wipe"}"#] {
            assert_eq!(runs_unasked(&h, &chat, ("pay", more)).await, any_arguments);
        }
        assert!(!runs_unasked(&h, &chat, ("wipe", PAY.1)).await);
        h.proposes(&[PAY]);
        assert_eq!(outcomes(&other.send("go").await.unwrap()) == [Done], any_thread);
    }
}

#[tokio::test(start_paused = true)]
async fn a_threads_grant_does_not_pass_to_a_later_thread_of_its_name() {
    let (old, new) = (Harness::default(), Harness::default());
    grant(&old, &old.chat(), Scope::thread()).await;
    let kept = old.journal.read(&Grant::THREAD.into(), 0).await.unwrap();
    new.journal.append(&Grant::THREAD.into(), 0, kept).await.unwrap();
    assert!(!runs_unasked(&new, &new.chat(), PAY).await);
}

#[tokio::test(start_paused = true)]
async fn a_grant_lapses_with_its_tools_definition_or_target_and_the_question_says_so() {
    let h = Harness::default();
    let pay = |description: &str, schema| {
        let run = |_, _| async { Ok("paid") };
        Tool::from_schema("pay", description, schema, run).needs_approval()
    };
    let original = pay("Pay", json!({})).target("bank");
    let given = grant(&h, &h.chat_with([original.clone()]), Scope::everywhere()).await;
    assert_eq!(given.target(), Some("bank"));

    for changed in [
        pay("Pay twice", json!({})).target("bank"),
        pay("Pay", json!({"required": ["n"]})).target("bank"),
        pay("Pay", json!({})).target("other bank"),
        pay("Pay", json!({})),
    ] {
        let chat = h.chat_with([changed]);
        let turn = propose(&h, &chat, PAY).await;
        assert_holds(asked(&turn).message(), "as the tool or its target has changed");
        assert!(asked(&turn).is_grantable());
    }
    assert_eq!(outcomes(&propose(&h, &h.chat_with([original]), PAY).await), [Done]);
}

#[tokio::test(start_paused = true)]
async fn a_grant_goes_by_the_server_and_not_by_the_name_that_the_model_sees() {
    let h = Harness::default();
    let tool = |name, server| h.tool(name).from_server(server, "pay").needs_approval();
    let given = grant(&h, &h.chat_with([tool("pay", "bank")]), Scope::everywhere()).await;
    assert_eq!(given.tool(), "bank/pay");
    let chat = h.chat_with([tool("pay", "shop"), tool("bank__pay", "bank")]);
    assert!(!runs_unasked(&h, &chat, PAY).await);
    assert!(runs_unasked(&h, &chat, ("bank__pay", "{}")).await);
}

#[tokio::test(start_paused = true)]
async fn an_exact_grant_with_an_edit_covers_the_edit_and_not_the_proposal() {
    let h = Harness::default();
    let chat = h.chat();
    let turn = propose(&h, &chat, PAY_MORE).await;
    let edit = Decision::edit(json!({"n": 5, "to": "al"}));
    decide(&chat, &turn, 0, edit.always(Scope::thread().exact_arguments())).await;
    assert!(runs_unasked(&h, &chat, PAY).await);
    assert!(!runs_unasked(&h, &chat, PAY_MORE).await);
}

#[tokio::test(start_paused = true)]
async fn revoking_reaches_a_running_client_and_a_call_that_waits_for_its_turn() {
    let h = Harness::default();
    let chat = h.chat();
    let given = grant(&h, &chat, Scope::everywhere()).await;
    h.proposes(&[("wipe", "{}"), PAY]);
    let turn = chat.send("go").await.unwrap();
    assert_eq!(asked(&turn).tool(), Some("wipe"));

    for _ in 0..2 {
        given.revoke(&h.journal, h.clock.now()).await.unwrap();
    }
    let turn = decide(&chat, &turn, 0, Decision::approve().always(Scope::thread())).await;
    assert_eq!(asked(&turn).tool(), Some("pay"));
    assert_eq!(Vec::from_iter(grants(&h).await.iter().map(Grant::tool)), ["wipe"]);
}

#[tokio::test(start_paused = true)]
async fn ask_and_deny_rules_override_a_grant() {
    let h = Harness::default();
    grant(&h, &h.chat(), Scope::everywhere()).await;
    let chat = ruled(&h, Rule::deny("pay").when("n", Matcher::min(900)));
    assert!(runs_unasked(&h, &chat, PAY).await);
    assert_eq!(outcomes(&propose(&h, &chat, PAY_MORE).await), [Denied]);
    assert!(!runs_unasked(&h, &chat, ("pay", "{}")).await);
    drop(chat);
    assert!(!runs_unasked(&h, &ruled(&h, Rule::ask("pay")), PAY).await);
}

#[tokio::test(start_paused = true)]
async fn a_grant_that_a_rule_would_override_is_not_offered_and_is_refused() {
    let large = Rule::ask("pay").when("n", Matcher::min(900));
    let cases = [
        (Rule::ask("pay"), Decision::approve(), false),
        (Rule::deny("pay").when("memo", Matcher::equals("x")), Decision::approve(), false),
        (large, Decision::edit(json!({"n": 900})), true),
    ];
    for (rule, decision, is_offered) in cases {
        let h = Harness::default();
        let chat = ruled(&h, rule);
        let turn = propose(&h, &chat, PAY).await;
        assert_eq!(asked(&turn).is_grantable(), is_offered);
        let refusal = chat.resolve(asked(&turn).id(), decision.clone().always(Scope::thread()));
        assert_holds(&refusal.await.unwrap_err().to_string(), "a rule would override");
        assert_eq!((grants(&h).await, h.ran()), (vec![], json!([])));
        assert_eq!(outcomes(&decide(&chat, &turn, 0, decision).await), [Done]);
    }
}

#[tokio::test(start_paused = true)]
async fn only_an_approval_of_the_tool_that_was_shown_gives_a_grant() {
    let h = Harness::default();
    let turn = propose(&h, &h.chat(), PAY).await;
    let chat = h.chat_with([h.tool("pay").needs_approval().target("other bank")]);
    for decision in [Decision::deny(""), Decision::cancel(), Decision::approve()] {
        let refusal = chat.resolve(asked(&turn).id(), decision.always(Scope::everywhere())).await;
        assert_eq!(refusal.unwrap_err().code(), "invalid-decision");
    }
    assert_eq!((grants(&h).await, chat.settled().await.unwrap()), (vec![], turn));
}

#[tokio::test(start_paused = true)]
async fn after_an_unknown_outcome_the_tool_asks_for_the_rest_of_the_turn() {
    let h = Harness::default();
    let chat = h.chat();
    grant(&h, &chat, Scope::everywhere()).await;
    h.proposes(&[("pay", r#"{"hang":true}"#)]);
    let turn = propose(&h, &chat, PAY).await;
    assert_eq!(outcomes(&turn), [Unknown]);
    assert_holds(asked(&turn).message(), "may have had its effect");
    assert!(!asked(&turn).is_grantable());
    assert_eq!(outcomes(&propose(&h, &chat, PAY).await), [Done]);
}

#[tokio::test(start_paused = true)]
async fn a_grant_that_cannot_be_saved_is_reported_and_the_approval_stands() {
    let h = Harness::default();
    let chat = h.chat();
    let (turn, mut updates) = (propose(&h, &chat, PAY).await, chat.updates());
    h.journal.fail_on(Some(r#""granted""#));
    let turn = decide(&chat, &turn, 0, Decision::approve().always(Scope::thread())).await;
    assert_eq!(outcomes(&turn), [Done]);
    assert_holds(&notices(&mut updates).concat(), "the grant was not saved");
    assert!(!runs_unasked(&h, &chat, PAY).await);
}

#[tokio::test(start_paused = true)]
async fn damaged_grants_allow_nothing_and_no_chat_can_take_their_thread() {
    let h = Harness::default();
    let chat = h.chat();
    grant(&h, &chat, Scope::everywhere()).await;
    let (stray, mut updates) = (h.journal.read(&"t".into(), 0).await.unwrap(), chat.updates());
    h.journal.append(&Grant::THREAD.into(), 1, stray).await.unwrap();
    assert!(!runs_unasked(&h, &chat, PAY).await);
    assert_holds(&notices(&mut updates).concat(), "no grant applies");
    assert!(matches!(Grant::list(&h.journal).await, Err(JournalError::Damaged(_))));

    let taker = h.builder().thread(Grant::THREAD, h.journal.clone()).build();
    assert_eq!(taker.unwrap_err().code(), "invalid-input");
}

#[tokio::test(start_paused = true)]
async fn grants_say_what_they_cover_and_are_revoked_one_by_one() {
    let h = Harness::default();
    let first = grant(&h, &h.chat(), Scope::thread()).await;
    let other = h.chat_set(|chat| chat.thread("u", h.journal.clone()));
    let second = grant(&h, &other, Scope::everywhere().exact_arguments()).await;
    assert_ne!(first.id(), second.id());
    assert_eq!(
        [first.to_string(), second.to_string()],
        [
            format!("grant {} allows pay with any arguments in this thread", first.id()),
            format!(
                "grant {} allows pay with exactly these arguments in every thread",
                second.id()
            ),
        ]
    );
    first.revoke(&h.journal, h.clock.now()).await.unwrap();
    assert_eq!(grants(&h).await, [second]);
}

#[tokio::test(start_paused = true)]
async fn a_grant_is_said_to_have_lapsed_only_where_it_would_have_spared_the_question() {
    let h = Harness::default();
    grant(&h, &h.chat(), Scope::thread()).await;
    let question = async |chat, call| asked(&propose(&h, &chat, call).await).message().to_owned();
    assert_eq!(question(h.chat(), ("wipe", "{}")).await, "Run wipe?");
    assert_eq!(question(h.chat_set(|c| c.thread("u", h.journal.clone())), PAY).await, "Run pay?");
    assert_eq!(question(ruled(&h, Rule::ask("pay")), PAY).await, "Run pay?");
}

#[tokio::test(start_paused = true)]
async fn an_allow_rule_is_no_obstacle_to_a_grant_but_a_doubt_is() {
    let always = || Decision::approve().always(Scope::thread());
    let h = Harness::default();
    let turn = propose(&h, &h.chat(), PAY).await;
    decide(&ruled(&h, Rule::allow("pay")), &turn, 0, always()).await;
    assert_eq!(grants(&h).await.len(), 1);

    let h = Harness::default();
    let unlisted = json!({"type": "success", "pendingToolCallIds": ["another"]});
    let chat = h.plays(run(call("c1", "pay", "{}"), unlisted)).chat();
    let turn = chat.send("go").await.unwrap();
    let refusal = chat.resolve(asked(&turn).id(), always()).await.unwrap_err();
    assert_holds(&refusal.to_string(), "would not have spared this question");
}

#[tokio::test(start_paused = true)]
async fn only_a_rule_or_an_exact_grant_spares_a_sensitive_call() {
    let h = Harness::default();
    let pay = || h.tool("pay").needs_approval().sensitive_if(|it: serde_json::Value| it["n"] != 1);
    let policy = Policy::new([Rule::allow("pay").when("n", Matcher::equals(4))]).unwrap();
    let chat = h.spawn(h.builder().tool(pay()).policy(policy));
    let propose = async |n: u8| {
        h.proposes(&[("pay", &json!({"n": n}).to_string())]);
        chat.send("go").await.unwrap()
    };
    decide(&chat, &propose(1).await, 0, Decision::approve().always(Scope::thread())).await;
    let turn = propose(2).await;
    assert_eq!(asked(&turn).message(), "Run pay?");
    decide(&chat, &turn, 0, Decision::approve().always(Scope::thread().exact_arguments())).await;
    for (n, questions) in [(1, 0), (2, 0), (3, 1), (4, 0)] {
        assert_eq!(propose(n).await.interrupts().len(), questions, "{n}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_grant_and_a_consent_lapse_with_the_tools_revision() {
    let h = Harness::default();
    let at = |revision| h.chat_with([h.tool("pay").needs_approval().revision(revision)]);
    h.proposes(&[("pay", "{}")]);
    let turn = at("staging").send("go").await.unwrap();
    let turn = decide(&at("production"), &turn, 0, Decision::approve()).await;
    assert_holds(asked(&turn).message(), "The tool has changed");
    h.proposes(&[("pay", "{}")]);
    let turn = at("production").send("go").await.unwrap();
    decide(&at("production"), &turn, 0, Decision::approve().always(Scope::thread())).await;
    h.proposes(&[("pay", "{}")]);
    assert_holds(asked(&at("staging").send("go").await.unwrap()).message(), "does not apply");
    assert!(!json!(h.records().await).to_string().contains("staging"));
}

#[test]
fn the_outlook_names_sensitive_calls_where_they_are_an_exception() {
    let h = Harness::default();
    let sensitive = |tool: Tool| tool.sensitive_if(|_: serde_json::Value| true);
    for (tool, rules, permission, exceptions) in [
        (sensitive(h.tool("look")), vec![], Permission::Allow, 1),
        (sensitive(h.tool("look")), vec![Rule::allow("look")], Permission::Allow, 0),
        (sensitive(h.tool("pay").needs_approval()), vec![], Permission::Ask, 0),
        (h.tool("look"), vec![], Permission::Allow, 0),
    ] {
        let (judgement, unless) = Policy::new(rules).unwrap().outlook(&tool, &[]);
        assert_eq!((judgement.permission, unless.len()), (permission, exceptions));
    }
}

#[tokio::test(start_paused = true)]
async fn a_store_can_find_a_grant_in_its_record_and_end_it() {
    let h = Harness::default();
    let chat = h.proposes(&[("pay", "{}")]).chat();
    decide(&chat, &chat.send("go").await.unwrap(), 0, Decision::approve().always(Scope::thread()))
        .await;
    let records = h.journal.read(&Grant::THREAD.into(), 0).await.unwrap();
    let revocation = records[0].revocation_with(&"t".into(), |_| false, h.clock.now()).unwrap();
    assert_eq!(records[0].revocation_with(&"other".into(), |_| true, h.clock.now()), None);
    h.journal.append(&Grant::THREAD.into(), 1, vec![revocation]).await.unwrap();
    assert_eq!(Grant::list(&h.journal).await.unwrap(), []);
}

#[tokio::test(start_paused = true)]
async fn grants_that_are_given_together_are_all_kept_if_they_differ_in_anything() {
    let (here, exact) = (Scope::thread, || Scope::thread().exact_arguments());
    let up_to = |most| here().only(Condition::new().when("n", Matcher::max(most)));
    for (second, scopes) in [
        (("wipe", "{}"), [here(), here()]),
        (PAY_MORE, [exact(), exact()]),
        (PAY_MORE, [up_to(5), up_to(900)]),
        (PAY_MORE, [here(), Scope::everywhere()]),
    ] {
        let h = Harness::default();
        let chat = h.proposes(&[PAY, second]).chat();
        let turn = chat.send("go").await.unwrap();
        let decisions = scopes.map(|scope| Decision::approve().always(scope));
        let ids = turn.interrupts().iter().map(Interrupt::id);
        chat.resolve_all(Vec::from_iter(ids.zip(decisions).map(Submission::from))).await.unwrap();
        assert_eq!(grants(&h).await.len(), 2);
    }
}

#[tokio::test(start_paused = true)]
async fn a_grant_that_was_reported_as_not_saved_is_not_saved_later() {
    let h = Harness::default();
    let chat = h.proposes(&[("wipe", "{}"), PAY]).chat();
    let turn = chat.send("go").await.unwrap();
    let mut updates = chat.updates();
    h.journal.fail_on(Some(r#""granted""#));
    decide(&chat, &turn, 1, Decision::approve().always(Scope::everywhere())).await;
    h.journal.fail_on(None);
    assert_eq!(outcomes(&decide(&chat, &turn, 0, Decision::approve()).await), [Done; 2]);
    assert_eq!(notices(&mut updates).concat().matches("the grant was not saved").count(), 1);
    assert_eq!(grants(&h).await, []);
}

#[tokio::test(start_paused = true)]
async fn a_grant_is_saved_though_another_gets_in_just_before_it() {
    let (h, elsewhere) = (Harness::default(), Harness::default());
    let first = grant(&elsewhere, &elsewhere.chat(), Scope::everywhere().exact_arguments()).await;
    let rival = elsewhere.journal.read(&Grant::THREAD.into(), 0).await.unwrap();
    let (rival, journal) = (std::sync::Mutex::new(rival), h.journal.clone());
    h.journal.during(r#""granted""#, move || {
        journal.race_with(std::mem::take(&mut *rival.lock().unwrap()));
    });
    let second = grant(&h, &h.chat(), Scope::everywhere()).await;
    assert_eq!(grants(&h).await, [first, second]);
}

#[tokio::test(start_paused = true)]
async fn a_waiting_thread_does_not_take_an_old_grant_for_news() {
    let h = Harness::default();
    grant(&h, &h.chat(), Scope::everywhere()).await;
    let noting = h.clone();
    let chat = h.chat_set(|chat| {
        chat.policy_from(move || {
            noting.record(json!("read the policy"));
            Ok(Policy::default())
        })
    });
    asked(&propose(&h, &chat, ("wipe", "{}")).await);
    let before = h.ran();
    crate::clock::let_pass(60).await;
    assert_eq!(h.ran(), before);
}
