//! One call in the ledger: its stage, its consent and its audit trail.

use std::sync::Arc;

use countersign_protocol::{Content, ContentPart, InterruptId, MessageId};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::gate::{Consent, Fingerprint};
use super::{Doubt, Proposed, Question, wording};
use crate::{
    AuditDecision, AuditQuestion, Authority, CallResult, Inquiry, Judgement, Outcome, Permission,
    Reply, Resumed, time,
};

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct LedgerCall {
    pub(crate) proposed: Proposed,
    /// The user message that began its turn.
    pub(crate) prompt: Option<MessageId>,
    pub(crate) stage: Stage,
    pub(crate) trail: Trail,
    /// The arguments that were last shown or agreed to, where they are not the proposed ones.
    revised: Option<Arc<Value>>,
    is_edited: bool,
    /// A person answered its latest question, which did not merely lapse.
    pub(super) is_decided: bool,
    /// The policy's latest word on it.
    pub(super) judgement: Option<Judgement>,
    /// The question that it was ready after, if a person was asked.
    approved_by: Option<InterruptId>,
    /// The ids of the grants that came with its approvals. A call that is asked again can have several.
    pub(super) grants: Vec<String>,
    /// Present from when it is ready.
    pub(super) consent: Option<Consent>,
    /// The agent's deadline for its approval: in Unix milliseconds if it can be read, and as written.
    pub(super) agent_deadline: Option<(Option<u64>, String)>,
    /// The tool's own questions, since it last started or paused.
    pub(super) inquiries: Vec<Inquired>,
    pub(super) pauses: u32,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Stage {
    /// Lasts only until the next record of the same append.
    Proposed,
    /// It will be asked about, under this id.
    Previewing(InterruptId, Option<Doubt>),
    Waiting(Question, Fingerprint),
    Ready,
    Started,
    /// The tool returned this state, and wants to be called again with its replies.
    Paused(Value),
    Delegated(Question),
    Ended(CallResult),
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Inquired {
    pub(super) question: Question,
    pub(super) inquiry: Inquiry,
    pub(super) reply: Option<Reply>,
}

impl LedgerCall {
    pub(super) fn new(at: u64, proposed: Proposed, prompt: Option<MessageId>) -> Self {
        Self {
            trail: Trail::new(at, &proposed.tool),
            proposed,
            prompt,
            stage: Stage::Proposed,
            revised: None,
            is_edited: false,
            is_decided: false,
            judgement: None,
            approved_by: None,
            grants: Vec::new(),
            consent: None,
            agent_deadline: None,
            inquiries: Vec::new(),
            pauses: 0,
        }
    }

    /// The life of a call. Only the tool itself, by pausing, leads back to `Started`, so nothing
    /// can run twice. Gives the stage that it left.
    pub(super) fn step(&mut self, next: Stage) -> Result<Stage, &'static str> {
        use Stage::{Delegated, Ended, Paused, Previewing, Proposed, Ready, Started, Waiting};
        let is_allowed = match (&self.stage, &next) {
            (Ended(_), _) => false,
            (_, Ended(_))
            | (Proposed | Ready, Previewing(..))
            | (Proposed | Previewing(..) | Ready, Waiting(..))
            | (Proposed | Previewing(..) | Waiting(..), Ready)
            | (Ready, Started | Delegated(_))
            | (Started, Paused(_))
            | (Paused(_), Started) => true,
            _ => false,
        };
        if !is_allowed {
            return Err("moves a call to a stage that it cannot reach");
        }
        self.is_decided &= !matches!(next, Previewing(..) | Waiting(..) | Delegated(_));
        self.pauses += u32::from(matches!(next, Paused(_)));
        self.consent.take_if(|_| matches!(next, Previewing(..) | Waiting(..)));
        self.approved_by =
            self.question().filter(|_| matches!(next, Ready)).map(|it| it.id.clone());
        self.inquiries.clear();
        Ok(std::mem::replace(&mut self.stage, next))
    }

    pub(super) fn revise(&mut self, arguments: &Arc<Value>, by_person: bool) {
        if self.arguments() != Some(arguments) {
            self.revised = Some(arguments.clone());
            self.is_edited |= by_person;
        }
    }

    /// What the tool gets.
    pub(crate) fn arguments(&self) -> Option<&Arc<Value>> {
        self.revised.as_ref().or(self.proposed.arguments.as_ref())
    }

    /// The arguments, if a person changed them.
    pub(crate) fn edit(&self) -> Option<&Arc<Value>> {
        self.revised.as_ref().filter(|_| self.is_edited)
    }

    /// The arguments that it began with, if a person changed them.
    pub(super) fn edit_that_ran(&self) -> Option<&Arc<Value>> {
        self.edit().filter(|_| self.has_begun())
    }

    /// The grants that came with its approvals, if it has not begun. Whoever takes back a yes also
    /// takes back the "always" that came with it.
    pub(super) fn unused_grants(&self) -> Vec<String> {
        if self.has_begun() { Vec::new() } else { self.grants.clone() }
    }

    /// The question that a person approved or a grant settled, while a "no" can still stop the call.
    pub(crate) fn approval(&self) -> Option<&InterruptId> {
        self.approved_by.as_ref()
    }

    /// Whether its tool was ever started, or the application asked for its result.
    pub(crate) fn has_begun(&self) -> bool {
        self.trail.started_at.is_some()
    }

    pub(crate) fn is_started(&self) -> bool {
        matches!(self.stage, Stage::Started)
    }

    pub(super) fn is_previewing(&self) -> bool {
        matches!(self.stage, Stage::Previewing(..))
    }

    /// Whether only its turn and the gate stand between it and its tool.
    pub(super) fn is_ready(&self) -> bool {
        matches!(self.stage, Stage::Ready | Stage::Paused(_)) && self.questions().next().is_none()
    }

    pub(super) fn resumed(&self) -> Option<Resumed> {
        let Stage::Paused(state) = &self.stage else { return None };
        let replies = self.inquiries.iter().filter_map(|asked| asked.reply.clone()).collect();
        Some(Resumed { state: state.clone(), replies })
    }

    pub(super) fn inquiry(&self, id: &InterruptId) -> Option<&Inquired> {
        self.inquiries.iter().find(|asked| asked.question.id == *id)
    }

    /// The client's question about it, or else those of its tool that are open.
    pub(crate) fn questions(&self) -> impl Iterator<Item = &Question> {
        let open = self.inquiries.iter().filter(|asked| asked.reply.is_none());
        self.question().into_iter().chain(open.map(|asked| &asked.question))
    }

    pub(super) fn question(&self) -> Option<&Question> {
        match &self.stage {
            Stage::Waiting(question, _) | Stage::Delegated(question) => Some(question),
            _ => None,
        }
    }

    /// When one of its open questions expires, in Unix milliseconds.
    pub(super) fn deadline(&self, question: &Question) -> Option<u64> {
        let agents =
            self.agent_deadline.as_ref().filter(|_| matches!(self.stage, Stage::Waiting(..)));
        question.expires.into_iter().chain(agents.and_then(|(at, _)| *at)).min()
    }

    pub(crate) fn result(&self) -> Option<&CallResult> {
        match &self.stage {
            Stage::Ended(result) => Some(result),
            _ => None,
        }
    }

    pub(crate) fn outcome(&self) -> Option<Outcome> {
        self.result().map(CallResult::outcome)
    }

    /// Its result in words, in which media are only described.
    pub(crate) fn result_text(&self) -> Option<String> {
        let text = wording::result(self.result()?);
        Some(match self.edit_that_ran() {
            Some(arguments) => wording::edited(arguments, &text),
            None => text,
        })
    }

    /// What the model is given as its result. Every agent takes a string, so only media make parts.
    pub(crate) fn result_content(&self) -> Option<Content> {
        match self.result()? {
            CallResult::Done { content } if content.media().next().is_some() => {
                let edit =
                    self.edit_that_ran().map(|it| ContentPart::text(wording::edited(it, "")));
                Some(Content::Parts(edit.into_iter().chain(content.parts().to_vec()).collect()))
            }
            _ => self.result_text().map(Content::Text),
        }
    }

    pub(super) fn was_declined(&self) -> bool {
        let by_rule = self.judgement.as_ref().is_some_and(|it| it.permission == Permission::Deny);
        (self.is_decided || by_rule) && self.outcome() == Some(Outcome::Denied)
    }

    /// Whether a new proposal is this call again, as the model made it or as it was edited.
    pub(super) fn is_repeated_by(&self, tool: &str, arguments: &Value) -> bool {
        let mut versions = self.proposed.arguments.iter().chain(&self.revised);
        self.proposed.tool == tool && versions.any(|version| **version == *arguments)
    }
}

/// What the audit says of a call. Times are in Unix milliseconds.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Trail {
    /// The tool's qualified name.
    pub(crate) tool: String,
    pub(crate) target: Option<String>,
    /// The branch that it was proposed on, from 0.
    pub(crate) branch: usize,
    pub(crate) proposed_at: u64,
    pub(crate) shown: Vec<AuditQuestion>,
    pub(crate) decisions: Vec<AuditDecision>,
    pub(crate) started_at: Option<u64>,
    pub(crate) ended_at: Option<u64>,
    /// Who made the decision that the next record carries out, and the grant that came with it.
    pub(crate) decider: Option<(Authority, Option<String>)>,
}

