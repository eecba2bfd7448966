//! Help in choosing between a call and words, for a family that was measured to need it.

use crate::local::engine::{Token, TokenKind, Vocabulary};
use crate::local::sampler::likeliest;
use crate::local::transcript::{Outcome, Step, Turn};

/// Each figure is the lead that the call's opener needs over the likeliest word, in logits.
///
/// A steered model answers a request that needs no call under a prompt with no tools, and its
/// words after a call that did not succeed begin with an admission. Left alone, SmolLM3 refuses
/// whatever its tools cannot do, such as to name a capital, and reports a declined call as done.
#[derive(Clone, Copy)]
pub(in crate::local) struct Steering {
    /// At the start of a turn, where a tool that is only near the subject tempts it.
    pub(in crate::local) first_call: f32,
    /// After the turn's first failure, where it would explain the mistake instead of mending it.
    pub(in crate::local) retry: f32,
    /// Goes before the system text, in the prompt with tools.
    pub(in crate::local) guidance: &'static str,
}

impl Steering {
    /// The lead that a call needs now. With none, the model is left to itself.
    pub(super) fn lead_needed(self, turn: &Turn) -> Option<f32> {
        let Some((latest, earlier)) = turn.steps.split_last() else { return Some(self.first_call) };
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
