//! Where tool calls and their results go.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::{Conversation, Skipped, merge, missing};
use crate::event::{ToolCallResult, ToolCallStart};
use crate::message::{AssistantMessage, FunctionCall, ToolMessage};
use crate::{Message, MessageId, Object, ToolCall, ToolCallId};

/// The message that holds a call, and its place there.
type Place = (MessageId, usize);

/// For each call id, the place of its latest use.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct CallIndex {
    /// Nearly all deltas are for this one, and comparing is cheaper than hashing.
    newest: Option<(ToolCallId, Place)>,
    older: HashMap<ToolCallId, Place>,
}

impl CallIndex {
    fn get(&self, id: &ToolCallId) -> Option<&Place> {
        match &self.newest {
            Some((newest, place)) if newest == id => Some(place),
            _ => self.older.get(id),
        }
    }

    fn insert(&mut self, id: ToolCallId, place: Place) {
        self.older.extend(self.newest.replace((id, place)));
    }

    pub(super) fn add_calls_of(&mut self, message: &Message) {
        for (at, call) in message.tool_calls().iter().enumerate() {
            self.insert(call.id.clone(), (message.id().clone(), at));
        }
    }
}

impl Conversation {
    /// The message that holds the latest call with this id.
    pub fn holder_of(&self, call: &ToolCallId) -> Option<&MessageId> {
        self.calls.get(call).map(|(holder, _)| holder)
    }

    pub(super) fn open_call(&mut self, start: &ToolCallStart) {
        let id = &start.tool_call_id;
        let reopened = !self.calls_of_run.insert(id.clone());
        if reopened && self.calls.get(id).is_some() {
            return;
        }
        let call = ToolCall::new(id, FunctionCall::new(&start.tool_call_name, ""));
        let parent = start.parent_message_id.as_ref();
        if let Some(parent) = parent.filter(|parent| self.can_hold(parent, id))
            && let Some(Message::Assistant(holder)) = self.messages.get_mut(parent)
        {
            let calls = holder.tool_calls.get_or_insert_default();
            self.calls.insert(id.clone(), (parent.clone(), calls.len()));
            calls.push(call);
            return;
        }
        let unknown_parent = parent.filter(|parent| self.messages.get(parent).is_none());
        let holder_id = unknown_parent.map_or(id.as_str(), MessageId::as_str);
        let mut holder = AssistantMessage::new(holder_id).tool_calls([call]);
        holder.subagent_run_id.clone_from(&start.subagent_run_id);
        self.add(Message::Assistant(holder));
    }

    /// Producers reuse ids. A new call must not land beside its namesake, nor in an earlier turn.
    fn can_hold(&self, parent: &MessageId, call: &ToolCallId) -> bool {
        let prompt = self.prompt.as_ref().and_then(|id| self.messages.position(id));
        let holds_namesake = |m: &Message| m.tool_calls().iter().any(|held| held.id == *call);
        let reused = self.calls.get(call).is_some();
        self.messages.position(parent) > prompt
            && !(reused && self.messages.get(parent).is_some_and(holds_namesake))
    }

    pub(super) fn extend_call(
        &mut self,
        id: &ToolCallId,
        delta: &str,
        metadata: &Option<Object>,
    ) -> Result<(), Skipped> {
        let call = self.call_mut(id)?;
        call.function.arguments.push_str(delta);
        merge(&mut call.metadata, metadata);
        Ok(())
    }

    pub(super) fn call_mut(&mut self, id: &ToolCallId) -> Result<&mut ToolCall, Skipped> {
        let call =
            self.calls.get(id).and_then(|(holder, at)| match self.messages.get_mut(holder)? {
                Message::Assistant(holder) => holder.tool_calls.as_mut()?.get_mut(*at),
                _ => None,
            });
        call.ok_or_else(|| missing("tool call", id.as_str()))
    }

    pub(super) fn add_result(&mut self, event: &ToolCallResult) {
        let mut result =
            ToolMessage::new(&event.message_id, &event.tool_call_id, event.content.clone());
        result.subagent_run_id.clone_from(&event.subagent_run_id);
        result.metadata.clone_from(&event.metadata);

        let holder = self.holder_of(&event.tool_call_id).and_then(|id| self.messages.position(id));
        if self.messages.position(&event.message_id) > holder
            && let Some(Message::Tool(earlier)) = self.messages.get_mut(&event.message_id)
            && earlier.tool_call_id == event.tool_call_id
        {
            *earlier = result;
            return;
        }
        result.id = self.messages.unused_id(result.id.as_str());
        let Some(holder) = holder else {
            return self.messages.push(Message::Tool(result));
        };
        let messages = self.messages.as_slice();
        let holder_id = messages[holder].id().clone();
        let counted = self.results.take().filter(|(id, _)| *id == holder_id);
        let mut results = counted.map_or(0, |(_, count)| count);
        results += messages[holder + 1 + results..]
            .iter()
            .take_while(|m| matches!(m, Message::Tool(_) | Message::Activity(_)))
            .count();
        self.messages.insert(holder + 1 + results, Message::Tool(result));
        self.results = Some((holder_id, results + 1));
    }

    pub(super) fn reindex_calls(&mut self) {
        self.calls = CallIndex::default();
        self.messages.as_slice().iter().for_each(|message| self.calls.add_calls_of(message));
    }
}
