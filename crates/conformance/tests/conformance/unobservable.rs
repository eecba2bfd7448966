//! The producer's duties that cannot be seen from outside, for the rule list in `spec/`.

#[derive(serde::Serialize)]
pub(crate) struct Unobservable {
    pub(crate) requirement: &'static str,
    /// Why it cannot be checked.
    pub(crate) reason: &'static str,
    /// The address of its place in the specification.
    pub(crate) spec: &'static str,
}

macro_rules! unobservable {
    ($($page:literal $requirement:literal $reason:literal;)*) => {
        &[$(Unobservable {
            requirement: $requirement,
            reason: $reason,
            spec: concat!("https://docs.ag-ui.com/spec/1.0/", $page),
        }),*]
    };
}

pub(crate) const ALL: &[Unobservable] = unobservable! {
    "basic#absent-means-absent"
        "A null inside state or metadata is preserved."
        "Only the producer knows what the value was before it was sent.";
    "basic/patterns/interrupt-resume"
        "A producer never waits for the consumer during a run."
        "Waiting looks the same as working slowly.";
    "basic/patterns/interrupt-resume#interrupting"
        "A run that stops to ask does not end in success."
        "A question in prose looks like any other answer.";
    "events/lifecycle#cancelled-runs"
        "A run that was stopped on purpose ends as cancelled."
        "HTTP has no way to ask for a stop, and a stream does not show why it was short.";
    "events/lifecycle#token-usage"
        "Usage counts all of the run's model calls and no other run's, and never gives 0 for unknown."
        "Only the provider knows the true counts. Their sums are checked.";
    "basic/versioning#the-default-additions-are-safe"
        "Nothing essential travels only in an addition, and CUSTOM does not replace a standard event."
        "The meaning of a private payload is unknown.";
    "basic/versioning#version-negotiation"
        "A proxy declares the version that it emits, and live runs in one stream share a version."
        "A replayed or forwarded run looks like a live one.";
    "basic/versioning#downgrading"
        "A downgrade or a flattened result invents nothing, repairs nothing and keeps ids and order."
        "The stream from before the downgrade is not visible.";
    "basic/versioning#downgrading"
        "A producer warns about lossy downgrades, newer peers, stripped input and skipped files."
        "The warnings go to its own log.";
    "basic/run-input#messages"
        "The messages are taken as the whole history, and every context entry is shown to the model."
        "The model's prompt is not visible, and a model may ignore what it is shown.";
    "basic/run-input#provider-file-handles"
        "A file handle is never fetched or parsed."
        "That happens inside the producer.";
    "basic/run-input#forwardedprops"
        "An intermediary passes forwardedProps on unchanged."
        "Only the agent behind it sees what arrives.";
    "basic/run-input#identity"
        "parentRunId names the run that launched this one."
        "That run is on another stream.";
    "events/tool-calls#result-content"
        "A result whose parts the model cannot take is still passed to the model."
        "The model's prompt is not visible.";
    "events/tool-calls#frontend-tools"
        "A run finishes promptly once only frontend results are missing."
        "Only the producer knows what work remains.";
    "events/reasoning"
        "A snapshot repeats an encrypted value that is still needed."
        "Only the producer knows whether it is needed.";
    "basic/patterns/snapshots#snapshots"
        "A snapshot is sent whenever the consumer's copy may differ."
        "The producer's copy is not visible. A delta that fails is reported.";
    "events/activity#activity_delta"
        "A delta changes the activityType only on purpose."
        "A slip looks the same as a change.";
    "events/subagents#attribution"
        "Every event of a subagent carries its id."
        "An untagged event looks like the parent agent's.";
    "basic/capabilities"
        "Declared capabilities have the standard shape and are true."
        "There is no standard way to fetch them.";
    "basic/transports/http-protobuf#negotiation"
        "A producer that speaks protobuf uses it whenever Accept admits it."
        "One that answers in SSE may simply not speak it.";
    "basic/transports/http-protobuf#the-wire-schema"
        "A first-party encoder reproduces the official corpus byte for byte."
        "It binds encoders and not streams, in which equal values may differ in bytes.";
    "basic/transports#the-binding-contract"
        "A transport of your own delivers in order, and tells a clean end from a cut."
        "A recording does not show how it travelled.";
    "events/state"
        "State and messages hold no secrets."
        "Nothing marks a value as secret.";
};
