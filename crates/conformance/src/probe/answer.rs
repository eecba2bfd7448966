//! What came back for one request.

use std::time::Duration;

use countersign::protocol::{Conversation, Event, Message, RunAgentInput, RunOutcome, ToolCall};

use crate::CheckError;
use crate::exchange::conversation_of;

#[derive(Debug)]
pub(super) struct Answer {
    pub(super) input: RunAgentInput,
    pub(super) events: Vec<Event>,
    /// The rules of which it broke a MUST.
    pub(super) errors: Vec<&'static str>,
    /// Why the reply could not be read to its end.
    pub(super) failure: Option<CheckError>,
    /// When the first and the last event arrived.
    pub(super) arrivals: Option<(Duration, Duration)>,
    pub(super) is_protobuf: bool,
}

pub(super) enum Ending<'a> {
    Finished(Option<&'a RunOutcome>),
    /// The peer refused the request, or failed the run.
    Rejected(String),
    /// The reply says neither.
    Unknown(String),
}

impl Answer {
    pub(super) fn ending(&self) -> Ending<'_> {
        let is_boundary = |event: &&Event| {
            matches!(event, Event::RunStarted(_) | Event::RunFinished(_) | Event::RunError(_))
        };
        match (&self.failure, self.events.iter().rfind(is_boundary)) {
            // These say that the server is busy, whatever it was asked.
            (Some(CheckError::Refused(status @ (429 | 502..=504), _)), _) => {
                Ending::Unknown(format!("the server answered HTTP {status}"))
            }
            (Some(CheckError::Refused(status, body)), _) => {
                Ending::Rejected(format!("HTTP {status} {body:?}"))
            }
            (_, Some(Event::RunFinished(finished))) => Ending::Finished(finished.outcome.as_ref()),
            (_, Some(Event::RunError(error))) => {
                Ending::Rejected(format!("RUN_ERROR {:?}", error.message))
            }
            (Some(failure), _) => Ending::Unknown(failure.to_string()),
            (None, _) => Ending::Unknown("the run had no end".to_owned()),
        }
    }

    /// The thread as a client would hold it afterwards.
    pub(super) fn conversation(&self) -> Conversation {
        let mut conversation = conversation_of(&self.input);
        for event in &self.events {
            conversation.apply(event);
        }
        conversation
    }

    /// The calls that have no result.
    pub(super) fn pending(&self) -> Vec<ToolCall> {
        let conversation = self.conversation();
        let messages = conversation.messages();
        let has_result = |call: &&ToolCall| {
            messages
                .iter()
                .any(|m| matches!(m, Message::Tool(result) if result.tool_call_id == call.id))
        };
        messages
            .iter()
            .flat_map(Message::tool_calls)
            .filter(|call| !has_result(call))
            .cloned()
            .collect()
    }

    /// What the agent said, in deltas or in a snapshot.
    pub(super) fn text(&self) -> String {
        let conversation = self.conversation();
        let said = conversation.messages().iter().filter(|it| matches!(it, Message::Assistant(_)));
        said.filter(|it| !self.input.messages.contains(it)).map(Message::text).collect()
    }
}
