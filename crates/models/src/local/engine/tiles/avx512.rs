//! The products of a pair of tiles with AVX-512 VNNI.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::inputs::Inputs;
use super::{BLOCK, Line, Prefetch, Totals, Unpacked};

/// Rows that share one reading of a tile. Their sums fit in registers.
const ROWS: usize = 6;

/// Adds to each of `totals` the product of `pair` and its row of `inputs`.
#[target_feature(enable = "avx512f,avx512bw,avx512vnni")]
pub(super) fn add<const PARTS: usize>(
    pair: &[Unpacked; 2],
    inputs: &[Inputs],
    totals: &mut [Totals],
    later: &[Line],
) {
    let later = &mut Prefetch::new(later, inputs.len().div_ceil(ROWS) * PARTS);
    for (inputs, totals) in inputs.chunks(ROWS).zip(totals.chunks_mut(ROWS)) {
        match inputs.len() {
            1 => add_rows::<PARTS, 1>(pair, inputs, totals, later),
            2 => add_rows::<PARTS, 2>(pair, inputs, totals, later),
            3 => add_rows::<PARTS, 3>(pair, inputs, totals, later),
            4 => add_rows::<PARTS, 4>(pair, inputs, totals, later),
            5 => add_rows::<PARTS, 5>(pair, inputs, totals, later),
            _ => add_rows::<PARTS, ROWS>(pair, inputs, totals, later),
        }
    }
}

#[inline]
#[target_feature(enable = "avx512f,avx512bw,avx512vnni")]
fn add_rows<const PARTS: usize, const N: usize>(
    pair: &[Unpacked; 2],
    inputs: &[Inputs],
    totals: &mut [Totals],
    later: &mut Prefetch<'_>,
) {
    let (inputs, totals, lines) = (&inputs[..N], &mut totals[..N], BLOCK / 4 / PARTS);
    let mut scaled = [[_mm512_setzero_ps(); 2]; N];
    for part in 0..PARTS {
        later.step();
        let mut sums = [[_mm512_setzero_si512(); 2]; N];
        for at in part * lines..(part + 1) * lines {
            for (sums, inputs) in sums.iter_mut().zip(inputs) {
                let four = _mm512_set1_epi32(inputs.values[at]);
                for (sum, tile) in sums.iter_mut().zip(pair) {
                    *sum = _mm512_dpbusd_epi32(*sum, cast(tile.values[at]), four);
                }
            }
        }
        for (side, tile) in pair.iter().enumerate() {
            let scales = _mm512_cvtepi32_ps(cast(tile.scales[part]));
            for (scaled, sums) in scaled.iter_mut().zip(&sums) {
                scaled[side] =
                    _mm512_fmadd_ps(_mm512_cvtepi32_ps(sums[side]), scales, scaled[side]);
            }
        }
    }

    let mut offsets = [[_mm512_setzero_si512(); 2]; N];
    for part in 0..PARTS / 2 {
        for (offsets, inputs) in offsets.iter_mut().zip(inputs) {
            let sums = _mm512_set1_epi32(inputs.sums::<PARTS>(part));
            for (offset, tile) in offsets.iter_mut().zip(pair) {
                *offset = _mm512_dpwssd_epi32(*offset, cast(tile.offsets[part]), sums);
            }
        }
    }
    for (side, tile) in pair.iter().enumerate() {
        let (steps, drops) = (_mm512_cvtph_ps(cast(tile.steps)), _mm512_cvtph_ps(cast(tile.drops)));
        for row in 0..N {
            let dropped = _mm512_mul_ps(_mm512_cvtepi32_ps(offsets[row][side]), drops);
            let sum = _mm512_fmsub_ps(scaled[row][side], steps, dropped);
            let total = &mut totals[row][side];
            *total = cast(_mm512_fmadd_ps(sum, _mm512_set1_ps(inputs[row].step), cast(*total)));
        }
    }
}
