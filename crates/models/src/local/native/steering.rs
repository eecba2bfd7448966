//! Whether a [steered](Steering) model calls a tool or answers in words.

use serde_json::Value;

use crate::local::engine::{Token, TokenKind, Vocabulary};
use crate::local::format::Steering;
use crate::local::sampler::likeliest;
use crate::local::transcript::{Call, Outcome, Step, Turn};

/// A tool whose name has one of these words is taken to look something up. This shapes the prompt
/// and nothing else: each call still meets the gate.
const LOOKING: [&str; 7] = ["search", "find", "query", "lookup", "list", "read", "get"];
const AFTER_NOTHING: &str =
    "\nThat gave nothing. Call a different function, or search for the name alone.";
const AFTER_FAILURE: &str = "\nThat failed. Call again with different arguments.";

impl Steering {
    /// The lead that a call needs now. With none, the model is left to itself.
    pub(super) fn lead_needed(self, turn: &Turn, tools: usize) -> Option<f32> {
        let Some((latest, earlier)) = turn.steps.split_last() else {
            return Some((self.first_call - (tools as f32).log2()).max(self.first_call_of_many));
        };
        if first_miss(turn) == Some(earlier.len()) {
            return Some(f32::MIN);
        }
        let has_failure = |step: &Step| step.calls.iter().any(|it| it.outcome == Outcome::Failed);
        if has_failure(latest) && !earlier.iter().any(has_failure) {
            return Some(self.retry);
        }
        turn.admission().map(|_| 0.0)
    }
}

/// Markup and JSON are no words: they are a call that has lost its opener.
pub(super) fn lead(opener: Token, logits: &[f32], vocabulary: &Vocabulary) -> f32 {
    let is_word = |token| {
        vocabulary.kind(token) == TokenKind::Text
            && !matches!(vocabulary.bytes(token), [b'<' | b'{', ..])
    };
    likeliest(logits, is_word)
        .map_or(f32::MAX, |word| logits[opener as usize] - logits[word as usize])
}

/// `turn`, with advice after the first look that missed. Without it, the model looks the same way again.
pub(super) fn advised(turn: &Turn) -> Turn {
    let mut advised = turn.clone();
    if let Some(call) = first_miss(turn).and_then(|at| advised.steps[at].calls.last_mut()) {
        call.result += if found_nothing(call) { AFTER_NOTHING } else { AFTER_FAILURE };
    }
    advised
}

/// Whether the tools have had no part in `turn`, or had nothing to say.
pub(super) fn is_without_findings(turn: &Turn) -> bool {
    turn.calls().all(found_nothing)
}

/// The first step in which each call looked for something, and failed or found nothing.
fn first_miss(turn: &Turn) -> Option<usize> {
    let missed = |call| found_nothing(call) || looks(call) && call.outcome == Outcome::Failed;
    turn.steps.iter().position(|step| !step.calls.is_empty() && step.calls.iter().all(missed))
}

fn looks(call: &Call) -> bool {
    call.name.to_lowercase().split(['_', '-', '.']).any(|word| LOOKING.contains(&word))
}

/// An empty list, or several by name.
fn found_nothing(call: &Call) -> bool {
    let is_empty = |value: &Value| value.as_array().is_some_and(Vec::is_empty);
    looks(call)
        && call.outcome == Outcome::Done
        && serde_json::from_str(&call.result).is_ok_and(|result| match &result {
            Value::Object(lists) => !lists.is_empty() && lists.values().all(is_empty),
            list => is_empty(list),
        })
}
