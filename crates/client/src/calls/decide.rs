//! A person's decision about a call.

use std::sync::Arc;

use countersign_protocol::InterruptId;
use serde_json::Value;

use super::gate::{Consent, Fingerprint, Proposal, Signer};
use super::{CallEntry, Calls, Question, Stage, inquiry};
use crate::tool::json_content;
use crate::view::DecisionKind;
use crate::{Authority, CallResult, Cause, Decision, Error, Grant, Permission, Scope, Tool};

/// What a valid decision does to its call.
enum Consequence {
    Allow { consent: Consent, edited: Option<Arc<Value>> },
    Reply(crate::Reply),
    End(CallResult),
    Dismiss,
}

/// A decision that can be carried out, whatever is decided about other questions.
pub(crate) struct Checked {
    call: usize,
    id: InterruptId,
    consequence: Consequence,
    grant: Option<Grant>,
}

impl Calls {
    /// Whether this is an open question about a call, or an approval that can still be withdrawn.
    pub(crate) fn takes_decision(&self, id: &InterruptId) -> bool {
        self.ledger.decided_by(id).is_some()
    }

    /// Records nothing. A `relayed` decision is left for another process, which has the tools.
    pub(crate) fn check_decision(
        &mut self,
        id: &InterruptId,
        decision: &Decision,
        relayed: bool,
    ) -> Result<Checked, Error> {
        let (call, consequence) = match self.ledger.asking(id) {
            Some(call) => (call, self.answer(call, id, decision, relayed)?),
            None => {
                let withdrawal = self.ledger.approved_by(id).zip(decision.kind.refusal());
                let (call, refusal) = withdrawal.ok_or_else(|| self.why_closed(id))?;
                (call, refused(&refusal).expect("a refusal denies or cancels"))
            }
        };
        let grant = decision.always.clone().map(|scope| self.grant(call, &consequence, scope));
        let grant = grant.transpose().map_err(Error::InvalidDecision)?;
        Ok(Checked { call, id: id.clone(), consequence, grant })
    }

    /// Carries out decisions about different questions. Their grants settle only what is then left.
    pub(crate) fn decide(&mut self, decisions: Vec<Checked>, relayed: bool) {
        let mut grants: Vec<Grant> = Vec::new();
        for Checked { call, id, consequence, grant } in decisions {
            // Else revoking the grant that the person meant would leave its copies.
            let grant = grant.filter(|new| !grants.iter().any(|earlier| new.repeats(earlier)));
            self.record_decision(&id, grant.as_ref(), relayed);
            match consequence {
                Consequence::Allow { consent, edited } => {
                    self.commit(CallEntry::Allowed { call, consent, edited });
                }
                Consequence::Reply(reply) => self.commit(CallEntry::Replied { call, id, reply }),
                Consequence::End(result) => self.end(call, result),
                Consequence::Dismiss => self.dismiss(call, Cause::Dismissed),
            }
            grants.extend(grant);
        }
        if !grants.is_empty() {
            grants.into_iter().for_each(|grant| self.give(grant));
            self.settle_questions();
        }
    }

    pub(crate) fn record_decision(
        &mut self,
        id: &InterruptId,
        grant: Option<&Grant>,
        relayed: bool,
    ) {
        let (id, person) = (id.clone(), self.settings.person.clone());
        let (grant, given) = grant.map(|it| (it.id().to_owned(), Box::new(it.clone()))).unzip();
        self.commit(CallEntry::Decided { id, person, grant, given, relayed, implied: false });
    }

    pub(crate) fn why_closed(&self, id: &InterruptId) -> Error {
        if self.ledger.expired.contains(id) {
            Error::Expired(id.clone())
        } else if let Some(grant) = self.ledger.settled.get(id) {
            Error::AlreadyGranted { id: id.clone(), grant: grant.clone() }
        } else if self.ledger.asked.contains(id) {
            Error::AlreadyDecided(id.clone())
        } else {
            Error::UnknownInterrupt(id.clone())
        }
    }

    fn answer(
        &self,
        call: usize,
        id: &InterruptId,
        decision: &Decision,
        relayed: bool,
    ) -> Result<Consequence, Error> {
        let held = &self.ledger[call];
        let leads_to_start = matches!(held.stage, Stage::Waiting(..) | Stage::Paused(_));
        if leads_to_start && decision.kind.refusal().is_none() {
            if relayed {
                self.check_relay(call, &decision.kind)
            } else {
                self.check_available(call)
            }?;
        }
        let kind = decision.kind.clone();
        let consequence = match (&held.stage, held.inquiry(id)) {
            (Stage::Waiting(question, shown), _) => kind.for_approval().and_then(|kind| {
                self.approve(call, (question, shown), kind, decision.previewed.clone())
            }),
            (_, Some(asked)) => {
                kind.parsed().and_then(|kind| inquiry::reply(asked, kind)).map(Consequence::Reply)
            }
            _ => kind.parsed().and_then(supplied_result),
        };
        consequence.map_err(Error::InvalidDecision)
    }

