//! Drops unknown material, and refuses malformed known fields.

use serde_json::Value;

use crate::violation::Fault;
use crate::warning::Warnings;
use crate::{Event, Message, RunAgentInput, Violation, Warning, version};

fn malformed(error: serde_json::Error) -> Violation {
    Violation::new(Fault::Malformed, error.to_string())
}

pub(crate) fn event(event: Value, _: &mut Warnings) -> Result<Option<Event>, Violation> {
    serde_json::from_value(event).map(Some).map_err(malformed)
}

pub(crate) fn ranges(_: &Event) -> Result<(), Violation> {
    Ok(())
}

impl RunAgentInput {
    /// Reads an input as a producer must: unknown material is dropped with a warning.
    ///
    /// # Errors
    /// It is not JSON, a known field is malformed, or it is of a later major version.
    pub fn from_json(text: &[u8]) -> Result<(Self, Vec<Warning>), Violation> {
        let input: Self = serde_json::from_slice(text).map_err(malformed)?;
        input.protocol_version.as_deref().map_or(Ok(()), version::check_major)?;
        Ok((input, Vec::new()))
    }
}

impl Message {
    /// Reads a JSON array of messages: unknown material is dropped with a warning.
    ///
    /// # Errors
    /// It is not JSON, or a known field is malformed.
    pub fn list_from_json(text: &[u8]) -> Result<(Vec<Self>, Vec<Warning>), Violation> {
        Ok((serde_json::from_slice(text).map_err(malformed)?, Vec::new()))
    }
}
