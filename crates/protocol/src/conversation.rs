//! The messages and state that a stream of events builds.

mod activity;
mod admission;
mod calls;
mod list;
mod progress;
mod renamer;
mod restatement;

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::event::{EncryptedSubtype, ReasoningEncryptedValue, TextMessageStart, TextRole};
use crate::message::{AssistantMessage, InstructionMessage, ReasoningMessage, UserMessage};
use crate::patch::CopyBudget;
use crate::violation::quoted;
use crate::warning::{Notice, Warning};
use crate::{Event, Message, MessageId, Object, ToolCallId};
use admission::Room;
use calls::CallIndex;
use list::MessageList;
use progress::Progress;
pub use progress::{Step, Subagent, SubagentStatus};
pub use renamer::Renamer;
pub use restatement::MessagesDiff;

/// A thread's messages and shared state. An event costs what its own bytes cost, however long the
/// conversation is.
///
/// Between runs it can be serialised, for a cache. That form may change with any version.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Conversation {
    messages: MessageList,
    state: Value,
    calls: CallIndex,
    /// Only these can be reopened. An id from an earlier run names a new call.
    #[serde(skip)]
    calls_of_run: HashSet<ToolCallId>,
    /// The last user message when this run began.
    prompt: Option<MessageId>,
    /// The latest result's holder, and how many results follow it, so that they are counted once.
    #[serde(skip)]
    results: Option<(MessageId, usize)>,
    #[serde(skip)]
    copies: CopyBudget,
    #[serde(skip)]
    room: Room,
    progress: Progress,
}

impl Default for Conversation {
    fn default() -> Self {
        Self {
            messages: MessageList::default(),
            state: Value::Object(Object::new()),
            calls: CallIndex::default(),
            calls_of_run: HashSet::new(),
            prompt: None,
            results: None,
            copies: CopyBudget::default(),
            room: Room::default(),
            progress: Progress::default(),
        }
    }
}

impl Conversation {
    /// A conversation with no messages, and `{}` as its state.
    pub fn new() -> Self {
        Self::default()
    }

    /// The messages, in order.
    pub fn messages(&self) -> &[Message] {
        self.messages.as_slice()
    }

    /// The message with this id.
    pub fn message(&self, id: &MessageId) -> Option<&Message> {
        self.messages.get(id)
    }

    /// Where the message with this id stands among the [`messages`](Self::messages).
    pub fn position(&self, id: &MessageId) -> Option<usize> {
        self.messages.position(id)
    }

    /// The shared state.
    pub fn state(&self) -> &Value {
        &self.state
    }

    /// Adds a message at the end. If its id is taken, it gets a suffix.
    pub fn push(&mut self, message: Message) {
        self.room.forget();
        self.add(message);
    }

    /// Goes back to an `earlier` copy of itself. The [usage](Self::usage) stays, as it was spent.
    pub fn return_to(&mut self, earlier: Self) {
        let later = std::mem::replace(self, earlier);
        self.progress.take_usage(later.progress);
        self.room.forget();
    }

    /// Takes out the message with this id and all that follow it, and gives that message.
    pub fn cut(&mut self, id: &MessageId) -> Option<Message> {
        let cut = self.messages.cut(id)?;
        self.results = None;
        self.reindex_calls();
        Some(cut)
    }

    fn add(&mut self, mut message: Message) {
        *message.id_mut() = self.messages.unused_id(message.id().as_str());
        self.calls.add_calls_of(&message);
        self.messages.push(message);
    }

    /// Applies an event that came out of a [`Pipeline`](crate::Pipeline). One that cannot take
    /// effect, such as a patch that does not fit, is skipped with a warning. No
    /// [`Limits`](crate::Limits) apply; [`admit`](Self::admit) enforces them.
    pub fn apply(&mut self, event: &Event) -> Option<Warning> {
        self.room.forget();
        self.reduce(event)
    }

    fn reduce(&mut self, event: &Event) -> Option<Warning> {
        let (notice, problem) = self.try_apply(event).err()?;
        Some(Warning::new(notice, format!("{} was skipped: {problem}", event.name())))
    }

