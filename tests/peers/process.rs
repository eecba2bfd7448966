//! Starting the peers, and making sure that they end.

#[path = "../../crates/protocol/tests/protocol/skip.rs"]
mod skip;

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

/// Only there to turn a hang into a failure.
pub(crate) const PATIENCE: Duration = Duration::from_secs(180);

/// A server that is killed when this is dropped.
pub(crate) struct Server {
    pub(crate) url: String,
    process: Child,
}

impl Server {
    /// Waits for the server to say where it listens. The rest of its log is the test's output.
    pub(crate) fn start(mut command: Command) -> Self {
        let process = command
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let mut server = Self { url: String::new(), process };
        let log = BufReader::new(server.process.stderr.take().unwrap());
        let (sender, url) = mpsc::channel();
        std::thread::spawn(move || {
            for line in log.lines().map_while(Result::ok) {
                match line.strip_prefix("Listening on ") {
                    Some(url) => drop(sender.send(url.to_owned())),
                    None => eprintln!("{line}"),
                }
            }
        });
        server.url = url.recv_timeout(PATIENCE).expect("the server should say where it listens");
        server
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        // It may have ended already.
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// The command that runs a script in `node/`, or `None` if the test is to be skipped.
pub(crate) fn node(script: &str) -> Option<Command> {
    installed("node/node_modules")?;
    let mut command = Command::new("node");
    command.arg(path("node").join(script));
    Some(command)
}

/// The command that runs a script in `python/`, or `None` if the test is to be skipped.
pub(crate) fn python(script: &str) -> Option<Command> {
    let mut command = Command::new(installed("python/.venv/bin/python")?);
    // With no environment, no tracing service that a developer has set up hears of the test.
    command.arg(path("python").join(script)).env_clear();
    Some(command)
}

fn installed(part: &str) -> Option<PathBuf> {
    let path = path(part);
    if path.exists() {
        return Some(path);
    }
    skip::skip("AG-UI peers", &format!("{part} is missing; run tests/peers/install"));
    None
}

fn path(part: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/peers").join(part)
}
