//! The options that say who answers, and what of them a thread may remember.

use std::io;
use std::ops::Not;
use std::path::{self, Path, PathBuf};
use std::sync::{Arc, OnceLock};

use clap::Args;
use countersign::protocol::Limits;
use serde::{Deserialize, Serialize};

use crate::servers::ServerOptions;

#[derive(Args, Serialize, Deserialize, Clone, Default)]
#[serde(default)]
#[command(next_help_heading = "Who answers")]
pub(crate) struct SourceOptions {
    #[arg(long, value_name = "NAME|PATH")]
    #[arg(help = format!(
        "The server's model, or else one to run in process: a Hugging Face name, a GGUF file or a \
         folder of safetensors [default: {}]", countersign_models::DEFAULT_MODEL
    ))]
    pub(super) model: Option<String>,
    #[command(flatten)]
    pub(crate) server: ServerOptions,
    /// An AG-UI endpoint, in place of a model. A bearer token is read from COUNTERSIGN_AGENT_TOKEN
    #[arg(long, value_name = "URL", conflicts_with_all = ["model", "ServerOptions"])]
    pub(super) agent: Option<String>,
    /// A header for the agent. It is never stored
    #[arg(long, value_name = "NAME: VALUE", requires = "agent")]
    #[serde(skip)]
    pub(super) header: Vec<String>,
    /// Ask the agent for protobuf
    #[arg(long, requires = "agent")]
    pub(super) protobuf: bool,
    /// A recording whose runs are played in turn, in place of a model
    #[arg(long, value_name = "FILE", conflicts_with_all = ["model", "agent", "ServerOptions"])]
    pub(crate) replay: Option<PathBuf>,
    /// How many of the thread's runs came from elsewhere.
    #[arg(skip)]
    pub(crate) runs_before_replay: Option<usize>,
    /// The agent or server was given headers or credentials, which these options lack.
    #[arg(skip)]
    pub(super) withheld: bool,
    /// The server has shown that it runs the model itself, so files were read without a question.
    #[arg(skip)]
    #[serde(skip_serializing_if = "Not::not")]
    pub(super) ran_here: bool,
    /// What the server has told this process about that.
    #[arg(skip)]
    #[serde(skip)]
    pub(super) runs_here: Arc<OnceLock<bool>>,
    /// From `--limit`.
    #[arg(skip)]
    #[serde(skip)]
    pub(crate) limits: Limits,
}

impl SourceOptions {
    /// Whether these name someone else, to whom none of the stored options apply.
    pub(crate) fn replaces(&self, stored: &Self) -> bool {
        match self.without_secrets().place() {
            None => self.model.is_some() && (stored.agent.is_some() || stored.replay.is_some()),
            place => place != stored.without_secrets().place(),
        }
    }

    /// These options as a thread stores them.
    pub(crate) fn without_secrets(&self) -> Self {
        let mut kept = Self { header: Vec::new(), ..self.clone() };
        kept.withheld |= !self.header.is_empty();
        if let Some(url) = kept.agent.as_mut().or(kept.server.url_mut()) {
            kept.withheld |= countersign_io::address::strip_credentials(url);
        }
        kept.ran_here |= self.runs_here.get() == Some(&true);
        kept
    }

    pub(crate) fn keep_secrets_of(&mut self, given: Self) {
        let names_a_place = given.agent.is_some() || given.server.url().is_some();
        // Whoever names a model or a server again means it as it is now.
        self.ran_here &= !names_a_place && given.model.is_none();
        if names_a_place {
            (self.header, self.withheld) = (given.header, false);
        }
    }

    /// A server's model is a name, even if a file here has that name too.
    pub(crate) fn make_model_absolute(&mut self, stored: &Self) -> io::Result<()> {
        let is_served = self.server.url().or(stored.server.url()).is_some();
        if let Some(model) = self.model.as_mut().filter(|it| !is_served && Path::new(it).exists())
            && let Some(path) = path::absolute(&model)?.to_str()
        {
            *model = path.to_owned();
        }
        Ok(())
    }

    fn place(&self) -> Option<String> {
        let replay = || Some(self.replay.as_ref()?.display().to_string());
        self.server.url().map(String::from).or(self.agent.clone()).or_else(replay)
    }
}
