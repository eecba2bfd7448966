//! What runs report about themselves: steps, subagents and token counts.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::Conversation;
use crate::event::{SubagentError, SubagentFinished, SubagentStarted};
use crate::limits::footprint::{ITEM, of_any};
use crate::{Event, RunId, SubagentRunId, TokenUsage};

/// A labelled stretch of the latest run.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Step {
    /// Its label.
    pub name: String,
    /// The subagent that it belongs to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub subagent_run_id: Option<SubagentRunId>,
    /// Whether it was closed. One that was open when the run failed never is.
    pub finished: bool,
}

/// An announced invocation of a subagent.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Subagent {
    /// The event that last announced it.
    pub started: SubagentStarted,
    /// How far it has got.
    #[serde(flatten)]
    pub status: SubagentStatus,
}

/// How far a [`Subagent`] has got.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(tag = "status", content = "ending", rename_all = "kebab-case")]
#[non_exhaustive]
pub enum SubagentStatus {
    /// It has not been closed.
    Running,
    /// It succeeded, or is suspended until a later run.
    Finished(SubagentFinished),
    /// It failed.
    Failed(SubagentError),
    /// Its run failed or broke off first.
    Abandoned,
}

impl Conversation {
    /// The steps of the latest run, in the order in which they started.
    pub fn steps(&self) -> &[Step] {
        &self.progress.steps
    }

    /// The thread's subagent invocations, in the order in which they were first announced.
    pub fn subagents(&self) -> &[Subagent] {
        &self.progress.subagents
    }

    /// The [totals](TokenUsage::totals) of all runs that reported any tokens.
    pub fn usage(&self) -> Vec<TokenUsage> {
        TokenUsage::totals(self.progress.usage.iter().flatten())
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct Progress {
    steps: Vec<Step>,
    #[serde(skip)]
    open_steps: HashMap<(Option<SubagentRunId>, String), usize>,
    subagents: Vec<Subagent>,
    subagent_places: HashMap<SubagentRunId, usize>,
    subagents_of_run: Vec<usize>,
    /// One report for each run, so that a run that is replayed or fails late counts once.
    usage: Vec<Vec<TokenUsage>>,
    usage_places: HashMap<RunId, usize>,
    run: Option<RunId>,
}

impl Progress {
    pub(super) fn apply(&mut self, event: &Event) {
        match event {
            Event::RunStarted(e) => {
                self.abandon_subagents();
                self.steps.clear();
                self.open_steps = HashMap::new();
                self.run = Some(e.run_id.clone());
            }
            Event::RunFinished(e) => self.report(&e.usage),
            Event::RunError(e) => {
                self.abandon_subagents();
                self.report(&e.usage);
                self.run = None;
            }
            Event::StepStarted(e) => {
                let (name, subagent_run_id) = (e.step_name.clone(), e.subagent_run_id.clone());
                self.open_steps.insert((subagent_run_id.clone(), name.clone()), self.steps.len());
                self.steps.push(Step { name, subagent_run_id, finished: false });
            }
            Event::StepFinished(e) => {
                let key = (e.subagent_run_id.clone(), e.step_name.clone());
                if let Some(at) = self.open_steps.remove(&key) {
                    self.steps[at].finished = true;
                }
            }
            Event::SubagentStarted(e) => {
                let subagent = Subagent { started: e.clone(), status: SubagentStatus::Running };
                let place = self.subagent_places.entry(e.subagent_run_id.clone());
                let at = *place.or_insert(self.subagents.len());
                set_or_push(&mut self.subagents, at, subagent);
                self.subagents_of_run.push(at);
            }
            Event::SubagentFinished(e) => {
                self.close_subagent(&e.subagent_run_id, SubagentStatus::Finished(e.clone()));
            }
            Event::SubagentError(e) => {
                self.close_subagent(&e.subagent_run_id, SubagentStatus::Failed(e.clone()));
            }
            _ => {}
        }
    }

    pub(super) fn take_usage(&mut self, from: Self) {
        (self.usage, self.usage_places) = (from.usage, from.usage_places);
    }

    pub(super) fn footprint(&self) -> usize {
        let steps = self.steps.iter().map(|step| {
            ITEM / 2 + step.name.len() + step.subagent_run_id.as_ref().map_or(0, of_any)
        });
        let subagents = self.subagents.iter().map(|subagent| {
            of_any(&subagent.started)
                + match &subagent.status {
                    SubagentStatus::Finished(finished) => of_any(finished),
                    SubagentStatus::Failed(error) => of_any(error),
                    _ => 0,
                }
        });
        steps.chain(subagents).sum::<usize>() + of_any(&self.usage)
    }

    fn report(&mut self, usage: &Option<Vec<TokenUsage>>) {
        let Some(usage) = usage else {
            return;
        };
        let at = match &self.run {
            Some(run) => *self.usage_places.entry(run.clone()).or_insert(self.usage.len()),
            None => self.usage.len(),
        };
        set_or_push(&mut self.usage, at, usage.clone());
    }

    fn close_subagent(&mut self, id: &SubagentRunId, status: SubagentStatus) {
        if let Some(&at) = self.subagent_places.get(id) {
            self.subagents[at].status = status;
        }
    }

    fn abandon_subagents(&mut self) {
        for at in self.subagents_of_run.drain(..) {
            let status = &mut self.subagents[at].status;
            if *status == SubagentStatus::Running {
                *status = SubagentStatus::Abandoned;
            }
        }
    }
}

fn set_or_push<T>(list: &mut Vec<T>, at: usize, value: T) {
    match list.get_mut(at) {
        Some(slot) => *slot = value,
        None => list.push(value),
    }
}
