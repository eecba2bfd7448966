//! Setting up a client.

use std::sync::Arc;
use std::time::Duration;

use countersign_protocol::{Context, Limits, Message, Stages, ThreadId};
use futures::channel::mpsc;
use serde_json::Value;

use crate::calls::gate::Gate;
use crate::depth::check_depth;
use crate::driver::{Driver, PolicySource, Setup};
use crate::ids::Ids;
use crate::thread::Config;
use crate::{
    BoxError, BoxFuture, ChatClient, Connection, Error, Grant, Host, Journal, MemoryJournal,
    Policy, Shareable, Tool, Toolbox,
};

/// The settings of a [`ChatClient`].
#[must_use]
pub struct ChatBuilder {
    connection: Arc<dyn Connection>,
    /// Absent until the application names a thread.
    stored: Option<(ThreadId, Arc<dyn Journal>)>,
    tools: Vec<Tool>,
    toolboxes: Vec<Toolbox>,
    policy: PolicySource,
    /// Its id and gate are filled in when the client is built.
    config: Config,
}

impl ChatBuilder {
    pub(crate) fn new(connection: impl Connection) -> Self {
        Self {
            connection: Arc::new(connection),
            stored: None,
            tools: Vec::new(),
            toolboxes: Vec::new(),
            policy: PolicySource::new(|| Ok(Policy::default())),
            config: Config::new("".into()),
        }
    }

    /// Offers a tool to the model.
    pub fn tool(self, tool: Tool) -> Self {
        self.tools([tool])
    }

    /// Offers several tools to the model.
    pub fn tools(mut self, tools: impl IntoIterator<Item = Tool>) -> Self {
        self.tools.extend(tools);
        self
    }

    /// Also offers these tools, which may change while the client runs.
    pub fn toolbox(mut self, toolbox: Toolbox) -> Self {
        self.toolboxes.push(toolbox);
        self
    }

    /// Judges every local call by these rules, before any grant or default. A client has one
    /// policy, so this replaces any earlier one.
    pub fn policy(self, policy: Policy) -> Self {
        self.policy_from(move || Ok(policy.clone()))
    }

    /// Like [`policy`](Self::policy), for rules that can change. `read` is asked before a call is
    /// judged and before it starts, so it should be quick. While it gives an error, nothing starts:
    /// the turn fails, and keeps its calls for a [retry](ChatClient::retry).
    pub fn policy_from(mut self, read: impl Fn() -> Result<Policy, BoxError> + Shareable) -> Self {
        self.policy = PolicySource::new(read);
        self
    }

    /// Makes an approval count as denied, and a tool's question as dismissed, once it has waited
    /// this long. By default an approval waits forever.
    pub fn expiry(mut self, after: Duration) -> Self {
        self.config.expiry = Some(after);
        self
    }

    /// Who makes this client's decisions, for the [audit](crate::StoredThread::audit).
    pub fn person(mut self, name: impl Into<String>) -> Self {
        self.config.person = Some(name.into());
        self
    }

    /// Puts a system message in front of every request.
    pub fn instructions(mut self, text: impl Into<String>) -> Self {
        self.config.instructions = Some(text.into());
        self
    }

    /// Tells the model how things stand, in front of each of the person's messages. `brief` is asked
    /// as a turn begins, so it should be quick. It gets what the person typed, and the policy, to
    /// leave out what a rule [restricts](Policy::restriction).
    ///
    /// The text is stored with the turn, so later requests begin the same and a model's cache holds.
    /// It is left out if it repeats a recent one. No view shows it, and a client that has no `brief`
    /// sends none of the earlier ones. Do not use it with an agent that restates the messages.
    pub fn briefing(mut self, brief: impl Fn(&str, &Policy) -> Option<String> + Shareable) -> Self {
        self.config.briefing = Some(Arc::new(brief));
        self
    }

    /// Adds a fact that goes to the agent with every request.
    pub fn context(mut self, description: impl Into<String>, value: impl Into<String>) -> Self {
        self.config.context.push(Context::new(description, value));
        self
    }

