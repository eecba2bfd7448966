//! Peak memory in a long chat.

use countersign::{BoxError, ModelRequest};
use countersign_models::LocalModel;

use crate::meter::Meter;
use crate::story::{self, TURNS};

/// The most gigabytes that this process has had resident, loading included. Linux alone tells.
pub(crate) async fn peak(model: LocalModel) -> Result<Option<f64>, BoxError> {
    let meter = Meter::new(model.reply_limit(8));
    for turns in [TURNS / 3, 2 * TURNS / 3, TURNS] {
        let messages = story::chat(turns, "Why might a town keep its clock fast?");
        meter.reply(ModelRequest::new(messages, story::tools())).await?;
    }

    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
    let kib = line.and_then(|line| line.split_whitespace().next()?.parse::<f64>().ok());
    Ok(kib.map(|kib| kib * 1024.0 / 1e9))
}
