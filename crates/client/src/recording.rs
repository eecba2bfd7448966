//! Recording a connection's streams, and playing them back.

use std::collections::VecDeque;
use std::io::Write;
use std::sync::{Arc, Mutex, mpsc};

use countersign_protocol::event::Custom;
use countersign_protocol::recording::{Found, Reader, Unreadable};
use countersign_protocol::{DecodeError, Frame, Limit, Limits, RunAgentInput, Stages, exact};
use futures::{StreamExt, stream};
use serde_json::Value;

use crate::bridge::NOTICE_EVENT;
use crate::portable::lock;
use crate::{BoxError, BoxStream, Cancellation, Connection};

/// An SSE comment, so that other readers pass over it.
const NEW_STREAM: &str = ": countersign stream";

/// A [`Connection`] that writes another's events, as they arrive, as server-sent events.
pub struct Recorder<C, W> {
    connection: C,
    sink: Arc<Mutex<W>>,
}

impl<C: Connection, W: Write + Send + 'static> Recorder<C, W> {
    /// Records into `sink`. If that cannot be written, the run fails.
    pub fn new(connection: C, sink: W) -> Self {
        Self { connection, sink: Arc::new(Mutex::new(sink)) }
    }
}

impl<C: Connection, W: Write + Send + 'static> Connection for Recorder<C, W> {
    fn identity(&self) -> Option<String> {
        self.connection.identity()
    }

    fn model(&self) -> Option<String> {
        self.connection.model()
    }

    fn connect(
        &self,
        input: RunAgentInput,
        cancellation: Cancellation,
    ) -> BoxStream<Result<Frame, BoxError>> {
        let sink = self.sink.clone();
        let write = move |bytes: &[u8]| -> Result<(), BoxError> {
            let mut sink = lock(&sink);
            let written = sink.write_all(bytes).and_then(|()| sink.flush());
            written.map_err(|error| format!("the recording cannot be written: {error}").into())
        };
        if let Err(error) = write(format!("{NEW_STREAM}\n\n").as_bytes()) {
            return Box::pin(stream::iter([Err(error)]));
        }
        Box::pin(self.connection.connect(input, cancellation).map(move |frame| {
            let frame = frame?;
            if let Some(json) = json_of(&frame) {
                let lines = json.split(|byte| matches!(byte, b'\n' | b'\r'));
                let event = lines.flat_map(|line| [b"data: ", line, b"\n"]).chain([&b"\n"[..]]);
                write(&Vec::from_iter(event).concat())?;
            }
            Ok(frame)
        }))
    }
}

/// A [`Connection`] that answers each request with the next stream of a recording, under the
/// request's own thread and run ids. It is for tests.
///
/// ```
/// let recording = r#"
/// {"type": "RUN_STARTED", "threadId": "t", "runId": "r"}
/// {"type": "TEXT_MESSAGE_CHUNK", "messageId": "m", "delta": "Hello"}
/// {"type": "RUN_FINISHED", "threadId": "t", "runId": "r"}
/// "#;
/// # #[tokio::main(flavor = "current_thread")]
/// # async fn run(recording: &str) -> Result<(), countersign::BoxError> {
/// let chat = countersign::ChatClient::builder(countersign::Replay::new(recording)?).build()?;
/// assert_eq!(chat.send("Hi").await?.text(), "Hello");
/// # Ok(())
/// # }
/// # run(recording).unwrap();
/// ```
#[derive(Debug)]
pub struct Replay {
    streams: Mutex<VecDeque<Vec<Recorded>>>,
}

/// An event, or one that is played back as it is, since parsing it would fail or change it.
type Recorded = Result<Value, Frame>;

impl Replay {
    /// Reads what a [`Recorder`] wrote, or any other recording that a [`Reader`] knows, in which
    /// each run then counts as one stream.
    ///
    /// # Errors
    /// The bytes are in no format of AG-UI, stop inside a frame, or have one that is too large.
    pub fn new(recording: impl AsRef<[u8]>) -> Result<Self, BoxError> {
        Self::with_limits(recording, &Limits::new())
    }

