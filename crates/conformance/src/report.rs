//! The result of any check.

mod case;
mod html;
mod junit;
mod sarif;
mod text;

use std::collections::HashMap;
use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;

use crate::findings::Findings;
use crate::{Exchange, Finding, Level, Rule, visible};
pub(crate) use case::Skipped;
pub use case::{Case, Outcome};

/// What was found, and what was tried. It displays as plain text.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[must_use = "a report fails no test by itself; call `assert_passed` or `assert_clean`"]
#[non_exhaustive]
pub struct Report {
    /// What was checked.
    pub subject: String,
    /// How many events were read.
    pub events: u64,
    /// How many findings are errors.
    pub errors: usize,
    /// How many findings are warnings.
    pub warnings: usize,
    /// How many findings are known, and so count as neither.
    pub known: usize,
    /// The faults, in the order in which they were found.
    pub findings: Vec<Finding>,
    /// What was tried on a live peer. A recording has none.
    pub checks: Vec<Check>,
    /// The files or tests, if the report covers several.
    pub cases: Vec<Case>,
    #[serde(skip)]
    pub(crate) exchanges: Vec<Exchange>,
    /// What a check that was not exercised leaves open, should this become a case.
    #[serde(skip)]
    pub(crate) skipped: Skipped,
}

/// One thing that was tried on a live peer.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Check {
    /// What was tried.
    pub name: String,
    /// What came of it.
    pub verdict: Verdict,
    /// Why it failed, or was not exercised.
    pub detail: Option<String>,
}

/// What came of a [`Check`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Verdict {
    /// The peer did it, and did it right.
    Passed,
    /// The findings say what went wrong.
    Failed,
    /// The peer did not do what was needed to tell.
    NotExercised,
}

/// A way to write a [`Report`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ReportFormat {
    /// For a person, as a compiler would write it.
    Text,
    /// The same, with a terminal's colours.
    ColoredText,
    /// The report's own fields.
    Json,
    /// JUnit XML, in which each case is a test, and so is each finding that is in none.
    Junit,
    /// SARIF 2.1.0.
    Sarif,
    /// One page that works offline. It shows each [attached](Report::attach) exchange event by event.
    Html,
}

impl Report {
    pub(crate) fn new(subject: &str, events: u64, findings: Findings, checks: Vec<Check>) -> Self {
        let findings = findings.into_list();
        let mut report = Self { events, findings, checks, ..Self::of_cases(subject) };
        report.count();
        report
    }

    /// An empty report, to add cases to.
    pub fn of_cases(subject: &str) -> Self {
        Self {
            subject: countersign::safe_json(subject),
            events: 0,
            errors: 0,
            warnings: 0,
            known: 0,
            findings: Vec::new(),
            checks: Vec::new(),
            cases: Vec::new(),
            exchanges: Vec::new(),
            skipped: Skipped::All,
        }
    }

    /// Adds a report as one case, under a name that no other has. It does not pass if any of its
    /// checks was not exercised.
    pub fn add_case(&mut self, name: &str, report: Self) {
        let name = countersign::safe_json(name);
        let unexercised = report.checks.iter().find(|it| it.verdict == Verdict::NotExercised);
        let detail = unexercised
            .map(|it| format!("{}: {}", it.name, it.detail.as_deref().unwrap_or_default()));
        let mut case = Case { name, outcome: Outcome::Passed, detail, skipped: report.skipped };
        case.settle(report.findings.iter().map(Finding::outcome).max());
        let name = || Some(case.name.clone());
        self.findings.extend(report.findings.into_iter().map(|it| Finding { case: name(), ..it }));
        self.exchanges
            .extend(report.exchanges.into_iter().map(|it| Exchange { case: name(), ..it }));
        self.cases.push(case);
        self.events += report.events;
        self.errors += report.errors;
        self.warnings += report.warnings;
        self.known += report.known;
    }

    /// Keeps an exchange that was judged, for the HTML format to show.
    pub fn attach(&mut self, exchange: Exchange) {
        self.exchanges.push(exchange);
    }

    /// Adds a case that could not be judged, for this reason.
    pub fn add_unjudged(&mut self, name: &str, why: &str) {
        let (name, detail) = (countersign::safe_json(name), Some(visible::message(why)));
        self.cases.push(Case { name, outcome: Outcome::NotJudged, detail, skipped: Skipped::All });
    }

    /// The findings of one case.
    fn findings_of<'a>(&'a self, case: &'a Case) -> impl Iterator<Item = &'a Finding> {
        self.findings.iter().filter(|finding| finding.case.as_ref() == Some(&case.name))
    }

