//! A call meets the gate: when it is proposed, and again just before it starts.

use std::sync::Arc;
use std::time::Duration;

use countersign_protocol::InterruptId;

use super::gate::{Passage, Proposal, Signer};
use super::path::Precedent;
use super::{CallEntry, Calls, Doubt, Effect, Proposed, Question};
use crate::time::millis;
use crate::{
    Authority, CallResult, Cause, Condition, Error, Failure, Judgement, Permission, Preview,
};

const GRANT_LAPSED: &str =
    "An earlier \"always allow\" does not apply, as the tool or its target has changed.";

/// A call that is in the ledger, and must be [submitted](Calls::submit) before anything is saved.
#[must_use]
pub(crate) struct Entered {
    pub(crate) call: usize,
    /// The id that its question will have.
    pub(crate) id: InterruptId,
    proposal: Result<Proposal, String>,
}

/// A call as the gate takes it now, with the policy's judgement of it.
pub(super) struct Judged {
    pub(super) call: usize,
    pub(super) proposal: Proposal,
    pub(super) judgement: Judgement,
    pub(super) preview: Option<Arc<Preview>>,
}

impl Calls {
    /// Enters a call in the ledger, with its arguments parsed and validated.
    pub(crate) fn propose(&mut self, mut call: Proposed) -> Entered {
        let proposal = self.gate.propose(&call.tool, &call.text);
        call.arguments = proposal.as_ref().ok().map(|proposal| proposal.arguments().clone());
        Entered { call: self.enter(call), id: self.new_id(), proposal }
    }

    /// Denies the call, allows it or asks about it. With a `doubt`, no rule or grant allows it.
    pub(crate) fn submit(&mut self, Entered { call, id, proposal }: Entered, doubt: Option<Doubt>) {
        let proposal = match proposal {
            Ok(proposal) => proposal,
            Err(error) => return self.end(call, CallResult::Failed { error }),
        };
        let tool = &self.ledger[call].proposed.tool;
        let was_denied = self.ledger.was_denied(tool, proposal.arguments());
        let doubt = self.ledger.may_have_run(tool).then_some(Doubt::MayHaveRun).or(doubt);
        let judgement = self.judge(call, &proposal);
        if was_denied {
            self.commit(CallEntry::Repeated);
        }
        match judgement.permission {
            Permission::Deny => self.refuse(call, &judgement),
            _ if was_denied => self.end(call, CallResult::denied(Cause::Repeated, "")),
            Permission::Allow
                if doubt.is_none() && self.precedent(&proposal, &judgement).is_none() =>
            {
                self.allow(call, &proposal);
            }
            _ => self.ask(Judged { call, proposal, judgement, preview: None }, id, doubt),
        }
    }

    /// Gives its result to a call that must never run, so that it does not dangle.
    pub(crate) fn close(&mut self, call: Proposed, result: CallResult) {
        let call = self.enter(call);
        self.end(call, result);
    }

    /// Takes a call that is ready, or has its input, through the gate once more, since much may
    /// have changed while it waited. If a person approved it, its tool may have `previewed` it.
    pub(super) fn pass(
        &mut self,
        call: usize,
        previewed: Option<(Proposal, Option<Arc<Preview>>)>,
    ) -> Result<(), Failure> {
        self.check_can_start(call)?;
        let admitted = previewed.or_else(|| Some((self.admit_or_fail(call)?, None)));
        let Some((proposal, preview)) = admitted else { return Ok(()) };
        let judgement = self.judge(call, &proposal);
        let held = &self.ledger[call];
        let mut consent = held.consent.clone().expect("a call is ready only with a consent");
        let resumed = held.resumed();
        // A call that has begun may itself have changed what its card described.
        if resumed.is_some() {
            (consent.preview, consent.wording) = (None, None);
        }
        let may_have_run = resumed.is_none() && self.ledger.may_have_run(&held.proposed.tool);
        let ids = (self.settings.thread.clone(), held.proposed.id.clone());
        match self.gate.pass(proposal, preview.as_ref(), &judgement, ids, &consent, may_have_run) {
            Passage::Start(clearance) => {
                self.running.start(call, self.now.saturating_add(clearance.timeout()));
                self.commit(CallEntry::Started { call });
                self.push(Effect::StartTool(call, clearance.resuming(resumed)));
            }
            // A call that has begun cannot go back to being asked about.
            _ if resumed.is_some() => self.lose(call, Cause::ConsentLapsed),
            Passage::Deny => self.refuse(call, &judgement),
            Passage::Ask(proposal, doubt) => {
                let id = self.new_id();
                self.ask(Judged { call, proposal, judgement, preview }, id, doubt);
            }
            Passage::Delegate => {
                let message = format!("What is the result of {}?", held.proposed.tool);
                let id = self.new_id();
                let question = self.question(call, id, message, None);
                self.commit(CallEntry::Delegated { call, question });
            }
        }
        Ok(())
    }

