//! What the HTML report holds. `tests/checker/page` looks at it in a browser.

use countersign_conformance::{Exchange, Report, ReportFormat, Rule};
use serde_json::{Value, json};

use crate::twins::expand;
use crate::{check, ndjson};

fn attached(events: &[Value]) -> Report {
    let stream = [expand("START"), ndjson(events), expand("FINISH")].concat();
    let mut report = check(&stream);
    report.attach(Exchange::new("stream", None, stream.into_bytes()));
    report
}

fn data(report: &Report) -> Value {
    let page = report.render(ReportFormat::Html);
    let (_, rest) = page.split_once(r#"<script id="data" type="application/json">"#).unwrap();
    serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap()
}

#[test]
fn the_page_grows_in_proportion_to_the_stream() {
    let size = |count: usize| {
        let round = |n: usize| {
            let id = format!("r{n}");
            [
                json!({ "type": "TEXT_MESSAGE_CHUNK", "messageId": "m", "delta": "word " }),
                json!({ "type": "STATE_DELTA", "delta": [{ "op": "add", "path": format!("/{n}"), "value": n }] }),
                json!({ "type": "REASONING_MESSAGE_CHUNK", "messageId": id, "delta": "thought" }),
                json!({ "type": "TOOL_CALL_CHUNK", "toolCallId": "c", "toolCallName": "t", "delta": "12" }),
            ]
        };
        // A snapshot leaves the reasoning in place, which must not be written out again for each.
        let snapshots = vec![json!({ "type": "MESSAGES_SNAPSHOT", "messages": [] }); count];
        let events = Vec::from_iter((0..count).flat_map(round).chain(snapshots));
        data(&attached(&events)).to_string().len()
    };
    assert!(size(400) < size(100) * 9 / 2, "{} and {}", size(100), size(400));
}

#[test]
fn each_repeat_of_a_fault_is_on_its_own_event_unless_the_rule_is_allowed() {
    let mut report = attached(&vec![json!({ "type": "CUSTOM", "name": "bare", "value": 1 }); 30]);
    let noted = |report: &Report| {
        let rows = data(report)["tracks"][0]["rows"].as_array().unwrap().clone();
        rows.iter().filter(|row| row["notes"][0]["rule"] == "custom-unprefixed").count()
    };
    assert_eq!((report.findings.len(), noted(&report)), (1, 30));
    assert_eq!(data(&report)["links"], json!([[0, 1]]));
    report.allow(Rule::find("custom-unprefixed").unwrap());
    assert_eq!(noted(&report), 0);
}

#[test]
fn text_from_a_stream_cannot_leave_the_data() {
    let hostile = "</script><!--<script>\u{202e}\u{1b}";
    let report =
        attached(&[json!({ "type": "TEXT_MESSAGE_CHUNK", "messageId": "m", "delta": hostile })]);
    let page = report.render(ReportFormat::Html);
    assert!(!page.contains("<!--") && !page.contains(['\u{202e}', '\u{1b}']));
    assert_eq!(data(&report)["tracks"][0]["rows"][1]["changes"][1]["delta"], hostile);
}
