//! A call meets the gate: when it is proposed, and again just before it starts.

use std::time::Duration;

use countersign_protocol::{Interrupt, InterruptId};

use super::outbox::Effect;
use super::{Thread, approval, wording};
use crate::gate::{Consent, Gate, Passage, Proposal, Signer};
use crate::grant::ThreadMark;
use crate::journal::{Entry, Proposed, Question, Subject};
use crate::time::millis;
use crate::{Authority, Judgement, Outcome, Permission};

const MAY_HAVE_RUN: &str =
    "An earlier call to this tool gave no result, and may have had its effect.";
const CHANGED: &str = "The tool has changed since this call was shown.";
const GRANT_LAPSED: &str =
    "An earlier \"always allow\" does not apply, as the tool or its target has changed.";

/// Why a person is asked, whatever the policy says.
#[derive(Clone, Copy)]
pub(super) enum Doubt {
    /// The agent asks approval too, and one question serves both.
    AgentAsksApproval,
    Because(&'static str),
}

impl Thread {
    pub(super) fn take_call(
        &mut self,
        mut call: Proposed,
        doubt: Option<Doubt>,
        approval: Option<Interrupt>,
    ) {
        let proposal = self.gate.propose(&call.tool, &call.text);
        call.arguments = proposal.as_ref().ok().map(|proposal| proposal.arguments().clone());
        let was_denied =
            call.arguments.as_ref().is_some_and(|same| self.state.was_denied(&call.tool, same));
        let doubt =
            self.state.may_have_run(&call.tool).then_some(Doubt::Because(MAY_HAVE_RUN)).or(doubt);

        let call = self.enter(call);
        let id: InterruptId = self.new_id();
        if let Some(interrupt) = approval.map(Box::new) {
            let subject = Subject::LocalCall(call);
            self.commit(Entry::AgentAsked { id: id.clone(), interrupt, subject });
        }
        let proposal = match proposal {
            Ok(proposal) => proposal,
            Err(problem) => return self.answer(call, Outcome::Failed, wording::failed(&problem)),
        };
        let judgement = self.judge(call, &proposal);
        if was_denied {
            self.commit(Entry::Repeated);
        }
        match judgement.permission {
            Permission::Deny => self.refuse(call, &judgement),
            _ if was_denied => {
                self.answer(call, Outcome::Denied, wording::declined(wording::REPEATED));
            }
            Permission::Allow if doubt.is_none() => {
                let consent =
                    Consent { fingerprint: proposal.fingerprint().clone(), by: Signer::Rule };
                self.commit(Entry::Allowed { call, consent, edited: None });
            }
            _ => self.ask(call, id, &proposal, &judgement, doubt),
        }
    }

    /// Takes a call that is ready, or has its input, through the gate once more, since much may
    /// have changed while it waited.
    pub(super) fn pass(&mut self, call: usize) {
        let held = &self.state.ledger[call];
        let Some(consent) = held.consent.clone() else { return };
        let (tool, id, resumed) =
            (held.proposed.tool.clone(), held.proposed.id.clone(), held.resumed());
        let proposal = match self.gate.admit(&tool, held.arguments().cloned().unwrap_or_default()) {
            Ok(proposal) => proposal,
            Err(_) if resumed.is_some() => return self.lose_call(call, wording::CONSENT_LAPSED),
            Err(problem) => return self.answer(call, Outcome::Failed, wording::failed(&problem)),
        };
        let judgement = self.judge(call, &proposal);
        let may_have_run = resumed.is_none() && self.state.may_have_run(&tool);
        match Gate::pass(proposal, &judgement, &id, &consent, may_have_run) {
            Passage::Start(clearance) => {
                self.live.start(call, self.now.saturating_add(clearance.timeout()));
                self.commit(Entry::Started { call });
                self.outbox.push(Effect::StartTool(call, clearance.resuming(resumed)));
            }
            // A call that has begun cannot go back to being asked about.
            _ if resumed.is_some() => self.lose_call(call, wording::CONSENT_LAPSED),
            Passage::Deny => self.refuse(call, &judgement),
            Passage::Changed(proposal) => {
                let id = self.new_id();
                self.ask(call, id, &proposal, &judgement, Some(Doubt::Because(CHANGED)));
            }
            Passage::Ask(proposal) => {
                let (id, doubt) =
                    (self.new_id(), may_have_run.then_some(Doubt::Because(MAY_HAVE_RUN)));
                self.ask(call, id, &proposal, &judgement, doubt);
            }
            Passage::Delegate => {
                let id = self.new_id();
                let question =
                    self.question(call, id, format!("What is the result of {tool}?"), None);
                self.commit(Entry::Delegated { call, question });
            }
        }
    }

