//! The store's reads and writes, which block.

use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use countersign::{Grant, JournalError, Record};
use rusqlite::{Connection, ErrorCode, OptionalExtension, Transaction, params};

use crate::handle::Handle;
use crate::mark::Mark;
use crate::schema::PATIENCE;
use crate::{Proposal, ThreadEntry};

/// How long a store that was written waits, as it closes, for others to let go of the log.
const CLOSING_PATIENCE: Duration = Duration::from_secs(1);

pub(crate) struct Database {
    pub(crate) connection: Connection,
    /// After the connection, so that it is dropped after it.
    pub(crate) handle: Handle,
    pub(crate) path: PathBuf,
    pub(crate) has_written: bool,
    /// Whether this connection has made the file say that [its log](crate::log) has more.
    pub(crate) has_flagged: bool,
}

/// A thread that may be waiting, with its note and what was last noted of its questions.
pub(crate) type Asking = (String, Option<String>);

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
    ) -> Result<(), Fault> {
        let summary = records.last().and_then(Record::summary);
        let questions = summary.filter(|it| it.interrupts().is_empty()).map(|_| "");
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis();
        let now = i64::try_from(now).unwrap_or(i64::MAX);
        let updated = records.iter().any(Record::is_activity).then_some(now);
        let must_sync = records.iter().any(Record::must_sync);
        let appends = self.write(must_sync, |change| {
            let add = || change.prepare("INSERT INTO threads (id) VALUES (?)")?.insert([thread]);
            let (number, length) = match find(change, thread)? {
                Some(found) => found,
                None => (add()?, 0),
            };
            if u64::try_from(length) != Ok(expected) {
                return Err(JournalError::Conflict.into());
            }
            let length = insert(change, number, length, records)?;
            change
                .prepare_cached(
                    "UPDATE threads SET length = ?, updated = ifnull(?, updated), questions = ?
                     WHERE number = ?",
                )?
                .execute(params![length, updated, questions, number])?;
            Ok(count_append(change)?)
        })?;
        tracing::debug!(?thread, at = expected, records = records.len(), must_sync, "appended");
        if must_sync {
            Mark::of(&self.path).write(appends);
        }
        Ok(())
    }

    pub(crate) fn threads(&self) -> Result<Vec<ThreadEntry>, Fault> {
        let mut query = self.connection.prepare(
            "SELECT id, updated FROM threads WHERE length > 0 AND id != ? ORDER BY (
                 SELECT rowid FROM records WHERE thread = number AND +rowid > 0
                 ORDER BY position DESC LIMIT 1
             ) DESC, number DESC",
        )?;
        let entries = query.query_map([Grant::THREAD], |row| {
            Ok(ThreadEntry { id: row.get::<_, String>(0)?.into(), updated: time(row.get(1)?) })
        })?;
        Ok(entries.collect::<Result<_, _>>()?)
    }

    pub(crate) fn proposals(&self, thread: &str) -> Result<Vec<Proposal>, Fault> {
        let mut query = self.connection.prepare_cached(
            "SELECT records.rowid, body ->> 'at', coalesce(
                 body ->> '$.entry.proposed.id',
                 body ->> '$.entry.agent-asked.interrupt.toolCallId', ''
             )
             FROM records JOIN threads ON thread = number
             WHERE id = ? AND json_valid(body) AND coalesce(
                 json_type(body, '$.entry.proposed'),
                 json_type(body, '$.entry.agent-asked.subject.agent-call')
             ) NOT NULL
             ORDER BY position",
        )?;
        let proposals = query.query_map([thread], |row| {
            let (order, at, call): (i64, i64, String) = row.try_into()?;
            Ok(Proposal { call: call.into(), at: time(at), order })
        })?;
        Ok(proposals.collect::<Result<_, _>>()?)
    }

    pub(crate) fn asking(&self) -> Result<Vec<Asking>, Fault> {
        let mut query = self.connection.prepare(
            "SELECT id, note, questions FROM threads WHERE questions IS NOT '' AND id != ?
             ORDER BY number",
        )?;
        let rows = query.query_map([Grant::THREAD], |row| Ok((row.get(0)?, row.get(1).ok())))?;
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
            "SELECT id FROM threads WHERE id != ?2 AND length >= 0
             AND number IN (SELECT thread FROM records WHERE instr(body, ?1))",
        )?;
        let ids = query.query_map([text, Grant::THREAD], |row| row.get(0))?;
        Ok(ids.collect::<Result<_, _>>()?)
    }

    pub(crate) fn note(&self, thread: &str) -> Result<Option<String>, Fault> {
        let query = "SELECT note FROM threads WHERE id = ?";
        Ok(self.connection.query_row(query, [thread], |row| row.get(0)).optional()?.flatten())
    }

    pub(crate) fn set_note(&mut self, thread: &str, note: &str) -> Result<(), Fault> {
        let upsert =
            "INSERT INTO threads (id, note) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET note = ?2";
        self.write(false, |change| Ok(change.execute(upsert, [thread, note]).map(drop)?))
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

impl Drop for Database {
    /// What cannot be done now is left to the next one to close the store.
    fn drop(&mut self) {
        let _ = self.finish_deleting();
        let _ = self.fold(if self.has_written { CLOSING_PATIENCE } else { Duration::ZERO });
    }
}

/// The thread's number and length.
pub(crate) fn find(connection: &Connection, thread: &str) -> rusqlite::Result<Option<(i64, i64)>> {
    let mut query = connection.prepare_cached("SELECT number, length FROM threads WHERE id = ?")?;
    query.query_row([thread], |row| row.try_into()).optional()
}

/// Adds records to a thread of this length, and gives its new length.
///
/// Rowids rise, so they order the records of all threads whatever the clock does. A record that is
/// no activity gets one below zero, and so stays out of that order.
pub(crate) fn insert(
    change: &Transaction<'_>,
    thread: i64,
    mut length: i64,
    records: &[Record],
) -> Result<i64, Fault> {
    let mut insert = change.prepare_cached(
        "INSERT INTO records (rowid, thread, position, body) VALUES (iif(?,
             max(ifnull((SELECT max(rowid) FROM records), 0), 0) + 1,
             min(ifnull((SELECT min(rowid) FROM records), 0), 0) - 1
         ), ?, ?, ?)",
    )?;
    for record in records {
        let body = serde_json::to_string(record)?;
        insert.execute(params![record.is_activity(), thread, length, body])?;
        length += 1;
    }
    Ok(length)
}

/// Gives the new count, for the [`Mark`].
pub(crate) fn count_append(change: &Transaction<'_>) -> rusqlite::Result<i64> {
    let count = "UPDATE clock SET appends = appends + 1 RETURNING appends";
    change.prepare_cached(count)?.query_row([], |row| row.get(0))
}

fn time(millis: i64) -> Duration {
    Duration::from_millis(millis.try_into().unwrap_or(0))
}
