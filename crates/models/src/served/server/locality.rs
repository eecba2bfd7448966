//! Whether a server runs a model on this device. Loopback does not show it, since a proxy is there too.

use std::path::Path;

use countersign_io::address;
use serde_json::{Value, json};

use super::Server;
use crate::served::api::Listed;
use crate::served::is_relayed;
use crate::served::refusal::{Answer, Cause};

impl Server {
    /// True only on the server's own word. The request holds nothing of a conversation.
    pub(in crate::served) async fn runs_here(&self, model: &str) -> Answer<bool> {
        let facts = self.api.profile();
        match (facts.capabilities_path, facts.properties_path) {
            _ if !self.is_loopback() || is_relayed(model) => Ok(Ok(false)),
            (Some(path), _) => self.ollama_runs_here(path, model).await,
            (_, Some(path)) => self.llama_server_runs_here(path, model).await,
            _ => Ok(Ok(false)),
        }
    }

    pub(in crate::served) fn is_loopback(&self) -> bool {
        address::is_loopback(&self.url)
    }

    async fn ollama_runs_here(&self, path: &str, model: &str) -> Answer<bool> {
        let shown = match self.look_up(self.url_of(path), Some(json!({ "model": model }))).await? {
            Ok(shown) => shown,
            Err(refusal) => return Ok(Err(refusal)),
        };
        let has = |member: &str| !shown[member].is_null();
        if !["modelfile", "details", "capabilities"].into_iter().any(has)
            || ["remote_host", "remote_model"].into_iter().any(has)
            || lacks_weights(&shown)
        {
            return Ok(Ok(false));
        }
        // Either answer may be the only one that names the other machine.
        let is_relayed = |it: &Listed| it.is_relayed && short_name(&it.name) == short_name(model);
        Ok(self.list().await?.map(|listed| !listed.iter().any(is_relayed)))
    }

    /// A proxy can pass on what llama-server says, but then the file is missing or the name differs.
    async fn llama_server_runs_here(&self, path: &str, model: &str) -> Answer<bool> {
        let mut url = self.url.clone();
        let base = self.url.path().trim_end_matches('/');
        url.set_path(&format!("{}{path}", base.strip_suffix("/v1").unwrap_or(base)));
        let properties = match self.look_up(url, None).await? {
            Ok(properties) => properties,
            Err(refusal) if refusal.cause() == Cause::Busy => return Ok(Err(refusal)),
            Err(_) => return Ok(Ok(false)),
        };
        let file = properties["model_path"].as_str().map(Path::new);
        if !file.is_some_and(|file| file.is_absolute() && file.is_file()) {
            return Ok(Ok(false));
        }
        Ok(self.list().await?.map(|listed| matches!(&listed[..], [only] if only.name == model)))
    }
}

/// Ollama ignores case, and fills in the registry, the namespace and the tag.
fn short_name(name: &str) -> String {
    let name = name.rsplit('/').next().unwrap_or(name).to_lowercase();
    name.trim_end_matches(":latest").to_owned()
}

/// Behind a tunnel, the file that Ollama names is on another machine. One that this account may not
/// look for shows nothing, since Ollama often has an account of its own.
fn lacks_weights(shown: &Value) -> bool {
    let lines = shown["modelfile"].as_str().unwrap_or_default().lines();
    let mut files = lines.filter_map(|line| line.strip_prefix("FROM "));
    files.any(|file| file.contains("sha256-") && matches!(Path::new(file).try_exists(), Ok(false)))
}
