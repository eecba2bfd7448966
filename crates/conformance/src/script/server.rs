//! Plays a script to a client, and judges its requests.

use countersign::protocol::Limits;

use super::Script;
use super::requests::Requests;
use crate::findings::{Breach, Findings};
use crate::{Check, Exchange, HttpReply, Place, Report};

/// What a [`ScriptServer`] needs to know of a `POST`.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct HttpRequest {
    /// The `Content-Type` header.
    pub content_type: Option<String>,
    /// The `Accept` header.
    pub accept: Option<String>,
    /// The body.
    pub body: Vec<u8>,
}

impl HttpRequest {
    /// A request from its parts.
    pub fn new(content_type: Option<String>, accept: Option<String>, body: Vec<u8>) -> Self {
        Self { content_type, accept, body }
    }
}

/// The agent's side of a [`Script`], for any HTTP server to put on a socket. Its replies need
/// tokio's timer.
#[derive(Debug)]
pub struct ScriptServer {
    script: Script,
    played: usize,
    events: u64,
    requests: Requests,
    findings: Findings,
    checks: Vec<Check>,
    exchanges: Vec<Exchange>,
}

impl ScriptServer {
    /// A server that has played nothing yet.
    pub fn new(script: Script) -> Self {
        let (requests, findings) = (Requests::default(), Findings::default());
        let (checks, exchanges) = (Vec::new(), Vec::new());
        Self { script, played: 0, events: 0, requests, findings, checks, exchanges }
    }

    /// Sets the limits, of which that on findings applies.
    #[must_use]
    pub fn limits(mut self, limits: Limits) -> Self {
        self.findings.limits = limits;
        self
    }

    /// How many runs are still to be played.
    pub fn remaining(&self) -> usize {
        self.script.runs.len() - self.played
    }

    /// Judges a request, and answers it with the next run. One that cannot be read, or comes
    /// after the last run, gets an error status and uses up no run.
    pub fn respond(&mut self, request: &HttpRequest) -> HttpReply {
        let name = format!("request {}", self.checks.len() + 1);
        let mut found = Vec::new();
        let input = self.requests.check(request, &mut found);
        let reply = match (input, self.script.runs.get(self.played)) {
            (None, _) => refusal(400, "the request is malformed; see the script server's report"),
            (Some(_), None) => {
                found.push(Breach::new("request-unexpected", "a request came after the last run"));
                refusal(409, "the script has no more runs")
            }
            (Some(input), Some(run)) => {
                let sent = serde_json::from_slice(&request.body).unwrap_or_default();
                let mismatch = run.mismatch(&sent);
                found.extend(mismatch.map(|(at, how)| {
                    let seen = sent.pointer(&at).map(|it| self.script.steady(&at, it));
                    Breach::new("request-unexpected", how).at(at).seeing(seen.unwrap_or_default())
                }));
                self.requests.played(run, &input);
                self.played += 1;
                self.events += run.events.len() as u64;
                let played = run.writes(&input).concat();
                self.exchanges.push(Exchange::new(&name, Some(request.body.clone()), played));
                run.reply(&input)
            }
        };

        let mut findings = Findings::within(&self.findings.limits);
        for breach in &found {
            let text = if breach.pointer.is_some() { &request.body[..] } else { &[] };
            let show = |place: Place| (place.showing(text, breach.pointer.as_deref()), None);
            findings.add(&name, breach, Place::default(), show);
        }
        self.checks.push(Check::judged(&name, &findings.errors()));
        self.findings.merge(findings);
        reply
    }

    /// The report on the requests so far. A run that was never asked for is not exercised,
    /// and nor is what a scenario or a fixture expects inside the client.
    pub fn report(&self) -> Report {
        let mut checks = self.checks.clone();
        for _ in 0..self.remaining() {
            let name = format!("request {}", checks.len() + 1);
            checks.push(Check::not_exercised(&name, "the client never sent it"));
        }
        if let Some(member) = self.script.unseen {
            let why =
                "an agent cannot see what a client reads, asks or runs; use `countersign test`";
            checks.push(Check::not_exercised(&format!("the script's `{member}`"), why));
        }
        let findings = self.findings.clone();
        let mut report = Report::new("the client's requests", self.events, findings, checks);
        self.exchanges.iter().for_each(|exchange| report.attach(exchange.clone()));
        report
    }
}

pub(crate) fn refusal(status: u16, text: &'static str) -> HttpReply {
    let body = futures::stream::iter([Ok(format!("{text}\n").into_bytes())]);
    HttpReply::new(status, Some("text/plain".to_owned()), Box::pin(body))
}
