//! The rules inside one run.

use std::collections::{HashMap, HashSet};

use super::items::{Items, Kind};
use crate::event::{RunFinished, SubagentStarted, ToolCallStart};
use crate::violation::Fault;
use crate::{Event, Message, Position, RunId, RunOutcome, SubagentRunId, Violation};

/// What is open in the active run, and who owns it.
#[derive(Debug)]
pub(crate) struct Run {
    pub(crate) id: RunId,
    pub(super) started: Position,
    texts: Items,
    thoughts: Items,
    spans: Items,
    calls: Items,
    activities: Items,
    steps: HashMap<(Option<SubagentRunId>, String), Position>,
    subagents: Items,
}

impl Run {
    pub(crate) fn new(id: RunId, started: Position) -> Self {
        Self {
            id,
            started,
            texts: Items::new(Kind::TEXT),
            thoughts: Items::new(Kind::THOUGHT),
            spans: Items::new(Kind::SPAN),
            calls: Items::new(Kind::CALL),
            activities: Items::new(Kind::ACTIVITY),
            steps: HashMap::new(),
            subagents: Items::new(Kind::SUBAGENT),
        }
    }

    pub(super) fn check(&mut self, event: &Event, now: Position) -> Result<(), Violation> {
        use Event as E;
        match event {
            E::TextMessageStart(e) => self.texts.open(e.message_id.as_str(), event, now),
            E::TextMessageContent(e) => self.texts.extend(e.message_id.as_str(), event),
            E::TextMessageEnd(e) => self.texts.close(e.message_id.as_str(), event, now),
            E::ReasoningMessageStart(e) => {
                self.thoughts.inherit_owner(&self.spans, e.message_id.as_str(), event, now);
                self.thoughts.open(e.message_id.as_str(), event, now)
            }
            E::ReasoningMessageContent(e) => self.thoughts.extend(e.message_id.as_str(), event),
            E::ReasoningMessageEnd(e) => self.thoughts.close(e.message_id.as_str(), event, now),
            E::ReasoningStart(e) => {
                self.spans.inherit_owner(&self.thoughts, e.message_id.as_str(), event, now);
                self.spans.open(e.message_id.as_str(), event, now)
            }
            E::ReasoningEnd(e) => self.spans.close(e.message_id.as_str(), event, now),
            E::ToolCallStart(e) => self.open_call(e, event, now),
            E::ToolCallArgs(e) => self.calls.extend(e.tool_call_id.as_str(), event),
            E::ToolCallEnd(e) => self.calls.close(e.tool_call_id.as_str(), event, now),
            E::ToolCallResult(e) => {
                self.texts.set_owner(e.message_id.as_str(), &e.subagent_run_id, now);
                Ok(())
            }
            E::SubagentStarted(e) => self.open_subagent(e, event, now),
            E::SubagentFinished(e) => self.subagents.close(e.subagent_run_id.as_str(), event, now),
            E::SubagentError(e) => self.subagents.close(e.subagent_run_id.as_str(), event, now),
            E::ActivityDelta(e) => self.activities.check_owner(e.message_id.as_str(), event),
            E::ActivitySnapshot(e) => {
                let id = e.message_id.as_str();
                if e.replace != Some(false) || !self.activities.known.contains_key(id) {
                    self.activities.set_owner(id, &e.subagent_run_id, now);
                }
                Ok(())
            }
            E::MessagesSnapshot(e) => {
                self.learn_owners(&e.messages, now);
                Ok(())
            }
            E::StepStarted(e) => {
                match self.steps.insert((e.subagent_run_id.clone(), e.step_name.clone()), now) {
                    Some(opened) => Err(Kind::STEP.already_open(event, &e.step_name, opened)),
                    None => Ok(()),
                }
            }
            E::StepFinished(e) => {
                match self.steps.remove(&(e.subagent_run_id.clone(), e.step_name.clone())) {
                    Some(_) => Ok(()),
                    None => Err(Kind::STEP.not_open(event, &e.step_name, None)),
                }
            }
            _ => Ok(()),
        }
    }

