//! One repository in the cache that Hugging Face's own clients use.
//!
//! A file's bytes are in `blobs/HASH`, `snapshots/COMMIT/PATH` links to them, and `refs/main` holds
//! the latest commit. Readers need no lock, as a blob gets its name only when it is whole.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::download;
use super::hub::{Hub, RemoteFile};
use super::model_cache::{file_names, lock, no_home};
use super::name::{self, HubName};
use super::settings::Settings;
use crate::local::{LoadError, Progress};

/// How deep in a snapshot's folders a model is looked for.
const DEPTH: usize = 8;

pub(super) struct HubCache {
    pub(super) folder: PathBuf,
    locks: PathBuf,
}

impl HubCache {
    pub(super) fn new(settings: &Settings, name: &HubName) -> Result<Self, LoadError> {
        let root = settings.hub_cache.as_deref().ok_or_else(|| no_home(name))?;
        let repository = format!("models--{}--{}", name.owner, name.repository);
        Ok(Self { folder: root.join(&repository), locks: root.join(".locks").join(repository) })
    }

    pub(super) fn snapshot(&self, commit: &str) -> PathBuf {
        self.folder.join("snapshots").join(commit)
    }

    /// That of `main` first, then the newest. Each has only the files that were asked for.
    pub(super) fn snapshots(&self) -> Vec<PathBuf> {
        let main = fs::read_to_string(self.folder.join("refs/main")).unwrap_or_default();
        let mut commits = file_names(&self.folder.join("snapshots"));
        commits.sort_by_cached_key(|commit| {
            let changed = self.snapshot(commit).metadata().and_then(|about| about.modified());
            Reverse((commit == main.trim(), changed.ok()))
        });
        commits.iter().map(|commit| self.snapshot(commit)).collect()
    }

    /// The GGUF file that `variant` names, as in [`name::choose`].
    pub(super) fn find(&self, variant: Option<&str>) -> Option<PathBuf> {
        self.snapshots().into_iter().find_map(|snapshot| {
            let paths = files_under(&snapshot, DEPTH);
            let names: Vec<_> = paths.iter().map(|path| name::flatten(path)).collect();
            let chosen = name::choose(&names, variant)?;
            paths.iter().find(|path| name::flatten(path) == chosen).map(|path| snapshot.join(path))
        })
    }

    /// How many bytes of `file` are still to come.
    pub(super) fn missing(&self, hub: &Hub<'_>, file: &RemoteFile) -> Result<u64, LoadError> {
        let blob = self.blob(hub, file)?;
        let places = [self.snapshot(&hub.commit).join(&file.path), incomplete(&blob), blob];
        let held = places.iter().filter_map(|path| Some(path.metadata().ok()?.len())).max();
        Ok(file.size.saturating_sub(held.unwrap_or(0)))
    }

    /// Puts `file` in its snapshot. Returns whether that took a download.
    pub(super) fn fetch(
        &self,
        hub: &Hub<'_>,
        file: &RemoteFile,
        progress: &mut dyn FnMut(Progress),
    ) -> Result<bool, LoadError> {
        let (blob, link) = (self.blob(hub, file)?, self.snapshot(&hub.commit).join(&file.path));
        let _lock = lock(&self.locks, &format!("{}.lock", hub.hash(file)?), progress)?;
        if link.is_file() {
            return Ok(false);
        }
        for folder in [&blob, &link].into_iter().filter_map(|path| path.parent()) {
            fs::create_dir_all(folder).map_err(|error| LoadError::write(folder, error))?;
        }
        // Someone who deletes a damaged model deletes the link, and its blob stays.
        let is_new = !download::is_whole(file, &blob);
        if is_new {
            download::download(hub, file, &incomplete(&blob), &blob, progress)?;
        }

        let up = "../".repeat(file.path.split('/').count() + 1);
        // It may be a link to a blob that was deleted.
        _ = fs::remove_file(&link);
        // Where there are no links, Hugging Face's clients keep the file itself in the snapshot.
        symlink(&Path::new(&up).join("blobs").join(hub.hash(file)?), &link)
            .or_else(
                |_| if is_new { fs::rename(&blob, &link) } else { fs::hard_link(&blob, &link) },
            )
            .map_err(|error| LoadError::write(&link, error))?;
        Ok(is_new)
    }

    /// Tells clients that are offline which snapshot to use.
    pub(super) fn set_main(&self, commit: &str) -> Result<(), LoadError> {
        let (refs, part) = (self.folder.join("refs"), self.folder.join("main.part"));
        fs::create_dir_all(&refs)
            .and_then(|()| fs::write(&part, commit))
            .and_then(|()| fs::rename(&part, refs.join("main")))
            .map_err(|error| LoadError::write(&refs, error))
    }

    /// Deletes `file`, as far as the system allows.
    pub(super) fn remove(&self, hub: &Hub<'_>, file: &RemoteFile) {
        let link = self.snapshot(&hub.commit).join(&file.path);
        [link].into_iter().chain(self.blob(hub, file)).for_each(|path| _ = fs::remove_file(path));
    }

    fn blob(&self, hub: &Hub<'_>, file: &RemoteFile) -> Result<PathBuf, LoadError> {
        Ok(self.folder.join("blobs").join(hub.hash(file)?))
    }
}

fn incomplete(blob: &Path) -> PathBuf {
    blob.with_added_extension("incomplete")
}

/// As paths from `folder`, with `/` between their parts. A link that leads nowhere is left out.
fn files_under(folder: &Path, depth: usize) -> Vec<String> {
    let mut paths = Vec::new();
    for name in file_names(folder) {
        let path = folder.join(&name);
        if path.is_file() {
            paths.push(name);
        } else if depth > 0 {
            paths.extend(files_under(&path, depth - 1).iter().map(|rest| format!("{name}/{rest}")));
        }
    }
    paths
}

#[cfg(unix)]
fn symlink(target: &Path, link: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, link)
}

/// Windows allows links only to administrators and in developer mode.
#[cfg(not(unix))]
fn symlink(_: &Path, _: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}
