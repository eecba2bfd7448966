//! What loading a model reports while it works.

use std::path::PathBuf;

/// A step in getting a model ready. Each step is reported first with the work already done, then
/// as it advances. A step with nothing to do is never reported.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Progress {
    /// Another process is fetching the same model, and this one waits for it.
    Waiting,
    /// A model's weights are about to be fetched or quantised. This is reported once, after any
    /// small files that describe the model have come.
    #[non_exhaustive]
    Needs {
        /// Bytes that are still to be downloaded.
        download: u64,
        /// About how many more bytes the disk must hold, at the most.
        disk: u64,
        /// About how many bytes of memory the weights take. A conversation takes more.
        memory: u64,
    },
    /// A file is arriving from the hub.
    #[non_exhaustive]
    Downloading {
        /// The file's name in its repository.
        file: String,
        /// Bytes on disk, including those of an earlier attempt.
        done: u64,
        /// The file's size in bytes.
        total: u64,
    },
    /// Safetensors are being quantised into the cache. This happens once for each model.
    #[non_exhaustive]
    Quantizing {
        /// Weights quantised so far.
        done: u64,
        /// Weights in the model.
        total: u64,
    },
    /// Weights are being read and arranged for this CPU.
    #[non_exhaustive]
    Loading {
        /// The GGUF file that is being read.
        path: PathBuf,
        /// Layers ready.
        done: u64,
        /// Layers in the model.
        total: u64,
    },
}
