//! What a journal holds. Users store these, so their JSON can be added to and never changed.

use std::sync::Arc;

use countersign_protocol::{
    Content, Event, Interrupt, InterruptId, Message, MessageId, MessagesDiff, Patch, ResumeEntry,
    RunId, ToolCallId,
};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Summary;
use crate::calls::CallEntry;
use crate::{Correction, Failure, Grant, Queued};

/// One step in a thread's life. A journal stores it as JSON, and does not look inside.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Record {
    v: Version,
    /// In Unix milliseconds.
    pub(crate) at: u64,
    pub(crate) entry: Entry,
    #[serde(skip)]
    pub(crate) summary: Option<Box<Summary>>,
}

impl Record {
    pub(crate) fn new(at: u64, entry: impl Into<Entry>) -> Self {
        Self { v: Version::CURRENT, at, entry: entry.into(), summary: None }
    }

    /// Whether a promise depends on this record surviving a power cut.
    pub fn must_sync(&self) -> bool {
        use CallEntry::{Judged, Previewing, Proposed};
        match self.entry {
            // What becomes of a proposed call is synced, and all before it with that.
            Entry::Call(Proposed(_) | Judged { .. } | Previewing { .. }) => false,
            Entry::Events(_) | Entry::Restated(_) | Entry::RunEnded | Entry::Finished => false,
            Entry::Output(_) | Entry::Corrected(_) => false,
            _ => true,
        }
    }

    /// Whether it counts as a use of its thread. A new title does not, nor a note that time has passed.
    pub fn is_activity(&self) -> bool {
        self.entry.is_activity()
    }

    /// The last record of an append tells how the thread stands after it. That is no part of the
    /// record's JSON. If it has none, the thread's earlier summary no longer holds.
    pub fn summary(&self) -> Option<&Summary> {
        self.summary.as_deref()
    }
}

impl PartialEq for Record {
    fn eq(&self, other: &Self) -> bool {
        (self.v, self.at, &self.entry) == (other.v, other.at, &other.entry)
    }
}

/// Format 2 has each kind of record that format 1 has, so one type reads both.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "u64")]
struct Version(u64);

impl Version {
    const CURRENT: Self = Self(2);
}

impl TryFrom<u64> for Version {
    type Error = String;

