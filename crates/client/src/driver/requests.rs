//! Serving what the application asks.

use countersign_protocol::{Content, MessageId};

use super::{Driver, Reply, Request, STAYS_OPEN};
use crate::thread::Thread;
use crate::{Command, Error, Submission, Turn};

impl Driver {
    pub(super) async fn serve(&mut self, request: Request) {
        match request {
            Request::Command(Command::Submit { id, decision }, reply) => {
                self.submit(vec![Submission { id, decision }], reply).await;
            }
            Request::Command(Command::SubmitAll { decisions }, reply) => {
                self.submit(decisions, reply).await;
            }
            Request::Command(command, reply) => self.serve_command(command, reply).await,
            Request::Resolve(decisions, reply) => {
                self.serve_command(Command::SubmitAll { decisions }, reply).await;
            }
            Request::Enqueue(content, reply) => {
                let id = self.enqueue(&content).await;
                self.reply(reply, id);
            }
            Request::Create(reply) => {
                let created = self.create().await;
                self.reply(reply, created);
            }
            Request::Snapshot(reply) => {
                let snapshot = self.catch_up_to_read().await.map(|()| self.opened().snapshot());
                self.reply(reply, snapshot);
            }
            Request::BriefedMessages(reply) => {
                let caught_up = self.catch_up_to_read().await;
                self.reply(reply, caught_up.map(|()| self.opened().briefed_messages()));
            }
            Request::Subscribe(reply) => {
                let subscription = self
                    .catch_up_to_read()
                    .await
                    .map(|()| self.publisher.subscribe(self.thread.as_ref().expect(STAYS_OPEN)));
                self.reply(reply, subscription);
            }
            Request::Listen(listener) => self.publisher.listen(listener),
            Request::Release(reply) => self.leavers.push(reply),
            Request::Reconfigure(setup, reply) => self.next_setups.push((setup, reply)),
            Request::Close(when, reply) => self.closers.push((when, reply)),
        }
    }

    async fn serve_command(&mut self, command: Command, reply: Reply<Turn>) {
        let waits = !matches!(
            command,
            Command::SetState { .. }
                | Command::Rename { .. }
                | Command::Enqueue { .. }
                | Command::Withdraw { .. }
        );
        let waits_for_queue = command == Command::Settled {};
        match self.command(command).await {
            Ok(()) if waits_for_queue => self.settlers.push(reply),
            Ok(()) if waits => self.waiters.push(reply),
            result => self.reply(reply, result.map(|()| self.opened().turn())),
        }
    }

    pub(super) async fn command(&mut self, command: Command) -> Result<(), Error> {
        self.open().await?;
        match &command {
            Command::Send { content, schema } => {
                self.step(|it, now| it.send(now, content.clone(), schema.clone())).await
            }
            Command::Enqueue { content } => self.enqueue(content).await.map(drop),
            Command::Withdraw { message } => self.step(|it, now| it.withdraw(now, message)).await,
            Command::Regenerate { message } => {
                self.go_back(|it| it.plan_regenerate(message.as_ref()).map(Some)).await
            }
            Command::Edit { message, content } => {
                self.go_back(|it| it.plan_edit(message, content).map(Some)).await
            }
            Command::SwitchBranch { branch } => self.go_back(|it| it.plan_switch(*branch)).await,
            Command::Submit { id, decision } => {
                self.step(|it, now| it.resolve(now, &[(id, decision.clone()).into()])).await
            }
            Command::SubmitAll { decisions } => {
                self.step(|it, now| it.resolve(now, decisions)).await
            }
            Command::Retry {} => self.step(Thread::retry).await,
            Command::Resume {} => self.step(Thread::resume).await,
            Command::Stop {} => {
                self.step(|it, now| {
                    it.stop(now);
                    Ok(())
                })
                .await
            }
            Command::Settled {} => self.step(|_, _| Ok(())).await,
            Command::SetState { state } => {
                self.step(|it, now| it.set_state(now, state.clone())).await
            }
            Command::Rename { title } => self.step(|it, now| it.rename(now, title)).await,
        }
    }

    /// Decides here, or leaves the decisions for the client that drives the thread.
    async fn submit(&mut self, decisions: Vec<Submission>, reply: Reply<Turn>) {
        let relayed = match self.try_lease().await {
            Ok(true) => return self.serve_command(Command::SubmitAll { decisions }, reply).await,
            Ok(false) => self.relay(&decisions).await,
            Err(error) => Err(error.into()),
        };
        match relayed.transpose() {
            None => self.waiters.push(reply),
            Some(result) => self.reply(reply, result),
        }
    }

    async fn enqueue(&mut self, content: &Content) -> Result<MessageId, Error> {
        self.open().await?;
        self.step(move |thread, now| thread.enqueue(now, content.clone())).await
    }

    async fn create(&mut self) -> Result<(), Error> {
        self.open().await?;
        self.step(|thread, _| {
            thread.create();
            Ok(())
        })
        .await
    }

    async fn catch_up_to_read(&mut self) -> Result<(), Error> {
        match self.thread.as_ref().is_none_or(Thread::takes_decisions) {
            true => self.command(Command::Settled {}).await,
            false => Ok(()),
        }
    }
}
