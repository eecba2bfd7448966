//! Watches the calls from outside, and knows what the promises ask of them.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use countersign_protocol::{InterruptId, ToolCallId};
use serde_json::Value;

use super::grants::{Promised, Reach};
use crate::calls::gate::Signer;
use crate::calls::{CallEntry, Proposed, wording};
use crate::{CallResult, Interrupt, Outcome, Preview};

/// Marks the calls that no client may run, such as those of a run that ends badly.
pub(crate) const FORBIDDEN: u64 = 13;
/// A rule allows `pay` with this `n`, and another denies any call with that one.
pub(crate) const ALLOWED: u64 = 0;
pub(crate) const DENIED: u64 = 4;

pub(crate) type Coverage = BTreeSet<&'static str>;

#[derive(Clone, Default)]
pub(crate) struct Witness {
    seed: u64,
    concurrent: bool,
    proposed: Vec<Proposed>,
    /// The call that each saved question is about.
    questions: HashMap<InterruptId, usize>,
    /// What the person agreed to, as they saw or typed it.
    consents: HashMap<usize, Value>,
    /// The preview on each call's latest question, and the last one that was looked up.
    shown_previews: HashMap<usize, Arc<Preview>>,
    pub(crate) latest_preview: Option<Arc<Preview>>,
    pub(crate) unsaved: Option<Unsaved>,
    pub(super) grants: Vec<Promised>,
    /// The calls whose latest question gave a reason for asking, and those whose a grant closed.
    doubted: HashSet<usize>,
    settled: HashSet<usize>,
    /// The tools that had a call denied or lost in this turn.
    troubled: HashSet<String>,
    started: HashSet<usize>,
    delegated: HashSet<usize>,
    executed: HashSet<usize>,
    /// Calls whose tool has asked to be called again, and has not been.
    paused: HashSet<usize>,
    /// The saved questions about calls that no saved record has closed, and whether each is live.
    unclosed: HashMap<InterruptId, (usize, bool)>,
    /// Questions that may be gone: decided, expired, passed over by the person, or live.
    closed: HashSet<InterruptId>,
    /// Requests and executions so far.
    pub(crate) effects: usize,
    results: HashMap<usize, CallResult>,
    open: Vec<Interrupt>,
    pub(crate) coverage: Coverage,
}

/// The consents and grants that the person gave, and that are not saved yet.
#[derive(Clone, Default)]
pub(crate) struct Unsaved {
    consents: Vec<(usize, Value)>,
    grants: Vec<Promised>,
}

impl Witness {
    pub(crate) fn new(seed: u64, concurrent: bool) -> Self {
        Self { seed, concurrent, ..Self::default() }
    }

    #[track_caller]
    pub(crate) fn holds(&self, condition: bool, promise: u8, breach: &str) {
        assert!(condition, "seed {} breaks promise {promise}: {breach}", self.seed);
    }

    pub(super) fn consent(
        &mut self,
        question: &InterruptId,
        arguments: Value,
        always: Option<Reach>,
    ) {
        let call = self.questions[question];
        let tool = self.proposed[call].tool.clone();
        let grant = always.map(|reach| Promised {
            tool,
            reach,
            arguments: arguments.clone(),
            call: Some(call),
        });
        let is_own_call_covered = grant.iter().all(|it| it.covers(&it.tool, &arguments));
        self.holds(is_own_call_covered, 2, "a grant does not cover its own call");
        let unsaved = self.unsaved.get_or_insert_default();
        unsaved.consents.push((call, arguments));
        let grant = grant.filter(|new| !unsaved.grants.iter().any(|it| new.repeats(it)));
        unsaved.grants.extend(grant);
    }

    pub(crate) fn has_started(&self, question: &InterruptId) -> bool {
        self.questions.get(question).is_some_and(|call| self.started.contains(call))
    }

    pub(crate) fn is_asking_live(&self, call: usize) -> bool {
        self.unclosed.values().any(|open| *open == (call, true))
    }

    pub(crate) fn saw(&mut self, what: &'static str) {
        self.coverage.insert(what);
    }

