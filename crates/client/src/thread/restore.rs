//! From records to a thread: after a restart, and when another process has added decisions.

use std::sync::Arc;
use std::time::Duration;

use super::checkpoint::Fold;
use super::unsaved::Unsaved;
use super::{Config, Peer, Thread};
use crate::calls::{Calls, Running};
use crate::ids::Ids;
use crate::journal::Entry;
use crate::outbox::Outbox;
use crate::time::millis;
use crate::{Cause, Failure, FailureKind, JournalError, Record, Status};

/// For how long a decision that was left for the lease's holder is still acted on by the next one.
const RELAY_TIME: Duration = Duration::from_secs(10);

/// All that a thread holds beside its records, while it waits on a question.
pub(crate) struct Savepoint {
    pub(crate) saved: u64,
    running: Running,
    announced: Option<Status>,
    is_only_opened: bool,
}

impl Thread {
    /// The thread as its records have it. Only the holder of the lease may [recover](Self::recover)
    /// and drive it.
    pub(crate) fn new(config: Arc<Config>, fold: Fold, seed: u64, now: Duration) -> Self {
        let Fold { state, ledger, length, backlog } = fold;
        let (settings, gate) = (config.call_settings(), config.gate.clone());
        Self {
            calls: Calls::new(settings, gate, ledger, Ids::new(!seed, length)),
            config,
            peer: Peer::default(),
            state,
            outbox: Outbox::new(length),
            unsaved: Unsaved::default(),
            backlog,
            ids: Ids::new(seed, length),
            now,
            reader: None,
            announced: None,
            undo: None,
            is_only_opened: false,
        }
    }

    /// Gives a new thread the messages that it starts from.
    pub(crate) fn import(&mut self) {
        if !self.config.first_messages.is_empty() {
            self.commit(Entry::Imported(self.config.first_messages.clone()));
        }
    }

    /// Closes whatever a crash left open. It starts no run and no tool.
    pub(crate) fn recover(&mut self) {
        self.is_only_opened = true;
        self.abandon_run(Cause::Interrupted);
        self.with_calls(Calls::recover);
        let was_cut_off = self.can_go_on();
        self.expire_questions();
        // The turn may stand still only because its holder left just as a decision came for it.
        let is_recent = |at: u64| millis(self.now).abs_diff(at) < millis(RELAY_TIME);
        if self.can_go_on() && !self.state.relayed_at.is_some_and(is_recent) {
            let message = match was_cut_off {
                true => "the client ended in the middle of the turn; retry to carry it on",
                false => {
                    "a question expired while no client was running; retry to carry the turn on"
                }
            };
            let message = self.state.agent.with_resend_warning(message);
            self.commit(Entry::Failed(Failure::new(FailureKind::Interrupted, message)));
        }
    }

    /// Takes in the decisions that other processes have appended.
    pub(crate) fn absorb(&mut self, now: Duration, records: &[Record]) -> Result<(), JournalError> {
        self.now = now;
        for Record { at, entry, .. } in records {
            let position = self.outbox.saved();
            let in_ledger = match entry {
                Entry::Call(entry) => self.with_calls(|calls| calls.handle_record(*at, entry)),
                _ => Ok(()),
            };
            in_ledger
                .and_then(|()| self.apply(*at, entry))
                .map_err(|it| Fold::damaged(position, it))?;
            self.outbox.handle_foreign_record();
        }
        self.backlog.add(records);
        Ok(())
    }

    pub(crate) fn savepoint(&self) -> Savepoint {
        let (running, announced) = (self.calls.running.clone(), self.announced.clone());
        Savepoint {
            saved: self.outbox.saved(),
            running,
            announced,
            is_only_opened: self.is_only_opened,
        }
    }

    /// Undoes all since the savepoint, after an append has lost a race. None of that has had an
    /// effect, since effects wait for their records. `fold` is of the records up to there.
    pub(crate) fn rewind(&mut self, to: Savepoint, fold: Fold) {
        (self.state, self.calls.ledger, self.backlog) = (fold.state, fold.ledger, fold.backlog);
        (self.outbox, self.unsaved) = (Outbox::new(to.saved), Unsaved::default());
        (self.reader, self.calls.running, self.announced) = (None, to.running, to.announced);
        self.undo = None;
        self.is_only_opened = to.is_only_opened;
    }
}
