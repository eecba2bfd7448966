//! A tool's own questions.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// A question from a tool to the person. The answer goes to the tool, and not to the model.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Inquiry {
    pub(crate) message: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) schema: Option<Value>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) url: Option<String>,
}

impl Inquiry {
    /// Asks for a value that fits a JSON Schema. The answer is stored, so ask for no secret.
    pub fn form(message: impl Into<String>, schema: impl Into<Value>) -> Self {
        Self { message: message.into(), schema: Some(schema.into()), url: None }
    }

    /// Asks the person to visit a page. The client never opens it.
    pub fn url(message: impl Into<String>, url: impl Into<String>) -> Self {
        Self { message: message.into(), schema: None, url: Some(url.into()) }
    }
}

/// What the person did with an [`Inquiry`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Reply {
    /// They agreed. The value fits the form's schema, and is null for a URL.
    Accepted(Value),
    /// They said no.
    Declined,
    /// They gave no answer, or not in time.
    Dismissed,
}

/// What a tool is given when its call goes on after [`InputRequired`](super::InputRequired).
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Resumed {
    /// As the tool left it.
    pub state: Value,
    /// One for each of its inquiries, in their order.
    pub replies: Vec<Reply>,
}