impl Trail {
    pub(crate) fn new(at: u64, tool: &str) -> Self {
        let (target, branch, shown, decisions, started_at, ended_at, decider) = Default::default();
        let tool = tool.to_owned();
        Self {
            tool,
            target,
            branch,
            proposed_at: at,
            shown,
            decisions,
            started_at,
            ended_at,
            decider,
        }
    }

    pub(crate) fn show(
        &mut self,
        at: u64,
        id: &InterruptId,
        message: &str,
        arguments: Option<&Arc<Value>>,
    ) {
        let (id, message, arguments) = (id.clone(), message.to_owned(), arguments.cloned());
        self.shown.push(AuditQuestion { id, at: time::text(at), message, arguments, reply: None });
    }

    pub(super) fn judge(&mut self, at: u64, judgement: Judgement) {
        let at = time::text(at);
        self.decisions.push(AuditDecision {
            at,
            judgement,
            edited: None,
            grant: None,
            condition: None,
        });
    }

    /// With no decider on record, a person with no name sent a message or stopped the turn.
    pub(crate) fn decide(&mut self, at: u64, permission: Permission, edited: Option<Arc<Value>>) {
        let (by, grant) = self.decider.take().unwrap_or((Authority::Person { name: None }, None));
        let (at, judgement) = (time::text(at), Judgement::new(permission, by));
        self.decisions.push(AuditDecision { at, judgement, edited, grant, condition: None });
    }

    /// The decision that counts, unless a person is still to make it.
    pub(crate) fn verdict(&self) -> Option<&Judgement> {
        let last = self.decisions.last().map(|decision| &decision.judgement);
        last.filter(|judgement| judgement.permission != Permission::Ask)
    }
}
