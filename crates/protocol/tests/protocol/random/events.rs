//! Single events of every type, written as JSON from a table that owes nothing to the crate's types.

use fastrand::Rng;
use serde_json::{Value, json};

use super::{object, patch, text, value};

/// Each field is `name:kind`, or just `name` for a string. A leading `?` makes it optional.
const EVENTS: [(&str, &str); 31] = [
    ("RUN_STARTED", "threadId runId ?protocolVersion:1.0 ?parentRunId ?input:input"),
    ("RUN_FINISHED", "threadId runId ?result:some ?outcome:outcome ?usage:usage[]"),
    ("RUN_ERROR", "message ?code ?usage:usage[]"),
    ("MESSAGES_SNAPSHOT", "messages:message[]"),
    (
        "SUBAGENT_STARTED",
        "subagentRunId name ?description ?parentSubagentRunId ?parentToolCallId ?parentMessageId",
    ),
    ("SUBAGENT_FINISHED", "subagentRunId ?result:some ?outcome:suboutcome"),
    ("SUBAGENT_ERROR", "subagentRunId message ?code"),
    ("STEP_STARTED", "stepName"),
    ("STEP_FINISHED", "stepName"),
    ("TEXT_MESSAGE_START", "messageId ?role:developer|system|assistant|user ?name"),
    ("TEXT_MESSAGE_CONTENT", "messageId delta"),
    ("TEXT_MESSAGE_END", "messageId"),
    ("TEXT_MESSAGE_CHUNK", "?messageId ?role:assistant|user ?name ?delta"),
    ("TOOL_CALL_START", "toolCallId toolCallName ?parentMessageId"),
    ("TOOL_CALL_ARGS", "toolCallId delta"),
    ("TOOL_CALL_END", "toolCallId"),
    ("TOOL_CALL_CHUNK", "?toolCallId ?toolCallName ?parentMessageId ?delta"),
    ("TOOL_CALL_RESULT", "messageId toolCallId content:content ?role:tool"),
    ("REASONING_START", "messageId"),
    ("REASONING_END", "messageId"),
    ("REASONING_MESSAGE_START", "messageId role:reasoning"),
    ("REASONING_MESSAGE_CONTENT", "messageId delta"),
    ("REASONING_MESSAGE_END", "messageId"),
    ("REASONING_MESSAGE_CHUNK", "?messageId ?delta"),
    ("REASONING_ENCRYPTED_VALUE", "subtype:tool-call|message entityId encryptedValue"),
    ("STATE_SNAPSHOT", "snapshot:any"),
    ("STATE_DELTA", "delta:patch"),
    ("ACTIVITY_SNAPSHOT", "messageId activityType content:object ?replace:bool"),
    ("ACTIVITY_DELTA", "messageId activityType patch:patch"),
    ("RAW", "event:any ?source"),
    ("CUSTOM", "name value:any"),
];

/// The events from this place in the table on can be attributed to a subagent.
const FIRST_ATTRIBUTED: usize = 7;

/// One event of each type. They keep to what protobuf can tell apart: no optional list is empty,
/// and an echoed input has all three of its lists.
pub(crate) fn every_event(rng: &mut Rng) -> Vec<Value> {
    let event = |(at, (name, own)): (usize, &(&str, &str))| {
        let tag = if at < FIRST_ATTRIBUTED { "" } else { "?subagentRunId" };
        fields(
            rng,
            &format!("type:{name} {own} {tag} ?timestamp:int ?rawEvent:some ?metadata:object"),
        )
    };
    EVENTS.iter().enumerate().map(event).collect()
}

pub(super) fn fields(rng: &mut Rng, table: &str) -> Value {
    let mut record = json!({});
    for field in table.split_whitespace() {
        let (name, kind) = field.split_once(':').unwrap_or((field, "string"));
        if !name.starts_with('?') || rng.bool() {
            record[name.trim_start_matches('?')] = of_kind(rng, kind);
        }
    }
    record
}

pub(super) fn of_kind(rng: &mut Rng, kind: &str) -> Value {
    if let Some(element) = kind.strip_suffix("[]") {
        return (0..rng.usize(1..4)).map(|_| of_kind(rng, element)).collect();
    }
    let one_of = |rng: &mut Rng, tables: &[&str], shared: &str| {
        let table = tables[rng.usize(..tables.len())];
        fields(rng, &format!("{table} {shared}"))
    };
    match kind {
        "string" => text(rng).into(),
        "bool" => rng.bool().into(),
        "int" => rng.i64(1 - (1 << 53)..1 << 53).into(),
        "uint" => (rng.u64(..1 << 53) >> rng.u32(..54)).into(),
        "any" => value(rng, 3),
        "some" => Some(value(rng, 3)).filter(|value| !value.is_null()).unwrap_or(json!(0)),
        "object" => object(rng, 2),
        "patch" => patch(rng, &json!({"a": [1, {"x/y": null}]})),
        "content" if rng.bool() => text(rng).into(),
        "content" => (0..rng.usize(..3)).map(|_| of_kind(rng, "part")).collect(),
        "part" => one_of(
            rng,
            &["type:text text", "type:image|audio|video|document source:source"],
            "?id ?metadata:some",
        ),
        "source" => one_of(
            rng,
            &["type:data mimeType", "type:url ?mimeType", "type:file ?provider ?mimeType"],
            "value",
        ),
        "message" => one_of(
            rng,
            &[
                "role:developer|system content ?name ?encryptedValue",
                "role:user content:content ?name ?encryptedValue",
                "role:assistant ?content ?toolCalls:call[] ?name ?encryptedValue",
                "role:tool toolCallId content:content ?error ?encryptedValue",
                "role:reasoning content ?encryptedValue",
                "role:activity activityType content:object",
            ],
            "id ?subagentRunId ?metadata:object",
        ),
        "call" => fields(rng, "id type:function function:callee ?encryptedValue ?metadata:object"),
        "callee" => fields(rng, "name arguments"),
        "input" => fields(
            rng,
            "threadId runId messages:message[] ?protocolVersion ?parentRunId ?state:some \
             tools:definition[] context:context[] ?forwardedProps:some resume:answer[]",
        ),
        "definition" => fields(rng, "name description ?parameters:some ?metadata:object"),
        "context" => fields(rng, "description value"),
        "answer" => {
            fields(rng, "interruptId status:resolved|cancelled ?payload:some ?metadata:object")
        }
        "outcome" => one_of(
            rng,
            &[
                "type:success ?pendingToolCallIds:string[]",
                "type:interrupt interrupts:question[]",
                "type:cancelled",
            ],
            "",
        ),
        "question" => fields(
            rng,
            "id reason ?message ?toolCallId ?responseSchema:object ?expiresAt ?subagentRunId \
             ?metadata:object",
        ),
        "suboutcome" => one_of(rng, &["type:success", "type:suspended ?interruptIds:string[]"], ""),
        "usage" => fields(
            rng,
            "?provider ?model ?inputTokens:uint ?outputTokens:uint ?totalTokens:uint \
             ?reasoningTokens:uint ?cachedInputTokens:uint ?cacheWriteInputTokens:uint",
        ),
        words => rng.choice(words.split('|').collect::<Vec<_>>()).into(),
    }
}
