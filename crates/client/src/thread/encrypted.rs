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
            for value in slots(&mut message).filter_map(|(value, _)| value.take()) {
                self.givers.entry(value).or_insert_with(|| from.clone());
            }
        }
    }

    /// Takes out the values that came from anyone but the current connection, and their types.
    pub(super) fn withhold(&self, messages: &mut [Message]) {
        for (value, its_type) in messages.iter_mut().flat_map(slots) {
            value.take_if(|value| self.givers.get(value).is_some_and(|by| *by != self.current));
            its_type.take_if(|_| value.is_none());
        }
    }
}

/// Each place for a value and its type.
fn slots(
    message: &mut Message,
) -> impl Iterator<Item = (&mut Option<String>, &mut Option<String>)> {
    macro_rules! slot {
        ($it:ident) => {
            (&mut $it.encrypted_value, &mut $it.encrypted_value_type)
        };
    }
    let (own, calls) = match message {
        Message::Developer(it) | Message::System(it) => (Some(slot!(it)), None),
        Message::User(it) => (Some(slot!(it)), None),
        Message::Assistant(it) => (Some(slot!(it)), it.tool_calls.as_mut()),
        Message::Tool(it) => (Some(slot!(it)), None),
        Message::Reasoning(it) => (Some(slot!(it)), None),
        _ => (None, None),
    };
    own.into_iter().chain(calls.into_iter().flatten().map(|call| slot!(call)))
}
