//! What every journal must do.

use std::time::Duration;

use countersign_protocol::ThreadId;
use serde_json::json;

use super::{Entry, Journal, JournalError, Record, Summary};
use crate::{BoxError, Status};

/// Tests a [`Journal`] against its contract. Give it two handles to one empty store, opened the way
/// that two processes would open it. Only a crash can show whether a synced append really lasts.
///
/// ```
/// # futures::FutureExt::now_or_never(async {
/// let journal = countersign::MemoryJournal::new();
/// countersign::check_journal(&journal, &journal.clone()).await.unwrap();
/// # }).unwrap();
/// ```
///
/// # Errors
/// The first rule that the journal breaks, or an error of its own.
pub async fn check_journal(one: &dyn Journal, other: &dyn Journal) -> Result<(), BoxError> {
    keeps_records(one, other).await?;
    refuses_misplaced_appends(one, other).await?;
    keeps_threads_apart(one, other).await?;
    leases_to_one(one, other).await?;
    keeps_its_caches_true(one, other).await
}

async fn keeps_records(one: &dyn Journal, other: &dyn Journal) -> Result<(), BoxError> {
    let thread = ThreadId::from("records");
    holds(one.read(&thread, 0).await?.is_empty(), "a thread that was never written is empty")?;

    let awkward = json!({
        "text": "\0 \"é\" \u{1f980} '; -- \r\n",
        "numbers": [u64::MAX, i64::MIN, 0.1, 1e-300, 1.0],
        "large": "x".repeat(1 << 20),
    });
    let mut all = vec![Record::new(1, Entry::StateSet(awkward)), Record::new(2, Entry::Finished)];
    one.append(&thread, 0, all.clone()).await?;
    for position in 2..12 {
        all.push(record(position));
        other.append(&thread, position, vec![record(position)]).await?;
    }
    for journal in [one, other] {
        holds(journal.read(&thread, 0).await? == all, "records come back exactly, and in order")?;
        holds(journal.read(&thread, 9).await? == all[9..], "a read starts at its position")?;
        for past in [12, 13, u64::MAX] {
            holds(journal.read(&thread, past).await?.is_empty(), "a read past the end is empty")?;
        }
    }
    Ok(())
}

async fn refuses_misplaced_appends(one: &dyn Journal, other: &dyn Journal) -> Result<(), BoxError> {
    let thread = ThreadId::from("races");
    let journals = [one, other];
    let append = |by: usize, position, records| journals[by].append(&thread, position, records);
    for position in [0_u64, 2, 4] {
        for wrong in [position + 1, position.wrapping_sub(1), position.wrapping_sub(2)] {
            let refusal = append(1, wrong, vec![record(0); 3]).await;
            holds(refusal == Err(JournalError::Conflict), "a misplaced append is a conflict")?;
        }
        let (first, second) = futures::join!(
            append(0, position, vec![record(1); 2]),
            append(1, position, vec![record(2); 2]),
        );
        let winner = match (first, second) {
            (Ok(()), Err(JournalError::Conflict)) => record(1),
            (Err(JournalError::Conflict), Ok(())) => record(2),
            _ => return holds(false, "of two appends at one position, one wins and one conflicts"),
        };
        let written = one.read(&thread, position).await?;
        holds(written == vec![winner; 2], "an append writes all its records or none")?;
    }
    Ok(())
}

async fn keeps_threads_apart(one: &dyn Journal, other: &dyn Journal) -> Result<(), BoxError> {
    let long = "n".repeat(1000);
    let names = ["t", "T", "t ", "t/../t", "t%", "1", "01", "é", "e\u{301}", "", &long];
    let mut leases = Vec::new();
    for (mark, name) in (0..).zip(names) {
        let appended = one.append(&name.into(), 0, vec![record(mark)]).await;
        holds(appended != Err(JournalError::Conflict), "ids that differ name different threads")?;
        appended?;
        leases.push(one.lease(&name.into()).await?);
    }
    for (mark, name) in (0..).zip(names) {
        let records = other.read(&name.into(), 0).await?;
        holds(records == [record(mark)], "ids that differ name different threads")?;
    }
    holds(leases.iter().all(Option::is_some), "each thread has a lease of its own")
}

async fn leases_to_one(one: &dyn Journal, other: &dyn Journal) -> Result<(), BoxError> {
    let thread = ThreadId::from("leased");
    let lease = one.lease(&thread).await?;
    holds(lease.is_some(), "a free lease is given")?;
    for journal in [one, other] {
        holds(journal.lease(&thread).await?.is_none(), "a lease has one holder")?;
    }
    other.append(&thread, 0, vec![record(0)]).await?;
    holds(other.read(&thread, 0).await?.len() == 1, "reading and appending need no lease")?;
    drop(lease);
    // A lock may take a moment to be released.
    for _ in 0..1000 {
        if other.lease(&thread).await?.is_some() {
            return Ok(());
        }
    }
    holds(false, "a lease ends when it is dropped")
}

/// Each of these methods is optional, but one that is there must not give what is out of date.
async fn keeps_its_caches_true(one: &dyn Journal, other: &dyn Journal) -> Result<(), BoxError> {
    let thread = ThreadId::from("cached");
    let (title, status, interrupts) = ("é".into(), Status::Idle, Vec::new());
    let summary = Summary { title, updated: 1, status, messages: 2, interrupts, until: None };
    let _lease = one.lease(&thread).await?;
    for (position, given) in (0..).zip([Some(summary.clone()), None, Some(summary)]) {
        let mut last = record(position);
        last.summary = given.clone().map(Box::new);
        one.append(&thread, position, vec![last]).await?;
        let kept = other.summary(&thread).await?;
        holds(kept.is_none() || kept == given, "a summary is that of the last append")?;
    }
    for text in ["first", "second\n é"] {
        one.save_checkpoint(&thread, text.into()).await?;
        let kept = other.checkpoint(&thread).await?;
        holds(kept.is_none_or(|kept| kept == text), "a checkpoint comes back exactly")?;
    }
    if let Some(threads) = if_supported(other.list().await)? {
        let is_first = threads.first().is_some_and(|(id, _)| *id == thread);
        holds(is_first, "the thread that was used last is listed first")?;
    }
    let Some(existed) = if_supported(one.erase(&thread, Duration::ZERO).await)? else {
        return Ok(());
    };
    let is_gone = other.read(&thread, 0).await?.is_empty()
        && other.summary(&thread).await?.is_none()
        && other.checkpoint(&thread).await?.is_none();
    holds(existed && is_gone, "erasing a thread leaves nothing of it")
}

fn if_supported<T>(result: Result<T, JournalError>) -> Result<Option<T>, JournalError> {
    match result {
        Err(JournalError::Unsupported(_)) => Ok(None),
        result => result.map(Some),
    }
}

fn record(mark: u64) -> Record {
    Record::new(mark, Entry::StateSet(mark.into()))
}

fn holds(kept: bool, rule: &str) -> Result<(), BoxError> {
    if kept { Ok(()) } else { Err(format!("the journal breaks this rule: {rule}").into()) }
}
