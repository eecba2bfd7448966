//! The tools that a server is offered.

use std::collections::HashSet;

use countersign::protocol::{Message, ToolDefinition};
use serde_json::{Value, json};

use super::api::ApiProfile;
use super::error::listed;
use super::parameters::Parameters;

pub(super) struct Offer<'a> {
    offered: Vec<&'a ToolDefinition>,
    left_out: Vec<String>,
}

impl<'a> Offer<'a> {
    /// Where the server takes only the `most`, those that the last user message names go first,
    /// and then those that have been called.
    pub(super) fn new(
        tools: &'a [ToolDefinition],
        most: Option<usize>,
        history: &[Message],
    ) -> Self {
        let Some(most) = most.filter(|&most| most < tools.len()) else {
            return Self { offered: tools.iter().collect(), left_out: Vec::new() };
        };
        let prompt = history.iter().rfind(|it| matches!(it, Message::User(_)));
        let prompt = prompt.map(Message::text).unwrap_or_default();
        let words = prompt.split(|c: char| !c.is_alphanumeric() && !"_-".contains(c));
        let named: HashSet<&str> = words.collect();
        let calls = history.iter().flat_map(Message::tool_calls);
        let called: HashSet<&str> = calls.map(|call| call.function.name.as_str()).collect();

        let mut offered = Vec::from_iter(tools);
        offered.sort_by_key(|tool| (!named.contains(&*tool.name), !called.contains(&*tool.name)));
        let left_out = offered.drain(most..).map(|tool| tool.name.clone()).collect::<Vec<_>>();
        // In their first order, the server's cache of the prompt holds.
        let offered = tools.iter().filter(|tool| !left_out.contains(&tool.name)).collect();
        Self { offered, left_out }
    }

    pub(super) fn len(&self) -> usize {
        self.offered.len()
    }

    pub(super) fn functions(&self, profile: &ApiProfile) -> Vec<Value> {
        self.offered.iter().map(|tool| function(tool, profile)).collect()
    }

    pub(super) fn notice(&self) -> Option<String> {
        (!self.left_out.is_empty()).then(|| {
            format!(
                "The server takes at most {} tools, so the model was not offered {}. Name a tool \
                 in your message to have it offered, or turn some tools off.",
                self.len(),
                listed(&self.left_out)
            )
        })
    }
}

fn function(tool: &ToolDefinition, profile: &ApiProfile) -> Value {
    let root = tool.parameters.as_ref().unwrap_or(&Value::Null);
    let Parameters { schema, forms } = Parameters::new(root, profile.dropped_keywords);
    let mut description = tool.description.clone();
    for forms in forms {
        description += &format!("\nGive the arguments in one of these forms:\n{forms}");
    }
    let function = json!({ "name": tool.name, "description": description, "parameters": schema });
    json!({ "type": "function", "function": function })
}
