//! The transformer that Llama, Qwen2, Qwen3 and SmolLM3 share. Activations are rows of `f32`, one
//! for each token.

use std::sync::mpsc;

use rayon::prelude::*;

use super::architecture::{Architecture, Family, Heads};
use super::attention::LayerCache;
use super::gguf::Gguf;
use super::matrix::{Matrix, Usage};
use super::parallel;
use super::rope::{Rope, Rotation};
use super::simd::{EXP_FLOOR, Level, Simd, exp};
use super::table::Table;
use super::{FeedError, Token};
use crate::local::{LoadError, Progress};

pub(super) struct Decoder {
    embedding: Table,
    layers: Vec<Layer>,
    output_norm: Norm,
    output: Matrix,
    rope: Rope,
    heads: Heads,
}

struct Layer {
    attention_norm: Norm,
    query: Matrix,
    key: Matrix,
    value: Matrix,
    /// Qwen3 normalises each head of its queries and keys.
    head_norms: Option<(Norm, Norm)>,
    has_rope: bool,
    attention_output: Matrix,
    feed_forward_norm: Norm,
    gate: Matrix,
    up: Matrix,
    down: Matrix,
}

/// Root-mean-square normalisation.
struct Norm {
    gains: Vec<f32>,
    epsilon: f32,
}

impl Decoder {
    pub(super) fn load(
        file: &Gguf,
        architecture: &Architecture,
        vocabulary_size: usize,
        progress: &mut dyn FnMut(Progress),
    ) -> Result<Self, LoadError> {
        let layers = load_layers(file, architecture, progress)?;
        let (rows, width) = (vocabulary_size, architecture.width);
        let embedding =
            Table { extent: file.extent("token_embd.weight", &[rows, width])?, rows, width };
        // Some models tie their output to their embedding.
        let output = if file.has_tensor("output.weight") { "output" } else { "token_embd" };
        let output = Matrix::load(file, output, [rows, width], Usage::SingleRows)?;
        Ok(Self {
            embedding,
            layers,
            output_norm: Norm::load(file, "output_norm", architecture.width, architecture)?,
            output,
            rope: Rope::read(file, architecture)?,
            heads: architecture.heads,
        })
    }

    pub(super) fn empty_cache(&self) -> Vec<LayerCache> {
        self.layers.iter().map(|_| LayerCache::new(self.heads)).collect()
    }

    /// Reads `tokens` at the positions from `start` on, and returns the final states of the last
    /// `wanted` of them. What an interrupted read leaves in `cache` is overwritten by the next read.
    pub(super) fn read(
        &self,
        tokens: &[Token],
        start: usize,
        wanted: usize,
        cache: &mut [LayerCache],
        cancelled: &dyn Fn() -> bool,
    ) -> Result<Vec<f32>, FeedError> {
        let rotation = self.rope.at(start..start + tokens.len());
        let mut states = self.embedding.look_up(tokens)?;
        for (nth, (layer, cache)) in (1..).zip(self.layers.iter().zip(cache)) {
            if cancelled() {
                return Err(FeedError::Cancelled);
            }
            let attended = layer.attend(&states, start, &rotation, cache)?;
            add(&mut states, &attended);
            if nth == self.layers.len() {
                states.drain(..(tokens.len() - wanted) * self.embedding.width);
            }
            if !states.is_empty() {
                let fed = layer.feed_forward(&states)?;
                add(&mut states, &fed);
            }
        }
        Ok(states)
    }

    pub(super) fn logits(&self, states: &[f32]) -> candle_core::Result<Vec<Vec<f32>>> {
        let logits = self.output.apply(&self.output_norm.apply(states))?;
        Ok(logits.chunks_exact(self.embedding.rows).map(<[f32]>::to_vec).collect())
    }

    /// How many tokens can be read for little more than the cost of one.
    pub(super) fn cheap_tokens(&self) -> usize {
        match (self.output.is_tiled(), Simd::best().level()) {
            (false, _) => 1,
            (true, Level::Avx512) => 6,
            (true, _) => 4,
        }
    }
}

