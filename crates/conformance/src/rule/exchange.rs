//! The rules that take both directions to see.

use super::rules;

rules! { EXCHANGE on Exchange:
    "run-not-echoed" Error "basic/run-input#identity"
        "The last run of a stream has the request's runId."
        "Copy the runId from the request.";
    "history-restreamed" Error "events/lifecycle#several-runs-on-one-stream"
        "A message that the request held is not streamed again, since that appends to it."
        "Stream only new messages, and restate old ones with MESSAGES_SNAPSHOT.";
    "state-baseline" Error "basic/run-input#state"
        "Until the first snapshot, state deltas apply to the request's state, or to {} if it had none."
        "Start from the request's state, or send STATE_SNAPSHOT first.";
    "frontend-answered" Error "events/tool-calls#frontend-tools"
        "A producer never answers a call to one of the request's tools."
        "Finish the run and leave the call unanswered. Its result comes in the next request.";
    "frontend-interrupt" Error "events/tool-calls#frontend-tools"
        "A run that only waits for the request's tools ends in success, and not in an interrupt."
        "Finish with the success outcome, and list the calls in pendingToolCallIds.";
    "tool-not-offered" Warning "events/tool-calls#frontend-tools"
        "A call that is left to the consumer is to a tool that the request offered."
        "Answer calls to the agent's own tools with TOOL_CALL_RESULT.";
    "unknown-call" Warning "basic#identifiers"
        "The toolCallId of a result or an interrupt names a call in the stream or the request."
        "Use the id that TOOL_CALL_START had.";
}

rules! { ENDPOINT on Endpoint:
    "stream-not-closed" Error "basic/transports/http-sse#response"
        "The stream closes after the requested run ends."
        "End the body after RUN_FINISHED or RUN_ERROR.";
    "not-streamed" Warning "basic/transports/http-sse#response"
        "Events are sent as they happen."
        "Flush after each event, and turn off compression and proxy buffering (`X-Accel-Buffering: no`).";
    "run-failed" Warning "events/lifecycle#run_error"
        "A plain request succeeds. RUN_ERROR is valid, but leaves most checks unexercised."
        "Fix what the error names, or choose a prompt that the agent accepts.";
    "bad-input-accepted" Error "basic/transports/http-sse#errors"
        "A request that is not JSON, or has a malformed field, gets an HTTP error status and no stream."
        "Validate the request before the response begins, and answer 400 or 422.";
    "optional-input-required" Error "basic/run-input#tools"
        "A request needs only threadId, runId and messages."
        "Read absent tools and context as empty, and absent state as {}.";
    "unknown-input-refused" Error "basic/run-input#error-handling"
        "Unknown fields in a request are ignored."
        "Make the request's parser drop what it does not know.";
    "newer-minor-refused" Error "basic/versioning#version-negotiation"
        "A request in a later minor version is served."
        "Refuse only a major version that you do not speak.";
    "version-echoed" Error "basic/versioning#version-negotiation"
        "RUN_STARTED declares the producer's own version."
        "Send the constant \"1.0\", and not the request's value.";
    "unusable-part-refused" Error "basic/run-input#messages"
        "A content part that the agent cannot use does not fail the run."
        "Skip the part, and go on with the rest of the message.";
    "tool-result-refused" Error "events/tool-calls#frontend-tools"
        "The thread goes on when the next request answers a call with a tool message."
        "Accept a history that ends in tool messages, and pass them to the model.";
    "tool-schema-refused" Warning "basic/run-input#tools"
        "A tool's parameters may be any JSON Schema, such as one that allows null."
        "Pass the schema to the model as it is, or convert `\"type\": [..., \"null\"]` and `anyOf` too.";
    "tool-result-lost" Warning "events/tool-calls#frontend-tools"
        "The model gets a frontend tool's result, even if the same turn called a tool of the agent's."
        "End the run once the agent's own calls are answered, and give the model no placeholder for the others.";
    "arguments-not-json" Warning "events/tool-calls#tool_call_args"
        "The deltas of a call join to a JSON object. Any other text is valid, but no tool can use it."
        "Send each piece of the arguments once, and encode them once.";
    "resume-refused" Error "basic/patterns/interrupt-resume#resuming"
        "The thread goes on when the next request has a resume entry for each interrupt."
        "Read `resume` from the request, with the statuses resolved and cancelled, and require nothing else.";
    "stray-resume-refused" Warning "basic/patterns/interrupt-resume#resuming"
        "A resume entry for an interrupt that was never raised is ignored."
        "Log the entry, and run without it.";
    "interrupt-skipped" Error "basic/patterns/interrupt-resume#resuming"
        "A run does not succeed while a call that awaits approval has no resume entry."
        "Refuse the request, or end with the same interrupt again.";
}

