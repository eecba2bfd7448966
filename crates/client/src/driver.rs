//! Carries out a thread's actions, and feeds it what comes back.

mod branching;
mod lease;
mod policy_source;
mod previews;
mod publisher;
mod requests;
mod step;
mod subscriber;
mod watch;
mod work;

use std::future::poll_fn;
use std::sync::Arc;
use std::task::{Context, Poll};

use countersign_protocol::{Content, Limit, Message, MessageId};
use futures::StreamExt;
use futures::channel::{mpsc, oneshot};

use crate::calls::gate::Gate;
use crate::grant::GrantLog;
use crate::thread::{Config, Thread};
use crate::{
    Command, Connection, Error, Grant, Host, Journal, Lease, Policy, Shareable, Snapshot, Status,
    Submission, Subscription, Toolbox, Turn, Update,
};
pub(crate) use lease::take_lease;
pub(crate) use policy_source::PolicySource;
use publisher::Publisher;
pub(crate) use subscriber::Subscriber;
use watch::Watch;
use work::{News, Progress, Work};

/// A stream that is always ready must not keep other tasks from sending a stop.
const INPUTS_BETWEEN_YIELDS: u32 = 64;

pub(crate) type Reply<T> = oneshot::Sender<Result<T, Error>>;

pub(crate) enum Request {
    Command(Command, Reply<Turn>),
    /// Like a `SubmitAll` command, for a client that must drive the thread itself.
    Resolve(Vec<Submission>, Reply<Turn>),
    /// Like an `Enqueue` command, for a caller that wants the id.
    Enqueue(Content, Reply<MessageId>),
    Create(Reply<()>),
    Snapshot(Reply<Snapshot>),
    BriefedMessages(Reply<Vec<Message>>),
    Subscribe(Reply<Subscription>),
    Listen(Subscriber),
    /// These two are replied to once no run or tool is at work.
    Release(Reply<Option<Turn>>),
    Reconfigure(Box<Setup>, Reply<()>),
    /// Ends the driver. No later request is served.
    Close(Closing, Reply<()>),
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Closing {
    /// Once no run or tool is at work.
    WhenIdle,
    /// At once, cancelling whatever is at work.
    ToDelete,
}

/// All that an application gives a thread, but its journal.
pub(crate) struct Setup {
    pub(crate) config: Arc<Config>,
    pub(crate) connection: Arc<dyn Connection>,
    pub(crate) toolboxes: Vec<Toolbox>,
    pub(crate) policy: PolicySource,
}

impl Setup {
    /// Gives the gate with the tools and the policy as they are whenever it is called.
    fn gate_source(&self) -> impl Fn() -> Gate + Shareable + use<> {
        let (config, toolboxes, policy) =
            (self.config.clone(), self.toolboxes.clone(), self.policy.clone());
        move || {
            let mut gate = config.gate.clone();
            gate.toolboxes = toolboxes.iter().map(Toolbox::offer).collect();
            match policy.read() {
                Ok(policy) => gate.policy = policy,
                Err(fault) => gate.policy_fault = Some(fault),
            }
            gate
        }
    }
}

#[allow(clippy::large_enum_variant, reason = "nearly all are frames, which a box would slow")]
enum Input {
    /// `None` once every handle is dropped.
    Request(Option<Request>),
    Progress(Progress),
    JournalChanged,
}

pub(crate) struct Driver {
    setup: Setup,
    journal: Arc<dyn Journal>,
    host: Arc<dyn Host>,
    grants: GrantLog,
    grants_readable: bool,
    /// How many of the grants' records the thread has been judged by.
    grants_seen: u64,
    last_policy: Policy,
    work: Work,
    watch: Watch,
    /// Absent until the first request, and after the journal has failed.
    thread: Option<Thread>,
    /// Once the thread has, no records mean that it was deleted, and its first messages must stay gone.
    has_existed: bool,
    lease: Option<Lease>,
    /// Those who wait for the turn, and those who wait for the queue too.
    waiters: Vec<Reply<Turn>>,
    settlers: Vec<Reply<Turn>>,
    leavers: Vec<Reply<Option<Turn>>>,
    next_setups: Vec<(Box<Setup>, Reply<()>)>,
    closers: Vec<(Closing, Reply<()>)>,
    publisher: Publisher,
}

impl Driver {
    pub(crate) fn new(setup: Setup, journal: Arc<dyn Journal>, host: Arc<dyn Host>) -> Self {
        Self {
            setup,
            journal,
            grants: GrantLog::default(),
            grants_readable: true,
            grants_seen: 0,
            last_policy: Policy::default(),
            work: Work::new(host.clone()),
            watch: Watch::default(),
            host,
            thread: None,
            has_existed: false,
            lease: None,
            waiters: Vec::new(),
            settlers: Vec::new(),
            leavers: Vec::new(),
            next_setups: Vec::new(),
            closers: Vec::new(),
            publisher: Publisher::default(),
        }
    }

    pub(crate) async fn run(mut self, mut requests: mpsc::UnboundedReceiver<Request>) {
        let mut streak = 0;
        while !self.may_close() {
            match poll_fn(|cx| self.poll_input(cx, &mut requests, &mut streak)).await {
                Input::Request(None) => break,
                Input::Request(Some(request)) => self.serve(request).await,
                Input::Progress(progress) => self.feed(progress).await,
                Input::JournalChanged => self.look_for_decisions().await,
            }
            self.save_checkpoint().await;
            self.answer_waiters();
        }
        self.thread.iter_mut().for_each(Thread::suspend);
        let _ = self.act().await;
        self.refresh_view();
        for waiter in self.take_waiters() {
            let _ = waiter.send(Err(Error::Deleted(self.setup.config.id.clone())));
        }
        // Whoever closed it may take the lease next, or open the thread again.
        let closers = std::mem::take(&mut self.closers);
        drop((self, requests));
        closers.into_iter().for_each(|(_, reply)| drop(reply.send(Ok(()))));
    }

