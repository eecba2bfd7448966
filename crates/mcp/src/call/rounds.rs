//! A server that ends a request with questions, and wants it sent again with their answers.
//!
//! The state that the client stores between rounds is one of:
//! - `{"encrypted": "…"}`, for `input_required`. A server's state may hold anything, in any
//!   encoding. Within is `{"requestState": "…", "questions": [{"key": "…", "isForm": true}]}`.
//! - `{"visits": true}`, for the older error that names URLs to visit first.

use std::time::Duration;

use countersign::{BoxError, InputRequired, OutcomeUnknown, Reply, Resumed};
use countersign_io::Secrets;
use rmcp::model::{CallToolRequestParams, ErrorData, InputResponses};
use serde_json::{Map, Value, json};

use crate::key::PrivateKey;
use crate::supervisor::Server;
use crate::{elicitation, numbers};

const URL_ELICITATION_REQUIRED: i32 = -32042;
/// A round without questions means "not yet".
const PAUSE: Duration = Duration::from_millis(250);

/// Whether the request after this `input_required` result could not be told from a new call.
pub(super) fn would_only_repeat(result: &Value) -> bool {
    !result["requestState"].is_string()
        && result["inputRequests"].as_object().is_none_or(Map::is_empty)
}

/// Reads an `input_required` result.
pub(super) fn of_result(result: &Value, server: &Server) -> Result<InputRequired, String> {
    match &result["requestState"] {
        Value::Null => {}
        Value::String(state) if numbers::unmark(state).is_none() => {}
        _ => {
            return Err(
                "the server's requestState is not a string, so it cannot be sent back".into()
            );
        }
    }
    let (mut questions, mut inquiries) = (Vec::new(), Vec::new());
    for (key, request) in result["inputRequests"].as_object().into_iter().flatten() {
        let (method, params) = (&request["method"], &request["params"]);
        if method != elicitation::METHOD {
            return Err(format!("the server needs {method} to go on, which is not supported"));
        }
        let inquiry = elicitation::inquiry(params, &server.secrets());
        inquiries.push(inquiry.map_err(|why| format!("the server's question is faulty: {why}"))?);
        questions.push(json!({"key": key, "isForm": elicitation::is_form(params)}));
    }
    let state = json!({"requestState": result["requestState"], "questions": questions});
    Ok(InputRequired::new(json!({"encrypted": server.key.encrypt(state.to_string())}), inquiries))
}

/// Reads an error, if it is the one that means "not before the person has been to these URLs".
pub(super) fn of_error(error: &ErrorData, secrets: &Secrets) -> Option<InputRequired> {
    let data = error.data.as_ref().filter(|_| error.code.0 == URL_ELICITATION_REQUIRED)?;
    let visits = data["elicitations"].as_array().filter(|visits| !visits.is_empty())?;
    let inquiries = visits.iter().map(|visit| elicitation::inquiry(visit, secrets));
    let inquiries = inquiries.collect::<Result<_, _>>().ok()?;
    Some(InputRequired::new(json!({"visits": true}), inquiries))
}

/// Adds the answers and the server's own state to the next request.
pub(super) async fn resume(
    resumed: &Resumed,
    params: &mut CallToolRequestParams,
    key: &PrivateKey,
) -> Result<(), BoxError> {
    let Resumed { state, replies, .. } = resumed;
    if state["visits"] == true && !replies.iter().all(|reply| matches!(reply, Reply::Accepted(_))) {
        return Err("the server needs the user to visit a page first, and they did not".into());
    }
    if replies.is_empty() {
        tokio::time::sleep(PAUSE).await;
    }
    let Some(encrypted) = state["encrypted"].as_str() else { return Ok(()) };
    let state = key.decrypt(encrypted).and_then(|json| serde_json::from_slice::<Value>(&json).ok());
    let state = state
        .ok_or_else(|| OutcomeUnknown::new("the call began, and the key to its state is gone"))?;
    let questions = state["questions"].as_array().into_iter().flatten();
    let responses = InputResponses::from_iter(questions.zip(replies).map(|(question, reply)| {
        let key = question["key"].as_str().unwrap_or_default().to_owned();
        (key, elicitation::response(reply, question["isForm"] == true))
    }));
    params.input_responses = Some(responses).filter(|responses| !responses.is_empty());
    params.request_state = state["requestState"].as_str().map(str::to_owned);
    Ok(())
}
