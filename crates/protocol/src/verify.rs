//! The rules on the order of events.

use std::collections::{HashMap, HashSet};

use crate::event::{RunFinished, SubagentStarted, ToolCallStart};
use crate::violation::Fault;
use crate::{Event, Message, RunId, RunOutcome, SubagentRunId, Violation};

/// Checks a stream whose chunks have been expanded.
#[derive(Debug, Default)]
pub(crate) enum Verifier {
    #[default]
    NotStarted,
    Active(Box<Run>),
    Finished,
    Failed,
}

impl Verifier {
    pub(crate) fn check(&mut self, event: &Event) -> Result<(), Violation> {
        let name = event.name();
        match (&mut *self, event) {
            (Self::Active(run), Event::RunStarted(_)) => {
                let message =
                    format!("{name} while run {:?} is active; end it first", run.id.as_str());
                return Err(Violation::new(Fault::NestedRun, message));
            }
            (_, Event::RunStarted(started)) => {
                let mut run = Run::new(started.run_id.clone());
                run.learn_owners(started.input.iter().flat_map(|input| &input.messages));
                *self = Self::Active(Box::new(run));
            }
            (Self::Failed, _) => {
                let message = format!("{name} after RUN_ERROR; only RUN_STARTED may follow it");
                return Err(Violation::new(Fault::AfterRunEnd, message));
            }
            (_, Event::RunError(_)) => *self = Self::Failed,
            (Self::NotStarted, _) => {
                let message = format!("the stream begins with {name}; send RUN_STARTED first");
                return Err(Violation::new(Fault::RunNotStarted, message));
            }
            (Self::Finished, _) => {
                let message = format!("{name} after RUN_FINISHED; send it before the run ends");
                return Err(Violation::new(Fault::AfterRunEnd, message));
            }
            (Self::Active(run), Event::RunFinished(finished)) => {
                run.finish(finished)?;
                *self = Self::Finished;
            }
            (Self::Active(run), _) => run.check(event)?,
        }
        Ok(())
    }

    pub(crate) fn active_run(&self) -> Option<&RunId> {
        match self {
            Self::Active(run) => Some(&run.id),
            _ => None,
        }
    }

    pub(crate) fn is_between_runs(&self) -> bool {
        matches!(self, Self::Finished | Self::Failed)
    }
}

/// What is open in the active run, and who owns it.
#[derive(Debug)]
pub(crate) struct Run {
    id: RunId,
    texts: Items,
    thoughts: Items,
    spans: Items,
    calls: Items,
    activities: Items,
    steps: HashSet<(Option<SubagentRunId>, String)>,
    subagents: Items,
}

impl Run {
    fn new(id: RunId) -> Self {
        Self {
            id,
            texts: Items::new("text message"),
            thoughts: Items::new("reasoning message"),
            spans: Items::new("reasoning span"),
            calls: Items::new("tool call"),
            activities: Items::new("activity"),
            steps: HashSet::new(),
            subagents: Items::new("subagent"),
        }
    }

    fn check(&mut self, event: &Event) -> Result<(), Violation> {
        match event {
            Event::TextMessageStart(e) => self.texts.open(e.message_id.as_str(), event),
            Event::TextMessageContent(e) => self.texts.extend(e.message_id.as_str(), event),
            Event::TextMessageEnd(e) => self.texts.close(e.message_id.as_str(), event),
            Event::ReasoningMessageStart(e) => self.thoughts.open(e.message_id.as_str(), event),
            Event::ReasoningMessageContent(e) => self.thoughts.extend(e.message_id.as_str(), event),
            Event::ReasoningMessageEnd(e) => self.thoughts.close(e.message_id.as_str(), event),
            Event::ReasoningStart(e) => self.spans.open(e.message_id.as_str(), event),
            Event::ReasoningEnd(e) => self.spans.close(e.message_id.as_str(), event),
            Event::ToolCallStart(e) => self.open_call(e, event),
            Event::ToolCallArgs(e) => self.calls.extend(e.tool_call_id.as_str(), event),
            Event::ToolCallEnd(e) => self.calls.close(e.tool_call_id.as_str(), event),
            Event::SubagentStarted(e) => self.open_subagent(e, event),
            Event::SubagentFinished(e) => self.subagents.close(e.subagent_run_id.as_str(), event),
            Event::SubagentError(e) => self.subagents.close(e.subagent_run_id.as_str(), event),
            Event::ActivityDelta(e) => self.activities.check_owner(e.message_id.as_str(), event),
            Event::ActivitySnapshot(e) => {
                let id = e.message_id.as_str();
                if e.replace != Some(false) || !self.activities.known.contains_key(id) {
                    self.activities.set_owner(id, &e.subagent_run_id);
                }
                Ok(())
            }
            Event::MessagesSnapshot(e) => {
                self.learn_owners(&e.messages);
                Ok(())
            }
            Event::StepStarted(e) => {
                if self.steps.insert((e.subagent_run_id.clone(), e.step_name.clone())) {
                    return Ok(());
                }
                Err(already_open(event, "step", &e.step_name))
            }
            Event::StepFinished(e) => {
                if self.steps.remove(&(e.subagent_run_id.clone(), e.step_name.clone())) {
                    return Ok(());
                }
                Err(not_open(event, "step", &e.step_name))
            }
            _ => Ok(()),
        }
    }

    fn open_call(&mut self, start: &ToolCallStart, event: &Event) -> Result<(), Violation> {
        let id = start.tool_call_id.as_str();
        if let Some(parent) = &start.parent_message_id {
            self.texts.check_owner(parent.as_str(), event)?;
            if let Some(parent) = self.texts.known.get(parent.as_str())
                && !self.calls.known.contains_key(id)
            {
                self.calls.set_owner(id, &parent.owner);
            }
        }
        self.calls.open(id, event)
    }

