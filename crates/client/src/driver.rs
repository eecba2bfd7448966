//! Carries out a thread's actions, and feeds it what comes back.

mod work;

use std::future::poll_fn;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Duration;

use countersign_protocol::{Content, InterruptId};
use futures::StreamExt;
use futures::channel::{mpsc, oneshot};
use serde_json::Value;

use crate::thread::{Action, Config, Thread};
use crate::{
    Connection, Decision, Error, Failure, FailureKind, Host, Journal, JournalError, Lease,
    Snapshot, Status, Turn, Update,
};
use work::{Progress, Work};

/// A client that was just dropped needs a moment to give up its lease.
const LEASE_TRIES: u32 = 40;
const LEASE_PAUSE: Duration = Duration::from_millis(25);
/// A stream that is always ready must not keep other tasks from sending a stop.
const INPUTS_BETWEEN_YIELDS: u32 = 64;

pub(crate) type Reply<T> = oneshot::Sender<Result<T, Error>>;

pub(crate) enum Request {
    /// Replied to once the thread is no longer running.
    Command(Command, Reply<Turn>),
    Snapshot(Reply<Snapshot>),
    SetState(Value, Reply<()>),
    Subscribe(mpsc::UnboundedSender<Update>),
}

pub(crate) enum Command {
    Send(Content),
    Resolve(InterruptId, Decision),
    Stop,
    Retry,
    Wait,
}

#[allow(clippy::large_enum_variant, reason = "nearly all are frames, which a box would slow")]
enum Input {
    /// `None` once every handle is dropped.
    Request(Option<Request>),
    Progress(Progress),
}

pub(crate) struct Driver {
    config: Arc<Config>,
    journal: Arc<dyn Journal>,
    host: Arc<dyn Host>,
    work: Work,
    /// Absent until the first request, and after the journal has failed.
    thread: Option<Thread>,
    lease: Option<Lease>,
    waiters: Vec<Reply<Turn>>,
    subscribers: Vec<mpsc::UnboundedSender<Update>>,
}

impl Driver {
    pub(crate) fn new(
        config: Config,
        connection: Arc<dyn Connection>,
        journal: Arc<dyn Journal>,
        host: Arc<dyn Host>,
    ) -> Self {
        Self {
            config: Arc::new(config),
            journal,
            work: Work::new(connection, host.clone()),
            host,
            thread: None,
            lease: None,
            waiters: Vec::new(),
            subscribers: Vec::new(),
        }
    }

    pub(crate) async fn run(mut self, mut requests: mpsc::UnboundedReceiver<Request>) {
        let mut streak = 0;
        loop {
            let input = poll_fn(|cx| self.poll_input(cx, &mut requests, &mut streak)).await;
            match input {
                Input::Request(Some(request)) => self.serve(request).await,
                Input::Request(None) => break,
                Input::Progress(progress) => self.feed(progress),
            }
            // A failure has already reached everyone who waits or listens.
            let _ = self.act().await;
        }
        self.thread.iter_mut().for_each(Thread::suspend);
        let _ = self.act().await;
    }

    fn poll_input(
        &mut self,
        cx: &mut Context<'_>,
        requests: &mut mpsc::UnboundedReceiver<Request>,
        streak: &mut u32,
    ) -> Poll<Input> {
        *streak = (*streak + 1) % INPUTS_BETWEEN_YIELDS;
        if *streak == 0 {
            cx.waker().wake_by_ref();
            return Poll::Pending;
        }
        if let Poll::Ready(request) = requests.poll_next_unpin(cx) {
            return Poll::Ready(Input::Request(request));
        }
        let deadline = self.thread.as_ref().and_then(Thread::poll_timeout);
        self.work.poll(cx, deadline).map(Input::Progress)
    }

    async fn serve(&mut self, request: Request) {
        // A reply that cannot be sent was given up on, which strands nothing.
        match request {
            Request::Subscribe(subscriber) => self.subscribers.push(subscriber),
            Request::Snapshot(reply) => {
                drop(reply.send(self.open().await.map(|thread| thread.snapshot())))
            }
            Request::SetState(state, reply) => drop(reply.send(self.set_state(state).await)),
            Request::Command(command, reply) => match self.command(command).await {
                Ok(()) => self.waiters.push(reply),
                Err(error) => drop(reply.send(Err(error))),
            },
        }
    }

