//! One input, from the thread to the journal to its effects.

use std::sync::Arc;
use std::time::Duration;

use super::{Driver, STAYS_OPEN};
use crate::calls::{self, gate::Gate};
use crate::journal::{APPEND_TRIES, Entry};
use crate::outbox::{Outgoing, Saved};
use crate::thread::{Effect, Fold, Peer, Savepoint, Thread};
use crate::unwind::guard;
use crate::{Error, Failure, FailureKind, Grant, JournalError, MaybeSend, Status, Update};

trait Input: FnMut(&mut Thread, Duration) + MaybeSend {}
impl<F: FnMut(&mut Thread, Duration) + MaybeSend> Input for F {}

impl Driver {
    /// Gives the open thread an input. While a question is open, another process may append a
    /// decision at any moment. The journal then settles who was first, and the loser starts over.
    pub(super) async fn step<T: MaybeSend>(
        &mut self,
        input: impl Fn(&mut Thread, Duration) -> Result<T, Error> + MaybeSend,
    ) -> Result<T, Error> {
        let mut result = None;
        let latest = &mut result;
        let mut give = move |thread: &mut Thread, now| *latest = Some(input(thread, now));
        self.step_with(&mut give).await?;
        result.expect("a step that succeeds has given its input")
    }

    /// Not generic, so that it is compiled once for all the kinds of input.
    async fn step_with(&mut self, input: &mut dyn Input) -> Result<(), Error> {
        for _ in 0..APPEND_TRIES {
            let savepoint = match self.catch_up().await {
                Ok(savepoint) => savepoint,
                Err(error) => return Err(self.abandon(error)),
            };
            let thread = self.thread.as_mut().expect(STAYS_OPEN);
            input(thread, self.host.now());
            if let Some(brief) = &self.setup.config.briefing
                && let Some(request) = thread.request_to_brief()
                && let Ok(policy) = self.setup.policy.read()
                && let Ok(Some(text)) = guard(|| brief(&request, &policy))
            {
                thread.handle_briefing(self.host.now(), text);
            }
            thread.advance();
            self.publisher.mark_stale();
            let failure = match (self.act().await, savepoint) {
                (Ok(()), _) => return Ok(()),
                (Err(JournalError::Conflict), Some(to)) => self.rewind(to).await.err(),
                (Err(error), _) => Some(error),
            };
            if let Some(error) = failure {
                return Err(self.abandon(error));
            }
        }
        Err(self.abandon(JournalError::Conflict))
    }

    /// Brings the thread up to date. If others can write to it, this gives the point to go back to.
    async fn catch_up(&mut self) -> Result<Option<Savepoint>, JournalError> {
        let gate = self.gate().await;
        let Some(thread) = &mut self.thread else { return Ok(None) };
        let connection = &self.setup.connection;
        let peer = guard(|| Peer { identity: connection.identity(), model: connection.model() });
        thread.configure(&self.setup.config, gate, peer.unwrap_or_default());
        if !thread.takes_decisions() {
            return Ok(None);
        }
        let savepoint = thread.savepoint();
        let decisions = self.journal.read(&self.setup.config.id, thread.saved()).await?;
        thread.absorb(self.host.now(), &decisions)?;
        Ok(Some(savepoint))
    }

    async fn rewind(&mut self, to: Savepoint) -> Result<(), JournalError> {
        let fold = Fold::load(&*self.journal, &self.setup.config.id, Some(to.saved)).await?;
        if let Some(thread) = &mut self.thread {
            thread.rewind(to, fold);
        }
        Ok(())
    }

