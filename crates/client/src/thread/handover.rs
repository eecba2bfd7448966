//! What happens to a run's calls when the run ends.

use std::collections::HashSet;

use countersign_protocol::{Interrupt, Message, RunOutcome, ToolCallId};
use serde_json::Value;

use super::state::Phase;
use super::{Thread, wording};
use crate::gate::{Consent, Proposal, Signer};
use crate::journal::{Entry, Proposed, Question};
use crate::{FailureKind, Outcome, Update};

const NOT_LISTED: &str = "The agent did not list this call as pending, and may have run it itself.";
const AGENT_ASKS: &str = "The agent also has a question about this call.";
pub(super) const MAY_HAVE_RUN: &str = "The same call started before, and may have had its effect.";

impl Thread {
    /// The stream ended cleanly, so its calls and questions are the client's.
    pub(super) fn hand_over(&mut self, outcome: RunOutcome) {
        let Phase::Streaming(run) = &self.state.phase else {
            return;
        };
        let (listed, interrupts) = match outcome {
            RunOutcome::Success {
                pending_tool_call_ids,
            } => (pending_tool_call_ids.unwrap_or_default(), Vec::new()),
            RunOutcome::Interrupt { interrupts } => (Vec::new(), interrupts),
            _ => {
                self.abandon_run(wording::RUN_CANCELLED);
                self.commit(Entry::Cancelled);
                return self.announce();
            }
        };
        let mut calls = run.unanswered();
        calls.retain(|call| self.is_ours(call, !interrupts.is_empty()));
        let has_work = !calls.is_empty() || !interrupts.is_empty();
        if has_work && run.streamed.as_ref() != Some(&run.requested) {
            let message = format!(
                "the stream's last run is not the requested run {:?}, so nothing that it asks for \
                 is done; the agent must echo the input's runId",
                run.requested.as_str()
            );
            return self.fail_run(FailureKind::Violation, message);
        }

        self.close_stream();
        self.cross_check(&listed, &calls);
        let listed = HashSet::from_iter(listed);
        for call in calls {
            let doubt = doubt_about(&call.id, &listed, &interrupts);
            self.take_call(call, doubt);
        }
        for interrupt in interrupts {
            let id = self.new_id();
            self.commit(Entry::AgentAsked {
                id,
                interrupt: Box::new(interrupt),
            });
        }
        if !has_work {
            self.commit(Entry::Finished);
        }
        self.advance();
    }

    /// Ends the open run, if there is one, with none of its calls run.
    pub(super) fn abandon_run(&mut self, why: &str) {
        let Phase::Streaming(run) = &self.state.phase else {
            return;
        };
        let calls = run.unanswered();
        self.close_stream();
        for call in calls {
            let call = self.enter(call);
            self.answer(call, Outcome::NotRun, wording::not_run(why));
        }
    }

    pub(super) fn enter(&mut self, call: Proposed) -> usize {
        self.commit(Entry::Proposed(call));
        self.state.ledger.calls().len() - 1
    }

    pub(super) fn ask(&mut self, call: usize, proposal: &Proposal, doubt: Option<&str>) {
        let message = match doubt {
            Some(doubt) => format!("{doubt} {}", proposal.question()),
            None => proposal.question(),
        };
        let question = Question {
            id: self.new_id(),
            message,
        };
        let (arguments, fingerprint) =
            (proposal.arguments().clone(), proposal.fingerprint().clone());
        self.commit(Entry::Asked {
            call,
            question,
            arguments,
            fingerprint,
        });
    }

    /// Whether the same call already came to this outcome in this turn.
    pub(super) fn repeats(&self, outcome: Outcome, tool: &str, arguments: &Value) -> bool {
        let mut earlier = self.state.calls_of_turn().iter();
        earlier.any(|call| call.outcome() == Some(outcome) && call.is_repeated_by(tool, arguments))
    }

    /// A call to a tool that we lack is the agent's if it will resume, or told the result by snapshot.
    fn is_ours(&self, call: &Proposed, agent_resumes: bool) -> bool {
        let has_result = || {
            let latest_first = self.state.conversation.messages().iter().rev();
            let mut since =
                latest_first.take_while(|m| m.tool_calls().iter().all(|held| held.id != call.id));
            since.any(|m| matches!(m, Message::Tool(result) if result.tool_call_id == call.id))
        };
        self.config.gate.offers(&call.tool) || !(agent_resumes || has_result())
    }

    fn cross_check(&mut self, listed: &[ToolCallId], calls: &[Proposed]) {
        if !listed.is_empty() && !listed.iter().eq(calls.iter().map(|call| &call.id)) {
            let notice = "the agent's pendingToolCallIds differ from the calls in its stream; the stream decides";
            self.outbox.notify(Update::Notice(notice.into()));
        }
    }

    fn take_call(&mut self, mut call: Proposed, doubt: Option<&str>) {
        let proposal = match self.config.gate.propose(&call.tool, &call.text) {
            Ok(proposal) => proposal,
            Err(problem) => {
                let call = self.enter(call);
                return self.answer(call, Outcome::Failed, wording::failed(&problem));
            }
        };
        let was_denied = self.repeats(Outcome::Denied, &call.tool, proposal.arguments());
        let may_have_run = self.repeats(Outcome::Unknown, &call.tool, proposal.arguments());
        let doubt = may_have_run.then_some(MAY_HAVE_RUN).or(doubt);
        call.arguments = Some(proposal.arguments().clone());
        let call = self.enter(call);
        if was_denied {
            self.commit(Entry::Repeated);
            self.answer(call, Outcome::Denied, wording::declined(wording::REPEATED));
        } else if doubt.is_some() || proposal.asks() {
            self.ask(call, &proposal, doubt);
        } else {
            let consent = Consent {
                fingerprint: proposal.fingerprint().clone(),
                by: Signer::Rule,
            };
            self.commit(Entry::Allowed {
                call,
                consent,
                edited: None,
            });
        }
    }
}

/// A reason to ask a person even about a tool that runs freely.
fn doubt_about(
    call: &ToolCallId,
    listed: &HashSet<ToolCallId>,
    interrupts: &[Interrupt],
) -> Option<&'static str> {
    if !listed.is_empty() && !listed.contains(call) {
        return Some(NOT_LISTED);
    }
    interrupts
        .iter()
        .any(|asked| asked.tool_call_id.as_ref() == Some(call))
        .then_some(AGENT_ASKS)
}
