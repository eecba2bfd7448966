//! `countersign check FILE`.

use std::fs;

use countersign_io::text::Encoding;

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

#[test]
fn a_recording_that_was_saved_on_windows_is_read_or_explained() {
    let folder = folder();
    let check = |bytes: &[u8]| {
        fs::write(folder.path("saved"), bytes).unwrap();
        folder.run(&["check", "saved"])
    };
    let ndjson = [START, FINISH].concat().replace('\n', "\r\n");
    for encoding in [Encoding::Utf8, Encoding::Utf16Le, Encoding::Utf16Be] {
        assert_eq!(check(&encoding.encode(&ndjson)).code, 0);
    }
    let unmarked = check(&Encoding::Utf16Le.encode(&ndjson)[2..]);
    assert!(unmarked.code == 2 && unmarked.err.contains("UTF-16; save it as"), "{unmarked:?}");
    let sse = check(format!("data: {START}\ndata: {FINISH}\n").replace('\n', "\r\n").as_bytes());
    assert!(sse.code == 1 && sse.out.contains("If Git or a shell changed"), "{sse:?}");
}

#[test]
fn no_output_overwrites_what_the_command_reads() {
    let script = r#"{"runs": [{"events": []}]}"#;
    let files = [
        ("all/a.ndjson", START),
        ("all/a.request.json", "{}"),
        ("input", "{}"),
        ("known", "[]"),
        ("script", script),
    ];
    let folder = Folder::with(&files);
    fs::hard_link(folder.path("all/a.ndjson"), folder.path("link")).unwrap();
    for arguments in [
        "check all/a.ndjson --output ./all/../all/a.ndjson",
        "check all/a.ndjson --output link",
        "check all/a.ndjson --output all/a.request.json",
        "check all/a.ndjson --input input --output input",
        "check all --output all/a.ndjson",
        "check all --baseline known --output known",
        "check all --baseline new --update-baseline --output ./new",
        "check known --baseline known --update-baseline",
        "serve --script script --output script --listen 127.0.0.1:0 --timeout 1",
        "test --client script --output script",
        "test --client none --baseline known --output known",
    ] {
        let ran = folder.run(&Vec::from_iter(arguments.split(' ')));
        assert!(ran.code == 2 && ran.err.contains("would overwrite"), "{arguments}: {ran:?}");
    }
    assert!(files.iter().all(|(name, text)| folder.read(name) == *text));
}
