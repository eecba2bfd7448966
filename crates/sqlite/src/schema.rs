//! Creating a store, and bringing an older one up to date.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use countersign::BoxError;
use countersign_io::private;
use rusqlite::config::DbConfig;
use rusqlite::{Connection, OpenFlags, TransactionBehavior};

use crate::database::Database;
use crate::handle::Handle;
use crate::locks::Locks;
use crate::log;
use crate::mark::HighWaterMark;

/// How long a write waits for another process's.
pub(crate) const PATIENCE: Duration = Duration::from_secs(10);

/// "CSGN", which tells a store from any other database.
const APPLICATION_ID: i64 = 0x4353_474e;

/// Step `n` takes a store from format `n` to `n + 1`. Add steps, and never change one.
const STEPS: &[&str] = &[FORMAT_1, FORMAT_2];

const FORMAT_1: &str = "
    CREATE TABLE threads (
        number INTEGER PRIMARY KEY,
        id TEXT NOT NULL UNIQUE,
        length INTEGER NOT NULL DEFAULT 0,
        -- Unix milliseconds.
        updated INTEGER NOT NULL DEFAULT 0,
        -- The open questions as JSON: empty if there are none, NULL if the records must be read.
        questions TEXT DEFAULT '',
        note TEXT
    ) STRICT;
    CREATE TABLE records (
        thread INTEGER NOT NULL,
        position INTEGER NOT NULL,
        body TEXT NOT NULL,
        PRIMARY KEY (thread, position)
    ) STRICT;
    -- One row, which counts the appends.
    CREATE TABLE clock (appends INTEGER NOT NULL) STRICT;
    INSERT INTO clock VALUES (0);
";

/// No record is rewritten. A process of format 1 that has the store open cannot see the new leases,
/// so each of its writes must fail: on a column that is gone, or on the trigger.
const FORMAT_2: &str = "
    -- Each is apart from `threads`, so that an append does not write it again.
    CREATE TABLE notes (thread INTEGER PRIMARY KEY, body TEXT NOT NULL) STRICT;
    CREATE TABLE summaries (thread INTEGER PRIMARY KEY, body TEXT NOT NULL) STRICT;
    CREATE TABLE checkpoints (thread INTEGER PRIMARY KEY, body TEXT NOT NULL) STRICT;
    INSERT INTO notes SELECT number, note FROM threads WHERE note NOT NULL;
    ALTER TABLE threads RENAME TO old_threads;
    CREATE TABLE threads (
        number INTEGER PRIMARY KEY,
        id TEXT NOT NULL UNIQUE,
        length INTEGER NOT NULL DEFAULT 0,
        -- Unix milliseconds.
        updated INTEGER NOT NULL DEFAULT 0,
        -- The store's count of appends at this thread's last one.
        changed INTEGER NOT NULL DEFAULT 0
    ) STRICT;
    INSERT INTO threads SELECT number, id, length, updated, 0 FROM old_threads;
    DROP TABLE old_threads;
    CREATE INDEX threads_by_change ON threads (changed);
    ALTER TABLE clock ADD COLUMN deletions INTEGER NOT NULL DEFAULT 0;
    CREATE TRIGGER only_tombstones_go BEFORE DELETE ON threads WHEN old.length >= 0
    BEGIN SELECT raise(ABORT, 'the store has a newer format; upgrade Countersign'); END;
";

/// Why a store cannot be opened. Nothing in it was changed.
#[derive(Debug, thiserror::Error)]
#[error("cannot open the store {}: {problem}", path.display())]
pub struct OpenError {
    pub(crate) path: PathBuf,
    pub(crate) problem: String,
}

/// The store gets the file's real path, by which every process finds the same locks.
pub(crate) fn open(path: &Path) -> Result<Database, BoxError> {
    let path = create(path).map_err(|error| format!("{error}; use a place that you can write"))?;
    let mark = HighWaterMark::of(&path);
    // SQLite would discard the log of an empty file.
    let reached = mark.read();
    if path.metadata()?.len() == 0 {
        mark.check(reached, 0)?;
    }
    let handle = Handle::new(&path)?;
    let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let mut connection = Connection::open_with_flags(&path, flags)?;
    // We fold the log in ourselves, and never that of a store which is refused.
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    connection.busy_timeout(PATIENCE)?;
    // A new store gets its tables before its log, so these were left in a log that is gone.
    if has_log(&connection)? && format(&connection, STEPS)? == 0 {
        mark.pass(0)?;
    }
    // Deleting a thread scrubs the free pages in place. Doing it in the log could fill the disk.
    connection.execute_batch(
        "PRAGMA checkpoint_fullfsync = ON; PRAGMA wal_autocheckpoint = 0; PRAGMA secure_delete = FAST",
    )?;
    // Migrating starts a log, which would hide that the file was parted from its own.
    let is_new = format(&connection, STEPS)? == 0;
    if !is_new {
        refuse_if_behind(&connection, &path)?;
    }
    migrate(&mut connection, &Locks::of(&path), STEPS)?;
    if is_new {
        refuse_if_behind(&connection, &path)?;
    }
    connection.execute_batch("PRAGMA synchronous = NORMAL")?;
    let (has_written, has_flagged, leases, seen) = Default::default();
    Ok(Database { connection, handle, path, has_written, has_flagged, leases, seen })
}

