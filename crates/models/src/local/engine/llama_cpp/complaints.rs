//! Why llama.cpp failed, which it tells only to its log.

use std::fmt::{Debug, Display};
use std::sync::{Arc, OnceLock};

use tracing::field::Field;
use tracing::span::{Attributes, Id, Record};
use tracing::{Event, Level, Metadata, Subscriber};

/// Keeps the first error, which is the cause of those that follow.
#[derive(Default)]
struct FirstError(OnceLock<String>);

/// Runs `work`, and gives its failure in llama.cpp's own words, on one line.
pub(super) fn explain<T, E: Display>(work: impl FnOnce() -> Result<T, E>) -> Result<T, String> {
    let log = Arc::new(FirstError::default());
    tracing::subscriber::with_default(Arc::clone(&log), work).map_err(|error| {
        let reason = log.0.get().cloned().unwrap_or_else(|| error.to_string());
        reason.lines().next().unwrap_or_default().trim_end_matches(['.', '!']).to_owned()
    })
}

impl Subscriber for FirstError {
    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        *metadata.level() == Level::ERROR
    }

    fn event(&self, event: &Event<'_>) {
        if self.enabled(event.metadata()) {
            event.record(&mut |field: &Field, value: &dyn Debug| {
                if field.name() == "message" {
                    self.0.get_or_init(|| format!("{value:?}").trim_matches('"').to_owned());
                }
            });
        }
    }

    fn new_span(&self, _: &Attributes<'_>) -> Id {
        Id::from_u64(1)
    }

    fn record(&self, _: &Id, _: &Record<'_>) {}

    fn record_follows_from(&self, _: &Id, _: &Id) {}

    fn enter(&self, _: &Id) {}

    fn exit(&self, _: &Id) {}
}
