//! Slips with one meaning are warnings.

use countersign_protocol::{Event, Format, Frame, HiddenCharacter, Pipeline};
use serde_json::{Value, json};

use crate::replay::{Replay, decode, finished, run, started, text, with};

fn asking(interrupts: Value) -> Replay {
    let outcome = json!({"type": "interrupt", "interrupts": interrupts});
    Replay::of(&[started(), with(finished(), "outcome", outcome)])
}

#[test]
fn an_empty_optional_id_is_absent() {
    let scout = json!({"type": "SUBAGENT_STARTED", "subagentRunId": "s", "name": "n"});
    let parents = ["parentSubagentRunId", "parentToolCallId", "parentMessageId"];
    let padded = parents.into_iter().fold(scout.clone(), |event, key| with(event, key, json!("")));
    let replay = Replay::of(&[with(started(), "parentRunId", json!("")), padded]);
    assert_eq!(json!(replay.events), json!([started(), scout]));
    assert_eq!(replay.warning_codes(), ["empty-id"; 4]);

    let replay = Replay::in_run(&[with(text("m", "Hi"), "subagentRunId", json!(""))]);
    assert_eq!(replay.messages(), json!([{"id": "m", "role": "assistant", "content": "Hi"}]));
    let replay = asking(json!([{"id": "q", "reason": "r", "toolCallId": ""}]));
    assert_eq!(
        json!(replay.events)[1]["outcome"]["interrupts"],
        json!([{"id": "q", "reason": "r"}])
    );
}

#[test]
fn a_chunk_with_an_empty_id_goes_on_with_the_open_one() {
    let call = |id, name, delta| json!({"type": "TOOL_CALL_CHUNK", "toolCallId": id, "toolCallName": name, "delta": delta});
    let replay =
        Replay::in_run(&[text("m", "a"), text("", "b"), call("c", "f", "{"), call("", "", "}")]);
    assert_eq!(replay.ids(), ["m", "c"]);
    assert_eq!(replay.messages()[0]["content"], "ab");
    assert_eq!(replay.messages()[1]["toolCalls"][0]["function"]["arguments"], "{}");
}

#[test]
fn an_interrupt_listed_twice_is_one_and_two_with_one_id_are_refused() {
    let question = |reason| json!({"id": "q", "reason": reason});
    let replay = asking(json!([question("a"), question("a")]));
    assert_eq!(json!(replay.events)[1]["outcome"]["interrupts"], json!([question("a")]));
    assert_eq!(replay.warning_codes(), ["reused-id"]);
    assert_eq!(asking(json!([question("a"), question("b")])).code(), Some("reused-id"));
}

#[test]
fn a_bad_byte_or_an_endless_number_is_mended() {
    let state = b"{\"type\":\"STATE_SNAPSHOT\",\"snapshot\":[\"\xe9 1e999\",-1e999,2]}";
    let frames = [started().to_string().into(), state.to_vec()].map(Frame::Json);
    let replay = Replay::default().feed(Pipeline::new(), frames.into());
    assert_eq!(*replay.conversation.state(), json!(["\u{fffd} 1e999", null, 2]));
    assert_eq!(replay.warning_codes(), ["rounded-number", "not-utf8"]);
}

#[test]
fn the_type_of_an_encrypted_value_stays_with_it_in_every_format() {
    let sealed = json!({"encryptedValue": "x", "encryptedValueType": "acme.a"});
    let seal = |record: Value| {
        sealed
            .as_object()
            .unwrap()
            .iter()
            .fold(record, |it, (key, value)| with(it, key, value.clone()))
    };
    let value_for = |id| json!({"type": "REASONING_ENCRYPTED_VALUE", "subtype": "message", "entityId": id, "encryptedValue": "y"});
    let call =
        seal(json!({"id": "c", "type": "function", "function": {"name": "f", "arguments": ""}}));
    let holder = seal(json!({"id": "a", "role": "assistant", "toolCalls": [call]}));
    let thought = |id| json!({"id": id, "role": "reasoning", "content": ""});
    let messages = json!([holder, thought("new"), seal(thought("old"))]);
    let snapshot = json!({"type": "MESSAGES_SNAPSHOT", "messages": messages});
    for format in [Format::Sse, Format::Protobuf] {
        let mut bytes = Vec::new();
        for event in run(&[snapshot.clone(), seal(value_for("new")), value_for("old")]) {
            format.encode(&serde_json::from_value::<Event>(event).unwrap(), &mut bytes);
        }
        let replay = Replay::default().feed(Pipeline::new(), decode(format, &[&bytes]).0);
        let untyped = with(thought("old"), "encryptedValue", json!("y"));
        assert_eq!(replay.messages(), json!([holder, seal(thought("new")), untyped]));
        assert_eq!(replay.warnings, []);
    }
}

#[test]
fn only_a_hidden_character_that_does_harm_is_blamed() {
    let blame = |text| {
        let hidden = HiddenCharacter::to_blame(text, |text| serde_json::from_str::<Value>(text));
        hidden.map(|it| format!("{}: {it}", it.line))
    };
    let advice = "2: column 5 has a zero-width space (U+200B), which cannot be seen; delete it";
    assert_eq!(blame("[\"\u{a0}\",\n\"é\",\u{200b}1,\u{feff}2]").as_deref(), Some(advice));
    assert_eq!(blame("[\"\u{a0}\",\n\"é\",\u{200b}1,\n,]").as_deref(), Some(advice));
    assert_eq!(blame("[\"\u{200b}\",,]"), None);
}
