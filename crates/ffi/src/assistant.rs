//! All that a binding can ask.

use std::sync::Arc;
use std::time::Duration;

use countersign::ThreadsCommand;
use futures::TryFutureExt;
use serde::Serialize;

use crate::parts::Parts;
use crate::worker::Worker;
use crate::{
    NativeCallbacks, NativeError, NativeFeed, NativePending, background, command, edit, feed,
};

/// An assistant with its threads. Requests start at once, in the order in which they are made.
/// Dropping it is like [`abort`](Self::abort).
#[derive(uniffi::Object)]
pub struct NativeAssistant {
    worker: Worker,
}

#[uniffi::export]
impl NativeAssistant {
    /// Starts to open what a `Setup` describes.
    #[uniffi::constructor]
    pub fn new(setup: &str, callbacks: Arc<dyn NativeCallbacks>) -> Result<Self, NativeError> {
        let setup = serde_json::from_str(setup).map_err(|error| {
            NativeError::invalid_options(format!("the settings cannot be read: {error}"))
        })?;
        Ok(Self { worker: Worker::start(setup, callbacks)? })
    }

    /// Waits until it is open. If that fails, so does every other request.
    pub fn opened(&self) -> Arc<NativePending> {
        self.request(|_| async { Ok(()) })
    }

    /// Carries out a `ThreadsCommand`, and gives its `Answer`. Cancelling a command that has set a
    /// turn going stops that turn.
    pub fn execute(&self, command: &str) -> Arc<NativePending> {
        let (pending, answer) = NativePending::new();
        let command = ThreadsCommand::from_json(command);
        self.worker.spawn(|parts| {
            answer.give_with(|cancellation| async move {
                command::execute(&parts?.threads, command?, &cancellation).await
            })
        });
        pending
    }

    /// Opens the thread with this id, and makes it if there is none.
    pub fn open_thread(&self, thread: String) -> Arc<NativePending> {
        let (pending, answer) = NativePending::new();
        // It is never cut short, which would leave a thread that is open but not stored.
        self.worker.spawn(|parts| {
            answer.give_with(|_| async move {
                parts?.threads.open_or_create(&thread.into()).await?;
                Ok(())
            })
        });
        pending
    }

    /// Gives the thread's `Snapshot`.
    pub fn snapshot(&self, thread: String) -> Arc<NativePending> {
        self.request(|parts| async move {
            Ok(parts.threads.open(&thread.into()).await?.snapshot().await?)
        })
    }

    /// Gives each `Edit` of the thread's snapshot, and first the whole of it.
    pub fn subscribe(&self, thread: String) -> Arc<NativeFeed> {
        self.feed(|parts| async move {
            Ok(edit::batches(parts.threads.open(&thread.into()).await?.subscribe().await?))
        })
    }

    /// Gives each `Update` of the thread from now on.
    pub fn updates(&self, thread: String) -> Arc<NativeFeed> {
        self.feed(|parts| async move {
            Ok(feed::batches(parts.threads.open(&thread.into()).await?.updates()))
        })
    }

    /// Gives each `ThreadsUpdate`, and first the list of threads.
    pub fn changes(&self) -> Arc<NativeFeed> {
        self.feed(|parts| async move { Ok(feed::batches(parts.threads.changes().await?)) })
    }

    /// Gives the latest `ModelProgress` of the model in this process, from now on.
    pub fn model_progress(&self) -> Arc<NativeFeed> {
        self.feed(|parts| async move { Ok(feed::batches(parts.progress.steps())) })
    }

    /// Loads the model in this process now, and not when a run needs it.
    pub fn load_model(&self) -> Arc<NativePending> {
        self.request(|parts| async move { Ok(parts.assistant.source().load_model().await?) })
    }

    /// Waits until no run or tool is at work, lets go of the threads, and frees the model. A thread
    /// whose tool waits for the person is kept.
    pub fn enter_background(&self) -> Arc<NativePending> {
        self.request(|parts| async move { background::enter(&parts).await })
    }

    /// Resumes the open threads.
    pub fn enter_foreground(&self) -> Arc<NativePending> {
        self.request(|parts| async move { background::leave(&parts).await })
    }

    /// Waits until no run or tool is at work, and ends. A running tool's question is dismissed.
    pub fn shut_down(&self) -> Arc<NativePending> {
        let stop = self.worker.stopper();
        self.worker.spawn(|parts| async move {
            if let Ok(parts) = parts {
                parts.close().await;
            }
            stop();
        });
        self.worker.ended()
    }

    /// Ends at once, as a crash would.
    pub fn abort(&self) -> Arc<NativePending> {
        self.worker.stopper()();
        self.worker.ended()
    }

    /// Moves the simulated clock, for tests.
    pub fn advance_clock(&self, milliseconds: u64) -> Arc<NativePending> {
        self.request(move |parts| async move {
            let missing = || NativeError::invalid_options("the assistant has a real clock");
            parts.clock.as_ref().ok_or_else(missing)?.advance(Duration::from_millis(milliseconds));
            Ok(())
        })
    }
}

impl NativeAssistant {
    /// Cancelling the request drops its work.
    fn request<T: Serialize + Send + 'static, F>(
        &self,
        work: impl FnOnce(Arc<Parts>) -> F + Send + 'static,
    ) -> Arc<NativePending>
    where
        F: Future<Output = Result<T, NativeError>> + Send + 'static,
    {
        let (pending, answer) = NativePending::new();
        self.worker.spawn(|parts| answer.give(std::future::ready(parts).and_then(work)));
        pending
    }

    fn feed<F>(&self, open: impl FnOnce(Arc<Parts>) -> F + Send + 'static) -> Arc<NativeFeed>
    where
        F: Future<Output = Result<feed::Batches, NativeError>> + Send + 'static,
    {
        let (feed, server) = NativeFeed::new(self.worker.is_stopped());
        self.worker.spawn(|parts| server.serve(std::future::ready(parts).and_then(open)));
        feed
    }
}
