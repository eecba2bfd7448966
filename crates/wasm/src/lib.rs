//! The WebAssembly half of the npm package `countersign`.
//!
//! It gives a `ChatClient` a connection, tools, a journal and timers that are written in
//! JavaScript, and tells JavaScript what changed. Values cross as JSON text. The package's own API
//! is in `js/`, and `docs/browser.md` describes it. On other targets this crate is empty.

#![cfg(target_family = "wasm")]

mod allocator;
mod changes;
mod client;
mod connection;
mod decision;
mod drivers;
mod feed;
mod journal;
mod json;
mod preview;
mod refusal;
mod rules;
mod settings;
mod surroundings;
mod tool;
mod view;

pub use client::Core;
pub use connection::RunSink;
pub use tool::RunningCall;
