//! What each message id names, across the thread.

use std::collections::{HashMap, HashSet};

use countersign::protocol::event::{EncryptedSubtype, TextMessageStart, TextRole};
use countersign::protocol::{
    Event, Message, MessageId, Position, RunAgentInput, SubagentRunId, ToolCallId,
};

use crate::findings::Breach;

#[derive(Debug, Default)]
pub(super) struct History {
    /// The position is absent for a message of the request.
    known: HashMap<MessageId, (Kind, Option<Position>)>,
    /// The text of the request's messages.
    requested: HashMap<MessageId, String>,
    /// For each of those that is open again, how much of its text has been repeated.
    repeated: HashMap<MessageId, usize>,
    /// The messages that a request or its echo has before its last user message.
    earlier: HashSet<MessageId>,
}

#[derive(Debug, PartialEq)]
enum Kind {
    /// Only named as the parent of a call so far.
    Holder,
    /// Its role, name and owner.
    Text(TextRole, Option<String>, Option<SubagentRunId>),
    Reasoning,
    Activity,
    Result(ToolCallId),
}

impl History {
    pub(super) fn expect(&mut self, input: &RunAgentInput) {
        self.note_earlier(&input.messages);
        for message in &input.messages {
            self.known.insert(message.id().clone(), (Kind::of(message), None));
            self.requested.insert(message.id().clone(), message.text().into_owned());
        }
    }

    pub(super) fn check(&mut self, event: &Event, now: Position, found: &mut Vec<Breach>) {
        match event {
            Event::RunStarted(started) => {
                started.input.iter().for_each(|input| self.note_earlier(&input.messages));
                for message in started.input.iter().flat_map(|input| &input.messages) {
                    let new = || (Kind::of(message), Some(now));
                    self.known.entry(message.id().clone()).or_insert_with(new);
                }
            }
            Event::MessagesSnapshot(snapshot) => self.restate(&snapshot.messages, now, found),
            Event::TextMessageStart(start) => self.open_text(start, now, found),
            Event::TextMessageContent(more) if !self.repeated.is_empty() => {
                self.follow(&more.message_id, &more.delta);
            }
            Event::TextMessageEnd(end) => {
                let id = &end.message_id;
                if self.repeated.remove(id).is_some_and(|n| n > 0 && n == self.requested[id].len())
                {
                    let message =
                        format!("the request's message {:?} was streamed again", id.as_str());
                    found.push(Breach::new("history-restreamed", message).at("/messageId"));
                } else {
                    found.extend(self.check_turn(id));
                }
            }
            Event::ReasoningMessageEnd(end) => found.extend(self.check_turn(&end.message_id)),
            Event::ReasoningMessageStart(start) => {
                found.extend(self.claim(&start.message_id, Kind::Reasoning, now));
            }
            Event::ActivitySnapshot(snapshot) => {
                found.extend(self.claim(&snapshot.message_id, Kind::Activity, now));
            }
            Event::ToolCallResult(result) => {
                let kind = Kind::Result(result.tool_call_id.clone());
                found.extend(self.claim(&result.message_id, kind, now));
            }
            Event::ToolCallStart(start) => {
                // A call with no parent makes a message under its own id.
                let own = || start.tool_call_id.as_str().into();
                let holder = start.parent_message_id.clone().unwrap_or_else(own);
                self.known.entry(holder).or_insert((Kind::Holder, Some(now)));
            }
            Event::ReasoningEncryptedValue(value) if value.subtype == EncryptedSubtype::Message => {
                let target = self.known.get(value.entity_id.as_str());
                if target.is_none_or(|(kind, _)| *kind == Kind::Activity) {
                    let message = format!("there is no message {:?} to hold it", value.entity_id);
                    found.push(Breach::new("encrypted-without-target", message).at("/entityId"));
                }
            }
            _ => {}
        }
    }

