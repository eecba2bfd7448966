//! Many conversations on one journal.

mod catalog;

use std::collections::HashMap;
use std::fmt;
use std::sync::{Arc, Mutex};

use countersign_protocol::ThreadId;

use crate::driver::{Closing, take_lease};
use crate::error::describe;
use crate::ids::Ids;
use crate::portable::{lock, shared_fn};
use crate::stored::amend;
use crate::thread::Config;
use crate::{
    Answer, AuditEntry, BoxError, BoxFuture, BoxStream, ChatBuilder, ChatClient, Command, Error,
    Grant, GrantInfo, Host, Journal, MaybeSend, Shareable, StoredThread, ThreadInfo,
    ThreadsCommand, ThreadsUpdate, Turn,
};

shared_fn!(Configure = Fn(ThreadId) -> BoxFuture<'static, Result<ChatBuilder, BoxError>>);
shared_fn!(Spawn = Fn(BoxFuture<'static, ()>));

/// Many conversations on one journal. A thread that has been opened goes on, whether or not anyone
/// holds its [`ChatClient`], until it is closed. Clones share the open threads.
///
/// ```
/// use countersign::protocol::{RunAgentInput, RunWriter};
/// use countersign::{ChatClient, MemoryJournal, Threads};
///
/// # #[tokio::main(flavor = "current_thread")]
/// # async fn main() -> Result<(), countersign::BoxError> {
/// let agent = |input: RunAgentInput, _| futures::stream::iter(RunWriter::new(&input).finish());
/// let threads =
///     Threads::new(MemoryJournal::new(), move |_id| async move { Ok(ChatClient::builder(agent)) })?;
///
/// let chat = threads.create().await?;
/// chat.send("Plan a trip to Lisbon").await?;
/// assert_eq!(threads.list().await?[0].title, "Plan a trip to Lisbon");
/// # Ok(())
/// # }
/// ```
#[derive(Clone)]
pub struct Threads {
    journal: Arc<dyn Journal>,
    host: Arc<dyn Host>,
    configure: Configure,
    spawn: Spawn,
    open: Arc<Mutex<HashMap<ThreadId, ChatClient>>>,
}

impl Threads {
    /// `configure` gives a thread's model, tools, policy and instructions when it is opened. The
    /// threads are driven on the current tokio runtime, which needs its timer enabled.
    ///
    /// # Errors
    /// There is no runtime.
    #[cfg(not(target_family = "wasm"))]
    pub fn new<F>(
        journal: impl Journal,
        configure: impl Fn(ThreadId) -> F + Shareable,
    ) -> Result<Self, Error>
    where
        F: Future<Output = Result<ChatBuilder, BoxError>> + MaybeSend + 'static,
    {
        let runtime = tokio::runtime::Handle::try_current().map_err(|_| Error::NoDriver)?;
        let spawn = move |driver| drop(runtime.spawn(driver));
        Ok(Self::with_host(journal, configure, crate::host::TokioHost::new(), spawn))
    }

    /// Like `new`, without tokio. `spawn` must see that each future that it is given is polled.
    pub fn with_host<F>(
        journal: impl Journal,
        configure: impl Fn(ThreadId) -> F + Shareable,
        host: impl Host,
        spawn: impl Fn(BoxFuture<'static, ()>) + Shareable,
    ) -> Self
    where
        F: Future<Output = Result<ChatBuilder, BoxError>> + MaybeSend + 'static,
    {
        Self {
            journal: Arc::new(journal),
            host: Arc::new(host),
            configure: Arc::new(move |id| Box::pin(configure(id))),
            spawn: Arc::new(spawn),
            open: Arc::default(),
        }
    }

    /// Every thread, the last used first. None has to be opened for this.
    pub async fn list(&self) -> Result<Vec<ThreadInfo>, Error> {
        Ok(ThreadInfo::list(&*self.journal, self.host.now()).await?)
    }

    /// The threads with `text` in their title or in what was said, whatever its case. This reads
    /// every thread.
    pub async fn search(&self, text: &str) -> Result<Vec<ThreadInfo>, Error> {
        Ok(ThreadInfo::search(&*self.journal, text, self.host.now()).await?)
    }

    /// The list, and then each change to it, whoever made it. A slow reader gets only the latest of
    /// a thread's changes.
    ///
    /// # Errors
    /// The journal failed, or has no [`watch`](Journal::watch).
    pub async fn changes(&self) -> Result<BoxStream<ThreadsUpdate>, Error> {
        Ok(catalog::changes(self.journal.clone(), self.host.clone()).await?)
    }

    /// Makes an empty thread with a new id, and opens it.
    pub async fn create(&self) -> Result<ChatClient, Error> {
        self.start_new(&Ids::new(self.host.random(), 0).next()).await
    }

    /// Opens the thread with an id of the application's choice, and makes it if there is none.
    pub async fn open_or_create(&self, id: &ThreadId) -> Result<ChatClient, Error> {
        match self.open(id).await {
            Err(Error::UnknownThread(_)) => self.start_new(id).await,
            opened => opened,
        }
    }

    /// The client of a thread. Opening one starts no run and no tool.
    ///
    /// # Errors
    /// [`Error::UnknownThread`] or [`Error::Setup`].
    pub async fn open(&self, id: &ThreadId) -> Result<ChatClient, Error> {
        if let Some(chat) = self.opened(id) {
            return Ok(chat);
        }
        self.check_exists(id).await?;
        self.start(id).await
    }

    /// The clients of the threads that are open here.
    pub fn clients(&self) -> Vec<ChatClient> {
        lock(&self.open).values().filter(|chat| !chat.is_closed()).cloned().collect()
    }

    /// Asks `configure` again for an open thread. See [`ChatClient::reconfigure`].
    pub async fn reconfigure(&self, id: &ThreadId) -> Result<(), Error> {
        match self.opened(id) {
            Some(chat) => chat.reconfigure(self.builder(id).await?).await,
            None => Ok(()),
        }
    }

    /// Gives a thread a title, without opening it. A blank one brings back the default.
    ///
    /// # Errors
    /// [`Error::UnknownThread`], or [`Error::InUse`] while another process drives it.
    pub async fn rename(&self, id: &ThreadId, title: &str) -> Result<(), Error> {
        if let Some(chat) = self.opened(id) {
            return chat.rename(title).await;
        }
        let _lease = take_lease(&*self.journal, id, &*self.host).await?;
        self.check_exists(id).await?;
        let (config, now) = (Arc::new(Config::new(id.clone())), self.host.now());
        amend(&*self.journal, &config, now, |thread| thread.rename(now, title)).await?.1
    }

    /// Waits until no run or tool of the thread is at work, and then frees its memory and its lease.
    /// Its subscriptions end, and its questions stay open in the journal.
    pub async fn close(&self, id: &ThreadId) {
        self.end(id, Closing::WhenIdle).await;
    }

    /// Closes every thread. Call it before the process ends.
    pub async fn close_all(&self) {
        let open = Vec::from_iter(lock(&self.open).keys().cloned());
        futures::future::join_all(open.iter().map(|id| self.close(id))).await;
    }

    /// Erases a thread with its audit and its grants. Whatever is running in it is cancelled.
    ///
    /// # Errors
    /// [`Error::UnknownThread`], or [`Error::InUse`] while another process drives it.
    pub async fn delete(&self, id: &ThreadId) -> Result<(), Error> {
        self.end(id, Closing::ToDelete).await;
        let _lease = take_lease(&*self.journal, id, &*self.host).await?;
        let existed = is_chat(id) && self.journal.erase(id, self.host.now()).await?;
        if existed { Ok(()) } else { Err(Error::UnknownThread(id.clone())) }
    }

    /// The life of each of a thread's calls.
    pub async fn audit(&self, id: &ThreadId) -> Result<Vec<AuditEntry>, Error> {
        self.check_exists(id).await?;
        Ok(StoredThread::read(&*self.journal, id, self.host.now()).await?.audit())
    }

    /// The journal's grants, oldest first.
    pub async fn grants(&self) -> Result<Vec<GrantInfo>, Error> {
        Ok(Grant::list(&*self.journal).await?.iter().map(GrantInfo::from).collect())
    }

    /// Ends the grant with this id.
    pub async fn revoke(&self, grant: &str) -> Result<(), Error> {
        let grants = Grant::list(&*self.journal).await?;
        let found = grants.iter().find(|held| held.id() == grant);
        let found = found.ok_or_else(|| Error::UnknownGrant(grant.to_owned()))?;
        Ok(found.revoke(&*self.journal, self.host.now()).await?)
    }

    /// Carries out a command that came as data.
    pub async fn execute(&self, command: ThreadsCommand) -> Result<Answer, Error> {
        let done = |()| Answer::Done;
        match command {
            ThreadsCommand::List {} => self.list().await.map(Answer::Threads),
            ThreadsCommand::Search { text } => self.search(&text).await.map(Answer::Threads),
            ThreadsCommand::Create {} => {
                Ok(Answer::Created(self.create().await?.thread_id().clone()))
            }
            ThreadsCommand::Thread { thread, command: Command::Rename { title } } => {
                self.rename(&thread, &title).await.map(done)
            }
            ThreadsCommand::Thread { thread, command } => {
                self.tell(&thread, command).await.map(Answer::Turn)
            }
            ThreadsCommand::Close { thread } => {
                self.close(&thread).await;
                Ok(Answer::Done)
            }
            ThreadsCommand::Delete { thread } => self.delete(&thread).await.map(done),
            ThreadsCommand::Audit { thread } => self.audit(&thread).await.map(Answer::Audit),
            ThreadsCommand::Grants {} => self.grants().await.map(Answer::Grants),
            ThreadsCommand::Revoke { grant } => self.revoke(&grant).await.map(done),
        }
    }

    fn opened(&self, id: &ThreadId) -> Option<ChatClient> {
        lock(&self.open).get(id).filter(|chat| !chat.is_closed()).cloned()
    }

    async fn check_exists(&self, id: &ThreadId) -> Result<(), Error> {
        let exists = is_chat(id)
            && (self.journal.summary(id).await?.is_some()
                || !self.journal.read(id, 0).await?.is_empty());
        if exists { Ok(()) } else { Err(Error::UnknownThread(id.clone())) }
    }

    async fn builder(&self, id: &ThreadId) -> Result<ChatBuilder, Error> {
        (self.configure)(id.clone()).await.map_err(|error| Error::Setup(describe(&*error)))
    }

    async fn start_new(&self, id: &ThreadId) -> Result<ChatClient, Error> {
        let chat = self.start(id).await?;
        chat.create().await.inspect_err(|_| drop(lock(&self.open).remove(chat.thread_id())))?;
        Ok(chat)
    }

    async fn start(&self, id: &ThreadId) -> Result<ChatClient, Error> {
        let builder = self.builder(id).await?;
        let (chat, driver) = builder.start(id.clone(), self.journal.clone(), self.host.clone())?;
        (self.spawn)(driver);
        // If another task opened it meanwhile, this client is dropped before it has done anything.
        let mut open = lock(&self.open);
        let held = open.entry(id.clone()).or_insert_with(|| chat.clone());
        if held.is_closed() {
            *held = chat;
        }
        Ok(held.clone())
    }

    async fn end(&self, id: &ThreadId, when: Closing) {
        if let Some(chat) = self.opened(id) {
            chat.close(when).await;
        }
        lock(&self.open).retain(|held, chat| held != id || !chat.is_closed());
    }

    async fn tell(&self, id: &ThreadId, command: Command) -> Result<Turn, Error> {
        match self.open(id).await?.execute(command.clone()).await {
            // The thread closed before it took the command.
            Err(Error::NoDriver) => self.open(id).await?.execute(command).await,
            result => result,
        }
    }
}

/// A journal keeps the grants as it would a thread, but they are none.
fn is_chat(id: &ThreadId) -> bool {
    *id != Grant::THREAD
}

impl fmt::Debug for Threads {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Threads").field("open", &lock(&self.open).keys()).finish_non_exhaustive()
    }
}
