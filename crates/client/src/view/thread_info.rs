//! Threads and grants as a list shows them.

use countersign_protocol::ThreadId;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Card, Condition, Grant, Interrupt, SafeText, Status};

/// A thread as a sidebar shows it. One that cannot be read has failed, with the code `journal`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ThreadInfo {
    /// Its id.
    pub id: ThreadId,
    /// The name that it was given, or else the start of its first message.
    pub title: String,
    /// When it was last used, in RFC 3339.
    pub updated_at: String,
    /// What it is doing.
    #[serde(flatten)]
    pub status: Status,
    /// How many messages it has.
    pub messages: usize,
    /// Its open questions.
    pub interrupts: Vec<Interrupt>,
    /// The same, ready to draw.
    pub cards: Vec<Card>,
}

/// A change to the list of [`Threads`](crate::Threads).
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", content = "value", rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ThreadsUpdate {
    /// The whole list, which comes first.
    List(Vec<ThreadInfo>),
    /// A thread is new, or has changed.
    Changed(ThreadInfo),
    /// A thread is gone.
    Deleted(ThreadId),
}

/// A [`Grant`] as a list shows it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct GrantInfo {
    /// Its id.
    pub id: String,
    /// When it was given, in RFC 3339.
    pub given_at: String,
    /// The tool, as a rule would name it.
    pub tool: String,
    /// What the tool acted on then.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub target: Option<String>,
    /// The only arguments that it covers. With neither these nor a condition, it covers any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub arguments: Option<Value>,
    /// What a call must meet to be covered.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub condition: Option<Condition>,
    /// The same in words, ready to draw after "when".
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub condition_text: Option<SafeText>,
    /// The only thread that it covers.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub thread_id: Option<ThreadId>,
}

impl From<&Grant> for GrantInfo {
    fn from(grant: &Grant) -> Self {
        Self {
            id: grant.id().into(),
            given_at: grant.given_at(),
            tool: grant.tool().into(),
            target: grant.target().map(str::to_owned),
            arguments: grant.arguments().cloned(),
            condition: grant.condition().cloned(),
            condition_text: grant.condition().map(|it| SafeText::new(&it.to_string())),
            thread_id: grant.thread().cloned(),
        }
    }
}
