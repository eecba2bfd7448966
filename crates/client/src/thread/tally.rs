//! What the latest turn has done so far, as its events tell it.

use countersign_protocol::event::{RunError, RunFinished};
use countersign_protocol::{Event, Message, MessageId, TokenUsage, ToolCallId};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::state::{Phase, State};
use crate::bridge::is_model_run;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct Tally {
    pub(super) text: String,
    pub(super) speaking: Option<MessageId>,
    /// Ledger index of the first call of its latest run.
    pub(super) first_of_run: usize,
    pub(super) has_run: bool,
    /// One of its runs was not a bare model's, so it may have done work that it did not show.
    pub(super) has_agent_run: bool,
    /// An agent has given a call's result, though a snapshot may have erased that since.
    pub(super) has_agent_result: bool,
    /// Its message, while requests go without it.
    pub(super) held_prompt: Option<Message>,
    /// The agent's own calls in its latest run, whose results it may give in the next.
    pub(super) left_to_agent: Vec<ToolCallId>,
    /// Since it began or was retried.
    pub(super) runs: u32,
    pub(super) repeats: u32,
    /// How often it was answered before.
    pub(super) attempt: usize,
    /// That of its latest run.
    pub(super) model: Option<String>,
    pub(super) usage: Vec<TokenUsage>,
    pub(super) schema: Option<Value>,
    #[serde(
        default,
        deserialize_with = "crate::view::present",
        skip_serializing_if = "Option::is_none"
    )]
    pub(super) output: Option<Value>,
}

impl State {
    pub(super) fn tally(&mut self, event: &Event) {
        let Phase::Streaming(run) = &mut self.phase else { return };
        match event {
            Event::RunStarted(started) => {
                run.start(&started.run_id);
                self.agent_is_unversioned = started.protocol_version.is_none();
                self.turn.has_agent_run |= !is_model_run(started);
                self.turn.text.truncate(run.text_before);
                (self.turn.speaking, self.parent_run) = (None, None);
            }
            Event::RunFinished(RunFinished { usage: Some(usage), .. })
            | Event::RunError(RunError { usage: Some(usage), .. }) => {
                run.usage.clone_from(usage);
                // With several, nothing says which model wrote what.
                if let (None, [only]) = (&run.model, &usage[..]) {
                    run.model.clone_from(&only.model);
                }
                run.attribute(None, &mut self.models);
            }
            Event::TextMessageStart(start) => {
                run.attribute(Some(&start.message_id), &mut self.models)
            }
            Event::TextMessageContent(content) => {
                let id = &content.message_id;
                if matches!(self.conversation.message(id), Some(Message::Assistant(_))) {
                    self.turn.say(id, &content.delta);
                }
            }
            Event::ToolCallStart(start) => {
                let holder = self.conversation.holder_of(&start.tool_call_id);
                run.open_call(start, holder);
                run.attribute(holder, &mut self.models);
            }
            Event::ToolCallArgs(arguments) => {
                run.extend_call(&arguments.tool_call_id, &arguments.delta)
            }
            Event::ToolCallEnd(end) => run.close_call(&end.tool_call_id),
            Event::ToolCallResult(result) => {
                run.mark_answered(&result.tool_call_id);
                self.turn.has_agent_result = true;
            }
            _ => {}
        }
    }
}

impl Tally {
    fn say(&mut self, message: &MessageId, delta: &str) {
        if delta.is_empty() {
            return;
        }
        if self.speaking.as_ref() != Some(message) {
            self.speaking = Some(message.clone());
            if !self.text.is_empty() {
                self.text.push_str("\n\n");
            }
        }
        self.text.push_str(delta);
    }
}
