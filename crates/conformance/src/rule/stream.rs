//! The rules that a stream shows by itself. The pipeline's own codes are the ids of its rules.

use super::rules;

rules! { FRAMING on Stream:
    "http-status" Error "basic/transports/http-sse#response"
        "A reply that carries events has the status 200."
        "Answer 200 once the run starts, and report later failures with RUN_ERROR.";
    "content-type" Error "basic/transports/http-sse#response"
        "A reply is SSE, or protobuf if the request admits it, and its Content-Type says which."
        "Send `Content-Type: text/event-stream` and frame each event as `data: {...}` and a blank line.";
    "sse-line-ending" Error "basic/transports/http-sse#response"
        "SSE lines end in LF alone."
        "Set the line separator of your SSE library to \"\\n\". If Git or a shell changed a recording's line endings, record it again with `curl -o`.";
    "sse-one-event" Error "basic/transports/http-sse#response"
        "The data of one SSE event is one AG-UI event."
        "End every event with a blank line, so \"\\n\\n\".";
    "sse-unterminated" Warning "basic/transports/http-sse#response"
        "The last SSE event ends in a blank line too. Some parsers drop it otherwise."
        "End every event with \"\\n\\n\", or save the recording without trimming it.";
    "sse-stray-line" Warning "basic/transports/http-sse#response"
        "Each line of an SSE stream is a field of SSE, a comment or blank. Consumers ignore any other."
        "Put `data: ` before an event, and keep logs out of the body.";
    "end-sentinel" Error "basic/transports/http-sse#response"
        "A stream ends by closing. It has no marker such as [DONE]."
        "Remove the marker, and close the body after RUN_FINISHED or RUN_ERROR.";
    "not-json" Error "basic/transports/http-sse#response"
        "Each frame is one JSON value in UTF-8."
        "Serialise each event whole with a JSON library.";
    "not-protobuf" Error "basic/transports/http-protobuf#the-wire-schema"
        "Each binary frame is one Event message."
        "Write a big-endian 32-bit length, then the message as the official encoder writes it.";
    "truncated" Error "basic/transports#truncation"
        "A stream holds at least one run, and ends only after RUN_FINISHED or RUN_ERROR."
        "Catch failures, and send RUN_ERROR before closing the stream.";
    "split-character" Warning "basic/patterns/streaming#open-content-close"
        "A string holds whole characters. Half of a UTF-16 pair is lost outside JavaScript."
        "Split text between code points.";
}

rules! { SHAPES on Stream:
    "missing-field" Error "basic/processing#the-rule"
        "An event has every field that its schema requires."
        "Add the field, under its camelCase name.";
    "malformed" Error "basic/processing#the-rule"
        "A field has a value that its schema allows."
        "Send the type that the schema gives. Consumers convert nothing.";
    "null-field" Error "basic#absent-means-absent"
        "Null never stands for a missing value."
        "Leave an optional field out (in Pydantic, `exclude_none=True`), and give a required one a value.";
    "empty-id" Warning "basic#identifiers"
        "An optional id names something, or is left out. Consumers differ on what an empty one means."
        "Leave the field out when there is no id.";
    "unknown-event" Error "basic/processing#what-a-producer-must-not-do"
        "An event has one of the 31 types of AG-UI 1.0."
        "Write the type like RUN_STARTED, and send events of your own as CUSTOM.";
    "unknown-property" Error "basic/versioning#what-a-producer-owes"
        "An object has only the fields that its schema defines."
        "Check the spelling, or move the data into `metadata`.";
    "unknown-member" Error "basic/versioning#what-a-producer-owes"
        "An outcome, role, content part, source or patch operation is of a kind that the schema defines."
        "Use a defined kind. Consumers drop any other, and read a dropped outcome as success.";
    "retired-shape" Error "basic/versioning#retired-shapes"
        "A producer sends no shape from before 1.0."
        "Send REASONING_* for THINKING_*, and image, audio, video or document parts for binary ones.";
    "missing-version" Warning "basic/versioning#version-negotiation"
        "RUN_STARTED declares the version. Only a producer from before 1.0 may leave it out."
        "Add `\"protocolVersion\": \"1.0\"` to RUN_STARTED.";
    "unreadable-version" Warning "basic/versioning#version-negotiation"
        "A version reads MAJOR.MINOR."
        "Declare the protocol's version, \"1.0\", and not that of a package.";
    "newer-version" Warning "basic/versioning#the-default-additions-are-safe"
        "What a later version adds cannot be judged by the rules of 1.0, and its consumers drop it."
        "Make sure that nothing essential travels only in an addition.";
}

