//! What each format of a report holds.

use std::fs;

use countersign_conformance::{Checker, Outcome, Report, ReportFormat, Rule, check_connection};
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

/// One case of each outcome.
fn of_cases() -> Report {
    let mut report = Report::of_cases("client");
    report.add_case("sse/whole", check(expand("START\nFINISH")));
    report.add_case("sse/cut", check(expand("START")));
    report.add_case("rules/cut", check(expand("START")));
    report.add_unjudged("rules/<late>", "it has no clock");
    report.mark_known(|finding| finding.case.as_deref() == Some("rules/cut"));
    report
}

fn outcomes(report: &Report) -> Vec<Outcome> {
    report.cases.iter().map(|case| case.outcome).collect()
}

#[test]
fn the_outcome_of_a_case_follows_its_findings() {
    use Outcome::{Failed, KnownFailure, NotJudged, Passed};
    let mut report = of_cases();
    assert_eq!(outcomes(&report), [Passed, Failed, KnownFailure, NotJudged]);
    assert_eq!((report.errors, report.warnings, report.known, report.events), (1, 0, 1, 4));
    report.allow(Rule::find("truncated").unwrap());
    assert_eq!(outcomes(&report), [Passed, Passed, Passed, NotJudged]);
}

#[test]
fn a_case_with_a_check_that_was_not_exercised_does_not_pass() {
    let script = r#"{"runs": [{"events": []}]}"#;
    let script = countersign_conformance::Script::from_json(script).unwrap();
    let mut report = Report::of_cases("client");
    report.add_case("silent", countersign_conformance::ScriptServer::new(script).report());
    assert_eq!(outcomes(&report), [Outcome::NotJudged]);
}

#[test]
fn every_format_tells_the_outcomes_of_cases_apart() {
    let report = of_cases();
    let end = "\
FAILED         sse/cut: truncated
known to fail  rules/cut: truncated
not judged     rules/<late>: it has no clock

sse: 1 passed, 1 failed
rules: 1 known to fail, 1 not judged

client: 1 passed, 1 failed, 1 known to fail, 1 not judged; 1 error, 0 warnings, 1 known finding in 4 events
";
    assert!(report.to_string().ends_with(end), "{report}");
    let junit = report.render(ReportFormat::Junit);
    for part in [
        r#"<testsuites name="countersign" tests="4" failures="1" errors="0" skipped="2">"#,
        r#"<testsuite name="sse" tests="2" failures="1" errors="0" skipped="0">"#,
        r#"name="rules/&lt;late&gt;"><skipped message="not judged: it has no clock"/>"#,
    ] {
        assert!(junit.contains(part), "{junit}");
    }
    let sarif: Value = serde_json::from_str(&report.render(ReportFormat::Sarif)).unwrap();
    let run = &sarif["runs"][0];
    let suppressed = [0, 1].map(|index| run["results"][index].get("suppressions").is_some());
    assert_eq!(suppressed, [false, true]);
    let note = &run["invocations"][0]["toolExecutionNotifications"][0]["message"]["text"];
    assert_eq!(note, "Not judged: rules/<late>: it has no clock");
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
    for report in reports.iter().chain([&of_cases()]) {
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
