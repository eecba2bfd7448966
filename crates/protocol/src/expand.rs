//! Rewrites the three chunk events as start, content and end.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::event::{
    ReasoningMessageContent, ReasoningMessageEnd, ReasoningMessageStart, TextMessageContent,
    TextMessageEnd, TextMessageStart, TextRole, ToolCallArgs, ToolCallEnd, ToolCallStart,
};
use crate::violation::Fault;
use crate::warning::Warnings;
use crate::{Event, MessageId, Object, Position, SubagentRunId, Violation, slips, verify};

type Emit<'a> = dyn FnMut(Event) -> Result<(), Violation> + 'a;

/// The open chunk streams. The agent and each subagent have a lane, which holds at most one.
#[derive(Debug, Default)]
pub(crate) struct Expander {
    streams: BTreeMap<Lane, Stream>,
    /// For each kind, the lane of each open id.
    lanes: [BTreeMap<String, Lane>; 3],
    opened: u64,
}

type Lane = Option<SubagentRunId>;

impl Expander {
    pub(crate) fn expand(
        &mut self,
        event: Event,
        now: Position,
        emit: &mut Emit<'_>,
    ) -> Result<(), Violation> {
        macro_rules! chunk {
            ($event:ident, $kind:ident, $id:ident, $opener:expr) => {
                Chunk {
                    kind: Kind::$kind,
                    id: $event.$id.map(|id| id.to_string()),
                    opener: $opener,
                    lane: $event.subagent_run_id,
                    delta: $event.delta,
                    timestamp: $event.timestamp,
                    raw_event: $event.raw_event,
                    metadata: $event.metadata,
                }
            };
        }
        let chunk = match event {
            Event::TextMessageChunk(e) => {
                chunk!(e, Text, message_id, Opener { role: e.role, name: e.name, parent: None })
            }
            Event::ToolCallChunk(e) => {
                let opener =
                    Opener { role: None, name: e.tool_call_name, parent: e.parent_message_id };
                chunk!(e, Call, tool_call_id, opener)
            }
            Event::ReasoningMessageChunk(e) => chunk!(e, Reasoning, message_id, Opener::default()),
            event => {
                self.close_before(&event, emit)?;
                return emit(event);
            }
        };
        self.chunk(chunk, now, emit)
    }

    /// Takes `""` for no id, on a chunk that can go on with its lane's stream. Providers send the
    /// later pieces of a call with an empty id and name.
    pub(crate) fn drop_empty_id(&self, event: &mut Event, warnings: &mut Warnings) {
        let name = event.name();
        let open = |kind, lane: &Lane| {
            let stream = self.streams.get(lane).filter(|it| it.kind == kind)?;
            (!self.lanes[kind as usize].contains_key("")).then_some(&stream.opener)
        };
        let is_empty = |id: &Option<MessageId>| id.as_ref().is_some_and(|id| *id == "");
        let pointer = match event {
            Event::TextMessageChunk(e)
                if is_empty(&e.message_id)
                    && open(Kind::Text, &e.subagent_run_id).is_some_and(|first| {
                        !differs(&e.role, &first.role) && !differs(&e.name, &first.name)
                    }) =>
            {
                e.message_id = None;
                "/messageId"
            }
            Event::ReasoningMessageChunk(e)
                if is_empty(&e.message_id)
                    && open(Kind::Reasoning, &e.subagent_run_id).is_some() =>
            {
                e.message_id = None;
                "/messageId"
            }
            Event::ToolCallChunk(e)
                if e.tool_call_id.as_ref().is_some_and(|id| *id == "")
                    && e.tool_call_name.as_ref().is_none_or(String::is_empty)
                    && open(Kind::Call, &e.subagent_run_id)
                        .is_some_and(|first| !differs(&e.parent_message_id, &first.parent)) =>
            {
                (e.tool_call_id, e.tool_call_name) = (None, None);
                "/toolCallId"
            }
            _ => return,
        };
        warnings.push(slips::empty_id(name, pointer.into()));
    }

    /// Whether no chunk stream is open, so that only a chunk gives it anything to do.
    pub(crate) fn is_idle(&self) -> bool {
        self.streams.is_empty()
    }

