//! Who answers: a model in this process or on a server, a remote agent, or a recording.

mod deferred;
#[cfg(feature = "local")]
mod local;
mod readiness;
mod served;

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use std::{env, fs};

use countersign::protocol::Limits;
use countersign::{BoxError, Bridge, Connection, Replay};
use countersign_http::{RemoteAgent, RemoteAgentBuilder};

use crate::options::{Options, SourceOptions};
use crate::problem::Problem;
pub(crate) use deferred::Deferred;
#[cfg(feature = "local")]
pub(crate) use local::{LazyModel, detached};
pub use readiness::{Readiness, ollama_model};
use served::Served;

const TOKEN_VARIABLE: &str = "COUNTERSIGN_AGENT_TOKEN";
/// A server that has not said by then where its model runs counts as running it elsewhere.
const LOCATE_TIMEOUT: Duration = Duration::from_secs(10);

/// The model, agent or recording of an [`Assistant`](crate::Assistant).
pub struct Source {
    kind: Kind,
    label: String,
}

enum Kind {
    Remote(Arc<dyn Connection>),
    /// The application's own.
    Given {
        connection: Arc<dyn Connection>,
        is_elsewhere: bool,
    },
    Recording(PathBuf, Limits),
    #[cfg(feature = "local")]
    Local(Arc<LazyModel>),
}

impl Source {
    /// The source alone, with no tools or store, as for serving it. Nothing is loaded or contacted.
    pub fn open(options: &Options) -> Result<Self, Problem> {
        let options = options.clone().checked()?;
        let (source, limits) = (&options.source, options.limits());
        if source.withheld {
            return Err(credentials_needed(source));
        }
        if let Some(url) = &source.agent {
            let agent = remote_agent(url, &source.header)?.protobuf(source.protobuf);
            let agent = agent.limits(limits).build().map_err(Problem::cannot_start)?;
            let machine = if agent.is_loopback() { "this" } else { "another" };
            let label = format!("whichever the agent on {machine} machine uses");
            return Ok(Self { kind: Kind::Remote(Arc::new(agent)), label });
        }
        if let Some(path) = &source.replay {
            return Ok(Self::recording(path, limits));
        }
        let Some(Served { model, label }) = Served::of(source, limits)? else {
            return Self::local(source);
        };
        let model = if source.ran_here { model.local_only() } else { model };
        Ok(Self { kind: Kind::Remote(Arc::new(Bridge::new(model))), label })
    }

    /// `options` have been checked.
    pub(crate) fn on_device(options: &Options) -> Result<Self, Problem> {
        let source = &options.source;
        if source.agent.is_some() || source.server.url().is_some() {
            return Err(Problem::cannot_start(
                "this build has no HTTP client, so it cannot reach a server or an agent; give it a \
                 connection of your own, or build it with one",
            ));
        }
        if let Some(path) = &source.replay {
            return Ok(Self::recording(path, options.limits()));
        }
        served::refuse_server_options(&source.server)?;
        Self::local(source)
    }

    fn recording(path: &Path, limits: Limits) -> Self {
        let label = format!("the recording {}", path.display());
        Self { kind: Kind::Recording(path.into(), limits), label }
    }

    pub(crate) fn of(connection: Arc<dyn Connection>, destination: Option<&str>) -> Self {
        let label = connection.model().unwrap_or_else(|| "the application's own".into());
        Self { kind: Kind::Given { connection, is_elsewhere: destination.is_some() }, label }
    }

    /// Whether prompts leave the device, though the options name no server.
    pub(crate) fn is_elsewhere(&self) -> bool {
        matches!(self.kind, Kind::Given { is_elsewhere: true, .. })
    }

    /// For the person, such as "qwen3 on Ollama at `http://127.0.0.1:11434`". It holds no credential.
    pub fn label(&self) -> &str {
        &self.label
    }

    /// A connection to it. A recording is read now, and plays from its start.
    pub fn connection(&self) -> Result<Arc<dyn Connection>, Problem> {
        match &self.kind {
            Kind::Remote(connection) | Kind::Given { connection, .. } => Ok(connection.clone()),
            Kind::Recording(path, limits) => {
                let mut bytes = Vec::new();
                let read = fs::File::open(path).and_then(|file| {
                    countersign_io::text::transcoded(file).read_to_end(&mut bytes)
                });
                let replay =
                    read.map_err(BoxError::from).and_then(|_| Replay::with_limits(bytes, limits));
                Ok(Arc::new(replay.map_err(|error| {
                    Problem::cannot_start(format!("cannot play {}: {error}", path.display()))
                })?))
            }
            #[cfg(feature = "local")]
            Kind::Local(model) => Ok(model.connection(None)),
        }
    }
}

/// The AG-UI endpoint at `url`, with these headers, each as `Name: value`, and with the bearer token
/// in `COUNTERSIGN_AGENT_TOKEN` if that is set.
pub fn remote_agent(url: &str, headers: &[String]) -> Result<RemoteAgentBuilder, Problem> {
    let mut agent = RemoteAgent::builder(url);
    for header in headers {
        let (name, value) = header.split_once(':').ok_or_else(|| {
            Problem::cannot_start("a --header has no colon; write it as \"Name: value\"")
        })?;
        agent = agent.header(name.trim(), value.trim());
    }
    if env::var_os(TOKEN_VARIABLE).is_some() {
        agent = agent.token_from_env(TOKEN_VARIABLE);
    }
    Ok(agent)
}

/// Finds out whether prompts stay on this device, by asking a model's server on loopback. A server
/// that has shown it before is not asked, since the model then checks before each request.
pub(crate) async fn locate(mut options: Options) -> Result<Options, BoxError> {
    let (limits, source) = (options.limits(), &mut options.source);
    // A URL that cannot be read must not pass for this device.
    if let Some(url) = &source.agent {
        RemoteAgent::new(url)?;
    }
    if !source.ran_here
        && !source.withheld
        && let Some(served) = Served::of(source, limits)?
    {
        let answer = tokio::time::timeout(LOCATE_TIMEOUT, served.model.is_local()).await;
        source.ran_here = answer.unwrap_or(false);
    }
    Ok(options)
}

fn credentials_needed(source: &SourceOptions) -> Problem {
    let message = match (&source.agent, source.server.url().unwrap_or_default()) {
        (Some(url), _) => format!(
            "this thread's agent, {url}, had a header, or a URL with a password, a query or what \
             may be a token, which are never stored; give --agent again, with them"
        ),
        (None, url) => format!(
            "this thread's server, {url}, has what may be a token in its path, which is never \
             stored; give --openai or --ollama again, with the whole URL"
        ),
    };
    Problem::new("credentials-needed", message)
}

/// Calls a builder's method if its option is set.
fn with<M, T>(model: M, value: Option<T>, set: fn(M, T) -> M) -> M {
    match value {
        Some(value) => set(model, value),
        None => model,
    }
}
