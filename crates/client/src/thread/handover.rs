//! What happens to a run's calls when the run ends.

use std::collections::HashSet;

use countersign_protocol::{Interrupt, Message, RunOutcome, ToolCallId};
use serde_json::Value;

use super::state::Phase;
use super::{Thread, agent_approval};
use crate::calls::{Doubt, Proposed};
use crate::journal::{Entry, Subject};
use crate::{CallResult, Cause, FailureKind, Update};

impl Thread {
    /// The stream ended cleanly, so its calls and questions are the client's.
    pub(super) fn hand_over(&mut self, outcome: RunOutcome, result: Option<Value>) {
        let Phase::Streaming(run) = &self.state.phase else {
            return;
        };
        let (listed, mut interrupts) = match outcome {
            RunOutcome::Success { pending_tool_call_ids } => {
                (pending_tool_call_ids.unwrap_or_default(), Vec::new())
            }
            RunOutcome::Interrupt { interrupts } => (Vec::new(), interrupts),
            _ => {
                self.abandon_run(Cause::RunCancelled);
                return self.commit(Entry::Cancelled);
            }
        };
        if let Some(tool) = run.confused.iter().find(|tool| self.calls.gate.offers(tool)) {
            let message = format!(
                "a call to {tool} shares its id with another call of the run; give each its own"
            );
            return self.fail_run(FailureKind::Violation, message);
        }
        let unanswered = run.unanswered();
        let mut calls = unanswered.clone();
        calls.retain(|call| self.is_ours(call, !interrupts.is_empty()));
        let has_work = !calls.is_empty() || !interrupts.is_empty();
        if has_work && !run.is_requested {
            let message = format!(
                "the stream's last run is not the requested run {:?}, so nothing that it asks for \
                 is done; the agent must echo the input's runId",
                run.requested.as_str()
            );
            return self.fail_run(FailureKind::Violation, message);
        }

        self.close_stream();
        self.check_agent_went_back();
        self.settle_resume(&unanswered, &interrupts);
        self.cross_check(&listed, &calls);
        let listed: HashSet<_> = listed.into_iter().collect();
        for call in calls {
            let about_it = |asked: &Interrupt| asked.tool_call_id.as_ref() == Some(&call.id);
            let doubt = if listed.is_empty() || listed.contains(&call.id) {
                interrupts.iter().any(about_it).then_some(Doubt::AgentAsks)
            } else {
                Some(Doubt::NotListed)
            };
            let approval = interrupts
                .iter()
                .position(|asked| about_it(asked) && agent_approval::is_approval(asked));
            let doubt = approval.map(|_| Doubt::AgentAsksApproval).or(doubt);
            self.take_call(call, doubt, approval.map(|at| interrupts.remove(at)));
        }
        self.take_questions(interrupts, &unanswered);
        if !has_work {
            self.finish_turn(result);
        }
    }

    /// Ends the open run, if there is one, with none of its calls run.
    pub(super) fn abandon_run(&mut self, cause: Cause) {
        let Phase::Streaming(run) = &self.state.phase else {
            return;
        };
        let mut calls = run.unanswered();
        calls.retain(|call| self.is_ours(call, false));
        self.close_stream();
        for call in calls {
            // The agent may have run a tool of its own.
            let result = match self.calls.gate.offers(&call.tool) {
                true => CallResult::NotRun { cause },
                false => CallResult::Unknown { cause, reason: None },
            };
            self.with_calls(|calls| calls.close(call, result));
        }
    }

    /// Where the agent asks `approval` for the call too, one question serves both.
    fn take_call(&mut self, call: Proposed, doubt: Option<Doubt>, approval: Option<Interrupt>) {
        let entered = self.with_calls(|calls| calls.propose(call));
        if let Some(interrupt) = approval.map(Box::new) {
            let (id, subject) = (entered.id.clone(), Subject::LocalCall(entered.call));
            self.commit(Entry::AgentAsked { id, interrupt, subject });
        }
        self.with_calls(|calls| calls.submit(entered, doubt));
    }

    /// A call to a tool that we lack is the agent's if it will resume, or told the result by snapshot.
    fn is_ours(&self, call: &Proposed, agent_resumes: bool) -> bool {
        let has_result = || {
            let latest_first = self.state.conversation.messages().iter().rev();
            let mut since =
                latest_first.take_while(|m| m.tool_calls().iter().all(|held| held.id != call.id));
            since.any(|m| matches!(m, Message::Tool(result) if result.tool_call_id == call.id))
        };
        self.calls.gate.offers(&call.tool) || !(agent_resumes || has_result())
    }

    fn cross_check(&mut self, listed: &[ToolCallId], calls: &[Proposed]) {
        if !listed.is_empty() && !listed.iter().eq(calls.iter().map(|call| &call.id)) {
            let notice = "the agent's pendingToolCallIds differ from the calls in its stream; the stream decides";
            self.notify(Update::Notice(notice.into()));
        }
    }
}
