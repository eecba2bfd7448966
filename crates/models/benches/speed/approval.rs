//! The first token after an approval, in a long conversation.

use std::path::Path;
use std::time::{Duration, Instant};

use countersign::protocol::Message;
use countersign::{BoxError, ModelRequest, Piece};
use countersign_models::LocalModel;
use serde::{Deserialize, Serialize};

use crate::meter::Meter;
use crate::story;

pub(crate) const REQUEST: &str = "Call write_file to create town.txt with the word harbour.";
const EXPECTED: &str = r#"{"path": "town.txt", "content": "harbour"}"#;

#[derive(Serialize, Deserialize)]
pub(crate) struct Approval {
    /// The tokens of the prompt that led to the call.
    pub(crate) tokens: u64,
    /// Until the first token, with nothing cached.
    pub(crate) whole: Duration,
    pub(crate) same_process: Duration,
    pub(crate) saving: Duration,
    pub(crate) saved_bytes: u64,
    /// Of the call, as the model wrote them.
    pub(crate) arguments: String,
}

/// Leaves in `folder` what the program would have saved while the call waited.
pub(crate) async fn measure(model: &LocalModel, folder: &Path) -> Result<Approval, BoxError> {
    let whole = first_token(model, EXPECTED).await?;

    // This cuts the cache back, so that it holds nothing of the outcome.
    let request = with_tools(asking());
    let (pieces, cost) = Meter::new(model.clone().reply_limit(64)).reply(request).await?;
    let arguments = pieces.iter().filter_map(|piece| match piece {
        Piece::Arguments(text) => Some(text.as_str()),
        _ => None,
    });
    let arguments: String = arguments.collect();
    if arguments.is_empty() {
        return Err("the model proposed no call".into());
    }

    model.warm_up(&with_tools(waiting(&arguments)));
    let started = Instant::now();
    model.save()?;
    let saving = started.elapsed();
    let sizes = folder.read_dir()?.map(|file| Ok::<_, BoxError>(file?.metadata()?.len()));
    let saved_bytes = sizes.sum::<Result<_, _>>()?;

    let same_process = first_token(model, &arguments).await?;
    Ok(Approval { tokens: cost.prompt, whole, same_process, saving, saved_bytes, arguments })
}

/// The time until the first token of the reply to the call's result.
pub(crate) async fn first_token(model: &LocalModel, arguments: &str) -> Result<Duration, BoxError> {
    let request = with_tools([waiting(arguments), vec![story::result("c")]].concat());
    let (_, cost) = Meter::new(model.clone().reply_limit(4)).reply(request).await?;
    Ok(cost.until_first_piece)
}

fn asking() -> Vec<Message> {
    [story::long_chat(), vec![Message::user("request", REQUEST)]].concat()
}

fn waiting(arguments: &str) -> Vec<Message> {
    [asking(), vec![story::call("c", arguments)]].concat()
}

fn with_tools(messages: Vec<Message>) -> ModelRequest {
    ModelRequest::new(messages, story::tools())
}
