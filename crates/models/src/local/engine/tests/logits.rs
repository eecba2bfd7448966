use std::cell::Cell;

use candle_core::DType;
use serde_json::{Value, json};

use super::{on_each_engine, reference};
use crate::local::engine::{FeedError, Sequence, Token};
use crate::local::weights::tiny::{Tiny, VOCABULARY_SIZE};

/// What `f16` keys and values cost, as a share of the logits' size.
const CACHE_ROUNDING: f64 = 0.003;

/// Widths at which the weights become Q4_K and Q6_K, and candle repacks them.
fn quantized() -> Value {
    json!({"hidden_size": 256, "intermediate_size": 512, "num_attention_heads": 4, "tie_word_embeddings": true})
}

pub(super) fn tokens(len: usize) -> Vec<Token> {
    (0..len).map(|at| ((at * at * 31 + at * 7 + 3) % VOCABULARY_SIZE) as Token).collect()
}

pub(super) fn feed(sequence: &mut dyn Sequence, tokens: &[Token]) -> Vec<f32> {
    sequence.feed(tokens, &|| false).unwrap()
}

pub(super) fn relative_error(actual: &[f32], expected: &[impl Into<f64> + Copy]) -> f64 {
    assert_eq!(actual.len(), expected.len());
    let expected = || expected.iter().map(|&value| value.into());
    let error: f64 = actual.iter().zip(expected()).map(|(&a, e)| (f64::from(a) - e).powi(2)).sum();
    (error / expected().map(|e| e * e).sum::<f64>()).sqrt()
}

/// Compares single tokens and batches, on both sides of the cache's page boundaries.
#[track_caller]
fn assert_matches_reference(model: &Tiny, tolerance: f64) {
    let tokens = tokens(140);
    let expected = reference::logits(model, &tokens);
    on_each_engine(&model.gguf(), |engine| {
        let mut sequence = engine.sequence();
        for end in [1, 2, 9, 63, 64, 65, 140] {
            let start = sequence.tokens().len();
            let error =
                relative_error(&feed(&mut *sequence, &tokens[start..end]), &expected[end - 1]);
            assert!(error < tolerance, "off by {error} after {end} tokens");
        }
    });
}

#[test]
fn llama_matches_the_reference() {
    assert_matches_reference(&Tiny::new("llama", json!({})), CACHE_ROUNDING);
}

#[test]
fn llama_with_tied_embeddings_and_biases_matches_the_reference() {
    let changes =
        json!({"tie_word_embeddings": true, "attention_bias": true, "num_key_value_heads": 6});
    assert_matches_reference(&Tiny::new("llama", changes), CACHE_ROUNDING);
}

#[test]
fn qwen2_matches_the_reference() {
    assert_matches_reference(&Tiny::new("qwen2", json!({})), CACHE_ROUNDING);
}

#[test]
fn qwen3_with_wide_heads_matches_the_reference() {
    assert_matches_reference(&Tiny::new("qwen3", json!({"head_dim": 72})), CACHE_ROUNDING);
}

#[test]
fn smollm3_matches_the_reference() {
    let changes = json!({"num_hidden_layers": 5, "no_rope_layers": [1, 1, 1, 0, 1]});
    assert_matches_reference(&Tiny::new("smollm3", changes), CACHE_ROUNDING);

    let other = Tiny::new("smollm3", json!({"no_rope_layers": [1, 0]}));
    let refusal = other.locate(&other.save(1)).unwrap_err().to_string();
    assert!(refusal.contains("layers without RoPE"), "{refusal}");
}

#[test]
fn scaled_rope_matches_the_reference() {
    let linear = json!({"rope_type": "linear", "factor": 4.0});
    let llama3 = json!({"rope_type": "llama3", "factor": 8.0, "low_freq_factor": 1.0,
                        "high_freq_factor": 4.0, "original_max_position_embeddings": 100});
    for scaling in [linear, llama3] {
        assert_matches_reference(
            &Tiny::new("llama", json!({"rope_scaling": scaling})),
            CACHE_ROUNDING,
        );
    }
}

#[test]
fn half_precision_checkpoints_match_the_reference() {
    for dtype in [DType::BF16, DType::F16] {
        let mut model = Tiny::new("llama", json!({}));
        model.tensors.values_mut().for_each(|tensor| *tensor = tensor.to_dtype(dtype).unwrap());
        assert_matches_reference(&model, CACHE_ROUNDING);
    }
}

#[test]
fn quantised_weights_stay_near_the_reference() {
    let eight_bits = json!({"hidden_size": 96, "intermediate_size": 64});
    assert_matches_reference(&Tiny::new("llama", eight_bits), 0.05);
    assert_matches_reference(&Tiny::new("llama", quantized()), 0.3);
}

