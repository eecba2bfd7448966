//! The running servers.

mod material;
mod signing_in;

use std::fmt;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use countersign::protocol::Limits;
use countersign::{BoxStream, Toolbox};
use futures::future::join_all;
use tokio::sync::oneshot;

use crate::catalog::Catalog;
use crate::config::{Described, name_of};
use crate::key::PrivateKey;
use crate::report::Reports;
use crate::roster::{Member, MemberId, Roster};
use crate::supervisor::{Stop, Supervisor};
use crate::{Config, Report, ServerConfig, ServerState, ServerStatus, lock};
pub use signing_in::SignIn;

/// A set of running servers, which can change while chats use its [`toolbox`](Self::toolbox).
/// Dropping this ends them.
///
/// A name that the model has been offered never passes to another server's tool, so an open
/// question keeps its meaning. Once a change has begun, dropping its future does not undo it.
pub struct Servers {
    toolbox: Toolbox,
    reports: Arc<Reports>,
    limits: Limits,
    key: Arc<PrivateKey>,
    roster: Arc<Mutex<Roster>>,
}

/// A server that has been entered, and what closes when its start has succeeded or failed.
type Start = (MemberId, oneshot::Receiver<()>);

impl Servers {
    /// Starts the servers of `config` side by side, and waits until each has listed its tools or
    /// has failed. Its limits and key hold for servers that are added later too. It needs a tokio
    /// runtime with I/O and time enabled.
    ///
    /// `taken` holds the names of the application's own tools, which no server's tool will get.
    pub async fn start(config: &Config, taken: &[&str]) -> Self {
        let servers = Self::new(config, taken);
        servers.load(config).await;
        servers
    }

    /// Like [`start`](Self::start), but takes only the limits and the key from `config`.
    pub fn new(config: &Config, taken: &[&str]) -> Self {
        let (toolbox, reports) = (Toolbox::new(), Arc::new(Reports::default()));
        let catalog = Catalog::new(toolbox.clone(), taken, reports.clone());
        Self {
            toolbox,
            limits: config.limits.clone(),
            key: Arc::new(PrivateKey::new(config.key_file.clone(), reports.clone())),
            reports,
            roster: Arc::new(Mutex::new(Roster::new(catalog))),
        }
    }

    /// Starts a server, and waits until its tools are offered. One with the same name is
    /// [removed](Self::remove) first. Approvals and grants pass to the new one only if the two
    /// differ in nothing but a credential.
    ///
    /// # Errors
    /// The description is faulty, and nothing has changed. Or the server did not start, and is
    /// listed as failed. One that [needs a sign-in](ServerState::NeedsSignIn) is no error.
    pub async fn add(&self, server: ServerConfig) -> Result<ServerStatus, Report> {
        self.start_one(Ok(Arc::new(server.settings()?)), None).await
    }

    /// Like [`add`](Self::add), for one entry of a file.
    pub async fn add_from(&self, config: &Config, name: &str) -> Result<ServerStatus, Report> {
        let missing = || Report::new(name, "is not in the file, or is turned off there".into());
        let settings = config.find(name).ok_or_else(missing)?.clone()?;
        config.remarks.iter().filter(|it| it.server == name).for_each(|it| self.report(it));
        self.start_one(Ok(settings), config.path.clone()).await
    }

    /// Makes a file's servers what it now says. New and failed ones start, changed ones start
    /// again, and those that it no longer lists are removed. All others run on. It waits until
    /// each has listed its tools or has failed.
    pub async fn load(&self, config: &Config) {
        config.remarks.iter().for_each(|remark| self.report(remark));
        let (removed, starts) = {
            let mut roster = lock(&self.roster);
            let listed = config.path.iter().flat_map(|path| roster.listed_in(path));
            let unlisted = listed.map(Member::name).filter(|name| config.find(name).is_none());
            let unlisted = Vec::from_iter(unlisted.map(str::to_owned));
            let removed = Vec::from_iter(unlisted.iter().filter_map(|name| roster.remove(name)));
            let runs = |described: &Described| {
                let member = roster.find(name_of(described)).filter(|it| it.file == config.path);
                let both = member.and_then(Member::live_settings).zip(described.as_deref().ok());
                both.is_some_and(|(running, written)| running.is_same(written))
            };
            let new = config.servers.iter().filter(|it| !runs(it)).cloned().collect();
            (removed, self.enter(&mut roster, new, &config.path))
        };
        join_all(starts.into_iter().map(|(_, start)| start)).await;
        join_all(removed.iter().map(Stop::ended)).await;
    }

