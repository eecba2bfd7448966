//! The named cases of a report that covers many files or tests.

use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;

/// One file or test among several. Its findings are in the report, under its name.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Case {
    /// Its name. What stands before the last `/` is its suite or folder.
    pub name: String,
    /// What came of it.
    pub outcome: Outcome,
    /// Why it was not judged, in whole or in part.
    pub detail: Option<String>,
    #[serde(skip)]
    pub(super) skipped: Skipped,
}

/// What was not judged, of a case that was not judged in whole.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Skipped {
    All,
    /// Each is a step or a request, and may go on with a pointer.
    Places(Vec<String>),
}

/// What came of a [`Case`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Outcome {
    /// All of it was judged, and it has no error.
    Passed,
    /// It has no error, but some or all of it could not be judged.
    NotJudged,
    /// It has errors, and all are known.
    KnownFailure,
    /// It has an error that is not known.
    Failed,
}

impl Case {
    /// `worst` is the worst that any of its findings makes of it.
    pub(super) fn settle(&mut self, worst: Option<Outcome>) {
        let best = if self.detail.is_some() { Outcome::NotJudged } else { Outcome::Passed };
        self.outcome = best.max(worst.unwrap_or(best));
    }

    /// Whether nothing can be said of this place, which is written as in a baseline.
    pub(crate) fn skips(&self, place: &str) -> bool {
        let is_within = |whole: &String| {
            let rest = place.strip_prefix(whole);
            rest.is_some_and(|rest| rest.is_empty() || rest.starts_with([' ', '/']))
        };
        match &self.skipped {
            _ if self.detail.is_none() => false,
            Skipped::All => true,
            Skipped::Places(places) => places.iter().any(is_within),
        }
    }

    /// Its suite or folder, if it has one.
    pub(super) fn group(&self) -> Option<&str> {
        self.name.rsplit_once('/').map(|(group, _)| group).filter(|group| !group.is_empty())
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Passed => "passed",
            Self::NotJudged => "not judged",
            Self::KnownFailure => "known to fail",
            Self::Failed => "failed",
        })
    }
}

/// The cases of each group, in the order in which the groups first appear.
pub(super) fn grouped(cases: &[Case]) -> Vec<(Option<&str>, Vec<&Case>)> {
    let mut groups: Vec<(_, Vec<_>)> = Vec::new();
    for case in cases {
        match groups.iter_mut().rfind(|(name, _)| *name == case.group()) {
            Some((_, members)) => members.push(case),
            None => groups.push((case.group(), vec![case])),
        }
    }
    groups
}

/// Such as "3 passed, 1 failed".
pub(super) fn tally<'a>(cases: impl IntoIterator<Item = &'a Case>) -> String {
    use Outcome::{Failed, KnownFailure, NotJudged, Passed};
    let outcomes = Vec::from_iter(cases.into_iter().map(|case| case.outcome));
    let counts = [Passed, Failed, KnownFailure, NotJudged].into_iter().filter_map(|outcome| {
        let count = outcomes.iter().filter(|it| **it == outcome).count();
        (count > 0).then(|| format!("{count} {outcome}"))
    });
    Vec::from_iter(counts).join(", ")
}
