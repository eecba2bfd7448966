//! AG-UI's protobuf messages. A `oneof` is written as optional fields, which is the same on the
//! wire and lets a frame with two of them be refused.

use prost_types::{Struct, Value};
use serde_json::Value as Json;

use super::field::Field;
use super::reshape::{Content, Ending, NumberedOp, OneOf, Reshape, Same};
use crate::{Object, camel::camel};

/// Each field is its number, its name and type, and its protobuf type.
macro_rules! messages {
    ($($name:ident as $reshape:ident { $($tag:tt $field:ident: $ty:ty = $($kind:ident),+;)* })*) => {$(
        #[derive(prost::Message)]
        struct $name {
            $(#[prost($($kind,)+ tag = $tag)] $field: $ty,)*
        }

        impl Field for $name {
            fn from_json(json: Json) -> Self {
                let Json::Object(mut json) = json else {
                    return Self::default();
                };
                $reshape::to_wire(&mut json);
                Self {
                    $($field: json.remove(camel!($field)).map(Field::from_json).unwrap_or_default(),)*
                }
            }

            fn into_json(self) -> Result<Option<Json>, String> {
                let mut wire = Object::new();
                $(if let Some(value) = self.$field.into_json()? {
                    wire.insert(camel!($field).to_owned(), value);
                })*
                $reshape::from_wire(&mut wire)?;
                Ok(Some(wire.into()))
            }
        }
    )*};
}

/// Each event is its field in the envelope, its type's name and number, and its message.
macro_rules! events {
    ($($tag:tt $arm:ident: $wire:literal = $number:literal, $name:ident as $reshape:ident { $($fields:tt)* })*) => {
        messages! {
            $($name as $reshape { 1 base_event: Option<BaseEvent> = message, optional; $($fields)* })*
        }

        #[derive(prost::Message)]
        pub(super) struct Envelope {
            $(#[prost(message, optional, boxed, tag = $tag)] $arm: Option<Box<$name>>,)*
        }

        impl Envelope {
            pub(super) fn holding(name: &str, json: Json) -> Self {
                let mut envelope = Self::default();
                match name {
                    $($wire => envelope.$arm = Some(Box::new($name::from_json(lower_base(json, $number)))),)*
                    _ => unreachable!("every event has a field in the envelope"),
                }
                envelope
            }

            pub(super) fn into_event(self) -> Result<Option<Json>, String> {
                let mut found = None;
                $(if let Some(event) = self.$arm
                    && found.replace(lift_base(event.into_json()?, $wire, $number)?).is_some()
                {
                    return Err("it holds two events".to_owned());
                })*
                Ok(found)
            }
        }
    };
}

/// Moves the fields that all events have into `base_event`.
fn lower_base(mut event: Json, number: i32) -> Json {
    let mut base = Object::from_iter([("type".to_owned(), number.into())]);
    if let Some(event) = event.as_object_mut() {
        let shared = ["timestamp", "rawEvent", "metadata"].into_iter();
        base.extend(shared.filter_map(|key| event.remove_entry(key)));
        event.insert("baseEvent".to_owned(), base.into());
    }
    event
}

fn lift_base(event: Option<Json>, name: &str, number: i32) -> Result<Json, String> {
    if let Some(Json::Object(mut event)) = event
        && let Some(Json::Object(base)) = event.remove("baseEvent")
        && base.get("type") == Some(&number.into())
    {
        event.extend(base);
        event.insert("type".to_owned(), name.into());
        return Ok(event.into());
    }
    Err(format!("{name} has no base_event of its own type"))
}

events! {
    1 text_message_start: "TEXT_MESSAGE_START" = 0, TextMessageStart as Same {
        2 message_id: String = string;
        3 role: Option<String> = string, optional;
        4 name: Option<String> = string, optional;
        5 subagent_run_id: Option<String> = string, optional;
    }
    2 text_message_content: "TEXT_MESSAGE_CONTENT" = 1, TextMessageContent as Same {
        2 message_id: String = string;
        3 delta: String = string;
        4 subagent_run_id: Option<String> = string, optional;
    }
    3 text_message_end: "TEXT_MESSAGE_END" = 2, TextMessageEnd as Same {
        2 message_id: String = string;
        3 subagent_run_id: Option<String> = string, optional;
    }
    4 tool_call_start: "TOOL_CALL_START" = 3, ToolCallStart as Same {
        2 tool_call_id: String = string;
        3 tool_call_name: String = string;
        4 parent_message_id: Option<String> = string, optional;
        5 subagent_run_id: Option<String> = string, optional;
    }
    5 tool_call_args: "TOOL_CALL_ARGS" = 4, ToolCallArgs as Same {
        2 tool_call_id: String = string;
        3 delta: String = string;
        4 subagent_run_id: Option<String> = string, optional;
    }
    6 tool_call_end: "TOOL_CALL_END" = 5, ToolCallEnd as Same {
        2 tool_call_id: String = string;
        3 subagent_run_id: Option<String> = string, optional;
    }
    7 state_snapshot: "STATE_SNAPSHOT" = 6, StateSnapshot as Same {
        2 snapshot: Option<Value> = message, optional;
        3 subagent_run_id: Option<String> = string, optional;
    }
    8 state_delta: "STATE_DELTA" = 7, StateDelta as Same {
        2 delta: Vec<Operation> = message, repeated;
        3 subagent_run_id: Option<String> = string, optional;
    }
    9 messages_snapshot: "MESSAGES_SNAPSHOT" = 8, MessagesSnapshot as Same {
        2 messages: Vec<ChatMessage> = message, repeated;
    }
    10 raw: "RAW" = 9, Raw as Same {
        2 event: Option<Value> = message, optional;
        3 source: Option<String> = string, optional;
        4 subagent_run_id: Option<String> = string, optional;
    }
    11 custom: "CUSTOM" = 10, Custom as Same {
        2 name: String = string;
        3 value: Option<Value> = message, optional;
        4 subagent_run_id: Option<String> = string, optional;
    }
    12 run_started: "RUN_STARTED" = 11, RunStarted as Same {
        2 thread_id: String = string;
        3 run_id: String = string;
        4 parent_run_id: Option<String> = string, optional;
        5 input: Option<RunAgentInput> = message, optional;
        6 protocol_version: Option<String> = string, optional;
    }
    13 run_finished: "RUN_FINISHED" = 12, RunFinished as Ending {
        2 thread_id: String = string;
        3 run_id: String = string;
        4 result: Option<Value> = message, optional;
        5 outcome: String = string;
        6 interrupts: Vec<Interrupt> = message, repeated;
        7 usage: Vec<Usage> = message, repeated;
        8 pending_tool_call_ids: Vec<String> = string, repeated;
    }
    14 run_error: "RUN_ERROR" = 13, RunError as Ending {
        2 code: Option<String> = string, optional;
        3 message: String = string;
        4 usage: Vec<Usage> = message, repeated;
    }
    15 step_started: "STEP_STARTED" = 14, StepStarted as Same {
        2 step_name: String = string;
        3 subagent_run_id: Option<String> = string, optional;
    }
    16 step_finished: "STEP_FINISHED" = 15, StepFinished as Same {
        2 step_name: String = string;
        3 subagent_run_id: Option<String> = string, optional;
    }
    17 text_message_chunk: "TEXT_MESSAGE_CHUNK" = 19, TextMessageChunk as Same {
        2 message_id: Option<String> = string, optional;
        3 role: Option<String> = string, optional;
        4 delta: Option<String> = string, optional;
        5 name: Option<String> = string, optional;
        6 subagent_run_id: Option<String> = string, optional;
    }
    18 tool_call_chunk: "TOOL_CALL_CHUNK" = 20, ToolCallChunk as Same {
        2 tool_call_id: Option<String> = string, optional;
        3 tool_call_name: Option<String> = string, optional;
        4 parent_message_id: Option<String> = string, optional;
        5 delta: Option<String> = string, optional;
        6 subagent_run_id: Option<String> = string, optional;
    }
    19 subagent_started: "SUBAGENT_STARTED" = 16, SubagentStarted as Same {
        2 subagent_run_id: String = string;
        3 name: String = string;
        4 description: Option<String> = string, optional;
        5 parent_subagent_run_id: Option<String> = string, optional;
        6 parent_tool_call_id: Option<String> = string, optional;
        7 parent_message_id: Option<String> = string, optional;
    }
    20 subagent_finished: "SUBAGENT_FINISHED" = 17, SubagentFinished as Ending {
        2 subagent_run_id: String = string;
        3 result: Option<Value> = message, optional;
        4 outcome: String = string;
        5 interrupt_ids: Vec<String> = string, repeated;
    }
    21 subagent_error: "SUBAGENT_ERROR" = 18, SubagentError as Same {
        2 subagent_run_id: String = string;
        3 message: String = string;
        4 code: Option<String> = string, optional;
    }
    22 tool_call_result: "TOOL_CALL_RESULT" = 21, ToolCallResult as Content {
        2 subagent_run_id: Option<String> = string, optional;
        3 message_id: String = string;
        4 tool_call_id: String = string;
        5 content: Option<String> = string, optional;
        6 role: Option<String> = string, optional;
        7 content_parts: Vec<Part> = message, repeated;
    }
    23 activity_snapshot: "ACTIVITY_SNAPSHOT" = 22, ActivitySnapshot as Same {
        2 subagent_run_id: Option<String> = string, optional;
        3 message_id: String = string;
        4 activity_type: String = string;
        5 content: Option<Struct> = message, optional;
        6 replace: Option<bool> = bool, optional;
    }
    24 activity_delta: "ACTIVITY_DELTA" = 23, ActivityDelta as Same {
        2 subagent_run_id: Option<String> = string, optional;
        3 message_id: String = string;
        4 activity_type: String = string;
        5 patch: Vec<Operation> = message, repeated;
    }
    25 reasoning_start: "REASONING_START" = 24, ReasoningStart as Same {
        2 subagent_run_id: Option<String> = string, optional;
        3 message_id: String = string;
    }
    26 reasoning_message_start: "REASONING_MESSAGE_START" = 25, ReasoningMessageStart as Same {
        2 subagent_run_id: Option<String> = string, optional;
        3 message_id: String = string;
        4 role: String = string;
    }
    27 reasoning_message_content: "REASONING_MESSAGE_CONTENT" = 26, ReasoningMessageContent as Same {
        2 subagent_run_id: Option<String> = string, optional;
        3 message_id: String = string;
        4 delta: String = string;
    }
    28 reasoning_message_end: "REASONING_MESSAGE_END" = 27, ReasoningMessageEnd as Same {
        2 subagent_run_id: Option<String> = string, optional;
        3 message_id: String = string;
    }
    29 reasoning_message_chunk: "REASONING_MESSAGE_CHUNK" = 28, ReasoningMessageChunk as Same {
        2 subagent_run_id: Option<String> = string, optional;
        3 message_id: Option<String> = string, optional;
        4 delta: Option<String> = string, optional;
    }
    30 reasoning_end: "REASONING_END" = 29, ReasoningEnd as Same {
        2 subagent_run_id: Option<String> = string, optional;
        3 message_id: String = string;
    }
    31 reasoning_encrypted_value: "REASONING_ENCRYPTED_VALUE" = 30, ReasoningEncryptedValue as Same {
        2 subagent_run_id: Option<String> = string, optional;
        3 subtype: String = string;
        4 entity_id: String = string;
        5 encrypted_value: String = string;
        6 encrypted_value_type: Option<String> = string, optional;
    }
}

messages! {
    BaseEvent as Same {
        1 r#type: i32 = int32;
        2 timestamp: Option<i64> = int64, optional;
        3 raw_event: Option<Value> = message, optional;
        4 metadata: Option<Struct> = message, optional;
    }
    Usage as Same {
        1 provider: Option<String> = string, optional;
        2 model: Option<String> = string, optional;
        3 input_tokens: Option<i64> = int64, optional;
        4 output_tokens: Option<i64> = int64, optional;
        5 total_tokens: Option<i64> = int64, optional;
        6 reasoning_tokens: Option<i64> = int64, optional;
        7 cached_input_tokens: Option<i64> = int64, optional;
        8 cache_write_input_tokens: Option<i64> = int64, optional;
    }
    TextPart as Same {
        1 text: String = string;
        2 id: Option<String> = string, optional;
        3 metadata: Option<Value> = message, optional;
    }
    MediaPart as Same {
        1 source: Option<Source> = message, optional;
        2 metadata: Option<Value> = message, optional;
        3 id: Option<String> = string, optional;
    }
    DataSource as Same {
        1 value: String = string;
        2 mime_type: String = string;
    }
    UrlSource as Same {
        1 value: String = string;
        2 mime_type: Option<String> = string, optional;
    }
    FileSource as Same {
        1 value: String = string;
        2 provider: Option<String> = string, optional;
        3 mime_type: Option<String> = string, optional;
    }
    Source as OneOf {
        1 data: Option<DataSource> = message, optional;
        2 url: Option<UrlSource> = message, optional;
        3 file: Option<FileSource> = message, optional;
    }
    Part as OneOf {
        1 text: Option<TextPart> = message, optional;
        2 image: Option<MediaPart> = message, optional;
        3 audio: Option<MediaPart> = message, optional;
        4 video: Option<MediaPart> = message, optional;
        5 document: Option<MediaPart> = message, optional;
    }
    ToolCall as Same {
        1 id: String = string;
        2 r#type: String = string;
        3 function: Option<Function> = message, optional;
        4 metadata: Option<Struct> = message, optional;
        5 encrypted_value: Option<String> = string, optional;
        6 encrypted_value_type: Option<String> = string, optional;
    }
    Function as Same {
        1 name: String = string;
        2 arguments: String = string;
    }
    ChatMessage as Content {
        1 id: String = string;
        2 role: String = string;
        3 content: Option<String> = string, optional;
        4 name: Option<String> = string, optional;
        5 tool_calls: Vec<ToolCall> = message, repeated;
        6 tool_call_id: Option<String> = string, optional;
        7 error: Option<String> = string, optional;
        8 content_parts: Vec<Part> = message, repeated;
        9 metadata: Option<Struct> = message, optional;
        10 subagent_run_id: Option<String> = string, optional;
        11 encrypted_value: Option<String> = string, optional;
        12 activity_type: Option<String> = string, optional;
        13 activity_content: Option<Struct> = message, optional;
        14 encrypted_value_type: Option<String> = string, optional;
    }
    Tool as Same {
        1 name: String = string;
        2 description: String = string;
        3 parameters: Option<Value> = message, optional;
        4 metadata: Option<Struct> = message, optional;
    }
    Context as Same {
        1 description: String = string;
        2 value: String = string;
    }
    ResumeEntry as Same {
        1 interrupt_id: String = string;
        2 status: String = string;
        3 payload: Option<Value> = message, optional;
        4 metadata: Option<Struct> = message, optional;
    }
    RunAgentInput as Same {
        1 thread_id: String = string;
        2 run_id: String = string;
        3 parent_run_id: Option<String> = string, optional;
        4 state: Option<Value> = message, optional;
        5 messages: Vec<ChatMessage> = message, repeated;
        6 tools: Vec<Tool> = message, repeated;
        7 context: Vec<Context> = message, repeated;
        8 forwarded_props: Option<Value> = message, optional;
        9 resume: Vec<ResumeEntry> = message, repeated;
        10 protocol_version: Option<String> = string, optional;
    }
    Interrupt as Same {
        1 id: String = string;
        2 reason: String = string;
        3 message: Option<String> = string, optional;
        4 tool_call_id: Option<String> = string, optional;
        5 response_schema: Option<Value> = message, optional;
        6 expires_at: Option<String> = string, optional;
        7 metadata: Option<Value> = message, optional;
        8 subagent_run_id: Option<String> = string, optional;
    }
    Operation as NumberedOp {
        1 op: i32 = int32;
        2 path: String = string;
        3 from: Option<String> = string, optional;
        4 value: Option<Value> = message, optional;
    }
}