    /// The owner rule for the events on which a consumer need not enforce it.
    pub(crate) fn check_optional_owner(&self, event: &Event) -> Result<(), Violation> {
        match event {
            Event::ActivitySnapshot(e) if e.replace == Some(false) => {
                self.activities.check_owner(e.message_id.as_str(), event)
            }
            Event::ReasoningEncryptedValue(e) => match e.subtype {
                crate::event::EncryptedSubtype::ToolCall => {
                    self.calls.check_owner(&e.entity_id, event)
                }
                crate::event::EncryptedSubtype::Message => [&self.texts, &self.thoughts]
                    .into_iter()
                    .try_for_each(|items| items.check_owner(&e.entity_id, event)),
            },
            _ => Ok(()),
        }
    }

    fn open_call(
        &mut self,
        start: &ToolCallStart,
        event: &Event,
        now: Position,
    ) -> Result<(), Violation> {
        let id = start.tool_call_id.as_str();
        if let Some(parent) = &start.parent_message_id {
            let owned = self.texts.check_owner(parent.as_str(), event);
            owned.map_err(|violation| violation.about(Kind::CALL, id))?;
            if let Some(parent) = self.texts.known.get(parent.as_str())
                && !self.calls.known.contains_key(id)
            {
                self.calls.set_owner(id, &parent.owner, now);
            }
        }
        self.calls.open(id, event, now)
    }

    fn open_subagent(
        &mut self,
        start: &SubagentStarted,
        event: &Event,
        now: Position,
    ) -> Result<(), Violation> {
        let id = start.subagent_run_id.as_str();
        if let Some(earlier) = self.subagents.known.get(id) {
            let message =
                format!("subagent {id:?} was already announced in this run; use a new id");
            let violation = Violation::new(Fault::ReusedId, message).about(Kind::SUBAGENT, id);
            return Err(violation.field("/subagentRunId").after(earlier.changed));
        }
        let parent = start.parent_subagent_run_id.as_ref().map(SubagentRunId::as_str);
        let unknown = parent.filter(|parent| !self.subagents.known.contains_key(*parent));
        self.subagents.open(id, event, now)?;
        let Some(parent) = unknown else {
            return Ok(());
        };
        let message =
            format!("the parent {parent:?} of subagent {id:?} is unknown; announce it first");
        Err(Violation::new(Fault::UnknownParent, message).field("/parentSubagentRunId"))
    }

    pub(super) fn learn_owners<'a>(
        &mut self,
        messages: impl IntoIterator<Item = &'a Message>,
        now: Position,
    ) {
        for message in messages {
            let items = match message {
                Message::Reasoning(_) => &mut self.thoughts,
                Message::Activity(_) => &mut self.activities,
                _ => &mut self.texts,
            };
            items.set_owner(message.id().as_str(), message.owner(), now);
            for call in message.tool_calls() {
                self.calls.set_owner(call.id.as_str(), message.owner(), now);
            }
        }
    }

    pub(crate) fn still_open(&self) -> Vec<(Kind, &str, Position)> {
        let items = [&self.texts, &self.thoughts, &self.spans, &self.calls, &self.subagents];
        let steps = self.steps.iter().map(|((_, name), at)| (Kind::STEP, name.as_str(), *at));
        let mut open = Vec::from_iter(items.into_iter().flat_map(Items::still_open).chain(steps));
        open.sort();
        open
    }

    /// Everything that stands against ending the run with this event.
    pub(crate) fn faults_at(&self, finished: &RunFinished) -> Vec<Violation> {
        let mut faults = Vec::new();
        if finished.run_id != self.id {
            let (started, ended) = (self.id.as_str(), finished.run_id.as_str());
            let message =
                format!("RUN_FINISHED names run {ended:?}; the active run is {started:?}");
            let violation = Violation::new(Fault::RunMismatch, message);
            faults.push(violation.field("/runId").after(self.started));
        }
        for (kind, id, opened) in self.still_open() {
            let noun = kind.noun;
            let message = format!("RUN_FINISHED while {noun} {id:?} is open; close it first");
            faults.push(Violation::new(Fault::LeftOpen, message).about(kind, id).after(opened));
        }
        let Some(RunOutcome::Interrupt { interrupts }) = &finished.outcome else {
            return faults;
        };
        let mut seen = HashSet::new();
        for (index, twin) in interrupts.iter().enumerate().filter(|(_, i)| !seen.insert(&i.id)) {
            let message =
                format!("two interrupts have the id {:?}; give each its own", twin.id.as_str());
            let pointer = format!("/outcome/interrupts/{index}/id");
            faults.push(Violation::new(Fault::ReusedId, message).field(pointer));
        }
        faults
    }
}
