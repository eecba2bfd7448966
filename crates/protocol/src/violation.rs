//! The ways in which a stream can break the protocol.

/// A broken rule of AG-UI. The stream that holds it is rejected.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Violation {
    fault: Fault,
    pointer: Option<String>,
    message: String,
}

impl Violation {
    pub(crate) fn new(fault: Fault, message: impl Into<String>) -> Self {
        Self { fault, pointer: None, message: message.into() }
    }

    pub(crate) fn at(mut self, pointer: impl Into<String>) -> Self {
        self.pointer = Some(pointer.into());
        self
    }

    pub(crate) fn with_hint(mut self, hint: &str) -> Self {
        self.message = format!("{} ({hint})", self.message);
        self
    }

    pub(crate) fn fault(&self) -> Fault {
        self.fault
    }

    /// The JSON Pointer to the faulty place in the event or input, if the fault is in one place.
    pub fn pointer(&self) -> Option<&str> {
        self.pointer.as_deref()
    }

    /// A stable name for the kind of fault, such as `not-open`.
    pub fn code(&self) -> &'static str {
        match self.fault {
            Fault::NotJson => "not-json",
            Fault::NotProtobuf => "not-protobuf",
            Fault::MissingField => "missing-field",
            Fault::Malformed => "malformed",
            Fault::UnsupportedVersion => "unsupported-version",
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
            Fault::ChunkIncomplete => "chunk-incomplete",
            Fault::ChunkConflict => "chunk-conflict",
            Fault::ChunkAmbiguous => "chunk-ambiguous",
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Fault {
    NotJson,
    NotProtobuf,
    MissingField,
    Malformed,
    UnsupportedVersion,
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
    ChunkIncomplete,
    ChunkConflict,
    ChunkAmbiguous,
}

/// A peer's text, made safe and short enough for a message.
pub(crate) fn quoted(text: &str) -> String {
    match text.char_indices().nth(80) {
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}
