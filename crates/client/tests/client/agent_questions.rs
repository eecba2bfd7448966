//! The agent's own interrupts, which are answered through `resume`.

mod approvals;
mod forms;
mod made_up;
mod own_calls;
mod refusals;
mod resuming;
mod written;

use countersign::protocol::{Dialect, Stages};
use countersign::*;
use serde_json::{Value, json};

use crate::clock::let_pass;
use crate::harness::*;

const IN_TEN_SECONDS: &str = "2030-01-01T00:00:10Z";

fn question(id: &str) -> Value {
    json!({"id": id, "reason": "input", "message": "Which?"})
}

fn approval_of(tool: &str, schema: Value) -> Vec<Value> {
    let approval =
        json!({"id": "i1", "reason": "tool_call", "toolCallId": "c1", "responseSchema": schema});
    asks(call("c1", tool, r#"{"n":5}"#), json!([approval]))
}

fn resolved(payload: Value) -> Value {
    json!([{"interruptId": "i1", "status": "resolved", "payload": payload}])
}

fn cancelled() -> Value {
    json!([{"interruptId": "i1", "status": "cancelled"}])
}

#[tokio::test(start_paused = true)]
async fn approving_the_agents_own_tool_runs_nothing_and_invents_no_result() {
    let cases = [
        (Decision::approve(), resolved(json!({"approved": true}))),
        (
            Decision::edit(json!({"n": 1})),
            resolved(json!({"approved": true, "editedArgs": {"n": 1}})),
        ),
        (
            Decision::edit_json(r#"{"n": 2}"#),
            resolved(json!({"approved": true, "editedArgs": {"n": 2}})),
        ),
        (Decision::deny("no"), resolved(json!({"approved": false, "reason": "no"}))),
        (Decision::cancel(), cancelled()),
    ];
    for (decision, resume) in cases {
        let result = match &decision {
            it if *it == Decision::deny("no") => "Their reason: no",
            it if *it == Decision::cancel() => "They dismissed the question",
            _ => "no result was reported",
        };
        let h = Harness::default();
        let chat = h.plays(approval_of("deploy", json!({"properties": {"editedArgs": {}}}))).chat();
        let turn = chat.send("go").await.unwrap();
        let [asked] = turn.interrupts() else { panic!("{turn:?}") };
        assert_eq!((asked.kind(), asked.is_remote()), (InterruptKind::ToolApproval, true));
        assert_eq!((asked.tool(), asked.arguments()), (Some("deploy"), Some(&json!({"n": 5}))));
        decide(&chat, &turn, 0, decision).await;
        assert_eq!((h.resume(), h.ran()), (resume, json!([])));
        assert_eq!(h.sent(), ["user: go", r#"assistant: [c1 deploy {"n":5}]"#]);

        chat.send("next").await.unwrap();
        assert_eq!(h.resume(), Value::Null);
        assert!(h.sent()[2].contains(result), "the call must not dangle");
    }
}

#[tokio::test(start_paused = true)]
async fn an_edit_is_refused_if_the_agent_might_ignore_it() {
    let h = Harness::default();
    let chat = h.plays(approval_of("deploy", json!({}))).chat();
    let turn = chat.send("go").await.unwrap();
    let refusal =
        chat.resolve(turn.interrupts()[0].id(), Decision::edit(json!({"n": 1}))).await.unwrap_err();
    assert!(refusal.to_string().contains("does not take edits"));
}

#[tokio::test(start_paused = true)]
async fn the_agents_approval_of_a_local_tool_is_asked_once() {
    let cases = [
        (Decision::approve(), resolved(json!({"approved": true})), json!([{"look": {"n": 5}}])),
        (
            Decision::edit(json!({})),
            resolved(json!({"approved": true, "editedArgs": {}})),
            json!([{"look": {}}]),
        ),
        (Decision::deny("no"), resolved(json!({"approved": false, "reason": "no"})), json!([])),
        (Decision::cancel(), cancelled(), json!([])),
    ];
    for (decision, resume, ran) in cases {
        let h = Harness::default();
        let chat = h.plays(approval_of("look", json!({}))).chat();
        let turn = chat.send("go").await.unwrap();
        let [asked] = turn.interrupts() else { panic!("{turn:?}") };
        assert_eq!((asked.is_remote(), asked.message(), h.ran()), (false, "Run look?", json!([])));
        assert_eq!(decide(&chat, &turn, 0, decision).await.status(), &Status::Idle);
        assert_eq!((h.resume(), h.ran(), h.sent().len()), (resume, ran, 3));
    }
}

#[tokio::test(start_paused = true)]
async fn answering_the_agent_never_stands_in_for_a_local_approval() {
    let h = Harness::default();
    let chat = h.plays(approval_of("pay", json!({"type": "string"}))).chat();
    let turn = chat.send("go").await.unwrap();
    assert_eq!(turn.interrupts()[1].kind(), InterruptKind::Agent);
    let turn = decide(&chat, &turn, 1, Decision::answer("yes")).await;
    assert_eq!((turn.status(), h.ran()), (&Status::Waiting, json!([])));
}

#[tokio::test(start_paused = true)]
async fn nothing_is_sent_until_every_question_has_an_answer_that_fits() {
    let h = Harness::default();
    let mut typed = question("i1");
    typed["responseSchema"] = json!({"type": "integer"});
    let chat = h.plays(asks(Vec::new(), json!([typed, question("i2")]))).chat();
    let turn = chat.send("go").await.unwrap();
    for wrong in [Decision::answer("7"), Decision::approve()] {
        assert_eq!(
            chat.resolve(turn.interrupts()[0].id(), wrong).await.unwrap_err().code(),
            "invalid-decision"
        );
    }
    assert_eq!(decide(&chat, &turn, 0, Decision::answer(7)).await.status(), &Status::Waiting);
    assert_eq!(h.requests(), 1);

    drop(chat);
    decide(&h.chat(), &turn, 1, Decision::cancel()).await;
    assert_eq!(
        h.resume(),
        json!([resolved(json!(7))[0], {"interruptId": "i2", "status": "cancelled"}])
    );
}

#[tokio::test(start_paused = true)]
async fn an_expired_question_cannot_be_resolved_and_is_sent_as_cancelled() {
    let h = Harness::default();
    let mut expiring = question("i2");
    expiring["expiresAt"] = IN_TEN_SECONDS.into();
    let chat = h.plays(asks(Vec::new(), json!([question("i1"), expiring]))).chat_set(|chat| chat);
    let turn = chat.send("go").await.unwrap();
    let_pass(20).await;

    let refusal = chat.resolve(turn.interrupts()[1].id(), Decision::answer(2)).await.unwrap_err();
    assert_eq!(refusal.code(), "expired");
    decide(&chat, &turn, 0, Decision::answer(1)).await;
    assert_eq!(
        h.resume(),
        json!([resolved(json!(1))[0], {"interruptId": "i2", "status": "cancelled"}])
    );
}

#[tokio::test(start_paused = true)]
async fn a_local_call_does_not_run_on_an_approval_that_has_expired() {
    let h = Harness::default();
    let approval = json!({"id": "i1", "reason": "tool_call", "toolCallId": "c1", "expiresAt": "2001-01-01T00:00:00"});
    let chat = h.plays(asks(call("c1", "look", "{}"), json!([approval]))).chat();
    let turn = chat.send("go").await.unwrap();
    assert_eq!((outcomes(&turn), turn.status()), (vec![Outcome::Denied], &Status::Idle));
    assert_eq!((h.resume(), h.ran()), (cancelled(), json!([])));
}

#[tokio::test(start_paused = true)]
async fn writing_on_abandons_the_agents_question() {
    let h = Harness::default();
    let chat = h.plays(asks(Vec::new(), json!([question("i1")]))).chat();
    chat.send("go").await.unwrap();
    chat.send("never mind").await.unwrap();
    assert_eq!(h.resume(), cancelled());
}

#[tokio::test(start_paused = true)]
async fn an_answer_is_sent_again_only_on_a_retry_and_only_if_it_never_arrived() {
    let cases = [
        (Vec::new(), true, resolved(json!(1))),
        (Vec::new(), false, cancelled()),
        (vec![started()], true, Value::Null),
        (
            vec![json!({"type": "RUN_STARTED", "threadId": "t", "runId": "its own"})],
            true,
            Value::Null,
        ),
    ];
    for (cut_short, retries, resume) in cases {
        let h = Harness::default();
        let chat =
            h.plays(asks(Vec::new(), json!([question("i1")]))).plays_then_hangs(cut_short).chat();
        let turn = chat.send("go").await.unwrap();
        start(chat.resolve(turn.interrupts()[0].id(), Decision::answer(1))).await;
        drop(chat);

        let chat = h.chat();
        assert_eq!(
            (failure(&chat.settled().await.unwrap()).0, h.requests()),
            (FailureKind::Interrupted, 2)
        );
        if retries { chat.retry().await } else { chat.send("next").await }.unwrap();
        assert_eq!(h.resume(), resume);
    }
}

#[tokio::test(start_paused = true)]
async fn stopping_withdraws_an_answer_that_was_not_yet_sent() {
    let h = Harness::default();
    let chat = h.plays(asks(Vec::new(), json!([question("i1"), question("i2")]))).chat();
    decide(&chat, &chat.send("go").await.unwrap(), 0, Decision::answer("yes")).await;
    chat.stop().await.unwrap();
    chat.retry().await.unwrap();
    assert_eq!(h.resume()[0], cancelled()[0]);
}

#[tokio::test(start_paused = true)]
async fn an_answer_that_the_agent_acted_on_is_not_resent_even_if_its_stream_is_rejected() {
    let result = json!({"type": "TOOL_CALL_RESULT", "messageId": "r", "toolCallId": "c1", "content": "deployed"});
    for stages in [Stages::new(), Stages::new().dialect(Dialect::TanStack)] {
        let h = Harness::default();
        h.plays(approval_of("deploy", json!({}))).plays(vec![result.clone()]);
        let chat = h.builder().stages(stages).build().unwrap();
        decide(&chat, &chat.send("go").await.unwrap(), 0, Decision::approve()).await;
        chat.retry().await.unwrap();
        assert_eq!((h.requests(), h.resume()), (3, Value::Null));
    }
}

#[tokio::test(start_paused = true)]
async fn an_agent_that_refuses_a_resume_does_not_block_the_thread_everywhere() {
    let h = Harness::default();
    let chat = h.plays(asks(Vec::new(), json!([question("i1")]))).chat();
    chat.send("go").await.unwrap();
    for resume in [cancelled(), cancelled(), Value::Null, cancelled()] {
        h.plays(vec![run_error("refused")]);
        chat.send("again").await.unwrap();
        assert_eq!(h.resume(), resume);
    }
}

#[tokio::test(start_paused = true)]
async fn a_call_that_is_streamed_again_on_resuming_appears_once() {
    let h = Harness::default();
    let result = json!({"type": "TOOL_CALL_RESULT", "messageId": "r", "toolCallId": "c1", "content": "deployed"});
    h.plays(approval_of("deploy", json!({})));
    let chat = h
        .plays(run([call("c1", "deploy", r#"{"n":5}"#), vec![result]].concat(), Value::Null))
        .chat();
    decide(&chat, &chat.send("go").await.unwrap(), 0, Decision::approve()).await;
    chat.send("next").await.unwrap();
    assert_eq!(
        h.sent(),
        ["user: go", r#"assistant: [c1 deploy {"n":5}]"#, "c1 = deployed", "user: next"]
    );
}

#[tokio::test(start_paused = true)]
async fn an_approval_given_in_time_holds_while_its_call_waits_its_turn() {
    let h = Harness::default();
    let approval =
        json!({"id": "i1", "reason": "tool_call", "toolCallId": "c2", "expiresAt": IN_TEN_SECONDS});
    let chat = h
        .plays(asks(
            [call("c1", "pay", "{}"), call("c2", "look", "{}")].concat(),
            json!([approval]),
        ))
        .chat_set(|chat| chat);
    let turn = chat.send("go").await.unwrap();
    decide(&chat, &turn, 1, Decision::approve()).await;
    let_pass(20).await;
    decide(&chat, &turn, 0, Decision::deny("")).await;
    assert_eq!((h.ran(), h.resume()), (json!([{"look": {}}]), resolved(json!({"approved": true}))));
}

#[tokio::test(start_paused = true)]
async fn a_question_that_was_reported_as_expired_stays_so_if_the_clock_is_reset_to_1970() {
    let h = Harness::default();
    let mut expiring = question("i1");
    expiring["expiresAt"] = IN_TEN_SECONDS.into();
    let chat = h.plays(asks(Vec::new(), json!([expiring]))).chat_set(|chat| chat);
    let id = asked(&chat.send("go").await.unwrap()).id().clone();
    h.clock.jump(10);
    assert_eq!(h.stored().await.interrupt(&id), Err(Error::Expired(id.clone())));

    let (cancel, epoch) = (Decision::cancel(), std::time::Duration::ZERO);
    let late = StoredThread::decline(&h.journal, (&"t".into(), &id), &cancel, None, epoch).await;
    assert_eq!(late, Err(Error::Expired(id)));
}

#[tokio::test(start_paused = true)]
async fn a_question_that_is_no_approval_takes_no_denial() {
    let h = Harness::default();
    let chat = h.plays(asks(Vec::new(), json!([question("i1")]))).chat();
    let turn = chat.send("go").await.unwrap();
    let refusal = chat.resolve(asked(&turn).id(), Decision::deny("no")).await.unwrap_err();
    assert_holds(&refusal.to_string(), "takes an answer, or cancel");
}

#[tokio::test(start_paused = true)]
async fn an_answer_may_carry_an_edit_that_the_agent_offered_and_the_audit_has_it() {
    let h = Harness::default();
    let chat = h.plays(approval_of("deploy", json!({"properties": {"editedArgs": {}}}))).chat();
    let answer = json!({"approved": true, "editedArgs": {"n": 1}});
    decide(&chat, &chat.send("go").await.unwrap(), 0, Decision::answer(answer.clone())).await;
    assert_eq!(h.resume(), resolved(answer));
    let audit = h.stored().await.audit();
    assert_eq!(audit[0].decisions[0].edited.as_deref(), Some(&json!({"n": 1})));
}

#[tokio::test(start_paused = true)]
async fn arguments_that_metadata_gives_as_text_are_shown_as_their_value() {
    let h = Harness::default();
    let metadata = json!({"toolName": "deploy", "arguments": r#"{"n":5}"#});
    let approval =
        json!([{"id": "i1", "reason": "tool_call", "toolCallId": "c1", "metadata": metadata}]);
    let turn = h.plays(asks(Vec::new(), approval)).chat().send("go").await.unwrap();
    assert_eq!(asked(&turn).arguments(), Some(&json!({"n": 5})));
}

#[tokio::test(start_paused = true)]
async fn a_confirmation_of_another_tool_does_not_share_the_question_of_our_call_with_its_id() {
    let h = Harness::remote();
    let calls = [call("c1", "pay", "{}"), confirms_deploy("c2", "c1")];
    let turn = h.plays(run(calls.concat(), Value::Null)).chat().send("go").await.unwrap();
    let remote = turn.interrupts().iter().map(Interrupt::is_remote);
    assert_eq!(Vec::from_iter(remote), [false, true]);
}

#[tokio::test(start_paused = true)]
async fn tanstack_is_told_the_reason_for_a_denial_though_its_schema_has_no_room_for_one() {
    let h = Harness::default();
    let schema =
        json!({"properties": {"approved": {"type": "boolean"}}, "additionalProperties": false});
    let approval = json!([{"id": "approval_c1", "reason": "tool_call", "toolCallId": "c1", "responseSchema": schema}]);
    h.plays(asks(call("c1", "deploy", "{}"), approval));
    let chat = h.chat_set(|chat| chat.stages(Stages::new().dialect(Dialect::TanStack)));
    decide(&chat, &chat.send("go").await.unwrap(), 0, Decision::deny("too soon")).await;
    assert_eq!(h.resume()[0]["payload"]["payload"]["reason"], "too soon");
}

#[tokio::test(start_paused = true)]
async fn an_answer_sent_as_a_command_keeps_the_other_forwarded_props() {
    let h = Harness::default();
    let event = json!({"type": "CUSTOM", "name": "on_interrupt", "value": "Which?"});
    h.plays(run([event], Value::Null));
    let chat = h.chat_set(|chat| chat.forwarded_props(json!({"user": "ada"})));
    decide(&chat, &chat.send("go").await.unwrap(), 0, Decision::answer("red")).await;
    let expected = json!({"user": "ada", "command": {"resume": "red"}});
    assert_eq!(h.input().forwarded_props, Some(expected));
}
