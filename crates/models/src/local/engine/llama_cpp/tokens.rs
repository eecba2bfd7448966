//! llama.cpp's tokeniser as a [`Vocabulary`].
//!
//! Left to itself, it finds markers such as `<tool_call>` in anyone's text, and for some models it
//! puts a space before whatever it is given. Both are undone here.

use std::sync::Arc;

use llama_cpp_2::model::LlamaModel;
use llama_cpp_2::token::LlamaToken;
use llama_cpp_2::token_type::LlamaTokenAttr;
use llama_cpp_2::vocab::{LlamaVocab, VocabType};

use crate::local::engine::vocabulary::Entry;
use crate::local::engine::{Token, TokenKind, Vocabulary};

/// Takes the added space in the text's place. It merges with nothing.
const SHIELD: &str = "\u{2}";

struct TextEncoder {
    model: Arc<LlamaModel>,
    entries: Vec<Entry>,
    by_byte: [Option<Token>; 256],
    adds_space: bool,
}

pub(super) fn vocabulary(model: &Arc<LlamaModel>) -> Result<Vocabulary, String> {
    let vocab = model.vocab();
    if vocab.vocab_type() == VocabType::NONE {
        return Err("it has no tokeniser".to_owned());
    }
    let named = |token: LlamaToken| Token::try_from(token.0).ok();
    let eos = named(vocab.eos()).ok_or("it names no end token")?;
    let first = vocab.tokenize(b"a", false, false).first().copied();
    let adds_space = first.is_some_and(|it| vocab.token_to_piece(it, true, None).starts_with(b" "));
    let entries: Vec<_> = vocab.tokens().map(|token| entry(&vocab, token, adds_space)).collect();

    let mut by_byte = [None; 256];
    for (token, entry) in (0..).zip(&entries) {
        if let (TokenKind::Text, &[byte]) = (entry.kind, &*entry.bytes) {
            by_byte[usize::from(byte)] = Some(token);
        }
    }
    let encoder =
        TextEncoder { model: Arc::clone(model), entries: entries.clone(), by_byte, adds_space };
    let encode = Box::new(move |text: &str| encoder.encode(text));
    let mut vocabulary = Vocabulary::new(entries, encode, named(vocab.bos()), eos);
    vocabulary.spaces_text = adds_space;
    Ok(vocabulary)
}

fn entry(vocab: &LlamaVocab<'_>, token: LlamaToken, adds_space: bool) -> Entry {
    let (attributes, piece) = (vocab.attr(token), vocab.token_to_piece(token, true, None));
    let kind = if vocab.is_eog(token) {
        TokenKind::End
    } else if token == vocab.bos() || attributes.contains(LlamaTokenAttr::Control) {
        TokenKind::Control
    } else if attributes.contains(LlamaTokenAttr::UserDefined) {
        // Some models define their runs of blanks this way. An added space would follow each.
        if piece.trim_ascii().is_empty() && !adds_space {
            TokenKind::Text
        } else {
            TokenKind::Marker
        }
    } else if attributes.intersects(LlamaTokenAttr::Normal | LlamaTokenAttr::Byte) {
        TokenKind::Text
    } else {
        TokenKind::Control
    };
    let kind = if piece.is_empty() && kind == TokenKind::Text { TokenKind::Control } else { kind };
    Entry { bytes: piece.into(), kind, is_unused: attributes.contains(LlamaTokenAttr::Unused) }
}

impl TextEncoder {
    fn encode(&self, text: &str) -> Vec<Token> {
        let whole = self.split_exactly(text);
        // Cut after its first character, a marker's spelling is ordinary text.
        let (mut tokens, mut start) = (Vec::new(), 0);
        for &marker in whole.iter().filter(|&&token| !self.is_text(token)) {
            let spelling = String::from_utf8_lossy(self.bytes(marker));
            let found = text[start..].find(&*spelling).zip(spelling.chars().next());
            let end = found.map(|(at, first)| start + at + first.len_utf8());
            if let Some(end) = end.filter(|&end| end < text.len()) {
                tokens.extend(self.encode(&text[start..end]));
                start = end;
            }
        }
        if start > 0 {
            tokens.extend(self.encode(&text[start..]));
            return tokens;
        }
        // What no cut breaks up, such as a marker of one character, is spelled byte by byte.
        for token in whole {
            match self.is_text(token) {
                true => tokens.push(token),
                false => tokens.extend(self.bytewise(self.bytes(token))),
            }
        }
        tokens
    }

    /// With no space added before `text`.
    fn split_exactly(&self, text: &str) -> Vec<Token> {
        if !self.adds_space {
            return self.split(text.as_bytes());
        }
        let mut tokens = self.split(format!("{SHIELD}{text}").as_bytes()).into_iter();
        let mut lead = Vec::new();
        while lead.len() <= SHIELD.len()
            && let Some(token) = tokens.next()
        {
            lead.extend(self.bytes(token));
        }
        let overrun = lead.strip_prefix(format!(" {SHIELD}").as_bytes()).unwrap_or_default();
        self.bytewise(overrun).chain(tokens).collect()
    }

    fn split(&self, text: &[u8]) -> Vec<Token> {
        let tokens = self.model.vocab().tokenize(text, false, false).into_iter();
        tokens.filter_map(|token| Token::try_from(token.0).ok()).collect()
    }

    fn bytewise(&self, bytes: &[u8]) -> impl Iterator<Item = Token> {
        bytes.iter().filter_map(|&byte| self.by_byte[usize::from(byte)])
    }

    fn bytes(&self, token: Token) -> &[u8] {
        &self.entries[token as usize].bytes
    }

    fn is_text(&self, token: Token) -> bool {
        self.entries[token as usize].kind == TokenKind::Text
    }
}
