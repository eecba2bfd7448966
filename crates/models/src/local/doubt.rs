//! Notices a call whose values the model is making up. It copies what it was told with confidence,
//! and hesitates over a city or a password that nobody gave.

use super::engine::Token;
use super::transcript::Transcript;

/// A shorter piece is in most conversations by chance.
const SHORTEST_COPY: usize = 3;

/// How unsure the model may yet be of a call, before the call is withdrawn.
pub(super) struct Doubt {
    /// The conversation, in lower case.
    said: String,
    /// In nats.
    left: f32,
}

impl Doubt {
    pub(super) fn new(transcript: &Transcript, allowed: f32) -> Self {
        let mut said = vec![transcript.system.as_str()];
        for turn in &transcript.turns {
            said.extend(turn.request.as_deref());
            said.extend(turn.steps.iter().map(|step| step.text.as_str()));
            said.extend(turn.calls().map(|call| call.result.as_str()));
        }
        Self { said: said.join("\n").to_lowercase(), left: allowed }
    }

    /// Counts the choice of `token` over its `rivals`, unless it is punctuation or was said before.
    pub(super) fn count(
        &mut self,
        (token, bytes): (Token, &[u8]),
        logits: &[f32],
        rivals: impl Fn(Token) -> bool,
    ) {
        let text = String::from_utf8_lossy(bytes).to_lowercase();
        let word = text.trim_matches(|it: char| !it.is_alphanumeric());
        if word.is_empty() || word.len() >= SHORTEST_COPY && self.said.contains(word) {
            return;
        }
        let rivals = (0..).zip(logits).filter(|&(rival, _)| rivals(rival));
        self.left -= rivals.map(|(_, it)| (it - logits[token as usize]).exp()).sum::<f32>().ln();
    }

    pub(super) fn is_too_great(&self) -> bool {
        self.left < 0.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::local::transcript::Turn;

    #[test]
    fn only_a_word_that_nobody_said_is_doubted() {
        let turn = Turn { request: Some("Weather in Oslo, ok?".to_owned()), steps: Vec::new() };
        let transcript = Transcript { turns: vec![turn], ..Transcript::default() };
        let is_doubted = |text: &str, rivals: &[Token]| {
            let mut doubt = Doubt::new(&transcript, 0.5);
            doubt.count((0, text.as_bytes()), &[1.0, 1.0], |it| rivals.contains(&it));
            doubt.is_too_great()
        };
        let both = [" Paris", "ok", " oslo", "\"}"].map(|text| is_doubted(text, &[0, 1]));
        assert_eq!(both, [true, true, false, false]);
        assert!(!is_doubted(" Paris", &[0]));
    }
}
