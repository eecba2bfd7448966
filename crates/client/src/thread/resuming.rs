//! Taking answers to the agent, and what follows if it accepts or refuses them.

use std::collections::{HashMap, HashSet};

use countersign_protocol::message::ToolMessage;
use countersign_protocol::{
    Message, Object, ResumeEntry, ResumeStatus, RunAgentInput, ToolCallId, compact,
};
use serde_json::Value;

use super::Thread;
use super::agent::AgentQuestion;
use super::asking::{Ask, resumes_alone};
use super::history::History;
use crate::calls::Proposed;
use crate::journal::{Channel, Entry};
use crate::{CallResult, Cause};

impl Thread {
    /// The history for the next request. A call in it has no result only if the agent owes one.
    pub(super) fn outgoing_history(&mut self) -> History {
        self.hold_prompt();
        let mut replies = Vec::from_iter(self.state.agent.outgoing().filter_map(tool_message));
        let is_resuming = |(asked, _): (&AgentQuestion, _)| {
            !matches!(asked.route.channel, Channel::ToolMessage(_))
        };
        let agent_resumes = self.state.agent.outgoing().any(is_resuming);
        let owed = replies.iter().map(|it| &it.tool_call_id).chain(&self.state.turn.left_to_agent);
        let owed = Vec::from_iter(owed.cloned());
        let passed_over = self.calls_passed_over();
        loop {
            let mut history = History::of(&self.state, &self.calls.ledger);
            // The call may be on a branch that was left.
            replies.retain(|it| history.awaited(&it.tool_call_id).is_some());
            let owed = Vec::from_iter(owed.iter().filter_map(|id| history.awaited(id).cloned()));
            history.dangling.retain(|call| {
                passed_over.contains(&call.id) || !agent_resumes && !owed.contains(call)
            });
            if history.dangling.is_empty() {
                replies.into_iter().for_each(|reply| insert(&mut history.messages, reply));
                let held = self.state.turn.held_prompt.as_ref().map(Message::id);
                history.messages.retain(|message| Some(message.id()) != held);
                return history;
            }
            for call in history.dangling {
                let unknown = CallResult::Unknown { cause: Cause::NoResult, reason: None };
                let result = self.state.approvals.denial_of(&call, &self.state.conversation);
                self.with_calls(|calls| calls.close(call, result.unwrap_or(unknown)));
            }
        }
    }

    /// An agent whose interrupt has its call's id, as CopilotKit's has, appends the answer to the
    /// history as that call's result. Behind a new message, its model would refuse that.
    fn calls_passed_over(&self) -> Vec<ToolCallId> {
        let agent = &self.state.agent;
        let has_message = agent.are_overtaken && self.state.turn.held_prompt.is_none();
        let interrupts =
            agent.outgoing().filter(|_| has_message).map(|(asked, _)| &asked.interrupt);
        interrupts
            .filter_map(|it| it.tool_call_id.clone().filter(|call| call.as_str() == it.id.as_str()))
            .collect()
    }

    /// Some agents would close their question and never read the message that overtook it. They
    /// get the one and then the other.
    fn hold_prompt(&mut self) {
        let state = &self.state;
        if state.agent.are_overtaken
            && state
                .agent
                .outgoing()
                .any(|(asked, _)| resumes_alone(&asked.interrupt, &asked.route))
            && state.turn.held_prompt.is_none()
            && state.prompt().is_some()
        {
            self.commit(Entry::PromptHeld);
        }
    }

    /// Runs the optional stages on a request. A dialect may know a place for the reason of a denial
    /// where the agent's schema has none, so it alone is shown each reason.
    pub(super) fn prepare_request(&mut self, input: &mut RunAgentInput) {
        let denials = self.state.agent.outgoing().filter(|(_, entry)| entry.payload.is_some());
        let denials =
            denials.filter_map(|(asked, entry)| Some((entry.interrupt_id, asked.denial.as_ref()?)));
        let reasons: HashMap<_, _> =
            denials.filter(|(_, reason)| !reason.trim().is_empty()).collect();
        for entry in input.resume.iter_mut().flatten() {
            let member = reasons
                .get(&entry.interrupt_id)
                .map(|it| ("reason".to_owned(), it.as_str().into()));
            entry.metadata = member.map(|member| Object::from_iter([member]));
        }
        self.warn(self.config.stages.prepare(input, self.state.agent.run.as_ref()));
        input.resume.iter_mut().flatten().for_each(|entry| entry.metadata = None);
    }

