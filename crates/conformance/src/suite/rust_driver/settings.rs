//! A scenario's settings as a client.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use countersign::protocol::{Frame, Message, RunAgentInput, Stages};
use countersign::{
    BoxError, BoxStream, Cancellation, ChatBuilder, ChatClient, Connection, LineKind, Policy,
    Preview, Tool,
};
use serde_json::{Value, json};

use crate::suite::scenario::{self, Client, Execution};

/// The tools that have started.
#[derive(Clone, Default)]
pub(super) struct Executions(Arc<Mutex<Vec<Execution>>>);

impl Executions {
    pub(super) fn all(&self) -> Vec<Execution> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    fn push(&self, execution: Execution) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).push(execution);
    }
}

/// A connection, with the identity that the scenario gives it.
struct Identified(Arc<dyn Connection>, Option<String>);

impl Connection for Identified {
    fn connect(
        &self,
        input: RunAgentInput,
        cancellation: Cancellation,
    ) -> BoxStream<Result<Frame, BoxError>> {
        self.0.connect(input, cancellation)
    }

    fn identity(&self) -> Option<String> {
        self.1.clone()
    }
}

pub(super) fn builder(
    client: &Client,
    connection: Arc<dyn Connection>,
    executions: &Executions,
    warnings: &mut Vec<String>,
) -> Result<ChatBuilder, BoxError> {
    let (history, noted) = Message::list_from_json(json!(client.history).to_string().as_bytes())?;
    warnings.extend(noted.iter().map(ToString::to_string));
    let rules = Vec::from_iter(client.policy.iter().map(|rule| json!(rule)));
    let mut builder = ChatClient::builder(Identified(connection, client.identity.clone()))
        .messages(history)
        .policy(Policy::from_json(&rules)?)
        .tools(client.tools.iter().map(|written| tool(written, executions.clone())));
    if let Some(ms) = client.expiry_ms {
        builder = builder.expiry(Duration::from_millis(ms));
    }
    if let Some(runs) = client.run_limit {
        builder = builder.run_limit(runs);
    }
    if let Some(version) = &client.peer_version {
        builder = builder.stages(Stages::new().peer_version(version.parse()?));
    }
    Ok(builder)
}

fn tool(written: &scenario::Tool, executions: Executions) -> Tool {
    let scenario::Tool { name, description, parameters, .. } = written.clone();
    let behaviour = written.clone();
    let run = move |arguments, _| {
        let scenario::Tool { name, returns, throws, hangs, .. } = behaviour.clone();
        executions.push(Execution { tool: name, arguments });
        async move {
            if hangs {
                std::future::pending::<()>().await;
            }
            returns.ok_or_else(|| BoxError::from(throws.unwrap_or_default()))
        }
    };
    let mut tool = if written.manual {
        Tool::manual(name, description, parameters)
    } else {
        Tool::from_schema(name, description, parameters, run)
    };
    if written.needs_approval {
        tool = tool.needs_approval();
    }
    if let Some(target) = &written.target {
        tool = tool.target(target);
    }
    if let Some(text) = &written.preview {
        let preview = Preview::new().line(LineKind::Note, text);
        tool = tool.preview(move |_: Value| std::future::ready(Ok(preview.clone())));
    }
    if let Some(ms) = written.timeout_ms {
        tool = tool.timeout(Duration::from_millis(ms));
    }
    tool
}
