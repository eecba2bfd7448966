//! Language models for Countersign. Each is a [`countersign::Model`].
//!
//! `LocalModel`, behind the default feature `local`, runs a model in this process, on the CPU,
//! with no server, key or system package.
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

#[cfg(feature = "local")]
mod local;

#[cfg(feature = "local")]
pub use local::{DEFAULT_MODEL, LoadError, LocalModel, Progress};
