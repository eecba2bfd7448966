//! What the promises ask of a thread's requests, its status and its restarts.

use std::collections::{BTreeSet, HashSet};

use countersign_protocol::{Message, RunAgentInput, ToolCallId};

use crate::Status;
use crate::calls::tests::witness::Witness;
use crate::thread::Thread;

impl Witness {
    /// `left` are the agent's own calls, which it may still answer.
    pub(super) fn request(
        &mut self,
        input: &RunAgentInput,
        on_branch: &BTreeSet<usize>,
        left: &[ToolCallId],
    ) {
        let resumes = input.resume.is_some()
            || input.forwarded_props.as_ref().is_some_and(|it| it["command"].is_object());
        self.effects += 1;
        self.holds(self.has_all_results(), 4, "a run began with a call open");
        let ids: HashSet<_> = input.messages.iter().map(Message::id).collect();
        self.holds(ids.len() == input.messages.len(), 4, "a message id is used twice");

        let mut unsent = self.results(on_branch);
        let mut messages = input.messages.iter().peekable();
        while let Some(message) = messages.next() {
            self.holds(!matches!(message, Message::Tool(_)), 4, "a result is not after its call");
            for call in message.tool_calls() {
                let result = messages
                    .next_if(|m| matches!(m, Message::Tool(r) if r.tool_call_id == call.id));
                let is_owed = resumes || left.contains(&call.id);
                self.holds(result.is_some() || is_owed, 4, "a call dangles");
                let sent = result.map(|result| (call.id.clone(), result.text().into_owned()));
                if let Some(at) = unsent.iter().position(|ours| Some(ours) == sent.as_ref()) {
                    unsent.swap_remove(at);
                }
            }
        }
        self.holds(unsent.is_empty(), 4, "a result is missing from the history");
        if input.resume.is_some() {
            self.saw("resumed");
        }
    }

    pub(super) fn check(&mut self, thread: &Thread, is_busy: bool) {
        let (status, open) = (thread.status(), thread.interrupts());
        let waits = !is_busy && !open.is_empty();
        self.check_questions(open);
        self.holds(
            is_busy == (status == Status::Running),
            5,
            "the status does not say what is at work",
        );
        self.holds(
            waits == (status == Status::Waiting),
            5,
            "it waits on nothing, or hides a question",
        );
        let is_over = matches!(status, Status::Idle | Status::Cancelled);
        self.holds(!is_over || self.has_all_results(), 4, "a turn ended with a call open");
        self.saw(status.name());
    }

    pub(super) fn check_restored(&self, live: &Thread, restored: &Thread) {
        self.holds(live.snapshot() == restored.snapshot(), 4, "a restart would change the thread");
        self.holds(live.audit() == restored.audit(), 4, "a restart would change the audit");
    }
}
