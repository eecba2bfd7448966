//! The calls that the client is responsible for: a fold over their records. No agent can change or
//! erase one.

use std::collections::{HashMap, HashSet};
use std::ops::Index;
use std::time::Duration;

use countersign_protocol::{InterruptId, MessageId};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::call::Inquired;
use super::gate::Signer;
use super::{CallEntry, LedgerCall, Path, Question, Stage, format_1};
use crate::{Authority, CallResult, Grant, Judgement, Outcome, Permission, time};

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Ledger {
    calls: Vec<LedgerCall>,
    /// Every call before this one has ended.
    first_open: usize,
    /// How many calls wait for a preview, so that no step has to look for them.
    previewing: usize,
    result_bytes: usize,
    /// The user message that began the first turn.
    pub(super) first_prompt: Option<MessageId>,
    pub(super) path: Path,
    /// The thread's current branch, from 0.
    pub(crate) branch: usize,
    /// Every question ever raised, and those that expired, so that a late answer is told which.
    pub(crate) asked: HashSet<InterruptId>,
    pub(crate) expired: HashSet<InterruptId>,
    /// The grants that came with an approval whose call never began. They are revoked by a later
    /// append, and must cover no call meanwhile.
    pub(super) withdrawn_grants: HashSet<String>,
    /// The grants that came with the approvals of open calls, each with its call.
    pub(super) given_grants: Vec<(usize, Grant)>,
    /// The questions that a grant closed, each with the grant's id.
    pub(super) settled: HashMap<InterruptId, String>,
}

