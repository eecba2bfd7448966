//! The state machine of one conversation.

mod advance;
mod agent;
mod answer;
mod asking;
mod audit;
mod branches;
mod briefing;
mod checkpoint;
mod claims;
mod correction;
mod encrypted;
mod going_back;
mod handover;
mod history;
mod output;
mod parts;
mod questions;
mod queue;
mod restore;
mod resuming;
mod run;
mod signs;
mod state;
mod stream;
mod tally;
#[cfg(test)]
mod tests;
mod title;
mod unsaved;
mod view;
mod yes_no;

use std::sync::Arc;
use std::time::Duration;

use countersign_protocol::{
    Content, Context, Event, Limits, Message, MessageId, Object, Patch, RunAgentInput, Stages,
    ThreadId,
};
use serde_json::Value;

use crate::calls::gate::{Gate, compile};
use crate::calls::{self, CallEntry, Calls, Output, Previewed};
use crate::depth::check_depth;
use crate::ids::Ids;
use crate::journal::Entry;
use crate::outbox::{Outbox, Outgoing};
use crate::portable::shared_fn;
use crate::time::millis;
use crate::{Cause, Error, Policy, Record, Status, Turn, Update};
use branches::Line;
use checkpoint::Backlog;
pub(crate) use checkpoint::Fold;
pub(crate) use going_back::Destination;
pub(crate) use restore::Savepoint;
use state::{Phase, State};
use stream::Reader;
use unsaved::Unsaved;

const DEFAULT_RUN_LIMIT: u32 = 25;
const LONGEST_TITLE: usize = 1000;

// Only the driver calls it, since it looks at the world.
shared_fn!(Briefing = Fn(&str, &Policy) -> Option<String>);

/// What the application gives a thread.
pub(crate) struct Config {
    pub(crate) id: ThreadId,
    /// With no policy, grants or toolboxes, which do change.
    pub(crate) gate: Gate,
    pub(crate) expiry: Option<Duration>,
    pub(crate) person: Option<String>,
    pub(crate) stages: Stages,
    pub(crate) limits: Limits,
    pub(crate) instructions: Option<String>,
    /// Without it, not even the briefings of earlier turns are sent.
    pub(crate) briefing: Option<Briefing>,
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
            expiry: None,
            person: None,
            stages: Stages::default(),
            limits: Limits::new(),
            instructions: None,
            briefing: None,
            context: Vec::new(),
            // Agents from before 1.0 refuse an input that lacks it.
            forwarded_props: Value::Object(Object::new()),
            first_messages: Vec::new(),
            run_limit: DEFAULT_RUN_LIMIT,
            concurrent_tools: false,
        }
    }

    fn call_settings(&self) -> calls::Settings {
        calls::Settings {
            thread: self.id.clone(),
            expiry: self.expiry,
            person: self.person.clone(),
            concurrent: self.concurrent_tools,
            limits: self.limits.clone(),
        }
    }
}

/// What a connection says of itself.
#[derive(Default)]
pub(crate) struct Peer {
    pub(crate) identity: Option<String>,
    pub(crate) model: Option<String>,
}

/// Something for the driver to do. If an append fails, drop the thread and restore it.
pub(crate) type Action = Outgoing<Record, Effect>;

#[allow(clippy::large_enum_variant, reason = "nearly all are updates, which a box would slow")]
pub(crate) enum Effect {
    StartRun(Box<RunAgentInput>),
    /// Drop the run's stream, if it is still open.
    EndRun,
    Call(calls::Effect),
    /// What a command gets whose turn is over, though the thread has moved on from it.
    TurnOver(Result<Turn, Error>),
    Notify(Update),
    /// An event that a record shares. Once that is saved, a large one goes on without a copy.
    NotifyShared(Arc<Event>),
}

