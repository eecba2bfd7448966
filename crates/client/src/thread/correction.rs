//! Setting a finished turn's reply against its calls.

use std::collections::HashSet;

use countersign_protocol::Message;

use super::Thread;
use super::claims::{Exchange, claims_change};
use super::title::{TITLE_LENGTH, as_title, typed};
use crate::calls::LedgerCall;
use crate::journal::Entry;
use crate::{Correction, CorrectionKind, Outcome, Update};

const NOTHING_CHANGED: &str = "No tool changed anything in this turn.";
const NOTHING_CHANGED_HERE: &str = "No tool that runs here changed anything in this turn, and the agent showed no call of its own.";

impl Thread {
    pub(super) fn correct_reply(&mut self) {
        // Imported messages begin no turn, so a thread may have none.
        let (Some(correction), Some(_)) = (self.correction(), self.state.turns.last()) else {
            return;
        };
        let request = self.state.prompt().map(typed).unwrap_or_default();
        let has_calls = self.calls.ledger.turn().next().is_some();
        let reply = &self.state.turn.text;
        // Where only some changes were made, a reply that admits a failure may name the wrong one.
        let is_mixed = !reply.trim().is_empty() && self.has_made_change();
        if is_mixed || claims_change(Exchange { request: &request, reply, has_calls }) {
            let notice = correction.to_string();
            self.commit(Entry::Corrected(correction));
            self.notify(Update::Notice(notice));
        }
    }

    /// What to say if the reply claims a change. `None` if the calls may bear that out.
    fn correction(&self) -> Option<Correction> {
        let (ledger, gate) = (&self.calls.ledger, &self.calls.gate);
        let is_change = |(_, call): &(usize, &LedgerCall)| !gate.is_read_only(&call.proposed.tool);
        let changes = Vec::from_iter(ledger.turn().filter(is_change));
        // Regenerating does not undo what the turn's earlier versions did.
        let mut all_versions = changes.iter().copied().chain(ledger.replaced().filter(is_change));
        let may_have_changed = all_versions.any(|(_, call)| {
            call.has_begun() || matches!(call.outcome(), Some(Outcome::Done | Outcome::Unknown))
        });
        let last_done = changes.iter().rfind(|(_, call)| call.outcome() == Some(Outcome::Done));
        let was_mended = |at: usize, call: &LedgerCall| {
            let is_later = |(done_at, done): &(usize, &LedgerCall)| {
                *done_at > at && done.proposed.holder != call.proposed.holder
            };
            call.arguments().is_none() && last_done.is_some_and(is_later)
        };
        let failed = changes
            .iter()
            .filter(|(at, call)| call.outcome() != Some(Outcome::Done) && !was_mended(*at, call));
        let (calls, failed): (Vec<usize>, Vec<&LedgerCall>) = failed.copied().unzip();

        let (kind, message) = if may_have_changed || self.has_agents_calls() {
            (CorrectionKind::CallsFailed, failures(&failed)?)
        } else if !self.state.turn.has_agent_run {
            (CorrectionKind::NothingChanged, NOTHING_CHANGED.into())
        } else if gate.can_change() {
            (CorrectionKind::NothingChangedHere, NOTHING_CHANGED_HERE.into())
        } else {
            // An agent that was offered no way to change anything can only mean its own work.
            return None;
        };
        Some(Correction { kind, message, calls })
    }

    fn has_made_change(&self) -> bool {
        self.calls.ledger.turn().any(|(_, call)| {
            call.outcome() == Some(Outcome::Done)
                && !self.calls.gate.is_read_only(&call.proposed.tool)
        })
    }

    fn has_agents_calls(&self) -> bool {
        let ours = self.calls.ledger.turn().map(|(_, it)| (&it.proposed.id, &it.proposed.tool));
        let ours: HashSet<_> = ours.collect();
        let latest_first = self.state.conversation.messages().iter().rev();
        let mut calls = latest_first
            .take_while(|message| !matches!(message, Message::User(_)))
            .flat_map(Message::tool_calls);
        self.state.turn.has_agent_result
            || calls.any(|call| !ours.contains(&(&call.id, &call.function.name)))
    }
}

fn failures(calls: &[&LedgerCall]) -> Option<String> {
    let mut facts = Vec::new();
    for call in calls {
        let ending = match call.outcome() {
            Some(Outcome::Denied) => "was denied",
            Some(Outcome::Failed) => "failed",
            Some(Outcome::NotRun) => "did not run",
            _ => "has an unknown outcome",
        };
        let fact = format!("a call to {} {ending}", as_title(&call.proposed.tool, TITLE_LENGTH));
        if !facts.contains(&fact) {
            facts.push(fact);
        }
    }
    (!facts.is_empty()).then(|| format!("In this turn, {}.", facts.join(", and ")))
}
