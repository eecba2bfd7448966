//! Downloads one file: resumed where it broke off, and verified before it gets its name.

use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::Path;

use sha2::{Digest, Sha256};

use super::hub::{Hub, RemoteFile};
use super::model_cache::{part_path, publish};
use crate::local::{LoadError, Progress};

/// Bytes between two reports of progress.
const REPORT_STEP: u64 = 1 << 20;

/// Puts `remote` at `path`. The caller holds the cache's lock.
pub(super) fn download(
    hub: &Hub<'_>,
    remote: &RemoteFile,
    path: &Path,
    progress: &mut dyn FnMut(Progress),
) -> Result<(), LoadError> {
    let mut part = Part::open(remote, path).map_err(|error| LoadError::write(path, error))?;
    let inherited = part.len > 0;
    part.complete(hub, progress)?;
    if inherited && !part.is_intact() {
        // What an earlier attempt left may belong to an older revision of the file.
        part.clear().map_err(|error| LoadError::write(path, error))?;
        part.complete(hub, progress)?;
    }
    if !part.is_intact() {
        drop(part);
        _ = fs::remove_file(part_path(path));
        let reason = "what arrived does not match the size and SHA-256 that the hub lists";
        return Err(LoadError::network(&hub.url(remote), reason));
    }
    publish(part.file, path)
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
        let part = part_path(path);
        if path.is_file() {
            // Left by an attempt that failed later on. It is verified again, not fetched again.
            fs::rename(path, &part)?;
        }
        // Without a hash, nothing could show that an old beginning belongs to this file.
        let restart = remote.sha256().is_none();
        let file =
            File::options().read(true).write(true).create(true).truncate(restart).open(part)?;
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
        let hash = format!("{:x}", self.hash.clone().finalize());
        self.len == self.remote.size && self.remote.sha256().is_none_or(|listed| listed == hash)
    }
}
