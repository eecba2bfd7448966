//! Deleting a thread so that no byte of it stays, with little room to do it in.
//!
//! One small write turns the thread into a tombstone, which nothing lists or reads. Its records
//! then go a few at a time, and the tombstone goes last. So whoever finds one can finish the job.

use std::time::Duration;

use countersign::{Grant, JournalError, Record};
use rusqlite::{Transaction, TransactionBehavior, params};
use sha2::{Digest, Sha256};

use crate::database::{self, Database, StoreError};
use crate::locks::Locks;
use crate::log::{self, FoldOutcome, LOG_BYTES};
use crate::schema::PATIENCE;
use crate::scrub;

/// A tombstone's id is this, the digest of the thread's id, and its number. Its length is -1.
const TOMBSTONE: &str = "countersign.deleted.";
const LOCK: &str = "erase";

/// How long a reader may keep the log from being emptied. Writers wait meanwhile.
const READER_PATIENCE: Duration = Duration::from_secs(3);
/// Lets other processes write between two batches.
const PAUSE: Duration = Duration::from_millis(1);
/// Another process can write just after the log was emptied, but not every time.
const SCRUB_TRIES: u32 = 64;

/// About the most that deleting a record, or moving a page, adds to the log.
const LOG_BYTES_FOR_A_STEP: u64 = 16 << 10;

impl Database {
    /// Returns whether there was such a thread, or what an earlier attempt left of one.
    pub(crate) fn delete(&mut self, thread: &str, now: Duration) -> Result<bool, StoreError> {
        let Some(_alone) = Locks::of(&self.path).wait(LOCK, PATIENCE)? else {
            return Err(JournalError::Storage("another thread is being deleted".into()).into());
        };
        let tombstone = format!("{TOMBSTONE}{:x}.", Sha256::digest(thread));
        let number = database::find(&self.connection, thread)?.map(|(number, _)| number);
        if number.is_none() && self.tombstones(&tombstone)?.is_empty() {
            return Ok(false);
        }
        self.fold_unless_full(READER_PATIENCE)?;
        if let Some(number) = number {
            self.change_threads(true, |change, appends| {
                erase_grants(change, thread, now, appends)?;
                Ok(bury(change, number, &tombstone)?)
            })?;
        }
        self.erase_tombstones(READER_PATIENCE).map_err(|error| {
            let cause = match self.explain(error) {
                JournalError::Storage(cause) | JournalError::Damaged(cause) => cause,
                other => other.to_string(),
            };
            JournalError::Storage(format!(
                "the thread is gone, but its text is not erased yet: {cause}"
            ))
        })?;
        Ok(true)
    }

    /// Finishes the deletions that were cut off, unless another process is at it.
    pub(crate) fn finish_deleting(&mut self) -> Result<(), StoreError> {
        if !self.tombstones(TOMBSTONE)?.is_empty()
            && let Some(_alone) = Locks::of(&self.path).take(LOCK)?
        {
            self.fold_unless_full(Duration::ZERO)?;
            self.erase_tombstones(Duration::ZERO)?;
        }
        Ok(())
    }

    fn erase_tombstones(&mut self, patience: Duration) -> Result<(), StoreError> {
        let tombstones = self.tombstones(TOMBSTONE)?;
        for &number in &tombstones {
            // The latest first, as those are at the end of the file, which can be cut off.
            let batch = "DELETE FROM records WHERE rowid IN
                (SELECT rowid FROM records WHERE thread = ? ORDER BY position DESC LIMIT ?)";
            while self.connection.execute(batch, [number, self.next_batch(patience)?])? > 0 {
                self.shrink(patience)?;
            }
        }
        self.shrink(patience)?;
        self.fold_unless_full(patience)?;
        self.make_shrinkable()?;

        // Scrubbing trusts the file to say which of its bytes are unused.
        let check: String =
            self.connection.query_row("PRAGMA quick_check(1)", [], |it| it.get(0))?;
        if check != "ok" {
            let problem = format!("{} is damaged: {check}", self.path.display());
            return Err(JournalError::Damaged(problem).into());
        }
        for _ in 0..SCRUB_TRIES {
            self.fold_unless_full(patience)?;
            let change =
                self.connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            if log::length(&self.path) > 0 {
                continue;
            }
            scrub::unused_bytes(&change, &*self.handle.file()?)?;
            // This write makes other connections drop their copies of the pages, too.
            for number in tombstones {
                change.execute("DELETE FROM threads WHERE number = ?", [number])?;
            }
            change.commit()?;
            // The log now holds nothing of the thread.
            let _ = self.fold_log(patience);
            return Ok(());
        }
        let problem = format!("the log of {} cannot be emptied", self.path.display());
        Err(JournalError::Storage(format!("{problem}, so the disk may be full")).into())
    }

    /// Gives the free pages back to the disk.
    fn shrink(&self, patience: Duration) -> Result<(), StoreError> {
        loop {
            let pragma = format!("PRAGMA incremental_vacuum({})", self.next_batch(patience)?);
            let mut moves = self.connection.prepare(&pragma)?;
            // It gives a row for each page, and stops when they are no longer read.
            let pages = moves.query_map([], |_| Ok(()))?.collect::<Result<Vec<()>, _>>()?;
            if pages.is_empty() {
                return Ok(());
            }
        }
    }

