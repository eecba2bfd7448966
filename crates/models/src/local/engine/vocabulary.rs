//! Text to tokens and tokens to bytes, whichever engine does the splitting.

use std::cmp::Reverse;

use super::Token;

/// A model's tokens.
pub(crate) struct Vocabulary {
    entries: Vec<Entry>,
    encode: Encode,
    /// The tokens that only a template can spell, longest first.
    reserved: Vec<Token>,
    bos: Option<Token>,
    eos: Token,
    /// SentencePiece models were trained with a space before each stretch of text.
    pub(super) spaces_text: bool,
}

/// Spells exactly the text that it is given, in [`TokenKind::Text`] tokens alone.
pub(super) type Encode = Box<dyn Fn(&str) -> Vec<Token> + Send + Sync>;

/// What a token is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum TokenKind {
    /// A piece of ordinary text, and the only kind that [`Segment::Plain`] yields.
    Text,
    /// A tag that the model writes as part of its output, such as Qwen's `<tool_call>`.
    Marker,
    /// Structure that is never shown, such as `<|im_start|>`; also unused padding.
    Control,
    /// A control token that ends the model's turn.
    End,
}

/// A stretch of a prompt, by who wrote it.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Segment<'a> {
    /// Trusted text, in which the spelling of a marker or control token means that token.
    Template(&'a str),
    /// Anyone's text. Whatever it spells, it yields only [`TokenKind::Text`].
    Plain(&'a str),
}

#[derive(Clone)]
pub(super) struct Entry {
    pub(super) bytes: Box<[u8]>,
    pub(super) kind: TokenKind,
    /// Padding, which not even a template can spell.
    pub(super) is_unused: bool,
}

impl Vocabulary {
    pub(super) fn new(entries: Vec<Entry>, encode: Encode, bos: Option<Token>, eos: Token) -> Self {
        let is_reserved =
            |it: &Entry| it.kind != TokenKind::Text && !it.is_unused && !it.bytes.is_empty();
        let reserved = (0..).zip(&entries).filter(|(_, entry)| is_reserved(entry));
        let mut reserved: Vec<Token> = reserved.map(|(token, _)| token).collect();
        reserved.sort_by_key(|&token| Reverse(entries[token as usize].bytes.len()));
        Self { entries, encode, reserved, bos, eos, spaces_text: false }
    }

    /// Tokenises a prompt. Text that runs across segments is tokenised as one, as in training.
    /// Nothing is added: a template that wants a BOS token spells it.
    pub(crate) fn tokenize(&self, segments: &[Segment<'_>]) -> Vec<Token> {
        let mut tokens = Vec::new();
        let mut text = String::new();
        for segment in segments {
            match *segment {
                Segment::Plain(plain) => text.push_str(plain),
                Segment::Template(mut rest) => {
                    while let Some((at, token)) = self.find_reserved(rest) {
                        text.push_str(&rest[..at]);
                        tokens.extend(self.tokenize_stretch(&text));
                        tokens.push(token);
                        text.clear();
                        rest = &rest[at + self.bytes(token).len()..];
                    }
                    text.push_str(rest);
                }
            }
        }
        tokens.extend(self.tokenize_stretch(&text));
        tokens
    }

    /// Tokenises one [`Segment::Plain`].
    pub(crate) fn tokenize_plain(&self, text: &str) -> Vec<Token> {
        (self.encode)(text)
    }

    /// How many tokens there are. Every [`Token`] is below this.
    pub(crate) fn size(&self) -> usize {
        self.entries.len()
    }

    /// The bytes of a text token, which may be part of a UTF-8 character, or the spelling of any
    /// other token.
    pub(crate) fn bytes(&self, token: Token) -> &[u8] {
        &self.entries[token as usize].bytes
    }

    /// What `token` is for.
    pub(crate) fn kind(&self, token: Token) -> TokenKind {
        self.entries[token as usize].kind
    }

    /// The token that a template calls `bos_token`.
    pub(crate) fn bos(&self) -> Option<Token> {
        self.bos
    }

    /// The token that a template calls `eos_token`. Its kind is [`TokenKind::End`].
    pub(crate) fn eos(&self) -> Token {
        self.eos
    }

    fn tokenize_stretch(&self, text: &str) -> Vec<Token> {
        match self.spaces_text && !text.is_empty() {
            true => self.tokenize_plain(&format!(" {text}")),
            false => self.tokenize_plain(text),
        }
    }

    fn find_reserved(&self, text: &str) -> Option<(usize, Token)> {
        text.char_indices().find_map(|(at, _)| {
            let rest = &text.as_bytes()[at..];
            let token = self.reserved.iter().find(|&&token| rest.starts_with(self.bytes(token)))?;
            Some((at, *token))
        })
    }
}

/// The values of `tokenizer.ggml.token_type`.
pub(crate) mod token_type {
    pub(crate) const NORMAL: usize = 1;
    pub(crate) const CONTROL: usize = 3;
    pub(crate) const USER_DEFINED: usize = 4;
    pub(crate) const UNUSED: usize = 5;
}
