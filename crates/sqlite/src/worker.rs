//! The thread that owns the connection, so that no async task waits for the disk.

use std::io;
use std::sync::mpsc;

use countersign::JournalError;
use futures::channel::oneshot;

use crate::database::{Database, Fault};

type Job = Box<dyn FnOnce(&mut Database) + Send>;

/// The thread ends with the last clone, once its jobs are done.
#[derive(Clone)]
pub(crate) struct Worker(mpsc::Sender<Job>);

impl Worker {
    pub(crate) fn spawn(mut database: Database) -> io::Result<Self> {
        let (jobs, queue) = mpsc::channel::<Job>();
        let work = move || queue.into_iter().for_each(|job| job(&mut database));
        std::thread::Builder::new().name("countersign-store".into()).spawn(work)?;
        Ok(Self(jobs))
    }

    pub(crate) async fn run<T: Send + 'static>(
        &self,
        job: impl FnOnce(&mut Database) -> Result<T, Fault> + Send + 'static,
    ) -> Result<T, JournalError> {
        let (reply, replied) = oneshot::channel();
        let job = |database: &mut Database| {
            let _ = reply.send(job(database).map_err(|fault| database.explain(fault)));
        };
        // A job that cannot be sent drops its reply.
        let _ = self.0.send(Box::new(job));
        replied.await.unwrap_or_else(|_| Err(JournalError::Storage("its thread has ended".into())))
    }
}
