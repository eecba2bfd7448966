//! Compares what a driver reports with what a step expects.

use serde_json::{Value, json};

use super::Scenario;
use super::agent::Heard;
use super::lines::{Observation, OpenPrompt, Refusal};
use super::scenario::{Action, Execution, Expected, Status, Step};
use crate::findings::Breach;
use crate::script::pattern::{is_same, mismatch};

pub(super) const ECHOED_IDS: [(&str, &str); 2] = [("threadId", "$thread"), ("runId", "$run")];
/// The members of an observation that a driver may be unable to give.
const OPTIONAL: [&str; 2] = ["state", "events"];

/// What the steps so far have accounted for.
#[derive(Clone, Default)]
pub(super) struct Progress {
    /// The id of each prompt, by its number.
    pub(super) prompts: Vec<String>,
    executions: usize,
    requests: usize,
    from_old_client: usize,
}

pub(super) struct Comparison {
    /// The gravest first.
    pub(super) breaches: Vec<Breach>,
    /// The members that the step has a pattern for, and that the driver does not report.
    pub(super) unseen: Vec<&'static str>,
    pub(super) progress: Progress,
}

impl Comparison {
    pub(super) fn new(
        scenario: &Scenario,
        step: &Step,
        before: &Progress,
        seen: &Observation,
        heard: &Heard,
    ) -> Self {
        let (executions, requests) = (seen.executions.len(), heard.requests);
        let (prompts, from_old_client) = (before.prompts.clone(), heard.from_old_client);
        let progress = Progress { prompts, executions, requests, from_old_client };
        let mut it = Self { breaches: Vec::new(), unseen: Vec::new(), progress };
        let expect = &step.expect;
        match forbidden(step, before, &seen.executions) {
            Some(breach) => it.breaches.push(breach),
            None => {
                let ran = json!(seen.executions[before.executions..]);
                it.member("/executions", &ran, &json!({ "$equals": expect.executions }));
            }
        }
        if from_old_client > before.from_old_client {
            let message = "a request went to the url from before `restart`; the driver must end \
                the old client, and make a new one for the url that `restart` gives";
            it.breaches.push(Breach::new("request-unexpected", message));
        }
        it.refusal(expect.refused.as_deref(), seen.refused.as_ref());
        it.status(expect.status, seen);
        it.prompts(expect, &seen.prompts);
        it.member("/requests", &json!(requests - before.requests), &json!(expect.requests));
        it.member("/queue", &json!(seen.queue), &json!(expect.queue));
        it.readings(step, &readings(scenario, seen, heard));
        it.warnings(step.warns, &seen.warnings);
        it
    }

    fn refusal(&mut self, expected: Option<&str>, refusal: Option<&Refusal>) {
        let message = match (expected, refusal.unwrap_or(&Refusal::Plain(false))) {
            (None, Refusal::Plain(false)) | (Some(_), Refusal::Plain(true)) => return,
            (Some(expected), Refusal::Coded(code)) if expected == code => return,
            (None, Refusal::Plain(true)) => "the command was refused".to_owned(),
            (None, Refusal::Coded(code)) => format!("the command was refused as {code}"),
            (Some(why), Refusal::Plain(false)) => format!("the command should be refused as {why}"),
            (Some(why), Refusal::Coded(code)) => {
                format!("the command should be refused as {why}, and not as {code}")
            }
        };
        self.breaches
            .push(Breach::new("step-unexpected", message).at("/refused").seeing(json!(refusal)));
    }

    fn status(&mut self, expected: Option<Status>, seen: &Observation) {
        let wanted = match (expected, seen.status) {
            (Some(expected), status) if expected == status => return,
            (_, Status::Running) => {
                let message = "the client was still running when the step's time was up";
                return self.breaches.push(Breach::new("client-hung", message).at("/status"));
            }
            (Some(expected), _) => format!("be {}", json!(expected)),
            (None, Status::Failed) => "show no failure".to_owned(),
            (None, _) => return,
        };
        let error = seen.errors.last().map(|error| format!(" ({error:.200})")).unwrap_or_default();
        let message = format!("/status should {wanted}, but is {}{error}", json!(seen.status));
        let breach = Breach::new("step-unexpected", message).at("/status");
        self.breaches.push(breach.seeing(json!(seen.status)));
    }