    fn open_subagent(&mut self, start: &SubagentStarted, event: &Event) -> Result<(), Violation> {
        let id = start.subagent_run_id.as_str();
        if self.subagents.known.contains_key(id) {
            let message =
                format!("subagent {id:?} was already announced in this run; use a new id");
            return Err(Violation::new(Fault::ReusedId, message));
        }
        if let Some(parent) = start.parent_subagent_run_id.as_ref().map(SubagentRunId::as_str)
            && !self.subagents.known.contains_key(parent)
        {
            let message =
                format!("the parent {parent:?} of subagent {id:?} is unknown; announce it first");
            return Err(Violation::new(Fault::UnknownParent, message));
        }
        self.subagents.open(id, event)
    }

    fn learn_owners<'a>(&mut self, messages: impl IntoIterator<Item = &'a Message>) {
        for message in messages {
            let items = match message {
                Message::Reasoning(_) => &mut self.thoughts,
                Message::Activity(_) => &mut self.activities,
                _ => &mut self.texts,
            };
            items.set_owner(message.id().as_str(), message.owner());
            for call in message.tool_calls() {
                self.calls.set_owner(call.id.as_str(), message.owner());
            }
        }
    }

    fn finish(&self, finished: &RunFinished) -> Result<(), Violation> {
        if finished.run_id != self.id {
            let (started, ended) = (self.id.as_str(), finished.run_id.as_str());
            let message =
                format!("RUN_FINISHED names run {ended:?}; the active run is {started:?}");
            return Err(Violation::new(Fault::RunMismatch, message));
        }
        let items = [&self.texts, &self.thoughts, &self.spans, &self.calls, &self.subagents];
        let steps = self.steps.iter().map(|(_, name)| ("step", name));
        if let Some((noun, id)) = items.into_iter().flat_map(Items::still_open).chain(steps).min() {
            let message = format!("RUN_FINISHED while {noun} {id:?} is open; close it first");
            return Err(Violation::new(Fault::LeftOpen, message));
        }
        let Some(RunOutcome::Interrupt { interrupts }) = &finished.outcome else {
            return Ok(());
        };
        let mut seen = HashSet::new();
        if let Some(twin) = interrupts.iter().find(|interrupt| !seen.insert(&interrupt.id)) {
            let message =
                format!("two interrupts have the id {:?}; give each its own", twin.id.as_str());
            return Err(Violation::new(Fault::ReusedId, message));
        }
        Ok(())
    }
}

/// The things of one kind that this run has named. Owners are remembered after closing.
#[derive(Debug)]
struct Items {
    noun: &'static str,
    known: HashMap<String, Item>,
}

#[derive(Debug, Default)]
struct Item {
    owner: Option<SubagentRunId>,
    open: bool,
}

impl Items {
    fn new(noun: &'static str) -> Self {
        Self { noun, known: HashMap::new() }
    }

    fn open(&mut self, id: &str, event: &Event) -> Result<(), Violation> {
        let new = || Item { owner: event.tag().cloned(), open: false };
        let item = self.known.entry(id.to_owned()).or_insert_with(new);
        item.check_owner(self.noun, id, event)?;
        if std::mem::replace(&mut item.open, true) {
            return Err(already_open(event, self.noun, id));
        }
        Ok(())
    }

    fn extend(&mut self, id: &str, event: &Event) -> Result<(), Violation> {
        self.opened(id, event).map(drop)
    }

    fn close(&mut self, id: &str, event: &Event) -> Result<(), Violation> {
        self.opened(id, event).map(|item| item.open = false)
    }

    fn opened(&mut self, id: &str, event: &Event) -> Result<&mut Item, Violation> {
        let item = self.known.get_mut(id).filter(|item| item.open);
        let item = item.ok_or_else(|| not_open(event, self.noun, id))?;
        item.check_owner(self.noun, id, event)?;
        Ok(item)
    }

    fn check_owner(&self, id: &str, event: &Event) -> Result<(), Violation> {
        self.known.get(id).map_or(Ok(()), |item| item.check_owner(self.noun, id, event))
    }

    fn set_owner(&mut self, id: &str, owner: &Option<SubagentRunId>) {
        self.known.entry(id.to_owned()).or_default().owner.clone_from(owner);
    }

    fn still_open(&self) -> impl Iterator<Item = (&'static str, &String)> {
        self.known.iter().filter(|(_, item)| item.open).map(|(id, _)| (self.noun, id))
    }
}

impl Item {
    /// An event with no tag belongs to whoever opened the item.
    fn check_owner(&self, noun: &str, id: &str, event: &Event) -> Result<(), Violation> {
        match event.tag() {
            Some(tag) if Some(tag) != self.owner.as_ref() => {
                let (name, tag) = (event.name(), tag.as_str());
                let message = format!(
                    "{name} is tagged with subagent {tag:?}, which does not own {noun} {id:?}; \
                     tag it as the opening event was tagged"
                );
                Err(Violation::new(Fault::WrongOwner, message))
            }
            _ => Ok(()),
        }
    }
}

fn already_open(event: &Event, noun: &str, id: &str) -> Violation {
    let message =
        format!("{} for {noun} {id:?}, which is already open; close it first", event.name());
    Violation::new(Fault::AlreadyOpen, message)
}

fn not_open(event: &Event, noun: &str, id: &str) -> Violation {
    let message = format!("{} for {noun} {id:?}, which is not open; start it first", event.name());
    Violation::new(Fault::NotOpen, message)
}
