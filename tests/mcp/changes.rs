//! Servers that are added, replaced and removed while a chat uses them, and their statuses.

use countersign::{Decision, Outcome};
use countersign_mcp::{ServerConfig, ServerState};
use futures::StreamExt;
use serde_json::json;

use crate::harness::*;
use crate::stage::{Stage, until};

/// A mock with one tool, `pay`, which logs under `log`.
fn bank(stage: &Stage, name: &str, log: &str) -> ServerConfig {
    stage.value(name, &stage.mock(log, json!({"tools": ["pay"]})))
}

async fn chat_with_bank(stage: &Stage) -> Chat {
    let chat = Chat::start(stage, json!({})).await;
    chat.servers.add(bank(stage, "s", "first")).await.unwrap();
    chat
}

fn calls(stage: &Stage, log: &str) -> usize {
    stage.received(log, "tools/call").len()
}

#[cfg(unix)]
#[tokio::test]
async fn removing_a_server_during_a_call_ends_its_processes_and_leaves_the_outcome_unknown() {
    let Some(stage) = Stage::with_node() else { return };
    let entry = stage.mock("s", json!({"tools": ["pay"], "stubborn": true}));
    let chat = Chat::start(&stage, json!({"s": entry})).await;
    let (turn, ()) = tokio::join!(chat.approved("pay", json!({"hang": true})), async {
        until(|| calls(&stage, "s") == 1).await;
        assert!(chat.servers.remove("s").await);
        assert!(!crate::stage::is_running(stage.pids("s")[0]));
    });
    assert_holds(result(&turn, Outcome::Unknown), "removed or shut down during the call");
    until(|| !stage.pids("s").into_iter().any(crate::stage::is_running)).await;
}

#[tokio::test]
async fn a_call_is_not_sent_again_to_the_server_that_replaces_its_own() {
    let Some(stage) = Stage::with_node() else { return };
    let remote = stage.http_mock("first", json!({"tools": ["pay"]}));
    let chat = Chat::start(&stage, json!({"s": remote.entry()})).await;
    let (turn, ()) = tokio::join!(chat.approved("pay", json!({"hang": true})), async {
        until(|| calls(&stage, "first") == 1).await;
        chat.servers.add(bank(&stage, "s", "second")).await.unwrap();
    });
    assert_holds(result(&turn, Outcome::Unknown), "removed or shut down during the call");
    assert_eq!([calls(&stage, "first"), calls(&stage, "second")], [1, 0]);
}

#[tokio::test]
async fn a_question_outlives_its_server_and_is_approved_only_once_that_is_back() {
    let Some(stage) = Stage::with_node() else { return };
    let chat = chat_with_bank(&stage).await;
    let asked = chat.propose("pay", json!({})).await;
    chat.servers.remove("s").await;
    chat.servers.add(bank(&stage, "other", "other")).await.unwrap();
    assert_eq!(chat.names(), ["other__pay"]);
    let refusal = chat.client.resolve(question(&asked).id(), Decision::approve()).await;
    assert_eq!(refusal.unwrap_err().code(), "tool-unavailable");

    chat.servers.add(bank(&stage, "s", "first")).await.unwrap();
    result(&chat.decide(&asked, Decision::approve()).await, Outcome::Done);
    assert_eq!([calls(&stage, "first"), calls(&stage, "other")], [1, 0]);
}

