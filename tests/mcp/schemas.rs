//! Schemas as servers write them.

use countersign::protocol::Message;
use countersign::{InterruptKind, ModelRequest, Outcome, TokenCounter, TokenEstimate};
use serde_json::{Value, json};

use crate::harness::*;
use crate::stage::{Stage, entry};

async fn with_schemas(stage: &Stage, schemas: impl Iterator<Item = Value>) -> Chat {
    let tools =
        schemas.enumerate().map(|(at, it)| json!({"name": format!("t{at}"), "inputSchema": it}));
    let server = stage.mock("s", json!({"tools": Value::from_iter(tools)}));
    Chat::with_policy(stage, json!({"s": server}), "[[rule]]\ntool = 's/*'\ndecision = 'allow'")
        .await
}

/// Each case is the schema of the argument `a`, a value that fits it, and one that does not.
async fn check(root: Value, cases: &[(Value, Value, Value)]) -> Vec<String> {
    let Some(stage) = Stage::with_node() else { return Vec::new() };
    let schemas = cases.iter().map(|(property, ..)| {
        let mut schema = root.clone();
        schema["properties"] = json!({"a": property});
        schema
    });
    let chat = with_schemas(&stage, schemas).await;
    let reports = chat.reports();
    assert_eq!(chat.names().len(), cases.len(), "{reports:?}");
    for (at, (property, good, bad)) in cases.iter().enumerate() {
        for (value, is_valid) in [(good, true), (bad, false)] {
            let turn = chat.propose(&format!("t{at}"), json!({"a": value})).await;
            let ran = turn.calls().last().unwrap().outcome == Some(Outcome::Done);
            assert_eq!(ran, is_valid, "{value} for {property} in {root}");
        }
        let sent = stage.received("s", "tools/call").pop().unwrap();
        assert_eq!(sent["params"]["arguments"], json!({"a": good}), "{property}");
    }
    reports
}

#[tokio::test]
async fn a_keyword_with_one_meaning_is_repaired_in_silence_under_any_draft() {
    let b = |schema: Value| json!({"type": "object", "properties": {"b": schema}});
    let cases = [
        (json!({"type": "string", "required": false}), json!("x"), json!(1)),
        (b(json!({"required": true})), json!({"b": 1}), json!({})),
        (json!({"type": "object", "required": null}), json!({}), json!(1)),
        (json!({"required": ["b", "b", 1]}), json!({"b": 1}), json!({})),
        (json!({"required": "b"}), json!({"b": 1}), json!({})),
        (json!({"minimum": 0, "exclusiveMinimum": true}), json!(1), json!(0)),
        (json!({"maximum": 5, "exclusiveMaximum": false}), json!(5), json!(6)),
        (json!({"type": "STRING", "description": null}), json!("x"), json!(1)),
        (json!({"type": ["int", "None"]}), json!(null), json!(1.5)),
        (json!({"type": "list", "items": "str"}), json!(["x"]), json!([1])),
        (json!({"maxLength": "2"}), json!("ab"), json!("abc")),
        (json!({"type": "object", "properties": []}), json!({"b": 1}), json!([])),
        (json!({"additionalProperties": "false"}), json!({}), json!({"b": 1})),
        (
            json!({"items": [{"type": "str"}], "additionalItems": false}),
            json!(["x"]),
            json!(["x", 1]),
        ),
        (b(json!("string")), json!({"b": "x"}), json!({"b": 1})),
        (json!({"$ref": "#/definitions/Id"}), json!(1), json!("x")),
        (json!({"$ref": "#/components/schemas/Id"}), json!(1), json!("x")),
        (
            json!({"items": {"$ref": "#/$defs/In"}, "$defs": {"In": {"const": 1}}}),
            json!([1]),
            json!([2]),
        ),
    ];
    let drafts = ["draft-04/schema#", "draft-07/schema#", "draft/2020-12/schema", "unheard-of"];
    for draft in drafts {
        let draft = format!("http://json-schema.org/{draft}");
        let root =
            json!({"$schema": draft, "type": "object", "$defs": {"Id": {"type": "integer"}}});
        assert_eq!(check(root, &cases).await, [""; 0]);
    }
}

