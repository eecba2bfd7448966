//! All that a producer owes beyond what a consumer enforces.

use countersign::protocol::{Event, Position, RunAgentInput};

use super::calls::Calls;
use super::history::History;
use super::questions::Questions;
use super::runs::Runs;
use super::subagents::Subagents;
use super::values::Values;
use super::{names, usage};
use crate::findings::Breach;

#[derive(Debug, Default)]
pub(super) struct ProducerRules {
    pub(super) runs: Runs,
    history: History,
    calls: Calls,
    questions: Questions,
    subagents: Subagents,
    values: Values,
}

impl ProducerRules {
    pub(super) fn expect(&mut self, input: &RunAgentInput) {
        self.runs.expect(input);
        self.history.expect(input);
        self.calls.expect(input);
        self.questions.expect(input);
        self.values.expect(input);
    }

    pub(super) fn check(&mut self, event: &Event, now: Position, found: &mut Vec<Breach>) {
        self.runs.check(event, now, found);
        self.history.check(event, now, found);
        self.calls.check(event, now, found);
        self.questions.check(event, now, found);
        self.subagents.check(event, now, found);
        self.values.check(event, now, found);
        names::check(event, found);
        usage::check(event, found);
    }

    /// Allows for a faulty event of this type, or of no known type, whose effect is unsure.
    pub(super) fn allow_for_faulty_event(&mut self, name: Option<&str>) {
        let may_be = |family: &str| name.is_none_or(|name| name.starts_with(family));
        if may_be("TOOL_CALL_") {
            self.calls.allow_for_faulty_event();
        }
        if may_be("STATE_") {
            self.values.distrust_state();
        }
        if may_be("ACTIVITY_") || may_be("MESSAGES_") {
            self.values.distrust_activities();
        }
    }
}
