//! Countersign against other people's AG-UI software, on loopback, with scripted models.
//!
//! `tests/peers/install` installs the peers. A test whose peer is missing is skipped, or fails if
//! `CI` is set.

mod ag_ui_client;
mod chat;
mod checked;
mod langgraph;
mod process;
mod proxied;
mod pydantic_ai;
mod tanstack;