    /// Raises the question that waited for this preview, unless a grant has come meanwhile, or the
    /// tool has found that it need not ask.
    pub(super) fn ask_with(
        &mut self,
        call: usize,
        id: InterruptId,
        doubt: Option<Doubt>,
        (proposal, preview): (Proposal, Option<Arc<Preview>>),
    ) {
        let judgement = self.judge(call, &proposal);
        let is_spared = proposal.tool().has_lookup()
            && judgement.permission == Permission::Allow
            && self.precedent(&proposal, &judgement).is_none();
        match judgement.permission {
            Permission::Deny => self.refuse(call, &judgement),
            _ if doubt.is_none() && (is_spared || self.is_granted(call, &proposal, &judgement)) => {
                self.allow(call, &proposal);
            }
            // The next step waits for it again.
            _ if proposal.is_undecided() => {}
            _ => self.raise(Judged { call, proposal, judgement, preview }, id, doubt),
        }
    }

    /// The call as the gate takes it now. One that it no longer takes gets its result.
    pub(super) fn admit_or_fail(&mut self, call: usize) -> Option<Proposal> {
        let held = &self.ledger[call];
        match self.gate.admit(&held.proposed.tool, held.arguments().cloned().unwrap_or_default()) {
            Ok(proposal) => return Some(proposal),
            Err(_) if held.has_begun() => self.lose(call, Cause::ConsentLapsed),
            Err(error) => self.end(call, CallResult::Failed { error }),
        }
        None
    }

    /// A consent must not be spent on a tool whose server merely failed to start.
    pub(super) fn check_available(&self, call: usize) -> Result<(), Error> {
        let tool = &self.ledger[call].proposed.tool;
        if self.gate.offers(tool) { Ok(()) } else { Err(Error::ToolUnavailable(tool.clone())) }
    }

    pub(super) fn question(
        &self,
        call: usize,
        id: InterruptId,
        message: String,
        expiry: Option<Duration>,
    ) -> Question {
        let expires = expiry.map(|expiry| millis(self.now.saturating_add(expiry)));
        let server = self.gate.server_of(&self.ledger[call].proposed.tool);
        let (grantable, suggestion, doubt, preview, wording) = Default::default();
        Question { id, message, expires, server, grantable, suggestion, doubt, preview, wording }
    }

    fn enter(&mut self, call: Proposed) -> usize {
        self.commit(CallEntry::Proposed(call));
        self.ledger.calls().len() - 1
    }

    /// Asks the policy, and records its judgement where that, or the tool, is news.
    pub(super) fn judge(&mut self, call: usize, proposal: &Proposal) -> Judgement {
        let judgement = self.gate.judge(proposal, self.grant_holds());
        if judgement.by == Authority::Default && proposal.is_undecided() {
            return judgement;
        }
        let held = &self.ledger[call];
        let (tool, target) = (proposal.tool().qualified_name(), proposal.tool().target.clone());
        let consent = held.consent.as_ref();
        let by_person = consent.is_some_and(|consent| consent.by == Signer::Person);
        let counts = !by_person || judgement.permission == Permission::Deny;
        let changed = consent.is_some_and(|consent| consent.fingerprint != *proposal.fingerprint())
            || (&held.trail.tool, &held.trail.target) != (&tool, &target);
        if changed || counts && held.judgement.as_ref() != Some(&judgement) {
            self.commit(CallEntry::Judged { call, tool, target, judgement: judgement.clone() });
        }
        judgement
    }

