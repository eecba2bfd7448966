//! The ids, version and outcome of each run.

use std::collections::HashMap;

use countersign::protocol::event::RunStarted;
use countersign::protocol::{
    Event, Message, PROTOCOL_VERSION, Position, RunAgentInput, RunId, RunOutcome, ThreadId, Version,
};

use crate::findings::Breach;

#[derive(Debug, Default)]
pub(super) struct Runs {
    /// The thread, and the event that named it unless the request did.
    thread: Option<(ThreadId, Option<Position>)>,
    requested: Option<RunId>,
    known: HashMap<RunId, Position>,
    latest: Option<(RunId, Position)>,
    /// Whether the latest run declares a later version than ours.
    pub(super) is_newer: bool,
    /// Whether it declares exactly ours, and so may use nothing of 1.1.
    is_ours: bool,
    has_finished: bool,
    /// A `RUN_ERROR` after the latest run's end may be the requested run, failing before it began.
    failed_after: bool,
    has_raw: bool,
    has_content: bool,
}

impl Runs {
    pub(super) fn expect(&mut self, input: &RunAgentInput) {
        self.thread = Some((input.thread_id.clone(), None));
        self.requested = Some(input.run_id.clone());
    }

    pub(super) fn started(&self) -> Option<Position> {
        self.latest.as_ref().map(|(_, at)| *at)
    }

    /// The fault, if the stream were to end with its latest run.
    pub(super) fn missing_echo(&self) -> Option<(Breach, Position)> {
        let (requested, (latest, at)) = (self.requested.as_ref()?, self.latest.as_ref()?);
        (requested != latest && !self.failed_after).then(|| {
            let message =
                format!("the last run is {:?}, and not the requested one", latest.as_str());
            (Breach::new("run-not-echoed", message).at("/runId"), *at)
        })
    }

    pub(super) fn check(&mut self, event: &Event, now: Position, found: &mut Vec<Breach>) {
        if self.is_ours && has_encrypted_type(event) {
            let name = event.name();
            let message = format!("{name} has an encryptedValueType, which needs the version 1.1");
            found.push(Breach::new("unknown-property", message));
        }
        match event {
            Event::RunStarted(started) => self.start(started, now, found),
            Event::RunError(_) => self.failed_after = self.has_finished,
            Event::RunFinished(finished) => {
                self.has_finished = true;
                self.check_thread(&finished.thread_id, now, found);
                if finished.outcome == Some(RunOutcome::Cancelled) && finished.result.is_some() {
                    let message = "the run was cancelled, but has a result";
                    found.push(Breach::new("cancelled-with-result", message).at("/result"));
                }
                if self.has_raw && !self.has_content {
                    found.push(Breach::new("raw-only", "the run says everything in RAW events"));
                }
            }
            Event::Raw(_) => self.has_raw = true,
            Event::StepStarted(_) | Event::StepFinished(_) => {}
            _ => self.has_content = true,
        }
    }

    fn start(&mut self, started: &RunStarted, now: Position, found: &mut Vec<Breach>) {
        self.check_thread(&started.thread_id, now, found);
        if let Some(earlier) = self.known.insert(started.run_id.clone(), now) {
            let message = format!("an earlier run had the id {:?}", started.run_id.as_str());
            found.push(Breach::new("run-id-reused", message).at("/runId").after(earlier));
        }
        if started.protocol_version.is_none() {
            let message = "RUN_STARTED declares no protocolVersion";
            found.push(Breach::new("missing-version", message).at("/protocolVersion"));
        }
        let declared =
            started.protocol_version.as_deref().filter(|text| text.split('.').count() == 2);
        let version = |text: &str| text.parse::<Version>().ok();
        self.is_newer = declared.and_then(version) > version(PROTOCOL_VERSION);
        self.is_ours = declared == Some(PROTOCOL_VERSION);
        self.latest = Some((started.run_id.clone(), now));
        (self.has_raw, self.has_content) = (false, false);
        (self.has_finished, self.failed_after) = (false, false);
    }

    fn check_thread(&mut self, id: &ThreadId, now: Position, found: &mut Vec<Breach>) {
        let (thread, named) = self.thread.get_or_insert_with(|| (id.clone(), Some(now)));
        if thread != id {
            let message = match named {
                Some(_) => format!("the thread {:?} becomes {:?}", thread.as_str(), id.as_str()),
                None => format!("the thread is {:?}, and not the request's", id.as_str()),
            };
            found.push(Breach::new("thread-mismatch", message).at("/threadId").after(*named));
        }
    }
}

fn has_encrypted_type(event: &Event) -> bool {
    let own = |message: &Message| match message {
        Message::Developer(it) | Message::System(it) => it.encrypted_value_type.is_some(),
        Message::User(it) => it.encrypted_value_type.is_some(),
        Message::Assistant(it) => it.encrypted_value_type.is_some(),
        Message::Tool(it) => it.encrypted_value_type.is_some(),
        Message::Reasoning(it) => it.encrypted_value_type.is_some(),
        _ => false,
    };
    match event {
        Event::ReasoningEncryptedValue(it) => it.encrypted_value_type.is_some(),
        Event::MessagesSnapshot(it) => it.messages.iter().any(|message| {
            own(message) || message.tool_calls().iter().any(|it| it.encrypted_value_type.is_some())
        }),
        _ => false,
    }
}
