use std::fs::{self, File};
use std::path::Path;

use candle_core::quantized::gguf_file::{Content, Value};
use candle_core::{DType, Device, Tensor};
use serde_json::json;

use super::{load, rewrite};
use crate::local::LoadError;
use crate::local::weights::tiny::Tiny;

/// Loading fails with a one-line message that names the file.
#[track_caller]
fn refusal(path: &Path) -> LoadError {
    let error = load(path).err().expect("the file is refused");
    let message = error.to_string();
    assert!(message.contains(path.to_str().unwrap()) && !message.contains('\n'), "{message}");
    error
}

fn refusal_with_key(key: &str, value: Value) -> LoadError {
    let model = Tiny::new("llama", json!({}));
    let path = model.gguf();
    rewrite(&path, |keys| drop(keys.insert(key.to_owned(), value)));
    refusal(&path)
}

fn header_len(path: &Path) -> usize {
    Content::read(&mut File::open(path).unwrap()).unwrap().tensor_data_offset as usize
}

#[test]
fn a_file_cut_short_anywhere_is_damaged() {
    let model = Tiny::new("llama", json!({}));
    let path = model.gguf();
    let (bytes, header) = (fs::read(&path).unwrap(), header_len(&path));
    for len in (0..header).step_by(97).chain([3, header, bytes.len() / 2, bytes.len() - 1]) {
        fs::write(&path, &bytes[..len]).unwrap();
        assert!(matches!(refusal(&path), LoadError::Damaged { .. }), "at {len} bytes");
    }
}

#[test]
fn a_web_page_saved_as_a_model_is_damaged() {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, "<!doctype html><title>Sign in</title>").unwrap();
    assert!(refusal(file.path()).to_string().contains("does not begin as a GGUF file"));
}

#[test]
fn no_corrupt_byte_in_the_header_causes_a_panic() {
    let model = Tiny::new("llama", json!({"num_hidden_layers": 1}));
    let path = model.gguf();
    let (bytes, header) = (fs::read(&path).unwrap(), header_len(&path));
    // The middle is the vocabulary, which repeats one pattern.
    let places = (0..header).filter(|&at| at < 800 || at > header - 900 || at % 13 == 0);
    let refused = places.filter(|&at| {
        let mut corrupt = bytes.clone();
        corrupt[at] = if corrupt[at] == 0 { 0xFF } else { 0 };
        fs::write(&path, corrupt).unwrap();
        load(&path).is_err()
    });
    assert!(refused.count() > 1000);
}

#[test]
fn weights_that_are_not_numbers_are_damaged() {
    let model = Tiny::new("llama", json!({}));
    let path = model.gguf();
    let mut bytes = fs::read(&path).unwrap();
    let end = bytes.len();
    bytes[end - 4..].copy_from_slice(&f32::NAN.to_le_bytes());
    fs::write(&path, bytes).unwrap();
    assert!(refusal(&path).to_string().contains("not numbers"));
}

#[test]
fn impossible_keys_are_damaged() {
    for (key, value) in [
        ("general.alignment", Value::U32(0)),
        ("llama.attention.head_count", Value::U32(0)),
        ("llama.attention.head_count_kv", Value::U32(4)),
        ("llama.block_count", Value::U32(1 << 24)),
        ("llama.embedding_length", Value::U64(u64::MAX)),
        ("llama.feed_forward_length", Value::U32(81)),
        ("llama.rope.freq_base", Value::F32(f32::NAN)),
        ("tokenizer.ggml.eos_token_id", Value::U32(9999)),
        ("tokenizer.ggml.tokens", Value::Bool(true)),
    ] {
        assert!(matches!(refusal_with_key(key, value), LoadError::Damaged { .. }), "{key}");
    }
}

#[test]
fn what_is_unsupported_is_named() {
    let text = |text: &str| Value::String(text.to_owned());
    for (key, value, named) in [
        ("general.architecture", text("mamba"), "`mamba`"),
        ("llama.rope.scaling.type", text("yarn"), "`yarn`"),
        ("llama.rope.dimension_count", Value::U32(6), "part of a head"),
        ("llama.expert_count", Value::U32(8), "experts"),
        ("split.count", Value::U16(2), "split"),
        ("tokenizer.ggml.model", text("llama"), "byte-level BPE"),
        ("tokenizer.ggml.pre", text("tekken"), "`tekken`"),
    ] {
        let error = refusal_with_key(key, value);
        assert!(
            matches!(&error, LoadError::Unsupported { feature, .. } if feature.contains(named)),
            "{error}"
        );
    }
}

#[test]
fn an_unknown_quantisation_is_unsupported() {
    let model = Tiny::new("llama", json!({}));
    let path = model.gguf();
    let mut bytes = fs::read(&path).unwrap();
    let name = b"output_norm.weight";
    let rank = bytes.windows(name.len()).position(|window| window == name).unwrap() + name.len();
    // After the rank and the one dimension comes the type; 23 is IQ4_XS.
    bytes[rank + 4 + 8] = 23;
    fs::write(&path, bytes).unwrap();
    assert!(matches!(refusal(&path), LoadError::Unsupported { .. }));
}

#[test]
fn a_tensor_that_would_be_ignored_is_unsupported() {
    let mut model = Tiny::new("llama", json!({}));
    let gains = Tensor::ones(12, DType::F32, &Device::Cpu).unwrap();
    model.tensors.insert("model.layers.0.self_attn.q_norm.weight".to_owned(), gains);
    assert!(
        refusal(&model.gguf()).to_string().contains("`blk.0.attn_q_norm.weight` is not supported")
    );
}
