//! The program on a pseudo-terminal, with a terminal emulator to read its screen.

use std::fs;
use std::io::{Read, Write};
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use portable_pty::{Child, CommandBuilder, PtySize};
use serde_json::{Value, json};
use tempfile::TempDir;

pub(crate) const PROGRAM: &str = env!("CARGO_BIN_EXE_countersign");
/// Only ends a test that would otherwise hang.
const PATIENCE: Duration = Duration::from_secs(300);
pub(crate) const CHOICES: &str = "[y] allow  [n] deny  [e] edit  [a] always:";

/// A home and a working folder of the test's own.
pub(crate) struct Place(TempDir);

impl Place {
    pub(crate) fn new() -> Self {
        let place = Self(TempDir::new().unwrap());
        fs::create_dir(place.file("")).unwrap();
        place
    }

    pub(crate) fn file(&self, name: &str) -> PathBuf {
        self.0.path().join("work").join(name)
    }

    pub(crate) fn read(&self, name: &str) -> Option<String> {
        fs::read_to_string(self.file(name)).ok()
    }

    /// Saves a file outside the working folder, and gives its path.
    pub(crate) fn save(&self, name: &str, bytes: impl AsRef<[u8]>) -> String {
        let path = self.0.path().join(name);
        fs::write(&path, bytes).unwrap();
        path.to_str().unwrap().into()
    }

    /// A command that has no model in its cache, and no hub.
    pub(crate) fn command_with_no_model(&self, arguments: &[&str]) -> Command {
        let mut command = self.command(arguments);
        command
            .env("HF_HOME", self.file("hub"))
            .env_remove("HF_HUB_CACHE")
            .env("HF_HUB_OFFLINE", "1");
        command
    }

    /// A recording of these runs.
    pub(crate) fn script(&self, runs: &[Vec<Value>]) -> String {
        self.save("script", lines(runs))
    }

    pub(crate) fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(PROGRAM);
        command
            .args(arguments)
            .current_dir(self.file(""))
            .env("COUNTERSIGN_HOME", self.0.path().join("home"));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub(crate) fn pipe(&self, arguments: &[&str], input: impl AsRef<[u8]>) -> Finished {
        let mut child = self.command(arguments).spawn().unwrap();
        // A program that refuses its arguments never reads.
        let _ = child.stdin.take().unwrap().write_all(input.as_ref());
        let Output { status, stdout, stderr } = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Finished { status: status.code().unwrap(), out: text(stdout), err: text(stderr) }
    }

    /// Runs a command with `--json`, and gives its exit status and its one value.
    pub(crate) fn json(&self, arguments: &[&str]) -> (i32, Value) {
        let run = self.pipe(&[arguments, &["--json"]].concat(), "");
        (run.status, serde_json::from_str(&run.out).unwrap_or_else(|_| panic!("{run:?}")))
    }

    /// Leaves `thread` waiting on the first of these runs, and gives the ids of its questions.
    pub(crate) fn ask(&self, thread: &str, runs: &[Vec<Value>], options: &[&str]) -> Vec<String> {
        let script = self.save(&format!("script-{thread}"), lines(runs));
        let send = ["send", "go", "--thread", thread, "--replay", &script];
        let (status, turn) = self.json(&[&send, options].concat());
        assert_eq!(status, 3, "{turn}");
        ids(&turn["interrupts"])
    }

    pub(crate) fn store(&self) -> PathBuf {
        self.0.path().join("home/store.db")
    }

    pub(crate) fn terminal(&self, arguments: &[&str], variables: &[(&str, &str)]) -> Terminal {
        self.sized_terminal((100, 200), arguments, variables)
    }

    /// The program is told of so many columns and rows. The emulator has more rows, which stand for
    /// the terminal's history.
    pub(crate) fn sized_terminal(
        &self,
        (cols, rows): (u16, u16),
        arguments: &[&str],
        variables: &[(&str, &str)],
    ) -> Terminal {
        let pty = portable_pty::native_pty_system()
            .openpty(PtySize { rows, cols, ..PtySize::default() })
            .unwrap();
        let mut command = CommandBuilder::new(PROGRAM);
        command.args(arguments);
        command.cwd(self.file(""));
        command.env("COUNTERSIGN_HOME", self.0.path().join("home"));
        command.env("TERM", "xterm-256color");
        // A first chat looks for Ollama on loopback only, so this keeps it from the developer's own.
        command.env("OLLAMA_HOST", "ollama.invalid");
        ["NO_COLOR", "CLICOLOR", "CLICOLOR_FORCE", "VISUAL", "EDITOR"]
            .iter()
            .for_each(|name| command.env_remove(name));
        variables.iter().for_each(|(name, value)| command.env(name, value));
        let child = pty.slave.spawn_command(command).unwrap();

        let (sender, output) = mpsc::channel();
        let mut reader = pty.master.try_clone_reader().unwrap();
        std::thread::spawn(move || {
            let mut block = [0; 4096];
            while let Ok(length @ 1..) = reader.read(&mut block) {
                let _ = sender.send(block[..length].to_vec());
            }
        });
        let keys = pty.master.take_writer().unwrap();
        let emulator = vt100::Parser::new(1000, cols, 0);
        Terminal { child, keys, output, emulator, seen: String::new(), since_keys: Vec::new() }
    }
}

#[derive(Debug)]
pub(crate) struct Finished {
    pub(crate) status: i32,
    pub(crate) out: String,
    pub(crate) err: String,
}

