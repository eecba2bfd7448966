//! Finds the frames in which a failing agent may repeat its credentials, and cleans them.
//!
//! Other events are the conversation, which must not be changed.

use countersign::protocol::event::RunError;
use countersign::protocol::{Event, Frame, Pipeline};
use countersign_io::Secrets;
use serde_json::json;

/// The key of the one field in the protobuf message of a `RUN_ERROR`.
const PROTOBUF_RUN_ERROR: u8 = 14 << 3 | 2;

pub(super) fn without_credentials(frame: Frame, secrets: &Secrets) -> Frame {
    let may_be_error = match &frame {
        // No event, so the violation will quote it.
        Frame::Json(text) if !text.trim_ascii_start().starts_with(b"{") => {
            let text = String::from_utf8_lossy(text);
            let shown = secrets.hide(&text);
            return if shown == text { frame } else { Frame::Json(shown.into()) };
        }
        Frame::Json(text) => str::from_utf8(text).is_ok_and(|text| text.contains("RUN_ERROR")),
        Frame::Protobuf(bytes) => bytes.first() == Some(&PROTOBUF_RUN_ERROR),
        _ => false,
    };
    let error = may_be_error.then(|| run_error(&frame)).flatten();
    error.and_then(|error| cleaned(error, secrets)).map_or(frame, Frame::from)
}

fn run_error(frame: &Frame) -> Option<RunError> {
    let mut found = None;
    let keep = |event| {
        if let Event::RunError(error) = event {
            found = Some(error);
        }
    };
    Pipeline::new().push(frame.clone(), keep).ok()?;
    found
}

/// `None` if it repeats no credential.
fn cleaned(error: RunError, secrets: &Secrets) -> Option<RunError> {
    let mut clean = error.clone();
    for text in clean.code.iter_mut().chain([&mut clean.message]) {
        *text = secrets.hide(text);
    }
    let details = json!([error.raw_event, error.metadata]).to_string();
    if secrets.hide(&details) != details {
        (clean.raw_event, clean.metadata) = (None, None);
    }
    (clean != error).then_some(clean)
}
