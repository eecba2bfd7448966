//! An agent may refuse a tool's image or file, most often for the size of the request.
//! The result stays in the history, so that would end the thread for good.

use countersign::protocol::event::Custom;
use countersign::protocol::{Content, Event, Frame, Message, Pipeline, RunAgentInput};
use reqwest::StatusCode;

/// These say that the request itself was not taken, so no run began.
pub(super) fn may_be_refused(status: StatusCode) -> bool {
    matches!(status.as_u16(), 400 | 413 | 422)
}

/// Puts each result that has parts into words. Returns whether there was any.
pub(super) fn describe(input: &mut RunAgentInput) -> bool {
    let mut changed = false;
    for message in &mut input.messages {
        if let Message::Tool(result) = message
            && let Content::Parts(_) = result.content
        {
            (result.content, changed) = (result.content.described().into_owned().into(), true);
        }
    }
    changed
}

/// The event by which a `Bridge` tells the person something.
pub(super) fn notice(status: StatusCode) -> Frame {
    let text = format!(
        "The agent refused the images or files that tools returned ({status}), so it was only \
         told what they are."
    );
    Custom::new("countersign.notice", text).into()
}

/// No event may come before a run's start.
pub(super) fn starts_run(frame: &Frame) -> bool {
    let mut starts = false;
    let _ = Pipeline::new().push(frame.clone(), |it| starts = matches!(it, Event::RunStarted(_)));
    starts
}