    /// A tool that never asks is taken to have no effect that matters.
    fn precedent(&self, proposal: &Proposal, judgement: &Judgement) -> Option<Precedent> {
        let tool = proposal.tool();
        let asks = || {
            judgement.permission == Permission::Ask
                || tool.may_ask()
                || tool.is_sensitive(proposal.arguments())
        };
        self.ledger.precedent(proposal).filter(|_| asks())
    }

    fn refuse(&mut self, call: usize, judgement: &Judgement) {
        let reason = match &judgement.by {
            Authority::Rule { reason: Some(reason), .. } => reason.as_str(),
            _ => "",
        };
        self.end(call, CallResult::denied(Cause::Rule, reason));
    }

    pub(super) fn ask(&mut self, judged: Judged, id: InterruptId, doubt: Option<Doubt>) {
        let lacks_preview = judged.preview.is_none() && judged.proposal.tool().has_preview();
        match lacks_preview || judged.proposal.is_undecided() {
            true => self.commit(CallEntry::Previewing { call: judged.call, id, doubt }),
            false => self.raise(judged, id, doubt),
        }
    }

    fn raise(&mut self, judged: Judged, id: InterruptId, doubt: Option<Doubt>) {
        let Judged { call, proposal, judgement, preview } = judged;
        let (name, arguments) = (&self.ledger[call].proposed.tool, proposal.arguments());
        let mut sentences = Vec::from_iter(doubt.and_then(in_words).map(str::to_owned));
        let precedent = self.precedent(&proposal, &judgement);
        sentences.extend(precedent.map(|it| it.in_words().to_owned()));
        let by_default = judgement == Judgement::new(Permission::Ask, Authority::Default);
        match &judgement.by {
            by @ Authority::Rule { unjudged: Some(why), .. } => {
                sentences.push(format!("The policy's {by} cannot be judged, as {why}."));
            }
            Authority::Rule { reason: Some(why), .. }
                if judgement.permission == Permission::Ask =>
            {
                sentences.push(format!("A rule asks: {}.", why.trim_end_matches('.')));
            }
            _ if by_default && self.gate.has_grant_about(name, arguments, self.grant_holds()) => {
                sentences.push(GRANT_LAPSED.into());
            }
            _ => {}
        }
        let (words, wording) = proposal.question();
        sentences.push(words);

        let grantable =
            by_default && precedent.is_none() && doubt.is_none_or(|it| it == Doubt::PreviewChanged);
        let question = Question {
            grantable,
            suggestion: grantable
                .then(|| Condition::suggested(proposal.tool(), arguments))
                .flatten(),
            doubt,
            preview,
            wording,
            ..self.question(call, id, sentences.join(" "), self.settings.expiry)
        };
        let (arguments, fingerprint) =
            (proposal.arguments().clone(), proposal.fingerprint().clone());
        self.commit(CallEntry::Asked { call, question, arguments, fingerprint });
    }
}

fn in_words(doubt: Doubt) -> Option<&'static str> {
    Some(match doubt {
        Doubt::AgentAsksApproval => return None,
        Doubt::AgentAsks => "The agent also has a question about this call.",
        Doubt::NotListed => {
            "The agent did not list this call as pending, and may have run it itself."
        }
        Doubt::MayHaveRun => {
            "An earlier call to this tool gave no result, and may have had its effect."
        }
        Doubt::ToolChanged => "The tool has changed since this call was shown.",
        Doubt::PreviewChanged => "What this call would do has changed since it was shown.",
    })
}