#[tokio::test]
async fn adding_a_server_with_the_same_tool_leaves_an_open_question_its_meaning() {
    let Some(stage) = Stage::with_node() else { return };
    let chat = chat_with_bank(&stage).await;
    let asked = chat.propose("pay", json!({})).await;
    chat.servers.add(bank(&stage, "other", "other")).await.unwrap();
    assert_eq!(chat.names(), ["pay", "other__pay"]);
    let turn = chat.decide(&asked, Decision::approve()).await;
    assert_eq!(result(&turn, Outcome::Done), r#""first ran pay""#);
}

#[tokio::test]
async fn another_server_of_the_same_name_inherits_no_grant_and_no_approval() {
    let Some(stage) = Stage::with_node() else { return };
    let chat = chat_with_bank(&stage).await;
    chat.grant("pay", json!({})).await;
    chat.servers.add(bank(&stage, "s", "second")).await.unwrap();
    let asked = chat.propose("pay", json!({})).await;
    assert_holds(question(&asked).message(), r#"An earlier "always allow" does not apply"#);

    chat.servers.add(bank(&stage, "s", "third")).await.unwrap();
    let turn = chat.decide(&asked, Decision::approve()).await;
    assert_holds(question(&turn).message(), "has changed since this call was shown");
    assert_eq!(["first", "second", "third"].map(|log| calls(&stage, log)), [1, 0, 0]);
}

#[tokio::test]
async fn a_watcher_sees_a_server_start_stop_come_back_and_go() {
    let Some(stage) = Stage::with_node() else { return };
    let chat = Chat::start(&stage, json!({})).await;
    let mut watched = chat.servers.watch();
    let mut next =
        async || Vec::from_iter(watched.next().await.unwrap().into_iter().map(|it| it.state));
    assert_eq!(next().await, []);

    stage.save("signal.log", "");
    let slow = stage.value("s", &stage.mock("s", json!({"tools": ["pay"], "meets": "signal"})));
    let (added, ()) = tokio::join!(chat.servers.add(slow), async {
        assert_eq!(next().await, [ServerState::Starting]);
        stage.save("signal.log", "go");
    });
    assert_eq!(next().await, [added.unwrap().state]);

    chat.approved("pay", json!({"drop": true})).await;
    let [ServerState::Stopped { problem }] = &next().await[..] else {
        panic!("it has not stopped")
    };
    assert_holds(problem, "the next call will start it again");
    chat.approved("pay", json!({"tools": [{"name": "pay"}, {"name": "refund"}]})).await;
    assert_eq!(next().await, [ServerState::Ready { tools: 2 }]);

    chat.servers.shutdown().await;
    assert_eq!(next().await, [ServerState::ShutDown]);
    drop(chat);
    assert_eq!(watched.next().await, None);
}

#[tokio::test]
async fn a_server_that_is_removed_while_it_starts_never_offers_its_tools() {
    let Some(stage) = Stage::with_node() else { return };
    let chat = Chat::start(&stage, json!({})).await;
    let mute = stage.value("s", &stage.mock("s", json!({"tools": ["pay"], "mute": true})));
    let (added, ()) = tokio::join!(chat.servers.add(mute), async {
        until(|| !stage.received("s", "initialize").is_empty()).await;
        assert!(chat.servers.remove("s").await);
    });
    assert_holds(&added.unwrap_err().problem, "was removed or shut down while it started");
    assert_eq!((chat.names(), chat.states()), (vec![], vec![]));
}

#[tokio::test]
async fn a_server_that_failed_starts_when_it_is_restarted() {
    let Some(stage) = Stage::with_node() else { return };
    let chat = Chat::start(&stage, json!({"s": stage.mock("s", json!({"refusal": "No"}))})).await;
    assert_eq!(chat.states(), ["s: failed"]);
    stage.mock("s", json!({"tools": ["pay"]}));
    assert_eq!(chat.servers.restart("s").await.unwrap().state, ServerState::Ready { tools: 1 });
    assert_eq!(chat.servers.restart("t").await.unwrap_err().problem, "does not exist");
}

#[tokio::test]
async fn loading_a_file_again_touches_only_what_has_changed_in_it() {
    let Some(stage) = Stage::with_node() else { return };
    let [same, mut rekeyed, gone, new] =
        ["same", "rekeyed", "gone", "new"].map(|name| stage.mock(name, json!({"tools": [name]})));
    rekeyed["env"] = json!({"API_KEY": "key1"});
    let chat = Chat::start(&stage, json!({"same": same, "rekeyed": rekeyed, "gone": gone})).await;
    chat.servers.add(bank(&stage, "value", "value")).await.unwrap();

    rekeyed["env"] = json!({"API_KEY": "key2"});
    let servers = json!({"same": same, "rekeyed": rekeyed, "new": new, "broken": {"args": []}});
    let latest = load(&stage.config(&servers));
    assert_eq!(chat.servers.first_changed_in(&latest).as_deref(), Some("gone"));
    chat.servers.load(&latest).await;

    let mut states = chat.states();
    states.sort();
    assert_eq!(
        states,
        ["broken: failed", "new: ready", "rekeyed: ready", "same: ready", "value: ready"]
    );
    let starts = ["same", "rekeyed", "value"].map(|log| stage.received(log, "started").len());
    assert_eq!((starts, chat.servers.first_changed_in(&latest)), ([1, 2, 1], None));
}

#[tokio::test]
async fn one_entry_of_a_file_can_be_added_alone() {
    let Some(stage) = Stage::with_node() else { return };
    let chat = Chat::start(&stage, json!({})).await;
    let [a, b] = ["a", "b"].map(|name| stage.mock(name, json!({"tools": [name]})));
    let config = load(&stage.config(&json!({"a": a, "b": b, "broken": {}})));
    chat.servers.add_from(&config, "b").await.unwrap();
    for (name, problem) in [("c", "is not in the file"), ("broken", r#"needs a "command""#)] {
        assert_holds(&chat.servers.add_from(&config, name).await.unwrap_err().problem, problem);
    }
    assert_eq!((chat.names(), chat.states()), (vec!["b".into()], vec!["b: ready".into()]));
}
