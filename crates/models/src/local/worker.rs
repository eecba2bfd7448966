//! The thread that owns the model, and the queue that leads to it.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, mpsc};
use std::{io, thread};

use countersign::{BoxError, BoxStream, Cancellation, Piece};
use futures::channel::mpsc::{UnboundedSender, unbounded};

use super::kv_cache::ThreadCache;
use super::reply::Listener;
use super::reply_error::ReplyError;
use super::responder::{Responder, Task};
use super::transcript::waiting_calls;

/// Templates and grammars are compiled by recursion over input that users supply.
const STACK_SIZE: usize = 16 << 20;

/// The handle of the thread, which ends once this is dropped and its replies are written.
pub(super) struct Worker {
    jobs: mpsc::Sender<Job>,
    waiting: Arc<Waiting>,
}

/// Jobs not yet started, to which a warm-up gives way.
#[derive(Default)]
struct Waiting {
    requests: AtomicUsize,
    saves: AtomicUsize,
}

enum Job {
    Reply(Task, Caller),
    WarmUp(Task),
    Save(ThreadCache, mpsc::Sender<io::Result<()>>),
}

struct Caller {
    pieces: UnboundedSender<Result<Piece, BoxError>>,
    cancellation: Cancellation,
}

/// Listens to a warm-up.
struct WarmUpListener<'a> {
    waiting: &'a Waiting,
    /// A call is sure to get a result, so what leads up to that is worth saving.
    precedes_result: bool,
}

impl Worker {
    pub(super) fn spawn(mut responder: Responder) -> Self {
        let (jobs, queue) = mpsc::channel::<Job>();
        let waiting = Arc::<Waiting>::default();
        let queued = Arc::clone(&waiting);
        // If no thread can be had, the queue closes, and each request is answered with an error.
        let _ = thread::Builder::new()
            .name("countersign-model".into())
            .stack_size(STACK_SIZE)
            .spawn(move || {
                for job in queue {
                    queued.like(&job).fetch_sub(1, Ordering::Relaxed);
                    job.run(&mut responder, &queued);
                }
            });
        Self { jobs, waiting }
    }

    pub(super) fn generate(
        &self,
        task: Task,
        cancellation: Cancellation,
    ) -> BoxStream<Result<Piece, BoxError>> {
        let (pieces, stream) = unbounded();
        self.submit(Job::Reply(task, Caller { pieces, cancellation }));
        Box::pin(stream)
    }

    pub(super) fn warm_up(&self, task: Task) {
        self.submit(Job::WarmUp(task));
    }

    pub(super) fn save(&self, cache: ThreadCache) -> io::Result<()> {
        let (done, result) = mpsc::channel();
        self.submit(Job::Save(cache, done));
        result.recv().unwrap_or_else(|_| Err(io::Error::other("the model crashed")))
    }

    fn submit(&self, job: Job) {
        self.waiting.like(&job).fetch_add(1, Ordering::Relaxed);
        if let Err(mpsc::SendError(job)) = self.jobs.send(job) {
            job.fail(ReplyError::Crashed("its thread is not running".to_owned()));
        }
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        // Nobody is left to gain from a warm-up.
        self.waiting.requests.fetch_add(1, Ordering::Relaxed);
    }
}

impl Waiting {
    fn like(&self, job: &Job) -> &AtomicUsize {
        if matches!(job, Job::Save(..)) { &self.saves } else { &self.requests }
    }
}

impl Job {
    fn run(self, responder: &mut Responder, waiting: &Waiting) {
        let result = catch_unwind(AssertUnwindSafe(|| match &self {
            Self::Reply(task, caller) => responder.reply(task, caller),
            Self::WarmUp(task) => {
                let precedes_result = !waiting_calls(&task.request.messages).is_empty();
                responder.warm_up(task, &WarmUpListener { waiting, precedes_result })
            }
            Self::Save(cache, done) => {
                let _ = done.send(responder.save(cache));
                Ok(())
            }
        }));
        match result {
            Ok(Ok(()) | Err(ReplyError::Cancelled)) => {}
            Ok(Err(error)) => self.fail(error),
            Err(panic) => {
                // A cache may be half written.
                responder.forget();
                self.fail(ReplyError::Crashed(panic_message(&*panic).to_owned()));
            }
        }
    }

    /// A warm-up fails in silence: the request that follows meets the same error.
    fn fail(self, error: ReplyError) {
        if let Self::Reply(_, caller) = self {
            let _ = caller.pieces.unbounded_send(Err(error.into()));
        }
    }
}

impl Listener for Caller {
    fn hear(&self, piece: Piece) {
        // A closed stream is noticed before the next token.
        let _ = self.pieces.unbounded_send(Ok(piece));
    }

    fn has_left(&self) -> bool {
        self.cancellation.is_cancelled() || self.pieces.is_closed()
    }
}

impl Listener for WarmUpListener<'_> {
    fn hear(&self, _: Piece) {}

    fn has_left(&self) -> bool {
        let any = |jobs: &AtomicUsize| jobs.load(Ordering::Relaxed) > 0;
        any(&self.waiting.requests) || !self.precedes_result && any(&self.waiting.saves)
    }
}

fn panic_message(panic: &(dyn Any + Send)) -> &str {
    let literal = panic.downcast_ref::<&str>().copied();
    literal.or(panic.downcast_ref::<String>().map(String::as_str)).unwrap_or("a panic")
}
