//! The store through its public interface.

mod harness;
mod opening;
mod sample;
mod threads;
