//! What a grant asks of a call's arguments.

mod suggest;

use std::collections::BTreeMap;
use std::fmt;

use countersign_protocol::Object;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::matcher::{Reading, Test};
use super::path::Path;
use super::{Matcher, written};
use crate::{Tool, is_hidden, safe_json};

/// Arguments that say what is written at a path, or how much of it is read.
const CONTENT: &[&str] = &[
    "content",
    "contents",
    "text",
    "filetext",
    "edits",
    "oldstring",
    "newstring",
    "oldstr",
    "newstr",
    "oldtext",
    "newtext",
    "replaceall",
    "head",
    "tail",
    "offset",
    "limit",
    "startline",
    "endline",
    "viewrange",
];

/// Arguments that describe a command, and are no part of it.
const REMARKS: &[&str] = &["description", "explanation", "timeout", "timeoutms"];

/// The calls that a [`Grant`](crate::Grant) covers: for each argument, the [`Matcher`]s of an allow
/// rule, or `"any"`. A call with an argument that it does not name is not covered.
///
/// When the grant is given, each other argument of that call is added with the value that it has,
/// so a second path or a `cwd` cannot vary. Only a file's content and a command's description
/// or timeout, known by names such as `content`, are added as `"any"`.
///
/// ```
/// use countersign::{Condition, Decision, Matcher, Scope};
///
/// let notes = Condition::new().when("path", Matcher::under("notes"));
/// assert_eq!(serde_json::json!(notes).to_string(), r#"{"path":{"under":"notes"}}"#);
/// let decision = Decision::approve().always(Scope::thread().only(notes));
/// ```
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(
    description = "The calls that a grant covers. Each argument has the matchers of an allow \
    rule, such as `{\"under\": \"notes\"}`, or `\"any\"`. A call with another argument is not covered."
)]
#[must_use]
pub struct Condition(BTreeMap<String, ArgumentCondition>);

/// Matchers are kept as written, so one from a later version covers nothing and spoils no record.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "matchers such as {\"under\": \"notes\"}, or \"any\"")]
#[schemars(description = "Matchers that must all hold, or `\"any\"` for any value or none.")]
enum ArgumentCondition {
    Matchers(Object),
    Any(Any),
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(inline)]
enum Any {
    Any,
}

impl Condition {
    /// One that names no argument yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// The argument must match. [`Matcher::under`] also takes a list of paths, which must all match.
    /// This replaces an earlier matcher of the same kind on that argument.
    pub fn when(mut self, argument: impl Into<String>, matcher: Matcher) -> Self {
        let argument = argument.into();
        let mut matchers = match self.0.remove(&argument) {
            Some(ArgumentCondition::Matchers(earlier)) => earlier,
            _ => Object::new(),
        };
        let (key, value) = matcher.written();
        matchers.insert(key.into(), value);
        self.0.insert(argument, ArgumentCondition::Matchers(matchers));
        self
    }

    /// The argument may have any value, or be left out.
    pub fn any(mut self, argument: impl Into<String>) -> Self {
        self.0.insert(argument.into(), ArgumentCondition::Any(Any::Any));
        self
    }

    /// Names every argument of the call that it is given with.
    pub(crate) fn completed(mut self, tool: &Tool, arguments: &Value) -> Self {
        let given = || arguments.as_object().into_iter().flatten();
        let listed = tool.schema()["properties"].as_object().into_iter().flatten();
        let free = match (self.uses("command"), self.uses("under")) {
            (true, _) => REMARKS,
            (_, true) => CONTENT,
            _ => &[],
        };
        for (name, _) in listed.chain(given()) {
            if free.contains(&&*plain_name(name)) && !self.0.contains_key(name) {
                self = self.any(name);
            }
        }
        for (name, value) in given() {
            if !self.0.contains_key(name) {
                self = self.when(name, Matcher::equals(value.clone()));
            }
        }
        self
    }

