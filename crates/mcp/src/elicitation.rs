//! A server's questions, and their answers, in MCP's JSON.

use countersign::{Inquiry, Reply};
use countersign_io::{Secrecy, Secrets};
use serde_json::{Value, json};

use crate::{numbers, schema};

pub(crate) const METHOD: &str = "elicitation/create";

/// Reads the parameters of a request.
pub(crate) fn inquiry(params: &Value, secrets: &Secrets) -> Result<Inquiry, String> {
    let message = params["message"].as_str().ok_or("the question has no message")?;
    let message = secrets.hide_in_data(message);
    match (params["mode"].as_str().unwrap_or("form"), &params["requestedSchema"]) {
        ("form", Value::Null) => {
            Ok(Inquiry::form(message, json!({"type": "object", "properties": {}})))
        }
        ("form", schema @ Value::Object(_)) => form(message, schema.clone(), secrets),
        ("form", _) => Err("the form's schema is not an object".into()),
        ("url", _) => match params["url"].as_str().ok_or("the URL is missing")? {
            // It would be stored and shown, and with the credential hidden it would not work.
            url if secrets.are_in(url, Secrecy::Credential) => {
                Err("the URL holds one of the server's credentials".into())
            }
            url => Ok(Inquiry::url(message, url)),
        },
        (mode, _) => Err(format!("questions of the mode {mode:?} are not supported")),
    }
}

/// A default is only a convenience, so it goes if it may be secret or would be rounded.
fn form(mut message: String, mut schema: Value, secrets: &Secrets) -> Result<Inquiry, String> {
    schema::drop_defaults(&mut schema, &|default| {
        if secrets.are_in(&numbers::to_json(default), Secrecy::Setting) {
            return Some("it holds a value from the MCP file, which may be secret".into());
        }
        numbers::is_in(default).then(|| format!("{} would be rounded", numbers::to_json(default)))
    });
    schema::change_prose(&mut schema, &|prose| secrets.hide_in_json(prose));
    if secrets.hide_in_json(&schema) != schema {
        return Err("a field's name or choices hold one of the server's credentials".into());
    }
    if let Some(rounding) = numbers::round(&mut schema) {
        message += &format!("\n[In this form, {rounding}.]");
    }
    Ok(Inquiry::form(message, schema))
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