    fn close_before(&mut self, event: &Event, emit: &mut Emit<'_>) -> Result<(), Violation> {
        match event {
            _ if self.is_idle() => Ok(()),
            Event::RunStarted(_)
            | Event::RunFinished(_)
            | Event::RunError(_)
            | Event::MessagesSnapshot(_) => {
                let mut streams = Vec::from_iter(std::mem::take(self).streams.into_values());
                streams.sort_by_key(|stream| stream.order);
                streams.into_iter().try_for_each(|stream| emit(stream.end()))
            }
            Event::SubagentFinished(e) => self.close(Some(&e.subagent_run_id), emit),
            Event::SubagentError(e) => self.close(Some(&e.subagent_run_id), emit),
            Event::Raw(_)
            | Event::ActivitySnapshot(_)
            | Event::ActivityDelta(_)
            | Event::ReasoningEncryptedValue(_)
            | Event::SubagentStarted(_) => Ok(()),
            _ => self.close(event.tag(), emit),
        }
    }

    fn close(
        &mut self,
        lane: Option<&SubagentRunId>,
        emit: &mut Emit<'_>,
    ) -> Result<(), Violation> {
        let Some(stream) = self.streams.remove(&lane.cloned()) else {
            return Ok(());
        };
        self.lanes[stream.kind as usize].remove(&stream.id);
        emit(stream.end())
    }

    fn chunk(&mut self, chunk: Chunk, now: Position, emit: &mut Emit<'_>) -> Result<(), Violation> {
        if let Some(stream) = self.continued_by(&chunk)? {
            stream.check_repeats(&chunk)?;
            if chunk.has_content() || chunk.metadata.is_some() {
                emit(stream.content(chunk))?;
            }
            return Ok(());
        }
        let stream = Stream::opened_by(&chunk, self.opened, now)?;
        self.close(stream.lane.as_ref(), emit)?;
        emit(stream.start(&chunk))?;
        if chunk.has_content() {
            emit(stream.content(chunk))?;
        }
        self.opened += 1;
        self.lanes[stream.kind as usize].insert(stream.id.clone(), stream.lane.clone());
        self.streams.insert(stream.lane.clone(), stream);
        Ok(())
    }

