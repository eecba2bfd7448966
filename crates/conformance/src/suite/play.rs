//! Takes a client through the steps of one scenario.

use std::time::Duration;

use serde_json::{Value, json};
use tokio::time::{Instant, sleep, timeout};

use super::compare::{Comparison, Progress, forbidden};
use super::lines::{self, Command, Observation, Setup};
use super::reported::Reported;
use super::scenario::{Action, Status, Step};
use super::{AFTER_THE_END, ClientTest, LONG_PAUSE, Scenario};
use crate::findings::{Breach, Findings};
use crate::report::Skipped;
use crate::{Check, Level, Report, Rule, Verdict};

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
    reported: Reported,
    /// Such as `step 2`.
    place: String,
    findings: Findings,
    unjudged: Vec<Check>,
    /// How many steps were judged.
    judged: usize,
    /// The places in those steps that the driver does not report.
    unseen: Vec<String>,
}

pub(super) async fn play(test: &mut ClientTest, scenario: &Scenario) -> Report {
    let (progress, findings) = (Progress::default(), Findings::default());
    let place = "at the start".to_owned();
    let (reported, unjudged) = (Reported::default(), Vec::new());
    let (judged, unseen) = (0, Vec::new());
    let mut play =
        Play { test, scenario, progress, reported, place, findings, unjudged, judged, unseen };
    let ending = play.take_steps().await;
    play.report(ending)
}

impl Play<'_> {
    async fn take_steps(&mut self) -> Result<(), Stop> {
        let mut setup = self.open().await?;
        for (step, number) in self.scenario.steps.iter().zip(1..) {
            self.place = format!("step {number}");
            let judged = self.take_step(step, &mut setup).await;
            // A tool that ran counts even in a step that breaks off.
            if judged.is_err()
                && let Some(breach) = forbidden(step, &self.progress, &self.reported.executions)
            {
                self.note(breach);
            }
            let Comparison { breaches, unseen, progress } = judged?;
            (self.progress, self.judged) = (progress, number);
            self.unseen.extend(unseen.iter().map(|member| format!("{} /{member}", self.place)));
            let why = unseen.last().map(|member| format!("the driver does not report `{member}`"));
            self.unjudged.extend(why.map(|why| Check::not_exercised(&self.place, &why)));
            let is_astray = breaches.iter().any(is_error);
            for (index, mut breach) in breaches.into_iter().enumerate() {
                if breach.rule == "client-hung" {
                    self.test.features = None;
                }
                if index == 0 {
                    breach.message += &format!(". The case: {}", self.scenario.description);
                }
                self.note(breach);
            }
            if is_astray && number < self.scenario.steps.len() {
                return Err(Stop::Astray);
            }
        }
        Ok(())
    }

    fn note(&mut self, breach: Breach) {
        let pointer = breach.pointer.as_deref().unwrap_or_default();
        let seen = self.scenario.script.steady(pointer, &breach.seen);
        self.findings.add_whole(&self.place, &breach.seeing(seen));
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
                setup.url = self.test.agent.new_url();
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

    /// Gives the command, and looks until the client has come to rest and stays so, or the time is up.
    async fn take_step(&mut self, step: &Step, setup: &mut Setup) -> Result<Comparison, Stop> {
        let (command, takes) = self.command(&step.action, setup);
        let (mut observation, mut at_rest) = (self.exchange(command, takes).await?, None);
        let least = if self.watches_for_late_acts() { LONG_PAUSE } else { Duration::ZERO };
        let (began, settle) = (Instant::now(), self.test.settle.max(least));
        loop {
            let now = (observation, self.test.agent.heard());
            let compare = || Comparison::new(self.scenario, step, &self.progress, &now.0, &now.1);
            if at_rest.as_ref() == Some(&now) {
                return Ok(compare());
            }
            // While a tool or a stream hangs, only the expected state shows that all else is done.
            let hangs = step.expect.status == Some(Status::Running);
            let rests = now.0.status != Status::Running || hangs && compare().breaches.is_empty();
            // One that has only just come to rest still gets its second look.
            if began.elapsed() > self.test.timeout && (!rests || at_rest.is_some()) {
                let mut comparison = compare();
                if rests {
                    let message = "the client was still changing when the step's time was up";
                    comparison.breaches.push(Breach::new("client-hung", message));
                }
                return Ok(comparison);
            }
            at_rest = rests.then_some(now);
            sleep(if rests { settle } else { POLL }).await;
            observation = self.exchange(json!(Command::Look), Duration::ZERO).await?;
        }
    }

    /// Whether what a client does late after this step would go unseen, or pass for the next step's.
    /// Only the cases that are about tools or requests spend the time.
    fn watches_for_late_acts(&self) -> bool {
        let has_tools = !self.scenario.client.tools.is_empty();
        match self.scenario.steps.get(self.judged + 1) {
            Some(next) => !next.expect.executions.is_empty(),
            None => has_tools || self.scenario.name().starts_with("requests/"),
        }
    }

    async fn exchange(&mut self, command: Value, takes: Duration) -> Result<Observation, Stop> {
        let (patience, name) = (self.test.timeout.saturating_add(takes), &command["do"]);
        let reply = timeout(patience, self.test.driver.exchange(command.to_string())).await;
        let silent = || format!("the driver did not reply to {name} within {patience:?}");
        let line = reply.map_err(|_| broken("client-hung", silent()))?.map_err(|error| {
            broken("client-died", format!("the driver did not reply to {name}: {error}"))
        })?;
        let reply =
            serde_json::from_str(&line).map_err(|error| match lines::unsupported(&line) {
                Some(why) => Stop::Unsupported(why),
                None => broken(
                    "driver-reply",
                    format!("the reply to {name} is wrong ({error}): {line}"),
                ),
            })?;
        Ok(self.reported.complete(reply, name == "look"))
    }

    fn report(mut self, ending: Result<(), Stop>) -> Report {
        // A client that was left in the middle of a case may well go on.
        let finished = ending.is_ok().then_some(self.scenario.name());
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
        if let Some(requests) = self.test.agent.end(finished) {
            let steps =
                (self.judged..self.scenario.steps.len()).map(|it| format!("step {}", it + 1));
            let unsent =
                requests.checks.into_iter().filter(|it| it.verdict == Verdict::NotExercised);
            let end = finished.is_none().then(|| AFTER_THE_END.to_owned());
            let places = steps.chain(unsent.map(|check| check.name)).chain(self.unseen).chain(end);
            report.skipped = Skipped::Places(places.collect());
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
