//! Filling in a form, or agreeing to visit a page, one typed line at a time. The caller does all
//! the reading and printing.

mod field;
mod fields;
mod sheet;
#[cfg(test)]
mod tests;
mod visit;

use countersign::{Choice, Decision, Interrupt, InterruptKind};

use fields::Fields;
use sheet::Sheet;
use visit::Visit;

/// A question that takes more than one line to answer.
pub(crate) struct Form {
    body: Body,
    /// An agent's question can only be dismissed.
    can_decline: bool,
}

enum Body {
    Fields(Box<Fields>),
    Visit(Visit),
}

/// What to print, and the prompt for the next line. Both are safe for a terminal.
#[derive(Debug, PartialEq)]
pub(crate) struct Page {
    pub(crate) text: String,
    pub(crate) prompt: String,
}

/// What a typed line leads to.
#[derive(Debug, PartialEq)]
pub(crate) enum Step {
    Show(Page),
    /// The person asked for this `http` or `https` URL to be opened. Show the page after that.
    Open(String, Page),
    Done(Decision),
}

impl Form {
    /// The form and its first page, for a tool's question or an agent's that has a flat schema.
    pub(crate) fn new(question: &Interrupt, width: usize) -> Option<(Self, Page)> {
        let can_decline = question.card().choices.contains(&Choice::Deny);
        let body = match (question.kind(), question.url(), question.response_schema()) {
            (InterruptKind::Elicitation, Some(url), _) => Body::Visit(Visit::new(url, width)),
            (InterruptKind::Elicitation | InterruptKind::Agent, _, Some(schema)) => {
                let fields = Fields::new(schema, can_decline, width)?;
                (can_decline || fields.is_flat()).then(|| Body::Fields(Box::new(fields)))?
            }
            _ => return None,
        };

        let mut sheet = Sheet::new(width);
        sheet.title(&match (question.server(), question.tool()) {
            (Some(server), Some(tool)) => format!("The server {server} asks, during {tool}"),
            (None, Some(tool)) => format!("The tool {tool} asks"),
            (_, None) => "The agent asks".to_owned(),
        });
        sheet.text(question.message());
        if let Some(time) = question.expires_at() {
            sheet.note(&format!("This expires at {time}."));
        }
        let page = match &body {
            Body::Fields(fields) => fields.first_page(sheet),
            Body::Visit(visit) => visit.first_page(sheet),
        };
        Some((Self { body, can_decline }, page))
    }

    /// Takes the line that was typed at the last page's prompt. After a decision that the client
    /// refuses, the form is still at its last page, with all its answers.
    pub(crate) fn take(&mut self, line: &str) -> Step {
        match (line.trim(), &mut self.body) {
            ("/cancel" | "/dismiss", _) => Step::Done(Decision::cancel()),
            ("/decline", _) if self.can_decline => Step::Done(Decision::deny("")),
            ("/decline", _) => Step::Done(Decision::cancel()),
            (line, Body::Fields(fields)) => fields.take(line),
            (line, Body::Visit(visit)) => visit.take(line),
        }
    }
}

/// Hands the URL of a [`Step::Open`] to the person's browser.
pub(crate) fn open_in_browser(url: &str) -> Result<(), String> {
    open::that_detached(url)
        .map_err(|_| "No browser could be started. Copy the URL into one.".into())
}
