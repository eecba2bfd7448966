//! Things that open and close by id.

use std::collections::HashMap;

use crate::violation::Fault;
use crate::{Event, Position, SubagentRunId, Violation};

/// A kind of thing that a run opens and closes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Kind {
    pub(crate) noun: &'static str,
    /// The pointer to the id in its events.
    key: &'static str,
    /// How the types of its events begin.
    pub(crate) family: &'static str,
}

impl Kind {
    pub(crate) const TEXT: Self = Self::new("text message", "/messageId", "TEXT_MESSAGE_");
    pub(crate) const THOUGHT: Self =
        Self::new("reasoning message", "/messageId", "REASONING_MESSAGE_");
    pub(crate) const SPAN: Self = Self::new("reasoning span", "/messageId", "REASONING_");
    pub(crate) const CALL: Self = Self::new("tool call", "/toolCallId", "TOOL_CALL_");
    pub(crate) const ACTIVITY: Self = Self::new("activity", "/messageId", "ACTIVITY_");
    pub(crate) const STEP: Self = Self::new("step", "/stepName", "STEP_");
    pub(crate) const SUBAGENT: Self = Self::new("subagent", "/subagentRunId", "SUBAGENT_");

    const fn new(noun: &'static str, key: &'static str, family: &'static str) -> Self {
        Self { noun, key, family }
    }

    pub(super) fn already_open(self, event: &Event, id: &str, opened: Position) -> Violation {
        let (name, noun) = (event.name(), self.noun);
        let message = format!("{name} for {noun} {id:?}, which is already open; close it first");
        Violation::new(Fault::AlreadyOpen, message).about(self, id).field(self.key).after(opened)
    }

    pub(super) fn not_open(self, event: &Event, id: &str, closed: Option<Position>) -> Violation {
        let (name, noun) = (event.name(), self.noun);
        let message = format!("{name} for {noun} {id:?}, which is not open; start it first");
        Violation::new(Fault::NotOpen, message).about(self, id).field(self.key).after(closed)
    }
}

/// The things of one kind that this run has named. Owners are remembered after closing.
#[derive(Debug)]
pub(super) struct Items {
    kind: Kind,
    pub(super) known: HashMap<String, Item>,
    /// The one opened last, until any closes. Nearly all deltas are for it, and need no look-up.
    latest: Option<String>,
}

#[derive(Debug, Default)]
pub(super) struct Item {
    pub(super) owner: Option<SubagentRunId>,
    open: bool,
    /// Where it was last opened, closed or restated.
    pub(super) changed: Position,
}

impl Items {
    pub(super) fn new(kind: Kind) -> Self {
        Self { kind, known: HashMap::new(), latest: None }
    }

    pub(super) fn open(&mut self, id: &str, event: &Event, now: Position) -> Result<(), Violation> {
        let new = || Item { owner: event.tag().cloned(), open: false, changed: now };
        let item = self.known.entry(id.to_owned()).or_insert_with(new);
        item.check_owner(&self.kind, id, event)?;
        if item.open {
            return Err(self.kind.already_open(event, id, item.changed));
        }
        (item.open, item.changed) = (true, now);
        self.latest = Some(id.to_owned());
        Ok(())
    }

    pub(super) fn extend(&mut self, id: &str, event: &Event) -> Result<(), Violation> {
        if self.latest.as_deref() == Some(id) && event.tag().is_none() {
            return Ok(());
        }
        self.opened(id, event).map(drop)
    }

    pub(super) fn close(
        &mut self,
        id: &str,
        event: &Event,
        now: Position,
    ) -> Result<(), Violation> {
        self.latest = None;
        self.opened(id, event).map(|item| (item.open, item.changed) = (false, now))
    }

    fn opened(&mut self, id: &str, event: &Event) -> Result<&mut Item, Violation> {
        match self.known.get_mut(id) {
            Some(item) if item.open => item.check_owner(&self.kind, id, event).map(|()| item),
            closed => Err(self.kind.not_open(event, id, closed.map(|item| item.changed))),
        }
    }

    pub(super) fn check_owner(&self, id: &str, event: &Event) -> Result<(), Violation> {
        self.known.get(id).map_or(Ok(()), |item| item.check_owner(&self.kind, id, event))
    }

    pub(super) fn set_owner(&mut self, id: &str, owner: &Option<SubagentRunId>, now: Position) {
        let item = self.known.entry(id.to_owned()).or_default();
        item.owner.clone_from(owner);
        if !item.open {
            item.changed = now;
        }
    }

    /// A span and its message often share an id, and only the first of them need be tagged.
    pub(super) fn inherit_owner(&mut self, from: &Self, id: &str, event: &Event, now: Position) {
        if let Some(namesake) = from.known.get(id).filter(|_| event.tag().is_none()) {
            let new = || Item { owner: namesake.owner.clone(), open: false, changed: now };
            self.known.entry(id.to_owned()).or_insert_with(new);
        }
    }

    pub(super) fn still_open(&self) -> impl Iterator<Item = (Kind, &str, Position)> {
        let open = self.known.iter().filter(|(_, item)| item.open);
        open.map(|(id, item)| (self.kind, id.as_str(), item.changed))
    }
}

impl Item {
    /// An event with no tag belongs to whoever opened the item.
    fn check_owner(&self, kind: &Kind, id: &str, event: &Event) -> Result<(), Violation> {
        match event.tag() {
            Some(tag) if Some(tag) != self.owner.as_ref() => {
                let (name, tag, noun) = (event.name(), tag.as_str(), kind.noun);
                let message = format!(
                    "{name} is tagged with subagent {tag:?}, which does not own {noun} {id:?}; \
                     tag it as the opening event was tagged"
                );
                let violation = Violation::new(Fault::WrongOwner, message);
                Err(violation.about(*kind, id).field("/subagentRunId").after(self.changed))
            }
            _ => Ok(()),
        }
    }
}
