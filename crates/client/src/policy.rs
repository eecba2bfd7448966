//! Rules that allow, deny or ask about a call before any person sees it.

mod condition;
mod glob;
mod judgement;
mod matcher;
mod path;
mod rule;
mod written;

use std::sync::Arc;

use countersign_protocol::HiddenCharacter;
use serde_json::Value;

use crate::calls::gate::Gate;
use crate::{Grant, Tool};
pub use condition::Condition;
pub use judgement::{Authority, Explanation, Judgement, Permission};
pub use matcher::Matcher;
pub use rule::Rule;
use rule::{Compiled, Fit};

/// Rules about calls. The first of these that applies decides: a deny rule, an ask rule, an allow
/// rule, a [`Grant`], the tool's default. So the order of the rules does not matter.
///
/// ```
/// use countersign::{Matcher, Policy, Rule};
///
/// let from_code = Policy::new([
///     Rule::allow("write_file").when("path", Matcher::under("notes")),
///     Rule::deny("bank/pay").when("n", Matcher::min(900)).reason("Over the limit"),
/// ])?;
///
/// let from_text = Policy::from_toml(r#"
///     [[rule]]
///     tool = "write_file"
///     decision = "allow"
///     when.path = { under = "notes" }
/// "#)?;
/// # Ok::<(), countersign::PolicyError>(())
/// ```
#[derive(Debug, Clone, Default)]
pub struct Policy {
    rules: Arc<[Compiled]>,
}

impl Policy {
    /// A policy of these rules.
    ///
    /// # Errors
    /// A rule has a bad glob or folder, or could never match.
    pub fn new(rules: impl IntoIterator<Item = Rule>) -> Result<Self, PolicyError> {
        let rules = rules.into_iter().zip(1..).map(|(rule, number)| Compiled::new(rule, number));
        Ok(Self { rules: rules.collect::<Result<_, _>>()? })
    }

    /// Reads a policy file's text.
    ///
    /// # Errors
    /// Anything in it is not understood. No part of such a file is used.
    pub fn from_toml(text: &str) -> Result<Self, PolicyError> {
        let read = |text: &str| Self::new(written::from_toml(text)?);
        let policy = read(text).map_err(|error| match HiddenCharacter::to_blame(text, read) {
            Some(hidden) => PolicyError { line: Some(hidden.line), problem: hidden.to_string() },
            None => error,
        })?;
        written::refuse_strays(text).map(|()| policy)
    }

    /// Reads rules that are JSON objects, with the keys of a policy file's `[[rule]]`.
    ///
    /// # Errors
    /// As for [`from_toml`](Self::from_toml).
    pub fn from_json(rules: &[Value]) -> Result<Self, PolicyError> {
        Self::new(written::from_json(rules)?)
    }

    /// Each rule, in words.
    pub fn rules(&self) -> Vec<String> {
        self.rules.iter().map(ToString::to_string).collect()
    }

    /// What the gate would do with a call, given the grants that hold in its thread, and why.
    /// `arguments` is JSON text, as a model writes it.
    ///
    /// # Errors
    /// The arguments are not valid for the tool, so no rule is asked.
    pub fn explain(
        &self,
        tool: &Tool,
        arguments: &str,
        grants: &[Grant],
    ) -> Result<Explanation, String> {
        let mut gate = Gate::new(vec![tool.clone()]).map_err(|error| error.to_string())?;
        gate.policy = self.clone();
        let arguments = Value::clone(gate.propose(&tool.definition.name, arguments)?.arguments());
        let in_words =
            |rule: &Compiled| Some(format!("{rule}: {}", rule.fit_call(tool, &arguments)?));
        Ok(Explanation {
            judgement: self.judge(tool, &arguments, grants),
            rules: self.rules.iter().filter_map(in_words).collect(),
            arguments,
        })
    }

    /// What a deny or ask rule says of a call to the tool with this name, if one applies.
    pub fn restriction(&self, tool: &str, arguments: &Value) -> Option<Judgement> {
        self.by_rule(&Tool::named(tool), arguments).filter(|it| it.permission != Permission::Allow)
    }

    /// What happens to a call of this tool that meets no condition and has no exact grant, followed
    /// by the exceptions that depend on its arguments.
    pub fn outlook(&self, tool: &Tool, grants: &[Grant]) -> (Judgement, Vec<String>) {
        let about_it =
            self.rules.iter().filter(|it| it.fit_call(tool, &Value::Null).is_some()).cloned();
        let (conditional, plain): (Vec<_>, Vec<_>) = about_it.partition(Compiled::has_conditions);
        let ordinary = tool.for_ordinary_calls();
        let plain = Self { rules: plain.into() };
        let judgement = plain.judge(ordinary.as_ref().unwrap_or(tool), &Value::Null, grants);
        let mut exceptions = Vec::from_iter(conditional.iter().map(ToString::to_string));
        let is_by_rule = matches!(judgement.by, Authority::Rule { .. });
        if judgement == Judgement::new(Permission::Ask, Authority::Default) {
            let for_it = grants.iter().filter(|grant| grant.is_for(tool));
            exceptions.extend(for_it.filter_map(|grant| {
                Some(format!("grant {} allows it when {}", grant.id(), grant.condition()?))
            }));
        }
        if ordinary.is_some() && judgement.permission == Permission::Allow && !is_by_rule {
            exceptions.push("a sensitive call asks, such as one on a hidden path".into());
        }
        (judgement, exceptions)
    }

    /// Rules that name none of these tools, or an argument that their tools lack. Such a rule is
    /// often misspelt.
    pub fn warnings(&self, tools: &[Tool]) -> Vec<String> {
        self.rules.iter().filter_map(|rule| rule.warning(tools)).collect()
    }

    /// Whether both are copies of one policy.
    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.rules, &other.rules)
    }

    pub(crate) fn judge<'a>(
        &self,
        tool: &Tool,
        arguments: &Value,
        grants: impl IntoIterator<Item = &'a Grant>,
    ) -> Judgement {
        let by_grant = || {
            let grant = grants.into_iter().find(|grant| grant.covers(tool, arguments))?;
            let (id, condition) = (grant.id().into(), grant.condition().cloned());
            Some(Judgement::new(Permission::Allow, Authority::Grant { id, condition }))
        };
        self.by_rule(tool, arguments).or_else(by_grant).unwrap_or_else(|| {
            let permission = if tool.asks(arguments) { Permission::Ask } else { Permission::Allow };
            Judgement::new(permission, Authority::Default)
        })
    }

    /// The strictest rule wins, and of equals the first.
    fn by_rule(&self, tool: &Tool, arguments: &Value) -> Option<Judgement> {
        let judgements = self.rules.iter().filter_map(|rule| {
            match (rule.fit_call(tool, arguments)?, rule.permission()) {
                (Fit::Matches, permission) => Some(Judgement::new(permission, rule.cited(None))),
                (Fit::Misses(_), _) | (Fit::Unjudged(_), Permission::Allow) => None,
                (Fit::Unjudged(why), _) => {
                    Some(Judgement::new(Permission::Ask, rule.cited(Some(why))))
                }
            }
        });
        judgements.min_by_key(|judgement| std::cmp::Reverse(judgement.permission))
    }
}

/// Why a policy cannot be used.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{}{problem}", line.map(|line| format!("line {line}: ")).unwrap_or_default())]
pub struct PolicyError {
    line: Option<usize>,
    problem: String,
}

impl PolicyError {
    /// The line of the file, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.line
    }
}
