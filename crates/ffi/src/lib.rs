//! The native library under the Kotlin and Swift packages in `bindings/`.
//!
//! It is a pipe. Commands come in and views go out as JSON, whose types `bindings/generate` writes
//! from `spec/schemas`. A [`NativeAssistant`] answers each request through a [`NativePending`] or a
//! [`NativeFeed`], and hands the application's own tools and model their work as a [`NativeJob`].
//! No call blocks, and each can be cancelled by a method, since UniFFI's Swift cannot drop a future.
//!
//! Applications use it only through those packages: `docs/kotlin.md` and `docs/swift.md` each start
//! with a whole program.

mod assistant;
mod background;
mod bounded;
mod closing;
mod command;
mod edit;
mod error;
mod feed;
mod job;
mod model;
mod parts;
mod pending;
mod progress;
#[cfg(test)]
mod schema;
mod setup;
#[cfg(test)]
mod tests;
mod tool;
mod worker;

pub use assistant::NativeAssistant;
pub use error::NativeError;
pub use feed::NativeFeed;
pub use job::{NativeCallbacks, NativeJob};
pub use pending::NativePending;

uniffi::setup_scaffolding!();

fn json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("views have only string keys")
}

fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
