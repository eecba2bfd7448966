//! Turns a safetensors checkpoint into a quantised GGUF file, which llama.cpp can read too.
//!
//! The checkpoint is read a few rows at a time, so this needs little more memory than the result.

use std::fs::{self, File};
use std::io::{self, BufWriter};
use std::path::Path;

use candle_core::quantized::{GgmlDType, QStorage, QTensor, gguf_file};
use candle_core::{Device, Tensor};
use rayon::prelude::*;

use super::checkpoint::{self, Checkpoint, Keys, StoredTensor};
use super::config::Config;
use super::model_cache::{part_path, publish};
use crate::local::{LoadError, Progress};

/// Which type each matrix gets.
#[derive(Clone, Copy)]
pub(super) enum Recipe {
    /// Four bits, with six for the output and for the matrices most hurt by rounding.
    Q4KM,
    Q8,
}

/// Writes `checkpoint` to `path`. The caller holds the cache's lock.
pub(super) fn quantize(
    checkpoint: &Checkpoint,
    recipe: Recipe,
    path: &Path,
    progress: &mut dyn FnMut(Progress),
) -> Result<(), LoadError> {
    let (config, keys) = checkpoint::describe(&checkpoint.folder)?;
    let mut plan = Vec::new();
    for (name, stored) in checkpoint.tensors()? {
        let tied = config.tie_word_embeddings && name == "lm_head.weight";
        if tied || name.ends_with("rotary_emb.inv_freq") {
            continue;
        }
        match Role::of(&name) {
            Some(role) if matches!(stored.shape[..], [(1..)] | [(1..), (1..)]) => {
                plan.push((role, stored))
            }
            _ => {
                return Err(LoadError::unsupported(
                    &stored.path,
                    format_args!("the tensor `{name}`"),
                ));
            }
        }
    }

    let total = plan.iter().map(|(_, stored)| stored.len() as u64).sum();
    let mut done = 0;
    progress(Progress::Quantizing { done, total });
    let mut tensors = Vec::new();
    for (role, stored) in plan {
        tensors.push((role.gguf_name(), convert(&stored, &role, recipe, &config)?));
        done += stored.len() as u64;
        progress(Progress::Quantizing { done, total });
    }
    if let Some(factors) = config.rope_factors() {
        let tensor = Tensor::new(factors, &Device::Cpu)
            .and_then(|factors| QTensor::quantize(&factors, GgmlDType::F32));
        tensors.push((
            "rope_freqs.weight".to_owned(),
            tensor.expect("any vector can be stored as F32"),
        ));
    }

    let part =
        write(&part_path(path), &keys, &tensors).map_err(|error| LoadError::write(path, error));
    part.and_then(|part| publish(part, path)).inspect_err(|_| _ = fs::remove_file(part_path(path)))
}

impl Recipe {
    /// The recipe that a hub name's variant asks for.
    pub(super) fn named(variant: Option<&str>) -> Option<Self> {
        let matches =
            |recipe: &Self| variant.is_none_or(|name| name.eq_ignore_ascii_case(recipe.name()));
        [Self::Q4KM, Self::Q8].into_iter().find(matches)
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Q4KM => "Q4_K_M",
            Self::Q8 => "Q8_0",
        }
    }

    fn dtype(self, role: &Role, shape: &[usize], config: &Config) -> GgmlDType {
        let fits = |dtype: GgmlDType| matches!(shape, [_, width] if width.is_multiple_of(dtype.block_size()));
        let preferred = match self {
            Self::Q4KM if role.needs_precision(config) => GgmlDType::Q6K,
            Self::Q4KM => GgmlDType::Q4K,
            Self::Q8 => GgmlDType::Q8_0,
        };
        [preferred, GgmlDType::Q8_0]
            .into_iter()
            .find(|&dtype| fits(dtype))
            .unwrap_or(GgmlDType::F32)
    }
}

/// A tensor's place in the model, in GGUF's terms.
struct Role {
    layer: Option<usize>,
    part: &'static str,
    suffix: &'static str,
}

