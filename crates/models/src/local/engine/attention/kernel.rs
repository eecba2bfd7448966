//! The arithmetic of attention, as loops that the compiler vectorises for the CPU found at run time.
//!
//! candle's own attention reads `f16` one value at a time. Here both products are one loop,
//! [`add_weighted`].

use std::array;

use half::f16;

use super::{LANES, Line, Page};
use crate::local::engine::simd::{EXP_FLOOR, exp, larger};

/// What each of `queries` takes from the first `visible` positions, which must ascend.
///
/// `FUSED` says that the CPU multiplies and adds in one instruction.
#[inline(always)]
pub(super) fn attend<const ROWS: usize, const SPAN: usize, const FUSED: bool>(
    pages: &[Page],
    queries: [&[f32]; ROWS],
    visible: [usize; ROWS],
) -> Vec<f32> {
    let pages = &pages[..visible[ROWS - 1].div_ceil(LANES)];
    let width = queries[0].len();
    let mut weights: [Vec<[f32; LANES]>; ROWS] =
        array::from_fn(|_| Vec::with_capacity(pages.len()));
    for page in pages {
        let mut scores = [[0.0; LANES]; ROWS];
        add_weighted::<ROWS, SPAN, FUSED>(&mut scores, queries, &page.keys);
        weights.iter_mut().zip(scores).for_each(|(weights, scores)| weights.push(scores));
    }

    let mut totals = [0.0; ROWS];
    for row in 0..ROWS {
        totals[row] = weigh(&mut weights[row], visible[row], (width as f32).sqrt().recip());
    }

    let mut output = vec![0.0; ROWS * width];
    for start in (0..width).step_by(LANES) {
        let mut sums = [[0.0; LANES]; ROWS];
        for (index, page) in pages.iter().enumerate() {
            let weights = array::from_fn(|row| &weights[row][index][..]);
            add_weighted::<ROWS, SPAN, FUSED>(&mut sums, weights, &page.values[start..][..LANES]);
        }
        for (row, output) in output.chunks_exact_mut(width).enumerate() {
            let sums = output[start..].iter_mut().zip(sums[row]);
            sums.for_each(|(output, sum)| *output = sum / totals[row]);
        }
    }
    output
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
        *score = exp(larger((*score - highest) * scale, EXP_FLOOR));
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
fn add_weighted<const ROWS: usize, const SPAN: usize, const FUSED: bool>(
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
                    let (value, sum) = (widen(halves[lane]), held[row][lane]);
                    held[row][lane] =
                        if FUSED { weight.mul_add(value, sum) } else { weight * value + sum };
                }
            }
        }
        for row in 0..ROWS {
            sums[row].as_chunks_mut().0[span] = held[row];
        }
    }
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
    fn values_beyond_a_half_saturate_or_vanish() {
        let stored = [1e9, -1e9, 1e-7, 0.0].map(|value| widen(narrow(value)));
        assert_eq!(stored, [65504.0, -65504.0, 0.0, 0.0]);
    }
}
