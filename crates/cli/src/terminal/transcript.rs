//! A thread's parts, as a person reads them.

use console::style;
use countersign::{Authority, CallPart, CallResult, Cause, Part, Role, SafeText, safe_prose};

use crate::{output, report};

/// The parts with no ids, and with one line for each fact about a call.
pub(crate) fn transcript(parts: &[Part]) -> String {
    Transcript::default().draw(parts)
}

/// Every line that someone else wrote has a margin, so that no text can pose as another's.
#[derive(Default)]
pub(crate) struct Transcript {
    has_ids: bool,
    is_whole: bool,
    pub(crate) has_shortened: bool,
}

impl Transcript {
    /// Heads each message with its id and its model.
    pub(crate) fn with_ids(is_whole: bool) -> Self {
        Self { has_ids: true, is_whole, has_shortened: false }
    }

    pub(crate) fn draw(&mut self, parts: &[Part]) -> String {
        let mut lines = Vec::new();
        for message in parts.chunk_by(|one, next| one.message_id() == next.message_id()) {
            let drawn = Vec::from_iter(message.iter().flat_map(|part| self.part(part)));
            if self.has_ids && !drawn.is_empty() {
                let model = message.iter().find_map(model_of).unwrap_or_default();
                let heading = format!("[{}] {model}", message[0].message_id());
                lines.push(style(SafeText::new(heading.trim_end())).dim().to_string());
            }
            lines.extend(drawn);
        }
        lines.join("\n")
    }

    fn part(&mut self, part: &Part) -> Vec<String> {
        let said = |first: &str, text: &str| {
            format!("{first}{}", safe_prose(text.trim_end()).replace('\n', "\n  "))
        };
        match part {
            Part::Text { role: Role::User, text, .. } => {
                vec![style(said("> ", text)).bold().to_string()]
            }
            Part::Text { role: Role::Assistant, text, .. } if !text.trim().is_empty() => {
                vec![said("  ", text)]
            }
            Part::Media { media, .. } => vec![self.fact(&format!("+ {}", media.description()))],
            Part::Call(call) => life(call).map(|fact| self.fact(&fact)).collect(),
            Part::Correction { correction, .. } => {
                vec![style(said("! ", &correction.message)).yellow().to_string()]
            }
            _ => Vec::new(),
        }
    }

    fn fact(&mut self, text: &str) -> String {
        let text = text.trim_end();
        let shown = if self.is_whole {
            safe_prose(text).replace('\n', "\n│ ")
        } else {
            let line = output::shortened(text, output::width());
            self.has_shortened |= line != text;
            SafeText::new(&line).to_string()
        };
        style(shown).dim().to_string()
    }
}

pub(crate) fn model_of(part: &Part) -> Option<&str> {
    match part {
        Part::Text { model, .. } | Part::Call(CallPart { model, .. }) => model.as_deref(),
        _ => None,
    }
}

fn life(call: &CallPart) -> impl Iterator<Item = String> {
    let CallPart { tool, arguments, edited_from, decided_by, result, .. } = call;
    let arguments = arguments.as_ref().map_or("(not JSON)".into(), ToString::to_string);
    let is_refused = matches!(result, Some(CallResult::Denied { .. } | CallResult::NotRun { .. }));
    let allowed_by = decided_by.as_ref().filter(|by| !is_refused && **by != Authority::Default);
    let lines = [
        Some(format!("→ {tool} {arguments}")),
        edited_from.as_ref().map(|proposed| format!("· edited from {proposed}")),
        allowed_by.map(|by| format!("· allowed by {by}")),
        result.as_ref().and_then(|result| ending(tool, result, decided_by.as_ref())),
    ];
    lines.into_iter().flatten()
}

fn ending(tool: &str, result: &CallResult, by: Option<&Authority>) -> Option<String> {
    let why = |cause: &Cause| format!("({})", report::name_of(cause).replace('-', " "));
    let (what, words) = match result {
        CallResult::Done { content } => {
            (format!("← {tool}"), Some(content.described().into_owned()))
        }
        CallResult::Failed { error } => (format!("! {tool} failed"), Some(error.clone())),
        CallResult::Denied { cause, reason } => {
            let by = by.filter(|_| matches!(cause, Cause::Person | Cause::Rule));
            let by = by.map_or(why(cause), |by| format!("by {by}"));
            (format!("✗ {tool} was denied {by}"), reason.clone())
        }
        CallResult::NotRun { cause } => (format!("✗ {tool} did not run {}", why(cause)), None),
        CallResult::Unknown { cause, reason } => {
            (format!("! {tool} has an unknown outcome {}", why(cause)), reason.clone())
        }
        _ => return None,
    };
    Some(words.map_or(what.clone(), |words| format!("{what}: {words}")))
}
