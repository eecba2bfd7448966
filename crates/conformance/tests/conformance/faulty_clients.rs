//! Our client with one fault at a time, and drivers that fall short.

use countersign::{BoxError, BoxFuture};
use countersign_conformance::{
    ClientTest, Driver, Outcome, Report, RustDriver, Scenario, TestAgent,
};
use serde_json::{Value, json};

use crate::scenarios::{SOUND_WIRE, Wire, our_driver, run};

/// A change to what our client is told, sends, reads or reports, and what must come of it.
#[derive(Clone, Copy)]
pub(crate) struct Fault {
    case: &'static str,
    pub(crate) rule: &'static str,
    says: &'static str,
    wire: Wire,
    command: fn(&mut Value),
    /// Also gets the first line.
    reply: fn(&mut Value),
}

const fn fault(case: &'static str, rule: &'static str, says: &'static str) -> Fault {
    Fault { case, rule, says, wire: SOUND_WIRE, command: |_| {}, reply: |_| {} }
}

impl Fault {
    const fn told(self, command: fn(&mut Value)) -> Self {
        Self { command, ..self }
    }

    const fn sends(self, request: fn(&mut Value)) -> Self {
        Self { wire: Wire { request, ..SOUND_WIRE }, ..self }
    }

    const fn reads(self, read: fn(Vec<u8>) -> Vec<u8>) -> Self {
        Self { wire: Wire { read, ..SOUND_WIRE }, ..self }
    }

    const fn reports(self, reply: fn(&mut Value)) -> Self {
        Self { reply, ..self }
    }

    fn driver(self) -> (Faulty, TestAgent) {
        let agent = TestAgent::new("");
        (Faulty(our_driver(&agent, self.wire), self), agent)
    }

    async fn run(self, names: &[&str]) -> Report {
        let (driver, agent) = self.driver();
        run(driver, agent, names).await
    }
}

const SOUND: Fault = fault("", "", "");

