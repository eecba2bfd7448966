//! A [`Sequence`] in a llama.cpp context of its own.

use std::io;
use std::num::NonZeroU32;
use std::path::Path;
use std::sync::Arc;

use llama_cpp_2::context::LlamaContext;
use llama_cpp_2::context::params::LlamaContextParams;
use llama_cpp_2::context::session::LlamaStateSeqFlags;
use llama_cpp_2::llama_batch::LlamaBatch;
use llama_cpp_2::model::LlamaModel;
use llama_cpp_2::token::LlamaToken;
use parking_lot::Mutex;

use super::{backend, complaints};
use crate::local::engine::{FeedError, Sequence, Token};

/// Tokens read at once. A stop waits for the batch, so on a CPU it is short.
const CPU_BATCH: usize = 128;
const GPU_BATCH: usize = 512;
/// Room for a reply in a new context.
const HEADROOM: usize = 256;
/// About what a context takes besides its cache.
const WORKSPACE: u64 = 64 << 20;
const ONLY: i32 = 0;
const WHOLE: LlamaStateSeqFlags = LlamaStateSeqFlags::empty();

pub(super) struct LlamaSequence {
    model: Arc<LlamaModel>,
    context: Option<Context>,
    tokens: Vec<Token>,
    /// How many of the tokens the context holds. It is fewer than all when the context could not
    /// be cut back, as a recurrent model's cannot, and the next feed then reads them again.
    cached: usize,
}

self_cell::self_cell!(
    struct Context {
        owner: Arc<LlamaModel>,
        #[covariant]
        dependent: LlamaContext,
    }
);

impl LlamaSequence {
    pub(super) fn new(model: Arc<LlamaModel>) -> Self {
        Self { model, context: None, tokens: Vec::new(), cached: 0 }
    }

    /// A context takes all its memory at once, so it starts small, and the cache moves to a larger
    /// one when `len` tokens would not fit.
    fn make_room(&mut self, len: usize) -> Result<&mut Context, String> {
        let fits = |it: &Context| it.borrow_dependent().n_ctx() as usize >= len;
        if !self.context.as_ref().is_some_and(fits) {
            let cached = std::mem::take(&mut self.cached);
            let old = self.context.take().filter(|_| cached > 0);
            let state = old.and_then(|old| old.borrow_dependent().state_seq_get(ONLY, WHOLE).ok());
            let size = (len + HEADROOM).next_power_of_two().min(self.model.n_ctx_train() as usize);
            let mut context = Context::open(&self.model, size)?;
            context.with_dependent_mut(|_, context| match state {
                Some(state) if context.state_seq_set(&state, ONLY).is_ok() => self.cached = cached,
                _ => drop(context.kv_cache_seq_rm(ONLY, None, None)),
            });
            self.context = Some(context);
        }
        Ok(self.context.as_mut().expect("it was just made"))
    }

    /// Reads the batch of `all` that follows what is cached. Only the last one gives logits.
    fn read_batch(&mut self, all: &[Token]) -> Result<Option<Vec<f32>>, String> {
        self.make_room(all.len())?;
        let (start, context) = (self.cached, self.context.as_mut().expect("room was made"));
        let end = all.len().min(start + batch_size());
        let mut batch = LlamaBatch::new(end - start, 1);
        for (at, &token) in (start..).zip(&all[start..end]) {
            let added =
                batch.add(LlamaToken(token as i32), at as i32, &[ONLY], at + 1 == all.len());
            added.map_err(|error| error.to_string())?;
        }
        let logits = context.with_dependent_mut(|_, context| {
            context.decode(&mut batch).map_err(|error| error.to_string())?;
            let last = || context.get_logits_ith(batch.n_tokens() - 1).to_vec();
            Ok::<_, String>((end == all.len()).then(last))
        });
        // What a failed batch left in the context is unknown.
        let logits = logits.inspect_err(|_| (self.context, self.cached) = (None, 0))?;
        self.cached = end;
        self.tokens.extend(all.get(self.tokens.len()..end).unwrap_or_default());
        Ok(logits)
    }
}

impl Sequence for LlamaSequence {
    fn tokens(&self) -> &[Token] {
        &self.tokens
    }

