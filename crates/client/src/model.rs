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
}

impl<M: Model + ?Sized> Model for Arc<M> {
    fn generate(
        &self,
        request: ModelRequest,
        cancellation: Cancellation,
    ) -> BoxStream<Result<Piece, BoxError>> {
        (**self).generate(request, cancellation)
    }
}

/// What a [`Model`] replies to.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct ModelRequest {
    /// The whole history. Each call is followed by its result.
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
