//! Calls that an agent makes up to repeat an approval, as Microsoft Agent Framework does.

use super::*;

/// The ids of the calls in the history, once the agent's call `c1` has been approved.
async fn calls_kept(body: Vec<Value>) -> Vec<String> {
    let h = Harness::remote();
    let approval = json!([{"id": "i1", "reason": "tool_call", "toolCallId": "c1"}]);
    let chat = h.plays(asks(body, approval)).chat();
    decide(&chat, &chat.send("go").await.unwrap(), 0, Decision::approve()).await;
    let messages = h.input().messages;
    messages.iter().flat_map(|it| it.tool_calls()).map(|call| call.id.to_string()).collect()
}

#[tokio::test(start_paused = true)]
async fn a_call_is_left_out_of_the_history_only_if_it_names_the_approvals_call_and_tool() {
    for (arguments, kept) in [
        (json!({"call": "c1", "of": "deploy"}), &["c1"][..]),
        (json!({"call": "c1", "of": "drop"}), &["c1", "c2"]),
        (json!({"call": "c9", "of": "deploy"}), &["c1", "c2"]),
        (json!({"city": "Oslo"}), &["c1", "c2"]),
    ] {
        let body = [call("c1", "deploy", "{}"), call("c2", "confirm", &arguments.to_string())];
        assert_eq!(calls_kept(body.concat()).await, kept, "{arguments}");
    }
}

#[tokio::test(start_paused = true)]
async fn the_approved_call_stays_even_if_it_names_itself() {
    assert_eq!(calls_kept(call("c1", "deploy", r#"{"call":"c1","of":"deploy"}"#)).await, ["c1"]);
}
