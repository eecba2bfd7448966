//! Reading inputs, message lists and capabilities.

use countersign_protocol::{AgentCapabilities, Message, RunAgentInput, Violation};
use serde_json::{Value, json};

use crate::replay::with;

fn read(key: &str, value: Value) -> Result<Vec<&'static str>, Violation> {
    let input = with(json!({"threadId": "t", "runId": "r", "messages": []}), key, value);
    let (_, warnings) = RunAgentInput::from_json(input.to_string().as_bytes())?;
    Ok(warnings.iter().map(|warning| warning.code()).collect())
}

#[test]
fn an_input_loses_unknown_and_retired_material_but_not_malformed() {
    assert_eq!(read("later", json!(1)).unwrap(), ["unknown-property"]);
    assert_eq!(read("forwardedProps", Value::Null).unwrap(), ["retired-shape"]);
    assert_eq!(read("state", Value::Null), Ok(vec![]));
    let error = read("tools", json!([{"name": "f"}])).unwrap_err();
    assert_eq!(error.to_string(), "the run input: /tools/0/description is missing; add it");
    assert_eq!(RunAgentInput::from_json(b"{").unwrap_err().code(), "not-json");
}

#[test]
fn only_a_later_major_version_is_refused() {
    let declare = |version| read("protocolVersion", json!(version));
    assert_eq!([declare("1.0"), declare("0.9")], [Ok(vec![]), Ok(vec![])]);
    assert_eq!(declare("1.10").unwrap(), ["newer-version"]);
    assert_eq!(declare("next").unwrap(), ["unreadable-version"]);
    assert_eq!(declare("2.0").unwrap_err().code(), "unsupported-version");
}

#[test]
fn binary_parts_become_media_parts_unless_already_there() {
    let sound =
        json!({"type": "audio", "source": {"type": "url", "value": "u", "mimeType": "audio/wav"}});
    let list = json!([{"id": "u", "role": "user", "content": [
        {"type": "binary", "mimeType": "text/csv", "data": "AA", "url": "u", "filename": "a.csv"},
        {"type": "binary", "mimeType": "audio/wav", "url": "u"},
        {"type": "binary", "mimeType": "image/png", "id": "only-an-id"},
        sound,
    ]}]);
    let (messages, _) = Message::list_from_json(list.to_string().as_bytes()).unwrap();
    let source = json!({"type": "data", "value": "AA", "mimeType": "text/csv"});
    let document = json!({"type": "document", "source": source, "metadata": {"filename": "a.csv"}});
    assert_eq!(json!(messages)[0]["content"], json!([document, sound]));
}

#[test]
fn capabilities_keep_what_is_open_and_tell_absent_from_false() {
    let declared = br#"{"tools": {"supported": false}, "teleport": {}, "custom": {"x": null}}"#;
    let (read, warnings) = AgentCapabilities::from_json(declared).unwrap();
    assert_eq!(json!(read), json!({"tools": {"supported": false}, "custom": {"x": null}}));
    assert_eq!((read.tools.unwrap().parallel_calls, warnings.len()), (None, 1));
    let error = AgentCapabilities::from_json(br#"{"tools": {"supported": "yes"}}"#).unwrap_err();
    assert_eq!(error.pointer(), Some("/tools/supported"));
}
