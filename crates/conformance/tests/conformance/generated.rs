//! The files in `spec/` that are made from the code.

use std::fmt::Write;
use std::fs;

use countersign::protocol::{AgentCapabilities, Event, RunAgentInput};
use countersign_conformance::{Report, Rule, Scenario, Script};
use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, schema_for};
use serde_json::{Value, json};

use crate::spec_path;
use crate::unobservable::{self, Unobservable};

fn assert_current(name: &str, text: &str) {
    let path = spec_path(name);
    if std::env::var_os("COUNTERSIGN_UPDATE_SPEC").is_some() {
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, text).unwrap();
    }
    let kept = fs::read_to_string(path).unwrap_or_default().replace("\r\n", "\n");
    assert!(
        kept == text,
        "spec/{name} is out of date; run this test with COUNTERSIGN_UPDATE_SPEC=1"
    );
}

/// Sorted, since the order of keys depends on the features of `serde_json`.
fn pretty(mut value: Value) -> String {
    value.sort_all_objects();
    format!("{value:#}\n")
}

pub(crate) fn schema<T: JsonSchema>() -> Value {
    schema_for!(T).to_value()
}

pub(crate) fn report_schema() -> Value {
    SchemaSettings::default()
        .for_serialize()
        .into_generator()
        .into_root_schema_for::<Report>()
        .to_value()
}

#[test]
fn the_schemas_are_current() {
    for (name, schema) in [
        ("event", schema::<Event>()),
        ("run-input", schema::<RunAgentInput>()),
        ("capabilities", schema::<AgentCapabilities>()),
        ("scenario", schema::<Scenario>()),
        ("script", schema::<Script>()),
        ("report", report_schema()),
    ] {
        assert_current(&format!("schemas/{name}.json"), &pretty(schema));
    }
}

#[test]
fn the_rule_list_is_current() {
    let (rules, unseen) = (Vec::from_iter(Rule::all()), unobservable::ALL);
    assert_current("rules.json", &pretty(json!({ "rules": rules, "unobservable": unseen })));

    let mut page =
        "# Rules\n\nGenerated from the code. Each id links to its place in the specification, \
                    and\n[`countersign check`](../docs/conformance.md) applies them.\n"
            .to_owned();
    for group in rules.chunk_by(|one, next| one.subject == next.subject) {
        let head = "| Id | Level | Requirement | Fix |\n|---|---|---|---|";
        writeln!(page, "\n## Checked on {}\n\n{head}", group[0].subject).unwrap();
        for Rule { id, level, requirement, fix, spec, .. } in group {
            let root = if spec.starts_with("https://") { "" } else { "../" };
            writeln!(page, "| [`{id}`]({root}{spec}) | {level} | {requirement} | {fix} |").unwrap();
        }
    }
    page +=
        "\n## What cannot be observed\n\n| Duty of a producer | Why not | Page |\n|---|---|---|\n";
    for Unobservable { requirement, reason, spec } in unseen {
        let name = spec.split('#').next().unwrap().rsplit('/').next().unwrap();
        writeln!(page, "| {requirement} | {reason} | [{name}]({spec}) |").unwrap();
    }
    assert_current("rules.md", &page);
}
