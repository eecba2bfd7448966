//! The desktop example as a real process. Cargo does not build an example for a test, so this
//! program starts itself as the example.

#[path = "../desktop.rs"]
mod desktop;

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;
use std::{env, fs};

use countersign::{BoxError, Snapshot};
use serde_json::{Value, json};

const AS_EXAMPLE: &str = "RUN_AS_DESKTOP_EXAMPLE";
/// Only ends a test that would otherwise hang.
const PATIENCE: Duration = Duration::from_secs(120);

fn main() -> Result<(), BoxError> {
    if env::var_os(AS_EXAMPLE).is_some() {
        return desktop::main();
    }
    a_question_waits_beside_another_thread_and_outlasts_a_kill();
    a_bad_line_is_refused_and_changes_nothing();
    println!("the desktop example: 2 passed");
    Ok(())
}

fn a_question_waits_beside_another_thread_and_outlasts_a_kill() {
    let folder = tempfile::tempdir().unwrap();
    let mut app = App::start(folder.path());
    let [waiting, other] = ["a secret plan", "another"].map(|text| app.ask(text));
    let cards = app.subscribe(&waiting)["cards"].clone();
    assert_eq!(cards[0]["question"], json!([{"text": "Write a.txt?"}]));

    let before = app.subscribe(&other);
    let subscription = app.sent;
    let deny =
        json!({"type": "submit", "id": before["cards"][0]["id"], "decision": {"type": "deny"}});
    assert_eq!(app.tell(&other, deny)["text"], "Done.");
    app.until(|line| {
        let row = &line["sidebar"]["value"];
        row["id"] == other && row["status"] == "idle" && row["messages"] == 4
    });
    let (after, mut drawn) = (app.subscribe(&other), read::<Snapshot>(&before));
    for number in 1.. {
        let line = app.until(|line| line["id"] == subscription && line["number"] == number);
        drawn.apply(&read(&line["update"])).unwrap();
        if json!(drawn) == after {
            break;
        }
    }

    app.child.kill().unwrap();
    app.child.wait().unwrap();
    let mut app = App::start(folder.path());
    let list = app.until(|line| line["sidebar"]["type"] == "list");
    assert_eq!(list["sidebar"]["value"][1]["cards"], cards);
    assert_eq!(app.subscribe(&waiting)["cards"], cards);
    assert!(!folder.path().join("a.txt").exists());

    // The input ends with this request still at work.
    let approve = json!({"type": "submit", "id": cards[0]["id"], "decision": {"type": "approve"}});
    let request = json!({"type": "thread", "thread": waiting, "command": approve});
    app.write(json!({"id": "last", "command": request}).to_string());
    assert!(app.child.wait().unwrap().success());
    assert_eq!(app.until(|line| line["id"] == "last")["result"]["value"]["text"], "Done.");
    assert_eq!(fs::read_to_string(folder.path().join("a.txt")).unwrap(), "hi");

    let mut app = App::start(folder.path());
    app.until(|line| line["sidebar"]["type"] == "list");
    app.request("command", json!({"type": "delete", "thread": waiting}));
    app.until(|line| line["sidebar"] == json!({"type": "deleted", "value": waiting}));
}

