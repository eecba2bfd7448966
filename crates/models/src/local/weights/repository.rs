//! From a hub name to a GGUF file: one that is cached, quantised from safetensors, or fetched.

use std::path::{Path, PathBuf};

use super::checkpoint::{self, Checkpoint};
use super::hub::{Hub, RemoteFile};
use super::hub_cache::HubCache;
use super::model_cache::ModelCache;
use super::name::{self, HubName};
use super::needs;
use super::quantize::{self, Recipe};
use super::settings::Settings;
use crate::local::{LoadError, Progress};

pub(super) struct Repository {
    name: HubName,
    /// Holds the hub's files, and is shared with other programs.
    shared: HubCache,
    /// Holds what is made from them.
    own: ModelCache,
}

impl Repository {
    pub(super) fn new(settings: &Settings, name: HubName) -> Result<Self, LoadError> {
        let own = ModelCache::for_repository(settings, &name)?;
        Ok(Self { shared: HubCache::new(settings, &name)?, own, name })
    }

    /// The GGUF file in either cache. Only the hub knows if a bare name has a better file than one
    /// that another program fetched, so that one is taken only when `offline`.
    pub(super) fn find(&self, offline: bool) -> Option<PathBuf> {
        let variant = self.name.variant().map_or_else(|| self.own.default_variant(), str::to_owned);
        let exact = self.own.find(&variant).or_else(|| self.shared.find(Some(&variant)));
        exact.or_else(|| offline.then(|| self.shared.find(self.name.variant())).flatten())
    }

    /// Quantises safetensors that the shared cache has whole, if it has any that can be run.
    pub(super) fn quantize_cached(
        &self,
        progress: &mut dyn FnMut(Progress),
    ) -> Result<Option<PathBuf>, LoadError> {
        let Some(recipe) = Recipe::named(self.name.variant()) else { return Ok(None) };
        let mut snapshots = self.shared.snapshots().into_iter();
        let Some((shards, folder)) = snapshots.find_map(|it| Some((whole_size(&it)?, it))) else {
            return Ok(None);
        };
        let _lock = self.own.lock(progress)?;
        if let Some(path) = self.find(false) {
            return Ok(Some(path));
        }
        self.announce(0, needs::quantized_size(&folder, shards, recipe), progress)?;
        self.quantize(&folder, recipe, progress).map(Some)
    }

    pub(super) fn fetch(
        &self,
        settings: &Settings,
        progress: &mut dyn FnMut(Progress),
    ) -> Result<PathBuf, LoadError> {
        let hub = Hub::open(settings, &self.name)?;
        let _lock = self.own.lock(progress)?;
        if let Some(path) = self.find(false) {
            return Ok(path);
        }
        let names: Vec<_> = hub.files.iter().map(RemoteFile::flat_name).collect();
        let chosen = name::choose(&names, self.name.variant());
        if let Some(file) = hub.files.iter().find(|file| Some(&*file.flat_name()) == chosen) {
            return self.fetch_gguf(&hub, file, progress);
        }
        let has_safetensors = checkpoint::WEIGHTS.iter().any(|entry| hub.file(entry).is_some());
        match Recipe::named(self.name.variant()).filter(|_| has_safetensors) {
            Some(recipe) => self.fetch_and_quantize(&hub, recipe, progress),
            None => Err(self.name.no_match(&names, has_safetensors)),
        }
    }

    fn fetch_gguf(
        &self,
        hub: &Hub<'_>,
        file: &RemoteFile,
        progress: &mut dyn FnMut(Progress),
    ) -> Result<PathBuf, LoadError> {
        let download = (&*self.shared.folder, self.shared.missing(hub, file)?);
        needs::announce(download, (&self.own.folder, 0), file.size, progress)?;
        self.shared.fetch(hub, file, progress)?;
        self.shared.set_main(&hub.commit)?;
        self.remember(&file.flat_name())?;
        Ok(self.shared.snapshot(&hub.commit).join(&file.path))
    }

    fn fetch_and_quantize(
        &self,
        hub: &Hub<'_>,
        recipe: Recipe,
        progress: &mut dyn FnMut(Progress),
    ) -> Result<PathBuf, LoadError> {
        let folder = self.shared.snapshot(&hub.commit);
        // The small files come first, so an unsupported model is refused before its weights come.
        for file in checkpoint::DESCRIPTIONS.iter().filter_map(|name| hub.file(name)) {
            self.shared.fetch(hub, file, progress)?;
        }
        checkpoint::describe(&folder)?;
        let names = checkpoint::shard_names(&folder)?;
        let shards: Vec<_> = names.iter().filter_map(|name| hub.file(name)).collect();

        let (mut size, mut missing) = (0_u64, 0_u64);
        for shard in &shards {
            size = size.saturating_add(shard.size);
            missing = missing.saturating_add(self.shared.missing(hub, shard)?);
        }
        self.announce(missing, needs::quantized_size(&folder, size, recipe), progress)?;
        let mut downloaded = Vec::new();
        for shard in shards {
            if self.shared.fetch(hub, shard, progress)? {
                downloaded.push(shard);
            }
        }
        self.shared.set_main(&hub.commit)?;

        let path = self.quantize(&folder, recipe, progress)?;
        // They are three times the size and never read again. Any that was there before may be
        // another program's, so it stays.
        downloaded.into_iter().for_each(|shard| self.shared.remove(hub, shard));
        Ok(path)
    }

    fn announce(
        &self,
        download: u64,
        quantized: u64,
        progress: &mut dyn FnMut(Progress),
    ) -> Result<(), LoadError> {
        let download = (&*self.shared.folder, download);
        needs::announce(download, (&self.own.folder, quantized), quantized, progress)
    }

    fn quantize(
        &self,
        folder: &Path,
        recipe: Recipe,
        progress: &mut dyn FnMut(Progress),
    ) -> Result<PathBuf, LoadError> {
        let file = format!("quantized-{}.gguf", recipe.name());
        quantize::quantize(&Checkpoint::open(folder)?, recipe, &self.own.path(&file), progress)?;
        self.remember(&file)?;
        Ok(self.own.path(&file))
    }

    /// Lets a bare name find `file` again without the hub.
    fn remember(&self, file: &str) -> Result<(), LoadError> {
        if self.name.variant().is_none() { self.own.set_default(file) } else { Ok(()) }
    }
}

/// The bytes of the shards in `folder`, if it has all that a chat model needs.
fn whole_size(folder: &Path) -> Option<u64> {
    let shards = checkpoint::shard_names(folder).ok()?;
    let sizes = shards.iter().map(|name| Some(folder.join(name).metadata().ok()?.len()));
    let size = sizes.sum::<Option<u64>>()?;
    let (_, keys) = checkpoint::describe(folder).ok()?;
    let has_template = keys.iter().any(|(key, _)| key == "tokenizer.chat_template");
    (has_template && folder.join("tokenizer_config.json").is_file()).then_some(size)
}
