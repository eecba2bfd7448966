//! The agent that a client under test talks to.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde_json::Value;

use crate::{HttpReply, HttpRequest, Report, Script, ScriptServer};

/// Plays the runs of a [`ClientTest`](crate::ClientTest)'s current scenario, for any HTTP server to
/// put on a socket. Its clones share one state.
#[derive(Debug, Clone)]
pub struct TestAgent {
    origin: String,
    stage: Arc<Mutex<Stage>>,
}

#[derive(Debug, Default)]
struct Stage {
    /// Each client has a path of its own, by which one that is left over gives itself away.
    number: u64,
    /// That of this scenario's first client.
    first: u64,
    server: Option<ScriptServer>,
    heard: Heard,
    /// The name of each scenario that was taken to its end, by the numbers of its clients.
    finished: HashMap<u64, String>,
    /// The names of those that got a request afterwards.
    late: BTreeSet<String>,
}

/// What the agent has got from the client in this scenario.
#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct Heard {
    pub(super) requests: usize,
    pub(super) last_request: Value,
    pub(super) last_accept: Option<String>,
    /// How many came from a client that a `restart` should have ended.
    pub(super) from_old_client: usize,
}

impl TestAgent {
    /// An agent that is served at every path of this origin, such as `http://127.0.0.1:8000`.
    pub fn new(origin: impl Into<String>) -> Self {
        Self { origin: origin.into(), stage: Arc::default() }
    }

    /// Answers a `POST` to this path.
    pub fn respond(&self, path: &str, request: &HttpRequest) -> HttpReply {
        let Stage { number, first, server, heard, finished, late } = &mut *self.stage();
        let asked = path.split('/').nth(1).and_then(|number| number.parse().ok());
        let is_current = asked.is_some_and(|asked| (*first..=*number).contains(&asked));
        let Some(server) = server.as_mut().filter(|_| is_current) else {
            late.extend(asked.and_then(|number| finished.remove(&number)));
            return crate::script::refusal(404, "use the url of the latest `open`");
        };
        *heard = Heard {
            requests: heard.requests + 1,
            last_request: serde_json::from_slice(&request.body).unwrap_or_default(),
            last_accept: request.accept.clone(),
            from_old_client: heard.from_old_client + usize::from(asked != Some(*number)),
        };
        server.respond(request)
    }

    /// Gives the URL at which the script is played.
    pub(super) fn begin(&self, script: Script) -> String {
        let mut stage = self.stage();
        stage.first = stage.number + 1;
        (stage.server, stage.heard) = (Some(ScriptServer::new(script)), Heard::default());
        drop(stage);
        self.new_url()
    }

    /// Gives the URL at which the script goes on for a new client.
    pub(super) fn new_url(&self) -> String {
        let mut stage = self.stage();
        stage.number += 1;
        format!("{}/{}", self.origin, stage.number)
    }

    pub(super) fn heard(&self) -> Heard {
        self.stage().heard.clone()
    }

    /// Gives the report on the requests, if a script was begun. `finished` names a scenario that
    /// should get no more.
    pub(super) fn end(&self, finished: Option<&str>) -> Option<Report> {
        let stage = &mut *self.stage();
        if let Some(name) = finished {
            stage.finished.extend((stage.first..=stage.number).map(|it| (it, name.to_owned())));
        }
        stage.server.take().map(|server| server.report())
    }

    /// The scenarios that got a request after their end.
    pub(super) fn take_late(&self) -> BTreeSet<String> {
        std::mem::take(&mut self.stage().late)
    }

    fn stage(&self) -> MutexGuard<'_, Stage> {
        self.stage.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
