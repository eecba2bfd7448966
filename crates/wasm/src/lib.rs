//! The WebAssembly half of the npm package `countersign`.
//!
//! It gives a `ChatClient` a connection, tools, a journal and timers that are written in
//! JavaScript, and passes commands in and changes out, as JSON text. The package's own API is
//! in `js/`, and `docs/browser.md` describes it. On other targets this crate is empty.

#![cfg(target_family = "wasm")]

mod allocator;
mod client;
mod command;
mod connection;
mod error;
mod host;
mod journal;
mod json;
mod preview;
mod rules;
mod settings;
mod start;
mod text;
mod threads;
mod tool;
mod updates;
mod validator;

pub use client::Core;
pub use connection::RunSink;
pub use journal::JournalWatcher;
pub use text::{hide_secrets, is_plain_word, safe_json, safe_prose, safe_text};
pub use threads::{rename_thread, thread_info};
pub use tool::RunningCall;
