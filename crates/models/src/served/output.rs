//! A reply whose final answer must fit a schema.
//!
//! llama-server and Ollama hold the whole reply to the schema, so with it a model can call no tool.
//! So where there are tools, the model first replies freely. Only if that is neither a call nor an
//! answer that fits is it asked again, with the schema.

use countersign::{BoxError, ModelRequest, Piece};
use futures::Stream;
use serde_json::Value;

use super::{ServedModel, exchange};

pub(super) fn reply(
    model: &ServedModel,
    request: &ModelRequest,
) -> impl Stream<Item = Result<Piece, BoxError>> {
    async_stream::try_stream! {
        let schema = request.output_schema.as_ref();
        let mut told = Vec::new();
        if let Some(schema) = schema.filter(|_| !request.tools.is_empty()) {
            let (mut held, mut echo, mut has_calls) = (String::new(), None, false);
            for await piece in exchange::run(model, request, None) {
                let piece = piece?;
                match &piece {
                    Piece::Text(text) => {
                        held.push_str(text);
                        continue;
                    }
                    Piece::Call(_) if !std::mem::replace(&mut has_calls, true) => {
                        yield Piece::Text(std::mem::take(&mut held));
                    }
                    Piece::EncryptedValue(_) if !has_calls => {
                        echo = Some(piece);
                        continue;
                    }
                    Piece::Notice(_) => told.push(piece.clone()),
                    _ => {}
                }
                yield piece;
            }
            if has_calls {
                return;
            }
            if fits(&held, schema) {
                yield Piece::Text(held);
                if let Some(echo) = echo {
                    yield echo;
                }
                return;
            }
        }
        for await piece in exchange::run(model, request, schema) {
            let piece = piece?;
            if !told.contains(&piece) {
                yield piece;
            }
        }
    }
}

fn fits(answer: &str, schema: &Value) -> bool {
    // The schema may be a client's, and another crate in the build can turn on fetching for `$ref`.
    let options = jsonschema::options().offline().should_validate_formats(true);
    let validator = options.build(schema).ok();
    let value = serde_json::from_str::<Value>(answer).ok();
    validator.zip(value).is_some_and(|(validator, value)| validator.is_valid(&value))
}
