//! The tools and the policy, whose changes hold at once, even in the middle of a turn.

use std::cell::RefCell;
use std::rc::Rc;

use countersign::{ChatBuilder, Permission, Policy, Tool, Toolbox};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::error::CodedError;
use crate::host::JsHost;
use crate::json;
use crate::tool::ToolSettings;

#[derive(Clone)]
pub(crate) struct Rules {
    toolbox: Toolbox,
    current: Current,
}

/// The error says why nothing may run.
type Current = Rc<RefCell<Result<Rc<Version>, String>>>;

#[derive(Default)]
struct Version {
    tools: Vec<ToolSettings>,
    policy: Policy,
}

#[derive(Deserialize)]
struct Written {
    tools: Vec<ToolSettings>,
    policy: Vec<Value>,
}

impl Rules {
    pub(crate) fn new() -> Self {
        Self { toolbox: Toolbox::new(), current: Rc::new(Ok(Rc::default()).into()) }
    }

    pub(crate) fn attach(&self, builder: ChatBuilder) -> ChatBuilder {
        let current = self.current.clone();
        let policy = move || Ok(current.borrow().clone()?.policy.clone());
        builder.toolbox(self.toolbox.clone()).policy_from(policy)
    }

    /// Gives the policy's warnings. After an error, nothing has changed.
    pub(crate) fn replace(&self, text: &str, js: &JsHost) -> Result<Vec<String>, CodedError> {
        let Written { tools, policy } = json::read(text).map_err(CodedError::option)?;
        let policy = Policy::from_json(&policy)
            .map_err(|why| CodedError::new("invalid-policy", why.to_string()))?;
        let version = Rc::new(Version { tools, policy });
        // Each tool is made anew, so that it knows the policy that judges its calls.
        let recheck = Recheck { then: version.clone(), now: self.current.clone() };
        let tools = version.tools.iter().map(|tool| tool.clone().into_tool(js, recheck.clone()));

        let before = self.toolbox.tools();
        if let Some(error) = self.toolbox.replace(tools).into_iter().next() {
            drop(self.toolbox.replace(before));
            return Err(error.into());
        }
        let warnings = version.policy.warnings(&self.toolbox.tools());
        *self.current.borrow_mut() = Ok(version);
        Ok(warnings)
    }

    pub(crate) fn denies(&self, tool: &str, arguments: &str) -> bool {
        let current = self.current.borrow().clone();
        current.and_then(|it| it.permission(tool, arguments)) == Ok(Permission::Deny)
    }

    /// Lets nothing run until the rules are replaced.
    pub(crate) fn halt(&self, problem: String) {
        *self.current.borrow_mut() = Err(problem);
    }
}

/// Catches a change that comes after the gate has passed a call, while its start is being saved.
#[derive(Clone)]
pub(crate) struct Recheck {
    then: Rc<Version>,
    now: Current,
}

impl Recheck {
    pub(crate) fn allows(&self, name: &str, arguments: &str) -> Result<(), String> {
        let (then, now) = (&self.then, self.now.borrow().clone()?);
        if Rc::ptr_eq(then, &now) {
            Ok(())
        } else if now.tool(name) != then.tool(name) {
            Err("the tool changed just as the call was to start".into())
        } else if now.permission(name, arguments)? > then.permission(name, arguments)? {
            Err("the policy became stricter just as the call was to start".into())
        } else {
            Ok(())
        }
    }
}

impl Version {
    fn tool(&self, name: &str) -> Option<&ToolSettings> {
        self.tools.iter().find(|tool| tool.name == name)
    }

    fn permission(&self, name: &str, arguments: &str) -> Result<Permission, String> {
        let mut tool = Tool::manual(name, "", json!({}));
        if self.tool(name).is_none_or(ToolSettings::may_ask) {
            tool = tool.needs_approval();
        }
        Ok(self.policy.explain(&tool, arguments, &[])?.judgement.permission)
    }
}
