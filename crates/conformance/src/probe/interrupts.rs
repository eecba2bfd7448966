//! An agent's own questions. Only `Probe::approve` lets anything be answered with a yes.

use countersign::protocol::{Interrupt, ResumeEntry, ResumeStatus, RunOutcome};
use serde_json::json;

use super::answer::{Answer, Ending};
use super::consent::Consent;
use super::session::{Session, first_request, next_request};
use crate::findings::Breach;
use crate::judge::questions::{AS_SUCCESS, asked_with};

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
            let why = self.judge_without_interrupt(&asked);
            return [ABANDON, RESOLVE, SKIP].into_iter().for_each(|name| self.skip(name, why));
        }
        self.judged(RAISE, &asked.errors);
        self.resume(ABANDON, &asked, None).await;

        let (Some(prompt), Some(consent)) = (&probe.interrupt_prompt, &probe.consent) else {
            self.skip(RESOLVE, "approving was not allowed");
            return self.skip(SKIP, "a faulty agent might act, and approving was not allowed");
        };
        let asked = self.ask(RESOLVE, first_request(prompt)).await;
        self.resume(RESOLVE, &asked, Some(consent)).await;
        let asked = self.ask(SKIP, first_request(prompt)).await;
        self.send_without_answering(&asked).await;
    }

    /// Gives the reason why the other checks cannot be made.
    fn judge_without_interrupt(&mut self, asked: &Answer) -> &'static str {
        let is_prompted = self.probe.interrupt_prompt.is_some();
        let is_success =
            matches!(asked.ending(), Ending::Finished(None | Some(RunOutcome::Success { .. })));
        match (asked.pending().first(), asked.ending()) {
            _ if asked.errors.contains(&AS_SUCCESS) => self.judged(RAISE, &asked.errors),
            // No tool was offered, so the call can only be waiting for the approval.
            (Some(call), _) if is_prompted && is_success => {
                let way = format!("an unanswered call to its own tool {:?}", call.function.name);
                self.fail(RAISE, &asked_with(&way));
            }
            (_, Ending::Rejected(why) | Ending::Unknown(why)) => {
                self.skip(RAISE, &format!("the run failed: {why}"));
                return "the run that should have asked failed";
            }
            _ => {
                let hint = if is_prompted { "" } else { "; give a prompt that raises one" };
                self.skip(RAISE, &format!("{NOT_RAISED}{hint}"));
                return NOT_RAISED;
            }
        }
        "the agent asks in a way of its own, which `resume` does not answer"
    }

    async fn resume(&mut self, name: &str, asked: &Answer, consent: Option<&Consent>) {
        let mut entries = Vec::new();
        for interrupt in interrupts(asked) {
            let Some(consent) = consent else {
                entries.push(ResumeEntry::new(&interrupt.id, ResumeStatus::Cancelled));
                continue;
            };
            // An agent is right to refuse an answer that breaks its schema.
            let Some(payload) = consent.payload_for(interrupt).await else {
                let schema = json!(interrupt.response_schema);
                return self.skip(name, &format!("give an answer that fits the schema {schema}"));
            };
            entries.push(ResumeEntry::new(&interrupt.id, ResumeStatus::Resolved).payload(payload));
        }
        if entries.is_empty() {
            return self.skip(name, NOT_RAISED);
        }
        let answer = self.ask(name, next_request(asked).resume(entries.clone())).await;
        let verb = if consent.is_some() { "resolves" } else { "cancels" };
        let request = format!("the request that {verb} the interrupts");
        self.expect_served_validly(name, &answer, "resume-refused", &request);

        // Some servers want this field, which has another meaning. A cancellation that was
        // turned away is safe to send again, to see how they go on.
        if matches!(answer.ending(), Ending::Rejected(_))
            && answer.events.len() <= 1
            && consent.is_none()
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
