//! Sends requests, and keeps what their replies showed.

use std::hash::{BuildHasher, RandomState};
use std::time::Duration;

use countersign::protocol::recording::Head;
use countersign::protocol::{Format, Message, Object, PROTOCOL_VERSION, RunAgentInput};
use countersign::{BoxError, BoxStream, Cancellation, Connection};
use futures::StreamExt;
use tokio::time::{Instant, timeout};

use super::Probe;
use super::answer::{Answer, Ending};
use crate::findings::{Breach, Findings};
use crate::judge::Judge;
use crate::{Check, CheckError, Checker, Report, Transport, visible};

/// How long a stream may stay open after its run has ended or was cancelled.
pub(super) const GRACE: Duration = Duration::from_secs(3);

#[derive(Clone, Copy)]
pub(super) enum Peer<'a> {
    Adapter(&'a dyn Connection),
    Endpoint(&'a dyn Transport),
}

pub(super) struct Session<'a> {
    pub(super) probe: &'a Probe,
    peer: Peer<'a>,
    findings: Findings,
    pub(super) checks: Vec<Check>,
    events: u64,
}

impl<'a> Session<'a> {
    pub(super) fn new(probe: &'a Probe, peer: Peer<'a>) -> Self {
        Self {
            probe,
            peer,
            findings: Findings::within(&probe.limits),
            checks: Vec::new(),
            events: 0,
        }
    }

    pub(super) fn into_report(self, subject: &str) -> Report {
        Report::new(subject, self.events, self.findings, self.checks)
    }

    /// Sends a valid request for the check of this name.
    pub(super) async fn ask(&mut self, name: &str, input: RunAgentInput) -> Answer {
        let connection = match self.peer {
            Peer::Adapter(connection) => connection,
            Peer::Endpoint(transport) => {
                let body = serde_json::to_vec(&input).expect("an input's keys are all strings");
                return self.post(transport, name, input, body, false).await;
            }
        };
        let mut judge = judge(name, &input);
        judge.findings.limits = self.probe.limits.clone();
        let (cancellation, _guard) = Cancellation::new();
        let frames = connection.connect(input.clone(), cancellation);
        let push = |judge: &mut Judge, frame| {
            judge.push(&frame, 0);
            Ok(())
        };
        let failure = read(&mut judge, frames, self.probe.timeout, |judge| judge, push).await.err();
        if failure.is_none() {
            judge.finish();
        }
        self.conclude(judge, input, failure)
    }

    /// Sends `body`, and judges the reply as one to `input`.
    pub(super) async fn post(
        &mut self,
        transport: &dyn Transport,
        name: &str,
        input: RunAgentInput,
        body: Vec<u8>,
        admits_protobuf: bool,
    ) -> Answer {
        let (sse, protobuf) = (Format::Sse.media_type(), Format::Protobuf.media_type());
        let accept = if admits_protobuf { format!("{protobuf}, {sse}") } else { sse.to_owned() };
        let mut checker = Checker::new(name);
        checker.judge = judge(name, &input);
        checker = checker.limits(self.probe.limits.clone());
        if let Ok((_, warnings)) = RunAgentInput::from_json(&body) {
            checker.judge.allow_echoes(&warnings);
        }
        transport.announce(name);
        let (began, patience) = (Instant::now(), self.probe.timeout);
        let reply = match timeout(patience, transport.post(body, &accept)).await {
            Ok(Ok(reply)) => reply,
            Ok(Err(error)) => return self.conclude(checker.judge, input, Some(no_reply(&error))),
            Err(_) => return self.conclude(checker.judge, input, Some(too_slow(patience))),
        };
        let format = reply.content_type.as_deref().and_then(Format::from_content_type);
        checker.follow(Head::new(reply.status, reply.content_type), admits_protobuf);

        let mut arrivals = None;
        let push = |checker: &mut Checker, bytes: Vec<u8>| {
            let (before, now) = (checker.judge.events(), began.elapsed());
            checker.push(&bytes)?;
            if checker.judge.events() > before {
                arrivals.get_or_insert((now, now)).1 = now;
            }
            Ok(())
        };
        let left = patience.saturating_sub(began.elapsed());
        let failure = match read(&mut checker, reply.body, left, |c| &mut c.judge, push).await {
            Ok(()) => checker.end().err(),
            Err(failure) if failure == too_slow(left) => Some(too_slow(patience)),
            // A connection that breaks off leaves a truncated run, which is the endpoint's fault.
            Err(failure @ CheckError::NoReply(_)) => checker.end().err().or(Some(failure)),
            Err(failure) => Some(failure),
        };
        let is_protobuf = format == Some(Format::Protobuf);
        Answer { arrivals, is_protobuf, ..self.conclude(checker.judge, input, failure) }
    }

    pub(super) fn conclude(
        &mut self,
        judge: Judge,
        input: RunAgentInput,
        failure: Option<CheckError>,
    ) -> Answer {
        self.events += judge.events();
        let (errors, events) = (judge.findings.errors(), judge.kept.unwrap_or_default());
        self.findings.merge(judge.findings);
        Answer { input, events, errors, failure, arrivals: None, is_protobuf: false }
    }

