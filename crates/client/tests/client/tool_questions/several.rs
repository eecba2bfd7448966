//! More than one question, or more than one call, at once.

use super::*;

fn gives_up_on_the_page(h: &Harness) -> Tool {
    let h = h.clone();
    pay(move |_, context| {
        let h = h.clone();
        async move {
            let briefly = tokio::time::timeout(Duration::from_millis(100), context.ask(page()));
            h.record(json!(tokio::join!(biased; context.ask(form()), briefly).0));
            Ok("paid")
        }
    })
}

#[tokio::test(start_paused = true)]
async fn giving_up_one_question_leaves_the_other_even_if_its_answer_has_just_come() {
    for is_answered in [false, true] {
        let h = Harness::default();
        let chat = chat(h.proposes(&[PAY]), gives_up_on_the_page(&h));
        chat.send("pay").await.unwrap();
        tokio::time::sleep(Duration::from_millis(10)).await;
        let turn = chat.settled().await.unwrap();
        let urls = Vec::from_iter(turn.interrupts().iter().map(Interrupt::url));
        assert_eq!(urls, [None, Some("https://bank.example/in")]);
        if is_answered {
            h.append(h.relayed(&turn.interrupts()[1], Decision::approve()).await).await;
        }
        let_pass(1).await;
        let turn = chat.settled().await.unwrap();
        assert_eq!(asked(&turn).message(), "To whom?");
        decide(&chat, &turn, 0, Decision::deny("")).await;
        assert_eq!(h.ran(), json!([Reply::Declined]));
    }
}

#[tokio::test(start_paused = true)]
async fn writing_on_closes_all_the_questions_of_a_paused_call() {
    let h = Harness::default();
    let chat = chat(h.proposes(&[PAY]), pausing(&h, 1, vec![form(), page()]));
    assert_eq!(chat.send("pay").await.unwrap().interrupts().len(), 2);
    assert_eq!(chat.send("never mind").await.unwrap().status(), &Status::Idle);
    assert_holds(&h.sent()[2], "outcome of this call is unknown");
}

#[tokio::test(start_paused = true)]
async fn a_question_outlasts_the_end_of_a_concurrent_call() {
    let h = Harness::default();
    let slow = h.tool("look").timeout(Duration::from_secs(1));
    h.proposes(&[PAY, ("look", r#"{"hang":true}"#)]);
    let chat = h.spawn(h.builder().tools([asking(&h, page()), slow]).concurrent_tools(true));
    let turn = decide(&chat, &chat.send("go").await.unwrap(), 0, Decision::approve()).await;
    assert_eq!(outcomes(&turn), [Done, Unknown]);
}

#[tokio::test(start_paused = true)]
async fn a_paused_call_goes_on_though_another_call_of_its_tool_was_lost() {
    let h = Harness::default();
    let tool = pay(|arguments, context| async move {
        match (arguments["n"].is_null(), context.resumed) {
            (true, _) => Err(OutcomeUnknown::new("the line went dead.").into()),
            (false, None) => Err(InputRequired::new(json!(0), vec![page()]).into()),
            (false, Some(_)) => Ok("paid"),
        }
    });
    let chat =
        h.spawn(h.proposes(&[PAY, ("pay", "{}")]).builder().tool(tool).concurrent_tools(true));
    let turn = decide(&chat, &chat.send("go").await.unwrap(), 0, Decision::approve()).await;
    assert_eq!(outcomes(&turn), [Done, Unknown]);
    assert_holds(&h.sent()[3], "because the line went dead. It may have had its effect.");
}

#[tokio::test(start_paused = true)]
async fn a_form_too_deep_to_store_is_dismissed() {
    let h = Harness::default();
    let deep = Inquiry::form("?", json!({"default": nested(100)}));
    let turn = chat(h.proposes(&[PAY]), asking(&h, deep)).send("pay").await.unwrap();
    assert_eq!((outcomes(&turn), h.ran()), (vec![Done], json!([Reply::Dismissed])));
}

#[tokio::test(start_paused = true)]
async fn a_tools_steps_are_dated_when_they_happen() {
    let h = Harness::default();
    let slow = pay(|_, context| async move {
        let_pass(10).await;
        tokio::time::timeout(Duration::from_secs(10), context.ask(page())).await.unwrap_err();
        let_pass(10).await;
        Ok("paid")
    });
    let chat = chat(h.proposes(&[PAY]), slow.timeout(Duration::from_secs(25)));
    chat.send("pay").await.unwrap();
    let_pass(30).await;
    let entry = h.stored().await.audit().remove(0);
    assert_eq!((&*entry.shown[0].at, entry.outcome), ("2030-01-01T00:00:10.000Z", Some(Done)));
    assert_eq!(entry.ended_at.unwrap(), "2030-01-01T00:00:30.000Z");
}

#[tokio::test(start_paused = true)]
async fn a_call_is_announced_once_however_often_it_pauses_and_shows_no_deadline_of_the_agents() {
    let h = Harness::default();
    let approval = json!({"id": "i1", "reason": "tool_call", "toolCallId": "c1", "expiresAt": "2030-01-01T00:05:00Z"});
    h.plays(asks(call("c1", PAY.0, PAY.1), json!([approval])));
    let chat = chat(&h, pausing(&h, 1, vec![page()]));
    let mut updates = chat.updates();
    let turn = decide(&chat, &chat.send("pay").await.unwrap(), 0, Decision::approve()).await;
    assert_eq!(asked(&turn).expires_at(), None);
    decide(&chat, &turn, 0, Decision::approve()).await;
    let updates = queued(&mut updates);
    assert_eq!(updates.iter().filter(|it| matches!(it, Update::CallStarted(_))).count(), 1);
    assert!(updates.contains(&Update::Closed(asked(&turn).id().clone())));
}