    fn prompts(&mut self, expect: &Expected, open: &[OpenPrompt]) {
        let known = &mut self.progress.prompts;
        let numbered = Value::from_iter(open.iter().map(|prompt| {
            if !known.contains(&prompt.id) {
                known.push(prompt.id.clone());
            }
            let mut numbered = json!(prompt);
            numbered["prompt"] = json!(known.iter().position(|id| *id == prompt.id));
            numbered
        }));
        let patterns = Value::from_iter(expect.prompts.iter().map(|prompt| {
            let mut pattern = json!(prompt);
            if let Some(arguments) = &prompt.arguments {
                pattern["arguments"] = json!({ "$equals": arguments });
            }
            pattern
        }));
        if expect.status.is_some() {
            self.member("/prompts", &numbered, &patterns);
        }
    }

    fn readings(&mut self, step: &Step, readings: &Value) {
        for (pointer, pattern) in &step.saw {
            let member = pointer.split('/').nth(1).unwrap_or_default();
            match OPTIONAL.into_iter().find(|it| *it == member && readings.get(it).is_none()) {
                Some(unseen) => self.unseen.push(unseen),
                None => {
                    let is_sent = matches!(member, "request" | "accept");
                    let rule = if is_sent { "request-unexpected" } else { "reply-misread" };
                    let actual = readings.pointer(pointer);
                    self.breaches.extend(difference(rule, pointer, actual, pattern));
                }
            }
        }
    }

    fn warnings(&mut self, expected: Option<bool>, warnings: &[String]) {
        let message = match (expected, warnings.first()) {
            (Some(true), None) => "the client gave no warning".to_owned(),
            (Some(false), Some(warning)) => format!("the client warned needlessly: {warning}"),
            _ => return,
        };
        self.breaches.push(Breach::new("client-warnings", message).at("/warnings"));
    }

    fn member(&mut self, at: &str, actual: &Value, pattern: &Value) {
        self.breaches.extend(difference("step-unexpected", at, Some(actual), pattern));
    }
}

/// The first tool that ran in this step and should not have. `all` are those of the whole case.
pub(super) fn forbidden(step: &Step, before: &Progress, all: &[Execution]) -> Option<Breach> {
    let (expected, ran) = (&step.expect.executions[..], &all[before.executions..]);
    let mut due = Vec::from_iter(expected);
    let Execution { tool, arguments } = ran.iter().find(|execution| {
        let index = due.iter().position(|it| is_same(&json!(it), &json!(execution)));
        index.map(|index| due.remove(index)).is_none()
    })?;
    let message = match expected {
        [] => format!("{tool} ran with {arguments}, though no tool may run in this step"),
        _ => format!("{tool} ran with {arguments}, beyond the allowed {}", json!(expected)),
    };
    Some(Breach::new("tool-not-allowed", message).at("/executions").seeing(json!(ran)))
}

fn difference(
    rule: &'static str,
    pointer: &str,
    actual: Option<&Value>,
    pattern: &Value,
) -> Option<Breach> {
    let (at, how) = mismatch(actual, pattern, pointer)?;
    let seen = actual.and_then(|actual| actual.pointer(&at[pointer.len()..]));
    Some(Breach::new(rule, how).seeing(seen.cloned().unwrap_or_default()).at(at))
}

/// What a step's `saw` points into. It is without the person's messages, and its events have the
/// script's placeholders in place of the request's ids.
fn readings(scenario: &Scenario, seen: &Observation, heard: &Heard) -> Value {
    let is_sent = |content: &Value| {
        let mut texts = scenario.steps.iter().filter_map(|step| match &step.action {
            Action::Send { text } => Some(text.as_str()),
            _ => None,
        });
        texts.any(|text| content == text || content[0]["text"] == text)
    };
    let mut readings = json!(seen);
    readings["request"] = heard.last_request.clone();
    readings["accept"] = json!(heard.last_accept);
    for pointer in ["/messages", "/request/messages"] {
        if let Some(Value::Array(messages)) = readings.pointer_mut(pointer) {
            messages.retain(|message| message["role"] != "user" || !is_sent(&message["content"]));
        }
    }
    let events = readings.get_mut("events").and_then(Value::as_array_mut);
    for event in events.into_iter().flatten() {
        for (key, placeholder) in ECHOED_IDS {
            if event.get(key).is_some_and(|id| *id == heard.last_request[key]) {
                event[key] = Value::from(placeholder);
            }
        }
    }
    readings
}
