//! The life of a call, from its proposal to its one result. Nothing here knows of runs or streams.

mod call;
mod decide;
mod entry;
mod format_1;
pub(crate) mod gate;
mod grants;
mod inquiry;
mod lapse;
mod ledger;
mod path;
mod preview;
mod propose;
mod report;
mod running;
#[cfg(test)]
pub(crate) mod tests;
mod wording;

use std::collections::VecDeque;
use std::time::Duration;

use countersign_protocol::{InterruptId, Limit, Limits, ThreadId};

use crate::ids::Ids;
use crate::time::millis;
use crate::tool::Ending;
use crate::{CallResult, Cause, Failure, FailureKind, Grant, Reply, Update};
pub(crate) use call::{LedgerCall, Stage, Trail};
pub(crate) use entry::{CallEntry, Doubt, Proposed, Question};
use gate::{Clearance, Gate, Proposal, Signer};
pub(crate) use ledger::Ledger;
pub(crate) use path::{Aside, Path};
pub(crate) use preview::Previewed;
pub(crate) use running::{Running, Ticket};

#[derive(Clone)]
pub(crate) struct Settings {
    /// Grants and tools know a call by its thread.
    pub(crate) thread: ThreadId,
    pub(crate) expiry: Option<Duration>,
    pub(crate) person: Option<String>,
    pub(crate) concurrent: bool,
    pub(crate) limits: Limits,
}

/// What [`Calls`] wants done. An effect must wait until the records before it are durable.
#[allow(clippy::large_enum_variant, reason = "each is taken at once")]
pub(crate) enum Output {
    Record(CallEntry),
    Effect(Effect),
    Update(Update),
}

pub(crate) enum Effect {
    StartTool(usize, Clearance),
    CancelTool(usize),
    /// Look up the previews of these calls, then call `handle_previews`.
    StartPreviews(Vec<(usize, Proposal)>),
    CancelPreviews,
    Reply(Ticket, Reply),
    Grant(Box<Grant>),
    /// End the grant with this id.
    Revoke(String),
}

/// The calls of one thread, with no I/O, clock or randomness. A call is known by its position in the
/// [`Ledger`], because agents reuse their ids. The methods are of four kinds:
///
/// - getters, such as [`is_settled`](Self::is_settled);
/// - commands: [`propose`](Self::propose), [`decide`](Self::decide), [`move_on`](Self::move_on),
///   [`stop`](Self::stop), and [`advance`](Self::advance), which alone leads to a tool's start;
/// - `handle_*`, for what came in;
/// - `poll_*`, for what should go out.
///
/// Call [`set_time`](Self::set_time) before each input, and drain [`poll_output`](Self::poll_output)
/// after it.
pub(crate) struct Calls {
    pub(crate) settings: Settings,
    pub(crate) gate: Gate,
    pub(crate) ledger: Ledger,
    pub(crate) running: Running,
    ids: Ids,
    now: Duration,
    outputs: VecDeque<Output>,
}

impl Calls {
    pub(crate) fn new(settings: Settings, gate: Gate, ledger: Ledger, ids: Ids) -> Self {
        let (running, now, outputs) = Default::default();
        Self { settings, gate, ledger, running, ids, now, outputs }
    }

    /// The time since the Unix epoch.
    pub(crate) fn set_time(&mut self, now: Duration) {
        self.now = now;
    }

    /// Whether it waits for a preview, or for a tool that asks nothing.
    pub(crate) fn is_busy(&self) -> bool {
        let is_busy = |call: &LedgerCall| call.is_started() && call.questions().next().is_none();
        self.running.is_previewing || self.ledger.open().any(|(_, call)| is_busy(call))
    }

    /// Whether every call has its result.
    pub(crate) fn is_settled(&self) -> bool {
        !self.running.is_previewing && self.ledger.open().next().is_none()
    }

    pub(crate) fn can_advance(&self) -> bool {
        !self.running.is_previewing && (self.ledger.has_previewing() || self.next_ready().is_some())
    }

    /// Asks about the calls that are to be asked about, and starts those whose turn it is.
    ///
    /// # Errors
    /// No call may start now. Each keeps its consent for the next try.
    pub(crate) fn advance(&mut self) -> Result<(), Failure> {
        self.review_grants();
        while !self.running.is_previewing {
            if self.ledger.has_previewing() {
                self.start_previews(self.ledger.open_where(LedgerCall::is_previewing));
                continue;
            }
            let Some(call) = self.next_ready() else { break };
            let held = &self.ledger[call];
            let by_person = held.consent.as_ref().is_some_and(|it| it.by == Signer::Person);
            match by_person
                && held.approval().is_some()
                && self.gate.has_preview(&held.proposed.tool)
            {
                true => self.start_previews(vec![call]),
                false => self.pass(call, None)?,
            }
        }
        Ok(())
    }

