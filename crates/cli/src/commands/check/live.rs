//! `countersign check URL`.

use std::time::Duration;

use clap::Args;
use countersign::protocol::{Limits, exact};
use countersign::{BoxError, BoxFuture};
use countersign_app::remote_agent;
use countersign_conformance::{HttpReply, Probe, Report, Transport};
use countersign_http::RemoteAgent;
use indicatif::ProgressBar;
use serde_json::{Value, json};

#[derive(Args, Default, PartialEq)]
#[command(next_help_heading = "An endpoint")]
pub(super) struct LiveOptions {
    /// A header for every request. A bearer token is read from COUNTERSIGN_AGENT_TOKEN
    #[arg(long, value_name = "NAME: VALUE")]
    header: Vec<String>,
    /// How long one reply may take [default: 60]
    #[arg(long, value_name = "SECONDS", value_parser = clap::value_parser!(u32).range(1..))]
    timeout: Option<u32>,
    /// A message that gets a plain answer
    #[arg(long, value_name = "TEXT")]
    prompt: Option<String>,
    /// A message that gets a call to the offered tool, look_up_code {topic}
    #[arg(long, value_name = "TEXT")]
    tool_prompt: Option<String>,
    /// A message that makes the agent interrupt. The interrupt is cancelled
    #[arg(long, value_name = "TEXT")]
    interrupt_prompt: Option<String>,
    /// Also approve that interrupt, and try to go past it unanswered. The agent may really act
    #[arg(long, requires = "interrupt_prompt")]
    approve: bool,
    /// The payload to approve with [default: {"approved": true}]
    #[arg(long, value_name = "JSON", requires = "approve", value_parser = exact::parse)]
    answer: Option<Value>,
}

impl LiveOptions {
    pub(super) fn is_given(&self) -> bool {
        *self != Self::default()
    }

    fn probe(&self) -> Probe {
        let mut probe = Probe::new();
        if let Some(seconds) = self.timeout {
            probe = probe.timeout(Duration::from_secs(seconds.into()));
        }
        if let Some(text) = &self.prompt {
            probe = probe.prompt(text);
        }
        if let Some(text) = &self.tool_prompt {
            probe = probe.tool_prompt(text);
        }
        if let Some(text) = &self.interrupt_prompt {
            probe = probe.interrupt_prompt(text);
        }
        if self.approve {
            probe = probe.approve(self.answer.clone().unwrap_or(json!({ "approved": true })));
        }
        probe
    }

    fn agent(&self, url: &str) -> Result<RemoteAgent, BoxError> {
        // The probe keeps the time itself.
        Ok(remote_agent(url, &self.header)?.idle_timeout(Duration::MAX).build()?)
    }
}

pub(super) async fn check(
    url: &str,
    options: &LiveOptions,
    limits: Limits,
) -> Result<Report, BoxError> {
    let agent = options.agent(url)?;
    let (name, spinner) = (agent.to_string(), ProgressBar::new_spinner());
    spinner.enable_steady_tick(Duration::from_millis(100));
    let http = Http { agent: agent.clone(), spinner: spinner.clone() };
    let checked = options.probe().limits(limits).endpoint(&name, http).await;
    spinner.finish_and_clear();
    let mut report = checked.map_err(|error| match agent.redact(&error.to_string()) {
        why if why.contains(&name) => why,
        why => format!("cannot check {name}: {why}"),
    })?;
    report.redact(|text| agent.redact(text));
    Ok(report)
}

struct Http {
    agent: RemoteAgent,
    spinner: ProgressBar,
}

impl Transport for Http {
    fn post<'a>(
        &'a self,
        body: Vec<u8>,
        accept: &'a str,
    ) -> BoxFuture<'a, Result<HttpReply, BoxError>> {
        self.spinner.inc(1);
        self.spinner.set_message(format!("Request {}", self.spinner.position()));
        Box::pin(async move {
            let reply = self.agent.post(body, accept).await?;
            Ok(HttpReply::new(reply.status, reply.content_type, reply.body))
        })
    }
}
