//! Tells subscribers what happens, and keeps the law of a subscription.
//!
//! There is one snapshot here, and it changes only by the changes that subscribers are sent. So what
//! they build is that snapshot. A delta is passed on at once. After anything else the snapshot is
//! stale, until it is compared with the thread's own.

use std::sync::{Arc, Mutex};

use countersign_protocol::{Event, Message, MessageId};

use super::subscriber::{SharedView, Subscriber};
use crate::portable::lock;
use crate::thread::Thread;
use crate::view::{parse_partial, parsed_length};
use crate::{CallStage, Change, Part, Snapshot, Status, Subscription, Update};

#[derive(Default)]
pub(super) struct Publisher {
    /// Those who take the updates as they happen, and hold no snapshot.
    listeners: Vec<Subscriber>,
    subscribers: Vec<Subscriber>,
    /// Present while there are subscribers.
    view: Option<SharedView>,
    /// How many inputs the snapshot has missed.
    missed: usize,
    /// The most bytes that wait for one reader.
    pub(super) limit: usize,
}

impl Publisher {
    pub(super) fn listen(&mut self, listener: Subscriber) {
        self.listeners.push(listener);
    }

    pub(super) fn subscribe(&mut self, thread: &Thread) -> Subscription {
        self.refresh(thread);
        let view = self.view.get_or_insert_with(|| Arc::new(Mutex::new(thread.snapshot())));
        let (subscriber, updates) = Subscriber::of_view(view.clone());
        self.subscribers.push(subscriber);
        let snapshot = lock(view).clone();
        Subscription { snapshot, updates }
    }

    /// `thread` has already taken what the update tells of.
    pub(super) fn publish(&mut self, update: Update, thread: Option<&Thread>) {
        self.listeners.retain(|listener| !listener.is_closed());
        self.subscribers.retain(|subscriber| !subscriber.is_closed());
        self.view.take_if(|_| self.subscribers.is_empty());
        match (&update, thread) {
            _ if self.view.is_none() => {}
            (Update::Event(event), Some(thread)) => self.follow(event, thread),
            (Update::Notice(_) | Update::Progress { .. } | Update::Warning(_), _) => {
                // A warning may say that the thread skipped the event before it.
                self.missed += usize::from(matches!(update, Update::Warning(_)));
                send_to_all(&self.subscribers, update.clone(), self.limit);
            }
            (Update::Status(status @ Status::Failed(_)), None) => {
                self.change(Change::Status(status.clone()));
                self.mark_stale();
            }
            _ => self.mark_stale(),
        }
        send_to_all(&self.listeners, update, self.limit);
    }

    pub(super) fn mark_stale(&mut self) {
        self.missed += 1;
    }

    /// Refreshing costs as much as the thread is long, so a stream that never pauses gets it only
    /// as often as its own length pays for.
    pub(super) fn is_far_behind(&self) -> bool {
        self.view.as_ref().is_some_and(|view| self.missed > lock(view).messages.len())
    }

    pub(super) fn refresh(&mut self, thread: &Thread) {
        let is_stale = std::mem::take(&mut self.missed) > 0;
        let Some(view) = self.view.as_ref().filter(|_| is_stale) else { return };
        let (old, state) = (lock(view), thread.shared_state());
        let state = (old.state != *state).then(|| Change::State { state: state.clone() });
        let changes =
            state.into_iter().chain(Change::between(&old, &thread.snapshot_without_state()));
        drop(old);
        changes.for_each(|change| self.change(change));
    }

    fn follow(&mut self, event: &Event, thread: &Thread) {
        let view = self.view.as_ref().filter(|_| self.missed == 0);
        match view.and_then(|view| as_change(event, &lock(view), thread)) {
            Some(change) => self.change(change),
            None if matches!(event, Event::Raw(_) | Event::Custom(_)) => {}
            None => self.mark_stale(),
        }
    }

    fn change(&mut self, change: Change) {
        let Some(view) = &self.view else { return };
        // Held to the end, so that a reader who copies the snapshot cannot also get this change.
        let mut view = lock(view);
        match change.apply(&mut view) {
            Some(()) => send_to_all(&self.subscribers, Update::Change(change), self.limit),
            None => self.missed += 1,
        }
    }
}

fn send_to_all(readers: &[Subscriber], update: Update, limit: usize) {
    for (reader, update) in readers.iter().zip(std::iter::repeat_n(update, readers.len())) {
        reader.send(update, limit);
    }
}

/// The whole effect of a delta, where that is sure.
fn as_change(event: &Event, view: &Snapshot, thread: &Thread) -> Option<Change> {
    // What streams is nearly always last.
    let place = |id: &MessageId, is_wanted: &dyn Fn(&Part) -> bool| {
        let part =
            view.parts.iter().rposition(|part| part.message_id() == id && is_wanted(part))?;
        Some((view.messages.iter().rposition(|message| message.id() == id)?, part))
    };
    Some(match event {
        Event::TextMessageContent(it) if it.metadata.is_none() => {
            let (message, part) = place(&it.message_id, &|part| matches!(part, Part::Text { .. }))?;
            let only_adds_delta = thread.turn_text().len() == view.turn.text.len() + it.delta.len();
            only_adds_delta.then(|| Change::Text { message, part, delta: it.delta.clone() })?
        }
        Event::ReasoningMessageContent(it) if it.metadata.is_none() => {
            let (message, part) = place(&it.message_id, &|_| true)?;
            Change::Reasoning { message, part, delta: it.delta.clone() }
        }
        Event::ToolCallArgs(it) if it.metadata.is_none() => {
            let id = &it.tool_call_id;
            let is_it = |part: &Part| matches!(part, Part::Call(call) if call.id == *id);
            let (message, part) = place(thread.holder_of(id)?, &is_it)?;
            let Part::Call(shown) = &view.parts[part] else { return None };
            let calls = view.messages[message].tool_calls();
            let call = calls.iter().rposition(|call| call.id == *id)?;
            let before = &calls[call].function.arguments;
            let is_due =
                parsed_length(before.len()) != parsed_length(before.len() + it.delta.len());
            let parsed = is_due.then(|| parse_partial(&[before, it.delta.as_str()].concat()));
            let arguments = match parsed {
                _ if shown.stage != CallStage::Streaming => return None,
                Some(None) if shown.arguments.is_some() => return None,
                parsed => {
                    parsed.flatten().map(Arc::new).filter(|it| shown.arguments.as_ref() != Some(it))
                }
            };
            Change::Arguments { message, call, part, delta: it.delta.clone(), arguments }
        }
        Event::ActivityDelta(it) if it.metadata.is_none() => {
            let (message, part) = place(&it.message_id, &|_| true)?;
            let Message::Activity(held) = &view.messages[message] else { return None };
            let keeps_type = held.activity_type == it.activity_type;
            keeps_type.then(|| Change::Activity { message, part, patch: it.patch.clone() })?
        }
        Event::StateDelta(it) => Change::StatePatch { patch: it.delta.clone() },
        _ => return None,
    })
}