    fn may_close(&self) -> bool {
        let is_due = |when| when == Closing::ToDelete || !self.is_at_work();
        self.closers.iter().any(|(when, _)| is_due(*when))
    }

    fn is_at_work(&self) -> bool {
        self.thread.as_ref().is_some_and(Thread::is_at_work)
    }

    fn poll_input(
        &mut self,
        cx: &mut Context<'_>,
        requests: &mut mpsc::UnboundedReceiver<Request>,
        streak: &mut u32,
    ) -> Poll<Input> {
        *streak = (*streak + 1) % INPUTS_BETWEEN_YIELDS;
        if *streak == 0 {
            if self.publisher.is_far_behind() {
                self.refresh_view();
            }
            cx.waker().wake_by_ref();
            return Poll::Pending;
        }
        if let Poll::Ready(request) = requests.poll_next_unpin(cx) {
            return Poll::Ready(Input::Request(request));
        }
        let deadline = self.thread.as_ref().and_then(Thread::poll_timeout);
        if let Poll::Ready(progress) = self.work.poll(cx, deadline) {
            return Poll::Ready(Input::Progress(progress));
        }
        let takes_decisions = self.thread.as_ref().is_some_and(Thread::takes_decisions);
        if takes_decisions && self.watch.poll(cx, &*self.host).is_ready() {
            return Poll::Ready(Input::JournalChanged);
        }
        self.refresh_view();
        Poll::Pending
    }

    fn opened(&self) -> &Thread {
        self.thread.as_ref().expect(STAYS_OPEN)
    }

    /// A failure here has already reached everyone who waits or listens.
    async fn feed(&mut self, progress: Progress) {
        let Some(thread) = &mut self.thread else { return };
        let news = match progress {
            // No question is open during a run, and no frame reaches the gate.
            Progress::Frame(frame) => {
                thread.handle_frame(self.host.now(), frame);
                return drop(self.act().await.map_err(|error| self.abandon(error)));
            }
            Progress::Note(call, text) => return self.publish(Update::Progress { call, text }),
            Progress::News(news) => news,
        };
        let handle = move |thread: &mut Thread, now| {
            match news.clone() {
                News::StreamEnd(end) => thread.handle_stream_end(now, end),
                News::Previews(previews) => thread.handle_previews(now, previews),
                News::Timeout => thread.handle_timeout(now),
                News::ToolEnd(call, ending) => {
                    thread.handle_tool(now, |calls| calls.handle_tool_end(call, ending));
                }
                News::Inquiry(ticket, inquiry) => {
                    thread.handle_tool(now, |calls| calls.handle_inquiry(ticket, inquiry));
                }
                News::Withdrawal(ticket) => {
                    thread.handle_tool(now, |calls| calls.handle_withdrawal(ticket));
                }
            }
            Ok(())
        };
        let _ = self.step(handle).await;
    }

    async fn look_for_decisions(&mut self) {
        let Some(saved) = self.thread.as_ref().map(Thread::saved) else { return };
        let mut news = self.journal.read(&self.setup.config.id, saved).await;
        if self.grants_readable && news.as_ref().is_ok_and(Vec::is_empty) {
            news = self.journal.read(&Grant::THREAD.into(), self.grants_seen).await;
        }
        match news {
            Ok(records) if records.is_empty() => {}
            Ok(_) => self.feed(Progress::News(News::Timeout)).await,
            // A store that is busy now may not be at the next look.
            Err(_) => self.watch.look_again_soon(&*self.host),
        }
    }

    async fn save_checkpoint(&mut self) {
        if let Some(checkpoint) = self.thread.as_mut().and_then(Thread::poll_checkpoint) {
            // Without it, the thread only opens more slowly.
            let _ = self.journal.save_checkpoint(&self.setup.config.id, checkpoint).await;
        }
    }

    fn answer_waiters(&mut self) {
        if self.thread.as_ref().is_some_and(|open| open.status() != Status::Running) {
            for waiter in self.take_waiters() {
                self.reply(waiter, Ok(self.opened().turn()));
            }
        }
        let is_wanted = !self.leavers.is_empty() || !self.next_setups.is_empty();
        if !is_wanted || self.is_at_work() {
            return;
        }
        for (setup, reply) in std::mem::take(&mut self.next_setups) {
            self.setup = *setup;
            self.reply(reply, Ok(()));
        }
        if !self.leavers.is_empty() {
            self.refresh_view();
            let turn = self.thread.take().as_ref().map(Thread::turn);
            (self.lease, self.watch) = (None, Watch::default());
            for leaver in std::mem::take(&mut self.leavers) {
                self.reply(leaver, Ok(turn.clone()));
            }
        }
    }

    fn take_waiters(&mut self) -> Vec<Reply<Turn>> {
        self.waiters.drain(..).chain(self.settlers.drain(..)).collect()
    }

    /// A request's updates are all queued before it is answered.
    fn reply<T>(&mut self, reply: Reply<T>, result: Result<T, Error>) {
        self.refresh_view();
        // A reply that cannot be sent was given up on, which strands nothing.
        let _ = reply.send(result);
    }

    fn publish(&mut self, update: Update) {
        self.publisher.limit = self.setup.config.limits.get(Limit::Updates);
        self.publisher.publish(update, self.thread.as_ref());
    }

    fn refresh_view(&mut self) {
        self.thread.iter().for_each(|thread| self.publisher.refresh(thread));
    }
}

const STAYS_OPEN: &str = "only a failed journal drops the thread, and that is an error";
