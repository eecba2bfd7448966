//! A connection that is written in JavaScript.

use countersign::protocol::{Decoder, Format, Frame, Limit, Limits, Object, RunAgentInput};
use countersign::{BoxError, BoxStream, Cancellation, Connection};
use futures::StreamExt;
use futures::channel::mpsc;
use wasm_bindgen::prelude::*;

use crate::host::{JobGuard, JsHost};
use crate::json;

impl Connection for JsHost {
    fn connect(
        &self,
        mut input: RunAgentInput,
        _: Cancellation,
    ) -> BoxStream<Result<Frame, BoxError>> {
        // Empty means the same as absent, but some servers refuse an input that lacks these.
        input.tools.get_or_insert_default();
        input.context.get_or_insert_default();
        input.state.get_or_insert(Object::new().into());
        input.forwarded_props.get_or_insert(Object::new().into());

        let (frames, received) = mpsc::unbounded();
        let run = JobGuard(self.connect(&json::write(&input), RunSink { frames, decoder: None }));
        Box::pin(received.inspect(move |_| {
            let _lives_as_long_as_the_stream = &run;
        }))
    }

    fn identity(&self) -> Option<String> {
        self.connection_identity()
    }

    fn model(&self) -> Option<String> {
        self.connection_model()
    }
}

/// Takes what one run sends: events one by one, or the bytes of an HTTP reply.
#[wasm_bindgen]
pub struct RunSink {
    frames: mpsc::UnboundedSender<Result<Frame, BoxError>>,
    decoder: Option<Decoder>,
}

// A send fails only when the run is over, and JavaScript has then been told to stop.
#[wasm_bindgen]
impl RunSink {
    /// Takes one event's JSON.
    pub fn event(&self, json: String) {
        let _ = self.frames.unbounded_send(Ok(Frame::Json(json.into_bytes())));
    }

    /// Prepares for bytes, and says whether the media type is one of events.
    pub fn expect(&mut self, content_type: &str, frame_limit: Option<usize>) -> bool {
        let limit = frame_limit.unwrap_or(Limits::new().get(Limit::Frame));
        self.decoder =
            Format::from_content_type(content_type).map(|it| Decoder::new(it).limit(limit));
        self.decoder.is_some()
    }

    /// Takes the next bytes of the reply.
    pub fn bytes(&mut self, bytes: &[u8]) {
        let Self { frames, decoder: Some(decoder) } = self else { return };
        if let Err(error) = decoder.push(bytes, |frame| drop(frames.unbounded_send(Ok(frame)))) {
            let _ = frames.unbounded_send(Err(error.into()));
        }
    }

    /// Ends the stream, cleanly unless there is a `failure`.
    pub fn end(self, failure: Option<String>) {
        let Self { frames, decoder } = self;
        let deliver = |frame| drop(frames.unbounded_send(Ok(frame)));
        let failure = failure.or_else(|| Some(decoder?.finish(deliver).err()?.to_string()));
        if let Some(failure) = failure {
            let _ = frames.unbounded_send(Err(failure.into()));
        }
    }
}
