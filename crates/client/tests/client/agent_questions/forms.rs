//! What approve and deny send for each shape of question, and where neither is offered.

use super::*;

fn object(members: Value) -> Value {
    let required = Vec::from_iter(members.as_object().unwrap().keys().take(1));
    json!({"type": "object", "properties": members, "required": required, "additionalProperties": false})
}

fn event(id: &str, value: Value) -> Value {
    json!({"type": "CUSTOM", "name": "on_interrupt", "value": value, "rawEvent": {"id": id}})
}

fn command(h: &Harness) -> Value {
    assert_eq!(h.resume(), Value::Null);
    h.input().forwarded_props.unwrap()["command"]["resume"].clone()
}

#[tokio::test(start_paused = true)]
async fn approve_and_deny_take_the_shape_that_the_schema_gives_them() {
    let (boolean, text) = (json!({"type": "boolean"}), json!({"type": "string"}));
    let branch = |word: &str| object(json!({"type": {"const": word}}));
    let cases = [
        (boolean.clone(), json!(true), json!(false)),
        (json!({"enum": ["No", "Yes"]}), json!("Yes"), json!("No")),
        (
            object(json!({"approved": boolean})),
            json!({"approved": true}),
            json!({"approved": false}),
        ),
        (
            json!({"properties": {"isConfirmed": boolean}}),
            json!({"isConfirmed": true}),
            json!({"isConfirmed": false, "reason": "why"}),
        ),
        (
            object(json!({"accept": boolean, "note": text})),
            json!({"accept": true}),
            json!({"accept": false, "note": "why"}),
        ),
        (
            object(json!({"decision": {"enum": ["edit", "deny", "allow"]}})),
            json!({"decision": "allow"}),
            json!({"decision": "deny"}),
        ),
        (
            json!({"$defs": {"a": branch("approve"), "r": branch("reject")}, "oneOf": [{"$ref": "#/$defs/a"}, {"$ref": "#/$defs/r"}]}),
            json!({"type": "approve"}),
            json!({"type": "reject"}),
        ),
    ];
    for (schema, yes, no) in cases {
        let plain = json!([{"id": "i1", "reason": "input", "responseSchema": schema}]);
        for events in [approval_of("deploy", schema.clone()), asks(Vec::new(), plain)] {
            for (decision, sent) in [(Decision::approve(), &yes), (Decision::deny("why"), &no)] {
                let h = Harness::default();
                let chat = h.plays(events.clone()).chat();
                let turn = chat.send("go").await.unwrap();
                let choices = asked(&turn).card().choices;
                assert!(
                    choices.contains(&Choice::Approve) && choices.contains(&Choice::Deny),
                    "{schema}"
                );
                decide(&chat, &turn, 0, decision).await;
                assert_eq!(h.resume(), resolved(sent.clone()));
                assert_eq!(h.stored().await.audit().len(), 1);
            }
        }
    }
}

