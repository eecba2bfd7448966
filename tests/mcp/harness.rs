//! Running servers, and a chat whose agent calls whatever the test names.

use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use countersign::protocol::{Content, Limits, Message, RunAgentInput, RunWriter};
use countersign::{
    BoxStream, CallResult, ChatClient, Decision, Grant, Interrupt, InterruptKind, MemoryJournal,
    Outcome, Part, Policy, Scope, Turn, Update,
};
use countersign_mcp::{Config, ServerConfig, Servers};
use futures::{FutureExt, StreamExt};
use serde_json::{Value, json};

use crate::stage::Stage;

pub(crate) struct Chat {
    pub(crate) servers: Servers,
    pub(crate) client: ChatClient,
    journal: MemoryJournal,
    last_input: Arc<Mutex<Option<RunAgentInput>>>,
}

impl Chat {
    pub(crate) async fn start(stage: &Stage, servers: Value) -> Self {
        Self::with_policy(stage, servers, "").await
    }

    pub(crate) async fn with_policy(stage: &Stage, servers: Value, policy: &str) -> Self {
        Self::open(&stage.config(&servers), policy, MemoryJournal::new()).await
    }

    pub(crate) async fn with_limits(stage: &Stage, servers: Value, limits: Limits) -> Self {
        let config = load(&stage.config(&servers)).limits(limits);
        Self::on(&config, "", MemoryJournal::new()).await
    }

    pub(crate) async fn from_file(path: &Path) -> Self {
        Self::open(path, "", MemoryJournal::new()).await
    }

    /// The same thread and grants, with new servers and a new client.
    pub(crate) async fn restart(self, stage: &Stage, servers: Value) -> Self {
        let Self { servers: old, client, journal, .. } = self;
        drop(client);
        old.shutdown().await;
        Self::open(&stage.config(&servers), "", journal).await
    }

    async fn open(path: &Path, policy: &str, journal: MemoryJournal) -> Self {
        Self::on(&load(path), policy, journal).await
    }

    pub(crate) async fn on(config: &Config, policy: &str, journal: MemoryJournal) -> Self {
        let servers = Servers::start(config, &["read_file"]).await;
        let last_input = Arc::new(Mutex::new(None));
        let client = Self::client(&servers, policy, &journal, last_input.clone());
        Self { servers, client, journal, last_input }
    }

    /// Another thread on the same servers, whose calls need no approval.
    pub(crate) fn another_client(&self) -> ChatClient {
        let policy = "[[rule]]\ntool = 's/*'\ndecision = 'allow'";
        Self::client(&self.servers, policy, &MemoryJournal::new(), Arc::default())
    }

    fn client(
        servers: &Servers,
        policy: &str,
        journal: &MemoryJournal,
        seen: Arc<Mutex<Option<RunAgentInput>>>,
    ) -> ChatClient {
        let agent = move |input: RunAgentInput, _| {
            let mut run = RunWriter::new(&input);
            match input.messages.last().unwrap() {
                Message::Tool(_) => run.text("ok"),
                order => {
                    let (tool, arguments): (String, Value) =
                        serde_json::from_str(&order.text()).unwrap();
                    run.call(format!("c{}", input.messages.len()), &tool, &arguments).unwrap();
                }
            }
            *seen.lock().unwrap() = Some(input);
            futures::stream::iter(run.finish())
        };
        ChatClient::builder(agent)
            .thread("t", journal.clone())
            .policy(Policy::from_toml(policy).unwrap())
            .toolbox(servers.toolbox())
            .build()
            .unwrap()
    }

    pub(crate) async fn propose(&self, tool: &str, arguments: Value) -> Turn {
        self.client.send(json!([tool, arguments]).to_string()).await.unwrap()
    }

    /// Proposes a call, which must ask, and approves it.
    pub(crate) async fn approved(&self, tool: &str, arguments: Value) -> Turn {
        let turn = self.propose(tool, arguments).await;
        assert_eq!(question(&turn).kind(), InterruptKind::ToolApproval);
        self.decide(&turn, Decision::approve()).await
    }