    /// Does something whose replies are not to be judged by the rules of streams.
    pub(super) fn unjudged(&self) -> Self {
        Self::new(self.probe, self.peer)
    }

    pub(super) fn warn(&mut self, name: &str, breach: &Breach) {
        self.findings.add_whole(&source_of_reply(name), breach);
    }

    pub(super) fn fail(&mut self, name: &str, breach: &Breach) {
        self.warn(name, breach);
        self.judged(name, &[breach.rule]);
    }

    pub(super) fn judged(&mut self, name: &str, broken: &[&str]) {
        self.checks.push(Check::judged(name, broken));
    }

    pub(super) fn skip(&mut self, name: &str, why: &str) {
        self.checks.push(Check::not_exercised(name, why));
    }

    /// Like [`Self::expect_served`], for a reply that must also keep the rules to pass.
    pub(super) fn expect_served_validly(
        &mut self,
        name: &str,
        answer: &Answer,
        rule: &'static str,
        request: &str,
    ) -> bool {
        if matches!(answer.ending(), Ending::Finished(_)) {
            self.judged(name, &answer.errors);
            return true;
        }
        self.expect_served(name, answer, rule, request)
    }

    /// Settles a check which asks that `request` be served. Returns whether it was.
    pub(super) fn expect_served(
        &mut self,
        name: &str,
        answer: &Answer,
        rule: &'static str,
        request: &str,
    ) -> bool {
        match (answer.ending(), self.peer) {
            (Ending::Finished(_), _) => {
                self.judged(name, &[]);
                return true;
            }
            (Ending::Unknown(why), Peer::Endpoint(_)) => self.skip(name, &why),
            (Ending::Rejected(why) | Ending::Unknown(why), _) => {
                self.fail(name, &Breach::new(rule, format!("{request} failed: {why}")));
            }
        }
        false
    }
}

pub(super) fn judge(name: &str, input: &RunAgentInput) -> Judge {
    let mut judge = Judge::new(&source_of_reply(name));
    judge.expect(input);
    judge.kept = Some(Vec::new());
    judge
}

pub(crate) fn source_of_reply(check: &str) -> String {
    format!("the reply for \"{check}\"")
}

/// Reads a reply to its end, and waits only briefly once its run is over.
async fn read<R, T>(
    reader: &mut R,
    mut reply: BoxStream<Result<T, BoxError>>,
    patience: Duration,
    judge: impl Fn(&mut R) -> &mut Judge,
    mut push: impl FnMut(&mut R, T) -> Result<(), CheckError>,
) -> Result<(), CheckError> {
    let (began, mut answered) = (Instant::now(), None);
    loop {
        answered = judge(reader).is_answered().then(|| answered.unwrap_or_else(|| began.elapsed()));
        let limit = answered.map_or(patience, |at| at + GRACE);
        // Checked apart from the timeout, which never fires on a stream that is always ready.
        let next = match limit.checked_sub(began.elapsed()) {
            Some(left) => timeout(left, reply.next()).await.ok(),
            None => None,
        };
        match next {
            Some(Some(Ok(item))) => push(reader, item)?,
            Some(Some(Err(error))) => return Err(no_reply(&error)),
            Some(None) => return Ok(()),
            None if answered.is_none() => return Err(too_slow(patience)),
            None => {
                let message = format!("the stream is still open {GRACE:?} after its run ended");
                judge(reader).framing(&Breach::new("stream-not-closed", message), b"", 0);
                return Ok(());
            }
        }
    }
}

fn no_reply(error: &BoxError) -> CheckError {
    CheckError::NoReply(visible::message(&error.to_string()))
}

fn too_slow(patience: Duration) -> CheckError {
    CheckError::NoReply(format!("the run did not end within {patience:?}; raise the timeout"))
}

/// The first request of a new thread, with every field that some servers insist on.
pub(super) fn first_request(prompt: &str) -> RunAgentInput {
    RunAgentInput::new(new_id(), new_id(), [Message::user(new_id(), prompt)])
        .protocol_version(PROTOCOL_VERSION)
        .state(Object::new())
        .tools([])
        .context([])
        .forwarded_props(Object::new())
}

/// The next request of the thread, before anything is answered.
pub(super) fn next_request(answer: &Answer) -> RunAgentInput {
    let conversation = answer.conversation();
    let mut input = answer.input.clone().state(conversation.state().clone());
    input.run_id = new_id().into();
    input.messages = conversation.messages().to_vec();
    input.messages.retain(|message| !matches!(message, Message::Activity(_)));
    input
}

/// Ids are opaque, but some servers keep threads only under UUIDs.
pub(super) fn new_id() -> String {
    let [a, b] = [0, 1].map(|n| format!("{:016x}", RandomState::new().hash_one(n)));
    format!("{}-{}-4{}-8{}-{}", &a[..8], &a[8..12], &a[13..], &b[1..4], &b[4..])
}
