//! Who answers: a model in this process, a remote agent, or a recording.

use std::sync::Arc;
use std::{env, fs};

use countersign::{BoxError, Bridge, Connection, Replay};
use countersign_http::RemoteAgent;
use countersign_models::LocalModel;

use crate::cli::SourceOptions;
use crate::loading::LoadingBar;

const TOKEN_VARIABLE: &str = "COUNTERSIGN_AGENT_TOKEN";

pub(crate) struct Source {
    pub(crate) connection: Arc<dyn Connection>,
    /// For the person, and never with a credential in it.
    pub(crate) label: String,
    /// Whether what is sent to it stays on this machine.
    pub(crate) is_local: bool,
    pub(crate) model: Option<LocalModel>,
}

impl Source {
    pub(crate) fn open(options: &SourceOptions) -> Result<Self, BoxError> {
        if let Some(url) = &options.agent {
            return Self::agent(url, options);
        }
        if let Some(path) = &options.replay {
            let replay = fs::read(path).map_err(BoxError::from).and_then(Replay::new);
            let replay =
                replay.map_err(|error| format!("cannot play {}: {error}", path.display()))?;
            let label = format!("the recording {}", path.display());
            return Ok(Self { connection: Arc::new(replay), label, is_local: true, model: None });
        }
        let mut bar = LoadingBar::default();
        let mut model = LocalModel::load(&options.model, |progress| bar.show(&progress))?;
        if let Some(tokens) = options.context_size {
            model = model.context_size(tokens);
        }
        Ok(Self {
            connection: Arc::new(Bridge::new(model.clone())),
            label: format!("{}, on this device", model.name()),
            is_local: true,
            model: Some(model),
        })
    }

    fn agent(url: &str, options: &SourceOptions) -> Result<Self, BoxError> {
        let mut agent = RemoteAgent::builder(url).protobuf(options.protobuf);
        for header in &options.header {
            let (name, value) = header
                .split_once(':')
                .ok_or("a --header has no colon; write it as \"Name: value\"")?;
            agent = agent.header(name.trim(), value.trim());
        }
        if env::var_os(TOKEN_VARIABLE).is_some() {
            agent = agent.token_from_env(TOKEN_VARIABLE);
        }
        let agent = agent.build()?;
        let is_local = agent.is_loopback();
        let label =
            if is_local { "an agent on this machine" } else { "an agent on another machine" };
        Ok(Self { connection: Arc::new(agent), label: label.into(), is_local, model: None })
    }
}