    fn note_earlier(&mut self, messages: &[Message]) {
        let prompt = messages.iter().rposition(|message| matches!(message, Message::User(_)));
        self.earlier.extend(messages[..prompt.unwrap_or(0)].iter().map(|it| it.id().clone()));
    }

    fn check_turn(&mut self, id: &MessageId) -> Option<Breach> {
        let id = self.earlier.take(id)?;
        let message =
            format!("the id {:?} already names a message of an earlier turn", id.as_str());
        Some(Breach::new("message-id-clash", message).at("/messageId"))
    }

    fn open_text(&mut self, start: &TextMessageStart, now: Position, found: &mut Vec<Breach>) {
        let id = &start.message_id;
        if self.requested.contains_key(id) {
            self.repeated.insert(id.clone(), 0);
        }
        let kind = Kind::Text(
            start.role.unwrap_or_default(),
            start.name.clone(),
            start.subagent_run_id.clone(),
        );
        found.extend(self.claim(id, kind, now));
    }

    fn follow(&mut self, id: &MessageId, delta: &str) {
        let Some(repeated) = self.repeated.get_mut(id) else { return };
        if self.requested[id][*repeated..].starts_with(delta) {
            *repeated += delta.len();
        } else {
            self.repeated.remove(id);
        }
    }

    fn claim(&mut self, id: &MessageId, kind: Kind, now: Position) -> Option<Breach> {
        let Some((held, since)) = self.known.get(id).filter(|(held, _)| *held != Kind::Holder)
        else {
            self.known.insert(id.clone(), (kind, Some(now)));
            return None;
        };
        let id = id.as_str();
        let changed = |field: &str| {
            let message = format!("the message {id:?} is opened again with another {field}");
            Breach::new("reopened-differently", message).at(format!("/{field}"))
        };
        let breach = match (held, &kind) {
            (Kind::Text(first, ..), Kind::Text(later, ..)) if first != later => changed("role"),
            (Kind::Text(_, first, _), Kind::Text(_, later @ Some(_), _)) if first != later => {
                changed("name")
            }
            (Kind::Text(.., first), Kind::Text(.., later @ Some(_))) if first != later => {
                changed("subagentRunId")
            }
            (Kind::Text(..), Kind::Text(..)) => return None,
            _ if *held == kind => return None,
            _ => {
                let message = format!("the id {id:?} already names {}", held.noun());
                Breach::new("message-id-clash", message).at("/messageId")
            }
        };
        self.earlier.remove(id);
        Some(breach.after(*since))
    }

    fn restate(&mut self, messages: &[Message], now: Position, found: &mut Vec<Breach>) {
        let mut seen = HashSet::new();
        for (index, message) in messages.iter().enumerate() {
            let id = message.id();
            if !seen.insert(id) {
                let message = format!("two messages of the snapshot have the id {:?}", id.as_str());
                found.push(
                    Breach::new("message-id-clash", message).at(format!("/messages/{index}/id")),
                );
            }
            self.known.insert(id.clone(), (Kind::of(message), Some(now)));
        }
    }
}

impl Kind {
    fn of(message: &Message) -> Self {
        let text = |role, name: &Option<_>, owner: &Option<_>| {
            Self::Text(role, name.clone(), owner.clone())
        };
        match message {
            Message::Developer(m) => text(TextRole::Developer, &m.name, &m.subagent_run_id),
            Message::System(m) => text(TextRole::System, &m.name, &m.subagent_run_id),
            Message::User(m) => text(TextRole::User, &m.name, &m.subagent_run_id),
            Message::Assistant(m) => text(TextRole::Assistant, &m.name, &m.subagent_run_id),
            Message::Tool(m) => Self::Result(m.tool_call_id.clone()),
            Message::Reasoning(_) => Self::Reasoning,
            _ => Self::Activity,
        }
    }

    fn noun(&self) -> &'static str {
        match self {
            Self::Holder | Self::Text(..) => "a text message",
            Self::Reasoning => "a reasoning message",
            Self::Activity => "an activity",
            Self::Result(_) => "a tool result",
        }
    }
}
