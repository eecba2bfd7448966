//! A report as SARIF 2.1.0.

use serde_json::{Value, json};

use crate::{Finding, Place, Report, Rule, Verdict};

pub(super) fn log(report: &Report) -> Value {
    let is_broken = |rule: &&Rule| report.findings.iter().any(|finding| finding.rule == rule.id);
    let rules = Rule::all().filter(is_broken).map(|rule| {
        let mut descriptor = json!({
            "id": rule.id,
            "shortDescription": message(rule.requirement),
            "help": message(rule.fix),
            "defaultConfiguration": { "level": rule.level },
        });
        if rule.spec.starts_with("https://") {
            descriptor["helpUri"] = rule.spec.into();
        }
        descriptor
    });
    let unexercised = report.checks.iter().filter(|check| check.verdict == Verdict::NotExercised);
    let note = |how: &str, name: &str, why: Option<&str>| {
        let text = format!("{how}: {name}: {}", why.unwrap_or_default());
        json!({ "level": "note", "message": message(&text) })
    };
    let unjudged = report.cases.iter().filter(|case| case.detail.is_some());
    let notes = unexercised
        .map(|check| note("Not exercised", &check.name, check.detail.as_deref()))
        .chain(unjudged.map(|case| note("Not judged", &case.name, case.detail.as_deref())));
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": {
                "name": "countersign",
                "version": env!("CARGO_PKG_VERSION"),
                "rules": Value::from_iter(rules),
            } },
            "invocations": [{
                "executionSuccessful": true,
                "toolExecutionNotifications": Value::from_iter(notes),
            }],
            "results": Value::from_iter(report.findings.iter().map(|found| result(report, found))),
        }],
    })
}

fn result(report: &Report, finding: &Finding) -> Value {
    let related = finding.earlier.iter().map(|earlier| {
        let mut location = location(report, finding, earlier);
        location["message"] = message("The earlier event that it conflicts with");
        location
    });
    let mut result = json!({
        "ruleId": finding.rule,
        "level": finding.level,
        "message": message(&format!("{}. {}", finding.message, finding.fix)),
        "locations": [location(report, finding, &finding.place)],
        "relatedLocations": Value::from_iter(related),
        "occurrenceCount": finding.repeats + 1,
        "properties": { "event": finding.place.event, "pointer": finding.pointer },
    });
    if finding.known {
        result["suppressions"] = json!([{ "kind": "external" }]);
    }
    result
}

fn location(report: &Report, finding: &Finding, place: &Place) -> Value {
    let artifact = finding.case.as_ref().unwrap_or(&report.subject);
    let mut physical = json!({ "artifactLocation": { "uri": uri(artifact) } });
    if finding.source != *artifact {
        // A reply's lines are not the lines of anything at the subject's address.
        let name = place
            .event
            .map_or(finding.source.clone(), |n| format!("{}, event {n}", finding.source));
        return json!({ "physicalLocation": physical, "logicalLocations": [{ "name": name }] });
    }
    if let Some(line) = place.line {
        physical["region"] = json!({ "startLine": line });
    }
    json!({ "physicalLocation": physical })
}

/// In SARIF, braces make placeholders and square brackets make links.
fn message(text: &str) -> Value {
    let text = text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]");
    json!({ "text": text.replace('{', "{{").replace('}', "}}") })
}

fn uri(subject: &str) -> String {
    if subject.starts_with("http://") || subject.starts_with("https://") {
        return subject.to_owned();
    }
    let path = subject.strip_prefix("./").unwrap_or(subject);
    let escaped = path.bytes().map(|byte| match byte {
        b'\\' if cfg!(windows) => "/".to_owned(),
        _ if byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte) => char::from(byte).into(),
        _ => format!("%{byte:02X}"),
    });
    let scheme = if path.starts_with('/') { "file://" } else { "" };
    scheme.to_owned() + &String::from_iter(escaped)
}
