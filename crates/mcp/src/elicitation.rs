//! A server's questions, and their answers, in MCP's JSON.

use countersign::{Inquiry, Reply};
use serde_json::{Value, json};

use crate::secrets::Secrets;

pub(crate) const METHOD: &str = "elicitation/create";

/// Reads the parameters of a request.
pub(crate) fn inquiry(params: &Value, secrets: &Secrets) -> Result<Inquiry, String> {
    let message = params["message"].as_str().ok_or("the question has no message")?;
    let message = secrets.hide_in_data(message);
    match (params["mode"].as_str().unwrap_or("form"), &params["requestedSchema"]) {
        ("form", Value::Null) => {
            Ok(Inquiry::form(message, json!({"type": "object", "properties": {}})))
        }
        ("form", schema @ Value::Object(_)) => Ok(Inquiry::form(message, schema.clone())),
        ("form", _) => Err("the form's schema is not an object".into()),
        ("url", _) => {
            Ok(Inquiry::url(message, params["url"].as_str().ok_or("the URL is missing")?))
        }
        (mode, _) => Err(format!("questions of the mode {mode:?} are not supported")),
    }
}

pub(crate) fn is_form(params: &Value) -> bool {
    params["mode"] != "url"
}

/// The result to send back. Only a form's has content.
pub(crate) fn response(reply: &Reply, is_form: bool) -> Value {
    match reply {
        Reply::Accepted(content) if is_form && content.is_object() => {
            json!({"action": "accept", "content": content})
        }
        Reply::Accepted(_) if is_form => json!({"action": "accept", "content": {}}),
        Reply::Accepted(_) => json!({"action": "accept"}),
        Reply::Declined => json!({"action": "decline"}),
        _ => json!({"action": "cancel"}),
    }
}
