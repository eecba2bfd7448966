//! Putting one question to the person.

use std::io;
use std::ops::ControlFlow::{self, Break, Continue};

use countersign::protocol::exact;
use countersign::{Decision, Interrupt, InterruptKind, Preview, Scope};
use serde::de::IgnoredAny;
use serde_json::Value;

use super::card::Card;
use super::form::{self, Form, Step};
use super::keyboard::{Keyboard, Line};
use super::screen::Screen;
use super::type_ahead;
use crate::{output, visible};

const CHOICES: &str = "[y] allow  [n] deny  [e] edit: ";
const CHOICES_WITH_ALWAYS: &str = "[y] allow  [n] deny  [e] edit  [a] always: ";
const SCOPES: &str = "\
Allow this call, and from now on this tool
  1  in this thread, with exactly these arguments
  2  in this thread, with any arguments
  3  in every thread, with exactly these arguments
  4  in every thread, with any arguments";

pub(crate) enum Reply {
    Decided(Decision),
    /// It was decided elsewhere, or expired.
    Closed,
    /// Ctrl-C: end the turn.
    Stop,
    /// Ctrl-D: leave it waiting.
    Leave,
}

/// What was typed for a question, so that an answer which was refused need not be typed again.
#[derive(Default)]
pub(crate) struct Draft {
    edit: Option<String>,
    /// With its latest prompt.
    form: Option<(Form, String)>,
}

pub(crate) struct Prompt<'a> {
    pub(crate) keyboard: &'a mut Keyboard,
    pub(crate) screen: &'a mut Screen,
    /// What the question's tool would do with other arguments.
    pub(crate) preview: &'a dyn Fn(&Value) -> Option<Preview>,
    pub(crate) is_closed: &'a mut dyn FnMut() -> bool,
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
    pub(crate) fn ask(
        &mut self,
        question: &Interrupt,
        more: usize,
        draft: &mut Draft,
    ) -> io::Result<Reply> {
        let is_approval = question.kind() == InterruptKind::ToolApproval;
        if !self.keyboard.is_terminal() {
            self.draw(Card::of(question), question.message(), more)?;
            self.screen.problem("Declined, as there is no terminal to ask at.")?;
            let denial = Decision::deny("Nobody can approve calls in this chat.");
            return Ok(Reply::Decided(if is_approval { denial } else { Decision::cancel() }));
        }
        if draft.form.is_none()
            && let Some((form, page)) = Form::new(question, output::width())
        {
            self.screen.print(&page.text)?;
            draft.form = Some((form, page.prompt));
        }
        if let Some((form, prompt)) = &mut draft.form {
            return self.fill(form, prompt);
        }
        self.draw(Card::of(question), question.message(), more)?;
        match is_approval {
            true => self.approval(question, more, &mut draft.edit),
            false => self.answer(question),
        }
    }

    fn approval(
        &mut self,
        question: &Interrupt,
        more: usize,
        draft: &mut Option<String>,
    ) -> io::Result<Reply> {
        let mut approval = Decision::approve();
        let choices = if question.is_grantable() { CHOICES_WITH_ALWAYS } else { CHOICES };
        loop {
            match typed!(self.fresh_line(choices)?).trim().to_lowercase().as_str() {
                "y" | "yes" | "allow" => return Ok(Reply::Decided(approval)),
                "a" | "always" if question.is_grantable() => {
                    self.screen.print(SCOPES)?;
                    let scope = match typed!(self.line("Number, or Enter to go back: ")?).trim() {
                        "1" => Scope::thread().exact_arguments(),
                        "2" => Scope::thread(),
                        "3" => Scope::everywhere().exact_arguments(),
                        "4" => Scope::everywhere(),
                        _ => continue,
                    };
                    return Ok(Reply::Decided(approval.always(scope)));
                }
                "n" | "no" | "deny" => {
                    let why = typed!(self.line("Why? (the model is told; Enter for no reason): ")?);
                    return Ok(Reply::Decided(Decision::deny(why)));
                }
                "e" | "edit" => {
                    let mut text =
                        draft.take().unwrap_or_else(|| visible::json(&question.arguments()));
                    let value = loop {
                        text = typed!(flow(self.keyboard.answer("Arguments: ", &text)?));
                        match exact::parse(&text) {
                            Ok(value) => break value,
                            Err(problem) => {
                                self.screen.problem(&format!("That cannot be used: {problem}"))?
                            }
                        }
                    };
                    let preview = (self.preview)(&value);
                    let card = Card::of_call(question, Some(&value), preview.as_ref());
                    self.draw(card, "Run it as edited?", more)?;
                    *draft = Some(text);
                    approval = preview.iter().fold(Decision::edit(value), Decision::previewed);
                }
                _ => self.screen.aside(
                    "Type a letter, then Enter. Ctrl-C declines all that waits; Ctrl-D keeps it for later.",
                )?,
            }
        }
    }

    fn fill(&mut self, form: &mut Form, prompt: &mut String) -> io::Result<Reply> {
        let mut line = typed!(self.fresh_line(prompt)?);
        loop {
            let page = match form.take(&line) {
                Step::Done(decision) => return Ok(Reply::Decided(decision)),
                Step::Show(page) => page,
                Step::Open(url, page) => {
                    form::open_in_browser(&url).or_else(|problem| self.screen.problem(&problem))?;
                    page
                }
            };
            self.screen.print(&page.text)?;
            *prompt = page.prompt;
            line = typed!(self.line(prompt)?);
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
        let is_json = |text| serde_json::from_str::<IgnoredAny>(text).is_ok();
        Ok(Reply::Decided(match (text.trim(), wanted) {
            ("/cancel", _) => Decision::cancel(),
            ("y" | "yes", Some("boolean")) => Decision::answer(true),
            ("n" | "no", Some("boolean")) => Decision::answer(false),
            (text, _) if wanted != Some("string") && is_json(text) => Decision::answer_json(text),
            (text, _) => Decision::answer(text),
        }))
    }

    fn draw(&mut self, mut card: Card, message: &str, more: usize) -> io::Result<()> {
        if more > 0 {
            card.note(&format!("Questions after this one: {more}."));
        }
        self.screen.print(&card.finish(message))
    }

    /// A line that was begun only after the question was in view.
    fn fresh_line(&mut self, prompt: &str) -> io::Result<ControlFlow<Reply, String>> {
        if type_ahead::discard()? {
            return Ok(Break(Reply::Stop));
        }
        self.line(prompt)
    }

    fn line(&mut self, prompt: &str) -> io::Result<ControlFlow<Reply, String>> {
        let read = || self.keyboard.answer(prompt, "");
        Ok(type_ahead::unless_over(prompt, &mut self.is_closed, read)?
            .map_or(Break(Reply::Closed), flow))
    }
}

fn flow(line: Line) -> ControlFlow<Reply, String> {
    match line {
        Line::Text(text) => Continue(text),
        Line::Interrupted => Break(Reply::Stop),
        Line::Ended => Break(Reply::Leave),
    }
}
