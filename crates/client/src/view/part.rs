//! The conversation in reading order.

use std::sync::Arc;

use countersign_protocol::{Content, ContentPart, InterruptId, Message, MessageId, ToolCallId};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Authority, CallResult, Correction};

/// One thing to draw. Its text is as it came, so draw it as text, or pass it through
/// [`safe_prose`](crate::safe_prose) for a terminal.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "kebab-case", rename_all_fields = "camelCase")]
#[non_exhaustive]
#[allow(clippy::large_enum_variant, reason = "a box would only make it harder to match")]
pub enum Part {
    /// Words, never empty.
    Text {
        /// The message that it is from.
        message_id: MessageId,
        /// Who wrote it.
        role: Role,
        /// The words so far.
        text: String,
        /// The model that wrote it, if that is known.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        model: Option<String>,
    },
    /// The model's reasoning, never empty.
    Reasoning {
        /// The message that it is from.
        message_id: MessageId,
        /// The reasoning so far.
        text: String,
    },
    /// An image, a sound, a video, a document or a text file that the person attached.
    Media {
        /// The message that it is from.
        message_id: MessageId,
        /// The attachment. Its `metadata` may have its `filename`, as that of a text file does.
        media: ContentPart,
    },
    /// Something structured that the agent shows, such as a plan.
    Activity {
        /// The message that it is from.
        message_id: MessageId,
        /// Its kind, as the agent names it.
        activity_type: String,
        /// Its data, an object.
        content: Value,
    },
    /// A call, with its result once it has one.
    Call(CallPart),
    /// The client's own word on a reply that claims a change. It ends that reply's turn.
    Correction {
        /// The message that it follows.
        message_id: MessageId,
        /// What the turn's calls did not do.
        correction: Correction,
    },
}

/// Who wrote a [`Part::Text`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Role {
    /// The person.
    User,
    /// The model or agent.
    Assistant,
    /// A system or developer message in the history.
    System,
}

/// The life of one call.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct CallPart {
    /// The message that holds it.
    pub message_id: MessageId,
    /// The id that the agent gave it. Agents reuse ids.
    pub id: ToolCallId,
    /// Counts the calls that were left to the client, from 0. Absent until its run has ended, and
    /// for a call that the agent runs itself.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub number: Option<usize>,
    /// The model that wrote it, if that is known.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    /// The tool's name.
    pub tool: String,
    /// How far it has got.
    pub stage: CallStage,
    /// What the tool gets, after defaults and edits. While it streams, this is what has come so
    /// far, and it may still prove invalid. Absent if the text is not JSON.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub arguments: Option<Arc<Value>>,
    /// The model's own arguments, if a person changed them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub edited_from: Option<Arc<Value>>,
    /// Whether this client started it, with exactly its `arguments`.
    pub ran: bool,
    /// Who or what allowed or denied it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub decided_by: Option<Authority>,
    /// The id of the card that it waits on. Once it is `ready`, the id by which its approval can be
    /// withdrawn.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub question: Option<InterruptId>,
    /// What came of it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub result: Option<CallResult>,
}

/// How far a [`CallPart`] has got.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum CallStage {
    /// The model is writing its arguments.
    Streaming,
    /// It is complete, and has not been asked about or allowed. An agent's own call stays here
    /// until it has a result.
    Proposed,
    /// A question about it is open.
    Waiting,
    /// It is allowed, and starts in its turn.
    Ready,
    /// Its tool is at work.
    Running,
    /// It has its result.
    Ended,
}

impl Part {
    /// The message that it is from.
    pub fn message_id(&self) -> &MessageId {
        match self {
            Self::Text { message_id, .. }
            | Self::Reasoning { message_id, .. }
            | Self::Media { message_id, .. }
            | Self::Activity { message_id, .. }
            | Self::Correction { message_id, .. }
            | Self::Call(CallPart { message_id, .. }) => message_id,
        }
    }

    /// All of a message but its calls. A tool message is in the part of its call.
    pub(crate) fn of(message: &Message) -> Vec<Self> {
        let message_id = || message.id().clone();
        let text = |role, text: &str| {
            (!text.is_empty()).then(|| Self::Text {
                message_id: message_id(),
                role,
                text: text.into(),
                model: None,
            })
        };
        let part = match message {
            Message::User(user) => match &user.content {
                Content::Parts(parts) => {
                    let part = |part: &ContentPart| match part {
                        ContentPart::Text(words) if part.name().is_none() => {
                            text(Role::User, &words.text)
                        }
                        media => {
                            Some(Self::Media { message_id: message_id(), media: media.clone() })
                        }
                    };
                    return parts.iter().filter_map(part).collect();
                }
                content => text(Role::User, &content.text()),
            },
            Message::Assistant(_) => text(Role::Assistant, &message.text()),
            Message::System(_) | Message::Developer(_) => text(Role::System, &message.text()),
            Message::Reasoning(it) if !it.content.is_empty() => {
                Some(Self::Reasoning { message_id: message_id(), text: it.content.clone() })
            }
            Message::Activity(it) => Some(Self::Activity {
                message_id: message_id(),
                activity_type: it.activity_type.clone(),
                content: it.content.clone().into(),
            }),
            _ => None,
        };
        Vec::from_iter(part)
    }
}
