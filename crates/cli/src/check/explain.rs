//! The rules, on the command line.

use countersign_conformance::Rule;
use serde_json::json;
use similar::get_close_matches;

pub(super) fn rule(id: &str) -> Result<&'static Rule, String> {
    Rule::find(id).ok_or_else(|| {
        let ids = Vec::from_iter(Rule::all().map(|rule| rule.id));
        match get_close_matches(id, &ids, 1, 0.6).first() {
            Some(near) => format!("there is no such rule; did you mean {near}?"),
            None => "there is no such rule; `countersign check --rules` lists them".to_owned(),
        }
    })
}

/// One rule in full, or else a line for each.
pub(super) fn describe(rule: Option<&Rule>, as_json: bool) -> String {
    match (rule, as_json) {
        (Some(rule), true) => format!("{:#}\n", json!(rule)),
        (None, true) => format!("{:#}\n", json!(Vec::from_iter(Rule::all()))),
        (Some(Rule { id, level, subject, requirement, fix, spec, .. }), false) => {
            format!(
                "{id}: {level}, checked on {subject}\n\n{requirement}\n\nFix:  {fix}\nSpec: {spec}\n"
            )
        }
        (None, false) => {
            let line =
                |rule: &Rule| format!("{:<26} {:<8} {}\n", rule.id, rule.level, rule.requirement);
            Rule::all().map(line).collect()
        }
    }
}
