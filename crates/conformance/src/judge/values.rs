//! Whether deltas apply to the state and activities that a consumer would hold.

use std::collections::HashSet;

use countersign::protocol::event::{ActivityDelta, MessagesSnapshot, StateDelta, StateSnapshot};
use countersign::protocol::{
    Conversation, Event, Message, MessageId, Position, RunAgentInput, RunId,
};

use crate::findings::Breach;

#[derive(Debug, Default)]
pub(super) struct Values {
    /// It is given no text, so it holds only the state and the activities.
    held: Conversation,
    baseline: Baseline,
    requested: Option<RunId>,
    /// A replayed run began from an older state than the request's.
    is_replay: bool,
    /// The activities whose content is unsure until their next snapshot.
    diverged: HashSet<MessageId>,
    /// An activity may have been made where we could not see it.
    may_have_missed: bool,
}

/// Where the state that is held came from.
#[derive(Debug, Default, Clone, Copy)]
enum Baseline {
    #[default]
    Unknown,
    Request,
    Snapshot(Position),
}

impl Values {
    pub(super) fn expect(&mut self, input: &RunAgentInput) {
        if let Some(state) = &input.state {
            self.held.apply(&StateSnapshot::new(state.clone()).into());
        }
        self.baseline = Baseline::Request;
        self.requested = Some(input.run_id.clone());
        // Requests hold no activities, so an earlier turn may have made some.
        self.may_have_missed = input.messages.iter().any(|m| matches!(m, Message::Assistant(_)));
    }

    pub(super) fn distrust_state(&mut self) {
        self.baseline = Baseline::Unknown;
    }

    pub(super) fn distrust_activities(&mut self) {
        self.may_have_missed = true;
    }

    pub(super) fn check(&mut self, event: &Event, now: Position, found: &mut Vec<Breach>) {
        match event {
            Event::StateSnapshot(_) => {
                self.held.apply(event);
                self.baseline = Baseline::Snapshot(now);
            }
            Event::StateDelta(_) => found.extend(self.patch_state(event)),
            Event::ActivitySnapshot(snapshot) => {
                if snapshot.replace != Some(false) {
                    self.diverged.remove(&snapshot.message_id);
                }
                self.held.apply(event);
            }
            Event::ActivityDelta(delta) => found.extend(self.patch_activity(delta, event)),
            Event::MessagesSnapshot(snapshot) => self.restate(&snapshot.messages),
            Event::RunStarted(started) => {
                self.is_replay = self.requested.as_ref() != Some(&started.run_id);
                let mut started = started.clone();
                if let Some(echo) = &mut started.input {
                    echo.messages.retain(|message| matches!(message, Message::Activity(_)));
                }
                self.held.apply(&started.into());
            }
            _ => {}
        }
    }

    fn restate(&mut self, messages: &[Message]) {
        let activities = messages.iter().filter(|message| matches!(message, Message::Activity(_)));
        let activities = Vec::from_iter(activities.cloned());
        if !activities.is_empty() {
            self.diverged.clear();
            self.held.apply(&MessagesSnapshot::new(activities).into());
        }
    }

    fn patch_state(&mut self, event: &Event) -> Option<Breach> {
        let (rule, earlier) = match self.baseline {
            Baseline::Unknown => return None,
            Baseline::Request if self.is_replay => {
                self.distrust_state();
                return None;
            }
            Baseline::Request => ("state-baseline", None),
            Baseline::Snapshot(at) => ("patch-failed", Some(at)),
        };
        let skipped = self.held.apply(event)?;
        // From here the two sides differ, so later deltas would fail for the same cause.
        self.baseline = Baseline::Unknown;
        Some(Breach::new(rule, skipped.to_string()).at("/delta").after(earlier))
    }

    fn patch_activity(&mut self, delta: &ActivityDelta, event: &Event) -> Option<Breach> {
        let id = &delta.message_id;
        if self.diverged.contains(id) {
            return None;
        }
        let skipped = self.held.apply(event)?;
        self.diverged.insert(id.clone());
        let Some(Message::Activity(activity)) = self.held.message(id) else {
            let message = format!("no snapshot has made the activity {:?}", id.as_str());
            let breach = Breach::new("activity-without-snapshot", message).at("/messageId");
            return (!self.may_have_missed).then_some(breach);
        };
        // State may be any value, so a patch that applies there failed here only for its result.
        let mut as_state = Conversation::new();
        as_state.apply(&StateSnapshot::new(activity.content.clone()).into());
        let breach = match as_state.apply(&StateDelta::new(delta.patch.clone()).into()) {
            None => Breach::new("activity-not-object", "the patch makes the content no object"),
            Some(_) => Breach::new("patch-failed", skipped.to_string()),
        };
        Some(breach.at("/patch"))
    }
}
