//! What the person has typed, for the Up key. Each line has its thread, and is deleted with it.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek, Write};
use std::path::PathBuf;

use countersign::protocol::ThreadId;
use countersign_app::Home;
use countersign_io::private;
use serde::{Deserialize, Serialize};

const MOST_LINES: usize = 100;

/// One thread's use of the file that all threads share, which has a JSON object on each line.
pub(crate) struct History {
    pub(crate) path: PathBuf,
    thread: ThreadId,
}

#[derive(Serialize, Deserialize, PartialEq)]
struct Line {
    /// Not known for a line from a file of plain text.
    thread: Option<ThreadId>,
    text: String,
}

impl History {
    pub(crate) fn of(home: &Home, thread: &ThreadId) -> Self {
        Self { path: home.path().join("history"), thread: thread.clone() }
    }

    /// The lines of all threads, the oldest first.
    pub(super) fn lines(&self) -> Vec<String> {
        self.stored().into_iter().map(|line| line.text).collect()
    }

    pub(super) fn add(&self, text: &str) -> io::Result<()> {
        let line = Line { thread: Some(self.thread.clone()), text: text.into() };
        rewrite(private::file().read(true).create(true).open(&self.path)?, |lines| {
            if lines.last() != Some(&line) {
                lines.push(line);
            }
            lines.drain(..lines.len().saturating_sub(MOST_LINES));
        })
    }

    /// Whether [`forget`](Self::forget) needs to know what the thread's messages were.
    pub(crate) fn has_unclaimed_lines(&self) -> bool {
        self.stored().iter().any(|line| line.thread.is_none())
    }

    /// Removes the thread's lines. A line of no known thread goes if it is among those that were
    /// `said` in this one, or if that cannot be told.
    pub(crate) fn forget(&self, said: Option<&HashSet<String>>) -> io::Result<()> {
        let stays = |line: &Line| match &line.thread {
            Some(thread) => *thread != self.thread,
            None => said.is_some_and(|said| !said.contains(line.text.trim())),
        };
        match private::file().read(true).open(&self.path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
            file => rewrite(file?, |lines| lines.retain(stays)),
        }
    }

    /// There is no file on first use.
    fn stored(&self) -> Vec<Line> {
        let lines =
            File::open(&self.path).and_then(|file| file.lock_shared().and_then(|()| read(&file)));
        lines.unwrap_or_default()
    }
}

/// In place, so that it needs no room on the disk and leaves no second file.
fn rewrite(mut file: File, change: impl FnOnce(&mut Vec<Line>)) -> io::Result<()> {
    file.lock()?;
    let mut lines = read(&file)?;
    change(&mut lines);
    let mut bytes = Vec::new();
    for line in &lines {
        serde_json::to_writer(&mut bytes, line)?;
        bytes.push(b'\n');
    }
    file.rewind()?;
    file.write_all(&bytes)?;
    file.set_len(bytes.len() as u64)
}

fn read(mut file: &File) -> io::Result<Vec<Line>> {
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes)?;
    let text = String::from_utf8_lossy(&bytes);
    let is_json = text.starts_with(r#"{"thread":"#);
    let line = |line: &str| match serde_json::from_str(line) {
        Ok(line) if is_json => Some(line),
        // What a write that was cut off left is of no thread that we could name.
        _ if is_json || matches!(line, "" | "#V2") => None,
        _ => Some(Line { thread: None, text: unescape(line) }),
    };
    Ok(text.lines().filter_map(line).collect())
}

/// The line editor's own files have `\n` for a line break and `\\` for a backslash.
fn unescape(line: &str) -> String {
    Vec::from_iter(line.split(r"\\").map(|part| part.replace(r"\n", "\n"))).join(r"\")
}
