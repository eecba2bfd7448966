//! Downloads one file: resumed where it broke off, and verified before it gets its name.

use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::Path;

use sha2::{Digest, Sha256};

use super::hub::{Hub, RemoteFile};
use crate::local::{LoadError, Progress};

/// Bytes between two reports of progress.
const REPORT_STEP: u64 = 1 << 20;

/// Puts `remote` at `path`, by way of `partial`. The caller holds the file's lock.
pub(super) fn download(
    hub: &Hub<'_>,
    remote: &RemoteFile,
    partial: &Path,
    path: &Path,
    progress: &mut dyn FnMut(Progress),
) -> Result<(), LoadError> {
    let unwritable = |error| LoadError::write(path, error);
    let mut part = Part::open(remote, partial).map_err(unwritable)?;
    let inherited = part.len > 0;
    part.complete(hub, progress)?;
    if inherited && !part.is_intact() {
        // What an earlier attempt left may have holes, or have been spoilt by a crash.
        part.clear().map_err(unwritable)?;
        part.complete(hub, progress)?;
    }
    if !part.is_intact() {
        drop(part);
        _ = fs::remove_file(partial);
        let reason = "what arrived does not match the size and SHA-256 that the hub lists";
        return Err(LoadError::network(&hub.url(remote), reason));
    }
    part.file.sync_all().map_err(unwritable)?;
    drop(part);
    fs::rename(partial, path).map_err(unwritable)
}

/// Whether `path` already holds `remote`.
pub(super) fn is_whole(remote: &RemoteFile, path: &Path) -> bool {
    let mut hash = Sha256::new();
    let len = File::open(path).and_then(|mut file| io::copy(&mut file, &mut hash));
    len.is_ok_and(|len| matches(remote, len, hash))
}

fn matches(remote: &RemoteFile, len: u64, hash: Sha256) -> bool {
    let hash = format!("{:x}", hash.finalize());
    len == remote.size && remote.sha256().is_none_or(|listed| listed == hash)
}

/// The beginning of a file, with the hash of its bytes.
struct Part<'a> {
    remote: &'a RemoteFile,
    path: &'a Path,
    file: File,
    len: u64,
    hash: Sha256,
}

impl<'a> Part<'a> {
    fn open(remote: &'a RemoteFile, path: &'a Path) -> io::Result<Self> {
        // Without a hash, nothing could show that an old beginning belongs to this file.
        let restart = remote.sha256().is_none();
        let file =
            File::options().read(true).write(true).create(true).truncate(restart).open(path)?;
        let mut hash = Sha256::new();
        let len = io::copy(&mut (&file).take(file.metadata()?.len()), &mut hash)?;
        Ok(Self { remote, path, file, len, hash })
    }

    /// Asks again for as long as each attempt gets further than the one before.
    fn complete(
        &mut self,
        hub: &Hub<'_>,
        progress: &mut dyn FnMut(Progress),
    ) -> Result<(), LoadError> {
        while self.len < self.remote.size {
            let before = self.len;
            match self.receive(hub, progress) {
                Err(LoadError::Network { .. }) if self.len > before => {}
                result => result?,
            }
        }
        Ok(())
    }

    fn receive(
        &mut self,
        hub: &Hub<'_>,
        progress: &mut dyn FnMut(Progress),
    ) -> Result<(), LoadError> {
        let (remote, path) = (self.remote, self.path);
        let unwritable = |error| LoadError::write(path, error);
        let total = remote.size;
        let mut report =
            |done| progress(Progress::Downloading { file: remote.path.clone(), done, total });
        report(self.len);
        let (start, mut stream) = hub.read(remote, self.len)?;
        if start != self.len {
            self.clear().map_err(unwritable)?;
        }
        let mut buffer = vec![0; 1 << 18];
        while self.len < total {
            let count = match stream.read(&mut buffer) {
                Ok(0) => Err(io::ErrorKind::UnexpectedEof.into()),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                result => result,
            };
            let count = count.map_err(|error| {
                let reason = format!("it stopped after {} of {total} bytes ({error})", self.len);
                LoadError::network(&hub.url(remote), reason)
            })?;
            self.file.write_all(&buffer[..count]).map_err(unwritable)?;
            self.hash.update(&buffer[..count]);
            let steps = self.len / REPORT_STEP;
            self.len += count as u64;
            if self.len / REPORT_STEP > steps || self.len >= total {
                report(self.len.min(total));
            }
        }
        Ok(())
    }

    fn clear(&mut self) -> io::Result<()> {
        (self.len, self.hash) = (0, Sha256::new());
        self.file.set_len(0)?;
        self.file.rewind()
    }

    fn is_intact(&self) -> bool {
        matches(self.remote, self.len, self.hash.clone())
    }
}
