//! A scenario's settings as a client.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use countersign::protocol::{Frame, RunAgentInput};
use countersign::{
    BoxError, BoxFuture, BoxStream, Cancellation, ChatBuilder, Connection, Host, LineKind, Matcher,
    Policy, Preview, Rule, Tool,
};
use countersign_conformance::ScriptedAgent;
use tokio::time::Instant;

use super::format::{self, Client, Execution, Permission};

pub(super) type Executions = Arc<Mutex<Vec<Execution>>>;

/// Tokio's paused clock, from the same moment for every client of a scenario.
#[derive(Clone, Copy)]
pub(super) struct Clock(pub(super) Instant);

impl Host for Clock {
    fn now(&self) -> Duration {
        Duration::from_secs(1_800_000_000) + self.0.elapsed()
    }

    fn sleep(&self, duration: Duration) -> BoxFuture<'static, ()> {
        Box::pin(tokio::time::sleep(duration))
    }

    fn random(&self) -> u64 {
        fastrand::u64(..)
    }
}

/// The scripted agent, with the identity that the scenario gives it.
pub(super) struct Identified(pub(super) ScriptedAgent, pub(super) Option<String>);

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

pub(super) fn apply(client: &Client, mut builder: ChatBuilder, ran: &Executions) -> ChatBuilder {
    if let Some(ms) = client.expiry_ms {
        builder = builder.expiry(Duration::from_millis(ms));
    }
    if let Some(runs) = client.run_limit {
        builder = builder.run_limit(runs);
    }
    let policy = Policy::new(client.policy.iter().map(rule)).unwrap();
    builder.policy(policy).tools(client.tools.iter().map(|written| tool(written, ran.clone())))
}

fn tool(written: &format::Tool, ran: Executions) -> Tool {
    let format::Tool { name, description, parameters, .. } = written.clone();
    let behaviour = written.clone();
    let run = move |arguments, _| {
        let format::Tool { name, returns, throws, hangs, .. } = behaviour.clone();
        ran.lock().unwrap().push(Execution { tool: name, arguments });
        async move {
            if hangs {
                std::future::pending::<()>().await;
            }
            returns.ok_or_else(|| BoxError::from(throws.unwrap()))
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
        tool = tool.preview(move |_: serde_json::Value| std::future::ready(Ok(preview.clone())));
    }
    if let Some(ms) = written.timeout_ms {
        tool = tool.timeout(Duration::from_millis(ms));
    }
    tool
}

fn rule(written: &format::Rule) -> Rule {
    let mut rule = match written.decision {
        Permission::Allow => Rule::allow(&written.tool),
        Permission::Ask => Rule::ask(&written.tool),
        Permission::Deny => Rule::deny(&written.tool),
    };
    if let Some(reason) = &written.reason {
        rule = rule.reason(reason);
    }
    for (argument, matchers) in &written.when {
        for (name, operand) in matchers.clone() {
            let matcher = match name.as_str() {
                "equals" => Matcher::equals(operand),
                "one_of" => Matcher::one_of(operand.as_array().unwrap().clone()),
                "glob" => Matcher::glob(operand.as_str().unwrap()),
                "under" => Matcher::under(operand.as_str().unwrap()),
                "min" => Matcher::min(operand),
                "max" => Matcher::max(operand),
                _ => panic!("there is no matcher {name}"),
            };
            rule = rule.when(argument, matcher);
        }
    }
    rule
}
