//! The probe, against an endpoint that has one fault at a time.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use countersign::protocol::{
    Approval, Content, Event, Format, Interrupt, Message, ResumeStatus, RunAgentInput, RunWriter,
};
use countersign::{BoxError, BoxFuture};
use countersign_conformance::{CheckError, HttpReply, Probe, Report, Transport, Verdict};
use futures::{StreamExt, stream};
use serde_json::{Value, json};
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
    "tool-schema-refused",
    "tool-result-lost",
    "arguments-not-json",
    "resume-refused",
    "stray-resume-refused",
    "interrupt-skipped",
    "content-type",
];

#[derive(Clone, Default)]
struct Endpoint {
    fault: &'static str,
    /// The response schema of its interrupt, which it enforces.
    schema: Option<Value>,
    requests: Arc<Mutex<Vec<RunAgentInput>>>,
}

impl Endpoint {
    fn refuses(&self, input: &RunAgentInput, has_unknown: bool) -> bool {
        let resumes = input.resume.is_some();
        let mut payloads = input.resume.iter().flatten().filter_map(|entry| entry.payload.as_ref());
        if let Some(schema) = &self.schema {
            return payloads.any(|payload| !jsonschema::is_valid(schema, payload));
        }
        match (self.fault, input.messages.last().unwrap()) {
            ("tool-schema-refused", _) => json!(input.tools).to_string().contains("\"null\""),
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
        match (&*input.messages[0].text(), input.messages.len(), self.fault) {
            ("Both", 1, _) => {
                run.call("own", "weather", &json!({})).unwrap();
                if self.fault != "own call left" {
                    run.result("own", "Sunny");
                }
                run.call("c", "look_up_code", &json!({ "topic": "sky" })).unwrap();
                return run.finish();
            }
            ("Both", _, "tool-result-lost") => {
                run.text("It was forwarded to the frontend");
                return run.finish();
            }
            ("Deploy", 1, "bare call") => {
                run.call("c", "deploy", &json!({})).unwrap();
                return run.finish();
            }
            ("Deploy", 1, "custom event") => {
                run.custom("on_interrupt", "Deploy?");
                return run.finish();
            }
            ("Deploy", ..) if self.schema.is_some() && input.resume.is_none() => {
                let mut question = Interrupt::new("i", "confirmation");
                question.response_schema = self.schema.as_ref().and_then(Value::as_object).cloned();
                return run.interrupt([question]);
            }
            ("Deploy", ..) if self.schema.is_none() => {}
            _ => return obliging(input),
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
        let echo = serde_json::from_slice::<Value>(body).ok().filter(|_| fault == "echoing");
        let body = async_stream::stream! {
            let mut bytes = Vec::new();
            for event in events {
                sleep(Duration::from_millis(200)).await;
                match (&event, &echo) {
                    (Event::RunStarted(_), Some(echo)) if format == Format::Sse => {
                        let mut started = json!(event);
                        started["input"] = echo.clone();
                        bytes.extend(format!("data: {started}\n\n").bytes());
                    }
                    _ => format.encode(&event, &mut bytes),
                }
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

fn prompted() -> Probe {
    Probe::new().mixed_prompt("Both").interrupt_prompt("Deploy")
}

async fn probe(fault: &'static str) -> Result<Report, CheckError> {
    let endpoint = Endpoint { fault, ..Endpoint::default() };
    prompted().approve_with_yes().endpoint("http://agent", endpoint).await
}

fn verdict(report: &Report, name: &str) -> Verdict {
    report.checks.iter().find(|check| check.name == name).unwrap().verdict
}

#[tokio::test(start_paused = true)]
async fn a_sound_endpoint_passes_every_check() {
    let report = probe("").await.unwrap();
    report.assert_passed();
    assert_eq!(report.checks.len(), 22);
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
        assert_eq!(report.checks.len(), 22, "{report}");
    }
}

#[tokio::test(start_paused = true)]
async fn nothing_is_approved_or_passed_over_unless_allowed() {
    let endpoint = Endpoint::default();
    let report = prompted().endpoint("http://agent", endpoint.clone()).await.unwrap();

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

#[tokio::test(start_paused = true)]
async fn an_answer_that_breaks_the_interrupts_schema_is_never_sent() {
    let needing = |name: &str, kind: &str| json!({ "type": "object", "properties": { name: { "type": kind } }, "required": [name] });
    let (yes, given) = (prompted().approve_with_yes(), |it| prompted().approve(it));
    for (probe, schema, expected) in [
        (yes.clone(), needing("accepted", "boolean"), Some(json!({ "accepted": true }))),
        (yes.clone(), json!({ "type": "boolean" }), Some(json!(true))),
        (yes.clone(), json!({ "type": "object" }), Some(json!({ "approved": true }))),
        (yes, needing("copies", "integer"), None),
        (given(json!({ "copies": 2 })), needing("copies", "integer"), Some(json!({ "copies": 2 }))),
        (given(json!({ "approved": true })), needing("accepted", "boolean"), None),
    ] {
        let endpoint = Endpoint { schema: Some(schema), ..Endpoint::default() };
        let report = probe.endpoint("http://agent", endpoint.clone()).await.unwrap();
        assert_eq!(rules(&report), [""; 0], "{report}");
        let outcome = if expected.is_some() { Verdict::Passed } else { Verdict::NotExercised };
        assert_eq!(verdict(&report, "an interrupt can be resolved"), outcome, "{report}");
        let requests = endpoint.requests.lock().unwrap();
        let mut entries = requests.iter().flat_map(|input| input.resume.iter().flatten());
        assert_eq!(entries.find_map(|entry| entry.payload.clone()), expected);
    }
}

#[tokio::test(start_paused = true)]
async fn an_echo_of_the_probes_own_field_is_no_finding() {
    probe("echoing").await.unwrap().assert_passed();
}

#[tokio::test(start_paused = true)]
async fn an_approval_asked_in_a_frameworks_own_way_fails_the_check() {
    for way in ["bare call", "custom event"] {
        let report = probe(way).await.unwrap();
        assert!(rules(&report).contains(&"interrupt-as-success"), "{report}");
        assert_eq!(verdict(&report, "an interrupt keeps the rules"), Verdict::Failed);
        assert!(!report.to_string().contains("raised no interrupt"), "{report}");
    }
}

#[tokio::test(start_paused = true)]
async fn an_own_call_that_is_left_unanswered_beside_ours_fails_the_check() {
    let report = probe("own call left").await.unwrap();
    assert_eq!(rules(&report), ["tool-not-offered"], "{report}");
    let mixed = "a frontend tool is handed over beside the agent's own";
    assert_eq!(verdict(&report, mixed), Verdict::Failed);
}
