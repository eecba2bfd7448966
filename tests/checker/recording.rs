//! `countersign check FILE`.

use crate::program::Folder;

const START: &str = "{\"type\":\"RUN_STARTED\",\"threadId\":\"t\",\"runId\":\"r\"}\n";
const FINISH: &str = "{\"type\":\"RUN_FINISHED\",\"threadId\":\"t\",\"runId\":\"r\"}\n";

fn folder() -> Folder {
    let input = "\u{feff}{\"threadId\":\"t\",\"runId\":\"other\",\"messages\":[]}";
    let whole = [START, FINISH].concat();
    Folder::with(&[("whole", &whole), ("cut", START), ("input", input), ("page", "<html>")])
}

#[test]
fn the_exit_status_follows_the_errors() {
    let folder = folder();
    for (arguments, code) in [
        ("whole", 0),
        ("whole --deny missing-version", 1),
        ("whole --deny warnings", 1),
        ("whole --deny warnings --allow missing-version", 0),
        ("whole --input input", 1),
        ("cut", 1),
        ("cut --allow truncated,missing-version", 0),
    ] {
        let ran = folder.run(&Vec::from_iter(["check"].into_iter().chain(arguments.split(' '))));
        assert_eq!((ran.code, ran.err.as_str()), (code, ""), "{arguments}: {ran:?}");
    }
}

#[test]
fn what_cannot_be_checked_exits_with_2_and_says_why() {
    let folder = folder();
    for (arguments, words) in [
        ("absent", "cannot check absent"),
        (".", "no case could be judged"),
        ("whole cut --input input", "--input is for one recording"),
        ("whole http://127.0.0.1:1", "give only its URL"),
        ("page", "begins \"<html>\""),
        ("whole --limit frame=10", "frame limit of 10 bytes; raise it with --limit frame=N"),
        ("whole --input page", "cannot read page"),
        ("whole --prompt Hi", "need a URL"),
        ("whole --allow left-opne", "did you mean left-open?"),
        ("whole --output absent/report", "cannot write absent/report"),
    ] {
        let ran = folder.run(&Vec::from_iter(["check"].into_iter().chain(arguments.split(' '))));
        assert!(ran.code == 2 && ran.err.contains(words), "{arguments}: {ran:?}");
    }
    assert_eq!(
        folder.run(&["check", "absent", "--json"]).json()["error"]["code"],
        "could-not-check"
    );
}

#[test]
fn standard_input_is_checked_and_reported_as_json() {
    let ran = folder().pipe(&["check", "-", "--json"], START);
    assert_eq!(ran.rules(), ["missing-version", "truncated"]);
    assert_eq!(ran.json()["findings"][0]["pointer"], "/protocolVersion");
}

#[test]
fn a_report_for_ci_goes_to_a_file_and_the_text_is_still_shown() {
    let folder = folder();
    for (format, mark) in
        [("junit", "<failure type=\"truncated\""), ("sarif", "\"ruleId\": \"truncated\"")]
    {
        let ran = folder.run(&["check", "cut", "--format", format, "--output", "report"]);
        assert!(ran.code == 1 && ran.out.contains("error[truncated]"), "{ran:?}");
        assert!(folder.read("report").contains(mark));
    }
}

#[test]
fn a_rule_is_explained() {
    let folder = folder();
    let ran = folder.run(&["check", "--explain", "left-open"]);
    assert!(
        ran.out.starts_with("left-open: error") && ran.out.contains("events/lifecycle"),
        "{ran:?}"
    );
    let listed = folder.run(&["check", "--rules", "--json"]).json();
    assert_eq!(listed.as_array().unwrap().len(), countersign_conformance::Rule::all().count());
}

#[test]
fn findings_past_their_limit_are_counted_and_the_report_says_how_to_see_them() {
    let unknown = String::from_iter((0..150).map(|n| format!("{{\"type\":\"NEW_{n}\"}}\n")));
    let folder = Folder::with(&[("many", &[START, &unknown, FINISH].concat())]);
    let findings = |more: &[&str]| {
        let ran = folder
            .run(&[&["check", "many", "--json", "--allow", "missing-version"], more].concat());
        let all = ran.json()["findings"].as_array().unwrap().clone();
        let last = all.last().unwrap();
        let advises = last["message"].as_str().unwrap().contains("--limit findings=N");
        (all.len(), last["repeats"].as_u64().unwrap(), advises)
    };
    assert_eq!(findings(&[]), (100, 50, true));
    assert_eq!(findings(&["--limit", "findings=150"]), (150, 0, false));
}
