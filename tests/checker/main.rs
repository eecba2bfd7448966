//! `countersign check` and `countersign serve --script`, as a person runs them.

mod endpoint;
mod program;
mod recording;
mod script;
mod serving;
