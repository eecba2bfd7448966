//! The thread as the application sees it.

use countersign_protocol::InterruptId;

use super::Thread;
use super::agent::AgentQuestion;
use super::history::History;
use super::ledger::{Ledger, LedgerCall, Stage};
use super::state::Phase;
use crate::journal::{Entry, Subject};
use crate::{Call, Interrupt, InterruptKind, Snapshot, Status, Turn, Update};

impl Thread {
    pub(crate) fn status(&self) -> Status {
        let any = |wanted: fn(&LedgerCall) -> bool| {
            self.state.ledger.open().any(|(_, call)| wanted(call))
        };
        match &self.state.phase {
            Phase::Streaming(_) => Status::Running,
            _ if any(|call| matches!(call.stage, Stage::Started)) => Status::Running,
            _ if any(|call| call.question().is_some()) => Status::Waiting,
            _ if self.state.agent.open().next().is_some() => Status::Waiting,
            Phase::Working => Status::Running,
            Phase::Idle => Status::Idle,
            Phase::Cancelled => Status::Cancelled,
            Phase::Failed(failure) => Status::Failed(failure.clone()),
        }
    }

    pub(crate) fn turn(&self) -> Turn {
        let ledger = &self.state.ledger;
        let local = ledger.open().filter_map(|(at, _)| self.call_interrupt(at));
        Turn {
            status: self.status(),
            text: self.state.turn.text.clone(),
            calls: (self.state.turn.first_shown..ledger.calls().len())
                .map(|at| report(ledger, at))
                .collect(),
            interrupts: local.chain(self.state.agent.open().map(agent_interrupt)).collect(),
        }
    }

    pub(crate) fn snapshot(&self) -> Snapshot {
        Snapshot {
            thread_id: self.config.id.clone(),
            messages: History::of(&self.state).messages,
            state: self.state.conversation.state().clone(),
            steps: self.state.conversation.steps().to_vec(),
            subagents: self.state.conversation.subagents().to_vec(),
            usage: self.state.conversation.usage().to_vec(),
            turn: self.turn(),
        }
    }

    /// Call this before the entry is applied.
    pub(super) fn question_closed_by(&self, entry: &Entry) -> Option<InterruptId> {
        match entry {
            Entry::Allowed { call, .. } | Entry::Answered { call, .. } => {
                Some(self.state.ledger[*call].question()?.id.clone())
            }
            Entry::AgentAnswered { id, .. } | Entry::Expired { id } => {
                Some(self.state.agent.find_open(id)?.id.clone())
            }
            _ => None,
        }
    }

    /// Call this after the entry is applied.
    pub(super) fn update_for(&self, entry: &Entry) -> Option<Update> {
        let ledger = &self.state.ledger;
        Some(match entry {
            Entry::Asked { call, .. } | Entry::Delegated { call, .. } => {
                Update::Asked(self.call_interrupt(*call)?)
            }
            Entry::AgentAsked { id, .. } => {
                Update::Asked(agent_interrupt(self.state.agent.find_open(id)?))
            }
            Entry::Started { call } => Update::CallStarted(report(ledger, *call)),
            Entry::Answered { call, .. } => Update::CallAnswered(report(ledger, *call)),
            Entry::Expired { id } => {
                Update::Notice(format!("question {id} expired, and counts as cancelled"))
            }
            _ => return None,
        })
    }

    fn call_interrupt(&self, at: usize) -> Option<Interrupt> {
        let call = &self.state.ledger[at];
        let question = call.question()?;
        Some(Interrupt {
            id: question.id.clone(),
            kind: if call.has_begun() {
                InterruptKind::ToolResult
            } else {
                InterruptKind::ToolApproval
            },
            message: question.message.clone(),
            tool_call_id: Some(call.proposed.id.clone()),
            tool: Some(call.proposed.tool.clone()),
            remote: false,
            arguments: call.arguments().cloned(),
            response_schema: None,
            expires_at: self
                .state
                .agent
                .about(at)
                .and_then(|asked| asked.interrupt.expires_at.clone()),
        })
    }
}

fn report(ledger: &Ledger, number: usize) -> Call {
    let call = &ledger[number];
    Call {
        number,
        id: call.proposed.id.clone(),
        tool: call.proposed.tool.clone(),
        arguments: call.arguments().cloned(),
        outcome: call.outcome(),
        result: match &call.stage {
            Stage::Answered(_, content) => Some(content.clone()),
            _ => None,
        },
    }
}

fn agent_interrupt(question: &AgentQuestion) -> Interrupt {
    let asked = &question.interrupt;
    let (kind, tool, arguments) = match &question.subject {
        Subject::AgentCall { tool, arguments } => {
            (InterruptKind::ToolApproval, Some(tool.clone()), Some(arguments.clone()))
        }
        _ => (InterruptKind::Agent, None, None),
    };
    Interrupt {
        id: question.id.clone(),
        kind,
        message: asked.message.as_ref().unwrap_or(&asked.reason).clone(),
        tool_call_id: asked.tool_call_id.clone(),
        tool,
        remote: true,
        arguments,
        response_schema: asked.response_schema.clone().map(Into::into),
        expires_at: asked.expires_at.clone(),
    }
}
