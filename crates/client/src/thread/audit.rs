//! The audit: the ledger's calls, and among them the agent's own that a person was asked about.

use std::collections::HashMap;
use std::sync::Arc;

use countersign_protocol::{Conversation, Interrupt, InterruptId, MessageId, ToolCallId};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Thread, agent_approval};
use crate::calls::{Aside, Ledger, LedgerCall, Trail};
use crate::{AuditEntry, Authority, Outcome, Permission, time};

/// Every approval that the agent has asked for a tool of its own.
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
    /// What the person said when they denied it.
    pub(super) reason: String,
    /// How many calls the ledger had then.
    after: usize,
    pub(super) trail: Trail,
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
        id: &InterruptId,
        interrupt: &Interrupt,
        (tool, arguments): (&str, &Arc<Value>),
        (ledger, conversation): (&Ledger, &Conversation),
    ) {
        let call = interrupt.tool_call_id.clone().unwrap_or("".into());
        let holder = conversation.holder_of(&call).cloned();
        let mut trail = Trail { branch: ledger.branch, ..Trail::new(at, tool) };
        trail.show(
            at,
            id,
            interrupt.message.as_ref().unwrap_or(&interrupt.reason),
            Some(arguments),
        );
        self.by_question.insert(id.clone(), self.all.len());
        let (question, proposed) = (id.clone(), arguments.to_string());
        self.all.push(AgentApproval {
            question,
            call,
            holder,
            proposed,
            reason: String::new(),
            after: ledger.calls().len(),
            trail,
        });
    }

    pub(super) fn name_decider(&mut self, id: &InterruptId, person: &Option<String>) {
        if let Some(AgentApproval { trail, .. }) = self.find(id) {
            trail.decider = Some((Authority::Person { name: person.clone() }, None));
        }
    }

    pub(super) fn expire(&mut self, at: u64, id: &InterruptId) {
        if let Some(AgentApproval { trail, .. }) = self.find(id) {
            trail.decider = Some((Authority::Expiry, None));
            trail.decide(at, Permission::Deny, None);
        }
    }

    pub(super) fn answer(&mut self, at: u64, id: &InterruptId, payload: Option<&Value>) {
        let Some(AgentApproval { trail, reason, .. }) = self.find(id) else { return };
        *reason = payload.and_then(agent_approval::denial).unwrap_or_default();
        match payload.filter(|payload| payload["approved"] == true) {
            Some(yes) => {
                trail.decide(at, Permission::Allow, yes.get("editedArgs").cloned().map(Arc::new));
            }
            None => trail.decide(at, Permission::Deny, None),
        }
    }

    fn find(&mut self, id: &InterruptId) -> Option<&mut AgentApproval> {
        self.all.get_mut(*self.by_question.get(id)?)
    }
}

impl Thread {
    pub(crate) fn audit(&self) -> Vec<AuditEntry> {
        let mut entries = Vec::new();
        let mut approvals = self.state.approvals.iter().peekable();
        for (at, call) in self.calls.ledger.calls().iter().enumerate() {
            while let Some(approval) = approvals.next_if(|approval| approval.after <= at) {
                entries.push(self.agents_entry(approval));
            }
            let entry = self.own_entry(call);
            match stands_in_for(call, &mut entries) {
                Some(agents) => {
                    (agents.ended_at, agents.result) = (entry.ended_at, entry.result);
                    agents.outcome = agents.outcome.or(entry.outcome);
                }
                None => entries.push(entry),
            }
        }
        entries.extend(approvals.map(|approval| self.agents_entry(approval)));
        entries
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
        let is_denied =
            approval.trail.verdict().is_some_and(|it| it.permission == Permission::Deny);
        AuditEntry {
            remote: true,
            outcome: is_denied.then_some(Outcome::Denied),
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

/// An agent's own call enters the ledger only to get the result that the agent never gave.
fn stands_in_for<'a>(
    call: &LedgerCall,
    earlier: &'a mut [AuditEntry],
) -> Option<&'a mut AuditEntry> {
    if call.arguments().is_some() || call.outcome() == Some(Outcome::Failed) {
        return None;
    }
    let namesake = earlier.iter_mut().rfind(|entry| entry.tool_call_id == call.proposed.id);
    namesake.filter(|entry| entry.remote && entry.ended_at.is_none())
}
