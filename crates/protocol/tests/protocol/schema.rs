//! What we write, and what we accept without a word, against AG-UI's strict JSON Schema.

use countersign_protocol::{AgentCapabilities, Event, Message, RunAgentInput, Stages};
use fastrand::Rng;
use jsonschema::Validator;
use serde_json::{Value, json};

use crate::properties::{damaged, unverified};
use crate::random::every_event;
use crate::replay::{sse_frames, test_data};

fn validator(test: &str, definition: &str) -> Option<Validator> {
    let text = std::fs::read(test_data(test, "schema.derived.json")?).unwrap();
    let mut schema: Value = serde_json::from_slice(&text).unwrap();
    schema["$ref"] = format!("#/$defs/{definition}").into();
    Some(jsonschema::validator_for(&schema).unwrap())
}

#[test]
fn all_31_events_serialise_to_what_the_schema_allows() {
    let Some(schema) = validator("the schema check of events", "Event") else { return };
    let mut rng = Rng::with_seed(1);
    for source in (0..40).flat_map(|_| every_event(&mut rng)) {
        let written = json!(serde_json::from_value::<Event>(source.clone()).unwrap());
        assert_eq!(written, source);
        assert!(schema.is_valid(&written), "{written}");
    }
    for event in (0..100).flat_map(crate::writer::random_run) {
        assert!(schema.is_valid(&json!(event)), "{event:?}");
    }
}

#[test]
fn an_event_passes_without_a_word_exactly_when_the_schema_allows_it() {
    let Some(schema) = validator("the schema check of enforcement", "Event") else { return };
    let mut rng = Rng::with_seed(2);
    for _ in 0..100 {
        for event in every_event(&mut rng) {
            let event = damaged(&mut rng, event);
            let (read, warnings, code) =
                unverified(Stages::new(), sse_frames(std::slice::from_ref(&event)));
            assert!(read.iter().all(|read| schema.is_valid(&json!(read))), "{event}");
            // A null state in an echoed input is the one retired shape that earns no warning.
            if event.pointer("/input/state") != Some(&Value::Null) {
                assert_eq!(
                    warnings.is_empty() && code.is_none(),
                    schema.is_valid(&event),
                    "{event}"
                );
            }
        }
    }
}

#[test]
fn a_prepared_input_has_no_null_fields() {
    let Some(schema) = validator("the schema check of inputs", "RunAgentInput") else { return };
    let mut input = RunAgentInput::new("t", "r", [Message::user("u", "hi")]).state(Value::Null);
    assert_eq!(Stages::new().prepare(&mut input, None), []);
    assert!(schema.is_valid(&json!(input)));
}

#[test]
fn every_capability_in_the_schema_is_read_and_written_back() {
    fn example(shape: &Value, root: &Value) -> Value {
        if let Some(target) = shape["$ref"].as_str() {
            return example(root.pointer(&target[1..]).unwrap(), root);
        }
        match shape["type"].as_str() {
            Some("boolean") => json!(false),
            Some("string") => json!("text"),
            Some("array") => json!([example(&shape["items"], root)]),
            Some("object") => {
                let properties = shape["properties"].as_object().into_iter().flatten();
                properties.map(|(key, shape)| (key.as_str(), example(shape, root))).collect()
            }
            _ => json!(7),
        }
    }
    let Some(path) = test_data("the schema check of capabilities", "schema.derived.json") else {
        return;
    };
    let root: Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    let all = example(&root["$defs"]["AgentCapabilities"], &root);
    assert_eq!(all.as_object().unwrap().len(), 11);
    let (read, warnings) = AgentCapabilities::from_json(all.to_string().as_bytes()).unwrap();
    assert_eq!((json!(read), warnings), (all, vec![]));
}
