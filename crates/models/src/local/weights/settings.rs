//! The variables that Hugging Face's own clients honour.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;
use std::{env, fs};

use ureq::Proxy;

pub(super) struct Settings {
    /// Our own. Absent if the user has no home folder and names no other.
    pub(super) cache: Option<PathBuf>,
    /// The one that Hugging Face's clients share.
    pub(super) hub_cache: Option<PathBuf>,
    pub(super) endpoint: String,
    pub(super) token: Option<String>,
    /// Where `hf auth login` saves a token.
    pub(super) token_file: Option<PathBuf>,
    pub(super) offline: bool,
    /// How long the hub may be silent.
    pub(super) patience: Duration,
    pub(super) proxy: Option<Proxy>,
}

impl Settings {
    pub(super) fn from_environment() -> Self {
        let settings = Self::from_variables(&|name| env::var_os(name), env::home_dir());
        Self { proxy: Proxy::try_from_env(), ..settings }
    }

    pub(super) fn from_variables(
        variable: &dyn Fn(&str) -> Option<OsString>,
        home: Option<PathBuf>,
    ) -> Self {
        let given = |name| variable(name).filter(|value| !value.is_empty());
        let text = |name| given(name).map(|value| value.to_string_lossy().trim().to_owned());
        let is_on = |name| {
            text(name).map(|value| matches!(&*value.to_lowercase(), "1" | "true" | "yes" | "on"))
        };
        // No shell expands the `~` of a value from a Dockerfile or an `.env` file.
        let path = |name| {
            let path = PathBuf::from(given(name)?);
            let in_home =
                path.strip_prefix("~").ok().and_then(|rest| Some(home.as_ref()?.join(rest)));
            Some(in_home.unwrap_or(path))
        };
        let caches = || path("XDG_CACHE_HOME").or_else(|| Some(home.as_ref()?.join(".cache")));
        let hf_home = path("HF_HOME").or_else(|| Some(caches()?.join("huggingface")));
        let token_file = path("HF_TOKEN_PATH").or_else(|| Some(hf_home.as_ref()?.join("token")));
        let hub_cache = path("HF_HUB_CACHE").or_else(|| path("HUGGINGFACE_HUB_CACHE"));
        let endpoint = text("HF_ENDPOINT").unwrap_or_else(|| "https://huggingface.co".to_owned());
        let seconds =
            text("HF_HUB_DOWNLOAD_TIMEOUT").and_then(|seconds| seconds.parse::<u32>().ok());
        Self {
            hub_cache: hub_cache.or_else(|| Some(hf_home.as_ref()?.join("hub"))),
            cache: hf_home.map(|folder| folder.join("countersign")),
            endpoint: endpoint.trim_end_matches('/').to_owned(),
            token: text("HF_TOKEN").or_else(|| text("HUGGING_FACE_HUB_TOKEN")),
            token_file: token_file.filter(|_| is_on("HF_HUB_DISABLE_IMPLICIT_TOKEN") != Some(true)),
            offline: is_on("HF_HUB_OFFLINE").or_else(|| is_on("TRANSFORMERS_OFFLINE"))
                == Some(true),
            patience: Duration::from_secs(
                seconds.filter(|&seconds| seconds > 0).unwrap_or(30).into(),
            ),
            proxy: None,
        }
    }

    pub(super) fn saved_token(&self) -> Option<String> {
        let saved = fs::read_to_string(self.token_file.as_ref()?).ok()?;
        Some(saved.trim().to_owned()).filter(|token| !token.is_empty())
    }
}
