//! The agent that a client under test talks to.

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
    /// Each scenario has a path of its own, which a client left over from an earlier one lacks.
    number: u64,
    server: Option<ScriptServer>,
    heard: Heard,
}

/// What the agent has got from the client in this scenario.
#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct Heard {
    pub(super) requests: usize,
    pub(super) last_request: Value,
    pub(super) last_accept: Option<String>,
}

impl TestAgent {
    /// An agent that is served at every path of this origin, such as `http://127.0.0.1:8000`.
    pub fn new(origin: impl Into<String>) -> Self {
        Self { origin: origin.into(), stage: Arc::default() }
    }

    /// Answers a `POST` to this path.
    pub fn respond(&self, path: &str, request: &HttpRequest) -> HttpReply {
        let Stage { number, server, heard } = &mut *self.stage();
        let is_current = path.split('/').nth(1) == Some(&number.to_string());
        let Some(server) = server.as_mut().filter(|_| is_current) else {
            return crate::script::refusal(404, "use the url of the latest `open`");
        };
        *heard = Heard {
            requests: heard.requests + 1,
            last_request: serde_json::from_slice(&request.body).unwrap_or_default(),
            last_accept: request.accept.clone(),
        };
        server.respond(request)
    }

    /// Gives the URL at which the script is played.
    pub(super) fn begin(&self, script: Script) -> String {
        let mut stage = self.stage();
        let (number, server) = (stage.number + 1, Some(ScriptServer::new(script)));
        *stage = Stage { number, server, heard: Heard::default() };
        format!("{}/{number}", self.origin)
    }

    pub(super) fn heard(&self) -> Heard {
        self.stage().heard.clone()
    }

    /// Gives the report on the requests, if a script was begun.
    pub(super) fn end(&self) -> Option<Report> {
        self.stage().server.take().map(|server| server.report())
    }

    fn stage(&self) -> MutexGuard<'_, Stage> {
        self.stage.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
