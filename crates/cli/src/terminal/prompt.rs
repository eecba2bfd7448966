//! Putting a thread's open questions to the person.

mod approval;
mod batch;
mod edit;

use std::collections::HashMap;
use std::io;

use console::Style;
use countersign::protocol::InterruptId;
use countersign::{Card, Decision, Interrupt, InterruptKind, Submission, Tool};
use serde::de::IgnoredAny;

use super::form::{self, Form, Step};
use super::keyboard::{Keyboard, Line};
use super::pager::Pager;
use super::screen::Screen;
use super::wrap::wrapped;
use super::{call, canvas, card};
use crate::output;

/// The rows that a card's keys and hints may take.
const PROMPT_ROWS: usize = 5;

pub(crate) enum Reply {
    Decided(Vec<Submission>),
    /// A slash command was typed in place of an answer.
    Command(String),
    /// It was decided elsewhere, or expired.
    Closed,
    /// Ctrl-C or Esc: end the turn.
    Stop,
    /// Ctrl-D: leave it waiting.
    Leave,
}

/// What was typed for a question, so that an answer which was refused need not be typed again.
#[derive(Default)]
pub(crate) struct Draft {
    edit: edit::Edits,
    /// With its latest prompt.
    form: Option<(Form, String)>,
    is_in_overview: bool,
}

pub(crate) struct Prompt<'a> {
    pub(crate) keyboard: &'a mut Keyboard,
    pub(crate) screen: &'a mut Screen,
    /// To see what a tool would do with other arguments.
    pub(crate) tools: &'a [Tool],
    /// Those that are open. There is at least one, and the first is asked.
    pub(crate) questions: &'a [Interrupt],
}

/// Why asking ends without a decision.
enum Exit {
    Command(String),
    Stop,
    Leave,
    Error(io::Error),
}

impl From<io::Error> for Exit {
    fn from(error: io::Error) -> Self {
        Self::Error(error)
    }
}

