//! `/attach` and `/detach`.

use std::env;
use std::path::PathBuf;

use countersign::BoxError;
use countersign_app::attachment;

use super::Chat;
use crate::terminal::call::counted;

impl Chat<'_> {
    /// `typed` is one path as it is, or several as a shell would quote them, which is how a
    /// terminal writes the files that are dropped on it.
    pub(super) fn attach(&mut self, typed: &str) -> Result<(), BoxError> {
        if typed.is_empty() {
            return Err("Name a file, as in /attach notes.txt.".into());
        }
        let unquoted = expanded(typed.trim_matches('"'));
        let paths = match shell_words::split(typed) {
            Ok(words) if !unquoted.exists() => words.iter().map(|word| expanded(word)).collect(),
            _ => vec![unquoted],
        };
        // Opening a pipe or a device could wait for ever, with nobody reading the keys.
        if let Some(path) = paths.iter().find(|it| it.exists() && !it.is_file() && !it.is_dir()) {
            return Err(format!("cannot attach {}: it is not a file", path.display()).into());
        }
        let parts: Vec<_> = paths.iter().map(|path| attachment(path)).collect::<Result<_, _>>()?;
        self.composer.attachments.extend(parts);
        let files = counted(self.composer.attachments.len(), "file");
        Ok(self.session.screen.note(&format!("Your next message takes {files}."))?)
    }

    pub(super) fn detach(&mut self) -> Result<(), BoxError> {
        self.composer.attachments.clear();
        Ok(self.session.screen.note("Your next message takes no files.")?)
    }
}

/// With the home folder for a `~` at its start.
pub(super) fn expanded(path: &str) -> PathBuf {
    match (path.strip_prefix("~/"), env::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => path.into(),
    }
}
