//! The task that looks after one server: it connects, follows the list of tools, and reconnects.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use countersign::protocol::Limits;
use countersign_io::Secrets;
use tokio::sync::{mpsc, oneshot, watch};
use tokio::time::timeout;

use crate::config::Settings;
use crate::key::PrivateKey;
use crate::listing::Listing;
use crate::oauth::Account;
use crate::report::Reports;
use crate::roster::{MemberId, Roster};
use crate::session::{Event, Session, SessionHandle};
use crate::{Report, ServerState, lock};

/// What a call needs: a live connection, and the tools as the server has them now.
pub(crate) struct Ready {
    pub(crate) link: SessionHandle,
    pub(crate) listing: Arc<Listing>,
}

enum Request {
    Prepare(oneshot::Sender<Result<Ready, String>>),
    CatchUp(oneshot::Sender<()>),
    ShowNeedToSignIn,
}

/// A tool's handle to its server.
#[derive(Clone)]
pub(crate) struct Server {
    pub(crate) settings: Arc<Settings>,
    pub(crate) limits: Limits,
    pub(crate) key: Arc<PrivateKey>,
    /// Absent for a server that nobody can sign in to.
    pub(crate) account: Option<Arc<Account>>,
    reports: Arc<Reports>,
    requests: mpsc::UnboundedSender<Request>,
}

impl Server {
    /// Gets the server ready for a call, connecting again if it was lost.
    pub(crate) async fn prepare(&self) -> Result<Ready, String> {
        let (reply, replied) = oneshot::channel();
        // A refused request takes its sender with it.
        let _ = self.requests.send(Request::Prepare(reply));
        replied.await.unwrap_or_else(|_| Err("it was shut down".into()))
    }

    /// Waits, for a while, until the toolbox has the changes that the server has announced.
    pub(crate) async fn catch_up(&self, patience: Duration) {
        let (reply, replied) = oneshot::channel();
        let _ = self.requests.send(Request::CatchUp(reply));
        let _ = timeout(patience, replied).await;
    }

    /// What must not be repeated from its answers. Tokens come and go, so ask after the answer.
    pub(crate) fn secrets(&self) -> Secrets {
        self.account.as_ref().map_or_else(|| self.settings.secrets.clone(), |it| it.secrets())
    }

    /// Whether it refused the latest request for lack of a sign-in.
    pub(crate) fn needs_sign_in(&self) -> bool {
        self.account.as_ref().is_some_and(|account| account.challenge().is_some())
    }

    /// Reports that, and puts it in the status, if it is so.
    pub(crate) fn show_need_to_sign_in(&self) {
        let _ = self.requests.send(Request::ShowNeedToSignIn);
    }

    /// Whether it has been removed, replaced or shut down.
    pub(crate) fn is_shut_down(&self) -> bool {
        self.requests.is_closed()
    }

    pub(crate) fn report(&self, what: &str, details: &str) {
        self.reports.push(Report::new(&self.settings.name, self.problem(what, details)));
    }

    fn problem(&self, what: &str, details: &str) -> String {
        format!("{what}: {}", self.secrets().hide(details))
    }
}

/// Ends a supervisor, which holds the only receiver.
#[derive(Clone)]
pub(crate) struct Stop(watch::Sender<()>);

impl Stop {
    pub(crate) fn new() -> (Self, watch::Receiver<()>) {
        let (sender, receiver) = watch::channel(());
        (Self(sender), receiver)
    }

    pub(crate) fn signal(&self) {
        self.0.send_replace(());
    }

    pub(crate) fn has_ended(&self) -> bool {
        self.0.is_closed()
    }

    pub(crate) async fn ended(&self) {
        self.0.closed().await;
    }
}

pub(crate) struct Supervisor {
    id: MemberId,
    server: Server,
    requests: mpsc::UnboundedReceiver<Request>,
    roster: Arc<Mutex<Roster>>,
    session: Option<Session>,
    listing: Arc<Listing>,
    /// The file that lists it.
    file: Option<PathBuf>,
}

impl Supervisor {
    pub(crate) fn new(
        id: MemberId,
        settings: Arc<Settings>,
        file: Option<PathBuf>,
        limits: Limits,
        key: Arc<PrivateKey>,
        roster: Arc<Mutex<Roster>>,
        reports: Arc<Reports>,
    ) -> Self {
        let (sender, requests) = mpsc::unbounded_channel();
        let account = Account::of(&settings, key.folder()).map(Arc::new);
        let server = Server { settings, limits, key, account, reports, requests: sender };
        Self { id, server, requests, roster, session: None, listing: Arc::default(), file }
    }

    pub(crate) fn server(&self) -> Server {
        self.server.clone()
    }

