//! TanStack AI's `chat()`, as of `@tanstack/ai` 1.11.

mod input;
mod repair;
#[cfg(test)]
mod tests;

pub(super) use input::prepare;
pub(crate) use repair::Repair;

use crate::event::RunError;
use crate::violation::Fault;
use crate::{Event, Violation};

pub(super) const ADVICE: &str =
    "if the agent is built on TanStack AI, turn on the TanStack dialect";

/// A tool's result is outside the run.
pub(super) fn explains_violation(violation: &Violation, event: &Event) -> bool {
    matches!(violation.fault(), Fault::RunNotStarted | Fault::AfterRunEnd)
        && matches!(event, Event::ToolCallResult(_))
}

/// A `resume` was refused for want of `parentRunId`.
pub(super) fn explains_error(error: &RunError) -> bool {
    error.code.as_deref() == Some("stale") && error.message.contains("parentRunId")
}
