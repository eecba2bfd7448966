//! JSON text as events.

use serde_json::Value;

use crate::violation::Fault;
use crate::warning::Warnings;
use crate::{Event, Violation};

pub(crate) fn exact_event(text: &[u8]) -> Option<Event> {
    serde_json::from_slice(text).ok()
}

pub(crate) fn to_value(event: &Event) -> Value {
    serde_json::to_value(event).expect("an event's keys are all strings")
}

#[derive(Debug, Default)]
pub(crate) struct Parser {}

impl Parser {
    pub(crate) fn event(&mut self, text: &[u8], _: &mut Warnings) -> Result<Value, Violation> {
        serde_json::from_slice(text).map_err(|e| Violation::new(Fault::NotJson, e.to_string()))
    }
}
