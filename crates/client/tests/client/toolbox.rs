//! Tools that change while a client runs.

use countersign::Outcome::{Denied, Done, Failed};
use countersign::*;
use serde_json::json;

use crate::harness::*;

const PAY: (&str, &str) = ("pay", r#"{"n":5}"#);

fn chat(h: &Harness, tools: impl IntoIterator<Item = Tool>) -> (ChatClient, Toolbox) {
    let toolbox = Toolbox::new();
    assert_eq!(toolbox.replace(tools), []);
    (h.spawn(h.builder().tool(h.tool("look")).toolbox(toolbox.clone())), toolbox)
}

fn offered(h: &Harness) -> Vec<String> {
    h.input().tools.into_iter().flatten().map(|tool| tool.name).collect()
}

#[tokio::test(start_paused = true)]
async fn each_request_offers_the_tools_as_they_are_then() {
    let h = Harness::default();
    let (chat, toolbox) = chat(&h, [h.tool("pay")]);
    chat.send("hi").await.unwrap();
    assert_eq!(offered(&h), ["look", "pay"]);

    assert_eq!(toolbox.replace([h.tool("purge").needs_approval()]), []);
    h.proposes(&[PAY, ("purge", "{}")]);
    let turn = chat.send("go").await.unwrap();
    assert_eq!(offered(&h), ["look", "purge"]);
    assert_eq!((outcomes(&turn), asked(&turn).tool()), (vec![Failed], Some("purge")));
}

#[tokio::test(start_paused = true)]
async fn a_toolbox_cannot_take_the_place_of_the_clients_own_tool() {
    let h = Harness::default();
    let (chat, _) = chat(h.proposes(&[("look", "{}")]), [Tool::manual("look", "Other", json!({}))]);
    assert_eq!(outcomes(&chat.send("go").await.unwrap()), [Done]);
    assert_eq!((offered(&h), h.ran()), (vec!["look".into()], json!([{"look": {}}])));
}

#[test]
fn an_invalid_tool_is_left_out_and_costs_no_other() {
    let (toolbox, tool) = (Toolbox::new(), |name, schema| Tool::manual(name, "A tool", schema));
    let errors = toolbox.replace([
        tool("good", json!({})),
        tool("good", json!({})),
        tool("", json!({})),
        tool("text", json!({"type": "string"})),
        tool("invalid", json!({"required": 3})),
        tool("last", json!({})),
    ]);
    assert_eq!(Vec::from_iter(errors.iter().map(Error::code)), ["invalid-tool"; 4]);
    assert_eq!(Vec::from_iter(toolbox.tools().iter().map(Tool::qualified_name)), ["good", "last"]);
}

#[tokio::test(start_paused = true)]
async fn an_approval_does_not_reach_a_tool_that_was_swapped_or_removed_while_it_waited() {
    for decision in [Decision::approve(), Decision::edit(json!({"n": 4}))] {
        let h = Harness::default();
        let pay = |server| h.tool("pay").from_server(server, "pay").needs_approval();
        let (chat, toolbox) = chat(h.proposes(&[PAY]), [pay("bank")]);
        let turn = chat.send("pay").await.unwrap();

        assert_eq!(toolbox.replace([pay("shop")]), []);
        let turn = decide(&chat, &turn, 0, decision).await;
        assert_holds(asked(&turn).message(), "has changed since this call was shown");
        assert_eq!(asked(&turn).server(), Some("shop"));
        assert_eq!(h.stored().await.audit()[0].tool, "shop/pay");

        assert_eq!(toolbox.replace([]), []);
        let refusal = chat.resolve(asked(&turn).id(), Decision::approve()).await.unwrap_err();
        assert_eq!((refusal.code(), chat.settled().await.unwrap()), ("tool-unavailable", turn));
        assert_eq!(h.ran(), json!([]));
    }
}

#[tokio::test(start_paused = true)]
async fn a_second_toolbox_adds_to_the_first() {
    let (h, first, second) = (Harness::default(), Toolbox::new(), Toolbox::new());
    assert_eq!(first.replace([h.tool("pay")]), []);
    assert_eq!(second.replace([h.tool("pay").needs_approval(), h.tool("look")]), []);
    let chat = h.spawn(h.proposes(&[PAY, ("look", "{}")]).builder().toolbox(first).toolbox(second));
    assert_eq!(outcomes(&chat.send("go").await.unwrap()), [Done, Done]);
    assert_eq!(offered(&h), ["pay", "look"]);
}

#[tokio::test(start_paused = true)]
async fn a_call_can_be_declined_after_its_tool_is_removed() {
    for decision in [Decision::deny(""), Decision::cancel()] {
        let h = Harness::default();
        let (chat, toolbox) = chat(h.proposes(&[PAY]), [h.tool("pay").needs_approval()]);
        let turn = chat.send("pay").await.unwrap();
        assert_eq!(toolbox.replace([]), []);
        assert_eq!(outcomes(&decide(&chat, &turn, 0, decision).await), [Denied]);
    }
}

#[tokio::test(start_paused = true)]
async fn a_toolboxs_context_goes_to_the_agent_and_outlasts_a_change_of_tools() {
    let h = Harness::default();
    let (chat, toolbox) = chat(&h, [h.tool("pay")]);
    let advice = protocol::Context::new("bank", "Amounts are in cents");
    toolbox.set_context([advice.clone()]);
    assert_eq!(toolbox.replace([h.tool("wipe")]), []);
    chat.send("hi").await.unwrap();
    assert_eq!(h.input().context, Some(vec![advice]));
}

#[tokio::test(start_paused = true)]
async fn a_paused_call_that_its_new_tool_does_not_take_has_an_unknown_outcome() {
    let h = Harness::default();
    let pausing = |schema| {
        Tool::from_schema("pay", "Pay", schema, |_, context: ToolContext| {
            let pause = InputRequired::new(json!(0), vec![Inquiry::url("Sign in", "https://bank")]);
            async move { context.resumed.map(|_| "paid").ok_or(pause.into()) }
        })
    };
    let (chat, toolbox) = chat(h.proposes(&[PAY]), [pausing(json!({}))]);
    let turn = chat.send("pay").await.unwrap();
    assert_eq!(toolbox.replace([pausing(json!({"required": ["to"]}))]), []);
    assert_eq!(outcomes(&decide(&chat, &turn, 0, Decision::approve()).await), [Outcome::Unknown]);
}
