//! One source and one toolset, for any number of threads.

#[cfg(feature = "local")]
mod kv_cache;
mod reopen;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use countersign::protocol::{RunAgentInput, ThreadId};
use countersign::{BoxError, Cancellation, ChatBuilder, ChatClient, Connection, Threads};

use crate::expiry::Expiry;
use crate::home::Home;
use crate::options::{Dialect, Options, SourceOptions};
use crate::problem::Problem;
use crate::source::{self, Deferred, Source};
use crate::toolset::Toolset;

/// The model, tools and policy that [`Options`] name, ready to serve the threads of a [`Home`].
///
/// A clone is cheap. All clones and all their threads share one copy of the model and one set of
/// MCP servers, which end when the last of them is dropped.
#[derive(Clone)]
pub struct Assistant(Arc<Parts>);

struct Parts {
    home: Home,
    given: Options,
    /// `given`, with what the model's server has since shown.
    options: Options,
    source: Source,
    toolset: Toolset,
}

impl Assistant {
    /// Reads the files that `options` name, and starts their MCP servers. A model in this process
    /// is loaded when a run first needs it, unless its [`source`](Self::source) is told to sooner.
    ///
    /// Of `config.toml`, only the policy counts here; [`Home::with_defaults`] adds the rest.
    pub async fn load(home: &Home, options: Options) -> Result<Self, Problem> {
        let assistant = Self::open(home, options).await?;
        assistant.toolset().start_servers().await;
        Ok(assistant)
    }

    /// Like [`load`](Self::load), but leaves the servers to [`Toolset::start_servers`].
    pub async fn open(home: &Home, options: Options) -> Result<Self, Problem> {
        let given = options.checked()?.with_absolute_paths()?;
        given.check_has_props()?;
        let options = source::locate(given.clone()).await?;
        let toolset = Toolset::new(home, &options, options.source.destination().as_deref())?;
        let source = Source::open(&options)?;
        Ok(Self(Arc::new(Parts { home: home.clone(), given, options, source, toolset })))
    }

    /// Like [`open`](Self::open), but it refuses a server or an agent. A program that opens no
    /// assistant in another way links no HTTP client for them.
    pub fn on_device(home: &Home, options: Options) -> Result<Self, Problem> {
        let given = options.checked()?.with_absolute_paths()?;
        given.check_has_props()?;
        let (source, options) = (Source::on_device(&given)?, given.clone());
        let toolset = Toolset::new(home, &given, None)?;
        Ok(Self(Arc::new(Parts { home: home.clone(), given, options, source, toolset })))
    }

    /// Like [`open`](Self::open), for a model or an agent of your own. `options` name no source.
    ///
    /// `destination` says where prompts go, in words for the person who is asked before a file is
    /// read. Give `None` only if they stay on this device.
    pub fn with_connection(
        home: &Home,
        options: Options,
        connection: impl Connection,
        destination: Option<&str>,
    ) -> Result<Self, Problem> {
        let given = options.checked()?.with_absolute_paths()?;
        given.check_has_props()?;
        if given.source != SourceOptions::default() {
            let message = "the application has its own model or agent; leave `source` out";
            return Err(Problem::new("invalid-options", message));
        }
        let toolset = Toolset::new(home, &given, destination)?;
        let (source, options) = (Source::of(Arc::new(connection), destination), given.clone());
        Ok(Self(Arc::new(Parts { home: home.clone(), given, options, source, toolset })))
    }

    /// All the threads of its home, each with this assistant. Deleting one also deletes what the
    /// model has saved of it.
    pub fn threads(&self) -> Result<Threads, Problem> {
        let assistant = self.clone();
        let threads = Threads::new(self.home().clone(), move |thread| assistant.builder(thread));
        threads.map_err(|error| Problem::of(&error))
    }

    /// The settings of a client for `thread`. Add your own tools or the person's name, and build it.
    /// The future borrows nothing, so `move |thread| assistant.builder(thread)` can open any thread.
    pub fn builder(
        &self,
        thread: ThreadId,
    ) -> impl Future<Output = Result<ChatBuilder, BoxError>> + Send + use<> {
        let assistant = self.clone();
        async move { Ok(assistant.builder_with(&thread, assistant.connection(&thread)?)) }
    }

    /// Like [`builder`](Self::builder), for the thread's [`connection`](Self::connection) in a
    /// wrapper such as [`Recorder`](countersign::Recorder). Whether reading asks, and whether the model
    /// is told the folder's names, still go by where the options say that prompts go.
    pub fn builder_with(&self, thread: &ThreadId, connection: impl Connection) -> ChatBuilder {
        let (Parts { home, options, toolset, .. }, assistant) = (&*self.0, self.clone());
        let mut builder = ChatClient::builder(connection)
            .thread(thread, home.store().clone())
            .tools(toolset.file_tools().to_vec())
            .toolbox(toolset.servers().toolbox())
            .policy_from(move || assistant.toolset().current_policy())
            .limits(options.limits())
            .stages(options.dialect.map(Dialect::stages).unwrap_or_default());
        if options.source.destination().is_none() && !self.source().is_elsewhere() {
            let assistant = self.clone();
            builder = builder
                .briefing(move |request, policy| assistant.toolset().overview(request, policy));
        }
        if let Some(text) = &options.system {
            builder = builder.instructions(text);
        }
        for fact in options.context.iter().flatten() {
            builder = builder.context(&fact.description, &fact.value);
        }
        if let Some(props) = &options.forwarded_props {
            builder = builder.forwarded_props(props.clone().into());
        }
        if let Some(after) = options.expiry.and_then(Expiry::duration) {
            builder = builder.expiry(after);
        }
        builder
    }

    /// Who answers in `thread`.
    pub fn connection(&self, thread: &ThreadId) -> Result<Arc<dyn Connection>, Problem> {
        #[cfg(feature = "local")]
        if let Some(model) = self.source().local_model() {
            return Ok(model.connection(self.kv_cache().map(|cache| (cache, thread.clone()))));
        }
        let connection = self.source().connection()?;
        Ok(match self.options().source.replay {
            Some(_) => self.skip_played_runs(connection, thread.clone()),
            None => connection,
        })
    }

    /// The home that keeps its threads.
    pub fn home(&self) -> &Home {
        &self.0.home
    }

    /// Its options, with absolute paths.
    pub fn options(&self) -> &Options {
        &self.0.options
    }

    /// Its model, agent or recording.
    pub fn source(&self) -> &Source {
        &self.0.source
    }

    /// Its tools and policy.
    pub fn toolset(&self) -> &Toolset {
        &self.0.toolset
    }

    pub(crate) fn given_options(&self) -> &Options {
        &self.0.given
    }

    /// Makes a recording go on from the run that the thread has reached.
    fn skip_played_runs(
        &self,
        recording: Arc<dyn Connection>,
        thread: ThreadId,
    ) -> Arc<dyn Connection> {
        let first = self.options().source.runs_before_replay.unwrap_or(0);
        let home = self.home().clone();
        Arc::new(Deferred::new(None, move || {
            let (home, thread, recording) = (home.clone(), thread.clone(), recording.clone());
            async move {
                // The run that is starting is in the journal already.
                for _ in first.saturating_add(1)..home.read(&thread).await?.runs() {
                    let input = RunAgentInput::new(&thread, "played", Vec::new());
                    drop(recording.connect(input, Cancellation::new().0));
                }
                Ok(recording)
            }
        }))
    }
}
