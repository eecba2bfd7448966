//! The [`Engine`] that runs a GGUF file with llama.cpp, on the CPU or a GPU.

mod complaints;
mod sequence;
mod tokens;

use std::path::Path;
use std::sync::{Arc, LazyLock, mpsc};

use llama_cpp_2::llama_backend::LlamaBackend;
use llama_cpp_2::model::LlamaModel;
use llama_cpp_2::model::params::LlamaModelParams;
use llama_cpp_2::{LogOptions, send_logs_to_tracing};

use super::{Engine, Sequence, Vocabulary};
use crate::local::{LoadError, Progress};
use sequence::LlamaSequence;

/// llama.cpp reports its progress as a share, not in layers.
const STEPS: u64 = 100;

pub(super) struct LlamaEngine {
    model: Arc<LlamaModel>,
    vocabulary: Arc<Vocabulary>,
    chat_template: Option<String>,
}

impl LlamaEngine {
    /// The work is done on a thread that then ends, while this one reports. A thread keeps the
    /// OpenMP workers that it has used, and with more workers than cores, those that generate sleep
    /// at each step where they would spin.
    pub(super) fn load(path: &Path, progress: &mut dyn FnMut(Progress)) -> Result<Self, LoadError> {
        let (advanced, shares) = mpsc::channel();
        let loaded = std::thread::scope(|scope| {
            let loader = scope.spawn(|| Self::load_and_try(path, advanced));
            for share in shares {
                let done = (share * STEPS as f32) as u64;
                progress(Progress::Loading { path: path.to_owned(), done, total: STEPS });
            }
            loader.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        });
        loaded.map_err(|reason| LoadError::Rejected { path: path.to_owned(), reason })
    }

    fn load_and_try(path: &Path, advanced: mpsc::Sender<f32>) -> Result<Self, String> {
        let settings = LlamaModelParams::default()
            .with_progress_callback(move |share| advanced.send(share).is_ok());
        let load = || LlamaModel::load_from_file(backend(), path, &settings);
        let model = Arc::new(complaints::explain(load)?);
        let engine = Self {
            vocabulary: Arc::new(tokens::vocabulary(&model)?),
            chat_template: model.chat_template(None).ok().and_then(|it| it.to_string().ok()),
            model,
        };
        // One token finds weights that are not numbers, and a model that cannot generate.
        let trial = engine.sequence().feed(&[engine.vocabulary.eos()], &|| false);
        trial.map_err(|error| error.to_string())?;
        Ok(engine)
    }
}

impl Engine for LlamaEngine {
    fn vocabulary(&self) -> &Arc<Vocabulary> {
        &self.vocabulary
    }

    fn chat_template(&self) -> Option<&str> {
        self.chat_template.as_deref()
    }

    fn context_size(&self) -> usize {
        self.model.n_ctx_train() as usize
    }

    fn sequence(&self) -> Box<dyn Sequence> {
        Box::new(LlamaSequence::new(Arc::clone(&self.model)))
    }
}

fn backend() -> &'static LlamaBackend {
    static BACKEND: LazyLock<LlamaBackend> = LazyLock::new(|| {
        // Otherwise it writes hundreds of lines to standard error.
        send_logs_to_tracing(LogOptions::default());
        // The only failure is that the application has initialised it already.
        LlamaBackend::init().unwrap_or(LlamaBackend {})
    });
    &BACKEND
}
