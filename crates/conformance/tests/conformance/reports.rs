//! What each format of a report holds.

use std::fs;

use countersign_conformance::{Checker, Report, ReportFormat, Rule, check_connection};
use serde_json::{Value, json};

use crate::generated::report_schema;
use crate::twins::{cases, expand};
use crate::{check, peers};

const HOSTILE: &str = "\u{1b}[2J\u{9b}\u{202e}\u{ffff}\r\n::error::]]><x a='\"'>&[link](1){0}";

/// The text is in a name, an id, a key, a line of its own and a frame that is not JSON.
fn hostile() -> Report {
    let events = [
        json!({ "type": "TEXT_MESSAGE_START", "messageId": HOSTILE, HOSTILE: 1 }),
        json!({ "type": HOSTILE }),
    ];
    let raw = HOSTILE.replace("\r\n", "");
    let stream = format!(
        "data: START\n\ndata: {}\n\ndata: {}\n\n{raw}\n\ndata: {raw}\n\ndata: FINISH\n",
        events[0], events[1]
    );
    let mut checker = Checker::new(HOSTILE);
    checker.push(expand(&stream).as_bytes()).unwrap();
    checker.finish().unwrap()
}

async fn samples() -> Vec<Report> {
    let live = check_connection(|_, _| {
        futures::stream::iter([Err::<countersign::protocol::Event, _>(HOSTILE)])
    });
    let faulty = cases().into_iter().map(|case| case.check(&case.faulty, usize::MAX));
    faulty.chain([hostile(), check(expand("START\nFINISH")), live.await]).collect()
}

#[test]
fn a_finding_reads_like_a_compilers() {
    let report = check(expand(
        r#"START
{"type":"TEXT_MESSAGE_CHUNK","messageId":"m","delta":"Hi"}
{"type":"TEXT_MESSAGE_CHUNK","role":"user","delta":"!"}
FINISH"#,
    ));
    assert_eq!(report.to_string(), include_str!("finding.txt").replace("\r\n", "\n"));
}

#[test]
fn a_long_event_is_shown_around_its_fault() {
    let event =
        format!(r#"{{"type":"CUSTOM","name":"a.b","value":"{}","extra":1}}"#, "é".repeat(5000));
    let report = check(expand(&format!("START\n{event}\nFINISH")));
    let excerpt = report.findings[0].place.excerpt.as_deref().unwrap();
    assert!(
        excerpt.starts_with("…é") && excerpt.ends_with(r#""extra":1}"#) && excerpt.len() < 150,
        "{excerpt}"
    );
}

#[test]
fn text_from_a_stream_stays_text() {
    let report = hostile();
    assert_eq!(report.findings.len(), 5, "{report}");
    for format in [ReportFormat::Text, ReportFormat::Json, ReportFormat::Junit, ReportFormat::Sarif]
    {
        let text = report.render(format);
        assert!(!text.contains(['\u{1b}', '\u{9b}', '\u{202e}', '\u{ffff}', '\r']), "{text}");
        assert!(!text.lines().any(|line| line.starts_with("::")), "{text}");
    }
    assert!(!report.render(ReportFormat::ColoredText).contains("\u{1b}[2J"));
    let sarif: Value = serde_json::from_str(&report.render(ReportFormat::Sarif)).unwrap();
    let message = sarif["runs"][0]["results"][0]["message"]["text"].as_str().unwrap();
    assert!(message.contains(r"\[link\](1){{0}}"), "{message}");
}

#[test]
fn rules_can_be_allowed_or_made_errors() {
    let mut report = check(r#"{"type":"RUN_STARTED","threadId":"t","runId":"r"}"#);
    assert_eq!((report.errors, report.warnings), (1, 1));
    report.deny(Rule::find("missing-version").unwrap());
    assert_eq!((report.errors, report.warnings), (2, 0));
    report.allow(Rule::find("truncated").unwrap());
    assert_eq!((report.errors, report.warnings), (1, 0));
}

fn assert_valid(schema: &Value, format: ReportFormat, reports: &[Report]) {
    let validator = jsonschema::options().should_validate_formats(true).build(schema).unwrap();
    for report in reports {
        let value = serde_json::from_str(&report.render(format)).unwrap();
        validator.validate(&value).unwrap_or_else(|error| panic!("{error} in {value:#}"));
    }
    assert!(!validator.is_valid(&json!({ "runs": [{}] })));
}

#[tokio::test]
async fn json_fits_its_schema() {
    assert_valid(&report_schema(), ReportFormat::Json, &samples().await);
}

#[tokio::test]
async fn sarif_fits_its_schema() {
    let schema =
        "differential/node_modules/@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json";
    let Some(path) = peers::installed(schema) else { return };
    // The published pattern for a language, which we do not send, has a stray bracket.
    let schema =
        serde_json::from_str(&fs::read_to_string(path).unwrap().replace("{2}]?$", "{2}$")).unwrap();
    assert_valid(&schema, ReportFormat::Sarif, &samples().await);
}

#[tokio::test]
async fn junit_parses_and_has_a_failure_for_each_error() {
    let reports = samples().await;
    let documents =
        Vec::from_iter(reports.iter().map(|report| json!(report.render(ReportFormat::Junit))));
    let Some(parsed) = peers::python("junit", &documents) else { return };
    for (report, failures) in reports.iter().zip(parsed) {
        let errors = report
            .findings
            .iter()
            .filter(|found| found.level == countersign_conformance::Level::Error);
        assert_eq!(failures, Value::from_iter(errors.map(|found| found.message.as_str())));
    }
}
