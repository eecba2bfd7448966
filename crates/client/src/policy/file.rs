//! A policy as TOML. Whatever is not understood is an error.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::Deserialize;
use serde_json::{Number, Value};
use toml::Spanned;

use super::rule::Condition;
use super::{Matcher, Permission, PolicyError, Rule};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(default)]
    rule: Vec<Spanned<WrittenRule>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[rule]] table")]
struct WrittenRule {
    tool: String,
    decision: Permission,
    reason: Option<String>,
    #[serde(default)]
    when: BTreeMap<Spanned<String>, toml::Value>,
}

pub(super) fn parse(text: &str) -> Result<Vec<Rule>, PolicyError> {
    let text = text.trim_start_matches('\u{feff}');
    let breaks = Vec::from_iter(text.match_indices('\n').map(|(at, _)| at));
    let line_of = |span: Range<usize>| breaks.partition_point(|at| *at < span.start) + 1;
    let file: File = toml::from_str(text).map_err(|error| PolicyError {
        line: error.span().map(line_of),
        problem: match error.message().trim() {
            "invalid type: map, expected a sequence" => "write [[rule]], with two brackets".into(),
            message => message.replace("unknown field", "unknown key").replace('\n', "; "),
        },
    })?;

    let rules = file.rule.into_iter().map(|written| {
        let line = Some(line_of(written.span()));
        let WrittenRule { tool, decision, reason, when } = written.into_inner();
        let mut rule = Rule { reason, line, ..Rule::new(decision, tool) };
        for (argument, written) in when {
            let (line, argument) = (Some(line_of(argument.span())), argument.into_inner());
            let fault =
                |problem| PolicyError { line, problem: format!("when.{argument}: {problem}") };
            let conditions = matchers(written).map_err(fault)?.into_iter();
            rule.conditions.extend(conditions.map(|matcher| Condition {
                argument: argument.clone(),
                matcher,
                line,
            }));
        }
        Ok(rule)
    });
    rules.collect()
}

fn matchers(written: toml::Value) -> Result<Vec<Matcher>, String> {
    let table = match written {
        toml::Value::Table(table) if !table.is_empty() => table,
        _ => {
            return Err(format!("write a table such as {{ equals = 1 }}, with {}", Matcher::NAMES));
        }
    };
    table.into_iter().map(|(name, value)| Matcher::named(&name, json(value)?)).collect()
}

fn json(value: toml::Value) -> Result<Value, String> {
    Ok(match value {
        toml::Value::String(text) => text.into(),
        toml::Value::Integer(number) => number.into(),
        toml::Value::Float(number) => Number::from_f64(number).ok_or("use a finite number")?.into(),
        toml::Value::Boolean(truth) => truth.into(),
        toml::Value::Datetime(_) => return Err("put a date in quotes, as arguments have it".into()),
        toml::Value::Array(items) => items.into_iter().map(json).collect::<Result<_, _>>()?,
        toml::Value::Table(table) => {
            let members = table.into_iter().map(|(key, value)| Ok((key, json(value)?)));
            Value::Object(members.collect::<Result<_, String>>()?)
        }
    })
}
