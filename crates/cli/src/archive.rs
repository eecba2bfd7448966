//! A folder of requests and replies without credentials, as `check --save` and `proxy` write it.
//!
//! `NAME.request.json` is a request's body. `NAME.http` is its reply, as `curl -i` would save it,
//! but with no header except `Content-Type`.

mod credentials;

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::{Arc, OnceLock};

use countersign::BoxError;
use countersign_conformance::Exchange;
use countersign_io::{Secrets, private};
use tempfile::TempDir;

use crate::check_report::exit_code;
use credentials::mask;
pub(crate) use credentials::{note_header, secrets_of};

/// How much of a reply without line ends is held back before it is written.
const LONGEST_LINE: usize = 1 << 20;

pub(crate) struct Archive {
    folder: PathBuf,
    _temporary: Option<TempDir>,
    /// The first failure to write. The traffic goes on without its record.
    failure: OnceLock<String>,
}

/// A reply that is being saved.
pub(crate) struct Entry {
    archive: Arc<Archive>,
    path: PathBuf,
    file: Option<File>,
    secrets: Secrets,
    /// A credential has no line end in it, so only the last line may hold half of one.
    last_line: Vec<u8>,
}

/// Where the request is kept that this reply answers.
pub(crate) fn request_path(reply: &Path) -> PathBuf {
    reply.with_extension("request.json")
}

impl Archive {
    /// An HTML report is made from saved exchanges, so it gets a temporary folder if none is named.
    pub(crate) fn open(
        folder: Option<&Path>,
        for_html: bool,
    ) -> Result<Option<Arc<Self>>, BoxError> {
        let (folder, _temporary) = match folder {
            Some(folder) => {
                let refused = |why| format!("cannot save in {}: {why}", folder.display());
                let listed = private::make_folder(folder).and_then(|()| fs::read_dir(folder));
                if listed.map_err(|error| refused(error.to_string()))?.next().is_some() {
                    return Err(refused("it is not empty; name a new folder".to_owned()).into());
                }
                (folder.to_owned(), None)
            }
            None if for_html => {
                let temporary = tempfile::tempdir()?;
                (temporary.path().to_owned(), Some(temporary))
            }
            None => return Ok(None),
        };
        Ok(Some(Arc::new(Self { folder, _temporary, failure: OnceLock::new() })))
    }

    /// Saves a request under this name.
    pub(crate) fn begin(self: &Arc<Self>, name: &str, request: &[u8], secrets: Secrets) -> Entry {
        let (path, mut request) = (self.reply_path(name), request.to_vec());
        mask(&secrets, &mut request);
        let at = request_path(&path);
        self.note(&at, create(&at).and_then(|mut file| file.write_all(&request)));
        Entry { archive: self.clone(), path, file: None, secrets, last_line: Vec::new() }
    }

    /// What was saved under `name`, for a report that calls it `title`.
    pub(crate) fn exchange(&self, name: &str, title: &str) -> Exchange {
        let path = self.reply_path(name);
        // A request that got no reply has no file for it.
        Exchange::new(title, fs::read(request_path(&path)).ok(), fs::read(path).unwrap_or_default())
    }

    /// The exit status, which is not that of the report if something could not be saved.
    pub(crate) fn conclude(&self, status: ExitCode) -> ExitCode {
        self.failure.get().map_or(status, |failure| exit_code(Err(failure.as_str().into())))
    }

    fn reply_path(&self, name: &str) -> PathBuf {
        self.folder.join(format!("{name}.http"))
    }

    fn note<T>(&self, path: &Path, written: io::Result<T>) -> Option<T> {
        let failed = |error| {
            if self.failure.set(format!("cannot write {}: {error}", path.display())).is_ok() {
                let _ = writeln!(io::stderr(), "Not everything can be saved: {error}");
            }
        };
        written.map_err(failed).ok()
    }
}

impl Entry {
    pub(crate) fn head(&mut self, status: u16, content_type: Option<&str>) {
        self.file = self.archive.note(&self.path, create(&self.path));
        let header = content_type.map(|it| format!("Content-Type: {it}\r\n")).unwrap_or_default();
        self.push(format!("HTTP/1.1 {status}\r\n{header}\r\n").as_bytes());
    }

    pub(crate) fn push(&mut self, bytes: &[u8]) {
        let held = self.last_line.len();
        self.last_line.extend_from_slice(bytes);
        let length = self.last_line.len();
        if let Some(end) = bytes.iter().rposition(|byte| *byte == b'\n') {
            mask(&self.secrets, &mut self.last_line[..=held + end]);
            self.write(held + end + 1);
        } else if length > LONGEST_LINE {
            mask(&self.secrets, &mut self.last_line);
            self.write(length.saturating_sub(self.secrets.bytes_needed(0)));
        }
    }

    fn write(&mut self, length: usize) {
        let written = self.file.as_mut().map(|file| file.write_all(&self.last_line[..length]));
        if written.is_some_and(|written| self.archive.note(&self.path, written).is_none()) {
            self.file = None;
        }
        self.last_line.drain(..length);
    }
}

impl Drop for Entry {
    fn drop(&mut self) {
        mask(&self.secrets, &mut self.last_line);
        self.write(self.last_line.len());
    }
}

fn create(path: &Path) -> io::Result<File> {
    private::file().create_new(true).open(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_credential_is_masked_wherever_the_reads_split_it() {
        let long = "a".repeat(LONGEST_LINE - 4);
        let mut secrets = Secrets::default();
        secrets.add("open-sesame-4711");
        for before in ["", "\u{0}\n", &long] {
            for cut in 0..=16 {
                let archive = Archive::open(None, true).unwrap().unwrap();
                let mut entry = archive.begin("1", b"open-sesame-4711", secrets.clone());
                entry.head(200, None);
                let reply = [before.as_bytes(), b"open-sesame-4711\xff"].concat();
                let (start, end) = reply.split_at(before.len() + cut);
                [start, end].into_iter().for_each(|read| entry.push(read));
                drop(entry);
                let stars = b"****************";
                let saved = [b"HTTP/1.1 200\r\n\r\n", before.as_bytes(), stars, b"\xff"].concat();
                assert!(archive.exchange("1", "") == Exchange::new("", Some(stars.into()), saved));
            }
        }
    }
}