rules! { ORDER on Stream:
    "run-not-started" Error "events/lifecycle#the-run"
        "A stream begins with RUN_STARTED or RUN_ERROR."
        "Send RUN_STARTED before anything else.";
    "nested-run" Error "events/lifecycle#several-runs-on-one-stream"
        "A run starts only when none is active."
        "End the active run first. Report an inner agent with SUBAGENT_STARTED.";
    "after-run-end" Error "events/lifecycle#after-a-run-closes"
        "Only RUN_STARTED follows the end of a run, or RUN_ERROR after RUN_FINISHED."
        "End a run once, after its last event.";
    "run-mismatch" Error "basic/run-input#identity"
        "RUN_FINISHED has the runId of its RUN_STARTED."
        "Use one runId for both events.";
    "thread-mismatch" Error "basic/run-input#identity"
        "Every RUN_STARTED and RUN_FINISHED has the request's threadId."
        "Copy the threadId from the request.";
    "run-id-reused" Error "basic#identifiers"
        "A runId is used once in a thread."
        "Copy the runId from the request, and give each replayed run its own.";
    "left-open" Error "events/lifecycle#several-runs-on-one-stream"
        "Every message, tool call, reasoning span, step and subagent is closed before RUN_FINISHED."
        "Send the closing event first, even in a cancelled run, or end with RUN_ERROR.";
    "already-open" Error "basic/patterns/streaming#open-content-close"
        "Nothing is opened while it is open."
        "Send one start for each id, and do not mix chunks with explicit events.";
    "not-open" Error "basic/patterns/streaming#open-content-close"
        "Content and ends go only to what is open."
        "Send the start first and the end last, with the same id, and do not mix chunks with explicit events.";
    "chunk-incomplete" Error "basic/patterns/streaming#the-first-chunk"
        "A first chunk has its id, and for a call the tool's name."
        "Repeat the id on every chunk, since most other events close a chunk stream.";
    "chunk-conflict" Error "basic/patterns/streaming#continuation-chunks"
        "A later chunk does not change the role, name or parent that the first one set."
        "Repeat the field unchanged, or leave it out.";
    "chunk-ambiguous" Error "basic/patterns/streaming#closing-a-chunk-stream"
        "A chunk says what it continues when several subagents have one open."
        "Add the id or the subagentRunId to the chunk.";
    "wrong-owner" Error "events/subagents#ownership"
        "An event is not attributed to another subagent than what it continues."
        "Tag it as the opening event was tagged.";
    "reused-id" Error "basic#identifiers"
        "Each subagent invocation and each interrupt of a run has its own id."
        "Make a new id for each.";
    "unknown-parent" Error "events/subagents#nesting-and-parallelism"
        "A parentSubagentRunId names an invocation that this run has announced."
        "Announce the parent first, or leave the field out.";
    "subagent-announced-late" Error "events/subagents#lifecycle"
        "SUBAGENT_STARTED comes before every event that is attributed to the subagent."
        "Announce the subagent before it starts work.";
    "subagent-unannounced" Warning "events/subagents#lifecycle"
        "A subagent's events lie between its SUBAGENT_STARTED and its end, if the producer can report those."
        "Send SUBAGENT_STARTED before its first event, and SUBAGENT_FINISHED after its last.";
}

