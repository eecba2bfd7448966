//! The client, through its public interface, under a paused clock.

mod agent_questions;
mod approvals;
mod arguments;
mod bridge;
mod endings;
mod fit;
mod harness;
mod history;
mod pipeline;
mod restarts;
mod tools;
