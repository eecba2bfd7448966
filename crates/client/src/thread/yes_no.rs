//! What yes and no look like to an agent, as its response schema tells.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::calls::gate;

/// Names of a field whose `true` is consent, and of one that holds a word such as "approve".
const CONSENT_FIELDS: &str = "approved approve accepted accept confirmed confirm allowed allow \
    authorized granted consent proceed approval confirmation";
const NEUTRAL_FIELDS: &str = "decision decisions action type choice answer response verdict status";
const YES_WORDS: &str = "approve approved accept accepted allow confirm confirmed proceed yes y";
const NO_WORDS: &str = "reject rejected deny denied decline declined refuse no n";
const REASON_FIELDS: &str = "reason message note comment feedback";

/// Bounds on what is read of a schema, which may refer to itself.
const DEEPEST: usize = 3;
const MOST_BRANCHES: usize = 32;
const LONGEST_LIST: u64 = 256;

/// The plain answers to one question.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct YesNo {
    /// Never empty. The first is the one that is sent; the rest are aliases.
    fields: Vec<Field>,
}

/// A place in an answer that says yes or no.
#[derive(Debug, Clone, Serialize, Deserialize)]
struct Field {
    /// From the field outwards.
    path: Vec<Step>,
    yes: Value,
    no: Value,
    /// The member beside it that takes the reason for a no.
    reason: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
enum Step {
    Member(String),
    /// Each item of a list of this length.
    Each(usize),
}

impl YesNo {
    /// `None` unless both answers are plain, and fit with no other value.
    pub(super) fn of(schema: &Value) -> Option<Self> {
        Self::fitting(schema, fields(schema, &[schema], true, DEEPEST))
    }

    /// For a question that says it is an approval. Where its schema names nothing that decides, it
    /// takes `{"approved": ...}`, as in AG-UI's own example.
    pub(super) fn of_approval(schema: &Value) -> Option<Self> {
        Self::of(schema).or_else(|| {
            let is_usual = |name: &&str| ["approved", "editedArgs", "reason"].contains(name);
            let path = vec![Step::Member("approved".into())];
            let usual = Field { path, yes: true.into(), no: false.into(), reason: None };
            let names = member_names(&branches(schema, &[schema]));
            Self::fitting(schema, Vec::from_iter(names.iter().all(is_usual).then_some(usual)))
        })
    }

    pub(super) fn yes(&self) -> Value {
        self.fields[0].answer(&self.fields[0].yes, None)
    }

    /// Leaves out a reason that the schema has no room for.
    pub(super) fn no(&self, schema: &Value, reason: &str) -> Value {
        let field = &self.fields[0];
        let explained = field.answer(&field.no, Some(reason).filter(|it| !it.trim().is_empty()));
        if check(schema, &explained).is_ok() { explained } else { field.answer(&field.no, None) }
    }

    /// Whether the answer is a yes. `None` if it is neither that nor a no.
    pub(super) fn read(&self, answer: &Value) -> Option<bool> {
        let mut said = self.fields.iter().flat_map(|field| {
            let read =
                move |it: &Value| (*it == field.yes || *it == field.no).then(|| *it == field.yes);
            field.values(answer).into_iter().map(read)
        });
        let first = said.next()??;
        said.all(|other| other == Some(first)).then_some(first)
    }

    /// The reason, which may be blank, if the answer is a no.
    pub(super) fn denial(&self, answer: &Value) -> Option<String> {
        let reason = answer[self.fields[0].reason_name()].as_str().unwrap_or_default();
        (self.read(answer) == Some(false)).then(|| reason.to_owned())
    }

    /// Whether the schema may list other words than those two, such as "edit".
    pub(super) fn is_worded(&self) -> bool {
        self.fields[0].yes.is_string()
    }

    fn fitting(schema: &Value, mut fields: Vec<Field>) -> Option<Self> {
        let validator = (!fields.is_empty()).then(|| gate::compile(schema).ok())??;
        fields
            .retain(|it| [&it.yes, &it.no].iter().all(|v| validator.accepts(&it.answer(v, None))));
        (!fields.is_empty()).then_some(Self { fields })
    }
}

impl Field {
    fn answer(&self, value: &Value, mut reason: Option<&str>) -> Value {
        self.path.iter().fold(value.clone(), |inner, step| match (step, reason.take()) {
            (Step::Member(name), Some(reason)) => {
                json!({ name: inner, self.reason_name(): reason })
            }
            (Step::Member(name), None) => json!({ name: inner }),
            (Step::Each(length), _) => vec![inner; *length].into(),
        })
    }

