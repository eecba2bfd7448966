//! The adapter trait for language models.

use std::sync::Arc;

use countersign_protocol::{Message, TokenUsage, ToolDefinition};
use serde_json::Value;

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

    /// A short name that a person knows, such as `qwen3:8b`, to record with each answer. It is
    /// stored and shown, so it must hold no secret or private path. By default there is none.
    fn name(&self) -> Option<String> {
        None
    }

    /// Tells this model from others that the thread may be sent to, as
    /// [`Connection::identity`](crate::Connection::identity) does. A model that yields a
    /// [`Piece::EncryptedValue`] should have one. It is stored, so it must hold no secret.
    fn identity(&self) -> Option<String> {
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

    fn name(&self) -> Option<String> {
        (**self).name()
    }

    fn identity(&self) -> Option<String> {
        (**self).identity()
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
    /// The JSON Schema that the final answer must fit. The model may still call tools first.
    pub output_schema: Option<Value>,
    /// How often this turn was answered before: 0 at first, 1 when it is regenerated, and so on.
    /// A model that would repeat itself, being greedy or seeded, should vary its answer by this.
    pub attempt: u32,
}

impl ModelRequest {
    /// A request from its messages and tools.
    pub fn new(messages: Vec<Message>, tools: Vec<ToolDefinition>) -> Self {
        Self { messages, tools, output_schema: None, attempt: 0 }
    }

    /// Sets the JSON Schema that the final answer must fit.
    #[must_use]
    pub fn output_schema(mut self, schema: Value) -> Self {
        self.output_schema = Some(schema);
        self
    }

    /// Sets how often this turn was answered before.
    #[must_use]
    pub fn attempt(mut self, attempt: u32) -> Self {
        self.attempt = attempt;
        self
    }

    /// The same request with other messages.
    pub(crate) fn with_messages(&self, messages: Vec<Message>) -> Self {
        let (tools, output_schema) = (self.tools.clone(), self.output_schema.clone());
        Self { messages, tools, output_schema, attempt: self.attempt }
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
    /// Opaque data that the model needs back, such as a signature. It follows the text and calls.
    /// Later requests have it as the `encrypted_value` of their assistant message, but only for a
    /// model with the same [identity](Model::identity).
    EncryptedValue(String),
    /// The tokens that the reply used.
    Usage(TokenUsage),
    /// Something that the person should know, such as that old messages were left out.
    Notice(String),
}
