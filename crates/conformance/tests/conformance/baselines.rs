//! Known failures.

use countersign_conformance::{Baseline, Report};

use crate::twins::expand;
use crate::{check, rules};

const ORPHAN: &str = r#"{"type":"TEXT_MESSAGE_END","messageId":"m"}"#;
const STRAY: &str = r#"{"type":"CUSTOM","name":"a.b","value":1,"stray":1}"#;
const SOUND: &str = r#"{"type":"CUSTOM","name":"a.b","value":1}"#;

fn report(cases: &[(&str, &[&str])]) -> Report {
    let mut report = Report::of_cases("all");
    for (name, events) in cases {
        report.add_case(name, check(expand(&format!("START\n{}\nFINISH", events.join("\n")))));
    }
    report
}

fn baseline_of(report: &Report) -> Baseline {
    let mut baseline = Baseline::default();
    baseline.update(report, |_| false);
    Baseline::from_json(&baseline.to_json()).unwrap()
}

#[test]
fn only_the_same_errors_in_the_same_places_pass() {
    let baseline = baseline_of(&report(&[("a", &[STRAY, STRAY])]));
    let failing = |cases: &[(&str, &[&str])]| {
        let mut report = report(cases);
        baseline.apply(&mut report, |_| false);
        report.findings.retain(|finding| !finding.known);
        assert_eq!(report.errors, report.findings.len());
        rules(&report)
    };
    assert_eq!(failing(&[("a", &[STRAY, STRAY])]), [""; 0]);
    assert_eq!(failing(&[("./a", &[STRAY, STRAY])]), [""; 0]);
    assert_eq!(failing(&[("a", &[STRAY, STRAY, ORPHAN])]), ["not-open"]);
    assert_eq!(failing(&[("a", &[STRAY, STRAY, STRAY])]), ["unknown-property"]);
    assert_eq!(failing(&[("a", &[STRAY])]), ["baseline-stale"]);
    assert_eq!(failing(&[("a", &[SOUND])]), ["baseline-stale"]);
    assert_eq!(failing(&[("a", &[SOUND, STRAY, STRAY])]), ["unknown-property", "baseline-stale"]);
    assert_eq!(failing(&[("b", &[STRAY, STRAY])]), ["unknown-property", "baseline-stale"]);
}

#[test]
fn an_update_keeps_notes_and_the_cases_that_were_left_out() {
    let old = baseline_of(&report(&[("a", &[ORPHAN]), ("b", &[ORPHAN]), ("c", &[ORPHAN])]));
    let mut baseline =
        Baseline::from_json(&old.to_json().replace('}', r#","note":"why"}"#)).unwrap();
    let mut report = report(&[("a", &[ORPHAN, STRAY]), ("b", &[SOUND])]);
    baseline.update(&report, |case| case == "c");
    let expected = r#"[
  {"case":"a","rule":"not-open","place":"stream event 2 /messageId","note":"why"},
  {"case":"a","rule":"unknown-property","place":"stream event 3 /stray"},
  {"case":"c","rule":"not-open","place":"stream event 2 /messageId","note":"why"}
]
"#;
    assert_eq!(baseline.to_json(), expected);
    baseline.apply(&mut report, |case| case == "c");
    assert_eq!((report.errors, report.known), (0, 2));
}

#[test]
fn a_case_that_was_not_judged_keeps_its_entries_and_they_are_not_stale() {
    let old = baseline_of(&report(&[("a", &[ORPHAN])]));
    let (mut baseline, mut report) = (old.clone(), report(&[("b", &[SOUND])]));
    report.add_unjudged("a", "it cannot be read");
    baseline.update(&report, |_| false);
    baseline.apply(&mut report, |_| false);
    assert_eq!((baseline, report.errors), (old, 0));
}
