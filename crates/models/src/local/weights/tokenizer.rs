//! A checkpoint's tokenizer and chat template, as GGUF keys.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use candle_core::quantized::gguf_file::Value;
use serde::Deserialize;
use serde_json::Value as Json;

use super::checkpoint::{Keys, read_json};
use super::config::Config;
use crate::local::LoadError;
use crate::local::engine::{Splitting, token_type};

#[derive(Deserialize)]
struct Bpe {
    vocab: HashMap<String, usize>,
    merges: Vec<Merge>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Merge {
    Joined(String),
    Pair(String, String),
}

#[derive(Deserialize)]
struct AddedToken {
    id: usize,
    content: String,
    special: bool,
}

pub(super) fn keys(folder: &Path, config: &Config) -> Result<Keys, LoadError> {
    let path = folder.join("tokenizer.json");
    let damaged = |error| LoadError::damaged(&path, error);
    let json: Json = read_json(&path)?;
    let splitting = Splitting::recognize(&json["pre_tokenizer"])
        .filter(|_| json["model"]["type"] == "BPE")
        .ok_or_else(|| LoadError::unsupported(&path, "this kind of tokenizer"))?;
    let bpe = Bpe::deserialize(&json["model"]).map_err(damaged)?;
    let added = Vec::<AddedToken>::deserialize(&json["added_tokens"]).map_err(damaged)?;

    // Embedding tables are often padded beyond the last real token.
    let padding = |id| (format!("[PAD{id}]"), token_type::UNUSED);
    let mut tokens: Vec<_> = (0..config.vocab_size).map(padding).collect();
    let ordinary = bpe.vocab.into_iter().map(|(text, id)| (id, text, token_type::NORMAL));
    let added = added.into_iter().map(|token| {
        let kind = if token.special { token_type::CONTROL } else { token_type::USER_DEFINED };
        (token.id, token.content, kind)
    });
    for (id, text, kind) in ordinary.chain(added) {
        let Some(slot) = tokens.get_mut(id) else {
            return Err(LoadError::damaged(&path, "it has more tokens than config.json allows"));
        };
        *slot = (text, kind);
    }

    let settings_path = folder.join("tokenizer_config.json");
    let settings = if settings_path.exists() { read_json(&settings_path)? } else { Json::Null };
    let named = |key: &str| {
        let spelling = settings[key].as_str().or(settings[key]["content"].as_str())?;
        tokens.iter().position(|(text, _)| text == spelling).map(|id| id as u32)
    };
    let configured = config.eos_token_id.as_u64().or(config.eos_token_id[0].as_u64());
    let eos = named("eos_token")
        .or(configured.and_then(|id| id.try_into().ok()))
        .ok_or_else(|| LoadError::damaged(&settings_path, "it names no end token"))?;
    let bos = named("bos_token");

    let (spellings, kinds) = tokens
        .into_iter()
        .map(|(text, kind)| (Value::String(text), Value::I32(kind as i32)))
        .unzip();
    let merges = bpe.merges.into_iter().map(|merge| match merge {
        Merge::Joined(pair) => Value::String(pair),
        Merge::Pair(left, right) => Value::String(format!("{left} {right}")),
    });
    let keys = [
        ("ggml.model", Some(Value::String("gpt2".to_owned()))),
        ("ggml.pre", Some(Value::String(splitting.gguf_name().to_owned()))),
        ("ggml.tokens", Some(Value::Array(spellings))),
        ("ggml.token_type", Some(Value::Array(kinds))),
        ("ggml.merges", Some(Value::Array(merges.collect()))),
        ("ggml.bos_token_id", bos.map(Value::U32)),
        ("ggml.eos_token_id", Some(Value::U32(eos))),
        ("chat_template", chat_template(folder, &settings)?.map(Value::String)),
    ];
    Ok(keys
        .into_iter()
        .filter_map(|(key, value)| Some((format!("tokenizer.{key}"), value?)))
        .collect())
}

/// The template is a file of its own, a string in the settings, or one of a named list there.
fn chat_template(folder: &Path, settings: &Json) -> Result<Option<String>, LoadError> {
    let path = folder.join("chat_template.jinja");
    if path.exists() {
        return fs::read_to_string(&path).map(Some).map_err(|error| LoadError::read(&path, error));
    }
    let template = match &settings["chat_template"] {
        Json::Array(list) => {
            list.iter().find(|entry| entry["name"] == "default").map(|entry| &entry["template"])
        }
        template => Some(template),
    };
    Ok(template.and_then(Json::as_str).map(str::to_owned))
}
