//! A report as JUnit XML.

use std::fmt::Write;

use super::text;
use crate::{Level, Report, Verdict};

pub(super) fn render(report: &Report) -> String {
    let mut cases = Vec::new();
    for finding in &report.findings {
        let (rule, message) = (finding.rule, escape(&finding.message));
        let details = escape(&text::plain(finding));
        let body = match finding.level {
            Level::Error => {
                format!(r#"<failure type="{rule}" message="{message}">{details}</failure>"#)
            }
            Level::Warning => format!("<system-out>{details}</system-out>"),
        };
        let at = finding.place.line.or(finding.place.event).map(|at| format!(":{at}"));
        cases.push((format!("{rule} in {}{}", finding.source, at.unwrap_or_default()), body));
    }
    let mut skipped = 0;
    for check in &report.checks {
        let body = match check.verdict {
            Verdict::Passed => String::new(),
            // Its findings stand for it, so that one which was allowed fails nothing.
            Verdict::Failed => continue,
            Verdict::NotExercised => {
                skipped += 1;
                let why = escape(check.detail.as_deref().unwrap_or_default());
                format!(r#"<skipped message="not exercised: {why}"/>"#)
            }
        };
        cases.push((check.name.clone(), body));
    }
    if cases.is_empty() {
        cases.push(("conforms to AG-UI 1.0".to_owned(), String::new()));
    }

    let (subject, tests, failures) = (escape(&report.subject), cases.len(), report.errors);
    let counts = format!(r#"tests="{tests}" failures="{failures}" errors="0" skipped="{skipped}""#);
    let mut out = format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"countersign\" {counts}>\n  \
         <testsuite name=\"{subject}\" {counts}>\n"
    );
    for (name, body) in cases {
        let name = escape(&name);
        let _ =
            writeln!(out, r#"    <testcase classname="{subject}" name="{name}">{body}</testcase>"#);
    }
    out + "  </testsuite>\n</testsuites>\n"
}

/// A report holds no character that XML forbids, so only markup is left to escape.
fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
