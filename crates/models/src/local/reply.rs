//! One reply as it is written: the loops that generate words and calls, and what they have used.

mod calls;
mod draft;
mod output;

use std::borrow::Cow;

use countersign::Piece;
use countersign::protocol::TokenUsage;

use super::Options;
use super::engine::{Token, TokenKind, Vocabulary};
use super::looping::is_looping;
use super::reply_error::ReplyError;
use super::responder::Prompt;
use super::sampler::{Sampler, likeliest};
use crate::markup::{ReasoningTags, Splitter};

pub(super) use calls::Calling;
pub(super) use draft::Draft;

const LOOPING: &str = "The model kept repeating itself, so its reply was ended.";
/// The blank tokens that may come before an answer or a call, so that a model cannot stall there.
const MOST_BLANKS: usize = 2;

/// Whoever a reply is for.
pub(super) trait Listener {
    fn hear(&self, piece: Piece);

    /// Whether the work is no longer wanted.
    fn has_left(&self) -> bool;
}

pub(super) struct Reply<'a> {
    vocabulary: &'a Vocabulary,
    options: Options,
    listener: &'a dyn Listener,
    sampler: Sampler,
    input: usize,
    cached: usize,
    output: usize,
}

/// Why a stretch of generation ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Ending {
    Complete,
    /// The words gave way to a call.
    Call,
    /// The reply limit or the end of the context was reached, or a call went round in a circle.
    CutOff,
    /// The model was too unsure of a call.
    Withdrawn,
}

/// The token with which the model turns from words to a call.
#[derive(Clone, Copy)]
pub(super) enum Opener {
    Allowed(Token),
    Barred(Token),
}

impl Opener {
    fn token(self) -> Token {
        let (Self::Allowed(token) | Self::Barred(token)) = self;
        token
    }

    fn weigh(opener: Option<Self>, logits: &[f32]) -> Cow<'_, [f32]> {
        let mut logits = Cow::from(logits);
        if let Some(Self::Barred(token)) = opener {
            logits.to_mut()[token as usize] = f32::NEG_INFINITY;
        }
        logits
    }
}

impl<'a> Reply<'a> {
    pub(super) fn new(
        vocabulary: &'a Vocabulary,
        options: Options,
        listener: &'a dyn Listener,
    ) -> Self {
        let sampler = Sampler::new(options.temperature, options.seed);
        Self { vocabulary, options, listener, sampler, input: 0, cached: 0, output: 0 }
    }

