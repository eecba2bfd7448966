//! The bars of a timeline: from the event that opens something to the one that closes it.

use std::collections::HashMap;

use countersign::protocol::{Event, RunOutcome};
use serde::Serialize;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
enum Lane {
    Run,
    Step,
    Subagent,
    Reasoning,
    Text,
    Call,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
enum Ending {
    Closed,
    Success,
    Interrupt,
    Cancelled,
    Error,
    Unclosed,
}

#[derive(Serialize)]
struct Span {
    lane: Lane,
    label: String,
    /// The rows of its first and last events.
    start: usize,
    end: usize,
    ending: Ending,
}

#[derive(Default, Serialize)]
#[serde(transparent)]
pub(super) struct Spans {
    all: Vec<Span>,
    #[serde(skip)]
    open: HashMap<(Lane, String), usize>,
}

impl Spans {
    pub(super) fn apply(&mut self, event: &Event, row: usize) {
        use Ending::Closed;
        match event {
            Event::RunStarted(e) => {
                self.abandon(row.saturating_sub(1));
                self.open(Lane::Run, "", e.run_id.as_str(), row);
            }
            Event::RunFinished(e) => {
                let ending = match e.outcome {
                    Some(RunOutcome::Interrupt { .. }) => Ending::Interrupt,
                    Some(RunOutcome::Cancelled) => Ending::Cancelled,
                    _ => Ending::Success,
                };
                self.close(Lane::Run, "", ending, row);
                self.abandon(row);
            }
            Event::RunError(_) => {
                // A run may fail before it starts.
                self.open(Lane::Run, "", "", row);
                self.close(Lane::Run, "", Ending::Error, row);
                self.abandon(row);
            }
            Event::StepStarted(e) => self.open(Lane::Step, &e.step_name, &e.step_name, row),
            Event::StepFinished(e) => self.close(Lane::Step, &e.step_name, Closed, row),
            Event::SubagentStarted(e) => {
                self.open(Lane::Subagent, e.subagent_run_id.as_str(), &e.name, row);
            }
            Event::SubagentFinished(e) => {
                self.close(Lane::Subagent, e.subagent_run_id.as_str(), Closed, row);
            }
            Event::SubagentError(e) => {
                self.close(Lane::Subagent, e.subagent_run_id.as_str(), Ending::Error, row);
            }
            Event::ReasoningMessageStart(e) => {
                self.open(Lane::Reasoning, e.message_id.as_str(), e.message_id.as_str(), row);
            }
            Event::ReasoningMessageEnd(e) => {
                self.close(Lane::Reasoning, e.message_id.as_str(), Closed, row);
            }
            Event::TextMessageStart(e) => {
                self.open(Lane::Text, e.message_id.as_str(), e.message_id.as_str(), row);
            }
            Event::TextMessageEnd(e) => self.close(Lane::Text, e.message_id.as_str(), Closed, row),
            Event::ToolCallStart(e) => {
                self.open(Lane::Call, e.tool_call_id.as_str(), &e.tool_call_name, row);
            }
            Event::ToolCallEnd(e) => self.close(Lane::Call, e.tool_call_id.as_str(), Closed, row),
            _ => {}
        }
    }

    /// Whatever is still open reaches to this row.
    pub(super) fn abandon(&mut self, row: usize) {
        for at in std::mem::take(&mut self.open).into_values() {
            self.all[at].end = row.max(self.all[at].start);
        }
    }

    fn open(&mut self, lane: Lane, id: &str, label: &str, row: usize) {
        self.open.entry((lane, id.to_owned())).or_insert_with(|| {
            let (label, ending) = (label.to_owned(), Ending::Unclosed);
            self.all.push(Span { lane, label, start: row, end: row, ending });
            self.all.len() - 1
        });
    }

    fn close(&mut self, lane: Lane, id: &str, ending: Ending, row: usize) {
        if let Some(at) = self.open.remove(&(lane, id.to_owned())) {
            (self.all[at].end, self.all[at].ending) = (row, ending);
        }
    }
}
