//! Calls, written under their grammar.

use countersign::Piece;

use super::{Draft, Ending, MOST_BLANKS, Reply};
use crate::local::call_reader::CallReader;
use crate::local::doubt::Doubt;
use crate::local::engine::{Token, TokenKind};
use crate::local::grammar::Grammar;
use crate::local::looping::LoopGuard;
use crate::local::reply_error::ReplyError;
use crate::local::sampler::likeliest;

/// What calls are written under and read with.
pub(in crate::local) struct Calling<'a> {
    pub(in crate::local) grammar: Grammar,
    pub(in crate::local) reader: CallReader<'a>,
    /// The start of the grammar's text that the prompt already holds.
    pub(in crate::local) opening: &'a str,
    /// What arguments may copy from.
    pub(in crate::local) prompt: &'a [Token],
    /// With this, nothing is passed on until the call has ended within it.
    pub(in crate::local) doubt: Option<Doubt>,
}

impl Reply<'_> {
    /// Generates calls until their grammar is complete, or `take` returns false for a piece.
    pub(in crate::local) fn calls(
        &mut self,
        draft: &mut Draft<'_>,
        Calling { mut grammar, mut reader, opening, prompt, mut doubt }: Calling<'_>,
        take: &mut dyn FnMut(Piece) -> bool,
    ) -> Result<Ending, ReplyError> {
        let vocabulary = self.vocabulary;
        reader.push(opening, false, &mut |_| {});
        vocabulary.tokenize_plain(opening).into_iter().try_for_each(|it| grammar.advance(it))?;
        let mut guard = LoopGuard::new(vocabulary, prompt);
        let mut forced = Vec::new().into_iter();
        let (mut pieces, mut is_named) = (Vec::new(), false);
        while !grammar.is_complete() {
            if self.is_full(draft) {
                return Ok(self.abandon(&format!("The reply was cut off {}", self.limit_reached())));
            }
            if guard.is_looping() {
                return Ok(self.abandon("The model kept repeating itself"));
            }
            if forced.len() == 0 {
                forced = grammar.forced().into_iter();
            }
            let token = match forced.next() {
                Some(token) => token,
                None => self.choose(draft, &mut grammar, &reader, doubt.as_mut(), is_named)?,
            };
            if doubt.as_ref().is_some_and(Doubt::is_too_great) {
                return Ok(Ending::Withdrawn);
            }
            grammar.advance(token)?;
            guard.push(token);
            let is_tag = vocabulary.kind(token) != TokenKind::Text;
            reader.push(&self.write(draft, token), is_tag, &mut |piece| {
                is_named = true;
                pieces.push(piece);
            });
            if doubt.is_some() && !grammar.is_complete() {
                continue;
            }
            for piece in pieces.drain(..) {
                if let Piece::Call(tool) = &piece
                    && grammar.unchecked.contains(tool)
                {
                    self.notice(format!(
                        "The schema of {tool} could not be used to guide the model."
                    ));
                }
                if !take(piece) {
                    return Ok(Ending::Complete);
                }
            }
        }
        Ok(Ending::Complete)
    }

    /// Whether the model goes on from a call to `opener`. Anything else ends the reply: words here
    /// could only tell of a result that the model has not seen.
    pub(in crate::local) fn calls_again(
        &mut self,
        draft: &mut Draft<'_>,
        opener: Token,
    ) -> Result<bool, ReplyError> {
        let vocabulary = self.vocabulary;
        for _ in 0..=MOST_BLANKS {
            if self.is_full(draft) {
                self.cut_off();
                break;
            }
            let token = likeliest(self.logits(draft)?, |_| true).unwrap_or(vocabulary.eos());
            self.write(draft, token);
            if token == opener || !vocabulary.bytes(token).trim_ascii().is_empty() {
                return Ok(token == opener);
            }
        }
        Ok(false)
    }

    /// The next token of a call, where its grammar leaves a choice.
    fn choose(
        &self,
        draft: &mut Draft<'_>,
        grammar: &mut Grammar,
        reader: &CallReader<'_>,
        doubt: Option<&mut Doubt>,
        is_named: bool,
    ) -> Result<Token, ReplyError> {
        let (allowed, padding) = (grammar.allowed()?, draft.padding);
        let logits = self.logits(draft)?;
        let token = likeliest(logits, |token| allowed.is_allowed(token))
            .ok_or_else(|| ReplyError::Grammar("no token can continue it".to_owned()))?;
        if let Some(doubt) = doubt {
            // A model that would name a tool that is not there wants none of these.
            let rivals = |rival| !is_named || allowed.is_allowed(rival);
            doubt.count((token, self.vocabulary.bytes(token)), logits, rivals);
        }
        let spelling =
            |token| if allowed.is_allowed(token) { self.vocabulary.bytes(token) } else { &[] };
        Ok(padding.map_or(token, |it| it.avoid((token, reader.is_in_string()), logits, spelling)))
    }

    fn abandon(&self, what_happened: &str) -> Ending {
        self.notice(format!(
            "{what_happened} while calling a tool. An unfinished call cannot run."
        ));
        Ending::CutOff
    }
}
