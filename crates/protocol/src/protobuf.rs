//! Events as protobuf messages.
//!
//! Both directions go through the event's JSON form, so that one enforcement stage judges every
//! transport.

mod field;
mod reshape;
mod schema;

use std::sync::OnceLock;

use prost::Message as _;
use serde_json::Value;

use crate::violation::Fault;
use crate::warning::{Notice, Warnings};
use crate::{Event, Violation, Warning, json};
use schema::Envelope;

/// Does what [`to_json`] does.
pub type Decode = fn(&[u8]) -> Result<Option<Value>, String>;

const BUILT_IN: Option<Decode> = if cfg!(feature = "protobuf") { Some(to_json) } else { None };

static DECODER: OnceLock<Decode> = OnceLock::new();

/// Sets what reads every protobuf frame in this program from now on. Only the first call counts.
///
/// A program that is downloaded can turn off this crate's feature `protobuf`, and so leave
/// [`to_json`] to a part that it loads on demand.
pub fn set_decoder(decoder: Decode) {
    DECODER.get_or_init(|| decoder);
}

/// The JSON form of one event, or nothing if it is of a kind that this version lacks. A
/// [`Pipeline`](crate::Pipeline) first checks the frame against its limits, and this does not.
///
/// # Errors
/// The bytes are no event.
pub fn to_json(bytes: &[u8]) -> Result<Option<Value>, String> {
    Envelope::decode(bytes).map_err(|error| error.to_string())?.into_event()
}

pub(crate) fn encode(event: &Event) -> Vec<u8> {
    Envelope::holding(event.name(), json::to_value(event)).encode_to_vec()
}

pub(crate) fn decode(bytes: &[u8], warnings: &mut Warnings) -> Result<Option<Value>, Violation> {
    let refuse = |problem: String| {
        let message =
            format!("a frame is no protobuf event: {problem}; check the producer's encoder");
        Violation::new(Fault::NotProtobuf, message)
    };
    if bytes.is_empty() {
        return Err(refuse("it is empty".to_owned()));
    }
    let Some(decoder) = DECODER.get().copied().or(BUILT_IN) else {
        let message = "this program was built without the feature `protobuf`; ask for SSE";
        return Err(Violation::new(Fault::NotProtobuf, message));
    };
    let event = decoder(bytes).map_err(refuse)?;
    if event.is_none() {
        let message =
            "dropped a protobuf event of an unknown kind; send events of your own as CUSTOM";
        warnings.push(Warning::new(Notice::UnknownEvent, message));
    }
    Ok(event)
}