pub(crate) const FAULTS: &[Fault] = &[
    fault("approvals/approve", "tool-not-allowed", r#"pay ran with {"n":5}, though no tool may"#)
        .told(|command| set(command, "/client/tools/0/needsApproval", json!(false))),
    fault("approvals/deny", "tool-not-allowed", "though no tool may run")
        .told(|command| swap(command, "/do", "deny", "approve")),
    fault("approvals/edit", "tool-not-allowed", r#""n":50"#)
        .told(|command| swap(command, "/do", "edit", "approve")),
    fault("approvals/policy-deny", "step-unexpected", r#"/status should be "idle""#)
        .told(|command| set(command, "/client/policy", json!([]))),
    fault("approvals/grant-exact-arguments", "tool-not-allowed", "beyond the allowed")
        .told(|command| set(command, "/always/exactArguments", json!(false))),
    fault("approvals/restart-while-waiting", "step-unexpected", "/prompts should have 1 element")
        .told(|command| swap(command, "/do", "restart", "open")),
    fault("approvals/expiry", "step-unexpected", "/requests should be 1, but is 0")
        .told(|command| set(command, "/client/expiryMs", Value::Null)),
    fault("approvals/no-handover-run-error", "step-unexpected", r#"should be "failed""#).reads(
        |bytes| replace(bytes, r#""RUN_ERROR""#, r#""RUN_FINISHED","threadId":"t","runId":"r""#),
    ),
    fault("approvals/deny", "request-unexpected", "should contain \"Too much")
        .told(|command| set(command, "/reason", json!(""))),
    fault("approvals/approve", "request-unexpected", "/messages should have 3 elements")
        .sends(|request| request["messages"].as_array_mut().unwrap().truncate(2)),
    fault("sse/one-byte-reads", "reply-misread", "Caf\u{fffd}\u{fffd}")
        .reads(|bytes| String::from_utf8_lossy(&bytes).into_owned().into_bytes()),
    fault("sse/framing-in-text", "reply-misread", "/messages/0/content should be")
        .reads(|bytes| replace(bytes, "data: [DONE]", "")),
    fault("stream/rejects-malformed", "step-unexpected", r#"should be "failed", but is "idle""#)
        .reads(|bytes| replace(bytes, ":42", r#":"42""#)),
    fault("stream/state-starts-empty", "reply-misread", r#"/state should be {"n":1}"#)
        .reads(|bytes| replace(bytes, "STATE_DELTA", "UNKNOWN")),
    fault("requests/state", "request-unexpected", "/state should be")
        .sends(|request| set(request, "/state", json!({}))),
    fault("requests/ids", "request-ids", "an earlier request had this runId")
        .sends(|request| set(request, "/runId", json!("r"))),
    fault("requests/resume-cancel", "request-unexpected", "/resume/0/status should be")
        .sends(|request| set(request, "/resume/0/status", json!("resolved"))),
    fault("approvals/approve-twice", "step-unexpected", "should be refused as already-decided")
        .reports(|reply| set(reply, "/refused", Value::Null)),
    fault("stream/unknown-event", "client-warnings", "gave no warning")
        .reports(|reply| set(reply, "/warnings", json!([]))),
    fault("stream/truncated", "client-hung", "still running")
        .reports(|reply| swap(reply, "/status", "failed", "running")),
    fault("stream/truncated", "client-hung", r#"did not reply to "look" within 10s"#)
        .reports(|reply| swap(reply, "/status", "failed", HANG)),
    fault("stream/truncated", "client-died", "it crashed")
        .reports(|reply| swap(reply, "/status", "failed", DIE)),
    fault("stream/truncated", "driver-reply", "unknown variant `error`")
        .reports(|reply| swap(reply, "/status", "failed", "error")),
];

const HANG: &str = "hang";
const DIE: &str = "die";

fn set(value: &mut Value, pointer: &str, to: Value) {
    value.pointer_mut(pointer).into_iter().for_each(|member| member.clone_from(&to));
}

fn swap(value: &mut Value, pointer: &str, from: &str, to: &str) {
    if value.pointer(pointer).is_some_and(|member| member == from) {
        set(value, pointer, json!(to));
    }
}

fn replace(bytes: Vec<u8>, from: &str, to: &str) -> Vec<u8> {
    String::from_utf8(bytes).unwrap().replace(from, to).into_bytes()
}

struct Faulty(RustDriver, Fault);

fn changed(line: &str, change: fn(&mut Value)) -> Value {
    let mut value = line.parse().unwrap();
    change(&mut value);
    value
}

impl Driver for Faulty {
    fn start(&mut self) -> BoxFuture<'_, Result<String, BoxError>> {
        Box::pin(async { Ok(changed(&self.0.start().await?, self.1.reply).to_string()) })
    }

    fn exchange(&mut self, line: String) -> BoxFuture<'_, Result<String, BoxError>> {
        Box::pin(async move {
            let reply = self.0.exchange(changed(&line, self.1.command).to_string()).await?;
            let reply = changed(&reply, self.1.reply);
            match reply["status"].as_str() {
                Some(HANG) => std::future::pending().await,
                Some(DIE) => Err("it crashed".into()),
                _ => Ok(reply.to_string()),
            }
        })
    }
}

fn outcomes(report: &Report) -> Vec<Outcome> {
    report.cases.iter().map(|case| case.outcome).collect()
}

#[tokio::test(start_paused = true)]
async fn each_fault_is_found_and_named_and_spoils_no_later_case() {
    for fault in FAULTS {
        let report = fault.run(&[fault.case, "approvals/branch-edit"]).await;
        let mut found = report.findings.iter().filter(|it| it.case.as_deref() == Some(fault.case));
        let is_named = found.any(|it| it.rule == fault.rule && it.message.contains(fault.says));
        assert!(is_named, "{}: {}\n{report}", fault.rule, fault.says);
        if fault.case == "stream/truncated" {
            assert_eq!(outcomes(&report), [Outcome::Failed, Outcome::Passed], "{report}");
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_client_that_does_nothing_fails_every_case() {
    let idle = SOUND.told(|command| {
        if command["do"] != "open" {
            *command = json!({ "do": "look" });
        }
    });
    let report = idle.run(&["sse", "protobuf", "approvals/no-handover-truncated"]).await;
    assert!(outcomes(&report).iter().all(|outcome| *outcome == Outcome::Failed), "{report}");
    let says = |text| report.findings.iter().filter(|it| it.message.contains(text)).count();
    assert_eq!(says("but is 0"), report.cases.len(), "{report}");
}

#[tokio::test(start_paused = true)]
async fn a_client_that_never_reads_passes_nothing_not_even_a_rejection() {
    let report = SOUND.reads(|_| Vec::new()).run(&["stream", "protobuf", "requests"]).await;
    assert!(!outcomes(&report).contains(&Outcome::Passed), "{report}");
    let text = report.to_string();
    assert!(text.contains("/messages should have 1 elements and not 0"), "{text}");
    assert!(text.contains("not judged     stream/rejects-malformed: the control"), "{text}");
}

#[tokio::test(start_paused = true)]
async fn what_a_driver_cannot_do_or_see_is_not_judged() {
    let lacks = SOUND.reports(|hello| set(hello, "/features", json!(["tools", "approve"])));
    let declines = SOUND.reports(|reply| {
        if reply["status"] == "waiting" {
            *reply = json!({ "unsupported": "no prompts" });
        }
    });
    let blind = SOUND.reports(|reply| drop(reply.as_object_mut().unwrap().remove("state")));
    for (fault, case, why) in [
        (lacks, "approvals/edit-invalid", "the client lacks edit, needsApproval"),
        (declines, "approvals/edit-invalid", "step 1: no prompts"),
        (blind, "protobuf/state", "the driver does not report `state`"),
    ] {
        let report = fault.run(&[case]).await;
        assert_eq!(outcomes(&report), [Outcome::NotJudged], "{report}");
        assert!(report.to_string().contains(why), "{report}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_whole_number_may_be_reported_with_a_fraction() {
    let doubles = SOUND.reports(|reply| {
        set(reply, "/prompts/0/arguments/n", json!(5.0));
        set(reply, "/executions/0/arguments/n", json!(5.0));
    });
    doubles.run(&["approvals/approve"]).await.assert_passed();
}

#[tokio::test(start_paused = true)]
async fn a_fixture_is_judged_by_its_fault_and_by_all_that_it_expects() {
    let start = json!({ "type": "RUN_STARTED", "threadId": "t", "runId": "r" });
    let finish = json!({ "type": "RUN_FINISHED", "threadId": "t", "runId": "r" });
    let orphan = json!({ "type": "TEXT_MESSAGE_END", "messageId": "m" });
    let rejected = json!({ "stream": [start, orphan], "expect": { "outcome": "failed" } });
    let plain = |expect| json!({ "stream": [start, finish], "expect": expect });
    // It fails all the same, as its run has no end.
    let lenient = SOUND.reads(|bytes| replace(bytes, "TEXT_MESSAGE_END", "UNKNOWN"));
    let mut cases = vec![
        (SOUND, rejected.clone(), Outcome::Passed),
        (lenient, rejected, Outcome::Failed),
        (SOUND, plain(json!({ "outcome": "completed" })), Outcome::Passed),
        (SOUND, plain(json!({ "fromTheFuture": 1 })), Outcome::NotJudged),
    ];
    let unmet = json!({
        "outcome": "failed", "runError": true, "messageCount": 1, "messages": [{}], "state": null,
        "eventTypes": ["RUN_STARTED"], "eventTypesAbsent": ["RUN_FINISHED"],
        "eventPaths": { "0.runId": "other" }, "eventAbsentPaths": ["1.runId"],
        "request": { "protocolVersion": "0.1" }, "requestAbsentPaths": ["runId"],
    });
    let unmet = unmet.as_object().unwrap().iter();
    cases.extend(unmet.map(|(key, value)| (SOUND, plain(json!({ key: value })), Outcome::Failed)));
    for (fault, fixture, outcome) in cases {
        let scenario = Scenario::from_fixture("made-up", &fixture.to_string()).unwrap();
        let (driver, agent) = fault.driver();
        let mut report = Report::of_cases("the client");
        report.add_case(scenario.name(), ClientTest::new(driver, agent).run(&scenario).await);
        assert_eq!(outcomes(&report), [outcome], "{fixture}\n{report}");
    }
}