rules! { MEANING on Stream:
    "message-id-clash" Error "basic#identifiers"
        "A messageId names one message in the thread."
        "Give text, reasoning, activities and each tool result ids of their own.";
    "reopened-differently" Error "events/tool-calls#tool_call_end"
        "A message or call that is opened again keeps its role, name, parent and owner."
        "Repeat the fields of the first start, or use a new id.";
    "call-id-reused" Warning "basic#identifiers"
        "A toolCallId names one call. Starting it again after its result appends to the old arguments."
        "Make a new id for each call, even if the model's server repeats its own.";
    "pending-mismatch" Error "events/tool-calls#frontend-tools"
        "pendingToolCallIds lists exactly the run's calls that have no result, in call order."
        "Build the list from the calls that were started and not answered.";
    "pending-unlisted" Warning "events/tool-calls#frontend-tools"
        "A run that succeeds with unanswered calls lists them."
        "Add `\"outcome\": {\"type\": \"success\", \"pendingToolCallIds\": [...]}` to RUN_FINISHED.";
    "interrupt-as-success" Error "basic/patterns/interrupt-resume"
        "A run that stops to ask ends with the interrupt outcome, and not with an event or call of its own kind."
        "Finish with `\"outcome\": {\"type\": \"interrupt\", \"interrupts\": [...]}` (in ag-ui-langgraph, `emit_interrupt_outcome=True`).";
    "cancelled-with-result" Warning "events/lifecycle#cancelled-runs"
        "A cancelled run has no result."
        "Leave `result` out.";
    "usage-total" Error "events/lifecycle#token-usage"
        "totalTokens is inputTokens plus outputTokens."
        "Compute the total, and do not copy the provider's.";
    "usage-parts" Error "events/lifecycle#token-usage"
        "Cached tokens are part of inputTokens, and reasoning tokens are part of outputTokens."
        "Add them in where the provider counts them apart.";
    "usage-repeated" Warning "events/lifecycle#token-usage"
        "Usage has one entry for each provider and model."
        "Sum the calls to one model.";
    "patch-failed" Warning "basic/patterns/snapshots#when-a-patch-does-not-apply"
        "A delta applies to the value that the consumer holds."
        "Compute the delta against what was last sent, or send a snapshot.";
    "activity-without-snapshot" Error "events/activity#activity_delta"
        "An activity is made by a snapshot before any delta."
        "Send ACTIVITY_SNAPSHOT with this messageId first.";
    "activity-not-object" Error "events/activity#activity_delta"
        "A patch leaves an activity's content an object."
        "Patch a member of the content, and not its root.";
    "encrypted-without-target" Warning "events/reasoning"
        "An encrypted value names a message or call that the consumer holds. It is dropped otherwise."
        "Send it after the start of its message or call, with the matching subtype.";
    "snapshot-changes-id" Warning "events/state#messages_snapshot"
        "A snapshot restates a tool result under the id that it had. A new id moves it to the end."
        "Keep message ids the same in events and snapshots.";
    "raw-only" Warning "events/passthrough#raw"
        "RAW events go with standard events, and do not replace them."
        "Translate the provider's events as well.";
    "custom-unprefixed" Warning "events/passthrough#custom"
        "A CUSTOM name has a vendor's or application's prefix. Bare names are the protocol's."
        "Write the name like `acme.cart-updated`.";
    "metadata-unprefixed" Warning "basic/metadata#keys"
        "A metadata key has a vendor's or application's prefix."
        "Write the key like `acme.traceId`, or put it in an object under your name.";
    "metadata-reserved" Warning "basic/metadata#keys"
        "The metadata key `ag-ui` is for the protocol's own use."
        "Put data of your own under another key.";
    "provider-case" Warning "basic/run-input#provider-file-handles"
        "The provider of a file source is a vendor id in lower case."
        "Write it like `openai`.";
}