    /// Marks the findings that are known, as from a baseline. They stay, but fail nothing.
    pub fn mark_known(&mut self, mut is_known: impl FnMut(&Finding) -> bool) {
        self.findings.iter_mut().for_each(|finding| finding.known |= is_known(finding));
        self.count();
    }

    /// Drops the findings of this rule.
    pub fn allow(&mut self, rule: &Rule) {
        self.findings.retain(|finding| finding.rule != rule.id);
        self.count();
    }

    /// Makes the findings of this rule errors.
    pub fn deny(&mut self, rule: &Rule) {
        for finding in self.findings.iter_mut().filter(|finding| finding.rule == rule.id) {
            finding.level = Level::Error;
        }
        self.count();
    }

    /// Rewrites what the findings and checks quote from the peer, as to hide a credential that it repeated.
    pub fn redact(&mut self, hide: impl Fn(&str) -> String) {
        let details = self.checks.iter_mut().filter_map(|check| check.detail.as_mut());
        let details = details.chain(self.cases.iter_mut().filter_map(|case| case.detail.as_mut()));
        details.for_each(|text| *text = hide(text));
        self.findings.iter_mut().for_each(|finding| finding.redact(&hide));
    }

    /// Writes the report, with a line ending at its end.
    pub fn render(&self, format: ReportFormat) -> String {
        let json = |text: serde_json::Result<String>| text.expect("every key is a string") + "\n";
        match format {
            ReportFormat::Text => text::render(self, false),
            ReportFormat::ColoredText => text::render(self, true),
            ReportFormat::Json => json(serde_json::to_string_pretty(self)),
            ReportFormat::Html => html::render(self),
            ReportFormat::Junit => junit::render(self),
            ReportFormat::Sarif => json(serde_json::to_string_pretty(&sarif::log(self))),
        }
    }

    /// For a test of a real model, which may not do all that it is asked.
    ///
    /// # Panics
    /// There is an error. The panic shows the report.
    #[track_caller]
    pub fn assert_clean(&self) {
        assert!(self.errors == 0, "\n{self}");
    }

    /// For a test in which everything should happen.
    ///
    /// # Panics
    /// There is a finding of any level, or a check or case that did not pass. The panic shows the
    /// report.
    #[track_caller]
    pub fn assert_passed(&self) {
        let all_passed = self.checks.iter().all(|check| check.verdict == Verdict::Passed)
            && self.cases.iter().all(|case| case.outcome == Outcome::Passed);
        assert!(self.findings.is_empty() && all_passed, "\n{self}");
    }

    pub(crate) fn add_findings(&mut self, findings: impl IntoIterator<Item = Finding>) {
        self.findings.extend(findings);
        self.count();
    }

    fn count(&mut self) {
        self.errors = self.findings.iter().filter(|it| it.outcome() == Outcome::Failed).count();
        self.known = self.findings.iter().filter(|finding| finding.known).count();
        self.warnings = self.findings.len() - self.errors - self.known;
        let mut worst = HashMap::new();
        for finding in &self.findings {
            let outcome = worst.entry(finding.case.as_ref()).or_insert(Outcome::Passed);
            *outcome = finding.outcome().max(*outcome);
        }
        for case in &mut self.cases {
            case.settle(worst.get(&Some(&case.name)).copied());
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(ReportFormat::Text))
    }
}

impl Finding {
    fn redact(&mut self, hide: &impl Fn(&str) -> String) {
        let earlier = self.earlier.as_mut().and_then(|place| place.excerpt.as_mut());
        let (pointer, excerpt) = (self.pointer.as_mut(), self.place.excerpt.as_mut());
        for text in [Some(&mut self.message), pointer, excerpt, earlier].into_iter().flatten() {
            *text = hide(text);
        }
        self.elsewhere.iter_mut().for_each(|other| other.redact(hide));
    }

    /// Writes it as the text of a report does, with or without a terminal's colours.
    pub fn render(&self, colored: bool) -> String {
        text::diagnostic(self, colored)
    }
}

impl Check {
    /// It passed, unless it broke any rules.
    pub(crate) fn judged(name: &str, broken: &[&str]) -> Self {
        let verdict = if broken.is_empty() { Verdict::Passed } else { Verdict::Failed };
        let detail = (!broken.is_empty()).then(|| broken.join(", "));
        Self { name: name.to_owned(), verdict, detail }
    }

    pub(crate) fn not_exercised(name: &str, why: &str) -> Self {
        let detail = Some(visible::message(why));
        Self { name: name.to_owned(), verdict: Verdict::NotExercised, detail }
    }
}
