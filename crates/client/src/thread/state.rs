//! A thread's durable state. With the ledger, it is the one fold over the thread's records, from
//! which the views and the audit are read.

use std::collections::{HashMap, VecDeque};

use countersign_protocol::event::{StateDelta, StateSnapshot};
use countersign_protocol::{
    Conversation, Event, Limits, Message, MessageId, RunId, TokenUsage, ToolCallId, Violation,
    Warning,
};
use serde::{Deserialize, Serialize};

use super::agent::{AgentQuestion, AgentQuestions};
use super::audit::AgentApprovals;
use super::branches::{Branches, Line, TurnStart};
use super::encrypted::Origins;
use super::run::Run;
use super::tally::Tally;
use super::title::{as_title, title_of};
use crate::calls::{CallEntry, Ledger};
use crate::journal::{Entry, Subject};
use crate::{Failure, Queued};

#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct State {
    // These go back with the conversation, as its `Line`.
    pub(super) phase: Phase,
    pub(super) conversation: Conversation,
    pub(super) turn: Tally,
    pub(super) turns: Vec<TurnStart>,
    /// The model that wrote each message, where that is known.
    pub(super) models: HashMap<MessageId, String>,
    pub(super) origins: Origins,
    pub(super) last_run: Option<RunId>,
    pub(super) first_words: Option<String>,

    // These are the whole thread's.
    pub(super) agent: AgentQuestions,
    pub(super) approvals: AgentApprovals,
    /// The tools of the calls that only repeated a question. The history leaves those out.
    pub(super) made_up: HashMap<ToolCallId, String>,
    pub(super) branches: Branches,
    /// The run that the thread went back to, until the agent has started one from there.
    pub(super) parent_run: Option<RunId>,
    /// An agent has restated the messages, so it may keep a history of its own.
    pub(super) was_restated: bool,
    /// The agent's latest run declared no version, so it is from before a result could be parts.
    pub(super) agent_is_unversioned: bool,
    pub(super) queue: VecDeque<Queued>,
    pub(super) runs: usize,
    /// How many records there are.
    pub(super) length: u64,
    name: String,
    /// The times, in Unix milliseconds, of the last record and of the last that was a use.
    pub(super) last_at: u64,
    pub(super) used_at: u64,
    /// When a decision was left for the lease's holder, unless that has moved the turn on since.
    pub(super) relayed_at: Option<u64>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) enum Phase {
    #[default]
    Idle,
    /// No checkpoint is taken during a run.
    #[serde(skip)]
    Streaming(Run),
    /// Between runs: calls are being decided and run, and questions answered.
    Working,
    Cancelled,
    Failed(Failure),
}

