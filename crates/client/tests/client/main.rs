//! The client, through its public interface, under a paused clock.

mod agent_questions;
mod approvals;
mod arguments;
mod audit;
mod bridge;
mod clock;
mod endings;
mod expiry;
mod fit;
mod flaky;
mod grants;
mod handover;
mod harness;
mod history;
mod journals;
mod limits;
mod pipeline;
mod policy;
mod races;
mod records;
mod restarts;
mod sharing;
mod tool_questions;
mod toolbox;
mod tools;
mod updates;
