//! The ways in which a stream can break the protocol.

/// A broken rule of AG-UI. The stream that holds it is rejected.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Violation {
    fault: Fault,
    message: String,
}

impl Violation {
    pub(crate) fn new(fault: Fault, message: impl Into<String>) -> Self {
        Self {
            fault,
            message: message.into(),
        }
    }

    /// A stable name for the kind of fault, such as `not-open`.
    pub fn code(&self) -> &'static str {
        match self.fault {
            Fault::RunNotStarted => "run-not-started",
            Fault::NestedRun => "nested-run",
            Fault::AfterRunEnd => "after-run-end",
            Fault::RunMismatch => "run-mismatch",
            Fault::LeftOpen => "left-open",
            Fault::AlreadyOpen => "already-open",
            Fault::NotOpen => "not-open",
            Fault::WrongOwner => "wrong-owner",
            Fault::ReusedId => "reused-id",
            Fault::UnknownParent => "unknown-parent",
            Fault::NoInterrupts => "no-interrupts",
            Fault::ChunkIncomplete => "chunk-incomplete",
            Fault::ChunkConflict => "chunk-conflict",
            Fault::ChunkAmbiguous => "chunk-ambiguous",
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Fault {
    RunNotStarted,
    NestedRun,
    AfterRunEnd,
    RunMismatch,
    LeftOpen,
    AlreadyOpen,
    NotOpen,
    WrongOwner,
    ReusedId,
    UnknownParent,
    NoInterrupts,
    ChunkIncomplete,
    ChunkConflict,
    ChunkAmbiguous,
}
