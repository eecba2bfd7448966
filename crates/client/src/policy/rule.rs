//! One rule: the tools that it names, and the conditions that their arguments must meet.

use std::fmt;

use globset::GlobBuilder;
use serde_json::Value;

use super::glob::Glob;
use super::matcher::{Reading, Test};
use super::{Authority, Matcher, Permission, PolicyError};
use crate::Tool;

/// One rule of a [`Policy`](crate::Policy).
///
/// It names tools by a glob. A tool [from a server](Tool::from_server) is `server/tool`; deny and
/// ask rules also know it by its bare name, and by its server's. The rule applies when all its
/// conditions hold. One that cannot be judged, because the argument is missing or of another type,
/// makes an allow rule miss, and makes a deny or ask rule ask.
#[derive(Debug, Clone)]
#[must_use]
pub struct Rule {
    pub(super) permission: Permission,
    pub(super) tool: String,
    pub(super) conditions: Vec<RuleCondition>,
    pub(super) reason: Option<String>,
    pub(super) line: Option<usize>,
}

#[derive(Debug, Clone)]
pub(super) struct RuleCondition {
    pub(super) argument: String,
    pub(super) matcher: Matcher,
    pub(super) line: Option<usize>,
}

impl Rule {
    /// Lets calls run unasked, unless a stricter rule applies.
    pub fn allow(tool: impl Into<String>) -> Self {
        Self::new(Permission::Allow, tool.into())
    }

    /// Makes calls wait for a person, whatever has been granted.
    pub fn ask(tool: impl Into<String>) -> Self {
        Self::new(Permission::Ask, tool.into())
    }

    /// Refuses calls. No person can approve them.
    pub fn deny(tool: impl Into<String>) -> Self {
        Self::new(Permission::Deny, tool.into())
    }

    /// Adds a condition on an argument, given by its name or by a JSON Pointer such as `/card/n`.
    pub fn when(mut self, argument: impl Into<String>, matcher: Matcher) -> Self {
        self.conditions.push(RuleCondition { argument: argument.into(), matcher, line: None });
        self
    }

    /// Tells the model why a call was denied, or the person why they are asked.
    pub fn reason(mut self, reason: impl Into<String>) -> Self {
        self.reason = Some(reason.into());
        self
    }

    pub(super) fn new(permission: Permission, tool: String) -> Self {
        Self { permission, tool, conditions: Vec::new(), reason: None, line: None }
    }

    fn text(&self) -> String {
        let mut text = format!("{} {}", self.permission, self.tool);
        for (at, condition) in self.conditions.iter().enumerate() {
            let joint = if at == 0 { "when" } else { "and" };
            text = format!("{text} {joint} {} is {}", condition.argument, condition.matcher);
        }
        text
    }
}

/// A rule that is known to be sound.
#[derive(Debug, Clone)]
pub(super) struct Compiled {
    rule: Rule,
    number: usize,
    tool: Glob,
    /// Of a deny or ask rule. It does not replace `tool`, since here `[!a]` misses `A`.
    tool_in_any_case: Option<Glob>,
    /// One for each condition.
    tests: Vec<Test>,
}

/// How a rule's conditions fare against some arguments.
pub(super) enum Fit {
    Matches,
    Misses(String),
    Unjudged(String),
}

impl Compiled {
    pub(super) fn new(rule: Rule, number: usize) -> Result<Self, PolicyError> {
        let fault =
            |line, problem| PolicyError { line, problem: format!("rule {number}: {problem}") };
        if rule.tool.trim().is_empty() || rule.tool.trim() != rule.tool {
            let problem = "`tool` is empty or has a space at an end; name a tool, or \"*\" for all";
            return Err(fault(rule.line, problem.into()));
        }
        let reading = Reading::of(rule.permission);
        let is_a_list = rule.tool.contains(['\n', '|'])
            || rule.tool.contains(',') && !rule.tool.contains(['{', '[']);
        if is_a_list || rule.tool.starts_with('!') {
            let problem = "`tool` is one glob, with no \"!\" before it; for several, write {a,b}";
            return Err(fault(rule.line, problem.into()));
        }
        let glob = |any_case| {
            Glob::new(GlobBuilder::new(&rule.tool).case_insensitive(any_case))
                .map_err(|problem| fault(rule.line, problem))
        };
        let tool = glob(false)?;
        let tool_in_any_case = (reading == Reading::Wide).then(|| glob(true)).transpose()?;

        let mut tests = Vec::new();
        for RuleCondition { argument, matcher, line } in &rule.conditions {
            let siblings = rule.conditions.iter().filter(|other| other.argument == *argument);
            let test = match siblings.clone().find(|other| matcher.excludes(&other.matcher)) {
                Some(other) => Err(format!("nothing is {matcher} and {}", other.matcher)),
                None => Test::new(matcher, reading),
            };
            tests.push(test.map_err(|problem| fault(*line, format!("{argument}: {problem}")))?);
        }
        Ok(Self { rule, number, tool, tool_in_any_case, tests })
    }

    pub(super) fn permission(&self) -> Permission {
        self.rule.permission
    }

