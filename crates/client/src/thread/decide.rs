//! Closing a question.

use std::time::Duration;

use countersign_protocol::{InterruptId, ResumeEntry, ResumeStatus};
use serde_json::Value;

use super::agent::AgentQuestion;
use super::ledger::Stage;
use super::{Thread, wording};
use crate::decision::Choice;
use crate::gate::{self, Consent, Fingerprint, Signer};
use crate::journal::Entry;
use crate::tool::result_text;
use crate::{Decision, Error, Outcome};

/// What a valid decision does.
enum Ruling {
    Record(Entry),
    Answer(usize, Outcome, String),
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
        let ruling = self.rule_on(id, decision.0);
        let result = ruling.map(|ruling| {
            self.commit(Entry::Decided { id: id.clone() });
            match ruling {
                Ruling::Record(entry) => self.commit(entry),
                Ruling::Answer(call, outcome, content) => self.answer(call, outcome, content),
            }
        });
        self.advance();
        result
    }

    /// Closes every open question, since the person has moved on.
    pub(super) fn decline_questions(&mut self, how: &str) {
        let asking = |stage: &Stage| matches!(stage, Stage::Waiting(..) | Stage::Delegated(_));
        for call in self.state.ledger.open_where(asking) {
            let (outcome, content) = self.dismissal(call, how);
            self.answer(call, outcome, content);
        }
        let abandon = |q: &AgentQuestion| Entry::AgentAnswered {
            id: q.id.clone(),
            entry: q.abandoned(),
        };
        for entry in Vec::from_iter(self.state.agent.open().map(abandon)) {
            self.commit(entry);
        }
    }

    pub(super) fn expire_questions(&mut self) {
        let late = self
            .state
            .agent
            .open()
            .filter(|q| q.expiry.is_some_and(|at| at <= self.now));
        for id in Vec::from_iter(late.map(|question| question.id.clone())) {
            self.commit(Entry::Expired { id });
        }
    }

    fn rule_on(&self, id: &InterruptId, choice: Choice) -> Result<Ruling, Error> {
        let call = self
            .state
            .ledger
            .open()
            .find(|(_, call)| call.question().is_some_and(|q| q.id == *id));
        let ruling = if let Some((at, call)) = call {
            match &call.stage {
                Stage::Waiting(_, shown) => self.rule_on_approval(at, shown, choice),
                _ => self.rule_on_result(at, choice),
            }
        } else if let Some(question) = self.state.agent.open().find(|q| q.id == *id) {
            rule_on_agent_question(question, choice)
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
        let allow = |fingerprint: &Fingerprint, edited: Option<Value>| {
            let consent = Consent {
                fingerprint: fingerprint.clone(),
                by: Signer::Person,
            };
            Ok(Ruling::Record(Entry::Allowed {
                call,
                consent,
                edited,
            }))
        };
        let held = &self.state.ledger[call];
        match choice {
            Choice::Approve => allow(shown, None),
            Choice::Edit(arguments) => {
                let admit = |arguments| self.config.gate.admit(&held.proposed.tool, arguments);
                let edit = admit(arguments)?;
                // If the tool is not the one that was shown, the stale fingerprint makes the gate ask.
                let now_shown = admit(held.arguments().cloned().unwrap_or_default());
                let same_tool = now_shown.is_ok_and(|proposal| proposal.fingerprint() == shown);
                allow(
                    if same_tool { edit.fingerprint() } else { shown },
                    Some(edit.arguments().clone()),
                )
            }
            Choice::EditJson(text) => {
                let arguments = gate::parse_exactly(&text)
                    .map_err(|problem| format!("the edit cannot be used: {problem}"))?;
                self.rule_on_approval(call, shown, Choice::Edit(arguments))
            }
            Choice::Answer(answer) => {
                let unclear = r#"an approval takes {"approved": true} or {"approved": false}"#;
                self.rule_on_approval(call, shown, Choice::from_answer(answer).ok_or(unclear)?)
            }
            Choice::Fail(_) => Err("an approval takes approve, edit, deny or cancel".into()),
            Choice::Deny(_) | Choice::Cancel => self.rule_on_result(call, choice),
        }
    }

    fn rule_on_result(&self, call: usize, choice: Choice) -> Result<Ruling, String> {
        let (outcome, content) = match choice {
            Choice::Answer(result) => (Outcome::Done, result_text(result)),
            Choice::Fail(problem) => (Outcome::Failed, wording::failed(&problem)),
            Choice::Deny(reason) => (Outcome::Denied, wording::denied(&reason)),
            Choice::Cancel => self.dismissal(call, wording::DISMISSED),
            Choice::Approve | Choice::Edit(_) | Choice::EditJson(_) => {
                return Err("this call waits for its result: answer, fail, deny or cancel".into());
            }
        };
        Ok(Ruling::Answer(call, outcome, content))
    }

    /// The application may already have begun a call that was delegated to it.
    fn dismissal(&self, call: usize, how: &str) -> (Outcome, String) {
        if self.state.ledger[call].has_begun() {
            return (Outcome::Unknown, wording::unknown(wording::NO_RESULT));
        }
        (Outcome::Denied, wording::declined(how))
    }
}

fn rule_on_agent_question(question: &AgentQuestion, choice: Choice) -> Result<Ruling, String> {
    let entry = match choice {
        Choice::Cancel => question.abandoned(),
        Choice::Answer(payload) => {
            let schema = question
                .interrupt
                .response_schema
                .clone()
                .unwrap_or_default();
            gate::validate(&gate::compile(&schema.into())?, &payload).map_err(|problem| {
                format!("the answer does not fit the agent's schema: {problem}")
            })?;
            let mut entry = ResumeEntry::new(&question.interrupt.id, ResumeStatus::Resolved);
            entry.payload = Some(payload).filter(|payload| !payload.is_null());
            entry
        }
        _ => return Err("the agent's own question takes an answer, or cancel".into()),
    };
    Ok(Ruling::Record(Entry::AgentAnswered {
        id: question.id.clone(),
        entry,
    }))
}