fn refuse_if_behind(connection: &Connection, path: &Path) -> Result<(), BoxError> {
    log::notice_loss(connection, path)?;
    let mark = HighWaterMark::of(path);
    let reached = mark.read();
    Ok(mark
        .check(reached, connection.query_row("SELECT appends FROM clock", [], |row| row.get(0))?)?)
}

/// SQLite would let everyone read the file. Its log takes the permissions that we give it.
fn create(path: &Path) -> std::io::Result<PathBuf> {
    // Closing the new file would drop the locks of a connection that another thread had just made.
    static CREATING: Mutex<()> = Mutex::new(());
    let _alone = CREATING.lock().unwrap_or_else(PoisonError::into_inner);
    path.parent().map_or(Ok(()), private::make_folder)?;
    match private::file().create_new(true).open(path) {
        Err(error) if error.kind() != ErrorKind::AlreadyExists => Err(error),
        Err(_) => path.canonicalize(),
        Ok(new) => {
            drop(new);
            HighWaterMark::of(path).forget().and_then(|()| path.canonicalize())
        }
    }
}

fn migrate(connection: &mut Connection, locks: &Locks, steps: &[&str]) -> Result<(), BoxError> {
    let is_current = format(connection, steps)? == steps.len();
    // A copy by `VACUUM INTO` has all the tables, but no log.
    if is_current && has_log(connection)? {
        return Ok(());
    }
    // Of two connections that turn the log on at once, SQLite fails one without waiting.
    let _alone =
        locks.wait("schema", PATIENCE)?.ok_or("another process is setting it up; try again")?;
    if format(connection, steps)? == 0 {
        // So that deleting can give room back. It cannot be set once there are tables.
        connection.execute_batch("PRAGMA auto_vacuum = INCREMENTAL")?;
    }
    let change = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    for step in &steps[format(&change, steps)?..] {
        change.execute_batch(step)?;
    }
    change.pragma_update(None, "application_id", APPLICATION_ID)?;
    change.pragma_update(None, "user_version", i64::try_from(steps.len())?)?;
    change.commit()?;
    let mode: String = connection.query_row("PRAGMA journal_mode = WAL", [], |row| row.get(0))?;
    if mode != "wal" {
        return Err("its file system cannot hold SQLite's log; use a local disk".into());
    }
    Ok(())
}

fn has_log(connection: &Connection) -> rusqlite::Result<bool> {
    connection.query_row("PRAGMA journal_mode", [], |row| Ok(row.get::<_, String>(0)? == "wal"))
}

/// How many of the steps the store has taken.
fn format(connection: &Connection, steps: &[&str]) -> Result<usize, BoxError> {
    let facts = "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
                 FROM pragma_application_id, pragma_user_version";
    let facts: (i64, i64, i64) = connection.query_row(facts, [], |row| row.try_into())?;
    let (format, known) = match facts {
        (0, 0, 0) => return Ok(0),
        (APPLICATION_ID, format, _) => (format, steps.len()),
        _ => return Err("it is the database of another program; move it, or use another".into()),
    };
    usize::try_from(format).ok().filter(|format| *format <= known).ok_or_else(|| {
        format!("it has format {format}, and this version reads up to {known}; upgrade Countersign")
            .into()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn note(connection: &Connection, column: &str) -> rusqlite::Result<String> {
        connection.query_row(&format!("SELECT {column} FROM notes"), [], |row| row.get(0))
    }

    #[test]
    fn a_later_step_keeps_the_data_and_a_failing_one_changes_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let Database { connection, path, .. } = &mut open(&folder.path().join("store.db")).unwrap();
        connection.execute("INSERT INTO notes VALUES (1, 'kept')", []).unwrap();
        let locks = Locks::of(path);
        let rename = [STEPS, &["ALTER TABLE notes RENAME body TO memo"]].concat();

        let broken = [&rename[..], &["DROP TABLE missing"]].concat();
        assert!(migrate(connection, &locks, &broken).is_err());
        assert_eq!(format(connection, &broken).unwrap(), STEPS.len());
        assert_eq!(note(connection, "body").unwrap(), "kept");

        migrate(connection, &locks, &rename).unwrap();
        assert_eq!(format(connection, &rename).unwrap(), STEPS.len() + 1);
        assert_eq!(note(connection, "memo").unwrap(), "kept");
    }
}
