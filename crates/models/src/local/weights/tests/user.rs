use std::fs;
use std::path::PathBuf;

use tempfile::TempDir;

use super::mock_hub::{COMMIT, Fault, MockHub, sha256};
use crate::local::weights::model_cache::file_names;
use crate::local::weights::tiny::Tiny;
use crate::local::weights::{Locator, Settings};
use crate::local::{LoadError, Progress};

pub(super) const REPOSITORY: &str = "maker/model";
pub(super) const FILE: &str = "model-q4_k_m.gguf";

/// Someone with an empty cache, and a hub that has one GGUF file.
pub(super) struct User {
    pub(super) hub: MockHub,
    pub(super) settings: Settings,
    pub(super) content: Vec<u8>,
    pub(super) home: TempDir,
}

impl User {
    pub(super) fn new() -> Self {
        let (hub, home) = (MockHub::start(), TempDir::new().unwrap());
        let content: Vec<_> = (0..3_000_000_u32).map(|at| (at % 251) as u8).collect();
        hub.put(REPOSITORY, FILE, &content);
        let settings = super::settings(&[
            ("HF_ENDPOINT", &hub.url),
            ("HF_HOME", home.path().to_str().unwrap()),
        ]);
        Self { hub, settings, content, home }
    }

    pub(super) fn watch(
        &self,
        model: &str,
        progress: &mut dyn FnMut(Progress),
    ) -> Result<PathBuf, LoadError> {
        Locator { settings: &self.settings, progress }.locate(model)
    }

    pub(super) fn locate(&self, model: &str) -> Result<PathBuf, LoadError> {
        self.watch(model, &mut |_| {})
    }

    pub(super) fn read(&self, model: &str) -> Vec<u8> {
        fs::read(self.locate(model).unwrap()).unwrap()
    }

    #[track_caller]
    pub(super) fn assert_gets_the_file(&self) {
        assert!(self.read(REPOSITORY) == self.content, "the file's bytes differ");
    }

    pub(super) fn spoil(&self, faults: impl IntoIterator<Item = Fault>) {
        self.hub.state.lock().faults.extend(faults);
    }

    pub(super) fn download_starts(&self) -> Vec<usize> {
        self.hub.downloads().iter().map(|request| request.start).collect()
    }

    pub(super) fn cache(&self) -> PathBuf {
        self.home.path().join("countersign/hub").join(REPOSITORY)
    }

    pub(super) fn shared(&self) -> PathBuf {
        self.home.path().join("hub/models--maker--model")
    }

    pub(super) fn snapshot(&self) -> PathBuf {
        self.shared().join("snapshots").join(COMMIT)
    }

    /// Where the GGUF file's bytes belong, with `ending` added.
    pub(super) fn blob(&self, ending: &str) -> PathBuf {
        fs::create_dir_all(self.shared().join("blobs")).unwrap();
        self.shared().join("blobs").join(sha256(&self.content) + ending)
    }

    /// Makes `repository` hold nothing but `model`, in two shards.
    pub(super) fn publish(&self, repository: &str, model: &Tiny) {
        self.hub.state.lock().files.remove(repository);
        let folder = model.save(2);
        for name in file_names(&folder) {
            self.hub.put(repository, &name, &fs::read(folder.join(&name)).unwrap());
        }
    }
}
