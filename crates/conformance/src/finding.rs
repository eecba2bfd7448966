//! One fault, and where it is.

use std::ops::Range;

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use crate::{Level, Outcome, excerpt};

/// A broken [`Rule`](crate::Rule). Its text is on one line, with control characters escaped.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Finding {
    /// The rule's id.
    pub rule: &'static str,
    /// How grave it is.
    pub level: Level,
    /// Whether a baseline lists it, so that it fails nothing.
    pub known: bool,
    /// The case that it was found in, if the report has cases.
    pub case: Option<String>,
    /// What is wrong.
    pub message: String,
    /// The file, or the request that was answered or judged.
    pub source: String,
    /// Where it is.
    #[serde(flatten)]
    pub place: Place,
    /// The JSON Pointer to the fault, within the event or request.
    pub pointer: Option<String>,
    /// The earlier event that this one conflicts with.
    pub earlier: Option<Place>,
    /// How many more times it happened. Past the limit on findings, a rule's last counts the rest.
    pub repeats: u64,
    /// The first ten of those places in the same source.
    pub repeated_at: Vec<Place>,
    /// What to do about it.
    pub fix: &'static str,
    /// The address of the rule's place in the specification.
    pub spec: &'static str,
    /// What stood in the place of what was expected, by which a baseline tells faults apart.
    #[serde(skip)]
    pub(crate) seen: Value,
    /// Those of its repeats that are in other sources.
    #[serde(skip)]
    pub(crate) elsewhere: Vec<Finding>,
}

/// A place in a stream.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Place {
    /// The line, from 1, if the stream has lines.
    pub line: Option<u64>,
    /// Which event of the stream it is, from 1.
    pub event: Option<u64>,
    /// The event's type.
    pub event_type: Option<&'static str>,
    /// The text around the fault.
    pub excerpt: Option<String>,
    /// The fault within the excerpt.
    #[serde(skip)]
    pub(crate) span: Range<usize>,
}

impl Finding {
    /// Counts a finding of another source as its repeat.
    pub(crate) fn fold(&mut self, other: &Self) {
        self.repeats += 1 + other.repeats;
        self.elsewhere.extend(other.unfolded());
    }

    /// Itself, and each finding that was folded into it.
    pub(crate) fn unfolded(&self) -> Vec<Self> {
        let mut first = self.clone();
        let others = std::mem::take(&mut first.elsewhere);
        first.repeats -= others.iter().map(|other| 1 + other.repeats).sum::<u64>();
        let like_first =
            |other| Self { level: self.level, known: self.known, case: self.case.clone(), ..other };
        std::iter::once(first).chain(others.into_iter().map(like_first)).collect()
    }

    /// What it makes of a case that has no other finding.
    pub(crate) fn outcome(&self) -> Outcome {
        match (self.level, self.known) {
            (Level::Warning, _) => Outcome::Passed,
            (Level::Error, true) => Outcome::KnownFailure,
            (Level::Error, false) => Outcome::Failed,
        }
    }
}

impl Place {
    /// Zero stands for no line or no event.
    pub(crate) fn new(line: u64, event: u64) -> Self {
        let known = |number| Some(number).filter(|number| *number > 0);
        Self { line: known(line), event: known(event), ..Self::default() }
    }

    pub(crate) fn showing(self, text: &[u8], pointer: Option<&str>) -> Self {
        let (excerpt, span) = excerpt::around(text, pointer.unwrap_or_default());
        Self { excerpt: Some(excerpt).filter(|shown| !shown.is_empty()), span, ..self }
    }
}
