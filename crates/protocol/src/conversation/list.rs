//! Messages in order, with unique ids, found by id in constant time.

use std::collections::{HashMap, HashSet};
use std::mem;

use serde::{Deserialize, Serialize, Serializer};

use crate::{Message, MessageId};

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(from = "Vec<Message>")]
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

    pub(super) fn cut(&mut self, id: &MessageId) -> Option<Message> {
        let at = self.position(id)?;
        let cut = self.messages.drain(at..).next();
        *self = mem::take(&mut self.messages).into();
        cut
    }

    /// Held messages keep their places, and new ones go at the end.
    pub(super) fn restate(&mut self, removed: &[MessageId], put: Vec<Message>) {
        for message in put {
            match self.get_mut(message.id()) {
                Some(held) => *held = message,
                None => self.push(message),
            }
        }
        if !removed.is_empty() {
            let removed: HashSet<_> = removed.iter().collect();
            self.messages.retain(|held| !removed.contains(held.id()));
            return *self = mem::take(&mut self.messages).into();
        }
        let last_user = self.messages.iter().rposition(|m| matches!(m, Message::User(_)));
        self.last_user = last_user.map(|at| self.handle_at[at]);
    }
}

impl From<Vec<Message>> for MessageList {
    fn from(messages: Vec<Message>) -> Self {
        let mut list = Self::default();
        messages.into_iter().for_each(|message| list.push(message));
        list
    }
}

impl Serialize for MessageList {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.messages.serialize(serializer)
    }
}