#[tokio::test(start_paused = true)]
async fn neither_is_offered_where_yes_is_unclear_or_needs_more() {
    let boolean = json!({"type": "boolean"});
    let schemas = [
        object(json!({"cancel": boolean})),
        json!({"properties": {"cancel": boolean}}),
        object(json!({"skip": {"enum": ["yes", "no"]}})),
        object(json!({"status": boolean})),
        object(json!({"approved": {"const": true}})),
        json!({"properties": {"approved": boolean}, "required": ["approved", "ticket"]}),
        json!({"enum": ["yes", "later"]}),
        json!({"type": "array", "items": {"enum": ["yes", "no"]}}),
        json!({"type": "array", "items": {"enum": ["yes", "no"]}, "minItems": 1, "maxItems": 3}),
        json!({"properties": {"decision": {"$ref": "#"}}}),
    ];
    for schema in schemas {
        let h = Harness::default();
        let chat = h.plays(approval_of("deploy", schema.clone())).chat();
        let turn = chat.send("go").await.unwrap();
        assert_eq!(asked(&turn).card().choices, [Choice::Answer, Choice::Cancel], "{schema}");
        assert_eq!(asked(&turn).tool(), Some("deploy"));
        for decision in [Decision::approve(), Decision::deny("")] {
            assert_eq!(
                chat.resolve(asked(&turn).id(), decision).await.unwrap_err().code(),
                "invalid-decision"
            );
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_clear_answer_goes_as_it_is_and_the_audit_keeps_it() {
    let h = Harness::default();
    let chat = h.plays(approval_of("deploy", json!({}))).chat();
    let turn = chat.send("go").await.unwrap();
    let unclear = [json!(true), json!({}), json!({"approved": "false"})];
    let edits =
        [json!({"approved": true, "editedArgs": {}}), json!({"approved": true, "edited_args": {}})];
    for answer in unclear.into_iter().chain(edits) {
        let refusal = chat.resolve(asked(&turn).id(), Decision::answer(answer)).await;
        assert_eq!(refusal.unwrap_err().code(), "invalid-decision");
    }
    let answer = json!({"approved": true, "toolCall": {"callId": "c1", "name": "deploy"}});
    decide(&chat, &turn, 0, Decision::answer(answer.clone())).await;
    assert_eq!(h.resume(), resolved(answer.clone()));
    assert_eq!(h.stored().await.audit()[0].shown[0].reply, Some(Reply::Accepted(answer)));
}

#[tokio::test(start_paused = true)]
async fn what_came_of_a_local_call_is_told_within_a_closed_schema() {
    for (decision, approved) in [(Decision::edit(json!({})), true), (Decision::deny("no"), false)] {
        let h = Harness::default();
        let chat =
            h.plays(approval_of("pay", object(json!({"approved": {"type": "boolean"}})))).chat();
        decide(&chat, &chat.send("go").await.unwrap(), 0, decision).await;
        assert_eq!(h.resume(), resolved(json!({"approved": approved})));
    }
}

#[tokio::test(start_paused = true)]
async fn a_call_in_metadata_is_shown_unless_it_is_ours_or_in_doubt() {
    let stated = |tool: &str| json!({"toolName": tool, "args": {"name": "x", "args": "\u{202e}"}});
    let cases = [
        (json!({"a": stated("deploy"), "b": stated("deploy")}), Some("deploy")),
        (json!({"a": stated("deploy"), "b": stated("drop")}), None),
        (stated("pay"), None),
    ];
    for (metadata, tool) in cases {
        let asking = json!([{"id": "i1", "reason": "x:tool_approval", "toolCallId": "c1", "metadata": metadata}]);
        let turn =
            Harness::default().plays(asks(Vec::new(), asking)).chat().send("go").await.unwrap();
        let card = asked(&turn).card();
        assert_eq!(
            (asked(&turn).tool(), card.choices.contains(&Choice::Approve)),
            (tool, tool.is_some())
        );
        assert_eq!(asked(&turn).arguments(), tool.map(stated).as_ref().map(|it| &it["args"]));
        assert!(!json!(card).to_string().contains('\u{202e}'));
    }
}

#[tokio::test(start_paused = true)]
async fn an_on_interrupt_event_is_a_question_whose_cancellation_is_false() {
    let cases = [
        (Decision::answer("yes"), json!("yes")),
        (Decision::answer("7"), json!("\"7\"")),
        (Decision::cancel(), json!(false)),
    ];
    for (decision, sent) in cases {
        let h = Harness::default();
        let value = json!({"question": "Pay?", "amount": 5}).to_string();
        let turn =
            h.plays(run([event("a", value.into())], Value::Null)).chat().send("go").await.unwrap();
        assert_eq!(asked(&turn).message(), r#"Pay? {"amount":5}"#);
        let chat = h.chat();
        decide(&chat, &turn, 0, decision).await;
        assert_eq!(command(&h), sent);
        chat.send("next").await.unwrap();
        assert_eq!((command(&h), h.stored().await.audit().len()), (Value::Null, 1));
    }
}

#[tokio::test(start_paused = true)]
async fn several_events_are_answered_by_id_and_one_beside_its_interrupt_is_one_card() {
    let h = Harness::default();
    let chat = h.plays(run([event("a", "A?".into()), event("b", "B?".into())], Value::Null)).chat();
    let turn = chat.send("go").await.unwrap();
    decide(&chat, &turn, 0, Decision::answer(1)).await;
    h.plays(asks(vec![event("i1", "Which?".into())], json!([question("i1")])));
    let turn = decide(&chat, &turn, 1, Decision::cancel()).await;
    assert_eq!((command(&h), asked(&turn).message()), (json!({"a": 1, "b": false}), "Which?"));
}

#[tokio::test(start_paused = true)]
async fn a_review_of_several_calls_shows_them_all_and_decides_them_all() {
    let request = |env: &str| json!({"name": "deploy", "args": {"env": env}});
    let review = json!({
        "action_requests": [request("a"), request("b")],
        "review_configs": [{"action_name": "deploy", "allowed_decisions": ["approve", "reject"]}],
    });
    let cases = [
        (Decision::approve(), json!({"type": "approve"})),
        (Decision::deny("no"), json!({"type": "reject", "message": "no"})),
        (Decision::cancel(), json!({"type": "reject"})),
    ];
    for (decision, each) in cases {
        let h = Harness::default();
        let chat = h.plays(run([event("a", review.clone())], Value::Null)).chat();
        let turn = chat.send("go").await.unwrap();
        let message = r#"Run all 2 of these calls? "deploy" {"env":"a"}, "deploy" {"env":"b"}"#;
        assert_eq!(asked(&turn).message(), message);
        decide(&chat, &turn, 0, decision).await;
        assert_eq!(command(&h), json!({"decisions": [each, each]}));
    }
}

#[tokio::test(start_paused = true)]
async fn a_call_in_metadata_is_shown_only_on_a_question_that_says_it_is_about_a_call() {
    for (mut asking, tool) in [
        (json!({"id": "i1", "reason": "tool_call"}), Some("deploy")),
        (json!({"id": "i1", "reason": "input", "toolCallId": "c1"}), Some("deploy")),
        (json!({"id": "i1", "reason": "input"}), None),
    ] {
        asking["metadata"] = json!({"toolName": "deploy", "args": {}});
        let chat = Harness::default().plays(asks(Vec::new(), json!([asking]))).chat();
        assert_eq!(asked(&chat.send("go").await.unwrap()).tool(), tool, "{asking}");
    }
}

#[tokio::test(start_paused = true)]
async fn an_event_that_holds_only_a_question_and_its_schema_shows_just_the_question() {
    let value = json!({"message": "Pay?", "responseSchema": {"type": "boolean"}});
    let chat = Harness::default().plays(run([event("a", value)], Value::Null)).chat();
    assert_eq!(asked(&chat.send("go").await.unwrap()).message(), "Pay?");
}

#[tokio::test(start_paused = true)]
async fn a_review_of_one_call_is_about_the_streamed_call_with_the_same_arguments() {
    let review = json!({
        "action_requests": [{"name": "deploy", "args": {"env": "b"}}],
        "review_configs": [{"action_name": "deploy", "allowed_decisions": ["approve", "reject"]}],
    });
    let body = [
        call("c1", "deploy", r#"{"env":"a"}"#),
        call("c2", "deploy", r#"{"env": "b"}"#),
        vec![event("a", review)],
    ];
    let h = Harness::default();
    let chat = h.plays(run(body.concat(), Value::Null)).chat();
    let turn = chat.send("go").await.unwrap();
    assert_eq!(asked(&turn).message(), "Run deploy?");
    decide(&chat, &turn, 0, Decision::deny("")).await;
    chat.send("next").await.unwrap();
    let sent = h.sent().join("\n");
    assert_holds(&sent, "c1 = The outcome of this call is unknown");
    assert_holds(&sent, "c2 = The user declined this call");
}
