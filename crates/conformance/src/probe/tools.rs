//! The round trip of a frontend tool.

use countersign::protocol::message::ToolMessage;
use countersign::protocol::{Message, Object, RunOutcome, ToolDefinition};
use serde_json::json;

use super::answer::{Answer, Ending};
use super::session::{Session, first_request, new_id, next_request};
use crate::findings::Breach;

const HANDOVER: &str = "a frontend tool is handed over";
const RESULT: &str = "its result is accepted";
const REPEAT: &str = "its result reaches the model";
pub(super) const CHECKS: [&str; 3] = [HANDOVER, RESULT, REPEAT];

const TOOL: &str = "look_up_code";
/// No model could say this without having been told.
const CODE: &str = "ZEBRA-4821";

impl Session<'_> {
    /// `failed` is the rule that is broken if offering a tool fails the run.
    pub(super) async fn try_tool(&mut self, failed: &'static str) {
        let schema = json!({
            "type": "object",
            "properties": { "topic": { "type": "string" } },
            "required": ["topic"],
        });
        let tool = ToolDefinition::new(TOOL, "Looks up the code of a topic").parameters(schema);
        let answer = self.ask(HANDOVER, first_request(&self.probe.tool_prompt).tools([tool])).await;
        if !self.check_handover(&answer, failed) {
            self.skip(RESULT, "no call was handed over");
            return self.skip(REPEAT, "no call was handed over");
        }

        let mut input = next_request(&answer);
        for call in answer.pending() {
            let is_ours = call.function.name == TOOL;
            if is_ours && serde_json::from_str::<Object>(&call.function.arguments).is_err() {
                let message = format!("the call's arguments are {:?}", call.function.arguments);
                self.warn(HANDOVER, &Breach::new("arguments-not-json", message));
            }
            let text = if is_ours {
                format!("The code is {CODE}.")
            } else {
                "There is no such tool.".into()
            };
            input.messages.push(Message::Tool(ToolMessage::new(new_id(), call.id, text)));
        }
        let answer = self.ask(RESULT, input).await;
        let request = "the request with the tool's result";
        if !self.expect_served_validly(RESULT, &answer, "tool-result-refused", request) {
            self.skip(REPEAT, "the result was not accepted");
        } else if answer.text().contains(CODE) {
            self.judged(REPEAT, &[]);
        } else {
            self.skip(REPEAT, "the model did not repeat the result");
        }
    }

    /// Returns whether a call waits for our result.
    fn check_handover(&mut self, answer: &Answer, failed: &'static str) -> bool {
        let conversation = answer.conversation();
        let mut calls = conversation.messages().iter().flat_map(Message::tool_calls);
        match answer.ending() {
            Ending::Finished(_) if !calls.any(|call| call.function.name == TOOL) => {
                self.skip(HANDOVER, "the model did not call the tool");
            }
            Ending::Finished(outcome) => {
                let is_success = matches!(outcome, None | Some(RunOutcome::Success { .. }));
                if is_success || !answer.errors.is_empty() {
                    self.judged(HANDOVER, &answer.errors);
                } else {
                    self.skip(HANDOVER, "the run stopped before it handed the call over");
                }
                return is_success
                    && answer.pending().iter().any(|call| call.function.name == TOOL);
            }
            _ => drop(self.expect_served(HANDOVER, answer, failed, "a request that offers a tool")),
        }
        false
    }
}
