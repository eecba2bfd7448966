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
    /// All threads share it, so it is never held while a file is read or waited for.
    last: Mutex<Last>,
}

enum NamedBy {
    Options(Option<PathBuf>),
    /// The `config.toml` in this folder, which may name another file at any time.
    Config(PathBuf),
}

#[derive(Clone, Default)]
struct Last {
    loaded: Option<Arc<Loaded>>,
    /// Why a later reading failed.
    fault: Option<Problem>,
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
        file.last().loaded = path.map(|path| file.load(path, None)).transpose()?;
        Ok(file)
    }

    /// The file that was last read.
    pub(crate) fn path(&self) -> Option<PathBuf> {
        self.last().loaded.as_ref().map(|last| last.path.clone())
    }

    /// The policy as it was last read.
    pub(crate) fn policy(&self) -> Policy {
        self.last().loaded.as_ref().map(|last| last.policy.clone()).unwrap_or_default()
    }

    /// The policy as its file is now. After a change, this first waits for the save to end.
    pub(crate) fn current(&self) -> Result<Policy, Problem> {
        self.current_after(|| std::thread::sleep(SAVING_TIME))
    }

    fn current_after(&self, wait: impl FnOnce()) -> Result<Policy, Problem> {
        let before = self.last().clone();
        let mut now = self.read(&before);
        let identity = |last: &Last| last.loaded.as_ref().map(Arc::as_ptr);
        if identity(&now) != identity(&before) || now.fault != before.fault {
            wait();
            now = self.read(&now);
            *self.last() = now.clone();
        }
        now.fault.map_or(Ok(now.loaded.map(|it| it.policy.clone()).unwrap_or_default()), Err)
    }

    fn read(&self, before: &Last) -> Last {
        let load = |path| self.load(path, before.loaded.as_ref());
        match self.named_path().and_then(|path| path.map(load).transpose()) {
            Ok(loaded) => Last { loaded, fault: None },
            Err(fault) => Last { loaded: before.loaded.clone(), fault: Some(fault) },
        }
    }

    fn last(&self) -> MutexGuard<'_, Last> {
        self.last.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn named_path(&self) -> Result<Option<PathBuf>, Problem> {
        match &self.named_by {
            NamedBy::Options(path) => Ok(path.clone()),
            NamedBy::Config(home) => Ok(config::read(home)?.policy),
        }
    }

    /// Gives `known` itself if the file has not changed.
    fn load(&self, path: PathBuf, known: Option<&Arc<Loaded>>) -> Result<Arc<Loaded>, Problem> {
        if let Some(known) = known.filter(|known| known.path == path)
            && (!known.is_file || fs::read(&path).is_ok_and(|now| now == known.bytes))
        {
            return Ok(known.clone());
        }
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
        Ok(Arc::new(Loaded { is_file: path.is_file(), path, bytes, policy }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_is_waited_for_once_and_with_the_lock_free() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("rules.toml");
        let save = |text: &str| fs::write(&path, text).unwrap();
        let deny = "[[rule]]\ntool = '*'\ndecision = 'deny'";
        save(deny);
        let mut options = Options::default();
        options.policy = Some(path.clone());
        let file = PolicyFile::open(&Home::open(folder.path()).unwrap(), &options, None).unwrap();
        let never = || panic!("nothing has changed");

        save("[[rule");
        assert!(file.current_after(|| assert!(file.last.try_lock().is_ok())).is_err());
        assert!(file.current_after(never).is_err());
        save("");
        assert_eq!(file.current_after(|| save(deny)).unwrap().rules().len(), 1);
        assert_eq!(file.current_after(never).unwrap().rules().len(), 1);
    }
}
