//! Tiles as they lie in memory: the file's blocks of [`LANES`] outputs, word by word side by side.

use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};

use super::{LANES, Line, Unpacked};

const NIBBLES: u32 = 0x0F0F_0F0F;

pub(super) trait Tile: Pod {
    /// Takes one output's block, as the file has it.
    fn set(&mut self, lane: usize, block: &[u8]);

    fn unpack(&self, into: &mut Unpacked);
}

/// Eight parts of 32 weights.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Q4Tile {
    steps: [u16; LANES],
    drops: [u16; LANES],
    scales: [[u8; LANES]; 8],
    offsets: [[[u8; 2]; LANES]; 4],
    /// Two parts each: the first in the low nibbles.
    nibbles: [[Line; 8]; 4],
}

/// Sixteen parts of 16 weights, whose values are 32 too high.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Q6Tile {
    steps: [u16; LANES],
    padding: [u16; LANES],
    scales: [[i8; LANES]; 16],
    /// For each half of the block, the low four bits of its quarters 0 and 2, then of 1 and 3.
    low: [[Line; 16]; 2],
    /// For each half, the high two bits of all its quarters.
    high: [[Line; 8]; 2],
}

impl Tile for Q4Tile {
    #[inline(always)]
    fn set(&mut self, lane: usize, block: &[u8]) {
        self.steps[lane] = u16::from_le_bytes([block[0], block[1]]);
        self.drops[lane] = u16::from_le_bytes([block[2], block[3]]);
        // Six bits each. The later four parts keep their top two above those of the first four.
        let packed = &block[4..16];
        let six_bits = |part: usize, is_offset: usize| {
            let first = packed[is_offset * 4 + part % 4];
            match part {
                0..4 => first & 63,
                _ => packed[4 + part] >> (is_offset * 4) & 15 | first >> 6 << 4,
            }
        };
        for part in 0..8 {
            self.scales[part][lane] = six_bits(part, 0);
            self.offsets[part % 4][lane][part / 4] = six_bits(part, 1);
        }
        set_words(self.nibbles.as_flattened_mut(), lane, &block[16..144]);
    }

    #[inline(always)]
    fn unpack(&self, into: &mut Unpacked) {
        (into.steps, into.drops) = (self.steps, self.drops);
        fill(words_mut(&mut into.scales), self.scales.as_flattened(), u32::from);
        let offsets = self.offsets.as_flattened().as_flattened();
        fill(cast_slice_mut(&mut into.offsets), offsets, u16::from);
        for (pair, both) in self.nibbles.iter().enumerate() {
            let (first, second) = into.values[pair * 16..][..16].split_at_mut(8);
            fill(words_mut(first), words(both), |both| both & NIBBLES);
            fill(words_mut(second), words(both), |both| both >> 4 & NIBBLES);
        }
    }
}

impl Tile for Q6Tile {
    #[inline(always)]
    fn set(&mut self, lane: usize, block: &[u8]) {
        set_words(self.low.as_flattened_mut(), lane, &block[..128]);
        set_words(self.high.as_flattened_mut(), lane, &block[128..192]);
        for (scales, &scale) in self.scales.iter_mut().zip(&block[192..208]) {
            scales[lane] = scale as i8;
        }
        self.steps[lane] = u16::from_le_bytes([block[208], block[209]]);
    }

    #[inline(always)]
    fn unpack(&self, into: &mut Unpacked) {
        (into.steps, into.drops) = (self.steps, self.steps);
        fill(words_mut(&mut into.scales), self.scales.as_flattened(), |it| i32::from(it) as u32);
        let (first, second) = into.scales.split_at(8);
        let pairs = words(first).iter().zip(words(second));
        for (offsets, (first, second)) in words_mut(&mut into.offsets).iter_mut().zip(pairs) {
            *offsets = first << 5 & 0xFFFF | second << 21;
        }
        for (half, values) in into.values.as_chunks_mut::<32>().0.iter_mut().enumerate() {
            for (quarter, values) in values.as_chunks_mut::<8>().0.iter_mut().enumerate() {
                let low = words(&self.low[half][quarter % 2 * 8..][..8]);
                let bits = low.iter().zip(words(&self.high[half]));
                for (value, (low, high)) in words_mut(values).iter_mut().zip(bits) {
                    let high = high.wrapping_shr(quarter as u32 * 2) & 0x0303_0303;
                    *value = low.wrapping_shr(quarter as u32 / 2 * 4) & NIBBLES | high << 4;
                }
            }
        }
    }
}

#[inline(always)]
fn set_words(lines: &mut [Line], lane: usize, bytes: &[u8]) {
    for (Line(words), &word) in lines.iter_mut().zip(bytes.as_chunks().0) {
        words[lane] = u32::from_le_bytes(word);
    }
}

/// One flat loop: the compiler vectorises a loop over lines across the lines, with scatters.
#[inline(always)]
fn fill<A, B: Copy>(into: &mut [A], from: &[B], change: impl Fn(B) -> A) {
    for (into, &from) in into.iter_mut().zip(from) {
        *into = change(from);
    }
}

#[inline(always)]
fn words(lines: &[Line]) -> &[u32] {
    cast_slice(lines)
}

#[inline(always)]
fn words_mut(lines: &mut [Line]) -> &mut [u32] {
    cast_slice_mut(lines)
}
