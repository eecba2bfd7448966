//! Closing a question.

use std::time::Duration;

use countersign_protocol::InterruptId;
use serde_json::Value;

use super::agent::AgentQuestion;
use super::ledger::Stage;
use super::{Thread, approval, wording};
use crate::decision::{Choice, Verdict};
use crate::gate::{Consent, Fingerprint, Signer};
use crate::journal::{Entry, Subject};
use crate::tool::result_text;
use crate::{Decision, Error, Outcome};

/// What a valid decision does.
enum Ruling {
    Record(Entry),
    Answer(usize, Outcome, String),
    Deny(usize, String),
    Dismiss(usize),
}

impl Thread {
    /// A refused decision leaves its question as it was.
    pub(crate) fn resolve(
        &mut self,
        now: Duration,
        id: &InterruptId,
        decision: Decision,
    ) -> Result<(), Error> {
        self.now = now;
        self.expire_questions();
        let result = self.rule_on(id, decision.0).map(|ruling| {
            self.commit(Entry::Decided { id: id.clone() });
            match ruling {
                Ruling::Record(entry) => self.commit(entry),
                Ruling::Answer(call, outcome, content) => self.answer(call, outcome, content),
                Ruling::Dismiss(call) => self.dismiss(call, wording::DISMISSED),
                Ruling::Deny(call, reason) => {
                    self.tell_agent(call, Some(approval::no(&reason)));
                    self.answer(call, Outcome::Denied, wording::denied(&reason));
                }
            }
        });
        self.advance();
        result
    }

    /// Closes every open question, since the person has moved on.
    pub(super) fn decline_questions(&mut self, how: &str) {
        let asking = |stage: &Stage| matches!(stage, Stage::Waiting(..) | Stage::Delegated(_));
        for call in self.state.ledger.open_where(asking) {
            self.dismiss(call, how);
        }
        for entry in Vec::from_iter(self.state.agent.open().map(|question| question.answered(None)))
        {
            self.commit(entry);
        }
    }

    pub(super) fn expire_questions(&mut self) {
        let late = self.state.expiring().filter(|(_, at)| *at <= self.now);
        for (id, subject) in Vec::from_iter(late.map(|(q, _)| (q.id.clone(), q.subject.clone()))) {
            self.commit(Entry::Expired { id });
            if let Subject::LocalCall(call) = subject {
                self.answer(call, Outcome::Denied, wording::not_run(wording::EXPIRED));
            }
        }
    }

    /// The application may already have begun a call that was delegated to it.
    fn dismiss(&mut self, call: usize, how: &str) {
        if self.state.ledger[call].has_begun() {
            return self.lose_call(call, wording::NO_RESULT);
        }
        self.answer(call, Outcome::Denied, wording::declined(how));
    }

    fn rule_on(&self, id: &InterruptId, choice: Choice) -> Result<Ruling, Error> {
        let ruling = if let Some((at, call)) = self.state.ledger.asking(id) {
            match &call.stage {
                Stage::Waiting(_, shown) => self.rule_on_approval(at, shown, choice),
                _ => rule_on_result(at, choice),
            }
        } else if let Some(question) = self.state.agent.find_open(id) {
            agent_payload(question, choice)
                .map(|payload| Ruling::Record(question.answered(payload)))
        } else if self.state.expired.contains(id) {
            return Err(Error::Expired(id.clone()));
        } else if self.state.asked.contains(id) {
            return Err(Error::AlreadyDecided(id.clone()));
        } else {
            return Err(Error::UnknownInterrupt(id.clone()));
        };
        ruling.map_err(Error::InvalidDecision)
    }

    fn rule_on_approval(
        &self,
        call: usize,
        shown: &Fingerprint,
        choice: Choice,
    ) -> Result<Ruling, String> {
        let (fingerprint, edited) = match choice.into_verdict()? {
            Verdict::Deny(reason) => return Ok(Ruling::Deny(call, reason)),
            Verdict::Cancel => return Ok(Ruling::Dismiss(call)),
            Verdict::Approve => (shown.clone(), None),
            Verdict::Edit(arguments) => {
                let held = &self.state.ledger[call];
                let (gate, tool) = (&self.config.gate, &held.proposed.tool);
                let edit = gate.admit_edit(tool, &arguments)?;
                // If the tool is not the one that was shown, the stale fingerprint makes the gate ask.
                let as_shown = gate.admit(tool, held.arguments().cloned().unwrap_or_default());
                let same_tool = as_shown.is_ok_and(|proposal| proposal.fingerprint() == shown);
                let fingerprint = if same_tool { edit.fingerprint() } else { shown };
                (fingerprint.clone(), Some(edit.arguments().clone()))
            }
        };
        let consent = Consent { fingerprint, by: Signer::Person };
        Ok(Ruling::Record(Entry::Allowed { call, consent, edited }))
    }
}

fn rule_on_result(call: usize, choice: Choice) -> Result<Ruling, String> {
    Ok(match choice {
        Choice::Answer(result) => Ruling::Answer(call, Outcome::Done, result_text(result)),
        Choice::Fail(problem) => Ruling::Answer(call, Outcome::Failed, wording::failed(&problem)),
        Choice::Verdict(Verdict::Deny(reason)) => Ruling::Deny(call, reason),
        Choice::Verdict(Verdict::Cancel) => Ruling::Dismiss(call),
        _ => return Err("this call waits for its result: answer, fail, deny or cancel".into()),
    })
}

/// `None` abandons the question.
fn agent_payload(question: &AgentQuestion, choice: Choice) -> Result<Option<Value>, String> {
    let payload = match (&question.subject, choice) {
        (Subject::AgentCall { .. }, choice) => match choice.into_verdict()? {
            Verdict::Cancel => return Ok(None),
            Verdict::Deny(reason) => return Ok(Some(approval::no(&reason))),
            Verdict::Approve => approval::yes(None),
            Verdict::Edit(arguments) if !arguments.is_object() => {
                return Err("the arguments must be a JSON object".into());
            }
            Verdict::Edit(arguments) if approval::takes_edits(&question.interrupt) => {
                approval::yes(Some(&arguments))
            }
            Verdict::Edit(_) => {
                return Err("this agent does not take edits; deny with a reason instead".into());
            }
        },
        (_, Choice::Verdict(Verdict::Cancel)) => return Ok(None),
        (_, Choice::Answer(payload)) => payload,
        _ => return Err("the agent's own question takes an answer, or cancel".into()),
    };
    approval::check(&question.interrupt, &payload)?;
    Ok(Some(payload))
}
