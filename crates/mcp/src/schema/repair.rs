//! Makes a schema compile, at the cost of no more than its faulty keywords.
//!
//! The compiler judges each keyword alone. One that it refuses is respelt if it has one meaning, and
//! is otherwise ignored. The server still checks its own arguments, so that only loses an early error.

use serde_json::{Map, Value, json};

use super::references::Targets;
use super::{compiles, subschemas};

const DRAFT_7: &str = "http://json-schema.org/draft-07/schema#";
/// JSON Schema's name for each type, and then other languages' names for it.
const TYPES: [&str; 7] = [
    "array list tuple set slice vec",
    "boolean bool",
    "integer int long int32 int64 uint",
    "null none nonetype nil",
    "number float double decimal float32 float64",
    "object dict map hash record",
    "string str text",
];

type Schema = Map<String, Value>;

/// Gives the keywords that meant something and had to be ignored.
pub(super) fn repair(root: &mut Value) -> Vec<String> {
    let mut ignored = Vec::new();
    // A keyword that is respelt may leave a reference into it dangling.
    for _ in 0..2 {
        if !compiles(root) {
            ignored.extend(repair_once(root));
        }
    }
    ignored.sort();
    ignored.dedup();
    ignored
}

fn repair_once(root: &mut Value) -> Vec<String> {
    let declared = root["$schema"].as_str().unwrap_or_default();
    let is_old = ["draft-03", "draft-04", "draft-06", "draft-07"].map(|it| declared.contains(it));
    let draft = is_old.contains(&true).then_some(DRAFT_7);
    let mut repair =
        Repair { draft, targets: Targets::of(root), reached: Vec::new(), ignored: Vec::new() };
    repair.schema(root);
    // A reference may lead to a place where no keyword has a schema, such as `components`.
    let mut done = 0;
    while let Some(pointer) = repair.reached.get(done).cloned() {
        if let Some(target) = root.pointer_mut(&pointer) {
            repair.schema(target);
        }
        done += 1;
    }
    if let Some(draft) = draft {
        root["$schema"] = draft.into();
    }
    repair.ignored
}

struct Repair {
    /// `None` for the latest.
    draft: Option<&'static str>,
    targets: Targets,
    /// Where the references lead.
    reached: Vec<String>,
    ignored: Vec<String>,
}

impl Repair {
    /// Gives whether the schema may now admit more than its author meant.
    fn schema(&mut self, value: &mut Value) -> bool {
        let schema = match value {
            Value::Object(schema) => schema,
            Value::Bool(_) => return false,
            other => {
                *other = as_schema(other).unwrap_or(json!({}));
                return *other == json!({});
            }
        };
        // Every reference becomes a pointer from the root.
        schema.retain(|keyword, _| !matches!(&**keyword, "$anchor" | "$id" | "$schema"));
        gather_required(schema);

        let mut is_looser = false;
        for keyword in Vec::from_iter(schema.keys().cloned()) {
            let Some(value) = schema.get_mut(&keyword) else { continue };
            let mut has_looser_part = false;
            for part in subschemas(&keyword, value) {
                has_looser_part |= self.schema(part);
            }
            is_looser |= has_looser_part | self.keyword(schema, &keyword);
            // Under these, a part that admits more makes the whole admit less.
            match &*keyword {
                "oneOf" if has_looser_part => {
                    if let Some(forms) = schema.remove("oneOf") {
                        schema.entry("anyOf").or_insert(forms);
                    }
                }
                "if" | "not" if has_looser_part => self.ignore(schema, &keyword),
                _ => {}
            }
        }
        is_looser
    }

    /// Gives whether it may now admit more.
    fn keyword(&mut self, schema: &mut Schema, keyword: &str) -> bool {
        let value = &schema[keyword];
        if keyword == "$ref" {
            let Some(target) = value.as_str().and_then(|it| self.targets.find(it)) else {
                self.ignore(schema, keyword);
                return true;
            };
            schema[keyword] = super::references::to(&target).into();
            if !self.reached.contains(&target) {
                self.reached.push(target);
            }
            return true;
        }
        if self.accepts(keyword, value) {
            return false;
        }
        match respell(schema, keyword).filter(|(keyword, value)| self.accepts(keyword, value)) {
            Some((new, value)) => {
                schema.remove(keyword);
                if new == "prefixItems"
                    && let Some(mut rest) = schema.remove("additionalItems")
                {
                    self.schema(&mut rest);
                    schema.insert("items".into(), rest);
                }
                schema.insert(new.into(), value);
                false
            }
            None => {
                self.ignore(schema, keyword);
                true
            }
        }
    }

