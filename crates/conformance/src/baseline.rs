//! Failures that are known, so that only a change fails a build.

use std::collections::BTreeMap;

use countersign::BoxError;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::findings::{Breach, Findings};
use crate::probe::source_of_reply;
use crate::{Finding, Level, Report, Verdict};

/// The errors that a [`Report`] is known to have, each by its case, rule and place, and by what
/// a client did there.
///
/// ```
/// use countersign_conformance::{Baseline, Checker};
///
/// let mut checker = Checker::new("run.ndjson");
/// checker.push(br#"{"type": "RUN_STARTED", "threadId": "t", "runId": "r"}"#)?;
/// let mut report = checker.finish()?;
///
/// let mut baseline = Baseline::default();
/// baseline.update(&report, |_| false);
/// baseline.apply(&mut report, |_| false);
/// assert_eq!((report.errors, report.known), (0, 1));
/// # Ok::<(), countersign_conformance::CheckError>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Baseline(Vec<Entry>);

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with a `case`, a `rule` and a `place`")]
struct Entry {
    case: String,
    rule: String,
    #[serde(default)]
    place: String,
    /// What a client did in the place of what was expected.
    #[serde(default, skip_serializing_if = "Value::is_null")]
    seen: Value,
    /// How often it happens, if more than once.
    #[serde(skip_serializing_if = "Option::is_none")]
    count: Option<u64>,
    /// The person's own words.
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<String>,
}

/// A case, a rule, a place, and the JSON of what was seen.
type Key = (String, String, String, String);

impl Baseline {
    /// Reads what [`to_json`](Self::to_json) wrote.
    ///
    /// # Errors
    /// It is not a list of entries.
    pub fn from_json(text: &str) -> Result<Self, BoxError> {
        Ok(Self(serde_json::from_str(text)?))
    }

    /// A JSON list, with one entry on each line.
    pub fn to_json(&self) -> String {
        let line = |entry| serde_json::to_string(entry).expect("every key is a string");
        let lines = Vec::from_iter(self.0.iter().map(|entry| format!("\n  {}", line(entry))));
        format!("[{}\n]\n", lines.join(","))
    }

    /// Makes the report's errors the entries. Notes stay, and so do the entries of what
    /// was left out of this run or not judged.
    pub fn update(&mut self, report: &Report, is_left_out: impl Fn(&str) -> bool) {
        let found = errors(report);
        let (mut entries, old): (Vec<_>, Vec<_>) = self.0.drain(..).partition(|entry| {
            !found.contains_key(&entry.key())
                && (is_left_out(&entry.case) || is_unjudged(report, &entry.case, &entry.place))
        });
        for (key, count) in found {
            let note = old.iter().find(|entry| entry.key() == key).and_then(|it| it.note.clone());
            let (case, rule, place, seen) = key;
            let (seen, count) = (seen.parse().unwrap_or_default(), (count > 1).then_some(count));
            entries.push(Entry { case, rule, place, seen, count, note });
        }
        entries.sort_by_key(Entry::key);
        self.0 = entries;
    }

    /// Marks the errors that are listed as known. An entry whose error is gone, or has become rarer,
    /// is an error itself, unless it was left out of this run or not judged.
    pub fn apply(&self, report: &mut Report, is_left_out: impl Fn(&str) -> bool) {
        let found = errors(report);
        let mut listed = BTreeMap::new();
        for entry in self.0.iter().filter(|entry| !is_left_out(&entry.case)) {
            let count: &mut u64 = listed.entry(entry.key()).or_default();
            *count = count.saturating_add(entry.count.unwrap_or(1));
        }
        // An error may be known in one request and new in another.
        report.findings = report.findings.iter().flat_map(Finding::unfolded).collect();
        let places = Places::of(report);
        report.mark_known(|finding| {
            let key = places.key(finding);
            finding.level == Level::Error && listed.get(&key) >= found.get(&key)
        });

        let mut stale = Findings::default();
        for (key @ (case, rule, place, seen), listed) in &listed {
            let how = match found.get(key) {
                None if is_unjudged(report, case, place) => continue,
                None => "is no longer found".to_owned(),
                Some(count) if count < listed => format!("is down from {listed} times to {count}"),
                Some(_) => continue,
            };
            let at = if place.is_empty() { String::new() } else { format!(" at {place}") };
            let with = if seen == "null" { String::new() } else { format!(", with {seen:.200},") };
            let message = format!("in {case}, {rule}{at}{with} {how}");
            stale.add_whole("the baseline", &Breach::new("baseline-stale", message));
        }
        report.add_findings(stale.into_list());
    }
}

impl Entry {
    fn key(&self) -> Key {
        (self.case.clone(), self.rule.clone(), self.place.clone(), self.seen.to_string())
    }
}

/// Whether this place in a case, or the check of a live peer that the case names, came to no verdict.
fn is_unjudged(report: &Report, case: &str, place: &str) -> bool {
    let mut cases = report.cases.iter().filter(|it| it.skips(place));
    let mut checks = report.checks.iter().filter(|it| it.verdict == Verdict::NotExercised);
    cases.any(|it| portable(&it.name) == case)
        || checks.any(|it| it.name == case || source_of_reply(&it.name) == case)
}

/// How often each error was found.
fn errors(report: &Report) -> BTreeMap<Key, u64> {
    let (places, mut counts) = (Places::of(report), BTreeMap::new());
    let errors = report.findings.iter().filter(|finding| finding.level == Level::Error);
    for finding in errors.flat_map(Finding::unfolded) {
        let count = counts.entry(places.key(&finding)).or_default();
        *count = if places.is_live { 1 } else { *count + 1 + finding.repeats };
    }
    counts
}

/// How the findings of one report are named.
struct Places {
    subject: String,
    /// A live peer's address, and how many events it sends, differ from one run to the next.
    is_live: bool,
}

impl Places {
    fn of(report: &Report) -> Self {
        Self { subject: report.subject.clone(), is_live: !report.checks.is_empty() }
    }

    fn key(&self, finding: &Finding) -> Key {
        let Finding { source, place, pointer, .. } = finding;
        let whole = if self.is_live { source } else { &self.subject };
        let case = finding.case.as_ref().unwrap_or(whole);
        let event = match self.is_live {
            true => place.event_type.map(str::to_owned),
            false => (place.event.map(|event| format!("event {event}")))
                .or(place.line.map(|line| format!("line {line}"))),
        };
        let parts = [Some(source.clone()).filter(|source| source != case), event, pointer.clone()];
        let parts = Vec::from_iter(parts.into_iter().flatten().filter(|part| !part.is_empty()));
        (portable(case), finding.rule.to_owned(), parts.join(" "), finding.seen.to_string())
    }
}

/// One baseline serves every system, however a file was named on the command line.
fn portable(case: &str) -> String {
    let case = if cfg!(windows) { case.replace('\\', "/") } else { case.to_owned() };
    case.trim_start_matches("./").to_owned()
}
