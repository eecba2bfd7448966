//! Whether a [steered](Steering) model calls a tool or answers in words.

use crate::local::engine::{Token, TokenKind, Vocabulary};
use crate::local::format::Steering;
use crate::local::sampler::likeliest;
use crate::local::transcript::{Outcome, Step, Turn};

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
