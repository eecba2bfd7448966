//! From a model's name or path to a GGUF file on this device.

mod checkpoint;
mod config;
mod download;
mod hub;
mod model_cache;
mod name;
mod quantize;
mod settings;
#[cfg(test)]
mod tests;
#[cfg(test)]
pub(super) mod tiny;
mod tokenizer;

use std::fs;
use std::path::{Path, PathBuf};

use super::{LoadError, Progress};
use checkpoint::Checkpoint;
use hub::{Hub, RemoteFile};
use model_cache::ModelCache;
use name::HubName;
use quantize::Recipe;
use settings::Settings;

/// The model to use when none is named: SmolLM2-1.7B-Instruct as its publisher's Q4_K_M file,
/// about 1 GB. Where the hub refuses that file, it is made from the publisher's safetensors.
pub const DEFAULT_MODEL: &str = "HuggingFaceTB/SmolLM2-1.7B-Instruct-GGUF";
const DEFAULT_SAFETENSORS: &str = "HuggingFaceTB/SmolLM2-1.7B-Instruct";

/// Returns the GGUF file for `model`, which is a path or `owner/repo[:variant]`.
pub(super) fn locate(
    model: &str,
    progress: &mut dyn FnMut(Progress),
) -> Result<PathBuf, LoadError> {
    let settings = Settings::from_environment();
    Locator { settings: &settings, progress }.locate(model)
}

struct Locator<'a> {
    settings: &'a Settings,
    progress: &'a mut dyn FnMut(Progress),
}

impl Locator<'_> {
    fn locate(&mut self, model: &str) -> Result<PathBuf, LoadError> {
        let path = Path::new(model);
        // Or a folder of that name, wherever the program is started, would stand in for the default.
        if model != DEFAULT_MODEL && path.exists() {
            return self.on_device(path);
        }
        let Some(name) = HubName::parse(model) else {
            return Err(LoadError::not_found(
                model,
                "there is no such file or folder. Give the path of a GGUF file or a safetensors \
                 folder, or a hub name such as `owner/repo` or `owner/repo:Q8_0`",
            ));
        };
        let fallback = HubName::parse(DEFAULT_SAFETENSORS).filter(|_| model == DEFAULT_MODEL);
        for name in [&name].into_iter().chain(&fallback) {
            if let Some(path) = ModelCache::for_repository(self.settings, name)?.find(name) {
                return Ok(path);
            }
        }
        if self.settings.offline {
            return Err(LoadError::not_found(
                model,
                "it is not in the cache, and HF_HUB_OFFLINE forbids a download. Unset that, or \
                 give the path of a model on this device",
            ));
        }
        match (self.fetch(&name), fallback) {
            (Err(LoadError::Refused { .. }), Some(fallback)) => self.fetch(&fallback),
            (result, _) => result,
        }
    }

    fn on_device(&mut self, path: &Path) -> Result<PathBuf, LoadError> {
        if path.is_file() && path.extension().is_none_or(|extension| extension != "safetensors") {
            return Ok(path.to_owned());
        }
        if path.is_dir()
            && let Some(file) = name::choose(&model_cache::file_names(path), None)
        {
            return Ok(path.join(file));
        }
        if !path.is_file() && !path.join("config.json").is_file() {
            return Err(LoadError::not_found(
                path.display(),
                "it holds neither a config.json with safetensors, nor one GGUF file to prefer. \
                 Give the path of the model's file",
            ));
        }
        let checkpoint = Checkpoint::open(path)?;
        let cache = ModelCache::for_path(self.settings, path)?;
        let file = format!("{}.gguf", checkpoint.fingerprint()?);
        if !cache.path(&file).is_file() {
            let _lock = cache.lock(self.progress)?;
            if !cache.path(&file).is_file() {
                // Whatever else is here was made from an earlier state of the same path.
                cache.remove_models();
                quantize::quantize(&checkpoint, Recipe::Q4KM, &cache.path(&file), self.progress)?;
            }
        }
        Ok(cache.path(&file))
    }

    fn fetch(&mut self, name: &HubName) -> Result<PathBuf, LoadError> {
        let hub = Hub::new(self.settings, name);
        let files = hub.list()?;
        let cache = ModelCache::for_repository(self.settings, name)?;
        let _lock = cache.lock(self.progress)?;
        if let Some(path) = cache.find(name) {
            return Ok(path);
        }

        let names: Vec<_> = files.iter().map(RemoteFile::flat_name).collect();
        let chosen = name::choose(&names, name.variant());
        let has_safetensors =
            checkpoint::WEIGHTS.iter().any(|entry| names.iter().any(|name| name == entry));
        let file = if let Some(file) = files.iter().find(|file| Some(&*file.flat_name()) == chosen)
        {
            download::download(&hub, file, &cache.path(&file.flat_name()), self.progress)?;
            file.flat_name()
        } else if let Some(recipe) = Recipe::named(name.variant()).filter(|_| has_safetensors) {
            self.fetch_and_quantize(&hub, &files, recipe, &cache)?
        } else {
            return Err(name.no_match(&names, has_safetensors));
        };
        if name.variant().is_none() {
            cache.set_default(&file)?;
        }
        Ok(cache.path(&file))
    }

    fn fetch_and_quantize(
        &mut self,
        hub: &Hub<'_>,
        files: &[RemoteFile],
        recipe: Recipe,
        cache: &ModelCache,
    ) -> Result<String, LoadError> {
        let folder = cache.path("safetensors");
        fs::create_dir_all(&folder).map_err(|error| LoadError::write(&folder, error))?;
        let mut fetch = |name: &str| match files.iter().find(|file| file.path == name) {
            Some(file) => download::download(hub, file, &folder.join(name), self.progress),
            None => Ok(()),
        };
        // The small files come first, so an unsupported model is refused before its weights come.
        checkpoint::DESCRIPTIONS.into_iter().try_for_each(&mut fetch)?;
        checkpoint::describe(&folder)?;
        checkpoint::shard_names(&folder)?.iter().try_for_each(|name| fetch(name))?;

        let file = format!("quantized-{}.gguf", recipe.name());
        quantize::quantize(&Checkpoint::open(&folder)?, recipe, &cache.path(&file), self.progress)?;
        // The originals are three times the size and never read again. Leaving them does no harm.
        _ = fs::remove_dir_all(&folder);
        Ok(file)
    }
}
