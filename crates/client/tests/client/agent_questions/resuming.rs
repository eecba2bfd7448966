//! Which answers go out with which request.

use super::*;

async fn answered_once(h: &Harness, then: &[Vec<Value>]) -> ChatClient {
    h.plays(asks(Vec::new(), json!([question("i1")])));
    for events in then {
        h.plays(events.clone());
    }
    let chat = h.chat();
    decide(&chat, &chat.send("go").await.unwrap(), 0, Decision::answer(1)).await;
    chat
}

#[tokio::test(start_paused = true)]
async fn an_answer_that_never_got_through_goes_with_every_retry() {
    let h = Harness::default();
    let refused = vec![run_error("overloaded")];
    let chat = answered_once(&h, &[Vec::new(), refused.clone(), refused]).await;
    for _ in 0..3 {
        chat.retry().await.unwrap();
        assert_eq!(h.resume(), resolved(json!(1)));
    }
}

#[tokio::test(start_paused = true)]
async fn an_answer_that_got_through_goes_with_no_retry() {
    let h = Harness::default();
    let chat = answered_once(&h, &[vec![started()], vec![run_error("still waiting")]]).await;
    for resume in [Value::Null, cancelled()] {
        chat.retry().await.unwrap();
        assert_eq!(h.resume(), resume);
    }
}

#[tokio::test(start_paused = true)]
async fn a_second_round_of_questions_is_answered_alone() {
    let h = Harness::default();
    let chat = answered_once(&h, &[asks(Vec::new(), json!([question("i2")]))]).await;
    let turn = chat.settled().await.unwrap();
    decide(&chat, &turn, 0, Decision::answer(Value::Null)).await;
    assert_eq!(h.resume(), json!([{"interruptId": "i2", "status": "resolved"}]));
    assert_eq!(h.input().resume.unwrap()[0].payload, None);
    let again = chat.resolve(asked(&turn).id(), Decision::cancel()).await;
    assert_eq!(again.unwrap_err().code(), "already-decided");
    let heard = json!(h.records().await).to_string().matches("resume-heard").count();
    assert_eq!(heard, 2, "one for each resume, not for each event");
}

#[tokio::test(start_paused = true)]
async fn writing_on_withdraws_an_unsent_answer_since_any_may_be_a_yes() {
    let h = Harness::default();
    let chat = h.plays(asks(Vec::new(), json!([question("i1"), question("i2")]))).chat();
    decide(&chat, &chat.send("go").await.unwrap(), 0, Decision::answer(1)).await;
    chat.send("skip the other").await.unwrap();
    assert_eq!(h.resume()[0], json!({"interruptId": "i1", "status": "cancelled"}));
}

#[tokio::test(start_paused = true)]
async fn a_dialect_learns_which_run_is_resumed() {
    let h = Harness::default();
    h.plays(asks(Vec::new(), json!([question("i1")])));
    let chat = h.chat_set(|chat| chat.stages(Stages::new().dialect(Dialect::TanStack)));
    let (turn, interrupted) = (chat.send("go").await.unwrap(), h.input().run_id);
    decide(&chat, &turn, 0, Decision::answer(1)).await;
    assert_eq!(h.input().parent_run_id, Some(interrupted));
}

#[tokio::test(start_paused = true)]
async fn an_agent_that_resumes_from_its_checkpoint_gets_a_new_message_in_a_run_of_its_own() {
    let asking = json!([{"id": "i1", "reason": "input", "metadata": {"langgraph": {}}}]);
    for erases in [false, true] {
        let h = Harness::default();
        let chat = h.plays(asks(Vec::new(), asking.clone())).chat();
        chat.send("go").await.unwrap();
        h.streams(move |input| {
            assert_eq!(
                (outline(&input.messages), json!(input.resume)),
                (vec!["user: go".into()], cancelled())
            );
            let body = erases.then(|| snapshot(json!(input.messages))).into_iter();
            let events = run(body.chain([chunk("m", "dropped")]), Value::Null);
            Box::pin(futures::stream::iter(typed(input, &events)))
        });
        assert_eq!(chat.send("never mind").await.unwrap().text(), "dropped\n\nok");
        assert_eq!((h.requests(), h.resume()), (3, Value::Null));
        assert_eq!(h.sent(), ["user: go", "assistant: dropped", "user: never mind"]);
    }
}

#[tokio::test(start_paused = true)]
async fn that_message_is_kept_if_the_run_before_it_fails() {
    let h = Harness::default();
    let asking = json!([{"id": "i1", "reason": "input", "metadata": {"mastra": {}}}]);
    let chat = h.plays(asks(Vec::new(), asking)).chat();
    chat.send("go").await.unwrap();
    h.plays(vec![started(), snapshot(json!(h.input().messages))]);
    assert_eq!(failure(&chat.send("never mind").await.unwrap()).0, FailureKind::Truncated);
    drop(chat);
    h.chat().retry().await.unwrap();
    assert_eq!(h.sent(), ["user: go", "user: never mind"]);
}

#[tokio::test(start_paused = true)]
async fn a_call_whose_id_is_its_interrupts_gets_its_denial_ahead_of_a_new_message() {
    let h = Harness::default();
    let asking = json!([{"id": "i1", "reason": "tool_call", "toolCallId": "i1"}]);
    let chat = h.plays(asks(call("i1", "deploy", "{}"), asking)).chat();
    chat.send("go").await.unwrap();
    chat.send("never mind").await.unwrap();
    assert_holds(&h.sent()[2], "i1 = The user declined this call");
    assert_eq!((h.requests(), h.resume()), (2, cancelled()));
}
