//! Named, opt-in repairs for producers that break the rules.

mod tanstack;

use crate::event::RunError;
use crate::{Event, RunAgentInput, RunId, Violation};

/// One stream's repair. It sees events after retired shapes are translated, and before middleware.
pub(crate) use tanstack::Repair;

/// A producer that does not speak plain AG-UI. [`Stages::dialect`](crate::Stages::dialect) turns on
/// the translation, in both directions.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Dialect {
    /// The `chat()` server of TanStack AI.
    ///
    /// Its tool results are moved inside their run, and its interrupts for client tools become
    /// pending calls. In return it gets `parentRunId` with each `resume`, and the reason for a
    /// denial where its model will see it.
    TanStack,
}

impl Dialect {
    /// The advice to show with a producer's own error, if a dialect would have avoided it. A
    /// [`Violation`] already has such advice in its message.
    pub fn advice(error: &RunError) -> Option<&'static str> {
        tanstack::explains_error(error).then_some(tanstack::ADVICE)
    }

    /// The repair for one new stream.
    pub(crate) fn repair(self) -> Repair {
        match self {
            Self::TanStack => Repair::default(),
        }
    }

    /// Adds to an outgoing input what this producer wants in return.
    pub(crate) fn prepare(self, input: &mut RunAgentInput, interrupted_run: Option<&RunId>) {
        match self {
            Self::TanStack => tanstack::prepare(input, interrupted_run),
        }
    }

    /// The advice to add to a violation that a dialect would have avoided. It is asked only when
    /// no dialect is set, with the event whose place in the order was refused.
    pub(crate) fn hint(violation: &Violation, event: &Event) -> Option<&'static str> {
        tanstack::explains_violation(violation, event).then_some(tanstack::ADVICE)
    }
}
