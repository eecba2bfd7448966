//! Messages in order, with unique ids, found by id in constant time.

use std::collections::HashMap;

use crate::{Message, MessageId};

#[derive(Debug, Clone, Default)]
pub(super) struct MessageList {
    messages: Vec<Message>,
    /// An id leads to a handle and that to a position, so that an insertion hashes one id only.
    handles: HashMap<MessageId, usize>,
    positions: Vec<usize>,
    handle_at: Vec<usize>,
    /// The handle of the last user message.
    last_user: Option<usize>,
}

impl MessageList {
    pub(super) fn as_slice(&self) -> &[Message] {
        &self.messages
    }

    pub(super) fn position(&self, id: &MessageId) -> Option<usize> {
        // Nearly all deltas are for the last message, and comparing is cheaper than hashing.
        if self.messages.last()?.id() == id {
            return Some(self.messages.len() - 1);
        }
        Some(self.positions[*self.handles.get(id)?])
    }

    pub(super) fn get(&self, id: &MessageId) -> Option<&Message> {
        self.messages.get(self.position(id)?)
    }

    pub(super) fn get_mut(&mut self, id: &MessageId) -> Option<&mut Message> {
        let at = self.position(id)?;
        self.messages.get_mut(at)
    }

    pub(super) fn last_user_id(&self) -> Option<&MessageId> {
        Some(self.messages[self.positions[self.last_user?]].id())
    }

    pub(super) fn unused_id(&self, wanted: &str) -> MessageId {
        let mut id = wanted.to_owned();
        let mut suffix = self.messages.len();
        while self.handles.contains_key(id.as_str()) {
            id = format!("{wanted}~{suffix}");
            suffix += 1;
        }
        id.into()
    }

    pub(super) fn push(&mut self, message: Message) {
        self.insert(self.messages.len(), message);
    }

    pub(super) fn insert(&mut self, at: usize, message: Message) {
        for &later in &self.handle_at[at..] {
            self.positions[later] += 1;
        }
        let handle = self.positions.len();
        self.handles.insert(message.id().clone(), handle);
        self.positions.push(at);
        self.handle_at.insert(at, handle);
        if matches!(message, Message::User(_)) && at == self.messages.len() {
            self.last_user = Some(handle);
        }
        self.messages.insert(at, message);
    }

    /// Takes on a snapshot: held messages keep their places, and new ones go at the end.
    pub(super) fn reconcile(&mut self, snapshot: &[Message]) {
        let has_activity = snapshot.iter().any(|m| matches!(m, Message::Activity(_)));
        let has_reasoning = snapshot.iter().any(|m| matches!(m, Message::Reasoning(_)));
        let mut unplaced: HashMap<_, _> = snapshot.iter().map(|m| (m.id(), m)).collect();
        self.messages.retain_mut(|held| match unplaced.remove(held.id()) {
            Some(restated) => {
                held.clone_from(restated);
                true
            }
            None => match held {
                Message::Activity(_) => !has_activity,
                Message::Reasoning(_) => !has_reasoning,
                _ => false,
            },
        });
        self.messages.extend(snapshot.iter().filter_map(|m| unplaced.remove(m.id())).cloned());
        let ids = self.messages.iter().map(|message| message.id().clone());
        self.handles = ids.zip(0..).collect();
        self.positions = (0..self.messages.len()).collect();
        self.handle_at.clone_from(&self.positions);
        self.last_user = self.messages.iter().rposition(|m| matches!(m, Message::User(_)));
    }
}