rules! { ADAPTER on Adapter:
    "adapter-failed" Error "events/lifecycle#the-run"
        "An adapter answers a plain request in time, with no error."
        "Fix what the error names. A mock behind the adapter must answer any number of requests.";
    "broken-by-cancellation" Error "events/lifecycle#cancelled-runs"
        "An adapter answers the next request after a run was cancelled or dropped."
        "Release locks and connections when the stream is dropped.";
}

rules! { CLIENT on Client:
    "request-headers" Error "basic/transports/http-sse#request"
        "A request has `Content-Type: application/json`, and names text/event-stream in Accept."
        "Set both headers. A wildcard would also admit protobuf.";
    "request-malformed" Error "basic/processing#outgoing-material"
        "A request is a RunAgentInput with no malformed field."
        "Validate the input just before it is sent.";
    "request-unknown-material" Error "basic/processing#outgoing-material"
        "A request holds only what AG-UI 1.0 defines, with no null for an absent field."
        "Strip the input just before it is sent. Data of your own goes in forwardedProps or metadata.";
    "request-version" Error "basic/run-input#protocolversion"
        "A request declares the client's version."
        "Add `\"protocolVersion\": \"1.0\"`.";
    "request-ids" Error "basic#identifiers"
        "A conversation keeps its threadId, each request has a new runId, and message ids are unique."
        "Make the threadId once, and every other id anew.";
    "request-activity" Error "basic/run-input#messages"
        "A request holds no activity message."
        "Filter them out of the messages that are sent.";
    "call-unanswered" Error "events/tool-calls#frontend-tools"
        "Before a thread goes on, each call to an offered tool has exactly one tool message."
        "Answer every call, even one that failed or was declined.";
    "resume-incomplete" Error "basic/patterns/interrupt-resume#resuming"
        "The request after an interrupt has a resume entry for each of its interrupts."
        "Send `\"status\": \"cancelled\"` for one that is abandoned.";
    "resume-unknown" Error "basic/patterns/interrupt-resume#resuming"
        "A resume entry names an interrupt of the latest interrupted run."
        "Answer a local tool with a tool message, and send each resume list once.";
    "resume-expired" Warning "basic/patterns/interrupt-resume#resuming"
        "An interrupt that has expired is cancelled, and not resolved."
        "Compare expiresAt with the clock before sending.";
    "history-changed" Error "basic/patterns/streaming#open-content-close"
        "A message goes back with exactly the text that was streamed, and with its encrypted value."
        "Decode UTF-8 across reads, join deltas unchanged, and keep encryptedValue.";
    "history-dropped" Warning "basic/run-input#messages"
        "A request holds the messages of the last run, unless the application removed them on purpose."
        "Send the whole history, under the ids that the agent gave.";
    "state-dropped" Warning "basic/run-input#state"
        "A request holds the state that the last run left, unless the application changed it on purpose."
        "Apply snapshots and deltas, each patch whole or not at all, and send the result.";
    "request-unexpected" Error "basic/run-input"
        "A request matches the script's `expect`, and the script has a run for it."
        "Change the client, or the script.";
}
