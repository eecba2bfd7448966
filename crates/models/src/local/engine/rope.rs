//! Rotary position embeddings, computed as needed so that no table limits the context.

use std::ops::Range;

use super::architecture::{Architecture, Family};
use super::gguf::Gguf;
use crate::local::LoadError;

pub(super) struct Rope {
    /// Radians per position, for each pair of a head's values.
    frequencies: Vec<f64>,
    /// Llama's GGUF files pair neighbours; Qwen's pair a head's two halves.
    interleaved: bool,
}

/// The turns for a run of positions, shared by every layer.
pub(super) struct Rotation {
    sin_cos: Vec<Vec<(f32, f32)>>,
    interleaved: bool,
}

impl Rope {
    pub(super) fn read(file: &Gguf, architecture: &Architecture) -> Result<Self, LoadError> {
        let pairs = architecture.heads.width / 2;
        // Llama 3 stretches each frequency by a factor of its own.
        let factors = file.optional_vector("rope_freqs.weight", pairs)?;
        let frequency = |pair: usize| {
            let factor = factors.as_ref().map_or(1.0, |factors| factors[pair]);
            f64::from(architecture.rope_base).powf(-(pair as f64) / pairs as f64)
                / f64::from(factor * architecture.rope_stretch)
        };
        Ok(Self {
            frequencies: (0..pairs).map(frequency).collect(),
            interleaved: matches!(architecture.family, Family::Llama | Family::SmolLm3),
        })
    }

    pub(super) fn at(&self, positions: Range<usize>) -> Rotation {
        let turns = |position: usize| {
            let angles = self.frequencies.iter().map(|frequency| position as f64 * frequency);
            angles.map(|angle| (angle.sin() as f32, angle.cos() as f32)).collect()
        };
        Rotation { sin_cos: positions.map(turns).collect(), interleaved: self.interleaved }
    }
}

impl Rotation {
    /// Turns every head of `rows`, which has one row for each position.
    pub(super) fn apply(&self, rows: &mut [f32]) {
        let row_width = rows.len() / self.sin_cos.len();
        for (row, turns) in rows.chunks_exact_mut(row_width).zip(&self.sin_cos) {
            let pairs = turns.len();
            let (step, gap) = if self.interleaved { (2, 1) } else { (1, pairs) };
            for head in row.chunks_exact_mut(2 * pairs) {
                for (pair, (sin, cos)) in turns.iter().enumerate() {
                    let (x, y) = (head[pair * step], head[pair * step + gap]);
                    head[pair * step] = x * cos - y * sin;
                    head[pair * step + gap] = x * sin + y * cos;
                }
            }
        }
    }
}
