//! The products of a pair of tiles with AVX2, a quarter of their outputs at a time.

use std::arch::x86_64::*;

use bytemuck::{cast, cast_ref};

use super::inputs::Inputs;
use super::{BLOCK, LANES, Line, Prefetch, Totals, Unpacked};

/// Rows that share one reading of a tile. Their sums fit in registers.
const ROWS: usize = 4;

/// Adds to each of `totals` the product of `pair` and its row of `inputs`.
#[target_feature(enable = "avx2,fma,f16c")]
pub(super) fn add<const PARTS: usize>(
    pair: &[Unpacked; 2],
    inputs: &[Inputs],
    totals: &mut [Totals],
    later: &[Line],
) {
    let later = &mut Prefetch::new(later, inputs.len().div_ceil(ROWS) * 4 * PARTS);
    for (inputs, totals) in inputs.chunks(ROWS).zip(totals.chunks_mut(ROWS)) {
        for quarter in 0..4 {
            match inputs.len() {
                1 => add_rows::<PARTS, 1>(pair, quarter, inputs, totals, later),
                2 => add_rows::<PARTS, 2>(pair, quarter, inputs, totals, later),
                3 => add_rows::<PARTS, 3>(pair, quarter, inputs, totals, later),
                _ => add_rows::<PARTS, ROWS>(pair, quarter, inputs, totals, later),
            }
        }
    }
}

#[inline]
#[target_feature(enable = "avx2,fma,f16c")]
fn add_rows<const PARTS: usize, const N: usize>(
    pair: &[Unpacked; 2],
    quarter: usize,
    inputs: &[Inputs],
    totals: &mut [Totals],
    later: &mut Prefetch<'_>,
) {
    let (inputs, totals, lines) = (&inputs[..N], &mut totals[..N], BLOCK / 4 / PARTS);
    let (tile, half) = (&pair[quarter / 2], quarter % 2);
    let load = |line: &Line| cast_ref::<_, [__m256i; 2]>(line)[half];
    // The lines whose products fit in 16 bits: 16 * 15 * 127 for Q4_K, and 4 * 63 * 127 for Q6_K.
    let run = if PARTS == 8 { 8 } else { 2 };
    let mut scaled = [_mm256_setzero_si256(); N];
    for part in 0..PARTS {
        later.step();
        let scales = load(&tile.scales[part]);
        let twice = _mm256_blend_epi16::<0xAA>(scales, _mm256_slli_epi32::<16>(scales));
        for index in 0..lines / run {
            let (start, mut sums) = (part * lines + index * run, [_mm256_setzero_si256(); N]);
            for at in start..start + run {
                let values = load(&tile.values[at]);
                for (sum, inputs) in sums.iter_mut().zip(inputs) {
                    let four = _mm256_set1_epi32(inputs.values[at]);
                    *sum = _mm256_add_epi16(*sum, _mm256_maddubs_epi16(values, four));
                }
            }
            for (scaled, sum) in scaled.iter_mut().zip(sums) {
                *scaled = _mm256_add_epi32(*scaled, _mm256_madd_epi16(sum, twice));
            }
        }
    }
    let widen = |halves: [u16; LANES]| _mm256_cvtph_ps(cast::<_, [__m128i; 2]>(halves)[half]);
    let (steps, drops) = (widen(tile.steps), widen(tile.drops));
    for ((total, inputs), scaled) in totals.iter_mut().zip(inputs).zip(scaled) {
        let mut offset = _mm256_setzero_si256();
        for part in 0..PARTS / 2 {
            let sums = _mm256_set1_epi32(inputs.sums::<PARTS>(part));
            offset = _mm256_add_epi32(offset, _mm256_madd_epi16(load(&tile.offsets[part]), sums));
        }
        let dropped = _mm256_mul_ps(_mm256_cvtepi32_ps(offset), drops);
        let sum = _mm256_fmsub_ps(_mm256_cvtepi32_ps(scaled), steps, dropped);
        let total: &mut [f32; 8] = &mut total.as_flattened_mut().as_chunks_mut().0[quarter];
        *total = cast(_mm256_fmadd_ps(sum, _mm256_set1_ps(inputs.step), cast(*total)));
    }
}
