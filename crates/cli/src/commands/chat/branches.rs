//! `/regenerate`, `/edit` and `/branches`.

use countersign::protocol::{Content, ContentPart, Message, MessageId};
use countersign::{BoxError, Branch};

use super::Chat;
use super::composer::dim_row;
use super::slash::numbered;
use crate::output;

impl Chat<'_> {
    pub(super) fn regenerate(&mut self, number: &str) -> Result<(), BoxError> {
        self.ensure_idle()?;
        let (message, text) = self.own_message(number)?;
        self.session
            .screen
            .print(&dim_row(&format!("Answering again: {text}"), output::width()))?;
        self.begin_turn(|chat| async move { chat.regenerate_from(message).await })
    }

    pub(super) fn edit(&mut self, words: &str) -> Result<(), BoxError> {
        self.ensure_idle()?;
        let (first, rest) = words.split_once(char::is_whitespace).unwrap_or((words, ""));
        let is_number = first.chars().all(|c| c.is_ascii_digit());
        let (number, new) = if is_number { (first, rest.trim_start()) } else { ("", words) };
        let (message, old) = self.own_message(number)?;
        if !new.is_empty() {
            return self.send_edit(message, new);
        }
        if !self.keyboard.has_keys() {
            return Err("Give the new text too, as in /edit What about Tuesday?".into());
        }
        self.composer.set_text(&old);
        self.composer.editing = Some(message);
        Ok(())
    }

    /// Files that were attached meanwhile take the place of the message's own.
    pub(super) fn send_edit(&mut self, message: MessageId, text: &str) -> Result<(), BoxError> {
        if text.is_empty() {
            return Err("The message is unchanged, since an edit cannot be empty.".into());
        }
        let content = self.take_message(text);
        self.echo(&content)?;
        self.begin_turn(|chat| async move { chat.edit(message, content).await })
    }

    pub(super) fn branches(&mut self, number: &str) -> Result<(), BoxError> {
        let branches = &self.open.view.snapshot.branches;
        if number.is_empty() {
            let entries = Vec::from_iter(branches.iter().map(entry));
            self.list(&entries, "There is no branch yet.")?;
            return Ok(self
                .session
                .screen
                .note("/branches N switches. /regenerate and /edit start one.")?);
        }
        self.ensure_idle()?;
        let number = numbered(branches, number, "branch")?.number;
        let turn = self.session.follow(self.session.chat.clone().switch_branch(number))??;
        self.catch_up()?;
        self.open.status = turn.status().clone();
        self.session.screen.note(&format!("This is branch {number}."))?;
        self.recap()?;
        self.settle(Ok(turn))
    }

    /// The person's messages on this branch, each with its words.
    pub(super) fn own_messages(&self) -> Vec<(MessageId, String)> {
        let own = |message: &Message| match message {
            Message::User(user) => Some((message.id().clone(), words(&user.content))),
            _ => None,
        };
        self.open.view.snapshot.messages.iter().filter_map(own).collect()
    }

    /// With no number, the latest.
    fn own_message(&self, number: &str) -> Result<(MessageId, String), BoxError> {
        let messages = self.own_messages();
        let last = messages.len().to_string();
        Ok(numbered(&messages, if number.is_empty() { &last } else { number }, "message")?.clone())
    }
}

/// What the person typed, without the files.
pub(super) fn words(content: &Content) -> String {
    let Content::Parts(parts) = content else { return content.text().into_owned() };
    let typed = parts.iter().filter(|part| !is_attachment(part));
    typed.filter_map(ContentPart::readable).collect()
}

pub(super) fn is_attachment(part: &ContentPart) -> bool {
    part.name().is_some() || part.source().is_some()
}

fn entry(branch: &Branch) -> (String, String) {
    let Branch { number, prompt, answer, .. } = branch;
    let model = branch.model.as_ref().map(|model| format!(" ({model})")).unwrap_or_default();
    let mark = if branch.current { '*' } else { ' ' };
    (format!("{mark} {number}"), format!("{prompt} → {answer}{model}"))
}
