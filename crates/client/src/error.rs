//! Why a command was refused.

use countersign_protocol::{InterruptId, ThreadId};

use crate::JournalError;

/// Why the client refused a command. A turn that began and then went wrong is no error: it has the
/// status [`Failed`](crate::Status::Failed).
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A turn is still running.
    #[error("a turn is still running; wait for it, or stop it")]
    Busy,
    /// This thread never asked that question.
    #[error("no question has the id {:?}; list the open ones and use one of their ids", .0.as_str())]
    UnknownInterrupt(InterruptId),
    /// The question was closed earlier.
    #[error("question {0} was already decided; nothing was changed")]
    AlreadyDecided(InterruptId),
    /// The question's time ran out.
    #[error("question {0} has expired, so nothing ran; ask for it again")]
    Expired(InterruptId),
    /// The decision does not fit the question, which stays open.
    #[error("{0}; the question is still open")]
    InvalidDecision(String),
    /// A message or state from the application cannot be stored.
    #[error("the value cannot be stored: {0}")]
    InvalidInput(String),
    /// The last turn neither failed nor was cancelled.
    #[error("there is nothing to retry; send a message, or answer what is waiting")]
    NothingToRetry,
    /// Another client holds the thread's lease.
    #[error("another client is driving thread {:?}; use that one, or drop it first", .0.as_str())]
    InUse(ThreadId),
    /// The journal failed. Nothing that it did not record has run.
    #[error(transparent)]
    Journal(#[from] JournalError),
    /// A tool cannot be offered.
    #[error("the tool {name:?} cannot be used: {problem}")]
    #[non_exhaustive]
    InvalidTool {
        /// The tool.
        name: String,
        /// What is wrong with it.
        problem: String,
    },
    /// The client's driver was dropped, or has no runtime to run on.
    #[error(
        "the client's driver is not running; build the client in a tokio runtime, or poll the future from `build_with`"
    )]
    NoDriver,
}

impl Error {
    /// A stable name for the kind of error, such as `already-decided`.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Busy => "busy",
            Self::UnknownInterrupt(_) => "unknown-interrupt",
            Self::AlreadyDecided(_) => "already-decided",
            Self::Expired(_) => "expired",
            Self::InvalidDecision(_) => "invalid-decision",
            Self::InvalidInput(_) => "invalid-input",
            Self::NothingToRetry => "nothing-to-retry",
            Self::InUse(_) => "in-use",
            Self::Journal(_) => "journal",
            Self::InvalidTool { .. } => "invalid-tool",
            Self::NoDriver => "no-driver",
        }
    }
}

/// Any error, as tools, models and connections return it.
pub type BoxError = Box<dyn std::error::Error + Send + Sync>;

/// An error and its causes, on one line.
pub(crate) fn describe(error: &dyn std::error::Error) -> String {
    let mut text = error.to_string();
    for cause in std::iter::successors(error.source(), |cause| cause.source()) {
        let cause = cause.to_string();
        if !text.contains(&cause) {
            text = format!("{text}: {cause}");
        }
    }
    text
}
