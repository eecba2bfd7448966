//! `ag-ui-peer thread|stages FILE` prints the messages and state that a recording of one run leaves.

use std::convert::Infallible;
use std::error::Error;
use std::io::{BufWriter, Write, stdout};
use std::pin::pin;

use ag_ui::client::transport::{
    RawTransportFuture, TransportFuture, boxed_raw_stream, boxed_stream, decode_events,
    decode_raw_events,
};
use ag_ui::client::{Applier, ChunkNormalizer, RunEnd, Thread, Transport, Verifier};
use ag_ui::{Message, RunAgentInput};
use futures_executor::block_on;
use futures_util::future::ok;
use futures_util::{Stream, StreamExt, stream};
use serde_json::Value;

type Outcome = Result<(), Box<dyn Error>>;

fn main() -> Outcome {
    let [_, way, path] = &Vec::from_iter(std::env::args())[..] else {
        return Err("give `thread` or `stages`, and a recording".into());
    };
    let recording = Recording(std::fs::read(path)?.leak());
    match way.as_str() {
        "thread" => block_on(thread(recording)),
        "stages" => block_on(stages(recording)),
        _ => Err(format!("{way:?} is neither `thread` nor `stages`").into()),
    }
}

/// The crate's client, as its documentation starts from.
async fn thread(recording: Recording) -> Outcome {
    let mut thread = Thread::new(recording, "thread-1");
    thread.set_next_run_id("run-1");
    let report = thread.run()?.collect_report().await;
    if !matches!(report.end, RunEnd::Success { .. }) || !report.diagnostics.is_empty() {
        return Err(format!("{:?}: {:?}", report.end, report.diagnostics).into());
    }
    print(thread.messages(), thread.raw_state())
}

/// The client's stages alone, without the copy that it makes for each update.
async fn stages(recording: Recording) -> Outcome {
    let mut events = pin!(decode_events(recording.reads()));
    let (mut chunks, mut expanded) = (ChunkNormalizer::new(), Vec::new());
    let (mut verifier, mut applier) = (Verifier::new(), Applier::new());
    while let Some(event) = events.next().await {
        chunks.normalize(event?, &mut expanded)?;
        for event in expanded.drain(..) {
            verifier.verify(&event)?;
            applier.apply(&event)?;
        }
    }
    verifier.finish()?;
    print(applier.messages(), applier.state())
}

fn print(messages: &[Message], state: &Value) -> Outcome {
    let mut out = BufWriter::new(stdout().lock());
    serde_json::to_writer(&mut out, &(messages, state))?;
    Ok(out.flush()?)
}

/// Stands where the crate's HTTP transport would, and decodes as that does.
struct Recording(&'static [u8]);

impl Recording {
    fn reads(&self) -> impl Stream<Item = Result<&'static [u8], Infallible>> + use<> {
        stream::iter(self.0.chunks(64 << 10).map(Ok))
    }
}

impl Transport for Recording {
    fn run(&self, _: RunAgentInput) -> TransportFuture {
        Box::pin(ok(boxed_stream(decode_events(self.reads()))))
    }

    fn run_raw(&self, _: RunAgentInput) -> RawTransportFuture {
        Box::pin(ok(boxed_raw_stream(decode_raw_events(self.reads()))))
    }
}
