//! Decisions, and the round trip of the agent's own questions.

use std::collections::HashSet;
use std::time::Duration;

use countersign_protocol::{Interrupt, InterruptId};
use serde_json::Value;

use super::agent::AgentQuestion;
use super::history::History;
use super::state::Phase;
use super::{Thread, agent_approval};
use crate::calls::gate::parse_arguments;
use crate::calls::{CallEntry, Calls, Proposed};
use crate::journal::{Entry, Subject};
use crate::time::millis;
use crate::view::DecisionKind;
use crate::{CallResult, Cause, Decision, Error, Failure, FailureKind, Submission};

impl Thread {
    /// If one decision is refused, every question is left as it was.
    pub(crate) fn resolve(&mut self, now: Duration, decisions: &[Submission]) -> Result<(), Error> {
        self.now = now;
        self.expire_questions();
        self.decide(decisions, false)
    }

    /// Records decisions and runs nothing, since another process holds the lease.
    pub(crate) fn relay(&mut self, decisions: &[Submission]) -> Result<(), Error> {
        self.note_overdue();
        let is_decided = |id: &InterruptId| decisions.iter().any(|it| it.id == *id);
        if let Some((late, _)) = self.deadlines().find(|(id, at)| *at <= self.now && is_decided(id))
        {
            return Err(Error::Expired(late.clone()));
        }
        self.decide(decisions, true)
    }

    /// Opening a thread starts nothing. So if a grant has settled a question since the thread was
    /// last driven, and nobody has asked to go on, the turn waits for a retry.
    pub(super) fn settle_on_opening(&mut self) {
        if !std::mem::take(&mut self.is_only_opened)
            || !matches!(self.state.phase, Phase::Working)
            || self.can_go_on()
        {
            return;
        }
        self.with_calls(Calls::settle_questions);
        if self.can_go_on() {
            let message = "a grant has allowed a call that was waiting; retry to carry the turn on";
            self.commit(Entry::Failed(Failure::new(FailureKind::Interrupted, message)));
        }
    }

    pub(crate) fn why_closed(&self, id: &InterruptId) -> Error {
        self.calls.why_closed(id)
    }

    /// Whether the question was answered with a yes that nothing has acted on yet.
    pub(crate) fn can_withdraw(&self, id: &InterruptId) -> bool {
        self.calls.ledger.approved_by(id).is_some()
            || self.state.agent.withdrawable().any(|question| question.id == *id)
    }

    /// For a reader with no lease: what it reports as expired must stay so if the clock is set back.
    pub(crate) fn note_overdue(&mut self) {
        if self.deadlines().any(|(_, at)| !at.is_zero() && at <= self.now) {
            let by = millis(self.now);
            self.with_calls(|calls| calls.commit(CallEntry::Overdue { by }));
        }
    }

    pub(crate) fn expire_questions(&mut self) {
        let late = self.state.agent.deadlines().filter(|(_, at)| *at <= self.now);
        for id in Vec::from_iter(late.map(|(id, _)| id.clone())) {
            self.commit(Entry::Expired { id });
        }
        self.with_calls(Calls::expire_questions);
    }

    /// When each open question expires.
    pub(super) fn deadlines(&self) -> impl Iterator<Item = (&InterruptId, Duration)> {
        self.state
            .agent
            .deadlines()
            .chain(self.calls.ledger.deadlines().map(|(_, id, at)| (id, at)))
    }

    /// The person has moved on. Answers that have not gone out are taken back too, as any of them
    /// may let the agent act.
    pub(super) fn decline_agents_questions(&mut self) {
        for id in Vec::from_iter(self.state.agent.withdrawable().map(|asked| asked.id.clone())) {
            self.commit(Entry::Reopened { id });
        }
        let open = self.state.agent.open().map(|asked| (asked.id.clone(), asked.answered(None)));
        for (id, entry) in Vec::from_iter(open) {
            self.with_calls(|calls| calls.record_implied_decision(id));
            self.commit(entry);
        }
    }

    pub(super) fn take_questions(&mut self, interrupts: Vec<Interrupt>, of_run: &[Proposed]) {
        for interrupt in interrupts {
            let subject = self.agent_call(&interrupt, of_run).unwrap_or(Subject::Other);
            let id = self.ids.next();
            self.commit(Entry::AgentAsked { id, interrupt: Box::new(interrupt), subject });
        }
        self.expire_questions();
    }

    /// Answers the agent's own approval of a local call that has ended, if it raised one.
    pub(super) fn tell_agent(&mut self, call: usize) {
        let Some(question) = self.state.agent.about(call) else { return };
        let call = &self.calls.ledger[call];
        let payload = match call.result() {
            Some(CallResult::Denied { cause: Cause::Person | Cause::Rule, reason }) => {
                Some(agent_approval::no(reason.as_deref().unwrap_or_default()))
            }
            _ => call.has_begun().then(|| agent_approval::yes(call.edit().map(|edit| &**edit))),
        };
        self.commit(question.answered(payload));
    }

