//! The ways in which a stream can break the protocol.

use crate::Position;
use crate::verify::Kind;

/// A broken rule of AG-UI, or one of the [`Limits`](crate::Limits) passed. The stream that holds it is rejected.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Violation {
    fault: Fault,
    pointer: Option<String>,
    message: String,
    context: Option<Box<Context>>,
}

/// What an [`Inspector`](crate::Inspector) needs to know about a fault in the order of events.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
struct Context {
    item: Option<(Kind, String)>,
    field: Option<String>,
    earlier: Option<Position>,
}

impl Violation {
    pub(crate) fn new(fault: Fault, message: impl Into<String>) -> Self {
        Self { fault, pointer: None, message: message.into(), context: None }
    }

    pub(crate) fn at(mut self, pointer: impl Into<String>) -> Self {
        self.pointer = Some(pointer.into());
        self
    }

    /// Names the message, call or other item that the fault is about.
    pub(crate) fn about(mut self, kind: Kind, id: &str) -> Self {
        self.context.get_or_insert_default().item = Some((kind, id.to_owned()));
        self
    }

    /// Names the field that conflicts with an earlier event, though it is well-formed itself.
    pub(crate) fn field(mut self, pointer: impl Into<String>) -> Self {
        self.context.get_or_insert_default().field = Some(pointer.into());
        self
    }

    pub(crate) fn after(mut self, earlier: impl Into<Option<Position>>) -> Self {
        self.context.get_or_insert_default().earlier = earlier.into();
        self
    }

    /// Itself, pointing at the conflicting field; its item; and the earlier event.
    pub(crate) fn into_context(mut self) -> (Self, Option<(Kind, String)>, Option<Position>) {
        let Context { item, field, earlier } = *self.context.take().unwrap_or_default();
        self.pointer = field.or_else(|| Some("/type".to_owned()));
        (self, item, earlier)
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
            Fault::Limit => "limit",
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
    Limit,
}

/// A peer's text, made safe and short enough for a message.
pub(crate) fn quoted(text: &str) -> String {
    match text.char_indices().nth(80) {
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}