/// The runs and history of one conversation, with no I/O, clock or randomness. It hands each call
/// to [`Calls`], and takes its result. Its methods are of four kinds:
///
/// - getters: [`status`](Self::status), [`turn`](Self::turn), [`snapshot`](Self::snapshot);
/// - commands from the application: [`send`](Self::send), [`resolve`](Self::resolve),
///   [`stop`](Self::stop), [`retry`](Self::retry), [`set_state`](Self::set_state),
///   [`enqueue`](Self::enqueue), [`go_back`](Self::go_back), [`rename`](Self::rename),
///   [`suspend`](Self::suspend);
/// - `handle_*`, for what came in;
/// - `poll_*`, for what should go out. After every command and input, call
///   [`advance`](Self::advance) and drain [`poll_action`](Self::poll_action).
///
/// Times count from the Unix epoch.
pub(crate) struct Thread {
    config: Arc<Config>,
    peer: Peer,
    state: State,
    calls: Calls,
    outbox: Outbox<Record, Effect>,
    unsaved: Unsaved,
    backlog: Backlog,
    ids: Ids,
    now: Duration,
    /// Present exactly while the phase is `Streaming`.
    reader: Option<Reader>,
    announced: Option<Status>,
    /// The thread before a message that was sent with a schema, and how many records it had then.
    undo: Option<(u64, Line)>,
    /// It was recovered, and has been given nothing to do since.
    is_only_opened: bool,
}

impl Thread {
    /// `gate` has the tools, rules and grants as they are now.
    pub(crate) fn configure(&mut self, config: &Arc<Config>, gate: Gate, peer: Peer) {
        (self.calls.settings, self.calls.gate) = (config.call_settings(), gate);
        (self.config, self.peer) = (config.clone(), peer);
    }

    /// Makes a thread with no records one that a journal lists.
    pub(crate) fn create(&mut self) {
        if self.saved() == 0 {
            self.commit(Entry::Created);
        }
    }

    /// Begins a turn. Whatever waits is declined first, and what has not started never will.
    pub(crate) fn send(
        &mut self,
        now: Duration,
        content: Content,
        schema: Option<Value>,
    ) -> Result<(), Error> {
        if self.is_busy() {
            return Err(Error::Busy);
        }
        check_depth(&content).map_err(Error::InvalidInput)?;
        if let Some(schema) = &schema {
            check_depth(schema).and_then(|()| compile(schema)).map_err(Error::InvalidSchema)?;
        }
        self.now = now;
        let can_undo = schema.is_some() && !self.has_turn_open();
        let undo = can_undo.then(|| (self.state.length, self.state.line(&self.calls.ledger)));
        self.move_on();
        let id: MessageId = self.ids.next();
        self.commit(Entry::Said(Box::new(Message::user(id, content))));
        schema.into_iter().for_each(|schema| self.commit(Entry::OutputWanted(schema)));
        self.undo = undo;
        Ok(())
    }

    /// Ends the turn: the run and the tools are cancelled, and whatever waits is declined.
    pub(crate) fn stop(&mut self, now: Duration) {
        self.end_turn(now, Cause::Stopped);
    }

    /// Carries on a turn that failed or was stopped. No local call runs a second time.
    pub(crate) fn retry(&mut self, now: Duration) -> Result<(), Error> {
        match (&self.state.phase, self.status()) {
            (Phase::Failed(_) | Phase::Cancelled, _) => {}
            (_, Status::Running) => return Err(Error::Busy),
            _ => return Err(Error::NothingToRetry),
        }
        self.now = now;
        self.repeat_answers();
        self.commit(Entry::Retried);
        Ok(())
    }

    /// An open run's patches are made against the state that it was sent, so it cannot change then.
    pub(crate) fn set_state(&mut self, now: Duration, state: Value) -> Result<(), Error> {
        if self.reader.is_some() {
            return Err(Error::Busy);
        }
        check_depth(&state).map_err(Error::InvalidInput)?;
        self.now = now;
        let patch = Patch::between(self.state.conversation.state(), &state);
        self.commit(patch.map_or(Entry::StateSet(state), Entry::StatePatched));
        Ok(())
    }

    pub(crate) fn rename(&mut self, now: Duration, title: &str) -> Result<(), Error> {
        if title.len() > LONGEST_TITLE {
            let problem = format!("the title is over {LONGEST_TITLE} bytes; shorten it");
            return Err(Error::InvalidInput(problem));
        }
        self.now = now;
        self.commit(Entry::Renamed { title: title.to_owned() });
        Ok(())
    }

    /// Saves what has arrived, before the thread is dropped. Restoring does the rest.
    pub(crate) fn suspend(&mut self) {
        self.unsaved.settle_state(self.state.conversation.state());
        self.record_unsaved();
    }

    /// Gives the calls what came from a tool.
    pub(crate) fn handle_tool(&mut self, now: Duration, input: impl FnOnce(&mut Calls)) {
        self.now = now;
        self.with_calls(input);
    }

    pub(crate) fn handle_previews(&mut self, now: Duration, previews: Vec<Previewed>) {
        self.now = now;
        if let Err(failure) = self.with_calls(|calls| calls.handle_previews(previews)) {
            self.commit(Entry::Failed(failure));
        }
    }