    /// Runs until `stop` changes.
    pub(crate) async fn run(
        mut self,
        replaced: Option<Stop>,
        started: oneshot::Sender<()>,
        mut stop: watch::Receiver<()>,
    ) {
        // The server that it replaces may hold a port or a lock that this one needs.
        if let Some(replaced) = replaced {
            replaced.ended().await;
        }
        tokio::select! {
            biased;
            _ = stop.changed() => {}
            () = self.serve(started) => {}
        }
        self.requests.close();
        self.disconnect().await;
    }

    async fn serve(&mut self, started: oneshot::Sender<()>) {
        if let Err(why) = self.connect().await {
            return self.fail("did not start", &why, |problem| ServerState::Failed { problem });
        }
        drop(started);
        loop {
            tokio::select! {
                // A server that has just ended must not be handed to a call.
                biased;
                event = next_event(&mut self.session) => match event {
                    Event::ToolsChanged => self.catch_up().await,
                    Event::Ended => {
                        let how = self.disconnect().await;
                        let details = format!("the next call will start it again{how}");
                        let problem = self.report("stopped", &details);
                        self.set_state(ServerState::Stopped { problem });
                    }
                },
                Some(request) = self.requests.recv() => match request {
                    Request::Prepare(reply) => drop(reply.send(self.prepare().await)),
                    Request::CatchUp(_done) => self.catch_up().await,
                    Request::ShowNeedToSignIn => self.show_need_to_sign_in(),
                },
            }
        }
    }

    async fn prepare(&mut self) -> Result<Ready, String> {
        let usable = match &self.session {
            None => false,
            // Only a request shows whether an HTTP session is still there, and the call must not
            // be that request, since it is never sent twice.
            Some(session) if session.is_stale() || self.server.settings.is_remote() => {
                self.list().await.is_ok()
            }
            Some(_) => true,
        };
        if !usable {
            self.set_state(ServerState::Starting);
            // The error is for the model, so the server's own output goes only into the report.
            if let Err(why) = self.connect().await {
                self.fail("did not start again", &why, |problem| ServerState::Stopped { problem });
                return Err(match self.server.needs_sign_in() {
                    true => "the user has to sign in to it".into(),
                    false => "it did not start again".into(),
                });
            }
        }
        self.set_state(ServerState::Ready { tools: 0 });
        let link = self.session.as_ref().expect("it is usable, or has just connected").link();
        Ok(Ready { link, listing: self.listing.clone() })
    }

    async fn connect(&mut self) -> Result<(), String> {
        self.disconnect().await;
        self.server.account.iter().for_each(|account| account.forget_challenge());
        self.session = Some(Session::open(&self.server).await?);
        if let Err(why) = self.list().await {
            return Err(format!("listing its tools failed: {why}{}", self.disconnect().await));
        }
        // Some servers add tools just after the handshake.
        self.catch_up().await;
        self.set_state(ServerState::Ready { tools: 0 });
        Ok(())
    }

    fn fail(&self, what: &str, why: &str, state: fn(String) -> ServerState) {
        match self.server.needs_sign_in() {
            true => self.show_need_to_sign_in(),
            false => self.set_state(state(self.report(what, why))),
        }
    }

    fn show_need_to_sign_in(&self) {
        let Some(challenge) = self.server.account.as_ref().and_then(|it| it.challenge()) else {
            return;
        };
        let name = &self.server.settings.name;
        let problem = challenge.advice(name, self.file.as_deref());
        self.server.reports.push(Report::new(name, problem.clone()));
        self.set_state(ServerState::NeedsSignIn { problem });
    }

    async fn catch_up(&mut self) {
        if self.session.as_ref().is_some_and(Session::is_stale)
            && let Err(why) = self.list().await
        {
            self.server.report("changed its tools, but did not list them", &why);
        }
    }

    async fn list(&mut self) -> Result<(), String> {
        let session = self.session.as_mut().ok_or("it is not connected")?;
        let patience = self.server.settings.start_timeout;
        let listed = timeout(patience, session.list(&self.server, &self.listing)).await;
        self.listing = listed.map_err(|_| format!("no answer came within {patience:?}"))??.into();
        lock(&self.roster).set_list(self.id, &self.server, &self.listing);
        Ok(())
    }

    /// Reports a problem, and gives its wording for the status.
    fn report(&self, what: &str, details: &str) -> String {
        self.server.report(what, details);
        self.server.problem(what, details)
    }

    fn set_state(&self, state: ServerState) {
        lock(&self.roster).set_state(self.id, state);
    }

    /// Ends the session, and says how its process ended.
    async fn disconnect(&mut self) -> String {
        match self.session.take() {
            Some(session) => session.close().await,
            None => String::new(),
        }
    }
}

async fn next_event(session: &mut Option<Session>) -> Event {
    match session {
        Some(session) => session.event().await,
        None => std::future::pending().await,
    }
}
