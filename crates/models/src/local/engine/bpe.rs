//! A byte-level BPE [`Vocabulary`], built from a GGUF file's own keys.

use std::collections::HashMap;

use tokenizers::Tokenizer;
use tokenizers::models::bpe::{BPE, Vocab};
use tokenizers::normalizers::unicode::NFC;

use super::gguf::Gguf;
use super::vocabulary::Entry;
use super::{Splitting, Token, TokenKind, Vocabulary, token_type};
use crate::local::LoadError;

/// Tokens that end a turn in the supported families, whether or not the file says so.
const TURN_ENDS: [&str; 5] =
    ["<|im_end|>", "<|endoftext|>", "<|eot_id|>", "<|eom_id|>", "<|end_of_text|>"];

pub(super) fn read(file: &Gguf) -> Result<Vocabulary, LoadError> {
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
    let named =
        |name: &str| match file.optional::<usize>(&format!("tokenizer.ggml.{name}_token_id"))? {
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
        }
        entries.push(Entry { bytes, kind, is_unused: gguf_type == token_type::UNUSED });
    }

    // It holds only text tokens, so no input can make it yield another kind.
    let tokenizer = text_tokenizer(file, vocab, splitting)?;
    let encode = Box::new(move |text: &str| {
        let encoding = tokenizer.encode_fast(text, false);
        encoding.expect("BPE without an unknown token accepts any text").get_ids().to_vec()
    });
    Ok(Vocabulary::new(entries, encode, bos, eos))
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
