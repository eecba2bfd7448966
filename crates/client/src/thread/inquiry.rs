//! A tool's own questions: live ones, and those that pause its call.

use std::time::Duration;

use countersign_protocol::InterruptId;
use serde_json::{Value, json};

use super::ledger::{Inquired, Stage};
use super::live::Ticket;
use super::outbox::Effect;
use super::{Thread, wording};
use crate::decision::{Choice, Verdict};
use crate::depth::check_depth;
use crate::gate::{compile_form, validate};
use crate::journal::Entry;
use crate::{InputRequired, Inquiry, Outcome, Reply, Update};

/// A tool that waits holds a process, so it never waits for good.
const LIVE_EXPIRY: Duration = Duration::from_secs(10 * 60);
const PAUSE_LIMIT: u32 = 10;

impl Thread {
    /// A running tool asks, and waits for the reply to this ticket.
    pub(crate) fn handle_inquiry(&mut self, now: Duration, ticket: Ticket, inquiry: Inquiry) {
        self.now = now;
        let problem = match check(&inquiry) {
            Ok(()) if self.live.is_running(ticket.call) => {
                let expiry = self.config.expiry.unwrap_or(LIVE_EXPIRY);
                let id = self.inquire(ticket.call, inquiry, Some(expiry));
                return self.live.tickets.push((ticket, id));
            }
            result => result.err(),
        };
        if let Some(problem) = problem {
            self.outbox
                .notify(Update::Notice(format!("a tool's question was dismissed: {problem}")));
        }
        self.outbox.push(Effect::Reply(ticket, Reply::Dismissed));
    }

    /// The tool no longer waits for the reply to this ticket.
    pub(crate) fn handle_withdrawal(&mut self, now: Duration, ticket: Ticket) {
        self.now = now;
        let asked = self.live.tickets.iter().find(|(held, _)| *held == ticket);
        if let Some((_, id)) = asked.filter(|(_, id)| self.state.ledger.asking(id).is_some()) {
            self.dismiss_inquiry(ticket.call, id.clone());
        }
    }

    pub(super) fn pause(&mut self, call: usize, InputRequired { state, inquiries }: InputRequired) {
        let fit = match self.state.ledger[call].pauses {
            PAUSE_LIMIT.. => Err(format!("it has reached the limit of {PAUSE_LIMIT} rounds")),
            _ => check_depth(&state).and_then(|()| inquiries.iter().try_for_each(check)),
        };
        if let Err(problem) = fit {
            let problem = format!("the tool asked for input, and {problem}");
            return self.answer(call, Outcome::Failed, wording::failed(&problem));
        }
        self.commit(Entry::Paused { call, state });
        for inquiry in inquiries {
            self.inquire(call, inquiry, self.config.expiry);
        }
    }

    pub(super) fn dismiss_inquiry(&mut self, call: usize, id: InterruptId) {
        self.commit(Entry::Replied { call, id, reply: Reply::Dismissed });
    }

    /// Hands the tools their replies, whoever recorded them, and stops the clocks of those that wait.
    pub(super) fn deliver_replies(&mut self) {
        let ledger = &self.state.ledger;
        self.live.tickets.retain(|(ticket, id)| {
            let reply = ledger[ticket.call].inquiry(id).and_then(|asked| asked.reply.clone());
            reply.map(|reply| self.outbox.push(Effect::Reply(*ticket, reply))).is_none()
        });
        self.live.set_clocks(self.now, |call| ledger[call].questions().next().is_some());
    }

    fn inquire(&mut self, call: usize, inquiry: Inquiry, expiry: Option<Duration>) -> InterruptId {
        debug_assert!(matches!(self.state.ledger[call].stage, Stage::Started | Stage::Paused(_)));
        let id: InterruptId = self.new_id();
        let question = self.question(call, id.clone(), inquiry.message.clone(), expiry);
        self.commit(Entry::Inquired { call, question, inquiry });
        id
    }
}

/// What a decision means to the tool.
pub(super) fn reply(asked: &Inquired, choice: Choice) -> Result<Reply, String> {
    let (schema, answer) = match (&asked.inquiry.schema, choice) {
        (_, Choice::Verdict(Verdict::Deny(_))) => return Ok(Reply::Declined),
        (_, Choice::Verdict(Verdict::Cancel)) => return Ok(Reply::Dismissed),
        (None, Choice::Verdict(Verdict::Approve)) => return Ok(Reply::Accepted(Value::Null)),
        (None, _) => return Err("a visit to a page takes approve, deny or cancel".into()),
        (Some(schema), Choice::Verdict(Verdict::Approve)) => (schema, json!({})),
        (Some(schema), Choice::Answer(answer)) => (schema, answer),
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
