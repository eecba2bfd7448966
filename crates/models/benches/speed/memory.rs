//! Peak memory in a chat that fills both KV caches.

use countersign::{BoxError, ModelRequest};
use countersign_models::LocalModel;

use crate::meter::Meter;
use crate::story;

/// They come to about 1,000 tokens.
const TURNS: usize = 7;

/// The most gigabytes that this process has had resident, loading included. Linux alone tells.
pub(crate) async fn peak(model: LocalModel) -> Result<Option<f64>, BoxError> {
    let messages = story::chat(TURNS, "Why might a town keep its clock fast?");
    let meter = Meter::new(model.reply_limit(16));
    meter.reply(ModelRequest::new(messages.clone(), story::tools())).await?;
    meter.reply(ModelRequest::new(messages, Vec::new())).await?;

    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
    let kib = line.and_then(|line| line.split_whitespace().next()?.parse::<f64>().ok());
    Ok(kib.map(|kib| kib * 1024.0 / 1e9))
}