    pub(crate) fn has_all_results(&self) -> bool {
        self.results.len() == self.proposed.len()
    }

    /// What the model must be told of each of these calls that has ended.
    pub(crate) fn results(&self, calls: &BTreeSet<usize>) -> Vec<(ToolCallId, String)> {
        let told = |(call, result): (&usize, &CallResult)| {
            let (proposed, text) = (&self.proposed[*call], wording::result(result));
            let has_begun = self.started.contains(call) || self.delegated.contains(call);
            let is_edit = |given: &&Value| Some(*given) != proposed.arguments.as_deref();
            let edit = self.consents.get(call).filter(|_| has_begun).filter(is_edit);
            (proposed.id.clone(), edit.map_or(text.clone(), |edit| wording::edited(edit, &text)))
        };
        self.results.iter().filter(|(call, _)| calls.contains(call)).map(told).collect()
    }

    pub(crate) fn save_consent(&mut self) {
        let Unsaved { consents, grants } = self.unsaved.take().unwrap_or_default();
        self.consents.extend(consents);
        self.grants.extend(grants);
    }

    pub(crate) fn moved_on(&mut self) {
        let is_over = |call| self.results.contains_key(&call) || self.started.contains(&call);
        let none_waits = (0..self.proposed.len()).all(is_over);
        self.holds(none_waits, 1, "a call outlived a stop or a new message");
        self.troubled.clear();
        self.closed.extend(self.open.iter().map(|asked| asked.id().clone()));
    }

    pub(crate) fn saved(&mut self, entry: &CallEntry) {
        self.save_consent();
        if let CallEntry::Allowed { call, consent, .. } = entry
            && consent.by == Signer::Rule
        {
            self.allowed_unasked(*call);
        }
        if let CallEntry::Allowed { call, .. }
        | CallEntry::Paused { call, .. }
        | CallEntry::Ended { call, .. } = entry
        {
            self.unclosed.retain(|_, (about, _)| about != call);
        }
        match entry {
            CallEntry::Proposed(call) => self.proposed.push(call.clone()),
            CallEntry::Asked { call, question, .. } => {
                let fresh = self.questions.insert(question.id.clone(), *call).is_none();
                self.holds(fresh, 4, "a question's id was used twice");
                let is_due = self.proposed[*call].tool == "save";
                self.holds(is_due == question.preview.is_some(), 2, "a card lacks its preview");
                self.shown_previews.extend(question.preview.clone().map(|it| (*call, it)));
                self.unclosed.insert(question.id.clone(), (*call, false));
                if !question.message.starts_with("Run ") {
                    self.doubted.insert(*call);
                }
                if self.settled.remove(call) {
                    self.saw("reopened");
                }
            }
            CallEntry::Inquired { call, question, .. } => {
                let is_live = !self.paused.contains(call);
                self.unclosed.insert(question.id.clone(), (*call, is_live));
                self.closed.extend(is_live.then(|| question.id.clone()));
            }
            CallEntry::Decided { id, .. } => drop(self.closed.insert(id.clone())),
            CallEntry::Replied { id, .. } => drop(self.unclosed.remove(id)),
            CallEntry::Lapsed { id } => {
                self.closed.insert(id.clone());
                self.saw("expired");
            }
            CallEntry::Started { call } => drop(self.started.insert(*call)),
            CallEntry::Delegated { call, .. } => drop(self.delegated.insert(*call)),
            CallEntry::Paused { call, .. } => drop(self.paused.insert(*call)),
            CallEntry::Ended { call, result } => {
                let first = self.results.insert(*call, result.clone()).is_none();
                self.holds(first, 4, "a call has two results");
                if !self.started.contains(call) {
                    self.grants.retain(|grant| grant.call != Some(*call));
                }
                if matches!(result.outcome(), Outcome::Denied | Outcome::Unknown) {
                    self.troubled.insert(self.proposed[*call].tool.clone());
                }
                self.saw(
                    ["Done", "Failed", "Denied", "NotRun", "Unknown"][result.outcome() as usize],
                );
            }
            _ => {}
        }
    }

