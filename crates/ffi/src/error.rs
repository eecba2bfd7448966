//! Errors as they cross.

use countersign_app::Problem;
use uniffi::UnexpectedUniFFICallbackError;

/// Why a request failed.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error, uniffi::Error)]
pub enum NativeError {
    /// The only kind, as UniFFI's errors are enums.
    #[error("{text}")]
    Refused {
        /// One of `ErrorCode` in the schema.
        code: String,
        /// What happened, and what to do next. Kotlin keeps the name `message` for itself.
        text: String,
    },
}

impl NativeError {
    pub(crate) fn new(code: &str, text: impl ToString) -> Self {
        Self::Refused { code: code.into(), text: text.to_string() }
    }

    pub(crate) fn invalid_options(text: impl ToString) -> Self {
        Self::new("invalid-options", text)
    }

    pub(crate) fn cancelled() -> Self {
        Self::new("cancelled", "the request was cancelled")
    }

    pub(crate) fn closed() -> Self {
        Self::new("closed", "the assistant has been closed; open it again")
    }
}

impl From<countersign::Error> for NativeError {
    fn from(error: countersign::Error) -> Self {
        Self::new(error.code(), &error)
    }
}

impl From<Problem> for NativeError {
    fn from(problem: Problem) -> Self {
        Self::new(&problem.code, &problem.message)
    }
}

/// Without this, an exception in a callback would be a panic.
impl From<UnexpectedUniFFICallbackError> for NativeError {
    fn from(error: UnexpectedUniFFICallbackError) -> Self {
        Self::new("other", error.reason)
    }
}
