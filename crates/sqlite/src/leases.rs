//! Leases that end with their process, and take one open file however many there are.
//!
//! A connection that has leases keeps one file locked. Each lease is a small file with that one's
//! name in it, and counts only while it is locked.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};

use countersign::Lease;
use countersign_io::private;
use fs4::{FileExt, TryLockError};
use sha2::{Digest, Sha256};

use crate::locks::Locks;

/// Gives out the leases of one connection.
#[derive(Default)]
pub(crate) struct Leases(Weak<Holder>);

struct Holder {
    number: u128,
    file: File,
    path: PathBuf,
}

struct Claim {
    path: PathBuf,
    _holder: Arc<Holder>,
}

impl Leases {
    pub(crate) fn take(&mut self, database: &Path, thread: &str) -> io::Result<Option<Lease>> {
        // A digest names the files, since a thread's id can be any text.
        let (locks, name) = (Locks::of(database), format!("{:x}", Sha256::digest(thread)));
        let Some(_alone) = locks.take(&name)? else { return Ok(None) };
        let path = locks.path(&format!("{name}.lease"));
        if is_held(&locks, &path)? {
            return Ok(None);
        }
        let holder = self.0.upgrade().map_or_else(|| Holder::new(&locks).map(Arc::new), Ok)?;
        self.0 = Arc::downgrade(&holder);
        let (number, claim) = (holder.number.to_string(), Claim { path, _holder: holder });
        private::file()
            .create(true)
            .truncate(true)
            .open(&claim.path)?
            .write_all(number.as_bytes())?;
        Ok(Some(Lease::new(claim)))
    }
}

impl Holder {
    fn new(locks: &Locks) -> io::Result<Self> {
        let number = fastrand::u128(..);
        let path = holder_path(locks, number);
        let holder = Self { number, file: private::file().create_new(true).open(&path)?, path };
        FileExt::try_lock(&holder.file)?;
        Ok(holder)
    }
}

impl Drop for Holder {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}

fn is_held(locks: &Locks, claim: &Path) -> io::Result<bool> {
    let number = if_there(fs::read(claim))?.and_then(|it| str::from_utf8(&it).ok()?.parse().ok());
    let Some(path) = number.map(|number| holder_path(locks, number)) else { return Ok(false) };
    let Some(holder) = if_there(File::open(&path))? else { return Ok(false) };
    // Shared, so that two who look at once do not take each other for the holder.
    match FileExt::try_lock_shared(&holder) {
        Ok(()) => {
            let _ = fs::remove_file(path);
            Ok(false)
        }
        Err(TryLockError::WouldBlock) => Ok(true),
        Err(TryLockError::Error(error)) => Err(error),
    }
}

fn holder_path(locks: &Locks, number: u128) -> PathBuf {
    locks.path(&format!("{number}.holder"))
}

fn if_there<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        result => result.map(Some),
    }
}
