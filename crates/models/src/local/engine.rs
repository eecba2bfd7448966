//! The seam between prompting and inference: tokens in, logits out.
//!
//! Templates, grammars and sampling see only [`Engine`], [`Sequence`] and [`Vocabulary`].
//! Everything here blocks, so call it off the async threads.

mod architecture;
mod attention;
mod blocks;
mod cpu;
mod decoder;
mod gguf;
mod matrix;
mod parallel;
mod rope;
mod splitting;
#[cfg(test)]
mod tests;
mod vocabulary;

use std::sync::Arc;

use super::{LoadError, Progress, weights};

pub(crate) use splitting::Splitting;
pub(crate) use vocabulary::{Segment, TokenKind, Vocabulary, token_type};

/// An index into the [`Vocabulary`].
pub(crate) type Token = u32;

/// Finds `model` (a path or a hub name), fetching and quantising it if need be, and loads it.
/// The engine comes back warm: its first token is as fast as any other.
pub(crate) fn load(
    model: &str,
    progress: &mut dyn FnMut(Progress),
) -> Result<Box<dyn Engine>, LoadError> {
    let path = weights::locate(model, progress)?;
    Ok(Box::new(cpu::CpuEngine::load(&path, progress)?))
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
    /// `cancelled` is asked before each layer of each batch. After any error the completed batches
    /// stay in [`Sequence::tokens`], so their work is not lost.
    fn feed(
        &mut self,
        tokens: &[Token],
        cancelled: &dyn Fn() -> bool,
    ) -> Result<Vec<f32>, FeedError>;

    /// Forgets all but the first `len` tokens. To get the logits after a prefix that is already
    /// held, cut back to one token short of it and feed that token again.
    fn truncate(&mut self, len: usize);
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
