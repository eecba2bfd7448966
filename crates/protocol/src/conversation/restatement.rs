//! Snapshots of the messages, which mostly repeat what is already held.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::Conversation;
use crate::{Message, MessageId};

/// What a `MESSAGES_SNAPSHOT` changes in a [`Conversation`]. It is far smaller to store.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct MessagesDiff {
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    removed: Vec<MessageId>,
    /// Each takes the place of the message with its id, or else goes at the end.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    put: Vec<Message>,
}

impl Conversation {
    /// What a snapshot of these messages would change. Held messages keep their places. Activity
    /// and reasoning stay unless the snapshot has some of its own.
    pub fn diff(&self, snapshot: &[Message]) -> MessagesDiff {
        let has_activity = snapshot.iter().any(|m| matches!(m, Message::Activity(_)));
        let has_reasoning = snapshot.iter().any(|m| matches!(m, Message::Reasoning(_)));
        let mut stated: HashMap<_, _> = snapshot.iter().map(|m| (m.id(), m)).collect();
        let is_removed = |held: &&Message| match held {
            _ if stated.contains_key(held.id()) => false,
            Message::Activity(_) => has_activity,
            Message::Reasoning(_) => has_reasoning,
            _ => true,
        };
        let removed = self.messages().iter().filter(is_removed).map(|m| m.id().clone()).collect();
        let stated = snapshot.iter().filter_map(|m| stated.remove(m.id()));
        let put = stated.filter(|m| self.message(m.id()) != Some(m)).cloned().collect();
        MessagesDiff { removed, put }
    }

    /// Has the effect of the snapshot that the [`diff`](Self::diff) was made from.
    pub fn apply_diff(&mut self, diff: MessagesDiff) {
        self.room.forget();
        self.restate(diff);
    }

    pub(super) fn restate(&mut self, MessagesDiff { removed, put }: MessagesDiff) {
        self.results = None;
        if removed.is_empty() && put.iter().all(|m| self.message(m.id()).is_none()) {
            return put.into_iter().for_each(|message| self.add(message));
        }
        self.messages.restate(&removed, put);
        self.reindex_calls();
    }
}
