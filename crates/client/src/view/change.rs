//! The edits that keep a snapshot up to date. They are plain enough to apply in any language.

use std::sync::Arc;

use countersign_protocol::{Message, Patch, Step, Subagent, TokenUsage};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Branch, Call, Card, Correction, Fork, Interrupt, Part, Queued, Snapshot, Status};

/// An edit to a [`Snapshot`]. `message` and `part` are positions in its `messages` and `parts`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "kebab-case", rename_all_fields = "camelCase")]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant says what its fields are")]
pub enum Change {
    /// Replace it whole. The reader had fallen behind.
    Snapshot { snapshot: Box<Snapshot> },
    /// Add `delta` to the message's `content`, the part's `text` and `turn.text`.
    Text { message: usize, part: usize, delta: String },
    /// Add `delta` to the message's `content` and the part's `text`.
    Reasoning { message: usize, part: usize, delta: String },
    /// Add `delta` to the arguments of the message's call at position `call`. If `arguments` is
    /// present, it replaces the part's.
    Arguments {
        message: usize,
        call: usize,
        part: usize,
        delta: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        arguments: Option<Arc<Value>>,
    },
    /// Patch the `content` of the message, and of the part.
    Activity { message: usize, part: usize, patch: Patch },
    /// Patch `state`.
    StatePatch { patch: Patch },
    /// Replace `state`.
    State { state: Value },
    /// Splice `messages`.
    Messages(Splice<Message>),
    /// Splice `parts`.
    Parts(Splice<Part>),
    /// Splice `cards`.
    Cards(Splice<Card>),
    /// Splice `queue`.
    Queue(Splice<Queued>),
    /// Splice `branches`.
    Branches(Splice<Branch>),
    /// Splice `forks`.
    Forks(Splice<Fork>),
    /// Splice `turn.usage`.
    TurnUsage(Splice<TokenUsage>),
    /// Replace `turn.output`, or with none, remove it.
    Output {
        #[serde(
            default,
            deserialize_with = "super::present",
            skip_serializing_if = "Option::is_none"
        )]
        output: Option<Value>,
    },
    /// Replace `turn.correction`, or with none, remove it.
    Correction {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        correction: Option<Correction>,
    },
    /// Splice `turn.calls`.
    Calls(Splice<Call>),
    /// Splice `turn.interrupts`.
    Interrupts(Splice<Interrupt>),
    /// Splice `steps`.
    Steps(Splice<Step>),
    /// Splice `subagents`.
    Subagents(Splice<Subagent>),
    /// Splice `usage`.
    Usage(Splice<TokenUsage>),
    /// Replace `title`.
    Title { title: String },
    /// Add `text` to `turn.text`, or with `replace`, put it in its place.
    TurnText { text: String, replace: bool },
    /// Replace `turn.status` and `turn.error`.
    Status(Status),
}

/// Takes `remove` items out of a list at position `at`, and puts `insert` in their place.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(inline)]
pub struct Splice<T> {
    /// The first position that changes.
    pub at: usize,
    /// How many items go.
    pub remove: usize,
    /// The items that come.
    pub insert: Vec<T>,
}

/// An update does not fit the snapshot that it was applied to.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("the update does not fit this snapshot; subscribe again, and apply every update in order")]
pub struct Mismatch;

impl Change {
    /// The changes from `old` to `new`, but for the state. The status comes last, so that a reader
    /// who waits for it has all the rest.
    pub(crate) fn between(old: &Snapshot, new: &Snapshot) -> impl Iterator<Item = Self> + use<> {
        let (was, turn) = (&old.turn, &new.turn);
        let changes = [
            (old.title != new.title).then(|| Self::Title { title: new.title.clone() }),
            Splice::between(&old.messages, &new.messages).map(Self::Messages),
            Splice::between(&old.parts, &new.parts).map(Self::Parts),
            Splice::between(&old.steps, &new.steps).map(Self::Steps),
            Splice::between(&old.subagents, &new.subagents).map(Self::Subagents),
            Splice::between(&old.usage, &new.usage).map(Self::Usage),
            Splice::between(&old.queue, &new.queue).map(Self::Queue),
            Splice::between(&old.branches, &new.branches).map(Self::Branches),
            Splice::between(&old.forks, &new.forks).map(Self::Forks),
            Splice::between(&was.usage, &turn.usage).map(Self::TurnUsage),
            (was.output != turn.output).then(|| Self::Output { output: turn.output.clone() }),
            (was.correction != turn.correction)
                .then(|| Self::Correction { correction: turn.correction.clone() }),
            Splice::between(&was.calls, &turn.calls).map(Self::Calls),
            Splice::between(&was.interrupts, &turn.interrupts).map(Self::Interrupts),
            Splice::between(&old.cards, &new.cards).map(Self::Cards),
            match turn.text.strip_prefix(&was.text) {
                Some("") => None,
                Some(more) => Some(Self::TurnText { text: more.into(), replace: false }),
                None => Some(Self::TurnText { text: turn.text.clone(), replace: true }),
            },
            (was.status != turn.status).then(|| Self::Status(turn.status.clone())),
        ];
        changes.into_iter().flatten()
    }

