//! What exactly was agreed to, and by whom.

use countersign_protocol::compact;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::Tool;

/// Changing the canonical form must change this, so that old consents ask again.
const FORM: &str = "countersign-consent-1";
const GRANT_FORM: &str = "countersign-grant-1";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Consent {
    pub(crate) fingerprint: Fingerprint,
    pub(crate) by: Signer,
    /// The digest of the preview that the person saw.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) preview: Option<String>,
    /// The tool's own words for the question that the person answered.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) wording: Option<Fingerprint>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Signer {
    Rule,
    Person,
}

/// A SHA-256 over something that was agreed to.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Fingerprint(String);

impl Fingerprint {
    /// Covers a tool's definition, its target, its revision and the exact arguments.
    pub(super) fn of(tool: &Tool, arguments: &Value) -> Self {
        let definition = &tool.definition;
        let (name, description) = (&definition.name, &definition.description);
        let before = [
            json!(FORM),
            json!(name),
            json!(description),
            tool.given_schema().clone(),
            json!(tool.target),
        ];
        let after = tool.origin.as_ref().map(|origin| json!(origin));
        Self::of_form(before.iter().chain([arguments]).chain(&after).chain(&revision(tool)))
    }

    /// For a grant. The name that a model sees for a server's tool depends on the other tools, so
    /// it does not count.
    pub(crate) fn of_definition(tool: &Tool) -> Self {
        let name = tool.origin.as_ref().map_or(json!(tool.definition.name), |origin| json!(origin));
        let description = &tool.definition.description;
        let schema = tool.given_schema().clone();
        let parts = [json!(GRANT_FORM), name, json!(description), schema, json!(tool.target)];
        Self::of_form(parts.iter().chain(&revision(tool)))
    }

    pub(super) fn of_wording(question: &str) -> Self {
        Self::of_form([&json!(question)])
    }

    /// Hashes the parts as one JSON array.
    fn of_form<'a>(parts: impl IntoIterator<Item = &'a Value>) -> Self {
        let form = Vec::from_iter(parts.into_iter().map(Sorted));
        let text = compact::to_string(&form).expect("a value's keys are all strings");
        Self(format!("sha256:{:x}", Sha256::digest(text)))
    }
}

fn revision(tool: &Tool) -> Option<Value> {
    tool.revision.as_ref().map(|revision| json!({ "revision": revision }))
}

/// Another crate in the build can make serde_json keep keys in the order written.
struct Sorted<'a>(&'a Value);

impl Serialize for Sorted<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Value::Array(items) => serializer.collect_seq(items.iter().map(Sorted)),
            Value::Object(members) => {
                let mut members = Vec::from_iter(members);
                members.sort_unstable_by_key(|(key, _)| *key);
                serializer.collect_map(members.into_iter().map(|(key, value)| (key, Sorted(value))))
            }
            scalar => scalar.serialize(serializer),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pay() -> Tool {
        Tool::manual("pay", "Pay", json!({"type": "object"})).target("bank")
    }

    #[test]
    fn another_reading_of_a_schema_keeps_consents_and_grants() {
        let read = pay().schema_read_as(json!({"title": "offered"}), json!({"title": "checked"}));
        assert_eq!(Fingerprint::of(&read, &json!({})), Fingerprint::of(&pay(), &json!({})));
        assert_eq!(Fingerprint::of_definition(&read), Fingerprint::of_definition(&pay()));
    }

    #[test]
    fn the_canonical_form_is_pinned() {
        let form =
            r#"["countersign-consent-1","pay","Pay",{"type":"object"},"bank",{"a":"é","b":1}]"#;
        let fingerprint = Fingerprint::of(&pay(), &json!({"b": 1, "a": "é"}));
        assert_eq!(fingerprint.0, format!("sha256:{:x}", Sha256::digest(form)));
    }

    #[test]
    fn keys_are_sorted_at_every_depth_and_the_origin_comes_last() {
        let form = r#"["countersign-consent-1","pay","Pay",{"type":"object"},"bank",{"a":[2,{"Z":null,"y":0.5}]},["bank","send"]]"#;
        let arguments = json!({"a": [2, {"y": 0.5, "Z": null}]});
        let fingerprint = Fingerprint::of(&pay().from_server("bank", "send"), &arguments);
        assert_eq!(fingerprint.0, format!("sha256:{:x}", Sha256::digest(form)));
    }

    #[test]
    fn every_part_of_the_call_counts() {
        let arguments = json!({"n": 9_007_199_254_740_993_u64});
        let others = [
            (
                Tool::manual("pax", "Pay", json!({"type": "object"})).target("bank"),
                arguments.clone(),
            ),
            (
                Tool::manual("pay", "Pay!", json!({"type": "object"})).target("bank"),
                arguments.clone(),
            ),
            (Tool::manual("pay", "Pay", json!({})).target("bank"), arguments.clone()),
            (pay().target("other bank"), arguments.clone()),
            (pay().from_server("bank", "pay"), arguments.clone()),
            (pay().revision("2"), arguments.clone()),
            (pay(), json!({"n": 9_007_199_254_740_992_u64})),
        ];
        for (tool, other) in others {
            assert_ne!(Fingerprint::of(&tool, &other), Fingerprint::of(&pay(), &arguments));
        }
    }
}
