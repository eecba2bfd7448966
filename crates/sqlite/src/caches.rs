//! Summaries and checkpoints, which save reading a thread and are safe to lose.

use std::future::ready;
use std::time::Duration;

use countersign::protocol::ThreadId;
use countersign::{Grant, Journal, JournalError, Lease, Record, StoredThread, Summary};
use rusqlite::{Connection, OptionalExtension, params};

use crate::SqliteJournal;
use crate::database::{Database, LAST_USED_FIRST, StoreError};
use crate::journal::Answer;

/// An append keeps its summary if that has at most this many bytes, and four more for each byte of
/// its records. Otherwise a large open question would be written again with every small append.
const SUMMARY_BYTES: usize = 32 << 10;

/// A thread with its summary, and the count of appends at its last change.
type Listed = (ThreadId, Option<Summary>, i64);

impl SqliteJournal {
    /// A thread that has no summary is read, and has one from then on.
    pub(crate) async fn summaries(&self) -> Result<Vec<(ThreadId, Option<Summary>)>, JournalError> {
        let mut threads = Vec::new();
        for (id, mut summary, changed) in self.worker.run(|store| store.list()).await? {
            if summary.is_none() && id != Grant::THREAD {
                summary = self.restore_summary(&id, changed).await;
            }
            threads.push((id, summary));
        }
        Ok(threads)
    }

    /// Gives what the last append would have carried. The lister sees to expiry and crashes.
    async fn restore_summary(&self, thread: &ThreadId, changed: i64) -> Option<Summary> {
        let stored = StoredThread::read(&ReadOnly(self.clone()), thread, Duration::ZERO).await;
        let summary = stored.ok()?.summary();
        let (id, json) = (thread.to_string(), serde_json::to_string(&summary).ok()?);
        let kept = self.worker.run(move |store| store.restore_summary(&id, changed, &json)).await;
        // One that the disk has no room for still holds.
        kept.unwrap_or(true).then_some(summary)
    }
}

impl Database {
    fn list(&self) -> Result<Vec<Listed>, StoreError> {
        let mut query = self.connection.prepare_cached(&format!(
            "SELECT id, body, changed FROM threads LEFT JOIN summaries ON thread = number
             WHERE length > 0 ORDER BY {LAST_USED_FIRST}"
        ))?;
        let rows = query.query_map([], |row| {
            Ok((row.get::<_, String>(0)?.into(), parse(row.get_ref(1)?), row.get(2)?))
        })?;
        Ok(rows.collect::<Result<_, _>>()?)
    }

    pub(crate) fn summary(&self, thread: &str) -> Result<Option<Summary>, StoreError> {
        let query = "SELECT body FROM summaries JOIN threads ON thread = number WHERE id = ?";
        let mut query = self.connection.prepare_cached(query)?;
        Ok(query.query_row([thread], |row| Ok(parse(row.get_ref(0)?))).optional()?.flatten())
    }

    /// Says whether the thread is still as it was.
    fn restore_summary(
        &mut self,
        thread: &str,
        changed: i64,
        json: &str,
    ) -> Result<bool, StoreError> {
        let keep =
            "REPLACE INTO summaries SELECT number, ? FROM threads WHERE id = ? AND changed = ?";
        self.write(false, |change| Ok(change.execute(keep, params![json, thread, changed])? > 0))
    }

    pub(crate) fn checkpoint(&self, thread: &str) -> Result<Option<String>, StoreError> {
        let query = "SELECT body FROM checkpoints JOIN threads ON thread = number WHERE id = ?";
        Ok(self.connection.query_row(query, [thread], |row| row.get(0)).optional()?)
    }

    pub(crate) fn save_checkpoint(&mut self, thread: &str, text: &str) -> Result<(), StoreError> {
        let keep = "REPLACE INTO checkpoints SELECT number, ? FROM threads WHERE id = ?";
        self.write(false, |change| Ok(change.execute(keep, [text, thread]).map(drop)?))
    }
}

/// Replaces a thread's summary with that of an append whose records have this many bytes.
pub(crate) fn replace_summary(
    change: &Connection,
    thread: i64,
    summary: Option<&Summary>,
    appended_bytes: usize,
) -> rusqlite::Result<()> {
    let mut json =
        std::io::Cursor::new(vec![0; SUMMARY_BYTES + 4 * appended_bytes].into_boxed_slice());
    if summary.is_some_and(|summary| serde_json::to_writer(&mut json, summary).is_ok()) {
        let json = String::from_utf8_lossy(&json.get_ref()[..json.position() as usize]);
        change
            .prepare_cached("REPLACE INTO summaries VALUES (?, ?)")?
            .execute(params![thread, json])?;
    } else {
        change.prepare_cached("DELETE FROM summaries WHERE thread = ?")?.execute([thread])?;
    }
    Ok(())
}

fn parse(summary: rusqlite::types::ValueRef<'_>) -> Option<Summary> {
    serde_json::from_slice(summary.as_bytes().ok()?).ok()
}

/// The store with every lease taken, so that a thread is read as written and not as recovered.
struct ReadOnly(SqliteJournal);

impl Journal for ReadOnly {
    fn read<'a>(&'a self, thread: &'a ThreadId, from: u64) -> Answer<'a, Vec<Record>> {
        self.0.read(thread, from)
    }

    fn append<'a>(&'a self, _: &'a ThreadId, _: u64, _: Vec<Record>) -> Answer<'a, ()> {
        Box::pin(ready(Err(JournalError::Unsupported("append"))))
    }

    fn lease<'a>(&'a self, _: &'a ThreadId) -> Answer<'a, Option<Lease>> {
        Box::pin(ready(Ok(None)))
    }

    fn checkpoint<'a>(&'a self, thread: &'a ThreadId) -> Answer<'a, Option<String>> {
        self.0.checkpoint(thread)
    }
}
