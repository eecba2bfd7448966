//! The task that looks after one server: it connects, follows the list of tools, and reconnects.

use std::sync::Arc;
use std::time::Duration;

use countersign::protocol::Limits;
use tokio::sync::{mpsc, oneshot, watch};
use tokio::time::timeout;

use crate::Report;
use crate::catalog::Catalog;
use crate::config::Settings;
use crate::key::PrivateKey;
use crate::listing::Listed;
use crate::report::Reports;
use crate::session::{Event, Session, SessionHandle};

/// What a call needs: a live connection, and the tools as the server has them now.
pub(crate) struct Ready {
    pub(crate) link: SessionHandle,
    pub(crate) tools: Arc<[Listed]>,
}

enum Request {
    Prepare(oneshot::Sender<Result<Ready, String>>),
    CatchUp(oneshot::Sender<()>),
}

/// A tool's handle to its server.
#[derive(Clone)]
pub(crate) struct Server {
    pub(crate) settings: Arc<Settings>,
    pub(crate) limits: Limits,
    pub(crate) key: Arc<PrivateKey>,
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

    pub(crate) fn report(&self, what: &str, details: &str) {
        let problem = format!("{what}: {}", self.settings.secrets.hide(details));
        self.reports.push(Report::new(&self.settings.name, problem));
    }
}

pub(crate) struct Supervisor {
    place: usize,
    server: Server,
    requests: mpsc::UnboundedReceiver<Request>,
    catalog: Arc<Catalog>,
    session: Option<Session>,
    tools: Arc<[Listed]>,
}

impl Supervisor {
    pub(crate) fn new(
        place: usize,
        settings: Arc<Settings>,
        limits: Limits,
        key: Arc<PrivateKey>,
        catalog: Arc<Catalog>,
        reports: Arc<Reports>,
    ) -> Self {
        let (sender, requests) = mpsc::unbounded_channel();
        let server = Server { settings, limits, key, reports, requests: sender };
        Self { place, server, requests, catalog, session: None, tools: Arc::new([]) }
    }

    /// Runs until `stop` changes or is dropped.
    pub(crate) async fn run(mut self, started: oneshot::Sender<()>, mut stop: watch::Receiver<()>) {
        tokio::select! {
            _ = stop.changed() => {}
            () = self.serve(started) => {}
        }
        self.disconnect().await;
    }

    async fn serve(&mut self, started: oneshot::Sender<()>) {
        let connected = self.connect("did not start").await;
        drop(started);
        while connected.is_ok() {
            tokio::select! {
                // A server that has just ended must not be handed to a call.
                biased;
                event = next_event(&mut self.session) => match event {
                    Event::ToolsChanged => self.catch_up().await,
                    Event::Ended => {
                        let how = self.disconnect().await;
                        let details = format!("the next call will start it again{how}");
                        self.server.report("stopped", &details);
                    }
                },
                Some(request) = self.requests.recv() => match request {
                    Request::Prepare(reply) => drop(reply.send(self.prepare().await)),
                    Request::CatchUp(_done) => self.catch_up().await,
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
            self.connect("did not start again").await?;
        }
        let link = self.session.as_ref().expect("it is usable, or has just connected").link();
        Ok(Ready { link, tools: self.tools.clone() })
    }

    /// The error is for the model, so the server's own output goes only into the report.
    async fn connect(&mut self, failure: &str) -> Result<(), String> {
        self.disconnect().await;
        let problem = match Session::open(&self.server).await {
            Ok(session) => {
                self.session = Some(session);
                match self.list().await {
                    Ok(()) => {
                        // Some servers add tools just after the handshake.
                        self.catch_up().await;
                        return Ok(());
                    }
                    Err(why) => {
                        format!("listing its tools failed: {why}{}", self.disconnect().await)
                    }
                }
            }
            Err(problem) => problem,
        };
        self.server.report(failure, &problem);
        Err(format!("it {failure}"))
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
        let listed = timeout(patience, session.list(&self.server)).await;
        self.tools = listed.map_err(|_| format!("no answer came within {patience:?}"))??.into();
        self.catalog.update(self.place, &self.server, &self.tools);
        Ok(())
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
