//! The life of each call, as the journal has it.

use std::sync::Arc;

use countersign_protocol::{InterruptId, ThreadId, ToolCallId};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Condition, Judgement, Outcome, Reply};

/// What was proposed, shown, decided and run for one call. Times are in RFC 3339, in UTC.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct AuditEntry {
    /// The thread.
    pub thread: ThreadId,
    /// The number of the [branch](crate::Branch) that it was proposed on.
    pub branch: usize,
    /// The id that the agent gave the call.
    pub tool_call_id: ToolCallId,
    /// The tool, as a rule would name it.
    pub tool: String,
    /// What the tool acts on.
    pub target: Option<String>,
    /// Whether it is the agent's own tool, of which the client knows only the question and answer.
    pub remote: bool,
    /// When it was proposed.
    pub proposed_at: String,
    /// The arguments, as the text that the model wrote.
    pub proposed: String,
    /// Each question that it raised.
    pub shown: Vec<AuditQuestion>,
    /// Each decision about it. The last one counts.
    pub decisions: Vec<AuditDecision>,
    /// When it started.
    pub started_at: Option<String>,
    /// The arguments that it started with.
    pub ran: Option<Value>,
    /// When it got its result.
    pub ended_at: Option<String>,
    /// What came of it.
    pub outcome: Option<Outcome>,
    /// What the model was told.
    pub result: Option<String>,
}

/// A question in an [`AuditEntry`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct AuditQuestion {
    /// The question's id.
    pub id: InterruptId,
    /// When it was raised.
    pub at: String,
    /// Its words.
    pub message: String,
    /// The arguments that an approval showed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub arguments: Option<Arc<Value>>,
    /// What became of a tool's own question.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reply: Option<Reply>,
}

/// A decision in an [`AuditEntry`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct AuditDecision {
    /// When it was made.
    pub at: String,
    /// What was decided, and by whom.
    #[serde(flatten)]
    pub judgement: Judgement,
    /// The arguments that the person put in place of those shown.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub edited: Option<Arc<Value>>,
    /// The id of the grant that the person gave with it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub grant: Option<String>,
    /// That grant's condition.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub condition: Option<Condition>,
}