    fn continued_by(&self, chunk: &Chunk) -> Result<Option<&Stream>, Violation> {
        let lanes = &self.lanes[chunk.kind as usize];
        if let Some(id) = &chunk.id {
            return Ok(lanes.get(id).and_then(|lane| self.streams.get(lane)));
        }
        let mut streams = lanes.values().filter_map(|lane| self.streams.get(lane));
        let own = self.streams.get(&chunk.lane).filter(|stream| stream.kind == chunk.kind);
        if own.is_some() || chunk.lane.is_some() {
            return Ok(own);
        }
        match (streams.next(), streams.next()) {
            (only, None) => Ok(only),
            _ => {
                let name = chunk.kind.name();
                let message =
                    format!("{name} could continue several subagents; give it an id or a tag");
                Err(Violation::new(Fault::ChunkAmbiguous, message))
            }
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Kind {
    Text,
    Call,
    Reasoning,
}

impl Kind {
    fn item(self) -> verify::Kind {
        match self {
            Self::Text => verify::Kind::TEXT,
            Self::Call => verify::Kind::CALL,
            Self::Reasoning => verify::Kind::THOUGHT,
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Text => "TEXT_MESSAGE_CHUNK",
            Self::Call => "TOOL_CALL_CHUNK",
            Self::Reasoning => "REASONING_MESSAGE_CHUNK",
        }
    }
}

/// Any of the three chunk events.
struct Chunk {
    kind: Kind,
    id: Option<String>,
    opener: Opener,
    lane: Option<SubagentRunId>,
    delta: Option<String>,
    timestamp: Option<i64>,
    raw_event: Option<Value>,
    metadata: Option<Object>,
}

impl Chunk {
    fn has_content(&self) -> bool {
        self.delta.is_some() || self.raw_event.is_some()
    }
}

/// The fields that the first chunk fixes.
#[derive(Debug, Clone, Default)]
struct Opener {
    role: Option<TextRole>,
    name: Option<String>,
    parent: Option<MessageId>,
}

#[derive(Debug)]
struct Stream {
    order: u64,
    opened: Position,
    kind: Kind,
    id: String,
    opener: Opener,
    lane: Option<SubagentRunId>,
}

/// Finishes a generated event with its stream's tag and the given fields.
macro_rules! generated {
    ($stream:ident, $event:expr $(, $field:ident = $value:expr)*) => {{
        let mut event = $event;
        event.subagent_run_id = $stream.lane.clone();
        $(event.$field = $value;)*
        Event::from(event)
    }};
}

impl Stream {
    fn opened_by(chunk: &Chunk, order: u64, opened: Position) -> Result<Self, Violation> {
        let missing = |field: &str| {
            let message = format!("the first {} has no {field}; add it", chunk.kind.name());
            // The chunks that follow have no id either, so the fault is filed under none.
            let violation = Violation::new(Fault::ChunkIncomplete, message);
            violation.about(chunk.kind.item(), "").field(format!("/{field}"))
        };
        let id_field = if chunk.kind == Kind::Call { "toolCallId" } else { "messageId" };
        let id = chunk.id.clone().ok_or_else(|| missing(id_field))?;
        if chunk.kind == Kind::Call && chunk.opener.name.is_none() {
            return Err(missing("toolCallName"));
        }
        let opener =
            Opener { role: Some(chunk.opener.role.unwrap_or_default()), ..chunk.opener.clone() };
        Ok(Self { order, opened, kind: chunk.kind, id, opener, lane: chunk.lane.clone() })
    }

    fn check_repeats(&self, chunk: &Chunk) -> Result<(), Violation> {
        let (fault, field, key) = if differs(&chunk.lane, &self.lane) {
            (Fault::WrongOwner, "subagent", "/subagentRunId")
        } else if differs(&chunk.opener.role, &self.opener.role) {
            (Fault::ChunkConflict, "role", "/role")
        } else if differs(&chunk.opener.name, &self.opener.name) {
            (
                Fault::ChunkConflict,
                "name",
                if self.kind == Kind::Call { "/toolCallName" } else { "/name" },
            )
        } else if differs(&chunk.opener.parent, &self.opener.parent) {
            (Fault::ChunkConflict, "parent message", "/parentMessageId")
        } else {
            return Ok(());
        };
        let (name, id) = (self.kind.name(), &self.id);
        let message =
            format!("{name} changes the {field} of {id:?}; repeat it unchanged or leave it out");
        Err(Violation::new(fault, message)
            .about(self.kind.item(), id)
            .field(key)
            .after(self.opened))
    }

    fn start(&self, chunk: &Chunk) -> Event {
        macro_rules! start {
            ($($rest:tt)*) => {
                generated!(self, $($rest)*, timestamp = chunk.timestamp, metadata = chunk.metadata.clone())
            };
        }
        let (id, Opener { role, name, parent }) = (self.id.as_str(), self.opener.clone());
        match self.kind {
            Kind::Text => start!(TextMessageStart::new(id), role = role, name = name),
            Kind::Call => {
                start!(ToolCallStart::new(id, name.unwrap_or_default()), parent_message_id = parent)
            }
            Kind::Reasoning => start!(ReasoningMessageStart::new(id)),
        }
    }

    fn content(&self, chunk: Chunk) -> Event {
        macro_rules! content {
            ($event:ident) => {
                generated!(
                    self,
                    $event::new(self.id.as_str(), chunk.delta.unwrap_or_default()),
                    timestamp = chunk.timestamp,
                    raw_event = chunk.raw_event,
                    metadata = chunk.metadata
                )
            };
        }
        match self.kind {
            Kind::Text => content!(TextMessageContent),
            Kind::Call => content!(ToolCallArgs),
            Kind::Reasoning => content!(ReasoningMessageContent),
        }
    }

    fn end(self) -> Event {
        match self.kind {
            Kind::Text => generated!(self, TextMessageEnd::new(self.id)),
            Kind::Call => generated!(self, ToolCallEnd::new(self.id)),
            Kind::Reasoning => generated!(self, ReasoningMessageEnd::new(self.id)),
        }
    }
}

fn differs<T: PartialEq>(later: &Option<T>, first: &Option<T>) -> bool {
    later.is_some() && later != first
}
