//! Writing a run that is valid by construction.

use std::collections::HashSet;

use serde_json::Value;

use crate::event::{
    Custom, EncryptedSubtype, ReasoningEncryptedValue, ReasoningEnd, ReasoningMessageContent,
    ReasoningMessageEnd, ReasoningMessageStart, ReasoningStart, RunError, RunFinished, RunStarted,
    StateDelta, StateSnapshot, StepFinished, StepStarted, TextMessageContent, TextMessageEnd,
    TextMessageStart, TextRole, ToolCallArgs, ToolCallEnd, ToolCallResult, ToolCallStart,
};
use crate::shape::MAX_INTEGER;
use crate::violation::Fault;
use crate::{
    Content, Event, Interrupt, MessageId, PROTOCOL_VERSION, Patch, RunAgentInput, RunId,
    RunOutcome, ThreadId, TokenUsage, ToolCallId, Violation,
};

/// Writes one run. It opens and closes messages and calls itself, so its events are always in a
/// valid order.
///
/// Take the events so far with [`drain`](Self::drain). The methods that end the run consume the
/// writer, and return the rest.
#[derive(Debug)]
#[must_use = "a run that is never finished is a truncated run"]
pub struct RunWriter {
    thread_id: ThreadId,
    run_id: RunId,
    events: Vec<Event>,
    open: Option<Open>,
    /// The assistant message that text and calls go to, until a result follows it.
    reply: Option<MessageId>,
    ids_made: usize,
    calls: HashSet<ToolCallId>,
    pending: Vec<ToolCallId>,
    step: Option<String>,
    usage: Option<Vec<TokenUsage>>,
}

#[derive(Debug)]
enum Open {
    Text(MessageId),
    Reasoning(MessageId),
    Call(ToolCallId),
}

impl RunWriter {
    /// Starts the run that `input` asks for.
    pub fn new(input: &RunAgentInput) -> Self {
        let started = RunStarted::new(&input.thread_id, &input.run_id);
        Self {
            thread_id: input.thread_id.clone(),
            run_id: input.run_id.clone(),
            events: vec![started.protocol_version(PROTOCOL_VERSION).into()],
            open: None,
            reply: None,
            ids_made: 0,
            calls: HashSet::new(),
            pending: Vec::new(),
            step: None,
            usage: None,
        }
    }

