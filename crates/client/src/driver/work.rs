//! The run, tools and timer that are in flight.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use countersign_protocol::{Frame, RunAgentInput};
use futures::channel::{mpsc, oneshot};
use futures::{FutureExt, StreamExt};

use super::previews;
use crate::calls::gate::{Permit, Proposal};
use crate::calls::{Previewed, Ticket};
use crate::error::describe;
use crate::time::sleep_towards;
use crate::tool::{Ending, Signal};
use crate::unwind::guard;
use crate::{
    BoxError, BoxFuture, BoxStream, CancelGuard, Cancellation, Connection, Host, Inquiry, Reply,
    Tool,
};

#[allow(clippy::large_enum_variant, reason = "nearly all are frames, which a box would slow")]
pub(super) enum Progress {
    Frame(Frame),
    /// A tool's word on its progress.
    Note(usize, String),
    News(News),
}

/// What may change the thread's calls or questions.
#[derive(Clone)]
pub(super) enum News {
    StreamEnd(Result<(), String>),
    ToolEnd(usize, Ending),
    Previews(Vec<Previewed>),
    Inquiry(Ticket, Inquiry),
    Withdrawal(Ticket),
    Timeout,
}

struct RunningTool {
    ending: BoxFuture<'static, Ending>,
    signals: mpsc::UnboundedReceiver<Signal>,
}

/// Dropping it fires the cancellation, and then drops the work.
type Cancellable<T> = (CancelGuard, T);

pub(super) struct Work {
    host: Arc<dyn Host>,
    run: Option<Cancellable<BoxStream<Result<Frame, BoxError>>>>,
    tools: BTreeMap<usize, Cancellable<RunningTool>>,
    previews: Option<BoxFuture<'static, Vec<Previewed>>>,
    askers: BTreeMap<Ticket, oneshot::Sender<Reply>>,
    tickets_made: u64,
    timer: Option<(Duration, BoxFuture<'static, ()>)>,
}

impl Work {
    pub(super) fn new(host: Arc<dyn Host>) -> Self {
        Self {
            host,
            run: None,
            tools: BTreeMap::new(),
            previews: None,
            askers: BTreeMap::new(),
            tickets_made: 0,
            timer: None,
        }
    }

    pub(super) fn start_run(&mut self, connection: Arc<dyn Connection>, input: RunAgentInput) {
        let (cancellation, cancel) = Cancellation::new();
        // Connecting inside the stream puts it under the same panic guard.
        let frames = futures::stream::once(async move { connection.connect(input, cancellation) });
        self.run = Some((cancel, Box::pin(frames.flatten())));
    }

    pub(super) fn end_run(&mut self) {
        discard(self.run.take());
    }

    pub(super) fn start_tool(&mut self, call: usize, permit: Permit) {
        let (cancellation, cancel) = Cancellation::new();
        let (sender, signals) = mpsc::unbounded();
        let ending = Tool::start(permit, cancellation, sender);
        self.tools.insert(call, (cancel, RunningTool { ending, signals }));
    }

    pub(super) fn start_previews(&mut self, calls: Vec<(usize, Proposal)>) {
        self.previews = Some(Box::pin(previews::look_up(calls, self.host.clone())));
    }

    pub(super) fn cancel_previews(&mut self) {
        discard(self.previews.take());
    }

    pub(super) fn reply(&mut self, ticket: Ticket, reply: Reply) {
        if let Some(asker) = self.askers.remove(&ticket) {
            let _ = asker.send(reply);
        }
    }

    pub(super) fn cancel_tool(&mut self, call: usize) {
        discard(self.tools.remove(&call));
        self.askers.retain(|ticket, _| ticket.call != call);
    }

    pub(super) fn cancel_all(&mut self) {
        self.end_run();
        self.cancel_previews();
        discard(std::mem::take(&mut self.tools));
        self.askers.clear();
    }

    /// The timer comes last, so that a result that is ready beats its timeout.
    pub(super) fn poll(
        &mut self,
        cx: &mut Context<'_>,
        deadline: Option<Duration>,
    ) -> Poll<Progress> {
        if let Poll::Ready(progress) = self.poll_run(cx) {
            return Poll::Ready(progress);
        }
        if let Poll::Ready(progress) = self.poll_tools(cx) {
            return Poll::Ready(progress);
        }
        if let Some(Poll::Ready(previews)) = self.previews.as_mut().map(|it| it.poll_unpin(cx)) {
            self.previews = None;
            return Poll::Ready(Progress::News(News::Previews(previews)));
        }
        self.poll_timer(cx, deadline).map(Progress::News)
    }

    fn poll_run(&mut self, cx: &mut Context<'_>) -> Poll<Progress> {
        let Some((_, frames)) = &mut self.run else {
            return Poll::Pending;
        };
        let end = match guard(|| frames.poll_next_unpin(cx)) {
            Ok(Poll::Pending) => return Poll::Pending,
            Ok(Poll::Ready(Some(Ok(frame)))) => return Poll::Ready(Progress::Frame(frame)),
            Ok(Poll::Ready(Some(Err(error)))) => Err(describe(&*error)),
            Ok(Poll::Ready(None)) => Ok(()),
            Err(panic) => Err(format!("it panicked: {panic}")),
        };
        self.end_run();
        Poll::Ready(Progress::News(News::StreamEnd(end)))
    }

    fn poll_tools(&mut self, cx: &mut Context<'_>) -> Poll<Progress> {
        let gave_up = |(ticket, asker): (&Ticket, &mut oneshot::Sender<Reply>)| {
            asker.poll_canceled(cx).is_ready().then_some(*ticket)
        };
        if let Some(ticket) = self.askers.iter_mut().find_map(gave_up) {
            self.askers.remove(&ticket);
            return Poll::Ready(Progress::News(News::Withdrawal(ticket)));
        }
        for (&call, (_, tool)) in &mut self.tools {
            let news = match tool.signals.poll_next_unpin(cx) {
                Poll::Ready(Some(Signal::Progress(text))) => {
                    return Poll::Ready(Progress::Note(call, text));
                }
                Poll::Ready(Some(Signal::Ask(inquiry, asker))) => {
                    self.tickets_made += 1;
                    let ticket = Ticket { call, serial: self.tickets_made };
                    self.askers.insert(ticket, asker);
                    News::Inquiry(ticket, inquiry)
                }
                _ => {
                    let Poll::Ready(ending) = tool.ending.poll_unpin(cx) else { continue };
                    self.cancel_tool(call);
                    News::ToolEnd(call, ending)
                }
            };
            return Poll::Ready(Progress::News(news));
        }
        Poll::Pending
    }

    fn poll_timer(&mut self, cx: &mut Context<'_>, deadline: Option<Duration>) -> Poll<News> {
        self.timer.take_if(|(set_for, _)| Some(*set_for) != deadline);
        let Some(deadline) = deadline else {
            return Poll::Pending;
        };
        let new = || (deadline, sleep_towards(&*self.host, deadline));
        ready!(self.timer.get_or_insert_with(new).1.poll_unpin(cx));
        self.timer = None;
        // A look at the clock must not cost a step, which reads the journal.
        if self.host.now() < deadline {
            cx.waker().wake_by_ref();
            return Poll::Pending;
        }
        Poll::Ready(News::Timeout)
    }
}

/// Someone else's destructor may panic, and the thread must outlive that.
fn discard<T>(work: T) {
    let _ = guard(|| drop(work));
}
