//! What the run that was just played obliges the next request to hold.

use countersign::protocol::{
    Conversation, Decoder, Event, Interrupt, Message, Pipeline, ResumeStatus, RunAgentInput,
    RunOutcome, ToolCall, ToolCallId,
};
use jiff::Timestamp;
use serde_json::{Value, json};

use super::Run;
use crate::exchange::conversation_of;
use crate::findings::Breach;

/// What a run that ended well left with the client.
#[derive(Debug)]
pub(crate) struct Expectation {
    /// The messages that it made or changed.
    messages: Vec<Message>,
    /// The state, if it changed it.
    state: Option<Value>,
    /// Its calls to the request's tools.
    calls: Vec<ToolCallId>,
    pub(super) interrupts: Vec<Interrupt>,
}

impl Expectation {
    /// There is none after a faulty or failed run, since clients may differ in what they keep.
    pub(super) fn after(run: &Run, input: &RunAgentInput) -> Option<Self> {
        let mut conversation = conversation_of(input);
        let (mut decoder, mut frames) = (Decoder::new(run.wire_format()), Vec::new());
        decoder.push(&run.writes(input).concat(), |frame| frames.push(frame)).ok()?;
        decoder.finish(|frame| frames.push(frame)).ok()?;
        let (mut pipeline, mut last) = (Pipeline::new(), None);
        for frame in frames {
            let apply = |event| drop(conversation.apply(last.insert(event)));
            pipeline.push(frame, apply).ok()?;
        }
        let Event::RunFinished(finished) = last.filter(|_| run.is_delivered())? else {
            return None;
        };
        Some(Self::of(&conversation, finished.outcome, input))
    }

    /// `conversation` is what the reply to `input` has made of the thread.
    pub(crate) fn of(
        conversation: &Conversation,
        outcome: Option<RunOutcome>,
        input: &RunAgentInput,
    ) -> Self {
        let is_new = |message: &&Message| !input.messages.contains(message);
        let messages = Vec::from_iter(conversation.messages().iter().filter(is_new).cloned());
        let is_offered = |call: &&ToolCall| {
            input.tools.iter().flatten().any(|tool| tool.name == call.function.name)
        };
        let calls = messages.iter().flat_map(Message::tool_calls).filter(is_offered);
        let calls = calls.map(|call| call.id.clone()).collect();
        let (calls, interrupts) = match outcome {
            // An interrupt may be about the call, which then waits for the agent and not for us.
            Some(RunOutcome::Interrupt { interrupts }) => (Vec::new(), interrupts),
            Some(RunOutcome::Cancelled) => (Vec::new(), Vec::new()),
            _ => (calls, Vec::new()),
        };
        let state_before = input.state.clone().unwrap_or(json!({}));
        let state = Some(conversation.state().clone()).filter(|state| *state != state_before);
        Self { messages, state, calls, interrupts }
    }

    pub(super) fn check(&self, input: &RunAgentInput, found: &mut Vec<Breach>) {
        self.check_history(input, found);
        let calls = self.messages.iter().flat_map(Message::tool_calls);
        found.extend(calls.filter_map(|streamed| check_call(streamed, input)));
        for id in &self.calls {
            let is_call =
                |message: &Message| message.tool_calls().iter().any(|call| call.id == *id);
            let after_call = input.messages.iter().rev().take_while(|message| !is_call(message));
            let results =
                after_call.filter(|m| matches!(m, Message::Tool(m) if m.tool_call_id == *id));
            let count = results.count();
            if count != 1 {
                let message = format!("the call {:?} has {count} tool messages", id.as_str());
                found.push(Breach::new("call-unanswered", message).at("/messages"));
            }
        }
        let sent = input.state.clone().unwrap_or(json!({}));
        if let Some(state) = self.state.as_ref().filter(|state| !state.is_null() && **state != sent)
        {
            found.push(
                Breach::new("state-dropped", format!("the state should be {state}")).at("/state"),
            );
        }
        for interrupt in &self.interrupts {
            found.extend(check_resumed(interrupt, input));
        }
    }

    fn check_history(&self, input: &RunAgentInput, found: &mut Vec<Breach>) {
        for streamed in self.messages.iter().filter(|m| !matches!(m, Message::Activity(_))) {
            let (id, text) = (streamed.id().as_str(), streamed.text());
            let Some(index) = input.messages.iter().position(|sent| sent.id() == streamed.id())
            else {
                // A client makes up the id of a message that only holds calls.
                if !text.is_empty() {
                    let message = format!("the message {id:?} is missing");
                    found.push(Breach::new("history-dropped", message).at("/messages"));
                }
                continue;
            };
            let sent = &input.messages[index];
            let (field, problem) = if sent.text() != text {
                ("content", format!("has the text {:?}, and not {text:?}", sent.text()))
            } else if encrypted_values(sent) != encrypted_values(streamed) {
                ("encryptedValue", "has lost an encrypted value".to_owned())
            } else {
                continue;
            };
            let breach = Breach::new("history-changed", format!("the message {id:?} {problem}"));
            found.push(breach.at(format!("/messages/{index}/{field}")));
        }
    }
}

/// A client may write the same arguments otherwise, and may replace those that are no JSON object.
fn check_call(streamed: &ToolCall, input: &RunAgentInput) -> Option<Breach> {
    let mut sent = input.messages.iter().flat_map(Message::tool_calls);
    let (ours, theirs) = (&streamed.function, &sent.rfind(|it| it.id == streamed.id)?.function);
    let object = |text: &str| text.parse::<Value>().ok().filter(Value::is_object);
    let is_same = object(&ours.arguments).is_none_or(|it| Some(it) == object(&theirs.arguments));
    (!is_same || ours.name != theirs.name).then(|| {
        let message = format!("the call {:?} has another name or arguments", streamed.id.as_str());
        Breach::new("history-changed", message).at("/messages")
    })
}

fn encrypted_values(message: &Message) -> Vec<String> {
    let own = json!(message)["encryptedValue"].as_str().map(str::to_owned);
    let calls = message.tool_calls().iter().filter_map(|call| call.encrypted_value.clone());
    own.into_iter().chain(calls).collect()
}

fn check_resumed(interrupt: &Interrupt, input: &RunAgentInput) -> Option<Breach> {
    let id = interrupt.id.as_str();
    let mut entries = input.resume.iter().flatten().enumerate();
    let Some((index, entry)) = entries.find(|(_, entry)| entry.interrupt_id == id) else {
        let message = format!("the interrupt {id:?} has no resume entry");
        return Some(Breach::new("resume-incomplete", message).at("/resume"));
    };
    let expiry: Timestamp = interrupt.expires_at.as_ref()?.parse().ok()?;
    (entry.status == ResumeStatus::Resolved && expiry <= Timestamp::now()).then(|| {
        let message = format!("the interrupt {id:?} is resolved, though it expired at {expiry}");
        Breach::new("resume-expired", message).at(format!("/resume/{index}/status"))
    })
}
