//! Makes a model a connection.

use std::pin::pin;
use std::sync::Arc;

use countersign_protocol::event::RunStarted;
use countersign_protocol::{Event, Frame, Message, RunAgentInput, RunWriter};
use futures::{StreamExt, stream};
use serde::Deserialize;

use crate::error::describe;
use crate::{
    BoxError, BoxStream, Cancellation, Connection, Fitted, Model, ModelRequest, Piece,
    TokenEstimate,
};

/// The name of the `CUSTOM` event that carries a [`Piece::Notice`].
pub(crate) const NOTICE_EVENT: &str = "countersign.notice";

/// A key in the `metadata` of `RUN_STARTED`. It says that the run is a bare model's, so a call to a
/// tool that was not offered is a mistake. Being in the stream, it passes any wrapper or server.
const MODEL_MARK: &str = "countersign.bridge";

/// What a turn asks beyond its messages goes in `forwardedProps`, under these keys.
pub(crate) const SCHEMA_PROP: &str = "countersign.outputSchema";
pub(crate) const ATTEMPT_PROP: &str = "countersign.attempt";
/// Describes the schema in `context`, for an agent that knows no such key.
pub(crate) const SCHEMA_DEMAND: &str =
    "Give your final answer as JSON alone, which must fit this JSON Schema";

/// A [`Model`] as a [`Connection`]. It owns ids, the order of events, the handover of calls, usage
/// and cancellation, and trims the history to the model's [limit](Model::prompt_limit).
#[derive(Clone)]
pub struct Bridge(Arc<dyn Model>);

impl Bridge {
    /// Wraps a model.
    pub fn new(model: impl Model) -> Self {
        Self(Arc::new(model))
    }

    fn generate(
        &self,
        request: ModelRequest,
        cancellation: Cancellation,
    ) -> BoxStream<Result<Piece, BoxError>> {
        let Some(room) = self.0.prompt_limit() else {
            return self.0.generate(request, cancellation);
        };
        match request.fit(room, &TokenEstimate) {
            Ok(Fitted { request, notices }) => {
                let notices = stream::iter(notices).map(|notice| Ok(Piece::Notice(notice)));
                Box::pin(notices.chain(self.0.generate(request, cancellation)))
            }
            Err(error) => Box::pin(stream::iter([Err(error)])),
        }
    }
}

impl Connection for Bridge {
    fn identity(&self) -> Option<String> {
        self.0.identity()
    }

    fn model(&self) -> Option<String> {
        self.0.name()
    }

    fn connect(
        &self,
        input: RunAgentInput,
        cancellation: Cancellation,
    ) -> BoxStream<Result<Frame, BoxError>> {
        let mut run = RunWriter::new(&input);
        let pieces = self.generate(request(input), cancellation.clone());
        let batches = async_stream::stream! {
            let mut pieces = pin!(pieces.take_until(cancellation.cancelled()));
            let mut replied = false;
            let ending = loop {
                yield run.drain();
                let Some(piece) = pieces.next().await else { break Ok(()) };
                match piece.and_then(|piece| write(&mut run, piece)) {
                    Ok(was_reply) => replied |= was_reply,
                    Err(error) => break Err(error),
                }
            };
            yield match ending {
                _ if cancellation.is_cancelled() => run.cancel(),
                Err(error) => run.fail(describe(&*error)),
                Ok(()) if replied => run.finish(),
                Ok(()) => run.fail("the model gave an empty reply; retry, or ask in other words"),
            };
        };
        Box::pin(batches.flat_map(stream::iter).map(|event| Ok(marked(event).into())))
    }
}

pub(crate) fn is_model_run(started: &RunStarted) -> bool {
    started.metadata.as_ref().is_some_and(|it| it.contains_key(MODEL_MARK))
}

pub(crate) fn mark_as_model_run(started: &mut RunStarted) {
    started.metadata.get_or_insert_default().insert(MODEL_MARK.into(), true.into());
}

fn marked(mut event: Event) -> Event {
    if let Event::RunStarted(started) = &mut event {
        mark_as_model_run(started);
    }
    event
}

fn request(input: RunAgentInput) -> ModelRequest {
    let mut messages = input.messages;
    let props = input.forwarded_props.unwrap_or_default();
    let (mut facts, mut demands) = (Vec::new(), Vec::new());
    for fact in input.context.iter().flatten() {
        let list = if fact.description == SCHEMA_DEMAND { &mut demands } else { &mut facts };
        list.push(format!("{}: {}", fact.description, fact.value));
    }
    // At the start of the prompt, it would make a model read the whole history anew.
    if let Some(Message::User(prompt)) =
        messages.iter_mut().rfind(|it| matches!(it, Message::User(_)))
    {
        demands.iter().for_each(|demand| prompt.content.push_text(&format!("\n\n{demand}")));
    }
    if !facts.is_empty() {
        let instructions = messages.iter().take_while(|m| matches!(m, Message::System(_))).count();
        let id = format!("{}-context", input.run_id);
        messages.insert(instructions, Message::system(id, facts.join("\n")));
    }
    let mut request = ModelRequest::new(messages, input.tools.unwrap_or_default());
    request.output_schema = props.get(SCHEMA_PROP).cloned();
    request.attempt(u32::deserialize(&props[ATTEMPT_PROP]).unwrap_or_default())
}

/// Returns whether the piece was part of an answer or a call.
fn write(run: &mut RunWriter, piece: Piece) -> Result<bool, BoxError> {
    let is_reply = match &piece {
        Piece::Text(text) => !text.is_empty(),
        piece => matches!(piece, Piece::Call(_)),
    };
    match piece {
        Piece::Text(text) => run.text(text),
        Piece::Reasoning(text) => run.reasoning(text),
        Piece::Call(tool) => drop(run.start_call(tool)),
        Piece::Arguments(text) => run.arguments(text)?,
        Piece::EncryptedValue(value) => run.encrypted_value(value),
        Piece::Usage(usage) => run.usage(usage),
        Piece::Notice(text) => run.custom(NOTICE_EVENT, text),
    }
    Ok(is_reply)
}