    fn try_apply(&mut self, event: &Event) -> Result<(), Skipped> {
        match event {
            Event::RunStarted(e) => {
                self.progress.apply(event);
                self.start_run(e.input.as_ref().map_or(&[], |input| &input.messages));
            }
            Event::TextMessageStart(e) => {
                self.open(&e.message_id, || text_message(e));
                self.append(&e.message_id, "", &e.metadata)?;
            }
            Event::TextMessageContent(e) => self.append(&e.message_id, &e.delta, &e.metadata)?,
            Event::TextMessageEnd(e) => self.append(&e.message_id, "", &e.metadata)?,
            Event::ReasoningMessageStart(e) => {
                let mut message = ReasoningMessage::new(&e.message_id, "");
                message.subagent_run_id.clone_from(&e.subagent_run_id);
                self.open(&e.message_id, || Message::Reasoning(message));
                self.append(&e.message_id, "", &e.metadata)?;
            }
            Event::ReasoningMessageContent(e) => {
                self.append(&e.message_id, &e.delta, &e.metadata)?
            }
            Event::ReasoningMessageEnd(e) => self.append(&e.message_id, "", &e.metadata)?,
            Event::ReasoningEncryptedValue(e) => self.attach_encrypted(e)?,
            Event::ToolCallStart(e) => {
                self.open_call(e);
                self.extend_call(&e.tool_call_id, "", &e.metadata)?;
            }
            Event::ToolCallArgs(e) => self.extend_call(&e.tool_call_id, &e.delta, &e.metadata)?,
            Event::ToolCallEnd(e) => self.extend_call(&e.tool_call_id, "", &e.metadata)?,
            Event::ToolCallResult(e) => self.add_result(e),
            Event::StateSnapshot(e) => self.state.clone_from(&e.snapshot),
            Event::StateDelta(e) => e
                .delta
                .apply(&mut self.state, &mut self.copies, |_| Ok(()))
                .map_err(patch_failed)?,
            Event::MessagesSnapshot(e) => self.restate(self.diff(&e.messages)),
            Event::ActivitySnapshot(e) => self.set_activity(e),
            Event::ActivityDelta(e) => self.patch_activity(e)?,
            Event::TextMessageChunk(_)
            | Event::ToolCallChunk(_)
            | Event::ReasoningMessageChunk(_) => {
                let problem = "chunks must pass through a pipeline first";
                return Err((Notice::WrongTarget, problem.to_owned()));
            }
            _ => self.progress.apply(event),
        }
        Ok(())
    }

    fn start_run(&mut self, echoed: &[Message]) {
        for message in echoed {
            self.open(message.id(), || message.clone());
        }
        self.calls_of_run = HashSet::new();
        self.copies = CopyBudget::default();
        self.prompt = self.messages.last_user_id().cloned();
    }

    fn open(&mut self, id: &MessageId, new: impl FnOnce() -> Message) {
        if self.messages.get(id).is_none() {
            self.add(new());
        }
    }

    fn append(
        &mut self,
        id: &MessageId,
        delta: &str,
        metadata: &Option<Object>,
    ) -> Result<(), Skipped> {
        let message = self.messages.get_mut(id).ok_or_else(|| missing("message", id.as_str()))?;
        match message {
            Message::Developer(m) | Message::System(m) => m.content.push_str(delta),
            Message::Assistant(m) => m.content.get_or_insert_default().push_str(delta),
            Message::Reasoning(m) => m.content.push_str(delta),
            Message::User(m) => m.content.push_text(delta),
            Message::Tool(m) => m.content.push_text(delta),
            Message::Activity(_) => {
                let problem =
                    format!("{} is an activity; give the message its own id", quoted(id.as_str()));
                return Err((Notice::WrongTarget, problem));
            }
        }
        merge(message.metadata_mut(), metadata);
        Ok(())
    }

    fn attach_encrypted(&mut self, event: &ReasoningEncryptedValue) -> Result<(), Skipped> {
        let id = event.entity_id.as_str();
        macro_rules! attach {
            ($holder:expr) => {{
                let holder = $holder;
                holder.encrypted_value = Some(event.encrypted_value.clone());
                holder.encrypted_value_type.clone_from(&event.encrypted_value_type);
            }};
        }
        match event.subtype {
            EncryptedSubtype::ToolCall => attach!(self.call_mut(&id.into())?),
            EncryptedSubtype::Message => match self.messages.get_mut(&id.into()) {
                Some(Message::Developer(m) | Message::System(m)) => attach!(m),
                Some(Message::User(m)) => attach!(m),
                Some(Message::Assistant(m)) => attach!(m),
                Some(Message::Tool(m)) => attach!(m),
                Some(Message::Reasoning(m)) => attach!(m),
                Some(Message::Activity(_)) | None => return Err(missing("message", id)),
            },
        }
        Ok(())
    }
}

fn text_message(start: &TextMessageStart) -> Message {
    macro_rules! named {
        ($message:expr) => {{
            let mut message = $message;
            message.name.clone_from(&start.name);
            message.subagent_run_id.clone_from(&start.subagent_run_id);
            message
        }};
    }
    let id = &start.message_id;
    match start.role.unwrap_or_default() {
        TextRole::Developer => Message::Developer(named!(InstructionMessage::new(id, ""))),
        TextRole::System => Message::System(named!(InstructionMessage::new(id, ""))),
        TextRole::Assistant => Message::Assistant(named!(AssistantMessage::new(id))),
        TextRole::User => Message::User(named!(UserMessage::new(id, ""))),
    }
}

/// Merges by top-level key. The later value wins.
fn merge(held: &mut Option<Object>, later: &Option<Object>) {
    if let Some(later) = later {
        held.get_or_insert_default().extend(later.clone());
    }
}

/// Why an event had no effect.
type Skipped = (Notice, String);

fn missing(noun: &str, id: &str) -> Skipped {
    (Notice::MissingTarget, format!("there is no {noun} {}", quoted(id)))
}

fn patch_failed(problem: String) -> Skipped {
    (Notice::PatchFailed, format!("{problem}; the earlier value stands until the next snapshot"))
}
