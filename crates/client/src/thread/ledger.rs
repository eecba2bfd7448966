//! The calls that the client is responsible for. No agent can change or erase one.

use std::ops::Index;

use countersign_protocol::{InterruptId, MessageId};
use serde_json::Value;

use crate::Outcome;
use crate::gate::{Consent, Fingerprint};
use crate::journal::{Proposed, Question};

#[derive(Debug, Default)]
pub(super) struct Ledger {
    calls: Vec<LedgerCall>,
    /// Every call before this one is answered.
    first_open: usize,
}

#[derive(Debug)]
pub(super) struct LedgerCall {
    pub(super) proposed: Proposed,
    /// The user message that began its turn.
    pub(super) prompt: Option<MessageId>,
    /// The arguments that were last shown or agreed to, where they are not the proposed ones.
    revised: Option<Value>,
    edited: bool,
    /// A person answered its latest question, which did not merely lapse.
    decided: bool,
    pub(super) stage: Stage,
}

#[derive(Debug)]
pub(super) enum Stage {
    /// Lasts only until the next record of the same append.
    Proposed,
    Waiting(Question, Fingerprint),
    Ready(Consent),
    Started,
    Delegated(Question),
    Answered(Outcome, String),
}

impl Ledger {
    pub(super) fn calls(&self) -> &[LedgerCall] {
        &self.calls
    }

    pub(super) fn first_open(&self) -> usize {
        self.first_open
    }

    /// The calls with no result yet, in the model's order.
    pub(super) fn open(&self) -> impl Iterator<Item = (usize, &LedgerCall)> {
        (self.first_open..)
            .zip(&self.calls[self.first_open..])
            .filter(|(_, call)| call.outcome().is_none())
    }

    pub(super) fn open_where(&self, wanted: impl Fn(&Stage) -> bool) -> Vec<usize> {
        self.open().filter(|(_, call)| wanted(&call.stage)).map(|(at, _)| at).collect()
    }

    pub(super) fn propose(&mut self, proposed: Proposed, prompt: Option<MessageId>) {
        let stage = Stage::Proposed;
        self.calls.push(LedgerCall {
            proposed,
            prompt,
            revised: None,
            edited: false,
            decided: false,
            stage,
        });
    }

    pub(super) fn asking(&self, id: &InterruptId) -> Option<(usize, &LedgerCall)> {
        self.open().find(|(_, call)| call.question().is_some_and(|question| question.id == *id))
    }

    pub(super) fn mark_decided(&mut self, id: &InterruptId) {
        if let Some((at, _)) = self.asking(id) {
            self.calls[at].decided = true;
        }
    }

    /// The life of a call. There is no way back from `Started`, so nothing can run twice.
    pub(super) fn step(&mut self, at: usize, next: Stage) -> Result<&mut LedgerCall, &'static str> {
        use Stage::{Answered, Delegated, Proposed, Ready, Started, Waiting};
        let call = self.calls.get_mut(at).ok_or("names a call that was never proposed")?;
        let allowed = match (&call.stage, &next) {
            (Answered(..), _) => false,
            (_, Answered(..))
            | (Proposed | Ready(_), Waiting(..))
            | (Proposed | Waiting(..), Ready(_))
            | (Ready(_), Started | Delegated(_)) => true,
            _ => false,
        };
        if !allowed {
            return Err("moves a call to a stage that it cannot reach");
        }
        call.decided &= !matches!(next, Waiting(..) | Delegated(_));
        call.stage = next;
        while self.calls.get(self.first_open).is_some_and(|call| call.outcome().is_some()) {
            self.first_open += 1;
        }
        Ok(&mut self.calls[at])
    }
}

impl Index<usize> for Ledger {
    type Output = LedgerCall;

    fn index(&self, at: usize) -> &LedgerCall {
        &self.calls[at]
    }
}

impl LedgerCall {
    /// What the tool gets.
    pub(super) fn arguments(&self) -> Option<&Value> {
        self.revised.as_ref().or(self.proposed.arguments.as_ref())
    }

    /// The arguments, if a person changed them.
    pub(super) fn edit(&self) -> Option<&Value> {
        self.revised.as_ref().filter(|_| self.edited)
    }

    pub(super) fn revise(&mut self, arguments: &Value, by_person: bool) {
        if self.arguments() != Some(arguments) {
            self.revised = Some(arguments.clone());
            self.edited |= by_person;
        }
    }

    pub(super) fn has_begun(&self) -> bool {
        matches!(self.stage, Stage::Started | Stage::Delegated(_))
    }

    pub(super) fn question(&self) -> Option<&Question> {
        match &self.stage {
            Stage::Waiting(question, _) | Stage::Delegated(question) => Some(question),
            _ => None,
        }
    }

    pub(super) fn outcome(&self) -> Option<Outcome> {
        match self.stage {
            Stage::Answered(outcome, _) => Some(outcome),
            _ => None,
        }
    }

    pub(super) fn was_declined(&self) -> bool {
        self.decided && self.outcome() == Some(Outcome::Denied)
    }

    /// Whether a new proposal is this call again, as the model made it or as it was edited.
    pub(super) fn is_repeated_by(&self, tool: &str, arguments: &Value) -> bool {
        let mut versions = self.proposed.arguments.iter().chain(&self.revised);
        self.proposed.tool == tool && versions.any(|version| version == arguments)
    }
}
