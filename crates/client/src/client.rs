//! The application's handle to a thread.

use countersign_protocol::{Content, InterruptId, Message, MessageId, ThreadId};
use futures::channel::{mpsc, oneshot};
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::driver::{Closing, Reply, Request, Subscriber};
use crate::{
    BoxStream, ChatBuilder, Command, Connection, Decision, Error, Snapshot, Submission,
    Subscription, Turn, Update,
};

/// A cheap handle to one thread. Clone it to answer or stop from another task.
///
/// Each command returns once the thread is no longer running. Dropping a command's future does not
/// stop the turn; [`stop`](Self::stop) does. Dropping the last handle cancels what is running, and
/// leaves open questions in the journal. So a tool should not own a handle to its own thread.
///
/// Any command can fail with [`Error::Journal`], [`Error::InUse`] or [`Error::NoDriver`].
#[derive(Debug, Clone)]
pub struct ChatClient {
    pub(crate) id: ThreadId,
    pub(crate) requests: mpsc::UnboundedSender<Request>,
}

impl ChatClient {
    /// Starts building a client. To chat with a [`Model`](crate::Model), wrap it in a
    /// [`Bridge`](crate::Bridge).
    pub fn builder(connection: impl Connection) -> ChatBuilder {
        ChatBuilder::new(connection)
    }

    /// The thread that it drives.
    pub fn thread_id(&self) -> &ThreadId {
        &self.id
    }

    /// Sends the person's message. Any question that is waiting is declined first, and no call
    /// that has not started will run, even if it was approved.
    ///
    /// # Errors
    /// [`Error::Busy`] if a turn is running. [`enqueue`](Self::enqueue) waits instead.
    pub async fn send(&self, content: impl Into<Content>) -> Result<Turn, Error> {
        self.execute(Command::Send { content: content.into(), schema: None }).await
    }

    /// Like [`send`](Self::send), for an answer that fits a JSON Schema. Once the turn is complete,
    /// which may take decisions, the validated value is its [`output`](Turn::output).
    ///
    /// # Errors
    /// [`Error::InvalidSchema`]. [`Error::InvalidOutput`] if the answer does not fit, and then the
    /// thread is as it was. A turn that has made calls or declined a question cannot be taken back,
    /// so it [fails](crate::FailureKind::InvalidOutput) instead.
    pub async fn send_with_schema(
        &self,
        content: impl Into<Content>,
        schema: Value,
    ) -> Result<Turn, Error> {
        self.execute(Command::Send { content: content.into(), schema: Some(schema) }).await
    }

    /// Sends a message, and gives the answer as a `T`. If the turn stops at a question, decide that,
    /// and call [`Turn::output_as`].
    ///
    /// # Errors
    /// As for [`send_with_schema`](Self::send_with_schema) and [`Turn::output_as`].
    pub async fn ask<T: JsonSchema + DeserializeOwned>(
        &self,
        content: impl Into<Content>,
    ) -> Result<T, Error> {
        self.send_with_schema(content, crate::tool::schema_of::<T>()).await?.output_as()
    }

    /// Puts a message in the queue, and returns its id at once. The oldest one is sent now if the
    /// thread is free, and otherwise whenever a turn is complete. So it waits behind an open
    /// question, and never declines one.
    ///
    /// After a stop or a failure the queue is kept, until a later turn is complete or another
    /// message is queued. It survives a restart.
    pub async fn enqueue(&self, content: impl Into<Content>) -> Result<MessageId, Error> {
        let content = content.into();
        self.request(|reply| Request::Enqueue(content, reply)).await
    }

    /// Takes a message out of the queue.
    ///
    /// # Errors
    /// [`Error::NotQueued`], as when it has just been sent.
    pub async fn withdraw(&self, message: impl Into<MessageId>) -> Result<(), Error> {
        self.execute(Command::Withdraw { message: message.into() }).await.map(drop)
    }

    /// Answers the person's latest message again, on a new [branch](crate::Branch). The shared state
    /// goes back too, and the questions of the branch that is left are closed.
    ///
    /// A call that ran is not undone. If the model proposes it again and its tool is one that asks,
    /// the person is asked, whatever grant or rule would allow it.
    ///
    /// # Errors
    /// [`Error::Busy`] while a run or a tool is at work, or [`Error::NothingToRegenerate`].
    pub async fn regenerate(&self) -> Result<Turn, Error> {
        self.execute(Command::Regenerate { message: None }).await
    }

