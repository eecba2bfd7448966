//! A thread's policy, as its file is now.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use countersign::Policy;
use countersign_io::text;

use crate::files::Folder;
use crate::problem::Problem;
use crate::setup::{Setup, defaults};

/// An editor may empty a file before it writes it, and an empty policy denies nothing.
const SAVING_TIME: Duration = Duration::from_millis(50);

pub(crate) struct PolicyFile {
    own: Option<PathBuf>,
    /// Where `config.toml` is, for a thread that takes its policy from there.
    home: Option<PathBuf>,
    folder: Option<Arc<Folder>>,
    last: Mutex<Option<Loaded>>,
}

struct Loaded {
    path: PathBuf,
    bytes: Vec<u8>,
    /// A pipe gives its text only once.
    is_file: bool,
    policy: Policy,
}

impl PolicyFile {
    /// The file is kept from the tools of `folder`, whichever file it comes to be.
    pub(crate) fn new(setup: &Setup, home: &Path, folder: Option<Arc<Folder>>) -> Self {
        let home = (!setup.no_config).then(|| home.to_owned());
        Self { own: setup.policy.clone(), home, folder, last: Mutex::default() }
    }

    pub(crate) fn path(&self) -> Result<Option<PathBuf>, Problem> {
        match (&self.own, &self.home) {
            (None, Some(home)) => Ok(defaults::read(home)?.policy),
            (own, _) => Ok(own.clone()),
        }
    }

    pub(crate) fn read(&self) -> Result<Policy, Problem> {
        let mut last = self.last.lock().unwrap_or_else(PoisonError::into_inner);
        let is_unchanged = |last: &Loaded| {
            self.path().is_ok_and(|path| path.as_ref() == Some(&last.path))
                && (!last.is_file || fs::read(&last.path).is_ok_and(|now| now == last.bytes))
        };
        match &*last {
            Some(last) if is_unchanged(last) => return Ok(last.policy.clone()),
            Some(_) => std::thread::sleep(SAVING_TIME),
            None => {}
        }
        *last = self.path()?.map(|path| self.load(path)).transpose()?;
        Ok(last.as_ref().map(|last| last.policy.clone()).unwrap_or_default())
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
