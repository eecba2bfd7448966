//! The options of `createChatClient`, less their functions.

use std::time::Duration;

use countersign::protocol::{Context, Dialect, Message, Stages, ThreadId};
use countersign::{ChatBuilder, ChatClient, Journal};
use serde::Deserialize;
use serde_json::Value;

use crate::policy;
use crate::refusal::Refusal;
use crate::surroundings::Surroundings;
use crate::tool::ToolSettings;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Settings {
    pub(crate) thread_id: ThreadId,
    pub(crate) has_journal: bool,
    pub(crate) wants_events: bool,
    tools: Vec<ToolSettings>,
    policy: Vec<Value>,
    messages: Vec<Message>,
    context: Vec<Context>,
    concurrent_tools: bool,
    instructions: Option<String>,
    forwarded_props: Option<Value>,
    person: Option<String>,
    expiry: Option<u64>,
    run_limit: Option<u32>,
    dialect: Option<String>,
}

impl Settings {
    pub(crate) fn into_builder(
        self,
        js: &Surroundings,
        journal: impl Journal,
    ) -> Result<ChatBuilder, Refusal> {
        let policy =
            policy::read(self.policy).map_err(|why| Refusal::new("invalid-policy", why))?;
        let mut builder = ChatClient::builder(js.clone())
            .thread(self.thread_id, journal)
            .tools(self.tools.into_iter().map(|tool| tool.into_tool(js)))
            .policy(policy)
            .messages(self.messages)
            .concurrent_tools(self.concurrent_tools);
        for fact in self.context {
            builder = builder.context(fact.description, fact.value);
        }
        if let Some(text) = self.instructions {
            builder = builder.instructions(text);
        }
        if let Some(props) = self.forwarded_props {
            builder = builder.forwarded_props(props);
        }
        if let Some(name) = self.person {
            builder = builder.person(name);
        }
        if let Some(milliseconds) = self.expiry {
            builder = builder.expiry(Duration::from_millis(milliseconds));
        }
        if let Some(runs) = self.run_limit {
            builder = builder.run_limit(runs);
        }
        match self.dialect.as_deref() {
            None => Ok(builder),
            Some("tanstack") => Ok(builder.stages(Stages::new().dialect(Dialect::TanStack))),
            Some(other) => {
                let problem = format!("there is no dialect {other:?}; the only one is 'tanstack'");
                Err(Refusal::new("invalid-input", problem))
            }
        }
    }
}