    /// Like [`regenerate`](Self::regenerate), for the turn that this message is part of.
    ///
    /// # Errors
    /// Also [`Error::UnknownMessage`].
    pub async fn regenerate_from(&self, message: impl Into<MessageId>) -> Result<Turn, Error> {
        self.execute(Command::Regenerate { message: Some(message.into()) }).await
    }

    /// Like [`regenerate_from`](Self::regenerate_from), with new content for one of the person's
    /// messages. Text alone keeps the message's attachments; parts replace them.
    ///
    /// # Errors
    /// [`Error::Busy`], [`Error::UnknownMessage`] or [`Error::NotEditable`].
    pub async fn edit(
        &self,
        message: impl Into<MessageId>,
        content: impl Into<Content>,
    ) -> Result<Turn, Error> {
        self.execute(Command::Edit { message: message.into(), content: content.into() }).await
    }

    /// Goes to the end of the [branch](crate::Snapshot::branches) with this number, and gives its
    /// last turn. The questions of the branch that is left are closed. It starts no run and no tool.
    ///
    /// # Errors
    /// [`Error::Busy`] or [`Error::UnknownBranch`].
    pub async fn switch_branch(&self, branch: usize) -> Result<Turn, Error> {
        self.execute(Command::SwitchBranch { branch }).await
    }

    /// Answers one question, and carries the turn on as far as it can go. Until an approved call
    /// starts, denying or cancelling its question withdraws the approval.
    ///
    /// # Errors
    /// The question is unknown, already decided or expired, the decision does not fit it, or the
    /// tool that it would start is not offered now.
    pub async fn resolve(
        &self,
        id: impl Into<InterruptId>,
        decision: Decision,
    ) -> Result<Turn, Error> {
        self.resolve_all([(id, decision)]).await
    }

    /// Like [`resolve`](Self::resolve), for several questions, each given as an id and a decision.
    /// They are saved together, and if one is refused, none is taken. A grant among them settles
    /// only the questions that have no decision of their own.
    pub async fn resolve_all(
        &self,
        decisions: impl IntoIterator<Item = impl Into<Submission>>,
    ) -> Result<Turn, Error> {
        let decisions = decisions.into_iter().map(Into::into).collect();
        self.request(|reply| Request::Resolve(decisions, reply)).await
    }

    /// Like [`resolve`](Self::resolve), and it also works while another client drives the thread.
    /// The decision is then recorded for that client to act on, and the turn that is returned may
    /// still be running. An approval is refused if this client's own policy denies the call.
    pub async fn submit(
        &self,
        id: impl Into<InterruptId>,
        decision: Decision,
    ) -> Result<Turn, Error> {
        self.execute(Command::Submit { id: id.into(), decision }).await
    }

    /// Like [`resolve_all`](Self::resolve_all), in the way of [`submit`](Self::submit).
    pub async fn submit_all(
        &self,
        decisions: impl IntoIterator<Item = impl Into<Submission>>,
    ) -> Result<Turn, Error> {
        let decisions = decisions.into_iter().map(Into::into).collect();
        self.execute(Command::SubmitAll { decisions }).await
    }

    /// Waits until no run or tool is at work, and gives up the thread's lease. Call it before the
    /// process ends, since a decision from elsewhere can start a tool at any moment. The next
    /// command takes the lease again.
    ///
    /// It gives the turn as it was left, or `None` if this client was not driving the thread.
    pub async fn release(&self) -> Result<Option<Turn>, Error> {
        self.request(Request::Release).await
    }

    /// Ends the turn. Text so far is kept, waiting calls are declined, approvals are withdrawn,
    /// and the outcome of a running tool is unknown. With no turn under way, it does nothing.
    pub async fn stop(&self) -> Result<Turn, Error> {
        self.execute(Command::Stop {}).await
    }

    /// Carries on a turn that failed or was stopped. Saved results are sent, and no local call runs
    /// again. An answer to the agent's own question is sent again only if the agent refused it or
    /// sent nothing back.
    ///
    /// # Errors
    /// [`Error::Busy`] or [`Error::NothingToRetry`] after any other ending.
    pub async fn retry(&self) -> Result<Turn, Error> {
        self.execute(Command::Retry {}).await
    }

