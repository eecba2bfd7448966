//! The state machine of one conversation.

mod advance;
mod agent;
mod approval;
mod decide;
mod handover;
mod history;
mod ledger;
mod outbox;
mod resume;
mod run;
mod state;
mod stream;
#[cfg(test)]
mod tests;
mod view;
mod wording;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use countersign_protocol::{Content, Context, Message, MessageId, Object, Stages, ThreadId};
use serde_json::Value;

use crate::depth::check_depth;
use crate::gate::Gate;
use crate::ids::Ids;
use crate::journal::Entry;
use crate::{Error, Failure, FailureKind, JournalError, Outcome, Record, Status, Update};
use ledger::Stage;
pub(crate) use outbox::{Action, Saved};
use outbox::{Effect, Outbox};
use state::{Phase, State};
use stream::Reader;

const DEFAULT_RUN_LIMIT: u32 = 25;

/// What a thread is given, and never changes.
pub(crate) struct Config {
    pub(crate) id: ThreadId,
    pub(crate) gate: Gate,
    pub(crate) stages: Stages,
    pub(crate) instructions: Option<String>,
    pub(crate) context: Vec<Context>,
    pub(crate) forwarded_props: Value,
    pub(crate) first_messages: Vec<Message>,
    pub(crate) run_limit: u32,
    pub(crate) concurrent_tools: bool,
}

impl Config {
    pub(crate) fn new(id: ThreadId) -> Self {
        Self {
            id,
            gate: Gate::default(),
            stages: Stages::default(),
            instructions: None,
            context: Vec::new(),
            // Agents from before 1.0 refuse an input that lacks it.
            forwarded_props: Value::Object(Object::new()),
            first_messages: Vec::new(),
            run_limit: DEFAULT_RUN_LIMIT,
            concurrent_tools: false,
        }
    }
}

/// One conversation, with no I/O, clock or randomness. Its methods are of four kinds:
///
/// - getters: [`status`](Self::status), [`turn`](Self::turn), [`snapshot`](Self::snapshot);
/// - commands from the application: [`send`](Self::send), [`resolve`](Self::resolve),
///   [`stop`](Self::stop), [`retry`](Self::retry), [`set_state`](Self::set_state),
///   [`suspend`](Self::suspend);
/// - `handle_*`, for what came in;
/// - `poll_*`, for what should go out. Drain [`poll_action`](Self::poll_action) after every command
///   and input.
///
/// Times count from the Unix epoch.
pub(crate) struct Thread {
    config: Arc<Config>,
    state: State,
    outbox: Outbox,
    ids: Ids,
    now: Duration,
    /// Present exactly while the phase is `Streaming`.
    reader: Option<Reader>,
    /// When each started call times out.
    deadlines: BTreeMap<usize, Duration>,
    announced: Option<Status>,
}

impl Thread {
    /// Replays the records, and closes whatever a crash left open. It starts no run and no tool.
    pub(crate) fn restore(
        config: Arc<Config>,
        records: &[Record],
        seed: u64,
        now: Duration,
    ) -> Result<Self, JournalError> {
        let mut state = State::default();
        for (at, record) in records.iter().enumerate() {
            let damaged = |problem| JournalError::Damaged(format!("record {at} {problem}"));
            state.apply(&record.entry).map_err(damaged)?;
        }
        if !state.ledger.open_where(|stage| matches!(stage, Stage::Proposed)).is_empty() {
            return Err(JournalError::Damaged("it ends in the middle of an append".into()));
        }
        let mut thread = Self {
            config,
            state,
            outbox: Outbox::new(records.len() as u64),
            ids: Ids::new(seed),
            now,
            reader: None,
            deadlines: BTreeMap::new(),
            announced: None,
        };
        if records.is_empty() && !thread.config.first_messages.is_empty() {
            thread.commit(Entry::Imported(thread.config.first_messages.clone()));
        }
        thread.recover();
        thread.announce();
        Ok(thread)
    }

    /// Begins a turn. Whatever waits is declined first.
    pub(crate) fn send(&mut self, now: Duration, content: Content) -> Result<(), Error> {
        if self.status() == Status::Running {
            return Err(Error::Busy);
        }
        check_depth(&content).map_err(Error::InvalidInput)?;
        self.now = now;
        // A call that was left ready by a crash must not run on the strength of a new message.
        let halted = !matches!(self.state.phase, Phase::Working);
        self.decline_questions(wording::WROTE_ON);
        if halted {
            self.abandon_calls(wording::INTERRUPTED);
        }
        let id: MessageId = self.new_id();
        self.commit(Entry::Said(Box::new(Message::user(id, content))));
        self.advance();
        Ok(())
    }

    /// Ends the turn: the run and the tools are cancelled, and whatever waits is declined.
    pub(crate) fn stop(&mut self, now: Duration) {
        if !matches!(self.status(), Status::Running | Status::Waiting) {
            return;
        }
        self.now = now;
        self.abandon_run(wording::STOPPED);
        self.decline_questions(wording::STOPPED_UNANSWERED);
        self.abandon_calls(wording::STOPPED);
        self.commit(Entry::Cancelled);
        self.announce();
    }