    /// Data that goes to the agent with every request, and means nothing to the protocol.
    pub fn forwarded_props(mut self, props: Value) -> Self {
        self.config.forwarded_props = props;
        self
    }

    /// Starts from these messages, unless the journal already holds the thread. No call in them is
    /// ever run; one without a result is answered "outcome unknown".
    pub fn messages(mut self, messages: impl IntoIterator<Item = Message>) -> Self {
        self.config.first_messages.extend(messages);
        self
    }

    /// Keeps the thread in `journal` under this id, and restores it if it is there. The default
    /// is a new thread in a [`MemoryJournal`] of its own.
    pub fn thread(mut self, id: impl Into<ThreadId>, journal: impl Journal) -> Self {
        self.stored = Some((id.into(), Arc::new(journal)));
        self
    }

    /// Sets the middleware, dialect and peer version of the pipeline that every stream passes. Its
    /// limits are always the client's [`limits`](Self::limits).
    pub fn stages(mut self, stages: Stages) -> Self {
        self.config.stages = stages;
        self
    }

    /// Sets how much an agent may make the client hold. The limits apply to what arrives, so a
    /// stored thread always opens.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.config.limits = limits;
        self
    }

    /// How many runs one turn may take before it fails. The default is 25, and the least is 1.
    pub fn run_limit(mut self, runs: u32) -> Self {
        self.config.run_limit = runs.max(1);
        self
    }

    /// Starts each call as soon as it is allowed, without waiting for those before it. The results
    /// still go to the model in call order.
    pub fn concurrent_tools(mut self, concurrent: bool) -> Self {
        self.config.concurrent_tools = concurrent;
        self
    }

    /// Spawns the client's driver on the current tokio runtime, which needs its timer enabled.
    ///
    /// # Errors
    /// A tool or a message is invalid, or there is no runtime.
    #[cfg(not(target_family = "wasm"))]
    pub fn build(self) -> Result<ChatClient, Error> {
        let runtime = tokio::runtime::Handle::try_current().map_err(|_| Error::NoDriver)?;
        let (client, driver) = self.build_with(crate::host::TokioHost::new())?;
        runtime.spawn(driver);
        Ok(client)
    }

    /// Gives the client and its driver, a future for the caller to poll. The driver ends when the
    /// last handle is dropped.
    ///
    /// # Errors
    /// A tool or a message is invalid.
    pub fn build_with(
        mut self,
        host: impl Host,
    ) -> Result<(ChatClient, BoxFuture<'static, ()>), Error> {
        let fresh = || (Ids::new(host.random(), 0).next(), Arc::new(MemoryJournal::new()) as _);
        let (id, journal) = self.stored.take().unwrap_or_else(fresh);
        self.start(id, journal, Arc::new(host))
    }

    pub(crate) fn start(
        self,
        id: ThreadId,
        journal: Arc<dyn Journal>,
        host: Arc<dyn Host>,
    ) -> Result<(ChatClient, BoxFuture<'static, ()>), Error> {
        let driver = Driver::new(self.into_setup(id.clone())?, journal, host);
        let (requests, received) = mpsc::unbounded();
        Ok((ChatClient { id, requests }, Box::pin(driver.run(received))))
    }

    pub(crate) fn into_setup(self, id: ThreadId) -> Result<Setup, Error> {
        check_depth(&self.config.first_messages).map_err(Error::InvalidInput)?;
        if id == Grant::THREAD {
            let problem = format!("the id {id} is kept for grants; give the thread another");
            return Err(Error::InvalidInput(problem));
        }
        let gate = Gate::new(self.tools)?;
        let stages = self.config.stages.clone().limits(self.config.limits.clone());
        let config = Arc::new(Config { id, gate, stages, ..self.config });
        Ok(Setup {
            config,
            connection: self.connection,
            toolboxes: self.toolboxes,
            policy: self.policy,
        })
    }
}
