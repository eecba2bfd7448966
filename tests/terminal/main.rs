//! The program, as a person uses it in a real terminal and as a script uses it through pipes.

#![cfg(unix)]

mod default_model;
mod harness;
mod piped;
mod replay;
mod scripted;
