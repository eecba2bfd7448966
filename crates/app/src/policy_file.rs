//! The one reader of a policy file. It follows the file's changes.

use std::fs;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use countersign::Policy;
use countersign_io::text;

use crate::config;
use crate::files::Folder;
use crate::home::Home;
use crate::options::Options;
use crate::problem::Problem;

/// An editor may empty a file before it writes it, and an empty policy denies nothing.
const SAVING_TIME: Duration = Duration::from_millis(50);

pub(crate) struct PolicyFile {
    named_by: NamedBy,
    /// Its tools are kept from the file, whichever file that comes to be.
    folder: Option<Arc<Folder>>,
    last: Mutex<Option<Loaded>>,
}

enum NamedBy {
    Options(Option<PathBuf>),
    /// The `config.toml` in this folder, which may name another file at any time.
    Config(PathBuf),
}

struct Loaded {
    path: PathBuf,
    bytes: Vec<u8>,
    /// A pipe gives its text only once.
    is_file: bool,
    policy: Policy,
}

impl PolicyFile {
    pub(crate) fn open(
        home: &Home,
        options: &Options,
        folder: Option<Arc<Folder>>,
    ) -> Result<Self, Problem> {
        let (named_by, path) = match &options.policy {
            None if !options.no_config => {
                (NamedBy::Config(home.path().into()), home.config()?.policy.clone())
            }
            own => (NamedBy::Options(own.clone()), own.clone()),
        };
        let file = Self { named_by, folder, last: Mutex::default() };
        *file.last() = path.map(|path| file.load(path)).transpose()?;
        Ok(file)
    }

    /// The file that was last read.
    pub(crate) fn path(&self) -> Option<PathBuf> {
        self.last().as_ref().map(|last| last.path.clone())
    }

    /// The policy as it was last read.
    pub(crate) fn policy(&self) -> Policy {
        self.last().as_ref().map(|last| last.policy.clone()).unwrap_or_default()
    }

    /// Reads the policy again if it has changed.
    pub(crate) fn refresh(&self) -> Result<(), Problem> {
        let mut last = self.last();
        let is_unchanged = |last: &Loaded| {
            self.named_path().is_ok_and(|path| path.as_ref() == Some(&last.path))
                && (!last.is_file || fs::read(&last.path).is_ok_and(|now| now == last.bytes))
        };
        match &*last {
            Some(last) if is_unchanged(last) => return Ok(()),
            Some(_) => std::thread::sleep(SAVING_TIME),
            None => {}
        }
        *last = self.named_path()?.map(|path| self.load(path)).transpose()?;
        Ok(())
    }

    fn last(&self) -> MutexGuard<'_, Option<Loaded>> {
        self.last.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn named_path(&self) -> Result<Option<PathBuf>, Problem> {
        match &self.named_by {
            NamedBy::Options(path) => Ok(path.clone()),
            NamedBy::Config(home) => Ok(config::read(home)?.policy),
        }
    }

    fn load(&self, path: PathBuf) -> Result<Loaded, Problem> {
        self.folder.iter().for_each(|folder| folder.reserve(&path));
        let problem = |what: String| {
            let message = format!("cannot use the policy {}: {what}", path.display());
            Problem::new("invalid-policy", message)
        };
        let bytes = fs::read(&path).map_err(|error| problem(format!("{error}; see --policy")))?;
        let text = text::decode_settings(&bytes).map_err(|error| problem(error.to_string()))?;
        let policy = Policy::from_toml(&text).map_err(|error| {
            let line = error.line().and_then(|at| Some((at, text.lines().nth(at - 1)?)));
            let quote = line.map(|(number, line)| format!("\n{number:>5} | {line}"));
            problem(format!("{error}{}", quote.unwrap_or_default()))
        })?;
        Ok(Loaded { is_file: path.is_file(), path, bytes, policy })
    }
}
