//! Hub names, and which of a repository's GGUF files a name means.

use std::fmt;

use crate::local::LoadError;

/// How the names of files that draft tokens for a model begin.
const DRAFTERS: [&str; 4] = ["mtp-", "eagle3-", "dflash-", "dspark-"];

/// `owner/repo`, or `owner/repo:variant`, where the variant is a quantisation or a file's name.
/// The owner and the repository are safe as parts of a URL and of a path.
pub(super) struct HubName {
    pub(super) owner: String,
    pub(super) repository: String,
    variant: Option<String>,
}

impl HubName {
    pub(super) fn parse(text: &str) -> Option<Self> {
        let (id, variant) = match text.split_once(':') {
            Some((id, variant)) => (id, Some(variant.to_owned())),
            // A mistyped path is not sent to the hub.
            None if text.ends_with(".gguf") || text.ends_with(".safetensors") => return None,
            None => (text, None),
        };
        let (owner, repository) = id.split_once('/')?;
        let valid = |part: &str| {
            part.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '_')
                && part.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
        };
        (valid(owner) && valid(repository) && variant.as_deref() != Some("")).then(|| Self {
            owner: owner.to_owned(),
            repository: repository.to_owned(),
            variant,
        })
    }

    pub(super) fn variant(&self) -> Option<&str> {
        self.variant.as_deref()
    }

    /// The error for a repository in which this name picks none of `files`.
    pub(super) fn no_match(&self, files: &[String], has_safetensors: bool) -> LoadError {
        let mut choices: Vec<_> = models(files).collect();
        if has_safetensors {
            choices.extend(["Q4_K_M", "Q8_0"]);
        }
        if choices.is_empty() {
            let reason = "the repository has no GGUF file and no safetensors. Choose another";
            return LoadError::not_found(self, reason);
        }
        let Self { owner, repository, .. } = self;
        let choices = choices.join(", ");
        let reason = format!(
            "no one file matches. Write `{owner}/{repository}:` followed by one of {choices}"
        );
        LoadError::not_found(self, reason)
    }
}

impl fmt::Display for HubName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.owner, self.repository)?;
        self.variant.iter().try_for_each(|variant| write!(f, ":{variant}"))
    }
}

/// The one GGUF file that `variant` names. With no variant: Q4_K_M, else Q8_0, which have the
/// fastest kernels, else the only file.
pub(super) fn choose<'a>(files: &'a [String], variant: Option<&str>) -> Option<&'a str> {
    let Some(variant) = variant else {
        let preferred = ["Q4_K_M", "Q8_0"].iter().find_map(|variant| choose(files, Some(variant)));
        return preferred.or_else(|| only(models(files)));
    };
    let variant = flatten(variant).to_lowercase();
    only(models(files).filter(|file| {
        let file = file.to_lowercase();
        let before = file.strip_suffix(&format!("{variant}.gguf"));
        file == variant
            || before.is_some_and(|text| text.is_empty() || text.ends_with(['-', '.', '_']))
    }))
}

/// A repository's path as a single file name, which cannot lead out of the cache.
pub(super) fn flatten(path: &str) -> String {
    path.replace(['/', '\\', ':'], "--")
}

fn models(files: &[String]) -> impl Iterator<Item = &str> {
    files.iter().map(String::as_str).filter(|file| file.ends_with(".gguf") && !is_companion(file))
}

/// Whether `file` only comes with a model: an image encoder, a head that drafts tokens, or the
/// importance matrix for quantising it. A model's own name may tell of the last two.
fn is_companion(file: &str) -> bool {
    let file = file.to_lowercase();
    let is_quantisation = |word: &str| {
        let bits = word.trim_start_matches('i').strip_prefix('q');
        bits.is_some_and(|bits| bits.starts_with(|c: char| c.is_ascii_digit()))
    };
    file.contains("mmproj")
        || DRAFTERS.iter().any(|it| file.starts_with(it) || file.contains(&format!("--{it}")))
        || file.contains("imatrix") && !file.split(['-', '.', '_']).any(is_quantisation)
}

fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}
