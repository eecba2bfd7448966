//! Compiles and runs the Rust code of the README and the manual, as documentation tests.

#![cfg(doctest)]

#[doc = include_str!("../README.md")]
mod readme {}

#[doc = include_str!("../docs/library.md")]
mod library {}

#[doc = include_str!("../docs/adapters.md")]
mod adapters {}

#[doc = include_str!("../docs/app.md")]
mod app {}

#[doc = include_str!("../spec/details/client.md")]
mod client_details {}

#[doc = include_str!("../spec/details/mcp.md")]
mod mcp_details {}
