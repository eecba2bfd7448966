//! Answers that the person writes to the approval of an agent's own call.

use super::*;

#[tokio::test(start_paused = true)]
async fn an_unclear_decision_is_refused_with_the_reason_and_a_clear_one_is_then_sent() {
    let h = Harness::default();
    let boolean = json!({"type": "boolean"});
    let schema =
        json!({"properties": {"approved": boolean, "accepted": boolean, "editedArgs": {}}});
    let chat = h.plays(approval_of("deploy", schema)).chat();
    let turn = chat.send("go").await.unwrap();
    for (decision, why) in [
        (Decision::fail("broken"), "takes approve, deny, an answer or cancel"),
        (Decision::edit_json(r#"{"n":1,"n":2}"#), "the edit cannot be used"),
        (Decision::answer(json!({"approved": true, "editedArgs": [1]})), "must be a JSON object"),
        (Decision::answer(json!({"approved": true, "accepted": false})), "an approval takes"),
    ] {
        assert_holds(
            &chat.resolve(asked(&turn).id(), decision).await.unwrap_err().to_string(),
            why,
        );
    }
    let answer = json!({"approved": true, "accepted": true, "editedArgs": {"n": 1}});
    decide(&chat, &turn, 0, Decision::answer(answer.clone())).await;
    assert_eq!(h.resume(), resolved(answer));
}

#[tokio::test(start_paused = true)]
async fn an_approval_in_words_takes_any_other_word_that_its_schema_lists() {
    let h = Harness::default();
    let chat = h.plays(approval_of("deploy", json!({"enum": ["yes", "no", "later"]}))).chat();
    decide(&chat, &chat.send("go").await.unwrap(), 0, Decision::answer("later")).await;
    assert_eq!(h.resume(), resolved(json!("later")));
}

#[tokio::test(start_paused = true)]
async fn agno_may_be_given_a_result_since_it_pauses_for_one_as_for_an_approval() {
    let h = Harness::remote();
    let raw = json!({"type": "RAW", "source": "agno", "event": {}});
    let chat = h.plays(run([vec![raw], call("c1", "pick", "{}")].concat(), Value::Null)).chat();
    let turn = chat.send("go").await.unwrap();
    assert_eq!(asked(&turn).kind(), InterruptKind::ToolApproval);
    decide(&chat, &turn, 0, Decision::answer("red")).await;
    assert_eq!(h.sent()[2], "c1 = red");
}
