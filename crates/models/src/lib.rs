//! Language models for Countersign. Each is a [`countersign::Model`].
//!
//! | Feature | Gives |
//! |---|---|
//! | `local` | `LocalModel`, which runs in this process, on the CPU, with no server or system package |
//! | `openai` | `Server::openai`, for llama.cpp, LM Studio, vLLM and other OpenAI-compatible servers |
//! | `ollama` | `Server::ollama`, for Ollama's own API |
//! | `llama-cpp` | llama.cpp as `LocalModel`'s engine, for any GGUF architecture; needs cmake, C++ and libclang |
//! | `cuda`, `metal` | That engine on a GPU |
//!
//! The first three are on by default, and each builds alone.
//!
//! ```no_run
//! # #[cfg(feature = "local")]
//! # async fn ask() -> Result<(), countersign::BoxError> {
//! use countersign::protocol::Message;
//! use countersign::{Cancellation, Model, ModelRequest, Piece};
//! use countersign_models::{DEFAULT_MODEL, LocalModel};
//! use futures::StreamExt;
//!
//! // The first use downloads the model.
//! let model = LocalModel::load(DEFAULT_MODEL, |progress| eprintln!("{progress:?}"))?;
//!
//! let question = Message::user("m1", "Why is the sky blue?");
//! let (cancellation, _guard) = Cancellation::new();
//! let mut reply = model.generate(ModelRequest::new(vec![question], Vec::new()), cancellation);
//! while let Some(piece) = reply.next().await {
//!     if let Piece::Text(text) = piece? {
//!         print!("{text}");
//!     }
//! }
//! # Ok(())
//! # }
//! ```
//!
//! For a chat with tools and approvals, wrap the model in a [`countersign::Bridge`].

#[cfg(any(feature = "local", feature = "ollama"))]
mod arguments;
#[cfg(any(feature = "local", feature = "ollama", feature = "openai"))]
mod json_type;
#[cfg(feature = "local")]
mod local;
#[cfg(any(feature = "local", feature = "ollama", feature = "openai"))]
mod markup;
#[cfg(any(feature = "local", feature = "ollama", feature = "openai"))]
mod media;
#[cfg(any(feature = "local", feature = "ollama", feature = "openai"))]
mod name;
#[cfg(any(feature = "local", feature = "ollama", feature = "openai"))]
mod regenerating;
#[cfg(any(feature = "local", feature = "ollama", feature = "openai"))]
mod roles;
#[cfg(any(feature = "ollama", feature = "openai"))]
mod served;

#[cfg(feature = "local")]
pub use local::{DEFAULT_MODEL, KvCache, LoadError, LocalModel, Progress};
#[cfg(any(feature = "local", feature = "ollama", feature = "openai"))]
pub use name::short_name;
#[cfg(any(feature = "ollama", feature = "openai"))]
pub use served::{ServedModel, Server, ServerError};
