//! Who answers: a model in this process or on a server, a remote agent, or a recording.

mod deferred;
mod locality;
mod options;

use std::sync::{Arc, OnceLock};
use std::{env, fs};

use countersign::protocol::{RunAgentInput, ThreadId};
use countersign::{BoxError, Bridge, Cancellation, Connection, Replay, StoredThread};
use countersign_http::{RemoteAgent, RemoteAgentBuilder};
use countersign_models::{DEFAULT_MODEL, KvCache, LocalModel};
use countersign_sqlite::SqliteJournal;
use futures::channel::oneshot;

use crate::loading::LoadingBar;
use crate::problem::Problem;
use crate::servers::Served;
use deferred::Deferred;
pub(crate) use options::SourceOptions;

const TOKEN_VARIABLE: &str = "COUNTERSIGN_AGENT_TOKEN";

/// Where a model in this process keeps what it has read, and for which thread.
type Saved = (KvCache, ThreadId);

pub(crate) struct Source {
    pub(crate) connection: Arc<dyn Connection>,
    /// For the person, and never with a credential in it.
    pub(crate) label: String,
    /// Set once a model in this process has been loaded.
    pub(crate) model: Arc<OnceLock<LocalModel>>,
}

impl Source {
    pub(crate) fn open(options: &SourceOptions, saved: Option<Saved>) -> Result<Self, BoxError> {
        if let Some(source) = Self::outside(options)? {
            return Ok(source);
        }
        let mut bar = LoadingBar::default();
        let name = options.model.as_deref().unwrap_or(DEFAULT_MODEL);
        let mut model = options.server.tune(LocalModel::load(name, |it| bar.show(&it))?);
        if let Some((cache, thread)) = saved {
            model = model.kv_cache(cache, &thread);
        }
        Ok(Self {
            connection: Arc::new(Bridge::new(model.clone())),
            label: format!("{}, on this device", model.name()),
            model: Arc::new(model.into()),
        })
    }

    /// Like [`open`](Self::open), but a model in this process is loaded only once a run needs it.
    pub(crate) fn open_lazily(
        options: &SourceOptions,
        saved: Option<Saved>,
    ) -> Result<Self, BoxError> {
        if let Some(source) = Self::outside(options)? {
            return Ok(source);
        }
        let (options, model) = (options.clone(), Arc::<OnceLock<_>>::default());
        let slot = Arc::clone(&model);
        let load = async move {
            // The runtime would wait for a blocking task of its own, even after Ctrl-C.
            let (sender, loaded) = oneshot::channel();
            std::thread::spawn(move || sender.send(Self::open(&options, saved)).is_ok());
            let source = loaded.await??;
            let _ = source.model.get().map(|model| slot.set(model.clone()));
            Ok(source.connection)
        };
        Ok(Self { model, ..Self::new(Deferred::new(load), "a model on this device".into()) })
    }

    /// Makes a recording go on from the run that the thread has reached.
    pub(crate) fn for_thread(
        self,
        options: &SourceOptions,
        store: &SqliteJournal,
        thread: &ThreadId,
    ) -> Self {
        if options.replay.is_none() {
            return self;
        }
        let (store, thread, recording) = (store.clone(), thread.clone(), self.connection);
        let first = options.runs_before_replay.unwrap_or(0);
        let wind_on = async move {
            // The run that is starting is in the journal already.
            let runs = StoredThread::read(&store, &thread, crate::home::now()).await?.runs();
            for _ in first + 1..runs {
                let input = RunAgentInput::new(&thread, "played", Vec::new());
                drop(recording.connect(input, Cancellation::new().0));
            }
            Ok(recording)
        };
        Self::new(Deferred::new(wind_on), self.label)
    }

    /// Where prompts go, unless they are known to stay on this device. It may ask a model's server
    /// on loopback. An agent never counts as local, since it may call any model.
    pub(crate) fn elsewhere(options: &SourceOptions) -> Result<Option<String>, BoxError> {
        if let Some(url) = &options.agent {
            RemoteAgent::new(url)?;
        }
        Ok(if options.server_runs_here()? { None } else { options.place_outside() })
    }

    fn new(connection: impl Connection, label: String) -> Self {
        Self { connection: Arc::new(connection), label, model: Arc::default() }
    }

    /// Anyone but a model in this process. None of them is sent a prompt yet.
    fn outside(options: &SourceOptions) -> Result<Option<Self>, BoxError> {
        if let Some(url) = &options.agent {
            return Self::agent(url, options).map(Some);
        }
        if let Some(path) = &options.replay {
            let replay = fs::read(path).map_err(BoxError::from);
            let replay = replay.and_then(|bytes| Replay::with_limits(bytes, &options.limits));
            let replay =
                replay.map_err(|error| format!("cannot play {}: {error}", path.display()))?;
            return Ok(Some(Self::new(replay, format!("the recording {}", path.display()))));
        }
        if let Some(url) = options.server.url().filter(|_| options.withheld) {
            let message = format!(
                "this thread's server, {url}, has what may be a token in its path, which is never \
                 stored; give --openai or --ollama again, with the whole URL"
            );
            return Err(Problem::new("credentials-needed", message).into());
        }
        let served = options.server.served(options.model.as_deref(), &options.limits)?;
        let Some(Served { mut model, label }) = served else { return Ok(None) };
        if options.server_runs_here()? {
            model = model.local_only();
        }
        Ok(Some(Self::new(Bridge::new(model), label)))
    }

    fn agent(url: &str, options: &SourceOptions) -> Result<Self, BoxError> {
        if options.withheld {
            let message = format!(
                "this thread's agent, {url}, had a header, or a URL with a password, a query or \
                 what may be a token, which are never stored; give --agent again, with them"
            );
            return Err(Problem::new("credentials-needed", message).into());
        }
        let agent = agent_with_credentials(url, &options.header)?.protobuf(options.protobuf);
        let agent = agent.limits(options.limits.clone()).build()?;
        let machine = if agent.is_loopback() { "this" } else { "another" };
        Ok(Self::new(agent, format!("whichever the agent on {machine} machine uses")))
    }
}

/// The agent at `url`, with each `--header`, and the environment's token if there is one.
pub(crate) fn agent_with_credentials(
    url: &str,
    headers: &[String],
) -> Result<RemoteAgentBuilder, BoxError> {
    let mut agent = RemoteAgent::builder(url);
    for header in headers {
        let (name, value) =
            header.split_once(':').ok_or("a --header has no colon; write it as \"Name: value\"")?;
        agent = agent.header(name.trim(), value.trim());
    }
    if env::var_os(TOKEN_VARIABLE).is_some() {
        agent = agent.token_from_env(TOKEN_VARIABLE);
    }
    Ok(agent)
}
