//! New ids for messages whose own ids are taken.

use std::collections::HashMap;

use super::Conversation;
use crate::event::{EncryptedSubtype, TextRole};
use crate::violation::quoted;
use crate::warning::{Notice, Warnings};
use crate::{Event, Message, MessageId, RunAgentInput, RunOutcome, Warning};

/// Keeps a new answer out of an old message, when a producer uses the old one's id again. Many
/// number their messages afresh in each run, as `txt-0`.
///
/// A run goes on with a message of its own, or of its turn if it resumes after an interrupt. Any
/// other answer or thought under a held id gets a suffix. Use one for each stream, between its
/// [`Pipeline`](crate::Pipeline) and the [`Conversation`], and store the renamed events.
///
/// ```
/// use countersign_protocol::event::{RunStarted, TextMessageStart};
/// use countersign_protocol::{Conversation, Event, Message, Renamer};
///
/// let mut conversation = Conversation::new();
/// conversation.push(Message::assistant("txt-0", "An old answer"));
/// let mut renamer = Renamer::default();
/// for mut event in [Event::from(RunStarted::new("t", "r")), TextMessageStart::new("txt-0").into()] {
///     renamer.rename(&mut event, &conversation);
///     conversation.apply(&event);
/// }
/// assert_eq!(conversation.messages()[1].id().as_str(), "txt-0~1");
/// ```
#[derive(Debug, Default)]
pub struct Renamer {
    /// Whether the next run answers an interrupt.
    resumes: bool,
    /// The last message from before this run, unless it resumes.
    last_finished: Option<MessageId>,
    /// For each [`Kind`], the new ids by the producer's.
    renamed: [HashMap<MessageId, MessageId>; 2],
    warnings: Warnings,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Answer,
    Thought,
}

impl Renamer {
    /// A renamer for the stream that answers this input.
    pub fn new(input: &RunAgentInput) -> Self {
        Self { resumes: input.resume.iter().flatten().next().is_some(), ..Self::default() }
    }

    /// Changes the ids in an event that is about to be applied to `held`.
    pub fn rename(&mut self, event: &mut Event, held: &Conversation) -> Option<Warning> {
        match event {
            Event::TextMessageContent(e) => self.follow(Kind::Answer, &mut e.message_id),
            Event::TextMessageEnd(e) => self.follow(Kind::Answer, &mut e.message_id),
            Event::ReasoningMessageContent(e) => self.follow(Kind::Thought, &mut e.message_id),
            Event::ReasoningMessageEnd(e) => self.follow(Kind::Thought, &mut e.message_id),
            Event::TextMessageStart(e) if e.role.unwrap_or_default() == TextRole::Assistant => {
                return self.open(Kind::Answer, &mut e.message_id, held);
            }
            Event::TextMessageStart(e) => self.follow(Kind::Answer, &mut e.message_id),
            Event::ReasoningMessageStart(e) => {
                return self.open(Kind::Thought, &mut e.message_id, held);
            }
            Event::ToolCallStart(e) => {
                self.follow(Kind::Answer, e.parent_message_id.as_mut()?);
                let parent =
                    e.parent_message_id.take_if(|parent| self.is_finished(parent, held))?;
                return self.warn(&parent, "/parentMessageId");
            }
            Event::SubagentStarted(e) => self.follow(Kind::Answer, e.parent_message_id.as_mut()?),
            Event::ReasoningEncryptedValue(e) if e.subtype == EncryptedSubtype::Message => {
                let mut id = MessageId::from(e.entity_id.as_str());
                self.follow(Kind::Thought, &mut id);
                if held.message(&id).and_then(Kind::of) != Some(Kind::Thought) {
                    self.follow(Kind::Answer, &mut id);
                }
                e.entity_id = id.to_string();
            }
            Event::MessagesSnapshot(e) => {
                for message in last_prompt(&e.messages).map(|at| &mut e.messages[at..])? {
                    if let Some(kind) = Kind::of(message) {
                        self.follow(kind, message.id_mut());
                    }
                }
            }
            Event::RunStarted(_) => self.start_run(held),
            Event::RunFinished(e) => {
                self.resumes = matches!(e.outcome, Some(RunOutcome::Interrupt { .. }));
            }
            _ => {}
        }
        None
    }

    fn start_run(&mut self, held: &Conversation) {
        let messages = held.messages();
        self.renamed = Default::default();
        self.last_finished = messages.last().filter(|_| !self.resumes).map(|it| it.id().clone());
        if !std::mem::take(&mut self.resumes) {
            return;
        }
        for message in &messages[last_prompt(messages).unwrap_or(0)..] {
            let own = message.id().as_str().rsplit_once('~').map(|(own, _)| own.into());
            if let Some((kind, own)) = Kind::of(message).zip(own)
                && held.message(&own).is_some()
            {
                self.renamed[kind as usize].insert(own, message.id().clone());
            }
        }
    }

    fn open(&mut self, kind: Kind, id: &mut MessageId, held: &Conversation) -> Option<Warning> {
        let own = id.clone();
        self.follow(kind, id);
        if Kind::of(held.message(id)?) == Some(kind) && !self.is_finished(id, held) {
            return None;
        }
        *id = held.messages.unused_id(own.as_str());
        self.renamed[kind as usize].insert(own.clone(), id.clone());
        self.warn(&own, "/messageId")
    }

    /// An empty map hashes nothing, so this costs a delta next to nothing.
    fn follow(&self, kind: Kind, id: &mut MessageId) {
        if let Some(new) = self.renamed[kind as usize].get(id) {
            id.clone_from(new);
        }
    }

    fn is_finished(&self, id: &MessageId, held: &Conversation) -> bool {
        let bounds = [&self.last_finished, &held.prompt].into_iter().flatten();
        let end = bounds.filter_map(|bound| held.position(bound)).max();
        held.position(id).is_some_and(|at| Some(at) <= end)
    }

    fn warn(&mut self, id: &MessageId, pointer: &str) -> Option<Warning> {
        let message = format!(
            "the id {} already names another message, so a new one was begun; give each its own id",
            quoted(id.as_str())
        );
        self.warnings.push(Warning::new(Notice::ReusedId, message).at(pointer));
        self.warnings.take().pop()
    }
}

impl Kind {
    fn of(message: &Message) -> Option<Self> {
        match message {
            Message::Assistant(_) => Some(Self::Answer),
            Message::Reasoning(_) => Some(Self::Thought),
            _ => None,
        }
    }
}

fn last_prompt(messages: &[Message]) -> Option<usize> {
    messages.iter().rposition(|message| matches!(message, Message::User(_)))
}
