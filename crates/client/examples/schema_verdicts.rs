//! Prints the built-in validator's verdict on each case in some files of the official JSON Schema
//! test suite, one line of JSON each, so that another validator can be compared with it.
//!
//! `cargo run --example schema_verdicts -- tests/draft7/*.json`

use countersign::BoxError;
use countersign::validation::{Formats, compile};
use serde_json::{Value, json};

const DRAFTS: [(&str, &str); 5] = [
    ("draft4", "http://json-schema.org/draft-04/schema#"),
    ("draft6", "http://json-schema.org/draft-06/schema#"),
    ("draft7", "http://json-schema.org/draft-07/schema#"),
    ("draft2019-09", "https://json-schema.org/draft/2019-09/schema"),
    ("draft2020-12", "https://json-schema.org/draft/2020-12/schema"),
];

#[derive(serde::Deserialize)]
struct Group {
    description: String,
    schema: Value,
    tests: Vec<Value>,
}

fn main() -> Result<(), BoxError> {
    for file in std::env::args().skip(1) {
        let folders = Vec::from_iter(file.split(['/', '\\']));
        let draft = DRAFTS.iter().find(|(folder, _)| folders.contains(folder));
        let (_, draft) = draft.ok_or_else(|| format!("{file} is in no draft's folder"))?;
        let demands_formats = folders.contains(&"format");
        let formats = if demands_formats { Formats::Demanded } else { Formats::ByDraft };

        let groups: Vec<Group> = serde_json::from_slice(&std::fs::read(&file)?)?;
        for Group { description, mut schema, tests } in groups {
            if let Some(keywords) = schema.as_object_mut() {
                keywords.entry("$schema").or_insert((*draft).into());
            }
            let validator = compile(&schema, formats);
            for test in tests {
                let faults = validator.as_ref().ok().map(|it| it.faults(&test["data"], 1));
                // As text, since JavaScript would round some of the numbers.
                let case = json!({
                    "file": file, "group": description, "test": test["description"],
                    "schema": schema.to_string(), "value": test["data"].to_string(),
                    "demandsFormats": demands_formats, "isValid": test["valid"],
                    "accepted": faults.is_some_and(|it| it.is_ok_and(|it| it.is_empty())),
                });
                println!("{case}");
            }
        }
    }
    Ok(())
}
