//! A policy as it is written, in TOML or JSON. Whatever is not understood is an error.

use std::collections::BTreeMap;
use std::ops::Range;

use countersign_protocol::compact;
use serde::Deserialize;
use serde_json::{Number, Value};
use toml::Spanned;

use super::rule::RuleCondition;
use super::{Matcher, Permission, PolicyError, Rule};

const MATCHERS: &str = "equals, one_of, glob, under, command, min or max";
/// What pasting from a page or a document leaves in a name. Joiners and variation selectors are not
/// among them, as emoji and some scripts need those.
const STRAYS: &str = "\u{a0}\u{ad}\u{200b}\u{200e}\u{200f}\u{202a}\u{202b}\u{202c}\u{202d}\u{202e}\u{2060}\u{2066}\u{2067}\u{2068}\u{2069}\u{feff}";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(default)]
    rule: Vec<Spanned<WrittenRule<Spanned<String>, toml::Value>>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[rule]] table")]
struct WrittenRule<Argument: Ord, Matchers> {
    tool: String,
    decision: Permission,
    reason: Option<String>,
    #[serde(default = "BTreeMap::new")]
    when: BTreeMap<Argument, Matchers>,
}

pub(super) fn from_toml(text: &str) -> Result<Vec<Rule>, PolicyError> {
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
        let read = |argument: Spanned<String>, matchers| {
            (Some(line_of(argument.span())), argument.into_inner(), json(matchers))
        };
        written.into_inner().into_rule(line, read)
    });
    rules.collect()
}

/// Such a character would make a deny or ask rule miss what it seems to name. One that is meant
/// can be written as an escape.
pub(super) fn refuse_strays(file: &str) -> Result<(), PolicyError> {
    if !file.contains(|c| STRAYS.contains(c)) {
        return Ok(());
    }
    from_toml(file)?.iter().try_for_each(|rule| refuse_strays_in(rule, file))
}

fn refuse_strays_in(rule: &Rule, file: &str) -> Result<(), PolicyError> {
    let conditions = rule.conditions.iter();
    let written = conditions
        .map(|it| (it.line, format!("{}{}", it.argument, it.matcher.clone().written().1)));
    let mut written = written.chain([(rule.line, rule.tool.clone())]);
    let stray = written.find_map(|(line, text)| {
        Some((line, text.chars().find(|c| STRAYS.contains(*c) && file.contains(*c))?))
    });
    let Some((line, stray)) = stray.filter(|_| rule.permission != Permission::Allow) else {
        return Ok(());
    };
    let code = u32::from(stray);
    let problem = format!(
        "the rule has U+{code:04X}, which cannot be seen, so it would not match what it seems to; delete that, or if it is meant, write \\u{code:04X} between double quotes"
    );
    Err(PolicyError { line, problem })
}

pub(super) fn from_json(rules: &[Value]) -> Result<Vec<Rule>, PolicyError> {
    let rule = |written: &Value| {
        let written = compact::from_value::<WrittenRule<_, _>>(written.clone())
            .map_err(|error| error.to_string())?;
        let read = |argument, matchers| (None, argument, Ok(matchers));
        written.into_rule(None, read).map_err(|error| error.problem)
    };
    let rules = (1..).zip(rules).map(|(number, written): (usize, _)| {
        let fault = |problem: String| format!("rule {number}: {problem}");
        rule(written).map_err(|problem| PolicyError { line: None, problem: fault(problem) })
    });
    rules.collect()
}

impl<Argument: Ord, Matchers> WrittenRule<Argument, Matchers> {
    /// `read` gives a condition's line, its argument and its matchers.
    fn into_rule(
        self,
        line: Option<usize>,
        read: impl Fn(Argument, Matchers) -> (Option<usize>, String, Result<Value, String>),
    ) -> Result<Rule, PolicyError> {
        let mut rule = Rule { reason: self.reason, line, ..Rule::new(self.decision, self.tool) };
        for (argument, written) in self.when {
            let (line, argument, written) = read(argument, written);
            let fault =
                |problem| PolicyError { line, problem: format!("when.{argument}: {problem}") };
            for matcher in written.and_then(matchers).map_err(fault)? {
                rule.conditions.push(RuleCondition { argument: argument.clone(), matcher, line });
            }
        }
        Ok(rule)
    }
}

pub(super) fn matchers(written: Value) -> Result<Vec<Matcher>, String> {
    match written {
        Value::Object(table) if !table.is_empty() => table.into_iter().map(matcher).collect(),
        _ => Err(format!("write a table such as {{ equals = 1 }}, with {MATCHERS}")),
    }
}

fn matcher((key, value): (String, Value)) -> Result<Matcher, String> {
    match (key.as_str(), value) {
        ("equals", value) => Ok(Matcher::equals(value)),
        ("one_of", Value::Array(values)) => Ok(Matcher::one_of(values)),
        ("glob", Value::String(pattern)) => Ok(Matcher::glob(pattern)),
        ("under", Value::String(folder)) => Ok(Matcher::under(folder)),
        ("command", Value::String(words)) => Ok(Matcher::command(words)),
        ("min", number) => Ok(Matcher::min(number)),
        ("max", number) => Ok(Matcher::max(number)),
        ("one_of", _) => Err("`one_of` takes an array".to_owned()),
        ("glob" | "under" | "command", _) => Err(format!("`{key}` takes a string")),
        _ => Err(format!(
            "unknown key `{key}`; use {MATCHERS}, and for a nested argument a pointer such as \
             when.\"/card/n\""
        )),
    }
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
