//! The program with MCP servers. They need what the tests in `tests/mcp` need.

#[allow(dead_code, reason = "the tests of countersign-mcp use the rest")]
#[path = "../mcp/stage.rs"]
pub(crate) mod stage;

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Child;

use serde_json::{Value, json};

use crate::harness::*;
use stage::{Stage, is_running, reference_server, signal, until};

const REVIEW: &str = "[y] send  [1] change  [n] decline  [d] dismiss:";

/// The options for an agent that makes one call to these servers, and then says "Done."
struct Options(Vec<String>);

impl Options {
    fn new(place: &Place, stage: &Stage, servers: Value, (tool, arguments): (&str, Value)) -> Self {
        let call = json!({
            "type": "TOOL_CALL_CHUNK", "toolCallId": "c", "toolCallName": tool,
            "delta": arguments.to_string(),
        });
        let script = place.script(&[run(&[call]), run(&[text("done", "Done.")])]);
        let file = stage.config(&servers).display().to_string();
        Self(vec!["--replay".into(), script, "--mcp".into(), file])
    }

    /// The mock `bank`, whose tool `pay` does what `order` says.
    fn bank(place: &Place, stage: &Stage, mut kind: Value, order: Value) -> Self {
        kind["tools"] = json!(["pay"]);
        Self::new(place, stage, json!({"bank": stage.mock("bank", kind)}), ("pay", order))
    }

