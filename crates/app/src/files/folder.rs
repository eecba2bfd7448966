//! A folder that no path, link or race can lead out of.

use std::ffi::OsStr;
use std::fs::{File, Metadata};
use std::io::{self, ErrorKind, Read, Seek, Write};
use std::path::{Component, Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use cap_fs_ext::{DirExt, FollowSymlinks, OpenOptionsFollowExt, OpenOptionsSyncExt};
use cap_std::fs::{Dir, OpenOptions};
use cap_tempfile::TempFile;
use countersign::Preview;
use countersign::protocol::{Content, ContentPart};
use countersign_io::text::Encoding;

use super::attributes::{self, stamp};
use super::existing::{Contents, Existing};
use super::preview;
use crate::attachment;

const LIST_LIMIT: usize = 1000;
const PATH_LIMIT: usize = 4096;
/// A result is sent again with each later request, and servers refuse much larger images.
const MEDIA_LIMIT: u64 = 5 << 20;

pub(crate) struct Folder {
    root: Dir,
    path: PathBuf,
    /// Countersign's own files, in lower case, since some file systems ignore case.
    reserved: Mutex<Vec<PathBuf>>,
}

impl Folder {
    pub(crate) fn open<'a>(
        path: &Path,
        reserved: impl IntoIterator<Item = &'a Path>,
    ) -> io::Result<Self> {
        let path = path.canonicalize()?;
        let root = Dir::open_ambient_dir(&path, cap_std::ambient_authority())?;
        let folder = Self { root, path, reserved: Mutex::default() };
        reserved.into_iter().for_each(|path| folder.reserve(path));
        Ok(folder)
    }

    /// Keeps every tool from this file or folder.
    pub(crate) fn reserve(&self, path: &Path) {
        let (mut reserved, path) = (self.reserved(), lower_case(&resolved(path)));
        if !reserved.contains(&path) {
            reserved.push(path);
        }
    }

    fn reserved(&self) -> MutexGuard<'_, Vec<PathBuf>> {
        self.reserved.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// As people write it, which on Windows is without `\\?\`.
    pub(crate) fn path(&self) -> &Path {
        dunce::simplified(&self.path)
    }

    /// Refuses what a tool would refuse, except a missing file, which an earlier call may yet make.
    pub(super) fn check_path(&self, path: &str, wants_file: bool) -> io::Result<()> {
        let found = if wants_file {
            self.parent(path, false).and_then(|(folder, name)| plain_file(&folder, name, path))
        } else {
            self.descend(path, &self.names(path)?, false).map(drop)
        };
        if_there(found).map(drop)
    }

    pub(super) fn is_folder(&self, path: &str) -> bool {
        self.names(path).and_then(|names| self.descend(path, &names, false)).is_ok()
    }

    /// Whether the path is a hidden file or folder, or lies in one, under any of its spellings.
    pub(super) fn is_hidden(&self, path: &str) -> bool {
        let Ok(names) = self.names(path) else { return true };
        let whole = resolved(&self.path.join(PathBuf::from_iter(&names)));
        let Ok(inside) = whole.strip_prefix(&self.path) else { return true };
        let has_dot = |name: &OsStr| name.as_encoded_bytes().starts_with(b".");
        let mut place = self.path.clone();
        let mut on_the_way = inside.iter().map_while(|name| {
            place.push(name);
            place.symlink_metadata().ok()
        });
        names.into_iter().chain(inside).any(has_dot)
            || on_the_way.any(|found| attributes::is_marked_hidden(&found))
    }

    /// The names along a path that the tools may use.
    pub(super) fn names<'a>(&self, path: &'a str) -> io::Result<Vec<&'a OsStr>> {
        if path.len() > PATH_LIMIT {
            let problem = format!("the path is longer than the limit of {PATH_LIMIT} bytes");
            return Err(io::Error::other(problem));
        }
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
        if self.reserved().iter().any(|own| spellings.iter().any(|path| path.starts_with(own))) {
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

    /// The file's text, or the image or PDF that it is.
    pub(super) fn read(&self, path: &str) -> io::Result<Content> {
        let (folder, name) = self.parent(path, false)?;
        let mut file = open(&folder, name, path)?;
        if let Some(media) = media(&mut file, path)? {
            return Ok(media.named(name.to_string_lossy()).into());
        }
        match Existing::read(file).map_err(about(path))?.contents {
            Contents::Text(text) => Ok(text.into()),
            Contents::NotText => {
                Err(refusal(path, "is not text in UTF-8 or UTF-16, an image or a PDF"))
            }
            Contents::TooLarge => Err(refusal(path, "is larger than the limit of 1 MiB")),
        }
    }

    pub(super) fn preview_write(&self, path: &str, content: &str) -> io::Result<Preview> {
        let old = self.parent(path, false).and_then(|(folder, name)| existing(&folder, name, path));
        preview::of_write(path, if_there(old)?.as_ref(), self.is_hidden(path), content)
    }

    /// The old contents stay whole until the new ones are, so a full disk loses nothing. Gives what
    /// the file has lost beside them.
    pub(super) fn write(
        &self,
        path: &str,
        content: &str,
        approved: Option<&Preview>,
    ) -> io::Result<Vec<String>> {
        let (folder, name) = self.parent(path, true)?;
        let old = if_there(existing(&folder, name, path))?;
        self.put((&folder, name), path, old, content, approved)
    }

    /// Gives a file other contents, unless it is no longer `old`, or not as it was `approved`.
    pub(super) fn put(
        &self,
        (folder, name): (&Dir, &OsStr),
        path: &str,
        old: Option<Existing>,
        content: &str,
        approved: Option<&Preview>,
    ) -> io::Result<Vec<String>> {
        let losses = old.as_ref().map(Existing::losses).transpose()?.unwrap_or_default();
        let now = preview::state_before_write(path, old.as_ref(), &losses, self.is_hidden(path));
        let prepare = || {
            let mut new = TempFile::new(folder)?;
            if let Some(old) = &old {
                let file = new.as_file().try_clone()?.into_std();
                attributes::copy(&old.file, &old.metadata, &file)?;
            }
            new.write_all(
                &old.as_ref().map_or(Encoding::Utf8, |old| old.encoding).encode(content),
            )?;
            new.as_file().sync_all().map(|()| new)
        };
        let new = prepare().map_err(about(path))?;
        // Syncing takes long enough for someone to save the file meanwhile.
        let latest = if_there(self.metadata(path))?;
        if approved.is_some_and(|approved| !approved.agrees_with(&now))
            || latest.as_ref().map(stamp) != old.as_ref().map(|old| stamp(&old.metadata))
        {
            return Err(refusal(path, CHANGED));
        }
        drop(old);
        new.replace(name).map_err(about(path))?;
        Ok(losses)
    }

    pub(super) fn preview_delete(&self, path: &str) -> io::Result<Preview> {
        Ok(preview::of_deletion(path, if_there(self.metadata(path))?.as_ref()))
    }

    pub(super) fn delete(&self, path: &str, approved: Option<&Preview>) -> io::Result<()> {
        let (folder, name) = self.parent(path, false)?;
        plain_file(&folder, name, path)?;
        if let Some(approved) = approved
            && !approved.agrees_with(&self.preview_delete(path)?)
        {
            return Err(refusal(path, CHANGED));
        }
        folder.remove_file(name).map_err(about(path))
    }

    pub(super) fn metadata(&self, path: &str) -> io::Result<Metadata> {
        let (folder, name) = self.parent(path, false)?;
        plain_file(&folder, name, path)?;
        self.path.join(path).symlink_metadata().map_err(about(path))
    }

    pub(super) fn parent<'a>(&self, path: &'a str, create: bool) -> io::Result<(Dir, &'a OsStr)> {
        let names = self.names(path)?;
        let file = names
            .split_last()
            .filter(|(name, _)| path.as_bytes().ends_with(name.as_encoded_bytes()));
        let (name, folders) =
            file.ok_or_else(|| refusal(path, "names a folder; give a file's name"))?;
        Ok((self.descend(path, folders, create)?, name))
    }

    pub(super) fn descend(&self, path: &str, names: &[&OsStr], create: bool) -> io::Result<Dir> {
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
pub(super) const CHANGED: &str = "was changed by something else just now, so it was left as it is";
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

fn plain_file(folder: &Dir, name: &OsStr, path: &str) -> io::Result<()> {
    match folder.symlink_metadata(name).map_err(about(path))? {
        found if found.is_file() => Ok(()),
        found if found.is_symlink() => Err(refusal(path, LINK)),
        found if found.is_dir() => Err(refusal(path, "is a folder, not a file")),
        _ => Err(refusal(path, "is not an ordinary file")),
    }
}

/// The image or PDF that the file is. Any other file is left at its start.
fn media(file: &mut File, path: &str) -> io::Result<Option<ContentPart>> {
    let mut bytes = Vec::new();
    (&*file).take(attachment::SIGNATURE).read_to_end(&mut bytes).map_err(about(path))?;
    let Some(media_type) = attachment::media_type(&bytes) else {
        return file.rewind().map(|()| None).map_err(about(path));
    };
    (&*file).take(MEDIA_LIMIT).read_to_end(&mut bytes).map_err(about(path))?;
    if bytes.len() as u64 > MEDIA_LIMIT {
        return Err(refusal(path, "is larger than the limit of 5 MiB for an image or a PDF"));
    }
    Ok(Some(ContentPart::file(media_type, bytes)))
}

pub(super) fn open(folder: &Dir, name: &OsStr, path: &str) -> io::Result<File> {
    plain_file(folder, name, path)?;
    // The file may have been swapped since that check, for a link or for a pipe that would block.
    let file = folder
        .open_with(name, OpenOptions::new().read(true).follow(FollowSymlinks::No).nonblock(true));
    Ok(file.map_err(about(path))?.into_std())
}

pub(super) fn existing(folder: &Dir, name: &OsStr, path: &str) -> io::Result<Existing> {
    let old = Existing::read(open(folder, name, path)?).map_err(about(path))?;
    // Replacing takes only the right to write to the folder.
    if old.metadata.permissions().readonly() || !attributes::may_write(folder, name) {
        return Err(refusal(path, "is read-only"));
    }
    Ok(old)
}

pub(super) fn if_there<T>(found: io::Result<T>) -> io::Result<Option<T>> {
    match found {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        found => found.map(Some),
    }
}

/// The real place of a path whose last parts may not exist yet.
fn resolved(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let outermost_first = Vec::from_iter(path.ancestors()).into_iter().rev();
    let known = outermost_first.take_while(|known| known.exists()).last();
    let real = |known: &Path| Some(known.canonicalize().ok()?.join(path.strip_prefix(known).ok()?));
    known.and_then(real).unwrap_or_else(|| path.clone())
}

fn lower_case(path: &Path) -> PathBuf {
    path.to_string_lossy().to_lowercase().into()
}

pub(super) fn refusal(path: &str, problem: &str) -> io::Error {
    io::Error::other(format!("{path:?} {problem}"))
}

pub(super) fn about(path: &str) -> impl Fn(io::Error) -> io::Error {
    move |error| match error.kind() {
        ErrorKind::NotFound => {
            io::Error::new(ErrorKind::NotFound, format!("{path:?} does not exist"))
        }
        kind => io::Error::new(kind, format!("{path:?}: {error}")),
    }
}
