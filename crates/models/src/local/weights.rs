//! From a model's name or path to a GGUF file on this device.

mod checkpoint;
mod config;
mod download;
mod hub;
mod hub_cache;
mod model_cache;
mod name;
mod needs;
mod quantize;
mod repository;
mod settings;
#[cfg(test)]
mod tests;
#[cfg(test)]
pub(super) mod tiny;
mod tokenizer;

use std::path::{Path, PathBuf};

use super::{LoadError, Progress};
use checkpoint::Checkpoint;
use model_cache::ModelCache;
use name::HubName;
use quantize::Recipe;
use repository::Repository;
use settings::Settings;

/// The model to use when none is named: SmolLM3-3B as a Q4_K_M file, about 1.9 GB. Where the hub
/// refuses that file, it is made from the publisher's safetensors.
pub const DEFAULT_MODEL: &str = "ggml-org/SmolLM3-3B-GGUF";

/// The default and the earlier default, each with the safetensors that it can be made from.
const FALLBACKS: [(&str, &str); 2] = [
    (DEFAULT_MODEL, "HuggingFaceTB/SmolLM3-3B"),
    ("HuggingFaceTB/SmolLM2-1.7B-Instruct-GGUF", "HuggingFaceTB/SmolLM2-1.7B-Instruct"),
];

/// Returns the GGUF file for `model`, which is a path or `owner/repo[:variant]`.
pub(super) fn locate(
    model: &str,
    progress: &mut dyn FnMut(Progress),
) -> Result<PathBuf, LoadError> {
    let settings = Settings::from_environment();
    Locator { settings: &settings, progress }.locate(model)
}

/// The file that [`locate`] would give with nothing to download or quantise.
pub(super) fn cached(model: &str) -> Result<Option<PathBuf>, LoadError> {
    let settings = Settings::from_environment();
    let found = Locator { settings: &settings, progress: &mut drop }.find(model)?;
    Ok(if let Found::File(path) = found { Some(path) } else { None })
}

/// What a name or a path leads to, before anything is fetched or made.
#[allow(clippy::large_enum_variant, reason = "there is one for each load")]
enum Found {
    File(PathBuf),
    /// Safetensors on this device, and where they are to be quantised.
    Safetensors(Checkpoint, ModelCache, PathBuf),
    /// A repository, and the one to use if the hub refuses it.
    Hub(Repository, Option<Repository>),
}

struct Locator<'a> {
    settings: &'a Settings,
    progress: &'a mut dyn FnMut(Progress),
}

impl Locator<'_> {
    fn locate(&mut self, model: &str) -> Result<PathBuf, LoadError> {
        match self.find(model)? {
            Found::File(path) => Ok(path),
            Found::Safetensors(checkpoint, cache, path) => {
                let _lock = cache.lock(self.progress)?;
                if !path.is_file() {
                    // Whatever else is here was made from an earlier state of the same path.
                    cache.remove_models();
                    quantize::quantize(&checkpoint, Recipe::Q4KM, &path, self.progress)?;
                }
                Ok(path)
            }
            Found::Hub(repository, fallback) => self.fetch(model, repository, fallback),
        }
    }

    fn find(&self, model: &str) -> Result<Found, LoadError> {
        let path = Path::new(model);
        let fallback = FALLBACKS.iter().find(|(name, _)| *name == model);
        // Or a folder of that name, wherever the program is started, would stand in for the default.
        if fallback.is_none() && path.exists() {
            return self.on_device(path);
        }
        let Some(name) = HubName::parse(model) else {
            return Err(LoadError::not_found(
                model,
                "there is no such file or folder. Give the path of a GGUF file or a safetensors \
                 folder, or a hub name such as `owner/repo` or `owner/repo:Q8_0`",
            ));
        };
        let repository = Repository::new(self.settings, name)?;
        let fallback = fallback.and_then(|(_, name)| HubName::parse(name));
        let fallback = fallback.map(|name| Repository::new(self.settings, name)).transpose()?;
        let cached = [&repository]
            .into_iter()
            .chain(&fallback)
            .find_map(|it| it.find(self.settings.offline));
        Ok(cached.map_or(Found::Hub(repository, fallback), Found::File))
    }

    fn fetch(
        &mut self,
        model: &str,
        repository: Repository,
        fallback: Option<Repository>,
    ) -> Result<PathBuf, LoadError> {
        for repository in [&repository].into_iter().chain(&fallback) {
            if let Some(path) = repository.quantize_cached(self.progress)? {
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
        match (repository.fetch(self.settings, self.progress), fallback) {
            (Err(LoadError::Refused { .. } | LoadError::Gated { .. }), Some(fallback)) => {
                fallback.fetch(self.settings, self.progress)
            }
            (result, _) => result,
        }
    }

    fn on_device(&self, path: &Path) -> Result<Found, LoadError> {
        if path.is_file() && path.extension().is_none_or(|extension| extension != "safetensors") {
            return Ok(Found::File(path.to_owned()));
        }
        if path.is_dir()
            && let Some(file) = name::choose(&model_cache::file_names(path), None)
        {
            return Ok(Found::File(path.join(file)));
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
        let file = cache.path(&format!("{}.gguf", checkpoint.fingerprint()?));
        Ok(if file.is_file() {
            Found::File(file)
        } else {
            Found::Safetensors(checkpoint, cache, file)
        })
    }
}
