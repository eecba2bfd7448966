//! An answer that must fit a schema. Before it, the model may reason, or turn to a call instead.

use countersign::Piece;
use serde_json::Value;

use super::{Draft, Ending, LOOPING, MOST_BLANKS, Opener, Reply};
use crate::local::engine::TokenKind;
use crate::local::grammar::{Grammar, Grammars};
use crate::local::looping::is_looping;
use crate::local::reply_error::ReplyError;
use crate::local::sampler::likeliest;
use crate::markup::Splitter;

impl Reply<'_> {
    /// Like [`words`](Self::words), where the answer is JSON that fits `schema`.
    pub(in crate::local) fn output(
        &mut self,
        draft: &mut Draft<'_>,
        splitter: &mut Splitter,
        grammars: &Grammars,
        schema: &Value,
        opener: Option<Opener>,
    ) -> Result<Ending, ReplyError> {
        let (mut grammar, is_guided) = grammars.answer(schema)?;
        let ending = self.lead_in(draft, splitter, &mut grammar, opener)?;
        splitter.flush(&mut |piece| self.listener.hear(piece));
        if let Some(ending) = ending {
            return Ok(ending);
        }
        if !is_guided {
            self.notice("The schema of the answer could not be used to guide the model.");
        }
        self.json(draft, grammar)
    }

    /// Generates the reasoning. Gives no ending if the answer comes next.
    fn lead_in(
        &mut self,
        draft: &mut Draft<'_>,
        splitter: &mut Splitter,
        grammar: &mut Grammar,
        opener: Option<Opener>,
    ) -> Result<Option<Ending>, ReplyError> {
        let (vocabulary, listener, starts) = (self.vocabulary, self.listener, grammar.allowed()?);
        let call_opener = opener.map(Opener::token);
        let (mut tokens, mut blanks) = (Vec::new(), 0);
        loop {
            if self.is_full(draft) {
                return Ok(Some(self.cut_off()));
            }
            let is_text = |token| vocabulary.kind(token) == TokenKind::Text;
            let is_words = |token| is_text(token) || vocabulary.kind(token) == TokenKind::Marker;
            let may_think = draft.is_blank();
            let logits = Opener::weigh(opener, self.logits(draft)?);
            let token = if splitter.is_thinking() {
                self.sampler
                    .draw(&logits, |it| is_words(it) || splitter.awaits(vocabulary.bytes(it)))
            } else {
                let leads_in = |token| match vocabulary.bytes(token) {
                    bytes if splitter.awaits(bytes) => may_think,
                    bytes => {
                        is_text(token) && blanks < MOST_BLANKS && bytes.trim_ascii().is_empty()
                    }
                };
                let is_other = |token| call_opener == Some(token) || leads_in(token);
                likeliest(&logits, |it| is_other(it) || starts.is_allowed(it))
                    .filter(|&it| is_other(it))
            };
            let Some(token) = token else { return Ok(None) };
            let text = self.write(draft, token);
            if call_opener == Some(token) && !splitter.is_thinking() {
                return Ok(Some(Ending::Call));
            }
            blanks = if text.trim().is_empty() { blanks + 1 } else { 0 };
            splitter.push(&text, &mut |piece| listener.hear(piece));
            tokens.push(token);
            if is_looping(&tokens) {
                self.notice(LOOPING);
                return Ok(Some(Ending::Complete));
            }
        }
    }

    fn json(&mut self, draft: &mut Draft<'_>, mut grammar: Grammar) -> Result<Ending, ReplyError> {
        let vocabulary = self.vocabulary;
        let (mut tokens, mut forced) = (Vec::new(), Vec::new().into_iter());
        while !grammar.is_complete() {
            if self.is_full(draft) {
                return Ok(self.cut_off());
            }
            if is_looping(&tokens) {
                self.notice(LOOPING);
                break;
            }
            if forced.len() == 0 {
                forced = grammar.forced().into_iter();
            }
            let token = match forced.next() {
                Some(token) => token,
                None => {
                    let (allowed, logits) = (grammar.allowed()?, self.logits(draft)?);
                    // The grammar knows only one of the tokens that end a turn.
                    let token = self.sampler.draw(logits, |token| match vocabulary.kind(token) {
                        TokenKind::End => allowed.is_allowed(vocabulary.eos()),
                        _ => allowed.is_allowed(token),
                    });
                    token.ok_or_else(|| ReplyError::Grammar("no token can continue it".into()))?
                }
            };
            // Only the end of the turn shows that a bare number is complete.
            if vocabulary.kind(token) == TokenKind::End {
                break;
            }
            grammar.advance(token)?;
            tokens.push(token);
            self.listener.hear(Piece::Text(self.write(draft, token)));
        }
        Ok(Ending::Complete)
    }
}
