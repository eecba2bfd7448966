//! The 31 events of AG-UI 1.0.
//!
//! Each has a constructor for its required fields, a setter for each optional one, and converts
//! into an [`Event`].
//!
//! ```
//! use countersign_protocol::{Event, event::ToolCallStart};
//!
//! let event = Event::from(ToolCallStart::new("call_1", "add_cards").parent_message_id("m1"));
//! assert_eq!(event.name(), "TOOL_CALL_START");
//! ```

use serde::{Deserialize, Serialize, de::MapAccess};
use serde_json::Value;

use crate::record::{FromEntries, record};
use crate::shape::{inexact, tagged_union};
use crate::{
    Content, Message, MessageId, Object, Patch, RunAgentInput, RunId, RunOutcome, SubagentOutcome,
    SubagentRunId, ThreadId, TokenUsage, ToolCallId,
};

/// Declares the events from two tables: those of the run as a whole, and those that a subagent
/// can be credited with.
macro_rules! events {
    (
        unattributed { $($(#[$u_doc:meta])* $u_tag:literal $u:ident $u_fields:tt $u_optional:tt)* }
        attributed { $(
            $(#[$a_doc:meta])* $a_tag:literal $a:ident $a_fields:tt { $($a_optional:tt)* }
            $(constant $a_constant:tt)?
        )* }
    ) => {
        $(events!(@one $(#[$u_doc])* $u $u_fields $u_optional);)*
        $(events!(@one $(#[$a_doc])* $a $a_fields {
            $($a_optional)*
            /// The subagent that it came from.
            subagent_run_id: SubagentRunId,
        } $(constant $a_constant)?);)*

        /// Any AG-UI event.
        #[derive(Debug, Clone, PartialEq, Serialize)]
        #[serde(tag = "type")]
        #[non_exhaustive]
        pub enum Event {
            $($(#[$u_doc])* #[serde(rename = $u_tag)] $u($u),)*
            $($(#[$a_doc])* #[serde(rename = $a_tag)] $a($a),)*
        }

        tagged_union!(Event by "type" { $($u_tag => $u,)* $($a_tag => $a,)* });

        impl Event {
            /// The event's `type` on the wire.
            pub fn name(&self) -> &'static str {
                match self {
                    $(Self::$u(_) => $u_tag,)*
                    $(Self::$a(_) => $a_tag,)*
                }
            }

            /// The provider's own event that this one was made from, to change or drop it.
            pub fn raw_event_mut(&mut self) -> &mut Option<Value> {
                match self {
                    $(Self::$u(event) => &mut event.raw_event,)*
                    $(Self::$a(event) => &mut event.raw_event,)*
                }
            }

            pub(crate) fn raw_event(&self) -> Option<&Value> {
                match self {
                    $(Self::$u(event) => event.raw_event.as_ref(),)*
                    $(Self::$a(event) => event.raw_event.as_ref(),)*
                }
            }

            /// The event's free-form details.
            pub fn metadata(&self) -> Option<&Object> {
                match self {
                    $(Self::$u(event) => event.metadata.as_ref(),)*
                    $(Self::$a(event) => event.metadata.as_ref(),)*
                }
            }

            pub(crate) const NAMES: &[&str] = &[$($u_tag,)* $($a_tag,)*];

            pub(crate) fn known_name(name: &str) -> Option<&'static str> {
                Self::NAMES.iter().copied().find(|known| *known == name)
            }

            pub(crate) fn from_entries<'de, A: MapAccess<'de>>(
                name: &str,
                entries: A,
            ) -> Result<Self, A::Error> {
                match name {
                    $($u_tag => $u::from_entries(name, entries).map(Self::$u),)*
                    $($a_tag => $a::from_entries(name, entries).map(Self::$a),)*
                    _ => Err(inexact()),
                }
            }

            pub(crate) fn timestamp(&self) -> Option<i64> {
                match self {
                    $(Self::$u(event) => event.timestamp,)*
                    $(Self::$a(event) => event.timestamp,)*
                }
            }

            pub(crate) fn untag(&mut self) {
                match self {
                    $(Self::$u(_) => {})*
                    $(Self::$a(event) => event.subagent_run_id = None,)*
                }
            }

            /// The subagent that the event is attributed to.
            pub fn tag(&self) -> Option<&SubagentRunId> {
                match self {
                    $(Self::$u(_) => None,)*
                    $(Self::$a(event) => event.subagent_run_id.as_ref(),)*
                }
            }
        }
    };
    (@one $(#[$doc:meta])* $name:ident $fields:tt { $($optional:tt)* } $(constant $constant:tt)?) => {
        record! {
            $(#[$doc])*
            $name $fields
            optional {
                $($optional)*
                /// When it was made; by convention in Unix milliseconds.
                timestamp: i64,
                /// The provider's own event that it was made from.
                raw_event: Value,
                /// Free-form details.
                metadata: Object,
            }
            $(constant $constant)?
        }

        impl From<$name> for Event {
            fn from(event: $name) -> Self {
                Self::$name(event)
            }
        }
    };
}

// Each entry has its required fields in the first braces, and its optional ones in the second.
events! {
    unattributed {
        /// Opens a run.
        "RUN_STARTED" RunStarted {
            /// The conversation.
            thread_id: ThreadId,
            /// The run.
            run_id: RunId,
        } {
            /// The version that the producer speaks.
            protocol_version: String,
            /// The run that launched this one.
            parent_run_id: RunId,
            /// The request, echoed.
            input: Box<RunAgentInput>,
        }
        /// Closes a run that did not fail.
        "RUN_FINISHED" RunFinished {
            /// The conversation.
            thread_id: ThreadId,
            /// The run.
            run_id: RunId,
        } {
            /// What the run produced.
            result: Value,
            /// How it ended. Absent means success.
            outcome: RunOutcome,
            /// The tokens used, by model.
            usage: Vec<TokenUsage>,
        }
        /// Closes a run that failed.
        "RUN_ERROR" RunError {
            /// What went wrong.
            message: String,
        } {
            /// The producer's own code for it.
            code: String,
            /// The tokens used, by model.
            usage: Vec<TokenUsage>,
        }
        /// Restates the history.
        "MESSAGES_SNAPSHOT" MessagesSnapshot {
            /// The messages.
            messages: Vec<Message>,
        } {}
        /// Announces an invocation of a subagent.
        "SUBAGENT_STARTED" SubagentStarted {
            /// The invocation.
            subagent_run_id: SubagentRunId,
            /// The subagent's name.
            name: String,
        } {
            /// What it does.
            description: String,
            /// The invocation that started it.
            parent_subagent_run_id: SubagentRunId,
            /// The call that started it.
            parent_tool_call_id: ToolCallId,
            /// The message that started it.
            parent_message_id: MessageId,
        }
        /// Closes an invocation that did not fail.
        "SUBAGENT_FINISHED" SubagentFinished {
            /// The invocation.
            subagent_run_id: SubagentRunId,
        } {
            /// What it produced.
            result: Value,
            /// How it ended. Absent means success.
            outcome: SubagentOutcome,
        }
        /// Closes an invocation that failed.
        "SUBAGENT_ERROR" SubagentError {
            /// The invocation.
            subagent_run_id: SubagentRunId,
            /// What went wrong.
            message: String,
        } {
            /// The producer's own code for it.
            code: String,
        }
    }
    attributed {
        /// Opens a step.
        "STEP_STARTED" StepStarted {
            /// The step's label.
            step_name: String,
        } {}
        /// Closes a step.
        "STEP_FINISHED" StepFinished {
            /// The step's label.
            step_name: String,
        } {}
        /// Opens a text message.
        "TEXT_MESSAGE_START" TextMessageStart {
            /// The message.
            message_id: MessageId,
        } {
            /// Who speaks. Absent means the assistant.
            role: TextRole,
            /// Labels the speaker.
            name: String,
        }
        /// Adds to an open text message.
        "TEXT_MESSAGE_CONTENT" TextMessageContent {
            /// The message.
            message_id: MessageId,
            /// The text to append.
            delta: String,
        } {}
        /// Closes a text message.
        "TEXT_MESSAGE_END" TextMessageEnd {
            /// The message.
            message_id: MessageId,
        } {}
        /// A piece of a text message that opens and closes by itself.
        "TEXT_MESSAGE_CHUNK" TextMessageChunk {} {
            /// The message. The first chunk must have it.
            message_id: MessageId,
            /// Who speaks. Absent means the assistant.
            role: TextRole,
            /// Labels the speaker.
            name: String,
            /// The text to append.
            delta: String,
        }
        /// Opens a tool call.
        "TOOL_CALL_START" ToolCallStart {
            /// The call.
            tool_call_id: ToolCallId,
            /// The tool.
            tool_call_name: String,
        } {
            /// The assistant message that holds the call.
            parent_message_id: MessageId,
        }
        /// Adds to an open call's arguments.
        "TOOL_CALL_ARGS" ToolCallArgs {
            /// The call.
            tool_call_id: ToolCallId,
            /// The text to append.
            delta: String,
        } {}
        /// Closes a tool call.
        "TOOL_CALL_END" ToolCallEnd {
            /// The call.
            tool_call_id: ToolCallId,
        } {}
        /// A piece of a tool call that opens and closes by itself.
        "TOOL_CALL_CHUNK" ToolCallChunk {} {
            /// The call. The first chunk must have it.
            tool_call_id: ToolCallId,
            /// The tool. The first chunk must have it.
            tool_call_name: String,
            /// The assistant message that holds the call.
            parent_message_id: MessageId,
            /// The text to append to the arguments.
            delta: String,
        }
        /// The result of a call that the agent ran itself.
        "TOOL_CALL_RESULT" ToolCallResult {
            /// The tool message that this makes.
            message_id: MessageId,
            /// The call.
            tool_call_id: ToolCallId,
            /// The result.
            content: Content,
        } {
            /// The role, which can only be `tool`.
            role: ResultRole,
        }
        /// Opens a span of reasoning.
        "REASONING_START" ReasoningStart {
            /// The span.
            message_id: MessageId,
        } {}
        /// Closes a span of reasoning.
        "REASONING_END" ReasoningEnd {
            /// The span.
            message_id: MessageId,
        } {}
        /// Opens a reasoning message.
        "REASONING_MESSAGE_START" ReasoningMessageStart {
            /// The message.
            message_id: MessageId,
        } {} constant {
            role: ReasoningRole,
        }
        /// Adds to an open reasoning message.
        "REASONING_MESSAGE_CONTENT" ReasoningMessageContent {
            /// The message.
            message_id: MessageId,
            /// The text to append.
            delta: String,
        } {}
        /// Closes a reasoning message.
        "REASONING_MESSAGE_END" ReasoningMessageEnd {
            /// The message.
            message_id: MessageId,
        } {}
        /// A piece of a reasoning message that opens and closes by itself.
        "REASONING_MESSAGE_CHUNK" ReasoningMessageChunk {} {
            /// The message. The first chunk must have it.
            message_id: MessageId,
            /// The text to append.
            delta: String,
        }
        /// Attaches opaque data to a message or a call.
        "REASONING_ENCRYPTED_VALUE" ReasoningEncryptedValue {
            /// What `entity_id` names.
            subtype: EncryptedSubtype,
            /// The message or call.
            entity_id: String,
            /// The data.
            encrypted_value: String,
        } {
            /// What kind of data it is, in the producer's words. It is from AG-UI 1.1.
            encrypted_value_type: String,
        }
        /// Replaces the shared state.
        "STATE_SNAPSHOT" StateSnapshot {
            /// The new state.
            snapshot: Value,
        } {}
        /// Patches the shared state.
        "STATE_DELTA" StateDelta {
            /// The patch.
            delta: Patch,
        } {}
        /// Makes or replaces an activity.
        "ACTIVITY_SNAPSHOT" ActivitySnapshot {
            /// The activity's message.
            message_id: MessageId,
            /// What kind of activity it is.
            activity_type: String,
            /// Its value.
            content: Object,
        } {
            /// `false` leaves an existing activity as it is.
            replace: bool,
        }
        /// Patches an activity.
        "ACTIVITY_DELTA" ActivityDelta {
            /// The activity's message.
            message_id: MessageId,
            /// What kind of activity it is.
            activity_type: String,
            /// The patch.
            patch: Patch,
        } {}
        /// Passes on an event of another system.
        "RAW" Raw {
            /// The event.
            event: Value,
        } {
            /// The system.
            source: String,
        }
        /// An event that the application defines.
        "CUSTOM" Custom {
            /// Its name, with a vendor's prefix.
            name: String,
            /// Its data.
            value: Value,
        } {}
    }
}

/// Who speaks in a text message.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum TextRole {
    /// The application's developer.
    Developer,
    /// The system.
    System,
    /// The model.
    #[default]
    Assistant,
    /// The person.
    User,
}

/// The role of a [`ToolCallResult`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ResultRole {
    /// A tool.
    Tool,
}

/// What a [`ReasoningEncryptedValue`] is attached to.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum EncryptedSubtype {
    /// A message.
    Message,
    /// A tool call.
    ToolCall,
}

#[derive(Debug, Clone, PartialEq, Default, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum ReasoningRole {
    #[default]
    Reasoning,
}
