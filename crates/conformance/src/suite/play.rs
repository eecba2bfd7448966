//! Takes a client through the steps of one scenario.

use std::time::Duration;

use serde_json::{Value, json};
use tokio::time::{Instant, sleep, timeout};

use super::compare::{Comparison, Progress};
use super::lines::{self, Command, Observation, Setup};
use super::scenario::{Action, Status, Step};
use super::{ClientTest, Scenario};
use crate::findings::{Breach, Findings};
use crate::{Check, Level, Report, Rule};

/// The pause between looks at a client that is at work.
const POLL: Duration = Duration::from_millis(5);
/// Other faults of a request count only in a scenario that names their rule, so that one wrong
/// header does not fail every case.
const ALWAYS_JUDGED: [&str; 2] = ["request-malformed", "request-unexpected"];

/// Why a scenario cannot go on.
enum Stop {
    /// The client cannot do it.
    Unsupported(String),
    /// The driver is fit for no other case either.
    Broken(Breach),
    /// A step went wrong, so the later ones would mean nothing.
    Astray,
}

struct Play<'a> {
    test: &'a mut ClientTest,
    scenario: &'a Scenario,
    progress: Progress,
    /// Such as `step 2`.
    place: String,
    findings: Findings,
    unjudged: Vec<Check>,
}

pub(super) async fn play(test: &mut ClientTest, scenario: &Scenario) -> Report {
    let (progress, findings) = (Progress::default(), Findings::default());
    let place = "at the start".to_owned();
    let mut play = Play { test, scenario, progress, place, findings, unjudged: Vec::new() };
    let ending = play.take_steps().await;
    play.report(ending)
}

