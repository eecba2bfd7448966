//! The arithmetic of attention, as loops that the compiler vectorises for the CPU found at run time.
//!
//! candle's own attention reads `f16` one value at a time. Here both products are one loop,
//! [`add_weighted`].

use std::array;
use std::f32::consts::{LN_2, LOG2_E};

use half::f16;
use pulp::{Scalar, Simd, WithSimd};

use super::{LANES, Line, Page};

/// The least exponent of a weight. It keeps products clear of subnormals, which are slow on many CPUs.
const FLOOR: f32 = -60.0;

/// One query head at `ROWS` ascending positions. `ROWS` times `SPAN` sums must fit in registers.
pub(super) struct Attend<'a, const ROWS: usize, const SPAN: usize> {
    pub(super) pages: &'a [Page],
    pub(super) visible: [usize; ROWS],
    pub(super) queries: [&'a [f32]; ROWS],
    pub(super) output: &'a mut [f32],
}

impl<const ROWS: usize, const SPAN: usize> Attend<'_, ROWS, SPAN> {
    /// x86 needs a run-time check for AVX2. Elsewhere the target's baseline is already vectorised.
    pub(super) fn run(self) {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = pulp::x86::V3::try_new() {
            return Simd::vectorize(avx2, self);
        }
        self.with_simd(Scalar::new());
    }
}

impl<const ROWS: usize, const SPAN: usize> WithSimd for Attend<'_, ROWS, SPAN> {
    type Output = ();

    // Only what is inlined here is compiled with the wider instructions.
    #[inline(always)]
    fn with_simd<S: Simd>(self, _: S) {
        let pages = &self.pages[..self.visible[ROWS - 1].div_ceil(LANES)];
        let width = self.queries[0].len();
        let mut weights: [Vec<[f32; LANES]>; ROWS] =
            array::from_fn(|_| Vec::with_capacity(pages.len()));
        for page in pages {
            let mut scores = [[0.0; LANES]; ROWS];
            add_weighted::<ROWS, SPAN>(&mut scores, self.queries, &page.keys);
            weights.iter_mut().zip(scores).for_each(|(weights, scores)| weights.push(scores));
        }

        let mut totals = [0.0; ROWS];
        for row in 0..ROWS {
            totals[row] =
                weigh(&mut weights[row], self.visible[row], (width as f32).sqrt().recip());
        }

        for start in (0..width).step_by(LANES) {
            let mut sums = [[0.0; LANES]; ROWS];
            for (index, page) in pages.iter().enumerate() {
                let weights = array::from_fn(|row| &weights[row][index][..]);
                add_weighted::<ROWS, SPAN>(&mut sums, weights, &page.values[start..][..LANES]);
            }
            for (row, output) in self.output.chunks_exact_mut(width).enumerate() {
                let sums = output[start..].iter_mut().zip(sums[row]);
                sums.for_each(|(output, sum)| *output = sum / totals[row]);
            }
        }
    }
}

/// Turns the first `visible` scores into weights and the rest into zeros, and returns their sum.
#[inline(always)]
fn weigh(scores: &mut [[f32; LANES]], visible: usize, scale: f32) -> f32 {
    scores.as_flattened_mut()[visible..].fill(f32::MIN);
    let mut highest = [f32::MIN; LANES];
    for line in &*scores {
        for lane in 0..LANES {
            highest[lane] = larger(line[lane], highest[lane]);
        }
    }
    let highest = highest.into_iter().fold(f32::MIN, larger);
    for score in scores.as_flattened_mut() {
        *score = exp(larger((*score - highest) * scale, FLOOR));
    }
    scores.as_flattened_mut()[visible..].fill(0.0);
    let mut totals = [0.0; LANES];
    for line in &*scores {
        for lane in 0..LANES {
            totals[lane] += line[lane];
        }
    }
    totals.into_iter().sum()
}

/// Adds to each row of `sums` the `lines`, each times that row's weight for it.
#[inline(always)]
fn add_weighted<const ROWS: usize, const SPAN: usize>(
    sums: &mut [[f32; LANES]; ROWS],
    weights: [&[f32]; ROWS],
    lines: &[Line],
) {
    let weights = weights.map(|weights| &weights[..lines.len()]);
    for span in 0..LANES / SPAN {
        let mut held: [[f32; SPAN]; ROWS] = array::from_fn(|row| sums[row].as_chunks().0[span]);
        for (index, line) in lines.iter().enumerate() {
            let halves: &[u16; SPAN] = &line.as_chunks().0[span];
            for row in 0..ROWS {
                let weight = weights[row][index];
                for lane in 0..SPAN {
                    held[row][lane] += weight * widen(halves[lane]);
                }
            }
        }
        for row in 0..ROWS {
            sums[row].as_chunks_mut().0[span] = held[row];
        }
    }
}

/// Unlike `f32::max`, one instruction.
#[inline(always)]
fn larger(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

/// For `x` from [`FLOOR`] to 0: a power of two, times a short series for what is left.
#[inline(always)]
fn exp(x: f32) -> f32 {
    // Adding this rounds to a whole number, and leaves it in the lowest bits.
    const ROUNDER: f32 = (3 << 22) as f32;
    let rounded = x * LOG2_E + ROUNDER;
    let rest = x - (rounded - ROUNDER) * LN_2;
    let series = 1.0 / 24.0 + rest * (1.0 / 120.0 + rest * (1.0 / 720.0));
    let series = 1.0 + rest * (1.0 + rest * (0.5 + rest * (1.0 / 6.0 + rest * series)));
    series * f32::from_bits(rounded.to_bits().wrapping_add(127) << 23)
}

pub(super) fn narrow(value: f32) -> u16 {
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
    fn the_exponential_is_as_exact_as_the_cache_needs() {
        for x in (0..=6000).map(|step| step as f32 * FLOOR / 6000.0) {
            assert!((exp(x) / x.exp() - 1.0).abs() < 1e-5, "at {x}");
        }
    }

    #[test]
    fn values_beyond_a_half_saturate_or_vanish() {
        let stored = [1e9, -1e9, 1e-7, 0.0].map(|value| widen(narrow(value)));
        assert_eq!(stored, [65504.0, -65504.0, 0.0, 0.0]);
    }
}
