//! Tiles as they lie in memory: the file's blocks of [`LANES`] outputs, word by word side by side.

use bytemuck::{Pod, Zeroable};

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
            self.offsets[part / 2][lane][part % 2] = six_bits(part, 1);
        }
        set_words(self.nibbles.as_flattened_mut(), lane, &block[16..144]);
    }

    #[inline(always)]
    fn unpack(&self, into: &mut Unpacked) {
        (into.steps, into.drops) = (self.steps, self.drops);
        for part in 0..8 {
            into.scales[part] = line(|lane| self.scales[part][lane].into());
        }
        for pair in 0..4 {
            let offsets: &mut [u16; 2 * LANES] = bytemuck::cast_mut(&mut into.offsets[pair]);
            for (wide, &offset) in offsets.iter_mut().zip(self.offsets[pair].as_flattened()) {
                *wide = offset.into();
            }
            for (index, Line(both)) in self.nibbles[pair].iter().enumerate() {
                into.values[pair * 16 + index] = line(|lane| both[lane] & NIBBLES);
                into.values[pair * 16 + 8 + index] = line(|lane| both[lane] >> 4 & NIBBLES);
            }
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
        for part in 0..16 {
            into.scales[part] = line(|lane| i32::from(self.scales[part][lane]) as u32);
        }
        for pair in 0..8 {
            let (Line(first), Line(second)) = (into.scales[2 * pair], into.scales[2 * pair + 1]);
            into.offsets[pair] = line(|lane| first[lane] << 5 & 0xFFFF | second[lane] << 21);
        }
        for half in 0..2 {
            for (index, Line(high)) in self.high[half].iter().enumerate() {
                for quarter in 0..4 {
                    let Line(low) = &self.low[half][quarter % 2 * 8 + index];
                    into.values[half * 32 + quarter * 8 + index] = line(|lane| {
                        low[lane] >> (quarter / 2 * 4) & NIBBLES
                            | (high[lane] >> (quarter * 2) & 0x0303_0303) << 4
                    });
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

#[inline(always)]
fn line(word: impl Fn(usize) -> u32) -> Line {
    let mut words = [0; LANES];
    for (lane, slot) in words.iter_mut().enumerate() {
        *slot = word(lane);
    }
    Line(words)
}
