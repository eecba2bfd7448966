//! Whether a [steered](Steering) model calls a tool or answers in words.

use std::borrow::Cow;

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
        if has_just_missed(turn) {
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

/// `turns`, with advice if a look has just missed. Without it the model looks the same way again,
/// and if it stayed the model would follow it twice.
pub(super) fn advised(turns: &[Turn]) -> Cow<'_, [Turn]> {
    let mut turns = Cow::from(turns);
    if turns.last().is_some_and(has_just_missed) {
        let steps = turns.to_mut().last_mut().map(|turn| &mut turn.steps);
        if let Some(call) = steps.and_then(|steps| steps.last_mut()?.calls.last_mut()) {
            call.result += if found_nothing(call) { AFTER_NOTHING } else { AFTER_FAILURE };
        }
    }
    turns
}

/// Whether the latest step is the first in which each call looked for something in vain.
fn has_just_missed(turn: &Turn) -> bool {
    let missed = |call| found_nothing(call) || looks(call) && call.outcome == Outcome::Failed;
    let first =
        turn.steps.iter().position(|it| !it.calls.is_empty() && it.calls.iter().all(missed));
    first.is_some_and(|at| at + 1 == turn.steps.len())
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
