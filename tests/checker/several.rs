//! `countersign check` on several files, and on folders.

use crate::program::{Folder, Ran};

const START: &str = "{\"type\":\"RUN_STARTED\",\"threadId\":\"t\",\"runId\":\"r\"}\n";
const FINISH: &str = "{\"type\":\"RUN_FINISHED\",\"threadId\":\"t\",\"runId\":\"r\"}\n";

fn folder() -> Folder {
    let whole = [START, FINISH].concat();
    Folder::with(&[
        ("good/a.ndjson", &whole),
        ("good/README.md", "Our recordings"),
        ("good/.hidden.sse", START),
        ("bad/cut.ndjson", START),
        ("bad/deep/b.1.ndjson", &whole),
        ("bad/deep/b.1.request.json", r#"{"threadId":"t","runId":"other","messages":[]}"#),
        ("bad/lost.request.json", "{}"),
        ("page.sse", "<html>"),
    ])
}

fn cases(ran: &Ran) -> Vec<String> {
    let cases = ran.json()["cases"].as_array().unwrap().clone();
    cases.iter().map(|it| format!("{} {}", it["name"], it["outcome"]).replace('"', "")).collect()
}

#[test]
fn each_file_of_a_folder_is_a_case_and_is_judged_with_the_request_beside_it() {
    let words = ["check", "good", "bad", "good/a.ndjson", "--json", "--allow", "missing-version"];
    let ran = folder().run(&words);
    let expected = [
        "good/README.md not-judged",
        "good/a.ndjson passed",
        "bad/cut.ndjson failed",
        "bad/deep/b.1.ndjson failed",
        "bad/lost.request.json not-judged",
    ];
    assert_eq!(cases(&ran), expected);
    assert_eq!((ran.code, ran.rules().join(" ")), (1, "truncated run-not-echoed".into()));
}

#[test]
fn a_recording_that_cannot_be_checked_stops_no_other_and_is_no_pass() {
    let folder = folder();
    let ran = folder.run(&["check", "page.sse", "absent", "good/a.ndjson", "--json"]);
    assert_eq!(cases(&ran), ["page.sse not-judged", "absent not-judged", "good/a.ndjson passed"]);
    assert_eq!(ran.code, 2);
    assert_eq!(folder.run(&["check", "good"]).code, 0);
    assert_eq!(folder.run(&["check", "good", "--require-all"]).code, 1);
}

#[test]
fn sarif_points_into_each_file() {
    let ran = folder().run(&["check", "bad", "--format", "sarif", "--allow", "missing-version"]);
    let place = &ran.json()["runs"][0]["results"][0]["locations"][0]["physicalLocation"];
    assert_eq!(place["artifactLocation"]["uri"], "bad/cut.ndjson");
    assert_eq!(place["region"]["startLine"], 1);
}

#[test]
fn a_report_in_the_folder_is_not_taken_for_a_recording() {
    let folder = folder();
    for _ in 0..2 {
        assert_eq!(
            folder.run(&["check", "good", "--json", "--output", "good/report.json"]).code,
            0
        );
    }
}

#[test]
fn a_baseline_is_stale_only_within_what_was_checked() {
    let gone = r#"[{"case": "bad/gone.sse", "rule": "truncated"}]"#;
    let folder = Folder::with(&[("bad/a.ndjson", START), ("bad/b.ndjson", START), ("k", gone)]);
    let check = |words: &[&str]| folder.run(&[&["check", "--baseline", "k"], words].concat());
    for target in ["bad", "./bad/", "."] {
        assert!(check(&[target]).out.contains("in bad/gone.sse, truncated is no longer found"));
    }
    assert_eq!(check(&["bad", "--update-baseline"]).code, 0);
    let whole = folder.read("k");
    assert_eq!(check(&["bad/a.ndjson"]).code, 0);
    assert_eq!(check(&["./bad/a.ndjson", "--update-baseline"]).code, 0);
    assert_eq!(folder.read("k"), whole);
}
