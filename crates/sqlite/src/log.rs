//! Keeps the database file honest about its log, since people copy the file alone.
//!
//! The log is folded into the file when the store is closed. Until then the file has a flag, and
//! the log has the write that takes the flag away. So only the file without its log shows it.

use std::fs::File;
use std::path::Path;
use std::time::Duration;

use countersign::BoxError;
use rusqlite::{Connection, Transaction, TransactionBehavior};

use crate::database::{Database, StoreError};
use crate::files;
use crate::locks::Locks;
use crate::mark::HighWaterMark;
use crate::schema::PATIENCE;
use crate::watch::Signal;

/// The first process to open the store reads the whole log, so it is kept short.
pub(crate) const LOG_BYTES: u64 = 2 << 20;

/// The flag is the rowid of the one row in `clock`, which takes no room and no change of format.
const IS_FLAGGED: &str = "SELECT rowid = 0 FROM clock";
const FLAG: &str = "UPDATE clock SET rowid = 0";
const UNFLAG: &str = "UPDATE clock SET rowid = 1 WHERE rowid = 0";

/// Held while the flag is in the log, and while the log is emptied, so that the two never meet.
const LOCK: &str = "log";

/// How an attempt to empty the log into the file ended. The log stays whole unless it is `Done`.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum FoldOutcome {
    Done,
    /// Another connection is in the way.
    Busy,
    NoRoom,
}

impl Database {
    /// Changes threads in one transaction, and tells whoever watches. `work` is given the count of
    /// appends, this one included.
    pub(crate) fn change_threads(
        &mut self,
        must_sync: bool,
        work: impl FnOnce(&Transaction<'_>, i64) -> Result<(), StoreError>,
    ) -> Result<(), StoreError> {
        let _signal = Signal::new(&self.path);
        let appends = self.write(must_sync, |change| {
            let count = "UPDATE clock SET appends = appends + 1 RETURNING appends";
            let appends = change.prepare_cached(count)?.query_row([], |row| row.get(0))?;
            work(change, appends).map(|()| appends)
        })?;
        if must_sync {
            HighWaterMark::of(&self.path).write(appends);
        }
        self.tell_watchers();
        Ok(())
    }

    /// Does `work` as one transaction.
    pub(crate) fn write<T>(
        &mut self,
        must_sync: bool,
        work: impl FnOnce(&Transaction<'_>) -> Result<T, StoreError>,
    ) -> Result<T, StoreError> {
        let change = self.connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        // Whoever emptied the log took the flag out of the file.
        self.has_flagged &= length(&self.path) > 0;
        let lock = if self.has_flagged { None } else { Locks::of(&self.path).take(LOCK)? };
        if lock.is_some() {
            change.execute(FLAG, [])?;
        }
        let done = work(&change)?;
        change.commit()?;
        self.has_written = true;

        let mut is_synced = false;
        if let Some(_lock) = lock {
            // The write stands whether or not these work, and the next one tries again.
            is_synced = self.copy_log("PASSIVE").is_ok_and(|fold| fold == FoldOutcome::Done);
            self.has_flagged = self.connection.execute(UNFLAG, []).is_ok() && is_synced;
        }
        if must_sync && !is_synced {
            self.sync()?;
        }
        if must_sync && length(&self.path) > LOG_BYTES {
            let _ = self.fold_log(Duration::ZERO);
        }
        Ok(done)
    }

    /// Moves the log into the file, which then holds everything.
    pub(crate) fn fold_log(&self, patience: Duration) -> Result<FoldOutcome, StoreError> {
        if length(&self.path) == 0 {
            return Ok(FoldOutcome::Done);
        }
        let Some(_lock) = Locks::of(&self.path).wait(LOCK, patience)? else {
            return Ok(FoldOutcome::Busy);
        };
        self.connection.busy_timeout(patience)?;
        let fold = || {
            // A crash left it.
            if is_flagged(&self.connection)? {
                self.connection.execute(UNFLAG, [])?;
            }
            self.copy_log("TRUNCATE")
        };
        let folded = fold();
        self.connection.busy_timeout(PATIENCE)?;
        folded
    }

    /// Syncs the log, copies it into the file, and syncs that.
    fn copy_log(&self, mode: &str) -> Result<FoldOutcome, StoreError> {
        let size = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size";
        let size: i64 = self.connection.query_row(size, [], |row| row.get(0))?;
        let growth = size.unsigned_abs().saturating_sub(self.path.metadata()?.len());
        // Trying would take the last of the disk, and give nothing back.
        if growth > 0 && fs4::free_space(&self.path).is_ok_and(|free| free < growth) {
            return Ok(FoldOutcome::NoRoom);
        }
        let pragma = format!("PRAGMA wal_checkpoint({mode})");
        let (is_busy, frames, copied): (bool, i64, i64) =
            self.connection.query_row(&pragma, [], |row| row.try_into())?;
        Ok(if is_busy || copied < frames { FoldOutcome::Busy } else { FoldOutcome::Done })
    }

    /// Makes every commit so far durable, with one sync. `synchronous = FULL` would sync the log
    /// in the same way, and the folder too, once in each process. SQLite keeps no lock on the log,
    /// so closing it here takes none away.
    fn sync(&self) -> Result<(), StoreError> {
        Ok(File::options().write(true).open(files::beside(&self.path, "-wal"))?.sync_data()?)
    }
}

/// If the file was parted from its log, puts the mark ahead of it. It is then refused like any
/// other store that has lost steps, and accepted in the same way.
pub(crate) fn notice_loss(connection: &Connection, database: &Path) -> Result<(), BoxError> {
    let is_parted = || is_flagged(connection).map(|flagged| flagged && length(database) == 0);
    if !is_parted()? {
        return Ok(());
    }
    // Another process may have set the flag, and then emptied the log, between those two looks.
    let _lock = Locks::of(database).wait(LOCK, PATIENCE)?;
    if is_parted()? {
        let appends: i64 = connection.query_row("SELECT appends FROM clock", [], |it| it.get(0))?;
        HighWaterMark::of(database).pass(appends)?;
        connection.execute(UNFLAG, [])?;
    }
    Ok(())
}

/// The log's size in bytes.
pub(crate) fn length(database: &Path) -> u64 {
    files::beside(database, "-wal").metadata().map_or(0, |log| log.len())
}

fn is_flagged(connection: &Connection) -> rusqlite::Result<bool> {
    connection.query_row(IS_FLAGGED, [], |row| row.get(0))
}
