//! Optional arguments are offered plainly, and `null` for one is read as absent.

use countersign::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::harness::*;

#[derive(Serialize, Deserialize, JsonSchema)]
struct Search {
    #[serde(default)]
    path: Option<String>,
    order: Option<Order>,
    /// Where to look.
    within: Option<Vec<Range>>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
enum Order {
    Up,
    Down,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Range {
    to: Option<bool>,
}

fn search() -> Tool {
    Tool::new("t", "", |_: Search| async { Ok("") })
}

/// The arguments on the card, or the error that the model got.
async fn shown(tool: Tool, arguments: Value) -> Result<Value, String> {
    let h = Harness::default();
    let chat = h.proposes(&[("t", &arguments.to_string())]).chat_with([tool.needs_approval()]);
    let turn = chat.send("go").await.unwrap();
    match turn.status() {
        Status::Waiting => Ok(asked(&turn).arguments().unwrap().clone()),
        _ => Err(h.sent()[2].clone()),
    }
}

#[tokio::test(start_paused = true)]
async fn a_typed_tool_is_offered_with_no_mention_of_null() {
    let h = Harness::default();
    h.proposes(&[]).chat_with([search()]).send("go").await.unwrap();
    let range = json!({"type": "object", "properties": {"to": {"type": "boolean"}}});
    let properties = json!({
        "path": {"type": "string"},
        "order": {"type": "string", "enum": ["Up", "Down"]},
        "within": {"description": "Where to look.", "type": "array", "items": range},
    });
    let offered = serde_json::to_value(h.input()).unwrap()["tools"][0]["parameters"].take();
    assert_eq!(offered, json!({"type": "object", "properties": properties}));
}

#[test]
fn only_what_is_optional_loses_its_null() {
    let nullable = |form: Value| json!({"anyOf": [form, {"type": "null"}], "default": null});
    let inner = |a| json!({"properties": {"a": a}});
    let schema = |text: Value, node: Value, either: Value| {
        json!({
            "properties": {
                "default": text, "node": node, "either": either, "nothing": {"type": "null"},
                "needed": nullable(json!({"type": "string"})),
            },
            "required": ["needed"],
            "$defs": {"node": inner(text.clone())},
        })
    };
    let (text, node) = (json!({"type": "string"}), json!({"$ref": "#/$defs/node"}));
    let either = |kinds| json!({"type": kinds});
    let full = schema(
        nullable(text.clone()),
        nullable(node.clone()),
        either(json!(["string", "number", "null"])),
    );
    let tool = Tool::manual("t", "", full).plain_optionals();
    let plain = schema(text, node, either(json!(["string", "number"])));
    assert_eq!(tool.definition().parameters, Some(plain));
}

#[tokio::test(start_paused = true)]
async fn null_for_an_option_is_absent_on_the_card() {
    let given = json!({"path": null, "order": "Up", "within": [{"to": null}]});
    assert_eq!(shown(search(), given).await, Ok(json!({"order": "Up", "within": [{}]})));
}

#[tokio::test(start_paused = true)]
async fn null_stays_where_the_type_makes_something_else_of_it() {
    #[derive(Serialize, Deserialize, JsonSchema, Default)]
    #[serde(default)]
    struct Page {
        limit: Limit,
    }
    #[derive(Serialize, Deserialize, JsonSchema)]
    struct Limit(Option<u8>);
    impl Default for Limit {
        fn default() -> Self {
            Self(Some(5))
        }
    }
    let page = Tool::new("t", "", |_: Page| async { Ok("") });
    assert_eq!(shown(page, json!({"limit": null})).await, Ok(json!({"limit": null})));
}

#[tokio::test(start_paused = true)]
async fn null_that_a_schema_refuses_is_absent_unless_the_argument_is_required() {
    let text = json!({"type": "string"});
    let form =
        |kind, note| json!({"properties": {"kind": {"const": kind}, "a/b": text, "note": note}});
    let schema = json!({
        "properties": {
            "id": text, "tag": text, "owner": {"type": ["string", "null"]},
            "steps": {"items": {"oneOf": [form(1, text.clone()), form(2, json!(true))]}},
            "names": {"items": text},
        },
        "required": ["id"],
    });
    let tool = || Tool::manual("t", "", schema.clone());
    let step = |kind| json!({"kind": kind, "a/b": null, "note": null});
    let given = json!({"id": "a", "tag": null, "owner": null, "steps": [step(1), step(2)]});
    let steps = json!([{"kind": 1}, {"kind": 2, "note": null}]);
    assert_eq!(shown(tool(), given).await, Ok(json!({"id": "a", "owner": null, "steps": steps})));

    assert_holds(&shown(tool(), json!({"id": null})).await.unwrap_err(), r#""id" is a required"#);
    let item = shown(tool(), json!({"id": "a", "names": [null]})).await;
    assert_holds(&item.unwrap_err(), "at /names/0, null is not");
}

#[tokio::test(start_paused = true)]
async fn a_consent_is_bound_to_the_full_schema_whatever_is_offered() {
    let h = Harness::default();
    let schema = json!({"properties": {"path": {"type": ["string", "null"]}}});
    let tool = Tool::from_schema("t", "", schema, |_, _| async { Ok("") }).needs_approval();
    let before = h.proposes(&[("t", r#"{"path":null}"#)]).chat_with([tool.clone()]);
    let turn = before.send("go").await.unwrap();
    drop(before);

    let after = h.chat_with([tool.plain_optionals()]);
    let turn = decide(&after, &turn, 0, Decision::approve()).await;
    assert_eq!(outcomes(&turn), [Outcome::Done]);
}
