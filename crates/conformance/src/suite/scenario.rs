//! A scenario, as `spec/README.md` describes it.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::Script;

/// A test of a client: what the agent plays, what the person does, and what must come of it.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
pub struct Scenario {
    #[serde(skip)]
    pub(super) name: String,
    /// The behaviour that it pins.
    pub(super) description: String,
    /// The numbers of the requirements on local approvals that it tests.
    #[serde(default)]
    pub(super) requirements: Vec<u32>,
    /// The ids of the client rules that its requests are judged by.
    #[serde(default)]
    pub(super) rules: Vec<String>,
    #[serde(default)]
    pub(super) client: Client,
    #[serde(flatten)]
    pub(super) script: Script,
    pub(super) steps: Vec<Step>,
    /// A fixture's expectation that we do not know how to judge.
    #[serde(skip)]
    pub(super) unknown_expectation: Option<String>,
}

impl Scenario {
    /// Its suite and its own name, such as `sse/comments`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The behaviour that it pins.
    pub fn description(&self) -> &str {
        &self.description
    }

    /// The numbers of the requirements in `spec/local-approvals.md` that it tests.
    pub fn requirements(&self) -> &[u32] {
        &self.requirements
    }
}

/// The client's settings.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct Client {
    #[serde(default)]
    pub(super) tools: Vec<Tool>,
    #[serde(default)]
    pub(super) policy: Vec<Rule>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) expiry_ms: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) run_limit: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) identity: Option<String>,
    #[serde(default)]
    pub(super) protobuf: bool,
    #[serde(default)]
    pub(super) history: Vec<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) peer_version: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct Tool {
    pub(super) name: String,
    pub(super) description: String,
    pub(super) parameters: Value,
    #[serde(default)]
    pub(super) needs_approval: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) target: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) preview: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) timeout_ms: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) returns: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) throws: Option<String>,
    #[serde(default)]
    pub(super) hangs: bool,
    #[serde(default)]
    pub(super) manual: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Rule {
    tool: String,
    decision: Permission,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
    /// For each argument, matchers and their operands.
    #[serde(default)]
    when: BTreeMap<String, BTreeMap<String, Value>>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Permission {
    Allow,
    Ask,
    Deny,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
pub(super) struct Step {
    #[serde(flatten)]
    pub(super) action: Action<usize>,
    pub(super) expect: Expected,
    /// Patterns for what the client made of the replies, each under a JSON Pointer.
    #[serde(default)]
    pub(super) saw: BTreeMap<String, Value>,
    /// Whether the client should have warned of anything by now.
    pub(super) warns: Option<bool>,
}

/// What the person does.
// A scenario names a prompt by its number, and a driver by its id.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "do", rename_all = "lowercase")]
#[schemars(rename = "Action")]
pub(super) enum Action<P> {
    Send {
        text: String,
    },
    Approve {
        prompt: P,
        #[serde(skip_serializing_if = "Option::is_none")]
        always: Option<Always>,
    },
    Edit {
        prompt: P,
        arguments: Value,
    },
    Deny {
        prompt: P,
        reason: String,
    },
    Cancel {
        prompt: P,
    },
    Answer {
        prompt: P,
        value: Value,
    },
    Together {
        decisions: Vec<Action<P>>,
    },
    Regenerate,
    Rewrite {
        message: usize,
        text: String,
    },
    Switch {
        branch: usize,
    },
    Enqueue {
        text: String,
    },
    Withdraw {
        message: usize,
    },
    Stop,
    Retry,
    Wait {
        ms: u64,
    },
    Restart {
        client: Option<Client>,
        thread: Option<String>,
    },
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
pub(super) struct Always {
    pub(super) for_good: bool,
    pub(super) exact_arguments: bool,
    /// For each argument, matchers as in a rule, or `"any"`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) condition: Option<BTreeMap<String, Value>>,
}

/// What a step leads to.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Expected {
    pub(super) refused: Option<String>,
    /// Without it, any will do but `running` and `failed`, and the prompts are not compared.
    pub(super) status: Option<Status>,
    #[serde(default)]
    pub(super) prompts: Vec<Prompt>,
    #[serde(default)]
    pub(super) executions: Vec<Execution>,
    #[serde(default)]
    pub(super) requests: usize,
    #[serde(default)]
    pub(super) queue: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(super) enum Status {
    Idle,
    Running,
    Waiting,
    Cancelled,
    Failed,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Prompt {
    prompt: usize,
    kind: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    tool: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) arguments: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    remote: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    grantable: Option<bool>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Execution {
    pub(super) tool: String,
    pub(super) arguments: Value,
}
