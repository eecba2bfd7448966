//! A scenario, as `spec/README.md` describes it.

use std::collections::BTreeMap;

use countersign_conformance::Script;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// A test of local approvals.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct Scenario {
    /// The behaviour that it pins.
    pub(crate) description: String,
    /// The numbers of the requirements that it tests.
    pub(crate) requirements: Vec<u32>,
    pub(crate) client: Client,
    #[serde(flatten)]
    pub(crate) script: Script,
    pub(crate) steps: Vec<Step>,
}

/// The client's settings.
#[derive(Clone, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(crate) struct Client {
    pub(crate) tools: Vec<Tool>,
    #[serde(default)]
    pub(crate) policy: Vec<Rule>,
    pub(crate) expiry_ms: Option<u64>,
    pub(crate) run_limit: Option<u32>,
    pub(crate) identity: Option<String>,
}

#[derive(Clone, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(crate) struct Tool {
    pub(crate) name: String,
    pub(crate) description: String,
    pub(crate) parameters: Value,
    #[serde(default)]
    pub(crate) needs_approval: bool,
    pub(crate) target: Option<String>,
    pub(crate) preview: Option<String>,
    pub(crate) timeout_ms: Option<u64>,
    pub(crate) returns: Option<String>,
    pub(crate) throws: Option<String>,
    #[serde(default)]
    pub(crate) hangs: bool,
    #[serde(default)]
    pub(crate) manual: bool,
}

#[derive(Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Rule {
    pub(crate) tool: String,
    pub(crate) decision: Permission,
    pub(crate) reason: Option<String>,
    /// For each argument, matchers and their operands.
    #[serde(default)]
    pub(crate) when: BTreeMap<String, BTreeMap<String, Value>>,
}

#[derive(Clone, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Permission {
    Allow,
    Ask,
    Deny,
}

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Step {
    #[serde(flatten)]
    pub(crate) action: Action,
    pub(crate) expect: Observed,
}

#[derive(Deserialize, JsonSchema)]
#[serde(tag = "do", rename_all = "lowercase")]
pub(crate) enum Action {
    Send { text: String },
    Approve { prompt: usize, always: Option<Always> },
    Edit { prompt: usize, arguments: Value },
    Deny { prompt: usize, reason: String },
    Cancel { prompt: usize },
    Answer { prompt: usize, value: Value },
    Together { decisions: Vec<Action> },
    Regenerate,
    Rewrite { message: usize, text: String },
    Switch { branch: usize },
    Enqueue { text: String },
    Withdraw { message: usize },
    Stop,
    Retry,
    Wait { ms: u64 },
    Restart { client: Option<Client>, thread: Option<String> },
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
pub(crate) struct Always {
    pub(crate) for_good: bool,
    pub(crate) exact_arguments: bool,
    /// For each argument, matchers as in a rule, or `"any"`.
    pub(crate) condition: Option<BTreeMap<String, Value>>,
}

/// What a step leads to.
#[derive(PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Observed {
    pub(crate) refused: Option<String>,
    pub(crate) status: String,
    #[serde(default)]
    pub(crate) prompts: Vec<Prompt>,
    #[serde(default)]
    pub(crate) executions: Vec<Execution>,
    #[serde(default)]
    pub(crate) requests: usize,
    #[serde(default)]
    pub(crate) queue: Vec<String>,
}

#[derive(PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Prompt {
    pub(crate) prompt: usize,
    pub(crate) kind: String,
    pub(crate) tool: Option<String>,
    pub(crate) arguments: Option<Value>,
    pub(crate) remote: Option<bool>,
    pub(crate) grantable: Option<bool>,
}

#[derive(PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Execution {
    pub(crate) tool: String,
    pub(crate) arguments: Value,
}
