//! Callbacks whose answer the client needs at once, so that the whole assistant waits for them.

use std::sync::{Mutex, mpsc};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use crate::{NativeError, lock};

const LIMIT: Duration = Duration::from_secs(2);
/// A call is judged at each step, and a callback that calls the assistant would be late each time.
const REST: Duration = Duration::from_secs(30);

/// Runs one callback on other threads, and gives up on it when it is late.
#[derive(Default)]
pub(crate) struct Bounded {
    late: Mutex<Option<(JoinHandle<()>, Instant)>>,
}

impl Bounded {
    /// Gives nothing if the callback fails or is late. After a late one, it is not tried again until
    /// that has returned and a while has passed.
    pub(crate) fn call<T: Send + 'static>(
        &self,
        callback: impl FnOnce() -> Result<T, NativeError> + Send + 'static,
    ) -> Option<T> {
        if let Some((thread, since)) = &*lock(&self.late)
            && (!thread.is_finished() || since.elapsed() < REST)
        {
            return None;
        }
        let (answer, answered) = mpsc::channel();
        let thread = thread::Builder::new().name("countersign-callback".into());
        let thread = thread.spawn(move || drop(answer.send(callback()))).ok()?;
        let answer = answered.recv_timeout(LIMIT);
        answer.inspect_err(|_| *lock(&self.late) = Some((thread, Instant::now()))).ok()?.ok()
    }
}
