//! How long a question may wait.

use std::time::Duration;

use serde::{Deserialize, Serialize};

/// How long a question may wait. As JSON, it is a number or `"never"`.
#[derive(Serialize, Deserialize, Debug, Clone, Copy, PartialEq, Eq)]
#[serde(rename_all = "lowercase", expecting = "write a number of milliseconds, or \"never\"")]
pub enum Expiry {
    /// As long as it takes.
    Never,
    /// This long, which must be more than 0.
    #[serde(untagged)]
    Milliseconds(u64),
}

impl Expiry {
    pub(crate) fn duration(self) -> Option<Duration> {
        let Self::Milliseconds(millis) = self else { return None };
        Some(Duration::from_millis(millis))
    }
}
