//! Gathers findings in bounded memory, and folds those that repeat.

use std::collections::HashMap;

use countersign::protocol::{Limit, Limits, Position};
use serde_json::Value;

use crate::{Finding, Level, Place, Rule, visible};

const MOST_REPEATS_SHOWN: usize = 10;

/// A broken rule, before it is given its place.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Breach {
    pub(crate) rule: &'static str,
    pub(crate) message: String,
    pub(crate) pointer: Option<String>,
    pub(crate) earlier: Option<Position>,
    pub(crate) seen: Value,
}

impl Breach {
    pub(crate) fn new(rule: &'static str, message: impl Into<String>) -> Self {
        Self { rule, message: message.into(), pointer: None, earlier: None, seen: Value::Null }
    }

    pub(crate) fn at(self, pointer: impl Into<String>) -> Self {
        Self { pointer: Some(pointer.into()), ..self }
    }

    pub(crate) fn seeing(self, seen: Value) -> Self {
        Self { seen, ..self }
    }

    pub(crate) fn after(self, earlier: impl Into<Option<Position>>) -> Self {
        Self { earlier: earlier.into(), ..self }
    }
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Findings {
    list: Vec<Finding>,
    known: HashMap<&'static str, RuleIndex>,
    pub(crate) limits: Limits,
}

/// Where one rule's findings are in the list.
#[derive(Debug, Clone, Default)]
struct RuleIndex {
    by_message: HashMap<String, usize>,
    last: usize,
    has_overflowed: bool,
}

impl Findings {
    pub(crate) fn within(limits: &Limits) -> Self {
        Self { limits: limits.clone(), ..Self::default() }
    }

    /// `show` adds the excerpt and the earlier event. It is not called for a repeat in one source.
    pub(crate) fn add(
        &mut self,
        source: &str,
        breach: &Breach,
        place: Place,
        show: impl FnOnce(Place) -> (Place, Option<Place>),
    ) {
        let message = visible::message(&breach.message);
        // Deltas that each make up a new id are one fault, though their messages differ.
        let is_next = |last: &Finding| {
            let next = last.place.event.map(|event| event + last.repeats + 1);
            (last.rule, breach.rule) == ("not-open", "not-open")
                && (next, last.place.event_type) == (place.event, place.event_type)
        };
        let first = if self.list.last().is_some_and(is_next) {
            self.list.last_mut()
        } else {
            self.first_like(breach.rule, &message)
        };
        let first = match first {
            Some(first) if first.source == source => {
                first.repeats += 1;
                if first.repeated_at.len() < MOST_REPEATS_SHOWN {
                    first.repeated_at.push(place);
                }
                return;
            }
            other => other,
        };
        let rule =
            Rule::find(breach.rule).expect("every code that is reported is in the catalogue");
        let (place, earlier) = show(place);
        let finding = Finding {
            rule: rule.id,
            level: rule.level,
            known: false,
            case: None,
            message,
            source: source.to_owned(),
            place,
            pointer: breach.pointer.as_deref().map(visible::message),
            earlier,
            repeats: 0,
            repeated_at: Vec::new(),
            fix: rule.fix,
            spec: rule.spec,
            seen: breach.seen.clone(),
            elsewhere: Vec::new(),
        };
        match first {
            Some(first) => first.fold(&finding),
            None => self.push(finding),
        }
    }

    /// Adds a finding that is about no one event.
    pub(crate) fn add_whole(&mut self, source: &str, breach: &Breach) {
        self.add(source, breach, Place::default(), |place| (place, None));
    }

    /// Adds the findings of another stream from the same peer. Their ids differ, so a finding
    /// repeats an earlier one if it breaks the same rule in the same field.
    pub(crate) fn merge(&mut self, other: Self) {
        let earlier = self.list.len();
        for finding in other.list {
            let is_alike = |first: &Finding| {
                (first.rule, &first.pointer, first.place.event_type)
                    == (finding.rule, &finding.pointer, finding.place.event_type)
            };
            let alike = self.list[..earlier].iter().position(is_alike);
            let first = match alike.filter(|_| finding.place.event_type.is_some()) {
                Some(index) => self.list.get_mut(index),
                None => self.first_like(finding.rule, &finding.message),
            };
            match first {
                Some(first) => first.fold(&finding),
                None => self.push(finding),
            }
        }
    }

    /// The rules of which an error was found.
    pub(crate) fn errors(&self) -> Vec<&'static str> {
        let errors = self.list.iter().filter(|finding| finding.level == Level::Error);
        let mut rules = Vec::from_iter(errors.map(|finding| finding.rule));
        rules.sort_unstable();
        rules.dedup();
        rules
    }

    /// Those after the first `count`, if there are any.
    pub(crate) fn after(&self, count: usize) -> Option<Self> {
        (self.list.len() > count)
            .then(|| Self { list: self.list[count..].to_vec(), ..Self::default() })
    }

    pub(crate) fn into_list(self) -> Vec<Finding> {
        self.list
    }

    /// Past the limit, a rule's last finding stands for all that follow, and says so.
    fn first_like(&mut self, rule: &str, message: &str) -> Option<&mut Finding> {
        let known = self.known.get_mut(rule)?;
        if let Some(&first) = known.by_message.get(message) {
            return self.list.get_mut(first);
        }
        if known.by_message.len() < self.limits.get(Limit::Findings) {
            return None;
        }
        let last = self.list.get_mut(known.last)?;
        if !std::mem::replace(&mut known.has_overflowed, true) {
            let why = self.limits.explain(Limit::Findings, "they");
            let note = format!(" (this rule's later findings are only counted here, as {why})");
            // One that was merged from another stream may say so already.
            if !last.message.ends_with(&note) {
                last.message += &note;
            }
        }
        Some(last)
    }

    fn push(&mut self, finding: Finding) {
        let known = self.known.entry(finding.rule).or_default();
        known.last = self.list.len();
        known.by_message.insert(finding.message.clone(), known.last);
        self.list.push(finding);
    }
}