impl Role {
    fn of(name: &str) -> Option<Self> {
        let (module, suffix) = name.rsplit_once('.')?;
        let suffix = ["weight", "bias"].into_iter().find(|known| *known == suffix)?;
        let (layer, module) = match module.strip_prefix("model.layers.") {
            Some(rest) => {
                let (layer, module) = rest.split_once('.')?;
                (Some(layer.parse().ok()?), module)
            }
            None => (None, module),
        };
        let part = match module {
            "model.embed_tokens" => "token_embd",
            "model.norm" => "output_norm",
            "lm_head" => "output",
            "input_layernorm" => "attn_norm",
            "self_attn.q_proj" => "attn_q",
            "self_attn.k_proj" => "attn_k",
            "self_attn.v_proj" => "attn_v",
            "self_attn.o_proj" => "attn_output",
            "self_attn.q_norm" => "attn_q_norm",
            "self_attn.k_norm" => "attn_k_norm",
            "post_attention_layernorm" => "ffn_norm",
            "mlp.gate_proj" => "ffn_gate",
            "mlp.up_proj" => "ffn_up",
            "mlp.down_proj" => "ffn_down",
            _ => return None,
        };
        Some(Self { layer, part, suffix })
    }

    fn gguf_name(&self) -> String {
        let Self { layer, part, suffix } = self;
        match layer {
            Some(layer) => format!("blk.{layer}.{part}.{suffix}"),
            None => format!("{part}.{suffix}"),
        }
    }

    /// The mix of published Q4_K_M files: the output, and the value and down projections in the
    /// outer eighths of the layers and in every third layer between.
    fn needs_precision(&self, config: &Config) -> bool {
        let layers = usize::from(config.num_hidden_layers);
        let middle = layers / 8..layers * 7 / 8;
        match (self.part, self.layer) {
            ("output", _) => true,
            ("token_embd", _) => config.tie_word_embeddings,
            ("attn_v" | "ffn_down", Some(layer)) => {
                !middle.contains(&layer) || (layer - middle.start) % 3 == 2
            }
            _ => false,
        }
    }
}

/// Quantises one head's worth of rows at a time, on all cores.
fn convert(
    stored: &StoredTensor,
    role: &Role,
    recipe: Recipe,
    config: &Config,
) -> Result<QTensor, LoadError> {
    let damaged = |error| LoadError::damaged(&stored.path, error);
    let dtype = recipe.dtype(role, &stored.shape, config);
    let row_len = stored.shape.get(1).copied().unwrap_or(1);
    let chunk_len = config.head_width() * row_len;
    let interleave = config.interleaves_rope() && matches!(role.part, "attn_q" | "attn_k");

    let byte_len = |values: usize| values / dtype.block_size() * dtype.type_size();
    let mut bytes = vec![0; byte_len(stored.len())];
    bytes.par_chunks_mut(byte_len(chunk_len)).enumerate().try_for_each(|(index, bytes)| {
        let start = index * chunk_len;
        let mut values = stored.read(start..stored.len().min(start + chunk_len))?;
        if interleave {
            values = interleave_halves(&values, row_len);
        }
        let blocks =
            Tensor::new(values, &Device::Cpu).and_then(|values| QTensor::quantize(&values, dtype));
        bytes.copy_from_slice(&blocks.map_err(damaged)?.data().map_err(damaged)?);
        Ok::<_, LoadError>(())
    })?;
    QTensor::new(QStorage::Cpu(dtype.from_data(bytes.into())), stored.shape.as_slice())
        .map_err(damaged)
}

/// Reorders a head's rows so that the pairs which RoPE turns together become neighbours.
fn interleave_halves(head: &[f32], row_len: usize) -> Vec<f32> {
    let rows: Vec<_> = head.chunks(row_len).collect();
    let half = rows.len() / 2;
    (0..rows.len()).flat_map(|row| rows[row / 2 + row % 2 * half]).copied().collect()
}

fn write(path: &Path, keys: &Keys, tensors: &[(String, QTensor)]) -> io::Result<File> {
    let keys: Vec<_> = keys.iter().map(|(key, value)| (key.as_str(), value)).collect();
    let tensors: Vec<_> = tensors.iter().map(|(name, tensor)| (name.as_str(), tensor)).collect();
    let mut file = BufWriter::new(File::create(path)?);
    gguf_file::write(&mut file, &keys, &tensors).map_err(|error| match error {
        candle_core::Error::Io(error) => error,
        error => io::Error::other(error),
    })?;
    Ok(file.into_inner()?)
}
