//! What stands in for the model in this process when the `local` feature is off, so that a front end
//! is the same code either way.

use std::fs;
use std::io::ErrorKind;

use countersign::ChatClient;
use countersign::protocol::ThreadId;

use crate::{Assistant, Home, Problem, Source, SourceOptions};

/// A step in getting a model ready. Without the `local` feature there is none.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Progress {}

impl Source {
    /// Without the `local` feature, `show` is never called.
    pub fn on_progress(&self, show: impl FnMut(Option<Progress>) + Send + 'static) {
        drop(show);
    }

    /// Without the `local` feature, there is nothing to load.
    pub async fn load_model(&self) -> Result<(), Problem> {
        Ok(())
    }

    /// Without the `local` feature, there is nothing to free.
    pub fn unload_model(&self) {}

    pub(crate) fn local(_: &SourceOptions) -> Result<Self, Problem> {
        Err(Problem::cannot_start(
            "this build has no inference engine, so it cannot run a model in its own process; give \
             --ollama, --openai or --agent, or build it with the `local` feature",
        ))
    }
}

impl Assistant {
    /// Without the `local` feature, there is no model to read ahead.
    pub async fn warm_up(&self, _: &ThreadId, _: &ChatClient) -> Result<(), Problem> {
        Ok(())
    }

    /// Without the `local` feature, there is nothing to save.
    pub async fn save_kv_cache(&self, _: &ThreadId) -> Result<(), Problem> {
        Ok(())
    }
}

impl Home {
    /// Deletes what a build with the `local` feature has saved of any thread in this home, since
    /// only the engine can tell whose each file is.
    pub fn forget_kv_cache(&self, _: &ThreadId) -> Result<(), Problem> {
        let folder = self.kv_cache_folder();
        match fs::remove_dir_all(&folder) {
            Err(error)
                if !matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                let message = format!(
                    "cannot delete the model's cache: {error}; delete {} yourself",
                    folder.display()
                );
                Err(Problem::new("journal", message))
            }
            _ => Ok(()),
        }
    }
}
