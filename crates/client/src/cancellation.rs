//! Telling work that it is no longer wanted.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use futures::FutureExt;
use futures::channel::oneshot;
use futures::future::Shared;

/// Says when a run or a call is no longer wanted.
///
/// The client also drops the stream or future, so only work that goes on elsewhere, such as on a
/// thread, needs to watch this.
#[derive(Debug, Clone)]
pub struct Cancellation {
    cancelled: Arc<AtomicBool>,
    signal: Shared<oneshot::Receiver<()>>,
}

impl Cancellation {
    /// A signal, and the guard that fires it when it is dropped.
    pub fn new() -> (Self, CancelGuard) {
        let cancelled = Arc::new(AtomicBool::new(false));
        let (sender, receiver) = oneshot::channel();
        let guard = CancelGuard { cancelled: cancelled.clone(), _sender: sender };
        (Self { cancelled, signal: receiver.shared() }, guard)
    }

    /// Whether the signal has fired.
    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Acquire)
    }

    /// Waits for the signal.
    pub async fn cancelled(&self) {
        // Nothing is ever sent: the channel closes when the guard is dropped.
        let _ = self.signal.clone().await;
    }
}

/// Fires its [`Cancellation`] when it is dropped.
#[derive(Debug)]
#[must_use = "dropping the guard cancels at once"]
pub struct CancelGuard {
    cancelled: Arc<AtomicBool>,
    _sender: oneshot::Sender<()>,
}

impl Drop for CancelGuard {
    fn drop(&mut self) {
        self.cancelled.store(true, Ordering::Release);
    }
}
