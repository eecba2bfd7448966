//! `countersign check`, `proxy` and `serve --script`, as a person runs them.

mod endpoint;
mod program;
#[cfg(unix)]
mod proxy;
mod recording;
mod script;
mod serving;
mod several;
#[cfg(unix)]
mod wire;
