//! A report for a person.

use std::collections::BTreeSet;
use std::fmt::Write;

use unicode_width::UnicodeWidthStr;

use super::case;
use crate::{Finding, Level, Outcome, Place, Report, Verdict};

const BOLD: &str = "1";
const RED: &str = "1;31";
const YELLOW: &str = "1;33";
const BLUE: &str = "1;34";

pub(super) fn render(report: &Report, colored: bool) -> String {
    let mut out = String::new();
    for finding in report.findings.iter().filter(|finding| !finding.known) {
        let _ = write!(out, "{}\n\n", diagnostic(finding, colored));
    }
    for check in &report.checks {
        let verdict = match check.verdict {
            Verdict::Passed => "passed",
            Verdict::Failed => "FAILED",
            Verdict::NotExercised => "not exercised",
        };
        let detail = check.detail.as_ref().map(|detail| format!(": {detail}")).unwrap_or_default();
        let _ = writeln!(out, "{verdict:<14} {}{detail}", check.name);
    }
    if !report.checks.is_empty() {
        out.push('\n');
    }
    out + &cases(report) + &summary(report) + "\n"
}

/// A line for each case that did not pass, and for each group if there are several.
fn cases(report: &Report) -> String {
    let mut out = String::new();
    for case in report.cases.iter().filter(|case| case.outcome != Outcome::Passed) {
        let causes = report.findings_of(case).filter(|it| it.outcome() == case.outcome);
        let rules = Vec::from_iter(BTreeSet::from_iter(causes.map(|finding| finding.rule)));
        let (outcome, why) = match case.outcome {
            Outcome::Failed => ("FAILED".to_owned(), rules.join(", ")),
            Outcome::KnownFailure => (case.outcome.to_string(), rules.join(", ")),
            other => (other.to_string(), case.detail.clone().unwrap_or_default()),
        };
        let _ = writeln!(out, "{outcome:<14} {}: {why}", case.name);
    }
    if !out.is_empty() {
        out.push('\n');
    }
    let groups = case::grouped(&report.cases);
    if groups.len() > 1 {
        for (name, cases) in groups {
            let _ = writeln!(out, "{}: {}", name.unwrap_or("others"), case::tally(cases));
        }
        out.push('\n');
    }
    out
}

fn summary(report: &Report) -> String {
    let count = |n: u64, noun: &str| format!("{n} {noun}{}", if n == 1 { "" } else { "s" });
    let mut parts =
        vec![count(report.errors as u64, "error"), count(report.warnings as u64, "warning")];
    if report.known > 0 {
        parts.push(count(report.known as u64, "known finding"));
    }
    let unexercised = report.checks.iter().filter(|check| check.verdict == Verdict::NotExercised);
    match unexercised.count() {
        0 => {}
        n => parts.push(count(n as u64, "check") + " not exercised"),
    }
    let cases =
        if report.cases.is_empty() { String::new() } else { case::tally(&report.cases) + "; " };
    format!("{}: {cases}{} in {}", report.subject, parts.join(", "), count(report.events, "event"))
}

pub(super) fn diagnostic(finding: &Finding, colored: bool) -> String {
    let paint = |style: &str, text: &str| {
        if colored { format!("\x1b[{style}m{text}\x1b[0m") } else { text.to_owned() }
    };
    let Finding { rule, level, message, source, place, earlier, .. } = finding;
    let accent = if *level == Level::Error { RED } else { YELLOW };
    let number = |place: &Place| place.line.map(|line| line.to_string()).unwrap_or_default();
    let margin =
        " ".repeat(number(place).len().max(earlier.as_ref().map_or(1, |it| number(it).len())));
    let bar = format!("{margin} {}", paint(BLUE, "|"));
    let at_line = place.line.map(|line| format!(":{line}")).unwrap_or_default();
    let case = finding.case.as_ref().filter(|case| *case != source);
    let case = case.map(|case| format!("{case}, ")).unwrap_or_default();
    let mut lines = vec![
        paint(accent, &format!("{level}[{rule}]")) + &paint(BOLD, &format!(": {message}")),
        format!("{margin}{} {case}{source}{at_line}", paint(BLUE, "-->")),
    ];

    let mut notes = Vec::new();
    let pointer = finding.pointer.as_deref().filter(|pointer| !pointer.is_empty());
    let label = [name(place), pointer.map(|pointer| format!("at {pointer}"))];
    let label = Vec::from_iter(label.into_iter().flatten()).join(", ");
    let earlier =
        earlier.iter().map(|it| (it, format!("see {}", name(it).unwrap_or_default()), "-", BLUE));
    for (place, label, mark, style) in earlier.chain([(place, label, "^", accent)]) {
        match (&place.excerpt, place.line) {
            (Some(text), _) => {
                // Redaction may have changed the text since the span was taken.
                let (before, marked) = (text.get(..place.span.start), text.get(place.span.clone()));
                let (before, marked) = before.zip(marked).unwrap_or(("", text));
                let marks = format!("{} {label}", mark.repeat(marked.width().max(1)));
                let gutter = format!("{:>width$} |", number(place), width = margin.len());
                lines.extend([
                    bar.clone(),
                    format!("{} {text}", paint(BLUE, &gutter)),
                    format!(
                        "{bar} {}{}",
                        " ".repeat(before.width()),
                        paint(style, marks.trim_end())
                    ),
                ]);
            }
            _ if label.is_empty() => {}
            (None, Some(line)) => notes.push(("note", format!("{label}, on line {line}"))),
            (None, None) => notes.push(("note", label)),
        }
    }
    notes.extend(repeats(finding).map(|note| ("note", note)));
    notes.extend([("help", finding.fix.to_owned()), ("spec", finding.spec.to_owned())]);
    lines.push(bar);
    let sign = paint(BLUE, "=");
    lines.extend(
        notes.iter().map(|(kind, text)| format!("{margin} {sign} {}: {text}", paint(BOLD, kind))),
    );
    lines.join("\n")
}

fn name(place: &Place) -> Option<String> {
    let event = place.event?;
    Some(match place.event_type {
        Some(name) => format!("event {event} ({name})"),
        None => format!("event {event}"),
    })
}

fn repeats(finding: &Finding) -> Option<String> {
    let count = match finding.repeats {
        0 => return None,
        1 => "once more".to_owned(),
        n => format!("{n} more times"),
    };
    let unit = if finding.place.line.is_some() { "line" } else { "event" };
    let places = finding.repeated_at.iter().filter_map(|place| place.line.or(place.event));
    let places = Vec::from_iter(places.map(|number| number.to_string()));
    let rest = if finding.repeats > places.len() as u64 { ", …" } else { "" };
    Some(match places.len() {
        0 => format!("found {count}"),
        1 => format!("found {count}, at {unit} {}{rest}", places[0]),
        _ => format!("found {count}, at {unit}s {}{rest}", places.join(", ")),
    })
}