    /// Carries out the thread's actions. After an error, the thread is ahead of its journal.
    pub(super) async fn act(&mut self) -> Result<(), JournalError> {
        while let Some(action) = self.thread.as_mut().and_then(Thread::poll_action) {
            let (effect, saved) = match action {
                Outgoing::Effect(effect, saved) => (effect, saved),
                Outgoing::Append { expected, records } => {
                    self.journal.append(&self.setup.config.id, expected, records).await?;
                    self.thread.iter_mut().for_each(Thread::handle_saved);
                    continue;
                }
            };
            match effect {
                Effect::StartRun(input) => {
                    self.work.start_run(self.setup.connection.clone(), *input)
                }
                Effect::EndRun => self.work.end_run(),
                Effect::TurnOver(result) => {
                    for waiter in std::mem::take(&mut self.waiters) {
                        self.reply(waiter, result.clone());
                    }
                }
                Effect::Notify(update) => self.publish(update),
                Effect::NotifyShared(event) => {
                    self.publish(Update::Event(Arc::unwrap_or_clone(event)))
                }
                Effect::Call(effect) => self.act_on_call(effect, saved).await,
            }
        }
        Ok(())
    }

    async fn act_on_call(&mut self, effect: calls::Effect, saved: Saved) {
        use calls::Effect as Call;
        match effect {
            Call::StartTool(call, clearance) => {
                self.work.start_tool(call, clearance.into_permit(saved, self.setup.gate_source()))
            }
            Call::CancelTool(call) => self.work.cancel_tool(call),
            Call::StartPreviews(calls) => self.work.start_previews(calls),
            Call::CancelPreviews => self.work.cancel_previews(),
            Call::Reply(ticket, reply) => self.work.reply(ticket, reply),
            Call::Grant(grant) => self.save_grant(grant).await,
            Call::Revoke(grant) => self.revoke_grant(grant).await,
        }
    }

    /// Treats a failed append as a crash: the next request restores the thread.
    pub(super) fn abandon(&mut self, error: JournalError) -> Error {
        self.thread = None;
        self.work.cancel_all();
        let failure = Failure::new(FailureKind::Journal, error.to_string());
        self.publish(Update::Status(Status::Failed(failure)));
        for waiter in self.take_waiters() {
            let _ = waiter.send(Err(error.clone().into()));
        }
        for leaver in self.leavers.drain(..) {
            self.lease = None;
            let _ = leaver.send(Err(error.clone().into()));
        }
        error.into()
    }

    /// The gate with the tools, rules and grants as they are now. Grants that cannot be read allow nothing.
    pub(super) async fn gate(&mut self) -> Gate {
        let grants = self.grants.refresh(&*self.journal).await;
        self.grants_seen = self.grants.length();
        let mut gate = self.setup.gate_source()();
        let was_readable = std::mem::replace(&mut self.grants_readable, grants.is_ok());
        match grants {
            Ok(grants) => gate.grants = grants,
            Err(error) if was_readable => {
                self.publish(Update::Notice(format!(
                    "no grant applies, as they cannot be read: {error}"
                )));
            }
            Err(_) => {}
        }
        // While it cannot be read, new calls are judged by the last one, and none starts.
        match gate.policy_fault {
            Some(_) => gate.policy.clone_from(&self.last_policy),
            None => self.last_policy.clone_from(&gate.policy),
        }
        gate
    }

    async fn revoke_grant(&mut self, id: String) {
        let revocation = Entry::Revoked { id: id.clone() };
        let saved = self.grants.append(&*self.journal, self.host.now(), revocation).await;
        self.publish(Update::Notice(match saved {
            Ok(()) => format!("grant {id} is revoked, as the call that it came with did not run"),
            Err(error) => format!("grant {id} still holds, so revoke it yourself: {error}"),
        }));
    }

    async fn save_grant(&mut self, grant: Box<Grant>) {
        let (id, given) = (grant.id().to_owned(), grant.to_string());
        let saved =
            self.grants.append(&*self.journal, self.host.now(), Entry::Granted(grant)).await;
        if saved.is_err() {
            self.grants.give_up(id);
        }
        self.publish(Update::Notice(match saved {
            Ok(()) => given,
            Err(error) => format!("the call is approved, but the grant was not saved: {error}"),
        }));
    }
}
