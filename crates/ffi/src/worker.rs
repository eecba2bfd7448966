//! The thread on which an assistant runs. It owns all of the assistant, so that ending it frees
//! everything, whichever objects a garbage collector still holds.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use countersign::{BoxFuture, Cancellation};
use futures::FutureExt;
use tokio::sync::{Notify, mpsc};

use crate::parts::Parts;
use crate::setup::Setup;
use crate::{NativeCallbacks, NativeError, NativePending};

/// As much as a program's main thread has. Only what is touched takes memory.
const STACK_SIZE: usize = 8 << 20;

type Opened = Result<Arc<Parts>, NativeError>;
type Task = Box<dyn FnOnce(Opened) -> BoxFuture<'static, ()> + Send>;

pub(crate) struct Worker {
    tasks: mpsc::UnboundedSender<Task>,
    stop: Arc<Notify>,
    is_stopped: Arc<AtomicBool>,
    ended: Cancellation,
}

impl Worker {
    pub(crate) fn start(
        setup: Setup,
        callbacks: Arc<dyn NativeCallbacks>,
    ) -> Result<Self, NativeError> {
        let cannot_start = |error| NativeError::new("cannot-start", error);
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        let runtime = runtime.map_err(cannot_start)?;
        let (tasks, mut waiting) = mpsc::unbounded_channel::<Task>();
        let (ended, running) = Cancellation::new();
        let worker = Self { tasks, stop: Arc::default(), is_stopped: Arc::default(), ended };

        let stop = worker.stop.clone();
        let serve = async move {
            let parts = Parts::open(setup, callbacks).await.map(Arc::new);
            while let Some(task) = waiting.recv().await {
                tokio::spawn(task(parts.clone()));
            }
        };
        let run = move || {
            runtime.block_on(async {
                tokio::select! {
                    biased;
                    () = stop.notified() => {}
                    () = serve => {}
                }
            });
            runtime.shutdown_background();
            drop(running);
        };
        let thread = std::thread::Builder::new().name("countersign".into()).stack_size(STACK_SIZE);
        thread.spawn(run).map_err(cannot_start)?;
        Ok(worker)
    }

    /// Once the worker has ended, the task is dropped, which tells whoever waits for it.
    pub(crate) fn spawn<F>(&self, task: impl FnOnce(Opened) -> F + Send + 'static)
    where
        F: Future<Output = ()> + Send + 'static,
    {
        let _ = self.tasks.send(Box::new(|parts| Box::pin(task(parts))));
    }

    pub(crate) fn stopper(&self) -> impl FnOnce() + Send + use<> {
        let (stop, is_stopped) = (self.stop.clone(), self.is_stopped.clone());
        move || {
            is_stopped.store(true, Ordering::Relaxed);
            stop.notify_one();
        }
    }

    pub(crate) fn is_stopped(&self) -> bool {
        self.is_stopped.load(Ordering::Relaxed)
    }

    pub(crate) fn ended(&self) -> Arc<NativePending> {
        let ended = self.ended.clone();
        NativePending::after(async move { ended.cancelled().await }.boxed())
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.stop.notify_one();
    }
}
