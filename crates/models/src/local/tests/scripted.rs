//! An engine that wants to write what a script says, and records what it reads.

use std::path::Path;
use std::sync::{Arc, LazyLock};
use std::{fs, io};

use parking_lot::Mutex;
use serde_json::json;

use crate::local::engine::{self, Engine, FeedError, Segment, Sequence, Token, Vocabulary};
use crate::local::weights::tiny::Tiny;

pub(super) const PAGE: usize = 64;
const TAGS: [&str; 17] = [
    "<|im_start|>",
    "</tool_call>",
    "<think>",
    "</think>",
    "<tool_response>",
    "</tool_response>",
    "<|python_tag|>",
    "<|tool_call>",
    "<tool_call|>",
    "<|\"|>",
    "<|channel>",
    "<channel|>",
    "<|tool_call_start|>",
    "<|tool_call_end|>",
    "[TOOL_CALLS]",
    "[ARGS]",
    "[CALL_ID]",
];

/// Nearly a token a byte, with the control tokens and markers of every format.
pub(super) static VOCABULARY: LazyLock<Arc<Vocabulary>> = LazyLock::new(|| {
    let tiny = checkpoint(json!({}));
    let engine = engine::load(tiny.gguf().to_str().unwrap(), &mut |_| {}).unwrap().engine;
    Arc::clone(engine.vocabulary())
});

pub(super) fn checkpoint(changes: serde_json::Value) -> Tiny {
    let mut tiny = Tiny::new("qwen3", changes);
    let added = tiny.tokenizer["added_tokens"].as_array_mut().unwrap();
    for content in TAGS {
        let mut token = added.last().unwrap().clone();
        token["id"] = (token["id"].as_u64().unwrap() + 1).into();
        token["content"] = content.into();
        token["special"] = content.contains(['|', '[']).into();
        added.push(token);
    }
    tiny
}

#[derive(Clone)]
pub(super) struct Scripted {
    pub(super) template: Option<String>,
    /// What a prompt ends with.
    pub(super) reply_start: &'static str,
    /// From a prompt, the whole assistant message that the model would like to write.
    pub(super) script: Arc<dyn Fn(&str) -> String + Send + Sync>,
    /// Called before each token is read, with the number read so far.
    pub(super) before_token: Arc<dyn Fn(usize) + Send + Sync>,
    pub(super) record: Arc<Mutex<Record>>,
    /// By how much an opener that the script wants is likelier than any word.
    pub(super) lead: f32,
    /// A token that is nearly as likely as each `5` in the script.
    pub(super) rival: Option<&'static str>,
}

#[derive(Default)]
pub(super) struct Record {
    /// Every token that was read, in any sequence.
    pub(super) read: Vec<Token>,
    /// The prompt that logits were last asked for.
    pub(super) prompt: String,
    /// How many tokens were written to files.
    pub(super) saved: usize,
    /// The bytes of memory that each token is said to take.
    pub(super) token_size: u64,
}

struct ScriptedSequence {
    engine: Scripted,
    tokens: Vec<Token>,
}

impl Engine for Scripted {
    fn vocabulary(&self) -> &Arc<Vocabulary> {
        &VOCABULARY
    }

    fn chat_template(&self) -> Option<&str> {
        self.template.as_deref()
    }

    fn context_size(&self) -> usize {
        65_536
    }

    fn sequence(&self) -> Box<dyn Sequence> {
        Box::new(ScriptedSequence { engine: self.clone(), tokens: Vec::new() })
    }
}

impl Sequence for ScriptedSequence {
    fn tokens(&self) -> &[Token] {
        &self.tokens
    }

    fn feed(
        &mut self,
        tokens: &[Token],
        cancelled: &dyn Fn() -> bool,
    ) -> Result<Vec<f32>, FeedError> {
        assert!(!tokens.is_empty());
        for &token in tokens {
            let read = self.engine.record.lock().read.len();
            (self.engine.before_token)(read);
            if cancelled() {
                return Err(FeedError::Cancelled);
            }
            self.tokens.push(token);
            self.engine.record.lock().read.push(token);
        }
        Ok(self.logits())
    }

    fn truncate(&mut self, len: usize) {
        self.tokens.truncate(len);
    }

    fn fork(&self, len: usize) -> Box<dyn Sequence> {
        Box::new(Self { engine: self.engine.clone(), tokens: self.tokens[..len].to_vec() })
    }

    fn memory(&self) -> u64 {
        self.tokens.len() as u64 * self.engine.record.lock().token_size
    }

    fn page_len(&self) -> usize {
        PAGE
    }

    fn saved_size(&self, position: usize) -> u64 {
        spell(&self.tokens[..self.tokens.len().min(position + PAGE)]).len() as u64
    }

    /// All the text that the page depends on, so that a test can look for a conversation on disk.
    fn save(&self, position: usize, path: &Path) -> io::Result<usize> {
        let end = self.tokens.len().min(position + PAGE);
        self.engine.record.lock().saved += end - position;
        fs::write(path, spell(&self.tokens[..end])).map(|()| end - position)
    }

    fn restore(&mut self, path: &Path, tokens: &[Token]) -> io::Result<()> {
        assert!(self.tokens.len().is_multiple_of(PAGE));
        let saved = fs::read(path)?;
        self.tokens.extend(tokens);
        assert!(saved.starts_with(&spell(&self.tokens)));
        Ok(())
    }
}

impl ScriptedSequence {
    /// Favours the script's next token. Once off the script, it closes whatever is open.
    fn logits(&self) -> Vec<f32> {
        let mut logits = vec![0.0; VOCABULARY.size()];
        let mut favour = |token: Token, logit| logits[token as usize] = logit;
        for (closer, logit) in
            [("1", 1.0), ("]", 2.0), ("\"", 3.0), ("}", 4.0), ("<|im_end|>", 5.0)]
        {
            favour(token(closer), logit);
        }
        favour(token("<think>"), -1.0);
        let bytes = spell(&self.tokens);
        let start = self.engine.reply_start.as_bytes();
        let Some(at) = bytes.windows(start.len()).rposition(|it| it == start) else {
            return logits;
        };
        let (prompt, written) = bytes.split_at(at + start.len());
        let prompt = String::from_utf8_lossy(prompt).into_owned();
        let wanted = VOCABULARY.tokenize(&[Segment::Template(&(self.engine.script)(&prompt))]);
        self.engine.record.lock().prompt = prompt;
        if written.iter().filter(|&&byte| byte == b'"').count() % 2 == 1 {
            favour(token("\""), 4.5);
        }
        let mut rest = Some(written);
        if let Some(&next) = wanted.iter().find(|&&token| {
            let is_next = rest.is_some_and(<[u8]>::is_empty);
            rest = rest.and_then(|it| it.strip_prefix(VOCABULARY.bytes(token)));
            is_next
        }) {
            favour(next, if next == token("<tool_call>") { 4.0 + self.engine.lead } else { 50.0 });
            if let Some(rival) = self.engine.rival.filter(|_| spell(&[next]).ends_with(b"5")) {
                favour(token(rival), 49.9);
            }
        }
        logits
    }
}

/// The one token that a template means by `spelling`.
pub(super) fn token(spelling: &str) -> Token {
    let [token] = VOCABULARY.tokenize(&[Segment::Template(spelling)])[..] else {
        panic!("{spelling} is not one token")
    };
    token
}

pub(super) fn spell(tokens: &[Token]) -> Vec<u8> {
    tokens.iter().flat_map(|&token| VOCABULARY.bytes(token)).copied().collect()
}
