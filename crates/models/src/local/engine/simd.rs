//! The vector instructions that this CPU has beyond the target's baseline.

#![allow(unsafe_code, reason = "instructions that are found at run time have no safe entry")]

use std::f32::consts::{LN_2, LOG2_E};

/// The least argument of [`exp`]. It keeps products clear of subnormals, which are slow on many CPUs.
pub(super) const EXP_FLOOR: f32 = -60.0;
/// Adding this rounds to a whole number, and leaves it in the lowest bits.
pub(super) const ROUNDER: f32 = (3 << 22) as f32;

/// Proof that the CPU has a set of instructions.
#[derive(Debug, Clone, Copy)]
pub(super) struct Simd(Level);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Level {
    Baseline,
    /// With FMA and F16C.
    Avx2,
    /// With BW and VNNI.
    Avx512,
}

impl Simd {
    /// All that this CPU has, the best last.
    pub(super) fn available() -> impl Iterator<Item = Self> {
        [Level::Baseline, Level::Avx2, Level::Avx512].into_iter().filter(is_present).map(Self)
    }

    pub(super) fn best() -> Self {
        Self::available().last().expect("the baseline is always there")
    }

    pub(super) fn level(self) -> Level {
        self.0
    }

    /// Runs `work`. What is inlined into it is compiled for these instructions.
    #[inline(always)]
    pub(super) fn vectorize<T>(self, work: impl FnOnce() -> T) -> T {
        #[cfg(target_arch = "x86_64")]
        {
            #[target_feature(enable = "avx2,fma,f16c")]
            fn avx2<T>(work: impl FnOnce() -> T) -> T {
                work()
            }

            #[target_feature(enable = "avx512f,avx512bw,avx512vnni")]
            fn avx512<T>(work: impl FnOnce() -> T) -> T {
                work()
            }

            // SAFETY: a `Simd` is made only for a level that is present.
            match self.0 {
                Level::Avx512 => return unsafe { avx512(work) },
                Level::Avx2 => return unsafe { avx2(work) },
                Level::Baseline => {}
            }
        }
        work()
    }
}

#[cfg(target_arch = "x86_64")]
fn is_present(level: &Level) -> bool {
    use std::is_x86_feature_detected as has;
    match level {
        Level::Baseline => true,
        Level::Avx2 => has!("avx2") && has!("fma") && has!("f16c"),
        Level::Avx512 => has!("avx512f") && has!("avx512bw") && has!("avx512vnni"),
    }
}

#[cfg(not(target_arch = "x86_64"))]
fn is_present(level: &Level) -> bool {
    *level == Level::Baseline
}

/// On Arm, candle uses dot product instructions without asking whether the CPU has them.
pub(super) fn can_run_candle() -> bool {
    #[cfg(target_arch = "aarch64")]
    return std::arch::is_aarch64_feature_detected!("dotprod");
    #[cfg(not(target_arch = "aarch64"))]
    true
}

/// Unlike `f32::max`, one instruction. A NaN in `b` is kept.
#[inline(always)]
pub(super) fn larger(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

/// For `x` within [`EXP_FLOOR`] of 0: a power of two, times a short series for what is left.
#[inline(always)]
pub(super) fn exp(x: f32) -> f32 {
    let rounded = x * LOG2_E + ROUNDER;
    let rest = x - (rounded - ROUNDER) * LN_2;
    let series = 1.0 / 24.0 + rest * (1.0 / 120.0 + rest * (1.0 / 720.0));
    let series = 1.0 + rest * (1.0 + rest * (0.5 + rest * (1.0 / 6.0 + rest * series)));
    series * f32::from_bits(rounded.to_bits().wrapping_add(127) << 23)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_exponential_is_as_exact_as_the_cache_needs() {
        for x in (-6000..=6000).map(|step| step as f32 * EXP_FLOOR / 6000.0) {
            assert!((exp(x) / x.exp() - 1.0).abs() < 1e-5, "at {x}");
        }
    }
}
