//! Named, opt-in repairs for producers that break the rules.

use serde_json::Value;

use crate::violation::Fault;
use crate::warning::{Notice, Warnings};
use crate::{Event, RunAgentInput, RunId, Violation, Warning};

/// A producer whose streams need repair before they are valid AG-UI.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Dialect {
    /// The `chat()` server of TanStack AI.
    TanStack,
}

impl Dialect {
    /// The repair for one new stream.
    pub(crate) fn repair(self) -> Repair {
        Repair::default()
    }

    /// Adds to an outgoing input what this producer wants in return.
    pub(crate) fn prepare(self, input: &mut RunAgentInput, interrupted_run: Option<&RunId>) {
        if input.resume.is_some() && input.parent_run_id.is_none() {
            input.parent_run_id = interrupted_run.cloned();
        }
    }

    /// The advice to add to a violation that a dialect would have avoided. It is asked only when
    /// no dialect is set, with the event whose place in the order was refused.
    pub(crate) fn hint(violation: &Violation, event: &Event) -> Option<&'static str> {
        (violation.fault() == Fault::RunNotStarted && matches!(event, Event::ToolCallResult(_)))
            .then_some("the TanStack dialect accepts this")
    }
}

/// One stream's repair. It sees events after retired shapes are translated, and before middleware.
#[derive(Debug, Default)]
pub(crate) struct Repair {
    started: bool,
    early: Vec<Value>,
}

impl Repair {
    /// Pushes to `out` what stands for `event`, which may be held back instead.
    pub(crate) fn push(&mut self, event: Value, out: &mut Vec<Value>, warnings: &mut Warnings) {
        if !self.started && event["type"] == "TOOL_CALL_RESULT" {
            let message = "moved a TOOL_CALL_RESULT that came before RUN_STARTED into the run";
            warnings.push(Warning::new(Notice::DialectRepair, message));
            return self.early.push(event);
        }
        self.started = true;
        out.push(event);
        out.append(&mut self.early);
    }

    /// Pushes to `out` whatever was held back, since the stream has ended.
    pub(crate) fn finish(&mut self, out: &mut Vec<Value>, _warnings: &mut Warnings) {
        out.append(&mut self.early);
    }
}
