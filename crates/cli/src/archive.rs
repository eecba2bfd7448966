//! A folder of requests and replies without credentials, as `check --save` and `proxy` write it.
//!
//! `NAME.request.json` is a request's body. `NAME.http` is its reply, as `curl -i` would save it,
//! but with no header except `Content-Type`.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use countersign::BoxError;
use countersign::protocol::Format;
use countersign_conformance::Exchange;
use countersign_io::private;
use tempfile::{NamedTempFile, TempDir};

use crate::check_report::exit_code;
use crate::credentials::{Credentials, Masked};

pub(crate) struct Archive {
    folder: PathBuf,
    _temporary: Option<TempDir>,
    credentials: Credentials,
    /// Each file, and how many credentials were known when it was begun.
    files: Mutex<Vec<(PathBuf, usize)>>,
    /// The first failure to write. The traffic goes on without its record.
    failure: OnceLock<String>,
}

/// A reply that is being saved.
pub(crate) struct Entry {
    archive: Arc<Archive>,
    path: PathBuf,
    body: Option<Masked<File>>,
}

/// Where the request is kept that this reply answers.
pub(crate) fn request_path(reply: &Path) -> PathBuf {
    reply.with_extension("request.json")
}

pub(crate) fn is_request(path: &Path) -> bool {
    path.as_os_str().as_encoded_bytes().ends_with(b".request.json")
}

/// Whether an archive might give a file this name.
pub(crate) fn is_named_like_saved(path: &Path) -> bool {
    is_request(path) || path.extension().is_some_and(|extension| extension == "http")
}

impl Archive {
    /// An HTML report is made from saved exchanges, so it gets a temporary folder if none is named.
    pub(crate) fn open(
        folder: Option<&Path>,
        for_html: bool,
        credentials: &Credentials,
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
        let (credentials, files, failure) =
            (credentials.clone(), Mutex::default(), OnceLock::new());
        Ok(Some(Arc::new(Self { folder, _temporary, credentials, files, failure })))
    }

    /// Saves a request under this name.
    pub(crate) fn begin(self: &Arc<Self>, name: &str, request: &[u8]) -> Entry {
        let path = self.reply_path(name);
        let at = request_path(&path);
        self.note(&at, self.create(&at).and_then(|file| self.copy(request, file)));
        Entry { archive: self.clone(), path, body: None }
    }

    /// Once no reply is open: masks the credentials that came to light after a file was begun.
    pub(crate) fn finish(&self) {
        let known = self.credentials.count();
        for (path, _) in self.files().drain(..).filter(|(_, then)| *then < known) {
            self.note(&path, self.mask_again(&path));
        }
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

    fn create(&self, path: &Path) -> io::Result<File> {
        let file = private::file().create_new(true).open(path)?;
        self.files().push((path.to_owned(), self.credentials.count()));
        Ok(file)
    }

    fn copy<W: Write>(&self, mut body: impl io::Read, out: W) -> io::Result<W> {
        let mut masked = Masked::new(&self.credentials, out);
        io::copy(&mut body, &mut masked)?;
        masked.finish()
    }

    fn mask_again(&self, path: &Path) -> io::Result<()> {
        let (mut old, mut head) = (BufReader::new(File::open(path)?), Vec::new());
        while !is_request(path)
            && !head.ends_with(b"\r\n\r\n")
            && old.read_until(b'\n', &mut head)? > 0
        {}
        let mut new = NamedTempFile::new_in(&self.folder)?;
        new.write_all(&head)?;
        self.copy(old, new)?.persist(path)?;
        Ok(())
    }

    fn files(&self) -> MutexGuard<'_, Vec<(PathBuf, usize)>> {
        self.files.lock().unwrap_or_else(PoisonError::into_inner)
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
        let credentials = &self.archive.credentials;
        let header = content_type.map(|value| {
            // The checker goes by the media type, so one of AG-UI's stays as it is.
            let is_known = Format::from_content_type(value).is_some();
            let kept = if is_known { value.find(';').unwrap_or(value.len()) } else { 0 };
            format!("Content-Type: {}{}\r\n", &value[..kept], credentials.hide(&value[kept..]))
        });
        let begun = self.archive.create(&self.path).and_then(|mut file| {
            let head = format!("HTTP/1.1 {status}\r\n{}\r\n", header.unwrap_or_default());
            file.write_all(head.as_bytes()).map(|()| Masked::new(credentials, file))
        });
        self.body = self.archive.note(&self.path, begun);
    }

    pub(crate) fn push(&mut self, bytes: &[u8]) {
        self.body.take_if(|body| self.archive.note(&self.path, body.write_all(bytes)).is_none());
    }
}

impl Drop for Entry {
    fn drop(&mut self) {
        if let Some(body) = self.body.take() {
            self.archive.note(&self.path, body.finish());
        }
    }
}
