//! The words that any exchange may have. Masking one would ruin the exchange, and so show what was
//! masked.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use countersign::protocol::{Event, Format, RunAgentInput};
use schemars::schema_for;
use serde_json::Value;

/// Those of JSON, JSON Patch, JSON Schema and SSE.
const BORROWED: &str = "null true false undefined remove replace move copy test path from value \
    object array string number integer boolean properties required items enum const data event retry";

pub(super) static WORDS: LazyLock<String> = LazyLock::new(|| {
    let media_types = [Format::Sse, Format::Ndjson, Format::Protobuf].map(Format::media_type);
    let schemas = [schema_for!(Event), schema_for!(RunAgentInput)];
    let mut words = BTreeSet::from_iter(media_types.into_iter().chain([BORROWED]));
    schemas.iter().for_each(|schema| collect(schema.as_value(), &mut words));
    Vec::from_iter(words).join(" ")
});

/// The names of fields, and the values that are fixed.
fn collect<'a>(schema: &'a Value, words: &mut BTreeSet<&'a str>) {
    let fields = schema["properties"].as_object().into_iter().flat_map(|all| all.keys());
    words.extend(fields.map(String::as_str));
    let fixed = schema["enum"].as_array().into_iter().flatten().chain([&schema["const"]]);
    words.extend(fixed.filter_map(Value::as_str));
    let members = schema.as_object().into_iter().flat_map(|all| all.values());
    members.chain(schema.as_array().into_iter().flatten()).for_each(|part| collect(part, words));
}
