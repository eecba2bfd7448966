//! What a client tells of its thread as it happens.

use std::fmt;

use countersign_protocol::{Event, InterruptId, Warning};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{BoxStream, Call, Change, Interrupt, Snapshot, Status};

/// News of a thread. Apart from what streams, each is sent only once it is in the journal.
///
/// A [subscription](crate::ChatClient::subscribe) gets `Change`, `Progress`, `Notice` and `Warning`.
/// [`updates`](crate::ChatClient::updates) gives all but `Change`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", content = "value", rename_all = "kebab-case")]
#[non_exhaustive]
#[allow(clippy::large_enum_variant, reason = "nearly all are events, which a box would slow")]
pub enum Update {
    /// An edit to the subscription's snapshot.
    Change(Change),
    /// A verified event from the agent, such as a piece of text.
    Event(Event),
    /// A question was raised.
    Asked(Interrupt),
    /// A question is no longer open.
    Closed(InterruptId),
    /// A tool started.
    CallStarted(Call),
    /// A running tool said how it is getting on. This is not in the journal.
    #[non_exhaustive]
    Progress {
        /// The call's `number`.
        call: usize,
        /// The tool's words.
        text: String,
    },
    /// A call got its result.
    CallAnswered(Call),
    /// The status changed.
    Status(Status),
    /// Something that the person should know. The turn goes on.
    Notice(String),
    /// Something in the stream or the request that was dropped, translated or skipped.
    Warning(Warning),
}

/// A snapshot, and every update after it. [Applying](Snapshot::apply) them to it in order always
/// gives the thread's later snapshot.
pub struct Subscription {
    /// The thread as it was when the subscription began.
    pub snapshot: Snapshot,
    /// It ends when the client does.
    pub updates: BoxStream<Numbered>,
}

/// An update in a [`Subscription`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Numbered {
    /// Counts from 1 with no gap, so that the far end of a pipe can tell if one was lost.
    pub number: u64,
    /// The update.
    pub update: Update,
}

impl fmt::Debug for Subscription {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Subscription").field("snapshot", &self.snapshot).finish_non_exhaustive()
    }
}