    fn try_from(version: u64) -> Result<Self, String> {
        match version {
            1 | 2 => Ok(Self(version)),
            _ => Err(format!("a record has format {version}; upgrade Countersign to read it")),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
// The derived code is only a part of the traits, which are in `entry_json`.
#[serde(remote = "Self")]
pub(crate) enum Entry {
    /// So that a thread with no messages is listed.
    Created,
    Renamed {
        title: String,
    },
    /// The messages that the thread started from.
    Imported(Vec<Message>),
    /// The application replaced the shared state.
    StateSet(Value),
    /// The same, where a patch is smaller.
    StatePatched(Patch),

    /// The person's message, which begins a turn.
    Said(Box<Message>),
    /// The schema that the answer to that message must fit.
    OutputWanted(Value),
    /// The answer, which fits it.
    Output(Value),
    /// What the model is told in front of that message.
    Briefed(String),
    Queued(Queued),
    Withdrawn {
        id: MessageId,
    },
    /// The first queued message begins a turn.
    Dequeued,
    /// The conversation is again as it stood after the first `to` records, and then `how` applies.
    Returned {
        to: u64,
        how: Return,
    },
    Retried,
    /// The turn's reply claims a change that its calls do not bear out.
    Corrected(Correction),
    Finished,
    Cancelled,
    Failed(Failure),

    /// The runs from here on go to a connection with this identity.
    Connected {
        identity: Option<String>,
    },
    RunStarted {
        run: RunId,
        resume: Vec<ResumeEntry>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        model: Option<String>,
    },
    /// The events that changed the conversation. Deltas are joined, and a snapshot of the state is
    /// a patch where that is smaller.
    Events(Vec<Arc<Event>>),
    /// What a snapshot of the messages changed.
    Restated(MessagesDiff),
    RunEnded,

    AgentAsked {
        id: InterruptId,
        interrupt: Box<Interrupt>,
        subject: Subject,
        #[serde(default, skip_serializing_if = "Route::is_usual")]
        route: Route,
    },
    AgentAnswered {
        id: InterruptId,
        entry: ResumeEntry,
        /// The reason for a no, where the entry does not carry it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        denial: Option<String>,
    },
    /// The agent met the answer to `earlier` with only this error, so it is open again as `id`.
    AskedAgain {
        id: InterruptId,
        earlier: InterruptId,
        error: String,
    },
    /// The tool message that the agent took as an answer stays in the history.
    CallAnswered(Box<Message>),
    /// The agent's own calls, whose results it may give in its next run.
    LeftToAgent(Vec<ToolCallId>),
    /// The turn's message waits until the agent has closed the questions that it overtook.
    PromptHeld,
    /// It goes to the end of the history, to be sent.
    PromptReleased,
    /// This call only repeats one of the agent's questions, and will get no result.
    MadeUp {
        call: ToolCallId,
        tool: String,
    },
    /// Nobody answered the agent's question in time.
    Expired {
        id: InterruptId,
    },
    /// An answer that was never sent is taken back. The records that follow give another.
    Reopened {
        id: InterruptId,
    },
    /// The agent sent something back, so it may have acted on its answers.
    ResumeHeard,
    /// A run ended cleanly, so the agent's earlier questions are over.
    ResumeSettled,

    /// These two are kept apart from any thread, under `Grant::THREAD`.
    Granted(Box<Grant>),
    Revoked {
        id: String,
    },

    #[serde(skip)]
    Call(CallEntry),
}

impl Entry {
    pub(crate) fn is_activity(&self) -> bool {
        !matches!(self, Self::Renamed { .. } | Self::Call(CallEntry::Overdue { .. }))
    }

    /// Whether a turn may have it and still be taken back without a trace.
    pub(crate) fn is_of_plain_turn(&self) -> bool {
        matches!(
            self,
            Self::Connected { .. }
                | Self::Briefed(_)
                | Self::RunStarted { .. }
                | Self::RunEnded
                | Self::ResumeHeard
                | Self::ResumeSettled
                | Self::Renamed { .. }
                | Self::Queued(_)
                | Self::Withdrawn { .. }
        )
    }

    /// Whether it shows that the lease's holder moved the turn on, or ended it.
    pub(crate) fn is_driving(&self) -> bool {
        use CallEntry::{Asked, Delegated, Previewing, Started};
        matches!(
            self,
            Self::Said(_)
                | Self::Returned { .. }
                | Self::RunStarted { .. }
                | Self::Cancelled
                | Self::Failed(_)
                | Self::Call(Previewing { .. } | Asked { .. } | Started { .. } | Delegated { .. })
        )
    }
}

impl From<CallEntry> for Entry {
    fn from(entry: CallEntry) -> Self {
        Self::Call(entry)
    }
}

/// Why a thread went back.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Return {
    /// A new branch begins with this user message, which may have been edited.
    Branch {
        message: MessageId,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        edit: Option<Content>,
    },
    /// That is the end of this branch, counted from 0.
    Switch { branch: usize },
    /// The turn since then is taken back, as its answer did not fit its schema.
    Undo,
}

/// What an agent's question is about.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Subject {
    /// Whether a call in the ledger may run.
    LocalCall(usize),
    /// Whether the agent may run a tool of its own.
    AgentCall {
        tool: String,
        arguments: Arc<Value>,
    },
    /// Anything else about a call of the agent's own, such as its result.
    AboutCall {
        tool: String,
        arguments: Arc<Value>,
    },
    Other,
}

/// How the answer to an agent's question goes back.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Route {
    pub(crate) channel: Channel,
    /// The answer to send in place of a cancellation, which this agent would not understand.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) cancellation: Option<Value>,
}

impl Route {
    fn is_usual(&self) -> bool {
        *self == Self::default()
    }
}

/// Where in a request an answer goes.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Channel {
    #[default]
    Resume,
    /// LangGraph's `forwardedProps.command.resume`.
    Command,
    /// The result of this call.
    ToolMessage(ToolCallId),
}
