//! Decisions, and the round trip of the agent's own questions.

use std::collections::HashSet;
use std::time::Duration;

use countersign_protocol::{Interrupt, InterruptId, ToolCallId};
use serde_json::Value;

use super::Thread;
use super::asking::{self, Ask, StatedCall};
use super::state::Phase;
use crate::calls::{CallEntry, Calls, Proposed};
use crate::journal::{Channel, Entry, Subject};
use crate::time::{self, millis};
use crate::view::DecisionKind;
use crate::{Decision, Error, Failure, FailureKind, Submission};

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
        let open =
            self.state.agent.open().map(|asked| (asked.id.clone(), asked.answered(None, None)));
        for (id, entry) in Vec::from_iter(open) {
            self.with_calls(|calls| calls.record_implied_decision(id));
            self.commit(entry);
        }
    }

    /// `of_run` are the calls that the run left unanswered.
    pub(super) fn take_questions(&mut self, asks: Vec<Ask>, of_run: &[Proposed]) {
        for Ask { mut interrupt, route, call } in asks {
            let subject = self.subject_of(&interrupt, call, of_run);
            self.tell_of_conflicts(&mut interrupt, &subject, of_run);
            if route.channel == Channel::Resume {
                self.note_made_up_calls(&interrupt, &subject, of_run);
            } else if let (None, Some(expiry)) = (&interrupt.expires_at, self.config.expiry) {
                // The agent has no way to give these a deadline, so they have the client's.
                interrupt.expires_at = Some(time::text(millis(self.now.saturating_add(expiry))));
            }
            let id = self.ids.next();
            self.commit(Entry::AgentAsked { id, interrupt: Box::new(interrupt), subject, route });
        }
        self.expire_questions();
    }

    /// Answers the agent's own approval of a local call that has ended, if it raised one.
    pub(super) fn tell_agent(&mut self, call: usize) {
        if let Some(question) = self.state.agent.about(call) {
            self.commit(question.report(&self.calls.ledger[call]));
        }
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
                question.decide(decision.kind.clone()).map_err(Error::InvalidDecision)?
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
        Some(match kind.refusal()? {
            DecisionKind::Deny { reason } => question.denied(&reason),
            _ => question.answered(None, None),
        })
    }

    /// An agent cannot pose as asking about one of our own tools.
    fn subject_of(
        &self,
        interrupt: &Interrupt,
        stated: Option<StatedCall>,
        of_run: &[Proposed],
    ) -> Subject {
        let named = || {
            let id = interrupt.tool_call_id.as_ref()?;
            if let Some(streamed) = of_run.iter().find(|call| call.id == *id) {
                return Some(StatedCall::new(&streamed.tool, &streamed.text));
            }
            self.in_history(id)
        };
        let is_streamed =
            of_run.iter().any(|call| Some(&call.id) == interrupt.tool_call_id.as_ref());
        let is_approval = asking::approval(interrupt).is_some();
        // An id that this run did not stream may be an earlier call's too.
        let is_stated = !is_streamed && (is_approval || interrupt.tool_call_id.is_some());
        let call = stated
            .or_else(|| is_stated.then(|| StatedCall::in_metadata(interrupt))?)
            .or_else(named);
        match call.filter(|call| !self.calls.gate.offers(&call.tool)) {
            Some(StatedCall { tool, arguments }) if is_approval => {
                Subject::AgentCall { tool, arguments }
            }
            Some(StatedCall { tool, arguments }) => Subject::AboutCall { tool, arguments },
            None => Subject::Other,
        }
    }

    fn in_history(&self, id: &ToolCallId) -> Option<StatedCall> {
        let conversation = &self.state.conversation;
        let holder = conversation.message(conversation.holder_of(id)?)?;
        let call = holder.tool_calls().iter().rfind(|call| call.id == *id)?;
        Some(StatedCall::new(&call.function.name, &call.function.arguments))
    }

    /// A card has room for one call. If a snapshot or the metadata states the streamed call
    /// otherwise, nobody knows which the agent will run, so the question names those too.
    fn tell_of_conflicts(&self, interrupt: &mut Interrupt, subject: &Subject, of_run: &[Proposed]) {
        let (Subject::AgentCall { tool, arguments } | Subject::AboutCall { tool, arguments }) =
            subject
        else {
            return;
        };
        let is_it = |call: &&Proposed| Some(&call.id) == interrupt.tool_call_id.as_ref();
        // An id that this run did not stream may be an earlier call's.
        let Some(streamed) = of_run.iter().find(is_it) else { return };
        let mut others = Vec::from_iter(self.in_history(&streamed.id));
        others.extend(StatedCall::in_metadata(interrupt));
        others.retain(|it| (&it.tool, &it.arguments) != (tool, arguments));
        others.dedup();
        if !others.is_empty() {
            let others =
                others.iter().map(|it| format!("{} {}", Value::from(&*it.tool), it.arguments));
            let others = Vec::from_iter(others).join(" and as ");
            let question = interrupt.message.take().unwrap_or_else(|| format!("Run {tool}?"));
            interrupt.message = Some(format!(
                "The agent also states this call as {others}, and may run that instead. {question}"
            ));
        }
    }

    fn note_made_up_calls(
        &mut self,
        interrupt: &Interrupt,
        subject: &Subject,
        of_run: &[Proposed],
    ) {
        let (Some(id), Subject::AgentCall { tool, .. }) = (&interrupt.tool_call_id, subject) else {
            return;
        };
        for call in of_run {
            if !self.calls.gate.offers(&call.tool) && asking::is_made_up(call, (id, tool)) {
                self.commit(Entry::MadeUp { call: call.id.clone(), tool: call.tool.clone() });
            }
        }
    }
}
