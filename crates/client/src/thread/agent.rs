//! The agent's own questions, from when it asks them until it has their answers.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use countersign_protocol::{Interrupt, InterruptId, ResumeEntry, ResumeStatus, RunId, ToolCallId};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::asking::schema_of;
use super::yes_no::YesNo;
use crate::InterruptKind;
use crate::journal::{Channel, Entry, Route, Subject};

/// How often a resume that only cancels is sent, before a request goes without it.
const CANCELLATION_TRIES: u32 = 2;
const RESEND_WARNING: &str = "Your answer went out, and the agent may have acted on it. A retry sends that answer again; a new message does not";

#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct AgentQuestions {
    questions: Vec<AgentQuestion>,
    /// The run that ended with them.
    pub(super) run: Option<RunId>,
    /// Their answers have gone out, though they may not have arrived.
    were_sent: bool,
    cancellations_sent: u32,
    /// The person has sent a message since they were asked.
    pub(super) are_overtaken: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct AgentQuestion {
    /// Ours. The agent's is unique only in its run.
    pub(super) id: InterruptId,
    pub(super) interrupt: Interrupt,
    pub(super) subject: Subject,
    pub(super) route: Route,
    pub(super) yes_no: Option<YesNo>,
    expiry: Option<Duration>,
    answer: Option<ResumeEntry>,
    /// The reason, which may be blank, if the person said no.
    pub(super) denial: Option<String>,
    /// The answer in the latest request.
    sent: Option<ResumeEntry>,
    /// The agent began that request's run, so it may have acted on the answer.
    was_heard: bool,
    /// The error with which the agent met that answer, if the question is open again.
    refusal: Option<String>,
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
    /// refuse a request without. So that neither blocks the thread forever, both are tried in turn.
    pub(super) fn resume(&self) -> Vec<ResumeEntry> {
        self.due().map(|(_, entry)| entry.clone()).collect()
    }

    /// Adds to a failure's message what a retry would then repeat.
    pub(super) fn with_resend_warning(&self, message: &str) -> String {
        let is_due = |question: &AgentQuestion| {
            self.due()
                .any(|(it, entry)| it.id == question.id && entry.status == ResumeStatus::Resolved)
        };
        match self.answered().any(|question| question.denial.is_none() && is_due(question)) {
            true => format!("{}. {RESEND_WARNING}", message.trim_end_matches('.')),
            false => message.to_owned(),
        }
    }

    /// Those answers as the agent is to get them, each with its question.
    pub(super) fn outgoing(&self) -> impl Iterator<Item = (&AgentQuestion, ResumeEntry)> {
        self.due().map(|(question, entry)| (question, question.on_the_wire(entry)))
    }

    /// The same for the latest request.
    pub(super) fn sent(&self) -> impl Iterator<Item = (&AgentQuestion, ResumeEntry)> {
        self.questions.iter().filter_map(|it| Some((it, it.on_the_wire(it.sent.as_ref()?))))
    }

    /// The questions that the person answered in the latest request, and did not just cancel.
    pub(super) fn answered(&self) -> impl Iterator<Item = &AgentQuestion> {
        self.questions.iter().filter(|question| {
            !matches!(question.subject, Subject::LocalCall(_))
                && question.sent.as_ref().is_some_and(|it| it.status == ResumeStatus::Resolved)
        })
    }

    pub(super) fn ask(&mut self, question: AgentQuestion) {
        self.questions.push(question);
    }

    pub(super) fn ask_again(
        &mut self,
        id: &InterruptId,
        earlier: &InterruptId,
        error: &str,
    ) -> Result<&AgentQuestion, &'static str> {
        let question = self.questions.iter_mut().find(|question| question.id == *earlier);
        let question = question.ok_or("repeats a question that was never asked")?;
        (question.id, question.answer, question.refusal) = (id.clone(), None, Some(error.into()));
        (self.were_sent, self.cancellations_sent) = (false, 0);
        Ok(question)
    }

    /// With no entry, the question is abandoned.
    pub(super) fn answer(
        &mut self,
        id: &InterruptId,
        entry: Option<&ResumeEntry>,
        denial: Option<&str>,
    ) -> Result<&AgentQuestion, &'static str> {
        let question = self.questions.iter_mut().find(|q| q.id == *id && q.answer.is_none());
        let question = question.ok_or("answers a question that is not open")?;
        question.denial = denial.map(Into::into).or_else(|| question.denial_in(entry?));
        question.answer = Some(entry.cloned().unwrap_or_else(|| question.entry(None)));
        question.sent = None;
        Ok(question)
    }

    pub(super) fn mark_sent(&mut self, resume: &[ResumeEntry]) {
        self.were_sent = !self.questions.is_empty();
        for question in &mut self.questions {
            question.sent = question.answer.clone().filter(|_| !resume.is_empty());
            question.was_heard = false;
        }
        let only_cancels = resume.iter().all(|entry| entry.status == ResumeStatus::Cancelled);
        self.cancellations_sent =
            if only_cancels && !resume.is_empty() { self.cancellations_sent + 1 } else { 0 };
    }

    /// Some agents would act on an answer twice, so it never goes out again.
    pub(super) fn mark_heard(&mut self) {
        self.withdraw_answers();
        self.cancellations_sent = CANCELLATION_TRIES;
        self.questions.iter_mut().for_each(|question| question.was_heard = true);
    }

    /// Turns every answer into an abandonment.
    pub(super) fn withdraw_answers(&mut self) {
        for question in &mut self.questions {
            question.answer = Some(question.entry(None));
        }
    }

    fn due(&self) -> impl Iterator<Item = (&AgentQuestion, &ResumeEntry)> {
        let questions =
            self.questions.iter().filter(|_| self.cancellations_sent < CANCELLATION_TRIES);
        questions.filter_map(|question| Some((question, question.answer.as_ref()?)))
    }
}

