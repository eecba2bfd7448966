//! Language models for Countersign.

#[cfg(feature = "local")]
mod local;

#[cfg(feature = "local")]
pub use local::{DEFAULT_MODEL, LoadError, Progress};
