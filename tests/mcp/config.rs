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
    let marked = format!("\u{feff}{text}");
    let utf16 = |unit: fn(u16) -> [u8; 2]| Vec::from_iter(marked.encode_utf16().flat_map(unit));
    for bytes in
        [text.into(), marked.clone().into(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)]
    {
        let config = Config::load(Stage::bare().save("mcp.json", bytes)).unwrap();
        assert_eq!(format!("{config:?}"), r#"Config { servers: ["café"] }"#);
    }
}

#[test]
fn a_file_that_cannot_be_used_is_refused_with_its_line() {
    let deep = "[".repeat(100_000);
    let cases: [(&[u8], usize, &str); 10] = [
        (b"{\0}\0", 1, "UTF-16 with no byte order mark"),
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
        (
            "{\"comm\u{200b}and\": \"a\"}",
            "the key comm⟨U+200B⟩and has a character that cannot be seen",
        ),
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
        (
            r#"{"command": "a", "args": ["${input:key}"]}"#,
            "${input:key} has no value; set the variable KEY",
        ),
        (r#"{"command": "a", "args": ["${config:key}"]}"#, "is not in .vscode/settings.json"),
        (r#"{"command": "a", "args": ["${command:pick}"]}"#, "${command:pick} is not supported"),
        (r#"{"command": "a", "args": ["${relativeFile}"]}"#, "known only in an editor"),
        (r#"{"command": "a", "args": ["${{ secrets.A }}"]}"#, "is not supported"),
        (r#"{"command": "a", "env": {"A": "$NOT_SET"}}"#, "the variable NOT_SET is not set"),
        (r#"{"command": "a", "envFile": "none.env"}"#, "none.env cannot be read"),
        (r#"{"command": "a", "envFile": "."}"#, "must be a regular file"),
        (r#"{"command": "a", "envFile": "mcp.json"}"#, "has a fault in line 1"),
        (r#"{"command": "a", "tools": [], "tools": ["*"]}"#, "appears twice"),
        (r#"{"command": "a", "sandboxEnabled": true}"#, r#""sandboxEnabled" is not supported"#),
        (r#"{"url": "http://localhost", "oauth": {"a": 1}}"#, r#""a" is not supported"#),
        (r#"{"url": "http://localhost", "oauth": {"clientSecret": "a"}}"#, r#"needs a "clientId""#),
        (r#"{"url": "http://localhost", "oauth": {"redirectUri": "app:/"}}"#, "to this machine"),
        (r#"{"command": "a", "exludeTools": ["b"]}"#, r#""exludeTools" is not supported"#),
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
        "BARE": "$CARGO_PKG_NAME/a",
        "KEPT": "${$}HOME ${1} ${a%b} $1 pa$word US$D ${",
        "HOME": null,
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
    assert_eq!(env["BARE"], "countersign-mcp/a");
    assert_eq!(env["KEPT"], "$HOME ${1} ${a%b} $1 pa$word US$D ${");
    assert_eq!(env.get("HOME"), None);
    assert_eq!((&env["PORT"], &env["HERE"]), (&json!("8080"), &seen["folder"]));
    assert_eq!(seen["folder"].as_str().map(Into::into), Some(stage.path("")));
    assert_eq!(env["PATH"], std::env::var("PATH").unwrap());
    assert!(!env.to_string().contains(SECRET));
}

#[tokio::test]
async fn an_env_file_gives_variables_and_env_wins() {
    let Some(stage) = Stage::with_node() else { return };
    let mut entry = stage.mock("s", json!({"tools": ["look"]}));
    stage.save(".env", "# Mine\nMODE=read-only\nLEVEL=1\nAPI_TOKEN='hunter2'\n");
    entry["envFile"] = json!("${workspaceFolder}/.env");
    entry["env"] = json!({"LEVEL": 2});
    let chat = Chat::start(&stage, json!({"s": entry})).await;
    let turn = chat
        .approved("look", json!({"echo": {"result": {"content": "@MODE @LEVEL @API_TOKEN"}}}))
        .await;
    assert_eq!(result(&turn, Outcome::Done), "read-only 2 ${API_TOKEN}");
}

#[cfg(unix)]
#[tokio::test]
async fn a_shell_fills_in_the_variables_of_its_own_script() {
    let Some(stage) = Stage::with_node() else { return };
    let mut entry = stage.mock("s", json!({"tools": ["look"]}));
    let script = r#"LOCAL=s; exec node "$0" $LOCAL "$OWN" "$CARGO_PKG_NAME""#;
    entry["args"] = json!(["-c", script, entry["args"][0]]);
    (entry["command"], entry["env"]) = (json!("sh"), json!({"OWN": "a; b"}));
    let chat = Chat::start(&stage, json!({"s": entry})).await;
    let turn = chat.approved("look", json!({"echo": {"result": {"content": "@args"}}})).await;
    assert_eq!(result(&turn, Outcome::Done), "a; b countersign-mcp");
}

#[tokio::test]
async fn what_is_guessed_or_has_no_effect_is_reported_and_the_server_starts() {
    let Some(stage) = Stage::with_node() else { return };
    let mut entry = stage.mock("s", json!({"tools": ["look"]}));
    entry["timeout"] = json!(7200);
    entry["headers"] = json!({"X-Read-Only": "true"});
    entry["_note"] = json!("mine");
    entry["sandboxEnabled"] = json!(false);
    let file = json!({"mcpServers": {"s": entry}, "theme": "dark", "$schema": "a", "inputs": []});
    let chat = Chat::from_file(&stage.save("mcp.json", file.to_string())).await;
    assert_eq!(chat.names(), ["look"]);
    let [timeout, headers, theme] = chat.reports().try_into().unwrap();
    assert_holds(
        &timeout,
        r#"its "timeout" of 7200 is read as 7200 seconds; to be sure, write "7200s""#,
    );
    assert_holds(&headers, r#"its "headers" has no effect"#);
    assert!(theme.ends_with(r#"mcp.json: these keys have no effect here: "theme""#), "{theme}");
}
