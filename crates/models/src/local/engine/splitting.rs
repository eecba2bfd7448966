//! How text is cut into words before byte-pair merging, which differs between model families.

use serde_json::Value;
use tokenizers::SplitDelimiterBehavior;
use tokenizers::pre_tokenizers::PreTokenizerWrapper;
use tokenizers::pre_tokenizers::byte_level::ByteLevel;
use tokenizers::pre_tokenizers::digits::Digits;
use tokenizers::pre_tokenizers::sequence::Sequence;
use tokenizers::pre_tokenizers::split::{Split, SplitPattern};

// Both patterns are part of their models' published tokenizers, and differ only in digit runs.
const LLAMA3_WORDS: &str = r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+";
const QWEN2_WORDS: &str = r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+";

/// A family's rule for cutting text into words. A GGUF file holds only the rule's name.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Splitting {
    Gpt2,
    SmolLm,
    Llama3,
    Qwen2,
}

impl Splitting {
    /// The rule that a `tokenizer.ggml.pre` value names.
    pub(super) fn from_gguf_name(name: &str) -> Option<Self> {
        match name {
            "gpt-2" => Some(Self::Gpt2),
            "smollm" => Some(Self::SmolLm),
            // llama.cpp's converter gives the last name to SmolLM3's rule.
            "llama-bpe" | "llama3" | "llama-v3" | "smaug-bpe" => Some(Self::Llama3),
            "qwen2" | "deepseek-r1-qwen" => Some(Self::Qwen2),
            _ => None,
        }
    }

    /// The `tokenizer.ggml.pre` value for this rule.
    pub(crate) fn gguf_name(self) -> &'static str {
        match self {
            Self::Gpt2 => "gpt-2",
            Self::SmolLm => "smollm",
            Self::Llama3 => "llama-bpe",
            Self::Qwen2 => "qwen2",
        }
    }

    /// The rule that the `pre_tokenizer` of a `tokenizer.json` spells out.
    pub(crate) fn recognize(pre_tokenizer: &Value) -> Option<Self> {
        let steps = match pre_tokenizer["pretokenizers"].as_array() {
            Some(steps) => steps.as_slice(),
            None => std::slice::from_ref(pre_tokenizer),
        };
        let (bytes, before) = steps.split_last()?;
        if bytes["type"] != "ByteLevel" || bytes["add_prefix_space"] == true {
            return None;
        }
        match (before, bytes["use_regex"] != false) {
            ([], true) => Some(Self::Gpt2),
            ([step], true) if step["individual_digits"] == true => Some(Self::SmolLm),
            ([step], false) if step["pattern"]["Regex"] == LLAMA3_WORDS => Some(Self::Llama3),
            ([step], false) if step["pattern"]["Regex"] == QWEN2_WORDS => Some(Self::Qwen2),
            _ => None,
        }
    }

    pub(super) fn pre_tokenizer(self) -> PreTokenizerWrapper {
        let bytes = |with_gpt2_words| ByteLevel::new(false, false, with_gpt2_words).into();
        let words = |pattern: &str| {
            let pattern = SplitPattern::Regex(pattern.to_owned());
            Split::new(pattern, SplitDelimiterBehavior::Isolated, false)
                .expect("the patterns above are valid")
                .into()
        };
        let steps = match self {
            Self::Gpt2 => vec![bytes(true)],
            Self::SmolLm => vec![Digits::new(true).into(), bytes(true)],
            Self::Llama3 => vec![words(LLAMA3_WORDS), bytes(false)],
            Self::Qwen2 => vec![words(QWEN2_WORDS), bytes(false)],
        };
        Sequence::new(steps).into()
    }
}