    /// The error says why it does not cover these arguments.
    pub(crate) fn check(&self, arguments: &Value) -> Result<(), String> {
        let given = arguments.as_object().ok_or("there are no arguments")?;
        if let Some(stray) = given.keys().find(|name| !self.0.contains_key(*name)) {
            return Err(format!("it does not name {}", quoted(stray)));
        }
        for (name, table) in self.tables() {
            let fault = |why: String| format!("{} {why}", quoted(name));
            let unusable = |why| fault(format!("has a matcher that cannot be used: {why}"));
            for matcher in written::matchers(table.clone().into()).map_err(unusable)? {
                let test = Test::new(&matcher, Reading::Narrow).map_err(unusable)?;
                match given.get(name).ok_or("is missing").and_then(|value| judge(&test, value)) {
                    Ok(true) => {}
                    Ok(false) => return Err(safe_json(&fault(format!("is not {matcher}")))),
                    Err(why) => return Err(fault(why.into())),
                }
            }
        }
        Ok(())
    }

    /// Like [`check`](Self::check), with what only the tool knows of its arguments.
    pub(crate) fn covers(&self, tool: &Tool, arguments: &Value) -> bool {
        let stays_inside = |(name, table): (&String, &Object)| {
            let (folder, given) = (table.get("under").and_then(Value::as_str), &arguments[name]);
            let paths = given.as_array().into_iter().flatten().chain([given]);
            let mut paths = paths.filter_map(Value::as_str);
            folder.is_none_or(|folder| !paths.any(|path| tool.leaves_folder(folder, path)))
        };
        self.check(arguments).is_ok()
            && !tool.is_sensitive(arguments)
            && self.tables().all(stays_inside)
    }

    fn uses(&self, key: &str) -> bool {
        self.tables().any(|(_, table)| table.contains_key(key))
    }

    fn tables(&self) -> impl Iterator<Item = (&String, &Object)> {
        self.0.iter().filter_map(|(name, condition)| match condition {
            ArgumentCondition::Matchers(table) => Some((name, table)),
            ArgumentCondition::Any(_) => None,
        })
    }
}

/// One line with no hidden characters, such as `path is under "notes", with any content`.
impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut tables = Vec::from_iter(self.tables());
        tables.sort_by_key(|(_, table)| table.contains_key("equals"));
        let clauses = tables.into_iter().map(|(name, table)| {
            let words = match written::matchers(table.clone().into()) {
                Ok(matchers) => {
                    Vec::from_iter(matchers.iter().map(Matcher::to_string)).join(" and ")
                }
                Err(_) => Value::from(table.clone()).to_string(),
            };
            format!("{} is {words}", quoted(name))
        });
        let mut text = Vec::from_iter(clauses).join(" and ");
        if text.is_empty() {
            text += "there is no other argument";
        }
        let free = self.0.iter().filter(|(_, it)| matches!(it, ArgumentCondition::Any(_)));
        let free = Vec::from_iter(free.map(|(name, _)| quoted(name)));
        if !free.is_empty() {
            text = format!("{text}, with any {}", free.join(", "));
        }
        f.write_str(&safe_json(&text))
    }
}

/// Stricter about a path than a rule is, since whoever answers a card has not studied the tool.
fn judge(test: &Test, value: &Value) -> Result<bool, &'static str> {
    let is_doubtful = |c| is_hidden(c) || "$`;&|<>%{*?".contains(c) || c == '\\' && !cfg!(windows);
    let Test::Under(folder, _) = test else { return test.judge(value) };
    let is_hidden_there = |path: Path| {
        let mut below = path.names().iter().skip(folder.names().len());
        path.is_under(folder) == Ok(true) && below.any(|name| name.starts_with('.'))
    };
    let one_path = |path: &Value| match path.as_str() {
        Some(text) if text.contains(is_doubtful) => Err("has a character that a tool may expand"),
        Some(text) if Path::new(text, Reading::Narrow).is_some_and(is_hidden_there) => {
            Err("names a hidden file or folder")
        }
        _ => test.judge(path),
    };
    match value {
        Value::Array(paths) => {
            paths.iter().try_fold(!paths.is_empty(), |all, path| Ok(all && one_path(path)?))
        }
        path => one_path(path),
    }
}

/// One spelling for `file_path` and `filePath`.
fn plain_name(name: &str) -> String {
    name.replace(['_', '-'], "").to_ascii_lowercase()
}

/// In quotes unless it is a plain word, so that a name cannot pass for a clause.
fn quoted(name: &str) -> String {
    let is_word = !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if is_word { name.to_owned() } else { safe_json(&Value::from(name).to_string()) }
}
