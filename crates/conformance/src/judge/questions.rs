//! Questions that frameworks ask in ways of their own.

use countersign::protocol::{Event, Position, RunAgentInput, RunOutcome, ToolCallId};

use crate::findings::Breach;

pub(crate) const AS_SUCCESS: &str = "interrupt-as-success";

/// Those of LangGraph and of Microsoft's Agent Framework.
const CUSTOM_EVENTS: [&str; 2] = ["on_interrupt", "function_approval_request"];
const ADK_CONFIRMATION: &str = "adk_request_confirmation";

#[derive(Debug, Default)]
pub(super) struct Questions {
    /// The active run's latest question.
    open: Option<Question>,
    /// A client that offers ADK's tool has made it a frontend tool.
    offers_confirmation: bool,
}

#[derive(Debug)]
struct Question {
    way: String,
    call: Option<ToolCallId>,
    at: Position,
}

impl Questions {
    pub(super) fn expect(&mut self, input: &RunAgentInput) {
        self.offers_confirmation =
            input.tools.iter().flatten().any(|tool| tool.name == ADK_CONFIRMATION);
    }

    pub(super) fn check(&mut self, event: &Event, at: Position, found: &mut Vec<Breach>) {
        match event {
            Event::RunStarted(_) => self.open = None,
            Event::Custom(custom) if CUSTOM_EVENTS.contains(&custom.name.as_str()) => {
                let way = format!("the CUSTOM event {:?}", custom.name);
                self.open = Some(Question { way, call: None, at });
            }
            Event::ToolCallStart(start)
                if start.tool_call_name == ADK_CONFIRMATION && !self.offers_confirmation =>
            {
                let way = format!("a call to {ADK_CONFIRMATION:?}");
                self.open = Some(Question { way, call: Some(start.tool_call_id.clone()), at });
            }
            Event::ToolCallResult(result) => {
                self.open.take_if(|open| open.call.as_ref() == Some(&result.tool_call_id));
            }
            Event::RunFinished(finished) => {
                if let (Some(open), None | Some(RunOutcome::Success { .. })) =
                    (self.open.take(), &finished.outcome)
                {
                    // The call that waits for the answer is no second fault.
                    found.retain(|it| !matches!(it.rule, "pending-unlisted" | "tool-not-offered"));
                    found.push(asked_with(&open.way).at("/outcome").after(open.at));
                }
            }
            _ => {}
        }
    }
}

pub(crate) fn asked_with(way: &str) -> Breach {
    Breach::new(AS_SUCCESS, format!("the run asks with {way}, but ends in success"))
}
