//! "Always allow".

mod log;

use std::fmt;
use std::time::Duration;

use countersign_protocol::{MessageId, ThreadId};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::calls::gate::Fingerprint;
use crate::journal::Entry;
use crate::{Journal, JournalError, Tool};
pub(crate) use log::GrantLog;

/// How far an [always allow](crate::Decision::always) reaches.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[must_use]
pub struct Scope {
    /// In every thread of the journal, and not only in this one.
    #[serde(default)]
    everywhere: bool,
    /// Only with exactly the arguments of this call.
    #[serde(default)]
    exact_arguments: bool,
}

impl Scope {
    /// This thread, with any arguments.
    pub fn thread() -> Self {
        Self { everywhere: false, exact_arguments: false }
    }

    /// Every thread of the journal, with any arguments.
    pub fn everywhere() -> Self {
        Self { everywhere: true, exact_arguments: false }
    }

    /// Only with exactly the arguments of this call.
    pub fn exact_arguments(self) -> Self {
        Self { exact_arguments: true, ..self }
    }
}

/// A standing consent for one tool, with the definition and target that it had when it was given.
/// Any deny or ask rule overrides it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Grant {
    id: String,
    at: u64,
    tool: String,
    target: Option<String>,
    definition: Fingerprint,
    arguments: Option<Value>,
    thread: Option<ThreadMark>,
}

/// Tells a thread from a later one of the same name.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct ThreadMark {
    pub(crate) id: ThreadId,
    pub(crate) first_prompt: Option<MessageId>,
}

impl Grant {
    /// Grants are records too, and a [`Journal`] keeps them as it would a thread with this id. No
    /// chat can have it.
    pub const THREAD: &str = "countersign.grants";

    /// The grants in a journal that have not been revoked, oldest first.
    pub async fn list(journal: &dyn Journal) -> Result<Vec<Self>, JournalError> {
        Ok(GrantLog::default().refresh(journal).await?.to_vec())
    }

    /// Ends the grant, at `now` since the Unix epoch. Every client sees that before its next call
    /// starts.
    pub async fn revoke(&self, journal: &dyn Journal, now: Duration) -> Result<(), JournalError> {
        GrantLog::default().append(journal, now, Entry::Revoked { id: self.id.clone() }).await
    }

    /// Its id, which an audit cites.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// When it was given, in RFC 3339.
    pub fn given_at(&self) -> String {
        crate::time::text(self.at)
    }

    /// The tool, as a rule would name it.
    pub fn tool(&self) -> &str {
        &self.tool
    }

    /// What the tool acted on then.
    pub fn target(&self) -> Option<&str> {
        self.target.as_deref()
    }

    /// The only arguments that it covers, or `None` for any.
    pub fn arguments(&self) -> Option<&Value> {
        self.arguments.as_ref()
    }

    /// The only thread that it covers, or `None` for all.
    pub fn thread(&self) -> Option<&ThreadId> {
        self.thread.as_ref().map(|thread| &thread.id)
    }

    pub(crate) fn new(
        id: String,
        now: Duration,
        (tool, arguments): (&Tool, &Value),
        scope: Scope,
        thread: ThreadMark,
    ) -> Self {
        Self {
            id,
            at: crate::time::millis(now),
            tool: tool.qualified_name(),
            target: tool.target.clone(),
            definition: Fingerprint::of_definition(tool),
            arguments: scope.exact_arguments.then(|| arguments.clone()),
            thread: (!scope.everywhere).then_some(thread),
        }
    }

    pub(crate) fn holds_in(&self, thread: &ThreadMark) -> bool {
        self.thread.as_ref().is_none_or(|own| own == thread)
    }

    pub(crate) fn covers(&self, tool: &Tool, arguments: &Value) -> bool {
        self.is_about(tool, arguments) && self.definition == Fingerprint::of_definition(tool)
    }

    /// Whether it would cover the call, had the tool and its target stayed the same.
    pub(crate) fn is_about(&self, tool: &Tool, arguments: &Value) -> bool {
        let takes_them = || match &self.arguments {
            Some(exact) => exact == arguments,
            None => !tool.is_sensitive(arguments),
        };
        self.tool == tool.qualified_name() && takes_them()
    }
}

impl fmt::Display for Grant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let arguments = if self.arguments.is_some() { "exactly these" } else { "any" };
        let threads = if self.thread.is_some() { "this thread" } else { "every thread" };
        write!(f, "grant {} allows {} with {arguments} arguments in {threads}", self.id, self.tool)
    }
}
