//! `RUST_LOG`. It takes names, ids and counts, and never what a person, a model or a tool wrote.

use std::io::{self, Write};

use countersign::Update;
use countersign::protocol::{Event, ThreadId};
use tracing::{debug, info};
use tracing_subscriber::filter::{FilterExt, Targets, filter_fn};
use tracing_subscriber::layer::{Layer, SubscriberExt};

use crate::report;

pub(crate) fn start() {
    let Some(wanted) = std::env::var("RUST_LOG").ok().filter(|it| !it.is_empty()) else { return };
    let Ok(wanted) = wanted.parse::<Targets>() else {
        let advice = "RUST_LOG is not understood; try info, or countersign_sqlite=debug";
        return drop(writeln!(io::stderr(), "warning: {advice}"));
    };
    // Other crates log whole requests, with their headers and arguments.
    let ours = filter_fn(|event| event.target().starts_with("countersign"));
    let lines = tracing_subscriber::fmt::layer().with_writer(io::stderr).log_internal_errors(false);
    let subscriber = tracing_subscriber::registry().with(lines.with_filter(wanted.and(ours)));
    let _ = tracing::subscriber::set_global_default(subscriber);
}

pub(crate) fn update(thread: &ThreadId, update: &Update) {
    let thread = thread.as_str();
    match update {
        Update::Status(status) => info!(?thread, status = status.name()),
        Update::Asked(it) => info!(?thread, id = %it.id(), kind = ?it.kind(), "asked"),
        Update::Closed(id) => info!(?thread, %id, "closed"),
        Update::CallStarted(it) => info!(?thread, call = it.number, tool = ?it.tool, "started"),
        Update::CallAnswered(it) => {
            info!(?thread, call = it.number, outcome = report::name_of(it.outcome), "answered");
        }
        Update::Event(Event::RunStarted(run)) => {
            debug!(?thread, run = ?run.run_id.as_str(), "run started")
        }
        Update::Event(Event::RunFinished(_)) => debug!(?thread, "run finished"),
        Update::Event(Event::RunError(_)) => debug!(?thread, "run failed"),
        _ => {}
    }
}
