//! A model or a connection that is written in the application's language.

use std::sync::Arc;

use countersign::protocol::{Frame, Message, RunAgentInput, TokenUsage, ToolDefinition};
use countersign::{BoxError, BoxStream, Cancellation, Connection, Model};
use futures::{StreamExt, TryStreamExt};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::NativeCallbacks;
use crate::job::{Running, Work};

pub(crate) struct Foreign<T> {
    pub(crate) info: T,
    pub(crate) callbacks: Arc<dyn NativeCallbacks>,
}

/// All of a model but its function.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(crate) struct ModelInfo {
    pub(crate) on_device: bool,
    pub(crate) name: Option<String>,
    identity: Option<String>,
    prompt_limit: Option<usize>,
}

/// All of a connection but its function.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct ConnectionInfo {
    pub(crate) identity: Option<String>,
    model: Option<String>,
}

/// What a model replies to.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct ModelRequest {
    /// The history. Each call is followed by its result.
    messages: Vec<Message>,
    /// The tools that the model may call.
    tools: Vec<ToolDefinition>,
    /// How often this turn was answered before. A model that would repeat itself varies by it.
    attempt: u32,
    /// The JSON Schema that the final answer must fit.
    #[serde(skip_serializing_if = "Option::is_none")]
    output_schema: Option<Value>,
}

/// A piece of a model's reply.
#[derive(Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub(crate) enum Piece {
    /// More of the answer.
    Text { text: String },
    /// More of the reasoning.
    Reasoning { text: String },
    /// The start of a call to the tool with this name.
    Call { tool: String },
    /// More of the JSON arguments of the call that was just started.
    Arguments { text: String },
    /// Opaque data that the model needs back, such as a signature. It follows the text and calls.
    EncryptedValue { value: String },
    /// The tokens that the reply used.
    Usage { usage: TokenUsage },
    /// Something that the person should know.
    Notice { text: String },
}

impl Model for Foreign<ModelInfo> {
    fn generate(
        &self,
        request: countersign::ModelRequest,
        _: Cancellation,
    ) -> BoxStream<Result<countersign::Piece, BoxError>> {
        let countersign::ModelRequest { messages, tools, attempt, output_schema, .. } = request;
        let request = ModelRequest { messages, tools, attempt, output_schema };
        let items = Running::start(&*self.callbacks, &Work::Generate { request }, None).items();
        Box::pin(items.map(|item| match serde_json::from_str::<Piece>(&item?) {
            Ok(piece) => Ok(piece.into()),
            Err(error) => Err(format!("a piece of the reply cannot be read: {error}").into()),
        }))
    }

    fn prompt_limit(&self) -> Option<usize> {
        self.info.prompt_limit
    }

    fn name(&self) -> Option<String> {
        self.info.name.clone()
    }

    fn identity(&self) -> Option<String> {
        self.info.identity.clone()
    }
}

impl Connection for Foreign<ConnectionInfo> {
    fn connect(&self, input: RunAgentInput, _: Cancellation) -> BoxStream<Result<Frame, BoxError>> {
        let events = Running::start(&*self.callbacks, &Work::Connect { input: &input }, None);
        Box::pin(events.items().map_ok(|event| Frame::Json(event.into_bytes())))
    }

    fn identity(&self) -> Option<String> {
        self.info.identity.clone()
    }

    fn model(&self) -> Option<String> {
        self.info.model.clone()
    }
}

impl From<Piece> for countersign::Piece {
    fn from(piece: Piece) -> Self {
        match piece {
            Piece::Text { text } => Self::Text(text),
            Piece::Reasoning { text } => Self::Reasoning(text),
            Piece::Call { tool } => Self::Call(tool),
            Piece::Arguments { text } => Self::Arguments(text),
            Piece::EncryptedValue { value } => Self::EncryptedValue(value),
            Piece::Usage { usage } => Self::Usage(usage),
            Piece::Notice { text } => Self::Notice(text),
        }
    }
}
