//! The agent's own questions, from when it asks them until it has their answers.

use std::time::Duration;

use countersign_protocol::{Interrupt, InterruptId, ResumeEntry, ResumeStatus};

#[derive(Debug, Default)]
pub(super) struct AgentQuestions {
    questions: Vec<AgentQuestion>,
}

#[derive(Debug)]
pub(super) struct AgentQuestion {
    /// Ours. The agent's is unique only in its run.
    pub(super) id: InterruptId,
    pub(super) interrupt: Interrupt,
    pub(super) expiry: Option<Duration>,
    answer: Option<ResumeEntry>,
}

impl AgentQuestions {
    pub(super) fn open(&self) -> impl DoubleEndedIterator<Item = &AgentQuestion> {
        self.questions
            .iter()
            .filter(|question| question.answer.is_none())
    }

    pub(super) fn resume(&self) -> Vec<ResumeEntry> {
        self.questions
            .iter()
            .filter_map(|question| question.answer.clone())
            .collect()
    }

    pub(super) fn ask(&mut self, id: InterruptId, interrupt: Interrupt) {
        let expiry = interrupt.expires_at.as_deref().and_then(parse_time);
        self.questions.push(AgentQuestion {
            id,
            interrupt,
            expiry,
            answer: None,
        });
    }

    /// With no entry, the question is abandoned.
    pub(super) fn answer(
        &mut self,
        id: &InterruptId,
        entry: Option<&ResumeEntry>,
    ) -> Result<(), &'static str> {
        let question = self
            .questions
            .iter_mut()
            .find(|q| q.id == *id && q.answer.is_none());
        let question = question.ok_or("answers a question that is not open")?;
        question.answer = Some(entry.cloned().unwrap_or_else(|| question.abandoned()));
        Ok(())
    }

    pub(super) fn mark_received(&mut self) {
        self.questions.clear();
    }

    /// Turns every answer into an abandonment.
    pub(super) fn withdraw_answers(&mut self) {
        for question in &mut self.questions {
            question.answer = Some(question.abandoned());
        }
    }
}

impl AgentQuestion {
    pub(super) fn abandoned(&self) -> ResumeEntry {
        ResumeEntry::new(&self.interrupt.id, ResumeStatus::Cancelled)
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
