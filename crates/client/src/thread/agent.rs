//! The agent's own questions, from when it asks them until it has their answers.

use std::collections::HashMap;
use std::time::Duration;

use countersign_protocol::{Interrupt, InterruptId, ResumeEntry, ResumeStatus, RunId, ToolCallId};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::agent_approval;
use crate::InterruptKind;
use crate::journal::{Entry, Subject};

/// How often a resume that only cancels is sent, before a request goes without it.
const CANCELLATION_TRIES: u32 = 2;

#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct AgentQuestions {
    questions: Vec<AgentQuestion>,
    /// The run that ended with them.
    pub(super) run: Option<RunId>,
    /// Their answers have gone out, though they may not have arrived.
    were_sent: bool,
    cancellations_sent: u32,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct AgentQuestion {
    /// Ours. The agent's is unique only in its run.
    pub(super) id: InterruptId,
    pub(super) interrupt: Interrupt,
    pub(super) subject: Subject,
    expiry: Option<Duration>,
    answer: Option<ResumeEntry>,
    /// The reason, which may be blank, if the person said no.
    denial: Option<String>,
}

impl AgentQuestions {
    fn unanswered(&self) -> impl Iterator<Item = &AgentQuestion> {
        self.questions.iter().filter(|question| question.answer.is_none())
    }

    /// Those that the person sees. One about a local call is answered through that call.
    pub(super) fn open(&self) -> impl Iterator<Item = &AgentQuestion> {
        self.unanswered().filter(|question| !matches!(question.subject, Subject::LocalCall(_)))
    }

    /// When each of those expires.
    pub(super) fn deadlines(&self) -> impl Iterator<Item = (&InterruptId, Duration)> {
        self.open().filter_map(|question| Some((&question.id, question.expiry?)))
    }

    pub(super) fn find_open(&self, id: &InterruptId) -> Option<&AgentQuestion> {
        self.open().find(|question| question.id == *id)
    }

    /// Those whose answer may let the agent act, and has not been sent.
    pub(super) fn withdrawable(&self) -> impl Iterator<Item = &AgentQuestion> {
        self.questions.iter().filter(|question| {
            !self.were_sent
                && !matches!(question.subject, Subject::LocalCall(_))
                && question.denial.is_none()
                && question.answer.as_ref().is_some_and(|it| it.status == ResumeStatus::Resolved)
        })
    }

    pub(super) fn reopen(&mut self, id: &InterruptId) -> Result<(), &'static str> {
        let question = self.questions.iter_mut().find(|question| question.id == *id);
        let answer = question.and_then(|question| question.answer.take());
        answer.map(drop).ok_or("takes back an answer that was never given")
    }

    pub(super) fn make_overdue(&mut self, by: u64) {
        let deadlines = self.questions.iter_mut().filter_map(|question| question.expiry.as_mut());
        deadlines.filter(|at| crate::time::millis(**at) <= by).for_each(|at| *at = Duration::ZERO);
    }

    pub(super) fn about(&self, call: usize) -> Option<&AgentQuestion> {
        self.unanswered().find(|question| question.subject == Subject::LocalCall(call))
    }

    /// The agent's own calls that the person denied, each with the reason.
    pub(super) fn denied_calls(&self) -> HashMap<ToolCallId, String> {
        let about_calls =
            self.questions.iter().filter(|q| matches!(q.subject, Subject::AgentCall { .. }));
        about_calls.filter_map(|q| q.interrupt.tool_call_id.clone().zip(q.denial.clone())).collect()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.questions.is_empty()
    }

    /// An agent that has forgotten its questions may refuse a resume, and one that remembers them may
    /// refuse a request without. So that neither blocks the thread for good, both are tried in turn.
    pub(super) fn resume(&self) -> Vec<ResumeEntry> {
        if self.cancellations_sent == CANCELLATION_TRIES {
            return Vec::new();
        }
        self.questions.iter().filter_map(|question| question.answer.clone()).collect()
    }

    pub(super) fn ask(&mut self, id: InterruptId, interrupt: Interrupt, subject: Subject) {
        let expiry = interrupt.expires_at.as_deref().and_then(crate::time::parse);
        self.questions.push(AgentQuestion {
            id,
            interrupt,
            subject,
            expiry,
            answer: None,
            denial: None,
        });
    }

    /// With no entry, the question is abandoned. Gives what it was about.
    pub(super) fn answer(
        &mut self,
        id: &InterruptId,
        entry: Option<&ResumeEntry>,
    ) -> Result<&Subject, &'static str> {
        let question = self.questions.iter_mut().find(|q| q.id == *id && q.answer.is_none());
        let question = question.ok_or("answers a question that is not open")?;
        question.denial = entry.and_then(|entry| agent_approval::denial(entry.payload.as_ref()?));
        question.answer = Some(entry.cloned().unwrap_or_else(|| question.entry(None)));
        Ok(&question.subject)
    }

    pub(super) fn mark_sent(&mut self, resume: &[ResumeEntry]) {
        self.were_sent = !self.questions.is_empty();
        let only_cancels = resume.iter().all(|entry| entry.status == ResumeStatus::Cancelled);
        self.cancellations_sent =
            if only_cancels && !resume.is_empty() { self.cancellations_sent + 1 } else { 0 };
    }

    /// Some agents would act on an answer twice, so it never goes out again.
    pub(super) fn mark_heard(&mut self) {
        self.withdraw_answers();
        self.cancellations_sent = CANCELLATION_TRIES;
    }

    /// Turns every answer into an abandonment.
    pub(super) fn withdraw_answers(&mut self) {
        for question in &mut self.questions {
            question.answer = Some(question.entry(None));
        }
    }
}

impl AgentQuestion {
    pub(super) fn to_interrupt(&self) -> crate::Interrupt {
        let asked = &self.interrupt;
        let (kind, tool, arguments) = match &self.subject {
            Subject::AgentCall { tool, arguments } => {
                (InterruptKind::ToolApproval, Some(tool.clone()), Some(arguments.clone()))
            }
            _ => (InterruptKind::Agent, None, None),
        };
        crate::Interrupt {
            id: self.id.clone(),
            kind,
            message: asked.message.as_ref().unwrap_or(&asked.reason).clone(),
            tool_call_id: asked.tool_call_id.clone(),
            tool,
            server: None,
            target: None,
            arguments,
            preview: None,
            response_schema: asked.response_schema.clone().map(Into::into),
            url: None,
            expires_at: asked.expires_at.clone(),
            remote: true,
            grantable: false,
            suggestion: None,
            live: false,
        }
    }

    /// The record that answers it, or with `None` abandons it.
    pub(super) fn answered(&self, payload: Option<Value>) -> Entry {
        Entry::AgentAnswered { id: self.id.clone(), entry: self.entry(payload) }
    }

    fn entry(&self, payload: Option<Value>) -> ResumeEntry {
        let status =
            if payload.is_some() { ResumeStatus::Resolved } else { ResumeStatus::Cancelled };
        let mut entry = ResumeEntry::new(&self.interrupt.id, status);
        entry.payload = payload.filter(|payload| !payload.is_null());
        entry
    }
}