impl Ledger {
    /// `at` is in Unix milliseconds. The error completes the sentence "record N ...".
    pub(crate) fn apply(&mut self, at: u64, entry: &CallEntry) -> Result<(), &'static str> {
        match entry {
            CallEntry::Proposed(call) => {
                let mut call = LedgerCall::new(at, call.clone(), self.path.prompt.clone());
                call.trail.branch = self.branch;
                self.calls.push(call);
            }
            CallEntry::Judged { call, tool, target, judgement } => {
                let call = self.call_mut(*call)?;
                call.judgement = Some(judgement.clone());
                (call.trail.tool, call.trail.target) = (tool.clone(), target.clone());
                call.trail.judge(at, judgement.clone());
            }
            CallEntry::Repeated => {
                let call = self.calls.last_mut().ok_or(NEVER_PROPOSED)?;
                call.trail.decider = Some((Authority::Repeat, None));
            }
            CallEntry::Previewing { call, id, doubt } => {
                self.step(*call, Stage::Previewing(id.clone(), *doubt))?;
            }
            CallEntry::Asked { call, question, arguments, fingerprint } => {
                let call =
                    self.step(*call, Stage::Waiting(question.clone(), fingerprint.clone()))?;
                call.revise(arguments, false);
                if call.trail.verdict().is_some() {
                    call.trail.judge(at, Judgement::new(Permission::Ask, Authority::Doubt));
                }
                // The same value as the entry's. Sharing it saves a copy of what may be large.
                let shown = call.arguments().cloned();
                call.trail.show(at, &question.id, &question.message, shown.as_ref());
                self.asked.insert(question.id.clone());
            }
            CallEntry::Decided { id, person, grant, given, implied, .. } => {
                if let Some(call) = self.decided_by(id) {
                    self.given_grants.extend(given.as_deref().map(|it| (call, it.clone())));
                    let call = &mut self.calls[call];
                    call.is_decided |= !implied;
                    call.grants.extend(grant.clone());
                    let by = Authority::Person { name: person.clone() };
                    call.trail.decider = Some((by, grant.clone()));
                }
            }
            CallEntry::Lapsed { id } => self.lapse(id),
            CallEntry::Overdue { by } => self.make_overdue(*by),
            CallEntry::Allowed { call, consent, edited } => {
                let (number, call) = (*call, self.step(*call, Stage::Ready)?);
                call.consent = Some(consent.clone());
                edited.iter().for_each(|arguments| call.revise(arguments, true));
                if consent.by == Signer::Person {
                    call.trail.decide(at, Permission::Allow, edited.clone());
                }
                self.note_grant(number, consent.by);
            }
            CallEntry::Started { call } => {
                self.step(*call, Stage::Started)?.trail.started_at.get_or_insert(at);
            }
            CallEntry::Delegated { call, question } => {
                self.step(*call, Stage::Delegated(question.clone()))?.trail.started_at = Some(at);
                self.asked.insert(question.id.clone());
            }
            CallEntry::Paused { call, state } => {
                self.step(*call, Stage::Paused(state.clone()))?;
            }
            CallEntry::Inquired { call, question, inquiry } => {
                let call = self.call_mut(*call)?;
                if !matches!(call.stage, Stage::Started | Stage::Paused(_)) {
                    return Err("has a question from a tool that is not at work");
                }
                call.trail.show(at, &question.id, &question.message, None);
                let inquiry = inquiry.clone();
                call.inquiries.push(Inquired { question: question.clone(), inquiry, reply: None });
                self.asked.insert(question.id.clone());
            }
            CallEntry::Replied { call, id, reply } => {
                let call = self.call_mut(*call)?;
                let mut all = call.inquiries.iter_mut();
                let open = all.find(|asked| asked.question.id == *id && asked.reply.is_none());
                open.ok_or("answers a question that is not open")?.reply = Some(reply.clone());
                let shown = call.trail.shown.iter_mut().filter(|shown| shown.id == *id);
                shown.for_each(|shown| shown.reply = Some(reply.clone()));
                call.trail.decider = None;
            }
            CallEntry::Ended { call, result } => {
                self.end(at, *call, result.clone())?;
                let call = &self.calls[*call];
                self.withdrawn_grants.extend(call.unused_grants());
            }
            CallEntry::Answered { call, outcome, content } => {
                let held = self.call_mut(*call)?;
                let is_edited = held.edit().is_some() && held.has_begun();
                self.end(at, *call, format_1::result(*outcome, content, is_edited))?;
            }
        }
        Ok(())
    }

    /// The agent asks approval for this call too, and may not wait past `deadline`.
    pub(crate) fn set_agent_deadline(
        &mut self,
        call: usize,
        deadline: Option<&str>,
    ) -> Result<(), &'static str> {
        let read = |text: &str| (time::parse(text).map(time::millis), text.to_owned());
        self.call_mut(call)?.agent_deadline = deadline.map(read);
        Ok(())
    }

    /// The question is too late to answer, whether it is about a call or the agent's own.
    pub(crate) fn lapse(&mut self, id: &InterruptId) {
        self.expired.insert(id.clone());
        if let Some(call) = self.asking(id) {
            self.calls[call].trail.decider = Some((Authority::Expiry, None));
        }
    }

    pub(crate) fn calls(&self) -> &[LedgerCall] {
        &self.calls
    }

    /// The calls with no result yet, in the model's order.
    pub(crate) fn open(&self) -> impl Iterator<Item = (usize, &LedgerCall)> {
        let later = (self.first_open..).zip(&self.calls[self.first_open..]);
        later.filter(|(_, call)| call.result().is_none())
    }

    pub(super) fn open_where(&self, wanted: impl Fn(&LedgerCall) -> bool) -> Vec<usize> {
        self.open().filter(|(_, call)| wanted(call)).map(|(at, _)| at).collect()
    }

    /// The open questions, each with its call.
    pub(crate) fn questions(&self) -> impl Iterator<Item = (usize, &Question)> {
        self.open().flat_map(|(at, call)| call.questions().map(move |question| (at, question)))
    }

    /// The open questions that expire, each with its call and its time.
    pub(crate) fn deadlines(&self) -> impl Iterator<Item = (usize, &InterruptId, Duration)> {
        self.questions().filter_map(|(at, asked)| {
            Some((at, &asked.id, Duration::from_millis(self.calls[at].deadline(asked)?)))
        })
    }

    /// The call that this open question is about.
    pub(super) fn asking(&self, id: &InterruptId) -> Option<usize> {
        self.questions().find(|(_, asked)| asked.id == *id).map(|(at, _)| at)
    }

    /// The call that this question approved, unless it has started.
    pub(crate) fn approved_by(&self, id: &InterruptId) -> Option<usize> {
        self.open().find(|(_, call)| call.approval() == Some(id)).map(|(at, _)| at)
    }

    /// The call that a decision with this id would answer for, or withdraw the approval of.
    pub(super) fn decided_by(&self, id: &InterruptId) -> Option<usize> {
        self.asking(id).or_else(|| self.approved_by(id))
    }

    pub(super) fn has_previewing(&self) -> bool {
        self.previewing > 0
    }

    pub(super) fn result_bytes(&self) -> usize {
        self.result_bytes
    }

    /// Whether a rule or the person declined this very call since their latest message.
    pub(super) fn was_denied(&self, tool: &str, arguments: &Value) -> bool {
        let mut earlier = self.proposed_in_turn();
        earlier.any(|(_, call)| call.was_declined() && call.is_repeated_by(tool, arguments))
    }

    /// Whether a call to this tool has an unknown outcome in this turn, or in one that it replaces.
    /// Its arguments do not count, since a model can spell the same call in many ways.
    pub(super) fn may_have_run(&self, tool: &str) -> bool {
        let mut calls = self.turn().chain(self.replaced()).map(|(_, call)| call);
        calls.any(|call| call.outcome() == Some(Outcome::Unknown) && call.proposed.tool == tool)
    }

    /// A call was just allowed: by a person who may have given a grant, or perhaps by a grant.
    fn note_grant(&mut self, call: usize, by: Signer) {
        let held = &mut self.calls[call];
        let question = held.approval().cloned();
        let Some(decision) = held.trail.decisions.last_mut() else { return };
        if let (Signer::Rule, Authority::Grant { id, .. }) = (by, &decision.judgement.by) {
            self.settled.extend(question.map(|question| (question, id.clone())));
        }
        let mut given = self.given_grants.iter().map(|(_, grant)| grant);
        let given = given.find(|grant| decision.grant.as_deref() == Some(grant.id()));
        decision.condition = given.and_then(Grant::condition).cloned();
    }

    fn end(&mut self, at: u64, call: usize, result: CallResult) -> Result<(), &'static str> {
        self.given_grants.retain(|(with, _)| *with != call);
        let (outcome, bytes) = (result.outcome(), result.len());
        let call = self.step(call, Stage::Ended(result))?;
        let verdict = call.trail.verdict().map(|judgement| judgement.permission);
        if outcome == Outcome::Denied && verdict != Some(Permission::Deny) {
            call.trail.decide(at, Permission::Deny, None);
        }
        (call.trail.ended_at, call.trail.decider) = (Some(at), None);
        self.result_bytes += if call.has_begun() { bytes } else { 0 };
        while self.calls.get(self.first_open).is_some_and(|call| call.result().is_some()) {
            self.first_open += 1;
        }
        Ok(())
    }

    fn step(&mut self, call: usize, next: Stage) -> Result<&mut LedgerCall, &'static str> {
        let call = self.calls.get_mut(call).ok_or(NEVER_PROPOSED)?;
        let left = call.step(next)?;
        self.previewing += usize::from(call.is_previewing());
        self.previewing -= usize::from(matches!(left, Stage::Previewing(..)));
        Ok(call)
    }

    /// Puts the deadline of each question that was due by then before any clock's time.
    fn make_overdue(&mut self, by: u64) {
        for call in &mut self.calls[self.first_open..] {
            let own = match &mut call.stage {
                Stage::Waiting(question, _) => Some(question),
                _ => None,
            };
            let inquiries = call.inquiries.iter_mut().map(|asked| &mut asked.question);
            let agents = call.agent_deadline.iter_mut().map(|(at, _)| at);
            let deadlines =
                own.into_iter().chain(inquiries).map(|it| &mut it.expires).chain(agents);
            deadlines.flatten().filter(|at| **at <= by).for_each(|at| *at = 0);
        }
    }

    fn call_mut(&mut self, call: usize) -> Result<&mut LedgerCall, &'static str> {
        self.calls.get_mut(call).ok_or(NEVER_PROPOSED)
    }
}

const NEVER_PROPOSED: &str = "names a call that was never proposed";

impl Index<usize> for Ledger {
    type Output = LedgerCall;

    fn index(&self, at: usize) -> &LedgerCall {
        &self.calls[at]
    }
}
