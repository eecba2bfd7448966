//! `countersign check`, `proxy`, `test` and `serve --script`, as a person runs them.

mod endpoint;
mod program;
#[cfg(unix)]
mod proxy;
mod recording;
mod script;
mod serving;
mod several;
#[cfg(unix)]
#[path = "../../crates/protocol/tests/protocol/skip.rs"]
mod skip;
#[cfg(unix)]
mod suites;
#[cfg(unix)]
mod wire;
