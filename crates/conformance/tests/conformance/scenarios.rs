//! The built-in scenarios, and our client in them. `tests/checker` runs them over HTTP.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use countersign::protocol::{Decoder, Format, Frame, RunAgentInput};
use countersign::{BoxError, Cancellation, Connection};
use countersign_conformance::{
    ClientTest, Driver, HttpRequest, Level, Report, Rule, RustDriver, Scenario, TestAgent,
};
use futures::StreamExt;
use serde_json::{Value, json};

use crate::generated::schema;
use crate::{check, ndjson, spec_path};

/// Changes what passes between a client and the agent.
#[derive(Clone, Copy)]
pub(crate) struct Wire {
    pub(crate) request: fn(&mut Value),
    pub(crate) read: fn(Vec<u8>) -> Vec<u8>,
}

pub(crate) const SOUND_WIRE: Wire = Wire { request: |_| {}, read: |bytes| bytes };

/// Our client, with no socket between it and the agent.
pub(crate) fn our_driver(agent: &TestAgent, wire: Wire) -> RustDriver {
    let agent = agent.clone();
    RustDriver::new(move |path, protobuf| {
        Ok(connection(agent.clone(), path.into(), protobuf, wire))
    })
}

fn connection(agent: TestAgent, path: String, protobuf: bool, wire: Wire) -> impl Connection {
    move |input: RunAgentInput, _: Cancellation| {
        let mut body = json!(input);
        (wire.request)(&mut body);
        let formats = &[Format::Sse, Format::Protobuf][..1 + usize::from(protobuf)];
        let accept = Vec::from_iter(formats.iter().map(|format| format.media_type())).join(", ");
        let request = HttpRequest::new(
            Some("application/json".into()),
            Some(accept),
            body.to_string().into(),
        );
        let mut reply = agent.respond(&path, &request);
        let frames = async_stream::try_stream! {
            let format = reply.content_type.as_deref().and_then(Format::from_content_type);
            let format = format.filter(|_| reply.status == 200).ok_or("the agent refused")?;
            let (mut decoder, mut frames) = (Decoder::new(format), Vec::new());
            while let Some(bytes) = reply.body.next().await {
                decoder.push(&(wire.read)(bytes?), |frame| frames.push(frame))?;
                for frame in std::mem::take(&mut frames) {
                    yield frame;
                }
            }
            decoder.finish(|frame| frames.push(frame))?;
            for frame in frames {
                yield frame;
            }
        };
        frames.map(|frame: Result<Frame, BoxError>| frame)
    }
}

/// Runs these built-in suites and scenarios.
pub(crate) async fn run(driver: impl Driver + 'static, agent: TestAgent, names: &[&str]) -> Report {
    let (mut test, mut report) = (ClientTest::new(driver, agent), Report::of_cases("the client"));
    for scenario in Scenario::built_in() {
        let suite = scenario.name().split('/').next().unwrap();
        if names.iter().any(|name| [scenario.name(), suite].contains(name)) {
            report.add_case(scenario.name(), test.run(&scenario).await);
        }
    }
    test.finish(&mut report).await;
    report
}

#[tokio::test(start_paused = true)]
async fn our_client_passes_every_scenario() {
    let agent = TestAgent::new("");
    let suites = ["sse", "protobuf", "stream", "requests", "approvals"];
    let report = run(our_driver(&agent, SOUND_WIRE), agent, &suites).await;
    report.assert_passed();
    assert_eq!(report.cases.len(), files().len());
}

#[test]
fn every_requirement_has_a_scenario() {
    let text = fs::read_to_string(spec_path("local-approvals.md")).unwrap();
    let written: BTreeSet<u32> =
        text.lines().filter_map(|line| line.split_once(". ")?.0.parse().ok()).collect();
    let scenarios = Scenario::built_in();
    let tested = scenarios.iter().flat_map(Scenario::requirements).copied();
    assert_eq!(BTreeSet::from_iter(tested), written);
}

/// Each scenario's name and JSON, from the folder and not from the build.
fn files() -> Vec<(String, Value)> {
    let list = |folder: &Path| fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let suites = list(&Path::new(env!("CARGO_MANIFEST_DIR")).join("suites"));
    let read = suites.flat_map(|suite| list(&suite)).map(|path| {
        let name = path.file_stem().unwrap().to_string_lossy().into_owned();
        (name, serde_json::from_slice(&fs::read(path).unwrap()).unwrap())
    });
    read.collect()
}

#[test]
fn every_scenario_fits_the_schema_and_asks_for_all_its_runs() {
    let validator = jsonschema::validator_for(&schema::<Scenario>()).unwrap();
    for (name, scenario) in files() {
        validator.validate(&scenario).unwrap_or_else(|error| panic!("{name}: {error}"));
        let list = |member: &str| scenario[member].as_array().cloned().unwrap_or_default();
        let steps = list("steps");
        let requests = steps.iter().filter_map(|step| step["expect"]["requests"].as_u64());
        assert_eq!(requests.sum::<u64>(), list("runs").len() as u64, "{name}");
        assert!(
            list("rules").iter().all(|id| Rule::find(id.as_str().unwrap()).is_some()),
            "{name}"
        );
    }
}

#[test]
fn a_stream_that_must_be_rejected_breaks_the_rule_in_its_name() {
    let mut count = 0;
    for (name, scenario) in files() {
        let Some(fault) = name.strip_prefix("rejects-") else { continue };
        let report = check(ndjson(scenario["runs"][0]["events"].as_array().unwrap()));
        let first = report.findings.iter().find(|finding| finding.level == Level::Error);
        assert!(first.is_some_and(|finding| fault.starts_with(finding.rule)), "{name}\n{report}");
        count += 1;
    }
    assert_eq!(count, 16);
}
