//! What the person has typed, for the Up key. Each line has its thread, and is deleted with it.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek, Write};
use std::path::PathBuf;

use countersign::Journal;
use countersign::protocol::ThreadId;
use countersign_io::private;
use fs4::FileExt;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::home::Home;
use crate::problem::Problem;

const MOST_LINES: usize = 100;

/// The last lines that the person has typed, in any thread of a [`Home`].
pub struct History {
    /// It has a JSON object on each line.
    path: PathBuf,
    thread: ThreadId,
}

#[derive(Serialize, Deserialize, PartialEq)]
struct Line {
    /// Not known for a line from a file of plain text.
    thread: Option<ThreadId>,
    text: String,
}

impl History {
    /// The history as `thread` adds to it.
    pub fn of(home: &Home, thread: &ThreadId) -> Self {
        Self { path: home.path().join("history"), thread: thread.clone() }
    }

    /// The lines of all threads, the oldest first.
    pub fn lines(&self) -> Vec<String> {
        self.stored().into_iter().map(|line| line.text).collect()
    }

    /// Adds a line, which is deleted with the thread.
    pub fn add(&self, text: &str) -> Result<(), Problem> {
        let line = Line { thread: Some(self.thread.clone()), text: text.into() };
        let add = |lines: &mut Vec<Line>| {
            if lines.last() != Some(&line) {
                lines.push(line);
            }
            lines.drain(..lines.len().saturating_sub(MOST_LINES));
        };
        let file = private::file().read(true).create(true).open(&self.path);
        file.and_then(|file| rewrite(file, add)).map_err(|error| self.problem(&error))
    }

    /// Removes the thread's lines. A line of no known thread goes if the thread's records hold its
    /// text, or cannot be read. The messages would not do, since an agent can rewrite them.
    pub(crate) async fn forget(&self, store: &impl Journal) -> Result<(), Problem> {
        let records = match self.stored().iter().any(|line| line.thread.is_none()) {
            true => store.read(&self.thread, 0).await.ok().map(|all| json!(all).to_string()),
            false => None,
        };
        let stays = |line: &Line| match (&line.thread, &records) {
            (Some(thread), _) => *thread != self.thread,
            (None, Some(records)) => !records.contains(&json!(line.text.trim()).to_string()),
            (None, None) => false,
        };
        match private::file().read(true).open(&self.path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
            file => file.and_then(|file| rewrite(file, |lines| lines.retain(stays))),
        }
        .map_err(|error| self.problem(&error))
    }

    fn problem(&self, error: &io::Error) -> Problem {
        Problem::new("journal", format!("{} cannot be written: {error}", self.path.display()))
    }

    /// There is no file on first use.
    fn stored(&self) -> Vec<Line> {
        let lines = File::open(&self.path)
            .and_then(|file| FileExt::lock_shared(&file).and_then(|()| read(&file)));
        lines.unwrap_or_default()
    }
}

/// In place, so that it needs no room on the disk and leaves no second file.
fn rewrite(mut file: File, change: impl FnOnce(&mut Vec<Line>)) -> io::Result<()> {
    FileExt::lock(&file)?;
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