    pub(crate) async fn decide(&self, turn: &Turn, decision: Decision) -> Turn {
        self.client.resolve(question(turn).id(), decision).await.unwrap()
    }

    /// Allows a tool for good, which runs it once.
    pub(crate) async fn grant(&self, tool: &str, arguments: Value) -> Turn {
        let turn = self.propose(tool, arguments).await;
        self.decide(&turn, Decision::approve().always(Scope::everywhere())).await
    }

    /// The target that a grant for this tool stores.
    pub(crate) async fn granted_target(&self, tool: &str) -> String {
        self.grant(tool, json!({})).await;
        let grants = Grant::list(&self.journal).await.unwrap();
        grants.last().unwrap().target().unwrap().to_owned()
    }

    pub(crate) fn names(&self) -> Vec<String> {
        self.servers.toolbox().tools().iter().map(|tool| tool.definition().name.clone()).collect()
    }

    /// Each server's name and state, as in `s: ready`.
    pub(crate) fn states(&self) -> Vec<String> {
        let statuses = self.servers.statuses().into_iter();
        statuses.map(|status| format!("{}: {}", status.name, status.state.name())).collect()
    }

    pub(crate) fn reports(&self) -> Vec<String> {
        self.servers.take_reports().iter().map(ToString::to_string).collect()
    }

    pub(crate) fn only_report(&self) -> String {
        let [report] = self.reports().try_into().unwrap();
        report
    }

    /// The last request that the model got.
    pub(crate) fn input(&self) -> RunAgentInput {
        self.last_input.lock().unwrap().clone().unwrap()
    }
}

impl Stage {
    /// The value that says the same as a program's entry.
    pub(crate) fn value(&self, name: &str, entry: &Value) -> ServerConfig {
        let args = entry["args"].as_array().unwrap().iter().map(|arg| arg.as_str().unwrap());
        let patience = Duration::from_secs(entry["startupTimeout"].as_u64().unwrap());
        ServerConfig::command(name, "node").args(args).cwd(self.path("")).startup_timeout(patience)
    }
}

/// Keeps the key beside the file, and not in the account's own folder.
pub(crate) fn load(path: &Path) -> Config {
    Config::load(path).unwrap().key_file(path.with_file_name("mcp.key"))
}

#[track_caller]
pub(crate) fn question(turn: &Turn) -> &Interrupt {
    turn.interrupts().first().unwrap_or_else(|| panic!("nothing is asked: {turn:#?}"))
}

/// What the model is told of the turn's call, which must have this outcome.
#[track_caller]
pub(crate) fn result(turn: &Turn, outcome: Outcome) -> &str {
    let call = turn.calls().last().unwrap();
    assert_eq!(call.outcome, Some(outcome), "{turn:#?}");
    call.result.as_deref().unwrap()
}

#[track_caller]
pub(crate) fn assert_holds(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in {text:?}");
}

/// The progress among the updates that have arrived.
pub(crate) fn progress(updates: &mut BoxStream<Update>) -> Vec<String> {
    let arrived = std::iter::from_fn(|| updates.next().now_or_never()?);
    arrived
        .filter_map(|update| match update {
            Update::Progress { text, .. } => Some(text),
            _ => None,
        })
        .collect()
}

/// Moves the clock on. It cannot stay paused, since it would then skip ahead while a server works.
pub(crate) async fn let_pass(seconds: u64) {
    tokio::time::pause();
    tokio::time::advance(Duration::from_secs(seconds)).await;
    tokio::time::resume();
}

/// The latest result, as the agent got it.
pub(crate) fn given(chat: &Chat) -> Content {
    match chat.input().messages.pop() {
        Some(Message::Tool(result)) => result.content,
        other => panic!("the last message is no result: {other:?}"),
    }
}

/// The latest result, as the view has it.
pub(crate) async fn shown(chat: &Chat) -> Content {
    let parts = chat.client.snapshot().await.unwrap().parts;
    let result = parts.into_iter().rev().find_map(|part| match part {
        Part::Call(call) => call.result,
        _ => None,
    });
    match result {
        Some(CallResult::Done { content }) => content,
        other => panic!("the last call is not done: {other:?}"),
    }
}
