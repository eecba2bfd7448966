//! The parts that run in a process of their own: this program again, with the engine chosen.

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use countersign::BoxError;
use countersign_models::{KvCache, LocalModel};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::{approval, card, memory, regenerate, throughput};

const VARIABLE: &str = "COUNTERSIGN_BENCH_ROLE";
/// Room for the long conversation and what comes before it, so that no turn is left out.
const CONTEXT: usize = 8192;

#[derive(Serialize, Deserialize)]
pub(crate) enum Role {
    Rates,
    Card,
    Propose,
    /// Goes on from what `Propose` saved, after a call with these arguments.
    Approve(String),
    Memory,
    Regenerate,
}

pub(crate) struct Cast<'a> {
    pub(crate) engine: &'a str,
    pub(crate) model: &'a Path,
    pub(crate) folder: &'a Path,
}

impl Cast<'_> {
    pub(crate) fn run<T: DeserializeOwned>(&self, role: Role) -> Result<T, BoxError> {
        let output = Command::new(env::current_exe()?)
            .env(VARIABLE, json!([role, self.model, self.folder]).to_string())
            .env("COUNTERSIGN_ENGINE", self.engine)
            .stderr(Stdio::inherit())
            .output()?;
        serde_json::from_slice(&output.stdout).map_err(|_| "a part of the benchmark failed".into())
    }
}

/// Plays the role that this process was given, and returns whether it had one.
pub(crate) fn play() -> Result<bool, BoxError> {
    let Ok(given) = env::var(VARIABLE) else { return Ok(false) };
    let (role, model, folder): (Role, String, PathBuf) = serde_json::from_str(&given)?;
    let plain = LocalModel::load(&model, |_| {})?.context_size(CONTEXT);
    let saving = plain.clone().kv_cache(KvCache::new(&folder), &"bench".into());
    let result =
        tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
            Ok::<_, BoxError>(match role {
                Role::Rates => json!(throughput::measure(&plain).await?),
                Role::Card => json!(card::measure(plain).await?),
                Role::Propose => json!(approval::measure(&saving, &folder).await?),
                Role::Approve(arguments) => {
                    json!(approval::first_token(&saving, &arguments).await?)
                }
                Role::Regenerate => json!(regenerate::measure(plain).await?),
                Role::Memory => json!(memory::peak(plain).await?),
            })
        })?;
    println!("{result}");
    Ok(true)
}
