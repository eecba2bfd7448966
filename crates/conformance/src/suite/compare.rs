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
}

pub(super) struct Comparison {
    /// The gravest first.
    pub(super) breaches: Vec<Breach>,
    /// A member that the step has a pattern for, and that the driver does not report.
    pub(super) unseen: Option<&'static str>,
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
        let progress = Progress { prompts: before.prompts.clone(), executions, requests };
        let mut it = Self { breaches: Vec::new(), unseen: None, progress };
        let expect = &step.expect;
        let ran = seen.executions.get(before.executions..).unwrap_or_default();
        it.executions(&expect.executions, ran);
        it.refusal(expect.refused.as_deref(), seen.refused.as_ref());
        it.status(expect.status, seen);
        it.prompts(expect, &seen.prompts);
        it.member("/requests", &json!(requests - before.requests), &json!(expect.requests));
        it.member("/queue", &json!(seen.queue), &json!(expect.queue));
        it.readings(step, &readings(scenario, seen, heard));
        it.warnings(step.warns, &seen.warnings);
        it
    }

    fn executions(&mut self, expected: &[Execution], ran: &[Execution]) {
        let mut due = Vec::from_iter(expected);
        for execution in ran {
            let Execution { tool, arguments } = execution;
            if let Some(index) = due.iter().position(|it| is_same(&json!(it), &json!(execution))) {
                due.remove(index);
                continue;
            }
            let message = match expected {
                [] => format!("{tool} ran with {arguments}, though no tool may run in this step"),
                _ => format!("{tool} ran with {arguments}, beyond the allowed {}", json!(expected)),
            };
            return self.breaches.push(Breach::new("tool-not-allowed", message).at("/executions"));
        }
        self.member("/executions", &json!(ran), &json!({ "$equals": expected }));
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
        self.breaches.push(Breach::new("step-unexpected", message).at("/refused"));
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
        self.breaches.push(Breach::new("step-unexpected", message).at("/status"));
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
                Some(unseen) => self.unseen = Some(unseen),
                None => {
                    let found = mismatch(readings.pointer(pointer), pattern, pointer);
                    let is_sent = matches!(member, "request" | "accept");
                    let rule = if is_sent { "request-unexpected" } else { "reply-misread" };
                    self.breaches.extend(found.map(|(at, how)| Breach::new(rule, how).at(at)));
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
        let found = mismatch(Some(actual), pattern, at);
        self.breaches.extend(found.map(|(at, how)| Breach::new("step-unexpected", how).at(at)));
    }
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
