//! A tool's own questions: live ones, and those that pause its call.

use std::time::Duration;

use countersign_protocol::InterruptId;
use serde_json::{Value, json};

use super::call::Inquired;
use super::gate::{compile_form, validate};
use super::{CallEntry, Calls, Effect, Output, Stage, Ticket};
use crate::depth::check_depth;
use crate::view::DecisionKind;
use crate::{CallResult, InputRequired, Inquiry, Reply, Update};

/// A tool that waits holds a process, so it never waits forever.
const LIVE_EXPIRY: Duration = Duration::from_secs(10 * 60);
const PAUSE_LIMIT: u32 = 10;

impl Calls {
    /// A running tool asks, and waits for the reply to this ticket.
    pub(crate) fn handle_inquiry(&mut self, ticket: Ticket, inquiry: Inquiry) {
        let problem = match check(&inquiry) {
            Ok(()) if self.running.is_running(ticket.call) => {
                let expiry = self.settings.expiry.unwrap_or(LIVE_EXPIRY);
                let id = self.inquire(ticket.call, inquiry, Some(expiry));
                return self.running.tickets.push((ticket, id));
            }
            result => result.err(),
        };
        if let Some(problem) = problem {
            self.notify(Update::Notice(format!("a tool's question was dismissed: {problem}")));
        }
        self.push(Effect::Reply(ticket, Reply::Dismissed));
    }

    /// The tool no longer waits for the reply to this ticket.
    pub(crate) fn handle_withdrawal(&mut self, ticket: Ticket) {
        let asked = self.running.tickets.iter().find(|(held, _)| *held == ticket);
        if let Some((_, id)) = asked.filter(|(_, id)| self.ledger.asking(id).is_some()) {
            self.dismiss_inquiry(ticket.call, id.clone());
        }
    }

    pub(super) fn pause(&mut self, call: usize, InputRequired { state, inquiries }: InputRequired) {
        let fit = match self.ledger[call].pauses {
            PAUSE_LIMIT.. => Err(format!("it has reached the limit of {PAUSE_LIMIT} rounds")),
            _ => check_depth(&state).and_then(|()| inquiries.iter().try_for_each(check)),
        };
        if let Err(problem) = fit {
            let error = format!("the tool asked for input, and {problem}");
            return self.end(call, CallResult::Failed { error });
        }
        self.commit(CallEntry::Paused { call, state });
        for inquiry in inquiries {
            self.inquire(call, inquiry, self.settings.expiry);
        }
    }

    pub(super) fn dismiss_inquiry(&mut self, call: usize, id: InterruptId) {
        self.commit(CallEntry::Replied { call, id, reply: Reply::Dismissed });
    }

    /// Hands the tools their replies, whoever recorded them, and stops the clocks of those that wait.
    pub(crate) fn deliver_replies(&mut self) {
        let ledger = &self.ledger;
        self.running.tickets.retain(|(ticket, id)| {
            let reply = ledger[ticket.call].inquiry(id).and_then(|asked| asked.reply.clone());
            let reply = reply.map(|reply| Output::Effect(Effect::Reply(*ticket, reply)));
            reply.map(|reply| self.outputs.push_back(reply)).is_none()
        });
        self.running.set_clocks(self.now, |call| ledger[call].questions().next().is_some());
    }

    fn inquire(&mut self, call: usize, inquiry: Inquiry, expiry: Option<Duration>) -> InterruptId {
        debug_assert!(matches!(self.ledger[call].stage, Stage::Started | Stage::Paused(_)));
        let id = self.new_id();
        let question = self.question(call, id.clone(), inquiry.message.clone(), expiry);
        self.commit(CallEntry::Inquired { call, question, inquiry });
        id
    }
}

/// What a decision means to the tool.
pub(super) fn reply(asked: &Inquired, kind: DecisionKind) -> Result<Reply, String> {
    let (schema, answer) = match (&asked.inquiry.schema, kind) {
        (_, DecisionKind::Deny { .. }) => return Ok(Reply::Declined),
        (_, DecisionKind::Cancel {}) => return Ok(Reply::Dismissed),
        (None, DecisionKind::Approve {}) => return Ok(Reply::Accepted(Value::Null)),
        (None, _) => return Err("a visit to a page takes approve, deny or cancel".into()),
        (Some(schema), DecisionKind::Approve {}) => (schema, json!({})),
        (Some(schema), DecisionKind::Answer { value }) => (schema, value),
        (Some(_), _) => return Err("a form takes an answer, deny or cancel".into()),
    };
    validate(&compile_form(schema)?, &answer)
        .map_err(|problem| format!("the answer does not fit the form: {problem}"))?;
    Ok(Reply::Accepted(answer))
}

fn check(inquiry: &Inquiry) -> Result<(), String> {
    check_depth(inquiry)?;
    inquiry.schema.iter().try_for_each(|schema| compile_form(schema).map(drop))
}
