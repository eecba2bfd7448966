//! How well a model chooses between tools and words. See `docs/evaluation.md`.
//!
//! ```text
//! cargo bench --profile dev -p countersign-models --bench tool_use -- [held-out|tuning] [MODEL]
//! ```

mod case;
mod expected;
mod score;

use std::time::Instant;

use countersign::protocol::{Message, ToolDefinition};
use countersign::{BoxError, Cancellation, Model, ModelRequest, Piece};
use countersign_models::{DEFAULT_MODEL, LocalModel};
use futures::StreamExt;
use serde_json::Value;

use case::{Case, Half, ToolSet};
use score::Score;

/// Enough for any expected call, and for the gist of an answer.
const REPLY_LIMIT: usize = 96;

/// What the model did about a case.
#[derive(Default)]
struct Response {
    text: String,
    /// Names and arguments, as written.
    calls: Vec<(String, String)>,
}

fn main() -> Result<(), BoxError> {
    let (flags, arguments): (Vec<_>, Vec<_>) =
        std::env::args().skip(1).partition(|argument| argument.starts_with("--"));
    let sets = ToolSet::all()?;
    // `cargo test --all-targets` runs this without the flag, and should download nothing.
    if !flags.iter().any(|flag| flag == "--bench") {
        return Ok(());
    }
    let half = arguments.first().map_or(Ok(Half::HeldOut), |name| name.parse())?;
    let name = arguments.get(1).map_or(DEFAULT_MODEL, String::as_str);
    eprintln!("Loading {name}; the first use downloads it.");
    let model = LocalModel::load(name, |_| {})?.reply_limit(REPLY_LIMIT);

    let started = Instant::now();
    let mut score = Score::default();
    for set in &sets {
        for (number, case) in set.cases(half) {
            let response = respond(&model, set, case)?;
            let verdict = score.add(&set.tools, case, &response)?;
            println!("{verdict:<11} {}/{number}: {}", set.name, case.last_request());
            response
                .calls
                .iter()
                .for_each(|(name, arguments)| println!("{:12}{name} {arguments}", ""));
            if !response.text.is_empty() {
                println!("{:12}{:?}", "", response.text);
            }
        }
    }
    println!("\n{name}, {half:?} half, {:.0?}\n\n{score}", started.elapsed());
    Ok(())
}

/// A model may make several calls together or one by one, so it goes on while calls are missing.
fn respond(model: &LocalModel, set: &ToolSet, case: &Case) -> Result<Response, BoxError> {
    let mut messages = set.messages(case);
    let mut whole = Response::default();
    loop {
        let reply = reply(model, &messages, &set.tools)?;
        whole.text.push_str(&reply.text);
        whole.calls.extend(reply.calls.iter().cloned());
        if reply.calls.is_empty() || whole.calls.len() >= case.calls.len() {
            return Ok(whole);
        }
        for (name, arguments) in reply.calls {
            let arguments: Value = serde_json::from_str(&arguments).unwrap_or_default();
            case::push_call(&mut messages, &name, &arguments, "Done.", None);
        }
    }
}

fn reply(
    model: &LocalModel,
    messages: &[Message],
    tools: &[ToolDefinition],
) -> Result<Response, BoxError> {
    let (cancellation, _guard) = Cancellation::new();
    let pieces = model.generate(ModelRequest::new(messages.to_vec(), tools.to_vec()), cancellation);
    let mut response = Response::default();
    for piece in
        tokio::runtime::Builder::new_current_thread().build()?.block_on(pieces.collect::<Vec<_>>())
    {
        match piece? {
            Piece::Text(text) => response.text.push_str(&text),
            Piece::Call(name) => response.calls.push((name, String::new())),
            Piece::Arguments(text) => {
                response
                    .calls
                    .last_mut()
                    .ok_or("arguments came before any call")?
                    .1
                    .push_str(&text);
            }
            _ => {}
        }
    }
    Ok(response)
}
