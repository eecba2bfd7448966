//! Q4_K matrices on x86 CPUs that have AVX2 and no VNNI.
//!
//! There, candle's layout is a third larger than the file's, and its kernel widens every product.
//! Generating is bound by the bytes that it reads, so this layout stays near the file's size.

use std::arch::x86_64::{__m128i, __m256, __m256i};
use std::array;

use bytemuck::cast;
use candle_core::quantized::GgmlDType;
use half::f16;
use pulp::x86::V3;

use super::parallel::for_each_chunk;

/// Inputs in a block of the file, and in each of its parts, which have a scale and an offset each.
const BLOCK: usize = 256;
const PART: usize = 32;
const PARTS: usize = BLOCK / PART;
/// Two `f16` factors, twelve bytes of scales and offsets, and four bits for each weight.
const BLOCK_BYTES: usize = 16 + BLOCK / 2;
/// Outputs in a tile: one for each 32 bits of a vector.
const LANES: usize = 8;
/// Rows that share one reading of a tile. Their sums fit in registers.
const ROWS: usize = 4;
/// Strips of tiles that a thread takes at once.
const STRIPS: usize = 4;

/// Strips of [`LANES`] outputs, each a run of tiles across all the inputs.
pub(super) struct Tiles {
    simd: V3,
    tiles: Vec<Tile>,
    /// In a row of inputs, and so tiles in a strip.
    blocks: usize,
}

/// One block of each of [`LANES`] outputs. A weight is `step * scale * nibble - drop * offset`.
struct Tile {
    steps: __m256,
    drops: __m256,
    /// A byte for each lane.
    scales: [i64; PARTS],
    /// For each lane, the bytes of two parts.
    offsets: [__m128i; PARTS / 2],
    /// In each lane, four weights in the low nibbles and the next four in the high ones.
    nibbles: [[__m256i; PART / 8]; PARTS],
}

/// A block of inputs as multiples of `step`, packed into the 32 bits that each lane is given.
struct Inputs {
    step: f32,
    /// The `i16` sums of two parts.
    sums: [i32; PARTS / 2],
    /// Four `i8`, for the low nibbles and for the high ones.
    values: [[[i32; 2]; PART / 8]; PARTS],
}

impl Tiles {
    /// The instructions for such a matrix, unless candle's kernels suit it better.
    pub(super) fn suit(dtype: GgmlDType, outputs: usize) -> Option<V3> {
        let has_vnni =
            is_x86_feature_detected!("avxvnni") || is_x86_feature_detected!("avx512vnni");
        V3::try_new()
            .filter(|_| !has_vnni && dtype == GgmlDType::Q4K && outputs.is_multiple_of(LANES))
    }

    /// Rearranges the file's `bytes`, which hold `inputs` weights for each output.
    pub(super) fn new(simd: V3, bytes: &[u8], inputs: usize) -> Self {
        let (all, blocks) = (bytes.as_chunks::<BLOCK_BYTES>().0, inputs / BLOCK);
        let tile = |index: usize| {
            let first = index / blocks * LANES * blocks + index % blocks;
            Tile::new(array::from_fn(|lane| &all[first + lane * blocks]))
        };
        Self { simd, tiles: (0..all.len() / LANES).map(tile).collect(), blocks }
    }

    pub(super) fn apply(&self, rows: &[f32]) -> Vec<f32> {
        let mut inputs = Vec::with_capacity(rows.len() / BLOCK);
        self.simd.vectorize(
            #[inline(always)]
            || {
                for block in rows.as_chunks().0 {
                    inputs.push(Inputs::new(block));
                }
            },
        );
        let rows = Vec::from_iter(inputs.chunks_exact(self.blocks));

        let per_strip = rows.len() * LANES;
        let mut by_strip = vec![0.0; self.tiles.len() / self.blocks * per_strip];
        for_each_chunk(&mut by_strip, STRIPS * per_strip, |index, sums| {
            let strips = self.tiles.chunks_exact(self.blocks).skip(index * STRIPS);
            for (strip, sums) in strips.zip(sums.chunks_exact_mut(per_strip)) {
                let (groups, rest) = rows.as_chunks::<ROWS>();
                let (group_sums, rest_sums) = sums.as_chunks_mut().0.as_chunks_mut();
                for (group, sums) in groups.iter().zip(group_sums) {
                    *sums = multiply(self.simd, strip, *group);
                }
                for (row, sums) in rest.iter().zip(rest_sums) {
                    [*sums] = multiply(self.simd, strip, [row]);
                }
            }
        });

        let mut product = Vec::with_capacity(by_strip.len());
        for row in 0..rows.len() {
            for sums in by_strip.chunks_exact(per_strip) {
                product.extend_from_slice(&sums[row * LANES..][..LANES]);
            }
        }
        product
    }
}

