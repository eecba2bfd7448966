//! Locks of the operating system, which end with their process however it ends.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use countersign_io::private;
use fs4::{FileExt, TryLockError};

use crate::files;

/// A folder beside the database, with one empty file for each lock that is held.
pub(crate) struct Locks(PathBuf);

pub(crate) struct Lock {
    file: File,
    path: PathBuf,
}

impl Locks {
    pub(crate) fn of(database: &Path) -> Self {
        Self(files::beside(database, "-locks"))
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.join(name)
    }

    /// Blocks until it has the lock, or for this long.
    pub(crate) fn wait(&self, name: &str, patience: Duration) -> io::Result<Option<Lock>> {
        let deadline = Instant::now() + patience;
        loop {
            match self.take(name)? {
                None if Instant::now() < deadline => std::thread::sleep(Duration::from_millis(5)),
                taken => return Ok(taken),
            }
        }
    }

    pub(crate) fn take(&self, name: &str) -> io::Result<Option<Lock>> {
        private::make_folder(&self.0)?;
        let path = self.path(name);
        loop {
            let file = private::file().create(true).open(&path)?;
            match FileExt::try_lock(&file) {
                Ok(()) if is_at(&file, &path)? => return Ok(Some(Lock { file, path })),
                // Its last holder removed it after we had opened it.
                Ok(()) => {}
                Err(TryLockError::WouldBlock) => return Ok(None),
                Err(TryLockError::Error(error)) => return Err(error),
            }
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        if cfg!(unix) && is_at(&self.file, &self.path).unwrap_or(false) {
            let _ = std::fs::remove_file(&self.path);
        }
        // Closing is not enough while a child that is being started still shares the file.
        let _ = FileExt::unlock(&self.file);
    }
}

#[cfg(unix)]
fn is_at(file: &File, path: &Path) -> io::Result<bool> {
    use std::os::unix::fs::MetadataExt;
    let held = file.metadata()?;
    match path.metadata() {
        Ok(named) => Ok((named.dev(), named.ino()) == (held.dev(), held.ino())),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(false),
        Err(error) => Err(error),
    }
}

/// Elsewhere the files are never removed.
#[cfg(not(unix))]
fn is_at(_: &File, _: &Path) -> io::Result<bool> {
    Ok(true)
}
