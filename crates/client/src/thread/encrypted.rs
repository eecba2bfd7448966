//! Keeps an agent's `encryptedValue`s from every other agent.

use std::collections::HashMap;

use countersign_protocol::Message;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct Origins {
    /// The identity of the connection that the latest run went to.
    pub(super) current: Option<String>,
    has_changed: bool,
    /// Who gave each value that was there when the connection last changed.
    givers: HashMap<String, Option<String>>,
}

impl Origins {
    /// `may_be_same` says that values from before any identity was recorded are the new
    /// connection's: they were imported for it, or it carries on their turn.
    pub(super) fn change(&mut self, to: Option<String>, held: &[Message], may_be_same: bool) {
        let from = std::mem::replace(&mut self.current, to);
        if !std::mem::replace(&mut self.has_changed, true) && may_be_same {
            return;
        }
        for mut message in held.iter().cloned() {
            for value in slots(&mut message).filter_map(Option::take) {
                self.givers.entry(value).or_insert_with(|| from.clone());
            }
        }
    }

    /// Takes out the values that came from anyone but the current connection.
    pub(super) fn withhold(&self, messages: &mut [Message]) {
        for slot in messages.iter_mut().flat_map(slots) {
            slot.take_if(|value| self.givers.get(value).is_some_and(|by| *by != self.current));
        }
    }
}

fn slots(message: &mut Message) -> impl Iterator<Item = &mut Option<String>> {
    let (own, calls) = match message {
        Message::Developer(it) | Message::System(it) => (Some(&mut it.encrypted_value), None),
        Message::User(it) => (Some(&mut it.encrypted_value), None),
        Message::Assistant(it) => (Some(&mut it.encrypted_value), it.tool_calls.as_mut()),
        Message::Tool(it) => (Some(&mut it.encrypted_value), None),
        Message::Reasoning(it) => (Some(&mut it.encrypted_value), None),
        _ => (None, None),
    };
    own.into_iter().chain(calls.into_iter().flatten().map(|call| &mut call.encrypted_value))
}
