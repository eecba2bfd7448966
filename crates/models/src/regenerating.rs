//! A regenerated answer should be another answer, though a model is greedy or has a seed.

const TEMPERATURE: f64 = 0.7;

pub(crate) fn temperature(set: f64, attempt: u32) -> f64 {
    if attempt > 0 && set <= 0.0 { TEMPERATURE } else { set }
}

pub(crate) fn seed(set: u64, attempt: u32) -> u64 {
    set.wrapping_add(attempt.into())
}
