//! What a message passes before rmcp reads it. rmcp would parse one however far it expands, and
//! would drop one that it cannot parse and wait on for the answer.

use countersign::protocol::{Limit, Limits, replace_lone_surrogates};
use rmcp::model::{ErrorCode, ErrorData, RequestId};
use serde::Deserialize;
use serde_json::{Value, json};

use super::envelope::Envelope;
use super::verbatim;
use crate::numbers;

/// Parsed, a message may take this many times the limit on its bytes.
const GROWTH: usize = 12;
/// The code of an error that stands in for an answer which was not read.
const UNREAD: ErrorCode = ErrorCode(i32::MIN);
const TOO_DEEP: &str = "its answer is past the nesting limit of 127 levels, which cannot be raised";
/// Stands in for a request that was not read, so that the server hears "not supported".
const UNREAD_METHOD: &str = "a request that the client cannot read";

#[derive(Clone)]
pub(super) struct Sanitizer(Limits);

impl Sanitizer {
    pub(super) fn new(limits: &Limits) -> Self {
        let most_memory = limits.get(Limit::McpResult).saturating_mul(GROWTH);
        Self(limits.clone().with(Limit::Expansion, most_memory))
    }

    pub(super) fn most_bytes(&self) -> usize {
        // rmcp panics at a limit of 0.
        self.0.get(Limit::McpResult).max(1)
    }

    /// The message as rmcp can carry it, or what stands in for it.
    pub(super) fn sanitize(&self, message: &[u8]) -> String {
        // A server may have cut its text in the middle of a character.
        let text = String::from_utf8_lossy(message);
        let message = replace_lone_surrogates(text.trim_start_matches('\u{FEFF}').as_bytes());
        let problem = if message.len() > self.most_bytes() || !self.0.admits_json(&message) {
            too_large(&self.0)
        } else {
            match prepare(&String::from_utf8_lossy(&message)) {
                Ok(message) => return message,
                Err(problem) => problem,
            }
        };
        stand_in(&message, &problem).unwrap_or_default()
    }

    /// What stands in for an answer that is too long to be held.
    pub(super) fn overflow(&self, id: &RequestId) -> String {
        unread(json!(id), &too_large(&self.0))
    }
}

/// Whether the server did answer, with something other than this error.
pub(crate) fn is_unread(error: &ErrorData) -> bool {
    error.code == UNREAD
}

pub(super) fn too_large(limits: &Limits) -> String {
    limits.explain(Limit::McpResult, "its answer, or the memory that it takes once parsed,")
}

/// The error for a call that is given up before its answer.
pub(crate) fn unread_error(problem: &'static str) -> ErrorData {
    ErrorData::new(UNREAD, problem, None)
}

fn prepare(text: &str) -> Result<String, String> {
    let mut message = match serde_json::from_str::<Value>(&numbers::mark(text)) {
        Ok(Value::Array(mut batch)) if batch.len() == 1 && batch[0].is_object() => batch.remove(0),
        Ok(message) => message,
        Err(error) if error.to_string().starts_with("recursion limit") => {
            return Err(TOO_DEEP.into());
        }
        Err(error) => return Err(format!("its answer cannot be read: {error}")),
    };
    let Some(members) = message.as_object_mut().filter(|members| members.contains_key("id")) else {
        return Ok(text.to_owned());
    };
    if members.contains_key("result") && members.contains_key("error") {
        // Some libraries write both, with `null` for the one that does not apply.
        members
            .retain(|key, value| !matches!(key.as_str(), "result" | "error") || !value.is_null());
    }
    let parts = ["method", "result", "error"].map(|key| members.get(key));
    let is_sound = match parts {
        [Some(method), None, None] => method.is_string(),
        [None, Some(_), None] => true,
        [None, None, Some(error)] => ErrorData::deserialize(error).is_ok(),
        _ => false,
    };
    if !is_sound || message["jsonrpc"] != "2.0" {
        return Err("its answer is not JSON-RPC 2.0".into());
    }
    verbatim::protect(&mut message);
    Ok(message.to_string())
}

