//! A report as JUnit XML.

use std::fmt::Write;

use super::case;
use crate::{Case, Finding, Level, Outcome, Report, Verdict};

struct Test {
    name: String,
    outcome: Outcome,
    body: String,
}

pub(super) fn render(report: &Report) -> String {
    let suite = |(name, cases): (Option<_>, Vec<_>)| {
        let tests = cases.into_iter().map(|case| of_case(report, case));
        (name.unwrap_or(report.subject.as_str()), Vec::from_iter(tests))
    };
    let mut suites = Vec::from_iter(case::grouped(&report.cases).into_iter().map(suite));
    let mut own = outside_cases(report);
    if own.is_empty() && suites.is_empty() {
        let name = "conforms to AG-UI 1.0".to_owned();
        own.push(Test { name, outcome: Outcome::Passed, body: String::new() });
    }
    if !own.is_empty() {
        suites.insert(0, (report.subject.as_str(), own));
    }

    let all = counts(suites.iter().flat_map(|(_, tests)| tests));
    let mut out = format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"countersign\" {all}>\n"
    );
    for (suite, tests) in &suites {
        let suite = escape(suite);
        let _ = writeln!(out, r#"  <testsuite name="{suite}" {}>"#, counts(tests.iter()));
        for Test { name, body, .. } in tests {
            let name = escape(name);
            let _ = writeln!(
                out,
                r#"    <testcase classname="{suite}" name="{name}">{body}</testcase>"#
            );
        }
        out += "  </testsuite>\n";
    }
    out + "</testsuites>\n"
}

/// A test for each check, and for each finding that is in no case.
fn outside_cases(report: &Report) -> Vec<Test> {
    let mut tests = Vec::new();
    for finding in report.findings.iter().filter(|finding| finding.case.is_none()) {
        let outcome = finding.outcome();
        let at = finding.place.line.or(finding.place.event).map(|at| format!(":{at}"));
        let name = format!("{} in {}{}", finding.rule, finding.source, at.unwrap_or_default());
        tests.push(Test { name, outcome, body: body(outcome, &[finding], None) });
    }
    for check in &report.checks {
        let (outcome, body) = match check.verdict {
            Verdict::Passed => (Outcome::Passed, String::new()),
            // Its findings stand for it, so that one which was allowed fails nothing.
            Verdict::Failed => continue,
            Verdict::NotExercised => {
                let why = check.detail.as_deref().unwrap_or_default();
                (Outcome::NotJudged, skipped("not exercised", why))
            }
        };
        tests.push(Test { name: check.name.clone(), outcome, body });
    }
    tests
}

fn of_case(report: &Report, case: &Case) -> Test {
    let findings = Vec::from_iter(report.findings_of(case));
    let body = body(case.outcome, &findings, case.detail.as_deref());
    Test { name: case.name.clone(), outcome: case.outcome, body }
}

fn body(outcome: Outcome, findings: &[&Finding], detail: Option<&str>) -> String {
    let details = Vec::from_iter(findings.iter().map(|finding| finding.render(false)));
    let details = escape(&details.join("\n\n"));
    let cause = findings.iter().find(|it| it.level == Level::Error && it.outcome() == outcome);
    let verdict = match (outcome, cause) {
        (Outcome::Failed, Some(Finding { rule, message, .. })) => {
            let message = escape(message);
            return format!(r#"<failure type="{rule}" message="{message}">{details}</failure>"#);
        }
        (Outcome::KnownFailure, Some(cause)) => skipped("known to fail", &cause.message),
        (Outcome::NotJudged, _) => skipped("not judged", detail.unwrap_or_default()),
        _ => String::new(),
    };
    if details.is_empty() {
        verdict
    } else {
        format!("{verdict}<system-out>{details}</system-out>")
    }
}

fn skipped(how: &str, why: &str) -> String {
    format!(r#"<skipped message="{how}: {}"/>"#, escape(why))
}

fn counts<'a>(tests: impl Iterator<Item = &'a Test> + Clone) -> String {
    let count = |outcome| tests.clone().filter(|test| test.outcome == outcome).count();
    let (all, failures) = (tests.clone().count(), count(Outcome::Failed));
    let skipped = count(Outcome::NotJudged) + count(Outcome::KnownFailure);
    format!(r#"tests="{all}" failures="{failures}" errors="0" skipped="{skipped}""#)
}

/// A report holds no character that XML forbids, so only markup is left to escape.
fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
