//! The probe, against an endpoint that has one fault at a time.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use countersign::protocol::{
    Approval, Content, Event, Format, Message, ResumeStatus, RunAgentInput, RunWriter,
};
use countersign::{BoxError, BoxFuture};
use countersign_conformance::{CheckError, HttpReply, Probe, Report, Transport, Verdict};
use futures::{StreamExt, stream};
use serde_json::json;
use tokio::time::sleep;

use crate::adapters::obliging;
use crate::rules;

/// Each fault is named for the rule that it breaks.
pub(crate) const FAULTS: &[&str] = &[
    "stream-not-closed",
    "not-streamed",
    "run-failed",
    "bad-input-accepted",
    "optional-input-required",
    "unknown-input-refused",
    "newer-minor-refused",
    "version-echoed",
    "unusable-part-refused",
    "tool-result-refused",
    "arguments-not-json",
    "resume-refused",
    "stray-resume-refused",
    "interrupt-skipped",
    "content-type",
];

#[derive(Clone, Default)]
struct Endpoint {
    fault: &'static str,
    requests: Arc<Mutex<Vec<RunAgentInput>>>,
}

impl Endpoint {
    fn refuses(&self, input: &RunAgentInput, has_unknown: bool) -> bool {
        let resumes = input.resume.is_some();
        match (self.fault, input.messages.last().unwrap()) {
            ("unauthorized", _) => true,
            ("optional-input-required", _) => input.tools.is_none(),
            ("unknown-input-refused", _) => has_unknown,
            ("newer-minor-refused", _) => input.protocol_version.as_deref() != Some("1.0"),
            ("unusable-part-refused", Message::User(m)) => matches!(m.content, Content::Parts(_)),
            ("tool-result-refused", Message::Tool(_)) => true,
            ("resume-refused", Message::Assistant(_)) => resumes,
            ("stray-resume-refused", Message::User(_)) => resumes,
            _ => false,
        }
    }

    fn events(&self, input: &RunAgentInput) -> Vec<Event> {
        let mut run = RunWriter::new(input);
        if self.fault == "run-failed" {
            return run.fail("No key");
        }
        if input.messages[0].text() != "Deploy" {
            return obliging(input);
        }
        match (input.approval("c"), input.messages.len()) {
            (_, 1) => run.call("c", "deploy", &json!({})).unwrap(),
            (Approval::Unanswered, _) if self.fault != "interrupt-skipped" => {}
            _ => {
                run.result("c", "Over");
                return run.finish();
            }
        }
        run.request_approval("c", "Deploy?")
    }

    fn reply(&self, body: &[u8], accept: &str) -> HttpReply {
        let refusal =
            |status| HttpReply::new(status, None, Box::pin(stream::iter([Ok(b"No".to_vec())])));
        let (input, mut events) = match RunAgentInput::from_json(body) {
            Ok((input, warnings)) => {
                self.requests.lock().unwrap().push(input.clone());
                if self.refuses(&input, warnings.iter().any(|w| w.code() == "unknown-property")) {
                    return refusal(if self.fault == "unauthorized" { 401 } else { 422 });
                }
                let events = self.events(&input);
                (input, events)
            }
            Err(_) if self.fault != "bad-input-accepted" => return refusal(400),
            Err(_) => {
                let input = RunAgentInput::new("t", "r", []);
                let events = RunWriter::new(&input).fail("Bad request");
                (input, events)
            }
        };
        for event in &mut events {
            match (self.fault, event) {
                ("version-echoed", Event::RunStarted(e)) => {
                    e.protocol_version.clone_from(&input.protocol_version)
                }
                ("arguments-not-json", Event::ToolCallArgs(e)) => {
                    e.delta = json!(e.delta).to_string()
                }
                _ => {}
            }
        }
        let format = Format::from_content_type(accept.split(',').next().unwrap()).unwrap();
        let fault = self.fault;
        let body = async_stream::stream! {
            let mut bytes = Vec::new();
            for event in events {
                sleep(Duration::from_millis(200)).await;
                format.encode(&event, &mut bytes);
                if fault != "not-streamed" {
                    yield std::mem::take(&mut bytes);
                }
            }
            yield bytes;
            if fault == "stream-not-closed" {
                std::future::pending::<()>().await;
            }
        };
        let declared = if fault == "content-type" { "text/plain" } else { format.media_type() };
        HttpReply::new(200, Some(declared.to_owned()), Box::pin(body.map(Ok)))
    }
}

impl Transport for Endpoint {
    fn post<'a>(
        &'a self,
        body: Vec<u8>,
        accept: &'a str,
    ) -> BoxFuture<'a, Result<HttpReply, BoxError>> {
        Box::pin(async move {
            if self.fault == "silent" {
                std::future::pending::<()>().await;
            }
            if self.fault == "crashing" && RunAgentInput::from_json(&body).is_err() {
                return Err("connection closed".into());
            }
            Ok(self.reply(&body, accept))
        })
    }
}

async fn probe(fault: &'static str) -> Result<Report, CheckError> {
    let probe = Probe::new().interrupt_prompt("Deploy").approve(json!({ "approved": true }));
    probe.endpoint("http://agent", Endpoint { fault, ..Endpoint::default() }).await
}

#[tokio::test(start_paused = true)]
async fn a_sound_endpoint_passes_every_check() {
    let report = probe("").await.unwrap();
    report.assert_passed();
    assert_eq!(report.checks.len(), 19);
}

#[tokio::test(start_paused = true)]
async fn each_fault_breaks_its_rule_alone() {
    for fault in FAULTS {
        let report = probe(fault).await.unwrap();
        let mut broken = rules(&report);
        broken.dedup();
        if *fault == "version-echoed" {
            broken.retain(|rule| *rule != "newer-version");
        }
        assert_eq!(broken, [*fault], "{report}");
        assert_eq!(report.checks.len(), 19, "{report}");
    }
}

#[tokio::test(start_paused = true)]
async fn nothing_is_approved_or_passed_over_unless_allowed() {
    let endpoint = Endpoint::default();
    let probe = Probe::new().interrupt_prompt("Deploy");
    let report = probe.endpoint("http://agent", endpoint.clone()).await.unwrap();

    let requests = endpoint.requests.lock().unwrap();
    let after_asking =
        |input: &&RunAgentInput| input.messages[0].text() == "Deploy" && input.messages.len() > 1;
    let [resumed] = Vec::from_iter(requests.iter().filter(after_asking))[..] else {
        panic!("{requests:#?}")
    };
    assert_eq!(resumed.approval("c"), Approval::Cancelled);
    let mut entries = requests.iter().flat_map(|input| input.resume.iter().flatten());
    assert!(entries.all(|entry| entry.status == ResumeStatus::Cancelled));

    let skipped = report.checks.iter().filter(|check| check.verdict == Verdict::NotExercised);
    let names = Vec::from_iter(skipped.map(|check| check.name.as_str()));
    assert_eq!(names, ["an interrupt can be resolved", "an unanswered approval stays open"]);
}

#[tokio::test(start_paused = true)]
async fn an_endpoint_that_refuses_or_is_silent_cannot_be_checked() {
    assert_eq!(probe("unauthorized").await, Err(CheckError::Refused(401, "No".into())));
    assert!(probe("silent").await.unwrap_err().to_string().contains("within 60s"));
}

#[tokio::test(start_paused = true)]
async fn hanging_up_on_a_bad_request_is_no_refusal() {
    assert_eq!(rules(&probe("crashing").await.unwrap()), ["bad-input-accepted"; 2]);
}