    /// Adds the answers that are not tool messages.
    pub(super) fn add_answers(&self, input: &mut RunAgentInput) {
        let through = |channel: Channel| {
            let answers =
                self.state.agent.outgoing().filter(|(asked, _)| asked.route.channel == channel);
            Vec::from_iter(answers.map(|(_, entry)| entry))
        };
        input.resume = Some(through(Channel::Resume)).filter(|entries| !entries.is_empty());
        let resume = match &through(Channel::Command)[..] {
            [] => return,
            [only] => match only.payload.clone().unwrap_or_default() {
                // LangGraph's adapter decodes a string if it can.
                Value::String(text) if compact::parse(&text).is_ok() => {
                    Value::from(text).to_string().into()
                }
                payload => payload,
            },
            several => {
                several.iter().map(|it| (it.interrupt_id.as_str(), it.payload.clone())).collect()
            }
        };
        let props = input.forwarded_props.get_or_insert_default();
        *member(member(props, "command"), "resume") = resume;
    }

    /// A run ended cleanly, so the agent's earlier questions are over. Calls that it has not
    /// answered or raised again keep what it was told of them.
    pub(super) fn settle_resume(&mut self, proposed_again: &[Proposed], asked: &[Ask]) {
        if self.state.agent.is_empty() {
            return;
        }
        let live = proposed_again.iter().map(|call| &call.id);
        let live: HashSet<_> =
            live.chain(asked.iter().flat_map(|it| &it.interrupt.tool_call_id)).collect();
        let (denied, sent) = (self.state.agent.denied_calls(), self.state.agent.sent());
        let mut replies = Vec::from_iter(sent.filter_map(tool_message));
        if !denied.is_empty() || !replies.is_empty() {
            let history = History::of(&self.state, &self.calls.ledger);
            let is_latest = |call: &&Proposed| history.awaited(&call.id) == Some(call);
            let dangling = history.dangling.iter().filter(is_latest);
            for call in dangling.filter(|call| !live.contains(&call.id)).cloned() {
                if let Some(at) = replies.iter().position(|it| it.tool_call_id == call.id) {
                    self.commit(Entry::CallAnswered(Box::new(Message::Tool(
                        replies.swap_remove(at),
                    ))));
                } else if let Some(reason) = denied.get(&call.id) {
                    self.with_calls(|it| it.close(call, CallResult::denied(Cause::Person, reason)));
                }
            }
        }
        self.commit(Entry::ResumeSettled);
    }

    /// The agent gave only an error, and may still be waiting. What it was told is for the person to
    /// decide again.
    pub(super) fn ask_again(&mut self, error: &str) {
        // A snapshot that holds the answer as the call's result shows that the agent took it.
        let is_waiting = |question: &&AgentQuestion| match &question.route.channel {
            Channel::ToolMessage(call) => {
                History::of(&self.state, &self.calls.ledger).awaited(call).is_some()
            }
            _ => true,
        };
        let refused = self.state.agent.answered().filter(is_waiting);
        for earlier in Vec::from_iter(refused.map(|question| question.id.clone())) {
            let id = self.ids.next();
            self.commit(Entry::AskedAgain { id, earlier, error: error.to_owned() });
        }
    }

    /// For a retry: gives those questions their earlier answers, if the agent never began the run.
    pub(super) fn repeat_answers(&mut self) {
        let open = self.state.agent.open();
        for (id, entry) in
            Vec::from_iter(open.filter_map(|it| Some((it.id.clone(), it.repeated()?))))
        {
            self.with_calls(|calls| calls.record_decision(&id, None, false));
            self.commit(entry);
        }
    }
}

/// A call that is declined with no payload gets its result from the ledger instead.
fn tool_message((asked, entry): (&AgentQuestion, ResumeEntry)) -> Option<ToolMessage> {
    let (Channel::ToolMessage(call), ResumeStatus::Resolved) = (&asked.route.channel, entry.status)
    else {
        return None;
    };
    let content = match entry.payload.unwrap_or_default() {
        Value::String(text) => text,
        other => other.to_string(),
    };
    Some(ToolMessage::new(format!("{}-answer", asked.id), call, content))
}

/// Puts a result among those of its call's message, in call order.
fn insert(messages: &mut Vec<Message>, result: ToolMessage) {
    let place = |(at, message): (usize, &Message)| {
        let calls = message.tool_calls();
        let earlier = &calls[..calls.iter().position(|call| call.id == result.tool_call_id)?];
        let is_earlier = |it: &&Message| matches!(it, Message::Tool(it) if earlier.iter().any(|call| call.id == it.tool_call_id));
        Some(at + 1 + messages[at + 1..].iter().take_while(is_earlier).count())
    };
    let at = messages.iter().enumerate().rev().find_map(place).unwrap_or(messages.len());
    messages.insert(at, Message::Tool(result));
}

fn member<'a>(value: &'a mut Value, name: &str) -> &'a mut Value {
    if !value.is_object() {
        *value = Value::Null;
    }
    &mut value[name]
}
