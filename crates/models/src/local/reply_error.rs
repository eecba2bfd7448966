//! Why a reply could not be written.

use countersign::BoxError;

use super::engine::FeedError;
use crate::media::Unreadable;

#[derive(Debug, thiserror::Error)]
pub(super) enum ReplyError {
    /// Never reported: the stream just ends.
    #[error("cancelled")]
    Cancelled,
    #[error("there is no message for the model to reply to")]
    NoMessage,
    #[error("{0}")]
    Unfit(BoxError),
    #[error(transparent)]
    Unreadable(#[from] Unreadable),
    #[error("the model's chat template cannot show this conversation: {0}. Try another model")]
    Template(#[from] minijinja::Error),
    #[error("a tool call or an answer could not be held to its schema: {0}. Simplify the schema")]
    Grammar(String),
    #[error("{0}")]
    Engine(FeedError),
    #[error("the model crashed: {0}. Try again, and report this as a bug")]
    Crashed(String),
}

impl From<FeedError> for ReplyError {
    fn from(error: FeedError) -> Self {
        match error {
            FeedError::Cancelled => Self::Cancelled,
            error => Self::Engine(error),
        }
    }
}
