//! A checkpoint's `config.json`, and the GGUF keys that say the same.

use std::f64::consts::TAU;
use std::path::Path;

use candle_core::quantized::gguf_file::Value;
use serde::Deserialize;
use serde_json::Value as Json;

use super::checkpoint::{Keys, read_json};
use crate::local::LoadError;

/// Several times the largest real vocabulary.
const VOCABULARY_LIMIT: u32 = 1 << 21;

#[derive(Deserialize)]
pub(super) struct Config {
    model_type: String,
    pub(super) vocab_size: u32,
    pub(super) num_hidden_layers: u16,
    hidden_size: u32,
    intermediate_size: u32,
    num_attention_heads: u16,
    num_key_value_heads: Option<u16>,
    head_dim: Option<u16>,
    max_position_embeddings: u32,
    rms_norm_eps: f32,
    rope_theta: Option<f32>,
    #[serde(default)]
    pub(super) tie_word_embeddings: bool,
    #[serde(default)]
    pub(super) eos_token_id: Json,
    #[serde(skip)]
    scaling: Scaling,
}

/// How RoPE is stretched over a longer context than the model was first trained on.
#[derive(Default, Deserialize)]
#[serde(tag = "rope_type", rename_all = "lowercase")]
enum Scaling {
    #[default]
    Default,
    Linear {
        factor: f32,
    },
    Llama3 {
        factor: f64,
        low_freq_factor: f64,
        high_freq_factor: f64,
        original_max_position_embeddings: f64,
    },
}

impl Config {
    pub(super) fn read(path: &Path) -> Result<Self, LoadError> {
        let json: Json = read_json(path)?;
        if let Some(feature) = unsupported_feature(&json) {
            return Err(LoadError::unsupported(path, feature));
        }
        let mut config =
            Self::deserialize(&json).map_err(|error| LoadError::damaged(path, error))?;

        // transformers has had two names for this object, and two for its kind.
        let mut objects = ["rope_scaling", "rope_parameters"].into_iter().map(|key| &json[key]);
        if let Some(mut rope) = objects.find(|rope| rope.is_object()).cloned() {
            let kind = rope["rope_type"]
                .as_str()
                .or(rope["type"].as_str())
                .unwrap_or("default")
                .to_owned();
            rope["rope_type"] = kind.as_str().into();
            config.scaling = Scaling::deserialize(&rope).map_err(|_| {
                LoadError::unsupported(path, format_args!("the RoPE scaling `{kind}`"))
            })?;
            config.rope_theta =
                rope["rope_theta"].as_f64().map(|base| base as f32).or(config.rope_theta);
        }

        let head_width = config.head_width();
        if !(2..=1024).contains(&head_width)
            || head_width % 2 == 1
            || config.vocab_size > VOCABULARY_LIMIT
        {
            return Err(LoadError::damaged(path, "its sizes are impossible"));
        }
        Ok(config)
    }

    pub(super) fn head_width(&self) -> usize {
        let even_share = self.hidden_size.checked_div(self.num_attention_heads.into()).unwrap_or(0);
        self.head_dim.map_or(even_share, u32::from) as usize
    }

    /// Whether this family's GGUF files pair neighbouring values for RoPE. Checkpoints never do.
    pub(super) fn interleaves_rope(&self) -> bool {
        matches!(&*self.model_type, "llama" | "smollm3")
    }

    pub(super) fn keys(&self) -> Keys {
        let head_width = Value::U32(self.head_width() as u32);
        let key_heads = self.num_key_value_heads.unwrap_or(self.num_attention_heads);
        let mut keys = vec![
            ("block_count", Value::U32(self.num_hidden_layers.into())),
            ("context_length", Value::U32(self.max_position_embeddings)),
            ("embedding_length", Value::U32(self.hidden_size)),
            ("feed_forward_length", Value::U32(self.intermediate_size)),
            ("attention.head_count", Value::U32(self.num_attention_heads.into())),
            ("attention.head_count_kv", Value::U32(key_heads.into())),
            ("attention.key_length", head_width.clone()),
            ("attention.value_length", head_width.clone()),
            ("attention.layer_norm_rms_epsilon", Value::F32(self.rms_norm_eps)),
            ("rope.dimension_count", head_width),
            ("rope.freq_base", Value::F32(self.rope_base())),
        ];
        if let Scaling::Linear { factor } = self.scaling {
            keys.push(("rope.scaling.type", Value::String("linear".to_owned())));
            keys.push(("rope.scaling.factor", Value::F32(factor)));
        }
        let family = &self.model_type;
        let keys = keys.into_iter().map(|(key, value)| (format!("{family}.{key}"), value));
        [("general.architecture".to_owned(), Value::String(family.clone()))]
            .into_iter()
            .chain(keys)
            .collect()
    }

    /// What Llama 3 divides each RoPE frequency by: nothing for a pair that turned many times
    /// within the original context, the whole factor for one that hardly turned, a blend between.
    pub(super) fn rope_factors(&self) -> Option<Vec<f32>> {
        let Scaling::Llama3 {
            factor,
            low_freq_factor: few,
            high_freq_factor: many,
            original_max_position_embeddings: context,
        } = self.scaling
        else {
            return None;
        };
        let pairs = self.head_width() / 2;
        let divisor = |pair: usize| {
            let turns =
                context * f64::from(self.rope_base()).powf(-(pair as f64) / pairs as f64) / TAU;
            let kept = ((turns - few) / (many - few)).clamp(0.0, 1.0);
            (kept + (1.0 - kept) / factor).recip() as f32
        };
        Some((0..pairs).map(divisor).collect())
    }

    fn rope_base(&self) -> f32 {
        self.rope_theta.unwrap_or(10_000.0)
    }
}

fn unsupported_feature(json: &Json) -> Option<String> {
    let family = json["model_type"].as_str().unwrap_or("unnamed");
    let activation = json["hidden_act"].as_str().unwrap_or("silu");
    let mut rotated =
        [json, &json["rope_parameters"]].into_iter().map(|json| &json["partial_rotary_factor"]);
    Some(if !matches!(family, "llama" | "qwen2" | "qwen3" | "smollm3") {
        format!("the architecture `{family}`")
    } else if family == "smollm3" && !lacks_rope_in_every_fourth_layer(json) {
        "another choice of layers without RoPE than SmolLM3's".to_owned()
    } else if activation != "silu" {
        format!("the activation `{activation}`")
    } else if json["use_sliding_window"] == true {
        "sliding-window attention".to_owned()
    } else if rotated.any(|share| share.as_f64().is_some_and(|share| share != 1.0)) {
        "RoPE over part of a head".to_owned()
    } else if json["quantization_config"].is_object() {
        "a checkpoint that is already quantised".to_owned()
    } else {
        return None;
    })
}

/// A GGUF file cannot say anything else.
fn lacks_rope_in_every_fourth_layer(json: &Json) -> bool {
    match json["no_rope_layers"].as_array() {
        Some(has_rope) => (1..).zip(has_rope).all(|(nth, has)| (*has == 0) == (nth % 4 == 0)),
        None => json["no_rope_layer_interval"].as_u64().is_none_or(|interval| interval == 4),
    }
}
