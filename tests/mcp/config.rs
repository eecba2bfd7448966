//! The `mcpServers` file, as people save it.

use countersign::Outcome;
use countersign_mcp::{Config, ConfigError};
use serde_json::{Value, json};

use crate::harness::*;
use crate::stage::Stage;

/// Cargo sets this for every test, so it stands in for a secret in the environment.
const SECRET: &str = env!("CARGO_PKG_DESCRIPTION");

fn error_of(bytes: impl AsRef<[u8]>) -> ConfigError {
    Config::load(Stage::bare().save("mcp.json", bytes)).unwrap_err()
}

#[test]
fn every_encoding_loads_with_comments_and_trailing_commas() {
    let text = "// Mine\r\n{\r\n\t\"theme\": 1, /* dark */\r\n\t\"mcpServers\": {\r\n\
                \t\t\"_comment\": \"notes\",\r\n\
                \t\t\"café\": {\"url\": \"http://localhost/a//b\", \"autoApprove\": [\"x\",],},\r\n\
                \t\t\"off\": {\"disabled\": true, \"command\": \"${NOT_SET}\"},\r\n\
                \t\t\"also off\": {\"enabled\": false},\r\n\t},\r\n}\r\n\r\n";
    for text in [text.to_owned(), format!("\u{feff}{text}")] {
        let utf16 = |unit: fn(u16) -> [u8; 2]| Vec::from_iter(text.encode_utf16().flat_map(unit));
        for bytes in [text.clone().into_bytes(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
            let config = Config::load(Stage::bare().save("mcp.json", bytes)).unwrap();
            assert_eq!(format!("{config:?}"), r#"Config { servers: ["café"] }"#);
        }
    }
}

#[test]
fn a_file_that_cannot_be_used_is_refused_with_its_line() {
    let deep = "[".repeat(100_000);
    let cases: [(&[u8], usize, &str); 9] = [
        (b"", 1, r#"there is no "mcpServers""#),
        (br#"{"mcpservers": {}}"#, 1, r#"there is no "mcpServers""#),
        (b"{\n\"mcpServers\": []}", 2, "the servers need names"),
        (b"{\"mcpServers\": {\r\n\"a\": {\r\n\"args\": [\"b\" \"c\"]}}}", 3, "expected comma"),
        (b"{\"mcpServers\": {\"a\": {\n\"command\": \"C:\\Program\"}}}", 2, r"write each \ in"),
        (b"{\"mcpServers\": {\n\"a\": {},\n\"a\": {}}}", 3, r#"a second server is named "a""#),
        (b"{\n\n\"caf\xE9\": 1}", 3, "save the file as UTF-8"),
        (b"\xFF\xFE{\0\n\0}", 2, "save the file as UTF-8"),
        (deep.as_bytes(), 1, "this is not JSON"),
    ];
    for (bytes, line, problem) in cases {
        assert_holds(&error_of(bytes).to_string(), &format!("mcp.json, line {line}: "));
        assert_holds(&error_of(bytes).problem, problem);
    }
    let missing = Config::load(Stage::bare().path("none.json")).unwrap_err();
    assert_holds(&missing.to_string(), "none.json: the MCP file cannot be read");
}

#[tokio::test]
async fn a_faulty_entry_is_reported_with_its_line() {
    let cases = [
        (r#"{"comand": "a"}"#, r#"it needs a "command" or a "url""#),
        (r#"{"command": "a", "url": "http://localhost"}"#, "keep one"),
        (r#"{"type": "websocket", "url": "ws://localhost"}"#, r#"use "stdio" or "http""#),
        (r#"{"type": "streamable-http", "command": "a"}"#, r#"needs a "url""#),
        (r#"{"url": "localhost:3000"}"#, "starts with http://"),
        (r#"{"url": "http://localhost", "headers": {"a b": "c"}}"#, "HTTP forbids"),
        (r#"{"command": ""}"#, "is empty"),
        (r#"{"command": "a", "args": "-y b"}"#, r#"write "args" as a list"#),
        (r#"{"command": "a", "env": ["A=b"]}"#, r#"write "env" as"#),
        (r#"{"command": "a", "disabled": "yes"}"#, "true or false"),
        (r#"{"command": "a", "timeout": -1}"#, "above 0"),
        (r#"{"command": "a", "env": {"A": "${NOT_SET}"}}"#, "the variable NOT_SET is not set"),
        (r#"{"command": "a", "args": ["${input:key}"]}"#, "an editor's prompt"),
        (r#""npx a""#, "write the server as"),
    ];
    for (entry, problem) in cases {
        let stage = Stage::bare();
        let file = stage.save("mcp.json", format!("{{\"mcpServers\": {{\n\n\"s\": {entry}}}}}"));
        let report = Chat::from_file(&file).await.only_report();
        let start = format!(r#"the MCP server "s" did not start: {}, line 3: "#, file.display());
        assert_holds(&report, &start);
        assert_holds(&report, problem);
    }
}

#[tokio::test]
async fn a_server_gets_its_variables_and_its_folder_and_no_others() {
    let Some(stage) = Stage::with_node() else { return };
    let mut entry = stage.mock("s", json!({"tools": ["look"]}));
    entry["env"] = json!({
        "PLAIN": "${CARGO_PKG_NAME}/${env:CARGO_PKG_NAME}",
        "DEFAULT": "${NOT_SET:-a:-b} ${NOT_SET:-${CARGO_PKG_NAME:-x}} [${NOT_SET:-}]",
        "EMPTY": "${CARGO_PKG_VERSION_PRE:-none}[${CARGO_PKG_VERSION_PRE}]",
        "KEPT": "$HOME ${1} ${a%b} ${",
        "HERE": "${workspaceFolder}",
        "PORT": 8080,
    });
    let file = stage.save(".vscode/mcp.json", json!({"servers": {"s": entry}}).to_string());
    let chat = Chat::from_file(&file).await;
    let turn = chat.approved("look", json!({"env": true})).await;
    let seen: Value = serde_json::from_str(result(&turn, Outcome::Done)).unwrap();
    let env = &seen["env"];
    assert_eq!(env["PLAIN"], "countersign-mcp/countersign-mcp");
    assert_eq!(env["DEFAULT"], "a:-b countersign-mcp []");
    assert_eq!(env["EMPTY"], "none[]");
    assert_eq!(env["KEPT"], "$HOME ${1} ${a%b} ${");
    assert_eq!((&env["PORT"], &env["HERE"]), (&json!("8080"), &seen["folder"]));
    assert_eq!(seen["folder"].as_str().map(Into::into), Some(stage.path("")));
    assert_eq!(env["PATH"], std::env::var("PATH").unwrap());
    assert!(!env.to_string().contains(SECRET));
}

#[tokio::test]
async fn tools_that_the_file_turns_off_are_not_offered() {
    let Some(stage) = Stage::with_node() else { return };
    let mut entry = stage.mock("s", json!({"tools": ["a", "b", "c", "d"]}));
    entry["includeTools"] = json!(["a", "b", "c"]);
    entry["excludeTools"] = json!(["b"]);
    entry["disabledTools"] = json!(["c"]);
    assert_eq!(Chat::start(&stage, json!({"s": entry})).await.names(), ["a"]);
}

#[tokio::test]
async fn a_target_holds_no_credential_and_still_follows_its_variables() {
    let Some(stage) = Stage::with_node() else { return };
    let mut entry = stage.mock("s", json!({"tools": ["look"]}));
    let more = [
        "${CARGO_PKG_DESCRIPTION}",
        "--api-key",
        "hunter2",
        "--token=hunter2",
        "Authorization: Bearer hunter2",
        "postgres://me:hunter2@db/app?password=hunter2",
        "Server=x;Password=hunter2",
        "jdbc:sqlserver://auth:1433;pwd=hunter2",
        r#"{"db":"a","apiKey" : "hunter2"}"#,
    ];
    entry["args"].as_array_mut().unwrap().extend(more.map(Value::from));
    let chat = Chat::start(&stage, json!({"s": entry})).await;
    let target = chat.granted_target("look").await;
    assert_holds(
        &target,
        "s ${CARGO_PKG_DESCRIPTION} --api-key [hidden] --token=[hidden] Authorization:[hidden] \
         postgres://[hidden]@db/app?[hidden] Server=x;Password=[hidden] \
         jdbc:sqlserver://auth:1433;pwd=[hidden] ",
    );
    assert!(!target.contains("hunter2"), "{target}");

    // The two commands look alike once the key is hidden.
    entry["args"][4] = "another".into();
    let chat = chat.restart(&stage, json!({"s": entry})).await;
    question(&chat.propose("look", json!({})).await);
}

#[tokio::test]
async fn a_credential_that_a_server_repeats_is_hidden_and_other_data_stays_exact() {
    let Some(stage) = Stage::with_node() else { return };
    let (mut entry, file) = (stage.mock("s", json!({"tools": ["look"]})), stage.save("a.key", ""));
    entry["env"] = json!({
        "API_TOKEN": "token-in-env", "PASSWORD": "postgres", "KEY_FILE": file,
        "NAME": "${CARGO_PKG_NAME}",
    });
    let more = ["--key", "${CARGO_PKG_DESCRIPTION}", "a=1;Password=in-an-argument;b=2"];
    entry["args"].as_array_mut().unwrap().extend(more.map(Value::from));
    let chat = Chat::start(&stage, json!({"s": entry})).await;

    let kept = format!("postgres countersign-mcp {}", file.display());
    let said = format!("token-in-env {SECRET} in-an-argument {kept}");
    let shown = format!("${{API_TOKEN}} ${{CARGO_PKG_DESCRIPTION}} [hidden] {kept}");
    let mut updates = chat.client.updates();
    let order =
        json!({"progress": [{"progress": 1, "message": said}], "result": {"content": said}});
    assert_eq!(result(&chat.approved("look", order).await, Outcome::Done), shown);
    assert_eq!(progress(&mut updates), [format!("{shown} (1)")]);
    let turn = chat.approved("look", json!({"ask": {"message": said}})).await;
    assert_eq!(question(&turn).message(), shown);
}
