//! Why a reply could not be written.

use super::engine::FeedError;

#[derive(Debug, thiserror::Error)]
pub(super) enum ReplyError {
    /// Never reported: the stream just ends.
    #[error("cancelled")]
    Cancelled,
    #[error("there is no message for the model to reply to")]
    NoMessage,
    #[error(
        "the last message does not fit in the model's context: the prompt would take {needed} \
         tokens, and there is room for {room}. Send a shorter message, or raise the context size"
    )]
    MessageTooLong { needed: usize, room: usize },
    #[error(
        "the system text and the tools do not fit in the model's context: they take {needed} \
         tokens, and there is room for {room}. Offer fewer tools, shorten the system text, or \
         raise the context size"
    )]
    PreambleTooLong { needed: usize, room: usize },
    #[error("the model's chat template cannot show this conversation: {0}. Try another model")]
    Template(#[from] minijinja::Error),
    #[error("a tool call could not be held to its schema: {0}. Simplify the tool's schema")]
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
