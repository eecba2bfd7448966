//! Tiny checkpoints with seeded random weights, for tests.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use candle_core::{Device, Tensor};
use serde_json::{Value, json};
use tempfile::TempDir;
use tokenizers::pre_tokenizers::byte_level::ByteLevel;

use super::{Locator, Settings};
use crate::local::LoadError;

pub(crate) const VOCABULARY_SIZE: usize = 288;
const MERGES: [&str; 12] =
    ["h e", "l l", "he ll", "hell o", "Ġ t", "Ġt he", "1 2", "12 3", "Ċ Ċ", "Ã ©", "< s", "<s >"];

pub(crate) struct Tiny {
    pub(crate) config: Value,
    pub(crate) tokenizer: Value,
    pub(crate) tensors: BTreeMap<String, Tensor>,
    scratch: TempDir,
}

impl Tiny {
    /// `changes` replace keys of `config.json`. The default widths fit no quantised block, so
    /// the weights stay exact.
    pub(crate) fn new(family: &str, changes: Value) -> Self {
        let mut config = json!({
            "model_type": family, "vocab_size": VOCABULARY_SIZE, "num_hidden_layers": 2,
            "hidden_size": 72, "intermediate_size": 80, "max_position_embeddings": 200,
            "num_attention_heads": 6, "num_key_value_heads": 2,
            "rms_norm_eps": 1e-5, "rope_theta": 500.0, "tie_word_embeddings": false,
        });
        for (key, value) in changes.as_object().unwrap() {
            config[key] = value.clone();
        }
        let tensors = random_tensors(&config);
        Self { config, tokenizer: tokenizer(), tensors, scratch: TempDir::new().unwrap() }
    }

    /// Saves the checkpoint in `shards` files, and returns its folder.
    pub(crate) fn save(&self, shards: usize) -> PathBuf {
        let folder = self.scratch.path().join("model");
        fs::create_dir_all(&folder).unwrap();
        let write =
            |name: &str, json: &Value| fs::write(folder.join(name), json.to_string()).unwrap();
        write("config.json", &self.config);
        write("tokenizer.json", &self.tokenizer);
        write(
            "tokenizer_config.json",
            &json!({"bos_token": {"content": "<s>"}, "eos_token": "<|end|>", "chat_template": "{{ messages }}"}),
        );
        let mut index = json!({});
        for shard in 0..shards {
            let file = match shards {
                1 => "model.safetensors".to_owned(),
                _ => format!("model-{shard}.safetensors"),
            };
            let tensors = self.tensors.clone().into_iter().skip(shard).step_by(shards);
            let tensors =
                tensors.inspect(|(name, _)| index["weight_map"][name] = file.as_str().into());
            candle_core::safetensors::save(&tensors.collect(), folder.join(&file)).unwrap();
        }
        if shards > 1 {
            write("model.safetensors.index.json", &index);
        }
        folder
    }

    /// Saves and quantises the checkpoint.
    pub(crate) fn gguf(&self) -> PathBuf {
        self.locate(&self.save(1)).unwrap()
    }

    /// Locates `path` offline, with a cache that belongs to this checkpoint.
    pub(crate) fn locate(&self, path: &Path) -> Result<PathBuf, LoadError> {
        let settings = Settings::from_variables(&|_| None, Some(self.scratch.path().to_owned()));
        let settings = Settings { offline: true, ..settings };
        Locator { settings: &settings, progress: &mut |_| {} }.locate(path.to_str().unwrap())
    }
}

fn random_tensors(config: &Value) -> BTreeMap<String, Tensor> {
    let size = |key: &str| config[key].as_u64().unwrap() as usize;
    let (width, inner) = (size("hidden_size"), size("intermediate_size"));
    let head =
        config["head_dim"].as_u64().map_or(width / size("num_attention_heads"), |n| n as usize);
    let (queries, keys) = (head * size("num_attention_heads"), head * size("num_key_value_heads"));

    let mut shapes = vec![
        ("model.embed_tokens.weight".to_owned(), vec![VOCABULARY_SIZE, width]),
        ("model.norm.weight".to_owned(), vec![width]),
    ];
    if config["tie_word_embeddings"] == false {
        shapes.push(("lm_head.weight".to_owned(), vec![VOCABULARY_SIZE, width]));
    }
    for layer in 0..size("num_hidden_layers") {
        let mut add = |name: &str, shape: &[usize]| {
            shapes.push((format!("model.layers.{layer}.{name}"), shape.to_vec()));
        };
        add("input_layernorm.weight", &[width]);
        add("post_attention_layernorm.weight", &[width]);
        for (name, rows) in [("q", queries), ("k", keys), ("v", keys)] {
            add(&format!("self_attn.{name}_proj.weight"), &[rows, width]);
            if config["model_type"] == "qwen2" || config["attention_bias"] == true {
                add(&format!("self_attn.{name}_proj.bias"), &[rows]);
            }
        }
        if config["model_type"] == "qwen3" {
            add("self_attn.q_norm.weight", &[head]);
            add("self_attn.k_norm.weight", &[head]);
        }
        add("self_attn.o_proj.weight", &[width, queries]);
        add("mlp.gate_proj.weight", &[inner, width]);
        add("mlp.up_proj.weight", &[inner, width]);
        add("mlp.down_proj.weight", &[width, inner]);
    }

    let mut state = 7_u64;
    let mut uniform = || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 40) as f32 / (1 << 23) as f32 - 1.0
    };
    let tensors = shapes.into_iter().map(|(name, shape)| {
        let (center, spread) = match shape[..] {
            [_, inputs] => (0.0, (3.0 / inputs as f32).sqrt()),
            _ if name.ends_with("bias") => (0.0, 0.5),
            _ => (1.0, 0.5),
        };
        let values = (0..shape.iter().product()).map(|_| center + spread * uniform());
        (name, Tensor::from_vec(values.collect(), shape, &Device::Cpu).unwrap())
    });
    tensors.collect()
}

/// Every byte, a few merges, and added tokens. The last merge spells the control token `<s>`.
fn tokenizer() -> Value {
    let mut bytes: Vec<_> = ByteLevel::alphabet().into_iter().map(String::from).collect();
    bytes.sort();
    let spellings = bytes.into_iter().chain(MERGES.map(|merge| merge.replace(' ', "")));
    let vocab: BTreeMap<_, _> = spellings.zip(0..).collect();
    let added = [("<s>", true), ("<|end|>", true), ("<|im_end|>", true), ("<tool_call>", false)];
    let added = added.iter().zip(vocab["<s>"]..).map(|((content, special), id)| {
        json!({"id": id, "content": content, "special": special,
               "single_word": false, "lstrip": false, "rstrip": false, "normalized": false})
    });
    json!({
        "added_tokens": added.collect::<Vec<_>>(),
        "pre_tokenizer": {"type": "Sequence", "pretokenizers": [
            {"type": "Digits", "individual_digits": true},
            {"type": "ByteLevel", "add_prefix_space": false, "trim_offsets": true, "use_regex": true},
        ]},
        "model": {"type": "BPE", "vocab": vocab, "merges": MERGES},
    })
}
