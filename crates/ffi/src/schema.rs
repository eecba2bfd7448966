//! `spec/schemas/bindings.json` is the schema of this crate's types.

use schemars::generate::SchemaSettings;
use serde_json::{Value, json};

use crate::edit::Edit;
use crate::job::{Ending, Work};
use crate::model::Piece;
use crate::progress::ModelProgress;
use crate::setup::Setup;
use crate::tool::Inquiry;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../spec/schemas");
/// Those of `countersign-app` and of this crate.
const MORE_CODES: &str = "cannot-start credentials-needed invalid-mcp-file invalid-options mcp-server cancelled closed other";

/// Read from the source, as Rust cannot list an enum's variants.
fn error_codes() -> Vec<&'static str> {
    let source = include_str!("../../client/src/error.rs");
    let arms = source.lines().filter_map(|line| line.split_once(" => \"")?.1.strip_suffix("\","));
    arms.chain(MORE_CODES.split(' ')).collect()
}

fn read(name: &str) -> Value {
    serde_json::from_slice(&std::fs::read(format!("{FOLDER}/{name}")).unwrap()).unwrap()
}

fn schema() -> Value {
    let mut g = SchemaSettings::draft2020_12().for_deserialize().into_generator();
    let roots = [
        g.subschema_for::<Setup>(),
        g.subschema_for::<Work<'_>>(),
        g.subschema_for::<Ending>(),
        g.subschema_for::<Piece>(),
        g.subschema_for::<Inquiry>(),
        g.subschema_for::<Edit<'_>>(),
        g.subschema_for::<ModelProgress>(),
    ];
    let (mut own, views) = (g.take_definitions(true), read("views.json"));
    let shared = views["$defs"].as_object().unwrap();
    own.retain(|name, _| !shared.contains_key(name));
    let codes =
        json!({"description": "Why a request failed.", "type": "string", "enum": error_codes()});
    own.insert("ErrorCode".into(), codes);
    let document = json!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "What else crosses to Countersign's Kotlin and Swift packages",
        "anyOf": roots,
        "$defs": own,
    });
    let text = shared.keys().fold(document.to_string(), |text, name| {
        text.replace(&format!("\"#/$defs/{name}\""), &format!("\"views.json#/$defs/{name}\""))
    });
    serde_json::from_str(&text).unwrap()
}

#[test]
fn the_schemas_in_spec_are_those_of_the_types() {
    assert!(error_codes().contains(&"already-decided"));
    let mut schema = schema();
    if std::env::var_os("COUNTERSIGN_UPDATE_SPEC").is_some() {
        schema.sort_all_objects();
        std::fs::write(format!("{FOLDER}/bindings.json"), format!("{schema:#}\n")).unwrap();
    }
    let advice = "bindings.json is out of date; run with COUNTERSIGN_UPDATE_SPEC=1";
    assert!(read("bindings.json") == schema, "{advice}");
}