    pub(super) fn listener(&self) -> &'a dyn Listener {
        self.listener
    }

    pub(super) fn notice(&self, text: impl Into<String>) {
        self.listener.hear(Piece::Notice(text.into()));
    }

    /// Starts writing after `prompt`, keeping as much of its cache as still applies.
    pub(super) fn draft<'p>(&mut self, prompt: &'p mut Prompt<'_>) -> Draft<'p> {
        self.input += prompt.tokens.len();
        let (draft, held) = Draft::after(prompt);
        self.cached += held;
        draft
    }

    /// A splitter for the words after `prompt`, which some templates end inside the reasoning.
    pub(super) fn splitter(&self, prompt: &[Token], tags: ReasoningTags) -> Splitter {
        let tail = &prompt[prompt.len().saturating_sub(tags.start.len() + 2)..];
        let tail: Vec<u8> =
            tail.iter().flat_map(|&token| self.vocabulary.bytes(token)).copied().collect();
        Splitter::new(tags, tail.trim_ascii_end().ends_with(tags.start.as_bytes()))
    }

    /// Puts `words` in the model's mouth.
    pub(super) fn say(&mut self, draft: &mut Draft<'_>, splitter: &mut Splitter, words: &str) {
        let listener = self.listener;
        for token in self.vocabulary.tokenize_plain(words) {
            splitter.push(&self.write(draft, token), &mut |piece| listener.hear(piece));
        }
    }

    /// Generates words until the model ends its turn, or writes `opener` outside its reasoning.
    pub(super) fn words(
        &mut self,
        draft: &mut Draft<'_>,
        splitter: &mut Splitter,
        opener: Option<Opener>,
    ) -> Result<Ending, ReplyError> {
        let call_opener = opener.map(Opener::token);
        let (vocabulary, listener) = (self.vocabulary, self.listener);
        let mut emit = |piece| listener.hear(piece);
        let (mut tokens, mut said) = (Vec::new(), String::new());
        let mut fault = None;
        let ending = loop {
            if self.is_full(draft) {
                break Ending::CutOff;
            }
            let may_end = !draft.is_blank();
            let allowed = |token| match vocabulary.kind(token) {
                TokenKind::Text | TokenKind::Marker => true,
                TokenKind::Control => {
                    call_opener == Some(token) || splitter.awaits(vocabulary.bytes(token))
                }
                TokenKind::End => may_end,
            };
            let logits = Opener::weigh(opener, self.logits(draft)?);
            let token =
                self.sampler.draw(&logits, allowed).expect("text tokens are always allowed");
            let text = self.write(draft, token);
            if vocabulary.kind(token) == TokenKind::End {
                break Ending::Complete;
            }
            if call_opener == Some(token) && !splitter.is_thinking() {
                break Ending::Call;
            }
            tokens.push(token);
            said.push_str(&text);
            if draft.reserved.is_some_and(|reserved| said.contains(reserved)) {
                fault = Some(
                    "The model began to report a tool call that it did not make, so its reply was \
                     ended. If you wanted the action, ask for it directly.",
                );
                break Ending::Complete;
            }
            splitter.push(&text, &mut emit);
            if is_looping(&tokens) {
                fault = Some(LOOPING);
                break Ending::Complete;
            }
        };
        splitter.flush(&mut emit);
        fault.into_iter().for_each(|fault| self.notice(fault));
        if ending != Ending::Call && splitter.saw_call_markup() {
            self.notice(
                "The model wrote what looks like a tool call as part of its answer. It is only \
                 text, and nothing ran. If you wanted the action, ask for it directly.",
            );
        }
        if ending == Ending::CutOff {
            self.cut_off();
        }
        Ok(ending)
    }

    /// Whether the likeliest words of `draft` begin with any of `openings`. The draft is left as it was.
    pub(super) fn would_open_with(
        &self,
        draft: &mut Draft<'_>,
        openings: &[String],
    ) -> Result<bool, ReplyError> {
        let (openings, mut bytes) = (openings.iter().map(String::as_bytes), Vec::new());
        let mut room = draft.len()..self.options.context_size;
        let is_text = |token| self.vocabulary.kind(token) == TokenKind::Text;
        draft.look_ahead(self.vocabulary, self.listener, |logits| {
            let token = likeliest(logits, is_text)?;
            bytes.extend(self.vocabulary.bytes(token));
            let is_undecided =
                openings.clone().any(|it| bytes.len() < it.len() && it.starts_with(&bytes));
            (is_undecided && room.next().is_some()).then_some(token)
        })?;
        Ok(openings.clone().any(|it| bytes.starts_with(it)))
    }

    /// Reports the usage.
    pub(super) fn finish(self, model: &str) {
        let usage = TokenUsage::new()
            .model(model)
            .input_tokens(self.input as u64)
            .cached_input_tokens(self.cached as u64)
            .output_tokens(self.output as u64)
            .total_tokens((self.input + self.output) as u64);
        self.listener.hear(Piece::Usage(usage));
    }

    /// The logits for the next token of `draft`.
    pub(super) fn logits<'d>(&self, draft: &'d mut Draft<'_>) -> Result<&'d [f32], ReplyError> {
        Ok(draft.logits(self.vocabulary, self.listener)?)
    }

    /// Appends `token`, and returns the text that it completes.
    pub(super) fn write(&mut self, draft: &mut Draft<'_>, token: Token) -> String {
        self.output += 1;
        draft.write(token, self.vocabulary)
    }

    fn is_full(&self, draft: &Draft<'_>) -> bool {
        self.output >= self.options.reply_limit || draft.len() >= self.options.context_size
    }

    fn cut_off(&self) -> Ending {
        self.notice(format!("The reply was cut off {}.", self.limit_reached()));
        Ending::CutOff
    }

    fn limit_reached(&self) -> String {
        if self.output >= self.options.reply_limit {
            format!("at its limit of {} tokens", self.options.reply_limit)
        } else {
            format!("at the end of the model's context of {} tokens", self.options.context_size)
        }
    }
}

/// How many tokens `a` and `b` have in common at their start.
pub(super) fn shared_len(a: &[Token], b: &[Token]) -> usize {
    a.iter().zip(b).take_while(|(a, b)| a == b).count()
}