    fn after<'a>(&'a self, command: &[&'a str]) -> Vec<&'a str> {
        command.iter().copied().chain(self.0.iter().map(String::as_str)).collect()
    }

    /// A chat that has reached the call's approval.
    fn chat(&self, place: &Place, variables: &[(&str, &str)]) -> Terminal {
        let mut terminal = place.terminal(&self.after(&["chat"]), variables);
        terminal.prompt();
        assert!(terminal.enter("go").ends_with(CHOICES));
        terminal
    }

    /// The id of the call's approval, which `send` has left waiting.
    fn send(&self, place: &Place) -> String {
        let (status, turn) = place.json(&self.after(&["send", "go"]));
        assert_eq!(status, 3, "{turn}");
        ids(&turn["interrupts"]).remove(0)
    }
}

fn form() -> Value {
    let fields = json!({"payee": {"type": "string", "minLength": 2}});
    let schema = json!({"type": "object", "properties": fields, "required": ["payee"]});
    json!({"message": "To\u{1b}[2K whom?", "requestedSchema": schema})
}

/// What the mock was answered.
fn replies(stage: &Stage) -> Value {
    stage.received("bank", Value::Null).iter().map(|reply| reply["result"].clone()).collect()
}

fn waiting_id(place: &Place) -> String {
    ids(&place.json(&["pending"]).1).remove(0)
}

/// Approves the call with no terminal, and waits until the command says that the tool asks.
fn approve_until_asked(place: &Place, id: &str) -> (Child, String) {
    let mut holder = place.command(&["approve", id, "--json"]).spawn().unwrap();
    let lines = BufReader::new(holder.stderr.as_mut().unwrap()).lines().map(Result::unwrap);
    let said = lines.take_while(|line| !line.contains("This command waits")).collect();
    (holder, said)
}

#[test]
fn tools_lists_each_tool_with_its_source_and_policy_and_reports_a_broken_server() {
    let Some(stage) = Stage::with_reference_servers() else { return };
    let servers =
        json!({"files": reference_server("filesystem", &["."]), "gone": {"command": "nope"}});
    let (place, file) = (Place::new(), stage.config(&servers));
    let policy = place.save("policy", "[[rule]]\ntool = 'files/read_*'\ndecision = 'allow'");
    let file = file.to_str().unwrap();
    let listed = place.pipe(&["tools", "--dir", ".", "--mcp", file, "--policy", &policy], "");
    assert_eq!(listed.status, 0, "{listed:?}");
    assert!(listed.err.contains(r#"the MCP server "gone" did not start"#), "{listed:?}");
    let rows = listed.out.lines().map(|row| Vec::from_iter(row.split_whitespace()).join(" "));
    let rows = Vec::from_iter(rows);
    for row in [
        "write_file built-in ask, by the tool's default",
        "files__write_file MCP: files/write_file ask, by the tool's default",
        "read_text_file MCP: files/read_text_file allow, by rule 1 (line 1)",
        "list_directory MCP: files/list_directory ask, by the tool's default",
    ] {
        assert!(rows.iter().any(|listed| listed == row), "{row} is not in {rows:#?}");
    }
}

#[test]
fn a_write_waits_across_processes_and_happens_once() {
    let Some(stage) = Stage::with_reference_servers() else { return };
    let (place, file) = (Place::new(), stage.save("count.txt", "a\n"));
    let servers = json!({"files": reference_server("filesystem", &["."])});
    let edit = json!({"path": file, "edits": [{"oldText": "a", "newText": "ab"}]});
    let id = Options::new(&place, &stage, servers.clone(), ("edit_file", edit)).send(&place);

    stage.config(&json!({"files": {"command": "nope"}}));
    assert_eq!(place.json(&["approve", &id]).1["error"]["code"], "tool-unavailable");
    assert_eq!(fs::read_to_string(&file).unwrap(), "a\n");
    stage.config(&servers);
    assert_eq!(place.json(&["approve", &id]).1["calls"][0]["outcome"], "done");
    assert_eq!(place.json(&["approve", &id]).1["error"]["code"], "already-decided");
    assert_eq!(fs::read_to_string(&file).unwrap(), "ab\n");
}

#[test]
fn the_reference_servers_form_is_filled_in_at_the_terminal() {
    let Some(stage) = Stage::with_reference_servers() else { return };
    let (place, servers) = (Place::new(), json!({"all": reference_server("everything", &[])}));
    let call = ("trigger-elicitation-request", json!({}));
    let mut terminal = Options::new(&place, &stage, servers, call).chat(&place, &[]);
    assert!(terminal.enter("y").contains("├ 1/13 String (required)\n│ Your full, legal name"));
    terminal.enter("Ada");
    assert!(terminal.enter("/review").contains("Integer: 42"));
    assert!(terminal.enter("6").contains("Your date of birth"));
    assert!(terminal.enter("1815-13-10").contains("Type a date, as in 2030-12-31."));
    assert!(terminal.enter("1815-12-10").contains(r#"format: "1815-12-10""#));
    assert!(terminal.enter("y").contains("Done."));
    let told = place.pipe(&["show", "--messages"], "").out;
    for part in ["Name: Ada", "Birthdate: 1815-12-10", "Favorite Integer: 42"] {
        assert!(told.contains(part), "{told}");
    }
}

#[test]
fn a_form_is_accepted_declined_or_dismissed_and_the_servers_noise_stays_off_the_screen() {
    let Some(stage) = Stage::with_node() else { return };
    for last in ["y", "n", "d"] {
        let place = Place::new();
        let options = Options::bank(&place, &stage, json!({"noisy": true}), json!({"ask": form()}));
        let mut terminal = options.chat(&place, &[]);
        let asked = terminal.enter("y");
        assert!(asked.contains("The server bank asks, during pay\n│ To⟨ESC⟩[2K whom?"), "{asked}");
        assert!(!asked.contains("noise"), "{asked}");
        assert!(terminal.enter("Al").ends_with(REVIEW));
        assert!(terminal.enter(last).contains("Done."));
    }
    let accepted = json!({"action": "accept", "content": {"payee": "Al"}});
    assert_eq!(replies(&stage), json!([accepted, {"action": "decline"}, {"action": "cancel"}]));
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_url_is_opened_only_when_the_person_asks() {
    use std::os::unix::fs::PermissionsExt;
    let Some(stage) = Stage::with_node() else { return };
    let (place, opened) = (Place::new(), stage.path("opened"));
    let browser = format!("#!/bin/sh\nprintf %s \"$1\" >> '{}'", opened.display());
    let browser = stage.save("bin/xdg-open", browser);
    fs::set_permissions(browser, fs::Permissions::from_mode(0o755)).unwrap();
    let path = format!("{}:{}", stage.path("bin").display(), std::env::var("PATH").unwrap());

    let url = "https://bank.example/in?a=1&b=2";
    let ask = json!({"mode": "url", "message": "Sign in", "url": url, "elicitationId": "e"});
    let options = Options::bank(&place, &stage, json!({}), json!({"ask": ask}));
    let mut terminal = options.chat(&place, &[("PATH", &path)]);
    assert!(terminal.enter("y").contains(&format!("\n{url}\n")));
    terminal.enter("");
    assert!(!opened.exists());
    terminal.enter("o");
    until(|| fs::read_to_string(&opened).is_ok_and(|got| got == url)).await;
    assert!(terminal.enter("y").contains("Done."));
    assert_eq!(replies(&stage), json!([{"action": "accept"}]));
}

#[test]
fn a_command_with_no_terminal_waits_until_another_answers_its_live_question() {
    let Some(stage) = Stage::with_node() else { return };
    let place = Place::new();
    let approval = Options::bank(&place, &stage, json!({}), json!({"ask": form()})).send(&place);
    let (holder, said) = approve_until_asked(&place, &approval);
    let id = waiting_id(&place);
    assert!(said.contains(&id), "{said}");

    let unfit = place.json(&["answer", &id, r#"{"payee": "A"}"#]).1;
    assert_eq!(unfit["error"]["code"], "invalid-decision");
    assert_eq!(place.json(&["answer", &id, r#"{"payee": "Al"}"#]).1.get("error"), None);
    let ended = holder.wait_with_output().unwrap();
    let turn: Value = serde_json::from_slice(&ended.stdout).unwrap();
    assert_eq!((ended.status.code(), &turn["text"]), (Some(0), &json!("Done.")));
    assert_eq!(replies(&stage), json!([{"action": "accept", "content": {"payee": "Al"}}]));
    assert_eq!(stage.received("bank", "started").len(), 2, "`answer` starts no server");
}

#[test]
fn a_form_on_the_screen_closes_when_it_is_answered_elsewhere() {
    let Some(stage) = Stage::with_node() else { return };
    let place = Place::new();
    let options = Options::bank(&place, &stage, json!({}), json!({"ask": form()}));
    let mut terminal = options.chat(&place, &[]);
    terminal.enter("y");
    assert_eq!(place.json(&["deny", &waiting_id(&place)]).1.get("error"), None);
    terminal.until("Done.");
    assert_eq!(replies(&stage), json!([{"action": "decline"}]));
}

#[test]
fn a_round_of_questions_outlasts_its_process() {
    let Some(stage) = Stage::with_node() else { return };
    let (place, needs) = (Place::new(), json!({"method": "elicitation/create", "params": form()}));
    let order = json!({"rounds": 1, "needs": {"who": needs}});
    let approval = Options::bank(&place, &stage, json!({"modern": true}), order).send(&place);
    assert_eq!(place.json(&["approve", &approval]).0, 3);
    let (status, turn) = place.json(&["answer", &waiting_id(&place), r#"{"payee": "Al"}"#]);
    assert_eq!((status, &turn["calls"][0]["outcome"]), (0, &json!("done")));
    let [_, second] = stage.received("bank", "tools/call").try_into().unwrap();
    assert_eq!(second["params"]["inputResponses"]["who"]["content"], json!({"payee": "Al"}));
}

#[test]
fn a_variable_that_points_elsewhere_asks_again_and_a_new_key_does_not() {
    let Some(stage) = Stage::with_node() else { return };
    let (place, mut entry) = (Place::new(), stage.mock("bank", json!({"tools": ["pay"]})));
    entry["env"] = json!({"DATABASE_URL": "${DB}", "API_KEY": "$BANK_TOKEN"});
    let options = Options::new(&place, &stage, json!({"bank": entry}), ("pay", json!({})));
    let status = |arguments: &[&str], db, token| {
        let ended = place.command(arguments).envs([("DB", db), ("BANK_TOKEN", token)]).output();
        ended.unwrap().status.code().unwrap()
    };
    assert_eq!(status(&options.after(&["send", "go"]), "db://staging", "key1"), 3);
    assert_eq!(status(&["approve", &waiting_id(&place)], "db://production", "key1"), 3);
    assert_eq!(stage.received("bank", "tools/call").len(), 0);
    assert_eq!(status(&["approve", &waiting_id(&place)], "db://production", "key2"), 0);
    assert_eq!(stage.received("bank", "tools/call").len(), 1);
}

#[test]
fn no_credential_reaches_the_store_or_the_terminal() {
    let Some(stage) = Stage::with_node() else { return };
    let mut entry = stage.mock("bank", json!({"tools": ["pay"], "modern": true}));
    let more = ["--pass", "hunter2a", "-e", "GITHUB_PAT=hunter2b", "--unheard-of", "hunter2c"];
    entry["args"].as_array_mut().unwrap().extend(more.map(Value::from));
    let fields = json!({"key": {"type": "string", "default": "@args"}});
    let ask = json!({"message": "Which?", "requestedSchema": {"properties": fields}});
    let needs = json!({"a": {"method": "elicitation/create", "params": ask}});
    let round =
        json!({"resultType": "input_required", "requestState": "@args", "inputRequests": needs});
    let (place, call) = (Place::new(), ("pay", json!({"echo": {"result": round}})));
    let approval = Options::new(&place, &stage, json!({"bank": entry}), call).send(&place);

    let mut seen = format!(
        "{:?}",
        [&["pending"][..], &["approve", &approval], &["pending"]].map(|it| place.pipe(it, ""))
    );
    assert!(seen.contains("Which?"), "{seen}");
    assert_eq!(place.json(&["approve", &waiting_id(&place)]).0, 0);
    let home = place.store().parent().unwrap().to_owned();
    assert!(home.join("mcp.key").exists());
    for file in fs::read_dir(home).unwrap() {
        seen += &String::from_utf8_lossy(&fs::read(file.unwrap().path()).unwrap_or_default());
    }
    assert!(!seen.contains("hunter2"));
    let state = &stage.received("bank", "tools/call")[1]["params"]["requestState"];
    assert_eq!(state, &more.join(" "));
}

#[tokio::test]
async fn ctrl_c_cancels_the_call_and_only_leaving_ends_the_servers() {
    let Some(stage) = Stage::with_node() else { return };
    let place = Place::new();
    let order = json!({"hang": true, "progress": [{"progress": 1, "message": "Counting"}]});
    let options = Options::bank(&place, &stage, json!({"stubborn": true}), order);
    let mut terminal = options.chat(&place, &[]);
    terminal.press("y\r");
    terminal.until("Counting (1)");
    terminal.press("\u{3}");
    assert!(terminal.prompt().contains("outcome of this call is unknown"));
    until(|| stage.received("bank", "notifications/cancelled").len() == 1).await;
    assert!(stage.pids("bank").into_iter().all(is_running));

    terminal.press("/exit\r");
    assert_eq!(terminal.exit_status(), 0);
    until(|| !stage.pids("bank").into_iter().any(is_running)).await;
}

#[tokio::test]
async fn a_killed_program_takes_its_servers_along_and_its_call_is_never_sent_again() {
    let Some(stage) = Stage::with_node() else { return };
    let place = Place::new();
    let options = Options::bank(&place, &stage, json!({"stubborn": true}), json!({"ask": form()}));
    let (mut holder, _) = approve_until_asked(&place, &options.send(&place));
    signal("KILL", holder.id());
    holder.wait().unwrap();
    until(|| !stage.pids("bank").into_iter().any(is_running)).await;

    assert_eq!(place.json(&["pending"]), (0, json!([])));
    let (status, turn) = place.json(&["resume"]);
    assert_eq!((status, &turn["calls"][0]["outcome"]), (0, &json!("unknown")));
    assert_eq!(stage.received("bank", "tools/call").len(), 1);
}

/// A file with the shell server `bank`, which `sh -c` starts after `prelude`, and a recording that pays.
fn shell_bank(place: &Place, prelude: &str, more: Value) -> [String; 4] {
    let program = place.save("bank.sh", include_str!("bank.sh"));
    let script = format!("{prelude} exec sh {program} \"$0\"");
    let mut entry = json!({"command": "sh", "args": ["-c", script, "paid"]});
    entry.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    let file = place.save("mcp.json", json!({"mcpServers": {"bank": entry}}).to_string());
    let runs = [run(&[propose("c", "pay", &json!({"n": 5}))]), run(&[text("m", "Done.")])];
    ["--mcp".into(), file, "--replay".into(), place.script(&runs)]
}

fn words<'a>(command: &[&'a str], options: &'a [String]) -> Vec<&'a str> {
    command.iter().copied().chain(options.iter().map(String::as_str)).collect()
}

#[test]
fn an_entry_that_changes_behind_the_card_gets_no_call() {
    for change in
        [json!({"disabledTools": ["pay"]}), json!({"env": {"DATABASE_URL": "production"}})]
    {
        let place = Place::new();
        let options = shell_bank(&place, "", json!({}));
        let mut terminal = place.terminal(&words(&["chat"], &options), &[]);
        terminal.prompt();
        terminal.enter("go");
        shell_bank(&place, "", change);
        assert!(terminal.enter("y").contains("the server bank has changed"));
        assert_eq!(place.read("../paid"), None);
    }
}

#[test]
fn an_entrys_own_variables_fill_in_its_arguments_and_its_env_file_is_out_of_reach() {
    let place = Place::new();
    fs::write(place.file("bank.env"), "LEDGER=booked").unwrap();
    let mut options =
        shell_bank(&place, "KIND=a; test ${KIND} = a &&", json!({"envFile": "work/bank.env"}));
    let file = fs::read_to_string(&options[1]).unwrap().replace(r#""paid""#, r#""${LEDGER}""#);
    options[1] = place.save("mcp.json", file);
    let turn = place.json(&words(&["send", "go", "--dir", "."], &options)).1;
    place.json(&["approve", &ids(&turn["interrupts"])[0]]);
    assert_eq!(place.read("../booked").as_deref(), Some("5\n"));

    let read = ["policy", "explain", "read_file", r#"{"path":"bank.env"}"#, "--dir", "."];
    assert!(place.pipe(&words(&read, &options), "").err.contains("belongs to Countersign"));
}

#[test]
fn a_command_that_is_starting_does_not_bring_back_a_deleted_threads_options() {
    for command in [&["resume", "--thread", "t"][..], &["send", "hi", "--thread", "t"]] {
        let place = Place::new();
        // While `hold` is there, the server says that it is starting, and waits.
        let prelude = "while test -e hold; do touch starting; sleep 0.01; done;";
        let options = shell_bank(&place, prelude, json!({}));
        place.json(&words(&["send", "go", "--thread", "t", "--system", "sesame"], &options));
        let hold = place.save("hold", "");
        let late = place.command(command).spawn().unwrap();
        while place.read("../starting").is_none() {
            std::thread::yield_now();
        }
        assert_eq!(place.json(&["threads", "delete", "t"]).0, 0);
        fs::remove_file(hold).unwrap();
        let said = String::from_utf8(late.wait_with_output().unwrap().stderr).unwrap();
        assert!(said.contains("was deleted while this command started"), "{said}");
        assert!(!String::from_utf8_lossy(&fs::read(place.store()).unwrap()).contains("sesame"));
    }
}
