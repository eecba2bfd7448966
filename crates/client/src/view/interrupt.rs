//! Questions that a thread waits on.

use std::sync::Arc;

use countersign_protocol::{InterruptId, ToolCallId};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Card, Condition, Preview};

/// A question that waits for a [`Decision`](crate::Decision).
///
/// Its text and arguments are exactly as they came from a model. Draw its [`card`](Self::card).
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Interrupt {
    pub(crate) id: InterruptId,
    pub(crate) kind: InterruptKind,
    pub(crate) message: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) tool_call_id: Option<ToolCallId>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) tool: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) server: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) target: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) arguments: Option<Arc<Value>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) preview: Option<Arc<Preview>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) response_schema: Option<Value>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) url: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) expires_at: Option<String>,
    pub(crate) remote: bool,
    pub(crate) grantable: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) suggestion: Option<Condition>,
    pub(crate) live: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) yes_or_no: bool,
}

impl Interrupt {
    /// The question made ready to draw.
    pub fn card(&self) -> Card {
        Card::of(self)
    }

    /// The client's own id for the question. It stays the same after a restart.
    pub fn id(&self) -> &InterruptId {
        &self.id
    }

    /// Who asks, and for what.
    pub fn kind(&self) -> InterruptKind {
        self.kind
    }

    /// The question, for a person.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The agent's id for the call that the question is about.
    pub fn tool_call_id(&self) -> Option<&ToolCallId> {
        self.tool_call_id.as_ref()
    }

    /// The tool that the question is about.
    pub fn tool(&self) -> Option<&str> {
        self.tool.as_deref()
    }

    /// Exactly what that tool would get. For an agent's own call whose arguments cannot be parsed
    /// exactly, it is their text.
    pub fn arguments(&self) -> Option<&Value> {
        self.arguments.as_deref()
    }

    /// What the tool [said](crate::Tool::preview) that the call would do. Show it, as the consent
    /// covers it.
    pub fn preview(&self) -> Option<&Preview> {
        self.preview.as_deref()
    }

    /// Whether the agent acts on the answer, and not this client. The client's promises then end
    /// where the answer is sent.
    pub fn is_remote(&self) -> bool {
        self.remote
    }

    /// The [server](crate::Tool::from_server) whose tool the question is about.
    pub fn server(&self) -> Option<&str> {
        self.server.as_deref()
    }

    /// What that tool [acts on](crate::Tool::target).
    pub fn target(&self) -> Option<&str> {
        self.target.as_deref()
    }

    /// Whether to offer [always allow](crate::Decision::always). It is not offered where a rule
    /// would override the grant.
    pub fn is_grantable(&self) -> bool {
        self.grantable
    }

    /// A condition to offer with "always", made from the call. There is none unless one is sound.
    pub fn suggestion(&self) -> Option<&Condition> {
        self.suggestion.as_ref()
    }

    /// Whether a running tool waits for the answer, so that the question ends with its process.
    pub fn is_live(&self) -> bool {
        self.live
    }

    /// Whether an [agent's question](InterruptKind::Agent) also takes approve and deny, because its
    /// schema plainly means yes or no.
    pub fn is_yes_or_no(&self) -> bool {
        self.yes_or_no
    }

    /// The JSON Schema that the answer must fit.
    pub fn response_schema(&self) -> Option<&Value> {
        self.response_schema.as_ref()
    }

    /// The page that a tool asks the person to visit. Show it whole, and never open it unasked.
    pub fn url(&self) -> Option<&str> {
        self.url.as_deref()
    }

    /// When the question can no longer be answered, in RFC 3339, or as the agent wrote it.
    pub fn expires_at(&self) -> Option<&str> {
        self.expires_at.as_deref()
    }

    /// An agent that never offered edits might ignore one, and run what the person did not approve.
    pub(crate) fn takes_edits(&self) -> bool {
        fn names_edits(schema: &Value) -> bool {
            let lists = ["oneOf", "anyOf", "allOf"].iter().filter_map(|key| schema[key].as_array());
            schema["properties"].get("editedArgs").is_some() || lists.flatten().any(names_edits)
        }
        !self.remote || self.response_schema.as_ref().is_some_and(names_edits)
    }
}

/// The kinds of [`Interrupt`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum InterruptKind {
    /// May this tool run? Approve, edit, deny or cancel.
    ToolApproval,
    /// What is the result of this [manual](crate::Tool::manual) tool? Answer, fail, deny or cancel.
    /// If it is [remote](Interrupt::is_remote), the agent called a tool that this client does not
    /// have, and it cannot be failed.
    ToolResult,
    /// Any other question from the agent. Answer or cancel, or if it is
    /// [yes or no](Interrupt::is_yes_or_no), approve or deny.
    Agent,
    /// A tool's own [`Inquiry`](crate::Inquiry). Answer or approve to accept it, deny to decline it,
    /// or cancel to dismiss it.
    Elicitation,
}
