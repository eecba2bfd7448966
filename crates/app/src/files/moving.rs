//! Moving or copying a file, never onto another.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::{Path, is_separator};

use cap_std::fs::{Dir, OpenOptions};
use cap_tempfile::TempFile;
use countersign::Preview;

use super::folder::{CHANGED, Folder, about, if_there, open, refusal};
use super::{attributes, preview};

const TAKEN: &str = "already exists, and a move or a copy never replaces a file";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Transfer {
    Move,
    Copy,
}

impl Folder {
    /// The file's new path, which is inside `destination` if that is a folder.
    pub(super) fn new_path(&self, source: &str, destination: &str) -> String {
        let name = Path::new(source).file_name().unwrap_or_default().to_string_lossy();
        match destination {
            "" | "." => name.into_owned(),
            _ if destination.ends_with(is_separator) => format!("{destination}{name}"),
            _ if self.is_folder(destination) => format!("{destination}/{name}"),
            _ => destination.to_owned(),
        }
    }

    pub(super) fn preview_transfer(
        &self,
        kind: Transfer,
        source: &str,
        path: &str,
    ) -> io::Result<Preview> {
        let Some(file) = if_there(self.metadata(source))? else {
            return Ok(preview::of_missing_file());
        };
        if if_there(self.metadata(path))?.is_some() {
            return Ok(preview::failing(Preview::new(), &refusal(path, TAKEN)));
        }
        let makes_folder = if_there(self.parent(path, false))?.is_none();
        Ok(preview::of_transfer(kind, source, &file, path, makes_folder))
    }

    pub(super) fn transfer(
        &self,
        kind: Transfer,
        source: &str,
        path: &str,
        approved: Option<&Preview>,
    ) -> io::Result<()> {
        self.metadata(source)?;
        if let Some(approved) = approved
            && !approved.agrees_with(&self.preview_transfer(kind, source, path)?)
        {
            return Err(refusal(source, CHANGED));
        }
        let ((from, old), (to, new)) = (self.parent(source, false)?, self.parent(path, true)?);
        // A copy takes long, so it is whole before it has a name that a crash could leave behind.
        let copied = match kind {
            Transfer::Move => None,
            Transfer::Copy => Some(
                open(&from, old, source)
                    .and_then(|file| copy(&file, &to))
                    .map_err(about(source))?,
            ),
        };
        // Not every file system has a rename that refuses to replace, so an empty file claims the name.
        let claim = match to.open_with(new, OpenOptions::new().write(true).create_new(true)) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                return Err(refusal(path, TAKEN));
            }
            claim => claim.map_err(about(path))?,
        };
        drop(claim);
        let done = match copied {
            Some(copied) => copied.replace(new),
            None => from.rename(old, &to, new),
        };
        done.map_err(about(source)).inspect_err(|_| drop(to.remove_file(new)))
    }
}

/// The permissions come first, so that a private file's contents are never open to others.
fn copy<'a>(mut file: &File, folder: &'a Dir) -> io::Result<TempFile<'a>> {
    let mut new = TempFile::new(folder)?;
    attributes::copy(file, &file.metadata()?, &new.as_file().try_clone()?.into_std())?;
    io::copy(&mut file, &mut new)?;
    new.as_file().sync_all()?;
    Ok(new)
}
