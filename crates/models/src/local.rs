//! A model that runs in this process.

mod caches;
mod call_reader;
mod coached;
mod context;
mod doubt;
mod engine;
mod format;
mod grammar;
mod kv_cache;
mod load_error;
mod looping;
mod native;
mod order;
mod padding;
mod progress;
mod repeats;
mod reply;
mod reply_error;
mod responder;
mod sampler;
mod schema;
mod template;
#[cfg(test)]
mod tests;
mod transcript;
mod utf8;
mod weights;
mod worker;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fmt, io};

use countersign::protocol::ThreadId;
use countersign::{BoxError, BoxStream, Cancellation, Model, ModelRequest, Piece};

use crate::{regenerating, short_name};
use engine::Loaded;
use kv_cache::ThreadCache;
use responder::{Responder, Task};
use worker::Worker;

pub use kv_cache::KvCache;
pub use load_error::LoadError;
pub use progress::Progress;
pub use weights::DEFAULT_MODEL;

/// A language model that runs in this process.
///
/// The engine is candle, on the CPU, or llama.cpp in a build with the `llama-cpp` feature. In such
/// a build, `COUNTERSIGN_ENGINE=candle` in the environment chooses the former.
///
/// It generates on a thread of its own, one reply at a time, and keeps what it has read of its
/// recent conversations, so a request that extends one costs only its new tokens. Every tool call
/// is held to the tool's schema while it is written, and so is an answer to its
/// [schema](ModelRequest::output_schema).
///
/// A clone is cheap. It shares the weights, the thread and what was read, and has its own options.
#[derive(Clone)]
pub struct LocalModel {
    name: Arc<str>,
    worker: Arc<Worker>,
    options: Options,
    kv_cache: Option<ThreadCache>,
}

#[derive(Debug, Clone, Copy)]
struct Options {
    context_size: usize,
    /// Until it is, each request gets a size that suits the model and the tools.
    is_context_set: bool,
    reply_limit: usize,
    temperature: f32,
    seed: Option<u64>,
    thinking: bool,
}

impl LocalModel {
    /// Loads `model`: [`DEFAULT_MODEL`], another name on the Hugging Face hub, or the path of a
    /// GGUF file or of a folder of safetensors. A model from the hub is downloaded once.
    ///
    /// This blocks, for minutes if there is a download, and calls `progress` on the same thread.
    /// In async code, call it through the runtime's `spawn_blocking`.
    pub fn load(model: &str, mut progress: impl FnMut(Progress)) -> Result<Self, LoadError> {
        Self::start(model, engine::load(model, &mut progress)?)
    }

    /// The GGUF file that [`load`](Self::load) would load, downloaded and quantised if need be.
    /// llama.cpp and Ollama can serve it too. This blocks, as `load` does.
    pub fn fetch(model: &str, mut progress: impl FnMut(Progress)) -> Result<PathBuf, LoadError> {
        weights::locate(model, &mut progress)
    }

    /// The file that [`fetch`](Self::fetch) would give at once. It is `None` if the model must first
    /// be downloaded or quantised. Nothing is contacted.
    pub fn cached(model: &str) -> Result<Option<PathBuf>, LoadError> {
        weights::cached(model)
    }

    /// For the person: the engine that runs models here, and the CPU instructions that it uses.
    pub fn engine() -> Result<String, LoadError> {
        engine::describe()
    }

    /// Sets the most tokens that a prompt and its reply may hold together. The default is 8,192, or
    /// 4,096 for a model with no call format, and grows to 32,768 where the tools would take over
    /// half of it. The model's own maximum is never exceeded.
    ///
    /// When a conversation outgrows it, the oldest turns are left out, with a [`Piece::Notice`].
    #[must_use]
    pub fn context_size(mut self, tokens: usize) -> Self {
        self.options = Options { context_size: tokens, is_context_set: true, ..self.options };
        self
    }

