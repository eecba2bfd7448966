//! The rules, on the command line.

use countersign_conformance::Rule;
use serde_json::json;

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
