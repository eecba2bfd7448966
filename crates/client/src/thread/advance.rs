//! Moving a turn on as far as it can go.

use countersign_protocol::{Message, RunAgentInput, RunId};

use super::Thread;
use super::history::INSTRUCTIONS_ID;
use super::state::Phase;
use crate::calls::Calls;
use crate::journal::Entry;
use crate::{Failure, FailureKind, Update};

/// How often in a turn the model may propose a call that was denied.
const REPEAT_LIMIT: u32 = 3;

const ONLY_DESCRIBED: &str = "The agent does not declare AG-UI 1.0, so it is only told of the images \
    and files that tools return, and does not see them.";

impl Thread {
    pub(crate) fn advance(&mut self) {
        self.settle_on_opening();
        self.with_calls(Calls::deliver_replies);
        if matches!(self.state.phase, Phase::Working) {
            match self.with_calls(Calls::advance) {
                Err(failure) => self.commit(Entry::Failed(failure)),
                Ok(()) if self.has_all_answers() => self.next_run(),
                Ok(()) => {}
            }
        }
        self.announce();
    }

    /// False while the turn waits for a run, a tool or a person, and once it has ended.
    pub(crate) fn can_go_on(&self) -> bool {
        matches!(self.state.phase, Phase::Working)
            && (self.calls.can_advance() || self.has_all_answers())
    }

    fn has_all_answers(&self) -> bool {
        self.calls.is_settled() && self.state.agent.open().next().is_none()
    }

    fn next_run(&mut self) {
        if let Some(failure) = self.exceeded_limit() {
            return self.commit(Entry::Failed(failure));
        }
        let resume = self.state.agent.resume();
        let mut history = self.outgoing_history();

        if self.peer.identity != self.state.origins.current {
            self.commit(Entry::Connected { identity: self.peer.identity.clone() });
        }
        if self.config.briefing.is_some() {
            self.add_briefings(&mut history.messages);
        }
        self.state.origins.withhold(&mut history.messages);
        if self.state.agent_is_unversioned && history.describe_media() {
            self.notify(Update::Notice(ONLY_DESCRIBED.into()));
        }

        let run: RunId = self.ids.next();
        let instructions = self.config.instructions.as_deref().or(self.regeneration_note());
        let instructions =
            instructions.into_iter().map(|text| Message::system(INSTRUCTIONS_ID, text));

        let mut input = RunAgentInput::new(
            &self.config.id,
            &run,
            Vec::from_iter(instructions.chain(history.messages)),
        )
        .state(self.state.conversation.state().clone())
        .tools(self.calls.gate.definitions())
        .context(Vec::from_iter(
            self.config.context.iter().chain(self.calls.gate.context()).cloned(),
        ))
        .forwarded_props(self.config.forwarded_props.clone());
        self.add_answers(&mut input);
        input.parent_run_id.clone_from(&self.state.parent_run);
        self.add_demands(&mut input);
        self.prepare_request(&mut input);

        self.commit(Entry::RunStarted { run, resume, model: self.peer.model.clone() });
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
