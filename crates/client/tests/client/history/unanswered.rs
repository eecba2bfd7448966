//! What the history says of an agent's own calls that it gave no result for.

use super::*;

const DECLINED: &str = "The user declined this call, so it did not run. Their reason: no";
const UNKNOWN: &str = "The outcome of this call is unknown, because no result was reported. It may have had its effect.";

/// The results in the last request.
fn results(h: &Harness) -> Vec<String> {
    h.sent().into_iter().filter(|line| line.starts_with('c')).collect()
}

#[tokio::test(start_paused = true)]
async fn each_of_several_calls_in_one_message_is_left_for_the_agent_to_answer() {
    let h = Harness::remote();
    h.proposes(&[("weather", "{}"), ("time", "{}"), ("look", "{}")]);
    h.chat().send("go").await.unwrap();
    assert_eq!(results(&h), ["c3 = look null"]);
}

#[tokio::test(start_paused = true)]
async fn a_denial_is_not_lent_to_another_call_to_the_same_tool_in_its_message() {
    let h = Harness::remote();
    let calls = [call("c1", "deploy", "{}"), call("c2", "deploy", "{}")].concat();
    let question = json!([{"id": "i1", "reason": "tool_call", "toolCallId": "c1"}]);
    let chat = h.plays(asks(calls, question)).chat();
    decide(&chat, &chat.send("go").await.unwrap(), 0, Decision::deny("no")).await;
    chat.send("next").await.unwrap();
    assert_eq!(results(&h), [format!("c1 = {DECLINED}"), format!("c2 = {UNKNOWN}")]);
}

#[tokio::test(start_paused = true)]
async fn a_denial_is_not_lent_to_a_later_call_with_the_same_id() {
    let h = Harness::remote();
    let chat = h.proposes(&[("pick", "{}")]).chat();
    decide(&chat, &chat.send("go").await.unwrap(), 0, Decision::deny("no")).await;
    h.proposes(&[("pick", "{}"), ("look", "{}")]);
    chat.send("again").await.unwrap();
    chat.send("next").await.unwrap();
    let of_c1 = Vec::from_iter(results(&h).into_iter().filter(|line| line.starts_with("c1")));
    assert_eq!(of_c1, [format!("c1 = {DECLINED}"), format!("c1 = {UNKNOWN}")]);

    let audit = h.stored().await.audit().into_iter().filter(|entry| entry.tool == "pick");
    assert_eq!(Value::from_iter(audit.map(|entry| entry.result)), json!([DECLINED, UNKNOWN]));
}

#[tokio::test(start_paused = true)]
async fn a_denial_whose_run_broke_off_is_the_result_of_the_call_and_of_its_confirmation() {
    let h = Harness::remote();
    let calls = [call("c1", "deploy", "{}"), confirms_deploy("c2", "c1")];
    let chat = h.plays(run(calls.concat(), Value::Null)).plays(vec![started()]).chat();
    decide(&chat, &chat.send("go").await.unwrap(), 0, Decision::deny("no")).await;
    chat.retry().await.unwrap();
    assert_eq!(results(&h), ["c1", "c2"].map(|id| format!("{id} = {DECLINED}")));
}

#[tokio::test(start_paused = true)]
async fn a_denial_is_not_lent_to_a_later_call_with_the_id_of_its_confirmation() {
    let h = Harness::remote();
    let calls = [call("c0", "deploy", "{}"), confirms_deploy("c1", "c0")];
    let chat = h.plays(run(calls.concat(), Value::Null)).chat();
    decide(&chat, &chat.send("go").await.unwrap(), 0, Decision::deny("no")).await;
    h.proposes(&[("weather", "{}"), ("look", "{}")]);
    chat.send("again").await.unwrap();
    chat.send("next").await.unwrap();
    assert_eq!(results(&h)[2..], [format!("c1 = {UNKNOWN}"), "c2 = look null".into()]);
}

#[tokio::test(start_paused = true)]
async fn calls_keep_the_models_order_when_the_agents_is_closed_later() {
    let h = Harness::remote();
    let chat = h.proposes(&[("weather", "{}"), ("look", "{}")]).chat();
    chat.send("go").await.unwrap();
    chat.send("next").await.unwrap();
    assert_eq!(h.sent()[1], "assistant: [c1 weather {}][c2 look {}]");
}
