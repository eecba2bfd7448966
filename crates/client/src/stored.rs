//! Looking at a thread without driving it.

use std::sync::Arc;
use std::time::Duration;

use countersign_protocol::{InterruptId, Message, ThreadId};

use crate::calls;
use crate::grant::GrantLog;
use crate::journal::{APPEND_TRIES, Entry};
use crate::outbox::Outgoing;
use crate::thread::{Config, Effect, Fold, Thread};
use crate::{
    AuditEntry, Decision, Error, Interrupt, Journal, JournalError, Snapshot, Summary, Turn,
};

/// A thread as its journal has it. Reading one runs nothing and needs no model. It writes only to
/// note that a question is past its deadline, so that setting the clock back cannot reopen it.
///
/// If a client is driving the thread, it shows as running. If that client has died, it shows as the
/// next one will find it.
pub struct StoredThread {
    thread: Thread,
    /// What reading it found, such as an expiry, is no use of it.
    used_at: u64,
}

impl StoredThread {
    /// Reads the thread as it stands at `now` since the Unix epoch.
    pub async fn read(
        journal: &dyn Journal,
        id: &ThreadId,
        now: Duration,
    ) -> Result<Self, JournalError> {
        let config = Arc::new(Config::new(id.clone()));
        let (mut thread, ()) = amend(journal, &config, now, Thread::note_overdue).await?;
        let used_at = thread.used_at();
        thread.expire_questions();
        if thread.is_at_work()
            && let Some(_lease) = journal.lease(id).await?
        {
            thread = Thread::new(config, Fold::load(journal, id, None).await?, 0, now);
            thread.recover();
        }
        Ok(Self { thread, used_at })
    }

    /// Records a denial or a cancellation where no client can be built, as when its model or policy
    /// is missing. A client that is driving the thread acts on it, or else the next one does.
    /// `person` is named in the audit.
    ///
    /// # Errors
    /// As for [`ChatClient::resolve`](crate::ChatClient::resolve), or the decision is not a no.
    pub async fn decline(
        journal: &dyn Journal,
        (thread, question): (&ThreadId, &InterruptId),
        decision: &Decision,
        person: Option<String>,
        now: Duration,
    ) -> Result<(), Error> {
        let Some(kind) = decision.kind.refusal() else {
            return Err(Error::InvalidDecision("without a client, only deny or cancel".into()));
        };
        let decisions = [(question, Decision { kind, ..decision.clone() }).into()];
        let config = Arc::new(Config { person, ..Config::new(thread.clone()) });
        amend(journal, &config, now, |thread| thread.relay(&decisions)).await?.1
    }

    /// The latest turn.
    pub fn turn(&self) -> Turn {
        self.thread.turn()
    }

    /// The whole thread.
    pub fn snapshot(&self) -> Snapshot {
        self.thread.snapshot()
    }

    /// As [`ChatClient::briefed_messages`](crate::ChatClient::briefed_messages).
    pub fn briefed_messages(&self) -> Vec<Message> {
        self.thread.briefed_messages()
    }

    /// What a journal would list it by.
    pub fn summary(&self) -> Summary {
        Summary { updated: self.used_at, ..self.thread.summary() }
    }

    /// The open question with this id.
    ///
    /// # Errors
    /// As [`ChatClient::resolve`](crate::ChatClient::resolve) would refuse it: it is unknown,
    /// already decided or expired.
    pub fn interrupt(&self, id: &InterruptId) -> Result<Interrupt, Error> {
        let open = self.thread.interrupts().into_iter().find(|open| open.id == *id);
        open.ok_or_else(|| self.thread.why_closed(id))
    }

    /// Whether this question was approved, and denying it would still keep its call from running.
    pub fn can_withdraw(&self, id: &InterruptId) -> bool {
        self.thread.can_withdraw(id)
    }

    /// The [schema](crate::ChatClient::send_with_schema) that the latest turn's answer must fit.
    pub fn schema(&self) -> Option<&serde_json::Value> {
        self.thread.schema()
    }

    /// How many runs the thread has asked for.
    pub fn runs(&self) -> usize {
        self.thread.runs()
    }

    /// The life of each call, in the order proposed.
    pub fn audit(&self) -> Vec<AuditEntry> {
        self.thread.audit()
    }

    pub(crate) fn exists(&self) -> bool {
        self.thread.saved() > 0
    }
}

/// Appends what `change` records, and starts over if someone else wrote first. Nothing is run.
pub(crate) async fn amend<T>(
    journal: &dyn Journal,
    config: &Arc<Config>,
    now: Duration,
    change: impl Fn(&mut Thread) -> T,
) -> Result<(Thread, T), JournalError> {
    for _ in 0..APPEND_TRIES {
        let fold = Fold::load(journal, &config.id, None).await?;
        let mut thread = Thread::new(config.clone(), fold, 0, now);
        let result = change(&mut thread);
        let Some(Outgoing::Append { expected, records }) = thread.poll_action() else {
            return Ok((thread, result));
        };
        match journal.append(&config.id, expected, records).await {
            Err(JournalError::Conflict) => continue,
            appended => appended?,
        }
        thread.handle_saved();
        // Withdrawing an approval revokes the grant that came with it.
        while let Some(action) = thread.poll_action() {
            if let Outgoing::Effect(Effect::Call(calls::Effect::Revoke(id)), _) = action {
                GrantLog::default().append(journal, now, Entry::Revoked { id }).await?;
            }
        }
        return Ok((thread, result));
    }
    Err(JournalError::Conflict)
}

impl std::fmt::Debug for StoredThread {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("StoredThread")
            .field("status", &self.thread.status())
            .finish_non_exhaustive()
    }
}
