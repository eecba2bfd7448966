//! The [`Engine`] that runs a GGUF file on the CPU, with candle and kernels of our own.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Write};
use std::path::Path;
use std::sync::Arc;

use super::architecture::Architecture;
use super::attention::{LANES, LayerCache};
use super::decoder::Decoder;
use super::gguf::Gguf;
use super::{Engine, FeedError, Sequence, Token, Vocabulary, blocks, bpe};
use crate::local::{LoadError, Progress};

/// Tokens read at once. Their activations stay in a core's own cache.
const BATCH: usize = 60;
/// Bytes of a saved cache that are read or written at once.
const BUFFER: usize = 1 << 18;

pub(super) struct CpuEngine {
    decoder: Arc<Decoder>,
    vocabulary: Arc<Vocabulary>,
    chat_template: Option<String>,
    context_size: usize,
}

#[derive(Clone)]
struct CpuSequence {
    decoder: Arc<Decoder>,
    context_size: usize,
    tokens: Vec<Token>,
    cache: Vec<LayerCache>,
}

impl CpuEngine {
    pub(super) fn load(path: &Path, progress: &mut dyn FnMut(Progress)) -> Result<Self, LoadError> {
        let file = Gguf::open(path)?;
        let architecture = Architecture::read(&file)?;
        let vocabulary = bpe::read(&file)?;
        let decoder = Decoder::load(&file, &architecture, vocabulary.size(), progress)?;
        file.ensure_all_read()?;
        let engine = Self {
            decoder: Arc::new(decoder),
            vocabulary: Arc::new(vocabulary),
            chat_template: file.optional("tokenizer.chat_template")?.map(str::to_owned),
            context_size: architecture.context_size,
        };
        // One token passes through every matrix, so it finds weights that are not numbers, and
        // brings back the blocks that candle reads without repacking.
        let trial = engine.sequence().feed(&[engine.vocabulary.eos()], &|| false);
        trial.map_err(|error| file.damaged(error))?;
        blocks::return_freed_memory();
        Ok(engine)
    }
}

impl Engine for CpuEngine {
    fn vocabulary(&self) -> &Arc<Vocabulary> {
        &self.vocabulary
    }

    fn chat_template(&self) -> Option<&str> {
        self.chat_template.as_deref()
    }

    fn context_size(&self) -> usize {
        self.context_size
    }

    fn sequence(&self) -> Box<dyn Sequence> {
        Box::new(CpuSequence {
            decoder: Arc::clone(&self.decoder),
            context_size: self.context_size,
            tokens: Vec::new(),
            cache: self.decoder.empty_cache(),
        })
    }
}

impl Sequence for CpuSequence {
    fn tokens(&self) -> &[Token] {
        &self.tokens
    }

    fn feed(
        &mut self,
        tokens: &[Token],
        cancelled: &dyn Fn() -> bool,
    ) -> Result<Vec<f32>, FeedError> {
        Ok(self.feed_with_guess(tokens, &[], cancelled)?.swap_remove(0))
    }

    fn feed_with_guess(
        &mut self,
        tokens: &[Token],
        guess: &[Token],
        cancelled: &dyn Fn() -> bool,
    ) -> Result<Vec<Vec<f32>>, FeedError> {
        FeedError::check(tokens, self.tokens.len(), self.context_size)?;
        let room = self.context_size - self.tokens.len() - tokens.len();
        let guessed = guess.len().min(self.decoder.cheap_tokens() - 1).min(room);
        let all = [tokens, &guess[..guessed]].concat();
        let (mut states, mut left) = (Vec::new(), all.len());
        for batch in all.chunks(BATCH) {
            left -= batch.len();
            let wanted = (guessed + 1).saturating_sub(left).min(batch.len());
            let start = self.tokens.len();
            states.extend(self.decoder.read(batch, start, wanted, &mut self.cache, cancelled)?);
            self.tokens.extend(batch);
        }
        let logits = self.decoder.logits(&states)?;
        // The states are checked too, as quantising them for the last product would hide a NaN.
        FeedError::check_numbers(&states)?;
        logits.iter().try_for_each(|logits| FeedError::check_numbers(logits))?;
        Ok(logits)
    }

    fn truncate(&mut self, len: usize) {
        self.tokens.truncate(len);
        self.cache.iter_mut().for_each(|layer| layer.truncate(len));
    }

    fn fork(&self, len: usize) -> Box<dyn Sequence> {
        let mut fork = self.clone();
        fork.truncate(len);
        Box::new(fork)
    }

    fn memory(&self) -> u64 {
        self.cache.iter().map(LayerCache::memory).sum()
    }

    fn page_len(&self) -> usize {
        LANES
    }

    fn saved_size(&self, _: usize) -> u64 {
        self.cache.iter().map(LayerCache::saved_size).sum()
    }

    fn save(&self, position: usize, path: &Path) -> io::Result<usize> {
        let held = LANES.min(self.tokens.len() - position);
        let mut file = BufWriter::with_capacity(BUFFER, File::options().write(true).open(path)?);
        self.cache.iter().try_for_each(|layer| layer.save(position / LANES, held, &mut file))?;
        file.flush()?;
        Ok(held)
    }

    fn restore(&mut self, path: &Path, tokens: &[Token]) -> io::Result<()> {
        let held = self.tokens.len();
        // This drops any page that a cancelled batch began.
        self.truncate(held);
        let mut file = BufReader::with_capacity(BUFFER, File::open(path)?);
        let read = self.cache.iter_mut().try_for_each(|layer| layer.restore(&mut file));
        read.inspect_err(|_| self.truncate(held))?;
        self.tokens.extend(tokens);
        Ok(())
    }
}

impl From<candle_core::Error> for FeedError {
    fn from(error: candle_core::Error) -> Self {
        Self::Failed(error.to_string())
    }
}
