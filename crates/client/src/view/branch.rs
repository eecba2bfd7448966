//! The branches of a conversation.

use countersign_protocol::MessageId;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// One way that the conversation went. Regenerating or editing starts a new one.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Branch {
    /// Counts the thread's branches from 1.
    pub number: usize,
    /// Whether the thread is on it.
    pub current: bool,
    /// The branch that it was started from. Absent for the first.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub parent: Option<usize>,
    /// The person's message that was edited or answered again. Absent for the first.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub message_id: Option<MessageId>,
    /// When its latest turn began, in RFC 3339.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub updated_at: Option<String>,
    /// The start of the person's latest message, on one line and safe to draw.
    pub prompt: String,
    /// The same for the answer to it, as of its last finished run.
    pub answer: String,
    /// The model that gave that answer, if it is known.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
}

/// A message of the person's whose turn has several versions, for drawing "‹ 2 of 3 ›" beside it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Fork {
    /// The message.
    pub message_id: MessageId,
    /// For each version, oldest first, the number of the branch that has it.
    pub branches: Vec<usize>,
    /// The position in `branches` of the version that is shown.
    pub shown: usize,
}
