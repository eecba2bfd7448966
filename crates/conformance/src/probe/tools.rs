//! The round trip of a frontend tool.

use countersign::protocol::message::ToolMessage;
use countersign::protocol::{Message, Object, RunOutcome, ToolCallId, ToolDefinition};
use serde_json::{Value, json};

use super::answer::{Answer, Ending};
use super::session::{Session, first_request, new_id, next_request};
use crate::findings::Breach;

const HANDOVER: &str = "a frontend tool is handed over";
const RESULT: &str = "its result is accepted";
const REPEAT: &str = "its result reaches the model";
pub(super) const CHECKS: [&str; 3] = [HANDOVER, RESULT, REPEAT];

pub(super) const TOOL: &str = "look_up_code";
/// No model could say this without having been told.
pub(super) const CODE: &str = "ZEBRA-4821";

/// How far the round trip got.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reach {
    /// The request that offered the tool failed.
    Failed,
    Agent,
    /// The model repeated the result.
    Model,
}

impl Session<'_> {
    /// `failed` is the rule that is broken if offering a tool fails the run.
    pub(super) async fn try_tool(&mut self, failed: &'static str) -> Reach {
        let input = first_request(&self.probe.tool_prompt).tools([our_tool([])]);
        let answer = self.ask(HANDOVER, input).await;
        if !self.check_handover(&answer, failed) {
            self.skip(RESULT, "no call was handed over");
            self.skip(REPEAT, "no call was handed over");
            let is_served = matches!(answer.ending(), Ending::Finished(_));
            return if is_served { Reach::Agent } else { Reach::Failed };
        }

        let mut input = next_request(&answer);
        for call in answer.pending() {
            let is_ours = call.function.name == TOOL;
            if is_ours && serde_json::from_str::<Object>(&call.function.arguments).is_err() {
                let message = format!("the call's arguments are {:?}", call.function.arguments);
                self.warn(HANDOVER, &Breach::new("arguments-not-json", message));
            }
            input.messages.push(if is_ours {
                our_result(call.id)
            } else {
                Message::Tool(ToolMessage::new(new_id(), call.id, "There is no such tool."))
            });
        }
        let answer = self.ask(RESULT, input).await;
        let request = "the request with the tool's result";
        if !self.expect_served_validly(RESULT, &answer, "tool-result-refused", request) {
            self.skip(REPEAT, "the result was not accepted");
        } else if answer.text().contains(CODE) {
            self.judged(REPEAT, &[]);
            return Reach::Model;
        } else {
            self.skip(REPEAT, "the model did not repeat the result");
        }
        Reach::Agent
    }

    /// Returns whether a call waits for our result.
    fn check_handover(&mut self, answer: &Answer, failed: &'static str) -> bool {
        match answer.ending() {
            Ending::Finished(_) if !calls_our_tool(answer) => {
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

/// Our tool, with these optional arguments.
pub(super) fn our_tool<const N: usize>(optional: [(&str, Value); N]) -> ToolDefinition {
    let mut schema = json!({
        "type": "object",
        "properties": { "topic": { "type": "string" } },
        "required": ["topic"],
    });
    optional.into_iter().for_each(|(name, kind)| schema["properties"][name] = kind);
    ToolDefinition::new(TOOL, "Looks up the code of a topic").parameters(schema)
}

pub(super) fn calls_our_tool(answer: &Answer) -> bool {
    let conversation = answer.conversation();
    let mut calls = conversation.messages().iter().flat_map(Message::tool_calls);
    calls.any(|call| call.function.name == TOOL)
}

pub(super) fn our_result(call: ToolCallId) -> Message {
    Message::Tool(ToolMessage::new(new_id(), call, format!("The code is {CODE}.")))
}
