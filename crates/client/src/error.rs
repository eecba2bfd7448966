//! Why a command was refused.

use countersign_protocol::{InterruptId, MessageId, ThreadId};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::JournalError;

/// Why the client refused a command. A turn that began and then went wrong is no error: it has the
/// status [`Failed`](crate::Status::Failed). It serialises as an [`ErrorInfo`].
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error, Serialize)]
#[serde(into = "ErrorInfo")]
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
    /// A grant closed the question. Its code is that of [`AlreadyDecided`](Self::AlreadyDecided).
    #[error(
        "question {id} was already settled by grant {grant}, so nothing was changed; until its call starts, a denial still stops it"
    )]
    #[non_exhaustive]
    AlreadyGranted {
        /// The question.
        id: InterruptId,
        /// The grant's id.
        grant: String,
    },
    /// The question's time ran out.
    #[error("question {0} has expired, so nothing ran; ask for it again")]
    Expired(InterruptId),
    /// The decision does not fit the question, which stays open.
    #[error("{0}; the question is still open")]
    InvalidDecision(String),
    /// A message or state from the application cannot be stored.
    #[error("the value cannot be stored: {0}")]
    InvalidInput(String),
    /// The JSON of a command cannot be read.
    #[error("the command cannot be read: {0}; compare it with its schema")]
    InvalidCommand(String),
    /// The tool of this name is not offered now, as when its server has not started.
    #[error(
        "the tool {0:?} is not available now, so its call is kept; bring it back, or send a new message"
    )]
    ToolUnavailable(String),
    /// The [policy](crate::ChatBuilder::policy_from) cannot be read, so this client approves nothing
    /// for another to run.
    #[error("{0}; the question is still open")]
    InvalidPolicy(String),
    /// The journal has no such thread.
    #[error("no thread has the id {:?}; list them, or create one", .0.as_str())]
    UnknownThread(ThreadId),
    /// The thread was deleted while the command waited for its turn.
    #[error("thread {:?} was deleted in the middle of its turn; a tool that had started may have had its effect", .0.as_str())]
    Deleted(ThreadId),
    /// The journal has no such grant.
    #[error("no grant has the id {0:?}; list the grants and use one of their ids")]
    UnknownGrant(String),
    /// The application could not give the settings for one of its [`Threads`](crate::Threads).
    #[error("the thread cannot be set up: {0}")]
    Setup(String),
    /// The last turn neither failed nor was cancelled.
    #[error("there is nothing to retry; send a message, or answer what is waiting")]
    NothingToRetry,
    /// The current branch has no such message.
    #[error("no message on this branch has the id {:?}; list the thread's messages and use one of their ids", .0.as_str())]
    UnknownMessage(MessageId),
    /// The message is not one that the person sent.
    #[error("message {:?} was not sent by the person, so the thread cannot go back to it; edit one of their messages, or regenerate an answer", .0.as_str())]
    NotEditable(MessageId),
    /// The person has sent no message that could be answered again.
    #[error(
        "there is nothing to regenerate, as no message has been sent before that point; send one first"
    )]
    NothingToRegenerate,
    /// The thread has no branch with this number.
    #[error("the thread has no branch {0}; list its branches and use one of their numbers")]
    UnknownBranch(usize),
    /// No such message waits in the queue.
    #[error("no queued message has the id {:?}; it may have been sent or withdrawn", .0.as_str())]
    NotQueued(MessageId),
    /// The schema for a turn's answer cannot be used.
    #[error("the schema for the answer cannot be used: {0}")]
    InvalidSchema(String),
    /// The answer does not fit the schema that it was to fit.
    #[error("{0}")]
    InvalidOutput(String),
    /// The turn has no [output](crate::Turn::output).
    #[error("the turn has no output, as {0}")]
    NoOutput(String),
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
    /// The client's thread was closed, or its driver was dropped or has no runtime to run on.
    #[error(
        "the client's driver is not running; open the thread again, build the client in a tokio runtime, or poll the future from `build_with`"
    )]
    NoDriver,
}

impl Error {
    /// A stable name for the kind of error, such as `already-decided`.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Busy => "busy",
            Self::UnknownInterrupt(_) => "unknown-interrupt",
            Self::AlreadyDecided(_) | Self::AlreadyGranted { .. } => "already-decided",
            Self::Expired(_) => "expired",
            Self::InvalidDecision(_) => "invalid-decision",
            Self::InvalidInput(_) => "invalid-input",
            Self::InvalidCommand(_) => "invalid-command",
            Self::ToolUnavailable(_) => "tool-unavailable",
            Self::InvalidPolicy(_) => "invalid-policy",
            Self::UnknownThread(_) => "unknown-thread",
            Self::Deleted(_) => "deleted",
            Self::UnknownGrant(_) => "unknown-grant",
            Self::Setup(_) => "setup",
            Self::NothingToRetry => "nothing-to-retry",
            Self::UnknownMessage(_) => "unknown-message",
            Self::NotEditable(_) => "not-editable",
            Self::NothingToRegenerate => "nothing-to-regenerate",
            Self::UnknownBranch(_) => "unknown-branch",
            Self::NotQueued(_) => "not-queued",
            Self::InvalidSchema(_) => "invalid-schema",
            Self::InvalidOutput(_) => "invalid-output",
            Self::NoOutput(_) => "no-output",
            Self::InUse(_) => "in-use",
            Self::Journal(_) => "journal",
            Self::InvalidTool { .. } => "invalid-tool",
            Self::NoDriver => "no-driver",
        }
    }
}

/// An [`Error`] as data.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct ErrorInfo {
    /// A stable name for the kind of error, such as `already-decided`.
    pub code: String,
    /// What happened, and what to do next.
    pub message: String,
}

impl From<Error> for ErrorInfo {
    fn from(error: Error) -> Self {
        Self { code: error.code().into(), message: error.to_string() }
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
