//! The sizes and conventions of a model, read from its GGUF keys and checked.

use super::gguf::Gguf;
use crate::local::LoadError;

/// Far above any real model's sizes, and low enough that no product of two overflows.
const SIZE_LIMIT: usize = 1 << 24;
/// Real heads are 256 wide at most.
const HEAD_LIMIT: usize = 1024;

pub(super) struct Architecture {
    pub(super) family: Family,
    pub(super) layers: usize,
    pub(super) width: usize,
    pub(super) feed_forward_width: usize,
    pub(super) heads: Heads,
    pub(super) context_size: usize,
    pub(super) norm_epsilon: f32,
    pub(super) rope_base: f32,
    /// Positions are divided by this.
    pub(super) rope_stretch: f32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Family {
    Llama,
    Qwen2,
    Qwen3,
    /// Llama with no RoPE in every fourth layer.
    SmolLm3,
}

/// The shape of attention. Consecutive query heads share a key and value head.
#[derive(Clone, Copy)]
pub(super) struct Heads {
    pub(super) queries: usize,
    pub(super) keys: usize,
    pub(super) width: usize,
}

impl Architecture {
    pub(super) fn read(file: &Gguf) -> Result<Self, LoadError> {
        let name: &str = file.required("general.architecture")?;
        let family = match name {
            "llama" => Family::Llama,
            "qwen2" => Family::Qwen2,
            "qwen3" => Family::Qwen3,
            "smollm3" => Family::SmolLm3,
            _ => return Err(file.unsupported(format_args!("the architecture `{name}`"))),
        };
        let key = |key: &str| format!("{name}.{key}");
        let size =
            |suffix: &str, default: Option<usize>| match file.optional(&key(suffix))?.or(default) {
                Some(size @ 1..=SIZE_LIMIT) => Ok(size),
                _ => Err(file.damaged(format_args!("`{}` is missing or impossible", key(suffix)))),
            };
        let positive = |suffix: &str, default: Option<f32>| {
            let value = file.optional(&key(suffix))?.or(default);
            value.filter(|value| value.is_finite() && *value > 0.0).ok_or_else(|| {
                file.damaged(format_args!("`{}` is missing or impossible", key(suffix)))
            })
        };

        let width = size("embedding_length", None)?;
        let queries = size("attention.head_count", None)?;
        let heads = Heads {
            queries,
            keys: size("attention.head_count_kv", Some(queries))?,
            width: size("attention.key_length", Some(width / queries))?,
        };
        if !queries.is_multiple_of(heads.keys) || heads.width % 2 == 1 || heads.width > HEAD_LIMIT {
            return Err(file.damaged("its attention heads do not fit together"));
        }
        if size("attention.value_length", Some(heads.width))? != heads.width {
            return Err(file.unsupported("attention with keys and values of different widths"));
        }
        if size("rope.dimension_count", Some(heads.width))? != heads.width {
            return Err(file.unsupported("RoPE over part of a head"));
        }
        if file.optional::<usize>(&key("expert_count"))?.is_some_and(|experts| experts > 0) {
            return Err(file.unsupported("a mixture of experts"));
        }
        let rope_stretch = match file.optional(&key("rope.scaling.type"))?.unwrap_or("linear") {
            "none" => 1.0,
            "linear" => {
                positive("rope.scaling.factor", Some(positive("rope.scale_linear", Some(1.0))?))?
            }
            other => return Err(file.unsupported(format_args!("the RoPE scaling `{other}`"))),
        };
        let layers = size("block_count", None)?;
        if !file.has_tensor(&format!("blk.{}.attn_norm.weight", layers - 1)) {
            return Err(file.damaged(format_args!("it lacks some of its {layers} layers")));
        }
        Ok(Self {
            family,
            layers,
            width,
            feed_forward_width: size("feed_forward_length", None)?,
            heads,
            context_size: size("context_length", None)?,
            norm_epsilon: positive("attention.layer_norm_rms_epsilon", None)?,
            rope_base: positive("rope.freq_base", Some(10_000.0))?,
            rope_stretch,
        })
    }
}
