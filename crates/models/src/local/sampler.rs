//! Chooses a token from logits.

use super::engine::Token;

/// Tokens less likely than this share of the likeliest are never drawn: together they are likely,
/// and one is enough to derail a small model.
const LEAST_SHARE: f32 = 0.05;

pub(super) struct Sampler {
    temperature: f32,
    random: fastrand::Rng,
}

impl Sampler {
    pub(super) fn new(temperature: f32, seed: Option<u64>) -> Self {
        Self { temperature, random: seed.map_or_else(fastrand::Rng::new, fastrand::Rng::with_seed) }
    }

    /// Draws one of the `allowed` tokens, if there is any.
    pub(super) fn draw(
        &mut self,
        logits: &[f32],
        allowed: impl Fn(Token) -> bool,
    ) -> Option<Token> {
        let best = likeliest(logits, &allowed)?;
        if self.temperature <= 0.0 {
            return Some(best);
        }
        let top = logits[best as usize];
        let weights: Vec<(Token, f32)> = (0..)
            .zip(logits)
            .filter(|&(token, logit)| logit - top >= LEAST_SHARE.ln() && allowed(token))
            .map(|(token, logit)| (token, ((logit - top) / self.temperature).exp()))
            .collect();
        let mut left = self.random.f32() * weights.iter().map(|(_, weight)| weight).sum::<f32>();
        let drawn = weights.into_iter().find(|(_, weight)| {
            left -= weight;
            left < 0.0
        });
        Some(drawn.map_or(best, |(token, _)| token))
    }
}

/// The likeliest of the `allowed` tokens, if there is any.
pub(super) fn likeliest(logits: &[f32], allowed: impl Fn(Token) -> bool) -> Option<Token> {
    let candidates = (0..).zip(logits).filter(|&(token, _)| allowed(token));
    candidates.max_by(|a, b| a.1.total_cmp(b.1)).map(|(token, _)| token)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn draws(temperature: f32, seed: u64) -> Vec<Token> {
        let mut sampler = Sampler::new(temperature, Some(seed));
        let logits = [9.0, 1.0, 1.5, -9.0];
        (0..64).map(|_| sampler.draw(&logits, |token| token != 0).unwrap()).collect()
    }

    #[test]
    fn temperature_zero_takes_the_likeliest_allowed_token() {
        assert_eq!(draws(0.0, 1), [2; 64]);
    }

    #[test]
    fn a_seed_repeats_its_draws_among_the_likely_tokens() {
        let drawn = draws(1.0, 1);
        assert_eq!(drawn, draws(1.0, 1));
        assert_ne!(drawn, draws(1.0, 2));
        assert!(drawn.contains(&1) && drawn.iter().all(|token| [1, 2].contains(token)));
    }
}
