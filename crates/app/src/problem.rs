//! Errors as data.

use std::error::Error;
use std::fmt::{self, Display};

use countersign::protocol::ThreadId;
use countersign::{BoxError, JournalError};
use countersign_mcp::{ConfigError, Report};
use countersign_sqlite::OpenError;
use serde::Serialize;

/// An error, with a code for programs and a message for people.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Problem {
    /// Such as `invalid-policy`. It stays the same from version to version.
    pub code: String,
    /// What happened, where, and what to do next.
    pub message: String,
}

impl Problem {
    /// A problem with this code.
    pub fn new(code: &str, message: impl Display) -> Self {
        Self { code: code.into(), message: message.to_string() }
    }

    /// Any error, under the code of its kind. That of an unknown kind is `cannot-start`.
    pub fn of(error: &(dyn Error + 'static)) -> Self {
        let code = if let Some(problem) = error.downcast_ref::<Self>() {
            &problem.code
        } else if let Some(refusal) = error.downcast_ref::<countersign::Error>() {
            refusal.code()
        } else if error.is::<JournalError>() || error.is::<OpenError>() {
            "journal"
        } else if error.is::<ConfigError>() {
            "invalid-mcp-file"
        } else if error.is::<Report>() {
            "mcp-server"
        } else {
            return Self::cannot_start(error);
        };
        Self::new(code, error)
    }

    /// The store's error, with the name of the thread that it is about.
    pub fn in_thread(thread: &ThreadId, error: &JournalError) -> Self {
        Self::new("journal", format!("thread {:?}: {error}", thread.as_str()))
    }

    pub(crate) fn cannot_start(message: impl Display) -> Self {
        Self::new("cannot-start", message)
    }
}

impl From<BoxError> for Problem {
    fn from(error: BoxError) -> Self {
        Self::of(&*error)
    }
}

impl From<JournalError> for Problem {
    fn from(error: JournalError) -> Self {
        Self::of(&error)
    }
}

impl Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.message.fmt(f)
    }
}

impl Error for Problem {}