impl Play<'_> {
    async fn take_steps(&mut self) -> Result<(), Stop> {
        let mut setup = self.open().await?;
        for (step, number) in self.scenario.steps.iter().zip(1..) {
            self.place = format!("step {number}");
            let (command, takes) = self.command(&step.action, &mut setup);
            let first = self.exchange(command, takes).await?;
            let Comparison { breaches, unseen, progress } = self.judge(step, first).await?;
            self.progress = progress;
            let why = unseen.map(|member| format!("the driver does not report `{member}`"));
            self.unjudged.extend(why.map(|why| Check::not_exercised(&self.place, &why)));
            let is_astray = breaches.iter().any(is_error);
            for (index, mut breach) in breaches.into_iter().enumerate() {
                if breach.rule == "client-hung" {
                    self.test.features = None;
                }
                if index == 0 {
                    breach.message += &format!(". The case: {}", self.scenario.description);
                }
                self.findings.add_whole(&self.place, &breach);
            }
            if is_astray && number < self.scenario.steps.len() {
                return Err(Stop::Astray);
            }
        }
        Ok(())
    }

    async fn open(&mut self) -> Result<Setup, Stop> {
        if self.test.features.is_none() {
            let died = |error| broken("client-died", format!("the driver did not start: {error}"));
            self.test.start().await.map_err(died)?;
        }
        let has = |feature: &&str| self.test.features.iter().any(|all| all.contains(*feature));
        let lacking = Vec::from_iter(self.scenario.features().into_iter().filter(|it| !has(it)));
        if !lacking.is_empty() {
            return Err(Stop::Unsupported(format!("the client lacks {}", lacking.join(", "))));
        }
        let url = self.test.agent.begin(self.scenario.script.clone());
        let setup = Setup { url, thread: "thread".into(), client: self.scenario.client.clone() };
        self.exchange(json!(Command::Open(setup.clone())), Duration::ZERO).await?;
        Ok(setup)
    }

    /// The line for an action, and how long the driver is meant to take over it.
    fn command(&self, action: &Action<usize>, setup: &mut Setup) -> (Value, Duration) {
        match action {
            Action::Restart { client, thread } => {
                setup.client = client.as_ref().unwrap_or(&setup.client).clone();
                setup.thread = thread.as_ref().unwrap_or(&setup.thread).clone();
                (json!(Command::Restart(setup.clone())), Duration::ZERO)
            }
            Action::Wait { ms } => (json!(action), Duration::from_millis(*ms)),
            _ => {
                let mut command = json!(action);
                self.name_prompts(&mut command);
                (command, Duration::ZERO)
            }
        }
    }

    fn name_prompts(&self, command: &mut Value) {
        if let Some(prompt) = command.get_mut("prompt") {
            let id = prompt.as_u64().and_then(|number| self.progress.prompts.get(number as usize));
            *prompt = json!(id);
        }
        let decisions = command.get_mut("decisions").and_then(Value::as_array_mut);
        decisions.into_iter().flatten().for_each(|decision| self.name_prompts(decision));
    }

    /// Looks until the client has come to rest and stays so, or the time is up.
    async fn judge(&mut self, step: &Step, first: Observation) -> Result<Comparison, Stop> {
        let began = Instant::now();
        let (mut observation, mut at_rest) = (first, None);
        loop {
            let now = (observation, self.test.agent.heard());
            let compare = || Comparison::new(self.scenario, step, &self.progress, &now.0, &now.1);
            if at_rest.as_ref() == Some(&now) || began.elapsed() > self.test.timeout {
                return Ok(compare());
            }
            // While a tool or a stream hangs, only the expected state shows that all else is done.
            let hangs = step.expect.status == Some(Status::Running);
            let rests = now.0.status != Status::Running || hangs && compare().breaches.is_empty();
            at_rest = rests.then_some(now);
            sleep(if rests { self.test.settle } else { POLL }).await;
            observation = self.exchange(json!(Command::Look), Duration::ZERO).await?;
        }
    }

    async fn exchange(&mut self, command: Value, takes: Duration) -> Result<Observation, Stop> {
        let (patience, name) = (self.test.timeout.saturating_add(takes), &command["do"]);
        let reply = timeout(patience, self.test.driver.exchange(command.to_string())).await;
        let silent = || format!("the driver did not reply to {name} within {patience:?}");
        let line = reply.map_err(|_| broken("client-hung", silent()))?.map_err(|error| {
            broken("client-died", format!("the driver did not reply to {name}: {error}"))
        })?;
        serde_json::from_str(&line).map_err(|error| match lines::unsupported(&line) {
            Some(why) => Stop::Unsupported(why),
            None => {
                broken("driver-reply", format!("the reply to {name} is wrong ({error}): {line}"))
            }
        })
    }

    fn report(mut self, ending: Result<(), Stop>) -> Report {
        let why = ending.err().map(|stop| match stop {
            Stop::Unsupported(why) => why,
            Stop::Astray => "the steps after it were not taken".to_owned(),
            Stop::Broken(breach) => {
                self.test.features = None;
                self.findings.add_whole(&self.place, &breach);
                "the driver broke down".to_owned()
            }
        });
        self.unjudged.extend(why.map(|why| Check::not_exercised(&self.place, &why)));
        let unknown = self.scenario.unknown_expectation.iter();
        self.unjudged.extend(unknown.map(|key| {
            Check::not_exercised("the fixture", &format!("its expectation `{key}` is not known"))
        }));

        let mut report = Report::new(&self.scenario.name, 0, self.findings, self.unjudged);
        if let Some(requests) = self.test.agent.end() {
            let is_judged = |rule: &str| {
                ALWAYS_JUDGED.contains(&rule) || self.scenario.rules.iter().any(|id| id == rule)
            };
            (report.events, report.exchanges) = (requests.events, requests.exchanges);
            report.add_findings(requests.findings.into_iter().filter(|it| is_judged(it.rule)));
        }
        report
    }
}

fn broken(rule: &'static str, message: String) -> Stop {
    Stop::Broken(Breach::new(rule, message))
}

fn is_error(breach: &Breach) -> bool {
    Rule::find(breach.rule).is_some_and(|rule| rule.level == Level::Error)
}
