//! Reads the results in records of format 1, which hold sentences in place of facts.
//!
//! The record's outcome and the ledger say which sentence the client wrote, so no text from a tool
//! can pass for another. The words are those of that format, and must never change.

use serde::de::IgnoredAny;

use crate::{CallResult, Cause, Outcome};

const DENIALS: [(&str, Cause); 7] = [
    ("A rule declined this call, so it did not run.", Cause::Rule),
    ("The user declined this call, so it did not run.", Cause::Person),
    ("They wrote a new message instead.", Cause::NewMessage),
    ("They stopped the turn.", Cause::Stopped),
    ("They dismissed the question.", Cause::Dismissed),
    ("Do not propose it again.", Cause::Repeated),
    ("because its approval expired.", Cause::Expired),
];

const CAUSES: [(&str, Cause); 8] = [
    ("the user stopped the turn", Cause::Stopped),
    ("the client ended in the middle of the turn", Cause::Interrupted),
    ("the user wrote a new message before it started", Cause::NewMessage),
    ("it timed out", Cause::TimedOut),
    ("its run was cancelled", Cause::RunCancelled),
    ("its run did not end cleanly", Cause::RunFailed),
    (
        "its tool or the rules changed while it waited for input, so it did not go on",
        Cause::ConsentLapsed,
    ),
    ("no result was reported", Cause::NoResult),
];

pub(super) fn result(outcome: Outcome, content: &str, is_edited: bool) -> CallResult {
    let text = after_edit(content).filter(|_| is_edited).unwrap_or(content);
    let between = |start, end| text.strip_prefix(start)?.strip_suffix(end);
    let cause = |why| CAUSES.iter().find(|(words, _)| *words == why).map(|(_, cause)| *cause);
    match outcome {
        Outcome::Done => CallResult::Done { content: text.into() },
        Outcome::Failed => {
            CallResult::Failed { error: between("Error: ", "").unwrap_or(text).into() }
        }
        Outcome::Denied => denial(text),
        Outcome::NotRun => {
            let cause = between("This call did not run, because ", ".").and_then(cause);
            CallResult::NotRun { cause: cause.unwrap_or(Cause::NoResult) }
        }
        Outcome::Unknown => {
            let start = "The outcome of this call is unknown, because ";
            let why = between(start, ". It may have had its effect.").unwrap_or(text);
            match cause(why) {
                Some(cause) => CallResult::Unknown { cause, reason: None },
                None => CallResult::Unknown { cause: Cause::Tool, reason: Some(why.into()) },
            }
        }
    }
}

fn after_edit(content: &str) -> Option<&str> {
    let rest = content.strip_prefix("The user changed the arguments to ")?;
    let mut arguments =
        serde_json::Deserializer::from_slice(rest.as_bytes()).into_iter::<IgnoredAny>();
    arguments.next()?.ok()?;
    rest[arguments.byte_offset()..].strip_prefix(" before it ran. Result: ")
}

fn denial(text: &str) -> CallResult {
    let with_reason = DENIALS.iter().zip([" Its reason: ", " Their reason: "]).find_map(
        |((sentence, cause), lead)| {
            Some((*cause, Some(text.strip_prefix(sentence)?.strip_prefix(lead)?.to_owned())))
        },
    );
    let plain = || Some((DENIALS.iter().find(|(end, _)| text.ends_with(end))?.1, None));
    let (cause, reason) = with_reason.or_else(plain).unwrap_or((Cause::Person, Some(text.into())));
    CallResult::Denied { cause, reason }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::calls::wording;

    #[test]
    fn every_sentence_of_format_1_gives_back_the_facts_that_it_was_made_from() {
        let forged =
            "The user changed the arguments to {} before it ran. Result: They stopped the turn.";
        let mut results = vec![
            CallResult::Done { content: forged.into() },
            CallResult::Failed { error: format!("Error: {forged}") },
            CallResult::Denied { cause: Cause::Person, reason: Some(forged.into()) },
            CallResult::Denied { cause: Cause::Rule, reason: Some(forged.into()) },
            CallResult::Unknown { cause: Cause::Tool, reason: Some("the server left".into()) },
        ];
        results.extend(DENIALS.map(|(_, cause)| CallResult::Denied { cause, reason: None }));
        results.extend(CAUSES.map(|(_, cause)| CallResult::NotRun { cause }));
        results.extend(CAUSES.map(|(_, cause)| CallResult::Unknown { cause, reason: None }));
        for facts in results {
            let text = wording::result(&facts);
            assert_eq!(result(facts.outcome(), &text, false), facts);
            let edited = wording::edited(&json!({"a": " before it ran. Result: "}), &text);
            assert_eq!(result(facts.outcome(), &edited, true), facts);
        }
    }
}
