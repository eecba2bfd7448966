//! The options that say who answers.

use std::ops::Not;
use std::path::{self, Path, PathBuf};

use clap::Args;
use countersign_io::address;
use serde::{Deserialize, Serialize};
use url::Url;

use super::ServerOptions;

/// Who answers: a model on a server, an agent, a recording, or else a model in this process.
#[derive(Args, Serialize, Deserialize, Clone, Default, PartialEq)]
#[serde(default, deny_unknown_fields)]
#[command(about = None, long_about = None, next_help_heading = "Who answers")]
#[non_exhaustive]
pub struct SourceOptions {
    /// The server's model, or else one to run in this process: a Hugging Face name, a GGUF file or
    /// a folder of safetensors.
    #[arg(long, value_name = "NAME|PATH")]
    #[cfg_attr(feature = "local", arg(help = format!(
        "The server's model, or else one to run in process: a Hugging Face name, a GGUF file or a \
         folder of safetensors [default: {}]", countersign_models::DEFAULT_MODEL
    )))]
    pub model: Option<String>,
    /// The model's server, and how the model is tuned.
    #[command(flatten)]
    pub server: ServerOptions,
    /// An AG-UI endpoint, in place of a model. A bearer token is read from COUNTERSIGN_AGENT_TOKEN.
    #[arg(long, value_name = "URL", conflicts_with_all = ["model", "ServerOptions"])]
    pub agent: Option<String>,
    /// Headers for the agent, each as "Name: value". They are never stored.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[arg(long, value_name = "NAME: VALUE", requires = "agent")]
    pub header: Vec<String>,
    /// Ask the agent for protobuf.
    #[arg(long, requires = "agent")]
    pub protobuf: bool,
    /// A recording whose runs are played in turn, in place of a model.
    #[arg(long, value_name = "FILE", conflicts_with_all = ["model", "agent", "ServerOptions"])]
    pub replay: Option<PathBuf>,
    /// How many of the thread's runs came before it was given the recording.
    #[arg(skip)]
    pub(crate) runs_before_replay: Option<usize>,
    /// The agent or server was given headers or credentials, which these options lack.
    #[arg(skip)]
    pub(crate) withheld: bool,
    /// The server has shown that it runs the model itself, so files are read without a question.
    #[serde(skip_serializing_if = "Not::not")]
    #[arg(skip)]
    pub(crate) ran_here: bool,
}

impl SourceOptions {
    /// Where prompts go, as a question names it. `None` if they are known to stay on this device,
    /// which is never so for an agent, since it may call any model.
    pub(crate) fn destination(&self) -> Option<String> {
        let server = self.server.url().filter(|_| !self.ran_here);
        let url = Url::parse(self.agent.as_deref().or(server)?).ok()?;
        let origin = url.origin().ascii_serialization();
        if self.agent.is_some() || !address::is_loopback(&url) {
            return Some(origin);
        }
        // Behind one proxy, each name may stand for another company.
        let model = self.model.as_deref().unwrap_or("a model");
        Some(format!("{model} (through {origin}, and not known to run on this device)"))
    }

    /// Whether these name someone else, to whom none of the options of `base` apply.
    pub(super) fn replaces(&self, base: &Self) -> bool {
        match self.location() {
            None => self.model.is_some() && (base.agent.is_some() || base.replay.is_some()),
            location => location != base.location(),
        }
    }

    pub(super) fn over(self, base: Self) -> Self {
        let names_a_url = self.agent.is_some() || self.server.url().is_some();
        Self {
            // Whoever names a model or a server again means it as it is now.
            ran_here: base.ran_here && !names_a_url && self.model.is_none(),
            withheld: if names_a_url { self.withheld } else { base.withheld },
            header: if names_a_url { self.header } else { base.header },
            model: self.model.or(base.model),
            server: self.server.over(base.server),
            agent: self.agent.or(base.agent),
            protobuf: self.protobuf || base.protobuf,
            replay: self.replay.or(base.replay),
            runs_before_replay: self.runs_before_replay.or(base.runs_before_replay),
        }
    }

    pub(super) fn without_secrets(&self) -> Self {
        let mut kept = Self { header: Vec::new(), ..self.clone() };
        kept.withheld |= !self.header.is_empty();
        let ServerOptions { openai, ollama, .. } = &mut kept.server;
        for url in [&mut kept.agent, openai, ollama].into_iter().flatten() {
            kept.withheld |= address::strip_credentials(url);
        }
        kept
    }

    /// A server's model is a name, even if a file here has that name too.
    pub(super) fn with_absolute_model(mut self, base: &Self) -> Self {
        let is_served = self.server.url().or(base.server.url()).is_some();
        let file = self.model.as_ref().filter(|it| !is_served && Path::new(it).exists());
        let absolute = file.and_then(|file| Some(path::absolute(file).ok()?.to_str()?.to_owned()));
        self.model = absolute.or(self.model);
        self
    }

    pub(super) fn check(&mut self) -> Result<(), String> {
        let is_served = self.server.url().is_some();
        let named = [
            ("--agent", self.agent.is_some()),
            ("--replay", self.replay.is_some()),
            ("--openai", self.server.openai.is_some()),
            ("--ollama", self.server.ollama.is_some()),
            ("--model", self.model.is_some() && !is_served),
        ];
        let mut named = named.into_iter().filter_map(|(name, is_given)| is_given.then_some(name));
        if let (Some(one), Some(other)) = (named.next(), named.next()) {
            return Err(format!("{one} cannot be used with {other}; leave one of them out"));
        }
        if self.agent.is_none() && (self.protobuf || !self.header.is_empty()) {
            return Err("--protobuf and --header need --agent".into());
        }
        self.server.check()
    }

    /// The URL or file, as it is stored.
    fn location(&self) -> Option<String> {
        let Self { server, agent, replay, .. } = self.without_secrets();
        let replay = replay.map(|path| path.display().to_string());
        server.openai.or(server.ollama).or(agent).or(replay)
    }
}
