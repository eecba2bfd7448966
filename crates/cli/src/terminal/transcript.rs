//! A thread's parts, as a person reads them.

use console::style;
use countersign::{Authority, CallPart, CallResult, Cause, Part, Role, SafeText, safe_prose};
use serde_json::json;

use crate::{output, report};

/// Each fact about a call takes one line, so it may be shortened.
pub(crate) fn transcript(parts: &[Part]) -> String {
    let aside = |text: String| {
        style(SafeText::new(&output::shortened(&text, output::width()))).dim().to_string()
    };
    // With a margin on every line, no text can pose as someone else's.
    let said = |first: &str, text: &str| {
        format!("{first}{}", safe_prose(text.trim_end()).replace('\n', "\n  "))
    };
    let lines = parts.iter().flat_map(|part| match part {
        Part::Text { role: Role::User, text, .. } => {
            vec![style(said("> ", text)).bold().to_string()]
        }
        Part::Text { role: Role::Assistant, text, .. } if !text.trim().is_empty() => {
            vec![said("  ", text)]
        }
        Part::Media { media, .. } => {
            vec![aside(format!("  [{}]", report::name_of(&json!(media)["type"])))]
        }
        Part::Call(call) => life(call).map(aside).collect(),
        _ => Vec::new(),
    });
    Vec::from_iter(lines).join("\n")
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
        CallResult::Done { content } => (format!("← {tool}"), Some(content.text().into_owned())),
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