#[tokio::test]
async fn any_other_faulty_keyword_is_ignored_and_reported_and_the_rest_still_holds() {
    let lost = json!({"$ref": "#/$defs/Lost"});
    let cases = [
        (json!({"type": "string", "$ref": "#/$defs/Lost"}), json!("x"), json!(1)),
        (json!({"type": "string", "$ref": "other.json"}), json!("x"), json!(1)),
        (json!({"type": "string", "pattern": "(["}), json!("x"), json!(1)),
        (json!({"type": "any", "enum": [1]}), json!(1), json!(2)),
        (json!({"multipleOf": 0, "minimum": 1}), json!(1), json!(0)),
        (json!({"type": "string", "oneOf": [lost, lost]}), json!("x"), json!(1)),
        (json!({"type": "string", "not": lost}), json!("x"), json!(1)),
        (
            json!({"type": "object", "patternProperties": {"([": {}}, "additionalProperties": false}),
            json!({"b": 1}),
            json!(1),
        ),
    ];
    let reports = check(json!({"type": "object"}), &cases).await;
    let ignored =
        ["$ref", "$ref", "pattern", "type", "multipleOf", "$ref", "$ref", "patternProperties"];
    for (report, keywords) in reports.iter().zip(ignored) {
        assert!(report.ends_with(&format!("which are ignored: {keywords}")), "{report}");
    }
}

#[tokio::test]
async fn nullable_admits_null_and_nothing_else() {
    let cases = [
        json!({"type": "string", "nullable": true}),
        json!({"type": "string", "enum": ["x"], "nullable": true}),
        json!({"allOf": [{"$ref": "#/$defs/Name"}], "nullable": true}),
        json!({"$ref": "#/$defs/Nick"}),
    ];
    let defs = json!({"Name": {"type": "string"}, "Nick": {"type": "string", "nullable": true}});
    let root = json!({"type": "object", "required": ["a"], "$defs": defs});
    check(root, &cases.map(|schema| (schema, json!(null), json!(1)))).await;
}

#[tokio::test]
async fn null_for_an_optional_argument_is_absent_on_the_card_and_at_the_server() {
    let Some(stage) = Stage::with_node() else { return };
    let properties =
        json!({"to": {"type": "string"}, "note": {"type": "string", "required": false}});
    let tools =
        json!([{"name": "pay", "inputSchema": {"type": "object", "properties": properties}}]);
    let chat = Chat::start(&stage, json!({"s": stage.mock("s", json!({"tools": tools}))})).await;
    let turn = chat.propose("pay", json!({"to": "Ada", "note": null})).await;
    assert_eq!(question(&turn).kind(), InterruptKind::ToolApproval);
    assert_eq!(question(&turn).arguments(), Some(&json!({"to": "Ada"})));
    chat.decide(&turn, countersign::Decision::approve()).await;
    assert_eq!(stage.received("s", "tools/call")[0]["params"]["arguments"], json!({"to": "Ada"}));
}

#[tokio::test]
async fn a_model_is_offered_only_the_definitions_that_are_used() {
    let Some(stage) = Stage::with_node() else { return };
    let used =
        json!({"A": {"items": {"$ref": "#/$defs/B"}}, "B": {"not": {"$ref": "#/$defs/A/items"}}});
    let offered = json!({"properties": {"a": {"$ref": "#/$defs/A"}}, "$defs": used});
    let mut written = offered.clone();
    written["$defs"]["Unused"] = json!({"$ref": "#/definitions/Far"});
    written["definitions"] = json!({"Far": {"type": "string"}});
    let chat = with_schemas(&stage, [written].into_iter()).await;
    assert_eq!(chat.servers.toolbox().tools()[0].definition().parameters, Some(offered));
}

#[tokio::test]
async fn notions_tools_fit_the_default_context_of_a_model_server() {
    let Some(stage) = Stage::with_package("@notionhq") else { return };
    let notion = entry("node_modules/@notionhq/notion-mcp-server/bin/cli.mjs", &[]);
    let chat = Chat::start(&stage, json!({"notion": notion})).await;
    assert_eq!(chat.reports(), [""; 0]);
    let tools =
        Vec::from_iter(chat.servers.toolbox().tools().iter().map(|it| it.definition().clone()));
    assert_eq!(tools.len(), 24);
    let request = ModelRequest::new(vec![Message::user("m", "Find my notes")], tools);
    // With every definition they take 29,000, and a context of 32,768 leaves room for 24,576.
    let tokens = TokenEstimate.request(&request).unwrap();
    assert!(tokens < 8000, "{tokens}");
}
