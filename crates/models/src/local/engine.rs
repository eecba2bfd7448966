//! The seam between prompting and inference: tokens in, logits out.
//!
//! Templates, grammars and sampling see only [`Engine`], [`Sequence`] and [`Vocabulary`].
//! Everything here blocks, so call it off the async threads.

mod architecture;
mod attention;
mod blocks;
mod bpe;
mod cpu;
mod decoder;
mod gguf;
#[cfg(feature = "llama-cpp")]
mod llama_cpp;
mod matrix;
mod parallel;
mod rope;
mod simd;
mod splitting;
mod table;
#[cfg(test)]
mod tests;
#[cfg(target_arch = "x86_64")]
mod tiles;
mod vocabulary;

use std::io;
use std::path::Path;
use std::sync::Arc;

use super::{LoadError, Progress, weights};

pub(crate) use splitting::Splitting;
pub(crate) use vocabulary::{Segment, TokenKind, Vocabulary, token_type};

/// An index into the [`Vocabulary`].
pub(crate) type Token = u32;

const VARIABLE: &str = "COUNTERSIGN_ENGINE";

/// The engines in this build, the preferred first.
const ENGINES: &[(&str, Open)] = &[
    #[cfg(feature = "llama-cpp")]
    ("llama-cpp", |path, progress| Ok(Box::new(llama_cpp::LlamaEngine::load(path, progress)?))),
    ("candle", |path, progress| Ok(Box::new(cpu::CpuEngine::load(path, progress)?))),
];

type Open = fn(&Path, &mut dyn FnMut(Progress)) -> Result<Box<dyn Engine>, LoadError>;

/// An engine, and what tells its KV caches from those of any other engine or file.
pub(crate) struct Loaded {
    pub(crate) engine: Box<dyn Engine>,
    pub(crate) identity: String,
}

/// Finds `model` (a path or a hub name), fetching and quantising it if need be, and loads it.
/// The engine comes back warm: its first token is as fast as any other.
pub(crate) fn load(model: &str, progress: &mut dyn FnMut(Progress)) -> Result<Loaded, LoadError> {
    let (name, open) = named(&std::env::var(VARIABLE).unwrap_or_default())?;
    let path = weights::locate(model, progress)?;
    let file = path.metadata().map_err(|error| LoadError::read(&path, error))?;
    let identity = format!(
        "{name} {} {} {} {:?}",
        env!("CARGO_PKG_VERSION"),
        path.canonicalize().as_ref().unwrap_or(&path).display(),
        file.len(),
        file.modified().ok(),
    );
    Ok(Loaded { engine: open(&path, progress)?, identity })
}

pub(crate) fn describe() -> Result<String, LoadError> {
    let (name, _) = named(&std::env::var(VARIABLE).unwrap_or_default())?;
    if name != "candle" {
        return Ok(name.to_owned());
    }
    let instructions = match simd::Simd::best().level() {
        simd::Level::Avx512 => "AVX-512 VNNI",
        simd::Level::Avx2 => "AVX2",
        simd::Level::Baseline if cfg!(target_arch = "aarch64") => "NEON",
        simd::Level::Baseline => "no vector instructions, which is slow",
    };
    Ok(format!("{name}, with {instructions}; threads: {}", parallel::threads()))
}

fn named(name: &str) -> Result<(&'static str, Open), LoadError> {
    let engine = ENGINES.iter().find(|(known, _)| name.is_empty() || name == *known);
    let engine = engine.copied().ok_or_else(|| LoadError::Engine { name: name.to_owned() })?;
    if engine.0 == "candle" && !simd::can_run_candle() {
        return Err(LoadError::Cpu);
    }
    Ok(engine)
}

/// One set of weights, shared by any number of [`Sequence`]s.
pub(crate) trait Engine: Send + Sync {
    /// The model's tokens.
    fn vocabulary(&self) -> &Arc<Vocabulary>;

    /// The model's own Jinja chat template, if it has one.
    fn chat_template(&self) -> Option<&str>;

    /// The most tokens that one sequence can hold.
    fn context_size(&self) -> usize;

    /// Starts an empty sequence. It takes memory only for the tokens that it holds.
    fn sequence(&self) -> Box<dyn Sequence>;
}

/// The tokens that the model has read, with their KV cache. Sequences do not affect each other.
pub(crate) trait Sequence: Send {
    /// The tokens read so far.
    fn tokens(&self) -> &[Token];

    /// Reads `tokens` after those already held, and returns the logits for the next token: one
    /// for each token of the vocabulary.
    ///
    /// `cancelled` is asked at least before each batch. After any error the completed batches
    /// stay in [`Sequence::tokens`], so their work is not lost.
    fn feed(
        &mut self,
        tokens: &[Token],
        cancelled: &dyn Fn() -> bool,
    ) -> Result<Vec<f32>, FeedError>;

    /// Like [`feed`](Self::feed), and then reads as much of `guess` as costs little in the same
    /// batch. Returns the logits after `tokens`, and after each token of `guess` that it read.
    fn feed_with_guess(
        &mut self,
        tokens: &[Token],
        _guess: &[Token],
        cancelled: &dyn Fn() -> bool,
    ) -> Result<Vec<Vec<f32>>, FeedError> {
        Ok(vec![self.feed(tokens, cancelled)?])
    }

    /// Forgets all but the first `len` tokens. To get the logits after a prefix that is already
    /// held, cut back to one token short of it and feed that token again.
    fn truncate(&mut self, len: usize);

    /// A new sequence with the first `len` tokens of this one, or with none if they cannot be copied.
    fn fork(&self, len: usize) -> Box<dyn Sequence>;

    /// About how many bytes it takes. What it shares with other sequences is split between them.
    fn memory(&self) -> u64;

    /// Tokens in a page, which is saved and restored as one. An engine that can save only a whole
    /// sequence gives `usize::MAX`.
    fn page_len(&self) -> usize;

    /// About how many bytes [`Sequence::save`] would write.
    fn saved_size(&self, position: usize) -> u64;

    /// Writes the page that begins at `position` into the empty file at `path`, and returns how many
    /// tokens it covers. Nothing of what was cut off is written.
    fn save(&self, position: usize, path: &Path) -> io::Result<usize>;

    /// Adds a page to the whole pages that are held: what `save` wrote for `tokens`, which is at the
    /// start of the file and has been checked against a checksum. An error adds nothing.
    fn restore(&mut self, path: &Path, tokens: &[Token]) -> io::Result<()>;
}

/// Why [`Sequence::feed`] gave no logits.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum FeedError {
    /// The caller asked to stop.
    #[error("cancelled")]
    Cancelled,
    /// The tokens do not fit in [`Engine::context_size`]. None of them was read.
    #[error("the model's context is full")]
    ContextFull,
    /// No tokens were given, a token is not in the vocabulary, or the computation failed.
    #[error("inference failed: {0}")]
    Failed(String),
}

impl FeedError {
    /// Refuses what no engine can read after `held` tokens.
    fn check(tokens: &[Token], held: usize, context_size: usize) -> Result<(), Self> {
        if tokens.is_empty() {
            return Err(Self::Failed("there are no tokens to read".to_owned()));
        }
        if held + tokens.len() > context_size { Err(Self::ContextFull) } else { Ok(()) }
    }

    fn check_numbers(values: &[f32]) -> Result<(), Self> {
        // With no early exit, the loop is vectorised.
        match values.iter().fold(true, |all, value| all & value.is_finite()) {
            true => Ok(()),
            false => Err(Self::Failed("the weights give values that are not numbers".to_owned())),
        }
    }
}
