//! The program, as a person uses it in a real terminal and as a script uses it through pipes.

#![cfg(unix)]

mod chat;
mod consent;
mod crashes;
mod decisions;
mod default_model;
mod defaults;
mod harness;
mod help;
mod hidden;
mod limits;
mod looking;
mod mcp;
mod piped;
mod privacy;
mod replay;
mod returning;
mod rules;
mod scripted;
mod store;
mod streams;
mod upgrade;
