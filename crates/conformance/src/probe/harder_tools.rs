//! Frontend tools as real applications use them: with nullable arguments, and beside the agent's.

use countersign::protocol::{Message, RunOutcome};
use serde_json::json;

use super::answer::{Answer, Ending};
use super::session::{Session, first_request, next_request};
use super::tools::{CODE, Reach, TOOL, calls_our_tool, our_result, our_tool};
use crate::findings::Breach;

const NULLABLE: &str = "a tool with nullable arguments is handed over";
const MIXED: &str = "a frontend tool is handed over beside the agent's own";
const MIXED_RESULT: &str = "its result reaches the model beside the agent's own";
pub(super) const CHECKS: [&str; 3] = [NULLABLE, MIXED, MIXED_RESULT];

impl Session<'_> {
    /// `alone` is how far a plain tool got by itself, which tells what a failure here is due to.
    pub(super) async fn try_harder_tools(&mut self, alone: Reach) {
        if alone == Reach::Failed {
            let why = "a request that offers a plain tool failed";
            return CHECKS.into_iter().for_each(|name| self.skip(name, why));
        }
        self.try_nullable().await;
        let Some(prompt) = &self.probe.mixed_prompt else {
            self.skip(MIXED, &format!("give a prompt that calls {TOOL} and a tool of the agent's"));
            return self.skip(MIXED_RESULT, "no call was handed over");
        };
        let answer = self.ask(MIXED, first_request(prompt).tools([our_tool([])])).await;
        if self.check_mixed_handover(&answer) {
            self.try_mixed_result(&answer, alone).await;
        } else {
            self.skip(MIXED_RESULT, "no call was handed over");
        }
    }

    async fn try_nullable(&mut self) {
        // As zod and Pydantic write them. Converters fail on either.
        let tool = our_tool([
            ("language", json!({ "type": ["string", "null"] })),
            ("year", json!({ "anyOf": [{ "type": "integer" }, { "type": "null" }] })),
        ]);
        let answer = self.ask(NULLABLE, first_request(&self.probe.tool_prompt).tools([tool])).await;
        if matches!(answer.ending(), Ending::Finished(_)) && !calls_our_tool(&answer) {
            return self.skip(NULLABLE, "the model did not call the tool");
        }
        let request = "a request that offers a tool with nullable arguments";
        self.expect_served_validly(NULLABLE, &answer, "tool-schema-refused", request);
    }

    /// Returns whether a call waits for our result.
    fn check_mixed_handover(&mut self, answer: &Answer) -> bool {
        let Ending::Finished(outcome) = answer.ending() else {
            return self.expect_served(MIXED, answer, "run-failed", "a request for both tools");
        };
        let conversation = answer.conversation();
        let mut calls = conversation.messages().iter().flat_map(Message::tool_calls);
        if !calls_our_tool(answer) || calls.all(|call| call.function.name == TOOL) {
            self.skip(MIXED, "the stream does not show calls to both tools");
            return false;
        }
        let is_success = matches!(outcome, None | Some(RunOutcome::Success { .. }));
        if !is_success && answer.errors.is_empty() {
            self.skip(MIXED, "the run stopped before it handed the call over");
            return false;
        }
        let (ours, theirs): (Vec<_>, Vec<_>) =
            answer.pending().into_iter().partition(|call| call.function.name == TOOL);
        let mut broken = answer.errors.clone();
        broken.extend((is_success && !theirs.is_empty()).then_some("tool-not-offered"));
        self.judged(MIXED, &broken);
        is_success && !ours.is_empty()
    }

    async fn try_mixed_result(&mut self, asked: &Answer, alone: Reach) {
        let mut input = next_request(asked);
        let ours = asked.pending().into_iter().filter(|call| call.function.name == TOOL);
        input.messages.extend(ours.map(|call| our_result(call.id)));
        let answer = self.ask(MIXED_RESULT, input).await;
        if !matches!(answer.ending(), Ending::Finished(_)) || answer.text().contains(CODE) {
            let request = "the request with our result of the two";
            self.expect_served_validly(MIXED_RESULT, &answer, "tool-result-refused", request);
        } else if alone == Reach::Model {
            let message =
                "the model repeated the tool's result when that call was alone, but not now";
            self.fail(MIXED_RESULT, &Breach::new("tool-result-lost", message));
        } else {
            self.skip(MIXED_RESULT, "the model did not repeat the result");
        }
    }
}