/// A matrix is repacked on one thread, so the layers are loaded side by side.
fn load_layers(
    file: &Gguf,
    architecture: &Architecture,
    progress: &mut dyn FnMut(Progress),
) -> Result<Vec<Layer>, LoadError> {
    let total = architecture.layers as u64;
    let mut report =
        |done| progress(Progress::Loading { path: file.path().to_owned(), done, total });
    report(0);
    let (loaded, arrivals) = mpsc::channel();
    std::thread::scope(|scope| {
        let loader = scope.spawn(move || {
            let layers = (0..architecture.layers).into_par_iter();
            let layers = layers.map(|index| Layer::load(file, architecture, index));
            layers.inspect(|_| _ = loaded.send(())).collect()
        });
        for (done, ()) in (1..).zip(arrivals) {
            report(done);
        }
        loader.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

impl Layer {
    fn load(file: &Gguf, architecture: &Architecture, index: usize) -> Result<Self, LoadError> {
        let Architecture { width, feed_forward_width, heads, .. } = *architecture;
        let matrix =
            |name, shape| Matrix::load(file, &format!("blk.{index}.{name}"), shape, Usage::Batches);
        let norm = |name, len| Norm::load(file, &format!("blk.{index}.{name}"), len, architecture);
        Ok(Self {
            attention_norm: norm("attn_norm", width)?,
            query: matrix("attn_q", [heads.queries * heads.width, width])?,
            key: matrix("attn_k", [heads.keys * heads.width, width])?,
            value: matrix("attn_v", [heads.keys * heads.width, width])?,
            head_norms: match architecture.family {
                Family::Qwen3 => {
                    Some((norm("attn_q_norm", heads.width)?, norm("attn_k_norm", heads.width)?))
                }
                Family::Llama | Family::Qwen2 | Family::SmolLm3 => None,
            },
            has_rope: architecture.family != Family::SmolLm3 || index % 4 != 3,
            attention_output: matrix("attn_output", [width, heads.queries * heads.width])?,
            feed_forward_norm: norm("ffn_norm", width)?,
            gate: matrix("ffn_gate", [feed_forward_width, width])?,
            up: matrix("ffn_up", [feed_forward_width, width])?,
            down: matrix("ffn_down", [width, feed_forward_width])?,
        })
    }

    fn attend(
        &self,
        states: &[f32],
        start: usize,
        rotation: &Rotation,
        cache: &mut LayerCache,
    ) -> candle_core::Result<Vec<f32>> {
        let input = self.attention_norm.apply(states);
        let (mut queries, mut keys) = (self.query.apply(&input)?, self.key.apply(&input)?);
        if let Some((query_norm, key_norm)) = &self.head_norms {
            (queries, keys) = (query_norm.apply(&queries), key_norm.apply(&keys));
        }
        if self.has_rope {
            rotation.apply(&mut queries);
            rotation.apply(&mut keys);
        }
        cache.store(start, &keys, &self.value.apply(&input)?);
        self.attention_output.apply(&cache.attend(start, &queries))
    }

    fn feed_forward(&self, states: &[f32]) -> candle_core::Result<Vec<f32>> {
        const CHUNK: usize = 4096;
        let input = self.feed_forward_norm.apply(states);
        let (gates, mut hidden) = (self.gate.apply(&input)?, self.up.apply(&input)?);
        let simd = Simd::best();
        parallel::for_each(hidden.chunks_mut(CHUNK).zip(gates.chunks(CHUNK)), |(values, gates)| {
            simd.vectorize(
                #[inline(always)]
                || {
                    for (value, gate) in values.iter_mut().zip(gates) {
                        *value *= gate / (1.0 + exp((-gate).clamp(EXP_FLOOR, -EXP_FLOOR)));
                    }
                },
            );
        });
        self.down.apply(&hidden)
    }
}

impl Norm {
    fn load(
        file: &Gguf,
        name: &str,
        len: usize,
        architecture: &Architecture,
    ) -> Result<Self, LoadError> {
        let gains = file.vector(&format!("{name}.weight"), len)?;
        Ok(Self { gains, epsilon: architecture.norm_epsilon })
    }

    fn apply(&self, rows: &[f32]) -> Vec<f32> {
        let mut normalized = Vec::with_capacity(rows.len());
        for row in rows.chunks_exact(self.gains.len()) {
            // Several sums at once, as one would wait for each addition.
            let mut squares = [0.0; 16];
            for values in row.chunks(squares.len()) {
                squares.iter_mut().zip(values).for_each(|(sum, x)| *sum += x * x);
            }
            let mean_square = squares.iter().sum::<f32>() / row.len() as f32;
            let scale = (mean_square + self.epsilon).sqrt().recip();
            normalized.extend(row.iter().zip(&self.gains).map(|(x, gain)| x * scale * gain));
        }
        normalized
    }
}

fn add(states: &mut [f32], changes: &[f32]) {
    states.iter_mut().zip(changes).for_each(|(state, change)| *state += change);
}
