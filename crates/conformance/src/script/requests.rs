//! The rules that a client's requests must keep.

use std::collections::HashSet;

use countersign::protocol::{Format, InterruptId, Message, RunAgentInput, RunId, ThreadId};

use super::expectation::Expectation;
use super::{HttpRequest, Run};
use crate::findings::Breach;

/// What is known of the conversation so far.
#[derive(Debug, Default)]
pub(crate) struct Requests {
    thread: Option<ThreadId>,
    runs: HashSet<RunId>,
    owed: Option<Expectation>,
    /// The interrupts of the latest run that ended well. After a failure they may be sent again.
    raised: Vec<InterruptId>,
}

impl Requests {
    /// Gives the input, unless it cannot be read.
    pub(crate) fn check(
        &mut self,
        request: &HttpRequest,
        found: &mut Vec<Breach>,
    ) -> Option<RunAgentInput> {
        check_headers(request, found);
        let (input, warnings) = match RunAgentInput::from_json(&request.body) {
            Ok(read) => read,
            Err(violation) => {
                let breach = Breach::new("request-malformed", violation.to_string());
                found.push(breach.at(violation.pointer().unwrap_or_default()));
                return None;
            }
        };
        let is_newer = warnings.iter().any(|warning| warning.code() == "newer-version");
        for warning in warnings.iter().filter(|_| !is_newer) {
            let breach = match (warning.code(), warning.pointer()) {
                ("split-character" | "rounded-number", _) => continue,
                ("unreadable-version", _) => {
                    Breach::new("request-version", "the version is not MAJOR.MINOR")
                }
                (_, Some(at)) => Breach::new(
                    "request-unknown-material",
                    format!("AG-UI 1.0 does not allow {at} as it is"),
                ),
                _ => Breach::new("request-unknown-material", warning.to_string()),
            };
            found.push(breach.at(warning.pointer().unwrap_or_default()));
        }
        if input.protocol_version.is_none() {
            found.push(Breach::new("request-version", "the request declares no protocolVersion"));
        }
        self.check_ids(&input, found);
        if let Some(owed) = self.owed.take() {
            owed.check(&input, found);
        }
        Some(input)
    }

    pub(super) fn played(&mut self, run: &Run, input: &RunAgentInput) {
        self.owed = Expectation::after(run, input);
        if let Some(owed) = &self.owed {
            self.raised = owed.interrupts.iter().map(|interrupt| interrupt.id.clone()).collect();
        }
    }

    /// For traffic that only passes by. Where nothing is known to be owed, as in a thread that began
    /// earlier, the `next` request is believed about which interrupts are open.
    pub(crate) fn follow(&mut self, owed: Option<Expectation>, next: &RunAgentInput) {
        self.raised = match &owed {
            Some(owed) => owed.interrupts.iter().map(|interrupt| interrupt.id.clone()).collect(),
            None => next.resume.iter().flatten().map(|entry| entry.interrupt_id.clone()).collect(),
        };
        self.owed = owed;
    }

    fn check_ids(&mut self, input: &RunAgentInput, found: &mut Vec<Breach>) {
        if self.thread.replace(input.thread_id.clone()).is_some_and(|old| old != input.thread_id) {
            found.push(Breach::new("request-ids", "the threadId has changed").at("/threadId"));
        }
        if !self.runs.insert(input.run_id.clone()) {
            found
                .push(Breach::new("request-ids", "an earlier request had this runId").at("/runId"));
        }
        let mut ids = HashSet::new();
        for (index, message) in input.messages.iter().enumerate() {
            let (id, at) = (message.id().as_str(), format!("/messages/{index}"));
            if matches!(message, Message::Activity(_)) {
                found
                    .push(Breach::new("request-activity", format!("{id:?} is an activity")).at(at));
            } else if !ids.insert(id) {
                found.push(
                    Breach::new("request-ids", format!("two messages have the id {id:?}")).at(at),
                );
            }
        }
        let mut answered = HashSet::new();
        for (index, entry) in input.resume.iter().flatten().enumerate() {
            // An earlier entry of the same list closes it too.
            if !self.raised.contains(&entry.interrupt_id) || !answered.insert(&entry.interrupt_id) {
                let message = format!("no interrupt {:?} is open", entry.interrupt_id.as_str());
                found.push(Breach::new("resume-unknown", message).at(format!("/resume/{index}")));
            }
        }
    }
}

fn check_headers(request: &HttpRequest, found: &mut Vec<Breach>) {
    let content_type = request.content_type.as_deref().unwrap_or_default();
    let media_type = content_type.split(';').next().unwrap_or_default().trim();
    if !media_type.eq_ignore_ascii_case("application/json") {
        found.push(Breach::new("request-headers", format!("the Content-Type is {content_type:?}")));
    }
    let accept = request.accept.as_deref().unwrap_or_default();
    if !accept.split(',').any(|range| Format::from_content_type(range) == Some(Format::Sse)) {
        found.push(Breach::new("request-headers", format!("the Accept header is {accept:?}")));
    }
}
