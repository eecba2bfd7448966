//! Listing a journal's threads from their summaries, and following that list.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use countersign_protocol::ThreadId;
use futures::StreamExt;
use futures::future::{Either, pending, select};

use super::is_chat;
use crate::time::{self, millis};
use crate::{
    BoxStream, Failure, FailureKind, Host, Interrupt, Journal, JournalError, Part, Status,
    StoredThread, Summary, ThreadInfo, ThreadsUpdate,
};

/// Nothing is appended when the process that runs a thread dies.
const LOOK_AT_WORK_EVERY: Duration = Duration::from_secs(5);

impl ThreadInfo {
    /// Every thread of a journal as it stands at `now` since the Unix epoch, the last used first.
    pub async fn list(journal: &dyn Journal, now: Duration) -> Result<Vec<Self>, JournalError> {
        Ok(rows(journal, now).await?.into_iter().map(|row| row.info).collect())
    }

    /// One thread of that list, or `None` if it has no records. The journal needs no `list` for this.
    pub async fn read(journal: &dyn Journal, id: ThreadId, now: Duration) -> Option<Self> {
        let noted = journal.summary(&id).await.unwrap_or_default();
        Some(Row::read(journal, id, noted, now).await?.info)
    }

    /// Those with `text` in their title or in what was said, whatever its case.
    pub async fn search(
        journal: &dyn Journal,
        text: &str,
        now: Duration,
    ) -> Result<Vec<Self>, JournalError> {
        let wanted = text.to_lowercase();
        let has_it = |text: &str| text.to_lowercase().contains(&wanted);
        let says_it = |part: &Part| matches!(part, Part::Text { text, .. } if has_it(text));
        let mut found = Vec::new();
        for info in Self::list(journal, now).await? {
            let is_found = has_it(&info.title)
                || match StoredThread::read(journal, &info.id, now).await {
                    Err(JournalError::Damaged(_)) => false,
                    stored => stored?.snapshot().parts.iter().any(says_it),
                };
            found.extend(is_found.then_some(info));
        }
        Ok(found)
    }
}

struct Row {
    info: ThreadInfo,
    /// When it may change with no append, in Unix milliseconds.
    until: Option<u64>,
}

impl Row {
    /// `None` if there is no such thread.
    async fn read(
        journal: &dyn Journal,
        id: ThreadId,
        noted: Option<Summary>,
        now: Duration,
    ) -> Option<Self> {
        if !is_chat(&id) {
            return None;
        }
        let summary = current(journal, &id, noted, now).await.unwrap_or_else(|error| {
            let status = Status::Failed(Failure::new(FailureKind::Journal, error.to_string()));
            let (title, updated, messages, interrupts, until) = Default::default();
            Some(Summary { title, updated, status, messages, interrupts, until })
        });
        let summary = summary?;
        let next_look = summary.is_at_work().then(|| millis(now + LOOK_AT_WORK_EVERY));
        let Summary { title, updated, status, messages, interrupts, until } = summary;
        let until = until.into_iter().chain(next_look).min();
        let (updated_at, cards) =
            (time::text(updated), interrupts.iter().map(Interrupt::card).collect());
        let info = ThreadInfo { id, title, updated_at, status, messages, interrupts, cards };
        Some(Self { info, until })
    }
}

/// A thread is read only if its summary is missing, or time or a crash has overtaken that.
async fn current(
    journal: &dyn Journal,
    id: &ThreadId,
    noted: Option<Summary>,
    now: Duration,
) -> Result<Option<Summary>, JournalError> {
    if let Some(noted) = noted.filter(|noted| noted.until.is_none_or(|until| millis(now) < until))
        && (!noted.is_at_work() || journal.lease(id).await?.is_none())
    {
        return Ok(Some(noted));
    }
    let stored = StoredThread::read(journal, id, now).await?;
    Ok(stored.exists().then(|| stored.summary()))
}

async fn rows(journal: &dyn Journal, now: Duration) -> Result<Vec<Row>, JournalError> {
    let mut rows = Vec::new();
    for (id, noted) in journal.list().await? {
        rows.extend(Row::read(journal, id, noted, now).await);
    }
    Ok(rows)
}

pub(super) async fn changes(
    journal: Arc<dyn Journal>,
    host: Arc<dyn Host>,
) -> Result<BoxStream<ThreadsUpdate>, JournalError> {
    let mut changed = journal.watch(None).ok_or(JournalError::Unsupported("watch"))?;
    let first = rows(&*journal, host.now()).await?;
    let list = first.iter().map(|row| row.info.clone()).collect();
    let mut told: HashMap<_, _> = first.into_iter().map(|row| (row.info.id.clone(), row)).collect();
    Ok(Box::pin(async_stream::stream! {
        yield ThreadsUpdate::List(list);
        loop {
            // A question expires without an append if nobody has its thread open.
            let due = told.values().filter_map(|row| Some((row.until?, &row.info.id))).min();
            let expiry = match due {
                Some((until, _)) => time::sleep_towards(&*host, Duration::from_millis(until)),
                None => Box::pin(pending()),
            };
            let id = match select(changed.next(), expiry).await {
                Either::Left((id, _)) => id,
                Either::Right(_) => due.map(|(_, id)| id.clone()),
            };
            let Some(id) = id else { break };
            let noted = journal.summary(&id).await.unwrap_or_default();
            let row = Row::read(&*journal, id.clone(), noted, host.now()).await;
            let update = match (&row, told.remove(&id)) {
                (Some(row), Some(before)) if row.info == before.info => None,
                (Some(row), _) => Some(ThreadsUpdate::Changed(row.info.clone())),
                (None, before) => before.map(|_| ThreadsUpdate::Deleted(id.clone())),
            };
            told.extend(row.map(|row| (id, row)));
            if let Some(update) = update {
                yield update;
            }
        }
    }))
}
