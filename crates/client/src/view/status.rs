//! What a thread is doing, and why it stopped.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What a thread is doing.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "status", content = "error", rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Status {
    /// The last turn is complete.
    Idle,
    /// The agent or a tool is at work.
    Running,
    /// Nothing can go on until an [`Interrupt`](crate::Interrupt) is resolved.
    Waiting,
    /// The last turn was stopped.
    Cancelled,
    /// The last turn went wrong. Retry it, or send the next message.
    Failed(Failure),
}

impl Status {
    /// Its name in JSON, such as `waiting`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Idle => "idle",
            Self::Running => "running",
            Self::Waiting => "waiting",
            Self::Cancelled => "cancelled",
            Self::Failed(_) => "failed",
        }
    }
}

/// Why a turn went wrong.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Failure {
    // Records of format 1 call it `kind`.
    #[serde(rename = "code", alias = "kind")]
    kind: FailureKind,
    message: String,
}

impl Failure {
    pub(crate) fn new(kind: FailureKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into() }
    }

    /// What kind of thing went wrong.
    pub fn kind(&self) -> FailureKind {
        self.kind
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.message.fmt(f)
    }
}

impl std::error::Error for Failure {}

/// The kinds of [`Failure`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum FailureKind {
    /// The agent or model reported an error.
    RunError,
    /// The connection returned an error, or panicked.
    Connection,
    /// The stream ended in the middle of its run.
    Truncated,
    /// The stream broke the protocol.
    Violation,
    /// The turn used all the runs that it may.
    RunLimit,
    /// The model kept proposing a call that was denied.
    DenialLoop,
    /// The client ended in the middle of the turn.
    Interrupted,
    /// The journal could not be written.
    Journal,
    /// The stream, or the results of the tools, passed one of the [`Limits`](crate::protocol::Limits).
    Limit,
    /// The [policy](crate::ChatBuilder::policy_from) could not be read, so nothing was started.
    InvalidPolicy,
    /// The tool of an allowed call is not offered now. The call is kept for a retry.
    ToolUnavailable,
    /// The answer does not fit the [schema](crate::ChatClient::send_with_schema) that it was to fit.
    InvalidOutput,
}
