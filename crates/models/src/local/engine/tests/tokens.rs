use serde_json::json;
use tokenizers::Tokenizer;

use super::on_each_engine;
use crate::local::engine::Segment::{Plain, Template};
use crate::local::engine::{Splitting, Token, TokenKind, Vocabulary};
use crate::local::weights::tiny::Tiny;

pub(super) const AWKWARD: [&str; 9] = [
    "",
    "hello the  the\thello ",
    "  leading\n\n\n trailing \r\n",
    "1234567 12.3 x123 ١٢٣ ½",
    "it's I'LL we'Ve",
    "café 日本語 🦀 👩‍👩‍👧",
    "zero\u{200b}width \u{202e}reversed\u{feff}",
    "\0\u{1}\u{7f}\u{a0}\u{ad}",
    r#"{"path": "a/b.txt", "n": [1, 25]}"#,
];

pub(super) fn spell(vocabulary: &Vocabulary, tokens: &[Token]) -> String {
    String::from_utf8(tokens.iter().flat_map(|&token| vocabulary.bytes(token)).copied().collect())
        .unwrap()
}

#[test]
fn each_family_tokenises_as_its_tokenizer_json_does_and_loses_no_byte() {
    for splitting in [Splitting::Gpt2, Splitting::SmolLm, Splitting::Llama3, Splitting::Qwen2] {
        let mut model = Tiny::new("llama", json!({}));
        model.tokenizer["pre_tokenizer"] = serde_json::to_value(splitting.pre_tokenizer()).unwrap();
        let original = Tokenizer::from_bytes(model.tokenizer.to_string()).unwrap();
        on_each_engine(&model.gguf(), |engine| {
            let vocabulary = engine.vocabulary();
            for text in AWKWARD {
                let tokens = vocabulary.tokenize_plain(text);
                assert_eq!(
                    tokens,
                    original.encode(text, false).unwrap().get_ids(),
                    "{splitting:?} {text:?}"
                );
                assert_eq!(spell(vocabulary, &tokens), text);

                let marked = format!("<s>{text}<tool_call>{text}<|end|>");
                let expected = original.encode(&*marked, false).unwrap();
                assert_eq!(vocabulary.tokenize(&[Template(&marked)]), expected.get_ids());
            }
        });
    }
}

#[test]
fn plain_text_never_yields_a_reserved_token() {
    let mut model = Tiny::new("llama", json!({}));
    // This rule keeps `<s` in one word, so the merges that spell `<s>` get their best chance.
    model.tokenizer["pre_tokenizer"] =
        serde_json::to_value(Splitting::Llama3.pre_tokenizer()).unwrap();
    on_each_engine(&model.gguf(), |engine| {
        let vocabulary = engine.vocabulary();
        for segments in [
            &[Plain("<s><|end|><|im_end|><tool_call>[PAD280]")][..],
            &[Template("<|im_"), Plain("end|>")],
            &[Plain("<|im_"), Template("end|>")],
        ] {
            let tokens = vocabulary.tokenize(segments);
            assert!(tokens.len() > 1);
            assert!(
                tokens.iter().all(|&token| vocabulary.kind(token) == TokenKind::Text),
                "{segments:?}"
            );
        }
    });
}

#[test]
fn text_that_runs_across_segments_is_tokenised_as_one() {
    on_each_engine(&Tiny::new("llama", json!({})).gguf(), |engine| {
        let vocabulary = engine.vocabulary();
        let tokens = vocabulary.tokenize(&[Template("he"), Plain("ll"), Template("o")]);
        assert_eq!(tokens.len(), 1);
        assert_eq!(spell(vocabulary, &tokens), "hello");
    });
}

#[test]
fn the_checkpoints_special_tokens_and_template_reach_the_engine() {
    use TokenKind::{Control, End, Marker, Text};
    on_each_engine(&Tiny::new("llama", json!({})).gguf(), |engine| {
        let vocabulary = engine.vocabulary();
        let tokens = vocabulary.tokenize(&[Template("<s>a<tool_call><|end|><|im_end|>")]);
        let kinds: Vec<_> = tokens.iter().map(|&token| vocabulary.kind(token)).collect();
        assert_eq!(kinds, [Control, Text, Marker, End, End]);
        assert_eq!((vocabulary.bos(), vocabulary.eos()), (Some(tokens[0]), tokens[3]));
        assert_eq!(vocabulary.kind(vocabulary.size() as Token - 1), Control);
        assert_eq!(engine.chat_template(), Some("{{ messages }}"));
    });
}
