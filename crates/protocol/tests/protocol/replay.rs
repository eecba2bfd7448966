//! A consumer that keeps everything, and short ways to write events.

use std::path::PathBuf;

use countersign_protocol::{
    Conversation, DecodeError, Decoder, Event, Format, Frame, Pipeline, Violation, Warning,
};
use serde_json::{Value, json};

#[derive(Debug, Default)]
pub(crate) struct Replay {
    pub(crate) events: Vec<Event>,
    pub(crate) warnings: Vec<Warning>,
    pub(crate) violation: Option<Violation>,
    pub(crate) complete: bool,
    pub(crate) conversation: Conversation,
}

impl Replay {
    /// Serves the events as they are, as SSE.
    pub(crate) fn of(events: &[Value]) -> Self {
        Self::default().feed(Pipeline::new(), sse_frames(events))
    }

    /// The same, between the start and the finish of a run.
    pub(crate) fn in_run(events: &[Value]) -> Self {
        Self::of(&run(events))
    }

    pub(crate) fn feed(mut self, mut pipeline: Pipeline, frames: Vec<Frame>) -> Self {
        let mut deliver = |event: Event| {
            self.warnings.extend(self.conversation.apply(&event));
            self.events.push(event);
        };
        let pushed = frames.into_iter().try_for_each(|frame| pipeline.push(frame, &mut deliver));
        self.violation = pushed.and_then(|()| pipeline.finish(deliver)).err();
        self.warnings.extend(pipeline.take_warnings());
        self.complete = pipeline.is_complete();
        self
    }

    pub(crate) fn code(&self) -> Option<&'static str> {
        self.violation.as_ref().map(Violation::code)
    }

    pub(crate) fn error(&self) -> String {
        self.violation.as_ref().expect("the stream is rejected").to_string()
    }

    pub(crate) fn warning_codes(&self) -> Vec<&'static str> {
        self.warnings.iter().map(Warning::code).collect()
    }

    pub(crate) fn types(&self) -> Vec<&'static str> {
        self.events.iter().map(Event::name).collect()
    }

    pub(crate) fn ids(&self) -> Vec<&str> {
        self.conversation.messages().iter().map(|message| message.id().as_str()).collect()
    }

    pub(crate) fn messages(&self) -> Value {
        json!(self.conversation.messages())
    }
}

pub(crate) fn decode(format: Format, reads: &[&[u8]]) -> (Vec<Frame>, Result<(), DecodeError>) {
    decode_with(Decoder::new(format), reads)
}

pub(crate) fn decode_with(
    mut decoder: Decoder,
    reads: &[&[u8]],
) -> (Vec<Frame>, Result<(), DecodeError>) {
    let mut frames = Vec::new();
    let pushed = reads.iter().try_for_each(|read| decoder.push(read, |frame| frames.push(frame)));
    let ending = pushed.and_then(|()| decoder.finish(|frame| frames.push(frame)));
    (frames, ending)
}

pub(crate) fn sse(events: &[Value]) -> String {
    events.iter().map(|event| format!("data: {event}\n\n")).collect()
}

pub(crate) fn sse_frames(events: &[Value]) -> Vec<Frame> {
    let (frames, ending) = decode(Format::Sse, &[sse(events).as_bytes()]);
    ending.unwrap();
    frames
}

pub(crate) fn started() -> Value {
    json!({"type": "RUN_STARTED", "threadId": "t", "runId": "r"})
}

pub(crate) fn finished() -> Value {
    json!({"type": "RUN_FINISHED", "threadId": "t", "runId": "r"})
}

pub(crate) fn run(events: &[Value]) -> Vec<Value> {
    [&[started()], events, &[finished()]].concat()
}

pub(crate) fn text(id: &str, delta: &str) -> Value {
    json!({"type": "TEXT_MESSAGE_CHUNK", "messageId": id, "delta": delta})
}

pub(crate) fn with(mut event: Value, key: &str, value: Value) -> Value {
    event[key] = value;
    event
}

/// A file or folder of the AG-UI project's test data, or nothing if the test must be skipped.
pub(crate) fn test_data(test: &str, name: &str) -> Option<PathBuf> {
    let Some(folder) = std::env::var_os("COUNTERSIGN_TEST_DATA") else {
        crate::skip::skip(
            "public test data",
            &format!("for {test}, set COUNTERSIGN_TEST_DATA to a folder with agui/{name}"),
        );
        return None;
    };
    Some(PathBuf::from(folder).join("agui").join(name))
}
