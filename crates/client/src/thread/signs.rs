//! What a run's events say about the run, beyond what they add to the conversation.

use std::collections::HashSet;

use countersign_protocol::event::Custom;
use countersign_protocol::{Conversation, Event, Limit, Limits, RunAgentInput};

use super::asking::INTERRUPT_EVENT;
use crate::bridge::is_model_run;
use crate::size::json_size;

/// These count only if the stream ends in this process, so none is stored.
#[derive(Default)]
pub(super) struct Signs {
    /// The tools in the request. One may have been removed since.
    pub(super) offered: HashSet<String>,
    /// A [`Bridge`](crate::Bridge) wrote the run, so nothing behind it has tools of its own.
    pub(super) is_model: bool,
    pub(super) is_agno: bool,
    pub(super) interrupts: Vec<Custom>,
    interrupt_bytes: usize,
    /// It has given text, a call or a result.
    pub(super) has_replied: bool,
    /// It has given anything that an application might show.
    pub(super) has_output: bool,
}

impl Signs {
    pub(super) fn new(input: &RunAgentInput) -> Self {
        let offered = input.tools.iter().flatten().map(|tool| tool.name.clone()).collect();
        Self { offered, ..Self::default() }
    }

    /// Call this before the event is applied. The error says which limit it passes.
    pub(super) fn note(
        &mut self,
        event: &Event,
        held: &Conversation,
        limits: &Limits,
    ) -> Result<(), String> {
        match event {
            Event::TextMessageContent(_) | Event::ToolCallStart(_) | Event::ToolCallResult(_) => {
                (self.has_replied, self.has_output) = (true, true);
            }
            // The runs before this one were replays.
            Event::RunStarted(started) => {
                *self = Self {
                    offered: std::mem::take(&mut self.offered),
                    is_model: is_model_run(started),
                    ..Self::default()
                };
            }
            Event::Raw(raw) => self.is_agno |= raw.source.as_deref() == Some("agno"),
            Event::Custom(custom) if custom.name == INTERRUPT_EVENT => {
                self.interrupt_bytes += json_size(custom);
                let held = [
                    (Limit::OpenCalls, self.interrupts.len() + 1),
                    (Limit::History, self.interrupt_bytes),
                ];
                if let Some((limit, _)) =
                    held.into_iter().find(|(limit, it)| *it > limits.get(*limit))
                {
                    return Err(limits.explain(limit, "the run's questions"));
                }
                if !self.interrupts.contains(custom) {
                    self.interrupts.push(custom.clone());
                }
            }
            _ if self.has_output => {}
            Event::RunFinished(finished) => self.has_output = finished.result.is_some(),
            Event::StateSnapshot(it) => {
                self.has_output = it.snapshot != *held.state() && !is_blank(&it.snapshot)
            }
            Event::MessagesSnapshot(it) => self.has_output = it.messages != held.messages(),
            Event::StepStarted(_)
            | Event::StepFinished(_)
            | Event::TextMessageStart(_)
            | Event::TextMessageEnd(_) => {}
            _ => self.has_output = true,
        }
        Ok(())
    }
}

fn is_blank(state: &serde_json::Value) -> bool {
    state.as_object().is_some_and(|members| members.is_empty())
}
