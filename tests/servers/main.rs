//! Models behind servers: llama-server and Ollama themselves, and a mock for the quirks of others.

mod calls;
mod context;
mod echoes;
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
mod schemas;
mod services;
mod strictness;
mod text;
