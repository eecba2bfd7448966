//! Whether a model could answer now. Nothing here loads one, or sends it a prompt.

use std::path::PathBuf;
use std::time::Duration;

use countersign_models::Server;
#[cfg(feature = "local")]
use countersign_models::{DEFAULT_MODEL, LocalModel};

use super::Source;
use super::served::Served;
use crate::options::Options;
use crate::parse;
use crate::problem::Problem;

/// Ollama is only a suggestion, so it may not hold up a first run for long.
const OLLAMA_TIMEOUT: Duration = Duration::from_secs(3);

/// What is known of the model that some options name, before it is used.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Readiness {
    /// It runs in this process.
    #[non_exhaustive]
    InProcess {
        /// Its file, unless that must first be downloaded or quantised.
        file: Option<PathBuf>,
        /// For the person: the engine, and the CPU instructions that it uses.
        engine: String,
    },
    /// Its server answers.
    #[non_exhaustive]
    Served {
        /// Whether the model takes tools, if the server says.
        takes_tools: Option<bool>,
    },
    /// It is an agent, which cannot be asked anything without starting a run.
    Agent,
    /// It is a recording that can be played.
    Recording,
}

impl Readiness {
    /// Looks in the model cache, or asks the model's server.
    ///
    /// # Errors
    /// The model is not to be found, or its server does not answer.
    pub async fn of(options: &Options) -> Result<Self, Problem> {
        let options = options.clone().checked()?;
        let (opened, source) = (Source::open(&options)?, &options.source);
        if source.agent.is_some() {
            return Ok(Self::Agent);
        }
        if let Some(Served { model, .. }) = Served::of(source, options.limits())? {
            let takes_tools = model.takes_tools().await.map_err(Problem::cannot_start)?;
            return Ok(Self::Served { takes_tools });
        }
        #[cfg(feature = "local")]
        if source.replay.is_none() {
            let name = source.model.as_deref().unwrap_or(DEFAULT_MODEL);
            let file = LocalModel::cached(name).map_err(Problem::cannot_start)?;
            return Ok(Self::InProcess {
                file,
                engine: LocalModel::engine().map_err(Problem::cannot_start)?,
            });
        }
        opened.connection().map(|_| Self::Recording)
    }
}

/// The name of a model that takes tools and that Ollama runs on this device, if there is one. It
/// can spare a person a download. An `OLLAMA_HOST` that is not on loopback is not contacted.
pub async fn ollama_model() -> Option<String> {
    let url = parse::ollama_url(parse::OLLAMA_HOST).ok()?;
    url.parse().ok().filter(countersign_io::address::is_loopback)?;
    let server = Server::ollama(&url).ok()?;
    let search = async {
        for name in server.models().await.ok()? {
            let model = server.model(&name);
            if matches!(model.takes_tools().await, Ok(Some(true))) && model.is_local().await {
                return Some(name);
            }
        }
        None
    };
    tokio::time::timeout(OLLAMA_TIMEOUT, search).await.ok()?
}
