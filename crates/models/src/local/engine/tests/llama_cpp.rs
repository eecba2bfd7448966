//! What only llama.cpp runs, and what only its engine has to handle.

use std::fs;
use std::path::Path;

use candle_core::quantized::gguf_file::Value;
use serde_json::json;

use super::logits::{feed, relative_error, tokens};
use super::tokens::{AWKWARD, spell};
use super::{load, rewrite};
use crate::local::engine::Segment::{Plain, Template};
use crate::local::engine::llama_cpp::LlamaEngine;
use crate::local::engine::{Engine, TokenKind};
use crate::local::weights::tiny::{Tiny, VOCABULARY_SIZE};
use crate::local::{LoadError, Progress};

fn open(path: &Path) -> Result<LlamaEngine, LoadError> {
    LlamaEngine::load(path, &mut |_| {})
}

/// A SentencePiece vocabulary, in which merging alone would reach the control token `<s>`.
fn with_sentence_pieces(path: &Path) {
    let special = [("<unk>", 2), ("<s>", 3), ("</s>", 3), ("<tool_call>", 4), ("\n\n", 4)];
    let words = ["▁", "a", "▁a", "<s"].map(|word| (word, 1));
    let mut pieces =
        Vec::from_iter(special.iter().chain(&words).map(|(it, ty)| (it.to_string(), *ty)));
    pieces.extend((0..=255).map(|byte| (format!("<0x{byte:02X}>"), 6)));
    pieces.extend((pieces.len()..VOCABULARY_SIZE).map(|id| (format!("[PAD{id}]"), 5)));
    let (spellings, types): (Vec<_>, Vec<_>) =
        pieces.into_iter().map(|(it, ty)| (Value::String(it), Value::I32(ty))).unzip();
    rewrite(path, |keys| {
        keys.retain(|key, _| !key.starts_with("tokenizer.ggml"));
        keys.insert("tokenizer.ggml.model".into(), Value::String("llama".into()));
        keys.insert("tokenizer.ggml.tokens".into(), Value::Array(spellings));
        keys.insert("tokenizer.ggml.token_type".into(), Value::Array(types));
    });
}

#[test]
fn sentence_pieces_spell_text_exactly_and_only_a_prompt_gains_spaces() {
    let model = Tiny::new("llama", json!({}));
    let path = model.gguf();
    with_sentence_pieces(&path);
    let engine = open(&path).unwrap();
    let vocabulary = engine.vocabulary();
    for text in AWKWARD.into_iter().chain([
        "a<tool_call>a<s></s><unk><tool_call>",
        "\u{2}a",
        "\n\n\n\n\n\na",
    ]) {
        let tokens = vocabulary.tokenize_plain(text);
        assert!(tokens.iter().all(|&token| vocabulary.kind(token) == TokenKind::Text), "{text:?}");
        assert_eq!(spell(vocabulary, &tokens), text);
    }
    assert_eq!(vocabulary.tokenize(&[Template("<s>"), Plain("a"), Template("</s>")]), [1, 7, 2]);
}

#[test]
fn an_architecture_that_candle_lacks_is_run() {
    let model = Tiny::new("llama", json!({}));
    let path = model.gguf();
    let expected = feed(&mut *load(&path).unwrap().sequence(), &tokens(20));
    // InternLM2 computes as Llama does.
    rewrite(&path, |keys| {
        *keys = keys.drain().map(|(key, it)| (key.replace("llama.", "internlm2."), it)).collect();
        keys.insert("general.architecture".into(), Value::String("internlm2".into()));
    });
    assert!(matches!(load(&path), Err(LoadError::Unsupported { .. })));
    let logits = feed(&mut *open(&path).unwrap().sequence(), &tokens(20));
    assert!(relative_error(&logits, &expected) < 0.005);
}

#[test]
fn the_cache_moves_with_the_context_as_that_grows() {
    let model = Tiny::new("llama", json!({"max_position_embeddings": 4096}));
    let (path, tokens) = (model.gguf(), tokens(1300));
    let (mut growing, mut other) =
        (open(&path).unwrap().sequence(), load(&path).unwrap().sequence());
    for part in tokens.chunks(100) {
        let asked = std::cell::Cell::new(0);
        let logits = growing.feed(part, &|| asked.replace(asked.get() + 1) > 0).unwrap();
        assert!(relative_error(&logits, &feed(&mut *other, part)) < 0.02);
    }
}

#[test]
fn loading_reports_its_progress_to_the_end() {
    let (model, mut steps) = (Tiny::new("llama", json!({})), Vec::new());
    LlamaEngine::load(&model.gguf(), &mut |progress| {
        let Progress::Loading { done, total, .. } = progress else { panic!("{progress:?}") };
        steps.push((done, total));
    })
    .unwrap();
    assert!(steps.is_sorted() && steps.starts_with(&[(0, 100)]) && steps.ends_with(&[(100, 100)]));
}

#[test]
fn a_refusal_names_the_file_and_gives_llama_cpps_reason() {
    let model = Tiny::new("llama", json!({}));
    let path = model.gguf();
    let assert_refused = |reason: &str| {
        let message = open(&path).err().expect("the file is refused").to_string();
        assert!(message.contains(path.to_str().unwrap()) && message.contains(reason), "{message}");
        assert!(!message.contains('\n'), "{message}");
    };
    let sound = fs::read(&path).unwrap();
    rewrite(&path, |keys| {
        keys.insert("general.architecture".into(), Value::String("abacus".into()));
    });
    assert_refused("unknown model architecture: 'abacus'");
    fs::write(&path, &sound[..sound.len() / 2]).unwrap();
    assert_refused("corrupted or incomplete");
    fs::write(&path, "<!doctype html><title>Sign in</title>").unwrap();
    assert_refused("invalid magic");
    fs::write(&path, [&sound[..sound.len() - 4], &f32::NAN.to_le_bytes()].concat()).unwrap();
    assert_refused("not numbers");
}
