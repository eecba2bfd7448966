//! A server that runs as our child process.

use std::collections::VecDeque;
use std::ffi::OsStr;
use std::io;
use std::path::PathBuf;
use std::process::Stdio;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::io::{AsyncReadExt, DuplexStream, duplex};
use tokio::process::{ChildStderr, ChildStdin, Command};
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep_until, timeout};

use super::group::Group;
use super::relay::relay;
use super::sanitizer::Sanitizer;
use crate::config::Program;
use crate::lock;

/// What a program needs in order to run at all. Anything else must be named in the file's `env`.
const INHERITED: &str = "HOME LANG LANGUAGE LC_ALL LC_CTYPE LOGNAME PATH SHELL TERM TMPDIR TZ USER \
    NODE_EXTRA_CA_CERTS REQUESTS_CA_BUNDLE SSL_CERT_DIR SSL_CERT_FILE \
    APPDATA COMSPEC HOMEDRIVE HOMEPATH LOCALAPPDATA PATHEXT PROCESSOR_ARCHITECTURE PROGRAMDATA \
    PROGRAMFILES SYSTEMDRIVE SYSTEMROOT TEMP TMP USERNAME USERPROFILE WINDIR";
/// `npx` and `uvx` download the server. These are inherited unless they hold a password.
const PROXIES: [&str; 4] = ["ALL_PROXY", "HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY"];

const PIPE_BYTES: usize = 64 << 10;
const TAIL_BYTES: usize = 4096;
const TAIL_LINES: usize = 20;
/// How long a server gets to leave after its input closes, and again after it is told to.
const GRACE: Duration = Duration::from_secs(1);
/// How long the last answer of a process that has exited gets to come through the pipe.
const LAST_ANSWER_WAIT: Duration = Duration::from_millis(500);

pub(super) struct Child {
    process: tokio::process::Child,
    group: Group,
    exited_at: Option<Instant>,
    tail: Arc<Mutex<VecDeque<u8>>>,
    tail_reader: JoinSet<()>,
    _relaying: JoinSet<io::Result<()>>,
}

impl Child {
    pub(super) fn spawn(
        program: &Program,
        sanitizer: Sanitizer,
    ) -> Result<(Self, DuplexStream, ChildStdin), String> {
        if !program.folder.is_dir() {
            let folder = program.folder.display();
            return Err(format!(r#"there is no folder {folder}; check its "cwd""#));
        }
        let mut command = Command::new(locate(program)?);
        command
            .args(&program.args)
            .current_dir(&program.folder)
            .env_clear()
            .envs(std::env::vars_os().filter(|(name, value)| is_inherited(name, value)))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        for (name, value) in &program.env {
            match value {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
        let (mut process, group) = Group::spawn(&mut command)
            .map_err(|error| format!("{:?} cannot be run: {error}", program.command))?;
        let (Some(input), Some(output), Some(errors)) =
            (process.stdin.take(), process.stdout.take(), process.stderr.take())
        else {
            unreachable!("all three were piped");
        };
        let (tail, mut tail_reader) = (Arc::<Mutex<_>>::default(), JoinSet::new());
        tail_reader.spawn(keep_tail(errors, tail.clone()));
        let ((relayed, messages), mut relaying) = (duplex(PIPE_BYTES), JoinSet::new());
        relaying.spawn(relay(output, relayed, sanitizer));
        Ok((
            Self { process, group, exited_at: None, tail, tail_reader, _relaying: relaying },
            messages,
            input,
        ))
    }

    /// Waits for the process itself: its output stays open if it leaves a child of its own behind.
    pub(super) async fn exited(&mut self) {
        let _ = self.process.wait().await;
        sleep_until(*self.exited_at.get_or_insert_with(Instant::now) + LAST_ANSWER_WAIT).await;
    }

    /// Ends the process, whose input is closed, and all that it started. Returns lines that say
    /// how it ended and what it last wrote.
    pub(super) async fn end(mut self) -> String {
        let left = timeout(GRACE, self.gone()).await.is_ok();
        let status = self.process.try_wait().ok().flatten();
        if !left {
            self.group.terminate();
            let _ = timeout(GRACE, self.gone()).await;
        }
        self.group.kill().await;
        let _ = timeout(GRACE, self.process.kill()).await;

        let mut lines = String::new();
        if let Some(status) = status.filter(|status| !status.success()) {
            lines += &format!("\nIt ended with {status}.");
        }
        let tail = last_lines(lock(&self.tail).make_contiguous());
        if !tail.is_empty() {
            lines += &format!("\nThe end of its error output:\n  {}", tail.join("\n  "));
        }
        lines
    }

    /// A launcher may exit before the server that it started, which shares its error output.
    async fn gone(&mut self) {
        let _ = self.process.wait().await;
        self.tail_reader.join_next().await;
    }
}

fn is_inherited(name: &OsStr, value: &OsStr) -> bool {
    let is = |listed: &str| name.eq_ignore_ascii_case(listed);
    INHERITED.split(' ').any(is)
        || PROXIES.into_iter().any(is) && !value.as_encoded_bytes().contains(&b'@')
}

/// Searches the `PATH` that the server will have. On Windows, this finds `npx` as `npx.cmd`.
fn locate(program: &Program) -> Result<PathBuf, String> {
    let is_path = |name: &str| name == "PATH" || cfg!(windows) && name.eq_ignore_ascii_case("PATH");
    let own = program.env.iter().rfind(|(name, _)| is_path(name));
    let path =
        own.and_then(|(_, path)| Some(path.as_ref()?.into())).or_else(|| std::env::var_os("PATH"));
    which::which_in(&program.command, path, &program.folder)
        .map_err(|_| not_found(&program.command))
}

fn not_found(command: &str) -> String {
    match command.split_once(' ') {
        Some((start, _)) => format!(
            r#"there is no program "{start} …"; "command" names the program alone, and "args" lists its arguments"#
        ),
        None => format!(
            "there is no program {command:?}; install it, give its full path, or make it executable"
        ),
    }
}

/// Reads all the time, or a talkative server would block on a full pipe.
async fn keep_tail(mut errors: ChildStderr, tail: Arc<Mutex<VecDeque<u8>>>) {
    let mut chunk = vec![0; 16 * 1024];
    while let Ok(length @ 1..) = errors.read(&mut chunk).await {
        let mut tail = lock(&tail);
        tail.extend(&chunk[..length]);
        let excess = tail.len().saturating_sub(TAIL_BYTES);
        tail.drain(..excess);
    }
}

fn last_lines(tail: &[u8]) -> Vec<String> {
    let text = String::from_utf8_lossy(tail);
    let mut lines = Vec::from_iter(text.lines().map(str::trim_end).filter(|line| !line.is_empty()));
    // A full buffer starts within a line, and perhaps within a credential.
    if tail.len() == TAIL_BYTES && lines.len() > 1 {
        lines.remove(0);
    } else if let (TAIL_BYTES, [only]) = (tail.len(), &mut lines[..]) {
        *only = only.split_once(' ').map_or("", |(_, rest)| rest);
    }
    lines[lines.len().saturating_sub(TAIL_LINES)..].iter().map(|&line| line.to_owned()).collect()
}
