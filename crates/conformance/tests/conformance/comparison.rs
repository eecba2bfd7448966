//! The table in `docs/figures.md` that compares us with `ag-ui-validate`.

use countersign_conformance::{Level, Rule};
use serde_json::json;

use crate::{check, fixtures, mutations, ndjson, peers, spec_path, twins};

#[test]
fn the_comparison_in_the_docs_is_current() {
    let Some(fixtures) = fixtures::fixtures() else { return };
    let mutants = Vec::from_iter((0..100).flat_map(mutations::mutants));
    let Some(rejected) = mutations::rejected(&mutants) else { return };

    let official = |keep: fn(&fixtures::Fixture) -> bool| {
        Vec::from_iter(fixtures.iter().filter(|it| keep(it)).map(|it| ndjson(&it.events)))
    };
    // The other tool takes neither a request nor saved headers.
    let mut cases = twins::cases();
    cases.retain(|case| case.input.is_none() && !case.faulty.starts_with("HTTP/"));
    cases.retain(|case| Rule::find(case.rule).unwrap().level == Level::Error);
    let sets = [
        ("Official fixtures that a client must reject", official(|it| it.is_rejected)),
        (
            "Mutants that `@ag-ui/client` rejects",
            mutants.iter().zip(rejected).filter(|(_, is)| *is).map(|(it, _)| ndjson(it)).collect(),
        ),
        ("Our own stream for each MUST", cases.iter().map(|case| case.faulty.clone()).collect()),
        (
            "Valid: conformant official fixtures",
            official(|it| !it.is_rejected && it.tolerated.is_none()),
        ),
        (
            "Valid: the streams that were mutated",
            (0..100).map(|seed| ndjson(&mutations::valid(seed))).collect(),
        ),
        (
            "Valid: the twins of our own streams",
            cases.iter().map(|case| case.twin.clone()).collect(),
        ),
    ];

    let mut table = String::new();
    for (name, streams) in sets {
        let Some(theirs) =
            peers::python("validate", &Vec::from_iter(streams.iter().map(|it| json!(it))))
        else {
            return;
        };
        let ours = streams.iter().filter(|stream| check(stream).errors > 0).count();
        let errors = theirs.iter().filter(|summary| summary["errors"] != 0).count();
        let any = theirs
            .iter()
            .filter(|summary| summary["errors"] != 0 || summary["warnings"] != 0)
            .count();
        table += &format!("| {name} | {} | {ours} | {errors} | {any} |\n", streams.len());
    }
    println!("{table}");
    let page = std::fs::read_to_string(spec_path("../docs/figures.md")).unwrap_or_default();
    assert!(
        table.lines().all(|row| page.contains(row)),
        "docs/figures.md should have the rows above"
    );
}
