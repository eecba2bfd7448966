//! Grants as the calls meet them: giving one, and the open questions that it settles.

use std::sync::Arc;

use super::gate::{Consent, Proposal, Signer};
use super::propose::Judged;
use super::{CallEntry, Calls, Effect, LedgerCall, Stage};
use crate::grant::ThreadMark;
use crate::time::millis;
use crate::{Authority, Grant, Judgement, Permission};

impl Calls {
    /// Saves the grants that came with decisions, where a crash or another process has not yet, and
    /// revokes those that a crash kept from being revoked.
    pub(super) fn recover_grants(&mut self) {
        for grant in self.gate.grants.clone().held.iter().map(Grant::id) {
            if self.ledger.withdrawn_grants.contains(grant) {
                self.push(Effect::Revoke(grant.to_owned()));
            }
        }
        self.give_unsaved_grants();
    }

    /// Brings the open calls into line with the grants as they are now.
    pub(super) fn review_grants(&mut self) {
        self.give_unsaved_grants();
        for call in self.ledger.open_where(|call| self.has_lost_its_grant(call)) {
            let Some(proposal) = self.readmit(call, None) else { continue };
            let judgement = self.judge(call, &proposal);
            if judgement.permission == Permission::Ask {
                let (id, judged) =
                    (self.new_id(), Judged { call, proposal, judgement, preview: None });
                self.ask(judged, id, None);
            }
        }
        self.settle_questions();
    }

    /// The grant counts from now on. It is saved before any call that it allows starts.
    pub(super) fn give(&mut self, grant: Grant) {
        if self.gate.grants.is_readable {
            Arc::make_mut(&mut self.gate.grants).add(grant.clone());
        }
        self.push(Effect::Grant(Box::new(grant)));
    }

    /// Closes each question that would not be asked if its call were proposed now.
    pub(crate) fn settle_questions(&mut self) {
        if self.gate.grants.held.is_empty() || self.gate.policy_fault.is_some() {
            return;
        }
        for call in self.ledger.open_where(|call| matches!(call.stage, Stage::Waiting(..))) {
            if let Some(proposal) = self.spared_by_grant(call) {
                self.judge(call, &proposal);
                self.allow(call, &proposal);
            }
        }
    }

    /// Lets a call run with no person's consent. The gate judges it again before it starts.
    pub(super) fn allow(&mut self, call: usize, proposal: &Proposal) {
        let fingerprint = proposal.fingerprint().clone();
        let consent = Consent { fingerprint, by: Signer::Rule, preview: None, wording: None };
        self.commit(CallEntry::Allowed { call, consent, edited: None });
    }

    /// Whether a grant allows the call, and nothing that happened in the thread speaks against that.
    pub(super) fn is_granted(&self, call: usize, proposal: &Proposal, now: &Judgement) -> bool {
        let tool = &self.ledger[call].proposed.tool;
        matches!(now.by, Authority::Grant { .. })
            && self.ledger.precedent(proposal).is_none()
            && !self.ledger.may_have_run(tool)
            && !self.ledger.was_denied(tool, proposal.arguments())
    }

    pub(super) fn mark(&self) -> ThreadMark {
        let (id, first_prompt) = (self.settings.thread.clone(), self.ledger.first_prompt.clone());
        ThreadMark { id, first_prompt }
    }

    /// Whether a grant counts in this thread.
    pub(super) fn grant_holds(&self) -> impl Fn(&Grant) -> bool {
        let (mark, withdrawn) = (self.mark(), &self.ledger.withdrawn_grants);
        move |grant| grant.holds_in(&mark) && !withdrawn.contains(grant.id())
    }

    fn give_unsaved_grants(&mut self) {
        let given = self.ledger.given_grants.iter().map(|(_, grant)| grant);
        for grant in Vec::from_iter(given.filter(|it| self.gate.grants.lacks(it)).cloned()) {
            self.give(grant);
        }
    }

    fn spared_by_grant(&self, call: usize) -> Option<Proposal> {
        let held = &self.ledger[call];
        let Stage::Waiting(question, shown) = &held.stage else { return None };
        let is_late = held.deadline(question).is_some_and(|at| at <= millis(self.now));
        if !question.grantable || question.doubt.is_some() || is_late {
            return None;
        }
        // Every step comes here, so a call is validated and hashed only if a grant is about it.
        if !self.gate.has_grant_about(&held.proposed.tool, held.arguments()?, self.grant_holds()) {
            return None;
        }
        let proposal = self.readmit(call, None).filter(|now| now.fingerprint() == shown)?;
        let judgement = self.gate.judge(&proposal, self.grant_holds());
        self.is_granted(call, &proposal, &judgement).then_some(proposal)
    }

    /// Whether a grant settled its question, and has ended before the call started.
    fn has_lost_its_grant(&self, call: &LedgerCall) -> bool {
        let is_settled = call.approval().is_some_and(|id| self.ledger.settled.contains_key(id));
        let Some(Authority::Grant { id, .. }) = call.judgement.as_ref().map(|it| &it.by) else {
            return false;
        };
        let mut held = self.gate.grants.held.iter();
        is_settled && !held.any(|grant| grant.id() == id && self.grant_holds()(grant))
    }
}
