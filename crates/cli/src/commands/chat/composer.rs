//! The message that is being written: its text, its attachments, and the lines typed before it.

use console::Style;
use countersign::SafeText;
use countersign::protocol::{Content, ContentPart, MessageId};
use countersign_app::{History, Problem};
use termina::event::KeyCode;

use super::complete::Completions;
use super::slash::Typed;
use crate::output;
use crate::terminal::{self, Input, Key, Live};

pub(super) struct Composer {
    input: Input,
    pub(super) attachments: Vec<ContentPart>,
    /// The earlier message that this one is to replace.
    pub(super) editing: Option<MessageId>,
    pub(super) completions: Completions,
    /// Where typed lines are saved, as long as that works.
    pub(super) history: Option<History>,
    /// The oldest first.
    earlier: Vec<String>,
    /// The position of the earlier line that is shown, and the text that it has displaced.
    recalled: Option<(usize, String)>,
}

impl Composer {
    pub(super) fn new(history: Option<History>) -> Self {
        Self {
            input: Input::default(),
            attachments: Vec::new(),
            editing: None,
            completions: Completions::default(),
            earlier: history.as_ref().map(History::lines).unwrap_or_default(),
            history,
            recalled: None,
        }
    }

    pub(super) fn text(&self) -> &str {
        self.input.text()
    }

    pub(super) fn set_text(&mut self, text: &str) {
        self.input = Input::new(text);
    }

    pub(super) fn take_text(&mut self) -> String {
        self.recalled = None;
        std::mem::take(&mut self.input).text().to_owned()
    }

    /// The text with the attachments.
    pub(super) fn message(&self, text: &str) -> Content {
        let words = (!text.is_empty()).then(|| ContentPart::text(text));
        match self.attachments.is_empty() {
            true => text.into(),
            false => Content::Parts(words.into_iter().chain(self.attachments.clone()).collect()),
        }
    }

    /// Up brings the text back, though it is not saved.
    pub(super) fn discard(&mut self) {
        let text = self.take_text();
        self.earlier.extend(Some(text).filter(|text| !text.is_empty()));
        self.editing = None;
    }

    /// Returns whether the key meant anything here.
    pub(super) fn edit(&mut self, key: &Key) -> bool {
        match key {
            key if self.input.edit(key) => {}
            Key::Plain(KeyCode::Up) | Key::Control(KeyCode::Char('p')) => self.recall_older(false),
            Key::Control(KeyCode::Char('r')) => self.recall_older(true),
            Key::Plain(KeyCode::Down) | Key::Control(KeyCode::Char('n')) => self.recall_newer(),
            _ => return false,
        }
        true
    }

    pub(super) fn complete(&mut self) {
        if let Some(text) = self.completions.next() {
            self.set_text(&text);
        }
    }

    /// It fails once at most, and then saves no more lines.
    pub(super) fn remember(&mut self, line: &str) -> Result<(), Problem> {
        if line.trim().is_empty() {
            return Ok(());
        }
        self.earlier.pop_if(|last| last == line);
        self.earlier.push(line.into());
        // A command can hold a credential, or the name of a thread that is later deleted.
        let is_message = matches!(Typed::parse(line), Typed::Message(_));
        let saved = self
            .history
            .as_ref()
            .filter(|_| is_message)
            .map_or(Ok(()), |history| history.add(line));
        saved.inspect_err(|_| self.history = None)
    }

    pub(super) fn draw(&self, width: usize) -> Live {
        let mut live = self.input.draw("> ", width, terminal::height() / 2);
        live.rows.extend(self.completions.rows(width));
        let editing = self.editing.as_ref().map(|_| "Enter sends the edit; Esc drops it.".into());
        let attached = self.attachments.iter().map(|part| format!("+ {}", part.description()));
        live.below(editing.into_iter().chain(attached).map(|text| dim_row(&text, width)))
    }

    /// With `searches`, only a line that holds the text which was being typed will do.
    fn recall_older(&mut self, searches: bool) {
        let (at, typed) = self.recalled.clone().unwrap_or((self.earlier.len(), self.text().into()));
        let fits = |line: &String| !searches || line.contains(&typed);
        if let Some(at) = self.earlier[..at].iter().rposition(fits) {
            self.input = Input::new(&self.earlier[at]);
            self.recalled = Some((at, typed));
        }
    }

    fn recall_newer(&mut self) {
        let Some((at, typed)) = self.recalled.take() else { return };
        self.input = Input::new(self.earlier.get(at + 1).unwrap_or(&typed));
        self.recalled = (at + 1 < self.earlier.len()).then_some((at + 1, typed));
    }
}

/// The start of any text, as one safe row.
pub(super) fn dim_row(text: &str, width: usize) -> String {
    let text = SafeText::new(output::shortened(text, width).trim_end());
    Style::new().dim().apply_to(console::truncate_str(text.as_str(), width, "…")).to_string()
}
