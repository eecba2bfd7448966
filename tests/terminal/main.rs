//! The program, as a person uses it in a real terminal and as a script uses it through pipes.

#![cfg(unix)]

mod branching;
mod chat;
mod consent;
mod crashes;
mod decisions;
mod default_model;
mod defaults;
mod doctor;
mod false_reports;
mod harness;
mod help;
mod hidden;
mod limits;
mod looking;
mod manual;
mod mcp;
mod mcp_commands;
mod peer;
mod piped;
mod privacy;
mod queueing;
mod replay;
mod reports;
mod returning;
mod rules;
mod scripted;
mod sending;
mod several;
mod store;
mod streams;
mod unseen;
mod upgrade;
