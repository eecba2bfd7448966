//! The variables that Hugging Face's own clients honour.

use std::env;
use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use ureq::Proxy;

pub(super) struct Settings {
    /// Absent if the user has no home folder and names no other.
    pub(super) cache: Option<PathBuf>,
    pub(super) endpoint: String,
    pub(super) token: Option<String>,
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
        let path = |name| variable(name).filter(|value| !value.is_empty()).map(PathBuf::from);
        let text = |name| path(name).map(|value| value.to_string_lossy().trim().to_owned());
        let hf_home = path("HF_HOME").or_else(|| {
            Some(
                path("XDG_CACHE_HOME")
                    .or(home.map(|home| home.join(".cache")))?
                    .join("huggingface"),
            )
        });
        let endpoint = text("HF_ENDPOINT").unwrap_or_else(|| "https://huggingface.co".to_owned());
        let seconds =
            text("HF_HUB_DOWNLOAD_TIMEOUT").and_then(|seconds| seconds.parse::<u32>().ok());
        Self {
            cache: hf_home.map(|folder| folder.join("countersign")),
            endpoint: endpoint.trim_end_matches('/').to_owned(),
            token: text("HF_TOKEN"),
            offline: text("HF_HUB_OFFLINE")
                .is_some_and(|value| matches!(&*value.to_lowercase(), "1" | "true" | "yes" | "on")),
            patience: Duration::from_secs(
                seconds.filter(|&seconds| seconds > 0).unwrap_or(30).into(),
            ),
            proxy: None,
        }
    }
}
