use countersign::Piece;
use serde_json::json;

use super::*;
use crate::local::engine::{self, Engine};
use crate::local::weights::tiny::Tiny;

struct Patient;

impl Listener for Patient {
    fn hear(&self, _: Piece) {}

    fn has_left(&self) -> bool {
        false
    }
}

/// It is wide enough to be quantised, so it reads guesses where the CPU has our kernels.
fn tiny_engine() -> Box<dyn Engine> {
    let sizes = json!({"hidden_size": 256, "intermediate_size": 256, "num_attention_heads": 4});
    let tiny = Tiny::new("llama", sizes);
    engine::load(tiny.gguf().to_str().unwrap(), &mut |_| {}).unwrap().engine
}

#[test]
fn a_guess_is_what_followed_the_longest_and_latest_match() {
    let engine = tiny_engine();
    let vocabulary = engine.vocabulary();
    let guessed = |text: &str| {
        let tokens = vocabulary.tokenize_plain(text);
        let bytes = guess(&tokens, vocabulary).iter().flat_map(|&it| vocabulary.bytes(it));
        String::from_utf8(bytes.copied().collect()).unwrap()
    };
    assert_eq!(guessed("Open shopping.csv, not popping.md. {\"path\": \"shopping"), ".csv");
    assert_eq!(guessed("wxyz-a, wxyz+b, and wxyz"), "+b");
    assert_eq!(guessed("in the box. \"the box"), ". \"");
    assert_eq!([guessed("abc. abc"), guessed("a"), guessed("")], ["", "", ""]);
}

#[test]
fn right_and_wrong_guesses_leave_the_logits_as_they_would_be() {
    let engine = tiny_engine();
    let vocabulary = engine.vocabulary();
    let tokens = vocabulary.tokenize_plain("Copy red, green and blue: ");
    let (mut sequence, mut plain) = (engine.sequence(), engine.sequence());
    let mut expected = plain.feed(&tokens, &|| false).unwrap();
    let mut prompt = Prompt { tokens, sequence: &mut *sequence };
    let (mut draft, _) = Draft::after(&mut prompt);

    for token in vocabulary.tokenize_plain("red, green and black, green and blue.") {
        let mut detour = [7, 8].into_iter().take(usize::from(draft.len() % 9 == 0) * 2);
        if draft.len() % 3 == 0 {
            draft.look_ahead(vocabulary, &Patient, |_| detour.next()).unwrap();
        }
        let logits = draft.logits(vocabulary, &Patient).unwrap();
        assert!(logits.iter().zip(&expected).all(|(a, b)| (a - b).abs() < 0.1));
        draft.write(token, vocabulary);
        expected = plain.feed(&[token], &|| false).unwrap();
    }
}
