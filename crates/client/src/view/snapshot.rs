//! The whole thread at one moment.

use countersign_protocol::{Message, Step, Subagent, ThreadId, TokenUsage};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Branch, Card, Fork, Mismatch, Part, Queued, Turn, Update};

/// A copy of the whole thread.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Snapshot {
    /// The thread.
    pub thread_id: ThreadId,
    /// The name that it was given, or else the start of its first message.
    pub title: String,
    /// The history in AG-UI's form, with each result after its call.
    pub messages: Vec<Message>,
    /// The same conversation, ready to draw.
    pub parts: Vec<Part>,
    /// One for each of the turn's open questions, in their order.
    pub cards: Vec<Card>,
    /// The messages that wait to be sent, in their order.
    pub queue: Vec<Queued>,
    /// Every branch. The messages, parts, state and turn are those of the current one.
    pub branches: Vec<Branch>,
    /// The messages of this branch at which others part from it, in their order.
    pub forks: Vec<Fork>,
    /// The state that is shared with the agent.
    pub state: Value,
    /// The steps of the latest run.
    pub steps: Vec<Step>,
    /// The subagents that the agent has announced.
    pub subagents: Vec<Subagent>,
    /// The tokens used so far on all branches, by model.
    pub usage: Vec<TokenUsage>,
    /// The latest turn.
    pub turn: Turn,
}

impl Snapshot {
    /// The shared state as the application's own type.
    ///
    /// # Errors
    /// The state does not fit `T`.
    pub fn state_as<T: DeserializeOwned>(&self) -> Result<T, serde_json::Error> {
        T::deserialize(&self.state)
    }

    /// Takes the next update of the [subscription](crate::ChatClient::subscribe) that this snapshot
    /// came from. Only an [`Update::Change`] changes it.
    ///
    /// # Errors
    /// An update was left out, or came from another subscription.
    pub fn apply(&mut self, update: &Update) -> Result<(), Mismatch> {
        match update {
            Update::Change(change) => change.apply(self).ok_or(Mismatch),
            _ => Ok(()),
        }
    }
}
