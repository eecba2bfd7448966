//! A folder that no path, link or race can lead out of.

use std::ffi::OsStr;
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Component, Path, PathBuf};

use cap_fs_ext::{DirExt, FollowSymlinks, OpenOptionsFollowExt, OpenOptionsSyncExt};
use cap_std::fs::{Dir, Metadata, OpenOptions, Permissions};
use cap_tempfile::TempFile;

const READ_LIMIT: u64 = 1 << 20;
const LIST_LIMIT: usize = 1000;

pub(crate) struct Folder {
    root: Dir,
    path: PathBuf,
    /// The program's own files, in lower case, since some file systems ignore case.
    reserved: Vec<PathBuf>,
}

impl Folder {
    pub(crate) fn open<'a>(
        path: &Path,
        reserved: impl IntoIterator<Item = &'a PathBuf>,
    ) -> io::Result<Self> {
        let path = path.canonicalize()?;
        Ok(Self {
            root: Dir::open_ambient_dir(&path, cap_std::ambient_authority())?,
            path,
            reserved: reserved.into_iter().map(|path| lower_case(&resolved(path))).collect(),
        })
    }

    /// As people write it, which on Windows is without `\\?\`.
    pub(crate) fn path(&self) -> &Path {
        dunce::simplified(&self.path)
    }

    /// Refuses what a tool would refuse, except a missing file, which an earlier call may yet make.
    pub(super) fn vet(&self, path: &str, wants_file: bool) -> io::Result<()> {
        let found = if wants_file {
            self.parent(path, false)
                .and_then(|(folder, name)| plain_file(&folder, name, path))
                .map(drop)
        } else {
            self.descend(path, &self.names(path)?, false).map(drop)
        };
        found.or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) })
    }

    /// The names along a path that the tools may use.
    fn names<'a>(&self, path: &'a str) -> io::Result<Vec<&'a OsStr>> {
        let mut names = Vec::new();
        for component in Path::new(path).components() {
            match component {
                Component::CurDir => {}
                Component::Normal(name) if cfg!(windows) && is_special_on_windows(name) => {
                    return Err(refusal(path, SPECIAL));
                }
                Component::Normal(name) => names.push(name),
                _ => {
                    return Err(refusal(
                        path,
                        "is outside the working folder; use a relative path without \"..\"",
                    ));
                }
            }
        }
        // Only the file system knows a name's other spellings, such as `RULES~1.TOM`.
        let whole = self.path.join(PathBuf::from_iter(&names));
        let spellings = [lower_case(&whole), lower_case(&resolved(&whole))];
        if self.reserved.iter().any(|own| spellings.iter().any(|path| path.starts_with(own))) {
            return Err(refusal(path, "belongs to Countersign itself, so no tool may touch it"));
        }
        Ok(names)
    }

    pub(super) fn list(&self, path: &str) -> io::Result<String> {
        let folder = self.descend(path, &self.names(path)?, false)?;
        let mut names = Vec::new();
        for entry in folder.entries().map_err(about(path))? {
            let entry = entry.map_err(about(path))?;
            let slash = if entry.file_type().is_ok_and(|kind| kind.is_dir()) { "/" } else { "" };
            names.push(format!("{}{slash}", entry.file_name().to_string_lossy()));
        }
        names.sort();
        match names.len() {
            0 => names.push("The folder is empty.".into()),
            1..=LIST_LIMIT => {}
            all => drop(
                names.splice(LIST_LIMIT.., [format!("({} more are not listed)", all - LIST_LIMIT)]),
            ),
        }
        Ok(names.join("\n"))
    }

    pub(crate) fn read(&self, path: &str) -> io::Result<String> {
        let (folder, name) = self.parent(path, false)?;
        plain_file(&folder, name, path)?;
        // The file may have been swapped since that look, for a link or for a pipe that would block.
        let file = folder.open_with(
            name,
            OpenOptions::new().read(true).follow(FollowSymlinks::No).nonblock(true),
        );
        let mut bytes = Vec::new();
        file.and_then(|file| file.take(READ_LIMIT + 1).read_to_end(&mut bytes))
            .map_err(about(path))?;
        if bytes.len() as u64 > READ_LIMIT {
            return Err(refusal(path, "is larger than the limit of 1 MiB"));
        }
        countersign_io::text::decode(bytes)
            .map_err(|_| refusal(path, "is not text in UTF-8 or UTF-16"))
    }

    /// The old contents stay whole until the new ones are, so a full disk loses nothing.
    pub(super) fn write(&self, path: &str, content: &str) -> io::Result<()> {
        let (folder, name) = self.parent(path, true)?;
        let permissions = match plain_file(&folder, name, path) {
            Ok(old) if old.permissions().readonly() => return Err(refusal(path, "is read-only")),
            Ok(old) => Some(unprivileged(old.permissions())),
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            Err(error) => return Err(error),
        };
        let replace = || {
            let mut new = TempFile::new(&folder)?;
            permissions.map_or(Ok(()), |permissions| new.as_file().set_permissions(permissions))?;
            new.write_all(content.as_bytes())?;
            new.as_file().sync_all()?;
            new.replace(name)
        };
        replace().map_err(about(path))
    }

    pub(super) fn delete(&self, path: &str) -> io::Result<()> {
        let (folder, name) = self.parent(path, false)?;
        plain_file(&folder, name, path)?;
        folder.remove_file(name).map_err(about(path))
    }

    fn parent<'a>(&self, path: &'a str, create: bool) -> io::Result<(Dir, &'a OsStr)> {
        let names = self.names(path)?;
        let file = names
            .split_last()
            .filter(|(name, _)| path.as_bytes().ends_with(name.as_encoded_bytes()));
        let (name, folders) =
            file.ok_or_else(|| refusal(path, "names a folder; give a file's name"))?;
        Ok((self.descend(path, folders, create)?, name))
    }

    fn descend(&self, path: &str, names: &[&OsStr], create: bool) -> io::Result<Dir> {
        names.iter().try_fold(self.root.try_clone()?, |folder, name| {
            match folder.symlink_metadata(name) {
                Ok(found) if found.is_symlink() => return Err(refusal(path, LINK)),
                Err(error) if create && error.kind() == ErrorKind::NotFound => {
                    folder.create_dir(name).map_err(about(path))?;
                }
                _ => {}
            }
            folder.open_dir_nofollow(name).map_err(about(path))
        })
    }
}

