//! The conformance crate, tested through its public API.

mod adapters;
mod baselines;
mod clients;
mod comparison;
mod endpoints;
mod faulty_clients;
mod fixtures;
mod generated;
mod late_clients;
mod mutations;
mod page;
mod peers;
#[path = "../../../protocol/tests/protocol/random.rs"]
mod random;
mod recordings;
mod reports;
mod scenarios;
#[path = "../../../protocol/tests/protocol/skip.rs"]
mod skip;
mod twins;
mod unobservable;

use std::path::{Path, PathBuf};

use countersign_conformance::{Checker, Report};
use serde_json::Value;

fn spec_path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../spec").join(name)
}

fn check(stream: impl AsRef<[u8]>) -> Report {
    let mut checker = Checker::new("stream");
    checker.push(stream.as_ref()).unwrap();
    checker.finish().unwrap()
}

fn rules(report: &Report) -> Vec<&'static str> {
    report.findings.iter().map(|finding| finding.rule).collect()
}

fn ndjson(events: &[Value]) -> String {
    events.iter().map(|event| format!("{event}\n")).collect()
}
