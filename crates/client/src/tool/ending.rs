//! The ways in which a tool's work can end.

use countersign_protocol::Content;
use serde_json::Value;

use super::Inquiry;
use crate::BoxError;
use crate::error::describe;

/// A tool returns this error when it may have had its effect and cannot tell, as when a server is
/// lost in mid-call. The call's outcome is then [`Unknown`](crate::Outcome::Unknown).
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct OutcomeUnknown(String);

impl OutcomeUnknown {
    /// `why` completes the sentence "The outcome of this call is unknown, because ...".
    pub fn new(why: impl Into<String>) -> Self {
        Self(why.into())
    }
}

/// A tool returns this error to pause its call until the person has answered. The questions survive
/// a restart. The tool is then called again, under the same consent and with the same arguments,
/// and finds the answers in [`ToolContext::resumed`](crate::ToolContext::resumed). A call may pause
/// ten times.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("the tool needs input from the person")]
pub struct InputRequired {
    pub(crate) state: Value,
    pub(crate) inquiries: Vec<Inquiry>,
}

impl InputRequired {
    /// `state` is stored, and given back with the replies.
    pub fn new(state: Value, inquiries: Vec<Inquiry>) -> Self {
        Self { state, inquiries }
    }
}

#[derive(Debug, Clone)]
pub(crate) enum Ending {
    Returned(Content),
    Failed(String),
    Unknown(String),
    Paused(InputRequired),
}

impl From<Result<Content, BoxError>> for Ending {
    fn from(result: Result<Content, BoxError>) -> Self {
        let error = match result {
            Ok(content) => return Self::Returned(content),
            Err(error) => error,
        };
        // Wrapping an unknown outcome in another error must not turn it into a plain failure.
        let outermost: &dyn std::error::Error = &*error;
        let mut causes = std::iter::successors(Some(outermost), |cause| cause.source());
        if causes.any(|cause| cause.is::<OutcomeUnknown>()) {
            return Self::Unknown(describe(outermost));
        }
        match error.downcast() {
            Ok(pause) => Self::Paused(*pause),
            Err(error) => Self::Failed(describe(&*error)),
        }
    }
}
