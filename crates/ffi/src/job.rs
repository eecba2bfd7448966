//! Work that the application's own code does: a call, a preview, a reply or a run.

use std::sync::{Arc, Mutex};

use countersign::protocol::{ContentPart, RunAgentInput, ThreadId, ToolCallId};
use countersign::{BoxError, BoxStream, CancelGuard, Cancellation, OutcomeUnknown, ToolContext};
use futures::{StreamExt, stream};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tokio::runtime::Handle;
use tokio::sync::{mpsc, oneshot};

use crate::model::ModelRequest;
use crate::tool::{Inquiry, ToolPreview};
use crate::{NativeError, NativePending, json, lock};

/// The application's own code. The assistant waits for each method, so it must be quick.
#[uniffi::export(with_foreign)]
pub trait NativeCallbacks: Send + Sync {
    /// Starts a job elsewhere.
    fn start(&self, job: Arc<NativeJob>) -> Result<(), NativeError>;

    /// Whether a call with these arguments needs approval. After an error or two seconds, it does.
    fn asks(&self, tool: String, arguments: String) -> Result<bool, NativeError>;

    /// The question about a call with these arguments.
    fn question(&self, tool: String, arguments: String) -> Result<String, NativeError>;
}

/// What a job is to do.
#[derive(Serialize, JsonSchema)]
#[serde(tag = "type", rename_all = "kebab-case", rename_all_fields = "camelCase")]
pub(crate) enum Work<'a> {
    /// Run a tool.
    Call { tool: &'a str, arguments: Value, thread_id: ThreadId, call_id: ToolCallId },
    /// Say what a call would do.
    Preview { tool: &'a str, arguments: Value },
    /// Send the pieces of the model's reply.
    Generate { request: ModelRequest },
    /// Send the events of a run.
    Connect { input: &'a RunAgentInput },
}

/// How a job ended.
#[derive(Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub(crate) enum Ending {
    /// All pieces or events have been sent.
    Done,
    /// A tool's result, written as JSON so that no number is rounded. A string is text.
    Returned { value: String },
    /// A tool's result, with images or files.
    Parts { parts: Vec<ContentPart> },
    /// A tool's preview.
    Previewed { preview: ToolPreview },
    /// It threw.
    Failed { message: String },
    /// A tool cannot tell whether it had its effect.
    Unknown { why: String },
}

/// One piece of work. If it is dropped before it is finished, its outcome is unknown.
#[derive(uniffi::Object)]
pub struct NativeJob {
    work: String,
    over: Cancellation,
    call: Option<(ToolContext, Handle)>,
    /// Absent once it has finished.
    outlets: Mutex<Option<Outlets>>,
}

struct Outlets {
    items: mpsc::Sender<Vec<String>>,
    ending: oneshot::Sender<String>,
}

/// The other end. Dropping it cancels the job.
pub(crate) struct Running {
    items: mpsc::Receiver<Vec<String>>,
    ending: oneshot::Receiver<String>,
    _wanted: CancelGuard,
}

#[uniffi::export]
impl NativeJob {
    /// Its `Work`.
    pub fn work(&self) -> String {
        self.work.clone()
    }

    /// Waits until it is no longer wanted: it has finished, was stopped or took too long.
    pub async fn over(&self) {
        self.over.cancelled().await;
    }

    /// Why a tool must not start after all. Ask just before it does.
    pub fn objection(&self) -> Option<String> {
        if self.over.is_cancelled() {
            return Some("the call was stopped before it started".into());
        }
        let objection = self.call.as_ref()?.0.check_still_allowed().err()?;
        Some(format!("the tool was not started: {objection}"))
    }

    /// Takes the JSON of some pieces or events, once the earlier ones have been read.
    pub async fn send(&self, items: Vec<String>) {
        let sender = lock(&self.outlets).as_ref().map(|it| it.items.clone());
        if let Some(sender) = sender {
            let _ = sender.send(items).await;
        }
    }

    /// Says how a call is getting on.
    pub fn progress(&self, text: String) {
        if let Some((context, _)) = &self.call {
            context.progress(text);
        }
    }

    /// Puts a call's `Inquiry` to the person, and gives the `Reply`. Cancelling withdraws it.
    pub fn ask(&self, inquiry: &str) -> Arc<NativePending> {
        let (pending, answer) = NativePending::new();
        if let Some((context, runtime)) = self.call.clone() {
            let inquiry = serde_json::from_str::<Inquiry>(inquiry);
            let inquiry = inquiry.map_err(|error| NativeError::new("invalid-input", error));
            runtime.spawn(answer.give(async move { Ok(context.ask(inquiry?.into()).await) }));
        }
        pending
    }

    /// Takes its `Ending`. Only the first counts.
    pub fn finish(&self, ending: String) {
        if let Some(outlets) = lock(&self.outlets).take() {
            let _ = outlets.ending.send(ending);
        }
    }
}

impl Running {
    pub(crate) fn start(
        callbacks: &dyn NativeCallbacks,
        work: &Work<'_>,
        context: Option<ToolContext>,
    ) -> Self {
        let ((send, items), (finish, ending)) = (mpsc::channel(1), oneshot::channel());
        let (over, wanted) = Cancellation::new();
        let job = Arc::new(NativeJob {
            work: json(work),
            over,
            call: context.map(|context| (context, Handle::current())),
            outlets: Mutex::new(Some(Outlets { items: send, ending: finish })),
        });
        if let Err(error) = callbacks.start(job.clone()) {
            let why = format!("the application could not start it: {error}");
            job.finish(serde_json::json!({"type": "unknown", "why": why}).to_string());
        }
        Self { items, ending, _wanted: wanted }
    }

    /// Gives an ending that is no failure.
    pub(crate) async fn ending(self) -> Result<Ending, BoxError> {
        let Self { ending, _wanted, .. } = self;
        let lost = |_| OutcomeUnknown::new("the application dropped it before it had ended");
        let read = serde_json::from_str(&ending.await.map_err(lost)?);
        match read.map_err(|error| format!("it ran, but its result cannot be read: {error}"))? {
            Ending::Failed { message } => Err(message.into()),
            Ending::Unknown { why } => Err(OutcomeUnknown::new(why).into()),
            ending => Ok(ending),
        }
    }

    /// Gives what is sent, and then the failure, if any.
    pub(crate) fn items(self) -> BoxStream<Result<String, BoxError>> {
        let batches = stream::unfold(Some(self), |running| async {
            let mut running = running?;
            match running.items.recv().await {
                Some(items) => Some((items.into_iter().map(Ok).collect(), Some(running))),
                None => Some((vec![Err(running.ending().await.err()?)], None)),
            }
        });
        Box::pin(batches.flat_map(stream::iter::<Vec<_>>))
    }
}
