//! A tool's preview, as JavaScript writes it.

use countersign::{BoxError, LineKind, Preview};
use serde::Deserialize;

use crate::host::JobGuard;
use crate::json;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "{ lines, state }")]
struct Written {
    lines: Vec<Line>,
    state: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "{ kind, text }")]
struct Line {
    kind: LineKind,
    text: String,
}

pub(crate) async fn read(job: JobGuard) -> Result<Preview, BoxError> {
    let Written { lines, state } =
        json::read(&job.done().await?.as_string().unwrap_or_default())
            .map_err(|problem| format!("the tool's preview is malformed: {problem}"))?;
    let preview = lines.into_iter().fold(Preview::new(), |all, it| all.line(it.kind, it.text));
    Ok(match state {
        Some(state) => preview.state(state),
        None => preview,
    })
}