impl State {
    /// Takes a record that was made at `at`. One about a call must already be in the ledger. The
    /// error completes the sentence "record N ...".
    pub(super) fn apply(
        &mut self,
        ledger: &mut Ledger,
        at: u64,
        entry: &Entry,
    ) -> Result<(), &'static str> {
        self.apply_with(ledger, at, entry, None)
    }

    /// `line` is the one that the record goes back to, if it does.
    pub(super) fn apply_with(
        &mut self,
        ledger: &mut Ledger,
        at: u64,
        entry: &Entry,
        line: Option<Line>,
    ) -> Result<(), &'static str> {
        self.date(at, entry);
        match entry {
            Entry::Created => {}
            Entry::Renamed { title } => self.name = as_title(title, usize::MAX),
            Entry::Imported(messages) => messages.iter().for_each(|message| self.add(message)),
            Entry::StateSet(state) => self.observe(&StateSnapshot::new(state.clone()).into()),
            Entry::StatePatched(patch) => self.observe(&StateDelta::new(patch.clone()).into()),

            Entry::Said(message) => self.begin_turn(ledger, at, message),
            Entry::OutputWanted(schema) => {
                self.turns.last_mut().ok_or("gives a schema to no turn")?.length = self.length;
                self.turn.schema = Some(schema.clone());
            }
            Entry::Briefed(text) => {
                self.turns.last_mut().ok_or("briefs no turn")?.briefing = Some(text.clone());
            }
            Entry::Corrected(correction) => {
                self.turns.last_mut().ok_or("corrects no turn")?.correction =
                    Some(correction.clone());
            }
            Entry::Output(output) => self.turn.output = Some(output.clone()),
            Entry::Queued(queued) => self.queue.push_back(queued.clone()),
            Entry::Withdrawn { id } => self.queue.retain(|queued| queued.id != *id),
            Entry::Dequeued => {
                let Queued { id, content } =
                    self.queue.pop_front().ok_or("sends from an empty queue")?;
                self.begin_turn(ledger, at, &Message::user(id, content));
            }
            Entry::Returned { how, .. } => {
                self.go_back(ledger, at, how, line.ok_or("goes back to a later record")?)?;
            }
            Entry::Retried => {
                (self.turn.runs, self.turn.repeats) = (0, 0);
                self.phase = Phase::Working;
            }
            Entry::Finished => self.phase = Phase::Idle,
            Entry::Cancelled => {
                self.agent.withdraw_answers();
                self.release_prompt();
                self.phase = Phase::Cancelled;
            }
            Entry::Failed(failure) => {
                self.release_prompt();
                self.phase = Phase::Failed(failure.clone());
            }
            Entry::PromptHeld => {
                self.turn.held_prompt = Some(self.prompt().ok_or("holds back no message")?.clone());
            }
            Entry::PromptReleased => self.release_prompt(),

            Entry::Connected { identity } => {
                let may_be_same = self.last_run.is_none() || self.turn.has_run;
                self.origins.change(identity.clone(), self.conversation.messages(), may_be_same);
            }
            Entry::RunStarted { run, resume, model } => {
                self.agent.mark_sent(resume);
                self.last_run = Some(run.clone());
                self.runs += 1;
                self.turn.runs += 1;
                (self.turn.has_run, self.turn.first_of_run) = (true, ledger.calls().len());
                self.phase =
                    Phase::Streaming(Run::new(run.clone(), self.turn.text.len(), model.clone()));
            }
            Entry::Events(events) => events.iter().for_each(|event| self.observe(event)),
            Entry::Restated(diff) => self.conversation.apply_diff(diff.clone()),
            Entry::RunEnded => {
                if let Phase::Streaming(run) = std::mem::replace(&mut self.phase, Phase::Working) {
                    self.turn.usage = TokenUsage::totals(self.turn.usage.iter().chain(&run.usage));
                    self.turn.model = run.model;
                }
                self.branches.note_answer(&self.turn);
            }

            Entry::AgentAsked { id, interrupt, subject, route } => {
                let question = AgentQuestion::new(
                    id.clone(),
                    (**interrupt).clone(),
                    subject.clone(),
                    route.clone(),
                );
                match subject {
                    Subject::LocalCall(call) => {
                        ledger.set_agent_deadline(*call, interrupt.expires_at.as_deref())?;
                    }
                    _ => self.approvals.ask(at, &question, ledger, &self.conversation),
                }
                self.agent.ask(question);
                self.agent.run.clone_from(&self.last_run);
                ledger.asked.insert(id.clone());
            }
            Entry::AskedAgain { id, earlier, error } => {
                self.approvals.ask_again(at, earlier, self.agent.ask_again(id, earlier, error)?);
                ledger.asked.insert(id.clone());
            }
            Entry::AgentAnswered { id, entry, denial } => {
                let question = self.agent.answer(id, Some(entry), denial.as_deref())?;
                self.approvals.answer(at, question, entry);
            }
            Entry::CallAnswered(result) => self.add(result),
            Entry::LeftToAgent(calls) => self.turn.left_to_agent.clone_from(calls),
            Entry::MadeUp { call, tool } => drop(self.made_up.insert(call.clone(), tool.clone())),
            Entry::Expired { id } => {
                // Format 1 also wrote this where the agent's approval was of a local call.
                if let Subject::LocalCall(call) = &self.agent.answer(id, None, None)?.subject {
                    let own = ledger[*call].questions().next().map(|asked| asked.id.clone());
                    own.iter().for_each(|own| ledger.lapse(own));
                }
                ledger.lapse(id);
                self.approvals.expire(at, id);
            }
            Entry::Reopened { id } => self.agent.reopen(id)?,
            Entry::ResumeHeard => self.agent.mark_heard(),
            Entry::ResumeSettled => self.agent = AgentQuestions::default(),

            Entry::Call(CallEntry::Repeated) => self.turn.repeats += 1,
            Entry::Call(CallEntry::Overdue { by }) => self.agent.make_overdue(*by),
            Entry::Call(CallEntry::Decided { id, person, implied, relayed, .. }) => {
                self.approvals.name_decider(id, person);
                self.relayed_at = relayed.then_some(at).or(self.relayed_at);
                if !implied {
                    self.phase = Phase::Working;
                }
            }
            Entry::Call(_) => {}
            Entry::Granted(_) | Entry::Revoked { .. } => return Err("belongs among the grants"),
        }
        Ok(())
    }

    /// Applies an event as it arrives. One that is refused has no effect, and must not be stored.
    pub(super) fn admit(
        &mut self,
        event: &Event,
        limits: &Limits,
    ) -> Result<Option<Warning>, Violation> {
        self.conversation.admit(event, limits).inspect(|_| self.tally(event))
    }

    /// The part of [`apply`](Self::apply) that is left for events which were admitted as they came.
    pub(super) fn date(&mut self, at: u64, entry: &Entry) {
        (self.last_at, self.length) = (at, self.length + 1);
        if entry.is_activity() {
            self.used_at = at;
        }
        self.was_restated |= matches!(entry, Entry::Restated(_));
        self.relayed_at.take_if(|_| entry.is_driving());
    }

    pub(super) fn title(&self) -> &str {
        if self.name.is_empty() {
            self.first_words.as_deref().unwrap_or_default()
        } else {
            &self.name
        }
    }

    /// Applies a stored event, whatever the limits are now.
    fn observe(&mut self, event: &Event) {
        self.conversation.apply(event);
        self.tally(event);
    }

    fn begin_turn(&mut self, ledger: &mut Ledger, at: u64, message: &Message) {
        self.release_prompt();
        ledger.begin_turn(message.id());
        self.start_turn(ledger, at, message);
    }

    /// The ledger must have begun its turn.
    pub(super) fn start_turn(&mut self, ledger: &Ledger, at: u64, message: &Message) {
        self.add(message);
        self.turns.push(TurnStart {
            prompt: message.id().clone(),
            length: self.length,
            briefing: None,
            correction: None,
        });
        self.branches.note_prompt(at, message);
        // Only a retry may send the answers of a turn that ended: an agent might act on them twice.
        if !matches!(self.phase, Phase::Working) {
            self.agent.withdraw_answers();
        }
        self.agent.are_overtaken = !self.agent.is_empty();
        self.turn = Tally { first_of_run: ledger.calls().len(), ..Tally::default() };
        self.phase = Phase::Working;
    }

    /// The message that began the latest turn, unless a snapshot has erased it.
    pub(super) fn prompt(&self) -> Option<&Message> {
        self.conversation.message(&self.turns.last()?.prompt)
    }

    fn release_prompt(&mut self) {
        let Some(prompt) = self.turn.held_prompt.take() else { return };
        let messages = self.conversation.messages();
        let later = self.conversation.position(prompt.id()).map(|at| messages[at + 1..].to_vec());
        self.conversation.cut(prompt.id());
        later.into_iter().flatten().chain([prompt]).for_each(|it| self.conversation.push(it));
    }

    fn add(&mut self, message: &Message) {
        if self.first_words.is_none() && matches!(message, Message::User(_)) {
            self.first_words = Some(title_of(message));
        }
        self.conversation.push(message.clone());
    }
}
