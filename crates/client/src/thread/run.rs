//! The calls of the open run, as its stream has told them. Snapshots do not reach these.

use std::collections::HashMap;

use countersign_protocol::event::ToolCallStart;
use countersign_protocol::{MessageId, RunId, TokenUsage, ToolCallId};

use crate::calls::Proposed;

#[derive(Debug, Clone)]
pub(super) struct Run {
    pub(super) requested: RunId,
    /// Whether the stream's latest run is the requested one. Any before it were replays.
    pub(super) is_requested: bool,
    calls: Vec<Streamed>,
    positions: HashMap<ToolCallId, usize>,
    /// The tools of different calls that shared an id, whose arguments are now mixed up.
    pub(super) confused: Vec<String>,
    /// The length of the turn's text when the stream began.
    pub(super) text_before: usize,
    /// The model that the connection named, or else the one that the run reported.
    pub(super) model: Option<String>,
    /// The messages that it wrote while its model was unknown.
    unattributed: Vec<MessageId>,
    pub(super) usage: Vec<TokenUsage>,
}

#[derive(Debug, Clone)]
struct Streamed {
    call: Proposed,
    /// Its arguments are still coming.
    is_open: bool,
    /// The agent gave a result itself.
    answered: bool,
}

impl Run {
    pub(super) fn new(requested: RunId, text_before: usize, model: Option<String>) -> Self {
        Self {
            requested,
            is_requested: false,
            calls: Vec::new(),
            positions: HashMap::new(),
            confused: Vec::new(),
            text_before,
            model,
            unattributed: Vec::new(),
            usage: Vec::new(),
        }
    }

    pub(super) fn unanswered(&self) -> Vec<Proposed> {
        self.calls.iter().filter(|held| !held.answered).map(|held| held.call.clone()).collect()
    }

    /// If another run follows the requested one, the calls stay, to be answered "not run".
    pub(super) fn start(&mut self, run: &RunId) {
        let is_requested = *run == self.requested;
        if is_requested || !self.is_requested {
            *self = Self::new(self.requested.clone(), self.text_before, self.model.take());
        }
        self.is_requested = is_requested;
    }

    pub(super) fn open_call(&mut self, start: &ToolCallStart, holder: Option<&MessageId>) {
        let (id, tool) = (start.tool_call_id.clone(), start.tool_call_name.clone());
        if let Some(held) = self.call_mut(&id) {
            held.is_open = true;
            if held.answered || held.call.tool != tool {
                let tools = [held.call.tool.clone(), tool];
                self.confused.extend(tools);
            }
            return;
        }
        let holder = holder.cloned().unwrap_or_else(|| id.as_str().into());
        self.positions.insert(id.clone(), self.calls.len());
        let call = Proposed { id, holder, tool, text: String::new(), arguments: None };
        self.calls.push(Streamed { call, is_open: true, answered: false });
    }

    pub(super) fn extend_call(&mut self, id: &ToolCallId, delta: &str) {
        if let Some(held) = self.call_mut(id) {
            held.call.text.push_str(delta);
        }
    }

    pub(super) fn close_call(&mut self, id: &ToolCallId) {
        if let Some(held) = self.call_mut(id) {
            held.is_open = false;
        }
    }

    pub(super) fn is_open(&self, id: &ToolCallId) -> bool {
        self.positions.get(id).is_some_and(|at| self.calls[*at].is_open)
    }

    pub(super) fn mark_answered(&mut self, id: &ToolCallId) {
        if let Some(held) = self.call_mut(id) {
            held.answered = true;
        }
    }

    /// Notes the model of a message that it wrote, and of the earlier ones, once that is known.
    pub(super) fn attribute(
        &mut self,
        message: Option<&MessageId>,
        models: &mut HashMap<MessageId, String>,
    ) {
        self.unattributed.extend(message.cloned());
        if let Some(model) = &self.model {
            models.extend(self.unattributed.drain(..).map(|message| (message, model.clone())));
        }
    }

    fn call_mut(&mut self, id: &ToolCallId) -> Option<&mut Streamed> {
        self.calls.get_mut(*self.positions.get(id)?)
    }
}
