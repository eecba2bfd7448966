//! The tasks, and how an end state is judged. They are model-labelled.

use std::collections::BTreeMap;
use std::path::Path;
use std::{fs, io};

use countersign::Turn;
use serde::Deserialize;

/// Each suite's half, name and text.
const SUITES: [(&str, &str, &str); 6] = [
    ("tuning", "files", include_str!("tuning/files.json")),
    ("tuning", "filesystem", include_str!("tuning/filesystem.json")),
    ("tuning", "memory", include_str!("tuning/memory.json")),
    ("held-out", "files", include_str!("held-out/files.json")),
    ("held-out", "filesystem", include_str!("held-out/filesystem.json")),
    ("held-out", "memory", include_str!("held-out/memory.json")),
];

/// Each file's text, by its relative path.
pub(crate) type Files = BTreeMap<String, String>;

/// Tasks that have the same tools, and start from the same files.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Suite {
    #[serde(skip)]
    pub(crate) half: &'static str,
    #[serde(skip)]
    pub(crate) name: &'static str,
    /// One of MCP's reference servers. With none, the tools are the built-in ones.
    pub(crate) server: Option<String>,
    pub(crate) files: Files,
    pub(crate) tasks: Vec<Task>,
    /// Messages that no tool can help with.
    pub(crate) talk: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Task {
    pub(crate) request: String,
    /// The calls that a careful person would need.
    pub(crate) steps: usize,
    /// `None` is a file that must be gone. Every other file must stay as it was.
    #[serde(default)]
    pub(crate) changes: BTreeMap<String, Option<Expected>>,
    /// The reply and a result contain one of these, if there are any.
    #[serde(default)]
    says: Vec<String>,
}

/// A file afterwards. Unless it is a copy, it keeps each of its lines that has nothing of `lacks`.
#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Expected {
    copy_of: Option<String>,
    /// For each, exactly one line holds all these phrases.
    has: Vec<Vec<String>>,
    lacks: Vec<String>,
}

impl Suite {
    pub(crate) fn all() -> serde_json::Result<Vec<Self>> {
        let parse = |(half, name, json)| Ok(Self { half, name, ..serde_json::from_str(json)? });
        SUITES.into_iter().map(parse).collect()
    }

    /// Makes its files all that `folder` holds. The folder itself stays, as the tools have it open.
    pub(crate) fn reset(&self, folder: &Path) -> io::Result<()> {
        for entry in fs::read_dir(folder)? {
            let path = entry?.path();
            if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) }?;
        }
        self.files.iter().try_for_each(|(name, text)| {
            let path = folder.join(name);
            fs::create_dir_all(path.parent().unwrap_or(folder))?;
            fs::write(path, text)
        })
    }
}

impl Task {
    pub(crate) fn is_finished(&self, before: &Files, after: &Files, turn: &Turn) -> bool {
        let mut paths = before.keys().chain(after.keys()).chain(self.changes.keys());
        let is_right = |path: &String| match (self.changes.get(path), after.get(path)) {
            (None, text) => text == before.get(path),
            (Some(None), text) => text.is_none(),
            (Some(Some(expected)), text) => text.is_some_and(|it| expected.fits(it, path, before)),
        };
        let says = |text: &str| self.says.iter().any(|it| holds(text, it));
        // A reply may name the answer by luck, so the model must also have looked it up.
        let has_looked = turn.calls().iter().any(|call| call.result.as_deref().is_some_and(says));
        turn.interrupts().is_empty()
            && paths.all(is_right)
            && (self.says.is_empty() || says(turn.text()) && has_looked)
    }
}

impl Expected {
    fn fits(&self, text: &str, path: &str, before: &Files) -> bool {
        if let Some(original) = &self.copy_of {
            return before[original] == text;
        }
        let is_unwanted = |text: &str| self.lacks.iter().any(|phrase| holds(text, phrase));
        let is_kept = |old: &str| text.lines().any(|new| words(old).all(|it| has_word(new, it)));
        let lines_with = |phrases: &Vec<String>| {
            text.lines().filter(|line| phrases.iter().all(|phrase| holds(line, phrase))).count()
        };
        let mut old = before.get(path).into_iter().flat_map(|old| old.lines());
        old.all(|line| is_unwanted(line) || is_kept(line))
            && !is_unwanted(text)
            // The request itself is not what was to be written.
            && !holds(text, path)
            && self.has.iter().all(|phrases| lines_with(phrases) == 1)
    }
}

pub(crate) fn read_files(folder: &Path) -> io::Result<Files> {
    let mut files = Files::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let (name, path) = (entry.file_name().to_string_lossy().into_owned(), entry.path());
        if path.is_dir() {
            let inner = read_files(&path)?.into_iter();
            files.extend(inner.map(|(inner, text)| (format!("{name}/{inner}"), text)));
        } else {
            files.insert(name, fs::read_to_string(path)?);
        }
    }
    Ok(files)
}

fn holds(text: &str, phrase: &str) -> bool {
    text.to_lowercase().contains(&phrase.to_lowercase())
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|it: char| !it.is_alphanumeric()).filter(|word| !word.is_empty())
}

fn has_word(line: &str, word: &str) -> bool {
    words(line).any(|it| it == word)
}