impl Tile {
    fn new(blocks: [&[u8; BLOCK_BYTES]; LANES]) -> Self {
        let factor = |at: usize| blocks.map(|it| f16::from_le_bytes([it[at], it[at + 1]]).to_f32());
        // Six bits each. The later four parts keep their top two above those of the first four.
        let six_bits = |lane: usize, part: usize, is_offset: usize| {
            let packed = &blocks[lane][4..16];
            let first = packed[is_offset * 4 + part % 4];
            match part {
                0..4 => first & 63,
                _ => packed[4 + part] >> (is_offset * 4) & 15 | first >> 6 << 4,
            }
        };
        let mut nibbles = [[[0_u32; LANES]; PART / 8]; PARTS];
        for (part, vectors) in nibbles.iter_mut().enumerate() {
            for (index, vector) in vectors.iter_mut().enumerate() {
                *vector = blocks.map(|block| {
                    // In the file, two parts share 32 bytes.
                    let eight = &block[16 + part / 2 * PART + index * 8..];
                    let [low, high]: [u32; 2] = cast(*eight.first_chunk::<8>().expect("in a part"));
                    let own = |four: u32| four >> (part % 2 * 4) & 0x0F0F_0F0F;
                    own(low) | own(high) << 4
                });
            }
        }
        let scales: [[u8; LANES]; PARTS] =
            array::from_fn(|part| array::from_fn(|lane| six_bits(lane, part, 0)));
        let offsets: [[[u8; 2]; LANES]; PARTS / 2] = array::from_fn(|pair| {
            array::from_fn(|lane| [0, 1].map(|part| six_bits(lane, 2 * pair + part, 1)))
        });
        Self {
            steps: cast(factor(0)),
            drops: cast(factor(2)),
            scales: cast(scales),
            offsets: cast(offsets),
            nibbles: cast(nibbles),
        }
    }
}

impl Inputs {
    #[inline(always)]
    fn new(block: &[f32; BLOCK]) -> Self {
        // Adding this rounds to a whole number, and leaves it in the lowest bits.
        const ROUNDER: f32 = (3 << 22) as f32;
        // Sizes sort as their bits do, and a NaN above all, so it reaches the product.
        let largest = block.iter().fold(0, |largest, value| value.abs().to_bits().max(largest));
        let step = f32::from_bits(largest) / 127.0;
        let per_step = if step.is_normal() { step.recip() } else { 0.0 };
        let (mut values, mut sums) = ([0; BLOCK], [0; PARTS]);
        for (value, input) in values.iter_mut().zip(block) {
            *value = (input * per_step + ROUNDER).to_bits() as i8;
        }
        for (sum, part) in sums.iter_mut().zip(values.as_chunks::<PART>().0) {
            *sum = part.iter().fold(0, |sum: i16, &value| sum.wrapping_add(value.into()));
        }
        Self { step, sums: cast(sums), values: cast(values) }
    }
}

/// The outputs of one strip, for each of `rows`.
fn multiply<const N: usize>(simd: V3, strip: &[Tile], rows: [&[Inputs]; N]) -> [[f32; LANES]; N] {
    let V3 { avx, avx2, fma, .. } = simd;
    simd.vectorize(
        // Only what is inlined here is compiled with the wider instructions.
        #[inline(always)]
        || {
            let mut totals: [__m256; N] = [avx._mm256_setzero_ps(); N];
            for (block, tile) in strip.iter().enumerate() {
                let inputs: [&Inputs; N] = array::from_fn(|row| &rows[row][block]);
                let scaled = scaled_sums(simd, tile, inputs);
                for row in 0..N {
                    let mut offset = avx._mm256_setzero_si256();
                    for pair in 0..PARTS / 2 {
                        let offsets = avx2._mm256_cvtepu8_epi16(tile.offsets[pair]);
                        let sums = avx._mm256_set1_epi32(inputs[row].sums[pair]);
                        offset =
                            avx2._mm256_add_epi32(offset, avx2._mm256_madd_epi16(offsets, sums));
                    }
                    let dropped = avx._mm256_mul_ps(avx._mm256_cvtepi32_ps(offset), tile.drops);
                    let scaled = avx._mm256_cvtepi32_ps(scaled[row]);
                    let sum = fma._mm256_fmsub_ps(scaled, tile.steps, dropped);
                    let step = avx._mm256_set1_ps(inputs[row].step);
                    totals[row] = fma._mm256_fmadd_ps(sum, step, totals[row]);
                }
            }
            totals.map(cast)
        },
    )
}

