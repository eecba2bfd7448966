//! The thread as the application sees it.

use countersign_protocol::{MessageId, ToolCallId};
use serde_json::Value;

use super::Thread;
use super::agent::AgentQuestion;
use super::history::History;
use super::state::Phase;
use crate::time::millis;
use crate::{Interrupt, Snapshot, Status, Summary, Turn};

impl Thread {
    pub(crate) fn status(&self) -> Status {
        match &self.state.phase {
            _ if self.is_busy() => Status::Running,
            _ if self.is_asking() => Status::Waiting,
            Phase::Streaming(_) | Phase::Working => Status::Running,
            Phase::Idle => Status::Idle,
            Phase::Cancelled => Status::Cancelled,
            Phase::Failed(failure) => Status::Failed(failure.clone()),
        }
    }

    /// Whether it waits for a run, a preview or a tool.
    pub(super) fn is_busy(&self) -> bool {
        matches!(self.state.phase, Phase::Streaming(_)) || self.calls.is_busy()
    }

    fn is_asking(&self) -> bool {
        self.calls.ledger.questions().next().is_some() || self.state.agent.open().next().is_some()
    }

    /// Whether another process may append a decision: an answer, or the withdrawal of one.
    pub(crate) fn takes_decisions(&self) -> bool {
        self.is_asking()
            || self.calls.ledger.open().any(|(_, call)| call.approval().is_some())
            || self.state.agent.withdrawable().next().is_some()
    }

    /// Whether ending the process now would cut something off.
    pub(crate) fn is_at_work(&self) -> bool {
        self.status() == Status::Running
            || self.calls.ledger.open().any(|(_, call)| call.is_started())
    }

    /// How many records the journal is known to hold.
    pub(crate) fn saved(&self) -> u64 {
        self.outbox.saved()
    }

    /// How many runs it has asked for.
    pub(crate) fn runs(&self) -> usize {
        self.state.runs
    }

    /// In Unix milliseconds.
    pub(crate) fn used_at(&self) -> u64 {
        self.state.used_at
    }

    pub(crate) fn shared_state(&self) -> &Value {
        self.state.conversation.state()
    }

    pub(crate) fn turn_text(&self) -> &str {
        &self.state.turn.text
    }

    /// The message that a delta for this call goes to.
    pub(crate) fn holder_of(&self, call: &ToolCallId) -> Option<&MessageId> {
        self.state.conversation.holder_of(call)
    }

    pub(crate) fn interrupts(&self) -> Vec<Interrupt> {
        let agents = self.state.agent.open().map(AgentQuestion::to_interrupt);
        self.calls.ledger.interrupts().chain(agents).collect()
    }

    pub(crate) fn summary(&self) -> Summary {
        let status = self.status();
        // Each append has a summary, and only the last of a turn can afford the whole history.
        let messages = match status {
            Status::Running => self.state.conversation.messages().len(),
            _ => History::of(&self.state, &self.calls.ledger).messages.len(),
        };
        Summary {
            title: self.state.title().to_owned(),
            updated: self.state.used_at,
            status,
            messages,
            interrupts: self.interrupts(),
            until: self.deadlines().map(|(_, at)| millis(at)).min(),
        }
    }

    pub(crate) fn turn(&self) -> Turn {
        Turn {
            status: self.status(),
            text: self.state.turn.text.clone(),
            calls: self.calls.ledger.turn().map(|(at, call)| call.report(at)).collect(),
            interrupts: self.interrupts(),
            usage: self.state.turn.usage.clone(),
            output: self.state.turn.output.clone(),
            correction: self.state.turns.last().and_then(|turn| turn.correction.clone()),
        }
    }

    pub(crate) fn snapshot(&self) -> Snapshot {
        Snapshot { state: self.shared_state().clone(), ..self.snapshot_without_state() }
    }

    /// The state can be far larger than all the rest.
    pub(crate) fn snapshot_without_state(&self) -> Snapshot {
        let (history, turn) = (History::of(&self.state, &self.calls.ledger), self.turn());
        let conversation = &self.state.conversation;
        Snapshot {
            thread_id: self.config.id.clone(),
            title: self.state.title().to_owned(),
            parts: self.parts(&history),
            messages: history.messages,
            cards: turn.interrupts.iter().map(Interrupt::card).collect(),
            queue: self.state.queue.iter().cloned().collect(),
            branches: self.state.branches.list(),
            forks: self.state.branches.forks(conversation),
            state: Value::Null,
            steps: conversation.steps().to_vec(),
            subagents: conversation.subagents().to_vec(),
            usage: conversation.usage(),
            turn,
        }
    }
}
