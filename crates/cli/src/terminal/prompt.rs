//! Putting one question to the person.

use std::io;
use std::ops::ControlFlow::{self, Break, Continue};
use std::pin::Pin;

use countersign::protocol::exact;
use countersign::{Card, Choice, Decision, Interrupt, InterruptKind, Preview, Scope};
use serde::de::IgnoredAny;
use serde_json::Value;

use super::card;
use super::form::{self, Form, Step};
use super::keyboard::{Keyboard, Line};
use super::screen::Screen;
use super::type_ahead;
use crate::output;

const KEYS: [(Choice, &str); 4] = [
    (Choice::Approve, "[y] allow"),
    (Choice::Deny, "[n] deny"),
    (Choice::Edit, "[e] edit"),
    (Choice::Always, "[a] always"),
];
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
    /// Ends when the question is no longer open.
    pub(crate) closed: Pin<&'a mut dyn Future<Output = ()>>,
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
        let card = question.card();
        let is_approval = card.kind == InterruptKind::ToolApproval;
        if !self.keyboard.is_terminal() {
            self.draw(&card, more)?;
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
        self.draw(&card, more)?;
        match is_approval {
            true => self.approval(question, &card, more, &mut draft.edit),
            false => self.answer(question),
        }
    }

    fn approval(
        &mut self,
        question: &Interrupt,
        card: &Card,
        more: usize,
        draft: &mut Option<String>,
    ) -> io::Result<Reply> {
        let mut approval = Decision::approve();
        let takes = |choice| card.choices.contains(&choice);
        let keys = KEYS.iter().filter(|(choice, _)| takes(*choice)).map(|(_, key)| *key);
        let keys = Vec::from_iter(keys).join("  ") + ": ";
        loop {
            match typed!(self.fresh_line(&keys)?).trim().to_lowercase().as_str() {
                "y" | "yes" | "allow" => return Ok(Reply::Decided(approval)),
                "a" | "always" if takes(Choice::Always) => {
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
                "e" | "edit" if takes(Choice::Edit) => {
                    let mut text =
                        draft.take().unwrap_or_else(|| output::json_text(&question.arguments()));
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
                    self.draw(&card.clone().edited(&value, preview.as_ref()), more)?;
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

    fn draw(&mut self, card: &Card, more: usize) -> io::Result<()> {
        let note = (more > 0).then(|| format!("Questions after this one: {more}."));
        self.screen.print(&card::draw(card, note.as_deref()))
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
        Ok(type_ahead::unless_over(prompt, self.closed.as_mut(), read)?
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
