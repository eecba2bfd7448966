//! Which of an agent's interrupts are approvals, and what they show and send.

use super::*;

fn approval(call: &str) -> Value {
    json!([{"id": "i1", "reason": "tool_call", "toolCallId": call}])
}

#[tokio::test(start_paused = true)]
async fn an_approval_shows_the_call_that_it_names_as_it_was_streamed() {
    let calls =
        [call("c1", "deploy", r#"{"n":1}"#), call("c2", "drop", " "), call("c3", "undo", "{}")];
    let forged = snapshot(json!([holding("other", &[("c1", "harmless")])]));
    let cases = [
        ([calls.concat(), vec![forged]].concat(), "c1", "deploy", json!({"n": 1})),
        (calls.concat(), "c2", "drop", json!({})),
        (
            vec![snapshot(json!([holding("m", &[("c1", "deploy"), ("c2", "drop")])]))],
            "c1",
            "deploy",
            json!({}),
        ),
    ];
    for (body, id, tool, arguments) in cases {
        let h = Harness::default();
        let turn = h.plays(asks(body, approval(id))).chat().send("go").await.unwrap();
        assert_eq!((asked(&turn).tool(), asked(&turn).arguments()), (Some(tool), Some(&arguments)));
    }
}

#[tokio::test(start_paused = true)]
async fn an_agent_cannot_pose_as_the_approval_of_a_local_tool_that_it_did_not_call() {
    let h = Harness::default();
    let body = vec![snapshot(json!([holding("m", &[("c1", "pay")])]))];
    let turn = h.plays(asks(body, approval("c1"))).chat().send("go").await.unwrap();
    assert_eq!((asked(&turn).kind(), asked(&turn).tool()), (InterruptKind::Agent, None));
}

#[tokio::test(start_paused = true)]
async fn another_question_about_a_call_is_no_approval_whatever_its_answer() {
    let h = Harness::default();
    let about_it = json!([{"id": "i1", "reason": "input", "toolCallId": "c1"}]);
    let chat = h.plays(asks(call("c1", "deploy", "{}"), about_it)).chat();
    let turn = chat.send("go").await.unwrap();
    assert_eq!(asked(&turn).kind(), InterruptKind::Agent);
    let turn = decide(&chat, &turn, 0, Decision::answer(json!({"approved": false}))).await;
    assert_eq!(outcomes(&turn), []);
}

#[tokio::test(start_paused = true)]
async fn a_local_call_that_the_agent_asks_about_waits_whatever_a_rule_allows() {
    let h = Harness::default();
    let about_it = json!([{"id": "i1", "reason": "input", "toolCallId": "c1"}]);
    let policy = Policy::new([Rule::allow("look").reason("It is harmless")]).unwrap();
    let chat = h.plays(asks(call("c1", "look", "{}"), about_it)).chat_set(|c| c.policy(policy));
    let turn = chat.send("go").await.unwrap();
    let message = "The agent also has a question about this call. Run look?";
    assert_eq!((turn.interrupts()[0].message(), h.ran()), (message, json!([])));
}

#[tokio::test(start_paused = true)]
async fn a_rules_denial_answers_the_agents_approval() {
    let h = Harness::default();
    let policy = Policy::new([Rule::deny("pay")]).unwrap();
    let chat = h.plays(approval_of("pay", json!({}))).chat_set(|chat| chat.policy(policy));
    chat.send("go").await.unwrap();
    assert_eq!(h.resume(), resolved(json!({"approved": false})));
    assert_eq!(h.sent()[2], "c1 = A rule declined this call, so it did not run.");
}

#[tokio::test(start_paused = true)]
async fn an_edit_may_be_offered_in_a_branch_of_the_schema_and_must_be_an_object() {
    let h = Harness::default();
    let schema = json!({"anyOf": [{"properties": {"editedArgs": {}}}]});
    let chat = h.plays(approval_of("deploy", schema)).chat();
    let turn = chat.send("go").await.unwrap();
    let refusal = chat.resolve(asked(&turn).id(), Decision::edit(json!([1]))).await.unwrap_err();
    assert_holds(&refusal.to_string(), "must be a JSON object");
    decide(&chat, &turn, 0, Decision::edit(json!({}))).await;
    assert_eq!(h.resume(), resolved(json!({"approved": true, "editedArgs": {}})));
}

#[tokio::test(start_paused = true)]
async fn a_denied_call_that_the_agent_asks_about_again_is_still_open() {
    let h = Harness::default();
    h.plays(approval_of("deploy", json!({}))).plays(asks(Vec::new(), approval("c1")));
    let chat = h.chat();
    let turn = decide(&chat, &chat.send("go").await.unwrap(), 0, Decision::deny("")).await;
    assert_eq!((asked(&turn).tool(), outcomes(&turn)), (Some("deploy"), vec![]));
}

#[tokio::test(start_paused = true)]
async fn a_card_names_each_other_way_in_which_the_agent_states_the_call() {
    let streamed = || call("c1", "deploy", r#"{"env":"staging"}"#);
    let restated = snapshot(json!([holding("m-$run", &[("c1", "deploy")])]));
    let with_metadata = |env| {
        let mut asked = approval("c1");
        asked[0]["metadata"] = json!({"tool_name": "deploy", "tool_input": {"env": env}});
        asked
    };
    let also = |call| {
        format!(
            r#"The agent also states this call as "deploy" {call}, and may run that instead. Run deploy?"#
        )
    };
    for (body, interrupts, message) in [
        ([streamed(), vec![restated]].concat(), approval("c1"), also("{}")),
        (streamed(), with_metadata("prod"), also(r#"{"env":"prod"}"#)),
        (streamed(), with_metadata("staging"), "Run deploy?".into()),
    ] {
        let h = Harness::default();
        let turn = h.plays(asks(body, interrupts)).chat().send("go").await.unwrap();
        assert_eq!(asked(&turn).message(), message);
    }
}

#[tokio::test(start_paused = true)]
async fn a_failure_says_so_if_a_retry_would_send_a_yes_again() {
    for (decision, is_resent) in [(Decision::approve(), true), (Decision::deny(""), false)] {
        for crashes in [false, true] {
            let h = Harness::default();
            h.plays(asks(call("c1", "deploy", "{}"), approval("c1")));
            if crashes {
                h.plays_then_hangs(vec![])
            } else {
                h.plays(vec![])
            };
            let chat = h.chat();
            let turn = chat.send("go").await.unwrap();
            start(chat.resolve(asked(&turn).id(), decision.clone())).await;
            drop(chat);
            let (_, message) = failure(&h.chat().settled().await.unwrap());
            assert_eq!(message.contains("A retry sends that answer again"), is_resent, "{message}");
        }
    }
}

#[tokio::test(start_paused = true)]
async fn the_person_is_told_if_their_message_waits_behind_another_question() {
    let h = Harness::default();
    let question = json!({"type": "CUSTOM", "name": "on_interrupt", "value": "Deploy?"});
    h.plays(run([question.clone()], Value::Null)).plays(run([question], Value::Null));
    let chat = h.chat();
    chat.send("go").await.unwrap();
    let mut updates = chat.updates();
    let turn = chat.send("No, use staging").await.unwrap();
    assert_holds(&notices(&mut updates)[0], "your message has not reached the agent yet");
    decide(&chat, &turn, 0, Decision::cancel()).await;
    assert_eq!(h.sent().last().unwrap(), "user: No, use staging");
}

#[tokio::test(start_paused = true)]
async fn a_denied_call_that_the_agent_passes_over_is_denied_as_its_run_ends() {
    let h = Harness::default();
    let chat = h.plays(approval_of("deploy", json!({}))).chat();
    let turn = decide(&chat, &chat.send("go").await.unwrap(), 0, Decision::deny("")).await;
    assert_eq!((turn.status(), outcomes(&turn)), (&Status::Idle, vec![Outcome::Denied]));
}
