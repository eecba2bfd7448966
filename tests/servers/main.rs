//! Models behind servers: llama-server and Ollama themselves, and a mock for the quirks of others.

mod calls;
mod context;
mod failures;
mod harness;
mod kit;
mod locality;
mod media;
mod mock;
mod output;
mod process;
mod program;
mod real;
mod requests;
mod text;