    /// Takes the events written since the last time.
    #[must_use]
    pub fn drain(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.events)
    }

    /// Adds to the assistant's text.
    pub fn text(&mut self, delta: impl Into<String>) {
        let delta = delta.into();
        if delta.is_empty() {
            return;
        }
        let id = self.reply();
        if !matches!(self.open, Some(Open::Text(_))) {
            self.switch_to(Some(Open::Text(id.clone())));
            self.push(TextMessageStart::new(&id).role(TextRole::Assistant));
        }
        self.push(TextMessageContent::new(id, delta));
    }

    /// Adds to the model's reasoning.
    pub fn reasoning(&mut self, delta: impl Into<String>) {
        let delta = delta.into();
        if delta.is_empty() {
            return;
        }
        let id = if let Some(Open::Reasoning(id)) = &self.open {
            id.clone()
        } else {
            let id = MessageId::from(self.new_id());
            self.switch_to(Some(Open::Reasoning(id.clone())));
            self.push(ReasoningStart::new(&id));
            self.push(ReasoningMessageStart::new(&id));
            id
        };
        self.push(ReasoningMessageContent::new(id, delta));
    }

    /// Proposes a whole call, under an id of the caller's choice.
    ///
    /// # Errors
    /// This run already has a call with that id. Nothing is written.
    pub fn call(
        &mut self,
        id: impl Into<ToolCallId>,
        tool: impl Into<String>,
        arguments: &Value,
    ) -> Result<(), Violation> {
        let id = id.into();
        if self.calls.contains(&id) {
            let message = format!("this run already has a call {:?}; use a new id", id.as_str());
            return Err(Violation::new(Fault::ReusedId, message));
        }
        self.open_call(id, tool.into());
        self.arguments(arguments.to_string())?;
        self.switch_to(None);
        Ok(())
    }

    /// Opens a call under a new id. Its [`arguments`](Self::arguments) follow.
    pub fn start_call(&mut self, tool: impl Into<String>) -> ToolCallId {
        let id = loop {
            let id = ToolCallId::from(self.new_id());
            if !self.calls.contains(&id) {
                break id;
            }
        };
        self.open_call(id.clone(), tool.into());
        id
    }

    /// Adds to the arguments of the call that was just started.
    ///
    /// # Errors
    /// No call is open, because none was started or because text, reasoning or a result followed
    /// it. Nothing is written.
    pub fn arguments(&mut self, delta: impl Into<String>) -> Result<(), Violation> {
        let Some(Open::Call(id)) = &self.open else {
            return Err(Violation::new(
                Fault::NotOpen,
                "arguments with no call open; start a call first",
            ));
        };
        let delta = delta.into();
        if !delta.is_empty() {
            self.push(ToolCallArgs::new(id, delta));
        }
        Ok(())
    }

    /// Attaches opaque data to the assistant message that has the text and calls so far. It comes
    /// back as that message's `encrypted_value`. With no such message, nothing is written.
    pub fn encrypted_value(&mut self, value: impl Into<String>) {
        if let Some(id) = self.reply.clone() {
            self.switch_to(None);
            self.push(ReasoningEncryptedValue::new(EncryptedSubtype::Message, id.as_str(), value));
        }
    }

    /// Gives the result of a call that the agent ran itself, in this run or an interrupted one.
    pub fn result(&mut self, call: impl Into<ToolCallId>, content: impl Into<Content>) {
        let call = call.into();
        self.switch_to(None);
        self.reply = None;
        self.pending.retain(|id| *id != call);
        let id = self.new_id();
        self.push(ToolCallResult::new(id, call, content));
    }

    /// Replaces the shared state.
    pub fn state(&mut self, snapshot: impl Into<Value>) {
        self.push(StateSnapshot::new(snapshot));
    }

    /// Patches the shared state.
    pub fn patch_state(&mut self, patch: Patch) {
        self.push(StateDelta::new(patch));
    }

    /// Starts a step, which lasts until the next one or the end of the run.
    pub fn step(&mut self, name: impl Into<String>) {
        let name = name.into();
        self.finish_step();
        self.push(StepStarted::new(&name));
        self.step = Some(name);
    }

    /// Sends an event that the application defines.
    pub fn custom(&mut self, name: impl Into<String>, value: impl Into<Value>) {
        self.push(Custom::new(name, value));
    }

    /// Adds a model's token counts to the run's last event. A count too large for AG-UI is left out.
    pub fn usage(&mut self, mut usage: TokenUsage) {
        for count in usage.counts_mut() {
            count.take_if(|count| *count > MAX_INTEGER);
        }
        self.usage.get_or_insert_default().push(usage);
    }

    /// Ends the run in success, and hands over the calls that have no result.
    #[must_use]
    pub fn finish(mut self) -> Vec<Event> {
        let pending = std::mem::take(&mut self.pending);
        let pending_tool_call_ids = (!pending.is_empty()).then_some(pending);
        self.end(RunOutcome::Success { pending_tool_call_ids })
    }

    /// Ends the run with the agent's own questions. With none, this is [`finish`](Self::finish).
    /// Questions that share an id would make the run invalid, so they make it fail.
    #[must_use]
    pub fn interrupt(self, interrupts: impl IntoIterator<Item = Interrupt>) -> Vec<Event> {
        let interrupts = Vec::from_iter(interrupts);
        let ids: HashSet<_> = interrupts.iter().map(|interrupt| &interrupt.id).collect();
        match ids.len() {
            0 => self.finish(),
            n if n < interrupts.len() => self.fail("the agent gave two interrupts the same id"),
            _ => self.end(RunOutcome::Interrupt { interrupts }),
        }
    }

    /// Ends the run by asking whether a call may run. [`RunAgentInput::approval`] reads the answer
    /// from the next input.
    #[must_use]
    pub fn request_approval(
        self,
        call: impl Into<ToolCallId>,
        message: impl Into<String>,
    ) -> Vec<Event> {
        self.interrupt([Interrupt::tool_approval(call, message)])
    }

    /// Ends a run that was stopped on purpose.
    #[must_use]
    pub fn cancel(self) -> Vec<Event> {
        self.end(RunOutcome::Cancelled)
    }

    /// Ends the run in failure.
    #[must_use]
    pub fn fail(mut self, message: impl Into<String>) -> Vec<Event> {
        let mut error = RunError::new(message);
        error.usage = self.usage.take();
        self.push(error);
        self.events
    }

    fn end(mut self, outcome: RunOutcome) -> Vec<Event> {
        self.switch_to(None);
        self.finish_step();
        let mut finished = RunFinished::new(&self.thread_id, &self.run_id).outcome(outcome);
        finished.usage = self.usage.take();
        self.push(finished);
        self.events
    }

    fn finish_step(&mut self) {
        if let Some(name) = self.step.take() {
            self.push(StepFinished::new(name));
        }
    }

    fn open_call(&mut self, id: ToolCallId, tool: String) {
        self.switch_to(Some(Open::Call(id.clone())));
        let parent = self.reply();
        self.push(ToolCallStart::new(&id, tool).parent_message_id(parent));
        self.calls.insert(id.clone());
        self.pending.push(id);
    }

    fn switch_to(&mut self, next: Option<Open>) {
        match std::mem::replace(&mut self.open, next) {
            None => {}
            Some(Open::Text(id)) => self.push(TextMessageEnd::new(id)),
            Some(Open::Call(id)) => self.push(ToolCallEnd::new(id)),
            Some(Open::Reasoning(id)) => {
                self.push(ReasoningMessageEnd::new(&id));
                self.push(ReasoningEnd::new(id));
            }
        }
    }

    fn reply(&mut self) -> MessageId {
        let id = self.reply.take().unwrap_or_else(|| self.new_id().into());
        self.reply.insert(id).clone()
    }

    /// Run ids are unique in a thread, so ids made from them are too.
    fn new_id(&mut self) -> String {
        self.ids_made += 1;
        format!("{}-{}", self.run_id, self.ids_made)
    }

    fn push(&mut self, event: impl Into<Event>) {
        self.events.push(event.into());
    }
}
