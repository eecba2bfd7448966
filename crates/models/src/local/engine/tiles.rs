//! Q4_K and Q6_K matrices on x86 CPUs.
//!
//! Generating is bound by the bytes that it reads, so tiles stay near the file's size, where
//! candle's layouts are a third larger or held twice. Each tile is unpacked once for all rows, so a
//! few rows cost little more than one, and a row's product never depends on the others.

mod avx2;
mod avx512;
mod inputs;
mod packed;
#[cfg(test)]
mod tests;

use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
use std::{io, slice};

use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};
use candle_core::quantized::GgmlDType;
use memmap2::MmapMut;

use super::parallel;
use super::simd::{Level, Simd};
use inputs::Inputs;
use packed::{Q4Tile, Q6Tile, Tile};

/// Inputs in a block of the file.
const BLOCK: usize = 256;
/// Outputs in a tile.
const LANES: usize = 16;
/// Outputs in a strip. Two tiles share each load of an input, which would else be the limit.
pub(super) const STRIP: usize = 2 * LANES;
/// How many pairs of tiles ahead of the arithmetic memory is asked for.
const AHEAD: usize = 2;

/// One row's outputs in a strip.
type Totals = [[f32; LANES]; 2];

/// Strips of outputs, each a run of pairs of tiles across all the inputs.
pub(super) struct Tiles {
    simd: Simd,
    is_q4: bool,
    memory: MmapMut,
    /// In a row of inputs, and so pairs in a strip.
    blocks: usize,
    outputs: usize,
}

/// A cache line, with 32 bits for each output.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Line([u32; LANES]);

/// One block of each of [`LANES`] outputs, in parts of equal length. A weight is
/// `step * scale * value - drop * offset`, where a part has one scale and one offset.
#[derive(Zeroable)]
struct Unpacked {
    /// Four `u8` each.
    values: [Line; BLOCK / 4],
    /// An `i32` for each part.
    scales: [Line; 16],
    /// An `i16` for a part of the block's first half, and one for that part of its second.
    offsets: [Line; 8],
    /// The bits of `f16` values.
    steps: [u16; LANES],
    drops: [u16; LANES],
}

/// The lines of later tiles. Asking for them a few at a time hides the wait behind the arithmetic.
struct Prefetch<'a> {
    lines: slice::Iter<'a, Line>,
    at_once: usize,
}

impl Tiles {
    pub(super) fn suit(simd: Simd, dtype: GgmlDType, outputs: usize) -> bool {
        simd.level() != Level::Baseline
            && matches!(dtype, GgmlDType::Q4K | GgmlDType::Q6K)
            && outputs.is_multiple_of(STRIP)
    }

    /// Rearranges a matrix that they [`suit`](Self::suit). `read` gives the file's bytes for
    /// [`STRIP`] outputs from the one given.
    pub(super) fn new(
        simd: Simd,
        dtype: GgmlDType,
        [outputs, inputs]: [usize; 2],
        read: impl Fn(usize) -> io::Result<Vec<u8>>,
    ) -> io::Result<Self> {
        let (is_q4, blocks) = (dtype == GgmlDType::Q4K, inputs / BLOCK);
        let pack = if is_q4 { pack::<Q4Tile> } else { pack::<Q6Tile> };
        let memory = pack(simd, outputs / STRIP, blocks, &read)?;
        Ok(Self { simd, is_q4, memory, blocks, outputs })
    }

    pub(super) fn apply(&self, rows: &[f32]) -> Vec<f32> {
        let count = rows.len() / (self.blocks * BLOCK);
        let inputs = Inputs::by_block(self.simd, rows, count);
        let mut product = vec![0.0; count * self.outputs];
        let mut rest: Vec<&mut [Totals]> =
            product.chunks_exact_mut(self.outputs).map(cast_slice_mut).collect();
        // Ever shorter runs of strips: long ones read memory best, and short ones end together.
        let tasks = std::iter::from_fn(|| {
            let left = rest[0].len();
            let len = left.div_ceil(2 * parallel::threads()).max(2).min(left);
            let run = rest.iter_mut().filter_map(|row| row.split_off_mut(..len));
            (len > 0).then(|| (self.outputs / STRIP - left, Vec::from_iter(run)))
        });
        parallel::for_each(tasks, |(first, product)| match self.is_q4 {
            true => self.multiply::<Q4Tile, 8>(first, &inputs, product),
            false => self.multiply::<Q6Tile, 16>(first, &inputs, product),
        });
        product
    }

