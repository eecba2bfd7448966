//! What came of a call, as facts.

use countersign_protocol::message::ToolMessage;
use countersign_protocol::{Content, Object, compact};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::size::json_size;

/// What came of a call.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Outcome {
    /// The tool ran and returned.
    Done,
    /// The call was invalid, or the tool returned an error or panicked.
    Failed,
    /// It was declined, and did not run.
    Denied,
    /// The turn ended before it could run.
    NotRun,
    /// It started and gave no result, so it may have had its effect. It is never started again.
    Unknown,
}

/// A call's [`Outcome`], with all that is known about it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "outcome", rename_all = "kebab-case")]
#[non_exhaustive]
pub enum CallResult {
    /// The tool ran and returned.
    Done {
        /// What it returned: text, or parts. A value that is no string is a text part whose
        /// `metadata` has `"mimeType": "application/json"`.
        content: Content,
    },
    /// The call was invalid, or the tool returned an error or panicked.
    Failed {
        /// What went wrong.
        error: String,
    },
    /// It was declined, and did not run.
    Denied {
        /// Who or what declined it.
        cause: Cause,
        /// The person's or the rule's own words.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        reason: Option<String>,
    },
    /// The turn ended before it could run.
    NotRun {
        /// What ended the turn.
        cause: Cause,
    },
    /// It may have had its effect.
    Unknown {
        /// Why there is no result.
        cause: Cause,
        /// The tool's own words.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        reason: Option<String>,
    },
}

/// Why a call has no result from its tool.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Cause {
    /// A person denied it.
    Person,
    /// A rule denied it.
    Rule,
    /// A person dismissed its question.
    Dismissed,
    /// The same call was denied earlier in the turn.
    Repeated,
    /// Nobody answered its question in time.
    Expired,
    /// The person sent a new message.
    NewMessage,
    /// The person stopped the turn.
    Stopped,
    /// The person regenerated, edited or switched to another branch.
    BranchLeft,
    /// The client ended in the middle of the turn.
    Interrupted,
    /// The tool took longer than its timeout.
    TimedOut,
    /// The agent cancelled the run that proposed it.
    RunCancelled,
    /// The run that proposed it did not end cleanly.
    RunFailed,
    /// Its tool or the rules changed while it waited for input.
    ConsentLapsed,
    /// Whoever was to run it reported nothing.
    NoResult,
    /// The tool itself could not tell.
    Tool,
    /// The agent or an imported history says so, and this client has no record of it.
    Reported,
}

impl CallResult {
    /// Which kind of result it is.
    pub fn outcome(&self) -> Outcome {
        match self {
            Self::Done { .. } => Outcome::Done,
            Self::Failed { .. } => Outcome::Failed,
            Self::Denied { .. } => Outcome::Denied,
            Self::NotRun { .. } => Outcome::NotRun,
            Self::Unknown { .. } => Outcome::Unknown,
        }
    }

    /// A blank reason is none.
    pub(crate) fn denied(cause: Cause, reason: &str) -> Self {
        Self::Denied { cause, reason: (!reason.trim().is_empty()).then(|| reason.to_owned()) }
    }

    /// The result that a tool message from elsewhere states. An agent can write any metadata, so
    /// it is not believed about who decided.
    pub(crate) fn stated_by(message: &ToolMessage) -> Self {
        let (cause, reason) = (Cause::Reported, None);
        match (ResultMetadata::of(message).outcome, message.error.clone()) {
            (Some(Outcome::Denied), _) => Self::Denied { cause, reason },
            (Some(Outcome::NotRun), _) => Self::NotRun { cause },
            (Some(Outcome::Unknown), _) => Self::Unknown { cause, reason },
            (_, Some(error)) => Self::Failed { error },
            (_, None) => Self::Done { content: message.content.clone() },
        }
    }

    pub(crate) fn cause(&self) -> Option<Cause> {
        match self {
            Self::Denied { cause, .. } | Self::NotRun { cause } | Self::Unknown { cause, .. } => {
                Some(*cause)
            }
            Self::Done { .. } | Self::Failed { .. } => None,
        }
    }

    pub(crate) fn reason(&self) -> Option<&str> {
        match self {
            Self::Denied { reason, .. } | Self::Unknown { reason, .. } => reason.as_deref(),
            _ => None,
        }
    }

    /// The bytes that came from outside.
    pub(crate) fn len(&self) -> usize {
        match self {
            Self::Done { content: Content::Text(text) } => text.len(),
            Self::Done { content } => json_size(content),
            Self::Failed { error } => error.len(),
            _ => self.reason().map_or(0, str::len),
        }
    }
}

/// The facts in the `metadata` of a tool message that a client wrote. An adapter reads these, and
/// never the sentences in its content, which a tool's own text can imitate.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct ResultMetadata {
    /// Absent if the tool ran and returned.
    #[serde(rename = "countersign.outcome", skip_serializing_if = "Option::is_none")]
    pub outcome: Option<Outcome>,
    /// Why the tool gave no result.
    #[serde(rename = "countersign.cause", skip_serializing_if = "Option::is_none")]
    pub cause: Option<Cause>,
    /// The words of the person, rule or tool that was the cause.
    #[serde(rename = "countersign.reason", skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The arguments that ran, if a person edited them.
    #[serde(rename = "countersign.editedArgs", skip_serializing_if = "Option::is_none")]
    pub edited_args: Option<Value>,
    /// For an edited call, the content without the sentence about the edit.
    #[serde(rename = "countersign.result", skip_serializing_if = "Option::is_none")]
    pub result: Option<String>,
}

impl ResultMetadata {
    /// What the message states. Metadata of another shape states nothing.
    pub fn of(message: &ToolMessage) -> Self {
        let stated = message
            .metadata
            .as_ref()
            .and_then(|metadata| compact::from_value(metadata.clone().into()).ok());
        stated.unwrap_or_default()
    }

    pub(crate) fn to_object(&self) -> Option<Object> {
        let Ok(Value::Object(members)) = compact::to_value(self) else { return None };
        Some(members).filter(|members| !members.is_empty())
    }
}