    /// The agent's earlier questions are over. It may owe results for calls that were denied.
    pub(super) fn settle_resume(&mut self, proposed_again: &[Proposed], asked: &[Interrupt]) {
        if self.state.agent.is_empty() {
            return;
        }
        let mut denied = self.state.agent.denied_calls();
        let live = proposed_again
            .iter()
            .map(|call| &call.id)
            .chain(asked.iter().flat_map(|asked| &asked.tool_call_id));
        live.for_each(|id| drop(denied.remove(id)));
        if !denied.is_empty() {
            for call in History::of(&self.state, &self.calls.ledger).dangling {
                if let Some(reason) = denied.remove(&call.id) {
                    self.with_calls(|it| {
                        it.close(call, CallResult::denied(Cause::Person, &reason))
                    });
                }
            }
        }
        self.commit(Entry::ResumeSettled);
    }

    fn decide(&mut self, decisions: &[Submission], relayed: bool) -> Result<(), Error> {
        let (mut about_calls, mut answers, mut ids) = (Vec::new(), Vec::new(), HashSet::new());
        for Submission { id, decision } in decisions {
            let checked = if !ids.insert(id) {
                Err(Error::InvalidDecision("it has two decisions; give it one".into()))
            } else if self.calls.takes_decision(id) {
                let checked = self.with_calls(|calls| calls.check_decision(id, decision, relayed));
                checked.map(|checked| about_calls.push(checked))
            } else {
                self.check_answer(id, decision).map(|answer| answers.push((id, answer)))
            };
            checked.map_err(|error| match error {
                Error::InvalidDecision(problem) if decisions.len() > 1 => Error::InvalidDecision(
                    format!("no decision was taken, because of question {id}: {problem}"),
                ),
                other => other,
            })?;
        }
        self.is_only_opened &= decisions.is_empty();
        self.with_calls(|calls| calls.decide(about_calls, relayed));
        for (id, answer) in answers {
            if self.state.agent.find_open(id).is_none() {
                self.commit(Entry::Reopened { id: id.clone() });
            }
            self.with_calls(|calls| calls.record_decision(id, None, relayed));
            self.commit(answer);
        }
        Ok(())
    }

    /// The record of a decision about the agent's own question.
    fn check_answer(&self, id: &InterruptId, decision: &Decision) -> Result<Entry, Error> {
        let answer = match self.state.agent.find_open(id) {
            Some(question) => {
                let payload = payload(question, decision.kind.clone());
                question.answered(payload.map_err(Error::InvalidDecision)?)
            }
            None => self.withdrawal(id, &decision.kind).ok_or_else(|| self.why_closed(id))?,
        };
        match decision.always {
            Some(_) => Err(Error::InvalidDecision(Decision::ALWAYS_NEEDS_APPROVAL.into())),
            None => Ok(answer),
        }
    }

    /// The answer that replaces one which has not been sent.
    fn withdrawal(&self, id: &InterruptId, kind: &DecisionKind) -> Option<Entry> {
        let question = self.state.agent.withdrawable().find(|question| question.id == *id)?;
        Some(question.answered(match (kind.refusal()?, &question.subject) {
            (DecisionKind::Deny { reason }, Subject::AgentCall { .. }) => {
                Some(agent_approval::no(&reason))
            }
            _ => None,
        }))
    }

    /// The agent's own call that an interrupt asks approval for.
    fn agent_call(&self, interrupt: &Interrupt, of_run: &[Proposed]) -> Option<Subject> {
        let id =
            interrupt.tool_call_id.as_ref().filter(|_| agent_approval::is_approval(interrupt))?;
        let conversation = &self.state.conversation;
        let from_history = || {
            let holder = conversation.message(conversation.holder_of(id)?)?;
            let call = holder.tool_calls().iter().rfind(|call| call.id == *id)?;
            Some((&call.function.name, &call.function.arguments))
        };
        let streamed =
            of_run.iter().find(|call| call.id == *id).map(|call| (&call.tool, &call.text));
        let (tool, text) =
            streamed.or_else(from_history).filter(|(tool, _)| !self.calls.gate.offers(tool))?;
        let arguments = parse_arguments(if text.trim().is_empty() { "{}" } else { text });
        // What a value cannot carry is shown as the text that it is.
        let arguments = arguments.unwrap_or_else(|_| Value::from(text.as_str())).into();
        Some(Subject::AgentCall { tool: tool.clone(), arguments })
    }
}

/// What the agent is sent for a decision. `None` abandons the question.
fn payload(question: &AgentQuestion, kind: DecisionKind) -> Result<Option<Value>, String> {
    let is_approval = matches!(question.subject, Subject::AgentCall { .. });
    let payload = match if is_approval { kind.for_approval() } else { kind.parsed() }? {
        DecisionKind::Cancel {} => return Ok(None),
        DecisionKind::Answer { value } => value,
        DecisionKind::Deny { reason } if is_approval => {
            return Ok(Some(agent_approval::no(&reason)));
        }
        DecisionKind::Approve {} if is_approval => agent_approval::yes(None),
        DecisionKind::Edit { arguments } if is_approval => {
            if !arguments.is_object() {
                return Err("the arguments must be a JSON object".into());
            }
            if !question.to_interrupt().takes_edits() {
                return Err("this agent does not take edits; deny with a reason instead".into());
            }
            agent_approval::yes(Some(&arguments))
        }
        _ => return Err("the agent's own question takes an answer, or cancel".into()),
    };
    agent_approval::check(&question.interrupt, &payload)?;
    Ok(Some(payload))
}
