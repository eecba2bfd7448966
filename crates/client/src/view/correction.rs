//! What the ledger says against a reply that claims a change.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A fact to show after a reply that seems to claim a change which no call bears out. The fact is
/// always true. Whether the reply claims anything is a guess, which leans to showing it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Correction {
    /// Which fact it is.
    #[serde(rename = "code")]
    pub kind: CorrectionKind,
    /// The fact in words, such as "No tool changed anything in this turn."
    pub message: String,
    /// The `number` of each call that was to change something, and did not succeed.
    pub calls: Vec<usize>,
}

/// The kinds of [`Correction`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum CorrectionKind {
    /// A model answered, and no tool started but those that only read.
    NothingChanged,
    /// The same for an agent, which showed no call of its own. It may have done work unseen.
    NothingChangedHere,
    /// Something may have changed, but a call that was to change something did not succeed.
    CallsFailed,
}

impl fmt::Display for Correction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.message.fmt(f)
    }
}