    /// The schemas inside it have been judged already, and may refer to what is not here.
    fn accepts(&self, keyword: &str, value: &Value) -> bool {
        let mut value = value.clone();
        subschemas(keyword, &mut value).into_iter().for_each(|part| *part = json!({}));
        let mut alone = json!({keyword: value});
        if let Some(draft) = self.draft {
            alone["$schema"] = draft.into();
        }
        compiles(&alone)
    }

    fn ignore(&mut self, schema: &mut Schema, keyword: &str) {
        let said_nothing = [Value::Null, json!(false), json!([]), json!({}), json!("")];
        if schema.remove(keyword).is_some_and(|value| !said_nothing.contains(&value)) {
            self.ignored.push(keyword.to_owned());
            if matches!(keyword, "patternProperties" | "properties") {
                // It would now forbid the keys that those allowed.
                schema.remove("additionalProperties");
            }
        }
    }
}

/// Draft 3 and many libraries say `"required": true` in the property itself.
fn gather_required(schema: &mut Schema) {
    let mut names = Vec::new();
    let properties = schema.get_mut("properties").and_then(Value::as_object_mut);
    for (name, property) in properties.into_iter().flatten() {
        if let Some(property) = property.as_object_mut()
            && property.get("required").is_some_and(|flag| flag == true)
        {
            property.remove("required");
            names.push(Value::from(name.as_str()));
        }
    }
    if !names.is_empty() {
        let listed = schema.get("required").map(as_list).unwrap_or_default();
        let listed = listed.iter().filter(|name| name.is_string()).cloned();
        schema.insert("required".into(), distinct(listed.chain(names)));
    }
}

/// The keyword and the value that the author must have meant.
fn respell<'a>(schema: &Schema, keyword: &'a str) -> Option<(&'a str, Value)> {
    let value = &schema[keyword];
    let parsed = |value: &Value| match value {
        Value::String(text) => serde_json::from_str(text).ok(),
        other => Some(other.clone()),
    };
    Some(match (keyword, value) {
        ("type", _) => (keyword, types(value)?),
        ("required", Value::Array(_) | Value::String(_))
            if !parsed(value).is_some_and(|it| it.is_boolean()) =>
        {
            (keyword, distinct(as_list(value).iter().filter(|name| name.is_string()).cloned()))
        }
        ("exclusiveMinimum", Value::Bool(true)) => (keyword, parsed(schema.get("minimum")?)?),
        ("exclusiveMaximum", Value::Bool(true)) => (keyword, parsed(schema.get("maximum")?)?),
        ("items", Value::Array(_)) => ("prefixItems", value.clone()),
        ("items" | "additionalProperties", _) => (keyword, as_schema(value)?),
        ("examples", _) => (keyword, json!([value])),
        // A number, a switch or a list in quotes.
        _ => (keyword, parsed(value).filter(|it| !it.is_object())?),
    })
}

/// A schema that is written as just a type's name, or as a switch in quotes.
fn as_schema(value: &Value) -> Option<Value> {
    let switch = value.as_str().and_then(|text| text.to_lowercase().parse::<bool>().ok());
    switch.map(Value::from).or_else(|| Some(json!({"type": types(value)?})))
}

/// `None` if any is unknown, since the others alone would refuse its values.
fn types(written: &Value) -> Option<Value> {
    let name = |written: &Value| {
        let written = if written.is_null() { "null" } else { written.as_str()? };
        let is_it = |names: &&str| names.split(' ').any(|it| it.eq_ignore_ascii_case(written));
        TYPES.into_iter().find(is_it)?.split(' ').next().map(Value::from)
    };
    let names = as_list(written).iter().map(name).collect::<Option<Vec<_>>>()?;
    match &names[..] {
        _ if written.is_null() => None,
        [] => None,
        [only] => Some(only.clone()),
        _ => Some(distinct(names.into_iter())),
    }
}

fn as_list(value: &Value) -> &[Value] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}

fn distinct(values: impl Iterator<Item = Value>) -> Value {
    let mut seen = std::collections::HashSet::new();
    values.filter(|value| seen.insert(value.to_string())).collect()
}
