//! Tools that are fit to be offered.

use std::collections::HashSet;
use std::sync::Arc;

use countersign_protocol::Context;

use super::compile;
use crate::validation::Validator;
use crate::{Error, Tool};

pub(crate) type Offered = (Arc<Tool>, Arc<dyn Validator>);

/// Tools with distinct names and valid schemas.
#[derive(Clone, Default)]
pub(crate) struct Offer {
    tools: Arc<[Offered]>,
    /// What goes to the agent along with them.
    pub(crate) context: Arc<[Context]>,
}

impl Offer {
    /// Leaves out each tool that is unfit, with an error.
    pub(crate) fn new(tools: impl IntoIterator<Item = Tool>) -> (Self, Vec<Error>) {
        let (mut offered, mut errors, mut names) = (Vec::new(), Vec::new(), HashSet::new());
        for tool in tools {
            let name = tool.definition.name.clone();
            let validator = if name.is_empty() || !names.insert(name.clone()) {
                Err("each tool needs a name of its own".into())
            } else if tool.schema()["type"].as_str().is_some_and(|kind| kind != "object") {
                Err("its arguments must be an object, such as a struct".into())
            } else {
                compile(tool.schema())
            };
            match validator {
                Ok(validator) => offered.push((Arc::new(tool), validator)),
                Err(problem) => errors.push(Error::InvalidTool { name, problem }),
            }
        }
        (Self { tools: offered.into(), context: Arc::default() }, errors)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Offered> {
        self.tools.iter()
    }

    pub(super) fn find(&self, name: &str) -> Option<&Offered> {
        self.iter().find(|(tool, _)| tool.definition.name == name)
    }
}
