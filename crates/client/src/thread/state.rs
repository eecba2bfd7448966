//! A thread's durable state: a fold over its records.

use std::collections::{HashMap, HashSet};

use countersign_protocol::event::StateSnapshot;
use countersign_protocol::{
    Conversation, Event, InterruptId, Message, MessageId, RunId, ToolCallId, Warning,
};

use super::agent::AgentQuestions;
use super::ledger::{Ledger, LedgerCall, Stage};
use crate::Failure;
use crate::journal::{Entry, Proposed, Subject};

#[derive(Debug, Default)]
pub(super) struct State {
    pub(super) phase: Phase,
    pub(super) conversation: Conversation,
    pub(super) ledger: Ledger,
    pub(super) agent: AgentQuestions,
    pub(super) turn: Tally,
    last_run: Option<RunId>,
    /// Every question ever raised, so that a late answer is told why it is refused.
    pub(super) asked: HashSet<InterruptId>,
    pub(super) expired: HashSet<InterruptId>,
}

#[derive(Debug, Default)]
pub(super) enum Phase {
    #[default]
    Idle,
    Streaming(Run),
    /// Between runs: calls are being decided and run, and questions answered.
    Working,
    Cancelled,
    Failed(Failure),
}

/// The open run, as its stream has told it. Snapshots do not reach this.
#[derive(Debug)]
pub(super) struct Run {
    pub(super) requested: RunId,
    /// The stream's latest run. Any before it were replays.
    pub(super) streamed: Option<RunId>,
    /// Its calls in order, each with whether the agent gave a result itself.
    calls: Vec<(Proposed, bool)>,
    positions: HashMap<ToolCallId, usize>,
    text_before: usize,
}

/// What the latest turn has done so far.
#[derive(Debug, Default)]
pub(super) struct Tally {
    pub(super) prompt: Option<MessageId>,
    pub(super) text: String,
    speaking: Option<MessageId>,
    /// Its first call, counting those that the turn before left ready.
    pub(super) first_shown: usize,
    first_own: usize,
    /// The first call of its latest run.
    pub(super) first_of_run: usize,
    pub(super) runs: u32,
    pub(super) repeats: u32,
}

