//! Where a schema's `$ref`s lead.

use std::collections::{HashMap, HashSet};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde_json::Value;

const DEFINITIONS: [&str; 2] = ["$defs", "definitions"];
const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'$').remove(b'-').remove(b'.').remove(b'/').remove(b'_').remove(b'~');

/// The places that a reference could mean.
pub(super) struct Targets {
    root: Value,
    /// Pointers by a definition's name, an `$id` or an anchor.
    named: HashMap<String, Vec<String>>,
}

impl Targets {
    pub(super) fn of(root: &Value) -> Self {
        let mut targets = Self { root: root.clone(), named: HashMap::new() };
        targets.index(root, "");
        targets
    }

    /// A pointer from the root. Generators move definitions and forget their references, so one
    /// that leads nowhere means the only definition of its name.
    pub(super) fn find(&self, reference: &str) -> Option<String> {
        let is_schema = |it: &Value| it.is_object() || it.is_boolean();
        let exact = pointer(reference).filter(|it| self.root.pointer(it).is_some_and(is_schema));
        exact.or_else(|| {
            let decoded = percent_decode_str(reference).decode_utf8_lossy();
            let names = [reference, decoded.rsplit(['/', '#']).next()?];
            match &names.into_iter().find_map(|name| self.named.get(name))?[..] {
                [first, others @ ..]
                    if others
                        .iter()
                        .all(|it| self.root.pointer(it) == self.root.pointer(first)) =>
                {
                    Some(first.clone())
                }
                _ => None,
            }
        })
    }

    fn index(&mut self, value: &Value, place: &str) {
        let mut name = |name: &str| self.named.entry(name.into()).or_default().push(place.into());
        if let Some((parent, own)) = place.rsplit_once('/')
            && DEFINITIONS.iter().any(|keyword| parent.ends_with(&format!("/{keyword}")))
        {
            name(own);
        }
        ["$anchor", "$id"].iter().filter_map(|keyword| value[keyword].as_str()).for_each(name);
        for (key, member) in value.as_object().into_iter().flatten() {
            self.index(member, &format!("{place}/{}", key.replace('~', "~0").replace('/', "~1")));
        }
        for (index, item) in value.as_array().into_iter().flatten().enumerate() {
            self.index(item, &format!("{place}/{index}"));
        }
    }
}

/// The reference to a pointer.
pub(super) fn to(pointer: &str) -> String {
    format!("#{}", utf8_percent_encode(pointer, ESCAPED))
}

/// Removes the definitions that nothing leads to. Servers that are made from an OpenAPI document
/// copy all of its definitions into each tool, where they fill a model's context.
pub(super) fn drop_unused_definitions(root: &mut Value) {
    let Some(members) = root.as_object() else { return };
    let own = members.iter().filter(|(key, _)| !DEFINITIONS.contains(&key.as_str()));
    let mut waiting = Vec::from_iter(own.map(|(key, value)| (key.as_str(), value)));
    let mut used = HashSet::new();
    while let Some((key, value)) = waiting.pop() {
        match value {
            Value::Object(members) => waiting.extend(members.iter().map(|(k, v)| (k.as_str(), v))),
            Value::Array(items) => waiting.extend(items.iter().map(|item| ("", item))),
            Value::String(reference) if matches!(key, "$ref" | "$dynamicRef" | "$recursiveRef") => {
                // An anchor or an id could be in any definition.
                let Some(pointer) = pointer(reference) else { return };
                let mut steps = pointer.split('/').skip(1);
                let Some(keyword) = steps.next().filter(|it| DEFINITIONS.contains(it)) else {
                    continue;
                };
                let Some(name) = steps.next() else { return };
                let (keyword, name) =
                    (keyword.to_owned(), name.replace("~1", "/").replace("~0", "~"));
                let definition = &root[&keyword][&name];
                if used.insert((keyword, name)) {
                    waiting.push(("", definition));
                }
            }
            _ => {}
        }
    }
    let Some(members) = root.as_object_mut() else { return };
    members.retain(|keyword, value| match value {
        Value::Object(definitions) if DEFINITIONS.contains(&keyword.as_str()) => {
            definitions.retain(|name, _| used.contains(&(keyword.clone(), name.clone())));
            !definitions.is_empty()
        }
        _ => true,
    });
}

fn pointer(reference: &str) -> Option<String> {
    let fragment = reference.strip_prefix('#').filter(|it| it.is_empty() || it.starts_with('/'))?;
    Some(percent_decode_str(fragment).decode_utf8_lossy().into_owned())
}
