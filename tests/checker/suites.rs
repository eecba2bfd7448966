//! `countersign test`, with real processes and sockets.

use serde_json::Value;

use crate::program::{Folder, Ran};
use crate::skip::skip;

const OURS: &str = concat!("'", env!("CARGO_BIN_EXE_countersign"), "' driver");
const HELLO: &str = r#"echo '{"protocol":1,"features":[]}'"#;
const IDLE: &str = r#"while read -r _; do echo '{"status":"idle"}'; done"#;
const TWO_CASES: &str = "sse/comments,sse/no-space";

fn test(folder: &Folder, client: &str, options: &[&str]) -> Ran {
    folder.run(&[&["test", "--client", client, "--timeout", "120"], options].concat())
}

fn outcomes(ran: &Ran) -> Vec<Value> {
    ran.json()["cases"].as_array().unwrap().iter().map(|case| case["outcome"].clone()).collect()
}

#[test]
fn our_client_passes_every_suite_and_the_official_fixtures() {
    let Ok(data) = std::env::var("COUNTERSIGN_TEST_DATA") else {
        return skip("public test data", "COUNTERSIGN_TEST_DATA is not set");
    };
    let fixtures = format!("{data}/agui/conformance");
    let options = ["--fixtures", &fixtures, "--require-all", "--deny", "warnings", "--settle", "1"];
    let ran = test(&Folder::with(&[]), OURS, &options);
    assert!(ran.code == 0 && ran.out.contains("official: 72 passed\n"), "{}{}", ran.out, ran.err);
}

#[test]
fn a_driver_that_does_not_start_is_explained() {
    let folder = Folder::with(&[]);
    for (client, words) in [
        ("no-such-driver", "no-such-driver: No such file"),
        ("sh -c 'exit 3'", "it ended (exit status: 3)"),
        ("echo {}", "its first line is not like"),
        (r#"echo '{"protocol":2,"features":[]}'"#, "speaks protocol 2"),
        ("", "--client is empty"),
    ] {
        let ran = test(&folder, client, &[]);
        assert!(ran.code == 2 && ran.err.contains(words), "{ran:?}");
    }
}

#[test]
fn a_driver_that_dies_fails_that_case_alone() {
    let once = format!("[ -e died ] && exec {OURS}; touch died; echo A banner; {HELLO}; exit 7");
    let folder = Folder::with(&[("driver.sh", &once)]);
    let ran = test(&folder, "sh driver.sh", &["--only", TWO_CASES, "--json"]);
    assert_eq!((ran.code, outcomes(&ran)), (1, vec!["failed".into(), "passed".into()]), "{ran:?}");
    assert!(ran.rules() == ["client-died"] && ran.out.contains("exit status: 7"), "{ran:?}");
}

/// The child holds our standard error open, so the run would not end while it lived.
#[test]
fn a_driver_that_hangs_is_ended_with_its_children() {
    let folder = Folder::with(&[("driver.sh", &format!("sleep 9999 & {HELLO}; wait"))]);
    let ran = folder.run(&[
        "test",
        "--client",
        "sh driver.sh",
        "--only",
        "sse/comments",
        "--timeout",
        "2",
        "--json",
    ]);
    assert_eq!((ran.code, ran.rules()), (1, vec!["client-hung".to_owned()]), "{ran:?}");
}

/// As above, the run would not end while the driver or its child lived.
#[cfg(unix)]
#[test]
fn a_signal_ends_a_busy_driver_with_its_children() {
    for signal in ["INT", "TERM", "HUP", "QUIT"] {
        let driver = format!("sleep 9999 & {HELLO}; read -r _; kill -s {signal} $PPID; wait");
        let ran = test(&Folder::with(&[("driver.sh", &driver)]), "sh driver.sh", &[]);
        assert!(ran.code == 2 && ran.err.contains("interrupted"), "{ran:?}");
    }
}

#[test]
fn a_run_in_which_nothing_was_judged_fails_and_leaves_the_baseline() {
    let known = r#"[{"case": "approvals/deny", "rule": "tool-not-allowed"}]"#;
    let folder = Folder::with(&[("driver.sh", &format!("{HELLO}; {IDLE}")), ("known.json", known)]);
    let options = ["--only", "approvals", "--baseline", "known.json", "--update-baseline"];
    let ran = test(&folder, "sh driver.sh", &options);
    assert!(ran.code == 2 && ran.err.contains("no case could be judged"), "{ran:?}");
    assert_eq!(folder.read("known.json"), known);
}

#[test]
fn a_baseline_passes_known_failures_until_they_are_mended() {
    let folder = Folder::with(&[("driver.sh", &format!("{HELLO}; {IDLE}"))]);
    let run = |client, only, more: &[&str]| {
        test(&folder, client, &[&["--only", only, "--baseline", "known.json"], more].concat())
    };
    assert_eq!(run("sh driver.sh", TWO_CASES, &[]).code, 2);
    assert_eq!(run("sh driver.sh", TWO_CASES, &["--update-baseline"]).code, 0);
    let entry =
        r#"{"case":"sse/comments","rule":"step-unexpected","place":"step 1 /requests","seen":0}"#;
    assert!(folder.read("known.json").contains(entry));
    assert_eq!(run("sh driver.sh", "sse/comments", &[]).code, 0);
    assert_eq!(run("sh driver.sh", "sse/charset", &[]).code, 1);
    let mended = run(OURS, "sse/comments", &["--json"]);
    assert!(mended.code == 1 && mended.rules() == ["baseline-stale"; 2], "{mended:?}");
}

#[test]
fn check_takes_a_baseline_too() {
    let start = r#"{"type":"RUN_STARTED","threadId":"t","runId":"r","protocolVersion":"1.0"}"#;
    let whole = format!("{start}\n{}", r#"{"type":"RUN_FINISHED","threadId":"t","runId":"r"}"#);
    let folder = Folder::with(&[]);
    let check = |stream: &str, more: &[&str]| {
        folder.pipe(&[&["check", "-", "--json", "--baseline", "known.json"], more].concat(), stream)
    };
    assert_eq!(check(start, &["--update-baseline"]).code, 0);
    assert_eq!(check(start, &[]).code, 0);
    assert_eq!(check(&format!("{start}\n{start}"), &[]).code, 1);
    let mended = check(&whole, &[]);
    assert!(mended.code == 1 && mended.rules() == ["baseline-stale"], "{mended:?}");
}

#[test]
fn a_wrong_selection_says_what_to_do() {
    let folder = Folder::with(&[("manifest.json", "{}")]);
    for (options, words) in [
        (["--only", "ss"], "--list"),
        (["--only", "official"], "--fixtures"),
        (["--fixtures", "."], "manifest.json is no fixture"),
        (["--fixtures", "nowhere"], "cannot read the folder nowhere"),
    ] {
        let ran = test(&folder, OURS, &options);
        assert!(ran.code == 2 && ran.err.contains(words), "{ran:?}");
    }
}
