//! Tool approvals that an agent raises itself.

use serde_json::{Value, json};

use crate::{Interrupt, InterruptId, Object, ResumeStatus, RunAgentInput, ToolCallId};

/// What the person said about a call for which the agent asked approval.
///
/// ```
/// use countersign_protocol::{Approval, Event, RunAgentInput, RunWriter};
/// use serde_json::json;
///
/// fn run(input: &RunAgentInput) -> Vec<Event> {
///     let mut run = RunWriter::new(input);
///     match input.approval("call_1") {
///         Approval::Unanswered => {
///             run.call("call_1", "wipe", &json!({})).expect("the run has no other call");
///             return run.request_approval("call_1", "Wipe the deck?");
///         }
///         Approval::Approved { .. } => run.result("call_1", "wiped"),
///         _ => run.result("call_1", "declined"),
///     }
///     run.finish()
/// }
/// # assert_eq!(run(&RunAgentInput::new("t", "r", [])).len(), 5);
/// ```
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Approval {
    /// The call may run.
    #[non_exhaustive]
    Approved {
        /// The arguments to use instead of the model's. They replace them whole, and need the same
        /// validation.
        edited_arguments: Option<Object>,
    },
    /// The call must not run.
    #[non_exhaustive]
    Denied {
        /// Why not, in the person's words.
        reason: Option<String>,
    },
    /// The question was abandoned, so the call must not run.
    Cancelled,
    /// The input has an answer that is neither a plain yes nor a no, so the call must not run.
    Unclear,
    /// The input has no answer about this call.
    Unanswered,
}

impl Interrupt {
    /// The question whether a call may run. [`RunAgentInput::approval`] reads the answer.
    ///
    /// Give several to [`RunWriter::interrupt`](crate::RunWriter::interrupt) to ask about several
    /// calls at once.
    pub fn tool_approval(call: impl Into<ToolCallId>, message: impl Into<String>) -> Self {
        let call = call.into();
        let answer = |approved: bool, extra: &str, kind: &str| {
            json!({
                "type": "object",
                "properties": { "approved": { "const": approved }, extra: { "type": kind } },
                "required": ["approved"],
                "additionalProperties": false,
            })
        };
        let answers = [answer(true, "editedArgs", "object"), answer(false, "reason", "string")];
        Self::new(interrupt_id(&call), "tool_call")
            .message(message)
            .tool_call_id(call)
            .response_schema(Object::from_iter([("oneOf".to_owned(), json!(answers))]))
    }
}

impl RunAgentInput {
    /// The answer to the [`Interrupt::tool_approval`] about this call.
    ///
    /// If the tool is the consumer's own, an approved call has already run there, and its tool
    /// message is among the `messages`.
    pub fn approval(&self, call: impl Into<ToolCallId>) -> Approval {
        let id = interrupt_id(&call.into());
        let entries = self.resume.iter().flatten();
        let mut answers = entries.filter(|entry| entry.interrupt_id == id);
        match (answers.next(), answers.next()) {
            (None, _) => Approval::Unanswered,
            (Some(only), None) => match (only.status, &only.payload) {
                (ResumeStatus::Cancelled, _) => Approval::Cancelled,
                (ResumeStatus::Resolved, Some(Value::Object(payload))) => read(payload),
                (ResumeStatus::Resolved, _) => Approval::Unclear,
            },
            (Some(_), Some(_)) => Approval::Unclear,
        }
    }
}

/// Made from the call's id, so that the agent needs to remember nothing between runs.
fn interrupt_id(call: &ToolCallId) -> InterruptId {
    format!("approval-{call}").into()
}

fn read(payload: &Object) -> Approval {
    let approved = payload.get("approved").and_then(Value::as_bool);
    // A yes with any other member may be a misspelt edit, and the original must not run then.
    match (approved, payload.get("editedArgs"), payload.len()) {
        (Some(true), None, 1) => Approval::Approved { edited_arguments: None },
        (Some(true), Some(Value::Object(edited)), 2) => {
            Approval::Approved { edited_arguments: Some(edited.clone()) }
        }
        (Some(false), ..) => Approval::Denied {
            reason: payload.get("reason").and_then(Value::as_str).map(Into::into),
        },
        _ => Approval::Unclear,
    }
}
