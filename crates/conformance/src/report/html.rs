//! A report as one page that needs nothing else. Its script draws it from data, and writes no
//! markup, so that text from a stream stays text.

mod fold;
mod spans;
mod tracks;

use std::collections::BTreeSet;

use countersign::protocol::is_hidden;
use serde::Serialize;

use super::case;
use crate::{Report, Rule};
use tracks::Tracks;

const PAGE: &str = include_str!("html/page/page.html");
const STYLE: &str = include_str!("html/page/page.css");
/// Each comes after those that it imports.
const MODULES: [&str; 8] = [
    include_str!("html/page/dom.js"),
    include_str!("html/page/json.js"),
    include_str!("html/page/fold.js"),
    include_str!("html/page/overview.js"),
    include_str!("html/page/timeline.js"),
    include_str!("html/page/thread.js"),
    include_str!("html/page/track.js"),
    include_str!("html/page/main.js"),
];

/// `html/page/data.d.ts` describes it for the script.
#[derive(Serialize)]
struct Data<'a> {
    report: &'a Report,
    tally: String,
    rules: Vec<&'static Rule>,
    #[serde(flatten)]
    tracks: Tracks,
}

pub(super) fn render(report: &Report) -> String {
    let is_broken = |rule: &&Rule| report.findings.iter().any(|finding| finding.rule == rule.id);
    let data = Data {
        report,
        tally: case::tally(&report.cases),
        rules: Rule::all().filter(is_broken).collect(),
        tracks: Tracks::of(report),
    };
    let data = serde_json::to_string(&data).expect("every key is a string");
    // JSON has the control characters as escapes, so they are not found in its text.
    let hidden = BTreeSet::from_iter(data.chars().chain('\0'..' ').filter(|c| is_hidden(*c)));
    let hidden = Vec::from_iter(hidden.into_iter().map(u32::from));
    // Without `<`, nothing in the data can end its element.
    let data = countersign::safe_json(&data).replace('<', "\\u003c");

    let lines = MODULES.iter().flat_map(|module| module.lines());
    let script = Vec::from_iter(lines.filter(|line| !line.starts_with("import "))).join("\n");
    let assets = format!(
        "<style>\n{STYLE}</style>\n\
         <script id=\"hidden\" type=\"application/json\">{hidden:?}</script>\n\
         <script id=\"data\" type=\"application/json\">{data}</script>\n\
         <script type=\"module\">\n{script}\n</script>"
    );
    PAGE.replacen("<!-- assets -->", &assets, 1)
}