    /// `None` if it does not fit, and then nothing has changed.
    pub(crate) fn apply(&self, to: &mut Snapshot) -> Option<()> {
        match self {
            Self::Snapshot { snapshot } => to.clone_from(snapshot),
            Self::Text { message, part, delta } => match to.pair(*message, *part)? {
                (Message::Assistant(message), Part::Text { text, .. }) => {
                    message.content.as_mut()?.push_str(delta);
                    text.push_str(delta);
                    to.turn.text.push_str(delta);
                }
                _ => return None,
            },
            Self::Reasoning { message, part, delta } => match to.pair(*message, *part)? {
                (Message::Reasoning(message), Part::Reasoning { text, .. }) => {
                    message.content.push_str(delta);
                    text.push_str(delta);
                }
                _ => return None,
            },
            Self::Arguments { message, call, part, delta, arguments } => {
                let (Message::Assistant(holder), Part::Call(part)) = to.pair(*message, *part)?
                else {
                    return None;
                };
                holder.tool_calls.as_mut()?.get_mut(*call)?.function.arguments.push_str(delta);
                part.arguments = arguments.clone().or(part.arguments.take());
            }
            Self::Activity { message, part, patch } => {
                let (Message::Activity(message), Part::Activity { content, .. }) =
                    to.pair(*message, *part)?
                else {
                    return None;
                };
                patch.apply_to(content).ok()?;
                if !content.is_object() {
                    *content = message.content.clone().into();
                    return None;
                }
                let mut own = Value::Object(std::mem::take(&mut message.content));
                patch.apply_to(&mut own).ok()?;
                message.content = std::mem::take(own.as_object_mut()?);
            }
            Self::StatePatch { patch } => patch.apply_to(&mut to.state).ok()?,
            Self::State { state } => to.state.clone_from(state),
            Self::Messages(splice) => splice.apply(&mut to.messages)?,
            Self::Parts(splice) => splice.apply(&mut to.parts)?,
            Self::Cards(splice) => splice.apply(&mut to.cards)?,
            Self::Queue(splice) => splice.apply(&mut to.queue)?,
            Self::Branches(splice) => splice.apply(&mut to.branches)?,
            Self::Forks(splice) => splice.apply(&mut to.forks)?,
            Self::TurnUsage(splice) => splice.apply(&mut to.turn.usage)?,
            Self::Output { output } => to.turn.output.clone_from(output),
            Self::Correction { correction } => to.turn.correction.clone_from(correction),
            Self::Calls(splice) => splice.apply(&mut to.turn.calls)?,
            Self::Interrupts(splice) => splice.apply(&mut to.turn.interrupts)?,
            Self::Steps(splice) => splice.apply(&mut to.steps)?,
            Self::Subagents(splice) => splice.apply(&mut to.subagents)?,
            Self::Usage(splice) => splice.apply(&mut to.usage)?,
            Self::Title { title } => to.title.clone_from(title),
            Self::TurnText { text, replace: true } => to.turn.text.clone_from(text),
            Self::TurnText { text, replace: false } => to.turn.text.push_str(text),
            Self::Status(status) => to.turn.status.clone_from(status),
        }
        Some(())
    }

    /// Takes in `next` if it only continues this delta, and gives the bytes that this added.
    pub(crate) fn join(&mut self, next: &Self) -> Option<usize> {
        let (text, more) = match (self, next) {
            (Self::Text { part, delta, .. }, Self::Text { part: same, delta: more, .. })
            | (
                Self::Reasoning { part, delta, .. },
                Self::Reasoning { part: same, delta: more, .. },
            ) if part == same => (delta, more),
            (
                Self::Arguments { part, delta, arguments, .. },
                Self::Arguments { part: same, delta: more, arguments: later, .. },
            ) if part == same => {
                *arguments = later.clone().or(arguments.take());
                (delta, more)
            }
            _ => return None,
        };
        text.push_str(more);
        Some(more.len())
    }
}

impl<T: Clone + PartialEq> Splice<T> {
    fn between(old: &[T], new: &[T]) -> Option<Self> {
        let at = old.iter().zip(new).take_while(|(a, b)| a == b).count();
        let (old, new) = (&old[at..], &new[at..]);
        let same_end = old.iter().rev().zip(new.iter().rev()).take_while(|(a, b)| a == b).count();
        let (remove, insert) = (old.len() - same_end, new[..new.len() - same_end].to_vec());
        (remove > 0 || !insert.is_empty()).then_some(Self { at, remove, insert })
    }

    fn apply(&self, list: &mut Vec<T>) -> Option<()> {
        let end = self.at.checked_add(self.remove).filter(|end| *end <= list.len())?;
        list.splice(self.at..end, self.insert.iter().cloned());
        Some(())
    }
}

impl Snapshot {
    fn pair(&mut self, message: usize, part: usize) -> Option<(&mut Message, &mut Part)> {
        self.messages.get_mut(message).zip(self.parts.get_mut(part))
    }
}
