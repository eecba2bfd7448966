//! A prompt with what has been written after it, and the logits for what comes next.
//!
//! Tokens are read only when logits are needed, so those that a grammar forces share a batch. A
//! guess at the next ones joins that batch: arguments and answers mostly copy a request or a
//! result. Each token is still chosen from its own logits, so a guess changes only the time.

use super::{Listener, shared_len};
use crate::local::engine::{FeedError, Sequence, Token, Vocabulary};
use crate::local::padding::Padding;
use crate::local::responder::Prompt;
use crate::local::utf8::Utf8Decoder;

/// The bytes that earlier text must have in common with the latest to be worth a guess.
const LEAST_MATCH: usize = 4;
/// A longer match says no more about what follows.
const MOST_MATCH: usize = 32;

pub(in crate::local) struct Draft<'a> {
    sequence: &'a mut dyn Sequence,
    tokens: Vec<Token>,
    /// For the token after the first `logits_from`, and after each further one in the sequence.
    logits: Vec<Vec<f32>>,
    logits_from: usize,
    decoder: Utf8Decoder,
    is_blank: bool,
    /// Text that only the prompt may hold. Words end where they imitate it.
    pub(in crate::local) reserved: Option<&'static str>,
    /// What the model pads in its calls.
    pub(in crate::local) padding: Option<Padding>,
}

impl<'a> Draft<'a> {
    /// Also gives how many of the prompt's tokens need not be read again.
    pub(super) fn after(prompt: &'a mut Prompt<'_>) -> (Self, usize) {
        // The last token is read even if it is held, since its logits are not kept.
        let reusable = &prompt.tokens[..prompt.tokens.len().saturating_sub(1)];
        let held = shared_len(prompt.sequence.tokens(), reusable);
        prompt.sequence.truncate(held);
        let draft = Self {
            sequence: prompt.sequence,
            tokens: prompt.tokens.clone(),
            logits: Vec::new(),
            logits_from: 0,
            decoder: Utf8Decoder::default(),
            is_blank: true,
            reserved: None,
            padding: None,
        };
        (draft, held)
    }

    pub(super) fn len(&self) -> usize {
        self.tokens.len()
    }

    pub(super) fn is_blank(&self) -> bool {
        self.is_blank
    }

    /// Appends `token`, and returns the text that it completes.
    pub(super) fn write(&mut self, token: Token, vocabulary: &Vocabulary) -> String {
        self.is_blank = false;
        self.tokens.push(token);
        self.decoder.push(vocabulary.bytes(token))
    }

    pub(super) fn logits(
        &mut self,
        vocabulary: &Vocabulary,
        listener: &dyn Listener,
    ) -> Result<&[f32], FeedError> {
        let (len, agreed) = (self.len(), shared_len(self.sequence.tokens(), &self.tokens));
        if agreed < len || len - self.logits_from >= self.logits.len() {
            let held = agreed.min(len.saturating_sub(1));
            self.sequence.truncate(held);
            let (unread, guess) = (&self.tokens[held..], guess(&self.tokens, vocabulary));
            self.logits = self.sequence.feed_with_guess(unread, guess, &|| listener.has_left())?;
            self.logits_from = len;
        }
        Ok(&self.logits[len - self.logits_from])
    }

    /// Follows the tokens that `next` picks from the logits, until it picks none, and comes back.
    pub(super) fn look_ahead(
        &mut self,
        vocabulary: &Vocabulary,
        listener: &dyn Listener,
        mut next: impl FnMut(&[f32]) -> Option<Token>,
    ) -> Result<(), FeedError> {
        let (len, here) = (self.len(), self.logits(vocabulary, listener)?.to_vec());
        while let Some(token) = next(self.logits(vocabulary, listener)?) {
            self.tokens.push(token);
        }
        self.tokens.truncate(len);
        (self.logits, self.logits_from) = (vec![here], len);
        Ok(())
    }
}

/// What came after the earlier text that ends most like `tokens`: more of it for a longer match.
/// Bytes are compared, as a word in quotes has other tokens than one after a space.
fn guess<'t>(tokens: &'t [Token], vocabulary: &Vocabulary) -> &'t [Token] {
    let backwards =
        |end: usize| tokens[..end].iter().rev().flat_map(|&it| vocabulary.bytes(it).iter().rev());
    let matched = |end: usize| {
        let pairs = backwards(end).zip(backwards(tokens.len())).take(MOST_MATCH);
        (pairs.take_while(|(earlier, latest)| earlier == latest).count(), end)
    };
    match (1..tokens.len()).map(matched).max() {
        Some((bytes @ LEAST_MATCH.., end)) => &tokens[end..tokens.len().min(end + bytes / 2)],
        _ => &[],
    }
}

#[cfg(test)]
mod tests;