#[test]
fn batching_does_not_change_logits() {
    // Kernels for rows and for tiles may round differently, and quantised activations amplify that.
    for (changes, tolerance) in [(json!({}), CACHE_ROUNDING), (quantized(), 0.05)] {
        on_each_engine(&Tiny::new("llama", changes).gguf(), |engine| {
            let tokens = tokens(70);
            let at_once = feed(&mut *engine.sequence(), &tokens);
            for size in 1..=30 {
                let mut sequence = engine.sequence();
                let logits: Vec<_> =
                    tokens.chunks(size).map(|batch| feed(&mut *sequence, batch)).collect();
                let error = relative_error(logits.last().unwrap(), &at_once);
                assert!(error < tolerance, "off by {error} in batches of {size}");
            }
        });
    }
}

#[test]
fn a_guess_gives_the_logits_of_reading_it_token_by_token() {
    on_each_engine(&Tiny::new("llama", quantized()).gguf(), |engine| {
        let tokens = tokens(engine.context_size() + 9);
        // The guess is in a batch with the prompt, across two batches, and beyond the context.
        for held in [1, 58, engine.context_size() - 2] {
            let (mut guessing, mut plain) = (engine.sequence(), engine.sequence());
            let (prompt, guess) = tokens.split_at(held);
            let logits = guessing.feed_with_guess(prompt, guess, &|| false).unwrap();
            assert_eq!(guessing.tokens(), &tokens[..held + logits.len() - 1]);
            for (logits, end) in logits.iter().zip(held..) {
                let start = plain.tokens().len();
                assert_eq!(*logits, feed(&mut *plain, &tokens[start..end]));
            }
        }
    });
}

#[test]
fn a_cache_cut_back_behaves_as_if_the_rest_was_never_read() {
    on_each_engine(&Tiny::new("qwen3", json!({})).gguf(), |engine| {
        let tokens = tokens(150);
        for kept in [0, 1, 63, 64, 65, 128] {
            let (mut cut, mut fresh) = (engine.sequence(), engine.sequence());
            if kept > 0 {
                feed(&mut *cut, &tokens[..kept]);
                feed(&mut *fresh, &tokens[..kept]);
            }
            feed(&mut *cut, &tokens[kept..]);
            cut.truncate(kept);
            assert_eq!(cut.tokens(), &tokens[..kept]);
            assert_eq!(feed(&mut *cut, &[5, 6, 7]), feed(&mut *fresh, &[5, 6, 7]));
        }
    });
}

#[test]
fn sequences_on_different_threads_do_not_affect_each_other() {
    on_each_engine(&Tiny::new("llama", quantized()).gguf(), |engine| {
        let read = |tokens: &[Token]| {
            let mut sequence = engine.sequence();
            tokens.chunks(3).map(|batch| feed(&mut *sequence, batch)).collect::<Vec<_>>()
        };
        let tokens = tokens(60);
        let (first, second) = tokens.split_at(30);
        let together = std::thread::scope(|scope| {
            let other = scope.spawn(|| read(first));
            let second = read(second);
            (other.join().unwrap(), second)
        });
        assert_eq!(together, (read(first), read(second)));
    });
}

#[test]
fn a_cancelled_feed_keeps_its_finished_batches() {
    on_each_engine(
        &Tiny::new("llama", json!({"max_position_embeddings": 4096})).gguf(),
        |engine| {
            let (tokens, mut sequence) = (tokens(1100), engine.sequence());
            let asked = Cell::new(0);
            let result = sequence.feed(&tokens, &|| asked.replace(asked.get() + 1) == 2);
            assert_eq!(result, Err(FeedError::Cancelled));

            let kept = sequence.tokens().len();
            assert!(0 < kept && kept < tokens.len());
            assert_eq!(
                feed(&mut *sequence, &tokens[kept..]),
                feed(&mut *engine.sequence(), &tokens)
            );
        },
    );
}

#[test]
fn the_context_holds_exactly_its_size() {
    on_each_engine(&Tiny::new("llama", json!({})).gguf(), |engine| {
        let mut sequence = engine.sequence();
        feed(&mut *sequence, &tokens(engine.context_size() - 1));
        assert_eq!(sequence.feed(&[1, 2], &|| false), Err(FeedError::ContextFull));
        feed(&mut *sequence, &[1]);
        assert_eq!(sequence.tokens().len(), 200);
    });
}

#[test]
fn no_tokens_or_an_unknown_token_is_an_error() {
    on_each_engine(&Tiny::new("llama", json!({})).gguf(), |engine| {
        let mut sequence = engine.sequence();
        for tokens in [&[][..], &[1, VOCABULARY_SIZE as Token]] {
            assert!(matches!(sequence.feed(tokens, &|| false), Err(FeedError::Failed(_))));
        }
        assert!(sequence.tokens().is_empty());
    });
}
