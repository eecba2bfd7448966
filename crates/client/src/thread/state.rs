//! A thread's durable state. With the ledger, it is the one fold over the thread's records, from
//! which the views and the audit are read.

use countersign_protocol::event::{StateDelta, StateSnapshot};
use countersign_protocol::{
    Conversation, Event, Limits, Message, MessageId, RunId, Violation, Warning,
};
use serde::{Deserialize, Serialize};

use super::agent::AgentQuestions;
use super::audit::AgentApprovals;
use super::encrypted::Origins;
use super::run::Run;
use crate::calls::{CallEntry, Ledger};
use crate::journal::{Entry, Subject};
use crate::{Failure, safe_prose};

/// How many characters of the first message make a title.
const TITLE_LENGTH: usize = 80;

#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct State {
    pub(super) phase: Phase,
    pub(super) conversation: Conversation,
    pub(super) agent: AgentQuestions,
    pub(super) approvals: AgentApprovals,
    pub(super) turn: Tally,
    pub(super) origins: Origins,
    last_run: Option<RunId>,
    pub(super) runs: usize,
    name: String,
    first_words: Option<String>,
    /// The times, in Unix milliseconds, of the last record and of the last that was a use.
    pub(super) last_at: u64,
    pub(super) used_at: u64,
    /// When a decision was left for the lease's holder, unless that has moved the turn on since.
    pub(super) relayed_at: Option<u64>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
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

/// What the latest turn has done so far.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Tally {
    pub(super) text: String,
    speaking: Option<MessageId>,
    /// Ledger index of the first call of its latest run.
    pub(super) first_of_run: usize,
    has_run: bool,
    /// Since it began or was retried.
    pub(super) runs: u32,
    pub(super) repeats: u32,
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
        self.date(at, entry);
        match entry {
            Entry::Created => {}
            Entry::Renamed { title } => self.name = as_title(title, usize::MAX),
            Entry::Imported(messages) => messages.iter().for_each(|message| self.add(message)),
            Entry::StateSet(state) => self.observe(&StateSnapshot::new(state.clone()).into()),
            Entry::StatePatched(patch) => self.observe(&StateDelta::new(patch.clone()).into()),

            Entry::Said(message) => self.begin_turn(ledger, message),
            Entry::Retried => {
                (self.turn.runs, self.turn.repeats) = (0, 0);
                self.phase = Phase::Working;
            }
            Entry::Finished => self.phase = Phase::Idle,
            Entry::Cancelled => {
                self.agent.withdraw_answers();
                self.phase = Phase::Cancelled;
            }
            Entry::Failed(failure) => self.phase = Phase::Failed(failure.clone()),

            Entry::Connected { identity } => {
                let may_be_same = self.last_run.is_none() || self.turn.has_run;
                self.origins.change(identity.clone(), self.conversation.messages(), may_be_same);
            }
            Entry::RunStarted { run, resume } => {
                self.agent.mark_sent(resume);
                self.last_run = Some(run.clone());
                self.runs += 1;
                self.turn.runs += 1;
                (self.turn.has_run, self.turn.first_of_run) = (true, ledger.calls().len());
                self.phase = Phase::Streaming(Run::new(run.clone(), self.turn.text.len()));
            }
            Entry::Events(events) => events.iter().for_each(|event| self.observe(event)),
            Entry::Restated(diff) => self.conversation.apply_diff(diff.clone()),
            Entry::RunEnded => self.phase = Phase::Working,

            Entry::AgentAsked { id, interrupt, subject } => {
                match subject {
                    Subject::LocalCall(call) => {
                        ledger.set_agent_deadline(*call, interrupt.expires_at.as_deref())?;
                    }
                    Subject::AgentCall { tool, arguments } => {
                        let place = (ledger.calls().len(), &self.conversation);
                        self.approvals.ask(at, id, interrupt, (tool, arguments), place);
                    }
                    Subject::Other => {}
                }
                self.agent.ask(id.clone(), (**interrupt).clone(), subject.clone());
                self.agent.run.clone_from(&self.last_run);
                ledger.asked.insert(id.clone());
            }
            Entry::AgentAnswered { id, entry } => {
                self.agent.answer(id, Some(entry))?;
                self.approvals.answer(at, id, entry.payload.as_ref());
            }
            Entry::Expired { id } => {
                // Format 1 also wrote this where the agent's approval was of a local call.
                if let Subject::LocalCall(call) = self.agent.answer(id, None)? {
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
        self.last_at = at;
        if entry.is_activity() {
            self.used_at = at;
        }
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

    fn tally(&mut self, event: &Event) {
        let Phase::Streaming(run) = &mut self.phase else { return };
        match event {
            Event::RunStarted(started) => {
                run.start(&started.run_id);
                self.turn.text.truncate(run.text_before);
                self.turn.speaking = None;
            }
            Event::TextMessageContent(content) => {
                let id = &content.message_id;
                if matches!(self.conversation.message(id), Some(Message::Assistant(_))) {
                    self.turn.say(id, &content.delta);
                }
            }
            Event::ToolCallStart(start) => {
                run.open_call(start, self.conversation.holder_of(&start.tool_call_id));
            }
            Event::ToolCallArgs(arguments) => {
                run.extend_call(&arguments.tool_call_id, &arguments.delta)
            }
            Event::ToolCallEnd(end) => run.close_call(&end.tool_call_id),
            Event::ToolCallResult(result) => run.mark_answered(&result.tool_call_id),
            _ => {}
        }
    }

    fn begin_turn(&mut self, ledger: &mut Ledger, message: &Message) {
        self.add(message);
        ledger.begin_turn(message.id());
        // Only a retry may send the answers of a turn that ended: an agent might act on them twice.
        if !matches!(self.phase, Phase::Working) {
            self.agent.withdraw_answers();
        }
        self.turn = Tally { first_of_run: ledger.calls().len(), ..Tally::default() };
        self.phase = Phase::Working;
    }

    fn add(&mut self, message: &Message) {
        if self.first_words.is_none() && matches!(message, Message::User(_)) {
            self.first_words = Some(as_title(&message.text(), TITLE_LENGTH));
        }
        self.conversation.push(message.clone());
    }
}

/// One line of at most so many characters, which is safe to draw as text.
fn as_title(text: &str, length: usize) -> String {
    let spaced = text.split_whitespace().flat_map(|word| [" ", word]).skip(1);
    safe_prose(&String::from_iter(spaced.flat_map(str::chars).take(length)))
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