pub(crate) struct Terminal {
    child: Box<dyn Child + Send + Sync>,
    keys: Box<dyn Write + Send>,
    output: Receiver<Vec<u8>>,
    emulator: vt100::Parser,
    /// The screen as the last wait left it.
    seen: String,
    /// What the program has written since the last key or prompt.
    since_keys: Vec<u8>,
}

impl Terminal {
    pub(crate) fn press(&mut self, keys: &str) {
        self.since_keys.clear();
        self.keys.write_all(keys.as_bytes()).unwrap();
    }

    /// Types a line, and gives what appears until the program next wants input.
    pub(crate) fn enter(&mut self, line: &str) -> String {
        self.press(&format!("{line}\r"));
        self.prompt()
    }

    pub(crate) fn prompt(&mut self) -> String {
        self.prompt_within(PATIENCE)
    }

    /// The program turns bracketed paste on each time that it begins to read, and then draws.
    pub(crate) fn prompt_within(&mut self, patience: Duration) -> String {
        let shown = self.wait(patience, |terminal, _| {
            let screen = terminal.emulator.screen();
            terminal.since_keys.windows(8).any(|bytes| bytes == b"\x1b[?2004h")
                && screen.cursor_position().1 > 0
                && ![" · Esc stops", "until you pause"]
                    .iter()
                    .any(|it| screen.contents().contains(it))
        });
        self.since_keys.clear();
        shown
    }

    pub(crate) fn until(&mut self, text: &str) -> String {
        self.wait(PATIENCE, |_, new| new.contains(text))
    }

    /// All that has been drawn and is still there.
    pub(crate) fn contents(&self) -> String {
        let contents = self.emulator.screen().contents();
        Vec::from_iter(contents.lines().map(str::trim_end)).join("\n")
    }

    /// The first cell of the first row that has this text.
    pub(crate) fn cell_of(&self, text: &str) -> &vt100::Cell {
        let screen = self.emulator.screen();
        let mut rows = (0..).zip(screen.rows(0, screen.size().1));
        let found = rows.find_map(|(at, row)| Some((at, row[..row.find(text)?].chars().count())));
        let (row, column) = found.unwrap_or_else(|| panic!("no {text}:\n{}", self.contents()));
        screen.cell(row, column as u16).unwrap()
    }

    /// Whether the terminal had to break a row that was too long.
    pub(crate) fn has_overflowed(&self) -> bool {
        let screen = self.emulator.screen();
        (0..screen.size().0).any(|row| screen.row_wrapped(row))
    }

    pub(crate) fn has_colour(&self) -> bool {
        let screen = self.emulator.screen();
        (0..screen.size().0)
            .filter_map(|row| screen.cell(row, 4))
            .any(|cell| cell.fgcolor() != vt100::Color::Default)
    }

    pub(crate) fn exit_status(&mut self) -> u32 {
        while self.output.recv_timeout(PATIENCE).is_ok() {}
        self.child.wait().unwrap().exit_code()
    }

    /// Gives the lines that are new since the last wait, whose last line could still change.
    fn wait(&mut self, patience: Duration, done: impl Fn(&Self, &str) -> bool) -> String {
        let deadline = Instant::now() + patience;
        loop {
            let bytes =
                self.output.recv_timeout(deadline.saturating_duration_since(Instant::now()));
            let bytes = bytes.unwrap_or_else(|error| match error {
                RecvTimeoutError::Timeout => panic!("the program hangs:\n{}", self.contents()),
                RecvTimeoutError::Disconnected => panic!("the program ended:\n{}", self.contents()),
            });
            self.emulator.process(&bytes);
            self.since_keys.extend(bytes);
            let contents = self.emulator.screen().contents();
            let lines = contents.split_inclusive('\n').zip(self.seen.split_inclusive('\n'));
            let old = lines.take_while(|(now, then)| now == then && now.ends_with('\n'));
            let new = &contents[old.map(|(line, _)| line.len()).sum()..];
            // The cursor is hidden while a frame is being drawn.
            if !self.emulator.screen().hide_cursor() && done(self, new) {
                let new = new.trim_end().to_owned();
                self.seen = contents;
                return new;
            }
        }
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

pub(crate) fn run(body: &[Value]) -> Vec<Value> {
    let bracket = |kind| vec![json!({"type": kind, "threadId": "t", "runId": "r"})];
    [bracket("RUN_STARTED"), body.to_vec(), bracket("RUN_FINISHED")].concat()
}

pub(crate) fn text(id: &str, delta: &str) -> Value {
    json!({"type": "TEXT_MESSAGE_CHUNK", "messageId": id, "delta": delta})
}

pub(crate) fn write(id: &str, path: &str, content: &str) -> Value {
    propose(id, "write_file", &json!({"path": path, "content": content}))
}

pub(crate) fn propose(id: &str, tool: &str, arguments: &Value) -> Value {
    json!({"type": "TOOL_CALL_CHUNK", "toolCallId": id, "toolCallName": tool, "delta": arguments.to_string()})
}

/// One write, and then "Done."
pub(crate) fn one_write(path: &str) -> Vec<Vec<Value>> {
    vec![run(&[write("c", path, "hi")]), run(&[text("done", "Done.")])]
}

/// The text on one line, for finding words wherever they were wrapped.
pub(crate) fn unwrapped(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ")
}

pub(crate) fn ids(list: &Value) -> Vec<String> {
    list.as_array().unwrap().iter().map(|it| it["id"].as_str().unwrap().to_owned()).collect()
}

fn lines(runs: &[Vec<Value>]) -> String {
    runs.concat().iter().map(|event| format!("{event}\n")).collect()
}