    /// Like [`new`](Self::new), for a client that has these limits.
    ///
    /// # Errors
    /// As for `new`.
    pub fn with_limits(recording: impl AsRef<[u8]>, limits: &Limits) -> Result<Self, BoxError> {
        let (mut frames, mut marks, mut flaw) = (Vec::new(), Vec::new(), None);
        let mut keep = |found: Found<'_>| match found {
            Found::Frame(frame, line) => frames.push((frame, line)),
            Found::Comment(text, line) if text.trim_ascii_end() == NEW_STREAM.as_bytes() => {
                marks.push(line);
            }
            Found::Flaw(it, line) if it.is_fatal => {
                flaw.get_or_insert(format!("line {line}: {}", it.message));
            }
            Found::Cut(..) => drop(flaw.get_or_insert(DecodeError::Truncated.to_string())),
            _ => {}
        };
        let mut reader = Reader::new(limits.get(Limit::Frame));
        match reader.push(recording.as_ref(), &mut keep).and_then(|()| reader.finish(&mut keep)) {
            Ok(()) => flaw.map_or(Ok(()), Err)?,
            Err(Unreadable::TooLarge(_)) => Err(limits.explain(Limit::Frame, "an event"))?,
            Err(error) => Err(error)?,
        }
        if frames.is_empty() && marks.is_empty() {
            return Err("the recording has no events".into());
        }
        let mut streams = VecDeque::from(vec![Vec::new(); marks.len() + 1]);
        for (frame, line) in frames {
            record(frame, limits, &mut streams[marks.partition_point(|mark| *mark < line)]);
        }
        let unmarked = streams.pop_front().unwrap_or_default();
        if marks.is_empty() {
            streams.extend(
                unmarked.chunk_by(|_, next| !is_type(next, "RUN_STARTED")).map(<[_]>::to_vec),
            );
        }
        Ok(Self { streams: Mutex::new(streams) })
    }
}

impl Connection for Replay {
    fn connect(&self, input: RunAgentInput, _: Cancellation) -> BoxStream<Result<Frame, BoxError>> {
        let Some(events) = lock(&self.streams).pop_front() else {
            return Box::pin(stream::iter([Err("the recording has no more runs".into())]));
        };
        // Runs before the last one were replayed history, and keep their ids.
        let requested = events.iter().rfind(|event| is_type(event, "RUN_STARTED"));
        let requested = requested.and_then(|event| event.as_ref().ok()?.get("runId").cloned());
        Box::pin(stream::iter(events).map(move |event| {
            let has_ids = is_type(&event, "RUN_STARTED") || is_type(&event, "RUN_FINISHED");
            let mut event = match event {
                Ok(event) => event,
                Err(frame) => return Ok(frame),
            };
            if let Some(id) = event.get_mut("threadId").filter(|_| has_ids) {
                *id = input.thread_id.as_str().into();
            }
            if let Some(id) =
                event.get_mut("runId").filter(|id| has_ids && Some(&**id) == requested.as_ref())
            {
                *id = input.run_id.as_str().into();
            }
            Ok(Frame::Json(event.to_string().into_bytes()))
        }))
    }
}

fn record(frame: Frame, limits: &Limits, events: &mut Vec<Recorded>) {
    let json = json_of(&frame).filter(|json| limits.admits_json(json));
    let rounded = json.as_deref().and_then(|json| {
        exact::rounded_numbers(str::from_utf8(json).ok()?).next().map(str::to_owned)
    });
    let event = json.and_then(|json| serde_json::from_slice(&json).ok());
    let Some(number) = rounded else { return events.push(event.ok_or(frame)) };
    let event = event.ok_or_else(|| frame.clone());
    // The two events whose ids are replaced cannot be played as they are.
    let notice = format!("the recording has the number {number}, which was rounded");
    let notice = Err(Custom::new(NOTICE_EVENT, notice).into());
    if is_type(&event, "RUN_STARTED") {
        events.extend([event, notice]);
    } else if is_type(&event, "RUN_FINISHED") {
        events.extend([notice, event]);
    } else {
        events.push(Err(frame));
    }
}

fn is_type(event: &Recorded, name: &str) -> bool {
    event.as_ref().is_ok_and(|event| event["type"] == name)
}

/// `None` for protobuf that is no event which this version knows.
fn json_of(frame: &Frame) -> Option<Vec<u8>> {
    match frame {
        Frame::Event(event) => serde_json::to_vec(event).ok(),
        Frame::Json(text) => Some(text.clone()),
        _ => {
            // Raw middleware gets the decoded event before any rule on order applies to it.
            let (sender, decoded) = mpsc::channel();
            let catch = move || {
                let sender = sender.clone();
                move |event: Value, _: &mut Vec<Value>| drop(sender.send(event))
            };
            Stages::new().raw_middleware(catch).pipeline().push(frame.clone(), drop).ok()?;
            decoded.try_recv().ok().map(|event| event.to_string().into_bytes())
        }
    }
}
