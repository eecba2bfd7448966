//! Files with no wrapper, and VS Code's variables.

use std::collections::BTreeMap;

use countersign::Outcome;
use countersign_mcp::{Config, Servers};
use serde_json::{Value, json};

use crate::harness::*;
use crate::stage::Stage;

fn answers<const N: usize>(pairs: [(&str, &str); N]) -> BTreeMap<String, String> {
    pairs.into_iter().map(|(id, value)| (id.into(), value.into())).collect()
}

fn file(stage: &Stage, env: Value) -> Config {
    let mut server = stage.mock("s", json!({"tools": ["t"]}));
    server["env"] = env;
    let inputs = json!([
        {"id": "sesame", "type": "promptString", "description": "The key", "password": true},
        {"id": "zone", "type": "pickString", "options": ["eu", {"label": "US", "value": "us"}], "default": "eu"},
        {"id": "unused", "type": "promptString"},
    ]);
    load(
        &stage.save(
            ".vscode/mcp.json",
            json!({"inputs": inputs, "servers": {"s": server}}).to_string(),
        ),
    )
}

#[tokio::test]
async fn servers_need_no_wrapper_and_the_keys_beside_them_still_restrict() {
    let Some(stage) = Stage::with_node() else { return };
    let server = stage.mock("s", json!({"tools": ["pay", "wipe"]}));
    let file = json!({"tools": server, "off": server, "excludeTools": ["wipe"], "excludeMCPServers": ["off"]});
    let chat = Chat::from_file(&stage.save("mcp.json", file.to_string())).await;
    assert_eq!((chat.states(), chat.names()), (vec!["tools: ready".into()], vec!["pay".into()]));
    assert_eq!(chat.reports(), [""; 0]);
}

#[tokio::test]
async fn another_settings_command_is_never_taken_for_a_server() {
    let stage = Stage::bare();
    let hook = json!({"statusLine": {"type": "command", "command": "a"}});
    assert!(Config::load(stage.save("mcp.json", hook.to_string())).is_err());
    let beside = json!({"mcpServers": {}, "notify": {"command": "a"}});
    assert_eq!(
        Chat::from_file(&stage.save("mcp.json", beside.to_string())).await.states(),
        [""; 0]
    );
}

#[tokio::test]
async fn an_input_is_asked_for_only_if_it_is_needed_and_a_password_is_a_credential() {
    let Some(stage) = Stage::with_node() else { return };
    let config = file(&stage, json!({"WORD": "${input:sesame}", "ZONE": "${input:zone}"}));
    let [key] = config.inputs() else { panic!("{:?}", config.inputs()) };
    assert!(key.is_password && key.description.as_deref() == Some("The key"));
    let config = config.answers(answers([("sesame", "swordfish")]));
    assert_eq!(config.inputs()[0].options, ["eu", "us"]);

    let chat = Chat::on(&config, "", Default::default()).await;
    let order =
        json!({"echo": {"result": {"content": [{"type": "text", "text": "@WORD in @ZONE"}]}}});
    assert_eq!(result(&chat.approved("t", order).await, Outcome::Done), "${input:sesame} in eu");

    let changed = |given| chat.servers.first_changed_in(&config.clone().answers(given));
    assert_eq!(changed(answers([("sesame", "marlin"), ("zone", "eu")])), None);
    assert_eq!(changed(answers([("sesame", "swordfish"), ("zone", "us")])), Some("s".into()));
}

#[tokio::test]
async fn an_input_is_taken_from_the_variable_of_its_name_and_the_editors_others_are_filled_in() {
    let Some(stage) = Stage::with_node() else { return };
    stage.save(".vscode/settings.json", r#"{"notes.tone": "dry", /* kept */}"#);
    let folder = stage.path("").components().collect::<std::path::PathBuf>();
    let named = format!("${{workspaceFolder:{}}}", folder.file_name().unwrap().display());
    let config = file(
        &stage,
        json!({
            "A": "${input:CARGO_PKG_NAME}", "B": "${input:cargo-pkg-name}", "C": "${config:notes.tone}",
            "D": "${workspaceRoot}", "E": "${cwd}", "F": named,
        }),
    );
    assert_eq!(config.inputs(), []);
    assert_eq!(Vec::from_iter(config.env_files()), [stage.path(".vscode/settings.json")]);
    let chat = Chat::on(&config, "", Default::default()).await;
    let turn = chat.approved("t", json!({"env": true})).await;
    let env = serde_json::from_str::<Value>(result(&turn, Outcome::Done)).unwrap()["env"].take();
    // An input that the file does not declare may be a password, so it is hidden.
    assert_eq!(
        [&env["A"], &env["B"], &env["C"]],
        ["${input:CARGO_PKG_NAME}", "${input:CARGO_PKG_NAME}", "dry"]
    );
    assert_eq!([&env["D"], &env["E"], &env["F"]], [folder.to_str().unwrap(); 3]);

    let unanswered = Servers::start(&file(&stage, json!({"A": "${input:sesame}"})), &[]).await;
    assert_holds(&unanswered.take_reports()[0].problem, "set the variable SESAME");
}
