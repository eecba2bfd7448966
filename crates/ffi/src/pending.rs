//! A request that is under way.

use std::sync::{Arc, Mutex};

use countersign::{BoxFuture, CancelGuard, Cancellation};
use futures::FutureExt;
use futures::channel::oneshot;
use futures::future::Shared;
use serde::Serialize;

use crate::{NativeError, json, lock};

type Outcome = Result<String, NativeError>;

/// A request that is under way. Dropping it cancels the request.
#[derive(uniffi::Object)]
pub struct NativePending {
    outcome: Shared<BoxFuture<'static, Outcome>>,
    wanted: Mutex<Option<CancelGuard>>,
}

/// The other end. Dropping it says that the assistant has closed.
pub(crate) struct Answerer {
    outcome: oneshot::Sender<Outcome>,
    cancellation: Cancellation,
}

#[uniffi::export]
impl NativePending {
    /// Waits for the answer's JSON. It can be asked for again.
    pub async fn answer(&self) -> Result<String, NativeError> {
        self.outcome.clone().await
    }

    /// Cancels the request. Unless it has ended, its answer is then the error `cancelled`.
    pub fn cancel(&self) {
        lock(&self.wanted).take();
    }
}

impl NativePending {
    pub(crate) fn new() -> (Arc<Self>, Answerer) {
        let ((sender, receiver), (cancellation, guard)) = (oneshot::channel(), Cancellation::new());
        let outcome = receiver.map(|sent| sent.unwrap_or_else(|_| Err(NativeError::closed())));
        (Self::of(outcome.boxed(), guard), Answerer { outcome: sender, cancellation })
    }

    /// Only waits, so it needs no runtime.
    pub(crate) fn after(event: BoxFuture<'static, ()>) -> Arc<Self> {
        let (cancellation, guard) = Cancellation::new();
        let outcome = async move { unless(&cancellation, event).await.map(|()| json(&())) };
        Self::of(outcome.boxed(), guard)
    }

    fn of(outcome: BoxFuture<'static, Outcome>, guard: CancelGuard) -> Arc<Self> {
        Arc::new(Self { outcome: outcome.shared(), wanted: Mutex::new(Some(guard)) })
    }
}

impl Answerer {
    /// Does the work, and drops it if the request is cancelled.
    pub(crate) async fn give<T: Serialize>(
        self,
        work: impl Future<Output = Result<T, NativeError>>,
    ) {
        self.give_with(|cancellation| async move { unless(&cancellation, work).await? }).await;
    }

    /// For work that sees to its own cancellation.
    pub(crate) async fn give_with<T: Serialize, F>(self, work: impl FnOnce(Cancellation) -> F)
    where
        F: Future<Output = Result<T, NativeError>>,
    {
        let outcome = work(self.cancellation).await.map(|answer| json(&answer));
        let _ = self.outcome.send(outcome);
    }
}

/// What `work` gives, unless it is cancelled first.
pub(crate) async fn unless<T>(
    cancellation: &Cancellation,
    work: impl Future<Output = T>,
) -> Result<T, NativeError> {
    tokio::select! {
        biased;
        () = cancellation.cancelled() => Err(NativeError::cancelled()),
        done = work => Ok(done),
    }
}