/// There is none for a notification, or for what is not a message.
fn stand_in(message: &[u8], problem: &str) -> Option<String> {
    let Envelope { id, has_version, has_method, has_answer } = Envelope::of(message);
    let id = id.filter(|_| has_version || has_answer)?;
    Some(match has_method {
        true => json!({"jsonrpc": "2.0", "id": id, "method": UNREAD_METHOD}).to_string(),
        false => unread(id, problem),
    })
}

/// The error that stands in for the answer to this request.
pub(super) fn unread(id: Value, problem: &str) -> String {
    json!({"jsonrpc": "2.0", "id": id, "error": {"code": UNREAD.0, "message": problem}}).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn passed(message: impl AsRef<[u8]>) -> Value {
        let sanitizer = Sanitizer::new(&Limits::new().with(Limit::McpResult, 5000));
        serde_json::from_str(&sanitizer.sanitize(message.as_ref())).unwrap_or_default()
    }

    fn nested(levels: usize) -> String {
        "[".repeat(levels) + &"]".repeat(levels)
    }

    #[test]
    fn only_broken_characters_are_replaced() {
        let message = [br#""\ud83d\ude00 \\ud83d \ude00\ud83d\ud83d\ude00 \ud83d"#, &b"\xFF\""[..]];
        assert_eq!(passed(message.concat()), "😀 \\ud83d \u{FFFD}\u{FFFD}😀 \u{FFFD}\u{FFFD}");
    }

    #[test]
    fn a_byte_order_mark_is_dropped() {
        assert_eq!(passed("\u{FEFF}[1]"), json!([1]));
    }

    #[test]
    fn an_answer_that_is_not_read_becomes_an_error_with_its_id() {
        for (result, id, problem) in [
            (nested(127), json!(7), "nesting limit"),
            (nested(2000), json!("7"), "mcp-result limit"),
            (format!("{:?}", "x".repeat(5000)), json!(7), "mcp-result limit"),
            ("1, \"error\": 2".into(), json!(7), "not JSON-RPC"),
        ] {
            let error = passed(format!(r#"{{"result":{result},"jsonrpc":"2.0","id":{id}}}"#));
            let data: ErrorData = serde_json::from_value(error["error"].clone()).unwrap();
            assert!(error["id"] == id && is_unread(&data), "{error}");
            assert!(data.message.contains(problem), "{error}");
        }
        let deepest = format!(r#"{{"id":7,"jsonrpc":"2.0","result":{}}}"#, nested(126));
        assert_eq!(passed(&deepest).to_string(), deepest);
    }

    #[test]
    fn a_malformed_answer_ends_its_call_at_once() {
        for answer in [
            r#"{"jsonrpc": "2.0", "id": 7}"#,
            r#"{"id": 7, "result": {}}"#,
            r#"{"jsonrpc": "2.0", "id": 7, "error": "No"}"#,
            r#"{"jsonrpc": "2.0", "id": 7, "result": {"n": NaN}}"#,
            r#"{"jsonrpc": "2.0", "id": 7, "result": {"content": "cut"#,
        ] {
            let error = passed(answer);
            assert!(error["id"] == 7 && error["error"]["code"] == UNREAD.0, "{answer}: {error}");
        }
    }

    #[test]
    fn a_slip_with_one_meaning_is_fixed() {
        let sound = json!({"jsonrpc": "2.0", "id": 7, "result": {}});
        assert_eq!(passed(r#"{"jsonrpc": "2.0", "id": 7, "result": {}, "error": null}"#), sound);
        assert_eq!(passed(json!([sound]).to_string()), sound);
        assert_eq!(passed(r#"{"level": "info", "id": 7}"#), Value::Null);
    }

    #[test]
    fn nothing_else_that_is_not_read_is_taken_for_an_answer() {
        let with = |start: &str| passed(format!(r#"{{{start},"params":{}}}"#, nested(200)));
        let request = with(r#""jsonrpc":"2.0","id":7,"method":"elicitation/create""#);
        assert_eq!(request, json!({"jsonrpc": "2.0", "id": 7, "method": UNREAD_METHOD}));
        assert_eq!(with(r#""jsonrpc":"2.0","method":"notifications/message""#), Value::Null);
        assert_eq!(with(r#""level":"info","id":7"#), Value::Null);
    }
}