    /// A store that was made without `auto_vacuum` shrinks only by being copied twice over. With no
    /// room for that, it keeps its free pages for later threads.
    fn make_shrinkable(&self) -> Result<(), StoreError> {
        let facts = "SELECT auto_vacuum, (page_count - freelist_count) * page_size
            FROM pragma_auto_vacuum, pragma_page_count, pragma_freelist_count, pragma_page_size";
        let (mode, used): (i64, i64) = self.connection.query_row(facts, [], |it| it.try_into())?;
        if mode == 0 && used.unsigned_abs().saturating_mul(3) < self.room() {
            let _ = self.connection.execute_batch("PRAGMA auto_vacuum = INCREMENTAL; VACUUM");
        }
        Ok(())
    }

    /// Keeps the log to a small part of the disk's room, and says how many steps to take next.
    fn next_batch(&self, patience: Duration) -> Result<i64, StoreError> {
        std::thread::sleep(PAUSE);
        let share = || (self.room() / 4).min(LOG_BYTES);
        let is_stuck = log::length(&self.path) > share()
            && self.fold_unless_full(patience)? == FoldOutcome::NoRoom;
        // A log that cannot be emptied lasts longest with large batches, as each repeats some pages.
        let bytes = if is_stuck { LOG_BYTES } else { share() };
        Ok((bytes / LOG_BYTES_FOR_A_STEP).max(1).cast_signed())
    }

    /// A log that the file has no room for can wait, since deleting makes room.
    fn fold_unless_full(&self, patience: Duration) -> Result<FoldOutcome, StoreError> {
        let fold = self.fold_log(patience)?;
        if fold == FoldOutcome::Busy {
            let problem = format!("another program keeps {} in use", self.path.display());
            return Err(JournalError::Storage(problem).into());
        }
        Ok(fold)
    }

    fn room(&self) -> u64 {
        fs4::available_space(&self.path).unwrap_or(u64::MAX)
    }

    /// The numbers of those whose id starts so.
    fn tombstones(&self, start: &str) -> rusqlite::Result<Vec<i64>> {
        let query = "SELECT number FROM threads WHERE id > ?1 AND id < ?1 || '~' AND length < 0";
        self.connection.prepare(query)?.query_map([start], |row| row.get(0))?.collect()
    }
}

fn bury(change: &Transaction<'_>, number: i64, tombstone: &str) -> rusqlite::Result<()> {
    for table in ["notes", "summaries", "checkpoints"] {
        change.execute(&format!("DELETE FROM {table} WHERE thread = ?"), [number])?;
    }
    let rename = "UPDATE threads SET id = ? || number, length = -1 WHERE number = ?";
    change.execute(rename, params![tombstone, number])?;
    change.execute("UPDATE clock SET deletions = deletions + 1", []).map(drop)
}

/// Ends the grants for this thread, and the exact ones that were given from it, whose arguments
/// are its text. Clients read the grants by position, so each is overwritten with its revocation.
/// That is appended too, for the clients that are past it.
fn erase_grants(
    change: &Transaction<'_>,
    thread: &str,
    now: Duration,
    appends: i64,
) -> Result<(), StoreError> {
    let Some((grants, length)) = database::find(change, Grant::THREAD)? else { return Ok(()) };
    // As text, so that a damaged thread is searched too.
    let decisions = change
        .prepare(
            r#"SELECT body FROM records JOIN threads ON thread = number
               WHERE id = ? AND instr(body, '"grant":')"#,
        )?
        .query_map([thread], |row| Ok(text(row.get_ref(0)?)))?
        .collect::<Result<String, _>>()?;
    let was_given_there = |id: &str| decisions.contains(&format!(r#""grant":"{id}""#));
    let mention = format!(r#""id":{}"#, serde_json::to_string(thread)?);

    let (mut revocations, mut overwrites) = (Vec::new(), Vec::new());
    let mut query = change.prepare("SELECT rowid, body FROM records WHERE thread = ?")?;
    for row in
        query.query_map([grants], |row| Ok((row.get::<_, i64>(0)?, text(row.get_ref(1)?))))?
    {
        let (rowid, body) = row?;
        let Ok(record) = serde_json::from_str::<Record>(&body) else {
            // It stays unreadable, since it may have been a revocation.
            overwrites.extend(body.contains(&mention).then(|| (rowid, "null".to_owned())));
            continue;
        };
        if let Some(revocation) = record.revocation_with(&thread.into(), was_given_there, now) {
            overwrites.push((rowid, serde_json::to_string(&revocation)?));
            revocations.push(revocation);
        }
    }
    for (rowid, body) in overwrites {
        change.execute("UPDATE records SET body = ? WHERE rowid = ?", params![body, rowid])?;
    }
    database::insert(change, grants, length, &revocations, appends).map(drop)
}

fn text(body: rusqlite::types::ValueRef<'_>) -> String {
    String::from_utf8_lossy(body.as_bytes().unwrap_or_default()).into_owned()
}
