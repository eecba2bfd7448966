//! A model that runs in this process.

mod engine;
mod load_error;
mod progress;
mod weights;

pub use load_error::LoadError;
pub use progress::Progress;
pub use weights::DEFAULT_MODEL;
