//! A request with its reply.

use std::fmt;

use countersign::protocol::event::StateSnapshot;
use countersign::protocol::{Conversation, RunAgentInput};

/// A request and its reply, for an HTML report to show event by event.
#[derive(Clone, PartialEq, Eq)]
pub struct Exchange {
    pub(crate) name: String,
    pub(crate) request: Option<Vec<u8>>,
    pub(crate) reply: Vec<u8>,
    pub(crate) case: Option<String>,
}

impl Exchange {
    /// `name` is the source of the reply's findings, or the check that sent the request. `reply` is
    /// anything that a [`Checker`](crate::Checker) reads. Neither body may hold a credential.
    pub fn new(name: &str, request: Option<Vec<u8>>, reply: Vec<u8>) -> Self {
        Self { name: countersign::safe_json(name), request, reply, case: None }
    }
}

impl fmt::Debug for Exchange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Exchange").field("name", &self.name).finish_non_exhaustive()
    }
}

/// The thread as a client holds it when it sends this request.
pub(crate) fn conversation_of(input: &RunAgentInput) -> Conversation {
    let mut conversation = Conversation::new();
    input.messages.iter().for_each(|message| conversation.push(message.clone()));
    if let Some(state) = &input.state {
        conversation.apply(&StateSnapshot::new(state.clone()).into());
    }
    conversation
}

/// Whether `next` goes on from `earlier`, and does not regenerate, edit or retry it.
pub(crate) fn continues(earlier: &RunAgentInput, next: &RunAgentInput) -> bool {
    let mut rest = next.messages.iter();
    let keeps_last = earlier.messages.last().is_none_or(|last| {
        rest.any(|message| message.id() == last.id() && message.text() == last.text())
    });
    let adds = rest.next().is_some() || (next.resume.is_some() && next.resume != earlier.resume);
    earlier.thread_id == next.thread_id && keeps_last && adds
}
