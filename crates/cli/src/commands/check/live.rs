//! `countersign check URL`.

use std::env;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use clap::Args;
use countersign::protocol::{Limits, exact};
use countersign::{BoxError, BoxFuture};
use countersign_app::remote_agent;
use countersign_conformance::{HttpReply, Probe, Report, Transport};
use countersign_http::RemoteAgent;
use countersign_io::address;
use futures::TryStreamExt;
use indicatif::ProgressBar;
use serde_json::Value;

use super::compression;
use crate::archive::Archive;
use crate::check_report::ReportOptions;
use crate::credentials::Credentials;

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
    /// A message that gets calls to look_up_code and to a tool of the agent's, in one step
    #[arg(long, value_name = "TEXT")]
    mixed_prompt: Option<String>,
    /// A message that makes the agent interrupt. The interrupt is cancelled
    #[arg(long, value_name = "TEXT")]
    interrupt_prompt: Option<String>,
    /// Also approve that interrupt, and try to go past it unanswered. The agent may really act
    #[arg(long, requires = "interrupt_prompt")]
    approve: bool,
    /// The payload to approve with [default: the plain yes of the interrupt's schema]
    #[arg(long, value_name = "JSON", requires = "approve", value_parser = exact::parse)]
    answer: Option<Value>,
    /// Save each request and reply in this new folder, for `check` and `replay`
    #[arg(long, value_name = "FOLDER")]
    save: Option<PathBuf>,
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
        if let Some(text) = &self.mixed_prompt {
            probe = probe.mixed_prompt(text);
        }
        if let Some(text) = &self.interrupt_prompt {
            probe = probe.interrupt_prompt(text);
        }
        match &self.answer {
            Some(payload) => probe.approve(payload.clone()),
            None if self.approve => probe.approve_with_yes(),
            None => probe,
        }
    }
}

pub(super) async fn check(
    url: &str,
    options: &LiveOptions,
    limits: Limits,
    report: &ReportOptions,
) -> ExitCode {
    let prepared = report.prepare([], options.save.as_deref());
    let http = match prepared.and_then(|()| Http::new(url, options, report.is_html())) {
        Ok(http) => http,
        Err(error) => return report.conclude(Err(error)),
    };
    let status =
        report.conclude(http.judge(options.probe().limits(limits), report.is_html()).await);
    http.archive.map_or(status, |archive| archive.conclude(status))
}

#[derive(Clone)]
struct Http {
    agent: RemoteAgent,
    spinner: ProgressBar,
    archive: Option<Arc<Archive>>,
    credentials: Credentials,
    asks_for_compression: bool,
    /// For each request so far, the name of its files and that of its check.
    sent: Arc<Mutex<Vec<(String, String)>>>,
}

impl Http {
    fn new(url: &str, options: &LiveOptions, for_html: bool) -> Result<Self, BoxError> {
        // The probe keeps the time itself.
        let agent = remote_agent(url, &options.header)?.idle_timeout(Duration::MAX).build()?;
        let credentials = Credentials::of(&address::parse(url)?);
        let mut asks_for_compression = false;
        for (name, value) in options.header.iter().filter_map(|header| header.split_once(':')) {
            if name.trim().eq_ignore_ascii_case("accept-encoding") {
                asks_for_compression = !value.trim().eq_ignore_ascii_case("identity");
            } else {
                credentials.note_request_header(name, value);
            }
        }
        credentials.add(env::var("COUNTERSIGN_AGENT_TOKEN").unwrap_or_default().trim());
        let archive = Archive::open(options.save.as_deref(), for_html, &credentials)?;
        Ok(Self {
            agent,
            spinner: ProgressBar::new_spinner(),
            archive,
            credentials,
            asks_for_compression,
            sent: Arc::default(),
        })
    }

    async fn judge(&self, probe: Probe, for_html: bool) -> Result<Report, BoxError> {
        let name = self.agent.to_string();
        self.spinner.enable_steady_tick(Duration::from_millis(100));
        let checked = probe.endpoint(&name, self.clone()).await;
        self.spinner.finish_and_clear();
        self.archive.iter().for_each(|archive| archive.finish());
        let hide = |text: &str| self.agent.redact(&self.credentials.hide(text));
        let mut report = checked.map_err(|error| match hide(&error.to_string()) {
            why if why.contains(&name) => why,
            why => format!("cannot check {name}: {why}"),
        })?;
        report.redact(hide);
        if let Some(archive) = self.archive.as_ref().filter(|_| for_html) {
            self.sent()
                .iter()
                .for_each(|(file, check)| report.attach(archive.exchange(file, check)));
        }
        Ok(report)
    }

    fn sent(&self) -> MutexGuard<'_, Vec<(String, String)>> {
        self.sent.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Transport for Http {
    fn announce(&self, check: &str) {
        let mut sent = self.sent();
        let number = sent.len() + 1;
        self.spinner.set_message(format!("Request {number}: {check}"));
        let words = check.replace(['\'', ','], "").replace(' ', "-").to_lowercase();
        sent.push((format!("{number:02}-{words}"), check.to_owned()));
    }

    fn post<'a>(
        &'a self,
        body: Vec<u8>,
        accept: &'a str,
    ) -> BoxFuture<'a, Result<HttpReply, BoxError>> {
        let saved = self.archive.as_ref().zip(self.sent().last().cloned());
        let mut entry = saved.map(|(archive, (file, _))| archive.begin(&file, &body));
        Box::pin(async move {
            let reply = self.agent.post(body, accept).await?;
            for (name, value) in &reply.headers {
                self.credentials.note_reply_header(name, value);
            }
            let reply = compression::undo(reply, self.asks_for_compression)?;
            entry.iter_mut().for_each(|it| it.head(reply.status, reply.content_type.as_deref()));
            let body =
                reply.body.inspect_ok(move |bytes| entry.iter_mut().for_each(|it| it.push(bytes)));
            Ok(HttpReply::new(reply.status, reply.content_type, Box::pin(body)))
        })
    }
}
