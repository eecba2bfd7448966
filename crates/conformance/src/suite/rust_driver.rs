//! The driver of Countersign's own client.

mod settings;

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use countersign::protocol::{Event, Message};
use countersign::{
    BoxError, BoxFuture, BoxStream, ChatClient, Connection, Decision, Error, Interrupt,
    MemoryJournal, Scope, SimulatedClock, Snapshot, Turn, Update,
};
use futures::{FutureExt, StreamExt};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::task::JoinSet;

use super::lines::{Command, Hello, Observation, OpenPrompt, PROTOCOL, Refusal, Setup};
use super::scenario::{Action, Status};
use super::{Driver, Scenario};
use settings::Executions;

type Connect = dyn Fn(&str, bool) -> Result<Arc<dyn Connection>, BoxError> + Send + Sync;

/// Drives a [`ChatClient`] on a simulated clock. On a runtime with one thread, what it reports
/// does not depend on timing.
pub struct RustDriver {
    connect: Box<Connect>,
    world: World,
    client: Option<Running>,
}

/// What outlasts a restart.
#[derive(Default)]
struct World {
    journal: MemoryJournal,
    clock: SimulatedClock,
    executions: Executions,
    events: Vec<Value>,
    errors: Vec<String>,
    warnings: Vec<String>,
}

struct Running {
    chat: ChatClient,
    /// Aborting it ends the client as a crash would.
    task: JoinSet<()>,
    updates: BoxStream<Update>,
    /// The latest command, while it is under way.
    command: Option<BoxFuture<'static, Result<Turn, Error>>>,
    refused: Option<Refusal>,
}

impl RustDriver {
    /// `connect` gets the agent's URL, and whether to ask for protobuf.
    pub fn new<C: Connection>(
        connect: impl Fn(&str, bool) -> Result<C, BoxError> + Send + Sync + 'static,
    ) -> Self {
        let connect = move |url: &str, protobuf: bool| {
            connect(url, protobuf).map(|made| Arc::new(made) as Arc<dyn Connection>)
        };
        Self { connect: Box::new(connect), world: World::default(), client: None }
    }

    async fn obey(&mut self, command: Command) -> Result<Observation, BoxError> {
        if matches!(command, Command::Open(_)) {
            self.world = World::default();
        }
        if let Command::Open(setup) | Command::Restart(setup) = &command {
            self.open(setup).await?;
        }
        let client = self.client.as_mut().ok_or("the first command must be `open`")?;
        if let Command::Act(action) = command {
            if let Action::Wait { ms } = action {
                self.world.clock.advance(Duration::from_millis(ms));
            }
            let command = translate(action, &client.chat.snapshot().await?)?;
            let chat = client.chat.clone();
            client.command = Some(Box::pin(async move { chat.execute(command).await }));
            client.refused = None;
        }
        client.observe(&mut self.world).await
    }

    async fn open(&mut self, setup: &Setup) -> Result<(), BoxError> {
        if let Some(mut earlier) = self.client.take() {
            earlier.task.shutdown().await;
        }
        let World { journal, clock, executions, warnings, .. } = &mut self.world;
        let connection = (self.connect)(&setup.url, setup.client.protobuf)?;
        let builder = settings::builder(&setup.client, connection, executions, warnings)?;
        let builder = builder.thread(setup.thread.as_str(), journal.clone());
        let (chat, work) = builder.build_with(clock.clone())?;
        let (mut task, updates) = (JoinSet::new(), chat.updates());
        task.spawn(work);
        self.client = Some(Running { chat, task, updates, command: None, refused: None });
        Ok(())
    }
}

impl Driver for RustDriver {
    fn start(&mut self) -> BoxFuture<'_, Result<String, BoxError>> {
        let used = Scenario::built_in().into_iter().flat_map(|scenario| scenario.features());
        let features = used.chain(["history", "peerVersion"]).map(str::to_owned).collect();
        Box::pin(std::future::ready(Ok(json!(Hello { protocol: PROTOCOL, features }).to_string())))
    }

    fn exchange(&mut self, line: String) -> BoxFuture<'_, Result<String, BoxError>> {
        Box::pin(
            async move { Ok(json!(self.obey(serde_json::from_str(&line)?).await?).to_string()) },
        )
    }
}

impl fmt::Debug for RustDriver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RustDriver").finish_non_exhaustive()
    }
}

