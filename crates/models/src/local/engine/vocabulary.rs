//! Text to tokens and tokens to bytes, built from a GGUF file's own keys.

use std::cmp::Reverse;
use std::collections::HashMap;

use tokenizers::Tokenizer;
use tokenizers::models::bpe::{BPE, Vocab};
use tokenizers::normalizers::unicode::NFC;

use super::gguf::Gguf;
use super::{Splitting, Token};
use crate::local::LoadError;

/// Tokens that end a turn in the supported families, whether or not the file says so.
const TURN_ENDS: [&str; 5] =
    ["<|im_end|>", "<|endoftext|>", "<|eot_id|>", "<|eom_id|>", "<|end_of_text|>"];

/// A model's byte-level BPE tokens.
pub(crate) struct Vocabulary {
    entries: Vec<Entry>,
    /// Holds only [`TokenKind::Text`] tokens, so no input can make it yield another kind.
    text: Tokenizer,
    /// The tokens that only a template can spell, longest first.
    reserved: Vec<Token>,
    bos: Option<Token>,
    eos: Token,
}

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

struct Entry {
    bytes: Box<[u8]>,
    kind: TokenKind,
}

impl Vocabulary {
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
                        tokens.extend(self.tokenize_plain(&text));
                        tokens.push(token);
                        text.clear();
                        rest = &rest[at + self.bytes(token).len()..];
                    }
                    text.push_str(rest);
                }
            }
        }
        tokens.extend(self.tokenize_plain(&text));
        tokens
    }

    /// Tokenises one [`Segment::Plain`].
    pub(crate) fn tokenize_plain(&self, text: &str) -> Vec<Token> {
        let encoding = self.text.encode_fast(text, false);
        encoding.expect("BPE without an unknown token accepts any text").get_ids().to_vec()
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

    pub(super) fn read(file: &Gguf) -> Result<Self, LoadError> {
        let model: &str = file.required("tokenizer.ggml.model")?;
        if model != "gpt2" {
            return Err(
                file.unsupported(format_args!("a tokenizer other than byte-level BPE (`{model}`)"))
            );
        }
        let pre = file.optional("tokenizer.ggml.pre")?.unwrap_or("gpt-2");
        let splitting = Splitting::from_gguf_name(pre)
            .ok_or_else(|| file.unsupported(format_args!("the pre-tokenizer `{pre}`")))?;

        let spellings: Vec<&str> = file.required("tokenizer.ggml.tokens")?;
        let types: Vec<usize> = file.required("tokenizer.ggml.token_type")?;
        if types.len() != spellings.len() {
            return Err(file.damaged("its tokens and their types differ in number"));
        }
        let named = |name: &str| match file
            .optional::<usize>(&format!("tokenizer.ggml.{name}_token_id"))?
        {
            Some(id) if id < spellings.len() => Ok(Some(id as Token)),
            Some(id) => Err(file.damaged(format_args!("its {name} token {id} does not exist"))),
            None => Ok(None),
        };
        let bos = named("bos")?;
        let eos = named("eos")?.ok_or_else(|| file.damaged("it names no end token"))?;
        let ends = [Some(eos), named("eot")?, named("eom")?];

        let alphabet = byte_alphabet();
        let mut entries = Vec::with_capacity(spellings.len());
        let mut vocab = Vocab::default();
        let mut reserved = Vec::new();
        for (token, (&spelling, &gguf_type)) in (0..).zip(spellings.iter().zip(&types)) {
            let kind = match gguf_type {
                _ if ends.contains(&Some(token)) || TURN_ENDS.contains(&spelling) => TokenKind::End,
                _ if bos == Some(token) => TokenKind::Control,
                token_type::NORMAL => TokenKind::Text,
                token_type::USER_DEFINED => TokenKind::Marker,
                _ => TokenKind::Control,
            };
            let mut bytes = Box::from(spelling.as_bytes());
            if kind == TokenKind::Text {
                vocab.insert(spelling.to_owned(), token);
                let decoded = spelling.chars().map(|c| alphabet.get(&c).copied());
                bytes = decoded.collect::<Option<_>>().unwrap_or(bytes);
            } else if gguf_type != token_type::UNUSED && !spelling.is_empty() {
                reserved.push(token);
            }
            entries.push(Entry { bytes, kind });
        }
        reserved.sort_by_key(|&token| Reverse(entries[token as usize].bytes.len()));

        let text = text_tokenizer(file, vocab, splitting)?;
        Ok(Self { entries, text, reserved, bos, eos })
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

fn text_tokenizer(file: &Gguf, vocab: Vocab, splitting: Splitting) -> Result<Tokenizer, LoadError> {
    let mut merges = Vec::new();
    for merge in file.required::<Vec<&str>>("tokenizer.ggml.merges")? {
        let (left, right) =
            merge.split_once(' ').ok_or_else(|| file.damaged("a merge is not a pair of tokens"))?;
        // A merge that leads to a reserved token would let plain text spell it.
        if [left, right, &format!("{left}{right}")].iter().all(|part| vocab.contains_key(*part)) {
            merges.push((left.to_owned(), right.to_owned()));
        }
    }
    let bpe = BPE::builder()
        .vocab_and_merges(vocab, merges)
        .ignore_merges(splitting == Splitting::Llama3)
        .build()
        .map_err(|error| file.damaged(error))?;
    let mut tokenizer = Tokenizer::new(bpe);
    tokenizer.with_pre_tokenizer(Some(splitting.pre_tokenizer()));
    if splitting == Splitting::Qwen2 {
        tokenizer.with_normalizer(Some(NFC)).map_err(|error| file.damaged(error))?;
    }
    Ok(tokenizer)
}

/// Byte-level BPE spells a printable byte as itself, and the others, in order, from U+0100 up.
fn byte_alphabet() -> HashMap<char, u8> {
    let printable = |byte: &u8| matches!(byte, b'!'..=b'~' | 0xA1..=0xAC | 0xAE..=0xFF);
    let (shown, hidden): (Vec<u8>, Vec<u8>) = (0..=u8::MAX).partition(printable);
    let shown = shown.into_iter().map(|byte| (char::from(byte), byte));
    shown.chain(('\u{100}'..).zip(hidden)).collect()
}
