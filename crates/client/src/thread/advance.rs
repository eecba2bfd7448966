//! Moving a turn on as far as it can go.

use countersign_protocol::{Message, RunAgentInput, RunId};

use super::handover::MAY_HAVE_RUN;
use super::history::{History, INSTRUCTIONS_ID};
use super::ledger::Stage;
use super::outbox::Effect;
use super::state::Phase;
use super::{Thread, wording};
use crate::gate::{Gate, Passage, Proposal};
use crate::journal::{Entry, Question};
use crate::{Failure, FailureKind, Outcome};

/// How often in a turn the model may propose a call that was denied.
const REPEAT_LIMIT: u32 = 3;
const CHANGED: &str = "The tool has changed since this call was shown.";

pub(super) enum Step {
    Pass(usize),
    NextRun,
}

impl Thread {
    pub(super) fn advance(&mut self) {
        while let Some(step) = self.next_step() {
            match step {
                Step::Pass(call) => self.pass(call),
                Step::NextRun => self.next_run(),
            }
        }
        self.announce();
    }

    /// `None` while the turn waits for a run, a tool or a person, and once it has ended.
    pub(super) fn next_step(&self) -> Option<Step> {
        let Phase::Working = self.state.phase else {
            return None;
        };
        let mut blocked = false;
        for (at, call) in self.state.ledger.open() {
            // Asking for a manual tool's result is a question, and a run's questions come together.
            let in_turn = || {
                !blocked
                    || self.config.concurrent_tools
                    || self.config.gate.is_manual(&call.proposed.tool)
            };
            if matches!(call.stage, Stage::Ready(_)) && in_turn() {
                return Some(Step::Pass(at));
            }
            blocked = true;
        }
        (!blocked && self.state.agent.open().next().is_none()).then_some(Step::NextRun)
    }

    /// Takes a ready call through the gate once more, since much may have changed while it waited.
    fn pass(&mut self, call: usize) {
        let held = &self.state.ledger[call];
        let Stage::Ready(consent) = &held.stage else {
            return;
        };
        let tool = &held.proposed.tool;
        let proposal =
            match self.config.gate.admit(tool, held.arguments().cloned().unwrap_or_default()) {
                Ok(proposal) => proposal,
                Err(problem) => {
                    return self.answer(call, Outcome::Failed, wording::failed(&problem));
                }
            };
        let may_have_run = self.state.may_have_run(tool);
        match Gate::pass(proposal, &held.proposed.id, consent, may_have_run) {
            Passage::Changed(proposal) => self.ask_again(call, &proposal, Some(CHANGED)),
            Passage::Ask(proposal) => {
                self.ask_again(call, &proposal, may_have_run.then_some(MAY_HAVE_RUN))
            }
            Passage::Delegate => {
                let message = format!("What is the result of {tool}?");
                let question = Question { id: self.new_id(), message };
                self.commit(Entry::Delegated { call, question });
            }
            Passage::Start(clearance) => {
                self.deadlines.insert(call, self.now.saturating_add(clearance.timeout()));
                self.commit(Entry::Started { call });
                self.outbox.push(Effect::StartTool(call, clearance));
            }
        }
    }

    fn ask_again(&mut self, call: usize, proposal: &Proposal, why: Option<&str>) {
        let id = self.new_id();
        self.ask(call, id, proposal, why);
    }

    fn next_run(&mut self) {
        if let Some(failure) = self.exceeded_limit() {
            return self.commit(Entry::Failed(failure));
        }
        let resume = self.state.agent.resume();
        let mut history = History::of(&self.state);
        // When it resumes, the agent still owes the results of its own calls.
        while resume.is_empty() && !history.dangling.is_empty() {
            for call in history.dangling {
                let call = self.enter(call);
                self.answer(call, Outcome::Unknown, wording::unknown(wording::NO_RESULT));
            }
            history = History::of(&self.state);
        }

        let run: RunId = self.new_id();
        let instructions =
            self.config.instructions.iter().map(|text| Message::system(INSTRUCTIONS_ID, text));

        let mut input = RunAgentInput::new(
            &self.config.id,
            &run,
            Vec::from_iter(instructions.chain(history.messages)),
        )
        .state(self.state.conversation.state().clone())
        .tools(self.config.gate.definitions())
        .context(self.config.context.clone())
        .forwarded_props(self.config.forwarded_props.clone());
        input.resume = (!resume.is_empty()).then(|| resume.clone());
        self.warn(self.config.stages.prepare(&mut input, self.state.agent.run.as_ref()));

        self.commit(Entry::RunStarted { run, resume });
        self.open_stream(input);
    }

    fn exceeded_limit(&self) -> Option<Failure> {
        let (turn, limit) = (&self.state.turn, self.config.run_limit);
        if turn.repeats >= REPEAT_LIMIT {
            let message =
                "the model kept proposing a call that was denied; tell it what to do instead";
            return Some(Failure::new(FailureKind::DenialLoop, message));
        }
        (turn.runs >= limit).then(|| {
            let message =
                format!("the turn reached its limit of {limit} runs; retry to allow as many again");
            Failure::new(FailureKind::RunLimit, message)
        })
    }
}
