//! Reading a command that JavaScript wrote.

use countersign::protocol::Content;
use countersign::{Command, Error};
use serde_json::Value;

use crate::json;

/// Also refuses a key that would be dropped, and a number that JavaScript could not show exactly.
pub(crate) fn read(text: &str) -> Result<Command, Error> {
    let written: Value = json::read(text).map_err(Error::InvalidInput)?;
    if let Some(content) = written.get("content") {
        json::strict_items::<_, Content>(content)
            .map_err(|error| Error::InvalidInput(error.to_string()))?;
    }
    json::check_numbers(&written["state"]).map_err(Error::InvalidInput)?;
    // An edit or an answer that is not JSON passes, since the client has better words for that.
    for submission in written["decisions"].as_array().into_iter().flatten().chain([&written]) {
        if let Some(Ok(typed)) = submission["decision"]["text"].as_str().map(json::read) {
            json::check_numbers(&typed).map_err(Error::InvalidDecision)?;
        }
    }
    Command::from_json(text).map_err(|error| match error {
        Error::InvalidCommand(problem) => Error::InvalidInput(problem),
        other => other,
    })
}
