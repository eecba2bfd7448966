//! An agent's own questions. Only `Probe::approve` lets anything be answered with a yes.

use countersign::protocol::{Interrupt, ResumeEntry, ResumeStatus, RunOutcome};
use serde_json::Value;

use super::answer::{Answer, Ending};
use super::session::{Session, first_request, next_request};
use crate::findings::Breach;

const RAISE: &str = "an interrupt keeps the rules";
const ABANDON: &str = "an interrupt can be cancelled";
const RESOLVE: &str = "an interrupt can be resolved";
const SKIP: &str = "an unanswered approval stays open";
pub(super) const CHECKS: [&str; 4] = [RAISE, ABANDON, RESOLVE, SKIP];

const NOT_RAISED: &str = "the agent raised no interrupt";

impl Session<'_> {
    pub(super) async fn try_interrupts(&mut self, plain: Answer) {
        let probe = self.probe;
        let asked = match &probe.interrupt_prompt {
            Some(prompt) => self.ask(RAISE, first_request(prompt)).await,
            None => plain,
        };
        if interrupts(&asked).is_empty() {
            let hint = if probe.interrupt_prompt.is_some() {
                ""
            } else {
                "; give a prompt that raises one"
            };
            self.skip(RAISE, &format!("{NOT_RAISED}{hint}"));
            return [ABANDON, RESOLVE, SKIP]
                .into_iter()
                .for_each(|name| self.skip(name, NOT_RAISED));
        }
        self.judged(RAISE, &asked.errors);
        self.resume(ABANDON, &asked, None).await;

        let (Some(prompt), Some(payload)) = (&probe.interrupt_prompt, &probe.answer) else {
            self.skip(RESOLVE, "approving was not allowed");
            return self.skip(SKIP, "a faulty agent might act, and approving was not allowed");
        };
        let asked = self.ask(RESOLVE, first_request(prompt)).await;
        self.resume(RESOLVE, &asked, Some(payload)).await;
        let asked = self.ask(SKIP, first_request(prompt)).await;
        self.send_without_answering(&asked).await;
    }

    async fn resume(&mut self, name: &str, asked: &Answer, payload: Option<&Value>) {
        let entry = |interrupt: &Interrupt| match payload {
            Some(payload) => {
                ResumeEntry::new(&interrupt.id, ResumeStatus::Resolved).payload(payload.clone())
            }
            None => ResumeEntry::new(&interrupt.id, ResumeStatus::Cancelled),
        };
        let entries = Vec::from_iter(interrupts(asked).iter().map(entry));
        if entries.is_empty() {
            return self.skip(name, NOT_RAISED);
        }
        let answer = self.ask(name, next_request(asked).resume(entries.clone())).await;
        let verb = if payload.is_some() { "resolves" } else { "cancels" };
        let request = format!("the request that {verb} the interrupts");
        self.expect_served_validly(name, &answer, "resume-refused", &request);

        // Some servers want this field, which has another meaning. A cancellation that was
        // turned away is safe to send again, to see how they go on.
        if matches!(answer.ending(), Ending::Rejected(_))
            && answer.events.len() <= 1
            && payload.is_none()
        {
            let input = next_request(asked).resume(entries).parent_run_id(&asked.input.run_id);
            self.ask(&format!("{name}, with parentRunId"), input).await;
        }
    }

    /// Even a producer that keeps nothing can see a gated call with no result in the history.
    async fn send_without_answering(&mut self, asked: &Answer) {
        let pending = asked.pending();
        let is_gated = |interrupt: &Interrupt| {
            pending.iter().any(|call| interrupt.tool_call_id.as_ref() == Some(&call.id))
        };
        if !interrupts(asked).iter().any(is_gated) {
            return self.skip(SKIP, "no interrupt was about a call");
        }
        match self.ask(SKIP, next_request(asked)).await.ending() {
            Ending::Finished(None | Some(RunOutcome::Success { .. })) => {
                let message = "a request with no resume entry for the approval ended in success";
                self.fail(SKIP, &Breach::new("interrupt-skipped", message));
            }
            Ending::Unknown(why) => self.skip(SKIP, &why),
            Ending::Finished(_) | Ending::Rejected(_) => self.judged(SKIP, &[]),
        }
    }
}

fn interrupts(answer: &Answer) -> &[Interrupt] {
    match answer.ending() {
        Ending::Finished(Some(RunOutcome::Interrupt { interrupts })) => interrupts,
        _ => &[],
    }
}
