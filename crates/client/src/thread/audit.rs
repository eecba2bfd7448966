//! The audit: the ledger's calls, and among them the agent's own that a person was asked about.

use std::collections::HashMap;
use std::sync::Arc;

use countersign_protocol::{
    Conversation, InterruptId, MessageId, ResumeEntry, ResumeStatus, ToolCallId,
};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Thread;
use super::agent::AgentQuestion;
use super::answer::edit_in;
use crate::calls::{Aside, Ledger, LedgerCall, Proposed, Trail};
use crate::journal::Channel;
use crate::{
    AuditEntry, Authority, CallResult, Cause, InterruptKind, Outcome, Permission, Reply, time,
};

/// Every question with which the agent has asked for consent, or about a call of its own.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct AgentApprovals {
    all: Vec<AgentApproval>,
    by_question: HashMap<InterruptId, usize>,
    aside: Aside,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct AgentApproval {
    pub(super) question: InterruptId,
    pub(super) call: ToolCallId,
    pub(super) holder: Option<MessageId>,
    proposed: String,
    /// The call that asked, if a call did. It may be another than the one which it asked about.
    asked_by: Option<AskingCall>,
    /// Whether a no means that the call does not run.
    pub(super) is_decisive: bool,
    /// The call's result, if the latest decision declined it.
    pub(super) denial: Option<CallResult>,
    /// How many calls the ledger had then.
    after: usize,
    pub(super) trail: Trail,
}

#[derive(Debug, Serialize, Deserialize)]
struct AskingCall {
    id: ToolCallId,
    tool: String,
    holder: MessageId,
}

impl AgentApprovals {
    pub(super) fn iter(&self) -> impl Iterator<Item = &AgentApproval> {
        self.all.iter()
    }

    pub(super) fn on_branch(&self) -> impl Iterator<Item = &AgentApproval> {
        self.all.iter().enumerate().filter(|(at, _)| !self.aside.contains(*at)).map(|(_, it)| it)
    }

    /// As for [`Ledger::path`].
    pub(super) fn path(&self) -> (Aside, usize) {
        (self.aside.clone(), self.all.len())
    }

    pub(super) fn return_to(&mut self, (aside, length): (Aside, usize)) {
        self.aside = aside;
        self.aside.add(length..self.all.len());
    }

    pub(super) fn ask(
        &mut self,
        at: u64,
        question: &AgentQuestion,
        ledger: &Ledger,
        conversation: &Conversation,
    ) {
        let AgentQuestion { id, interrupt, route, .. } = question;
        let (tool, arguments) = question.call().unzip();
        if tool.is_none() && question.yes_no.is_none() && route.channel == Channel::Resume {
            return;
        }
        let call = interrupt.tool_call_id.clone().filter(|_| tool.is_some()).unwrap_or("".into());
        let mut trail =
            Trail { branch: ledger.branch, ..Trail::new(at, tool.unwrap_or(&interrupt.reason)) };
        trail.show(at, id, &question.message(), arguments);
        self.by_question.insert(id.clone(), self.all.len());
        self.all.push(AgentApproval {
            question: id.clone(),
            holder: conversation.holder_of(&call).cloned(),
            asked_by: match &route.channel {
                Channel::ToolMessage(asking) => AskingCall::find(asking, conversation),
                _ => None,
            },
            call,
            proposed: arguments.map(ToString::to_string).unwrap_or_default(),
            is_decisive: question.kind() != InterruptKind::Agent,
            denial: None,
            after: ledger.calls().len(),
            trail,
        });
    }

    pub(super) fn ask_again(&mut self, at: u64, earlier: &InterruptId, question: &AgentQuestion) {
        let Some(place) = self.by_question.remove(earlier) else { return };
        self.by_question.insert(question.id.clone(), place);
        let approval = &mut self.all[place];
        (approval.question, approval.denial) = (question.id.clone(), None);
        approval.trail.show(at, &question.id, &question.message(), question.call().unzip().1);
    }

    /// The result of the agent's own call, if the person declined it.
    pub(super) fn denial_of(
        &self,
        call: &Proposed,
        conversation: &Conversation,
    ) -> Option<CallResult> {
        let is_it =
            |it: &AskingCall| is_call((&it.id, &it.tool, Some(&it.holder)), call, conversation);
        let concerns_it = |it: &&AgentApproval| {
            it.is_about(call, conversation) || it.asked_by.as_ref().is_some_and(is_it)
        };
        self.on_branch().filter(concerns_it).last()?.denial.clone()
    }

    pub(super) fn name_decider(&mut self, id: &InterruptId, person: &Option<String>) {
        if let Some(AgentApproval { trail, .. }) = self.find(id) {
            trail.decider = Some((Authority::Person { name: person.clone() }, None));
        }
    }

    pub(super) fn expire(&mut self, at: u64, id: &InterruptId) {
        if let Some(approval) = self.find(id) {
            approval.trail.decider = Some((Authority::Expiry, None));
            approval.decline(at, Cause::Expired, "");
        }
    }