impl Prompt<'_> {
    pub(crate) async fn ask(
        &mut self,
        drafts: &mut HashMap<InterruptId, Draft>,
    ) -> io::Result<Reply> {
        match self.decide(drafts).await {
            Ok(decisions) => Ok(Reply::Decided(decisions)),
            Err(Exit::Command(line)) => Ok(Reply::Command(line)),
            Err(Exit::Stop) => Ok(Reply::Stop),
            Err(Exit::Leave) => Ok(Reply::Leave),
            Err(Exit::Error(error)) => Err(error),
        }
    }

    async fn decide(
        &mut self,
        drafts: &mut HashMap<InterruptId, Draft>,
    ) -> Result<Vec<Submission>, Exit> {
        let question = &self.questions[0];
        let is_approval = question.kind() == InterruptKind::ToolApproval || question.is_yes_or_no();
        if !self.keyboard.is_terminal() {
            self.draw(&question.card()).await?;
            self.screen.problem("Declined, as there is no terminal to ask at.")?;
            let denial = Decision::deny("Nobody can approve calls in this chat.");
            return Ok(self.only(if is_approval { denial } else { Decision::cancel() }));
        }
        self.overview(drafts)?;
        let draft = drafts.entry(question.id().clone()).or_default();
        if is_approval {
            return self.approval(&mut draft.edit).await;
        }
        if draft.form.is_none()
            && let Some((form, page)) = Form::new(question, output::width())
        {
            // A form's own page does not show the call that the agent asks about.
            if question.is_remote() && question.arguments().is_some() {
                self.draw(&question.card()).await?;
            }
            self.screen.print(&page.text)?;
            draft.form = Some((form, page.prompt));
        }
        let decision = match &mut draft.form {
            Some((form, prompt)) => self.fill(form, prompt).await?,
            None => self.answer(question).await?,
        };
        Ok(self.only(decision))
    }

    async fn fill(&mut self, form: &mut Form, prompt: &mut String) -> Result<Decision, Exit> {
        self.rest().await?;
        loop {
            let Some(line) = self.line(&[], prompt, "").await? else { continue };
            let page = match form.take(&line) {
                Step::Done(decision) => return Ok(decision),
                Step::Show(page) => page,
                Step::Open(url, page) => {
                    form::open_in_browser(&url).or_else(|problem| self.screen.problem(&problem))?;
                    page
                }
            };
            self.screen.print(&page.text)?;
            *prompt = page.prompt;
        }
    }

    async fn answer(&mut self, question: &Interrupt) -> Result<Decision, Exit> {
        let reminder = self.draw(&question.card()).await?;
        let wanted = question.response_schema().and_then(|schema| schema["type"].as_str());
        let is_json = |text: &str| serde_json::from_str::<IgnoredAny>(text).is_ok();
        loop {
            self.rest().await?;
            let text = self.line(&reminder, "Answer, or /cancel: ", "").await?.unwrap_or_default();
            let text = text.trim();
            return Ok(match (&*text.to_lowercase(), wanted) {
                ("", _) => continue,
                ("/cancel", _) => Decision::cancel(),
                ("y" | "yes", Some("boolean")) => Decision::answer(true),
                ("n" | "no", Some("boolean")) => Decision::answer(false),
                ("n" | "no", None) => match self.plain_no(question, text).await? {
                    Some(decision) => decision,
                    None => continue,
                },
                _ if wanted != Some("string") && is_json(text) => Decision::answer_json(text),
                _ => Decision::answer(text),
            });
        }
    }

    /// An agent that only tests whether it got an answer takes the text "no" for a yes.
    async fn plain_no(
        &mut self,
        question: &Interrupt,
        text: &str,
    ) -> Result<Option<Decision>, Exit> {
        let (label, no) = match question.kind() {
            InterruptKind::ToolResult => ("No result: decline the call", Decision::deny("")),
            _ => ("false", Decision::answer(false)),
        };
        let as_text = format!("The text \"{text}\", which some agents take for a yes");
        self.menu("The agent did not say what it takes. Send:", [label.to_owned(), as_text])?;
        Ok(self.choose(2).await?.map(|at| if at == 0 { no } else { Decision::answer(text) }))
    }

    async fn draw(&mut self, card: &Card) -> Result<Vec<String>, Exit> {
        self.draw_call(card, self.questions[0].arguments()).await
    }

    /// Shows all of the first question's card. If its top has scrolled away, this gives the rows
    /// that repeat what it is about.
    async fn draw_call(
        &mut self,
        card: &Card,
        arguments: Option<&serde_json::Value>,
    ) -> Result<Vec<String>, Exit> {
        let more = self.questions.len() - 1;
        let note = (more > 0).then(|| format!("Questions after this one: {more}."));
        let rows = card::rows(card, note.as_deref());
        let width = output::width();
        let headline = call::headline(card.title.as_str(), arguments, 2 * width.saturating_sub(4));
        let reminder = wrapped(&format!("» {headline}"), width, "  ", &Style::new().bold());
        self.screen.gap()?;
        self.page(&rows, &reminder).await?;
        Ok(if rows.len() + PROMPT_ROWS > canvas::height() { reminder } else { Vec::new() })
    }

    /// It returns only once every row has been printed.
    async fn page(&mut self, rows: &[String], heading: &[String]) -> Result<(), Exit> {
        let mut pager =
            Pager { keyboard: self.keyboard, screen: self.screen, heading, is_for_consent: true };
        match pager.show(rows).await? {
            None => Ok(()),
            Some(Line::Ended) => Err(Exit::Leave),
            Some(_) => Err(Exit::Stop),
        }
    }

    /// The next line is then one that was begun only after the question was in view.
    async fn rest(&mut self) -> Result<(), Exit> {
        if self.keyboard.discard().await? { Err(Exit::Stop) } else { Ok(()) }
    }

    /// `None` at Esc.
    async fn line(
        &mut self,
        heading: &[String],
        prompt: &str,
        initial: &str,
    ) -> Result<Option<String>, Exit> {
        match self.keyboard.line(self.screen, heading, prompt, initial).await? {
            Line::Text(text) => Ok(Some(text)),
            Line::Escaped => Ok(None),
            Line::Interrupted => Err(Exit::Stop),
            Line::Ended => Err(Exit::Leave),
        }
    }

    fn only(&self, decision: Decision) -> Vec<Submission> {
        vec![(self.questions[0].id().clone(), decision).into()]
    }

    /// Prints numbered choices under a heading. All of it is safe.
    fn menu(&mut self, heading: &str, choices: impl IntoIterator<Item = String>) -> io::Result<()> {
        let (width, plain) = (output::width(), Style::new());
        let mut rows = wrapped(heading, width, "", &plain);
        for (number, choice) in (1..).zip(choices) {
            rows.extend(wrapped(&format!("{number:>3}  {choice}"), width, "     ", &plain));
        }
        self.screen.rows(&rows)
    }

    /// The position of the choice, or `None` to go back.
    async fn choose(&mut self, choices: usize) -> Result<Option<usize>, Exit> {
        let typed = self.line(&[], "Number, or Enter to go back: ", "").await?.unwrap_or_default();
        Ok(typed
            .trim()
            .parse()
            .ok()
            .filter(|it| (1..=choices).contains(it))
            .map(|it: usize| it - 1))
    }
}
