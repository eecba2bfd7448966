//! A policy as objects, with the keys of a policy file. Whatever is not understood is an error.

use countersign::protocol::Object;
use countersign::{Matcher, Policy, Rule};
use serde::Deserialize;
use serde_json::Value;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a rule")]
struct WrittenRule {
    tool: String,
    decision: String,
    reason: Option<String>,
    #[serde(default)]
    when: Object,
}

pub(crate) fn read(rules: Vec<Value>) -> Result<Policy, String> {
    let rules = (1..).zip(rules).map(|(number, written): (u32, _)| {
        rule(written).map_err(|problem| format!("rule {number}: {problem}"))
    });
    Policy::new(rules.collect::<Result<Vec<_>, _>>()?).map_err(|error| error.to_string())
}

fn rule(written: Value) -> Result<Rule, String> {
    let WrittenRule { tool, decision, reason, when } =
        serde_json::from_value(written).map_err(|error| error.to_string())?;
    let mut rule = match decision.as_str() {
        "allow" => Rule::allow(tool),
        "ask" => Rule::ask(tool),
        "deny" => Rule::deny(tool),
        other => return Err(format!("the decision is {other:?}; use allow, ask or deny")),
    };
    if let Some(reason) = reason {
        rule = rule.reason(reason);
    }
    for (argument, matchers) in when {
        let fault = |problem: String| format!("when.{argument}: {problem}");
        let Some(matchers) = matchers.as_object().filter(|all| !all.is_empty()) else {
            let names = Matcher::NAMES;
            return Err(fault(format!("write an object such as {{ equals: 1 }}, with {names}")));
        };
        for (name, value) in matchers {
            rule = rule.when(&argument, Matcher::named(name, value.clone()).map_err(fault)?);
        }
    }
    Ok(rule)
}