    /// The time from [`poll_timeout`](Self::poll_timeout) has come, or may have.
    pub(crate) fn handle_timeout(&mut self, now: Duration) {
        self.now = now;
        self.check_stream_closed();
        self.save_stream_if_due();
        self.expire_questions();
        self.with_calls(Calls::handle_timeout);
    }

    /// The records of the last [`Outgoing::Append`] are durable.
    pub(crate) fn handle_saved(&mut self) {
        self.outbox.handle_saved();
    }

    pub(crate) fn poll_action(&mut self) -> Option<Action> {
        let mut action = self.outbox.poll()?;
        if let Outgoing::Append { records, .. } = &mut action {
            self.backlog.add(records);
            records.last_mut().into_iter().for_each(|it| it.summary = Some(self.summary().into()));
        }
        Some(action)
    }

    pub(crate) fn poll_timeout(&self) -> Option<Duration> {
        let stream = self.reader.as_ref().and_then(Reader::deadline);
        let agents = self.state.agent.deadlines().map(|(_, at)| at);
        agents.chain(stream).chain(self.unsaved.due).chain(self.calls.poll_timeout()).min()
    }

    pub(crate) fn announce(&mut self) {
        let status = self.status();
        if self.announced.replace(status.clone()).as_ref() != Some(&status) {
            self.notify(Update::Status(status));
        }
    }

    /// A turn that has failed counts if it has kept calls for a retry.
    fn has_turn_open(&self) -> bool {
        matches!(self.status(), Status::Running | Status::Waiting)
            || !self.calls.is_settled()
            || self.takes_decisions()
    }

    fn end_turn(&mut self, now: Duration, cause: Cause) {
        self.now = now;
        if self.has_turn_open() {
            self.abandon_run(cause);
            self.with_calls(|calls| calls.stop(cause));
            self.decline_agents_questions();
            self.commit(Entry::Cancelled);
        }
    }

    /// Clears the way for the person's next message.
    fn move_on(&mut self) {
        self.with_calls(Calls::move_on);
        self.decline_agents_questions();
    }

    /// Gives the calls an input, and puts what follows from it in the outbox.
    fn with_calls<T>(&mut self, input: impl FnOnce(&mut Calls) -> T) -> T {
        self.calls.set_time(self.now);
        let result = input(&mut self.calls);
        while let Some(output) = self.calls.poll_output() {
            match output {
                Output::Effect(effect) => self.outbox.push(Effect::Call(effect)),
                Output::Update(update) => self.notify(update),
                Output::Record(entry @ CallEntry::Ended { call, .. }) => {
                    self.commit(entry.into());
                    self.tell_agent(call);
                }
                Output::Record(entry) => self.commit(entry.into()),
            }
        }
        result
    }

    /// The only way in which durable state changes, apart from the events of a stream.
    fn commit(&mut self, entry: Entry) {
        self.record_unsaved();
        let at = millis(self.now);
        self.apply(at, &entry).expect("a thread makes only the records that its state allows");
        self.outbox.record(Record::new(at, entry));
    }

    /// Also tells the application of the agent's questions, once the entry is saved.
    fn apply(&mut self, at: u64, entry: &Entry) -> Result<(), &'static str> {
        if let Entry::AgentAnswered { id, .. } | Entry::Expired { id } = entry
            && self.state.agent.find_open(id).is_some()
        {
            self.notify(Update::Closed(id.clone()));
        }
        self.state.apply(&mut self.calls.ledger, at, entry)?;
        // Taking the turn back must lose nothing else, such as a state that the application set.
        self.undo.take_if(|_| !entry.is_of_plain_turn());
        let update = match entry {
            Entry::AgentAsked { id, .. } | Entry::AskedAgain { id, .. } => {
                self.state.agent.find_open(id).map(|asked| Update::Asked(asked.to_interrupt()))
            }
            Entry::Expired { id } => {
                Some(Update::Notice(format!("question {id} expired, and counts as cancelled")))
            }
            _ => None,
        };
        update.into_iter().for_each(|update| self.notify(update));
        Ok(())
    }

    fn record_unsaved(&mut self) {
        for entry in self.unsaved.take() {
            self.state.date(millis(self.now), &entry);
            self.outbox.record(Record::new(millis(self.now), entry));
        }
    }

    fn notify(&mut self, update: Update) {
        self.outbox.push(Effect::Notify(update));
    }
}