    /// Gives an unknown outcome to each call that a crash left running, and saves or revokes the
    /// grants that it kept from that.
    pub(crate) fn recover(&mut self) {
        self.recover_grants();
        for call in self.ledger.open_where(LedgerCall::is_started) {
            self.lose(call, Cause::Interrupted);
        }
    }

    pub(crate) fn handle_tool_end(&mut self, call: usize, ending: Ending) {
        if !self.running.end(call) {
            return;
        }
        let result = match ending {
            Ending::Returned(content) => CallResult::Done { content },
            Ending::Failed(error) => CallResult::Failed { error },
            Ending::Unknown(why) => {
                let reason = Some(why.trim_end_matches('.').to_owned());
                CallResult::Unknown { cause: Cause::Tool, reason }
            }
            Ending::Paused(pause) => return self.pause(call, pause),
        };
        self.end(call, result);
    }

    /// The time from [`poll_timeout`](Self::poll_timeout) has come, or may have.
    pub(crate) fn handle_timeout(&mut self) {
        self.expire_questions();
        let late = self.running.deadlines().filter(|(_, deadline)| *deadline <= self.now);
        for call in Vec::from_iter(late.map(|(call, _)| call)) {
            self.lose(call, Cause::TimedOut);
        }
    }

    /// Takes in a record that is already saved, and tells the application of it.
    pub(crate) fn handle_record(&mut self, at: u64, entry: &CallEntry) -> Result<(), &'static str> {
        let closed = report::closed_by(&self.ledger, entry);
        self.ledger.apply(at, entry)?;
        let update = report::update_for(&self.ledger, entry);
        closed.into_iter().map(Update::Closed).chain(update).for_each(|it| self.notify(it));
        Ok(())
    }

    pub(crate) fn poll_output(&mut self) -> Option<Output> {
        self.outputs.pop_front()
    }

    pub(crate) fn poll_timeout(&self) -> Option<Duration> {
        let questions = self.ledger.deadlines().map(|(.., at)| at);
        self.running.deadlines().map(|(_, at)| at).chain(questions).min()
    }

    /// The only way in which the ledger changes.
    pub(crate) fn commit(&mut self, entry: CallEntry) {
        self.handle_record(millis(self.now), &entry).expect("the ledger allows what is committed");
        self.outputs.push_back(Output::Record(entry));
    }

    fn new_id(&mut self) -> InterruptId {
        self.ids.next()
    }

    fn next_ready(&self) -> Option<usize> {
        // Asking for a manual tool's result is a question, and questions come together.
        let may_overtake = |call: &LedgerCall| {
            self.settings.concurrent || self.gate.is_manual(&call.proposed.tool)
        };
        let mut open = self.ledger.open().enumerate();
        open.find(|(ahead, (_, call))| call.is_ready() && (*ahead == 0 || may_overtake(call)))
            .map(|(_, (at, _))| at)
    }

    /// Why this call may not start now, though it keeps its consent.
    fn check_can_start(&self, call: usize) -> Result<(), Failure> {
        let limits = &self.settings.limits;
        let (kind, message) = if let Some(fault) = &self.gate.policy_fault {
            (FailureKind::InvalidPolicy, format!("no call can start: {fault}"))
        } else if let Err(error) = self.check_available(call) {
            (FailureKind::ToolUnavailable, error.to_string())
        } else if self.ledger.result_bytes() >= limits.get(Limit::Results) {
            let message = limits.explain(Limit::Results, "another tool's result in this thread");
            (FailureKind::Limit, format!("{message}; or start a new thread"))
        } else {
            return Ok(());
        };
        Err(Failure::new(kind, message))
    }

    /// Ends a call that has begun, with no word from its tool.
    fn lose(&mut self, call: usize, cause: Cause) {
        if self.running.end(call) {
            self.push(Effect::CancelTool(call));
        }
        self.end(call, CallResult::Unknown { cause, reason: None });
    }

    fn end(&mut self, call: usize, result: CallResult) {
        let grants = self.ledger[call].unused_grants();
        grants.into_iter().for_each(|grant| self.push(Effect::Revoke(grant)));
        self.commit(CallEntry::Ended { call, result });
    }

    fn push(&mut self, effect: Effect) {
        self.outputs.push_back(Output::Effect(effect));
    }

    fn notify(&mut self, update: Update) {
        self.outputs.push_back(Output::Update(update));
    }
}
