//! The adapter trait for language models.

use std::sync::Arc;

use countersign_protocol::{Message, TokenUsage, ToolDefinition};

use crate::{BoxError, BoxStream, Cancellation, Shareable};

/// A language model. It needs to know nothing about events, ids or approvals: a
/// [`Bridge`](crate::Bridge) makes it a [`Connection`](crate::Connection).
pub trait Model: Shareable {
    /// Streams the model's next reply. An error ends the reply, and none of its calls runs.
    fn generate(
        &self,
        request: ModelRequest,
        cancellation: Cancellation,
    ) -> BoxStream<Result<Piece, BoxError>>;

    /// The most tokens that a prompt may take: the context's size, less room for the reply. With a
    /// limit, the bridge trims each request by [`ModelRequest::fit`]. By default there is none.
    fn prompt_limit(&self) -> Option<usize> {
        None
    }
}

impl<M: Model + ?Sized> Model for Arc<M> {
    fn generate(
        &self,
        request: ModelRequest,
        cancellation: Cancellation,
    ) -> BoxStream<Result<Piece, BoxError>> {
        (**self).generate(request, cancellation)
    }

    fn prompt_limit(&self) -> Option<usize> {
        (**self).prompt_limit()
    }
}

/// What a [`Model`] replies to.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct ModelRequest {
    /// The history. Each call is followed by its result.
    pub messages: Vec<Message>,
    /// The tools that the model may call.
    pub tools: Vec<ToolDefinition>,
}

impl ModelRequest {
    /// A request from its messages and tools.
    pub fn new(messages: Vec<Message>, tools: Vec<ToolDefinition>) -> Self {
        Self { messages, tools }
    }
}

/// A piece of a [`Model`]'s reply.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Piece {
    /// More of the answer.
    Text(String),
    /// More of the reasoning.
    Reasoning(String),
    /// The start of a call to the tool with this name.
    Call(String),
    /// More of the JSON arguments of the call that was just started.
    Arguments(String),
    /// The tokens that the reply used.
    Usage(TokenUsage),
    /// Something that the person should know, such as that old messages were left out.
    Notice(String),
}
