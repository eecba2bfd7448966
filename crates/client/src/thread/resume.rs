//! The round trip of an agent's own questions.

use countersign_protocol::Interrupt;
use serde_json::Value;

use super::history::History;
use super::{Thread, approval, wording};
use crate::Outcome;
use crate::gate::parse_arguments;
use crate::journal::{Entry, Proposed, Subject};

impl Thread {
    pub(super) fn take_questions(&mut self, interrupts: Vec<Interrupt>, of_run: &[Proposed]) {
        for interrupt in interrupts {
            let subject = self.agent_call(&interrupt, of_run).unwrap_or(Subject::Other);
            let id = self.new_id();
            self.commit(Entry::AgentAsked { id, interrupt: Box::new(interrupt), subject });
        }
        self.expire_questions();
    }

    /// Answers the agent's own approval of a local call, if it raised one.
    pub(super) fn tell_agent(&mut self, call: usize, payload: Option<Value>) {
        if let Some(question) = self.state.agent.about(call) {
            self.commit(question.answered(payload));
        }
    }

    /// The agent's earlier questions are over. It may owe results for calls that were denied.
    pub(super) fn settle_resume(&mut self, proposed_again: &[Proposed], asked: &[Interrupt]) {
        if self.state.agent.is_empty() {
            return;
        }
        let mut denied = self.state.agent.denied_calls();
        let live = proposed_again
            .iter()
            .map(|call| &call.id)
            .chain(asked.iter().flat_map(|asked| &asked.tool_call_id));
        live.for_each(|id| drop(denied.remove(id)));
        if !denied.is_empty() {
            for call in History::of(&self.state).dangling {
                if let Some(reason) = denied.remove(&call.id) {
                    let call = self.enter(call);
                    self.answer(call, Outcome::Denied, wording::denied(&reason));
                }
            }
        }
        self.commit(Entry::ResumeSettled);
    }

    /// The agent's own call that an interrupt asks approval for.
    fn agent_call(&self, interrupt: &Interrupt, of_run: &[Proposed]) -> Option<Subject> {
        let id = interrupt.tool_call_id.as_ref().filter(|_| approval::is_approval(interrupt))?;
        let conversation = &self.state.conversation;
        let from_history = || {
            let holder = conversation.message(conversation.holder_of(id)?)?;
            let call = holder.tool_calls().iter().rfind(|call| call.id == *id)?;
            Some((&call.function.name, &call.function.arguments))
        };
        let streamed =
            of_run.iter().find(|call| call.id == *id).map(|call| (&call.tool, &call.text));
        let (tool, text) =
            streamed.or_else(from_history).filter(|(tool, _)| !self.gate.offers(tool))?;
        let arguments = parse_arguments(if text.trim().is_empty() { "{}" } else { text });
        // What a value cannot carry is shown as the text that it is.
        let arguments = arguments.unwrap_or_else(|_| Value::from(text.as_str())).into();
        Some(Subject::AgentCall { tool: tool.clone(), arguments })
    }
}
