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
use crate::view::from_object;
use crate::{Condition, Journal, JournalError, Tool};
pub(crate) use log::{GrantLog, Grants};

/// Stored as the exact arguments of a grant with a condition. No call has them, so a reader that
/// knows no conditions allows nothing, and a journal erases the grant with its thread.
const SEE_CONDITION: &str = "see condition";

/// How far an [always allow](crate::Decision::always) reaches.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[must_use]
pub struct Scope {
    /// In every thread of the journal, and not only in this one.
    #[serde(default)]
    everywhere: bool,
    /// Only with exactly the arguments of this call.
    #[serde(default)]
    exact_arguments: bool,
    /// Only for calls that meet this, as the call that it is given with must.
    #[serde(default, deserialize_with = "from_object", skip_serializing_if = "Option::is_none")]
    condition: Option<Condition>,
}

impl Scope {
    /// This thread, with any arguments.
    pub fn thread() -> Self {
        Self { everywhere: false, exact_arguments: false, condition: None }
    }

    /// Every thread of the journal, with any arguments.
    pub fn everywhere() -> Self {
        Self { everywhere: true, ..Self::thread() }
    }

    /// Only with exactly the arguments of this call.
    pub fn exact_arguments(self) -> Self {
        Self { exact_arguments: true, ..self }
    }

    /// Only for calls that meet the condition, such as a card's
    /// [suggestion](crate::Card::suggestion). The decision is refused unless its own call meets it.
    pub fn only(self, condition: Condition) -> Self {
        Self { condition: Some(condition), ..self }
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
    #[serde(default, skip_serializing_if = "Option::is_none")]
    condition: Option<Condition>,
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
        Ok(GrantLog::default().refresh(journal).await?.held.clone())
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

    /// The only arguments that it covers. With neither these nor a [`condition`](Self::condition),
    /// it covers any.
    pub fn arguments(&self) -> Option<&Value> {
        self.arguments.as_ref().filter(|_| self.condition.is_none())
    }

    /// What a call must meet to be covered.
    pub fn condition(&self) -> Option<&Condition> {
        self.condition.as_ref()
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
    ) -> Result<Self, String> {
        let condition = scope.condition.map(|it| it.completed(tool, arguments));
        let arguments = match &condition {
            None => scope.exact_arguments.then(|| arguments.clone()),
            Some(_) if scope.exact_arguments => {
                return Err("a grant takes exact arguments or a condition, and not both".into());
            }
            Some(_) if tool.is_sensitive(arguments) => {
                return Err(
                    "no condition covers a sensitive call; grant its exact arguments".into()
                );
            }
            Some(condition) => {
                let refusal = |why| format!("the condition must cover this call, but {why}");
                condition.check(arguments).map_err(refusal)?;
                Some(SEE_CONDITION.into())
            }
        };
        Ok(Self {
            id,
            at: crate::time::millis(now),
            tool: tool.qualified_name(),
            target: tool.target.clone(),
            definition: Fingerprint::of_definition(tool),
            arguments,
            condition,
            thread: (!scope.everywhere).then_some(thread),
        })
    }

    pub(crate) fn holds_in(&self, thread: &ThreadMark) -> bool {
        self.thread.as_ref().is_none_or(|own| own == thread)
    }

    pub(crate) fn covers(&self, tool: &Tool, arguments: &Value) -> bool {
        self.is_about(tool, arguments) && self.is_for(tool)
    }

    /// Whether it was given for the tool as it is now.
    pub(crate) fn is_for(&self, tool: &Tool) -> bool {
        self.tool == tool.qualified_name() && self.definition == Fingerprint::of_definition(tool)
    }

    /// Whether it would cover the call, had the tool and its target stayed the same.
    pub(crate) fn is_about(&self, tool: &Tool, arguments: &Value) -> bool {
        let takes_them = || match (&self.condition, &self.arguments) {
            (Some(condition), _) => condition.covers(tool, arguments),
            (None, Some(exact)) => exact == arguments,
            (None, None) => !tool.is_sensitive(arguments),
        };
        self.tool == tool.qualified_name() && takes_them()
    }

    /// Whether it covers just what the other does.
    pub(crate) fn repeats(&self, other: &Self) -> bool {
        (&self.definition, &self.arguments, &self.condition, &self.thread)
            == (&other.definition, &other.arguments, &other.condition, &other.thread)
    }
}

impl fmt::Display for Grant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let threads = if self.thread.is_some() { "this thread" } else { "every thread" };
        write!(f, "grant {} allows {} ", self.id, self.tool)?;
        match (&self.condition, &self.arguments) {
            (Some(condition), _) => write!(f, "in {threads} when {condition}"),
            (None, Some(_)) => write!(f, "with exactly these arguments in {threads}"),
            (None, None) => write!(f, "with any arguments in {threads}"),
        }
    }
}
