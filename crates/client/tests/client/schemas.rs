//! The schemas in `spec/` are those of the types, and what crosses a pipe fits them.

use countersign::*;
use jsonschema::Validator;
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{Schema, SchemaGenerator};
use serde_json::{Value, json};

fn generator(settings: SchemaSettings) -> SchemaGenerator {
    settings.with_transform(RecursiveTransform(without_nulls)).into_generator()
}

/// What is absent is left out, and never written as null.
fn without_nulls(schema: &mut Schema) {
    let required = schema.get("required").cloned().unwrap_or(json!([]));
    let Some(Value::Object(properties)) = schema.get_mut("properties") else { return };
    for (name, property) in properties {
        if required.as_array().unwrap().contains(&json!(name)) {
            continue;
        }
        if property["type"][1] == "null" {
            property["type"] = property["type"][0].clone();
        } else if property["anyOf"][1] == json!({"type": "null"}) {
            let members = property.as_object_mut().unwrap();
            let only = members.remove("anyOf").unwrap()[0].take();
            members.extend(only.as_object().unwrap().clone());
        }
    }
}

fn document(title: &str, roots: &[Schema], mut generator: SchemaGenerator) -> Value {
    json!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": title,
        "anyOf": roots,
        "$defs": generator.take_definitions(true),
    })
}

fn views() -> Value {
    let mut g = generator(SchemaSettings::draft2020_12().for_serialize());
    let roots = [
        g.subschema_for::<Snapshot>(),
        g.subschema_for::<Numbered>(),
        g.subschema_for::<ThreadsUpdate>(),
        g.subschema_for::<Answer>(),
        g.subschema_for::<ErrorInfo>(),
    ];
    // AG-UI's own interrupt has the name of ours.
    let text = document("Countersign's views", &roots, g).to_string();
    serde_json::from_str(&text.replace("Interrupt2", "AgentInterrupt")).unwrap()
}

fn commands() -> Value {
    let mut g = generator(SchemaSettings::draft2020_12().for_deserialize());
    let roots = [g.subschema_for::<Command>(), g.subschema_for::<ThreadsCommand>()];
    document("Countersign's commands", &roots, g)
}

/// Checks a value against the definition of that name.
pub(crate) fn validator(name: &str) -> Validator {
    let mut schema = if name.ends_with("Command") { commands() } else { views() };
    schema["anyOf"] = json!([{ "$ref": format!("#/$defs/{name}") }]);
    jsonschema::validator_for(&schema).unwrap()
}

#[test]
fn the_schemas_in_spec_are_those_of_the_types() {
    for (name, mut schema) in [("views", views()), ("commands", commands())] {
        let path = format!("{}/../../spec/schemas/{name}.json", env!("CARGO_MANIFEST_DIR"));
        if std::env::var_os("COUNTERSIGN_UPDATE_SPEC").is_some() {
            schema.sort_all_objects();
            std::fs::write(&path, format!("{schema:#}\n")).unwrap();
        }
        let written: Value = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
        assert!(written == schema, "{path} is out of date; run with COUNTERSIGN_UPDATE_SPEC=1");
    }
}

#[test]
fn a_command_is_read_as_its_schema_says() {
    let submit = |decision| json!({"type": "submit", "id": "q", "decision": decision});
    let exact = Scope::everywhere().exact_arguments();
    let valid = [
        (json!({"type": "approve"}), Decision::approve()),
        (json!({"type": "approve", "always": {}}), Decision::approve().always(Scope::thread())),
        (
            json!({"type": "edit", "arguments": {"n": 1}, "always": {"everywhere": true, "exactArguments": true}}),
            Decision::edit(json!({"n": 1})).always(exact),
        ),
        (json!({"type": "edit-json", "text": "{}"}), Decision::edit_json("{}")),
        (json!({"type": "deny"}), Decision::deny("")),
        (json!({"type": "cancel"}), Decision::cancel()),
        (json!({"type": "answer", "value": null}), Decision::answer(Value::Null)),
        (json!({"type": "fail", "message": "no"}), Decision::fail("no")),
    ];
    let schema = validator("Command");
    for (written, decision) in valid {
        let (written, command) = (submit(written), Command::Submit { id: "q".into(), decision });
        assert!(schema.is_valid(&written) && schema.is_valid(&json!(command)), "{written}");
        assert_eq!(Command::from_json(&written.to_string()).as_ref(), Ok(&command));
        assert_eq!(Command::from_json(&json!(command).to_string()), Ok(command));
    }

    let invalid = [
        submit(json!({"type": "approve", "arguments": {"n": 1}})),
        submit(json!({"type": "approve", "always": {"exact": true}})),
        submit(json!({"type": "approve", "always": true})),
        submit(json!({"type": "approve", "always": []})),
        submit(json!({"type": "edit"})),
        submit(json!({"type": 0})),
        submit(json!({"type": "approve", "always": null})),
        json!({"type": 2}),
        submit(json!({"approved": true})),
        submit(json!(["approve"])),
        json!({"type": "stop", "thread": "t"}),
        json!(["stop"]),
    ];
    for written in invalid {
        assert!(!schema.is_valid(&written), "{written}");
        let refusal = Command::from_json(&written.to_string()).expect_err(&written.to_string());
        assert_eq!(refusal.code(), "invalid-command");
        // An application may use serde alone, as an IPC framework does.
        let nested = json!({"type": "thread", "thread": "t", "command": written}).to_string();
        assert!(serde_json::from_str::<ThreadsCommand>(&nested).is_err(), "{nested}");
    }
}

#[test]
fn a_command_that_would_change_as_it_is_read_is_refused() {
    for arguments in [r#"{"n": 1, "n": 900}"#, r#"{"n": 18446744073709551617}"#] {
        let text = format!(
            r#"{{"type": "submit", "id": "q", "decision": {{"type": "edit", "arguments": {arguments}}}}}"#
        );
        assert_eq!(Command::from_json(&text).unwrap_err().code(), "invalid-command");
    }
}

#[test]
fn an_error_crosses_as_its_code_and_its_message() {
    let expected = json!({"code": "busy", "message": Error::Busy.to_string()});
    assert_eq!(json!(Error::Busy), expected);
    assert!(validator("ErrorInfo").is_valid(&expected));
}
