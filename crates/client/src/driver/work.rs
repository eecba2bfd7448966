//! The run, tools and timer that are in flight.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use countersign_protocol::{Frame, RunAgentInput};
use futures::{FutureExt, StreamExt};

use crate::error::describe;
use crate::gate::Permit;
use crate::unwind::guard;
use crate::{BoxError, BoxFuture, BoxStream, CancelGuard, Cancellation, Connection, Host, Tool};

/// Timers stand still while a machine sleeps, so a long wait looks at the clock now and then.
const LONGEST_SLEEP: Duration = Duration::from_secs(60);

#[allow(clippy::large_enum_variant, reason = "nearly all are frames, which a box would slow")]
pub(super) enum Progress {
    Frame(Frame),
    StreamEnd(Result<(), String>),
    ToolResult(usize, Result<String, String>),
    Timeout,
}

/// Dropping it fires the cancellation, and then drops the work.
type Cancellable<T> = (CancelGuard, T);

pub(super) struct Work {
    connection: Arc<dyn Connection>,
    host: Arc<dyn Host>,
    run: Option<Cancellable<BoxStream<Result<Frame, BoxError>>>>,
    tools: BTreeMap<usize, Cancellable<BoxFuture<'static, Result<String, String>>>>,
    timer: Option<(Duration, BoxFuture<'static, ()>)>,
}

impl Work {
    pub(super) fn new(connection: Arc<dyn Connection>, host: Arc<dyn Host>) -> Self {
        Self { connection, host, run: None, tools: BTreeMap::new(), timer: None }
    }

    pub(super) fn start_run(&mut self, input: RunAgentInput) {
        let (cancellation, cancel) = Cancellation::new();
        let connection = self.connection.clone();
        // Connecting inside the stream puts it under the same panic guard.
        let frames = futures::stream::once(async move { connection.connect(input, cancellation) });
        self.run = Some((cancel, Box::pin(frames.flatten())));
    }

    pub(super) fn end_run(&mut self) {
        discard(self.run.take());
    }

    pub(super) fn start_tool(&mut self, call: usize, permit: Permit) {
        let (cancellation, cancel) = Cancellation::new();
        self.tools.insert(call, (cancel, Tool::start(permit, cancellation)));
    }

    pub(super) fn cancel_tool(&mut self, call: usize) {
        discard(self.tools.remove(&call));
    }

    pub(super) fn cancel_all(&mut self) {
        self.end_run();
        discard(std::mem::take(&mut self.tools));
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
        self.poll_timer(cx, deadline)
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
        Poll::Ready(Progress::StreamEnd(end))
    }

    fn poll_tools(&mut self, cx: &mut Context<'_>) -> Poll<Progress> {
        let finished =
            self.tools.iter_mut().find_map(|(call, (_, tool))| match tool.poll_unpin(cx) {
                Poll::Ready(result) => Some((*call, result)),
                Poll::Pending => None,
            });
        let Some((call, result)) = finished else {
            return Poll::Pending;
        };
        self.cancel_tool(call);
        Poll::Ready(Progress::ToolResult(call, result))
    }

    fn poll_timer(&mut self, cx: &mut Context<'_>, deadline: Option<Duration>) -> Poll<Progress> {
        self.timer.take_if(|(set_for, _)| Some(*set_for) != deadline);
        let Some(deadline) = deadline else {
            return Poll::Pending;
        };
        let (_, sleep) = self.timer.get_or_insert_with(|| {
            let left = deadline.saturating_sub(self.host.now());
            (deadline, self.host.sleep(left.min(LONGEST_SLEEP)))
        });
        ready!(sleep.poll_unpin(cx));
        self.timer = None;
        Poll::Ready(Progress::Timeout)
    }
}

/// Someone else's destructor may panic, and the thread must outlive that.
fn discard<T>(work: T) {
    let _ = guard(|| drop(work));
}
