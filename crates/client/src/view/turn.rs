//! The latest turn.

use countersign_protocol::{InterruptId, ToolCallId};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Interrupt, Outcome, Status};

/// All that has followed from the person's latest message.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Turn {
    #[serde(flatten)]
    pub(crate) status: Status,
    pub(crate) text: String,
    pub(crate) calls: Vec<Call>,
    pub(crate) interrupts: Vec<Interrupt>,
}

impl Turn {
    /// What the thread is doing.
    pub fn status(&self) -> &Status {
        &self.status
    }

    /// The assistant's text in this turn, with a blank line between messages.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The calls of this turn, in the model's order.
    pub fn calls(&self) -> &[Call] {
        &self.calls
    }

    /// The open questions: those about calls first, in the model's order, then the agent's own.
    pub fn interrupts(&self) -> &[Interrupt] {
        &self.interrupts
    }

    /// The calls that are allowed and have no result, though no question about them is open.
    pub fn allowed_calls(&self) -> impl Iterator<Item = &Call> {
        let asks =
            |call: &Call| self.interrupts.iter().any(|it| it.tool_call_id() == Some(&call.id));
        self.calls.iter().filter(move |call| call.allowed && call.outcome.is_none() && !asks(call))
    }
}

/// A call that the agent left to the client.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Call {
    /// Counts the thread's calls from 0, and so tells them apart.
    pub number: usize,
    /// The id that the agent gave it. Agents reuse ids.
    pub id: ToolCallId,
    /// The tool's name.
    pub tool: String,
    /// What the tool gets, after defaults and edits. Absent if the call never passed validation.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub arguments: Option<Value>,
    /// Whether a rule, a grant, its default or a person lets it run.
    pub allowed: bool,
    /// The question by which a person approved it, until it starts. Denying that withdraws the
    /// approval.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub approval: Option<InterruptId>,
    /// What came of it, once that is settled.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub outcome: Option<Outcome>,
    /// What the model is told, once the outcome is settled.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub result: Option<String>,
}