    /// Another client would run the call under its own policy, so this one's must speak now.
    fn check_relay(&self, call: usize, kind: &DecisionKind) -> Result<(), Error> {
        if let Some(fault) = &self.gate.policy_fault {
            return Err(Error::InvalidPolicy(fault.clone()));
        }
        // An edit is judged as it is admitted.
        if let Ok(DecisionKind::Edit { .. }) = kind.clone().for_approval() {
            return Ok(());
        }
        let (held, offered) = (&self.ledger[call], self.readmit(call, None));
        let by_name = Tool::named(&held.proposed.tool);
        let tool = offered.as_ref().map_or(&by_name, Proposal::tool);
        let judgement =
            self.gate.policy.judge(tool, held.arguments().map_or(&Value::Null, |it| it), []);
        if judgement.permission != Permission::Deny {
            return Ok(());
        }
        let name = &held.proposed.tool;
        let problem = format!("a rule denies this call to {name}; deny it, or change the policy");
        Err(Error::InvalidDecision(problem))
    }

    fn approve(
        &self,
        call: usize,
        (question, shown): (&Question, &Fingerprint),
        kind: DecisionKind,
        previewed: Option<String>,
    ) -> Result<Consequence, String> {
        let mut wording = question.wording.clone();
        let (fingerprint, edited) = match kind {
            DecisionKind::Approve {} => (shown.clone(), None),
            DecisionKind::Edit { arguments } => {
                let edit = self.admit_edit(call, &arguments)?;
                // If the tool is not the one that was shown, the stale fingerprint makes the gate ask.
                let same = self.readmit(call, None).filter(|now| now.fingerprint() == shown);
                let fingerprint = if same.is_some() { edit.fingerprint() } else { shown };
                // So does stale wording, if the card was already out of date.
                if same.is_some_and(|now| now.question().1 == wording) {
                    wording = edit.question().1;
                }
                (fingerprint.clone(), Some(edit.arguments().clone()))
            }
            kind => {
                return refused(&kind)
                    .ok_or("an approval takes approve, edit, deny or cancel".into());
            }
        };
        let on_card = || Some(question.preview.as_ref()?.digest().to_owned());
        let preview = previewed.filter(|_| edited.is_some()).or_else(on_card);
        Ok(Consequence::Allow {
            consent: Consent { fingerprint, by: Signer::Person, preview, wording },
            edited,
        })
    }

    fn admit_edit(&self, call: usize, arguments: &Value) -> Result<Proposal, String> {
        let edit = self.gate.admit_edit(&self.ledger[call].proposed.tool, arguments)?;
        let judgement = self.gate.judge(&edit, self.grant_holds());
        match (judgement.permission, &judgement.by) {
            (Permission::Deny, by @ Authority::Rule { text, reason, .. }) => {
                Err(format!("{by} denies that edit: {}", reason.as_ref().unwrap_or(text)))
            }
            _ => Ok(edit),
        }
    }

    fn grant(
        &mut self,
        call: usize,
        consequence: &Consequence,
        scope: Scope,
    ) -> Result<Grant, String> {
        let Consequence::Allow { consent, edited } = consequence else {
            return Err(Decision::ALWAYS_NEEDS_APPROVAL.into());
        };
        let proposal = self
            .readmit(call, edited.as_ref())
            .filter(|proposal| *proposal.fingerprint() == consent.fingerprint)
            .ok_or("the tool has changed since this call was shown, so it cannot be granted")?;
        let judgement = self.gate.judge(&proposal, self.grant_holds());
        if matches!(judgement.by, Authority::Rule { .. })
            && judgement.permission != Permission::Allow
        {
            return Err(
                "a rule would override that grant; approve this call alone, or change the rule"
                    .into(),
            );
        }
        if !self.ledger[call].question().is_some_and(|question| question.grantable) {
            return Err(
                "a grant would not have spared this question; approve this call alone".into()
            );
        }
        let call = (proposal.tool(), &**proposal.arguments());
        Grant::new(self.ids.next(), self.now, call, scope, self.mark())
    }

    /// The call as the gate would take it now.
    pub(super) fn readmit(&self, call: usize, edited: Option<&Arc<Value>>) -> Option<Proposal> {
        let held = &self.ledger[call];
        self.gate.admit(&held.proposed.tool, edited.or(held.arguments())?.clone()).ok()
    }
}

fn refused(kind: &DecisionKind) -> Option<Consequence> {
    match kind {
        DecisionKind::Deny { reason } => {
            Some(Consequence::End(CallResult::denied(Cause::Person, reason)))
        }
        DecisionKind::Cancel {} => Some(Consequence::Dismiss),
        _ => None,
    }
}

/// For a manual tool.
fn supplied_result(kind: DecisionKind) -> Result<Consequence, String> {
    match kind {
        DecisionKind::Answer { value } => {
            Ok(Consequence::End(CallResult::Done { content: json_content(value) }))
        }
        DecisionKind::Fail { message } => {
            Ok(Consequence::End(CallResult::Failed { error: message }))
        }
        kind => refused(&kind)
            .ok_or("this call waits for its result: answer, fail, deny or cancel".into()),
    }
}
