//! The thread that owns the model, and the queue that leads to it.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, mpsc};
use std::thread;

use countersign::{BoxError, BoxStream, Cancellation, ModelRequest, Piece};
use futures::channel::mpsc::{UnboundedSender, unbounded};

use super::Options;
use super::reply::Listener;
use super::reply_error::ReplyError;
use super::responder::Responder;

/// Templates and grammars are compiled by recursion over input that users supply.
const STACK_SIZE: usize = 16 << 20;

/// The handle of the thread, which ends once this is dropped and its replies are written.
pub(super) struct Worker {
    jobs: mpsc::Sender<Job>,
    /// Jobs not yet started. A warm-up gives way while there are any.
    waiting: Arc<AtomicUsize>,
}

struct Job {
    request: ModelRequest,
    options: Options,
    /// Absent for a warm-up.
    caller: Option<Caller>,
}

struct Caller {
    pieces: UnboundedSender<Result<Piece, BoxError>>,
    cancellation: Cancellation,
}

/// Listens to a warm-up.
struct UntilNeeded<'a>(&'a AtomicUsize);

impl Worker {
    pub(super) fn spawn(mut responder: Responder) -> Self {
        let (jobs, queue) = mpsc::channel::<Job>();
        let waiting = Arc::new(AtomicUsize::new(0));
        let queued = Arc::clone(&waiting);
        // If no thread can be had, the queue closes, and each request is answered with an error.
        let _ = thread::Builder::new()
            .name("countersign-model".into())
            .stack_size(STACK_SIZE)
            .spawn(move || {
                for job in queue {
                    queued.fetch_sub(1, Ordering::Relaxed);
                    job.run(&mut responder, &queued);
                }
            });
        Self { jobs, waiting }
    }

    pub(super) fn generate(
        &self,
        request: ModelRequest,
        options: Options,
        cancellation: Cancellation,
    ) -> BoxStream<Result<Piece, BoxError>> {
        let (pieces, stream) = unbounded();
        self.submit(Job { request, options, caller: Some(Caller { pieces, cancellation }) });
        Box::pin(stream)
    }

    pub(super) fn warm_up(&self, request: ModelRequest, options: Options) {
        self.submit(Job { request, options, caller: None });
    }

    fn submit(&self, job: Job) {
        self.waiting.fetch_add(1, Ordering::Relaxed);
        if let Err(mpsc::SendError(job)) = self.jobs.send(job) {
            job.fail(ReplyError::Crashed("its thread is not running".to_owned()));
        }
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        // Nobody is left to gain from a warm-up.
        self.waiting.fetch_add(1, Ordering::Relaxed);
    }
}

impl Job {
    fn run(self, responder: &mut Responder, waiting: &AtomicUsize) {
        let result = catch_unwind(AssertUnwindSafe(|| match &self.caller {
            Some(caller) => responder.reply(&self.request, self.options, caller),
            None => responder.warm_up(&self.request, self.options, &UntilNeeded(waiting)),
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
        if let Some(caller) = self.caller {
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

impl Listener for UntilNeeded<'_> {
    fn hear(&self, _: Piece) {}

    fn has_left(&self) -> bool {
        self.0.load(Ordering::Relaxed) > 0
    }
}

fn panic_message(panic: &(dyn Any + Send)) -> &str {
    let literal = panic.downcast_ref::<&str>().copied();
    literal.or(panic.downcast_ref::<String>().map(String::as_str)).unwrap_or("a panic")
}
