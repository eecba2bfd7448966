//! Every rule has something that breaks it, and a near twin that does not.

use std::collections::BTreeSet;

use countersign::protocol::event::{RunFinished, RunStarted};
use countersign::protocol::{Format, RunAgentInput};
use countersign_conformance::{Checker, Report, Rule};

use crate::{check, clients, endpoints, faulty_clients, rules};

#[derive(Default)]
pub(crate) struct Case {
    pub(crate) rule: &'static str,
    pub(crate) input: Option<RunAgentInput>,
    pub(crate) faulty: String,
    pub(crate) twin: String,
}

pub(crate) fn expand(text: &str) -> String {
    let start = r#"{"type":"RUN_STARTED","threadId":"t","runId":"r","protocolVersion":"1.0"}"#;
    let finish = r#"{"type":"RUN_FINISHED","threadId":"t","runId":"r"}"#;
    let line = |line: &str| {
        let (line, ending) = line.strip_suffix('␍').map_or((line, "\n"), |line| (line, "\r\n"));
        let start = line.strip_suffix("START").map(|before| format!("{before}{start}"));
        let finish = line.strip_suffix("FINISH").map(|before| format!("{before}{finish}"));
        start.or(finish).unwrap_or(line.to_owned()) + ending
    };
    text.split('\n').map(line).collect()
}

pub(crate) fn cases() -> Vec<Case> {
    let mut cases: Vec<Case> = Vec::new();
    for line in include_str!("twins.txt").lines().filter(|line| !line.is_empty()) {
        let (mark, text) = (&line[..1], line[1..].trim_start());
        match (mark, cases.last_mut()) {
            ("#", _) => {}
            ("=", _) => cases.push(Case { rule: text, ..Case::default() }),
            ("<", Some(case)) => case.input = Some(serde_json::from_str(text).unwrap()),
            ("-", Some(case)) => case.faulty += &expand(text),
            ("+", Some(case)) => case.twin += &expand(text),
            ("|", Some(case)) => {
                case.faulty += &expand(text);
                case.twin += &expand(text);
            }
            _ => panic!("{line}"),
        }
    }
    cases
}

impl Case {
    pub(crate) fn check(&self, stream: &str, read_size: usize) -> Report {
        let mut checker = Checker::new(self.rule);
        if let Some(input) = &self.input {
            checker = checker.input(input);
        }
        stream.as_bytes().chunks(read_size).for_each(|read| checker.push(read).unwrap());
        checker.finish().unwrap()
    }
}

#[test]
fn each_faulty_stream_breaks_its_rule_alone_and_its_twin_none() {
    let mut failures = String::new();
    for case in cases() {
        for (stream, expected) in [(&case.faulty, &[case.rule][..]), (&case.twin, &[])] {
            let report = case.check(stream, usize::MAX);
            if rules(&report) != expected {
                failures += &format!("expected {expected:?} in\n{stream}{report}\n");
            }
        }
    }
    assert!(failures.is_empty(), "{failures}");
}

#[test]
fn findings_do_not_depend_on_where_reads_split() {
    for case in cases() {
        for size in [1, 2, 7] {
            assert_eq!(case.check(&case.faulty, size), case.check(&case.faulty, usize::MAX));
        }
    }
}

#[test]
fn a_binary_frame_that_is_no_event_is_found() {
    let stream = |middle: &[u8]| {
        let mut bytes = Vec::new();
        let started = RunStarted::new("t", "r").protocol_version("1.0");
        Format::Protobuf.encode(&started.into(), &mut bytes);
        bytes.extend(middle);
        Format::Protobuf.encode(&RunFinished::new("t", "r").into(), &mut bytes);
        bytes
    };
    assert_eq!(rules(&check(stream(&[0, 0, 0, 2, 0x0a, 0x7f]))), ["not-protobuf"]);
    check(stream(&[])).assert_passed();
}

#[test]
fn every_rule_has_a_case_and_one_id() {
    let elsewhere = ["not-protobuf", "adapter-failed", "broken-by-cancellation", "baseline-stale"];
    let tested = (cases().into_iter().map(|case| case.rule))
        .chain(endpoints::FAULTS.iter().copied())
        .chain(clients::cases().into_iter().map(|case| case.rule))
        .chain(faulty_clients::FAULTS.iter().map(|fault| fault.rule))
        .chain(elsewhere);
    let ids = BTreeSet::from_iter(Rule::all().map(|rule| rule.id));
    assert_eq!(BTreeSet::from_iter(tested), ids);
    assert_eq!(ids.len(), Rule::all().count());
}
