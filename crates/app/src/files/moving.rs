//! Moving a file, never onto another.

use std::io::{self, ErrorKind};
use std::path::{Path, is_separator};

use cap_std::fs::OpenOptions;
use countersign::Preview;

use super::folder::{CHANGED, Folder, about, if_there, refusal};
use super::preview;

const TAKEN: &str = "already exists, and a move never replaces a file";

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

    pub(super) fn preview_move(&self, source: &str, path: &str) -> io::Result<Preview> {
        let Some(file) = if_there(self.metadata(source))? else {
            return Ok(preview::of_missing_file());
        };
        if if_there(self.metadata(path))?.is_some() {
            return Ok(preview::failing(Preview::new(), &refusal(path, TAKEN)));
        }
        let makes_folder = if_there(self.parent(path, false))?.is_none();
        Ok(preview::of_move(source, &file, path, makes_folder))
    }

    pub(super) fn move_to(
        &self,
        source: &str,
        path: &str,
        approved: Option<&Preview>,
    ) -> io::Result<()> {
        self.metadata(source)?;
        if let Some(approved) = approved
            && !approved.agrees_with(&self.preview_move(source, path)?)
        {
            return Err(refusal(source, CHANGED));
        }
        let ((from, old), (to, new)) = (self.parent(source, false)?, self.parent(path, true)?);
        // Not every file system has a rename that refuses to replace, so an empty file claims the name.
        match to.open_with(new, OpenOptions::new().write(true).create_new(true)) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                return Err(refusal(path, TAKEN));
            }
            claim => drop(claim.map_err(about(path))?),
        }
        from.rename(old, &to, new).map_err(about(source)).inspect_err(|_| drop(to.remove_file(new)))
    }
}
