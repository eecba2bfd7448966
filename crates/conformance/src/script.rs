//! Runs to play, faulty ones too, and what the requests for them must hold.

pub(crate) mod expectation;
pub(crate) mod pattern;
mod playback;
pub(crate) mod requests;
mod server;
mod steady;

use countersign::protocol::{Event, Format, HiddenCharacter, RunAgentInput, exact};
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

pub(crate) use server::refusal;
pub use server::{HttpRequest, ScriptServer};

/// What an agent answers to each request of one conversation. A [`ScriptServer`] or a
/// [`ScriptedAgent`](crate::ScriptedAgent) plays it.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
pub struct Script {
    /// One run for each request, in order.
    pub(crate) runs: Vec<Run>,
    /// The member of its file that says what the client must do inside, where no agent can see.
    #[serde(skip)]
    unseen: Option<&'static str>,
}

/// The reply to one request.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
pub(crate) struct Run {
    /// A pattern that the request must match.
    expect: Option<Value>,
    /// Events, which need not be valid. The strings "$thread" and "$run" in them become the
    /// request's ids. A string in place of an event is sent as it is, with no framing.
    events: Vec<Value>,
    /// What happens after the last event.
    pub(crate) end: End,
    /// The HTTP status. The default is 200.
    status: Option<u16>,
    /// The Content-Type. The default is that of the format.
    content_type: Option<String>,
    /// How events are framed.
    format: Framing,
    /// Where the body is cut into writes. The default is after each event.
    split: Option<Split>,
    /// The pause between writes, in milliseconds. The default is 2 with `split`, and otherwise 0.
    pause_ms: Option<u64>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum End {
    /// The stream ends.
    #[default]
    Close,
    /// The connection breaks.
    Abort,
    /// The stream stays open until the client leaves.
    Hang,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Framing {
    #[default]
    Sse,
    SseCrlf,
    Ndjson,
    Protobuf,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "a number of bytes above 0, or a list of offsets")]
enum Split {
    /// After every so many bytes.
    Every(std::num::NonZeroUsize),
    /// At these byte offsets.
    At(Vec<usize>),
}

/// Why a [`Script`] cannot be played.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ScriptError(String);

impl Script {
    /// Reads `{"runs": [{"expect": {...}, "events": [...]}]}`. A scenario is a script too, and so is
    /// an official fixture, whose `stream` is its one run. What they expect inside the client takes
    /// a [`ClientTest`](crate::ClientTest) to judge.
    ///
    /// # Errors
    /// It is no script, has no run, or has an event or a number that its format cannot carry.
    pub fn from_json(text: &str) -> Result<Self, ScriptError> {
        HiddenCharacter::explain(text.trim_start_matches('\u{feff}'), Self::read)
            .map_err(ScriptError)
    }

    fn read(text: &str) -> Result<Self, ScriptError> {
        #[derive(Deserialize)]
        #[serde(expecting = r#"an object such as {"runs": [{"events": []}]}"#)]
        struct File {
            #[serde(default)]
            runs: Vec<Run>,
            stream: Option<Vec<Value>>,
            steps: Option<IgnoredAny>,
            expect: Option<IgnoredAny>,
        }
        let File { mut runs, stream, steps, expect } =
            serde_json::from_str(text).map_err(|error| ScriptError(error.to_string()))?;
        if let Some(number) = exact::rounded_numbers(text).next() {
            return Err(ScriptError(format!(
                "the number {number} would be rounded; write its event as a string, which is sent raw"
            )));
        }
        runs.extend(stream.map(|events| Run { events, ..Run::default() }));
        if runs.is_empty() {
            return Err(ScriptError(
                r#"it has no run; write {"runs": [{"events": [...]}]}"#.into(),
            ));
        }
        for (run, number) in runs.iter().zip(1..) {
            run.validate().map_err(|problem| ScriptError(format!("run {number}: {problem}")))?;
        }
        Ok(Self { runs, unseen: steps.map(|_| "steps").or(expect.map(|_| "expect")) })
    }
}

impl Run {
    fn validate(&self) -> Result<(), String> {
        if self.status.is_some_and(|status| !(200..600).contains(&status)) {
            return Err("the status is not from 200 to 599".into());
        }
        if self.content_type.as_ref().is_some_and(|text| text.contains(char::is_control)) {
            return Err("the contentType has a control character".into());
        }
        let framed = self.events.iter().zip(1..).filter(|(event, _)| !event.is_string());
        for (event, number) in framed.filter(|_| self.format == Framing::Protobuf) {
            let event = Event::deserialize(event)
                .map_err(|error| format!("event {number} cannot be protobuf: {error}; use SSE"))?;
            if let Some(rounding) = Format::Protobuf.roundings(&event).first() {
                return Err(format!("event {number}: {rounding}"));
            }
        }
        Ok(())
    }

    /// The events, with the request's ids in them.
    fn events_for(&self, input: &RunAgentInput) -> Vec<Value> {
        fn fill(value: &mut Value, input: &RunAgentInput) {
            match value {
                Value::String(text) if text == "$thread" => *text = input.thread_id.to_string(),
                Value::String(text) if text == "$run" => *text = input.run_id.to_string(),
                Value::Array(items) => items.iter_mut().for_each(|item| fill(item, input)),
                Value::Object(members) => members.values_mut().for_each(|item| fill(item, input)),
                _ => {}
            }
        }
        let mut events = self.events.clone();
        events.iter_mut().for_each(|event| fill(event, input));
        events
    }

    pub(crate) fn uses_crlf(&self) -> bool {
        self.format == Framing::SseCrlf
    }

    /// Where the request first departs from what the run expects, and how.
    pub(crate) fn mismatch(&self, request: &Value) -> Option<(String, String)> {
        pattern::mismatch(Some(request), self.expect.as_ref()?, "")
    }
}