/// For each row and lane, the sum of `scale * nibble * input` over a tile.
#[inline(always)]
fn scaled_sums<const N: usize>(simd: V3, tile: &Tile, inputs: [&Inputs; N]) -> [__m256i; N] {
    let V3 { sse2, avx, avx2, .. } = simd;
    let (zero, mask) = (avx._mm256_setzero_si256(), avx._mm256_set1_epi8(15));
    let mut scaled = [zero; N];
    for part in 0..PARTS {
        // Each 16 bits gather half a part: at most 16 * 15 * 127, which fits.
        let mut sums = [zero; N];
        for (index, &vector) in tile.nibbles[part].iter().enumerate() {
            let low = avx2._mm256_and_si256(vector, mask);
            let high = avx2._mm256_and_si256(avx2._mm256_srli_epi16::<4>(vector), mask);
            for row in 0..N {
                let fours = &inputs[row].values[part][index];
                let low = avx2._mm256_maddubs_epi16(low, avx._mm256_set1_epi32(fours[0]));
                let high = avx2._mm256_maddubs_epi16(high, avx._mm256_set1_epi32(fours[1]));
                sums[row] = avx2._mm256_add_epi16(sums[row], avx2._mm256_add_epi16(low, high));
            }
        }
        let scales = avx2._mm256_cvtepu8_epi32(sse2._mm_set_epi64x(0, tile.scales[part]));
        let twice = avx2._mm256_or_si256(scales, avx2._mm256_slli_epi32::<16>(scales));
        for row in 0..N {
            scaled[row] =
                avx2._mm256_add_epi32(scaled[row], avx2._mm256_madd_epi16(sums[row], twice));
        }
    }
    scaled
}

#[cfg(test)]
mod tests {
    use super::*;

    const INPUTS: usize = 2 * BLOCK;
    /// More than a thread takes at once, and not a multiple of that.
    const OUTPUTS: usize = (STRIPS + 1) * LANES;

    /// Whole inputs that reach 127 in each block lose nothing to rounding.
    fn assert_exact(mut byte: impl FnMut() -> u8, mut input: impl FnMut() -> i8) {
        let Some(simd) = V3::try_new() else { return eprintln!("skipped: this CPU has no AVX2") };
        let mut bytes = Vec::new();
        for block in 0..OUTPUTS * INPUTS / BLOCK {
            let factors = [0.5, 0.25].map(|it| f16::from_f32(it + block as f32 / 64.0));
            bytes.extend(factors.into_iter().flat_map(f16::to_le_bytes));
            bytes.extend((4..BLOCK_BYTES).map(|_| byte()));
        }
        let tiles = Tiles::new(simd, &bytes, INPUTS);
        let weights = GgmlDType::Q4K.from_data(bytes.into()).dequantize(OUTPUTS * INPUTS).unwrap();
        let weights: &[f32] = weights.as_slice().unwrap();

        for count in [1, 3, ROWS, 2 * ROWS + 1] {
            let next = |at| if at % BLOCK == 9 { -127.0 } else { f32::from(input()) };
            let rows = Vec::from_iter((0..count * INPUTS).map(next));
            let product = tiles.apply(&rows);
            assert_eq!(product.len(), count * OUTPUTS);
            for (at, actual) in product.into_iter().enumerate() {
                let row = &rows[at / OUTPUTS * INPUTS..][..INPUTS];
                let terms = row.iter().zip(&weights[at % OUTPUTS * INPUTS..]);
                let terms = terms.map(|(&a, &b)| f64::from(a) * f64::from(b));
                let (sum, size): (f64, f64) = (terms.clone().sum(), terms.map(f64::abs).sum());
                assert!((f64::from(actual) - sum).abs() <= size * 1e-6, "{actual} for {sum}");
            }
        }
    }

    #[test]
    fn products_are_those_of_the_weights_as_candle_reads_them() {
        let (mut bytes, mut inputs) = (fastrand::Rng::with_seed(1), fastrand::Rng::with_seed(2));
        assert_exact(|| bytes.u8(..), || inputs.i8(-127..));
    }

    #[test]
    fn the_largest_weights_and_inputs_do_not_overflow() {
        assert_exact(|| u8::MAX, || 127);
        assert_exact(|| u8::MAX, || -127);
    }

    #[test]
    fn inputs_round_to_the_nearest_step_and_hide_no_nan() {
        let with = |first: [f32; 3]| {
            let it = Inputs::new(&array::from_fn(|at| first.get(at).copied().unwrap_or_default()));
            (it.step, cast::<_, [i8; BLOCK]>(it.values), cast::<_, [i16; PARTS]>(it.sums))
        };
        let (step, values, sums) = with([-254.0, 5.1, -4.9]);
        assert_eq!((step, &values[..4], &sums[..2]), (2.0, &[-127, 3, -2, 0][..], &[-126, 0][..]));
        assert_eq!(with([0.0, 1e-44, 0.0]).1, [0; BLOCK]);
        assert!(with([1.0, f32::NAN, 2.0]).0.is_nan());
    }
}
