//! Finding text in the names and the lines of files.

use std::io;

use countersign::Policy;
use serde_json::{Value, json};

use super::SEARCH_FILES;
use super::folder::{Folder, refusal};
use super::walk::Walk;

const RESULT_LIMIT: usize = 20;
const LINES_IN_A_FILE: usize = 5;
/// How many characters of a line are shown, and how many of those come before the match.
const EXCERPT: (usize, usize) = (160, 50);
const BYTE_LIMIT: u64 = 64 << 20;

struct Search<'a> {
    folder: &'a Folder,
    policy: &'a Policy,
    /// In lower case.
    text: String,
    results: Vec<String>,
    bytes_read: u64,
    has_more: bool,
    /// The files whose text a rule protects, or that cannot be read as text.
    unread: usize,
}

impl Folder {
    pub(super) fn check_search(&self, text: &str, path: &str) -> io::Result<()> {
        if text.trim().is_empty() {
            return Err(io::Error::other("text is empty; to see all names, use list_files"));
        }
        if !self.is_folder(path) {
            self.check_path(path.trim_end_matches('/'), true)?;
        }
        match self.is_hidden(path) {
            true => Err(refusal(path, "is hidden, and hidden files are never searched")),
            false => Ok(()),
        }
    }

    /// Ignores letter case. `path` is a folder or one file.
    pub(super) fn search(&self, text: &str, path: &str, policy: &Policy) -> io::Result<String> {
        self.check_search(text, path)?;
        let mut search = Search {
            folder: self,
            policy,
            text: text.trim().to_lowercase(),
            results: Vec::new(),
            bytes_read: 0,
            has_more: false,
            unread: 0,
        };
        if self.metadata(path).is_ok() {
            search.read(path);
            return Ok(search.report(false));
        }
        let mut walk = Walk::new(self, path, policy)?;
        let restriction = |path: &str| policy.restriction(SEARCH_FILES, &as_call(text, path));
        let answered = restriction(path);
        let (paths, kept_out): (Vec<_>, Vec<_>) = (&mut walk).partition(|path| {
            restriction(path).is_none_or(|rule| Some(&rule) == answered.as_ref())
        });
        search.results.extend(paths.iter().filter(|it| is_named(it, &search.text)).cloned());
        let mut files = paths.iter().filter(|path| !path.ends_with('/')).peekable();
        while let Some(path) = files.next_if(|_| search.has_room()) {
            search.read(path);
        }
        Ok(search.report(walk.is_partial || !kept_out.is_empty() || files.peek().is_some()))
    }
}

impl Search<'_> {
    fn has_room(&self) -> bool {
        self.results.len() <= RESULT_LIMIT && self.bytes_read < BYTE_LIMIT
    }

    fn read(&mut self, path: &str) {
        let file = self.folder.read_if_open(path, self.policy);
        self.bytes_read += file.as_ref().map_or(0, |it| it.metadata.len().min(1 << 20));
        let Some(text) = file.as_ref().and_then(|file| file.text().ok()) else {
            self.unread += 1;
            return;
        };
        // Asked for "wifi password", a model means a password in wifi.txt.
        let folded = path.to_lowercase();
        let (named, others): (Vec<_>, Vec<_>) =
            self.text.split_whitespace().partition(|word| folded.contains(word));
        let words = if others.is_empty() { named } else { others };
        let mut lines = text.lines().zip(1..).filter_map(|(line, number): (_, usize)| {
            let folded = line.to_lowercase();
            let first = words.first().filter(|_| words.iter().all(|it| folded.contains(it)))?;
            Some(format!("{path}:{number}: {}", excerpt(line.trim(), first)?))
        });
        self.results.extend(lines.by_ref().take(LINES_IN_A_FILE));
        self.has_more |= lines.next().is_some();
    }

    fn report(mut self, is_partial: bool) -> String {
        if self.has_more || self.results.len() > RESULT_LIMIT {
            self.results.truncate(RESULT_LIMIT);
            self.results.push("(There are more matches.)".into());
            return self.results.join("\n");
        }
        if self.results.is_empty() {
            self.results.push("No match.".into());
        }
        if is_partial {
            self.results.push("(Not every folder was searched.)".into());
        }
        if self.unread > 0 {
            self.results.push(format!("(Files searched by name only: {}.)", self.unread));
        }
        self.results.join("\n")
    }
}

/// The arguments of a search, for rules to judge.
pub(super) fn as_call(text: &str, path: &str) -> Value {
    json!({"text": text, "path": if path.is_empty() { "." } else { path }})
}

/// Models often write a name as `*.txt`.
fn is_named(path: &str, text: &str) -> bool {
    let name = path.trim_end_matches('/').rsplit('/').next().unwrap_or_default();
    let name = if text.contains('/') { path } else { name }.to_lowercase();
    let after = |rest: &'_ str, piece: &str| Some(rest.split_once(piece)?.1.to_owned());
    text.split('*').try_fold(name, |rest, piece| after(&rest, piece)).is_some()
}

fn excerpt(line: &str, text: &str) -> Option<String> {
    let (folded, (length, lead)) = (line.to_lowercase(), EXCERPT);
    // A letter may be longer in lower case.
    let mut before = folded.find(text)?;
    let is_before = |letter: &char| {
        let left = before.checked_sub(letter.to_lowercase().map(char::len_utf8).sum());
        left.inspect(|left| before = *left).is_some()
    };
    let at = line.chars().take_while(is_before).count();
    let all = line.chars().count();
    let skipped = at.saturating_sub(lead).min(all.saturating_sub(length));
    let dots = |is_cut| if is_cut { "..." } else { "" };
    let shown = String::from_iter(line.chars().skip(skipped).take(length));
    Some(format!("{}{shown}{}", dots(skipped > 0), dots(skipped + length < all)))
}
