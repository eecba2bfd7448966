//! What every journal must do.

use countersign_protocol::ThreadId;
use serde_json::json;

use super::{Entry, Journal, JournalError, OpenQuestions, Record};
use crate::BoxError;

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
    for noting in [false, true] {
        refuses_misplaced_appends(one, other, noting).await?;
    }
    keeps_threads_apart(one, other).await?;
    leases_to_one(one, other).await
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
        let records = vec![record(position)];
        other.append_noting(&thread, position, records, OpenQuestions::default()).await?;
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

async fn refuses_misplaced_appends(
    one: &dyn Journal,
    other: &dyn Journal,
    noting: bool,
) -> Result<(), BoxError> {
    let thread = ThreadId::from(if noting { "races with notes" } else { "races" });
    let journals = [one, other];
    let append = |by: usize, position, records| match noting {
        true => journals[by].append_noting(&thread, position, records, OpenQuestions::default()),
        false => journals[by].append(&thread, position, records),
    };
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

fn record(mark: u64) -> Record {
    Record::new(mark, Entry::StateSet(mark.into()))
}

fn holds(kept: bool, rule: &str) -> Result<(), BoxError> {
    if kept { Ok(()) } else { Err(format!("the journal breaks this rule: {rule}").into()) }
}
