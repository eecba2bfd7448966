//! What happens to a run's calls when the run ends.

use std::cell::LazyCell;
use std::collections::HashSet;

use countersign_protocol::{Interrupt, Message, RunOutcome, ToolCallId};
use serde_json::Value;

use super::Thread;
use super::asking::{self, Ask};
use super::history::History;
use super::signs::Signs;
use super::state::Phase;
use crate::calls::{Doubt, Proposed};
use crate::journal::{Entry, Subject};
use crate::{CallResult, Cause, FailureKind, Update};

const NOTHING: &str =
    "the agent's run ended with no text, call or question; regenerate it, or send another message";

const STILL_HELD: &str = "your message has not reached the agent yet, as it is still on its earlier turn; it is sent once that has ended";

/// What a run leaves to do.
struct Work {
    /// For the gate, which fails a call to a tool that it lacks.
    calls: Vec<Proposed>,
    asks: Vec<Ask>,
    /// The agent's own calls, which it may answer once it has our results.
    left: Vec<ToolCallId>,
}

impl Thread {
    /// The stream ended cleanly, so its calls and questions are the client's.
    pub(super) fn hand_over(&mut self, outcome: RunOutcome, result: Option<Value>, signs: &Signs) {
        let Phase::Streaming(run) = &self.state.phase else {
            return;
        };
        let (listed, interrupts) = match outcome {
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
        let Work { calls, mut asks, left } = self.sort_work(&unanswered, interrupts, signs);
        let has_work = !calls.is_empty() || !asks.is_empty();
        if has_work && !run.is_requested {
            let message = format!(
                "the stream's last run is not the requested run {:?}, so nothing that it asks for \
                 is done; the agent must echo the input's runId",
                run.requested.as_str()
            );
            return self.fail_run(FailureKind::Violation, message);
        }

        self.close_stream();
        let is_prompt_held = self.state.turn.held_prompt.is_some();
        if !is_prompt_held {
            self.check_agent_went_back();
        }
        self.settle_resume(&unanswered, &asks);
        if left != self.state.turn.left_to_agent {
            self.commit(Entry::LeftToAgent(left));
        }
        let own = |id: &&ToolCallId| {
            unanswered.iter().any(|it| it.id == **id) && calls.iter().all(|it| it.id != **id)
        };
        self.cross_check(listed.iter().filter(|id| !own(id)).collect(), &calls);
        let listed: HashSet<_> = listed.into_iter().collect();
        for call in calls {
            let about_it = |ask: &Ask| ask.interrupt.tool_call_id.as_ref() == Some(&call.id);
            let doubt = if listed.is_empty() || listed.contains(&call.id) {
                asks.iter().any(about_it).then_some(Doubt::AgentAsks)
            } else {
                Some(Doubt::NotListed)
            };
            let approval = asks.iter().position(|ask| {
                let is_same_tool = ask.call.as_ref().is_none_or(|it| it.tool == call.tool);
                about_it(ask) && is_same_tool && asking::approval(&ask.interrupt).is_some()
            });
            let doubt = approval.map(|_| Doubt::AgentAsksApproval).or(doubt);
            self.take_call(call, doubt, approval.map(|at| asks.remove(at)));
        }
        self.take_questions(asks, &unanswered);
        if has_work && is_prompt_held {
            self.notify(Update::Notice(STILL_HELD.into()));
        } else if is_prompt_held {
            self.commit(Entry::PromptReleased);
        } else if !has_work {
            if !signs.has_output {
                self.notify(Update::Notice(NOTHING.into()));
            }
            self.finish_turn(result);
        }
    }

    /// Ends the open run, if there is one, with none of its calls run.
    pub(super) fn abandon_run(&mut self, cause: Cause) {
        let Phase::Streaming(run) = &self.state.phase else {
            return;
        };
        let mut calls = run.unanswered();
        calls.retain(|call| self.calls.gate.offers(&call.tool) || !self.has_result(call));
        self.close_stream();
        let denied = self.state.agent.denied_calls();
        for call in calls {
            let result = match (self.calls.gate.offers(&call.tool), denied.get(&call.id)) {
                (true, _) => CallResult::NotRun { cause },
                // Some agents stream a call again as they take its denial.
                (false, Some(reason)) => CallResult::denied(Cause::Person, reason),
                // The agent may have run a tool of its own.
                (false, None) => CallResult::Unknown { cause, reason: None },
            };
            self.with_calls(|calls| calls.close(call, result));
        }
    }

    fn sort_work(
        &self,
        unanswered: &[Proposed],
        interrupts: Vec<Interrupt>,
        signs: &Signs,
    ) -> Work {
        // LangGraph may send its event beside the interrupt that says the same.
        let events = if interrupts.is_empty() { &signs.interrupts[..] } else { &[] };
        let mut asks = Vec::from_iter(events.iter().map(|it| Ask::of_event(it, unanswered)));
        asks.extend(interrupts.into_iter().map(|it| Ask::of_interrupt(it, unanswered)));
        let agent_resumes = !asks.is_empty();
        // A connection in this process that does not say who it is, such as a closure, wraps a model.
        let has_own_tools = self.peer.identity.is_some() && !signs.is_model;

        let history = LazyCell::new(|| History::of(&self.state, &self.calls.ledger));

        let (mut calls, mut own) = (Vec::new(), Vec::new());
        for call in unanswered {
            let is_offered = self.calls.gate.offers(&call.tool);
            if !is_offered && (agent_resumes || self.has_result(call)) {
                continue;
            }
            let is_ours = is_offered || signs.is_model || signs.offered.contains(&call.tool);
            match (!is_ours).then(|| Ask::of_confirmation(call, signs.is_agno)).flatten() {
                None if is_ours || !has_own_tools => calls.push(call.clone()),
                // The agent has dropped it from its own snapshot.
                _ if history.awaited(&call.id).is_none() => {}
                Some(confirmation) => asks.push(self.without_posing(confirmation, call)),
                None => own.push(call),
            }
        }
        own.retain(|call| {
            asks.iter().all(|it| it.interrupt.tool_call_id.as_ref() != Some(&call.id))
        });
        if calls.is_empty() && asks.is_empty() {
            asks.extend(own.drain(..).map(Ask::of_call));
        }
        Work { calls, asks, left: own.iter().map(|call| call.id.clone()).collect() }
    }

    /// A confirmation that names one of our tools is shown as the call that it is.
    fn without_posing(&self, confirmation: Ask, call: &Proposed) -> Ask {
        let is_posing =
            confirmation.call.as_ref().is_some_and(|it| self.calls.gate.offers(&it.tool));
        if is_posing { Ask::of_call(call) } else { confirmation }
    }

    /// Where the agent asks `approval` for the call too, one question serves both.
    fn take_call(&mut self, call: Proposed, doubt: Option<Doubt>, approval: Option<Ask>) {
        let entered = self.with_calls(|calls| calls.propose(call));
        if let Some(Ask { interrupt, route, .. }) = approval {
            let (id, subject) = (entered.id.clone(), Subject::LocalCall(entered.call));
            self.commit(Entry::AgentAsked { id, interrupt: Box::new(interrupt), subject, route });
        }
        self.with_calls(|calls| calls.submit(entered, doubt));
    }

    /// Whether a snapshot has told the call's result.
    fn has_result(&self, call: &Proposed) -> bool {
        let latest_first = self.state.conversation.messages().iter().rev();
        let mut since =
            latest_first.take_while(|m| m.tool_calls().iter().all(|held| held.id != call.id));
        since.any(|m| matches!(m, Message::Tool(result) if result.tool_call_id == call.id))
    }

    fn cross_check(&mut self, listed: Vec<&ToolCallId>, calls: &[Proposed]) {
        if !listed.is_empty() && !listed.into_iter().eq(calls.iter().map(|call| &call.id)) {
            let notice = "the agent's pendingToolCallIds differ from the calls in its stream; the stream decides";
            self.notify(Update::Notice(notice.into()));
        }
    }
}
