//! What exactly was agreed to, and by whom.

use serde::{Deserialize, Serialize};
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
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Signer {
    Rule,
    Person,
}

/// A SHA-256 over a tool's definition, its target and the exact arguments.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Fingerprint(String);

impl Fingerprint {
    pub(super) fn of(tool: &Tool, arguments: &Value) -> Self {
        let definition = &tool.definition;
        let mut form = vec![
            json!(FORM),
            json!(definition.name),
            json!(definition.description),
            tool.schema().clone(),
            json!(tool.target),
            arguments.clone(),
        ];
        form.extend(tool.origin.as_ref().map(|origin| json!(origin)));
        Self::of_form(form.into())
    }

    /// For a grant. The name that a model sees for a server's tool depends on the other tools, so
    /// it does not count.
    pub(crate) fn of_definition(tool: &Tool) -> Self {
        let name = tool.origin.as_ref().map_or(json!(tool.definition.name), |origin| json!(origin));
        let description = &tool.definition.description;
        Self::of_form(json!([GRANT_FORM, name, description, tool.schema(), tool.target]))
    }

    fn of_form(mut form: Value) -> Self {
        // Another crate in the build can make serde_json keep keys in the order written.
        form.sort_all_objects();
        Self(format!("sha256:{:x}", Sha256::digest(form.to_string())))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pay() -> Tool {
        Tool::manual("pay", "Pay", json!({"type": "object"})).target("bank")
    }

    #[test]
    fn the_canonical_form_is_pinned() {
        let form =
            r#"["countersign-consent-1","pay","Pay",{"type":"object"},"bank",{"a":"é","b":1}]"#;
        let fingerprint = Fingerprint::of(&pay(), &json!({"b": 1, "a": "é"}));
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
            (pay(), json!({"n": 9_007_199_254_740_992_u64})),
        ];
        for (tool, other) in others {
            assert_ne!(Fingerprint::of(&tool, &other), Fingerprint::of(&pay(), &arguments));
        }
    }
}