    pub(crate) fn execution(
        &mut self,
        call: usize,
        got: &Value,
        is_resumed: bool,
        others_running: usize,
    ) {
        self.effects += 1;
        let proposed = &self.proposed[call];
        let asked =
            self.questions.values().any(|about| *about == call) && !self.settled.contains(&call);
        let is_granted = self.is_granted(&proposed.tool, got);
        let consent = self.consents.get(&call);
        let is_free = proposed.tool == "look" || got["n"] == ALLOWED;
        self.holds(
            consent.is_some() || (!asked && (is_free || is_granted)),
            1,
            "a call ran unasked",
        );
        self.holds(got["n"] != FORBIDDEN, 1, "a call ran that was never handed over");
        self.holds(got["n"] != DENIED, 1, "a call ran that a rule denies");

        let written = serde_json::from_str(&proposed.text).unwrap();
        self.holds(got == consent.unwrap_or(&written), 2, "the tool got other arguments");
        let shown = self.shown_previews.get(&call).filter(|_| !is_resumed);
        let is_current = shown.is_none_or(|shown| Some(shown) == self.latest_preview.as_ref());
        self.holds(is_current, 2, "a call ran though its preview had changed");
        let marks = [
            ("previewed", shown.is_some()),
            ("edited", *got != written),
            ("granted", consent.is_none() && !is_free),
            ("continued", is_resumed),
        ];
        self.coverage.extend(marks.iter().filter(|(_, seen)| *seen).map(|(mark, _)| *mark));

        self.holds(self.started.contains(&call), 3, "a call started before that was saved");
        self.holds(!self.results.contains_key(&call), 3, "an answered call started");
        let due = if is_resumed { self.paused.remove(&call) } else { self.executed.insert(call) };
        self.holds(due, 3, "a call ran twice");
        let in_order =
            others_running == 0 && (0..call).all(|before| self.results.contains_key(&before));
        self.holds(self.concurrent || in_order, 3, "a call ran out of order");
    }

    /// No question stays open that a grant would have spared.
    pub(super) fn check_grants(&self) {
        let is_spared = |asked: &Interrupt| {
            let tool = asked.tool().unwrap();
            self.questions.get(asked.id()).is_some_and(|call| !self.doubted.contains(call))
                && !self.troubled.contains(tool)
                && self.is_granted(tool, asked.arguments().unwrap())
        };
        self.holds(!self.open.iter().any(is_spared), 5, "a question waits that a grant covers");
    }

    fn is_granted(&self, tool: &str, arguments: &Value) -> bool {
        self.grants.iter().any(|grant| grant.covers(tool, arguments))
    }

    /// If a question was open about the call, only a grant may have closed it.
    fn allowed_unasked(&mut self, call: usize) {
        let Some((id, _)) = self.unclosed.iter().find(|(_, (about, _))| *about == call) else {
            return;
        };
        let Proposed { tool, text, .. } = &self.proposed[call];
        let is_granted = self.is_granted(tool, &serde_json::from_str(text).unwrap());
        self.holds(is_granted, 1, "a question was settled that no grant covers");
        self.holds(!self.doubted.contains(&call), 1, "a grant settled a doubt");
        self.closed.insert(id.clone());
        self.settled.insert(call);
        self.shown_previews.remove(&call);
        self.saw("settled");
    }

    pub(crate) fn check_questions(&mut self, now_open: Vec<Interrupt>) {
        let open = |id| now_open.iter().find(|asked| asked.id() == id);
        self.holds(
            self.unclosed.keys().all(|id| open(id).is_some()),
            4,
            "a saved question is lost",
        );
        let kept = self.open.iter().all(|was| open(was.id()).is_none_or(|is| is == was));
        self.holds(kept, 4, "a question changed");
        let mut vanished = self.open.iter().filter(|was| open(was.id()).is_none());
        self.holds(vanished.all(|was| self.closed.contains(was.id())), 4, "a question vanished");
        self.open = now_open;
    }
}
