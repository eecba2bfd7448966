//! The lines that pass between a test and a driver, as `spec/drivers.md` describes them.

use std::collections::BTreeSet;

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use super::scenario::{Action, Client, Execution, Status};
use crate::visible;

pub(super) const PROTOCOL: u32 = 1;

/// A driver's first line.
#[derive(Serialize, Deserialize)]
pub(super) struct Hello {
    pub(super) protocol: u32,
    pub(super) features: BTreeSet<String>,
}

/// What a driver is told.
#[derive(Serialize, Deserialize)]
#[serde(tag = "do", rename_all = "lowercase")]
pub(super) enum Command {
    Open(Setup),
    Restart(Setup),
    Look,
    #[serde(untagged)]
    Act(Action<String>),
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Setup {
    pub(super) url: String,
    pub(super) thread: String,
    pub(super) client: Client,
}

/// A driver's reply. A stray member is refused, since a misspelt `executions` would hide them.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Observation {
    pub(super) status: Status,
    #[serde(default)]
    pub(super) prompts: Vec<OpenPrompt>,
    #[serde(default)]
    pub(super) executions: Vec<Execution>,
    pub(super) refused: Option<Refusal>,
    #[serde(default)]
    pub(super) queue: Vec<String>,
    #[serde(default)]
    pub(super) messages: Vec<Value>,
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub(super) state: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) events: Option<Vec<Value>>,
    #[serde(default)]
    pub(super) errors: Vec<String>,
    #[serde(default)]
    pub(super) warnings: Vec<String>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct OpenPrompt {
    pub(super) id: String,
    pub(super) kind: String,
    pub(super) tool: Option<String>,
    pub(super) arguments: Option<Value>,
    #[serde(default)]
    pub(super) remote: bool,
    #[serde(default)]
    pub(super) grantable: bool,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "`refused` should be a boolean or a string")]
pub(super) enum Refusal {
    Plain(bool),
    Coded(String),
}

impl Hello {
    pub(super) fn read(line: &str) -> Result<Self, String> {
        let hello: Self = serde_json::from_str(line).map_err(|error| {
            let example = r#"{"protocol": 1, "features": []}"#;
            format!("its first line is not like {example} ({error}): {}", visible::message(line))
        })?;
        if hello.protocol != PROTOCOL {
            let theirs = hello.protocol;
            return Err(format!("it speaks protocol {theirs}, and this program {PROTOCOL}"));
        }
        Ok(hello)
    }
}

/// Why a driver cannot do what it was told, if that is its reply.
pub(super) fn unsupported(line: &str) -> Option<String> {
    #[derive(Deserialize)]
    struct Reply {
        unsupported: String,
    }
    serde_json::from_str(line).ok().map(|reply: Reply| reply.unsupported)
}

/// `null` is a state like any other.
fn present<'de, D: Deserializer<'de>>(value: D) -> Result<Option<Value>, D::Error> {
    Value::deserialize(value).map(Some)
}
