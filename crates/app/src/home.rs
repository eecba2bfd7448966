//! The folder that keeps the store, `config.toml` and the model's caches.

mod journal;

use std::env;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::SystemTime;

use countersign::StoredThread;
use countersign::protocol::ThreadId;
use countersign_sqlite::SqliteJournal;

use crate::config;
use crate::options::Options;
use crate::problem::Problem;

/// The folder that keeps an application's threads. Several processes can share one, and no file
/// tool can reach it. A clone is cheap.
///
/// It is a [`Journal`](countersign::Journal). A thread that is erased through it also leaves the
/// model's cache and the [`History`](crate::History).
#[derive(Clone)]
pub struct Home {
    path: Arc<Path>,
    store: SqliteJournal,
    config: Arc<OnceLock<Result<Options, Problem>>>,
}

impl Home {
    /// Opens the store in `path`, and makes both if need be.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Problem> {
        let path = path.as_ref();
        let store = SqliteJournal::open(path.join("store.db")).map_err(|it| Problem::of(&it))?;
        Ok(Self { path: path.into(), store, config: Arc::default() })
    }

    /// Opens the home of the `countersign` program: `COUNTERSIGN_HOME`, or else `countersign` in
    /// the account's data folder.
    pub fn open_default() -> Result<Self, Problem> {
        let chosen = env::var_os("COUNTERSIGN_HOME").filter(|home| !home.is_empty());
        let usual = || Some(dirs::data_local_dir()?.join("countersign"));
        let advice = "this account has no data folder; set COUNTERSIGN_HOME to a folder";
        let path = chosen.map(PathBuf::from).or_else(usual);
        Self::open(path.ok_or_else(|| Problem::cannot_start(advice))?)
    }

    /// The folder.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Its store. Delete a thread through the home itself, which has more of it.
    pub fn store(&self) -> &SqliteJournal {
        &self.store
    }

    /// A thread as it stands now, without opening it.
    pub async fn read(&self, thread: &ThreadId) -> Result<StoredThread, Problem> {
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        let stored = StoredThread::read(&self.store, thread, now).await;
        stored.map_err(|error| Problem::in_thread(thread, &error))
    }

    /// `given`, with what it leaves out taken from `config.toml`. A home reads that file once.
    pub fn with_defaults(&self, given: Options) -> Result<Options, Problem> {
        if given.no_config { given.over(&Options::default()) } else { given.over(self.config()?) }
    }

    /// Where a model in this process keeps what it has read. It may be deleted at any time.
    pub fn kv_cache_folder(&self) -> PathBuf {
        self.path.join("kv-cache")
    }

    pub(crate) fn config(&self) -> Result<&Options, Problem> {
        self.config.get_or_init(|| config::read(&self.path)).as_ref().map_err(Problem::clone)
    }
}