    /// Fills each row of `product` with the outputs of the strips from `first` on.
    fn multiply<T: Tile, const PARTS: usize>(
        &self,
        first: usize,
        inputs: &[Inputs],
        mut product: Vec<&mut [Totals]>,
    ) {
        let (rows, strips) = (product.len(), product[0].len());
        let tiles =
            &cast_slice::<_, [T; 2]>(&self.memory)[first * self.blocks..][..strips * self.blocks];
        let (mut unpacked, mut totals) = (<[Unpacked; 2]>::zeroed(), vec![Totals::default(); rows]);
        for (strip, own) in tiles.chunks_exact(self.blocks).enumerate() {
            for (block, (pair, inputs)) in own.iter().zip(inputs.chunks_exact(rows)).enumerate() {
                let later = tiles.get(strip * self.blocks + block + AHEAD);
                let later = cast_slice(later.map_or(&[][..], slice::from_ref));
                self.simd.vectorize(
                    #[inline(always)]
                    || {
                        for (tile, unpacked) in pair.iter().zip(&mut unpacked) {
                            tile.unpack(unpacked);
                        }
                    },
                );
                // SAFETY: a `Simd` is made only for a level that is present, and `suit` refuses
                // the baseline.
                #[allow(unsafe_code, reason = "the instructions are found at run time")]
                match self.simd.level() {
                    Level::Avx512 => unsafe {
                        avx512::add::<PARTS>(&unpacked, inputs, &mut totals, later);
                    },
                    Level::Avx2 => unsafe {
                        avx2::add::<PARTS>(&unpacked, inputs, &mut totals, later);
                    },
                    Level::Baseline => unreachable!("tiles do not suit it"),
                }
            }
            for (row, totals) in product.iter_mut().zip(&mut totals) {
                row[strip] = std::mem::take(totals);
            }
        }
    }
}

fn pack<T: Tile>(
    simd: Simd,
    strips: usize,
    blocks: usize,
    read: &dyn Fn(usize) -> io::Result<Vec<u8>>,
) -> io::Result<MmapMut> {
    let mut memory = MmapMut::map_anon(strips * blocks * size_of::<[T; 2]>())?;
    // Large pages make both filling and reading it faster. It works without them.
    #[cfg(target_os = "linux")]
    let _ = memory.advise(memmap2::Advice::HugePage);
    let pairs = cast_slice_mut::<_, [T; 2]>(&mut memory);
    for (strip, pairs) in pairs.chunks_exact_mut(blocks).enumerate() {
        let bytes = read(strip * STRIP)?;
        let size = bytes.len() / STRIP / blocks;
        simd.vectorize(
            #[inline(always)]
            || {
                for (output, row) in bytes.chunks_exact(blocks * size).enumerate() {
                    for (pair, block) in pairs.iter_mut().zip(row.chunks_exact(size)) {
                        pair[output / LANES].set(output % LANES, block);
                    }
                }
            },
        );
    }
    Ok(memory)
}

impl<'a> Prefetch<'a> {
    fn new(lines: &'a [Line], steps: usize) -> Self {
        Self { lines: lines.iter(), at_once: lines.len().div_ceil(steps) }
    }

    #[inline]
    #[target_feature(enable = "sse")]
    fn step(&mut self) {
        for line in self.lines.by_ref().take(self.at_once) {
            _mm_prefetch::<_MM_HINT_T1>(std::ptr::from_ref(line).cast());
        }
    }
}
