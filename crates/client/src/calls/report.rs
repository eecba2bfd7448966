//! Calls and their questions as the application sees them.

use countersign_protocol::InterruptId;
use serde_json::Value;

use super::{CallEntry, Ledger, LedgerCall, Question, Stage, wording};
use crate::{Call, CallResult, Interrupt, InterruptKind, Outcome, ResultMetadata, Update, time};

impl Ledger {
    pub(crate) fn interrupts(&self) -> impl Iterator<Item = Interrupt> {
        self.questions().map(|(call, question)| self[call].interrupt(question))
    }
}

impl LedgerCall {
    pub(crate) fn report(&self, number: usize) -> Call {
        Call {
            number,
            id: self.proposed.id.clone(),
            tool: self.proposed.tool.clone(),
            arguments: self.arguments().map(|shared| Value::clone(shared)),
            allowed: self.consent.is_some() && self.outcome() != Some(Outcome::Denied),
            approval: self.approval().cloned(),
            outcome: self.outcome(),
            result: self.result_text(),
        }
    }

    /// The facts that go with its [`result_content`](Self::result_content).
    pub(crate) fn result_metadata(&self, result: &CallResult) -> ResultMetadata {
        let edit = self.edit_that_ran();
        ResultMetadata {
            outcome: Some(result.outcome()).filter(|outcome| *outcome != Outcome::Done),
            cause: result.cause(),
            reason: result.reason().map(str::to_owned),
            edited_args: edit.map(|shared| Value::clone(shared)),
            result: edit.map(|_| wording::result(result)),
        }
    }

    fn interrupt(&self, question: &Question) -> Interrupt {
        let inquiry = self.inquiry(&question.id).map(|asked| &asked.inquiry);
        let agents = self.agent_deadline.as_ref().filter(|_| inquiry.is_none());
        let comes_first = |own: &u64| agents.and_then(|(at, _)| *at).is_none_or(|at| *own < at);
        Interrupt {
            id: question.id.clone(),
            kind: match self.stage {
                Stage::Waiting(..) => InterruptKind::ToolApproval,
                Stage::Delegated(_) => InterruptKind::ToolResult,
                _ => InterruptKind::Elicitation,
            },
            message: question.message.clone(),
            tool_call_id: Some(self.proposed.id.clone()),
            tool: Some(self.proposed.tool.clone()),
            server: question.server.clone(),
            target: self.trail.target.clone(),
            arguments: self.arguments().cloned(),
            preview: question.preview.clone(),
            response_schema: inquiry.and_then(|inquiry| inquiry.schema.clone()),
            url: inquiry.and_then(|inquiry| inquiry.url.clone()),
            expires_at: (question.expires.filter(comes_first).map(time::text))
                .or_else(|| Some(agents?.1.clone())),
            remote: false,
            grantable: question.grantable,
            suggestion: question.suggestion.clone(),
            live: self.is_started(),
            yes_or_no: false,
        }
    }
}

/// The questions that an entry closes. Call this before it is applied.
pub(super) fn closed_by(ledger: &Ledger, entry: &CallEntry) -> Vec<InterruptId> {
    match entry {
        CallEntry::Allowed { call, .. }
        | CallEntry::Paused { call, .. }
        | CallEntry::Ended { call, .. }
        | CallEntry::Answered { call, .. } => {
            let call = ledger.calls().get(*call).into_iter();
            call.flat_map(LedgerCall::questions).map(|asked| asked.id.clone()).collect()
        }
        CallEntry::Replied { id, .. } => vec![id.clone()],
        _ => Vec::new(),
    }
}

/// Call this after the entry is applied.
pub(super) fn update_for(ledger: &Ledger, entry: &CallEntry) -> Option<Update> {
    Some(match entry {
        CallEntry::Asked { call, question, .. }
        | CallEntry::Delegated { call, question }
        | CallEntry::Inquired { call, question, .. } => {
            Update::Asked(ledger[*call].interrupt(question))
        }
        CallEntry::Lapsed { id } => Update::Notice(format!("question {id} expired unanswered")),
        CallEntry::Started { call } if ledger[*call].pauses == 0 => {
            Update::CallStarted(ledger[*call].report(*call))
        }
        CallEntry::Ended { call, .. } | CallEntry::Answered { call, .. } => {
            Update::CallAnswered(ledger[*call].report(*call))
        }
        _ => return None,
    })
}
