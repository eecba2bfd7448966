//! What an application can ask.

use countersign_protocol::{Content, InterruptId, MessageId, ThreadId, exact};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::strict::{from_object, from_objects};
use crate::{AuditEntry, Decision, Error, GrantInfo, Submission, ThreadInfo, Turn};

/// What can be asked of one thread. Each does what the [`ChatClient`](crate::ChatClient) method of
/// that name does.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "kebab-case", deny_unknown_fields)]
#[non_exhaustive]
pub enum Command {
    /// Send the person's message.
    Send {
        /// Its text, or its parts.
        content: Content,
        /// The JSON Schema that the answer must fit.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        schema: Option<Value>,
    },
    /// Send a message as soon as the thread is free.
    Enqueue {
        /// Its text, or its parts.
        content: Content,
    },
    /// Take a message out of the queue.
    Withdraw {
        /// Its id.
        message: MessageId,
    },
    /// Answer a turn again, on a new branch.
    Regenerate {
        /// Any message of that turn. Without one, it is the latest turn.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        message: Option<MessageId>,
    },
    /// Change one of the person's messages and answer it, on a new branch.
    Edit {
        /// Its id.
        message: MessageId,
        /// Its new text, or all its new parts.
        content: Content,
    },
    /// Go to another branch.
    SwitchBranch {
        /// Its number.
        branch: usize,
    },
    /// Decide a question, whichever client drives the thread.
    Submit {
        /// The id of its card.
        id: InterruptId,
        /// The decision.
        decision: Decision,
    },
    /// Decide several questions. If one decision is refused, none is taken.
    SubmitAll {
        /// At most one for each question.
        #[serde(deserialize_with = "from_objects")]
        decisions: Vec<Submission>,
    },
    /// End the turn.
    Stop {},
    /// Carry on a turn that failed or was stopped.
    Retry {},
    /// Retry if there is anything to retry, or else send what is queued.
    Resume {},
    /// Only wait until the thread is no longer running.
    Settled {},
    /// Replace the state that is shared with the agent.
    SetState {
        /// The new state.
        state: Value,
    },
    /// Give the thread a title.
    Rename {
        /// A blank one brings back the start of the first message.
        title: String,
    },
}

/// What can be asked of [`Threads`](crate::Threads). Each does what the method of that name does.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "kebab-case", deny_unknown_fields)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant says what its fields are")]
pub enum ThreadsCommand {
    /// List the threads.
    List {},
    /// List the threads whose title or messages hold this text.
    Search { text: String },
    /// Make an empty thread.
    Create {},
    /// Give a command to one thread.
    Thread {
        thread: ThreadId,
        #[serde(deserialize_with = "from_object")]
        command: Command,
    },
    /// Let go of a thread, once nothing in it is at work.
    Close { thread: ThreadId },
    /// Erase a thread.
    Delete { thread: ThreadId },
    /// Give the life of each call in a thread.
    Audit { thread: ThreadId },
    /// List the grants.
    Grants {},
    /// End the grant with this id.
    Revoke { grant: String },
}

/// What a [`ThreadsCommand`] gives.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", content = "value", rename_all = "kebab-case")]
#[non_exhaustive]
#[allow(clippy::large_enum_variant, reason = "one is made for a command, and none is kept")]
pub enum Answer {
    /// For `list` and `search`.
    Threads(Vec<ThreadInfo>),
    /// For `create`: the new thread's id.
    Created(ThreadId),
    /// For a thread's own commands but `rename`: its latest turn.
    Turn(Turn),
    /// For `audit`.
    Audit(Vec<AuditEntry>),
    /// For `grants`.
    Grants(Vec<GrantInfo>),
    /// For the rest.
    Done,
}

impl Command {
    /// Reads a command's JSON. Unlike serde alone, it refuses a repeated key or a number that would
    /// be rounded, so that an edit is exactly what the person wrote.
    ///
    /// # Errors
    /// [`Error::InvalidCommand`].
    pub fn from_json(text: &str) -> Result<Self, Error> {
        read_exactly(text)
    }
}

impl ThreadsCommand {
    /// Reads a command's JSON, as [`Command::from_json`] does.
    ///
    /// # Errors
    /// [`Error::InvalidCommand`].
    pub fn from_json(text: &str) -> Result<Self, Error> {
        read_exactly(text)
    }
}

fn read_exactly<T: DeserializeOwned>(text: &str) -> Result<T, Error> {
    let written = exact::parse(text).map_err(Error::InvalidCommand)?;
    from_object(written).map_err(|error| Error::InvalidCommand(error.to_string()))
}