    /// Carries on a turn that failed or was stopped. No local call runs a second time.
    pub(crate) fn retry(&mut self, now: Duration) -> Result<(), Error> {
        match (&self.state.phase, self.status()) {
            (Phase::Failed(_) | Phase::Cancelled, _) => {}
            (_, Status::Running) => return Err(Error::Busy),
            _ => return Err(Error::NothingToRetry),
        }
        self.now = now;
        self.commit(Entry::Retried);
        self.advance();
        Ok(())
    }

    /// An open run's patches are made against the state that it was sent, so it cannot change then.
    pub(crate) fn set_state(&mut self, now: Duration, state: Value) -> Result<(), Error> {
        if self.reader.is_some() {
            return Err(Error::Busy);
        }
        check_depth(&state).map_err(Error::InvalidInput)?;
        self.now = now;
        self.commit(Entry::StateSet(state));
        Ok(())
    }

    /// Saves the text that has arrived, before the thread is dropped. Restoring does the rest.
    pub(crate) fn suspend(&mut self) {
        self.outbox.flush_events(self.now);
    }

    pub(crate) fn handle_tool_result(
        &mut self,
        now: Duration,
        call: usize,
        result: Result<String, String>,
    ) {
        if self.deadlines.remove(&call).is_none() {
            return;
        }
        self.now = now;
        match result {
            Ok(content) => self.answer(call, Outcome::Done, content),
            Err(problem) => self.answer(call, Outcome::Failed, wording::failed(&problem)),
        }
        self.advance();
    }

    /// The time from [`poll_timeout`](Self::poll_timeout) has come, or may have.
    pub(crate) fn handle_timeout(&mut self, now: Duration) {
        self.now = now;
        self.check_stream_closed();
        self.expire_questions();
        let late = self.deadlines.iter().filter(|(_, deadline)| **deadline <= now);
        for call in Vec::from_iter(late.map(|(call, _)| *call)) {
            self.lose_call(call, wording::TIMED_OUT);
        }
        self.advance();
    }

    /// The records of the last [`Action::Append`] are durable.
    pub(crate) fn handle_saved(&mut self) {
        self.outbox.handle_saved();
    }

    pub(crate) fn poll_action(&mut self) -> Option<Action> {
        self.outbox.poll()
    }

    pub(crate) fn poll_timeout(&self) -> Option<Duration> {
        let stream = self.reader.as_ref().and_then(Reader::deadline);
        let questions = self.state.expiring().map(|(_, at)| at);
        self.deadlines.values().copied().chain(stream).chain(questions).min()
    }

    fn recover(&mut self) {
        self.abandon_run(wording::INTERRUPTED);
        for call in self.state.ledger.open_where(|stage| matches!(stage, Stage::Started)) {
            self.lose_call(call, wording::INTERRUPTED);
        }
        self.expire_questions();
        if self.next_step().is_some() {
            let message = "the client ended in the middle of the turn; retry to carry it on";
            self.commit(Entry::Failed(Failure::new(FailureKind::Interrupted, message)));
        }
    }

    /// Answers the calls that are ready or running, since the turn will not go on.
    fn abandon_calls(&mut self, why: &str) {
        for call in self.state.ledger.open_where(|_| true) {
            match self.state.ledger[call].stage {
                Stage::Started => self.lose_call(call, why),
                _ => self.answer(call, Outcome::NotRun, wording::not_run(why)),
            }
        }
    }

    fn lose_call(&mut self, call: usize, why: &str) {
        if self.deadlines.remove(&call).is_some() {
            self.outbox.push(Effect::CancelTool(call));
        }
        self.answer(call, Outcome::Unknown, wording::unknown(why));
    }

    fn answer(&mut self, call: usize, outcome: Outcome, mut content: String) {
        let held = &self.state.ledger[call];
        if let Some(arguments) = held.edit().filter(|_| held.has_begun()) {
            content = wording::edited(arguments, &content);
        }
        self.tell_agent(call, held.has_begun().then(|| approval::yes(held.edit())));
        self.commit(Entry::Answered { call, outcome, content });
    }

    /// The only way in which durable state changes, apart from the events of a stream.
    fn commit(&mut self, entry: Entry) {
        let closed = self.question_closed_by(&entry);
        self.state.apply(&entry).expect("a thread makes only the records that its state allows");
        let update = self.update_for(&entry);
        self.outbox.record(self.now, entry);
        for update in closed.map(Update::Closed).into_iter().chain(update) {
            self.outbox.notify(update);
        }
    }

    fn announce(&mut self) {
        let status = self.status();
        if self.announced.replace(status.clone()).as_ref() != Some(&status) {
            self.outbox.notify(Update::Status(status));
        }
    }

    fn new_id<T: From<String>>(&mut self) -> T {
        self.ids.next(self.outbox.saved())
    }
}
