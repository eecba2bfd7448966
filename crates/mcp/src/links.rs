//! A server on this machine follows links, so a path under a folder may name a file outside it.

use std::path::{Path, PathBuf};

use crate::config::{Settings, Transport};

/// The folders from which a server may count a relative path: its own, and those that it is given.
pub(crate) fn bases(settings: &Settings) -> Vec<PathBuf> {
    let Transport::Stdio(program) = &settings.transport else { return vec![PathBuf::new()] };
    let given = program.args.iter().map(|argument| program.folder.join(argument));
    given.filter(|folder| folder.is_dir()).chain([program.folder.clone()]).collect()
}

/// Whether anything on the way from `folder` down to `path` is a link.
pub(crate) fn lead_out(bases: &[PathBuf], folder: &str, path: &str) -> bool {
    let depth = |text| Path::new(text).components().filter(|it| it.as_os_str() != ".").count();
    let below = depth(path).saturating_sub(depth(folder));
    let has_link =
        |whole: PathBuf| whole.components().as_path().ancestors().take(below).any(Path::is_symlink);
    match path.strip_prefix("~/").zip(std::env::home_dir()) {
        Some((rest, home)) => has_link(home.join(rest)),
        None => bases.iter().any(|base| has_link(base.join(path))),
    }
}
