//! A stream that a binding pulls from.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use countersign::{BoxStream, CancelGuard, Cancellation};
use futures::{FutureExt, StreamExt};
use serde::Serialize;
use tokio::sync::{mpsc, oneshot};
use tokio::time::{Instant, sleep_until};

use crate::pending::unless;
use crate::{NativeError, json, lock};

/// One frame of a fast display. Crossing costs much more than an item does, so items gather.
const PAUSE: Duration = Duration::from_millis(8);
pub(crate) const BATCH_SIZE: usize = 256;

/// Each item is JSON.
pub(crate) type Batches = BoxStream<Vec<String>>;

/// A stream of JSON arrays. Nothing is read ahead, so for a slow reader the client joins deltas.
/// Dropping it ends it.
#[derive(uniffi::Object)]
pub struct NativeFeed {
    pulls: mpsc::UnboundedSender<Pull>,
    wanted: Mutex<Option<CancelGuard>>,
    /// The assistant had closed before the stream began.
    is_refused: bool,
}

/// The other end.
pub(crate) struct FeedServer {
    pulls: mpsc::UnboundedReceiver<Pull>,
    cancellation: Cancellation,
}

struct Pull {
    waits: bool,
    reply: oneshot::Sender<Result<String, NativeError>>,
}

#[uniffi::export]
impl NativeFeed {
    /// Waits for at least one item. It gives nothing once the stream has ended.
    pub async fn next(&self) -> Result<Option<String>, NativeError> {
        self.pull(true).await
    }

    /// Gives the items that are there now, if any.
    pub async fn take(&self) -> Result<String, NativeError> {
        Ok(self.pull(false).await?.unwrap_or_else(|| "[]".into()))
    }

    /// Ends the stream, even for a reader who is waiting.
    pub fn cancel(&self) {
        lock(&self.wanted).take();
    }
}

impl NativeFeed {
    pub(crate) fn new(is_refused: bool) -> (Arc<Self>, FeedServer) {
        let ((sender, pulls), (cancellation, guard)) =
            (mpsc::unbounded_channel(), Cancellation::new());
        let feed = Self { pulls: sender, wanted: Mutex::new(Some(guard)), is_refused };
        (Arc::new(feed), FeedServer { pulls, cancellation })
    }

    async fn pull(&self, waits: bool) -> Result<Option<String>, NativeError> {
        if self.is_refused {
            return Err(NativeError::closed());
        }
        let (reply, replied) = oneshot::channel();
        let _ = self.pulls.send(Pull { waits, reply });
        replied.await.ok().transpose()
    }
}

impl FeedServer {
    pub(crate) async fn serve(self, open: impl Future<Output = Result<Batches, NativeError>>) {
        let Self { mut pulls, cancellation } = self;
        let serving = async {
            match open.await {
                Ok(batches) => answer(batches, pulls).await,
                Err(error) => drop(pulls.recv().await.map(|pull| pull.reply.send(Err(error)))),
            }
        };
        let _ = unless(&cancellation, serving).await;
    }
}

async fn answer(batches: Batches, mut pulls: mpsc::UnboundedReceiver<Pull>) {
    let (mut batches, mut due) = (batches.fuse(), None);
    while let Some(Pull { waits, mut reply }) = pulls.recv().await {
        let mut items = Vec::new();
        if let Some(due) = due.filter(|due| waits && *due > Instant::now()) {
            sleep_until(due).await;
        }
        while waits && items.is_empty() && !reply.is_closed() {
            tokio::select! {
                biased;
                () = reply.closed() => {}
                batch = batches.next() => match batch {
                    Some(batch) => items = batch,
                    None => return,
                },
            }
        }
        while !reply.is_closed()
            && let Some(Some(batch)) = batches.next().now_or_never()
        {
            items.extend(batch);
        }
        due = Some(Instant::now() + PAUSE);
        let _ = reply.send(Ok(format!("[{}]", items.join(","))));
    }
}

pub(crate) fn batches<T: Serialize + Send + 'static>(items: BoxStream<T>) -> Batches {
    Box::pin(items.ready_chunks(BATCH_SIZE).map(|batch| batch.iter().map(json).collect()))
}
