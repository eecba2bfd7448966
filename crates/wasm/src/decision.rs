//! A decision, as JavaScript writes it.

use countersign::{Decision, Error, Scope};
use serde_json::Value;

use crate::json;

/// `text` is the edit or the answer as JSON, or the reason in words.
pub(crate) fn read(choice: &str, text: String) -> Result<Decision, Error> {
    Ok(match choice {
        "approve" => Decision::approve(),
        "edit" => Decision::edit_json(exact(text)?),
        "answer" => Decision::answer_json(exact(text)?),
        "deny" => Decision::deny(text),
        "fail" => Decision::fail(text),
        _ => Decision::cancel(),
    })
}

pub(crate) fn scope(reach: &str, exact_arguments: bool) -> Result<Scope, Error> {
    let scope = match reach {
        "thread" => Scope::thread(),
        "everywhere" => Scope::everywhere(),
        _ => return Err(Error::InvalidDecision("`always` is 'thread' or 'everywhere'".into())),
    };
    Ok(if exact_arguments { scope.exact_arguments() } else { scope })
}

/// Text that is no JSON passes, since the client has better words for that.
fn exact(text: String) -> Result<String, Error> {
    if let Ok(value) = json::read::<Value>(&text) {
        json::check_numbers(&value).map_err(Error::InvalidDecision)?;
    }
    Ok(text)
}
