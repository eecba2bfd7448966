//! A tile's products with AVX-512 VNNI.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::inputs::Inputs;
use super::{BLOCK, LANES, Line, Prefetch, Unpacked};

/// Rows that share one reading of a tile. Their sums fit in registers.
const ROWS: usize = 8;

/// Adds to each of `totals` the product of `tile` and its row of `inputs`.
#[target_feature(enable = "avx512f,avx512bw,avx512vnni")]
pub(super) fn add<const PARTS: usize>(
    tile: &Unpacked,
    inputs: &[Inputs],
    totals: &mut [[f32; LANES]],
    later: &[Line],
) {
    let later = &mut Prefetch::new(later, inputs.len().div_ceil(ROWS) * PARTS);
    for (inputs, totals) in inputs.chunks(ROWS).zip(totals.chunks_mut(ROWS)) {
        match inputs.len() {
            1 => add_rows::<PARTS, 1>(tile, inputs, totals, later),
            2 => add_rows::<PARTS, 2>(tile, inputs, totals, later),
            3 => add_rows::<PARTS, 3>(tile, inputs, totals, later),
            4 => add_rows::<PARTS, 4>(tile, inputs, totals, later),
            5 => add_rows::<PARTS, 5>(tile, inputs, totals, later),
            6 => add_rows::<PARTS, 6>(tile, inputs, totals, later),
            7 => add_rows::<PARTS, 7>(tile, inputs, totals, later),
            _ => add_rows::<PARTS, ROWS>(tile, inputs, totals, later),
        }
    }
}

#[inline]
#[target_feature(enable = "avx512f,avx512bw,avx512vnni")]
fn add_rows<const PARTS: usize, const N: usize>(
    tile: &Unpacked,
    inputs: &[Inputs],
    totals: &mut [[f32; LANES]],
    later: &mut Prefetch<'_>,
) {
    let (inputs, totals, lines) = (&inputs[..N], &mut totals[..N], BLOCK / 4 / PARTS);
    let mut scaled = [_mm512_setzero_ps(); N];
    for part in 0..PARTS {
        later.step();
        let mut sums = [_mm512_setzero_si512(); N];
        for at in part * lines..(part + 1) * lines {
            let values = cast(tile.values[at]);
            for (sum, inputs) in sums.iter_mut().zip(inputs) {
                *sum = _mm512_dpbusd_epi32(*sum, values, _mm512_set1_epi32(inputs.values[at]));
            }
        }
        let scales = _mm512_cvtepi32_ps(cast(tile.scales[part]));
        for (scaled, sum) in scaled.iter_mut().zip(sums) {
            *scaled = _mm512_fmadd_ps(_mm512_cvtepi32_ps(sum), scales, *scaled);
        }
    }
    let (steps, drops) = (_mm512_cvtph_ps(cast(tile.steps)), _mm512_cvtph_ps(cast(tile.drops)));
    for ((total, inputs), scaled) in totals.iter_mut().zip(inputs).zip(scaled) {
        let mut offset = _mm512_setzero_si512();
        for pair in 0..PARTS / 2 {
            let sums = _mm512_set1_epi32(inputs.sums::<PARTS>(pair));
            offset = _mm512_dpwssd_epi32(offset, cast(tile.offsets[pair]), sums);
        }
        let sum = _mm512_fmsub_ps(scaled, steps, _mm512_mul_ps(_mm512_cvtepi32_ps(offset), drops));
        *total = cast(_mm512_fmadd_ps(sum, _mm512_set1_ps(inputs.step), cast(*total)));
    }
}
