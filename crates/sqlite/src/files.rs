//! The files that belong to a database.

use std::path::{Path, PathBuf};

/// The path of one, such as `store.db-wal`.
pub(crate) fn beside(database: &Path, suffix: &str) -> PathBuf {
    let mut path = database.as_os_str().to_owned();
    path.push(suffix);
    path.into()
}
