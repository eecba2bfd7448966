//! The store's reads and writes, which block.

use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use countersign::protocol::ThreadId;
use countersign::{Grant, JournalError, Record};
use rusqlite::{Connection, ErrorCode, OptionalExtension, Transaction, params};

use crate::caches;
use crate::handle::Handle;
use crate::leases::Leases;
use crate::schema::PATIENCE;
use crate::watch::Seen;
use crate::{Proposal, ThreadEntry};

/// How long a store that was written waits, as it closes, for others to let go of the log.
const CLOSING_PATIENCE: Duration = Duration::from_secs(1);

/// Orders rows of `threads`, whatever the clock has done. See [`insert`].
pub(crate) const LAST_USED_FIRST: &str = "(
    SELECT rowid FROM records WHERE thread = number AND +rowid > 0 ORDER BY position DESC LIMIT 1
) DESC, number DESC";

pub(crate) struct Database {
    pub(crate) connection: Connection,
    /// After the connection, so that it is dropped after it.
    pub(crate) handle: Handle,
    pub(crate) path: PathBuf,
    pub(crate) has_written: bool,
    /// Whether this connection has made the file say that [its log](crate::log) has more.
    pub(crate) has_flagged: bool,
    pub(crate) leases: Leases,
    /// `None` until someone watches.
    pub(crate) seen: Option<Seen>,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum StoreError {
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
    pub(crate) fn read(&mut self, thread: &str, from: u64) -> Result<Vec<Record>, StoreError> {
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
    ) -> Result<(), StoreError> {
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis();
        let now = i64::try_from(now).unwrap_or(i64::MAX);
        let updated = records.iter().any(Record::is_activity).then_some(now);
        let must_sync = records.iter().any(Record::must_sync);
        self.change_threads(must_sync, |change, appends| {
            let add = || change.prepare("INSERT INTO threads (id) VALUES (?)")?.insert([thread]);
            let (number, length) = match find(change, thread)? {
                Some(found) => found,
                None => (add()?, 0),
            };
            if u64::try_from(length) != Ok(expected) {
                return Err(JournalError::Conflict.into());
            }
            let bytes = insert(change, number, length, records, appends)?;
            let touch = "UPDATE threads SET updated = ifnull(?, updated) WHERE number = ?";
            change.prepare_cached(touch)?.execute(params![updated, number])?;
            let summary = records.last().and_then(Record::summary);
            Ok(caches::replace_summary(change, number, summary, bytes)?)
        })?;
        tracing::debug!(?thread, at = expected, records = records.len(), must_sync, "appended");
        Ok(())
    }

    pub(crate) fn threads(&self) -> Result<Vec<ThreadEntry>, StoreError> {
        let mut query = self.connection.prepare(&format!(
            "SELECT id, updated FROM threads WHERE length > 0 AND id != ? ORDER BY {LAST_USED_FIRST}"
        ))?;
        let entries = query.query_map([Grant::THREAD], |row| {
            Ok(ThreadEntry { id: row.get::<_, String>(0)?.into(), updated: time(row.get(1)?) })
        })?;
        Ok(entries.collect::<Result<_, _>>()?)
    }

    pub(crate) fn proposals(&self, thread: &str) -> Result<Vec<Proposal>, StoreError> {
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

    /// Every thread with its note, the oldest first.
    pub(crate) fn notes(&self) -> Result<Vec<(ThreadId, Option<String>)>, StoreError> {
        let query =
            "SELECT id, body FROM threads LEFT JOIN notes ON thread = number ORDER BY number";
        let mut query = self.connection.prepare(query)?;
        let rows =
            query.query_map([], |row| Ok((row.get::<_, String>(0)?.into(), row.get(1).ok())))?;
        Ok(rows.collect::<Result<_, _>>()?)
    }

    /// The thread whose summary has an open question with this id.
    pub(crate) fn asker_of(&self, id: &str) -> Result<Option<String>, StoreError> {
        let query = "SELECT threads.id FROM summaries JOIN threads ON thread = number,
                 json_each(iif(json_valid(body), body, NULL), '$.interrupts')
             WHERE instr(body, ?1) AND type = 'object' AND value ->> 'id' = ?1";
        Ok(self.connection.query_row(query, [id], |row| row.get(0)).optional()?)
    }

    /// The threads whose records hold this text.
    pub(crate) fn mentioning(&self, text: &str) -> Result<Vec<String>, StoreError> {
        let mut query = self.connection.prepare(
            "SELECT id FROM threads WHERE id != ?2 AND length >= 0
             AND number IN (SELECT thread FROM records WHERE instr(body, ?1))",
        )?;
        let ids = query.query_map([text, Grant::THREAD], |row| row.get(0))?;
        Ok(ids.collect::<Result<_, _>>()?)
    }

    pub(crate) fn note(&self, thread: &str) -> Result<Option<String>, StoreError> {
        let query = "SELECT body FROM notes JOIN threads ON thread = number WHERE id = ?";
        Ok(self.connection.query_row(query, [thread], |row| row.get(0)).optional()?)
    }

    pub(crate) fn set_note(&mut self, thread: &str, note: &str) -> Result<(), StoreError> {
        self.write(false, |change| {
            change.execute("INSERT OR IGNORE INTO threads (id) VALUES (?)", [thread])?;
            let keep = "REPLACE INTO notes SELECT number, ? FROM threads WHERE id = ?";
            Ok(change.execute(keep, [note, thread]).map(drop)?)
        })
    }

    pub(crate) fn explain(&self, error: StoreError) -> JournalError {
        let path = self.path.display();
        let code = match &error {
            StoreError::Journal(error) => return error.clone(),
            StoreError::Sqlite(error) => error.sqlite_error_code(),
            _ => None,
        };
        match code {
            Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => JournalError::Storage(
                format!("another program has kept {path} locked for {PATIENCE:?}"),
            ),
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => {
                JournalError::Damaged(format!("{path}: {error}"))
            }
            Some(ErrorCode::SystemIoFailure) => {
                JournalError::Storage(format!("{path}: {error}, so the disk may be full"))
            }
            _ => JournalError::Storage(format!("{path}: {error}")),
        }
    }
}

impl Drop for Database {
    /// What cannot be done now is left to the next one to close the store.
    fn drop(&mut self) {
        let _ = self.finish_deleting();
        let _ = self.fold_log(if self.has_written { CLOSING_PATIENCE } else { Duration::ZERO });
    }
}

/// The thread's number and length.
pub(crate) fn find(connection: &Connection, thread: &str) -> rusqlite::Result<Option<(i64, i64)>> {
    let mut query = connection.prepare_cached("SELECT number, length FROM threads WHERE id = ?")?;
    query.query_row([thread], |row| row.try_into()).optional()
}

/// Adds records to a thread of this length, as the append with this count, and gives their bytes.
///
/// Rowids rise, so they order the records of all threads whatever the clock does. A record that is
/// no activity gets one below zero, and so stays out of that order.
pub(crate) fn insert(
    change: &Transaction<'_>,
    thread: i64,
    mut length: i64,
    records: &[Record],
    appends: i64,
) -> Result<usize, StoreError> {
    let mut insert = change.prepare_cached(
        "INSERT INTO records (rowid, thread, position, body) VALUES (iif(?,
             max(ifnull((SELECT max(rowid) FROM records), 0), 0) + 1,
             min(ifnull((SELECT min(rowid) FROM records), 0), 0) - 1
         ), ?, ?, ?)",
    )?;
    let mut bytes = 0;
    for record in records {
        let body = serde_json::to_string(record)?;
        insert.execute(params![record.is_activity(), thread, length, body])?;
        length += 1;
        bytes += body.len();
    }
    let grow = "UPDATE threads SET length = ?, changed = ? WHERE number = ?";
    change.prepare_cached(grow)?.execute([length, appends, thread])?;
    Ok(bytes)
}

fn time(millis: i64) -> Duration {
    Duration::from_millis(millis.try_into().unwrap_or(0))
}
