//! The catalogue of rules.

mod exchange;
mod stream;
mod suite;

use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;

/// A requirement of AG-UI 1.0 that can be seen from outside.
#[derive(Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Rule {
    /// Its stable name, such as `left-open`.
    pub id: &'static str,
    /// How grave it is to break it.
    pub level: Level,
    /// What it is checked on.
    pub subject: Subject,
    /// What must hold.
    pub requirement: &'static str,
    /// What to do about a finding.
    pub fix: &'static str,
    /// The address of its place in the specification, or the path of one of Countersign's pages.
    pub spec: &'static str,
}

/// How grave a finding is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Level {
    /// A SHOULD is not followed, or something is likely but not certain to be a fault.
    Warning,
    /// A MUST is broken.
    Error,
}

/// What a [`Rule`] is checked on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Subject {
    /// Any stream of events.
    Stream,
    /// A stream whose request is known.
    Exchange,
    /// A live endpoint.
    Endpoint,
    /// A `Connection` or a `Model`.
    Adapter,
    /// The requests of a client.
    Client,
    /// A client with a driver, which shows what happens inside it.
    Driver,
    /// A list of known failures.
    Baseline,
}

impl Rule {
    /// Every rule, grouped by subject.
    pub fn all() -> impl Iterator<Item = &'static Self> {
        use {exchange as e, stream as s};
        [
            s::FRAMING,
            s::SHAPES,
            s::ORDER,
            s::MEANING,
            e::EXCHANGE,
            e::ENDPOINT,
            e::ADAPTER,
            e::CLIENT,
            suite::DRIVEN,
            suite::BASELINE,
        ]
        .into_iter()
        .flatten()
    }

    /// The rule with this id.
    pub fn find(id: &str) -> Option<&'static Self> {
        Self::all().find(|rule| rule.id == id)
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Warning => "warning",
            Self::Error => "error",
        })
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Stream => "any stream",
            Self::Exchange => "a stream with its request",
            Self::Endpoint => "a live endpoint",
            Self::Adapter => "an adapter",
            Self::Client => "a client",
            Self::Driver => "a client with a driver",
            Self::Baseline => "a baseline",
        })
    }
}

macro_rules! spec {
    ($page:literal) => {
        concat!("https://docs.ag-ui.com/spec/1.0/", $page)
    };
}
use spec;

/// Each entry is an id, a level, a page of the specification, the requirement and the fix.
macro_rules! rules {
    ($table:ident on $subject:ident: $($id:literal $level:ident $page:literal $requirement:literal $fix:literal;)*) => {
        pub(super) const $table: &[super::Rule] = &[$(super::Rule {
            id: $id,
            level: super::Level::$level,
            subject: super::Subject::$subject,
            requirement: $requirement,
            fix: $fix,
            spec: super::spec!($page),
        }),*];
    };
}
use rules;
