//! How a server is doing.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// One server of [`Servers`](crate::Servers), as a list of them would show it. It holds no
/// credential.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct ServerStatus {
    /// Its name, as rules write it before a tool's.
    pub name: String,
    /// Its program and folder, or its URL's origin. `None` if its entry cannot be read.
    pub target: Option<String>,
    /// How it is doing.
    #[serde(flatten)]
    pub state: ServerState,
}

/// How a server is doing.
///
/// A `problem` may quote several lines that the server wrote. Escape it before it reaches a
/// terminal or a page.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "state", rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ServerState {
    /// It is connecting, or waits for the servers that start with it.
    Starting,
    /// Its tools are offered.
    Ready {
        /// How many, without those that are turned off or invalid.
        tools: usize,
    },
    /// It ended, or could not be reached again. Its tools are still offered, and the next call
    /// starts it again.
    Stopped {
        /// What happened, worded to follow the server's name.
        problem: String,
    },
    /// It did not start, and has no tools. [`Servers::restart`](crate::Servers::restart) tries again.
    Failed {
        /// What happened, worded to follow the server's name.
        problem: String,
    },
    /// It wants the person to [sign in](crate::Servers::sign_in), or to allow more. Any tools that it
    /// had listed are still offered.
    NeedsSignIn {
        /// What to do, worded to follow the server's name.
        problem: String,
    },
    /// [`Servers::shutdown`](crate::Servers::shutdown) has ended it.
    ShutDown,
}

impl ServerState {
    /// Its name in JSON, such as `ready`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Starting => "starting",
            Self::Ready { .. } => "ready",
            Self::Stopped { .. } => "stopped",
            Self::Failed { .. } => "failed",
            Self::NeedsSignIn { .. } => "needs-sign-in",
            Self::ShutDown => "shut-down",
        }
    }
}
