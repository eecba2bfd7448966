//! One model's folder in our own cache, which holds what we quantise. It may also hold a file that
//! an earlier version downloaded.
//!
//! A file is written as `NAME.part` and renamed only when it is whole and on disk, so readers
//! need no lock. Writers hold the folder's lock.

use std::fmt::Display;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use fs4::{FileExt, TryLockError};
use sha2::{Digest, Sha256};

use super::name::{self, HubName};
use super::settings::Settings;
use crate::local::{LoadError, Progress};

/// Holds the name of the file that the bare `owner/repo` led to.
const DEFAULT: &str = "default";

pub(super) struct ModelCache {
    pub(super) folder: PathBuf,
}

impl ModelCache {
    pub(super) fn for_repository(settings: &Settings, name: &HubName) -> Result<Self, LoadError> {
        let folder = cache(settings, name)?.join("hub").join(&name.owner).join(&name.repository);
        Ok(Self { folder })
    }

    /// The cache for what is quantised from the safetensors at `path`.
    pub(super) fn for_path(settings: &Settings, path: &Path) -> Result<Self, LoadError> {
        let absolute = std::path::absolute(path).map_err(|error| LoadError::read(path, error))?;
        let key = format!("{:.16x}", Sha256::digest(absolute.as_os_str().as_encoded_bytes()));
        Ok(Self { folder: cache(settings, path.display())?.join("local").join(key) })
    }

    pub(super) fn path(&self, file: &str) -> PathBuf {
        self.folder.join(file)
    }

    pub(super) fn find(&self, variant: &str) -> Option<PathBuf> {
        name::choose(&file_names(&self.folder), Some(variant)).map(|file| self.path(file))
    }

    /// What the bare `owner/repo` means.
    pub(super) fn default_variant(&self) -> String {
        fs::read_to_string(self.path(DEFAULT)).unwrap_or_else(|_| "Q4_K_M".to_owned())
    }

    pub(super) fn set_default(&self, file: &str) -> Result<(), LoadError> {
        let path = self.path(DEFAULT);
        let part = part_path(&path);
        let written = fs::write(&part, file).and_then(|()| fs::rename(&part, &path));
        written.map_err(|error| LoadError::write(&path, error))
    }

    pub(super) fn lock(&self, progress: &mut dyn FnMut(Progress)) -> Result<File, LoadError> {
        lock(&self.folder, "lock", progress)
    }

    /// Deletes the models here, whole or not, as far as the system allows.
    pub(super) fn remove_models(&self) {
        for file in file_names(&self.folder).iter().filter(|file| file.contains(".gguf")) {
            _ = fs::remove_file(self.path(file));
        }
    }
}

/// Creates `folder` and waits for the lock on the file `name` in it, which lasts until the file is
/// dropped or the process ends.
pub(super) fn lock(
    folder: &Path,
    name: &str,
    progress: &mut dyn FnMut(Progress),
) -> Result<File, LoadError> {
    let unwritable = |error| LoadError::write(folder, error);
    fs::create_dir_all(folder).map_err(unwritable)?;
    let file = File::create(folder.join(name)).map_err(unwritable)?;
    match FileExt::try_lock(&file) {
        Ok(()) => {}
        Err(TryLockError::WouldBlock) => {
            progress(Progress::Waiting);
            FileExt::lock(&file).map_err(unwritable)?;
        }
        Err(TryLockError::Error(error)) => return Err(unwritable(error)),
    }
    Ok(file)
}

/// Where `path` is written until it is whole.
pub(super) fn part_path(path: &Path) -> PathBuf {
    path.with_added_extension("part")
}

/// Gives the finished part of `path`, open as `part`, its real name.
pub(super) fn publish(part: File, path: &Path) -> Result<(), LoadError> {
    let synced = part.sync_all();
    drop(part);
    synced
        .and_then(|()| fs::rename(part_path(path), path))
        .map_err(|error| LoadError::write(path, error))
}

/// The names in `folder`; none if it cannot be listed.
pub(super) fn file_names(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().into_string().ok()).collect()
}

pub(super) fn no_home(model: impl Display) -> LoadError {
    LoadError::not_found(model, "there is no home folder to cache it in. Set HF_HOME to a folder")
}

fn cache(settings: &Settings, model: impl Display) -> Result<&Path, LoadError> {
    settings.cache.as_deref().ok_or_else(|| no_home(model))
}
