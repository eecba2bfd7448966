//! What a stream has changed and the journal does not have yet. Only the change is kept, however
//! much the agent repeats.

use std::sync::Arc;
use std::time::Duration;

use countersign_protocol::event::{RunStarted, StateDelta, StateSnapshot};
use countersign_protocol::{Conversation, Event, MessagesDiff, Patch, RunAgentInput};
use serde_json::Value;

use super::Effect;
use crate::Update;
use crate::bridge::{is_model_run, mark_as_model_run};
use crate::deltas::join;
use crate::journal::Entry;
use crate::size::json_size;

/// A run that closes no message must not pile its events up.
const MOST_BYTES: usize = 4 << 20;

/// What has been shown is saved within a quarter of the time that its stream has taken so far, and
/// within these bounds. So a crash loses little of a reply, and a long one makes few records.
const SHORTEST_WAIT: Duration = Duration::from_millis(100);
const LONGEST_WAIT: Duration = Duration::from_secs(2);

#[derive(Default)]
pub(super) struct Unsaved {
    entries: Vec<Entry>,
    bytes: usize,
    /// When the entries are to be saved, if nothing saves them sooner.
    pub(super) due: Option<Duration>,
    /// The shared state as last kept, and its size, once a far smaller snapshot has replaced it.
    /// LangGraph sends one step's part of the state, and then all of it again.
    base: Option<(Value, usize)>,
}

/// How an event is to be kept, if the conversation admits it.
pub(super) enum Keep {
    Nothing,
    Event,
    Instead(Arc<Event>),
    Restated(MessagesDiff),
    /// A snapshot of the state, as a patch if it can be one.
    State(Option<Patch>),
    /// A snapshot of a part of this state, which has this size.
    PartOf(Value, usize),
}

impl Unsaved {
    /// Call this before the event is applied.
    pub(super) fn plan(&self, event: &Event, held: &Conversation) -> Keep {
        match event {
            Event::Raw(_) | Event::Custom(_) => Keep::Nothing,
            Event::StateDelta(_) if self.base.is_some() => Keep::Nothing,
            Event::RunStarted(started) => {
                Keep::Instead(without_known_messages(started, held).into())
            }
            Event::MessagesSnapshot(it) => Keep::Restated(held.diff(&it.messages)),
            Event::StateSnapshot(StateSnapshot { snapshot, .. }) => {
                let (base, size) = match &self.base {
                    Some((base, size)) => (base, *size),
                    None => (held.state(), json_size(held.state())),
                };
                match json_size(snapshot) < size / 2 {
                    true if self.base.is_some() => Keep::Nothing,
                    true => Keep::PartOf(base.clone(), size),
                    false => Keep::State(Patch::between(base, snapshot)),
                }
            }
            _ => Keep::Event,
        }
    }

    /// Gives the effect that tells the application of the event.
    pub(super) fn keep(&mut self, event: Event, keep: Keep) -> Effect {
        if let Keep::State(_) = keep {
            self.base = None;
        }
        match keep {
            Keep::Nothing => {}
            Keep::Event | Keep::State(None) => return self.keep_whole(event),
            Keep::Instead(shorter) => self.push(shorter),
            Keep::State(Some(patch)) => self.push_patch(patch),
            Keep::PartOf(base, size) => self.base = Some((base, size)),
            Keep::Restated(diff) => {
                self.bytes += json_size(&diff);
                self.entries.push(Entry::Restated(diff));
            }
        }
        Effect::Notify(Update::Event(event))
    }

    /// Keeps the state as it is, since no fuller snapshot is coming.
    pub(super) fn settle_state(&mut self, state: &Value) {
        match self.base.take().map(|(base, _)| Patch::between(&base, state)) {
            Some(Some(patch)) => self.push_patch(patch),
            Some(None) => self.push(Arc::new(StateSnapshot::new(state.clone()).into())),
            None => {}
        }
    }

    pub(super) fn plan_save(&mut self, now: Duration, stream_age: Duration) {
        if self.due.is_none() && !self.entries.is_empty() {
            self.due =
                Some(now.saturating_add((stream_age / 4).clamp(SHORTEST_WAIT, LONGEST_WAIT)));
        }
    }

    pub(super) fn is_full(&self) -> bool {
        self.bytes > MOST_BYTES
    }

    pub(super) fn take(&mut self) -> Vec<Entry> {
        (self.bytes, self.due) = (0, None);
        std::mem::take(&mut self.entries)
    }

    fn keep_whole(&mut self, mut event: Event) -> Effect {
        if let Some(Entry::Events(events)) = self.entries.last_mut()
            && let Some(last) = events.last_mut().filter(|last| last.name() == event.name())
            && join(Arc::make_mut(last), &event).is_some()
        {
            return Effect::Notify(Update::Event(event));
        }
        let Some(raw) = event.raw_event_mut().take() else {
            let shared = Arc::new(event);
            self.push(shared.clone());
            return Effect::NotifyShared(shared);
        };
        self.push(event.clone().into());
        *event.raw_event_mut() = Some(raw);
        Effect::Notify(Update::Event(event))
    }

    fn push_patch(&mut self, patch: Patch) {
        if patch != Patch::default() {
            self.push(Arc::new(StateDelta::new(patch).into()));
        }
    }

    fn push(&mut self, event: Arc<Event>) {
        self.bytes += event.footprint();
        match self.entries.last_mut() {
            Some(Entry::Events(events)) => events.push(event),
            _ => self.entries.push(Entry::Events(vec![event])),
        }
    }
}

/// An agent may echo the whole history with each run.
fn without_known_messages(started: &RunStarted, held: &Conversation) -> Event {
    let echoed = started.input.iter().flat_map(|input| &input.messages);
    let new = Vec::from_iter(echoed.filter(|it| held.message(it.id()).is_none()).cloned());
    let mut kept = RunStarted::new(&started.thread_id, &started.run_id);
    kept.protocol_version.clone_from(&started.protocol_version);
    if is_model_run(started) {
        mark_as_model_run(&mut kept);
    }
    if new.is_empty() {
        return kept.into();
    }
    kept.input(RunAgentInput::new(&started.thread_id, &started.run_id, new)).into()
}