impl AgentQuestion {
    pub(super) fn new(
        id: InterruptId,
        interrupt: Interrupt,
        subject: Subject,
        route: Route,
    ) -> Self {
        let expiry = interrupt.expires_at.as_deref().and_then(crate::time::parse);
        let schema = schema_of(&interrupt);
        let yes_no = match subject {
            Subject::LocalCall(_) | Subject::AgentCall { .. } => YesNo::of_approval(&schema),
            Subject::AboutCall { .. } | Subject::Other => YesNo::of(&schema),
        };
        let (answer, denial, sent, was_heard, refusal) = Default::default();
        Self {
            id,
            interrupt,
            subject,
            route,
            yes_no,
            expiry,
            answer,
            denial,
            sent,
            was_heard,
            refusal,
        }
    }

    /// The agent's own call that it is about.
    pub(super) fn call(&self) -> Option<(&str, &Arc<Value>)> {
        match &self.subject {
            Subject::AgentCall { tool, arguments } | Subject::AboutCall { tool, arguments } => {
                Some((tool, arguments))
            }
            Subject::LocalCall(_) | Subject::Other => None,
        }
    }

    pub(super) fn kind(&self) -> InterruptKind {
        match (&self.subject, &self.route.channel) {
            (Subject::AgentCall { .. }, _) => InterruptKind::ToolApproval,
            (_, Channel::ToolMessage(_)) => InterruptKind::ToolResult,
            _ => InterruptKind::Agent,
        }
    }

    pub(super) fn message(&self) -> String {
        let asked = &self.interrupt;
        let question = match (&asked.message, &self.subject, &asked.metadata) {
            (Some(message), ..) => message.clone(),
            (None, Subject::AgentCall { tool, .. }, _) => format!("Run {tool}?"),
            (None, _, Some(details)) => {
                format!("{} {}", asked.reason, Value::from(details.clone()))
            }
            (None, ..) => asked.reason.clone(),
        };
        let Some(error) = &self.refusal else { return question };
        let doubt = if self.was_heard { ", though it may have acted on it" } else { "" };
        format!("The agent met the last answer with an error{doubt}: {error:?}. {question}")
    }

    pub(super) fn to_interrupt(&self) -> crate::Interrupt {
        let asked = &self.interrupt;
        let (tool, arguments) = self.call().map(|(tool, it)| (tool.to_owned(), it.clone())).unzip();
        crate::Interrupt {
            id: self.id.clone(),
            kind: self.kind(),
            message: self.message(),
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
            yes_or_no: self.yes_no.is_some() && self.kind() == InterruptKind::Agent,
        }
    }

    /// The record that answers it, or with no payload abandons it.
    pub(super) fn answered(&self, payload: Option<Value>, denial: Option<&str>) -> Entry {
        self.record(self.entry(payload), denial)
    }

    /// The record that gives the refused answer once more, unless the agent may have acted on it.
    pub(super) fn repeated(&self) -> Option<Entry> {
        let entry = self.sent.clone().filter(|_| !self.was_heard)?;
        Some(self.record(entry, self.denial.as_deref()))
    }

    fn record(&self, entry: ResumeEntry, denial: Option<&str>) -> Entry {
        let denial = denial.filter(|it| self.denial_in(&entry).as_deref() != Some(it));
        Entry::AgentAnswered { id: self.id.clone(), entry, denial: denial.map(Into::into) }
    }

    fn denial_in(&self, entry: &ResumeEntry) -> Option<String> {
        self.yes_no.as_ref()?.denial(entry.payload.as_ref()?)
    }

    fn on_the_wire(&self, entry: &ResumeEntry) -> ResumeEntry {
        match entry.status {
            ResumeStatus::Cancelled => self.entry(self.route.cancellation.clone()),
            _ => entry.clone(),
        }
    }

    fn entry(&self, payload: Option<Value>) -> ResumeEntry {
        let status =
            if payload.is_some() { ResumeStatus::Resolved } else { ResumeStatus::Cancelled };
        let mut entry = ResumeEntry::new(&self.interrupt.id, status);
        entry.payload = payload.filter(|payload| !payload.is_null());
        entry
    }
}