    async fn command(&mut self, command: Command) -> Result<(), Error> {
        let host = self.host.clone();
        let thread = self.open().await?;
        match command {
            Command::Send(content) => thread.send(host.now(), content)?,
            Command::Resolve(id, decision) => thread.resolve(host.now(), &id, decision)?,
            Command::Stop => thread.stop(host.now()),
            Command::Retry => thread.retry(host.now())?,
            Command::Wait => {}
        }
        Ok(())
    }

    async fn set_state(&mut self, state: Value) -> Result<(), Error> {
        let now = self.host.now();
        self.open().await?.set_state(now, state)?;
        Ok(self.act().await?)
    }

    fn feed(&mut self, progress: Progress) {
        let Some(thread) = &mut self.thread else {
            return;
        };
        let now = self.host.now();
        match progress {
            Progress::Frame(frame) => thread.handle_frame(now, frame),
            Progress::StreamEnd(end) => thread.handle_stream_end(now, end),
            Progress::ToolResult(call, result) => thread.handle_tool_result(now, call, result),
            Progress::Timeout => thread.handle_timeout(now),
        }
    }

    async fn open(&mut self) -> Result<&mut Thread, Error> {
        if self.thread.is_none() {
            self.take_lease().await?;
            let records = self.journal.read(&self.config.id, 0).await?;
            let (seed, now) = (self.host.random(), self.host.now());
            self.thread = Some(Thread::restore(self.config.clone(), &records, seed, now)?);
            self.act().await?;
        }
        Ok(self.thread.as_mut().expect("only a failed append drops the thread, and that returned"))
    }

    async fn take_lease(&mut self) -> Result<(), Error> {
        for _ in 0..LEASE_TRIES {
            if self.lease.is_none() {
                self.lease = self.journal.lease(&self.config.id).await?;
            }
            if self.lease.is_some() {
                return Ok(());
            }
            self.host.sleep(LEASE_PAUSE).await;
        }
        Err(Error::InUse(self.config.id.clone()))
    }

    async fn act(&mut self) -> Result<(), JournalError> {
        let Some(thread) = &mut self.thread else {
            return Ok(());
        };
        while let Some(action) = thread.poll_action() {
            match action {
                Action::Append { expected, records } => {
                    if let Err(error) =
                        self.journal.append(&self.config.id, expected, records).await
                    {
                        self.abandon(&error);
                        return Err(error);
                    }
                    thread.handle_saved();
                }
                Action::StartRun(input) => self.work.start_run(*input),
                Action::EndRun => self.work.end_run(),
                Action::StartTool(call, permit) => self.work.start_tool(call, permit),
                Action::CancelTool(call) => self.work.cancel_tool(call),
                Action::Notify(update) => publish(&mut self.subscribers, update),
            }
        }
        if thread.status() != Status::Running {
            for waiter in self.waiters.drain(..) {
                let _ = waiter.send(Ok(thread.turn()));
            }
        }
        Ok(())
    }

    /// The thread is now ahead of its journal. Treat that as a crash: the next request restores it.
    fn abandon(&mut self, error: &JournalError) {
        self.thread = None;
        self.work.cancel_all();
        let failure = Failure::new(FailureKind::Journal, error.to_string());
        publish(&mut self.subscribers, Update::Status(Status::Failed(failure)));
        for waiter in self.waiters.drain(..) {
            let _ = waiter.send(Err(error.clone().into()));
        }
    }
}

fn publish(subscribers: &mut Vec<mpsc::UnboundedSender<Update>>, update: Update) {
    subscribers.retain(|subscriber| !subscriber.is_closed());
    for (subscriber, update) in
        subscribers.iter().zip(std::iter::repeat_n(update, subscribers.len()))
    {
        let _ = subscriber.unbounded_send(update);
    }
}
