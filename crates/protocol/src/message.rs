//! The messages of a conversation.

use std::borrow::Cow;

use serde::Serialize;

use crate::shape::tagged_union;
use crate::{Content, MessageId, Object, SubagentRunId, ToolCallId, record::record};

/// One message, told apart by its role.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(tag = "role", rename_all = "lowercase")]
#[non_exhaustive]
pub enum Message {
    /// Instructions from the application's developer.
    Developer(InstructionMessage),
    /// Instructions for the model.
    System(InstructionMessage),
    /// What the person said.
    User(UserMessage),
    /// What the model said, and the tools that it called.
    Assistant(AssistantMessage),
    /// The result of a call.
    Tool(ToolMessage),
    /// What the model thought.
    Reasoning(ReasoningMessage),
    /// Progress for the application to draw. It is never sent to an agent.
    Activity(ActivityMessage),
}

tagged_union!(Message by "role" {
    "developer" => Developer,
    "system" => System,
    "user" => User,
    "assistant" => Assistant,
    "tool" => Tool,
    "reasoning" => Reasoning,
    "activity" => Activity,
});

macro_rules! any_role {
    ($message:expr, $inner:ident => $body:expr) => {
        match $message {
            Message::Developer($inner) | Message::System($inner) => $body,
            Message::User($inner) => $body,
            Message::Assistant($inner) => $body,
            Message::Tool($inner) => $body,
            Message::Reasoning($inner) => $body,
            Message::Activity($inner) => $body,
        }
    };
}

impl Message {
    /// A system message.
    pub fn system(id: impl Into<MessageId>, text: impl Into<String>) -> Self {
        Self::System(InstructionMessage::new(id, text))
    }

    /// A user message.
    pub fn user(id: impl Into<MessageId>, content: impl Into<Content>) -> Self {
        Self::User(UserMessage::new(id, content))
    }

    /// An assistant message with no calls.
    pub fn assistant(id: impl Into<MessageId>, text: impl Into<String>) -> Self {
        Self::Assistant(AssistantMessage::new(id).content(text))
    }

    /// The message's id.
    pub fn id(&self) -> &MessageId {
        any_role!(self, message => &message.id)
    }

    /// The message's id, to change it.
    pub fn id_mut(&mut self) -> &mut MessageId {
        any_role!(self, message => &mut message.id)
    }

    /// The message's text, which is empty if it has none.
    pub fn text(&self) -> Cow<'_, str> {
        match self {
            Self::Developer(message) | Self::System(message) => message.content.as_str().into(),
            Self::User(message) => message.content.text(),
            Self::Assistant(message) => message.content.as_deref().unwrap_or_default().into(),
            Self::Tool(message) => message.content.text(),
            Self::Reasoning(message) => message.content.as_str().into(),
            Self::Activity(_) => "".into(),
        }
    }

    /// The calls of an assistant message. Other roles have none.
    pub fn tool_calls(&self) -> &[ToolCall] {
        match self {
            Self::Assistant(message) => message.tool_calls.as_deref().unwrap_or_default(),
            _ => &[],
        }
    }

    pub(crate) fn owner(&self) -> &Option<SubagentRunId> {
        any_role!(self, message => &message.subagent_run_id)
    }

    pub(crate) fn owner_mut(&mut self) -> &mut Option<SubagentRunId> {
        any_role!(self, message => &mut message.subagent_run_id)
    }

    pub(crate) fn metadata_mut(&mut self) -> &mut Option<Object> {
        any_role!(self, message => &mut message.metadata)
    }
}

macro_rules! message {
    ($(#[$doc:meta])* $name:ident { $($required:tt)* } optional { $($optional:tt)* }) => {
        record! {
            $(#[$doc])*
            $name {
                /// Unique in the thread.
                id: MessageId,
                $($required)*
            }
            optional {
                $($optional)*
                /// The subagent that it came from.
                subagent_run_id: SubagentRunId,
                /// Free-form details.
                metadata: Object,
            }
        }
    };
}

message! {
    /// A system or developer message.
    InstructionMessage {
        /// The instructions.
        content: String,
    }
    optional {
        /// Labels the speaker.
        name: String,
        /// Opaque data that goes back to the producer unchanged.
        encrypted_value: String,
        /// What kind of data that is, in the producer's words. It is from AG-UI 1.1.
        encrypted_value_type: String,
    }
}

message! {
    /// What the person said.
    UserMessage {
        /// Their text and attachments.
        content: Content,
    }
    optional {
        /// Labels the speaker.
        name: String,
        /// Opaque data that goes back to the producer unchanged.
        encrypted_value: String,
        /// What kind of data that is, in the producer's words. It is from AG-UI 1.1.
        encrypted_value_type: String,
    }
}

message! {
    /// What the model said, and the tools that it called.
    AssistantMessage {}
    optional {
        /// The text.
        content: String,
        /// The calls, in the model's order.
        tool_calls: Vec<ToolCall>,
        /// Labels the speaker.
        name: String,
        /// Opaque data that goes back to the producer unchanged.
        encrypted_value: String,
        /// What kind of data that is, in the producer's words. It is from AG-UI 1.1.
        encrypted_value_type: String,
    }
}

message! {
    /// The result of a call.
    ToolMessage {
        /// The call that this answers.
        tool_call_id: ToolCallId,
        /// What the model reads.
        content: Content,
    }
    optional {
        /// Present if the call failed.
        error: String,
        /// Opaque data that goes back to the producer unchanged.
        encrypted_value: String,
        /// What kind of data that is, in the producer's words. It is from AG-UI 1.1.
        encrypted_value_type: String,
    }
}

message! {
    /// What the model thought.
    ReasoningMessage {
        /// The text.
        content: String,
    }
    optional {
        /// Opaque data that goes back to the producer unchanged.
        encrypted_value: String,
        /// What kind of data that is, in the producer's words. It is from AG-UI 1.1.
        encrypted_value_type: String,
    }
}

message! {
    /// Progress for the application to draw.
    ActivityMessage {
        /// What kind of activity it is.
        activity_type: String,
        /// Its current value.
        content: Object,
    }
    optional {}
}

record! {
    /// A call that the model proposed.
    ToolCall {
        /// Links the call to its result.
        id: ToolCallId,
        /// The tool and its arguments.
        function: FunctionCall,
    }
    optional {
        /// Opaque data that goes back to the producer unchanged.
        encrypted_value: String,
        /// What kind of data that is, in the producer's words. It is from AG-UI 1.1.
        encrypted_value_type: String,
        /// Free-form details.
        metadata: Object,
    }
    constant {
        r#type: CallKind,
    }
}

record! {
    /// The tool and arguments of a [`ToolCall`].
    FunctionCall {
        /// The tool's name.
        name: String,
        /// The arguments as the model wrote them, which may not be valid JSON.
        arguments: String,
    }
}

#[derive(Debug, Clone, PartialEq, Default, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum CallKind {
    #[default]
    Function,
}
