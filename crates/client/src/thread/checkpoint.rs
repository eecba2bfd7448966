//! Folding a thread's records, from a checkpoint if there is one.
//!
//! A checkpoint is only a cache of the fold. One that is damaged, out of date or from another
//! version is passed over, and the records are read instead.

use std::collections::HashMap;

use countersign_protocol::{ThreadId, compact};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::Thread;
use super::branches::Line;
use super::state::State;
use crate::calls::{Ledger, Stage};
use crate::journal::Entry;
use crate::size::json_size;
use crate::{Journal, JournalError, Record};

/// Raise the last number with any change to what the fold holds or means.
const FORM: &str = concat!("countersign-checkpoint-", env!("CARGO_PKG_VERSION"), "-9");

/// A checkpoint is due after this many records, if they also have this many bytes, and a quarter as
/// many as the last checkpoint. So writing checkpoints costs in proportion to writing records.
const FEWEST_RECORDS: usize = 64;
const FEWEST_BYTES: usize = 64 << 10;

/// What the first `length` records of a thread amount to.
#[derive(Default)]
pub(crate) struct Fold {
    pub(super) state: State,
    pub(super) ledger: Ledger,
    pub(crate) length: u64,
    pub(super) backlog: Backlog,
}

/// What has been appended since the last checkpoint.
#[derive(Default)]
pub(super) struct Backlog {
    records: usize,
    bytes: usize,
    checkpoint_bytes: usize,
}

#[derive(Serialize, Deserialize)]
struct Checkpoint<S, L> {
    length: u64,
    state: S,
    ledger: L,
}

impl Fold {
    /// With `length`, the records from that position on are left out.
    pub(crate) async fn load(
        journal: &dyn Journal,
        thread: &ThreadId,
        length: Option<u64>,
    ) -> Result<Self, JournalError> {
        let checkpoint = journal.checkpoint(thread).await.unwrap_or_default();
        let mut start = None;
        if let Some(fold) = checkpoint.and_then(|text| Self::from_checkpoint(thread, &text))
            && let Some(last) = fold.length.checked_sub(1)
            && length.is_none_or(|length| last < length)
        {
            // The records may have been cleared or restored behind the checkpoint's back.
            let mut records = journal.read(thread, last).await?.into_iter();
            if records.next().is_some_and(|record| record.at == fold.state.last_at) {
                let records = Vec::from_iter(records);
                let wanted = length.map_or(usize::MAX, |length| (length - fold.length) as usize);
                let is_enough = fold.can_take(&records[..wanted.min(records.len())]);
                start = is_enough.then_some((fold, records));
            }
        }
        let (fold, mut records): (_, Vec<_>) = match start {
            Some(start) => start,
            None => (Self::default(), journal.read(thread, 0).await?),
        };
        if let Some(length) = length {
            let end = fold.length + records.len() as u64;
            let extra = end.checked_sub(length).ok_or(Self::damaged(end, "has gone missing"))?;
            records.truncate(records.len() - extra as usize);
        }
        fold.with(&records)
    }

    pub(crate) fn with(mut self, records: &[Record]) -> Result<Self, JournalError> {
        self.backlog.add(records);
        // The line is kept at each position that a record goes back to, until the last such record.
        let last_uses: HashMap<u64, u64> = (self.length..)
            .zip(records)
            .filter_map(|(at, it)| Some((destination(it)?, at)))
            .collect();
        let mut lines = HashMap::new();
        for record @ Record { at, entry, .. } in records {
            if last_uses.contains_key(&self.length) {
                lines.insert(self.length, self.line());
            }
            let line = destination(record).and_then(|to| match last_uses[&to] == self.length {
                true => lines.remove(&to),
                false => lines.get(&to).cloned(),
            });
            let in_ledger = match entry {
                Entry::Call(entry) => self.ledger.apply(*at, entry),
                _ => Ok(()),
            };
            let applied =
                in_ledger.and_then(|()| self.state.apply_with(&mut self.ledger, *at, entry, line));
            applied.map_err(|problem| Self::damaged(self.length, problem))?;
            self.length += 1;
        }
        if self.ledger.open().any(|(_, call)| matches!(call.stage, Stage::Proposed)) {
            return Err(JournalError::Damaged("it ends in the middle of an append".into()));
        }
        Ok(self)
    }

    /// False if one of the records goes back to before this fold, which cannot go there.
    pub(super) fn can_take(&self, records: &[Record]) -> bool {
        records.iter().filter_map(destination).all(|to| to >= self.length)
    }