    /// Like [`retry`](Self::retry), but with nothing to retry it sends what is queued, or else
    /// gives the turn as it stands.
    pub async fn resume(&self) -> Result<Turn, Error> {
        self.execute(Command::Resume {}).await
    }

    /// The latest turn, once the thread is no longer running. That includes the turns of queued
    /// messages, for which no other command waits.
    pub async fn settled(&self) -> Result<Turn, Error> {
        self.execute(Command::Settled {}).await
    }

    /// A copy of the thread as it is now, even in the middle of a run.
    pub async fn snapshot(&self) -> Result<Snapshot, Error> {
        self.request(Request::Snapshot).await
    }

    /// The snapshot's messages with their [briefings](crate::ChatBuilder::briefing), as a model gets
    /// them. Use it to let a model read ahead.
    pub async fn briefed_messages(&self) -> Result<Vec<Message>, Error> {
        self.request(Request::BriefedMessages).await
    }

    /// Replaces the state that is shared with the agent. It goes out with the next request.
    ///
    /// # Errors
    /// [`Error::Busy`] while the agent's stream is open, or [`Error::InvalidInput`].
    pub async fn set_state(&self, state: impl Serialize) -> Result<(), Error> {
        let state =
            serde_json::to_value(state).map_err(|error| Error::InvalidInput(error.to_string()))?;
        self.execute(Command::SetState { state }).await.map(drop)
    }

    /// Gives the thread a title. A blank one brings back the start of the first message.
    pub async fn rename(&self, title: impl Into<String>) -> Result<(), Error> {
        self.execute(Command::Rename { title: title.into() }).await.map(drop)
    }

    /// Carries out a command that came as data.
    pub async fn execute(&self, command: Command) -> Result<Turn, Error> {
        self.request(|reply| Request::Command(command, reply)).await
    }

    /// Replaces the connection, tools, policy, instructions and all other settings by the builder's,
    /// once no run or tool is at work. The thread and its journal stay. An open question stays open,
    /// and is asked again if its tool has changed.
    ///
    /// # Errors
    /// A tool is invalid. Nothing has then changed.
    pub async fn reconfigure(&self, builder: ChatBuilder) -> Result<(), Error> {
        let setup = Box::new(builder.into_setup(self.id.clone())?);
        self.request(|reply| Request::Reconfigure(setup, reply)).await
    }

    /// The thread as it is now, even in the middle of a run, and every update after that. This is
    /// what a UI draws from. A command's updates are all queued before the command returns.
    ///
    /// A reader that falls behind gets deltas joined. Past
    /// [`Limit::Updates`](crate::protocol::Limit::Updates), it gets a new snapshot instead.
    pub async fn subscribe(&self) -> Result<Subscription, Error> {
        self.request(Request::Subscribe).await
    }

    /// What happens from now on, for a log or a line-by-line display. To keep a snapshot up to date,
    /// [subscribe](Self::subscribe). A command's updates are all queued before the command returns.
    ///
    /// A reader that falls far behind gets deltas joined. Past
    /// [`Limit::Updates`](crate::protocol::Limit::Updates), events, progress and warnings are
    /// skipped, and an [`Update::Notice`] marks the gap. Questions, calls and the status always come.
    pub fn updates(&self) -> BoxStream<Update> {
        let (subscriber, updates) = Subscriber::new();
        // With no driver, the stream simply ends.
        let _ = self.requests.unbounded_send(Request::Listen(subscriber));
        updates
    }

    pub(crate) async fn create(&self) -> Result<(), Error> {
        self.request(Request::Create).await
    }

    /// Ends the driver, whatever other handles there are.
    pub(crate) async fn close(&self, when: Closing) {
        let _ = self.request(|reply| Request::Close(when, reply)).await;
    }

    pub(crate) fn is_closed(&self) -> bool {
        self.requests.is_closed()
    }

    async fn request<T>(&self, request: impl FnOnce(Reply<T>) -> Request) -> Result<T, Error> {
        let (reply, replied) = oneshot::channel();
        self.requests.unbounded_send(request(reply)).map_err(|_| Error::NoDriver)?;
        replied.await.map_err(|_| Error::NoDriver)?
    }
}
