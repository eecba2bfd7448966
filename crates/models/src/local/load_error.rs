//! Why a model could not be loaded.

use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};

/// Why a model could not be loaded. Each message is complete: it says what happened, where, and
/// what to do next.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// The name leads to no model.
    #[error("cannot find the model `{model}`: {reason}")]
    #[non_exhaustive]
    NotFound {
        /// The name or path that was asked for.
        model: String,
        /// What is missing, and what would work.
        reason: String,
    },
    /// The hub answered, but does not give this model out.
    #[error(
        "the hub refused {url} (HTTP {status}). Check the model's name; if it is private or \
         gated, accept its terms, and run `hf auth login` or set HF_TOKEN"
    )]
    #[non_exhaustive]
    Refused {
        /// What was requested.
        url: String,
        /// The status of the answer.
        status: u16,
    },
    /// The hub gives this model only to those who have accepted its terms, and was not shown the
    /// token of such an account.
    #[error(
        "the model is gated. Accept its terms at {url}, and run `hf auth login` or set HF_TOKEN \
         for that account"
    )]
    #[non_exhaustive]
    Gated {
        /// The model's page.
        url: String,
    },
    /// The disk has too little room for the model. None of its weights was fetched.
    #[error(
        "the model needs {} in {}, where {} is free. Free some space there, set HF_HOME (and \
         HF_HUB_CACHE, if you use it) to a folder on another disk, or choose a smaller model",
        size(*needed),
        path.display(),
        size(*free)
    )]
    #[non_exhaustive]
    NoRoom {
        /// The folder in the cache.
        path: PathBuf,
        /// Bytes that would be written.
        needed: u64,
        /// Bytes that are free.
        free: u64,
    },
    /// The hub could not be reached, or a download broke off or arrived altered.
    #[error(
        "cannot download {url}: {reason}. Check the connection and try again, or give the path \
         of a model on this device"
    )]
    #[non_exhaustive]
    Network {
        /// What was requested.
        url: String,
        /// What went wrong.
        reason: String,
    },
    /// A model file is truncated, corrupt, or not a model file at all.
    #[error(
        "{} is not a whole model file: {reason}. Delete it and download it again",
        path.display()
    )]
    #[non_exhaustive]
    Damaged {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        reason: String,
    },
    /// A sound model that needs something this engine lacks.
    #[error(
        "{} cannot be run: {feature} is not supported. Choose a Llama 3, SmolLM2, SmolLM3, Qwen2 or \
         Qwen3 chat model, as safetensors or as a Q4_K_M or Q8_0 GGUF file. A build with the \
         `llama-cpp` feature runs most other GGUF files",
        path.display()
    )]
    #[non_exhaustive]
    Unsupported {
        /// The file that asks for it.
        path: PathBuf,
        /// What it asks for.
        feature: String,
    },
    /// llama.cpp would not run a file, because it is damaged or of a kind that it does not know.
    #[error(
        "llama.cpp cannot run {}: {reason}. Download the file again, or choose another model",
        path.display()
    )]
    #[non_exhaustive]
    Rejected {
        /// The file.
        path: PathBuf,
        /// What llama.cpp said.
        reason: String,
    },
    /// `COUNTERSIGN_ENGINE` names an engine that this build lacks.
    #[error(
        "COUNTERSIGN_ENGINE is {name:?}, and this build has no such engine. Unset it, or write \
         `candle`; `llama-cpp` needs a build with that feature"
    )]
    #[non_exhaustive]
    Engine {
        /// The variable's value.
        name: String,
    },
    /// The CPU lacks instructions that the engine needs.
    #[error(
        "this Arm CPU has no dot product instructions, which the built-in engine needs. Use a \
         model on a server, or a build with the `llama-cpp` feature"
    )]
    #[non_exhaustive]
    Cpu,
    /// A model's file could not be read.
    #[error("cannot read {}: {error}. Check that it exists and is readable", path.display())]
    #[non_exhaustive]
    Read {
        /// The file.
        path: PathBuf,
        /// What the system said.
        error: io::Error,
    },
    /// The cache could not be written, as when the disk is full.
    #[error(
        "cannot write {}: {error}. Free some space there, or set HF_HOME to another folder",
        path.display()
    )]
    #[non_exhaustive]
    Write {
        /// The file or folder in the cache.
        path: PathBuf,
        /// What the system said.
        error: io::Error,
    },
}

impl LoadError {
    pub(crate) fn not_found(model: impl Display, reason: impl Display) -> Self {
        Self::NotFound { model: model.to_string(), reason: reason.to_string() }
    }

    pub(crate) fn network(url: &str, reason: impl Display) -> Self {
        Self::Network { url: url.to_owned(), reason: reason.to_string() }
    }

    pub(crate) fn damaged(path: &Path, reason: impl Display) -> Self {
        Self::Damaged { path: path.to_owned(), reason: first_line(reason) }
    }

    pub(crate) fn unsupported(path: &Path, feature: impl Display) -> Self {
        Self::Unsupported { path: path.to_owned(), feature: feature.to_string() }
    }

    pub(crate) fn read(path: &Path, error: io::Error) -> Self {
        Self::Read { path: path.to_owned(), error }
    }

    pub(crate) fn write(path: &Path, error: io::Error) -> Self {
        Self::Write { path: path.to_owned(), error }
    }
}

fn size(bytes: u64) -> String {
    match bytes {
        ..1_000_000_000 => format!("{} MB", bytes / 1_000_000),
        _ => format!("{:.2} GB", bytes as f64 / 1e9),
    }
}

/// candle appends a backtrace to its messages when `RUST_BACKTRACE` is set.
fn first_line(text: impl Display) -> String {
    text.to_string().lines().next().unwrap_or_default().to_owned()
}