fn a_bad_line_is_refused_and_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let mut app = App::start(folder.path());
    let thread = app.ask("go");
    let cards = app.subscribe(&thread)["cards"].clone();
    let edit = |id: &str, arguments: &str| {
        let decision = json!({"type": "edit", "arguments": "$"});
        let submit = json!({"type": "submit", "id": cards[0]["id"], "decision": decision});
        let command = json!({"type": "thread", "thread": thread, "command": submit});
        json!({"id": id, "command": command}).to_string().replace(r#""$""#, arguments).into_bytes()
    };
    for (line, id, words) in [
        (b"hello".to_vec(), None, "cannot be read"),
        (b"\xff".to_vec(), None, "utf-8"),
        (br#"{"id": "bare"}"#.to_vec(), Some("bare"), "needs either"),
        (br#"{"id": "x", "command": {"type": "fly"}}"#.to_vec(), Some("x"), "fly"),
        (edit("twice", r#"{"path": "a", "path": "b", "content": ""}"#), Some("twice"), "twice"),
        (edit("wide", r#"{"n": 18446744073709551617}"#), Some("wide"), "rounded"),
    ] {
        app.write(line);
        let refusal = app.until(|line| line["error"].is_object());
        assert_eq!(
            (refusal["id"].as_str(), &refusal["error"]["code"]),
            (id, &json!("invalid-command"))
        );
        assert!(refusal["error"]["message"].as_str().unwrap().contains(words), "{refusal}");
    }
    assert_eq!(app.request("subscribe", json!("nobody"))["error"]["code"], "unknown-thread");
    assert_eq!(app.subscribe(&thread)["cards"], cards);
}

fn read<T: serde::de::DeserializeOwned>(value: &Value) -> T {
    T::deserialize(value).unwrap()
}

struct App {
    child: Child,
    lines: Receiver<Value>,
    unread: Vec<Value>,
    sent: u64,
}

impl App {
    /// In each thread, its agent proposes one write, and then says "Done."
    fn start(folder: &Path) -> Self {
        let write = json!({
            "type": "TOOL_CALL_CHUNK", "toolCallId": "c", "toolCallName": "write_file",
            "delta": r#"{"path": "a.txt", "content": "hi"}"#,
        });
        let text = json!({"type": "TEXT_MESSAGE_CHUNK", "messageId": "m", "delta": "Done."});
        let edge = |name| json!({"type": name, "threadId": "t", "runId": "r"});
        let run = |event| format!("{}\n{event}\n{}\n", edge("RUN_STARTED"), edge("RUN_FINISHED"));
        fs::write(folder.join("script"), run(write) + &run(text)).unwrap();
        let options = json!({"dir": folder, "source": {"replay": folder.join("script")}});

        let mut command = Command::new(env::current_exe().unwrap());
        command.env(AS_EXAMPLE, "1").arg(folder.join("home")).arg(options.to_string());
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (output, (sender, lines)) = (child.stdout.take().unwrap(), mpsc::channel());
        std::thread::spawn(move || {
            let lines = BufReader::new(output).lines().map_while(Result::ok);
            lines.map_while(|line| line.parse().ok()).try_for_each(|line| sender.send(line))
        });
        Self { child, lines, unread: Vec::new(), sent: 0 }
    }

    /// Makes a thread that waits on its write.
    fn ask(&mut self, text: &str) -> Value {
        let thread = self.request("command", json!({"type": "create"}))["result"]["value"].clone();
        assert_eq!(
            self.tell(&thread, json!({"type": "send", "content": text}))["status"],
            "waiting"
        );
        thread
    }

    fn tell(&mut self, thread: &Value, command: Value) -> Value {
        let command = json!({"type": "thread", "thread": thread, "command": command});
        self.request("command", command)["result"]["value"].clone()
    }

    fn subscribe(&mut self, thread: &Value) -> Value {
        self.request("subscribe", thread.clone())["result"].clone()
    }

    fn request(&mut self, kind: &str, body: Value) -> Value {
        self.sent += 1;
        let id = self.sent;
        self.write(json!({"id": id, kind: body}).to_string());
        self.until(|line| line["id"] == id)
    }

    fn write(&mut self, line: impl AsRef<[u8]>) {
        self.child.stdin.as_mut().unwrap().write_all(&[line.as_ref(), b"\n"].concat()).unwrap();
    }

    /// Takes the first line that is `wanted`, and leaves the others for later.
    fn until(&mut self, wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            if let Some(at) = self.unread.iter().position(&wanted) {
                return self.unread.remove(at);
            }
            let line = self.lines.recv_timeout(PATIENCE);
            self.unread.push(line.unwrap_or_else(|why| panic!("{why}, after {:#?}", self.unread)));
        }
    }
}

impl Drop for App {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
