//! Notices when generation goes round in a circle, which greedy decoding never leaves.

use std::cell::OnceCell;

use super::engine::{Token, Vocabulary};

const LONGEST_PERIOD: usize = 128;
const LEAST_ROUNDS: usize = 4;
/// Short runs, such as a ruled line or a row of zeros, are ordinary text.
const LEAST_SPAN: usize = 128;

pub(super) fn is_looping(written: &[Token]) -> bool {
    period(written).is_some()
}

/// Watches the tokens of a call. A model may rightly copy repetitive text, so a loop counts only
/// when it is twice as long as any in the prompt.
pub(super) struct LoopGuard<'a> {
    vocabulary: &'a Vocabulary,
    prompt: &'a [Token],
    prompt_letters: OnceCell<String>,
    written: Vec<Token>,
}

impl<'a> LoopGuard<'a> {
    pub(super) fn new(vocabulary: &'a Vocabulary, prompt: &'a [Token]) -> Self {
        Self { vocabulary, prompt, prompt_letters: OnceCell::new(), written: Vec::new() }
    }

    pub(super) fn push(&mut self, token: Token) {
        self.written.push(token);
    }

    pub(super) fn is_looping(&self) -> bool {
        let written = &self.written;
        let Some(period) = period(written) else { return false };
        let same = written.iter().rev().zip(written.iter().rev().skip(period));
        let len = period + same.take_while(|(a, b)| a == b).count();
        let half = self.letters(&written[written.len() - len..][..len / 2]);
        // The cut may have parted a `\` from its `n`.
        let half = half.strip_prefix(['n', 'r', 't']).unwrap_or(&half);
        half.is_empty()
            || !self.prompt_letters.get_or_init(|| self.letters(self.prompt)).contains(half)
    }

    /// The text of `tokens`, less all that quoting it or listing it would change.
    fn letters(&self, tokens: &[Token]) -> String {
        let bytes: Vec<u8> =
            tokens.iter().flat_map(|&token| self.vocabulary.bytes(token)).copied().collect();
        let mut text = String::from_utf8_lossy(&bytes).into_owned();
        for escape in ["\\n", "\\r", "\\t"] {
            text = text.replace(escape, "");
        }
        text.retain(|it| !it.is_whitespace() && !"\\\"',\u{FFFD}".contains(it));
        text
    }
}

/// The length of the round that `written` ends by repeating.
fn period(written: &[Token]) -> Option<usize> {
    (1..=LONGEST_PERIOD).find(|&period| {
        let span = LEAST_SPAN.max(period * LEAST_ROUNDS);
        written.len().checked_sub(span).is_some_and(|start| {
            let tail = &written[start..];
            tail[period..] == tail[..span - period]
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rounds(period: Token, length: usize) -> Vec<Token> {
        (1000..1010).chain((0..period).cycle().take(length)).collect()
    }

    #[test]
    fn a_loop_takes_four_rounds_and_some_length() {
        assert!(!is_looping(&rounds(50, 199)) && is_looping(&rounds(50, 200)));
        assert!(!is_looping(&rounds(1, 127)) && is_looping(&rounds(1, 128)));
        assert!(!is_looping(&rounds(900, 900)));
    }
}
