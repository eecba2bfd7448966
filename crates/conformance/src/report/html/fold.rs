//! What each event changes in the messages and the state. A [`Conversation`] decides that, and the
//! page only repeats the changes. Each is about as large as its event, so the page grows in
//! proportion to the stream.

use std::collections::HashSet;

use countersign::protocol::{
    Conversation, Event, Message, MessageId, Object, Patch, Renamer, RunAgentInput, ToolCall,
};
use serde::Serialize;
use serde_json::{Value, json};

use crate::exchange::conversation_of;

#[derive(Serialize)]
#[serde(tag = "op", rename_all = "lowercase")]
pub(super) enum Change {
    /// No messages, and this state.
    Reset {
        state: Value,
    },
    /// Replaces the message with its id, or else is inserted at this position.
    Put {
        at: usize,
        message: Box<ShownMessage>,
    },
    Remove {
        id: MessageId,
    },
    Text {
        id: MessageId,
        delta: String,
    },
    Call {
        id: MessageId,
        call: ShownCall,
    },
    Arguments {
        id: MessageId,
        call: usize,
        delta: String,
    },
    State {
        state: Value,
    },
    /// One that applies, to this activity or else to the state.
    Patch {
        id: Option<MessageId>,
        patch: Patch,
    },
}

#[derive(Serialize)]
pub(super) struct ShownMessage {
    id: MessageId,
    role: Value,
    text: String,
    /// The types of its parts that are not text.
    media: Vec<Value>,
    calls: Vec<ShownCall>,
    /// The call whose result it is.
    answers: Value,
    error: Value,
    activity: Option<Object>,
}

#[derive(Serialize)]
pub(super) struct ShownCall {
    id: String,
    name: String,
    arguments: String,
}

pub(super) struct Fold {
    held: Conversation,
    renamer: Renamer,
    /// The messages that the page has.
    shown: HashSet<MessageId>,
}

impl Fold {
    /// Also gives the changes that lead to the request's messages and state.
    pub(super) fn new(input: Option<&RunAgentInput>) -> (Self, Vec<Change>) {
        let held = input.map(conversation_of).unwrap_or_default();
        let mut changes = vec![Change::Reset { state: held.state().clone() }];
        let renamer = input.map(Renamer::new).unwrap_or_default();
        let mut fold = Self { held, renamer, shown: HashSet::new() };
        fold.put_new(&mut changes);
        (fold, changes)
    }

    pub(super) fn apply(&mut self, mut event: Event, changes: &mut Vec<Change>) {
        self.renamer.rename(&mut event, &self.held);
        let place_before = self.place_of_call(&event);
        if self.held.apply(&event).is_some() {
            return;
        }
        let place = self.place_of_call(&event);
        match event {
            Event::TextMessageContent(e) => {
                changes.push(Change::Text { id: e.message_id, delta: e.delta });
            }
            Event::ReasoningMessageContent(e) => {
                changes.push(Change::Text { id: e.message_id, delta: e.delta });
            }
            Event::ToolCallStart(e) if place != place_before => {
                let holder =
                    self.held.holder_of(&e.tool_call_id).and_then(|id| self.held.message(id));
                // A new holder comes with its call.
                if let Some(holder) = holder.filter(|holder| self.shown.contains(holder.id())) {
                    let call = holder.tool_calls().last().map(ShownCall::of);
                    changes.extend(call.map(|call| Change::Call { id: holder.id().clone(), call }));
                }
            }
            Event::ToolCallArgs(e) => changes.extend(place.map(|(id, call)| Change::Arguments {
                id,
                call,
                delta: e.delta,
            })),
            Event::ToolCallResult(e) if self.held.messages().len() == self.shown.len() => {
                self.put(&e.message_id, changes);
            }
            Event::ActivitySnapshot(e) if e.replace != Some(false) => {
                self.put(&e.message_id, changes)
            }
            Event::ActivityDelta(e) => {
                changes.push(Change::Patch { id: Some(e.message_id), patch: e.patch });
            }
            Event::StateSnapshot(e) => changes.push(Change::State { state: e.snapshot }),
            Event::StateDelta(e) => changes.push(Change::Patch { id: None, patch: e.delta }),
            Event::MessagesSnapshot(e) => {
                let removed = self.shown.extract_if(|id| self.held.message(id).is_none());
                let mut removed = Vec::from_iter(removed);
                removed.sort_by(|one, other| one.as_str().cmp(other.as_str()));
                changes.extend(removed.into_iter().map(|id| Change::Remove { id }));
                let mut stated = Vec::from_iter(e.messages.iter().map(Message::id));
                stated.sort_by_key(|id| self.held.position(id));
                stated.dedup();
                stated.into_iter().for_each(|id| self.put(id, changes));
            }
            _ => {}
        }
        self.put_new(changes);
    }

    /// The message that holds the event's call, and the call's place in it.
    fn place_of_call(&self, event: &Event) -> Option<(MessageId, usize)> {
        let id = match event {
            Event::ToolCallStart(e) => &e.tool_call_id,
            Event::ToolCallArgs(e) => &e.tool_call_id,
            _ => return None,
        };
        let holder = self.held.message(self.held.holder_of(id)?)?;
        Some((holder.id().clone(), holder.tool_calls().iter().rposition(|call| call.id == *id)?))
    }

    /// New messages are at the end or near it, so the search begins there.
    fn put_new(&mut self, changes: &mut Vec<Change>) {
        let ids = self.held.messages().iter().map(Message::id);
        let count = ids.len().saturating_sub(self.shown.len());
        let new = ids.rev().filter(|id| !self.shown.contains(*id)).take(count);
        Vec::from_iter(new.cloned()).iter().rev().for_each(|id| self.put(id, changes));
    }

    fn put(&mut self, id: &MessageId, changes: &mut Vec<Change>) {
        if let Some(at) = self.held.position(id) {
            self.shown.insert(id.clone());
            let message = Box::new(ShownMessage::of(&self.held.messages()[at]));
            changes.push(Change::Put { at, message });
        }
    }
}

impl ShownMessage {
    fn of(message: &Message) -> Self {
        let fields = json!(message);
        let parts = fields["content"].as_array().into_iter().flatten();
        Self {
            id: message.id().clone(),
            role: fields["role"].clone(),
            text: message.text().into_owned(),
            media: parts.map(|part| part["type"].clone()).filter(|kind| kind != "text").collect(),
            calls: message.tool_calls().iter().map(ShownCall::of).collect(),
            answers: fields["toolCallId"].clone(),
            error: fields["error"].clone(),
            activity: fields["content"].as_object().cloned(),
        }
    }
}

impl ShownCall {
    fn of(call: &ToolCall) -> Self {
        let (name, arguments) = (call.function.name.clone(), call.function.arguments.clone());
        Self { id: call.id.to_string(), name, arguments }
    }
}
