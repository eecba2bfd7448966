//! An agent that will not take its answer.

use super::*;

async fn refused(h: &Harness, decision: Decision) -> (ChatClient, Turn) {
    h.plays(approval_of("deploy", json!({}))).plays(vec![started(), run_error("bad answer")]);
    let chat = h.chat();
    let first = chat.send("go").await.unwrap();
    let turn = decide(&chat, &first, 0, decision).await;
    assert_ne!(asked(&turn).id(), asked(&first).id(), "a repeated command must not answer it");
    drop(chat);
    (h.chat(), turn)
}

#[tokio::test(start_paused = true)]
async fn the_question_is_open_again_and_nothing_goes_until_the_person_decides() {
    let cases = [
        (Decision::deny(""), resolved(json!({"approved": false}))),
        (Decision::cancel(), cancelled()),
    ];
    for (decision, resume) in cases {
        let h = Harness::default();
        let (chat, turn) = refused(&h, Decision::approve()).await;
        let message = r#"The agent met the last answer with an error, though it may have acted on it: "bad answer". Run deploy?"#;
        assert_eq!(asked(&turn).message(), message);
        chat.enqueue("later").await.unwrap();
        assert_eq!((chat.retry().await.unwrap().status(), h.requests()), (&Status::Waiting, 2));

        h.plays_then_hangs(Vec::new());
        start(chat.resolve(asked(&turn).id(), decision)).await;
        assert_eq!((h.resume(), h.requests()), (resume, 3));
        let [entry] = &h.stored().await.audit()[..] else { panic!("not one entry") };
        let decisions = Vec::from_iter(entry.decisions.iter().map(|it| it.judgement.permission));
        assert_eq!((entry.shown.len(), decisions), (2, vec![Permission::Allow, Permission::Deny]));
    }
}

#[tokio::test(start_paused = true)]
async fn writing_on_cancels_it_and_a_refused_cancellation_asks_nothing() {
    let h = Harness::default();
    let (chat, _) = refused(&h, Decision::deny("no")).await;
    h.plays(vec![started(), run_error("no such question")]);
    assert_eq!(failure(&chat.send("next").await.unwrap()).0, FailureKind::RunError);
    assert_eq!(h.resume(), cancelled());
    assert_eq!((chat.retry().await.unwrap().text(), h.resume()), ("ok", Value::Null));
    assert_holds(&h.sent()[2], "c1 = The user declined this call");
}

#[tokio::test(start_paused = true)]
async fn an_error_after_a_reply_is_no_refusal_and_a_denied_call_stays_denied() {
    for reply in [vec![chunk("m", "so")], call("c1", "deploy", "{}")] {
        let h = Harness::default();
        h.plays(approval_of("deploy", json!({})));
        let chat = h.plays([vec![started()], reply, vec![run_error("boom")]].concat()).chat();
        let turn = decide(&chat, &chat.send("go").await.unwrap(), 0, Decision::deny("no")).await;
        assert_eq!(failure(&turn), (FailureKind::RunError, "boom".into()));
        chat.send("next").await.unwrap();
        assert_eq!(
            h.sent()[2],
            "c1 = The user declined this call, so it did not run. Their reason: no"
        );
    }
}

#[tokio::test(start_paused = true)]
async fn a_run_that_gives_nothing_gets_a_notice() {
    let state = |snapshot| json!({"type": "STATE_SNAPSHOT", "snapshot": snapshot});
    let cases = [
        (vec![], 1),
        (vec![state(json!({}))], 1),
        (vec![state(json!({"n": 1}))], 0),
        (vec![chunk("m", "hi")], 0),
    ];
    for (body, count) in cases {
        let chat = Harness::default().plays(run(body, Value::Null)).chat();
        let mut updates = chat.updates();
        assert_eq!(chat.send("go").await.unwrap().status(), &Status::Idle);
        assert_eq!(notices(&mut updates).len(), count);
    }
}

#[tokio::test(start_paused = true)]
async fn an_answer_that_the_agent_took_before_its_error_is_not_asked_for_or_warned_of_again() {
    let h = Harness::remote();
    h.proposes(&[("pick", "{}"); 2]).streams(|input| {
        let first_result_only = snapshot(json!(input.messages[..3]));
        let events = [started(), first_result_only, run_error("bad answer")];
        Box::pin(futures::stream::iter(typed(input, &events)))
    });
    let chat = h.chat_set(|chat| chat);
    let turn = chat.send("go").await.unwrap();
    decide(&chat, &turn, 0, Decision::answer("red")).await;
    let turn = decide(&chat, &turn, 1, Decision::answer("plaid")).await;
    assert_eq!(asked(&turn).tool_call_id().unwrap().as_str(), "c2");

    chat.release().await.unwrap();
    let (question, cancel) = ((&"t".into(), asked(&turn).id()), Decision::cancel());
    StoredThread::decline(&h.journal, question, &cancel, None, h.clock.now()).await.unwrap();
    let_pass(60).await;
    assert_eq!(
        failure(&chat.settled().await.unwrap()).1,
        "the client ended in the middle of the turn; retry to carry it on",
        "it must not warn that a retry sends an answer again"
    );
    chat.retry().await.unwrap();
    assert!(h.sent().iter().all(|line| !line.contains("plaid")), "{:?}", h.sent());
}
