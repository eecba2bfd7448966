//! Setting up a client.

use std::sync::Arc;

use countersign_protocol::{Message, ThreadId};
use futures::channel::mpsc;

use crate::driver::Driver;
use crate::gate::Gate;
use crate::ids::Ids;
use crate::thread::Config;
use crate::{BoxFuture, ChatClient, Connection, Error, Host, Journal, MemoryJournal, Tool};

const DEFAULT_RUN_LIMIT: u32 = 25;

/// The settings of a [`ChatClient`].
#[must_use]
pub struct ChatBuilder {
    connection: Arc<dyn Connection>,
    journal: Arc<dyn Journal>,
    thread: Option<ThreadId>,
    tools: Vec<Tool>,
    instructions: Option<String>,
    messages: Vec<Message>,
    run_limit: u32,
    concurrent_tools: bool,
}

impl ChatBuilder {
    pub(crate) fn new(connection: impl Connection) -> Self {
        Self {
            connection: Arc::new(connection),
            journal: Arc::new(MemoryJournal::new()),
            thread: None,
            tools: Vec::new(),
            instructions: None,
            messages: Vec::new(),
            run_limit: DEFAULT_RUN_LIMIT,
            concurrent_tools: false,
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

    /// Puts a system message in front of every request.
    pub fn instructions(mut self, text: impl Into<String>) -> Self {
        self.instructions = Some(text.into());
        self
    }

    /// Starts from these messages, unless the journal already holds the thread. No call in them is
    /// ever run; one without a result is answered "outcome unknown".
    pub fn messages(mut self, messages: impl IntoIterator<Item = Message>) -> Self {
        self.messages.extend(messages);
        self
    }

    /// Keeps the thread in `journal` under this id, and takes it up where it was left. The default
    /// is a new thread in a [`MemoryJournal`] of its own.
    pub fn thread(mut self, id: impl Into<ThreadId>, journal: impl Journal) -> Self {
        self.thread = Some(id.into());
        self.journal = Arc::new(journal);
        self
    }

    /// How many runs one turn may take before it fails. The default is 25, and the least is 1.
    pub fn run_limit(mut self, runs: u32) -> Self {
        self.run_limit = runs.max(1);
        self
    }

    /// Starts each call as soon as it is allowed, without waiting for those before it. The results
    /// still go to the model in call order.
    pub fn concurrent_tools(mut self, concurrent: bool) -> Self {
        self.concurrent_tools = concurrent;
        self
    }

    /// Spawns the client's driver on the current tokio runtime, which needs its timer enabled.
    ///
    /// # Errors
    /// A tool is invalid, or there is no runtime.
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
    /// A tool is invalid.
    pub fn build_with(
        self,
        host: impl Host,
    ) -> Result<(ChatClient, BoxFuture<'static, ()>), Error> {
        let config = Config {
            id: self
                .thread
                .unwrap_or_else(|| Ids::new(host.random()).next(0)),
            gate: Gate::new(self.tools)?,
            instructions: self.instructions,
            first_messages: self.messages,
            run_limit: self.run_limit,
            concurrent_tools: self.concurrent_tools,
        };
        let driver = Driver::new(config, self.connection, self.journal, Arc::new(host));
        let (requests, received) = mpsc::unbounded();
        Ok((ChatClient { requests }, Box::pin(driver.run(received))))
    }
}
