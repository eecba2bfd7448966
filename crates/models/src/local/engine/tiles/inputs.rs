//! Rows of activations, rounded to eight bits.

use bytemuck::{Zeroable, cast, cast_ref};

use super::BLOCK;
use crate::local::engine::parallel;
use crate::local::engine::simd::{ROUNDER, Simd};

/// Blocks that are worth a task of their own.
const TASK: usize = 64;

/// A block of inputs as multiples of `step`, packed into the 32 bits that each lane is given.
#[derive(Clone, Zeroable)]
pub(super) struct Inputs {
    /// Four `i8` each.
    pub(super) values: [i32; BLOCK / 4],
    pub(super) step: f32,
    sums_of_16: [i32; 8],
    sums_of_32: [i32; 4],
}

impl Inputs {
    /// The first block of each of the `count` rows, then the second of each, and so on.
    pub(super) fn by_block(simd: Simd, rows: &[f32], count: usize) -> Vec<Self> {
        let blocks = rows.as_chunks::<BLOCK>().0;
        let mut inputs = vec![Self::zeroed(); blocks.len()];
        parallel::for_each(inputs.chunks_mut(TASK).enumerate(), |(task, inputs)| {
            simd.vectorize(
                #[inline(always)]
                || {
                    for (at, inputs) in (task * TASK..).zip(inputs) {
                        let (block, row) = (at / count, at % count);
                        *inputs = Self::new(&blocks[row * (blocks.len() / count) + block]);
                    }
                },
            );
        });
        inputs
    }

    /// The `i16` sums of a part of the block's first half, and of that part of its second.
    #[inline(always)]
    pub(super) fn sums<const PARTS: usize>(&self, part: usize) -> i32 {
        if PARTS == 8 { self.sums_of_32[part] } else { self.sums_of_16[part] }
    }

    #[inline(always)]
    fn new(block: &[f32; BLOCK]) -> Self {
        // Sizes sort as their bits do, and a NaN above all, so it reaches the product.
        let mut largest = 0;
        for value in block {
            largest = value.abs().to_bits().max(largest);
        }
        let step = f32::from_bits(largest) / 127.0;
        let per_step = if step.is_normal() { step.recip() } else { 0.0 };
        let (mut values, mut of_16, mut of_32) = ([0; BLOCK], [0_i16; 16], [0_i16; 8]);
        for (value, input) in values.iter_mut().zip(block) {
            *value = (input * per_step + ROUNDER).to_bits() as i8;
        }
        for (sum, part) in of_16.iter_mut().zip(cast_ref::<_, [[i8; 16]; 16]>(&values)) {
            for &value in part {
                *sum = sum.wrapping_add(value.into());
            }
        }
        for (sum, [first, second]) in of_32.iter_mut().zip(of_16.as_chunks().0) {
            *sum = first.wrapping_add(*second);
        }
        Self { values: cast(values), step, sums_of_16: paired(&of_16), sums_of_32: paired(&of_32) }
    }
}

#[inline(always)]
fn paired<const PAIRS: usize>(sums: &[i16]) -> [i32; PAIRS] {
    std::array::from_fn(|pair| cast([sums[pair], sums[PAIRS + pair]]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn inputs_round_to_the_nearest_step_and_hide_no_nan() {
        let with = |first: [f32; 3]| {
            let it = Inputs::new(&std::array::from_fn(|at| *first.get(at).unwrap_or(&0.0)));
            (it.step, cast::<_, [i8; BLOCK]>(it.values), cast::<_, [i16; 2]>(it.sums::<8>(0)))
        };
        let (step, values, sums) = with([-254.0, 5.1, -4.9]);
        assert_eq!((step, &values[..4], sums), (2.0, &[-127, 3, -2, 0][..], [-126, 0]));
        assert_eq!(with([0.0, 1e-44, 0.0]).1, [0; BLOCK]);
        assert!(with([1.0, f32::NAN, 2.0]).0.is_nan());
    }
}
