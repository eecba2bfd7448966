//! One layer's KV cache, and causal attention over it.
//!
//! Keys and values are kept as `f16` in pages, so the cache grows without copying. candle's own
//! attention reads `f16` one value at a time; here both of its products are one loop,
//! [`add_weighted`], that the compiler vectorises for the CPU found at run time.

use half::f16;
use pulp::{Scalar, Simd, WithSimd};

use super::architecture::Heads;
use super::parallel::for_each_chunk;

/// Positions in a page, and values in a [`Line`].
const LANES: usize = 64;

/// The bits of `f16` values, none of them subnormal or infinite.
type Line = [u16; LANES];

pub(super) struct LayerCache {
    heads: Heads,
    /// For each key head, its pages in order.
    pages: Vec<Vec<Page>>,
}

/// One head's keys and values at [`LANES`] positions.
struct Page {
    /// A line for each dimension, with a lane for each position.
    keys: Box<[Line]>,
    /// For each [`LANES`] dimensions, a line for each position.
    values: Box<[Line]>,
}

impl LayerCache {
    pub(super) fn new(heads: Heads) -> Self {
        Self { heads, pages: (0..heads.keys).map(|_| Vec::new()).collect() }
    }

    /// Frees the pages beyond the first `len` positions.
    pub(super) fn truncate(&mut self, len: usize) {
        self.pages.iter_mut().for_each(|pages| pages.truncate(len.div_ceil(LANES)));
    }

    /// Stores a row of keys and of values for each position from `start` on.
    pub(super) fn store(&mut self, start: usize, keys: &[f32], values: &[f32]) {
        let Heads { keys: heads, width, .. } = self.heads;
        let entries = keys.chunks_exact(width).zip(values.chunks_exact(width));
        for (index, (key, value)) in entries.enumerate() {
            let (position, pages) = (start + index / heads, &mut self.pages[index % heads]);
            if position / LANES == pages.len() {
                pages.push(Page::new(width));
            }
            pages[position / LANES].store(position % LANES, key, value);
        }
    }

    /// Attends from a row of queries for each position from `start` on, to everything stored up
    /// to that position.
    pub(super) fn attend(&self, start: usize, queries: &[f32]) -> Vec<f32> {
        let Heads { queries: heads, keys, width } = self.heads;
        let rows = queries.len() / (heads * width);
        let at = |head: usize, row: usize| (row * heads + head) * width;

        // Head by head, so that a thread meets the same pages while they are in its cache.
        let mut by_head = vec![0.0; queries.len()];
        for_each_chunk(&mut by_head, width, |index, output| {
            let (head, row) = (index / rows, index % rows);
            vectorized(Attend {
                pages: &self.pages[head / (heads / keys)],
                visible: start + row + 1,
                query: &queries[at(head, row)..][..width],
                output,
            });
        });

        let mut by_row = vec![0.0; queries.len()];
        for (index, output) in by_head.chunks_exact(width).enumerate() {
            by_row[at(index / rows, index % rows)..][..width].copy_from_slice(output);
        }
        by_row
    }
}

impl Page {
    fn new(width: usize) -> Self {
        let lines = |count| vec![[0; LANES]; count].into_boxed_slice();
        Self { keys: lines(width), values: lines(width.next_multiple_of(LANES)) }
    }

    fn store(&mut self, slot: usize, key: &[f32], value: &[f32]) {
        for (line, &x) in self.keys.iter_mut().zip(key) {
            line[slot] = narrow(x);
        }
        for (lines, part) in self.values.chunks_exact_mut(LANES).zip(value.chunks(LANES)) {
            lines[slot].iter_mut().zip(part).for_each(|(lane, &x)| *lane = narrow(x));
        }
    }
}

/// One query head at one position.
struct Attend<'a> {
    pages: &'a [Page],
    visible: usize,
    query: &'a [f32],
    output: &'a mut [f32],
}

impl WithSimd for Attend<'_> {
    type Output = ();

    // Only what is inlined here is compiled with the wider instructions.
    #[inline(always)]
    fn with_simd<S: Simd>(self, _: S) {
        let pages = &self.pages[..self.visible.div_ceil(LANES)];
        let mut weights = Vec::with_capacity(pages.len() * LANES);
        for page in pages {
            weights.extend_from_slice(&add_weighted([0.0; LANES], self.query, &page.keys));
        }
        weights.truncate(self.visible);

        let scale = (self.query.len() as f32).sqrt().recip();
        let highest = weights.iter().copied().fold(f32::MIN, f32::max);
        let mut total = 0.0;
        for weight in &mut weights {
            // The floor keeps products clear of subnormals, which are slow on many CPUs.
            *weight = ((*weight - highest) * scale).max(-60.0).exp();
            total += *weight;
        }

        for (part, output) in self.output.chunks_mut(LANES).enumerate() {
            let mut sums = [0.0; LANES];
            for (page, weights) in pages.iter().zip(weights.chunks(LANES)) {
                sums = add_weighted(sums, weights, &page.values[part * LANES..]);
            }
            output.iter_mut().zip(sums).for_each(|(output, sum)| *output = sum / total);
        }
    }
}

/// x86 needs a run-time check for AVX2. Elsewhere the target's baseline is already vectorised.
fn vectorized(work: Attend<'_>) {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = pulp::x86::V3::try_new() {
        return Simd::vectorize(avx2, work);
    }
    work.with_simd(Scalar::new());
}

#[inline(always)]
fn add_weighted(mut sums: [f32; LANES], weights: &[f32], lines: &[Line]) -> [f32; LANES] {
    for (&weight, line) in weights.iter().zip(lines) {
        for lane in 0..LANES {
            sums[lane] += weight * widen(line[lane]);
        }
    }
    sums
}

fn narrow(value: f32) -> u16 {
    let limit = f16::MAX.to_f32_const();
    let half = f16::from_f32(value.clamp(-limit, limit));
    if half.is_normal() { half.to_bits() } else { 0 }
}

/// Moves the bits to their places in an `f32`, then multiplies by 2^112 to correct the
/// exponent's bias. It has no branch, so it vectorises.
#[inline(always)]
fn widen(bits: u16) -> f32 {
    const REBIAS: f32 = (1_u128 << 112) as f32;
    f32::from_bits((i32::from(bits as i16) << 13) as u32 & 0x8FFF_E000) * REBIAS
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_normal_half_survives_the_cache_exactly() {
        for half in (0..=u16::MAX).map(f16::from_bits).filter(|half| half.is_normal()) {
            assert_eq!(widen(narrow(half.to_f32())), half.to_f32());
        }
    }

    #[test]
    fn values_beyond_a_half_saturate_or_vanish() {
        let stored = [1e9, -1e9, 1e-7, 0.0].map(|value| widen(narrow(value)));
        assert_eq!(stored, [65504.0, -65504.0, 0.0, 0.0]);
    }
}