    pub(super) fn question(
        &self,
        call: usize,
        id: InterruptId,
        message: String,
        expiry: Option<Duration>,
    ) -> Question {
        Question {
            id,
            message,
            expires: expiry.map(|expiry| millis(self.now.saturating_add(expiry))),
            server: self.gate.server_of(&self.state.ledger[call].proposed.tool),
            grantable: false,
        }
    }

    pub(super) fn mark(&self) -> ThreadMark {
        ThreadMark { id: self.config.id.clone(), first_prompt: self.state.first_prompt.clone() }
    }

    /// Asks the policy, and records its judgement where that, or the tool, is news.
    fn judge(&mut self, call: usize, proposal: &Proposal) -> Judgement {
        let judgement = self.gate.judge(proposal, &self.mark());
        let held = &self.state.ledger[call];
        let consent = held.consent.as_ref();
        let by_person = consent.is_some_and(|consent| consent.by == Signer::Person);
        let counts = !by_person || judgement.permission == Permission::Deny;
        let changed = consent.is_some_and(|consent| consent.fingerprint != *proposal.fingerprint());
        if changed || counts && held.judgement.as_ref() != Some(&judgement) {
            let (tool, target) = (proposal.tool().qualified_name(), proposal.tool().target.clone());
            self.commit(Entry::Judged { call, tool, target, judgement: judgement.clone() });
        }
        judgement
    }

    fn refuse(&mut self, call: usize, judgement: &Judgement) {
        let reason = match &judgement.by {
            Authority::Rule { reason: Some(reason), .. } => reason.as_str(),
            _ => "",
        };
        self.tell_agent(call, Some(approval::no(reason)));
        self.answer(call, Outcome::Denied, wording::denied_by_rule(reason));
    }

    fn ask(
        &mut self,
        call: usize,
        id: InterruptId,
        proposal: &Proposal,
        judgement: &Judgement,
        doubt: Option<Doubt>,
    ) {
        let mut sentences = Vec::new();
        if let Some(Doubt::Because(why)) = doubt {
            sentences.push(why.to_owned());
        }
        let by_default = *judgement == Judgement::new(Permission::Ask, Authority::Default);
        match &judgement.by {
            by @ Authority::Rule { unjudged: Some(why), .. } => {
                sentences.push(format!("The policy's {by} cannot be judged, as {why}."));
            }
            Authority::Rule { reason: Some(why), .. }
                if judgement.permission == Permission::Ask =>
            {
                sentences.push(format!("A rule asks: {}.", why.trim_end_matches('.')));
            }
            _ if by_default && self.gate.outlived_grant(proposal, &self.mark()) => {
                sentences.push(GRANT_LAPSED.into());
            }
            _ => {}
        }
        sentences.push(proposal.question());

        let question = Question {
            grantable: by_default && doubt.is_none(),
            ..self.question(call, id, sentences.join(" "), self.config.expiry)
        };
        let (arguments, fingerprint) =
            (proposal.arguments().clone(), proposal.fingerprint().clone());
        self.commit(Entry::Asked { call, question, arguments, fingerprint });
    }
}
