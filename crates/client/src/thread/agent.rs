//! The agent's own questions, from when it asks them until it has their answers.

use std::time::Duration;

use countersign_protocol::{Interrupt, InterruptId, ResumeEntry, ResumeStatus, RunId};
use serde_json::Value;

use crate::journal::{Entry, Subject};

#[derive(Debug, Default)]
pub(super) struct AgentQuestions {
    questions: Vec<AgentQuestion>,
    /// The run that ended with them.
    pub(super) run: Option<RunId>,
}

#[derive(Debug)]
pub(super) struct AgentQuestion {
    /// Ours. The agent's is unique only in its run.
    pub(super) id: InterruptId,
    pub(super) interrupt: Interrupt,
    pub(super) subject: Subject,
    pub(super) expiry: Option<Duration>,
    answer: Option<ResumeEntry>,
}

impl AgentQuestions {
    pub(super) fn unanswered(&self) -> impl Iterator<Item = &AgentQuestion> {
        self.questions.iter().filter(|question| question.answer.is_none())
    }

    /// Those that the person sees. One about a local call is answered through that call.
    pub(super) fn open(&self) -> impl Iterator<Item = &AgentQuestion> {
        self.unanswered().filter(|question| !matches!(question.subject, Subject::LocalCall(_)))
    }

    pub(super) fn find_open(&self, id: &InterruptId) -> Option<&AgentQuestion> {
        self.open().find(|question| question.id == *id)
    }

    pub(super) fn about(&self, call: usize) -> Option<&AgentQuestion> {
        self.unanswered().find(|question| question.subject == Subject::LocalCall(call))
    }

    pub(super) fn resume(&self) -> Vec<ResumeEntry> {
        self.questions.iter().filter_map(|question| question.answer.clone()).collect()
    }

    pub(super) fn ask(&mut self, id: InterruptId, interrupt: Interrupt, subject: Subject) {
        let expiry = interrupt.expires_at.as_deref().and_then(parse_time);
        self.questions.push(AgentQuestion { id, interrupt, subject, expiry, answer: None });
    }

    /// With no entry, the question is abandoned.
    pub(super) fn answer(
        &mut self,
        id: &InterruptId,
        entry: Option<&ResumeEntry>,
    ) -> Result<(), &'static str> {
        let question = self.questions.iter_mut().find(|q| q.id == *id && q.answer.is_none());
        let question = question.ok_or("answers a question that is not open")?;
        question.answer = Some(entry.cloned().unwrap_or_else(|| question.entry(None)));
        Ok(())
    }

    pub(super) fn mark_received(&mut self) {
        *self = Self::default();
    }

    /// Turns every answer into an abandonment.
    pub(super) fn withdraw_answers(&mut self) {
        for question in &mut self.questions {
            question.answer = Some(question.entry(None));
        }
    }
}

impl AgentQuestion {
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

/// A time with no offset is taken as UTC. One that cannot be read never comes.
fn parse_time(text: &str) -> Option<Duration> {
    let in_utc = || {
        let time: jiff::civil::DateTime = text.parse().ok()?;
        jiff::tz::Offset::UTC.to_timestamp(time).ok()
    };
    let time: jiff::Timestamp = text.parse().ok().or_else(in_utc)?;
    Some(time.as_duration().try_into().unwrap_or_default())
}
