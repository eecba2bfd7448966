//! MCP servers behind the gate: the reference servers from npm, and a mock for other quirks.
//!
//! All need Node.js, and the reference servers need `npm ci` in `tests/mcp`. A test whose server is
//! missing is skipped, or fails if `CI` is set.

mod changes;
mod config;
mod consent;
mod credentials;
mod elicitation;
mod everything;
mod filesystem;
mod harness;
mod http;
mod inputs;
mod limits;
mod material;
mod names;
mod numbers;
mod oauth;
#[cfg(unix)]
mod processes;
mod restrictions;
mod results;
mod schemas;
mod stage;
mod values;
