//! `check_journal` passes a sound journal, and names the rule that a faulty one breaks.

use std::sync::{Arc, Mutex};

use countersign::protocol::ThreadId;
use countersign::*;

use crate::harness::*;

#[derive(Debug, Clone, Copy, PartialEq)]
enum Fault {
    None,
    ReadsFromTheStart,
    ReadsBackwards,
    DropsNul,
    RoundsNumbers,
    IgnoresThePosition,
    KeepsAnOldSummary,
    KeepsOneRecordOfALoser,
    IgnoresCase,
    LeasesToAll,
    HasOneLease,
    KeepsItsLeases,
    LocksWritersOut,
}

/// A journal with one fault.
#[derive(Clone)]
struct Faulty {
    fault: Fault,
    inner: MemoryJournal,
    summary: Arc<Mutex<Option<Summary>>>,
}

impl Faulty {
    fn new(fault: Fault) -> Self {
        Self { fault, inner: MemoryJournal::new(), summary: Arc::default() }
    }

    fn key(&self, thread: &ThreadId) -> ThreadId {
        match self.fault {
            Fault::IgnoresCase => thread.as_str().to_lowercase().into(),
            _ => thread.clone(),
        }
    }

    async fn end(&self, thread: &ThreadId) -> u64 {
        self.inner.read(thread, 0).await.unwrap().len() as u64
    }
}

impl Journal for Faulty {
    fn read<'a>(
        &'a self,
        thread: &'a ThreadId,
        from: u64,
    ) -> BoxFuture<'a, Result<Vec<Record>, JournalError>> {
        Box::pin(async move {
            let from = if self.fault == Fault::ReadsFromTheStart { 0 } else { from };
            let mut records = self.inner.read(&self.key(thread), from).await?;
            let (kept, given) = match self.fault {
                Fault::DropsNul => (r"\u0000", ""),
                Fault::RoundsNumbers => ("18446744073709551615", "1.8446744073709552e19"),
                Fault::ReadsBackwards => {
                    records.reverse();
                    return Ok(records);
                }
                _ => return Ok(records),
            };
            let text = serde_json::to_string(&records).unwrap();
            Ok(serde_json::from_str(&text.replace(kept, given)).unwrap())
        })
    }

    fn append<'a>(
        &'a self,
        thread: &'a ThreadId,
        mut expected: u64,
        records: Vec<Record>,
    ) -> BoxFuture<'a, Result<(), JournalError>> {
        Box::pin(async move {
            let thread = &self.key(thread);
            let end = self.end(thread).await;
            match self.fault {
                Fault::IgnoresThePosition => expected = end,
                Fault::KeepsOneRecordOfALoser
                    if expected.checked_add(2) == Some(end) && records.len() == 2 =>
                {
                    self.inner.append(thread, end, records[..1].to_vec()).await?;
                }
                Fault::KeepsAnOldSummary if records.iter().any(|it| it.summary().is_some()) => {
                    *self.summary.lock().unwrap() = records.last().unwrap().summary().cloned();
                }
                Fault::LocksWritersOut if self.inner.lease(thread).await?.is_none() => {
                    return Err(JournalError::Storage("it is locked".into()));
                }
                _ => {}
            }
            self.inner.append(thread, expected, records).await
        })
    }

    fn summary<'a>(
        &'a self,
        _: &'a ThreadId,
    ) -> BoxFuture<'a, Result<Option<Summary>, JournalError>> {
        Box::pin(async { Ok(self.summary.lock().unwrap().clone()) })
    }

    fn lease<'a>(
        &'a self,
        thread: &'a ThreadId,
    ) -> BoxFuture<'a, Result<Option<Lease>, JournalError>> {
        Box::pin(async move {
            Ok(match self.fault {
                Fault::LeasesToAll => Some(Lease::new(())),
                Fault::HasOneLease => self.inner.lease(&"all".into()).await?,
                Fault::KeepsItsLeases => {
                    self.inner.lease(thread).await?.map(std::mem::ManuallyDrop::new).map(Lease::new)
                }
                _ => self.inner.lease(thread).await?,
            })
        })
    }
}

#[tokio::test]
async fn sound_journals_pass() {
    let (memory, as_json) = (MemoryJournal::new(), FlakyJournal::default());
    let journals: [&dyn Journal; 3] = [&memory, &as_json, &Faulty::new(Fault::None)];
    for journal in journals {
        check_journal(journal, journal).await.unwrap();
    }
}

#[tokio::test]
async fn each_fault_is_caught_with_the_rule_that_it_breaks() {
    let cases = [
        (Fault::ReadsFromTheStart, "a read starts at its position"),
        (Fault::ReadsBackwards, "in order"),
        (Fault::DropsNul, "come back exactly"),
        (Fault::RoundsNumbers, "come back exactly"),
        (Fault::IgnoresThePosition, "a misplaced append is a conflict"),
        (Fault::KeepsAnOldSummary, "a summary is that of the last append"),
        (Fault::KeepsOneRecordOfALoser, "all its records or none"),
        (Fault::IgnoresCase, "ids that differ"),
        (Fault::LeasesToAll, "a lease has one holder"),
        (Fault::HasOneLease, "a lease of its own"),
        (Fault::KeepsItsLeases, "a lease ends when it is dropped"),
        (Fault::LocksWritersOut, "it is locked"),
    ];
    for (fault, rule) in cases {
        let journal = Faulty::new(fault);
        let verdict = check_journal(&journal, &journal.clone()).await;
        assert_holds(&verdict.expect_err(&format!("{fault:?} passed")).to_string(), rule);
    }
    let unshared = check_journal(&MemoryJournal::new(), &MemoryJournal::new()).await;
    assert!(unshared.is_err());
}
