//! Recordings of seven agent frameworks, from `COUNTERSIGN_TEST_DATA`: the card for each one's
//! question, and what it is sent back.

#[path = "../../../protocol/tests/protocol/skip.rs"]
mod skip;

use std::path::PathBuf;

use countersign::*;
use serde_json::{Value, json};

use crate::harness::*;

/// An agent that plays both runs of a recorded case, and then says "ok".
fn recorded(framework: &str, case: &str) -> Option<Harness> {
    let Some(data) = std::env::var_os("COUNTERSIGN_TEST_DATA") else {
        skip::skip("public test data", "COUNTERSIGN_TEST_DATA is not set");
        return None;
    };
    let (folder, h) = (PathBuf::from(data).join("agents").join(framework), Harness::remote());
    for run in ["01", "02"] {
        let text = std::fs::read_to_string(folder.join(format!("{case}.{run}.sse"))).unwrap();
        let lines = text.lines().filter_map(|line| line.strip_prefix("data: "));
        let mut events =
            Vec::from_iter(lines.map(|line| serde_json::from_str::<Value>(line).unwrap()));
        for id in events.iter_mut().filter_map(|event| event.get_mut("runId")) {
            *id = "$run".into();
        }
        h.plays(events);
    }
    Some(h)
}

/// The answers in the last request, each under the name of its place.
fn answers(h: &Harness) -> Value {
    let input = json!(h.input());
    let last = input["messages"].as_array().unwrap().last().unwrap();
    let result = last["content"].as_str().filter(|_| last["role"] == "tool");
    let mut places = json!({
        "resume": input["resume"][0]["payload"],
        "command": input["forwardedProps"]["command"]["resume"],
        "result": result.map(|text| serde_json::from_str::<Value>(text).unwrap()),
    });
    places.as_object_mut().unwrap().retain(|_, answer| !answer.is_null());
    places
}

/// Each call in the thread, as its tool and outcome.
async fn calls(chat: &ChatClient) -> Vec<(String, Option<Outcome>)> {
    let call = |part| match part {
        Part::Call(call) => Some((call.tool, call.result.as_ref().map(CallResult::outcome))),
        _ => None,
    };
    chat.snapshot().await.unwrap().parts.into_iter().filter_map(call).collect()
}

#[tokio::test(start_paused = true)]
async fn each_approval_is_one_card_and_is_answered_as_its_framework_expects() {
    let (yes, no) = (json!({"approved": true}), json!({"approved": false, "reason": "why"}));
    let cases = [
        ("strands", "resume", yes.clone(), no.clone()),
        ("mastra", "resume", yes.clone(), no.clone()),
        ("copilotkit", "resume", yes.clone(), no),
        ("agent-framework", "resume", yes, json!({"approved": false})),
        ("adk", "result", json!({"confirmed": true}), json!({"confirmed": false})),
        ("agno", "result", json!({"accepted": true}), json!({"accepted": false, "note": "why"})),
    ];
    for (framework, place, yes, no) in cases {
        for (case, decision, answer) in
            [("approve", Decision::approve(), yes), ("deny", Decision::deny("why"), no)]
        {
            let Some(h) = recorded(framework, case) else { return };
            let turn = h.chat().send("deploy").await.unwrap();
            let (chat, card) = (h.chat(), asked(&turn));
            let shown = (card.kind(), card.is_remote(), card.tool(), card.arguments());
            let deploy =
                (InterruptKind::ToolApproval, true, Some("deploy"), Some(&json!({"env": "prod"})));
            assert_eq!(shown, deploy, "{framework}");
            assert!(card.message().ends_with(" deploy?"), "{framework}: {}", card.message());

            let turn = decide(&chat, &turn, 0, decision).await;
            assert_eq!(answers(&h), json!({place: answer}), "{framework}");
            assert!(*turn.status() == Status::Idle && turn.text().contains("RESULT"), "{turn:#?}");
            assert_eq!((chat.send("next").await.unwrap().text(), answers(&h)), ("ok", json!({})));

            let outcome = match (framework, case) {
                // It tells of a call only once that has run.
                ("mastra", "deny") => None,
                (_, "deny") => Some(Outcome::Denied),
                ("copilotkit", _) => Some(Outcome::Unknown),
                _ => Some(Outcome::Done),
            };
            let mut expected = Vec::from_iter(outcome.map(|it| ("deploy".to_owned(), Some(it))));
            expected.extend(
                (framework == "adk")
                    .then(|| ("adk_request_confirmation".into(), Some(Outcome::Done))),
            );
            assert_eq!(calls(&chat).await, expected, "{framework} {case}");
            let [entry] = &h.stored().await.audit()[..] else { panic!("{framework} {case}") };
            assert_eq!(
                (&*entry.tool, entry.outcome == Some(Outcome::Denied)),
                ("deploy", case == "deny")
            );
        }
    }
}

#[tokio::test(start_paused = true)]
async fn langgraphs_event_is_a_question() {
    for (case, answer) in [("approve", "yes"), ("deny", "no")] {
        let Some(h) = recorded("langgraph", case) else { return };
        let turn = h.chat().send("deploy").await.unwrap();
        assert_eq!(
            (asked(&turn).kind(), asked(&turn).message()),
            (InterruptKind::Agent, "Deploy to prod?")
        );
        let turn = decide(&h.chat(), &turn, 0, Decision::answer(answer)).await;
        assert_eq!(answers(&h), json!({"command": answer}));
        assert_eq!(turn.text(), format!("RESULT deploy prod answered '{answer}'"));
    }
}

#[tokio::test(start_paused = true)]
async fn adks_real_result_replaces_the_one_that_asked_for_confirmation() {
    let Some(h) = recorded("adk", "approve") else { return };
    let chat = h.chat();
    decide(&chat, &chat.send("deploy").await.unwrap(), 0, Decision::approve()).await;
    chat.send("next").await.unwrap();
    assert_holds(&h.sent()[2], "deployed prod");
}

#[tokio::test(start_paused = true)]
async fn agent_framework_is_left_to_answer_its_own_call_of_a_mixed_batch() {
    let Some(h) = recorded("agent-framework", "mixed") else { return };
    let chat = h.chat_with([h.tool("write_file").needs_approval()]);
    let turn = chat.send("go").await.unwrap();
    assert_eq!(decide(&chat, &turn, 0, Decision::approve()).await.status(), &Status::Idle);
    let results = Vec::from_iter(h.sent().into_iter().filter(|line| line.starts_with("call_")));
    assert_eq!(results, ["call_71138dfa = write_file null"]);
    let done = ["get_weather", "write_file"].map(|tool| (tool.to_owned(), Some(Outcome::Done)));
    assert_eq!(calls(&chat).await, done);
}