impl Running {
    async fn observe(&mut self, world: &mut World) -> Result<Observation, BoxError> {
        // Requests are served in order: the snapshot follows the command, and any refusal of it.
        self.poll_command();
        let Snapshot { turn, queue, messages, state, .. } = self.chat.snapshot().await?;
        self.poll_command();
        while let Some(Some(update)) = self.updates.next().now_or_never() {
            world.note(update);
        }
        Ok(Observation {
            status: Status::deserialize(json!(turn.status().name()))?,
            prompts: turn.interrupts().iter().map(prompt).collect(),
            executions: world.executions.all(),
            refused: self.refused.clone(),
            queue: queue.iter().map(|queued| queued.content.text().into_owned()).collect(),
            messages: messages.iter().map(|message| json!(message)).collect(),
            state: Some(state),
            events: Some(world.events.clone()),
            errors: world.errors.clone(),
            warnings: world.warnings.clone(),
        })
    }

    fn poll_command(&mut self) {
        if let Some(result) = self.command.as_mut().and_then(FutureExt::now_or_never) {
            self.command = None;
            self.refused = result.err().map(|error| Refusal::Coded(error.code().to_owned()));
        }
    }
}

impl World {
    fn note(&mut self, update: Update) {
        match update {
            Update::Event(event) => {
                self.events.push(json!(event));
                if let Event::RunError(error) = event {
                    self.errors.push(error.message);
                }
            }
            Update::Status(countersign::Status::Failed(why)) => self.errors.push(why.to_string()),
            Update::Warning(warning) => self.warnings.push(warning.to_string()),
            _ => {}
        }
    }
}

fn prompt(asked: &Interrupt) -> OpenPrompt {
    OpenPrompt {
        id: asked.id().to_string(),
        kind: json!(asked.kind()).as_str().unwrap_or_default().to_owned(),
        tool: asked.tool().map(str::to_owned),
        arguments: asked.arguments().cloned(),
        remote: asked.is_remote(),
        grantable: asked.is_grantable(),
    }
}

fn translate(action: Action<String>, thread: &Snapshot) -> Result<countersign::Command, BoxError> {
    use countersign::Command;
    Ok(match action {
        Action::Send { text } => Command::Send { content: text.into(), schema: None },
        Action::Regenerate => Command::Regenerate { message: None },
        Action::Rewrite { message, text } => {
            let mut own = thread.messages.iter().filter(|it| matches!(it, Message::User(_)));
            let message = own.nth(message).ok_or("there is no such message")?.id().clone();
            Command::Edit { message, content: text.into() }
        }
        Action::Switch { branch } => Command::SwitchBranch { branch },
        Action::Enqueue { text } => Command::Enqueue { content: text.into() },
        Action::Withdraw { message } => {
            let queued = thread.queue.get(message).ok_or("no such message is queued")?;
            Command::Withdraw { message: queued.id.clone() }
        }
        Action::Stop => Command::Stop {},
        Action::Retry => Command::Retry {},
        Action::Wait { .. } => Command::Settled {},
        Action::Together { decisions } => {
            let decisions = decisions.into_iter().map(|one| decision(one).map(Into::into));
            Command::SubmitAll { decisions: decisions.collect::<Result<_, _>>()? }
        }
        one => Command::SubmitAll { decisions: vec![decision(one)?.into()] },
    })
}

fn decision(action: Action<String>) -> Result<(String, Decision), BoxError> {
    Ok(match action {
        Action::Approve { prompt, always: None } => (prompt, Decision::approve()),
        Action::Approve { prompt, always: Some(always) } => {
            let scope = if always.for_good { Scope::everywhere() } else { Scope::thread() };
            let scope = if always.exact_arguments { scope.exact_arguments() } else { scope };
            let scope = match always.condition {
                Some(condition) => scope.only(serde_json::from_value(json!(condition))?),
                None => scope,
            };
            (prompt, Decision::approve().always(scope))
        }
        Action::Edit { prompt, arguments } => (prompt, Decision::edit(arguments)),
        Action::Deny { prompt, reason } => (prompt, Decision::deny(reason)),
        Action::Cancel { prompt } => (prompt, Decision::cancel()),
        Action::Answer { prompt, value } => (prompt, Decision::answer(value)),
        _ => return Err("only decisions go together".into()),
    })
}