    pub(super) fn has_conditions(&self) -> bool {
        !self.tests.is_empty()
    }

    /// A server chooses its tools' names, so a bare name never allows one.
    fn names(&self, tool: &Tool) -> bool {
        let qualified = tool.qualified_name();
        let Some(in_any_case) = &self.tool_in_any_case else {
            return self.tool.is_match(qualified);
        };
        let mut names = vec![qualified, tool.definition.name.clone()];
        if let Some((server, name)) = &tool.origin {
            names.extend([name.clone(), server.clone(), format!("{server}/")]);
            // As other clients' permission files spell them.
            if self.rule.tool.starts_with("mcp__") {
                names.extend([format!("mcp__{server}__{name}"), format!("mcp__{server}")]);
            }
        } else if self.rule.tool.strip_prefix("*/").is_some_and(|rest| !rest.starts_with('*')) {
            // `*/pay` is for that tool wherever it comes from, and `*/*` is for servers' tools.
            names.push(format!("/{}", tool.definition.name));
        }
        names.iter().any(|name| self.tool.is_match(name) || in_any_case.is_match(name))
    }

    /// How it fares against a call, or `None` if it is about other tools. A deny or ask rule is also
    /// about the calls that this one [amounts to](Tool::also_judged_as), and the closest fit counts.
    pub(super) fn fit_call(&self, tool: &Tool, arguments: &Value) -> Option<Fit> {
        let restricts = self.permission() != Permission::Allow;
        let equivalents = tool.equivalent_calls(arguments, |other| restricts && self.names(other));
        let is_named = self.names(tool);
        if equivalents.is_empty() {
            return is_named.then(|| self.fit(&[arguments]));
        }
        // The call is judged as written too. There an equivalent only supplies what it lacks.
        let as_written = |call| is_named.then(|| self.fit(&[arguments, call]));
        let fits = equivalents.iter().flat_map(|call| [Some(self.fit(&[call])), as_written(call)]);
        fits.flatten().min_by_key(|fit| match fit {
            Fit::Matches => 0,
            Fit::Unjudged(_) => 1,
            Fit::Misses(_) => 2,
        })
    }

    /// Each argument comes from the first of `layers` that has it. A condition that plainly fails
    /// settles it, whatever else cannot be judged.
    fn fit(&self, layers: &[&Value]) -> Fit {
        let mut fit = Fit::Matches;
        for (RuleCondition { argument, matcher, .. }, test) in
            self.rule.conditions.iter().zip(&self.tests)
        {
            let value = layers.iter().find_map(|arguments| match argument.starts_with('/') {
                true => arguments.pointer(argument),
                false => arguments.get(argument),
            });
            let may_be_respelt = |value| {
                matcher.may_be_respelt_as(value) || cfg!(windows) && test.may_pass_on_windows(value)
            };
            match value.ok_or("is missing").and_then(|value| test.judge(value)) {
                Ok(true) => {}
                Ok(false)
                    if self.permission() != Permission::Allow
                        && value.is_some_and(may_be_respelt) =>
                {
                    fit = Fit::Unjudged(format!(
                        "{argument} may be the same text, composed otherwise"
                    ));
                }
                Ok(false) => return Fit::Misses(format!("{argument} is not {matcher}")),
                Err(why) => fit = Fit::Unjudged(format!("{argument} {why}")),
            }
        }
        fit
    }

    pub(super) fn cited(&self, unjudged: Option<String>) -> Authority {
        let Rule { line, reason, .. } = self.rule.clone();
        Authority::Rule { number: self.number, line, text: self.rule.text(), reason, unjudged }
    }

    pub(super) fn warning(&self, tools: &[Tool]) -> Option<String> {
        let named = Vec::from_iter(tools.iter().filter(|tool| self.names(tool)));
        let (cited, pattern) = (self.cited(None), &self.rule.tool);
        if named.is_empty() {
            let meant = tools.iter().find(|tool| self.tool.is_match(&tool.definition.name));
            return Some(match meant.map(Tool::qualified_name) {
                Some(name) => {
                    format!("{cited} allows nothing without a server's name; write {name:?}")
                }
                None => format!("{cited} names {pattern:?}, which is none of the tools"),
            });
        }
        let takes = |tool: &Tool, argument: &str| {
            let name = argument.strip_prefix('/').and_then(|pointer| pointer.split('/').next());
            let listed = tool.schema()["properties"].as_object();
            listed.is_none_or(|listed| listed.contains_key(name.unwrap_or(argument)))
        };
        let mut arguments = self.rule.conditions.iter().map(|condition| &condition.argument);
        let stray = arguments.find(|argument| !named.iter().any(|tool| takes(tool, argument)))?;
        Some(format!("{cited} has a condition on {stray:?}, which {pattern} does not take"))
    }
}

impl fmt::Display for Compiled {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, {}", self.cited(None), self.rule.text())
    }
}

impl fmt::Display for Fit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Matches => f.write_str("matches"),
            Self::Misses(why) => write!(f, "misses, as {why}"),
            Self::Unjudged(why) => write!(f, "cannot be judged, as {why}"),
        }
    }
}
