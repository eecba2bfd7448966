//! Compiles and runs the Rust code of the README and the manual, as documentation tests.

#![cfg(doctest)]

#[doc = include_str!("../README.md")]
mod readme {}

#[doc = include_str!("../docs/library.md")]
mod library {}

#[doc = include_str!("../docs/conversations.md")]
mod conversations {}

#[doc = include_str!("../docs/adapters.md")]
mod adapters {}

#[doc = include_str!("../docs/models.md")]
mod models {}

#[doc = include_str!("../docs/app.md")]
mod app {}

#[doc = include_str!("../docs/mcp.md")]
mod mcp {}