    fn reason_name(&self) -> &str {
        self.reason.as_deref().unwrap_or("reason")
    }

    fn values<'a>(&self, answer: &'a Value) -> Vec<&'a Value> {
        self.path.iter().rev().fold(vec![answer], |outer, step| match step {
            Step::Member(name) => outer.into_iter().filter_map(|it| it.get(name)).collect(),
            Step::Each(_) => outer.into_iter().filter_map(Value::as_array).flatten().collect(),
        })
    }
}

pub(super) fn check(schema: &Value, answer: &Value) -> Result<(), String> {
    gate::validate(&gate::compile(schema)?, answer)
        .map_err(|problem| format!("the answer does not fit the agent's schema: {problem}"))
}

/// Whether the schema has a member of this name, in any of its branches.
pub(super) fn names(schema: &Value, member: &str) -> bool {
    member_names(&branches(schema, &[schema])).contains(&member)
}

/// The places that may decide, in a value that `schemas` describe.
fn fields(root: &Value, schemas: &[&Value], takes_boolean: bool, depth: usize) -> Vec<Field> {
    let branches = branches(root, schemas);
    let listed = branches.iter().flat_map(|it| it["enum"].as_array().into_iter().flatten());
    let values = Vec::from_iter(listed.chain(branches.iter().map(|it| &it["const"])));
    let types = branches.iter().map(|it| &it["type"]);
    let is_boolean = values.iter().any(|it| it.is_boolean())
        || types
            .flat_map(|it| it.as_array().map_or(std::slice::from_ref(it), Vec::as_slice))
            .any(|it| it == "boolean");
    let word = |words: &str| {
        let is =
            |word, value: &Value| value.as_str().is_some_and(|it| it.eq_ignore_ascii_case(word));
        words
            .split(' ')
            .find_map(|word| values.iter().find(|value| is(word, value)).copied().cloned())
    };
    let booleans = (takes_boolean && is_boolean).then(|| (true.into(), false.into()));
    if let Some((yes, no)) = booleans.or_else(|| word(YES_WORDS).zip(word(NO_WORDS))) {
        return vec![Field { path: Vec::new(), yes, no, reason: None }];
    }
    let Some(depth) = depth.checked_sub(1) else { return Vec::new() };

    let mut found = Vec::new();
    let names = member_names(&branches);
    let reason = REASON_FIELDS.split(' ').find(|name| names.contains(name));
    for (words, is_consent) in [(CONSENT_FIELDS, true), (NEUTRAL_FIELDS, false)] {
        for name in words.split(' ').filter_map(|word| names.iter().find(|it| bare(it) == word)) {
            let schemas =
                Vec::from_iter(branches.iter().filter_map(|it| it["properties"].get(name)));
            for mut field in fields(root, &schemas, is_consent, depth) {
                if field.path.is_empty() {
                    field.reason = reason.map(str::to_owned);
                }
                field.path.push(Step::Member((*name).to_owned()));
                found.push(field);
            }
        }
    }
    let list =
        branches.iter().find(|it| it["minItems"].is_u64() && it["minItems"] == it["maxItems"]);
    if let Some(list) = list
        && let Some(length @ 1..=LONGEST_LIST) = list["minItems"].as_u64()
    {
        for mut field in fields(root, &[&list["items"]], false, depth) {
            field.path.push(Step::Each(length as usize));
            found.push(field);
        }
    }
    found
}

/// The schemas, with those that they combine or refer to.
fn branches<'a>(root: &'a Value, schemas: &[&'a Value]) -> Vec<&'a Value> {
    let mut all = schemas.to_vec();
    for at in 0..MOST_BRANCHES {
        let Some(&schema) = all.get(at) else { break };
        let lists = ["oneOf", "anyOf", "allOf"].iter().filter_map(|key| schema[key].as_array());
        let target = schema["$ref"].as_str().and_then(|it| root.pointer(it.strip_prefix('#')?));
        all.extend(lists.flatten().chain(target));
        all.truncate(MOST_BRANCHES);
    }
    all
}

fn member_names<'a>(branches: &[&'a Value]) -> Vec<&'a str> {
    let members = branches.iter().filter_map(|it| it["properties"].as_object()).flatten();
    let required = branches.iter().filter_map(|it| it["required"].as_array()).flatten();
    members.map(|(name, _)| name.as_str()).chain(required.filter_map(Value::as_str)).collect()
}

/// `isApproved` and `is_approved` are `approved`.
fn bare(name: &str) -> String {
    let name = name.to_ascii_lowercase();
    name.strip_prefix("is").map_or(&*name, |rest| rest.trim_start_matches('_')).to_owned()
}
