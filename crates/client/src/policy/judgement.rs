//! What was decided about a call, and on whose authority.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Condition;

/// What may happen to a call, from the least strict to the most.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Permission {
    /// It runs.
    Allow,
    /// It waits for a person.
    Ask,
    /// It does not run.
    Deny,
}

/// Who or what decided about a call.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Authority {
    /// A rule of the policy.
    #[non_exhaustive]
    Rule {
        /// Its place in the policy, counted from 1.
        number: usize,
        /// Its line in the policy's file.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        line: Option<usize>,
        /// The rule in words, as it stood then.
        text: String,
        /// The reason that the rule gives.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        reason: Option<String>,
        /// Why its condition could not be judged, if that is why it asks.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        unjudged: Option<String>,
    },
    /// An earlier "always allow".
    #[non_exhaustive]
    Grant {
        /// The [grant's id](crate::Grant::id).
        id: String,
        /// Its condition.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        condition: Option<Condition>,
    },
    /// The tool's own default.
    Default,
    /// A person.
    #[non_exhaustive]
    Person {
        /// As given to [`ChatBuilder::person`](crate::ChatBuilder::person).
        #[serde(default, skip_serializing_if = "Option::is_none")]
        name: Option<String>,
    },
    /// Nobody answered in time.
    Expiry,
    /// A person had denied the same call earlier in the turn.
    Repeat,
    /// The client asks about a call that would be allowed, as when it has run before. The question
    /// says why.
    Doubt,
}

/// A decision about a call.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Judgement {
    /// What may happen.
    #[serde(rename = "decision")]
    pub permission: Permission,
    /// Who or what said so.
    pub by: Authority,
}

/// How a [`Policy`](crate::Policy) comes to its judgement of one call.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Explanation {
    /// The result.
    #[serde(flatten)]
    pub judgement: Judgement,
    /// What was judged: the arguments after the tool's defaults.
    pub arguments: Value,
    /// Each rule that names the tool, and whether it matches, in words.
    pub rules: Vec<String>,
}

impl Judgement {
    pub(crate) fn new(permission: Permission, by: Authority) -> Self {
        Self { permission, by }
    }
}

impl fmt::Display for Permission {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Allow => "allow",
            Self::Ask => "ask",
            Self::Deny => "deny",
        })
    }
}

impl fmt::Display for Authority {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Rule { number, line: Some(line), .. } => write!(f, "rule {number} (line {line})"),
            Self::Rule { number, .. } => write!(f, "rule {number}"),
            Self::Grant { id, condition: Some(when) } => write!(f, "grant {id} (when {when})"),
            Self::Grant { id, .. } => write!(f, "grant {id}"),
            Self::Default => f.write_str("the tool's default"),
            Self::Person { name } => f.write_str(name.as_deref().unwrap_or("a person")),
            Self::Expiry => f.write_str("expiry"),
            Self::Doubt => f.write_str("the client, as a precaution"),
            Self::Repeat => f.write_str("an earlier denial"),
        }
    }
}
