//! Protocol versions, and what to say about a peer's.

use std::{fmt, str::FromStr};

use crate::violation::{Fault, quoted};
use crate::warning::Notice;
use crate::{PROTOCOL_VERSION, Violation, Warning};

/// A version of AG-UI: `MAJOR.MINOR`, or `MAJOR.MINOR.PATCH` for the releases before 1.0.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Version(u64, u64, u64);

impl Version {
    const OURS: Self = Self(1, 0, 0);
    /// The last release in which a tool's result can only be a string.
    pub(crate) const BEFORE_RESULT_PARTS: Self = Self(0, 0, 59);
    /// The last release without subagents and `protocolVersion`.
    pub(crate) const BEFORE_SUBAGENTS: Self = Self(0, 0, 57);
    /// The last release without content parts and `parentRunId`.
    pub(crate) const BEFORE_PARTS: Self = Self(0, 0, 39);

    /// A declaration on the wire has exactly two parts.
    fn declared(text: &str) -> Option<Self> {
        text.parse().ok().filter(|_| text.split('.').count() == 2)
    }
}

impl FromStr for Version {
    type Err = Violation;

    fn from_str(text: &str) -> Result<Self, Violation> {
        let number = |part: &str| part.parse().ok().filter(|_| !part.starts_with('+'));
        let parts: Option<Vec<u64>> = text.split('.').map(number).collect();
        match parts.as_deref() {
            Some(&[major, minor]) => Ok(Self(major, minor, 0)),
            Some(&[major, minor, patch]) => Ok(Self(major, minor, patch)),
            _ => {
                let text = quoted(text);
                let message = format!("{text} is not a version; write one like 1.0 or 0.0.57");
                Err(Violation::new(Fault::Malformed, message))
            }
        }
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self(major, minor, 0) => write!(f, "{major}.{minor}"),
            Self(major, minor, patch) => write!(f, "{major}.{minor}.{patch}"),
        }
    }
}

/// The warning that a peer's `protocolVersion` deserves, if any.
pub(crate) fn judge(declared: &str) -> Option<Warning> {
    let (notice, problem) = match Version::declared(declared) {
        Some(version) if version <= Version::OURS => return None,
        Some(_) => (Notice::NewerVersion, "is newer than ours"),
        None => (Notice::UnreadableVersion, "is not MAJOR.MINOR"),
    };
    let message = format!(
        "the peer's protocol version {} {problem}; whatever AG-UI {PROTOCOL_VERSION} lacks will \
         be dropped, so upgrade this side to keep it",
        quoted(declared)
    );
    Some(Warning::new(notice, message).at("/protocolVersion"))
}

/// A producer cannot serve a later major version, and must serve every other.
pub(crate) fn check_major(declared: &str) -> Result<(), Violation> {
    match Version::declared(declared) {
        Some(version) if version.0 > Version::OURS.0 => {
            let message = format!(
                "the input is written in AG-UI {version}, and this agent speaks \
                 {PROTOCOL_VERSION}; send an input of that major version"
            );
            Err(Violation::new(Fault::UnsupportedVersion, message).at("/protocolVersion"))
        }
        _ => Ok(()),
    }
}
