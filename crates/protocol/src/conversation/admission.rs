//! The limits on what a conversation accumulates.

use super::Conversation;
use crate::limits::footprint::{self, ITEM};
use crate::patch::Overrun;
use crate::violation::Fault;
use crate::{Event, Limit, Limits, Message, MessageId, Violation, Warning};

/// What may still be added before the state and the history are measured again. Events only ever
/// use it up, so one that replaces data costs no walk over that data.
#[derive(Debug, Clone, Default)]
pub(super) struct Room {
    under: Option<Limits>,
    state: usize,
    history: usize,
}

impl Room {
    /// Something was added that was not counted.
    pub(super) fn forget(&mut self) {
        (self.state, self.history) = (0, 0);
    }

    fn of(&mut self, limit: Limit) -> &mut usize {
        if limit == Limit::State { &mut self.state } else { &mut self.history }
    }
}

impl Conversation {
    /// Like [`apply`](Self::apply), for an event from a peer.
    ///
    /// # Errors
    /// The event would take the conversation past a limit. It has then had no effect.
    pub fn admit(&mut self, event: &Event, limits: &Limits) -> Result<Option<Warning>, Violation> {
        self.make_room(event, limits)?;
        match event {
            Event::StateDelta(_) => self.admit_patch(event, Limit::State, limits),
            Event::ActivityDelta(_) => self.admit_patch(event, Limit::History, limits),
            _ => Ok(self.reduce(event)),
        }
    }

    /// Like [`admit`](Self::admit), and keeps a snapshot of the state instead of copying it.
    ///
    /// # Errors
    /// The event would take the conversation past a limit. It has then had no effect.
    pub fn admit_owned(
        &mut self,
        event: Event,
        limits: &Limits,
    ) -> Result<Option<Warning>, Violation> {
        if !matches!(event, Event::StateSnapshot(_)) {
            return self.admit(&event, limits);
        }
        self.make_room(&event, limits)?;
        if let Event::StateSnapshot(event) = event {
            self.state = event.snapshot;
        }
        Ok(None)
    }

    fn make_room(&mut self, event: &Event, limits: &Limits) -> Result<(), Violation> {
        if self.room.under.as_ref() != Some(limits) {
            self.room = Room { under: Some(limits.clone()), ..Room::default() };
        }
        let is_new = |id: &MessageId| usize::from(self.message(id).is_none());
        let notes = footprint::of_metadata(event.metadata());
        let (messages, bytes) = match event {
            Event::TextMessageContent(e) => (0, e.delta.len() + notes),
            Event::ReasoningMessageContent(e) => (0, e.delta.len() + notes),
            Event::ToolCallArgs(e) => (0, e.delta.len() + notes),
            Event::StateDelta(e) => return self.charge(Limit::State, e.delta.footprint(), limits),
            Event::StateSnapshot(e) => {
                let bytes = footprint::of_value(&e.snapshot);
                limits.check(Limit::State, bytes, subject(Limit::State))?;
                self.room.state = limits.get(Limit::State) - bytes;
                return Ok(());
            }
            Event::MessagesSnapshot(e) => {
                let bytes = e.messages.iter().map(footprint::of_message).sum();
                limits.check(Limit::Messages, e.messages.len(), subject(Limit::Messages))?;
                limits.check(Limit::History, bytes, subject(Limit::History))?;
                self.room.history = self.room.history.saturating_sub(bytes);
                return Ok(());
            }
            Event::RunStarted(e) => {
                let echoed = e.input.iter().flat_map(|input| &input.messages);
                let new = echoed.filter(|message| self.message(message.id()).is_none());
                new.fold((0, 0), |(n, bytes), m| (n + 1, bytes + footprint::of_message(m)))
            }
            Event::TextMessageStart(e) => (is_new(&e.message_id), event.footprint()),
            Event::ReasoningMessageStart(e) => (is_new(&e.message_id), event.footprint()),
            Event::ActivitySnapshot(e) => (is_new(&e.message_id), event.footprint()),
            Event::ToolCallResult(_) => (1, event.footprint()),
            Event::ToolCallStart(e) => {
                let parent = e.parent_message_id.as_ref().and_then(|id| self.message(id));
                let is_held = matches!(parent, Some(Message::Assistant(_)));
                (usize::from(!is_held), ITEM + event.footprint())
            }
            Event::TextMessageEnd(_) | Event::ReasoningMessageEnd(_) | Event::ToolCallEnd(_) => {
                (0, notes)
            }
            Event::RunFinished(e) if e.usage.is_none() => return Ok(()),
            Event::RunError(e) if e.usage.is_none() => return Ok(()),
            Event::Raw(_) | Event::Custom(_) => return Ok(()),
            _ => (0, event.footprint()),
        };
        if messages > 0 {
            let count = self.messages().len() + messages;
            limits.check(Limit::Messages, count, subject(Limit::Messages))?;
        }
        self.charge(Limit::History, bytes, limits)
    }

    /// What `copy` operations make is known only as they run.
    fn admit_patch(
        &mut self,
        event: &Event,
        limit: Limit,
        limits: &Limits,
    ) -> Result<Option<Warning>, Violation> {
        let before = self.copies.clone();
        for is_measured in [false, true] {
            self.copies.room = Some(*self.room.of(limit));
            let warning = self.reduce(event);
            let left = self.copies.room.take().unwrap_or_default();
            match (self.copies.overrun.take(), warning) {
                (Some(Overrun::Room), _) if is_measured => {}
                (Some(Overrun::Room), _) => self.measure(limit, 0, limits)?,
                (Some(Overrun::Fixed(problem)), _) => {
                    let message = format!("{problem}, which cannot be raised; send a snapshot");
                    return Err(Violation::new(Fault::Limit, message));
                }
                (None, warning) => {
                    *self.room.of(limit) = left;
                    return Ok(warning);
                }
            }
            self.copies = before.clone();
        }
        Err(limits.refusal(limit, subject(limit)))
    }

    fn charge(&mut self, limit: Limit, bytes: usize, limits: &Limits) -> Result<(), Violation> {
        match self.room.of(limit).checked_sub(bytes) {
            Some(left) => *self.room.of(limit) = left,
            None => self.measure(limit, bytes, limits)?,
        }
        Ok(())
    }

    fn measure(&mut self, limit: Limit, adding: usize, limits: &Limits) -> Result<(), Violation> {
        let held = match limit {
            Limit::State => footprint::of_value(&self.state),
            _ => {
                let messages = self.messages().iter().map(footprint::of_message);
                messages.sum::<usize>() + self.progress.footprint()
            }
        };
        limits.check(limit, held + adding, subject(limit))?;
        // Without this slack, every event just under the limit would cost a walk.
        let most = limits.get(limit);
        *self.room.of(limit) = (most - held - adding).max(most / 16);
        Ok(())
    }
}

fn subject(limit: Limit) -> &'static str {
    if limit == Limit::State { "the shared state" } else { "the conversation" }
}
