//! The tools and the policy, whose changes hold at once, even in the middle of a turn.

use std::cell::RefCell;
use std::rc::Rc;

use countersign::{ChatBuilder, Policy, Toolbox};
use serde::Deserialize;
use serde_json::Value;

use crate::error::CodedError;
use crate::host::JsHost;
use crate::json;
use crate::tool::ToolSettings;

#[derive(Clone)]
pub(crate) struct Rules {
    toolbox: Toolbox,
    /// The error says why nothing may run.
    policy: Rc<RefCell<Result<Policy, String>>>,
}

#[derive(Deserialize)]
struct Written {
    tools: Vec<ToolSettings>,
    policy: Vec<Value>,
}

impl Rules {
    pub(crate) fn new() -> Self {
        Self { toolbox: Toolbox::new(), policy: Rc::new(Ok(Policy::default()).into()) }
    }

    pub(crate) fn attach(&self, builder: ChatBuilder) -> ChatBuilder {
        let current = self.policy.clone();
        let policy = move || Ok(current.borrow().clone()?);
        builder.toolbox(self.toolbox.clone()).policy_from(policy)
    }

    /// Gives the policy's warnings. After an error, nothing has changed.
    pub(crate) fn replace(&self, text: &str, js: &JsHost) -> Result<Vec<String>, CodedError> {
        let Written { tools, policy } = json::read(text).map_err(CodedError::option)?;
        let policy = Policy::from_json(&policy)
            .map_err(|why| CodedError::new("invalid-policy", why.to_string()))?;
        let tools = tools.into_iter().map(|tool| tool.into_tool(js));

        let before = self.toolbox.tools();
        if let Some(error) = self.toolbox.replace(tools).into_iter().next() {
            drop(self.toolbox.replace(before));
            return Err(error.into());
        }
        let warnings = policy.warnings(&self.toolbox.tools());
        *self.policy.borrow_mut() = Ok(policy);
        Ok(warnings)
    }

    /// Lets nothing run until the rules are replaced.
    pub(crate) fn halt(&self, problem: String) {
        *self.policy.borrow_mut() = Err(problem);
    }
}
