//! What a running tool knows, and how it reaches the person.

use std::future::poll_fn;
use std::sync::Arc;
use std::task::Poll;
use std::time::Duration;

use countersign_protocol::{ThreadId, ToolCallId};
use futures::channel::{mpsc, oneshot};

use super::{Inquiry, Preview, Reply, Resumed};
use crate::calls::gate::Recheck;
use crate::{Cancellation, Policy};

/// What a running tool knows about its call.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct ToolContext {
    /// The thread that the call belongs to.
    pub thread_id: ThreadId,
    /// The id that the agent gave the call. Agents reuse ids.
    pub call_id: ToolCallId,
    /// Fires when the call is over: it returned, timed out or was stopped.
    pub cancellation: Cancellation,
    /// How long the call may run.
    pub timeout: Duration,
    /// The preview that a person approved, as it was a moment ago. A tool that must be sure can
    /// compare it with the world once more, under its own lock or transaction.
    pub preview: Option<Arc<Preview>>,
    /// Present when the call goes on after [`InputRequired`](super::InputRequired).
    pub resumed: Option<Resumed>,
    pub(super) signals: mpsc::UnboundedSender<Signal>,
    pub(super) recheck: Recheck,
}

/// What a running tool tells its driver.
#[derive(Debug)]
pub(crate) enum Signal {
    Progress(String),
    Ask(Inquiry, oneshot::Sender<Reply>),
}

impl ToolContext {
    /// Asks whether the policy and the tool are still such as to let this call through. The client
    /// does so just before it calls the tool. A tool that waits before it acts can ask again.
    ///
    /// # Errors
    /// What has changed, in words.
    pub fn check_still_allowed(&self) -> Result<(), String> {
        self.recheck.run()
    }

    /// The policy under which the call started. A tool that reaches further than its arguments say,
    /// such as a search, can leave out what a rule [restricts](Policy::restriction).
    pub fn policy(&self) -> &Policy {
        self.recheck.policy()
    }

    /// Puts a question to the person, as an [`Elicitation`](crate::InterruptKind::Elicitation).
    /// The call's timeout stands still meanwhile, and dropping the future withdraws the question.
    ///
    /// The question ends with the process, and is dismissed after the client's
    /// [expiry](crate::ChatBuilder::expiry), or else ten minutes. For one that lasts, return
    /// [`InputRequired`](super::InputRequired).
    pub async fn ask(&self, inquiry: Inquiry) -> Reply {
        let (reply, replied) = oneshot::channel();
        // Once the call is over nobody listens, which counts as a dismissal.
        let _ = self.signals.unbounded_send(Signal::Ask(inquiry, reply));
        replied.await.unwrap_or(Reply::Dismissed)
    }

    /// Tells the application how the call is getting on, as an
    /// [`Update::Progress`](crate::Update::Progress). It is not stored.
    pub fn progress(&self, text: impl Into<String>) {
        let _ = self.signals.unbounded_send(Signal::Progress(text.into()));
    }
}

/// Gives the driver one turn to read what a tool said last, since it stops listening at the result.
pub(super) async fn be_heard(signals: &mpsc::UnboundedSender<Signal>) {
    let mut must_wait = !signals.is_empty();
    poll_fn(|cx| {
        if !std::mem::take(&mut must_wait) {
            return Poll::Ready(());
        }
        cx.waker().wake_by_ref();
        Poll::Pending
    })
    .await;
}
