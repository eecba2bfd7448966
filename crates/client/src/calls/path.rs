//! Which calls are on the current branch. A call on another one has still run.

use std::ops::Range;
use std::sync::Arc;

use countersign_protocol::MessageId;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::gate::Proposal;
use super::{Ledger, LedgerCall};

/// The part of the ledger that goes back with the conversation.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Path {
    /// The user message that began the latest turn.
    pub(super) prompt: Option<MessageId>,
    /// The latest turn's first call. One that was still open when the turn began counts.
    pub(super) first_of_turn: usize,
    /// The first call that was proposed in the latest turn.
    pub(super) first_proposed_in_turn: usize,
    /// The same for the turn's first version, before it was regenerated or edited.
    first_of_any_version: usize,
    aside: Aside,
}

/// The positions in a list of the items that are on other branches.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Aside(Vec<Range<usize>>);

/// What a proposed call would repeat from another branch.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Precedent {
    SameCall,
    SameTool,
}

impl Aside {
    /// `later` must come after all that is here.
    pub(crate) fn add(&mut self, later: Range<usize>) {
        if !later.is_empty() {
            self.0.push(later);
        }
    }

    pub(crate) fn contains(&self, at: usize) -> bool {
        let after = self.0.partition_point(|range| range.end <= at);
        self.0.get(after).is_some_and(|range| range.contains(&at))
    }
}

impl Ledger {
    /// Denials and unknown outcomes count for one turn, which a person's message begins.
    pub(crate) fn begin_turn(&mut self, prompt: &MessageId) {
        self.path.first_of_any_version = self.calls().len();
        self.begin_turn_again(prompt);
    }

    /// Begins another version of the turn that the path is in.
    pub(crate) fn begin_turn_again(&mut self, prompt: &MessageId) {
        self.first_prompt.get_or_insert_with(|| prompt.clone());
        let length = self.calls().len();
        let first_open = self.open().next().map_or(length, |(at, _)| at);
        self.path.first_of_turn = first_open;
        (self.path.prompt, self.path.first_proposed_in_turn) = (Some(prompt.clone()), length);
    }

    /// With how many calls the ledger has.
    pub(crate) fn path(&self) -> (Path, usize) {
        (self.path.clone(), self.calls().len())
    }

    /// Goes back to an earlier [`path`](Self::path), and so sets every call since then aside.
    pub(crate) fn return_to(&mut self, (path, length): (Path, usize)) {
        self.path = path;
        self.path.aside.add(length..self.calls().len());
    }

    pub(crate) fn is_on_branch(&self, call: usize) -> bool {
        !self.path.aside.contains(call)
    }

    /// The calls of the latest turn.
    pub(crate) fn turn(&self) -> impl Iterator<Item = (usize, &LedgerCall)> {
        self.since(self.path.first_of_turn).filter(|(at, _)| self.is_on_branch(*at))
    }

    /// The calls on other branches that the latest turn takes the place of.
    pub(crate) fn replaced(&self) -> impl Iterator<Item = (usize, &LedgerCall)> {
        self.since(self.path.first_of_any_version).filter(|(at, _)| !self.is_on_branch(*at))
    }

    pub(super) fn proposed_in_turn(&self) -> impl Iterator<Item = (usize, &LedgerCall)> {
        self.since(self.path.first_proposed_in_turn).filter(|(at, _)| self.is_on_branch(*at))
    }

    /// The same call counts until an earlier turn of this branch has run it again. In a turn that
    /// replaces another, any call to the tool counts, since a model can spell one call in many ways.
    pub(super) fn precedent(&self, proposal: &Proposal) -> Option<Precedent> {
        if self.path.aside.0.is_empty() {
            return None;
        }
        let (tool, arguments) = (proposal.tool(), proposal.arguments());
        let (name, qualified) = (&tool.definition.name, tool.qualified_name());
        let has_run = |call: &LedgerCall| {
            call.has_begun() && (call.proposed.tool == *name || call.trail.tool == qualified)
        };
        let is_same = |earlier: &Arc<Value>| mean_the_same(earlier, arguments);
        let latest = self.since(0).rfind(|(at, call)| {
            let is_it = call.arguments().into_iter().chain(&call.proposed.arguments).any(is_same);
            has_run(call) && is_it && (*at < self.path.first_of_turn || !self.is_on_branch(*at))
        });
        match latest.filter(|(at, _)| !self.is_on_branch(*at)) {
            Some((_, call)) if call.arguments().is_some_and(is_same) => Some(Precedent::SameCall),
            Some(_) => Some(Precedent::SameTool),
            None => self.replaced().any(|(_, call)| has_run(call)).then_some(Precedent::SameTool),
        }
    }

    fn since(&self, first: usize) -> impl DoubleEndedIterator<Item = (usize, &LedgerCall)> {
        (first..self.calls().len()).map(|at| (at, &self[at]))
    }
}

impl Precedent {
    pub(super) fn in_words(self) -> &'static str {
        match self {
            Self::SameCall => {
                "This call has run before, on another branch, and going back did not undo it."
            }
            Self::SameTool => {
                "This tool has run before, on another branch and with other arguments, and going back did not undo it."
            }
        }
    }
}

/// Equality in which `6` is `6.0`.
fn mean_the_same(one: &Value, other: &Value) -> bool {
    match (one, other) {
        (Value::Number(one), Value::Number(other)) => one.as_f64() == other.as_f64(),
        (Value::Array(one), Value::Array(other)) => {
            one.len() == other.len() && one.iter().zip(other).all(|(a, b)| mean_the_same(a, b))
        }
        (Value::Object(one), Value::Object(other)) => {
            let is_there =
                |(key, a): (&String, _)| other.get(key).is_some_and(|b| mean_the_same(a, b));
            one.len() == other.len() && one.iter().all(is_there)
        }
        _ => one == other,
    }
}
