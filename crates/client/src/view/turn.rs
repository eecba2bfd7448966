//! The latest turn.

use countersign_protocol::{InterruptId, TokenUsage, ToolCallId};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use crate::{Correction, Error, FailureKind, Interrupt, Outcome, Status};

/// All that has followed from the person's latest message.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Turn {
    #[serde(flatten)]
    pub(crate) status: Status,
    pub(crate) text: String,
    pub(crate) calls: Vec<Call>,
    pub(crate) interrupts: Vec<Interrupt>,
    pub(crate) usage: Vec<TokenUsage>,
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub(crate) output: Option<Value>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) correction: Option<Correction>,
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

    /// What to show after the [text](Self::text), if that claims a change which no call bears out.
    pub fn correction(&self) -> Option<&Correction> {
        self.correction.as_ref()
    }

    /// The calls of this turn, in the model's order.
    pub fn calls(&self) -> &[Call] {
        &self.calls
    }

    /// The open questions: those about calls first, in the model's order, then the agent's own.
    pub fn interrupts(&self) -> &[Interrupt] {
        &self.interrupts
    }

    /// The tokens that the turn's finished runs used, by model.
    pub fn usage(&self) -> &[TokenUsage] {
        &self.usage
    }

    /// The validated answer of a turn that was [sent with a schema](crate::ChatClient::send_with_schema),
    /// once the turn is complete.
    pub fn output(&self) -> Option<&Value> {
        self.output.as_ref()
    }

    /// The [output](Self::output) as the application's own type.
    ///
    /// # Errors
    /// [`Error::InvalidOutput`], or [`Error::NoOutput`] with why there is none.
    pub fn output_as<T: DeserializeOwned>(&self) -> Result<T, Error> {
        let why = match (&self.output, &self.status) {
            (Some(output), _) => {
                return T::deserialize(output).map_err(|it| {
                    Error::InvalidOutput(format!("the answer does not fit its type: {it}"))
                });
            }
            (_, Status::Failed(failure)) if failure.kind() == FailureKind::InvalidOutput => {
                return Err(Error::InvalidOutput(failure.to_string()));
            }
            (_, Status::Failed(failure)) => &format!("it failed: {failure}"),
            (_, Status::Waiting) => {
                "a question is open; decide it, and take the output from the turn that you get"
            }
            (_, Status::Running) => "it is still running; wait until it has settled",
            (_, Status::Cancelled) => "it was stopped; retry it",
            (_, Status::Idle) => "its message was sent with no schema",
        };
        Err(Error::NoOutput(why.into()))
    }

    /// The calls that are allowed and have no result, though no question about them is open.
    pub fn allowed_calls(&self) -> impl Iterator<Item = &Call> {
        let asks =
            |call: &Call| self.interrupts.iter().any(|it| it.tool_call_id() == Some(&call.id));
        self.calls.iter().filter(move |call| call.allowed && call.outcome.is_none() && !asks(call))
    }
}

/// `null` is an output like any other.
pub(crate) fn present<'de, D: Deserializer<'de>>(value: D) -> Result<Option<Value>, D::Error> {
    Value::deserialize(value).map(Some)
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
