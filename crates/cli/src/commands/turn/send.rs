//! `countersign send`.

use std::process::ExitCode;

use clap::Args;
use countersign::protocol::{Content, Limits, ThreadId};
use countersign::{BoxError, ChatClient, Command, Error, Journal, Status, Turn};
use countersign_app::{Home, Problem};
use serde_json::Value;

use super::message::MessageArgs;
use super::{Form, List, Runner};
use crate::args::ChatArgs;
use crate::session::{Preload, Settings};
use crate::{input, names, output};

#[derive(Args)]
pub(crate) struct Send {
    #[command(flatten)]
    message: MessageArgs,
    /// A JSON Schema for the answer, as JSON, @FILE or -. Only the value that fits it is printed
    #[arg(long, value_name = "JSON")]
    schema: Option<String>,
    /// Replace the state that is shared with the agent, as JSON, @FILE or -
    #[arg(long, value_name = "JSON")]
    state: Option<String>,
    /// If a question is open, wait behind it instead of declining it. Not with --schema or --state
    #[arg(long, conflicts_with_all = ["schema", "state"])]
    queue: bool,
    /// Print one JSON value
    #[arg(long)]
    pub(super) json: bool,
    #[command(flatten)]
    chat: ChatArgs,
}

impl Runner<'_> {
    pub(super) fn send(&mut self, send: Send) -> Result<ExitCode, BoxError> {
        let thread = self.runtime.block_on(send.chat.thread(self.home))?;
        self.thread = Some(thread.clone());
        let is_new = self.runtime.block_on(names::existing(self.home, Some(&thread))).is_err();
        let sent = self.send_to(&thread, send);
        if let Err(refusal) = &sent
            && is_new
        {
            // The refusal matters more than whatever goes wrong here.
            let _ = self.runtime.block_on(erase_if_empty(self.home, &thread));
            if self.form != Form::Report
                && matches!(refusal.downcast_ref(), Some(Error::InvalidOutput(_)))
            {
                output::note("No thread was made, so give its options again.")?;
            }
        }
        sent
    }

    fn send_to(&mut self, thread: &ThreadId, send: Send) -> Result<ExitCode, BoxError> {
        // A damaged thread is named now, and not after a model has loaded.
        let status = self.read(thread)?.turn().status().clone();
        let waits = send.queue && status == Status::Waiting;
        let preload = if waits { Preload::Servers } else { Preload::All };
        let settings = self.settings(thread.clone(), send.chat.options, preload)?;
        let settings = Settings { record: send.chat.record, ..settings };
        let limits = settings.options.limits();
        let content = send.message.content(&limits)?;
        let schema = send.schema.map(|given| schema(&given, &limits)).transpose()?;
        let state = send.state.map(|given| input::json("--state", &given, &limits)).transpose()?;
        self.expect_output(schema.is_some());
        self.runs_agent = !waits;
        self.list = send.queue.then_some(List::Queue);

        let mut session = self.start(settings)?;
        let chat = session.chat.clone();
        // Holding the thread keeps it from being deleted. But that would also start a call which
        // was just approved from elsewhere, and which this message withdraws.
        if status != Status::Running {
            session.follow(chat.settled())??;
        } else if state.is_some() {
            session.follow(chat.stop())??;
        }
        let result = match send.queue {
            true => session.follow_remembering(enqueue(&chat, content))?,
            false => {
                let command = Command::Send { content, schema };
                session.follow_remembering(with_state(&chat, state, command))?
            }
        };
        if result.is_ok() && input::may_be_waiting() {
            // An error here must not end the process before its tools have.
            let _ = session.screen.problem(input::UNREAD);
        }
        self.finish(session, result)
    }
}

/// A faulty one is refused before a model loads.
fn schema(given: &str, limits: &Limits) -> Result<Value, Problem> {
    let schema = input::json("--schema", given, limits)?;
    let built = jsonschema::options().offline().build(&schema);
    built.map_err(|error| Problem::of(&Error::InvalidSchema(error.to_string())))?;
    Ok(schema)
}

async fn enqueue(chat: &ChatClient, content: Content) -> Result<Turn, Error> {
    chat.enqueue(content).await?;
    chat.settled().await
}

/// If the command is refused, the state is put back.
async fn with_state(
    chat: &ChatClient,
    state: Option<Value>,
    command: Command,
) -> Result<Turn, Error> {
    let Some(state) = state else { return chat.execute(command).await };
    let before = chat.snapshot().await?.state;
    chat.set_state(state).await?;
    let result = chat.execute(command).await;
    if result.as_ref().is_err_and(|refusal| !matches!(refusal, Error::Journal(_))) {
        chat.set_state(before).await?;
    }
    result
}

/// A refused first message may have left options, a state or an answer that was taken back.
async fn erase_if_empty(home: &Home, thread: &ThreadId) -> Result<(), BoxError> {
    names::existing(home, Some(thread)).await?;
    if let Some(_lease) = home.lease(thread).await? {
        let left = home.read(thread).await?.snapshot();
        if left.messages.is_empty() && left.queue.is_empty() {
            home.erase(thread, output::now()).await?;
        }
    }
    Ok(())
}
