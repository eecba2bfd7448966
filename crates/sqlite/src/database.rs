//! The store's reads and writes, which block.

use std::fs::File;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use countersign::{Grant, JournalError, OpenQuestions, Record};
use rusqlite::{Connection, ErrorCode, OptionalExtension, TransactionBehavior, params};

use crate::mark::Mark;
use crate::schema::PATIENCE;
use crate::{ThreadEntry, files};

/// The first process to open the store reads the whole log, so it is kept short.
const LOG_BYTES: u64 = 2 << 20;

pub(crate) struct Database {
    pub(crate) connection: Connection,
    pub(crate) path: PathBuf,
}

/// A thread that may be waiting, with its note and what was last noted of its questions.
pub(crate) type Asking = (String, Option<String>, Option<OpenQuestions>);

#[derive(Debug, thiserror::Error)]
pub(crate) enum Fault {
    #[error(transparent)]
    Sqlite(#[from] rusqlite::Error),
    #[error(transparent)]
    File(#[from] std::io::Error),
    #[error(transparent)]
    Json(#[from] serde_json::Error),
    #[error(transparent)]
    Journal(#[from] JournalError),
}

impl Database {
    pub(crate) fn read(&mut self, thread: &str, from: u64) -> Result<Vec<Record>, Fault> {
        let view = self.connection.transaction()?;
        let Some((number, length)) = find(&view, thread)? else { return Ok(Vec::new()) };
        let mut next = i64::try_from(from).unwrap_or(i64::MAX);
        let mut query = view.prepare_cached(
            "SELECT position, body FROM records WHERE thread = ? AND position >= ? ORDER BY position",
        )?;
        let (mut rows, mut records) = (query.query([number, next])?, Vec::new());
        let damaged = |at, problem| JournalError::Damaged(format!("record {at} {problem}"));
        while let Some(row) = rows.next()? {
            if row.get::<_, i64>(0)? != next {
                return Err(damaged(next, "is missing".into()).into());
            }
            let record = serde_json::from_slice(row.get_ref(1)?.as_bytes().unwrap_or_default());
            records.push(record.map_err(|error| damaged(next, format!("is unreadable: {error}")))?);
            next += 1;
        }
        // A lost `started` would let its call run again.
        if next < length || next > length && !records.is_empty() {
            let problem = format!("it should have {length} records, and has {next}");
            return Err(JournalError::Damaged(problem).into());
        }
        Ok(records)
    }

    pub(crate) fn append(
        &mut self,
        thread: &str,
        expected: u64,
        records: &[Record],
        open: Option<&OpenQuestions>,
    ) -> Result<(), Fault> {
        let questions = open.map(|open| match open.is_empty() {
            true => Ok(String::new()),
            false => serde_json::to_string(open),
        });
        let change = self.connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let (number, mut length) = match find(&change, thread)? {
            Some(found) => found,
            None => (change.prepare("INSERT INTO threads (id) VALUES (?)")?.insert([thread])?, 0),
        };
        if u64::try_from(length) != Ok(expected) {
            return Err(JournalError::Conflict.into());
        }
        for record in records {
            let mut insert = change.prepare_cached("INSERT INTO records VALUES (?, ?, ?)")?;
            insert.execute(params![number, length, serde_json::to_string(record)?])?;
            length += 1;
        }
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis();
        let now = i64::try_from(now).unwrap_or(i64::MAX);
        change
            .prepare_cached(
                "UPDATE threads SET length = ?, updated = ?, questions = ? WHERE number = ?",
            )?
            .execute(params![length, now, questions.transpose()?, number])?;
        let appends = change
            .prepare_cached("UPDATE clock SET appends = appends + 1 RETURNING appends")?
            .query_row([], |row| row.get(0))?;
        change.commit()?;
        let must_sync = records.iter().any(Record::must_sync);
        tracing::debug!(?thread, at = expected, records = records.len(), must_sync, "appended");
        if must_sync {
            self.sync()?;
            Mark::of(&self.path).write(appends);
        }
        Ok(())
    }

    pub(crate) fn threads(&self) -> Result<Vec<ThreadEntry>, Fault> {
        let mut query = self.connection.prepare(
            "SELECT id, updated FROM threads WHERE length > 0 AND id != ?
             ORDER BY updated DESC, number DESC",
        )?;
        let entries = query.query_map([Grant::THREAD], |row| {
            let updated = Duration::from_millis(row.get::<_, i64>(1)?.try_into().unwrap_or(0));
            Ok(ThreadEntry { id: row.get::<_, String>(0)?.into(), updated })
        })?;
        Ok(entries.collect::<Result<_, _>>()?)
    }

    pub(crate) fn asking(&self) -> Result<Vec<Asking>, Fault> {
        let mut query = self.connection.prepare(
            "SELECT id, note, questions FROM threads WHERE questions IS NOT '' AND id != ?
             ORDER BY number",
        )?;
        let rows = query.query_map([Grant::THREAD], |row| {
            let noted = row.get_ref(2)?.as_bytes().unwrap_or_default();
            Ok((row.get(0)?, row.get(1).ok(), serde_json::from_slice(noted).ok()))
        })?;
        Ok(rows.collect::<Result<_, _>>()?)
    }

    /// The thread that has a question with this id among those last noted as open.
    pub(crate) fn noted_as_asking(&self, id: &str) -> Result<Option<String>, Fault> {
        let query = "SELECT threads.id
             FROM threads, json_each(iif(json_valid(questions), questions, NULL), '$.interrupts')
             WHERE instr(questions, ?1) AND type = 'object' AND value ->> 'id' = ?1";
        Ok(self.connection.query_row(query, [id], |row| row.get(0)).optional()?)
    }

    /// The threads whose records hold this text.
    pub(crate) fn mentioning(&self, text: &str) -> Result<Vec<String>, Fault> {
        let mut query = self.connection.prepare(
            "SELECT id FROM threads WHERE id != ?2
             AND number IN (SELECT thread FROM records WHERE instr(body, ?1))",
        )?;
        let ids = query.query_map([text, Grant::THREAD], |row| row.get(0))?;
        Ok(ids.collect::<Result<_, _>>()?)
    }

    pub(crate) fn note(&self, thread: &str) -> Result<Option<String>, Fault> {
        let query = "SELECT note FROM threads WHERE id = ?";
        Ok(self.connection.query_row(query, [thread], |row| row.get(0)).optional()?.flatten())
    }

    pub(crate) fn set_note(&self, thread: &str, note: &str) -> Result<(), Fault> {
        self.connection.execute(
            "INSERT INTO threads (id, note) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET note = ?2",
            [thread, note],
        )?;
        Ok(())
    }

    pub(crate) fn delete(&mut self, thread: &str) -> Result<bool, Fault> {
        let change = self.connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let Some((number, _)) = find(&change, thread)? else { return Ok(false) };
        change.execute("DELETE FROM records WHERE thread = ?", [number])?;
        change.execute("DELETE FROM threads WHERE number = ?", [number])?;
        change.commit()?;
        self.sync()?;
        // The log still holds the deleted text.
        self.empty_log();
        Ok(true)
    }

    /// Makes every commit so far durable, with one sync. `synchronous = FULL` would sync the log
    /// in the same way, and the folder too, once in each process. SQLite keeps no lock on the log,
    /// so closing it here takes none away.
    fn sync(&self) -> Result<(), Fault> {
        let log = File::options().write(true).open(files::beside(&self.path, "-wal"))?;
        log.sync_data()?;
        if log.metadata()?.len() > LOG_BYTES {
            self.connection.busy_timeout(Duration::ZERO)?;
            self.empty_log();
            self.connection.busy_timeout(PATIENCE)?;
        }
        Ok(())
    }

    /// If a reader or a full disk is in the way, the log stays whole, and a later write tries again.
    fn empty_log(&self) {
        let _ = self.connection.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |_| Ok(()));
    }

    pub(crate) fn explain(&self, fault: Fault) -> JournalError {
        let path = self.path.display();
        let code = match &fault {
            Fault::Journal(error) => return error.clone(),
            Fault::Sqlite(error) => error.sqlite_error_code(),
            _ => None,
        };
        match code {
            Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => JournalError::Storage(
                format!("another program has kept {path} locked for {PATIENCE:?}"),
            ),
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => {
                JournalError::Damaged(format!("{path}: {fault}"))
            }
            Some(ErrorCode::SystemIoFailure) => {
                JournalError::Storage(format!("{path}: {fault}, so the disk may be full"))
            }
            _ => JournalError::Storage(format!("{path}: {fault}")),
        }
    }
}

/// The thread's number and length.
fn find(connection: &Connection, thread: &str) -> rusqlite::Result<Option<(i64, i64)>> {
    let mut query = connection.prepare_cached("SELECT number, length FROM threads WHERE id = ?")?;
    query.query_row([thread], |row| row.try_into()).optional()
}