    pub(crate) fn line(&self) -> Line {
        self.state.line(&self.ledger)
    }

    pub(super) fn from_checkpoint(thread: &ThreadId, text: &str) -> Option<Self> {
        let (_, body) = text.split_once('\n').filter(|(head, body)| *head == seal(thread, body))?;
        let Checkpoint { length, state, ledger } = compact::from_str(body).ok()?;
        let backlog = Backlog { checkpoint_bytes: text.len(), ..Backlog::default() };
        Some(Self { state, ledger, length, backlog })
    }

    pub(super) fn damaged(position: u64, problem: &str) -> JournalError {
        JournalError::Damaged(format!("record {position} {problem}"))
    }
}

impl Thread {
    /// A checkpoint to save, if one is due. Every record must have been saved.
    pub(crate) fn poll_checkpoint(&mut self) -> Option<String> {
        if !self.backlog.is_due() || self.is_at_work() {
            return None;
        }
        let text = self.checkpoint()?;
        self.backlog = Backlog { checkpoint_bytes: text.len(), ..Backlog::default() };
        Some(text)
    }

    pub(super) fn checkpoint(&self) -> Option<String> {
        let (length, state, ledger) = (self.saved(), &self.state, &self.calls.ledger);
        let body = compact::to_string(&Checkpoint { length, state, ledger }).ok()?;
        Some(format!("{}\n{body}", seal(&self.config.id, &body)))
    }
}

impl Backlog {
    pub(super) fn add(&mut self, records: &[Record]) {
        self.records += records.len();
        for record in records {
            if self.has_enough_bytes() {
                break;
            }
            self.bytes += json_size(record);
        }
    }

    fn has_enough_bytes(&self) -> bool {
        self.bytes >= FEWEST_BYTES.max(self.checkpoint_bytes / 4)
    }

    fn is_due(&self) -> bool {
        self.records >= FEWEST_RECORDS && self.has_enough_bytes()
    }
}

fn destination(record: &Record) -> Option<u64> {
    if let Entry::Returned { to, .. } = record.entry { Some(to) } else { None }
}

fn seal(thread: &ThreadId, body: &str) -> String {
    format!("{FORM} {:x}", Sha256::new_with_prefix(thread.as_str()).chain_update(body).finalize())
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use serde_json::{Value, json};

    use super::*;

    fn add_keys(value: &Value, keys: &mut BTreeSet<String>) {
        for (key, member) in value.as_object().into_iter().flatten() {
            keys.insert(key.clone());
            add_keys(member, keys);
        }
        value.as_array().into_iter().flatten().for_each(|item| add_keys(item, keys));
    }

    #[test]
    fn the_compact_reader_reads_records_and_checkpoints_whole() {
        for sample in [
            include_str!("../../tests/client/format-1.jsonl"),
            include_str!("../../tests/client/format-2.jsonl"),
            include_str!("../../tests/client/format-2-branches.jsonl"),
        ] {
            let (mut records, mut checkpoints) = (Vec::new(), 0);
            for line in sample.lines() {
                records.push(compact::from_value(compact::parse(line).unwrap()).unwrap());
                assert_eq!(records.last(), Some(&serde_json::from_str(line).unwrap()));
                let Ok(Fold { state, ledger, .. }) = Fold::default().with(&records) else {
                    continue;
                };
                // There is no checkpoint in the middle of a run.
                let Ok(written) = serde_json::to_value((state, ledger)) else { continue };
                let read: (State, Ledger) = compact::from_value(written.clone()).unwrap();
                assert_eq!(json!(read).to_string().len(), written.to_string().len());
                checkpoints += 1;
            }
            assert!(checkpoints > 10, "{checkpoints}");
        }
    }

    #[test]
    fn a_change_to_what_the_fold_holds_comes_with_a_new_form() {
        let sample = include_str!("../../tests/client/format-1.jsonl").lines();
        let records = Vec::from_iter(sample.map(|line| serde_json::from_str(line).unwrap()));
        let Fold { state, ledger, .. } = Fold::default().with(&records).unwrap();
        let mut keys = BTreeSet::new();
        add_keys(&json!([state, ledger]), &mut keys);
        let digest = format!("{:.8x}", Sha256::digest(json!(keys).to_string()));
        let number = FORM.rsplit('-').next().unwrap();
        assert_eq!(
            (number, &*digest),
            ("9", "9ee6f7d1"),
            "raise the number in FORM, then pin both"
        );
    }
}
