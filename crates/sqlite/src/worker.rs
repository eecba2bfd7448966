//! The thread that owns the connection, so that no async task waits for the disk.

use std::io;
use std::sync::{Arc, Weak, mpsc};
use std::thread::JoinHandle;

use countersign::JournalError;
use futures::channel::oneshot;

use crate::database::{Database, StoreError};

type Job = Box<dyn FnOnce(&mut Database) + Send>;

/// The thread ends with the last clone, once its jobs are done.
#[derive(Clone)]
pub(crate) struct Worker(Arc<Thread>);

/// The fields are dropped in this order, so the thread knows that no more jobs will come.
struct Thread {
    jobs: Arc<mpsc::Sender<Job>>,
    _end: Join,
}

/// Gives the thread jobs without keeping the store open.
#[derive(Clone)]
pub(crate) struct Queue(Weak<mpsc::Sender<Job>>);

/// Keeps the process from ending before the store is closed.
struct Join(Option<JoinHandle<()>>);

impl Drop for Join {
    fn drop(&mut self) {
        // Waking a task can drop it, and the last clone with it, on that very thread.
        let ours = std::thread::current().id();
        let _ = self.0.take().filter(|it| it.thread().id() != ours).map(JoinHandle::join);
    }
}

impl Worker {
    pub(crate) fn spawn(mut database: Database) -> io::Result<Self> {
        let (jobs, queue) = mpsc::channel::<Job>();
        let work = move || queue.into_iter().for_each(|job| job(&mut database));
        let thread = std::thread::Builder::new().name("countersign-store".into()).spawn(work)?;
        Ok(Self(Arc::new(Thread { jobs: jobs.into(), _end: Join(Some(thread)) })))
    }

    pub(crate) fn queue(&self) -> Queue {
        Queue(Arc::downgrade(&self.0.jobs))
    }

    pub(crate) async fn run<T: Send + 'static>(
        &self,
        job: impl FnOnce(&mut Database) -> Result<T, StoreError> + Send + 'static,
    ) -> Result<T, JournalError> {
        let (reply, replied) = oneshot::channel();
        let job = |database: &mut Database| {
            let _ = reply.send(job(database).map_err(|error| database.explain(error)));
        };
        // A job that cannot be sent drops its reply.
        let _ = self.0.jobs.send(Box::new(job));
        replied.await.unwrap_or_else(|_| Err(JournalError::Storage("its thread has ended".into())))
    }
}

impl Queue {
    pub(crate) fn push(&self, job: impl FnOnce(&mut Database) + Send + 'static) {
        let _ = self.0.upgrade().map(|jobs| jobs.send(Box::new(job)));
    }
}
