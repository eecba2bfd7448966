//! A consent covers what the card said about the world.

use std::sync::{Arc, Mutex};

use countersign::Outcome::{Done, NotRun};
use countersign::*;
use serde_json::{Value, json};

use crate::clock::let_pass;
use crate::harness::*;

const PAY: (&str, &str) = ("pay", r#"{"n":5}"#);

/// `pay`, whose preview tells the balance that it would leave.
fn paying(h: &Harness) -> (Tool, Arc<Mutex<i64>>) {
    let balance = Arc::new(Mutex::new(100));
    let seen = balance.clone();
    let preview = move |bill: Value| {
        let left = *seen.lock().unwrap() - bill["n"].as_i64().unwrap();
        async move { Ok(Preview::new().line(LineKind::Note, format!("Leaves {left}"))) }
    };
    (h.tool("pay").needs_approval().preview(preview), balance)
}

fn said(question: &Interrupt) -> &str {
    &question.preview().unwrap().lines().last().unwrap().text
}

#[tokio::test(start_paused = true)]
async fn a_call_whose_preview_has_changed_is_asked_about_again_even_after_a_restart() {
    let h = Harness::default();
    let (pay, balance) = paying(h.proposes(&[PAY]));
    let turn = h.chat_with([pay.clone()]).send("pay").await.unwrap();
    assert_eq!(said(asked(&turn)), "Leaves 95");
    assert_eq!(h.stored().await.turn(), turn);

    *balance.lock().unwrap() = 7;
    let chat = h.chat_with([pay]);
    let again = decide(&chat, &turn, 0, Decision::approve()).await;
    assert_eq!((said(asked(&again)), h.ran()), ("Leaves 2", json!([])));
    assert_holds(asked(&again).message(), "What this call would do has changed");
    assert_ne!(asked(&again).id(), asked(&turn).id());
    assert!(asked(&again).is_grantable());
    assert_eq!(outcomes(&decide(&chat, &again, 0, Decision::approve()).await), [Done]);
    assert_eq!(h.ran(), json!([{"pay": {"n": 5}}]));
}

/// `pay`, whose question names a payee that is not among its arguments.
fn naming_payee(h: &Harness) -> (Tool, Arc<Mutex<&'static str>>) {
    let payee = Arc::new(Mutex::new("Alice"));
    let seen = payee.clone();
    let question = move |bill: Value| format!("Pay {} to {}?", bill["n"], seen.lock().unwrap());
    (h.tool("pay").needs_approval().question(question), payee)
}

#[tokio::test(start_paused = true)]
async fn a_call_whose_question_has_changed_is_asked_about_again_even_after_a_restart() {
    for (decision, n) in [(Decision::approve(), 5), (Decision::edit(json!({"n": 6})), 6)] {
        let h = Harness::default();
        let (pay, payee) = naming_payee(h.proposes(&[PAY]));
        let turn = h.chat_with([pay.clone()]).send("pay").await.unwrap();
        assert_eq!(asked(&turn).message(), "Pay 5 to Alice?");

        *payee.lock().unwrap() = "Bob";
        let chat = h.chat_with([pay]);
        let again = decide(&chat, &turn, 0, decision).await;
        let message =
            format!("What this call would do has changed since it was shown. Pay {n} to Bob?");
        assert_eq!((asked(&again).message(), h.ran()), (&*message, json!([])));
        decide(&chat, &again, 0, Decision::approve()).await;
        assert_eq!(h.ran(), json!([{"pay": {"n": n}}]));
    }
}

#[tokio::test(start_paused = true)]
async fn a_question_that_only_an_edit_changes_is_not_asked_again() {
    let h = Harness::default();
    let chat = h.chat_with([naming_payee(h.proposes(&[PAY])).0]);
    decide(&chat, &chat.send("pay").await.unwrap(), 0, Decision::edit(json!({"n": 6}))).await;
    assert_eq!(h.ran(), json!([{"pay": {"n": 6}}]));
}

#[tokio::test(start_paused = true)]
async fn an_edited_call_is_asked_about_again_if_its_question_changes_while_it_waits_its_turn() {
    let h = Harness::default();
    let (pay, payee) = naming_payee(h.proposes(&[("first", "{}"), PAY]));
    let chat = h.chat_with([h.tool("first").needs_approval(), pay]);
    let turn = chat.send("pay").await.unwrap();
    decide(&chat, &turn, 1, Decision::edit(json!({"n": 6}))).await;
    *payee.lock().unwrap() = "Bob";
    let again = decide(&chat, &turn, 0, Decision::approve()).await;
    assert_holds(asked(&again).message(), "Pay 6 to Bob?");
    assert_eq!(h.ran(), json!([{"first": {}}]));
}

#[tokio::test(start_paused = true)]
async fn denying_a_call_that_was_asked_again_takes_back_every_grant_that_came_with_it() {
    let h = Harness::default();
    let (pay, balance) = paying(h.proposes(&[PAY]));
    let chat = h.chat_with([pay]);
    let mut turn = chat.send("pay").await.unwrap();
    let (small, large) = (Matcher::max(5), json!({"n": 50}));
    for decision in [
        Decision::approve().always(Scope::everywhere().only(Condition::new().when("n", small))),
        Decision::edit(large),
        Decision::approve().always(Scope::everywhere().exact_arguments()),
    ] {
        *balance.lock().unwrap() -= 1;
        turn = decide(&chat, &turn, 0, decision).await;
    }
    assert_eq!(Grant::list(&h.journal).await.unwrap().len(), 2);
    decide(&chat, &turn, 0, Decision::deny("")).await;
    assert_eq!((Grant::list(&h.journal).await.unwrap().len(), h.ran()), (0, json!([])));
}

#[tokio::test(start_paused = true)]
async fn a_runs_questions_still_come_together_and_each_is_checked_in_its_own_turn() {
    let h = Harness::default();
    let (pay, balance) = paying(h.proposes(&[("wipe", "{}"), PAY]));
    let chat = h.chat_with([pay, h.tool("wipe").needs_approval()]);
    let turn = chat.send("go").await.unwrap();
    assert_eq!(
        Vec::from_iter(turn.interrupts().iter().map(|it| it.preview().is_some())),
        [false, true]
    );
    decide(&chat, &turn, 1, Decision::approve()).await;
    *balance.lock().unwrap() = 0;
    let turn = decide(&chat, &turn, 0, Decision::approve()).await;
    assert_eq!((said(asked(&turn)), h.ran()), ("Leaves -5", json!([{"wipe": {}}])));
}

#[tokio::test(start_paused = true)]
async fn an_edit_runs_at_once_only_if_its_preview_was_seen() {
    let edit = json!({"n": 50});
    for is_seen in [false, true] {
        let h = Harness::default();
        let (pay, _) = paying(h.proposes(&[PAY]));
        let (preview, chat) = (pay.preview_of(&edit).await.unwrap(), h.chat_with([pay]));
        let turn = chat.send("pay").await.unwrap();
        let mut decision = Decision::edit(edit.clone());
        if is_seen {
            decision = decision.previewed(&preview);
        }
        let mut turn = decide(&chat, &turn, 0, decision).await;
        if !is_seen {
            assert_eq!((said(asked(&turn)), h.ran()), ("Leaves 50", json!([])));
            turn = decide(&chat, &turn, 0, Decision::approve()).await;
        }
        assert_eq!(h.ran(), json!([{"pay": edit}]));
        assert_holds(turn.calls()[0].result.as_ref().unwrap(), "The user changed the arguments");
    }
}

#[tokio::test(start_paused = true)]
async fn a_question_from_before_the_tool_had_a_preview_is_asked_again() {
    let h = Harness::default();
    let turn = h.proposes(&[PAY]).chat().send("pay").await.unwrap();
    let turn = decide(&h.chat_with([paying(&h).0]), &turn, 0, Decision::approve()).await;
    assert_eq!((said(asked(&turn)), h.ran()), ("Leaves 95", json!([])));
}

#[tokio::test(start_paused = true)]
async fn a_preview_that_fails_panics_or_hangs_says_so_on_the_card() {
    let h = Harness::default();
    let preview = |call: Value| async move {
        match call["n"].as_i64() {
            Some(1) => Err("no network".into()),
            Some(2) => panic!("oops"),
            _ => std::future::pending().await,
        }
    };
    h.proposes(&[("pay", r#"{"n":1}"#), ("pay", r#"{"n":2}"#), PAY]);
    let chat = h.chat_with([h.tool("pay").needs_approval().preview(preview)]);
    let turn = chat.send("pay").await.unwrap();
    let causes = ["no network", "the tool panicked: oops", "looking it up timed out"];
    assert_eq!(
        Vec::from_iter(turn.interrupts().iter().map(said)),
        causes.map(|cause| format!("What this would do cannot be shown: {cause}"))
    );
}

#[tokio::test(start_paused = true)]
async fn a_turn_can_be_stopped_or_cut_off_while_a_preview_is_looked_up() {
    let h = Harness::default();
    let slow = || h.tool("pay").needs_approval().preview(|_: Value| std::future::pending());
    let chat = h.proposes(&[PAY]).chat_with([slow()]);
    start(chat.send("pay")).await;
    start(chat.stop()).await;
    let stopped = chat.snapshot().await.unwrap().turn;
    assert_eq!((stopped.status(), outcomes(&stopped)), (&Status::Cancelled, vec![NotRun]));

    h.proposes(&[PAY]);
    start(chat.send("pay")).await;
    drop(chat);
    let_pass(1).await;
    let chat = h.chat_with([paying(&h).0]);
    let turn = chat.settled().await.unwrap();
    assert_eq!((failure(&turn).0, turn.calls()[0].allowed), (FailureKind::Interrupted, false));
    assert_eq!((said(asked(&chat.retry().await.unwrap())), h.ran()), ("Leaves 95", json!([])));
}

#[tokio::test(start_paused = true)]
async fn a_long_preview_is_cut_in_plain_sight_and_still_counts_whole() {
    let h = Harness::default();
    let last = Arc::new(Mutex::new("a"));
    let seen = last.clone();
    let preview = move |_: Value| {
        let lines = ["x".repeat(200 << 10), "y".repeat(200 << 10), seen.lock().unwrap().to_owned()];
        async {
            Ok(lines.into_iter().fold(Preview::new(), |all, it| all.line(LineKind::Removed, it)))
        }
    };
    let chat = h.proposes(&[PAY]).chat_with([h.tool("pay").needs_approval().preview(preview)]);
    let turn = chat.send("pay").await.unwrap();
    assert_holds(said(asked(&turn)), "Lines left out: 2, of which removed: 2.");
    *last.lock().unwrap() = "b";
    asked(&decide(&chat, &turn, 0, Decision::approve()).await);
    assert_eq!(h.ran(), json!([]));
}

#[tokio::test(start_paused = true)]
async fn a_call_that_nobody_is_asked_about_is_not_previewed() {
    let h = Harness::default();
    let noting = h.proposes(&[("look", "{}")]).clone();
    let look = h.tool("look").preview(move |_: Value| {
        noting.record(json!("previewed"));
        async { Ok(Preview::new()) }
    });
    h.chat_with([look]).send("look").await.unwrap();
    assert_eq!(h.ran(), json!([{"look": {}}]));
}

/// `pay` at this target. Its preview takes ten seconds, and is recorded if it gets to its end.
fn slow(h: &Harness, target: &'static str) -> Tool {
    let noting = h.clone();
    h.tool("pay").needs_approval().target(target).preview(move |_: Value| {
        let h = noting.clone();
        async move {
            let_pass(10).await;
            h.record(json!(target));
            Ok(Preview::new().line(LineKind::Note, target))
        }
    })
}

#[tokio::test(start_paused = true)]
async fn stopping_ends_the_lookup() {
    let h = Harness::default();
    let chat = h.proposes(&[PAY]).chat_with([slow(&h, "bank")]);
    start(chat.send("pay")).await;
    chat.stop().await.unwrap();
    let_pass(20).await;
    assert_eq!(h.ran(), json!([]));
}

#[tokio::test(start_paused = true)]
async fn the_question_is_about_the_tool_and_the_time_at_which_it_is_raised() {
    let (h, toolbox) = (Harness::default(), Toolbox::new());
    assert_eq!(toolbox.replace([slow(&h, "bank")]), []);
    let builder = h.proposes(&[PAY]).builder().expiry(std::time::Duration::from_secs(60));
    let chat = h.spawn(builder.toolbox(toolbox.clone()));
    start(chat.send("pay")).await;
    assert_eq!(toolbox.replace([slow(&h, "shop")]), []);
    let turn = chat.settled().await.unwrap();
    assert_eq!((said(asked(&turn)), asked(&turn).target()), ("shop", Some("shop")));
    assert_holds(asked(&turn).expires_at().unwrap(), "T00:01:20");

    assert_eq!(toolbox.replace([slow(&h, "club")]), []);
    assert_eq!(said(asked(&decide(&chat, &turn, 0, Decision::approve()).await)), "club");
    assert_eq!(h.ran(), json!(["bank", "shop", "club"]));
}

#[tokio::test(start_paused = true)]
async fn a_rule_that_comes_during_the_lookup_spares_the_question() {
    let (h, rules) = (Harness::default(), Arc::new(Mutex::new(Vec::new())));
    let read = rules.clone();
    let policy = move || Ok(Policy::new(read.lock().unwrap().clone())?);
    let chat = h.spawn(h.proposes(&[PAY]).builder().tool(slow(&h, "bank")).policy_from(policy));
    start(chat.send("pay")).await;
    rules.lock().unwrap().push(Rule::deny("pay"));
    assert_eq!(outcomes(&chat.settled().await.unwrap()), [Outcome::Denied]);
}

#[tokio::test(start_paused = true)]
async fn a_plain_approval_is_of_the_cards_own_preview() {
    let h = Harness::default();
    let (pay, balance) = paying(h.proposes(&[PAY]));
    let chat = h.chat_with([pay.clone()]);
    let turn = chat.send("pay").await.unwrap();
    *balance.lock().unwrap() = 0;
    let unseen = pay.preview_of(&json!({"n": 5})).await.unwrap();
    asked(&decide(&chat, &turn, 0, Decision::approve().previewed(&unseen)).await);
}

#[tokio::test(start_paused = true)]
async fn the_tool_gets_the_approved_preview_and_goes_on_after_a_pause() {
    let h = Harness::default();
    let noting = h.proposes(&[PAY]).clone();
    let pay = Tool::from_schema("pay", "Pay", json!({}), move |_, context: ToolContext| {
        noting.record(json!(context.preview.map(|it| it.lines()[0].text.clone())));
        let pause = InputRequired::new(json!(0), vec![Inquiry::url("Sign in", "https://bank")]);
        async move { context.resumed.map(|_| "paid").ok_or(pause.into()) }
    });
    let preview = |_: Value| async { Ok(Preview::new().line(LineKind::Note, "Leaves 95")) };
    let chat = h.chat_with([pay.needs_approval().preview(preview)]);
    let turn = decide(&chat, &chat.send("pay").await.unwrap(), 0, Decision::approve()).await;
    assert_eq!(outcomes(&decide(&chat, &turn, 0, Decision::approve()).await), [Done]);
    assert_eq!(h.ran(), json!(["Leaves 95", null]));
}

#[tokio::test(start_paused = true)]
async fn the_audit_names_the_server_that_took_over_during_the_lookup() {
    let (h, toolbox) = (Harness::default(), Toolbox::new());
    let pay = |server| slow(&h, "savings").from_server(server, "pay");
    assert_eq!(toolbox.replace([pay("bank")]), []);
    let chat = h.spawn(h.proposes(&[PAY]).builder().toolbox(toolbox.clone()));
    start(chat.send("pay")).await;
    assert_eq!(toolbox.replace([pay("shop")]), []);
    let turn = chat.settled().await.unwrap();
    assert_eq!(asked(&turn).server(), Some("shop"));
    assert_eq!(outcomes(&decide(&chat, &turn, 0, Decision::approve()).await), [Done]);
    assert_eq!(h.stored().await.audit()[0].tool, "shop/pay");
}

#[tokio::test(start_paused = true)]
async fn a_call_that_no_longer_fits_its_tool_after_the_lookup_fails() {
    let (h, toolbox) = (Harness::default(), Toolbox::new());
    assert_eq!(toolbox.replace([slow(&h, "bank")]), []);
    let chat = h.spawn(h.proposes(&[PAY]).builder().toolbox(toolbox.clone()));
    start(chat.send("pay")).await;
    assert_eq!(toolbox.replace([Tool::manual("pay", "Pay", json!({"required": ["to"]}))]), []);
    assert_eq!(outcomes(&chat.settled().await.unwrap()), [Outcome::Failed]);
}

#[tokio::test(start_paused = true)]
async fn a_tool_that_looks_up_whether_to_ask_is_waited_for_and_then_obeyed() {
    for is_risky in [false, true] {
        let h = Harness::default();
        let lookups_left = Arc::new(Mutex::new(2));
        let left = lookups_left.clone();
        let asks = move |_: Value| is_risky || *left.lock().unwrap() > 0;
        let pay = h.tool("pay").needs_approval_if(asks).undecided_while(move |_| {
            let left = lookups_left.clone();
            let is_undecided = *left.lock().unwrap() > 0;
            let lookup: BoxFuture<'static, ()> =
                Box::pin(async move { *left.lock().unwrap() -= 1 });
            is_undecided.then_some(lookup)
        });
        let pay = pay.preview(|_: Value| async { Ok(Preview::new()) });
        let turn = h.proposes(&[PAY]).chat_with([pay]).send("pay").await.unwrap();
        let expected = if is_risky { (1, json!([])) } else { (0, json!([{"pay": {"n": 5}}])) };
        assert_eq!((turn.interrupts().len(), h.ran()), expected);
    }
}

#[tokio::test(start_paused = true)]
async fn a_later_grant_does_not_settle_a_question_about_a_changed_preview() {
    let h = Harness::default();
    let (pay, balance) = paying(h.proposes(&[PAY]));
    let chat = h.spawn(h.builder().tool(pay.clone()));
    let turn = chat.send("pay").await.unwrap();
    *balance.lock().unwrap() = 7;
    let again = decide(&chat, &turn, 0, Decision::approve()).await;

    h.proposes(&[("pay", r#"{"n":1}"#)]);
    let other = h.spawn(h.builder().tool(pay).thread("u", h.journal.clone()));
    let turn = other.send("pay").await.unwrap();
    decide(&other, &turn, 0, Decision::approve().always(Scope::everywhere())).await;
    let_pass(60).await;
    assert_eq!(asked(&chat.settled().await.unwrap()), asked(&again));
    assert_eq!(h.ran(), json!([{"pay": {"n": 1}}]));
}
