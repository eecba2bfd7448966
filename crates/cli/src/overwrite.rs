//! Whether writing one file would destroy another.

use std::fs;
use std::path::{self, Path, PathBuf};

use same_file::Handle;

/// Whether two paths lead to one file, by any kind of link. Neither need exist yet.
pub(crate) fn is_same(one: &Path, other: &Path) -> bool {
    // Opening a pipe might wait for ever, and nothing is lost by writing to a device.
    if one.is_file() && other.is_file() {
        return same_file::is_same_file(one, other).unwrap_or(false);
    }
    !one.exists() && resolved(one) == resolved(other)
}

/// Whether standard input is redirected from this file.
pub(crate) fn is_stdin(file: &Path) -> bool {
    file.is_file()
        && Handle::from_path(file).is_ok_and(|file| Handle::stdin().is_ok_and(|it| it == file))
}

/// Whether the file is, or will be, directly in the folder.
pub(crate) fn is_in(file: &Path, folder: &Path) -> bool {
    resolved(file).parent() == Some(&resolved(folder))
}

/// The path without links, as far as it exists.
fn resolved(path: &Path) -> PathBuf {
    let path = path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let resolve =
        |start: &Path| Some(fs::canonicalize(start).ok()?.join(path.strip_prefix(start).ok()?));
    path.ancestors().find_map(resolve).unwrap_or_else(|| path.clone())
}
