//! Events as protobuf messages.
//!
//! Both directions go through the event's JSON form, so that one enforcement stage judges every
//! transport.

mod field;
mod reshape;
mod schema;

use prost::Message as _;
use serde_json::Value;

use crate::violation::Fault;
use crate::warning::{Notice, Warnings};
use crate::{Event, Violation, Warning, json};
use schema::Envelope;

pub(crate) fn encode(event: &Event) -> Vec<u8> {
    Envelope::holding(event.name(), json::to_value(event)).encode_to_vec()
}

/// The event's JSON form, or nothing if it is of a kind that this version lacks.
pub(crate) fn decode(bytes: &[u8], warnings: &mut Warnings) -> Result<Option<Value>, Violation> {
    let refuse = |problem: String| {
        let message =
            format!("a frame is no protobuf event: {problem}; check the producer's encoder");
        Violation::new(Fault::NotProtobuf, message)
    };
    if bytes.is_empty() {
        return Err(refuse("it is empty".to_owned()));
    }
    let envelope = Envelope::decode(bytes).map_err(|error| refuse(error.to_string()))?;
    let event = envelope.into_event().map_err(refuse)?;
    if event.is_none() {
        let message =
            "dropped a protobuf event of an unknown kind; send events of your own as CUSTOM";
        warnings.push(Warning::new(Notice::UnknownEvent, message));
    }
    Ok(event)
}
