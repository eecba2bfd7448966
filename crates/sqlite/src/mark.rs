//! Notices a store that has gone back in time. SQLite passes over a damaged or missing log in
//! silence, and a call that has run would then ask again.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use countersign_io::private;

use crate::files;

/// A file beside the database, with a count of appends that were all durable. It is never synced,
/// so it may be behind. It is ahead only of a store that has lost steps.
pub(crate) struct HighWaterMark(PathBuf);

impl HighWaterMark {
    pub(crate) fn of(database: &Path) -> Self {
        Self(files::beside(database, "-mark"))
    }

    /// Read this before the store's own count, which another process may be raising.
    pub(crate) fn read(&self) -> i64 {
        let text = std::fs::read_to_string(&self.0).unwrap_or_default();
        // A read that met a write could mix two counts, and then the copies differ.
        let count = text.trim_end().split_once(' ').filter(|(one, copy)| one == copy);
        count.and_then(|(count, _)| count.parse().ok()).unwrap_or(0)
    }

    /// The append stands whether or not this works.
    pub(crate) fn write(&self, appends: i64) {
        let _ = self.save(appends);
    }

    /// Puts it ahead of a store with this count, which is known to lack steps.
    pub(crate) fn pass(&self, appends: i64) -> io::Result<()> {
        self.save(self.read().max(appends.saturating_add(1)))
    }

    pub(crate) fn forget(&self) -> io::Result<()> {
        match std::fs::remove_file(&self.0) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
            _ => Ok(()),
        }
    }

    pub(crate) fn check(&self, reached: i64, appends: i64) -> Result<(), String> {
        if appends >= reached {
            return Ok(());
        }
        Err(format!(
            "it has lost its latest steps, as it was copied without its log, the log was damaged, \
             or an older copy was put back. A call that it shows as waiting may have run. Restore \
             the whole folder, or remove {} to go on with what is left",
            self.0.display()
        ))
    }

    fn save(&self, appends: i64) -> io::Result<()> {
        let line = format!("{appends:020} {appends:020}\n");
        private::file().create(true).open(&self.0)?.write_all(line.as_bytes())
    }
}
