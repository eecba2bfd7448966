//! Messages in order, with unique ids, found by id in constant time.

use std::collections::HashMap;

use crate::{Message, MessageId};

#[derive(Debug, Clone, Default)]
pub(super) struct MessageList {
    messages: Vec<Message>,
    positions: HashMap<MessageId, usize>,
    last_user: Option<usize>,
}

impl MessageList {
    pub(super) fn as_slice(&self) -> &[Message] {
        &self.messages
    }

    pub(super) fn position(&self, id: &MessageId) -> Option<usize> {
        self.positions.get(id).copied()
    }

    pub(super) fn get(&self, id: &MessageId) -> Option<&Message> {
        self.messages.get(self.position(id)?)
    }

    pub(super) fn get_mut(&mut self, id: &MessageId) -> Option<&mut Message> {
        let at = self.position(id)?;
        self.messages.get_mut(at)
    }

    pub(super) fn last_user_id(&self) -> Option<&MessageId> {
        Some(self.messages.get(self.last_user?)?.id())
    }

    pub(super) fn unused_id(&self, wanted: &str) -> MessageId {
        let mut id = wanted.to_owned();
        let mut suffix = self.messages.len();
        while self.positions.contains_key(id.as_str()) {
            id = format!("{wanted}~{suffix}");
            suffix += 1;
        }
        id.into()
    }

    pub(super) fn push(&mut self, message: Message) {
        self.insert(self.messages.len(), message);
    }

    pub(super) fn insert(&mut self, at: usize, message: Message) {
        self.messages.insert(at, message);
        self.index_from(at);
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
        self.positions.clear();
        self.last_user = None;
        self.index_from(0);
    }

    fn index_from(&mut self, start: usize) {
        for (at, message) in self.messages.iter().enumerate().skip(start) {
            self.positions.insert(message.id().clone(), at);
            if matches!(message, Message::User(_)) {
                self.last_user = Some(at);
            }
        }
    }
}