    /// Sets the most tokens in one reply, reasoning and calls included. The default is 2,048.
    ///
    /// A reply that reaches it ends with a [`Piece::Notice`]. A call that it cuts off stays
    /// unfinished, so it cannot run.
    #[must_use]
    pub fn reply_limit(mut self, tokens: usize) -> Self {
        self.options.reply_limit = tokens;
        self
    }

    /// Sets how freely words are chosen. The default, 0, always takes the likeliest token, as
    /// the arguments of a call do at any temperature. To regenerate an answer, 0 counts as 0.7.
    #[must_use]
    pub fn temperature(mut self, temperature: f32) -> Self {
        self.options.temperature = temperature;
        self
    }

    /// Makes replies at a [temperature](Self::temperature) above 0 repeatable.
    #[must_use]
    pub fn seed(mut self, seed: u64) -> Self {
        self.options.seed = Some(seed);
        self
    }

    /// Sets whether a model that can reason before it replies is asked to. The default is no, since
    /// reasoning can take minutes on a CPU. It arrives as [`Piece::Reasoning`].
    #[must_use]
    pub fn thinking(mut self, thinking: bool) -> Self {
        self.options.thinking = thinking;
        self
    }

    /// Reads from `cache` whatever start of a prompt was saved there, by any process, and lets
    /// [`save`](Self::save) write there for `thread`. Use this clone for that thread alone.
    #[must_use]
    pub fn kv_cache(mut self, cache: KvCache, thread: &ThreadId) -> Self {
        self.kv_cache = Some(cache.for_thread(thread));
        self
    }

    /// Writes what was read for this clone's thread to its [`kv_cache`](Self::kv_cache), if it has
    /// one, in place of what the thread had there. Call it before the process ends.
    ///
    /// This blocks until the files are written, after any reply under way, and after a
    /// [`warm_up`](Self::warm_up) for a call's result. After an error, the next process only has
    /// more to read.
    pub fn save(&self) -> io::Result<()> {
        self.kv_cache.clone().map_or(Ok(()), |cache| self.worker.save(cache))
    }

    /// The name or path that the model was loaded by.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Reads, in the background, all that will come before the next user message, or before the
    /// results if `request` ends in calls: the tools and the messages, which may be none. Call it
    /// whenever the person starts to type or is asked for approval.
    ///
    /// It returns at once. A later request interrupts the reading, and uses what was read.
    pub fn warm_up(&self, request: &ModelRequest) {
        self.worker.warm_up(self.task(request.clone()));
    }

    fn task(&self, request: ModelRequest) -> Task {
        let Options { temperature, seed, .. } = self.options;
        let options = Options {
            temperature: regenerating::temperature(temperature.into(), request.attempt) as f32,
            seed: seed.map(|seed| regenerating::seed(seed, request.attempt)),
            ..self.options
        };
        Task { request, options, kv_cache: self.kv_cache.clone() }
    }

    fn start(name: &str, loaded: Loaded) -> Result<Self, LoadError> {
        let responder = Responder::new(name, loaded)
            .map_err(|feature| LoadError::unsupported(Path::new(name), feature))?;
        let options = Options {
            context_size: 0,
            is_context_set: false,
            reply_limit: 2048,
            temperature: 0.0,
            seed: None,
            thinking: false,
        };
        Ok(Self {
            name: name.into(),
            worker: Arc::new(Worker::spawn(responder)),
            options,
            kv_cache: None,
        })
    }
}

impl Model for LocalModel {
    fn generate(
        &self,
        request: ModelRequest,
        cancellation: Cancellation,
    ) -> BoxStream<Result<Piece, BoxError>> {
        self.worker.generate(self.task(request), cancellation)
    }

    fn name(&self) -> Option<String> {
        Some(short_name(&self.name).to_owned())
    }
}

impl fmt::Debug for LocalModel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LocalModel")
            .field("name", &self.name)
            .field("options", &self.options)
            .finish_non_exhaustive()
    }
}
