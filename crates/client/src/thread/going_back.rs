//! Regenerating, editing and switching branches.

use std::time::Duration;

use countersign_protocol::{Content, Message, MessageId};

use super::Thread;
use super::branches::{Line, TurnStart};
use super::history::History;
use crate::depth::check_depth;
use crate::journal::{Entry, Return};
use crate::time::millis;
use crate::{Cause, Error, Record, Update};

const ANSWER_AGAIN: &str = "The user has asked for a new answer to their last message.";
const MIXED_UP: &str = "the agent keeps a history of its own, and answered from another branch than this one; edit an earlier message, or start a new thread";

/// Where a command goes back to. The driver folds the [`Line`] at `length` for [`Thread::go_back`].
#[derive(Clone)]
pub(crate) struct Destination {
    pub(crate) length: u64,
    how: Return,
}

impl Thread {
    /// For the turn that `message` is part of, or else the latest.
    pub(crate) fn plan_regenerate(
        &self,
        message: Option<&MessageId>,
    ) -> Result<Destination, Error> {
        self.check_not_at_work()?;
        if let (None, Some(TurnStart { prompt, length, .. })) = (message, self.state.turns.last()) {
            let how = Return::Branch { message: prompt.clone(), edit: None };
            return Ok(Destination { length: *length, how });
        }
        let messages = History::of(&self.state, &self.calls.ledger).messages;
        let end = match message {
            Some(id) => position(&messages, id)? + 1,
            None => messages.len(),
        };
        let prompt =
            messages[..end].iter().rposition(is_prompt).ok_or(Error::NothingToRegenerate)?;
        Ok(self.start_of_turn(&messages[prompt..], None))
    }

    pub(crate) fn plan_edit(
        &self,
        id: &MessageId,
        content: &Content,
    ) -> Result<Destination, Error> {
        self.check_not_at_work()?;
        check_depth(content).map_err(Error::InvalidInput)?;
        let messages = History::of(&self.state, &self.calls.ledger).messages;
        let from_there = &messages[position(&messages, id)?..];
        if !is_prompt(&from_there[0]) {
            return Err(Error::NotEditable(id.clone()));
        }
        Ok(self.start_of_turn(from_there, Some(content.clone())))
    }

    /// `None` if the thread is on that branch.
    pub(crate) fn plan_switch(&self, number: usize) -> Result<Option<Destination>, Error> {
        let branches = &self.state.branches;
        let branch = number.checked_sub(1).ok_or(Error::UnknownBranch(number))?;
        let length = branches.end_of(branch).ok_or(Error::UnknownBranch(number))?;
        if branch == branches.current() {
            return Ok(None);
        }
        self.check_not_at_work()?;
        Ok(Some(Destination { length, how: Return::Switch { branch } }))
    }

    /// Closes whatever waits on this branch, and leaves it.
    pub(crate) fn go_back(
        &mut self,
        now: Duration,
        to: Destination,
        line: Line,
    ) -> Result<(), Error> {
        self.check_not_at_work()?;
        if let Return::Branch { message, .. } = &to.how
            && !line.conversation.message(message).is_some_and(is_prompt)
        {
            return Err(Error::NotEditable(message.clone()));
        }
        self.end_turn(now, Cause::BranchLeft);
        self.commit_return(to.length, to.how, line);
        Ok(())
    }

    /// An agent with a history of its own, such as LangGraph's, takes a request in which every
    /// message is known for a call to carry on. With one that it has not seen, it goes back.
    pub(super) fn regeneration_note(&self) -> Option<&'static str> {
        let turn = &self.state.turn;
        (self.state.was_restated && turn.attempt > 0 && turn.runs == 0).then_some(ANSWER_AGAIN)
    }

    /// Call this when a run has ended.
    pub(super) fn check_agent_went_back(&mut self) {
        let state = &self.state;
        if state.was_restated
            && state.turn.runs == 1
            && state.branches.are_mixed_up(&state.conversation)
        {
            self.notify(Update::Notice(MIXED_UP.into()));
        }
    }

    pub(super) fn commit_return(&mut self, to: u64, how: Return, line: Line) {
        self.record_unsaved();
        let at = millis(self.now);
        let entry = Entry::Returned { to, how };
        self.state
            .apply_with(&mut self.calls.ledger, at, &entry, Some(line))
            .expect("a thread goes back only to where it can");
        self.outbox.record(Record::new(at, entry));
        // The status may be the same as before, but it is another turn's.
        self.announced = Some(self.status());
        self.notify(Update::Status(self.status()));
    }

    fn check_not_at_work(&self) -> Result<(), Error> {
        let has_tool = self.calls.ledger.open().any(|(_, call)| call.is_started());
        if self.is_busy() || has_tool { Err(Error::Busy) } else { Ok(()) }
    }

    /// `messages` go from a user message to the end of the history.
    fn start_of_turn(&self, messages: &[Message], edit: Option<Content>) -> Destination {
        let (turns, id) = (&self.state.turns, messages[0].id());
        // An agent's snapshot may have given the person's messages new ids, but not a new order.
        let renamed = || {
            let later = messages[1..].iter().filter(|it| is_prompt(it)).count();
            let turn = turns.iter().nth_back(later)?;
            self.state.conversation.message(&turn.prompt).is_none().then_some(turn)
        };
        let (message, length) = match turns.iter().find(|it| it.prompt == *id).or_else(renamed) {
            Some(turn) => (&turn.prompt, turn.length),
            // It may be among the messages that the thread started from.
            None => (id, turns.first().map_or(self.state.length, |first| first.length)),
        };
        Destination { length, how: Return::Branch { message: message.clone(), edit } }
    }
}

fn is_prompt(message: &Message) -> bool {
    matches!(message, Message::User(_))
}

fn position(messages: &[Message], id: &MessageId) -> Result<usize, Error> {
    messages.iter().position(|it| it.id() == id).ok_or_else(|| Error::UnknownMessage(id.clone()))
}