    fn feed(
        &mut self,
        tokens: &[Token],
        cancelled: &dyn Fn() -> bool,
    ) -> Result<Vec<f32>, FeedError> {
        FeedError::check(tokens, self.tokens.len(), self.model.n_ctx_train() as usize)?;
        let all = [&self.tokens, tokens].concat();
        while !cancelled() {
            if let Some(logits) = self.read_batch(&all).map_err(FeedError::Failed)? {
                return FeedError::check_numbers(&logits).map(|()| logits);
            }
        }
        Err(FeedError::Cancelled)
    }

    fn truncate(&mut self, len: usize) {
        self.tokens.truncate(len);
        let Some(context) = self.context.as_mut().filter(|_| len < self.cached) else { return };
        self.cached = context.with_dependent_mut(|_, context| {
            // A sliding window that has dropped its first positions cannot slide back.
            let is_whole = context.kv_cache_seq_pos_min(ONLY) == 0;
            if is_whole && context.kv_cache_seq_rm(ONLY, Some(len as u32), None).is_ok() {
                return len;
            }
            context.clear_kv_cache();
            0
        });
    }

    fn fork(&self, len: usize) -> Box<dyn Sequence> {
        let mut fork = Self::new(Arc::clone(&self.model));
        let source = self.context.as_ref().filter(|_| self.cached > 0);
        if let Some(state) =
            source.and_then(|it| it.borrow_dependent().state_seq_get(ONLY, WHOLE).ok())
            && let Ok(context) = fork.make_room(self.cached)
        {
            match context.with_dependent_mut(|_, it| it.state_seq_set(&state, ONLY).is_ok()) {
                true => (fork.tokens, fork.cached) = (self.tokens.clone(), self.cached),
                false => fork.context = None,
            }
        }
        fork.truncate(len);
        Box::new(fork)
    }

    fn memory(&self) -> u64 {
        let Some(context) = &self.context else { return 0 };
        let per_token = self.saved_size(0) / self.cached.max(1) as u64;
        WORKSPACE + per_token * u64::from(context.borrow_dependent().n_ctx())
    }

    /// llama.cpp saves and loads only a whole sequence.
    fn page_len(&self) -> usize {
        usize::MAX
    }

    fn saved_size(&self, _: usize) -> u64 {
        let size = |it: &Context| it.borrow_dependent().state_seq_get_size_ext(ONLY, WHOLE);
        self.context.as_ref().map_or(0, size) as u64
    }

    fn save(&self, _: usize, path: &Path) -> io::Result<usize> {
        let Some(context) = &self.context else { return Ok(0) };
        let save = || context.borrow_dependent().state_seq_save_file(path, ONLY, &[]);
        let written = complaints::explain(save).map_err(io::Error::other)?;
        // llama.cpp does not check its last write, and aborts when it loads a short file.
        let is_whole = path.metadata()?.len() == written as u64;
        if is_whole { Ok(self.cached) } else { Err(io::ErrorKind::StorageFull.into()) }
    }

    fn restore(&mut self, path: &Path, tokens: &[Token]) -> io::Result<()> {
        self.truncate(0);
        let context = self.make_room(tokens.len()).map_err(io::Error::other)?;
        let loaded = context.with_dependent_mut(|_, it| it.state_seq_load_file(path, ONLY, 0));
        loaded.inspect_err(|_| self.context = None).map_err(io::Error::other)?;
        (self.tokens, self.cached) = (tokens.to_vec(), tokens.len());
        Ok(())
    }
}

impl Context {
    fn open(model: &Arc<LlamaModel>, size: usize) -> Result<Self, String> {
        // Making a context may write to the model.
        static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
        let _turn = ONE_AT_A_TIME.lock();

        let (threads, batch) = (candle_core::utils::get_num_threads() as i32, batch_size() as u32);
        let settings = LlamaContextParams::default()
            .with_n_ctx(NonZeroU32::new(size as u32))
            .with_n_batch(batch)
            .with_n_ubatch(batch)
            .with_n_threads(threads)
            .with_n_threads_batch(threads);
        Self::try_new(Arc::clone(model), |model| {
            complaints::explain(|| model.new_context(backend(), settings))
        })
    }
}

fn batch_size() -> usize {
    if backend().supports_gpu_offload() { GPU_BATCH } else { CPU_BATCH }
}
