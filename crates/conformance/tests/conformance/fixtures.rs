//! The official fixtures, judged as a producer's streams.

use std::fs;
use std::path::Path;

use countersign::protocol::Event;
use countersign_conformance::Level;
use serde_json::Value;

use crate::generated::schema;
use crate::skip::skip;
use crate::{check, ndjson};

/// A consumer must survive these, but a producer must not send them.
const TOLERATED: &[(&str, &str)] = &[
    ("activity-delta-missing-target-tolerated", "activity-without-snapshot"),
    ("era-0-0-45-thinking-translated", "retired-shape"),
    ("state-delta-unknown-op-dropped", "unknown-member"),
    ("truncated-run-reported-as-completed", "truncated"),
    ("unknown-event-dropped", "unknown-event"),
    ("unknown-outcome-stripped", "unknown-member"),
    ("unknown-part-in-message-list", "unknown-member"),
    ("unknown-property-stripped", "unknown-property"),
];

pub(crate) struct Fixture {
    name: String,
    pub(crate) events: Vec<Value>,
    pub(crate) is_rejected: bool,
    pub(crate) tolerated: Option<&'static str>,
}

pub(crate) fn fixtures() -> Option<Vec<Fixture>> {
    let Some(data) = std::env::var_os("COUNTERSIGN_TEST_DATA") else {
        skip("public test data", "COUNTERSIGN_TEST_DATA is not set");
        return None;
    };
    let files = fs::read_dir(Path::new(&data).join("agui/conformance")).unwrap();
    let paths = files.map(|entry| entry.unwrap().path());
    let read = paths.filter(|path| path.extension().is_some_and(|it| it == "json")).map(|path| {
        let fixture: Value = serde_json::from_slice(&fs::read(path).unwrap()).unwrap();
        let name = fixture["name"].as_str().unwrap().to_owned();
        Fixture {
            events: fixture["stream"].as_array().unwrap().clone(),
            is_rejected: fixture["expect"]["outcome"] == "failed",
            tolerated: TOLERATED.iter().find(|(known, _)| *known == name).map(|(_, rule)| *rule),
            name,
        }
    });
    Some(read.collect())
}

#[test]
fn a_rejected_fixture_breaks_one_rule_and_a_conformant_one_none() {
    let Some(fixtures) = fixtures() else { return };
    let mut failures = String::new();
    for fixture in &fixtures {
        let report = check(ndjson(&fixture.events));
        let errors = report.findings.iter().filter(|finding| finding.level == Level::Error);
        let mut broken = Vec::from_iter(errors.map(|finding| finding.rule));
        broken.dedup();
        // Some stop at their fault, and so are truncated too.
        let last = &fixture.events.last().unwrap()["type"];
        if fixture.is_rejected && last != "RUN_FINISHED" && last != "RUN_ERROR" {
            broken.retain(|rule| *rule != "truncated");
        }
        let is_right = if fixture.is_rejected {
            broken.len() == 1
        } else {
            broken == fixture.tolerated.as_slice()
        };
        if !is_right {
            failures += &format!("{}\n{report}\n", fixture.name);
        }
    }
    assert!(failures.is_empty(), "{failures}");
    let rejected = fixtures.iter().filter(|fixture| fixture.is_rejected).count();
    assert_eq!((fixtures.len(), rejected), (72, 20));
}

#[test]
fn the_generated_schema_agrees_with_the_checker() {
    let Some(fixtures) = fixtures() else { return };
    let validator = jsonschema::validator_for(&schema::<Event>()).unwrap();
    let shapes = [
        "missing-field",
        "malformed",
        "null-field",
        "retired-shape",
        "unknown-event",
        "unknown-property",
        "unknown-member",
    ];
    let generated = crate::random::every_event(&mut fastrand::Rng::with_seed(1));
    for event in fixtures.into_iter().flat_map(|fixture| fixture.events).chain(generated) {
        let is_misshapen =
            check(event.to_string()).findings.iter().any(|found| shapes.contains(&found.rule));
        assert_eq!(validator.is_valid(&event), !is_misshapen, "{event}");
    }
}