const LINK: &str = "goes through a symbolic link, which the tools never follow";
const SPECIAL: &str = "has a name that Windows reads specially: a device such as NUL, a colon, or \
    a dot or space at its end; use another name";

/// Such a name opens a device, a hidden stream, or the file of another name.
pub(super) fn is_special_on_windows(name: &OsStr) -> bool {
    let name = name.to_string_lossy().to_uppercase();
    let stem = name.split('.').next().unwrap_or_default().trim_end();
    let port = stem.strip_prefix("COM").or(stem.strip_prefix("LPT"));
    name.ends_with(['.', ' '])
        || name.contains(':')
        || ["AUX", "CON", "CONIN$", "CONOUT$", "NUL", "PRN"].contains(&stem)
        || port.is_some_and(|number| number.parse().is_ok_and(char::is_numeric))
}

fn plain_file(folder: &Dir, name: &OsStr, path: &str) -> io::Result<Metadata> {
    match folder.symlink_metadata(name).map_err(about(path))? {
        found if found.is_file() => Ok(found),
        found if found.is_symlink() => Err(refusal(path, LINK)),
        found if found.is_dir() => Err(refusal(path, "is a folder, not a file")),
        _ => Err(refusal(path, "is not an ordinary file")),
    }
}

/// The real place of a path whose last parts may not exist yet.
fn resolved(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let real = |known: &Path| Some(known.canonicalize().ok()?.join(path.strip_prefix(known).ok()?));
    path.ancestors().find_map(real).unwrap_or_else(|| path.clone())
}

fn lower_case(path: &Path) -> PathBuf {
    path.to_string_lossy().to_lowercase().into()
}

fn refusal(path: &str, problem: &str) -> io::Error {
    io::Error::other(format!("{path:?} {problem}"))
}

fn about(path: &str) -> impl Fn(io::Error) -> io::Error {
    move |error| match error.kind() {
        ErrorKind::NotFound => {
            io::Error::new(ErrorKind::NotFound, format!("{path:?} does not exist"))
        }
        kind => io::Error::new(kind, format!("{path:?}: {error}")),
    }
}

/// What a model wrote must not run with the rights of the file's owner or group.
fn unprivileged(permissions: Permissions) -> Permissions {
    #[cfg(unix)]
    let permissions = {
        use cap_std::fs::PermissionsExt;
        Permissions::from_mode(permissions.mode() & !0o6000)
    };
    permissions
}