    pub(super) fn answer(&mut self, at: u64, question: &AgentQuestion, entry: &ResumeEntry) {
        let Some(approval) = self.find(&question.id) else { return };
        let mut reply = None;
        match (&question.denial, entry.status) {
            (Some(reason), _) => approval.decline(at, Cause::Person, reason),
            (None, ResumeStatus::Cancelled) => approval.decline(at, Cause::Dismissed, ""),
            (None, _) => {
                let payload = entry.payload.as_ref().unwrap_or(&Value::Null);
                approval.denial = None;
                approval.trail.decide(
                    at,
                    Permission::Allow,
                    edit_in(payload).cloned().map(Arc::new),
                );
                let is_plain = question.yes_no.as_ref().is_some_and(|it| it.yes() == *payload);
                reply = (!is_plain).then(|| Reply::Accepted(payload.clone()));
            }
        }
        if let Some(shown) = approval.trail.shown.last_mut() {
            shown.reply = reply;
        }
    }

    fn find(&mut self, id: &InterruptId) -> Option<&mut AgentApproval> {
        self.all.get_mut(*self.by_question.get(id)?)
    }
}

impl AskingCall {
    fn find(id: &ToolCallId, conversation: &Conversation) -> Option<Self> {
        let holder = conversation.holder_of(id)?;
        let call = conversation.message(holder)?.tool_calls().iter().rfind(|it| it.id == *id)?;
        Some(Self { id: id.clone(), tool: call.function.name.clone(), holder: holder.clone() })
    }
}

/// Agents reuse the ids of calls, so the message counts too, unless a snapshot has renamed it.
fn is_call(
    (id, tool, holder): (&ToolCallId, &str, Option<&MessageId>),
    call: &Proposed,
    conversation: &Conversation,
) -> bool {
    *id == call.id
        && tool == call.tool
        && holder.is_none_or(|it| *it == call.holder || conversation.message(it).is_none())
}

impl AgentApproval {
    fn is_about(&self, call: &Proposed, conversation: &Conversation) -> bool {
        is_call((&self.call, &self.trail.tool, self.holder.as_ref()), call, conversation)
    }

    fn decline(&mut self, at: u64, cause: Cause, reason: &str) {
        self.trail.decide(at, Permission::Deny, None);
        self.denial = self.is_decisive.then(|| CallResult::denied(cause, reason));
    }
}

impl Thread {
    pub(crate) fn audit(&self) -> Vec<AuditEntry> {
        let mut entries = Vec::new();
        let mut approvals = self.state.approvals.iter().peekable();
        // The agent's calls that have no result from us, each with its place among the entries.
        let mut unanswered = Vec::new();
        for (at, call) in self.calls.ledger.calls().iter().enumerate() {
            while let Some(approval) = approvals.next_if(|approval| approval.after <= at) {
                unanswered.push((entries.len(), approval));
                entries.push(self.agents_entry(approval));
            }
            let entry = self.own_entry(call);
            match self.stands_in_for(call, &unanswered) {
                Some(at) => {
                    let agents = &mut entries[unanswered.remove(at).0];
                    (agents.ended_at, agents.result) = (entry.ended_at, entry.result);
                    agents.outcome = agents.outcome.or(entry.outcome);
                }
                None => entries.push(entry),
            }
        }
        entries.extend(approvals.map(|approval| self.agents_entry(approval)));
        entries
    }

    /// An agent's own call enters the ledger only to get the result that the agent never gave.
    fn stands_in_for(
        &self,
        call: &LedgerCall,
        earlier: &[(usize, &AgentApproval)],
    ) -> Option<usize> {
        if call.arguments().is_some() || call.outcome() == Some(Outcome::Failed) {
            return None;
        }
        earlier.iter().rposition(|(_, it)| it.is_about(&call.proposed, &self.state.conversation))
    }

    fn own_entry(&self, call: &LedgerCall) -> AuditEntry {
        AuditEntry {
            ran: call.arguments().filter(|_| call.has_begun()).map(|shared| Value::clone(shared)),
            outcome: call.outcome(),
            result: call.result_text(),
            ..self.entry(&call.proposed.id, &call.proposed.text, &call.trail)
        }
    }

    fn agents_entry(&self, approval: &AgentApproval) -> AuditEntry {
        AuditEntry {
            remote: true,
            outcome: approval.denial.as_ref().map(CallResult::outcome),
            ..self.entry(&approval.call, &approval.proposed, &approval.trail)
        }
    }

    fn entry(&self, id: &ToolCallId, proposed: &str, trail: &Trail) -> AuditEntry {
        AuditEntry {
            thread: self.config.id.clone(),
            branch: trail.branch + 1,
            tool_call_id: id.clone(),
            tool: trail.tool.clone(),
            target: trail.target.clone(),
            remote: false,
            proposed_at: time::text(trail.proposed_at),
            proposed: proposed.to_owned(),
            shown: trail.shown.clone(),
            decisions: trail.decisions.clone(),
            started_at: trail.started_at.map(time::text),
            ran: None,
            ended_at: trail.ended_at.map(time::text),
            outcome: None,
            result: None,
        }
    }
}
