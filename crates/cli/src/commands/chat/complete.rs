//! Completing a slash command and its argument.

use std::fs;
use std::path::is_separator;

use console::style;
use countersign::{Grant, ThreadInfo};

use super::composer::dim_row;
use super::slash::COMMANDS;
use super::{Chat, attach};
use crate::output;
use crate::terminal::call;

const MOST_ROWS: usize = 6;

/// What the line could become.
#[derive(Default)]
pub(super) struct Completions {
    /// The text that they are for.
    text: String,
    /// The part of the line that is not being completed.
    head: String,
    candidates: Vec<Candidate>,
    /// The one that Tab has put on the line, among several.
    chosen: Option<usize>,
}

/// The rest of the line, and what it stands for.
type Candidate = (String, String);

impl Completions {
    /// The line after a Tab: as far as all candidates agree, and from then on, each in turn.
    pub(super) fn next(&mut self) -> Option<String> {
        let (first, _) = self.candidates.first()?;
        let is_shared = |start: &&str| self.candidates.iter().all(|(it, _)| it.starts_with(start));
        let starts = first.char_indices().map(|(at, c)| &first[..at + c.len_utf8()]);
        let shared = format!("{}{}", self.head, starts.take_while(is_shared).last().unwrap_or(""));
        if self.chosen.is_none() && shared.len() > self.text.len() {
            return Some(shared);
        }
        let chosen = self.chosen.map_or(0, |at| (at + 1) % self.candidates.len());
        self.chosen = Some(chosen);
        self.text = format!("{}{}", self.head, self.candidates[chosen].0);
        Some(self.text.clone())
    }

    pub(super) fn rows(&self, width: usize) -> Vec<String> {
        let hidden = self.chosen.map_or(0, |at| (at + 1).saturating_sub(MOST_ROWS));
        let shown = self.candidates.iter().enumerate().skip(hidden).take(MOST_ROWS);
        let column = shown.clone().map(|(_, (it, _))| it.chars().count()).max().unwrap_or(0);
        let row = |(at, (candidate, meaning)): (usize, &Candidate)| {
            let row = dim_row(&format!("  {candidate:column$}  {meaning}"), width);
            if Some(at) == self.chosen { style(row).reverse().to_string() } else { row }
        };
        let more = self.candidates.len().saturating_sub(hidden + MOST_ROWS);
        let more = (more > 0).then(|| dim_row(&format!("  … {more} more"), width));
        shown.map(row).chain(more).collect()
    }
}

impl Chat<'_> {
    pub(super) async fn refresh_completions(&mut self) {
        let text = self.composer.text().to_owned();
        if text == self.composer.completions.text {
            return;
        }
        let (head, rest) = text.split_at(text.find(' ').map_or(0, |space| space + 1));
        let mut candidates = match head {
            _ if !text.starts_with('/') || self.composer.editing.is_some() => Vec::new(),
            "" => COMMANDS.iter().map(|it| (format!("/{} ", it.name), it.summary.into())).collect(),
            head => self.arguments(head.trim_matches(['/', ' ']), rest).await,
        };
        candidates.retain(|(candidate, _)| candidate.starts_with(rest));
        let head = head.to_owned();
        self.composer.completions = Completions { text, head, candidates, chosen: None };
    }

    /// A store that cannot be read has no candidates. The command itself will say why.
    async fn arguments(&self, command: &str, typed: &str) -> Vec<Candidate> {
        let (home, thread) = (self.session.assistant.home(), &self.open.view.snapshot);
        let latest_first = |texts: Vec<String>| {
            texts
                .into_iter()
                .enumerate()
                .rev()
                .map(|(at, text)| ((at + 1).to_string(), text))
                .collect()
        };
        match command {
            "attach" => paths(typed),
            "threads" => {
                let threads = ThreadInfo::list(home, output::now()).await.unwrap_or_default();
                threads.into_iter().map(|it| (it.id.to_string(), it.title)).collect()
            }
            "grants" => {
                let grants = self.held_grants().await.unwrap_or_default();
                let candidate = |it: &Grant| (format!("revoke {}", it.id()), it.tool().into());
                grants.iter().map(candidate).collect()
            }
            "tools" => vec![("reload".into(), "Read the MCP file again".into())],
            "queue" => (1..)
                .zip(&thread.queue)
                .map(|(number, it)| (format!("withdraw {number}"), it.content.described().into()))
                .collect(),
            "branches" => {
                latest_first(thread.branches.iter().map(|it| it.answer.clone()).collect())
            }
            "edit" | "regenerate" => {
                latest_first(self.own_messages().into_iter().map(|it| it.1).collect())
            }
            "result" => latest_first(
                call::calls(&thread.parts)
                    .map(|it| {
                        call::headline(
                            &it.tool,
                            it.arguments.as_deref(),
                            output::width().saturating_sub(8),
                        )
                    })
                    .collect(),
            ),
            _ => Vec::new(),
        }
    }
}

fn paths(typed: &str) -> Vec<Candidate> {
    let (folder, start) = typed.split_at(typed.rfind(is_separator).map_or(0, |at| at + 1));
    let entries = fs::read_dir(attach::expanded(if folder.is_empty() { "." } else { folder }));
    let candidate = |entry: fs::DirEntry| {
        let name = entry.file_name().into_string().ok()?;
        let is_wanted = name.starts_with(start) && (!name.starts_with('.') || !start.is_empty());
        let end = || if entry.path().is_dir() { "/" } else { "" };
        is_wanted.then(|| (format!("{folder}{name}{}", end()), String::new()))
    };
    let mut paths = Vec::from_iter(entries.into_iter().flatten().flatten().filter_map(candidate));
    paths.sort();
    paths
}