    /// Ends a server and starts it again, as it was described. Its approvals and grants stay.
    pub async fn restart(&self, name: &str) -> Result<ServerStatus, Report> {
        let found = lock(&self.roster).find(name).map(|it| (it.described.clone(), it.file.clone()));
        let (described, file) = found.ok_or_else(|| Report::new(name, "does not exist".into()))?;
        self.start_one(described, file).await
    }

    /// Takes a server's tools away, ends it, and waits until it is gone. It gives `false` if there
    /// is no such server.
    ///
    /// A call that is running gets an unknown outcome. A question about one of its tools stays open,
    /// and can only be denied or cancelled until the server is back.
    pub async fn remove(&self, name: &str) -> bool {
        let Some(stop) = lock(&self.roster).remove(name) else { return false };
        stop.ended().await;
        true
    }

    /// The tools of all the servers. It follows their changes.
    pub fn toolbox(&self) -> Toolbox {
        self.toolbox.clone()
    }

    /// How each server is doing, in the order in which they were added.
    pub fn statuses(&self) -> Vec<ServerStatus> {
        lock(&self.roster).statuses().borrow().clone()
    }

    /// The [`statuses`](Self::statuses) now, and after each change. A slow reader gets only the
    /// latest. It ends once the servers have been dropped.
    pub fn watch(&self) -> BoxStream<Vec<ServerStatus>> {
        let mut statuses = lock(&self.roster).statuses();
        statuses.mark_changed();
        Box::pin(futures::stream::unfold(statuses, |mut statuses| async {
            statuses.changed().await.ok()?;
            let latest = statuses.borrow_and_update().clone();
            Some((latest, statuses))
        }))
    }

    /// The first running server that its file has since turned off or set otherwise, apart from its
    /// credentials. It should get no more calls until the file is [loaded](Self::load) again.
    pub fn first_changed_in(&self, latest: &Config) -> Option<String> {
        let roster = lock(&self.roster);
        let mut running = roster.listed_in(latest.path.as_ref()?).filter_map(Member::live_settings);
        let changed = running.find(|ours| {
            !matches!(latest.find(&ours.name), Some(Ok(theirs)) if theirs.revision == ours.revision)
        });
        changed.map(|settings| settings.name.clone())
    }

    /// Takes the reports that have come so far.
    pub fn take_reports(&self) -> Vec<Report> {
        self.reports.take()
    }

    /// Takes the next report, waiting for one if need be. Dropping the future loses none.
    pub async fn next_report(&self) -> Report {
        self.reports.next().await
    }

    /// Ends the servers, giving each a moment to leave by itself, and waits until they are gone.
    pub async fn shutdown(&self) {
        let stops = lock(&self.roster).shut_down();
        join_all(stops.iter().map(Stop::ended)).await;
    }

    async fn start_one(
        &self,
        described: Described,
        file: Option<PathBuf>,
    ) -> Result<ServerStatus, Report> {
        let name = name_of(&described).to_owned();
        let (id, start) = self.enter(&mut lock(&self.roster), vec![described], &file).remove(0);
        let _ = start.await;
        let status = lock(&self.roster).status_of(id);
        match status {
            Some(ServerStatus { state: ServerState::Failed { problem }, .. }) => {
                Err(Report::new(&name, problem))
            }
            Some(status) if status.state != ServerState::ShutDown => Ok(status),
            _ => Err(Report::new(&name, "was removed or shut down while it started".into())),
        }
    }

    /// Enters servers as one batch, and gives each that is fit to start its task.
    fn enter(
        &self,
        roster: &mut Roster,
        all: Vec<Described>,
        file: &Option<PathBuf>,
    ) -> Vec<Start> {
        let batch = roster.next_batch();
        let starts = Vec::from_iter(all.into_iter().map(|described| {
            let ((stop, stopped), (started, start)) = (Stop::new(), oneshot::channel());
            let (id, replaced) = roster.enter(described.clone(), file.clone(), batch, stop);
            match described {
                Ok(settings) => {
                    let supervisor = Supervisor::new(
                        id,
                        settings,
                        file.clone(),
                        self.limits.clone(),
                        self.key.clone(),
                        self.roster.clone(),
                        self.reports.clone(),
                    );
                    roster.set_server(id, supervisor.server());
                    tokio::spawn(supervisor.run(replaced, started, stopped));
                }
                Err(report) => self.reports.push(report),
            }
            (id, start)
        }));
        roster.refresh();
        starts
    }

    fn report(&self, report: &Report) {
        self.reports.push(report.clone());
    }
}

impl Drop for Servers {
    fn drop(&mut self) {
        lock(&self.roster).shut_down();
    }
}

impl fmt::Debug for Servers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Servers").field(&self.statuses()).finish()
    }
}