impl State {
    /// The error completes the sentence "record N ...".
    pub(super) fn apply(&mut self, entry: &Entry) -> Result<(), &'static str> {
        match entry {
            Entry::Imported(messages) => {
                messages.iter().for_each(|message| self.conversation.push(message.clone()));
            }
            Entry::Said(message) => self.begin_turn(message),
            Entry::Retried => {
                (self.turn.runs, self.turn.repeats) = (0, 0);
                self.phase = Phase::Working;
            }
            Entry::StateSet(state) => drop(self.observe(&StateSnapshot::new(state.clone()).into())),
            Entry::RunStarted { run, .. } => {
                self.last_run = Some(run.clone());
                self.turn.runs += 1;
                self.turn.first_of_run = self.ledger.calls().len();
                self.phase = Phase::Streaming(Run::new(run.clone(), self.turn.text.len()));
            }
            Entry::Events(events) => events.iter().for_each(|event| drop(self.observe(event))),
            Entry::RunEnded | Entry::Decided { .. } => self.phase = Phase::Working,

            Entry::Proposed(call) => self.ledger.propose(call.clone(), self.turn.prompt.clone()),
            Entry::Asked { call, question, arguments, fingerprint } => {
                let waiting = Stage::Waiting(question.clone(), fingerprint.clone());
                self.ledger.step(*call, waiting)?.revise(arguments, false);
                self.asked.insert(question.id.clone());
            }
            Entry::Allowed { call, consent, edited } => {
                let call = self.ledger.step(*call, Stage::Ready(consent.clone()))?;
                edited.iter().for_each(|arguments| call.revise(arguments, true));
            }
            Entry::Started { call } => drop(self.ledger.step(*call, Stage::Started)?),
            Entry::Delegated { call, question } => {
                self.ledger.step(*call, Stage::Delegated(question.clone()))?;
                self.asked.insert(question.id.clone());
            }
            Entry::Answered { call, outcome, content } => {
                self.ledger.step(*call, Stage::Answered(*outcome, content.clone()))?;
            }
            Entry::Repeated => self.turn.repeats += 1,

            Entry::AgentAsked { id, interrupt, subject } => {
                if matches!(subject, Subject::LocalCall(call) if *call >= self.ledger.calls().len())
                {
                    return Err("asks about a call that was never proposed");
                }
                self.agent.ask(id.clone(), (**interrupt).clone(), subject.clone());
                self.agent.run.clone_from(&self.last_run);
                self.asked.insert(id.clone());
            }
            Entry::AgentAnswered { id, entry } => self.agent.answer(id, Some(entry))?,
            Entry::Expired { id } => {
                self.agent.answer(id, None)?;
                self.expired.insert(id.clone());
            }

            Entry::Finished => self.phase = Phase::Idle,
            Entry::Cancelled => {
                self.agent.withdraw_answers();
                self.phase = Phase::Cancelled;
            }
            Entry::Failed(failure) => self.phase = Phase::Failed(failure.clone()),
        }
        Ok(())
    }

    /// Applies an event, as it arrives and again when its record is replayed.
    pub(super) fn observe(&mut self, event: &Event) -> Option<Warning> {
        let warning = self.conversation.apply(event);
        let Phase::Streaming(run) = &mut self.phase else {
            return warning;
        };
        match event {
            Event::RunStarted(started) => {
                self.turn.text.truncate(run.text_before);
                *run = Run::new(run.requested.clone(), run.text_before);
                run.streamed = Some(started.run_id.clone());
                self.turn.speaking = None;
                if started.run_id == run.requested {
                    self.agent.mark_received();
                }
            }
            Event::TextMessageContent(content) => {
                let id = &content.message_id;
                if matches!(self.conversation.message(id), Some(Message::Assistant(_))) {
                    self.turn.say(id, &content.delta);
                }
            }
            Event::ToolCallStart(start) if !run.positions.contains_key(&start.tool_call_id) => {
                let id = start.tool_call_id.clone();
                let holder =
                    self.conversation.holder_of(&id).cloned().unwrap_or_else(|| id.as_str().into());
                let tool = start.tool_call_name.clone();
                run.positions.insert(id.clone(), run.calls.len());
                run.calls.push((
                    Proposed { id, holder, tool, text: String::new(), arguments: None },
                    false,
                ));
            }
            Event::ToolCallArgs(arguments) => {
                if let Some((call, _)) = run.call_mut(&arguments.tool_call_id) {
                    call.text.push_str(&arguments.delta);
                }
            }
            Event::ToolCallResult(result) => {
                if let Some((_, answered)) = run.call_mut(&result.tool_call_id) {
                    *answered = true;
                }
            }
            _ => {}
        }
        warning
    }

    /// The calls that the model made since the person's latest message.
    pub(super) fn calls_of_turn(&self) -> &[LedgerCall] {
        &self.ledger.calls()[self.turn.first_own..]
    }

    fn begin_turn(&mut self, message: &Message) {
        self.conversation.push(message.clone());
        // Only a retry may send the answers of a turn that ended: an agent might act on them twice.
        if !matches!(self.phase, Phase::Working) {
            self.agent.withdraw_answers();
        }
        self.turn = Tally {
            prompt: Some(message.id().clone()),
            first_shown: self.ledger.first_open(),
            first_own: self.ledger.calls().len(),
            first_of_run: self.ledger.calls().len(),
            ..Tally::default()
        };
        self.phase = Phase::Working;
    }
}

impl Run {
    fn new(requested: RunId, text_before: usize) -> Self {
        Self {
            requested,
            streamed: None,
            calls: Vec::new(),
            positions: HashMap::new(),
            text_before,
        }
    }

    pub(super) fn unanswered(&self) -> Vec<Proposed> {
        self.calls.iter().filter(|(_, answered)| !answered).map(|(call, _)| call.clone()).collect()
    }

    fn call_mut(&mut self, id: &ToolCallId) -> Option<&mut (Proposed, bool)> {
        self.calls.get_mut(*self.positions.get(id)?)
    }
}

impl Tally {
    fn say(&mut self, message: &MessageId, delta: &str) {
        if delta.is_empty() {
            return;
        }
        if self.speaking.as_ref() != Some(message) {
            self.speaking = Some(message.clone());
            if !self.text.is_empty() {
                self.text.push_str("\n\n");
            }
        }
        self.text.push_str(delta);
    }
}
