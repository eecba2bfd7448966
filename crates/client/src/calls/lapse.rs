//! Calls and questions that end with no answer: the person moved on, or the time ran out.

use countersign_protocol::InterruptId;

use super::{CallEntry, Calls, LedgerCall, Stage};
use crate::{CallResult, Cause};

impl Calls {
    /// The person sent a new message. Whatever waits is declined, and what has not started never
    /// will. A running tool, whose question this dismisses, may finish.
    pub(crate) fn move_on(&mut self) {
        self.decline_questions(Cause::NewMessage);
        self.abandon(Cause::NewMessage, |call| !call.is_started());
    }

    /// The person stopped the turn or left its branch, so every call gets its result now.
    pub(crate) fn stop(&mut self, cause: Cause) {
        self.cancel_previews();
        self.decline_questions(cause);
        self.abandon(cause, |_| true);
    }

    pub(crate) fn expire_questions(&mut self) {
        let late = self.ledger.deadlines().filter(|(.., at)| *at <= self.now);
        for (call, id) in Vec::from_iter(late.map(|(call, id, _)| (call, id.clone()))) {
            self.commit(CallEntry::Lapsed { id: id.clone() });
            match self.ledger[call].stage {
                Stage::Waiting(..) => self.end(call, CallResult::denied(Cause::Expired, "")),
                _ => self.dismiss_inquiry(call, id),
            }
        }
    }

    /// Tells the audit who closed a question by moving on.
    pub(crate) fn record_implied_decision(&mut self, id: InterruptId) {
        if let person @ Some(_) = self.settings.person.clone() {
            self.commit(CallEntry::Decided {
                id,
                person,
                grant: None,
                given: None,
                relayed: false,
                implied: true,
            });
        }
    }

    /// The application may already have begun a call that was delegated to it.
    pub(super) fn dismiss(&mut self, call: usize, cause: Cause) {
        match self.ledger[call].has_begun() {
            true => self.lose(call, Cause::NoResult),
            false => self.end(call, CallResult::denied(cause, "")),
        }
    }

    fn decline_questions(&mut self, cause: Cause) {
        let asking = self.ledger.questions().map(|(call, asked)| (call, asked.id.clone()));
        for (call, id) in Vec::from_iter(asking) {
            match self.ledger[call].stage {
                Stage::Started => self.dismiss_inquiry(call, id),
                Stage::Ended(_) => {}
                _ => {
                    self.record_implied_decision(id);
                    self.dismiss(call, cause);
                }
            }
        }
    }

    fn abandon(&mut self, cause: Cause, which: fn(&LedgerCall) -> bool) {
        for call in self.ledger.open_where(which) {
            match self.ledger[call].has_begun() {
                true => self.lose(call, cause),
                false => self.end(call, CallResult::NotRun { cause }),
            }
        }
    }
}
