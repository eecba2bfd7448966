//! Putting one question to the person.

use std::io;
use std::ops::ControlFlow::{self, Break, Continue};

use countersign::{Decision, Interrupt, InterruptKind};
use serde_json::Value;

use super::card::Card;
use super::keyboard::{Keyboard, Line};
use super::screen::Screen;
use super::type_ahead;
use crate::files::{Folder, WRITE_FILE};
use crate::visible;

const CHOICES: &str = "[y] allow  [n] deny  [e] edit: ";

pub(super) enum Reply {
    Decided(Decision),
    /// Ctrl-C: end the turn.
    Stop,
    /// Ctrl-D: end the turn and the chat.
    Leave,
}

pub(super) struct Prompt<'a> {
    pub(super) keyboard: &'a mut Keyboard,
    pub(super) screen: &'a mut Screen,
    pub(super) folder: &'a Folder,
    /// The last edit of this question, so that one which was refused need not be typed again.
    pub(super) draft: &'a mut Option<String>,
}

/// The typed line, or else returns from the function with the reply that a control key stands for.
macro_rules! typed {
    ($line:expr) => {
        match $line {
            Continue(text) => text,
            Break(reply) => return Ok(reply),
        }
    };
}

impl Prompt<'_> {
    pub(super) fn ask(&mut self, question: &Interrupt, more: usize) -> io::Result<Reply> {
        self.draw(question, None, more)?;
        let is_approval = question.kind() == InterruptKind::ToolApproval;
        if !self.keyboard.is_terminal() {
            self.screen.problem("Declined, as there is no terminal to ask at.")?;
            let denial = Decision::deny("Nobody can approve calls in this chat.");
            return Ok(Reply::Decided(if is_approval { denial } else { Decision::cancel() }));
        }
        if is_approval { self.approval(question, more) } else { self.answer(question) }
    }

    fn approval(&mut self, question: &Interrupt, more: usize) -> io::Result<Reply> {
        // The client gets the text as it was typed, and refuses what it cannot carry exactly.
        let mut edit: Option<String> = None;
        loop {
            let choice = typed!(self.fresh_line(CHOICES)?);
            match choice.trim().to_lowercase().as_str() {
                "y" | "yes" | "allow" => {
                    return Ok(Reply::Decided(
                        edit.map_or(Decision::approve(), Decision::edit_json),
                    ));
                }
                "n" | "no" | "deny" => {
                    let reason =
                        typed!(self.line("Why? (the model is told; Enter for no reason): ", "")?);
                    return Ok(Reply::Decided(Decision::deny(reason)));
                }
                "e" | "edit" => {
                    let mut text =
                        self.draft.take().unwrap_or_else(|| visible::json(&question.arguments()));
                    let value = loop {
                        text = typed!(self.line("Arguments: ", &text)?);
                        match serde_json::from_str(&text) {
                            Ok(value) => break value,
                            Err(error) => {
                                self.screen.problem(&format!("That is not JSON: {error}"))?
                            }
                        }
                    };
                    self.draw(question, Some(&value), more)?;
                    *self.draft = Some(text.clone());
                    edit = Some(text);
                }
                _ => self
                    .screen
                    .aside("Type y, n or e, then Enter. Ctrl-C declines everything that waits.")?,
            }
        }
    }

    fn answer(&mut self, question: &Interrupt) -> io::Result<Reply> {
        let text = loop {
            let text = typed!(self.fresh_line("Answer, or /cancel: ")?);
            if !text.trim().is_empty() {
                break text;
            }
        };
        let wanted = question.response_schema().and_then(|schema| schema["type"].as_str());
        let answer = match (text.trim(), wanted) {
            ("/cancel", _) => return Ok(Reply::Decided(Decision::cancel())),
            (text, Some("string")) => text.into(),
            ("y" | "yes", Some("boolean")) => true.into(),
            ("n" | "no", Some("boolean")) => false.into(),
            (text, _) => serde_json::from_str(text).unwrap_or_else(|_| Value::from(text)),
        };
        Ok(Reply::Decided(Decision::answer(answer)))
    }

    fn draw(&mut self, question: &Interrupt, edit: Option<&Value>, more: usize) -> io::Result<()> {
        let mut card = Card::new(question.tool().unwrap_or("The agent asks"), self.screen.width());
        if let Some(arguments) = edit.or(question.arguments()) {
            card.arguments(arguments);
            if question.is_remote() {
                card.warning("The agent runs this tool itself.");
            } else if question.tool() == Some(WRITE_FILE) {
                card.overwrite(self.folder, arguments);
            }
        } else if let Some(schema) = question.response_schema() {
            card.note(&format!("The answer must fit {}", visible::json(schema)));
        }
        if let Some(time) = question.expires_at() {
            card.note(&format!("This expires at {time}."));
        }
        if more > 0 {
            card.note(&format!("Questions after this one: {more}."));
        }
        let message = if edit.is_some() { "Run it as edited?" } else { question.message() };
        self.screen.print(&card.finish(message))
    }

    /// A line that was begun only after the question was in view.
    fn fresh_line(&mut self, prompt: &str) -> io::Result<ControlFlow<Reply, String>> {
        if type_ahead::discard()? {
            return Ok(Break(Reply::Stop));
        }
        self.line(prompt, "")
    }

    fn line(&mut self, prompt: &str, initial: &str) -> io::Result<ControlFlow<Reply, String>> {
        Ok(match self.keyboard.answer(prompt, initial)? {
            Line::Text(text) => Continue(text),
            Line::Interrupted => Break(Reply::Stop),
            Line::Ended => Break(Reply::Leave),
        })
    }
}
